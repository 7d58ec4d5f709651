"""The measures of an outline, taken from the curve that is drawn."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.model import Outline, Point
from camgui.outline.shapes import geometry
from camgui.study.calibration import Calibration, Scale, Spacing


class Frames(Protocol):
    """What measuring needs of a scan."""

    @property
    def scale(self) -> Scale: ...

    def frame(self, index: int, /) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Measurements:
    """Lengths are in `unit`, "mm" or "px", and the area in its square.

    `scale_note` is the source of the millimetres, or the reason for pixels. `roundness` is
    perimeter² / area, 4π for a disc. `diameters` holds the ends of both, as (x, y) in pixels.
    """

    unit: str
    area: float
    perimeter: float
    longest_diameter: float
    perpendicular_diameter: float
    ellipse: geometry.Ellipse
    ellipse_circumference: float
    roundness: float
    mean_brightness: float | None
    mm_per_pixel: tuple[float, float] | None
    scale_note: str
    diameters: np.ndarray = field(repr=False)


def measure(
    outline: Outline,
    scan: Frames | np.ndarray | None = None,
    frame: int = 0,
    *,
    calibration: Calibration | None = None,
    mm_per_pixel: float | tuple[float, float] | None = None,
) -> Measurements:
    """Measure an outline on a frame of a scan, on an array of brightness, or on its own.

    The result is in millimetres if the scan's scale covers the whole outline, or if
    `calibration` or `mm_per_pixel` (dx, or (dx, dy)) gives one.

    >>> square = Outline(np.array([[0.5, 0.5], [8.5, 0.5], [8.5, 8.5], [0.5, 8.5]]), (10, 10))
    >>> result = measure(square, mm_per_pixel=0.5)
    >>> result.area, result.unit
    (16.0, 'mm')
    """
    if scan is None or isinstance(scan, np.ndarray):
        scale, pixels = Scale(reason="no scale was given"), scan
    else:
        scale, pixels = scan.scale, scan.frame(frame)
    if pixels is not None and pixels.shape[:2] != tuple(outline.shape):
        raise CamguiError("The outline belongs to an image of another size.")
    patch = outline.patch
    if mm_per_pixel is not None:  # meant for this outline, so for its pane and frame
        dx, dy = np.broadcast_to(mm_per_pixel, 2).tolist()
        dy *= scale.aspect if np.isscalar(mm_per_pixel) else 1
        calibration = Calibration((dx, dy), "given by the caller", patch.box)
    spacing = scale.over(patch, calibration)
    inside = np.empty(0) if pixels is None else pixels[patch.window][patch.mask]
    curve = outline.contour * spacing.factors
    longest = geometry.longest_diameter(curve)
    across = geometry.perpendicular_diameter(curve, longest)
    ellipse = geometry.fit_ellipse(curve)
    return Measurements(
        unit=spacing.unit,
        area=geometry.area(curve),
        perimeter=geometry.perimeter(curve),
        longest_diameter=float(np.linalg.norm(longest[1] - longest[0])),
        perpendicular_diameter=float(np.linalg.norm(across[1] - across[0])),
        ellipse=ellipse,
        ellipse_circumference=ellipse.circumference,
        roundness=geometry.roundness(curve if spacing.mm_per_pixel else curve * (1, scale.aspect)),
        mean_brightness=float(inside.mean(dtype=float)) if inside.size else None,
        mm_per_pixel=spacing.mm_per_pixel,
        scale_note=spacing.note,
        diameters=np.array([longest, across]) / spacing.factors,
    )


def measure_area(
    outline: Outline, scale: Scale, calibration: Calibration | None = None
) -> tuple[float, Spacing]:
    """The area alone, which needs no pixels, and the spacing that gives its unit."""
    spacing = scale.over(outline.patch, calibration)
    return geometry.area(outline.contour * spacing.factors), spacing


def measure_distance(
    start: Point, end: Point, scale: Scale, calibration: Calibration | None = None
) -> tuple[float, Spacing]:
    """The distance between two points, and the spacing that gives its unit."""
    spacing = scale.along(start, end, calibration)
    return float(np.linalg.norm(np.subtract(end, start) * spacing.factors)), spacing
