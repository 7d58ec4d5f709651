"""Smash: what does not fit its piece breaks away."""

import math

import numpy as np
from numba import uint32

from camgui.engine.cells import Grid, cell_area
from camgui.engine.statistics import T_C, Model
from camgui.jit import bare_kernel

# Among many cells some differ by chance, so the search is charged the logarithm of their count,
# and this for searching at several scales.
_SCALES_CHARGE = 1.5
_UNUSUAL = -T_C + _SCALES_CHARGE
# When this many of a piece's cells are unusual, and this share, no search was needed to find one.
_MANY, _COMMON = 16, 0.2


def smash_cells(grid: Grid, model: Model, table: np.ndarray) -> None:
    """Give each cell that differs from its piece a label of its own."""
    unusual = np.zeros(len(table))
    needed = np.full(len(table), _UNUSUAL + math.log(grid.labels.size))
    _smash_cells(grid, model, table, needed, unusual)
    # In a fine pattern, such as a chessboard, the piece's variance hides each cell's difference.
    patterned = unusual > np.maximum(_MANY, _COMMON * table[:, 0] / grid.side**2)
    if patterned.any():
        needed[patterned] = _UNUSUAL
        _smash_cells(grid, model, table, needed, unusual)


@bare_kernel
def _smash_cells(
    grid: Grid, model: Model, table: np.ndarray, needed: np.ndarray, unusual: np.ndarray
) -> None:
    """Smash cells with their piece's `needed` evidence, and count the other unusual ones."""
    rows, columns = grid.labels.shape
    for row in range(rows):
        labels = grid.labels[row]
        area = cell_area(grid, row, 0)
        for column in range(columns):
            if column == columns - 1:
                area = cell_area(grid, row, column)
            cell, piece = row * columns + column, uint32(labels[column])
            if piece < len(table):
                misfit = model.misfit(table, cell, area, piece)
                if misfit > _UNUSUAL:
                    if misfit > needed[piece]:
                        labels[column] = len(table) + cell
                    else:
                        unusual[piece] += 1
