"""A nodule, cyst or mass: its three diameters, its volume, and whether it is taller than wide."""

from collections.abc import Sequence

from camgui.study.exams import diameters, general
from camgui.study.exams.diameters import SAGITTAL, TRANSVERSE
from camgui.study.exams.model import Exam
from camgui.study.exams.results import YES_OR_NO, Finding, Findings, Quantity, Result
from camgui.study.patient import VisitDetails

TALLER = Quantity("taller_than_wide", "Taller than wide", YES_OR_NO, phrase="")
_TI_RADS = (
    "Thyroid nodules are measured as in ACR TI-RADS: Tessler et al. 2017, "
    "doi:10.1016/j.jacr.2017.01.046."
)


def find(findings: Sequence[Finding], _: VisitDetails) -> Findings:
    results, notes = [], []
    for finding in findings:
        sizes, remarks = diameters.sizes(finding)
        results += sizes + _orientation(finding)
        notes += remarks
    views = [view for finding in findings for view in finding.views]
    sources = [_TI_RADS] if any(it.is_in("thyroid") for it in findings) else []
    notes += general.slice_notes(views)
    return Findings(general.slice_step(views), results, notes=notes, sources=sources)


def _orientation(finding: Finding) -> list[Result]:
    """Whether the lesion is taller than wide on the image, and in which view."""
    planes = diameters.planes_of(finding)
    views = [view for plane in planes for view in plane.views]
    method = "depth over breadth on the image"
    if finding.is_in("thyroid"):
        planes = [plane for plane in planes if plane.role == TRANSVERSE.key]
        method += ", transverse view only"
    ratios = [
        (round(it.extent[1] / it.extent[0], 2), it) for it in planes if it.extent and it.extent[0]
    ]
    if not ratios:
        return []
    ratio, tallest = max(ratios, key=lambda pair: pair[0])
    detail = f"{ratio:.2f} in {tallest.where}"
    if ratio <= 1:
        return [Result(TALLER, 0, views, method, detail)]
    taller = [plane for ratio, plane in ratios if ratio > 1]
    where = "both views" if len(taller) > 1 else tallest.where if tallest.role else ""
    said = f" in {where}" if where else ""
    quantity = TALLER._replace(phrase=f"taller than wide{said}")
    return [Result(quantity, 1, views, method, detail, f"Yes{said}")]


EXAM = Exam(
    "lesion",
    "Lesion",
    "Three diameters and the volume of each nodule, cyst or mass",
    "Lesion {}",
    (TRANSVERSE, SAGITTAL),
    (*diameters.SIDES.values(), TALLER, general.VOLUME, diameters.SIZE),
    find,
    alternatives=True,
    prompt="Drag across the lesion, from edge to edge.",
    sites=("breast", "thyroid", "axilla", "neck", "liver", "kidney", "ovary", "uterus", "testis"),
)
