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


def smash_cells(grid: Grid, model: Model, table: np.ndarray) -> int:
    """Give each cell that differs from its piece a new label. Returns how many did."""
    needed = -T_C + math.log(grid.labels.size) + _SCALES_CHARGE
    return _smash_cells(grid, model, table, needed)


@bare_kernel
def _smash_cells(grid: Grid, model: Model, table: np.ndarray, needed: float) -> int:
    rows, columns = grid.labels.shape
    fresh = len(table)
    for row in range(rows):
        labels = grid.labels[row]
        area = cell_area(grid, row, 0)
        for column in range(columns):
            if column == columns - 1:
                area = cell_area(grid, row, column)
            if model.misfit(table, row * columns + column, area, uint32(labels[column])) > needed:
                labels[column] = fresh
                fresh += 1
    return fresh - len(table)
