"""The card that holds the answer: a finding's results, with the few for the notes large."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from camgui.outline.model import Outline
from camgui.study.exams.results import YES_OR_NO, Result
from camgui.study.exams.views import status_of
from camgui.ui import theme
from camgui.ui.contour import style
from camgui.workspace.contour.examining import Examining
from camgui.workspace.contour.tracer import is_corrected

_SHORT = 15  # characters, up to which two numbers stand side by side
_MOST_NOTES = 2
_MAKERS = {
    "guided": "By the neural network",
    "taught": "By your taught network",
    "roundness": "By roundness",
    "drawn": "Drawn or picked by hand",
    "imported": "Imported",
    "proposed": "By Find the others",
}
_SMALL = f"color: {theme.MUTED}; font-size: 11px"


class Answer(NamedTuple):
    """`status` is "check", "unreviewed" or empty. `notes` say why a number is withheld."""

    title: str = ""
    results: Sequence[Result] = ()
    status: str = ""
    notes: Sequence[str] = ()
    making: str = ""


def answer_of(examining: Examining) -> Answer:
    """About the selected annotation's finding, or else the last."""
    workspace, sheet = examining.editor.workspace, examining.sheet
    if sheet is None or not sheet.findings.subjects:
        notes = sheet.findings.notes if sheet else ()
        return Answer(notes=notes, making=examining.editor.exam.purpose)
    finding, outline = examining.finding or sheet.findings.subjects[-1], workspace.outline
    results, title = sheet.results_for(finding, examining.selected_id), finding.title
    views = [view for result in results for view in result.views]
    places = {(view.scan, view.frame) for view in views}
    if len(places) == 1 and views[0].scan is workspace.scan and views[0].frame != workspace.frame:
        title += f", frame {views[0].frame + 1}"
    making = _making_of(outline) if outline and workspace.selected is workspace.structure else ""
    return Answer(title, results, status_of(views or finding.views), sheet.findings.notes, making)


class AnswerCard(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setProperty("role", "card")
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(1)  # or a long word would widen the panel
        self.answer = Answer()

    def show_answer(self, answer: Answer, compact: bool = False) -> None:
        """A `compact` card has only its first number, which leaves room below."""
        self.answer = answer
        self.setText("".join(_parts(answer, compact)))
        lines = [f"{it.label}: {it.note}" for it in answer.results if it.note] + [*answer.notes]
        self.setToolTip("".join(f"<div>{escape(line)}</div>" for line in lines))


def _parts(answer: Answer, compact: bool) -> Iterator[str]:
    if answer.title:
        fill, ink = style.BADGES.get(answer.status, ("transparent", theme.TEXT))
        badge = f"<span style='background: {fill}; color: {ink}'>&nbsp;{answer.status}&nbsp;</span>"
        yield _table([f"<td><b>{escape(answer.title)}</b></td><td align=right>{badge}</td>"])
    # The results that rest on the most views are the exam's conclusions.
    main = sorted((it for it in answer.results if it.main), key=lambda it: -len(it.views))
    large = main[: 1 if compact else 2] or [it for it in answer.results[:1] if it.unit != YES_OR_NO]
    cells = [_large(result) for result in large]
    beside = sum(len(result.text) for result in large) <= _SHORT
    yield _table(["".join(cells)] if beside else cells)
    if not compact:
        yield _table(list(_small([it for it in answer.results if it not in large], large)))
    notes, more = answer.notes[:_MOST_NOTES], len(answer.notes) - _MOST_NOTES
    if notes:
        text = " ".join(notes) + (f" And {more} more: point here to read them." if more > 0 else "")
        yield f"<div style='color: {theme.ORANGE}; font-size: 12px'>{escape(text)}</div>"
    if answer.making:
        yield f"<div style='{_SMALL}'>{escape(answer.making)}</div>"


def _large(result: Result) -> str:
    size = 25 if len(result.text) <= _SHORT else 21
    value = f"<span style='font-size: {size}px; font-weight: 600'>{escape(result.text)}</span>"
    how = result.detail if " × " in result.text else result.method  # which side is which
    said = f"{result.label}: {how}" if how else result.label
    return f"<td>{value}<div style='{_SMALL}'>{escape(said)}</div></td>"


def _small(results: list[Result], large: list[Result]) -> Iterator[str]:
    """Table rows. Short results share one, and those that a large one spells out have none."""
    spelled = {word for it in large for word in it.detail.split(" × ")}
    shown = [it for it in results if it.label.lower() not in spelled]
    short = [it for it in shown if len(it.label + it.text) <= _SHORT + 4] if len(shown) > 4 else []
    for first, second in zip_longest(short[::2], short[1::2]):
        yield _named(first) + (_named(second, "style='padding-left: 14px'") if second else "")
    yield from (_named(it, "colspan=3" if short else "") for it in shown if it not in short)


def _named(result: Result, layout: str = "") -> str:
    label = f"<span style='color: {theme.MUTED}'>{escape(result.label)}</span>"
    return f"<td {layout}>{label}</td><td align=right><b>{escape(result.text)}</b></td>"


def _table(rows: list[str]) -> str:
    cells = "".join(f"<tr>{row}</tr>" for row in rows if row)
    return cells and f"<table width=100% cellspacing=0 style='margin-bottom: 3px'>{cells}</table>"


def _making_of(outline: Outline) -> str:
    """How an outline was made, which says nothing of whether it was reviewed."""
    steps = ["carried"] * outline.carried + ["corrected"] * is_corrected(outline)
    return ", ".join([_MAKERS[outline.method], *steps])
