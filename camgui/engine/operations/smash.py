"""Smash: what does not fit its piece breaks away."""

import math

import numpy as np
from numba import int64

from camgui.engine.cells import Grid, cell_area
from camgui.engine.models.statistics import Model
from camgui.jit import bare_kernel

# Among many cells some differ by chance, so the search is charged the logarithm of their count,
# and this for searching at several scales.
_SCALES_CHARGE = 1.5


def smash_cells(grid: Grid, model: Model, table: np.ndarray) -> None:
    """Give each cell that differs from its piece a label of its own."""
    _smash_cells(grid, model, table, -model.t_c + _SCALES_CHARGE + math.log(grid.labels.size))


@bare_kernel
def _smash_cells(grid: Grid, model: Model, table: np.ndarray, needed: float) -> None:
    rows, columns = grid.labels.shape
    for row in range(rows):
        labels = grid.labels[row]
        area = cell_area(grid, row, 0)
        for column in range(columns):
            if column == columns - 1:
                area = cell_area(grid, row, column)
            cell = row * columns + column
            if model.misfit(table, cell, area, int64(labels[column])) > needed:
                labels[column] = len(table) + cell
