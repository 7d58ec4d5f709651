"""The measures of an outline, taken from the curves that are drawn."""

from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np

from camgui.engine.pixels import brightness_of
from camgui.errors import CamguiError
from camgui.outline.model import Outline, Point
from camgui.outline.shapes import geometry
from camgui.outline.shapes.patch import Patch
from camgui.study.calibration import Calibration, Scale, Spacing

_DISCS = 200


@runtime_checkable
class ScanPixels(Protocol):
    """What measuring needs of a scan."""

    @property
    def scale(self) -> Scale: ...

    def frame(self, index: int, /) -> np.ndarray: ...


@dataclass(frozen=True, eq=False, repr=False)
class Measurements:
    """What `measure` returns.

    Attributes
    ----------
    unit : {"mm", "px"}
        Of the lengths. The area is in its square, and the volume in its cube.
    area, perimeter : float
        Of all the parts. A hole is left out of the area, and its edge is in the perimeter.
    volume : float
        By round discs about the long axis, each part about its own, less the holes'.
    longest_diameter, perpendicular_diameter, ellipse, ellipse_circumference
        Of the largest part's outer curve.
    diameters : (2, 2, 2) array
        The ends of those two diameters, as (x, y) in pixels.
    roundness : float
        Perimeter² / area, which is 4π for a disc.
    mean_brightness : float or None
        In the scan's `brightness_unit`, or else its grey levels.
    mm_per_pixel : (dx, dy) or None
    scale_note : str
        The source of the millimetres, or the reason for pixels.

    Examples
    --------
    >>> square = Outline(np.array([[0.5, 0.5], [8.5, 0.5], [8.5, 8.5], [0.5, 8.5]]), (10, 10))
    >>> measure(square)
    <Measurements: 64 px², 11.3 × 11.3 px>
    """

    unit: str
    area: float
    perimeter: float
    longest_diameter: float
    perpendicular_diameter: float
    ellipse: geometry.Ellipse
    ellipse_circumference: float
    roundness: float
    volume: float
    mean_brightness: float | None
    mm_per_pixel: tuple[float, float] | None
    scale_note: str
    diameters: np.ndarray
    factors: np.ndarray  # from (x, y) in pixels to `unit`

    def __repr__(self) -> str:
        size = f"{self.longest_diameter:.1f} × {self.perpendicular_diameter:.1f} {self.unit}"
        return f"<Measurements: {self.area:.6g} {self.unit}², {size}>"


def measure(
    outline: Outline,
    scan: ScanPixels | np.ndarray | None = None,
    frame: int = 0,
    *,
    calibration: Calibration | None = None,
    mm_per_pixel: float | tuple[float, float] | None = None,
) -> Measurements:
    """Measure an outline on a frame of a scan, on an array of brightness, or on its own.

    Parameters
    ----------
    outline : Outline
    scan : Scan, or grey or RGB pixels, optional
        Gives the brightness. A scan also gives millimetres, if its scale covers the outline.
    frame : int
        Of the scan, from 0.
    calibration : Calibration, optional
        The user's own scale, such as `study.calibration`.
    mm_per_pixel : dx or (dx, dy), optional
        Used in place of any other scale.

    Returns
    -------
    Measurements

    References
    ----------
    Volume by discs: Lang et al. 2015, doi:10.1016/j.echo.2014.10.003.

    Examples
    --------
    >>> square = Outline(np.array([[0.5, 0.5], [8.5, 0.5], [8.5, 8.5], [0.5, 8.5]]), (10, 10))
    >>> result = measure(square, mm_per_pixel=0.5)
    >>> result.area, result.unit
    (16.0, 'mm')
    """
    if not isinstance(outline, Outline):
        raise CamguiError("measure takes an outline: outline_of makes one from a mask.")
    scale, pixels = Scale(reason="no scale was given"), None
    if isinstance(scan, ScanPixels):
        scale, pixels = scan.scale, scan.frame(frame)
    elif scan is not None:
        pixels = brightness_of(scan)
    brightness, patch = mean_brightness(outline, pixels), outline.patch
    if mm_per_pixel is not None:  # meant for this outline, so for its pane and frame
        calibration = _given(mm_per_pixel, scale, patch)
    return replace(_measured(outline, scale.over(patch, calibration)), mean_brightness=brightness)


def mean_brightness(outline: Outline, pixels: np.ndarray | None) -> float | None:
    if pixels is None:
        return None
    if pixels.shape[:2] != tuple(outline.shape):
        raise CamguiError("The outline belongs to an image of another size.")
    patch = outline.patch
    inside = pixels[patch.window][patch.mask]
    return float(inside.mean(dtype=float)) if inside.size else None


def measure_shape(
    outline: Outline, scale: Scale, calibration: Calibration | None = None
) -> Measurements:
    """An outline's measures without its brightness, so that no frame is decoded."""
    return _measured(outline, scale.over(outline.patch, calibration))


