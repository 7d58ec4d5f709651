"""A coarse grid over the target, so that aggregation costs the same at any image size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.outline.model import Pixel, Point, pixel_at
from camgui.outline.shapes.boundary import boundaries
from camgui.outline.shapes.contour import smooth
from camgui.outline.shapes.patch import EMPTY, Patch, fill

CELLS = 110  # along a side, about
MARGIN = 0.12  # of the target's extent


class Board(NamedTuple):
    """Every `stride`th pixel of a box."""

    xs: np.ndarray
    ys: np.ndarray
    stride: int

    def of(self, image: np.ndarray) -> np.ndarray:
        return image[
            self.ys[0] : self.ys[-1] + 1 : self.stride, self.xs[0] : self.xs[-1] + 1 : self.stride
        ]

    def cells(self, points: Sequence[Point]) -> list[Pixel]:
        """The nearest cell to each point that is on the board."""
        cells = [
            pixel_at(((x - self.xs[0]) / self.stride, (y - self.ys[0]) / self.stride))
            for x, y in points
        ]
        width, height = len(self.xs), len(self.ys)
        return [
            (min(max(x, 0), width - 1), min(max(y, 0), height - 1))
            for x, y in cells
            if -1 <= x <= width and -1 <= y <= height
        ]

    def region(self, chosen: np.ndarray, smoothing: float, shape: tuple[int, ...]) -> Patch:
        """The pixels of the chosen cells, with their edges smoothed over `smoothing` cells."""
        region = EMPTY
        for edge in boundaries(Patch(chosen)):
            curve = smooth(edge, smoothing) * self.stride + (self.xs[0], self.ys[0])
            part = fill(curve, shape)
            region = region.plus(part)
        return region


def board_over(points: np.ndarray, shape: tuple[int, ...]) -> Board:
    """A board that covers (n, 2) points, with a margin, as far as the frame goes."""
    last = np.array(shape[1::-1]) - 1
    low, high = points.min(0).clip(0, last), points.max(0).clip(0, last)
    margin = 3 + MARGIN * (high - low).max()
    low, high = (low - margin).clip(0, last).astype(int), (high + margin).clip(0, last).astype(int)
    stride = max(1, round(math.sqrt((high - low + 1).prod()) / CELLS))
    low += (high - low) % stride // 2
    return Board(
        np.arange(low[0], high[0] + 1, stride), np.arange(low[1], high[1] + 1, stride), stride
    )
