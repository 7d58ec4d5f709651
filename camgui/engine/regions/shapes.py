"""Shape measures of a jigsaw's regions, defined as scikit-image's `regionprops` defines them."""

from __future__ import annotations  # or help() spells ArrayLike out

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.engine.regions.hierarchy import regions


def region_table(jigsaw: Jigsaw | ArrayLike, count: int | None = None) -> dict[str, np.ndarray]:
    """A table of each region's size, brightness and shape, in pixels.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        Plain pixels are segmented first.
    count : int, optional
        The number of regions, as for `regions`. Without it, each piece is a region.

    Returns
    -------
    dict of arrays
        Columns that `pandas.DataFrame` accepts. `region` counts from 1. `x` and `y` are the
        centroid, and `mean` and `deviation` are of brightness. `perimeter` is Crofton's, and
        `roundness` is its square over `area`. `major_axis`, `minor_axis`, `eccentricity` and
        `orientation` (in radians from the vertical) are of the ellipse with the same moments.
        `solidity` is the share of its convex hull that the region fills.

    Examples
    --------
    >>> table = region_table(np.pad(np.ones((10, 20)), 10))
    >>> table["region"].tolist(), table["area"].tolist(), table["solidity"].round(2).tolist()
    ([1, 2], [1000, 200], [0.83, 1.0])
    """
    jigsaw = as_jigsaw(jigsaw)
    if count is not None:
        jigsaw = Jigsaw(jigsaw.pixels, regions(jigsaw, count), model=jigsaw.model)
    return {name: column.copy() for name, column in jigsaw.derived(_shapes).items()}


def _shapes(jigsaw: Jigsaw) -> dict[str, np.ndarray]:
    from camgui.engine.runs import find_runs

    pieces, runs = jigsaw.pieces, find_runs(jigsaw.labels)
    piece, length = runs.piece, np.diff(runs.start)
    row, column = np.divmod(runs.start[:-1], jigsaw.labels.shape[1])
    x, y = column + (length - 1) / 2 - pieces.x[piece], row - pieces.y[piece]
    xx, yy, xy = (
        np.bincount(piece, length * moment) / pieces.size
        for moment in (x * x + (length * length - 1) / 12, y * y, x * y)
    )
    middle, half_gap = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    major, minor = 4 * np.sqrt(middle + half_gap), 4 * np.sqrt((middle - half_gap).clip(0))
    perimeter = _crofton_perimeters(jigsaw)
    return {
        "region": np.arange(1, jigsaw.count + 1),
        "area": pieces.size,
        "x": pieces.x,
        "y": pieces.y,
        "mean": pieces.mean,
        "deviation": pieces.deviation,
        "perimeter": perimeter,
        "roundness": perimeter**2 / pieces.size,
        "major_axis": major,
        "minor_axis": minor,
        "eccentricity": np.sqrt(2 * half_gap / (middle + half_gap).clip(1e-12)),
        "orientation": np.arctan2(2 * xy, yy - xx) / 2,
        "solidity": pieces.size / _hull_areas(piece, row, column, length),
    }


def _crofton_perimeters(jigsaw: Jigsaw) -> np.ndarray:
    """Each piece's perimeter, from how often the rows, columns and diagonals cross it."""
    labels = np.pad(jigsaw.labels, 1, constant_values=jigsaw.count)
    here = labels[1:-1, 1:-1]
    straight, diagonal = (
        sum(np.bincount(here[here != other], minlength=jigsaw.count) for other in others)
        for others in ((labels[2:, 1:-1], labels[1:-1, 2:]), (labels[2:, 2:], labels[2:, :-2]))
    )
    return np.pi / 4 * (straight + diagonal / np.sqrt(2))


def _hull_areas(
    piece: np.ndarray, row: np.ndarray, column: np.ndarray, length: np.ndarray
) -> np.ndarray:
    """The area of each piece's convex hull, given its runs."""
    import cv2

    ends = np.stack([column, row, column + length - 1, row], axis=1).reshape(-1, 2, 1, 2)
    # The hull passes through the middles of the pixels' sides, which cuts half a pixel off a box.
    points = (ends + np.array([(-0.5, 0), (0.5, 0), (0, -0.5), (0, 0.5)])).astype(np.float32)
    by_piece = np.split(points[piece.argsort()], np.bincount(piece).cumsum()[:-1])
    return np.array([cv2.contourArea(cv2.convexHull(own.reshape(-1, 2))) + 0.5 for own in by_piece])