def measure_area(
    outline: Outline, scale: Scale, calibration: Calibration | None = None
) -> tuple[float, Spacing]:
    """The area alone, and the spacing that gives its unit."""
    spacing = scale.over(outline.patch, calibration)
    return outline.area(spacing.factors), spacing


def measure_distance(
    start: Point, end: Point, scale: Scale, calibration: Calibration | None = None
) -> tuple[float, Spacing]:
    """The distance between two points, and the spacing that gives its unit."""
    spacing = scale.along(start, end, calibration)
    return float(np.linalg.norm(np.subtract(end, start) * spacing.factors)), spacing


def _given(mm_per_pixel: float | tuple[float, float], scale: Scale, patch: Patch) -> Calibration:
    try:
        dx, dy = np.broadcast_to(mm_per_pixel, 2).astype(float).tolist()
    except (TypeError, ValueError):
        raise CamguiError("mm_per_pixel must be one number, or two as (dx, dy).") from None
    dy *= scale.aspect if np.ndim(mm_per_pixel) == 0 else 1
    return Calibration((dx, dy), "given by the caller", patch.box)


def _measured(outline: Outline, spacing: Spacing) -> Measurements:
    factors = spacing.factors
    main, *others = [curve * factors for curve in outline.curves]
    longest = geometry.longest_diameter(main)
    across = geometry.perpendicular_diameter(main, longest)
    drawn = outline.ellipse  # which, unlike its contour, may reach past the frame
    ellipse = geometry.fit_ellipse(drawn.curve(720) * factors if drawn else main)
    area, perimeter = outline.area(factors), outline.perimeter(factors)
    volume = volume_by_discs(disc_widths(outline, factors))
    for curve in others:  # a hole runs the other way round
        volume += np.sign(geometry.signed_area(curve)) * volume_by_discs(_disc_stack(curve))
    return Measurements(
        unit=spacing.unit,
        area=area,
        perimeter=perimeter,
        longest_diameter=float(np.linalg.norm(longest[1] - longest[0])),
        perpendicular_diameter=float(np.linalg.norm(across[1] - across[0])),
        ellipse=ellipse,
        ellipse_circumference=ellipse.circumference,
        roundness=perimeter**2 / area,
        volume=float(volume),
        mean_brightness=None,
        mm_per_pixel=spacing.mm_per_pixel,
        scale_note=spacing.note,
        diameters=np.array([longest, across]) / factors,
        factors=factors,
    )


def disc_widths(outline: Outline, factors: np.ndarray) -> tuple[np.ndarray, float]:
    """The discs of the largest part: a ventricle's run from its annulus to its apex."""
    ends = ventricle_axis(outline, factors)
    axis = None if ends is None else (ends[1] - ends[0]) * factors
    return _disc_stack(outline.contour * factors, axis)


def ventricle_axis(outline: Outline, factors: np.ndarray) -> np.ndarray | None:
    """From between the mitral hinges to the farthest point of the outline, in pixels."""
    if not outline.landmarks:
        return None
    base = np.add(outline.landmarks.first_hinge, outline.landmarks.second_hinge) / 2
    reach = np.linalg.norm((outline.contour - base) * factors, axis=1)
    return np.array([base, outline.contour[reach.argmax()]])


def _disc_stack(curve: np.ndarray, axis: np.ndarray | None = None) -> tuple[np.ndarray, float]:
    """The diameters of equally thick discs stacked along `axis`, and the stack's length.

    The axis is by default the long one of the curve's ellipse, pointing to its narrower end.
    """
    along = _long_axis(curve) if axis is None else axis / np.linalg.norm(axis)
    depth, side = curve @ along, curve @ np.array([along[1], -along[0]])
    length = float(np.ptp(depth))
    levels = (depth - depth.min()) * (_DISCS / length) - 0.5  # whole at the middle of each disc
    discs, sides, directions = geometry.row_crossings(np.column_stack([side, levels]))
    return np.abs(np.bincount(discs, sides * directions, _DISCS)), length


def volume_by_discs(
    first: tuple[np.ndarray, float], second: tuple[np.ndarray, float] | None = None
) -> float:
    """The sum of round discs from one view's `disc_widths`, or of elliptical ones from two.

    Two views take the longer of their lengths (Lang et al. 2015, doi:10.1016/j.echo.2014.10.003).
    """
    (one, length), (other, other_length) = first, second or first
    return float(np.pi / 4 * np.mean(one * other) * max(length, other_length))


def _long_axis(curve: np.ndarray) -> np.ndarray:
    ellipse = geometry.fit_ellipse(curve)
    turn = np.radians(ellipse.angle)
    axis = np.array([np.cos(turn), np.sin(turn)])
    reach = (curve - (ellipse.x, ellipse.y)) @ axis
    return axis if reach.max() >= -reach.min() else -axis
