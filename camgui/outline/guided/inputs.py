"""The channels that the network is shown: the picture and the prompt, on a log-polar grid."""

import functools
import math
from dataclasses import dataclass

import cv2
import numpy as np

from camgui.outline.annulus import bullet
from camgui.outline.edits import Click, Landmarks
from camgui.outline.guided.grid import ANGLES, RINGS, SIN, PolarGrid, grid_about, in_cells, pooled
from camgui.outline.guided.layers import CHANNELS
from camgui.outline.guided.pyramid import Pyramid
from camgui.outline.shapes.geometry import Point, oval, radii


@dataclass(frozen=True, eq=False)
class Hints:
    """The first gesture and, if there are any, the corrections and the outline that they correct.

    `points` is one click, the two ends of a drag, or a ventricle's apex and two mitral hinges.
    `crossing` is the ends of a second drag.
    `mask` is 8-bit, and its first pixel is the frame's pixel `origin`.
    """

    points: tuple[Point, ...]
    clicks: tuple[Click, ...] = ()
    mask: np.ndarray | None = None
    origin: Point = (0, 0)
    crossing: tuple[Point, ...] = ()

    @property
    def axis(self) -> tuple[Point, Point] | None:
        """The line across the target: the drag, or from the apex to the middle of the annulus."""
        if len(self.points) < 2:
            return None
        x, y = np.mean(self.points[1:], 0).tolist()
        return self.points[0], (x, y)

    @functools.cached_property
    def plain_shape(self) -> np.ndarray:
        """The curve that the drags or the landmarks alone suggest."""
        if len(self.points) == 3:
            return bullet(Landmarks(*self.points), self.crossing)
        return oval(self.points, self.crossing or None)

    @property
    def all_clicks(self) -> tuple[Click, ...]:
        return (Click(self.points[0]), *self.clicks) if len(self.points) == 1 else self.clicks

    @property
    def wanted(self) -> list[Point]:
        """The points that the target holds or touches."""
        return [
            *self.points,
            *self.crossing,
            *(click.point for click in self.clicks if click.include),
        ]

    def grid(self, side: float) -> PolarGrid:
        """About the outline or the drag if there is one, or else `side` pixels about the click."""
        if self.mask is not None:
            step = 1 + max(self.mask.shape) // 64
            found = cv2.findNonZero(self.mask[::step, ::step])
            places = self.origin + step * (np.zeros(2) if found is None else found).reshape(-1, 2)
            areas = np.full(len(places), float(step * step))
            return grid_about(places[:, 0], places[:, 1], areas, self.wanted)
        if self.axis:
            x, y = np.mean(self.axis, 0).tolist()
            half = max(2.0, *(math.dist(point, (x, y)) for point in (*self.points, *self.crossing)))
            return PolarGrid(x, y, 0.11 * half, 2.3 * half)
        return PolarGrid(*self.points[0], 0.01 * side, 0.9 * side)


