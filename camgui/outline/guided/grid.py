"""The log-polar grid that the network works on, and the probability map that it gives."""

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from camgui.outline.shapes.geometry import Box, Point
from camgui.outline.shapes.rings import Rings

ANGLES, RINGS = 128, 96  # of samples; the network takes them in cells of two by two
SHARPER = 2.5  # times, for an edge to be a far sharper one
SURE = 8.0  # log odds that leave no doubt

_TURNS = (np.arange(ANGLES, dtype=np.float32)[:, None] + 0.5) * np.float32(2 * np.pi / ANGLES)
COS, SIN = np.cos(_TURNS), np.sin(_TURNS)


@dataclass(frozen=True)
class PolarGrid:
    """Samples by (angle, ring), on rings that grow geometrically from `inner` to `outer` pixels.

    A `mirrored` grid shows the network the same place with left and right exchanged.
    """

    x: float
    y: float
    inner: float
    outer: float
    mirrored: bool = False

    @functools.cached_property
    def rings(self) -> Rings:
        return Rings(self.inner, self.outer, RINGS)

    @functools.cached_property
    def points(self) -> tuple[np.ndarray, np.ndarray]:
        """The x and y of every sample."""
        across = -COS if self.mirrored else COS
        return float(self.x) + across * self.rings.radii, float(self.y) + SIN * self.rings.radii

    @functools.cached_property
    def areas(self) -> np.ndarray:
        """The area about a sample of each ring."""
        return self.rings.areas(ANGLES)

    def coverage(self, mask: np.ndarray, origin: Point = (0, 0)) -> np.ndarray:
        """From 0 to 1, how far each sample lies in an 8-bit mask whose first pixel is `origin`."""
        xs, ys = self.points
        shares = cv2.remap(mask, xs - float(origin[0]), ys - float(origin[1]), cv2.INTER_LINEAR)
        return shares * np.float32(1 / 255)


def grid_about(
    xs: np.ndarray, ys: np.ndarray, areas: np.ndarray, wanted: Iterable[Point]
) -> PolarGrid:
    """A grid that shows a shape, given as points with their areas, and the `wanted` points."""
    area = float(areas.sum())
    x, y = float(areas @ xs) / area, float(areas @ ys) / area
    radius = max(math.sqrt(area / math.pi), 2.0)
    extent = math.sqrt(((xs - x) ** 2 + (ys - y) ** 2).max())
    farthest = max((math.dist(point, (x, y)) for point in wanted), default=0)
    return PolarGrid(x, y, 0.18 * radius, max(3 * radius, 1.5 * extent, 2 * farthest))


@dataclass(frozen=True, eq=False)
class ProbabilityMap:
    """The log odds that each sample of a grid belongs to the target.

    `doubtful` says that the user should check the outline.
    """

    grid: PolarGrid
    odds: np.ndarray
    doubtful: bool = False

    @functools.cached_property
    def chances(self) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(self.odds / 2)

    @property
    def expected_dice(self) -> float:
        """The Dice that the network expects of itself."""
        mass = self.chances * self.grid.areas
        return float((mass * self.chances).sum() / (mass.sum() + 1e-9))

    def odds_at(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        """The log odds at positions in the frame: arrays that broadcast to two dimensions."""
        grid = self.grid
        xs, ys = (xs - grid.x).astype(np.float32), (ys - grid.y).astype(np.float32)
        angles = np.arctan2(-ys, xs if grid.mirrored else -xs) * (ANGLES / (2 * np.pi))
        rings = np.log((xs * xs + ys * ys) / float(grid.inner) ** 2 + 1e-9) / (
            2 * grid.rings.growth
        )
        table = cv2.copyMakeBorder(self.odds, 1, 1, 0, 0, cv2.BORDER_WRAP)
        return cv2.remap(
            table,
            np.maximum(rings - 0.5, 0),
            angles + (ANGLES / 2 + 0.5),
            cv2.INTER_LINEAR,
            borderValue=-SURE,
        )

    def box(self, shape: tuple[float, ...]) -> Box:
        """The part of a frame that holds all that is likely, with a margin."""
        xs, ys, _ = self._likely()
        margin = 2 + 0.05 * max(np.ptp(xs), np.ptp(ys))
        (left, right), (top, bottom) = (
            (
                int(np.clip(axis.min() - margin, 0, length - 1)),
                int(np.clip(axis.max() + margin + 1, 1, length)),
            )
            for axis, length in ((xs, shape[1]), (ys, shape[0]))
        )
        return left, top, right, bottom

    def mask(self, shape: tuple[int, ...]) -> np.ndarray:
        """The pixels of a frame that more likely belong than not."""
        left, top, right, bottom = self.box(shape)
        mask = np.zeros(shape, bool)
        xs, ys = np.arange(left, right)[None], np.arange(top, bottom)[:, None]
        mask[top:bottom, left:right] = self.odds_at(xs, ys) > 0
        return mask

    @property
    def radius(self) -> float:
        """Of a disc as large as the target."""
        return math.sqrt(((self.odds > 0) * self.grid.areas).sum() / math.pi)

    def decided(self) -> "ProbabilityMap":
        """The map, or its sure core if that has a far sharper edge than the whole.

        A click in a cyst may mean the cyst or an organ round it. Even odds then give a ragged shape
        that is neither.
        """
        counts = [(self.odds > level).sum(axis=0) for level in range(-1, 6)]
        areas = np.array(counts) @ self.grid.areas
        blurs = (areas[:-2] - areas[2:] + 1) / (areas[1:-1] + 1)  # at the levels 0 to 4
        sharp = np.flatnonzero(blurs < blurs[0] / SHARPER)
        return replace(self, odds=self.odds - float(sharp[0])) if len(sharp) else self

    def closer_grid(self, wanted: Iterable[Point]) -> PolarGrid:
        """A grid centred on what is likely."""
        return grid_about(*self._likely(), wanted)

    def _likely(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Samples with their areas, weighted so that a small change of odds changes little."""
        weights = np.clip(5 * self.chances - 2, 0, 1)
        if not weights.any():
            weights[:, :8] = 1
        likely, (xs, ys) = weights > 0, self.grid.points
        return xs[likely], ys[likely], (weights * self.grid.areas)[likely]


def in_cells(samples: np.ndarray) -> np.ndarray:
    """(angle, ring) samples as the network's cells, each with its four samples as channels."""
    cells = samples.reshape(ANGLES // 2, 2, RINGS // 2, 2).swapaxes(1, 2)
    return cells.reshape(ANGLES // 2, RINGS // 2, 4)


def pooled(samples: np.ndarray) -> np.ndarray:
    """The mean of each cell's samples."""
    return cv2.resize(samples, (RINGS // 2, ANGLES // 2), interpolation=cv2.INTER_AREA)
