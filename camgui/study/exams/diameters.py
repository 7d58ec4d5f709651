"""Three diameters and a volume from a transverse and a sagittal view, for lesions and organs.

The transverse view gives the width, which is its longest diameter, and the height, which is the
longest at right angles to that. The sagittal view gives the length (Tessler et al. 2017,
doi:10.1016/j.jacr.2017.01.046). None of them depends on how an outline is turned on the image.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.study.exams import general, units
from camgui.study.exams.model import Role
from camgui.study.exams.results import DicomCode, Finding, Quantity, Result
from camgui.study.exams.views import View

ELLIPSOID = math.pi / 6
_DEPTHS_AGREE = 0.75  # the smaller over the larger
_CLOSE_ENOUGH = 2.0  # mm between two depths, however small they are
_MOST_PARALLEL = math.cos(math.radians(45))  # that two calipers may be, and still cross

TRANSVERSE = Role(
    "transverse", "Transverse", prompt="Drag across {} in the transverse view.", calipers=2
)
SAGITTAL = Role("sagittal", "Sagittal", prompt="Drag along {} in the sagittal view.", calipers=1)
SIZE = Quantity("size_mm", "Size", "mm", general.LONG_AXIS, "{}")
SIDES = {
    "length": Quantity("length_mm", "Length", "mm", general.LENGTH, "", True),
    "width": Quantity("width_mm", "Width", "mm", DicomCode("103355008", "SCT", "Width"), "", True),
    "height": Quantity("height_mm", "Height", "mm", DicomCode("121207", "DCM", "Height"), "", True),
}


class Plane(NamedTuple):
    """What one image shows of a finding: an outline, or one or two calipers.

    `diameters` has the longer first. `extent` is how far the finding reaches across the image
    and down it, which one caliper cannot say.
    """

    role: str
    views: Sequence[View]
    diameters: Sequence[float]
    extent: tuple[float, float] | None

    @property
    def where(self) -> str:
        return f"the {self.role} view" if self.role else "this view"


def planes_of(finding: Finding) -> list[Plane]:
    """A finding's one or two planes: the transverse first, or with no roles the shorter."""
    groups = [finding.seen_as(role.key) for role in (TRANSVERSE, SAGITTAL)]
    groups += [[view] for view in finding.seen_as("")]
    planes = [_plane(views) for views in groups if views]
    order = {TRANSVERSE.key: 0, "": 1, SAGITTAL.key: 2}
    return sorted(planes, key=lambda plane: (order[plane.role], plane.diameters))


def sizes(finding: Finding, factor: float = ELLIPSOID) -> tuple[list[Result], list[str]]:
    """The size, each diameter and the volume, with any notes. The volume is `factor` times the
    product of the three diameters."""
    planes = [plane for plane in planes_of(finding) if all(it.in_mm for it in plane.views)]
    by_slices = [it for view in finding.views for it in general.through_slices(view)][:1]
    if not planes:
        return by_slices, []
    sides = _sides(planes)
    values = [result.value for result in sides.values()]
    views = [view for plane in planes for view in plane.views]
    # Every result names the same first view, so that they share a row of the table.
    results = [Result(it.quantity, it.value, views, it.method) for it in sides.values()]
    text, order = units.size(*values), " × ".join(sides)
    results.insert(0, Result(SIZE, max(values), views, "the greatest diameter", order, text, True))
    if len(sides) == 3 and not by_slices:
        method = f"{'π/6' if factor == ELLIPSOID else factor} × {order}"
        volume = factor * math.prod(values) / 1000
        results.append(Result(general.VOLUME, volume, views, method, main=True))
    notes = [
        f"{finding.title}: two calipers run the same way, so only the longer is used."
        for plane in planes
        if len(plane.views) > len(plane.diameters)
    ]
    return results + by_slices, notes + _depth_notes(finding, planes)


def _sides(planes: list[Plane]) -> dict[str, Result]:
    """Length, width and height, or those of them that the planes give."""
    across = planes[0] if len(planes) > 1 or planes[0].role == TRANSVERSE.key else None
    along = planes[-1] if planes[-1] is not across else None
    named = any(plane.role for plane in planes)
    # With no roles the longer view gives the height, as it does when it is the only one.
    deep = [it for it in ((across, along) if named else (along,)) if it and len(it.diameters) > 1]
    sides = {}
    for name, plane, which in (
        ("length", along, 0),
        ("width", across, 0),
        ("height", next(iter(deep), None), 1),
    ):
        if plane:
            unnamed = f"the {'longer' if plane is along else 'shorter'} view"
            where = plane.where if plane.role or len(planes) == 1 else unnamed
            how = ("longest diameter", "at right angles to the longest")[which]
            method = f"{'by caliper' if plane.views[0].is_caliper else how}, in {where}"
            sides[name] = Result(SIDES[name], plane.diameters[which], plane.views, method)
    return sides


def _plane(views: Sequence[View]) -> Plane:
    first = views[0]
    if not first.is_caliper:
        it = first.measured
        across, down = (np.ptp(first.outline.contour, axis=0) * it.factors).tolist()
        return Plane(
            first.role, views, (it.longest_diameter, it.perpendicular_diameter), (across, down)
        )
    spans = [
        np.subtract(it.annotation.end, it.annotation.start) * it.spacing.factors for it in views
    ]
    across, down = np.hypot.reduce(np.abs(spans), axis=0).tolist()  # of the ellipse on the two
    lengths = sorted((view.distance for view in views), reverse=True)
    if len(spans) < 2 or abs(spans[0] @ spans[1]) > _MOST_PARALLEL * math.prod(lengths):
        return Plane(first.role, views, lengths[:1], None)
    return Plane(first.role, views, lengths, (across, down))


def _depth_notes(finding: Finding, planes: list[Plane]) -> list[str]:
    """Both views look down the same beam, so they should agree on how deep the finding reaches."""
    depths = sorted(plane.extent[1] for plane in planes if plane.extent)
    if len(depths) < 2 or depths[0] >= min(_DEPTHS_AGREE * depths[1], depths[1] - _CLOSE_ENOUGH):
        return []
    both = " and ".join(map(units.length, depths))
    return [f"{finding.title}: its depth differs between the two views ({both}). Check both."]
