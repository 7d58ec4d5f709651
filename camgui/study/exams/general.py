"""Any structure: its size and area, and its volume if it is outlined through slices."""

from collections.abc import Sequence
from itertools import pairwise

from camgui.study.exams import units
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import (
    REPORT,
    DicomCode,
    Finding,
    Findings,
    NextStep,
    Quantity,
    Result,
)
from camgui.study.exams.views import View, remembered
from camgui.study.exams.worksheet import pending
from camgui.study.measure import measure_area
from camgui.study.patient import VisitDetails

LONG_AXIS = DicomCode("103339001", "SCT", "Long Axis")
LENGTH = DicomCode("410668003", "SCT", "Length")
SIZE = Quantity("longest_diameter", "Size", "mm", LONG_AXIS, "{}", followed=True)
AREA = Quantity("area", "Area", "mm²", DicomCode("42798000", "SCT", "Area"), "{}")
VOLUME = Quantity("volume_ml", "Volume", "mL", DicomCode("118565006", "SCT", "Volume"), "{}", True)
DISTANCE = Quantity("distance", "Distance", "mm", LENGTH, "{}", followed=True)


def find(findings: Sequence[Finding], _: VisitDetails) -> Findings:
    views = [view for finding in findings for view in finding.views]
    results = []
    for view in views:
        it = view.measured
        size, area = _in_unit(SIZE, it.unit), _in_unit(AREA, f"{it.unit}²")
        method, text = "longest diameter, and the longest at right angles", units.diameters(it)
        results.append(Result(size, it.longest_diameter, [view], method, text=text, main=True))
        results.append(Result(area, it.area, [view], "inside the outline"))
        results += through_slices(view)
    return Findings(slice_step(views), results, notes=slice_notes(views))


def distance(view: View) -> Result:
    """The result of a caliper that has no role in an exam."""
    return Result(_in_unit(DISTANCE, view.spacing.unit), view.distance, [view], "by caliper")


def through_slices(view: View) -> list[Result]:
    """The sum of each slice's area times the distance between slices (Cavalieri's principle)."""
    scan, outlines = view.scan, view.annotation.outlines
    if not scan.slice_spacing or len(outlines) < 2 or _has_gaps(view):
        return []
    calibration = view.study.calibration
    areas = [remembered(measure_area, it, scan.scale, calibration) for it in outlines.values()]
    if not all(spacing.mm_per_pixel for _, spacing in areas):
        return []
    millilitres = sum(area for area, _ in areas) * scan.slice_spacing / 1000
    views = [view, *(view.on(frame) for frame in outlines if frame != view.frame)]
    detail = f"{len(outlines)} slices, {scan.slice_spacing:.3g} mm apart"
    return [Result(VOLUME, millilitres, views, "sum of the slices", detail, main=True)]


def slice_step(views: Sequence[View]) -> NextStep:
    """Ask for a structure to be carried through the slices, once nothing is more pressing."""
    for view in views:
        if view.scan.slice_spacing and (len(view.annotation.outlines) == 1 or _has_gaps(view)):
            text = f"Carry {view.annotation.name} through the slices to get its volume."
            return pending(views) or NextStep(text, "carry", view)
    return REPORT


def slice_notes(views: Sequence[View]) -> list[str]:
    return [
        f"{view.annotation.name} has no volume, as slices between its outlines have none."
        for view in views
        if view.scan.slice_spacing and _has_gaps(view)
    ]


def _has_gaps(view: View) -> bool:
    return any(b - a > 1 for a, b in pairwise(sorted(view.annotation.outlines)))


def _in_unit(quantity: Quantity, unit: str) -> Quantity:
    """Sizes in pixels cannot be compared with another visit's."""
    return quantity if unit == quantity.unit else quantity._replace(unit=unit, followed=False)


EXAM = Exam(
    "general",
    "General",
    "The size and area of anything",
    "Outline {}",
    (Role("", "Structure", prompt="Drag across a structure, or click inside it."),),
    (VOLUME,),
    find,
    grouping="none",
)
