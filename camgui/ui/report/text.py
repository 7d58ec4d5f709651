"""The report's words, as the HTML that QTextDocument lays out. Lengths are in 0.1 mm.

It reads the visit's one list of results, and knows no exam by name.
"""

import html
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from camgui.study.exams.results import STATUS_WORDS, Finding, Findings, Result
from camgui.study.visit import Visit

INK, GREY, RULE, ACCENT = "#16202a", "#5d6975", "#d9dee3", "#1f5f8b"
SEXES = {"F": "Female", "M": "Male", "O": "Other"}
STYLE = f"""
body {{ color: {INK}; }}
p {{ margin-top: 0; margin-bottom: 10px; }}
table {{ border-collapse: collapse; margin-top: 14px; margin-bottom: 30px; }}
.title {{ font-size: 66px; font-weight: bold; color: {ACCENT}; margin-bottom: 18px; }}
.large {{ font-size: 35px; font-weight: bold; }}
.small {{ font-size: 25px; color: {GREY}; }}
.warning {{ color: #8a4b00; }}
td.patient {{ padding: 10px 30px 4px 0; }}
td.finding {{ background-color: #e9f0f6; padding: 12px 20px; vertical-align: middle; }}
td.result {{ border-bottom: 2px solid {RULE}; padding: 6px 0 6px 20px; vertical-align: middle; }}
.pictures {{ margin-bottom: 10px; }}
"""
_MOST_WARNINGS, _MOST_IN_BAND = 8, 6


def title_of(visit: Visit) -> str:
    """The exams in use. One that only measures each outline apart adds nothing to a title."""
    return " and ".join(it.title for it in visit.exams if it.grouping != "none") or "Measurements"


def patient_line(visit: Visit) -> str:
    """For the foot of each page."""
    patient = visit.patient
    born = patient.birth_date and f"born {patient.birth_date}"
    return " · ".join(filter(None, [patient.label, born]))


def opening(visit: Visit, findings: Findings, hidden: bool) -> str:
    """The title, the patient, any warning, each finding with its results, and the notes."""
    parts = [_paragraph(f"{title_of(visit)} report", "title"), _patient(visit, hidden)]
    parts.append(_warning(findings))
    parts += [_finding(it) for it in findings.subjects if it.results]
    own = {id(result) for it in findings.subjects for result in it.results}
    if shared := [result for result in findings.results if id(result) not in own]:
        parts.append(_finding(Finding("Overall", (), shared)))
    return "".join(parts) + _section("Notes", findings.notes)


def sign_off(visit: Visit, hidden: bool) -> str:
    """The comments, the reporter's name and a line to sign on."""
    comments, reporter = ("", "") if hidden else (visit.details.comments, visit.details.reporter)
    cells = [("Reported by", reporter, 44), ("Signature", "", 56)]
    # One line of text, which a page break cannot part as it would a table's rows.
    line = "".join(
        f'<td width="{width}%" style="padding-top: 70px"><span class="small">{label}</span>'
        f"&nbsp;&nbsp;{_text(text) or '_' * (width * 2 // 3)}</td>"
        for label, text, width in cells
    )
    return _section("Comments", comments.splitlines()) + _table([line])


def methods(findings: Findings) -> str:
    return _section("Scale", findings.scales, "small") + _section(
        "Method", findings.sources, "small"
    )


def _patient(visit: Visit, hidden: bool) -> str:
    if hidden:
        return _table(['<td class="small">Patient details left out</td>'])
    patient, scans = visit.patient, [scan for _, scan in visit.pairs]
    first = [("Patient", patient.name or "Not named"), ("Patient ID", patient.id)]
    if not (patient.name or patient.id or any(scan.visit_key for scan in scans)):
        more = f" and {len(scans) - 1} more" * (len(scans) > 1)
        first = [("No patient named. File", scans[0].name + more)]
    second = [
        ("Date of birth", patient.birth_date),
        ("Sex", SEXES.get(patient.sex, "")),
        ("Accession number", patient.accession),
        ("Examined", visit.date),
        ("Reported", date.today().isoformat()),
    ]
    spans = (3, 2) if len(first) > 1 else (5,)
    top = [_field(*field, "large", span) for field, span in zip(first, spans, strict=True)]
    dates = [("Last period", visit.details.last_period), ("Due date", visit.details.due_date)]
    rows = top, [_field(*it) for it in second], [_field(*it) for it in dates if it[1]]
    return _table("".join(row) for row in rows if row)


def _field(label: str, text: str, style: str = "", span: int = 1) -> str:
    words = (
        f'<span class="small">{label}</span><br><span class="{style}">{_text(text or "–")}</span>'
    )
    return f'<td class="patient" colspan="{span}">{words}</td>'


def _warning(findings: Findings) -> str:
    lines = findings.to_review
    if not findings.results:
        text = f"There are no results yet. {findings.step.text}"
    elif lines:
        more = f"; and {len(lines) - _MOST_WARNINGS} more" * (len(lines) > _MOST_WARNINGS)
        text = f"Not final. {'; '.join(lines[:_MOST_WARNINGS])}{more}."
    else:
        return ""
    style = "background-color: #fff1d6; padding: 20px"
    return _table([f'<td class="warning" style="{style}">{_text(text)}</td>'])


def _finding(finding: Finding) -> str:
    """A band with its title and main results, above a row for each result."""
    title = finding.title
    if finding.name.casefold() not in title.casefold():
        title += f" ({finding.name})"
    main = [result.phrase for result in finding.results if result.main and result.phrase]
    shown = [_text(it).replace(" ", "&nbsp;") for it in main if len(main) <= _MOST_IN_BAND]
    statuses = {result.status for result in finding.results}
    common = statuses.pop() if len(statuses) == 1 else ""
    band = (
        f'<thead><tr><td class="finding" colspan="3"><span class="large">{_text(title)}'
        f'&nbsp;&nbsp; <span style="color: {ACCENT}">{", ".join(shown)}</span></span>'
        f"&nbsp; {_status(common)}</td></tr></thead>"
    )
    return _table(_rows(finding.results, common), band)


def _rows(results: Sequence[Result], common_status: str) -> Iterator[str]:
    several = len({result.subject for result in results} - {""}) > 1
    for result in results:
        label = (
            f"{result.subject}: " * (several and result.subject not in result.label) + result.label
        )
        status = _status("" if common_status else result.status)
        yield (
            f'<td class="result" width="28%">{_text(label)}</td>'
            f'<td class="result" width="22%"><b>{_text(result.text)}</b></td>'
            f'<td class="result" width="50%">{status}'
            f'<span class="small">{_text(result.note)}</span></td>'
        )


def _status(status: str) -> str:
    return f'<span class="warning">{STATUS_WORDS[status]}</span> ' if status else ""


def _section(heading: str, lines: Sequence[str], style: str = "") -> str:
    if not any(lines):
        return ""
    head = f'<td width="13%"><p class="{style}"><b>{heading}</b></p></td>'
    return _table([f'{head}<td width="87%">{"".join(_paragraph(it, style) for it in lines)}</td>'])


def _table(rows: Iterable[str], head: str = "") -> str:
    """The `head` is repeated on each page that the table reaches."""
    return f'<table width="100%">{head}{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{_text(text) or "&nbsp;"}</p>'


def _text(text: str) -> str:
    return html.escape(text)
