"""How detected corners are scored against true ones: section 7 of the paper."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from camgui.samples.polygons import Scene

HIT_RADIUS = 3.0
LISTED_RADIUS = 2.0


@dataclass(frozen=True)
class CornerScore:
    true: int
    detected: int
    hits: int
    squared_error: float  # summed over the hits

    @property
    def quality(self) -> float:
        """Hits over true corners and false detections."""
        chances = self.true + self.detected - self.hits
        return self.hits / chances if chances else 1.0

    @property
    def rms(self) -> float:
        return math.sqrt(self.squared_error / self.hits) if self.hits else math.nan


def total(scores: Iterable[CornerScore]) -> CornerScore:
    rows = [(s.true, s.detected, s.hits, s.squared_error) for s in scores]
    return CornerScore(*(sum(column) for column in zip(*rows, strict=True)))


def corner_errors(xy: np.ndarray, scene: Scene) -> np.ndarray:
    """(true, detected) distances, shrunk by the narrow angle's sine along its bisector."""
    arm1, arm2 = (scene.arms @ (1, 1j)).T
    between = arm2 / arm1
    bisector = np.where(between.real > 0, arm1 + arm2, arm1 - arm2)
    error = xy @ (1, 1j) - (scene.corners @ (1, 1j))[:, None]
    error = error * (abs(bisector) / bisector)[:, None]
    return np.hypot(error.real * abs(between.imag)[:, None], error.imag)


def score_corners(xy: np.ndarray, scene: Scene) -> CornerScore:
    errors = _matched(corner_errors(xy, scene), HIT_RADIUS)[1]
    return CornerScore(len(scene.corners), len(xy), len(errors), float(errors @ errors))


def score_listed(xy: np.ndarray, listed: np.ndarray) -> CornerScore:
    """For a photograph with a measured grid: detections outside the grid do not count."""
    from scipy.spatial import ConvexHull

    sides = ConvexHull(listed).equations
    xy = xy[(xy @ sides[:, :2].T + sides[:, 2] <= LISTED_RADIUS).all(axis=1)]
    errors = _matched(np.linalg.norm(listed[:, None] - xy, axis=2), LISTED_RADIUS)[1]
    return CornerScore(len(listed), len(xy), len(errors), float(errors @ errors))


def _matched(errors: np.ndarray, radius: float) -> tuple[dict[int, int], np.ndarray]:
    """One-to-one matches, nearest first, and their errors."""
    rows, columns = np.nonzero(errors <= radius)
    pairs: dict[int, int] = {}
    for k in np.argsort(errors[rows, columns]):
        if rows[k] not in pairs and columns[k] not in pairs.values():
            pairs[rows[k]] = columns[k]
    return pairs, errors[list(pairs), list(pairs.values())]
