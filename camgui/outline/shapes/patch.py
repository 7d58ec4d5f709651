"""Masks kept in their bounding box, so that work costs what the outline covers, not the frame."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from camgui.outline.shapes.geometry import Box, pixel_at, row_crossings


class Patch(NamedTuple):
    """A boolean `mask` whose first pixel is at (`left`, `top`) in the frame."""

    mask: np.ndarray
    left: int = 0
    top: int = 0

    @property
    def window(self) -> tuple[slice, slice]:
        """Where the patch lies: `frame[patch.window][patch.mask]` are its pixels."""
        height, width = self.mask.shape
        return slice(self.top, self.top + height), slice(self.left, self.left + width)

    @property
    def box(self) -> Box:
        height, width = self.mask.shape
        return self.left, self.top, self.left + width, self.top + height

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    def holds(self, point: Iterable[float]) -> bool:
        """Whether the pixel that a point lies in belongs."""
        x, y = pixel_at(point)
        column, row = x - self.left, y - self.top
        height, width = self.mask.shape
        return 0 <= row < height and 0 <= column < width and bool(self.mask[row, column])

    def reframed(self, left: int, top: int, right: int, bottom: int) -> "Patch":
        """A copy in another box, cut or padded as needed."""
        mask = np.zeros((max(bottom - top, 0), max(right - left, 0)), bool)
        rows, columns = self.window
        x0, x1 = max(left, columns.start), min(right, columns.stop)
        y0, y1 = max(top, rows.start), min(bottom, rows.stop)
        if x0 < x1 and y0 < y1:
            mask[y0 - top : y1 - top, x0 - left : x1 - left] = self.mask[
                y0 - self.top : y1 - self.top, x0 - self.left : x1 - self.left
            ]
        return Patch(mask, left, top)

    def around(self, points: Iterable, margin: int, shape: tuple[int, ...]) -> "Patch":
        """A copy in a box that holds the points too, with a margin, inside the frame."""
        rows, columns = self.window
        corners = [(columns.start, rows.start), (columns.stop - 1, rows.stop - 1)]
        extent = np.array([*(corners if self.mask.size else []), *points], float).reshape(-1, 2)
        return self.reframed(*_box(extent, margin, shape))

    def over(self, other: "Patch") -> np.ndarray:
        """This patch's mask in another's box."""
        return self.reframed(*other.box).mask

    def plus(self, other: "Patch") -> "Patch":
        if not (self.mask.size and other.mask.size):
            return self if self.mask.size else other
        lefts, tops, rights, bottoms = zip(self.box, other.box, strict=True)
        both = self.reframed(min(lefts), min(tops), max(rights), max(bottoms))
        both.mask[other.over(both)] = True
        return both

    def minus(self, other: "Patch") -> "Patch":
        return self._replace(mask=self.mask & ~other.over(self))

    def within(self, other: "Patch") -> "Patch":
        return self._replace(mask=self.mask & other.over(self))

    def on_side(self, point: np.ndarray, towards: np.ndarray) -> "Patch":
        """What lies in a direction from the line through a point that is square to it."""
        rows, columns = np.ogrid[self.window]
        ahead = (columns - point[0]) * towards[0] > (point[1] - rows) * towards[1]
        return self._replace(mask=self.mask & ahead)

    def matches(self, other: "Patch") -> bool:
        return self.area == other.area == self.within(other).area

    def dice(self, other: "Patch") -> float:
        return 2 * self.within(other).area / max(self.area + other.area, 1)

    def trimmed(self) -> "Patch":
        """A view without the empty rows and columns at the sides."""
        rows = np.flatnonzero(self.mask.any(axis=1))
        if not len(rows):
            return EMPTY
        band = self.mask[rows[0] : rows[-1] + 1]
        columns = np.flatnonzero(band.any(axis=0))
        return Patch(
            band[:, columns[0] : columns[-1] + 1],
            self.left + int(columns[0]),
            self.top + int(rows[0]),
        )

    def in_frame(self, shape: tuple[int, ...]) -> np.ndarray:
        return self.reframed(0, 0, shape[1], shape[0]).mask


EMPTY = Patch(np.zeros((0, 0), bool))


def fill(curves: np.ndarray | Sequence[np.ndarray], shape: tuple[int, ...]) -> Patch:
    """The pixels of a frame whose centres a closed curve winds round, or several do in sum.

    OpenCV's fill also takes the pixels that a curve only touches, so it cannot give a mask back.
    """
    turns = winding([curves] if isinstance(curves, np.ndarray) else curves, shape)
    return turns._replace(mask=turns.mask != 0)


def winding(curves: Sequence[np.ndarray], shape: tuple[int, ...]) -> Patch:
    """How often the curves go clockwise round each pixel's centre, in place of a mask."""
    left, top, right, bottom = _box(np.concatenate(curves), 0, shape)
    width, height = right - left, bottom - top
    rows, xs, directions = map(np.concatenate, zip(*map(row_crossings, curves), strict=True))
    seen = (rows >= top) & (rows < bottom)
    columns = np.clip(np.ceil(xs[seen]) - left, 0, width).astype(np.int64)
    # Every row's crossings cancel, so the whole box can be run-length decoded as one line.
    places = (rows[seen] - top) * width + columns
    order = np.argsort(places)
    turns = np.concatenate([[0], -np.cumsum(directions[seen][order])]).astype(np.int8)
    lengths = np.diff(np.concatenate([[0], places[order], [width * height]]))
    return Patch(np.repeat(turns, lengths).reshape(height, width), left, top)


def sweep(path: np.ndarray, radius: float, shape: tuple[int, ...]) -> Patch:
    """The pixels of a frame within `radius` of an open path, which may be a single point."""
    reach = int(np.ceil(radius))
    swept = EMPTY.around(path, reach, shape)
    for start, end in zip(path, path[1:] if len(path) > 1 else path, strict=False):
        left, top, right, bottom = _box(np.array([start, end]), reach, shape)
        xs, ys = np.arange(left, right) - start[0], np.arange(top, bottom)[:, None] - start[1]
        dx, dy = end - start
        along = np.clip((xs * dx + ys * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
        near = (xs - along * dx) ** 2 + (ys - along * dy) ** 2 <= radius**2
        swept.mask[Patch(near, left - swept.left, top - swept.top).window] |= near
    return swept


def _box(points: np.ndarray, margin: int, shape: tuple[int, ...]) -> Box:
    if not len(points):
        return 0, 0, 0, 0
    xs, ys = points[:, 0], points[:, 1]
    left, right = int(np.floor(xs.min())) - margin, int(np.ceil(xs.max())) + margin + 1
    top, bottom = int(np.floor(ys.min())) - margin, int(np.ceil(ys.max())) + margin + 1
    height, width = shape[:2]
    return (
        min(max(left, 0), width),
        min(max(top, 0), height),
        min(max(right, 0), width),
        min(max(bottom, 0), height),
    )
