"""The geometry of borders, for drawing."""

import numpy as np

from camgui.engine.jigsaw import Jigsaw

_LARGEST_CELL = 64


def border_segments(labels: np.ndarray, cell: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The straight stretches of border in a grid of cells, and the two pieces that each parts.

    Returns (n, 2, 2) float32 end points as (x, y), and (n, 2) labels with the lower first.
    """
    level, level_pairs = _level_segments(labels)
    upright, upright_pairs = _level_segments(labels.T)
    corners = np.concatenate([level, upright[:, :, ::-1]]).astype(np.float32)
    return corners * cell - 0.5, np.concatenate([level_pairs, upright_pairs])


def border_index(jigsaw: Jigsaw, pairs: np.ndarray) -> np.ndarray:
    """The row in `jigsaw.borders` of each pair of touching pieces, the lower label first."""
    keys = jigsaw.borders.first.astype(np.int64) * jigsaw.count + jigsaw.borders.second
    return np.searchsorted(keys, pairs[:, 0].astype(np.int64) * jigsaw.count + pairs[:, 1])


def border_cells(jigsaw: Jigsaw) -> np.ndarray:
    """The quadtree cells along the borders at each one's N* scale, as rows of x, y and side.

    x and y are those of the cell's top left pixel.
    """
    labels = jigsaw.labels
    height, width = labels.shape
    n_star = np.clip(jigsaw.borders.n_star, 1, _LARGEST_CELL**2)
    sides = 1 << (np.log2(n_star) // 2).astype(np.int64)
    found = []
    for down, right in ((1, 0), (0, 1)):
        near, far = labels[: height - down, : width - right], labels[down:, right:]
        y, x = np.nonzero(near != far)
        side = sides[border_index(jigsaw, np.sort(np.stack([near[y, x], far[y, x]], 1)))]
        for row, column in ((y, x), (y + down, x + right)):
            found.append(((row & -side) * width + (column & -side)) * 2 * _LARGEST_CELL + side)
    position, side = np.divmod(np.unique(np.concatenate(found)), 2 * _LARGEST_CELL)
    return np.stack([position % width, position // width, side], axis=1)


def _level_segments(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    row, column = np.nonzero(labels[:-1] != labels[1:])
    above, below = labels[row, column], labels[row + 1, column]
    breaks = np.ones(len(row) + 1, bool)
    breaks[1:-1] = (np.diff(column) != 1) | ((np.diff(row) | np.diff(above) | np.diff(below)) != 0)
    first, last = np.flatnonzero(breaks[:-1]), np.flatnonzero(breaks[1:])
    ends = np.stack([column[first], row[first] + 1, column[last] + 1, row[last] + 1], axis=1)
    pairs = np.stack([np.minimum(above, below)[first], np.maximum(above, below)[first]], axis=1)
    return ends.reshape(-1, 2, 2), pairs
