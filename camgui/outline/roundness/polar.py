"""Log-polar grids about a point, and the means of a jigsaw's pieces as seen on one."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.shapes import geometry

ANGLES, RINGS = 64, 48
DIRECTIONS = np.exp(2j * np.pi * (np.arange(ANGLES) + 0.5) / ANGLES)
_HALF_STEPS = np.exp(np.array([-0.5j, 0.5j]) * np.pi / ANGLES)


INSET = 0.92  # of the way to the side of the scan, which is no edge of anything in it


class Pane(NamedTuple):
    """A jigsaw, and the convex curve round the part of it that shows tissue."""

    jigsaw: Jigsaw
    border: np.ndarray


class Polar(NamedTuple):
    """A grid of (angle, ring). Its rings are `inner` to `outer` times a shape about the centre.

    `reach` is that shape's radius at each angle, in pixels.
    """

    centre: complex
    reach: np.ndarray
    inner: float
    outer: float

    @property
    def growth(self) -> float:
        """The log of the ratio of one ring's radius to the last's."""
        return math.log(self.outer / self.inner) / RINGS

    def scales(self) -> np.ndarray:
        return self.inner * np.exp(self.growth * (np.arange(RINGS) + 0.5))

    def areas(self) -> np.ndarray:
        """In proportion to each cell's area. The first ring's cells reach to the centre."""
        return np.diff(self.scales() ** 2, prepend=0) * self.reach[:, None] ** 2

    def place(self, point: complex) -> tuple[int, float]:
        """The angle of a point, and how many times the shape's reach it lies from the centre."""
        angle = math.floor(cmath.phase(point - self.centre) / math.tau * ANGLES) % ANGLES
        return angle, (abs(point - self.centre) + 1e-3) / self.reach[angle]

    def look(self, pane: Pane) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's brightness, from the pieces at four points, and whether it is in the pane."""
        jigsaw = pane.jigsaw
        within = np.outer(_HALF_STEPS, np.exp(np.array([-0.25, 0.25]) * self.growth))
        offsets = np.outer(DIRECTIONS * self.reach, self.scales())
        points = self.centre + offsets * within.reshape(4, 1, 1)
        height, width = jigsaw.labels.shape
        column = np.rint(points.real).astype(np.intp).clip(0, width - 1)
        row = np.rint(points.imag).astype(np.intp).clip(0, height - 1)
        brightness = jigsaw.derived(_levels)[jigsaw.labels[row, column]].mean(0)
        room = _reach(pane.border, self.centre) / self.reach
        return blurred(brightness.T).T, (self.scales() < INSET * room[:, None]).astype(np.float32)


def circles(centre: complex, inner: float, outer: float) -> Polar:
    return Polar(centre, np.ones(ANGLES), inner, outer)


def around(curve: np.ndarray, inner: float, outer: float) -> Polar:
    """A grid whose rings have the shape of a curve, as seen from its centroid."""
    ellipse = geometry.fit_ellipse(curve)
    centre = complex(ellipse.x, ellipse.y)
    return Polar(centre, np.maximum(blurred(_reach(curve, centre)[None])[0], 1), inner, outer)


def blurred(rows: np.ndarray) -> np.ndarray:
    """Each row smoothed round the angles."""
    wrapped = np.concatenate([rows[:, -1:], rows, rows[:, :1]], 1)
    return (wrapped[:, :-2] + 2 * rows + wrapped[:, 2:]) / 4


def _reach(curve: np.ndarray, centre: complex) -> np.ndarray:
    """How far a curve round a centre lies from it at each angle."""
    offsets = geometry.resample(curve, 4 * ANGLES) @ (1, 1j) - centre
    return np.interp(np.angle(DIRECTIONS), np.angle(offsets), np.abs(offsets), period=math.tau)


def _levels(jigsaw: Jigsaw) -> np.ndarray:
    """The pieces' means from 0 to about 1, whatever the bit depth and a few bright marks."""
    means = jigsaw.pieces.mean
    low, high = np.quantile(
        means, (0.002, 0.998), weights=jigsaw.pieces.size, method="inverted_cdf"
    )
    if low == high:  # a small mark on a flat ground
        low, high = means.min(), means.max()
    return np.clip((means - low) / ((high - low) or 1), -0.25, 1.25).astype(np.float32)
