"""Where a jigsaw's borders lie."""

import numpy as np

from camgui.engine.jigsaw import Jigsaw

_LARGEST_CELL = 64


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
    keys = np.sort(np.concatenate(found))  # np.unique would hash, and hold the GIL throughout
    position, side = np.divmod(keys[np.diff(keys, prepend=-1) != 0], 2 * _LARGEST_CELL)
    return np.stack([position % width, position // width, side], axis=1)
