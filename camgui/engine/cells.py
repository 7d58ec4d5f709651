"""The quadtree: square cells, cut short at the image's right and bottom edges."""

from typing import NamedTuple

import numpy as np
from numba import float32

from camgui.jit import bare_helper, bare_kernel


class Grid(NamedTuple):
    """A piece's label for each cell of `side` pixels, over an image `height` by `width`."""

    labels: np.ndarray
    side: int
    height: int
    width: int


def grid_shape(shape: tuple[int, int], side: int) -> tuple[int, int]:
    return -(-shape[0] // side), -(-shape[1] // side)


@bare_helper
def cell_area(grid: Grid, row: int, column: int) -> float:
    side = grid.side
    return float(min(side, grid.height - row * side) * min(side, grid.width - column * side))


def finer(grid: Grid) -> Grid:
    """The same pieces on cells half as wide."""
    side = grid.side // 2
    labels = np.empty(grid_shape((grid.height, grid.width), side), np.int32)
    _double(grid.labels, labels)
    return grid._replace(labels=labels, side=side)


def pool_moments(
    mean: np.ndarray, variance: np.ndarray, shape: tuple[int, int], side: int
) -> tuple[np.ndarray, np.ndarray]:
    """The flat means and variances of cells twice `side`. Pixels have an empty `variance`."""
    rows, columns = grid_shape(shape, side)
    pooled = np.empty((2, *grid_shape(shape, 2 * side)), np.float32)
    last_row, last_column = ((size - 1) % side + 1 for size in shape)
    _pool(
        mean.reshape(rows, columns),
        variance.reshape(-1, columns),
        pooled,
        last_row / (side + last_row),
        last_column / (side + last_column),
    )
    return pooled[0].ravel(), pooled[1].ravel()


@bare_kernel
def _double(coarse: np.ndarray, fine: np.ndarray) -> None:
    width = fine.shape[1]
    for row in range(fine.shape[0]):
        source, target = coarse[row // 2], fine[row]
        for column in range(width // 2):
            target[2 * column] = target[2 * column + 1] = source[column]
        target[width - 1] = source[(width - 1) // 2]


@bare_helper
def _blend(a: float, b: float, share: float) -> float:
    return a + share * (b - a)


@bare_helper
def _pool_four(
    above: np.ndarray, below: np.ndarray, left: int, right: int, down: float, across: float
) -> tuple[float, float]:
    """The mean and variance of four values; the lower and right ones have the given shares."""
    a, b, c, d = above[left], above[right], below[left], below[right]
    top, bottom = _blend(a, b, across), _blend(c, d, across)
    within = (across - across * across) * _blend((a - b) * (a - b), (c - d) * (c - d), down)
    gap = top - bottom
    return _blend(top, bottom, down), within + (down - down * down) * gap * gap


@bare_kernel
def _pool(
    mean: np.ndarray, variance: np.ndarray, pooled: np.ndarray, last_down: float, last_across: float
) -> None:
    rows, columns = mean.shape
    half, end = float32(0.5), pooled.shape[2] - 1
    for row in range(pooled.shape[1]):
        lower = min(2 * row + 1, rows - 1)
        down = float32(last_down) if lower == rows - 1 else half
        last = (2 * end, columns - 1, down, float32(last_across))
        means, variances = pooled[0, row], pooled[1, row]
        above, below = mean[2 * row], mean[lower]
        for x in range(end):
            means[x], variances[x] = _pool_four(above, below, 2 * x, 2 * x + 1, down, half)
        means[end], variances[end] = _pool_four(above, below, *last)
        if len(variance):
            above, below = variance[2 * row], variance[lower]
            for x in range(end):
                variances[x] += _pool_four(above, below, 2 * x, 2 * x + 1, down, half)[0]
            variances[end] += _pool_four(above, below, *last)[0]
