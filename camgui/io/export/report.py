"""The DICOM measurement report (TID 1500) of a visit: each outline and caliper, and the results."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydicom import Dataset, uid

from camgui.errors import CamguiError
from camgui.io.export import report_items as items
from camgui.io.export.coco import one_line
from camgui.io.export.dicom_source import DicomSource, encoded, short_text, stable_uid
from camgui.io.export.report_items import CONTAINS, CONTEXT, MODIFIER, dataset, private_code
from camgui.io.scan import Scan
from camgui.io.writing import FilePath, write_file
from camgui.study.exams.results import YES_OR_NO, DicomCode, Finding, Findings, Result
from camgui.study.exams.views import View, status_of
from camgui.study.model import Study
from camgui.study.table import COLUMNS, MEASURES, row_of, unit_of, views_by_frame
from camgui.study.visit import Visit, visit_of

_MOST_POINTS = 8190  # in one element, when its length must fit in 16 bits
_MEASURES = {
    "area": DicomCode("42798000", "SCT", "Area"),
    "perimeter": DicomCode("131191004", "SCT", "Perimeter"),
    "longest_diameter": DicomCode("103339001", "SCT", "Long Axis"),
    "perpendicular_diameter": DicomCode("103340004", "SCT", "Short Axis"),
    "ellipse_major": DicomCode("131187009", "SCT", "Major Axis"),
    "ellipse_minor": DicomCode("131188004", "SCT", "Minor Axis"),
    "ellipse_circumference": DicomCode("74551000", "SCT", "Circumference"),
    "distance": DicomCode("410668003", "SCT", "Length"),
}
_UNITS = {  # as printed: the symbol in UCUM, and its meaning
    "": ("1", "no units"),
    "mm": ("mm", "millimeter"),
    "mm²": ("mm2", "square millimeter"),
    "px": ("{pixels}", "pixels"),
    "px²": ("{pixels2}", "square pixels"),
    "mL": ("ml", "milliliter"),
    "g": ("g", "gram"),
    "days": ("d", "day"),
    "%": ("%", "percent"),
    "centile": ("{percentile}", "percentile"),
    "HU": ("[hnsf'U]", "Hounsfield unit"),
}
_SIDES = {
    "right": DicomCode("24028007", "SCT", "Right"),
    "left": DicomCode("7771000", "SCT", "Left"),
}
_ANSWERS = DicomCode("373067005", "SCT", "No"), DicomCode("373066001", "SCT", "Yes")
_ATTENUATION = DicomCode("112181", "DCM", "Mean Attenuation Coefficient")
_SOURCE = DicomCode("121112", "DCM", "Source of Measurement")
_METHOD = DicomCode("370129005", "SCT", "Measurement Method")
_OBSERVER = DicomCode("121005", "DCM", "Observer Type")

Sources = dict[int, DicomSource]  # by the scan's place in the visit


def write_report(
    path: FilePath,
    study: Study,
    scan: Scan,
    overwrite: bool = False,
    *,
    other: tuple[Study, Scan] | None = None,
) -> None:
    """Write a DICOM structured report: each outline and caliper, and the exam's results.

    Parameters
    ----------
    path : str or Path
    study : Study
    scan : Scan
        Of a DICOM file. The report carries its patient and study tags.
    overwrite : bool
        Whether to replace a file that exists.
    other : (Study, Scan), optional
        A second view, as for `examine`.

    References
    ----------
    DICOM PS3.16, TID 1500.

    Examples
    --------
    >>> import camgui, pydicom.examples, tempfile
    >>> scan = camgui.read_scan(pydicom.examples.get_path("rgb_color"))
    >>> study = camgui.Study().with_caliper(1, 0, (10, 10), (40, 50))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_report(f"{folder}/report.dcm", study, scan)
    ...     pydicom.dcmread(f"{folder}/report.dcm").Modality
    'SR'
    """
    write_visit_report(path, visit_of(study, scan, other), overwrite)


def write_visit_report(path: FilePath, visit: Visit, overwrite: bool = False) -> None:
    """Write one DICOM structured report for a whole visit.

    It holds each outline and caliper, each result with its unit and method, the notes, and the
    visit's comments and reporter.

    Parameters
    ----------
    path : str or Path
    visit : Visit
        Of DICOM files. The report carries their patient and study tags.
    overwrite : bool
        Whether to replace a file that exists.

    Examples
    --------
    >>> import camgui, pydicom.examples, tempfile
    >>> scan = camgui.read_scan(pydicom.examples.get_path("rgb_color"))
    >>> visit = camgui.Visit([(camgui.Study().with_caliper(1, 0, (10, 10), (40, 50)), scan)])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_visit_report(f"{folder}/report.dcm", visit.with_details(comments="Well"))
    ...     pydicom.dcmread(f"{folder}/report.dcm").Modality
    'SR'
    """
    measured = ((file, scan) for file, (study, scan) in enumerate(visit.pairs) if study.frames())
    sources = {file: DicomSource(scan, "report") for file, scan in measured}
    if not sources:
        raise CamguiError("there are no measurements to report")
    in_order = sorted(sources, key=lambda file: sources[file].header.SOPInstanceUID)
    views = [view for file in in_order for view in views_by_frame(visit, file)]
    lines = [_line_of(view) for view in views]
    findings = visit.examine()
    groups = [_annotation_group(*each, sources) for each in zip(views, lines, strict=True)]
    groups += _result_groups(findings, sources)
    content = [
        *_context(visit.details.reporter),
        items.container(DicomCode("126010", "DCM", "Imaging Measurements"), groups),
        *_remarks([*findings.notes, visit.details.comments]),
    ]
    report = _document([sources[file] for file in in_order], max(map(len, lines)) > _MOST_POINTS)
    report.update(
        items.container(DicomCode("126000", "DCM", "Imaging Measurement Report"), content, "1500")
    )
    del report.RelationshipType
    items.keep_encoded(report)
    write_file(path, encoded(report), overwrite)


def _document(sources: list[DicomSource], long_lines: bool) -> Dataset:
    """All of a report but its content. It joins the study of the first of its scans."""
    syntax = uid.ImplicitVRLittleEndian if long_lines else uid.ExplicitVRLittleEndian
    report = sources[0].new_file(
        uid.ComprehensiveSRStorage,
        "SR",
        series_number=900,
        series_description="Measurements",
        transfer_syntax_uid=syntax,
    )
    report.CompletionFlag, report.VerificationFlag = "PARTIAL", "UNVERIFIED"
    report.PreliminaryFlag = "PRELIMINARY"
    report.PerformedProcedureCodeSequence, report.ReferencedPerformedProcedureStepSequence = [], []
    studies: dict[str, dict[str, dict[str, Dataset]]] = {}
    for source in sources:
        header = source.header
        series = studies.setdefault(header.StudyInstanceUID, {}).setdefault(
            header.SeriesInstanceUID, {}
        )
        series[header.SOPInstanceUID] = source.reference()
    report.CurrentRequestedProcedureEvidenceSequence = [
        dataset(
            StudyInstanceUID=study,
            ReferencedSeriesSequence=[
                dataset(SeriesInstanceUID=key, ReferencedSOPSequence=list(images.values()))
                for key, images in series.items()
            ],
        )
        for study, series in studies.items()
    ]
    return report


def _context(reporter: str) -> Iterator[Dataset]:
    """The language, who and what observed, and the procedure."""
    language = DicomCode("121049", "DCM", "Language of Content Item and Descendants")
    yield items.coded(MODIFIER, language, DicomCode("en-US", "RFC5646", "English (United States)"))
    if name := short_text(reporter.replace("=", " ").replace("^", " "), 63):
        yield items.coded(CONTEXT, _OBSERVER, DicomCode("121006", "DCM", "Person"))
        person = DicomCode("121008", "DCM", "Person Observer Name")
        yield items.item(CONTEXT, "PNAME", person, PersonName=f"{name}^")
    yield items.coded(CONTEXT, _OBSERVER, DicomCode("121007", "DCM", "Device"))
    device = DicomCode("121012", "DCM", "Device Observer UID")
    yield items.item(CONTEXT, "UIDREF", device, UID=stable_uid("camgui"))
    yield items.text(CONTEXT, DicomCode("121013", "DCM", "Device Observer Name"), "camgui")
    procedure = DicomCode("121058", "DCM", "Procedure reported")
    yield items.coded(MODIFIER, procedure, DicomCode("363679005", "SCT", "Imaging procedure"))


def _remarks(lines: Sequence[str]) -> Iterator[Dataset]:
    comment = DicomCode("121106", "DCM", "Comment")
    if texts := [items.text(CONTAINS, comment, line) for line in lines if line.strip()]:
        yield items.container(DicomCode("C0034375", "UMLS", "Qualitative Evaluations"), texts)


def _annotation_group(view: View, line: np.ndarray, sources: Sources) -> Dataset:
    """One outline (TID 1410) or caliper (TID 1501) on one frame, with its row of the table."""
    row, source = row_of(view), _image(view, sources, "SELECTED FROM")
    where = [items.polyline("INFERRED FROM", _SOURCE, line, source)] if view.is_caliper else []
    children = []
    for key, (label, _) in MEASURES.items():
        unit = unit_of(row, key)
        name = _ATTENUATION if unit == "HU" else _MEASURES.get(key) or private_code(key, label)
        unit = unit if unit in _UNITS else ""  # a file's own name for its brightness is no UCUM
        if row[key] is not None:
            children.append(items.number(name, row[key], _unit(unit), where))
    if not view.is_caliper:
        children.append(_word("status", "Outline status", row["status"]))
        children.append(_word("method", "Outline method", row["method"]))
        children.append(
            items.polyline(CONTAINS, DicomCode("111030", "DCM", "Image Region"), line, source)
        )
    return _group(view.annotation.caption, view, sources, children, "1501" if where else "1410")


def _result_groups(findings: Findings, sources: Sources) -> Iterator[Dataset]:
    """A group for each finding, or each thing in one. Plain measures are with their outlines."""
    owners = {id(result): finding for finding in findings.subjects for result in finding.results}
    groups: dict[tuple[int, str], list[Result]] = {}
    for result in (result for result in findings.results if result.key not in COLUMNS):
        groups.setdefault((id(owners.get(id(result))), result.subject), []).append(result)
    for (_, subject), results in groups.items():
        finding = owners.get(id(results[0])) or Finding("Visit", [])
        status = status_of(view for result in results for view in result.views)
        children = [*_site(finding), *(_result(result, sources) for result in results)]
        children.append(_word("status", "Outline status", status or "reviewed"))
        name = f"{subject or finding.name}: results"
        yield _group(name, results[0].views[0], sources, children, "1501")


def _result(result: Result, sources: Sources) -> Dataset:
    name = result.code or private_code(result.key, result.label)
    method = private_code(result.method, result.method)
    children = [items.coded(MODIFIER, _METHOD, method)] if result.method else []
    if result.unit == YES_OR_NO:
        return items.coded(CONTAINS, name, _ANSWERS[int(result.value)], children)
    frames = {(view.file, view.frame): view for view in result.views}
    children += [_image(view, sources, "INFERRED FROM") for view in frames.values()]
    return items.number(name, result.value, _unit(result.unit), children)


def _site(finding: Finding) -> Iterator[Dataset]:
    laterality = DicomCode("272741003", "SCT", "Laterality")
    side = [items.coded(MODIFIER, laterality, _SIDES[finding.side])] if finding.side else []
    if site := finding.site or (finding.side and "not given"):
        name = DicomCode("363698007", "SCT", "Finding Site")
        yield items.coded(MODIFIER, name, private_code(site, site), side)


def _group(
    name: str, view: View, sources: Sources, children: list[Dataset], template: str
) -> Dataset:
    """An annotation keeps one identifier through the frames of a loop."""
    scan = sources[view.file].header.SOPInstanceUID
    identifier = stable_uid(f"{scan}/{view.annotation.id}/{name}")
    tracking = [
        items.text(CONTEXT, DicomCode("112039", "DCM", "Tracking Identifier"), name),
        items.item(
            CONTEXT,
            "UIDREF",
            DicomCode("112040", "DCM", "Tracking Unique Identifier"),
            UID=identifier,
        ),
    ]
    return items.container(
        DicomCode("125007", "DCM", "Measurement Group"), tracking + children, template
    )


def _image(view: View, sources: Sources, relation: str) -> Dataset:
    return items.image(relation, _SOURCE, sources[view.file].reference(view.frame))


def _word(key: str, meaning: str, word: str) -> Dataset:
    return items.coded(CONTAINS, private_code(key, meaning), private_code(word, word))


def _unit(printed: str) -> DicomCode:
    """A unit that is not listed is taken to be written as UCUM writes it."""
    symbol, meaning = _UNITS.get(printed, (printed, printed))
    return DicomCode(symbol, "UCUM", meaning)


def _line_of(view: View) -> np.ndarray:
    """A caliper's two ends, or an outline as the one closed line that DICOM allows."""
    if view.is_caliper:
        return np.array([view.annotation.start, view.annotation.end])
    line = one_line(view.outline.contour, view.outline.others)
    return np.vstack([line, line[:1]])
