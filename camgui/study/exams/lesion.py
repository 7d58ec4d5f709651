"""A nodule, cyst or mass: length, width and height, its orientation, and its volume."""

import math

import numpy as np

from camgui.study.exams import general, units
from camgui.study.exams.model import Exam, Findings, Result, Step, each_frame, pending
from camgui.study.exams.views import View, Work


def ellipsoid(length: float, width: float, height: float) -> float:
    """Millilitres from three whole axes in millimetres."""
    return math.pi / 6 * length * width * height / 1000


def find(work: Work) -> Findings:
    pairs = work.pairs()
    if not pairs:
        return Findings(Step("Drag across the lesion, from edge to edge.", "outline"))
    results, views = [], []
    for first, second in pairs:
        both = [first, second] if second else [first]
        by_slices = general.through_slices(first)
        if all(view.in_mm for view in both):
            results += _sizes(both, with_volume=not by_slices)
        results += [*by_slices, _orientation(both)]
        views += both
    step = pending(views) or general.to_carry(views)
    last, its_second = pairs[-1]
    if not (step or its_second or work.scan.slice_spacing):
        text = "For a volume, add a second view at right angles. Or make the report."
        step = Step(text, "second view", structure=last.structure.id)
    step = step or Step("Outline another lesion, or make the report.", "report")
    return Findings(step, results, each_frame(views), general.slice_notes(views))


def _sizes(views: list[View], with_volume: bool) -> list[Result]:
    """The view in which the lesion is longer gives its length and height; the other its width."""
    (length, height), *other = sorted(map(_across_and_down, views), reverse=True)
    width = {"width": other[0][0]} if other else {}
    sides = {"length": length, **width, "height": height}
    note = " × ".join(sides)
    results = [
        Result(
            "size_mm", "Size", max(sides.values()), units.size(*sides.values()), views, note, True
        )
    ]
    for name, side in sides.items():
        results.append(Result(f"{name}_mm", name.capitalize(), side, units.length(side), views))
    if other and with_volume:
        volume = ellipsoid(*sides.values())
        note = "π/6 × length × width × height"
        results.append(
            Result("volume_ml", "Volume", volume, units.volume(volume), views, note, True)
        )
    return results


def _across_and_down(view: View) -> tuple[float, float]:
    """The two diameters. The longer is the height only if the lesion is taller than wide."""
    diameters = view.measured.longest_diameter, view.measured.perpendicular_diameter
    return (diameters[1], diameters[0]) if _depth_over_breadth(view) > 1 else diameters


def _depth_over_breadth(view: View) -> float:
    """Along the beam against across it, as in ACR TI-RADS."""
    across, down = np.ptp(view.outline.contour, axis=0) * view.measured.factors
    return round(float(down / across), 2)


def _orientation(views: list[View]) -> Result:
    ratio = max(map(_depth_over_breadth, views))
    note = f"depth is {ratio:.2f} times the breadth on the image"
    text = "Yes" if ratio > 1 else "No"
    return Result("taller_than_wide", "Taller than wide", int(ratio > 1), text, views, note)


EXAM = Exam(
    "lesion",
    "Lesion",
    "Length, width, height and volume of a nodule, cyst or mass",
    "Lesion {}",
    find,
    ("length_mm", "width_mm", "height_mm", "taller_than_wide", "volume_ml"),
    two_views=True,
    source="Shape: ACR TI-RADS, Tessler et al. 2017, doi:10.1016/j.jacr.2017.01.046. "
    "Volume: that of an ellipsoid.",
)
