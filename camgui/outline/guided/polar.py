"""Log-polar grids about a point: the image seen on one, and log odds held on one."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from camgui.jit import bare_kernel
from camgui.outline.guided.pyramid import LEVELS, Pyramid, sample
from camgui.outline.model import Point

ANGLES, RINGS = 64, 48
SURE = 8.0  # log odds that leave no doubt


@dataclass(frozen=True)
class View:
    """A grid of (angle, ring) whose rings grow geometrically from `inner` to `outer` pixels."""

    x: float
    y: float
    inner: float
    outer: float

    @property
    def growth(self) -> float:
        """The log of the ratio of one ring's radius to the last's."""
        return math.log(self.outer / self.inner) / RINGS

    def radii(self, fineness: int = 1) -> np.ndarray:
        rings = (np.arange(RINGS * fineness, dtype=np.float32) + 0.5) / fineness
        return float(self.inner) * np.exp(self.growth * rings)

    def points(self, fineness: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """The x and y of every cell's centre, with cells cut `fineness` times each way."""
        (cos, sin), radii = directions(fineness), self.radii(fineness)
        return float(self.x) + cos * radii, float(self.y) + sin * radii

    def areas(self) -> np.ndarray:
        """The area of a cell on each ring. The first ring's cells reach to the centre."""
        edges = self.inner * np.exp(self.growth * np.arange(1, RINGS + 1))
        return np.diff(edges**2, prepend=0) * (np.pi / ANGLES)

    def look(self, pyramid: Pyramid, fineness: int = 1) -> np.ndarray:
        """Brightness, roughness and whether the point is in the image, as (3, angle, ring)."""
        spacing = self.radii(fineness) * (2 * np.pi / ANGLES / fineness / pyramid.reduction)
        levels = np.clip(np.log2(spacing) + 0.4, 0, LEVELS - 1).astype(np.int64)
        seen = np.empty((3, ANGLES * fineness, RINGS * fineness), np.float32)
        _look(pyramid, levels, *self.points(fineness), seen)
        return seen


@functools.cache
def directions(fineness: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The cosine and sine of each angle, as columns."""
    count = ANGLES * fineness
    angles = (np.arange(count, dtype=np.float32)[:, None] + 0.5) * (2 * np.pi / count)
    return np.cos(angles), np.sin(angles)


@dataclass(frozen=True, eq=False)
class Belief:
    """The log odds that each cell of a view belongs to the target.

    `merit` ranks the beliefs of one method, and nears 1 for a target that is plain to see.
    """

    view: View
    odds: np.ndarray
    merit: float = 0.0

    def at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The log odds at image positions: two-dimensional arrays that broadcast together."""
        view = self.view
        x, y = (x - view.x).astype(np.float32), (y - view.y).astype(np.float32)
        angle = np.arctan2(y, x) * (ANGLES / (2 * np.pi)) + (ANGLES - 0.5)
        ring = np.log((x * x + y * y) / float(view.inner) ** 2 + 1e-9) / (2 * view.growth) - 0.5
        _interpolate(self.odds, angle, ring)
        return ring

    def dispute(self, point: Point, include: bool) -> float:
        """How far a click lies from the nearest cell that agrees with it."""
        agreed, (xs, ys) = (self.odds > 0) == include, self.view.points()
        squared = (xs[agreed] - point[0]) ** 2 + (ys[agreed] - point[1]) ** 2
        return math.sqrt(squared.min(initial=self.view.outer**2))

    def inside(self) -> np.ndarray:
        """The cells that more likely belong, or failing any, the innermost."""
        inside = self.odds > 0
        if not inside.any():
            inside[:, :4] = True
        return inside

    def disc(self) -> tuple[float, float, float]:
        """The target's centroid, and the radius of a disc of its area."""
        weights = self.inside() * self.view.areas()
        area, (x, y) = weights.sum(), self.view.points()
        return (
            float((weights * x).sum() / area),
            float((weights * y).sum() / area),
            math.sqrt(area / np.pi),
        )


def coverage(mask: np.ndarray, view: View) -> np.ndarray:
    """The share of each cell that lies in the mask."""
    x, y = (np.rint(axis).astype(np.intp) for axis in view.points(2))
    column, row = x.clip(0, mask.shape[1] - 1), y.clip(0, mask.shape[0] - 1)
    return pooled((mask[row, column] * ((column == x) & (row == y))).astype(np.float32))


def quarters(fine: np.ndarray) -> list[np.ndarray]:
    """The four values in each cell of a grid of fineness 2."""
    return [fine[..., angle::2, ring::2] for angle in range(2) for ring in range(2)]


def pooled(fine: np.ndarray) -> np.ndarray:
    """The mean of those four."""
    a, b, c, d = quarters(fine)
    return (a + b + c + d) / 4


@bare_kernel
def _look(
    pyramid: Pyramid, levels: np.ndarray, xs: np.ndarray, ys: np.ndarray, seen: np.ndarray
) -> None:
    left, top, right, bottom = pyramid.box
    for angle in range(xs.shape[0]):
        for ring in range(xs.shape[1]):
            x, y = xs[angle, ring], ys[angle, ring]
            seen[0, angle, ring], seen[1, angle, ring] = sample(pyramid, levels[ring], x, y)
            seen[2, angle, ring] = left <= x + 0.5 <= right and top <= y + 0.5 <= bottom


@bare_kernel
def _interpolate(odds: np.ndarray, angles: np.ndarray, rings: np.ndarray) -> None:
    """Replace each of `rings` by the odds there."""
    for i in range(angles.shape[0]):
        for j in range(angles.shape[1]):
            place = max(rings[i, j], 0.0)
            if place >= RINGS - 1:
                rings[i, j] = -SURE
                continue
            ring, angle = int(place), int(angles[i, j])
            outward, onward = place - ring, angles[i, j] - angle
            this, following = angle % ANGLES, (angle + 1) % ANGLES
            near = odds[this, ring] + onward * (odds[following, ring] - odds[this, ring])
            far = odds[this, ring + 1] + onward * (odds[following, ring + 1] - odds[this, ring + 1])
            rings[i, j] = near + outward * (far - near)
