"""Any structure: its size and area, and its volume if it is outlined through slices."""

from itertools import pairwise

from camgui.study.exams import units
from camgui.study.exams.model import Exam, Findings, Result, Step, each_frame, pending
from camgui.study.exams.views import View, Work, remembered
from camgui.study.measure import measure_area


def find(work: Work) -> Findings:
    views = work.views()
    if not views:
        return Findings(Step("Drag across a structure, or click inside it.", "outline"))
    results = []
    for view in views:
        it = view.measured
        size = units.diameters(it)
        results.append(
            Result("longest_diameter", "Size", it.longest_diameter, size, [view], main=True)
        )
        results.append(Result("area", "Area", it.area, units.area(it.area, it.unit), [view]))
        results += through_slices(view)
    step = (
        pending(views) or to_carry(views) or Step("Outline another, or make the report.", "report")
    )
    return Findings(step, results, each_frame(views), slice_notes(views))


def through_slices(view: View) -> list[Result]:
    """The sum of each slice's area times the distance between slices (Cavalieri's principle)."""
    scan, outlines = view.scan, view.structure.outlines
    if not scan.slice_spacing or len(outlines) < 2 or _has_gaps(view):
        return []
    calibration = view.study.calibration
    areas = [remembered(measure_area, it, scan.scale, calibration) for it in outlines.values()]
    if not all(spacing.mm_per_pixel for _, spacing in areas):
        return []
    millilitres = sum(area for area, _ in areas) * scan.slice_spacing / 1000
    views = [view, *(view.on(frame) for frame in outlines if frame != view.frame)]
    note = f"{len(outlines)} slices, {scan.slice_spacing:.3g} mm apart"
    return [
        Result("volume_ml", "Volume", millilitres, units.volume(millilitres), views, note, True)
    ]


def to_carry(views: list[View]) -> Step | None:
    for view in views:
        if view.scan.slice_spacing and (len(view.structure.outlines) == 1 or _has_gaps(view)):
            text = f"Carry {view.structure.name} through the slices to get its volume."
            return Step(text, "carry", view.frame, view.structure.id)
    return None


def slice_notes(views: list[View]) -> list[str]:
    return [
        f"{view.structure.name} has no volume, as slices between its outlines have none."
        for view in views
        if view.scan.slice_spacing and _has_gaps(view)
    ]


def _has_gaps(view: View) -> bool:
    return any(b - a > 1 for a, b in pairwise(sorted(view.structure.outlines)))


EXAM = Exam(
    "general", "General", "The size and area of anything", "Outline {}", find, ("volume_ml",)
)
