"""Overlays made from label images and masks."""

import numpy as np
from numpy.typing import ArrayLike

from camgui.ui import theme
from camgui.ui.canvas.raster import Overlay, rgba

_LINE, _SHADE = np.uint32(rgba(theme.CYAN)), np.uint32(rgba("black", 0.6))
_CROWDED = 0.07  # with more of the view on a border than this, wide lines would bury the image


def sample(grid: np.ndarray, rows: np.ndarray, columns: np.ndarray, cell: int = 1) -> np.ndarray:
    """What a grid of square cells holds under each of the image's rows and columns."""
    return grid.take(rows // cell, axis=0, mode="clip").take(columns // cell, axis=1, mode="clip")


def edges(labels: np.ndarray) -> np.ndarray:
    """True where the label differs from the one to the left or above."""
    found = np.zeros(labels.shape, bool)
    np.not_equal(labels[:, 1:], labels[:, :-1], out=found[:, 1:])
    found[1:] |= labels[1:] != labels[:-1]
    return found


def widened(mask: np.ndarray) -> np.ndarray:
    """One pixel more, up and to the left."""
    wide = mask.copy()
    wide[:, :-1] |= mask[:, 1:]
    wide[:-1] |= wide[1:]
    return wide


class BordersOverlay(Overlay):
    """The borders between pieces: bright lines with a dark edge, which show on any background."""

    def __init__(self) -> None:
        super().__init__()
        self.grid: np.ndarray | None = None
        self._cell = 1

    def set_labels(
        self, grid: np.ndarray | None, cell: int = 1, shape: tuple[int, ...] | None = None
    ) -> None:
        """Show a label image, or a grid of labelled cells over an image of `shape`."""
        if grid is not self.grid:
            self.grid, self._cell = grid, cell
            self.refresh(None if grid is None else shape or grid.shape)

    def colours(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        assert self.grid is not None
        lines = edges(sample(self.grid, rows, columns, self._cell))
        if np.count_nonzero(lines) < _CROWDED * lines.size:
            lines = widened(lines)
        shade = np.zeros_like(lines)
        shade[1:] = lines[:-1]
        shade[:, 1:] |= lines[:, :-1]
        return lines * _LINE | (shade & ~lines) * _SHADE


class FillOverlay(Overlay):
    """A mask or label image, filled from a table of `rgba` colours with one entry a label."""

    def __init__(self) -> None:
        super().__init__()
        self.labels: np.ndarray | None = None
        self._table = np.zeros(1, np.uint32)
        self._cell = 1

    def set_fill(
        self,
        labels: np.ndarray | None,
        table: ArrayLike = (0,),
        cell: int = 1,
        shape: tuple[int, ...] | None = None,
    ) -> None:
        """Show a label image, or a grid of labelled cells over an image of `shape`."""
        self.labels, self._table, self._cell = labels, np.asarray(table, np.uint32), cell
        self.refresh(None if labels is None else shape or labels.shape)

    def set_table(self, table: ArrayLike) -> None:
        self._table = np.asarray(table, np.uint32)
        self.redraw()

    def colours(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        assert self.labels is not None
        return self._table.take(sample(self.labels, rows, columns, self._cell), mode="clip")
