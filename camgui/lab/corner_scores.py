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
    errors = corner_errors(xy, scene)
    rows, columns = np.nonzero(errors <= HIT_RADIUS)
    errors = _one_to_one(rows, columns, errors[rows, columns])[1]
    return CornerScore(len(scene.corners), len(xy), len(errors), float(errors @ errors))


def score_listed(xy: np.ndarray, listed: np.ndarray) -> CornerScore:
    """For a photograph with a measured grid: detections outside the grid do not count."""
    import cv2

    hull = cv2.convexHull(listed.astype(np.float32))
    depths = np.array([cv2.pointPolygonTest(hull, point, True) for point in xy.tolist()])
    xy = xy[depths >= -LISTED_RADIUS]
    errors = paired(listed, xy, LISTED_RADIUS)[1]
    return CornerScore(len(listed), len(xy), len(errors), float(errors @ errors))


def paired(first: np.ndarray, second: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `first` that have a point of `second` to themselves, and how far off it is."""
    second = second[np.argsort(second[:, 0])]
    low, high = (np.searchsorted(second[:, 0], first[:, 0] + side) for side in (-radius, radius))
    rows = np.repeat(np.arange(len(first)), high - low)
    columns = low[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
    errors = np.hypot(*(first[rows] - second[columns]).T)
    near = errors <= radius
    return _one_to_one(rows[near], columns[near], errors[near])


def _one_to_one(
    rows: np.ndarray, columns: np.ndarray, errors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of some possible pairs, take the nearest first. Returns their rows and errors."""
    pair_of_row: dict[int, int] = {}
    taken = set()
    for k in np.argsort(errors):
        if rows[k] not in pair_of_row and columns[k] not in taken:
            pair_of_row[rows[k]] = k
            taken.add(columns[k])
    chosen = list(pair_of_row.values())
    return rows[chosen], errors[chosen]
