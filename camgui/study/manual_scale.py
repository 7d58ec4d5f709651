"""Making a calibration from what the user types or clicks.

Where an image has several scales, it holds in one pane only. `corners` are two opposite corners of
that pane. They need not be exact if the file says where its panes are.
"""

import math

from camgui.errors import CamguiError
from camgui.outline.model import Point, pixel_at
from camgui.study.calibration import Calibration, InclusiveBox, Scale

PaneCorners = tuple[Point, Point]
_NO_SCALE = Scale()
_CLICK_ERROR, _SHORTEST_CHECK = 1.5, 30  # pixels


class NeedsPane(CamguiError):
    """The image has several scales. Ask the user for the pane's corners, and try again."""


def typed_calibration(
    dx: float, dy: float | None = None, scale: Scale = _NO_SCALE, corners: PaneCorners | None = None
) -> Calibration:
    """A calibration of a typed pixel size. With no `dy`, pixels keep the file's shape."""
    pane, aspect = _pane(scale, corners)
    return Calibration((dx, dx * aspect if dy is None else dy), "typed in by the user", pane)


def two_point_calibration(
    start: Point,
    end: Point,
    mm: float,
    scale: Scale = _NO_SCALE,
    corners: PaneCorners | None = None,
) -> Calibration:
    """The calibration that puts two points `mm` apart."""
    if scale.mixed and not (scale.doubtful or corners) and scale.along(start, end).mm_per_pixel:
        corners = start, end
    pane, aspect = _pane(scale, corners)
    widths = math.hypot(end[0] - start[0], (end[1] - start[1]) * aspect)
    if widths < 1:
        raise CamguiError("The two points of a calibration must be apart.")
    size = mm / widths, aspect * mm / widths
    # Judged as if for the whole image, since depth marks often lie beside their pane.
    anywhere = Calibration(size, pane=(0, 0, 2**31, 2**31))
    if not (line := scale.along(start, end, anywhere)).mm_per_pixel:
        raise CamguiError(f"This line cannot set a scale, because {line.note}.")
    return Calibration(size, f"two points set {mm:g} mm apart", pane)


def checked_calibration(
    start: Point, end: Point, mm: float, scale: Scale, corners: PaneCorners | None = None
) -> Calibration:
    """Settle a doubtful scale by two depth marks that the user says are `mm` apart.

    The file's scale stands if it reads the same, as nearly as one can click. If not, the marks do.
    """
    pixels = math.dist(start, end)
    if pixels < _SHORTEST_CHECK:
        raise CamguiError(
            "Those marks are too close to check a scale by: choose two further apart."
        )
    if math.isclose(doubtful_length(start, end, scale), mm, rel_tol=_CLICK_ERROR / pixels):
        return Calibration(source=f"the file's scale, checked against marks {mm:g} mm apart")
    return two_point_calibration(start, end, mm, scale, corners)


def doubtful_length(start: Point, end: Point, scale: Scale) -> float:
    """A line's length by the scale of the nearest region, since depth marks lie beside a pane."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    gaps = [
        (math.hypot(max(r.left - x, 0, x - r.right), max(r.top - y, 0, y - r.bottom)), size)
        for r in scale.regions
        if (size := r.mm_per_pixel)
    ]
    if not gaps:
        raise CamguiError("The file gives no scale to check.")
    dx, dy = min(gaps)[1]
    return math.hypot((end[0] - start[0]) * dx, (end[1] - start[1]) * dy)


def _pane(scale: Scale, corners: PaneCorners | None) -> tuple[InclusiveBox | None, float]:
    """Where the calibration holds, and the shape of the pixels there."""
    if scale.varies:
        raise CamguiError("One scale cannot suit this file: its frames have different scales.")
    if corners is None:
        if scale.mixed:
            raise NeedsPane("This image has parts at different scales: say which pane you mean.")
        return None, scale.aspect
    (left, right), (top, bottom) = map(sorted, zip(*map(pixel_at, corners), strict=True))
    if scale.doubtful or len(scale.sizes) < 2:
        return (left, top, right, bottom), scale.aspect
    x, y = (left + right) // 2, (top + bottom) // 2
    if not (size := (spacing := scale.at(x, y)).mm_per_pixel):
        raise CamguiError(f"That is not one pane: {spacing.note}.")
    under = [region for region in scale.regions if region.holds((x, y, x, y))]
    # A colour-flow box is a region of its own, inside its pane.
    return max(under, key=lambda region: region.area).box, size[1] / size[0]