def channels(pyramid: Pyramid, hints: Hints, grid: PolarGrid) -> np.ndarray:
    """The network's input, as (angle, ring, channel)."""
    shown = np.zeros((CHANNELS, ANGLES // 2, RINGS // 2), np.float32)
    places = pooled(grid.points[0]) + np.complex64(1j) * pooled(grid.points[1])
    _show_picture(shown[:10], pyramid, grid)
    shown[10] = SIN[::2] / 2 + SIN[1::2] / 2  # shadows fall downwards
    shown[11] = np.log(grid.rings.radii[::2] / pyramid.side) / 1.5 + 1.3
    _show_clicks(shown[12:14], hints, grid, places)
    if hints.mask is not None:
        inside = pooled(grid.coverage(hints.mask, hints.origin))
        _show_outline(shown[14:17], hints, inside, places)
    if hints.axis:
        _show_axis(shown[17:21], *hints.axis, places)
    if len(hints.points) == 3:
        _show_ventricle(shown[21:24], *hints.points, places)
    if hints.crossing:
        _show_crossing(shown[25:], hints, places)
    elif len(hints.points) == 2:
        shown[24] = _inside(hints.plain_shape, hints.points, places)
    return np.ascontiguousarray(shown.transpose(1, 2, 0))


def _show_picture(shown: np.ndarray, pyramid: Pyramid, grid: PolarGrid) -> None:
    samples = pyramid.sample(grid)
    brightness, roughness, visible = map(pooled, samples)
    count = visible.sum() + 1e-3
    mean = (brightness * visible).sum() / count
    spread = np.sqrt(((brightness - mean) ** 2 * visible).sum() / count) + 0.03
    shown[:4] = np.moveaxis(in_cells((samples[0] - mean) / spread), 2, 0)
    shown[4] = np.tanh((brightness - brightness[:, :8].mean()) * (2 / spread))
    shown[5] = 3 * brightness - 1
    shown[6] = np.exp(-40 * brightness)  # the black outside a sector
    shown[7] = np.log(roughness + 0.004) + 3.7
    # A faint target shows only against the little that its own inside varies.
    smooth = cv2.blur(np.vstack([brightness[-1:], brightness, brightness[:1]]), (3, 3))[1:-1]
    middle = smooth[:, :20]
    shown[8] = 1.5 * np.tanh((smooth - middle.mean()) / (3 * middle.std() + 0.02))
    shown[:9] *= visible
    shown[9] = 2 * (1 - visible)


def _show_clicks(shown: np.ndarray, hints: Hints, grid: PolarGrid, places: np.ndarray) -> None:
    for click in hints.all_clicks:
        width = 0.2 * max(math.dist(click.point, (grid.x, grid.y)), 3 * grid.inner)
        marks = shown[0 if click.include else 1]
        np.maximum(marks, _mark(places, click.point, width), out=marks)


def _show_outline(shown: np.ndarray, hints: Hints, inside: np.ndarray, places: np.ndarray) -> None:
    (x, y), include = hints.clicks[-1].point, hints.clicks[-1].include
    shown[0], shown[1] = 1, 2 * inside - 1
    # The newest click disputes at least the disc that reaches to the outline.
    agreed, squared = (inside > 0.5) == include, np.abs(places - complex(x, y)) ** 2
    if agreed.any():
        reach = squared[agreed].min() + 1e-3
        shown[2] = (3 if include else -3) * ~agreed / (1 + (squared / (2 * reach)) ** 2)


def _show_axis(shown: np.ndarray, start: Point, end: Point, places: np.ndarray) -> None:
    half = (complex(*end) - complex(*start)) / 2 or 1
    turned = (places - (complex(*start) + half)) / half  # the ends are at -1 and 1
    along, aside, distance = np.abs(turned.real), np.abs(turned.imag), np.abs(turned) + 1e-6
    shown[0] = 1.5 * np.tanh(4 * (1 - distance))
    shown[1] = 1 - 2 * aside / distance
    shown[2] = 3 / (1 + ((along - 1) ** 2 + aside**2) / 0.05) ** 2
    shown[3] = 2 / (1 + (np.maximum(along - 1, 0) ** 2 + aside**2) / 0.03)


def _show_ventricle(
    shown: np.ndarray, apex: Point, hinge: Point, other: Point, places: np.ndarray
) -> None:
    half = (complex(*other) - complex(*hinge)) / 2 or 1
    middle = complex(*hinge) + half
    turned, tip = (places - middle) / half, (complex(*apex) - middle) / half
    up = turned.imag / math.copysign(max(abs(tip.imag), 0.1), tip.imag)  # 1 at the apex
    aside = turned.real - up * tip.real  # -1 and 1 at the hinges
    shown[0] = _mark(places, hinge, 0.4 * abs(half)) + _mark(places, other, 0.4 * abs(half))
    shown[1] = np.tanh(15 * up)
    shown[2] = np.tanh(2 * (1 - aside**2 / 1.2 - np.maximum(up, 0) ** 3)) * (up > 0)  # a bullet


def _show_crossing(shown: np.ndarray, hints: Hints, places: np.ndarray) -> None:
    start, end = hints.crossing
    width = 0.14 * math.dist(start, end) + 1
    shown[0] = _inside(hints.plain_shape, hints.crossing, places)
    shown[1] = _mark(places, start, width) + _mark(places, end, width)
    shown[2] = 1


def _inside(curve: np.ndarray, chord: tuple[Point, ...], places: np.ndarray) -> np.ndarray:
    """Positive within a curve and negative beyond it, as seen from the middle of a chord."""
    centre = (complex(*chord[0]) + complex(*chord[1])) / 2
    offsets = places - centre
    reach = radii(curve, centre, np.angle(offsets)) + 1e-3
    return 2 * np.tanh(3 * (1 - np.abs(offsets) / reach))


def _mark(places: np.ndarray, point: Point, width: float) -> np.ndarray:
    return 3 / (1 + np.abs(places - complex(*point)) ** 2 / float(width) ** 2) ** 2
