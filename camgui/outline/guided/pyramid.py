"""A part of the image, reduced to about 300 pixels a side and then halved again and again."""

import math
from typing import NamedTuple

import numpy as np

from camgui.jit import bare_helper, bare_kernel

SIDE = 300
LEVELS = 5
Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are excluded


class Pyramid(NamedTuple):
    """Brightness from 0 to 1, and its local roughness, at every level."""

    cells: np.ndarray  # (n, 2): the levels one after another, row by row
    levels: np.ndarray  # (LEVELS, 3): first cell, height, width
    box: Box
    reduction: int  # image pixels along one cell of the finest level

    # By identity, so that answers about a pyramid can be remembered.
    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    @property
    def side(self) -> float:
        left, top, right, bottom = self.box
        return math.sqrt((right - left) * (bottom - top))


def build_pyramid(brightness: np.ndarray, box: Box | None = None) -> Pyramid:
    left, top, right, bottom = box = box or (0, 0, brightness.shape[1], brightness.shape[0])
    crop = brightness[top:bottom, left:right]
    reduction = min(max(1, round(math.sqrt(crop.size) / SIDE)), *crop.shape)
    base = _reduce(crop, reduction)
    ranked = np.sort(base.ravel()[::7])
    low, high = ranked[len(ranked) // 500], ranked[-1 - len(ranked) // 500]
    if low == high:  # a small mark on a flat ground
        low, high = base.min(), base.max()
    base = np.clip((base - low) / ((high - low) or 1), 0, 1.25).astype(np.float32, order="C")

    shapes = -(-np.array(base.shape) // 2 ** np.arange(LEVELS)[:, None])
    sizes = shapes.prod(1)
    levels = np.column_stack([sizes.cumsum() - sizes, shapes])
    cells = np.empty((sizes.sum(), 2), np.float32)
    _fill_levels(base, cells, levels)
    return Pyramid(cells, levels, box, reduction)


def _reduce(image: np.ndarray, by: int) -> np.ndarray:
    """The sums of whole blocks."""
    height, width = image.shape[0] // by, image.shape[1] // by
    rows = image[: height * by].reshape(height, by, -1).sum(1, np.result_type(image, np.float32))
    return sum((rows[:, i : width * by : by] for i in range(1, by)), rows[:, : width * by : by])


@bare_kernel
def _fill_levels(base: np.ndarray, cells: np.ndarray, levels: np.ndarray) -> None:
    height, width = base.shape
    for y in range(height):
        above, row, below = base[max(y - 1, 0)], base[y], base[min(y + 1, height - 1)]
        for x in range(width):
            around = above[x] + below[x] + row[max(x - 1, 0)] + row[min(x + 1, width - 1)]
            cells[y * width + x, 0] = row[x]
            cells[y * width + x, 1] = abs(row[x] - around / 4)
    for level in range(1, len(levels)):
        first, height, width = levels[level - 1, 0], levels[level - 1, 1], levels[level - 1, 2]
        cell = levels[level, 0]
        for y in range(0, height, 2):
            upper, lower = first + y * width, first + min(y + 1, height - 1) * width
            for x in range(0, width, 2):
                beside = min(x + 1, width - 1)
                for band in range(2):
                    total = cells[upper + x, band] + cells[upper + beside, band]
                    total += cells[lower + x, band] + cells[lower + beside, band]
                    cells[cell, band] = total / 4
                cell += 1


@bare_helper
def sample(pyramid: Pyramid, level: int, x: float, y: float) -> tuple[float, float]:
    """Brightness and roughness at an image position; past the box, those of its edge."""
    cells, levels = pyramid.cells, pyramid.levels
    first, height, width = levels[level, 0], levels[level, 1], levels[level, 2]
    scale = 1 / (pyramid.reduction << level)
    x = min(max((x - pyramid.box[0] + 0.5) * scale - 0.5, 0.0), width - 1.0)
    y = min(max((y - pyramid.box[1] + 0.5) * scale - 0.5, 0.0), height - 1.0)
    column, row = int(x), int(y)
    x, y = x - column, y - row
    a = first + row * width + column
    b = a + (column + 1 < width)
    down = width * (row + 1 < height)
    wa, wb, wc, wd = (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y
    return (
        wa * cells[a, 0] + wb * cells[b, 0] + wc * cells[a + down, 0] + wd * cells[b + down, 0],
        wa * cells[a, 1] + wb * cells[b, 1] + wc * cells[a + down, 1] + wd * cells[b + down, 1],
    )
