"""Creep-and-Merge: the three operations, from the coarsest cells down to pixels."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np

from camgui.engine.cells import Grid, finer, grid_shape
from camgui.engine.models.choice import pixel_model
from camgui.engine.models.statistics import Model
from camgui.engine.operations.creep import creep
from camgui.engine.operations.levels import smash_levels
from camgui.engine.operations.merge import merge, survivors
from camgui.engine.operations.slivers import find_slivers
from camgui.engine.operations.smash import smash_cells
from camgui.engine.runs import adjacency, find_runs, fit_pieces, label_components, relabel
from camgui.engine.threads import WORTH_A_THREAD, together

Operation = Literal["smash", "creep", "merge"]

_LARGEST_CELL = 128
# In a jigsaw of many pieces, a few last slivers are not worth another round on the pixels.
_FEW_PIECES = 150
_FEW_SLIVERS = 0.2
_MOST_SETTLING = 4


def optimise(pixels: np.ndarray, name: str, t_c: float) -> tuple[np.ndarray, int]:
    """The labels of checked pixels under the named model, and the count of pieces."""
    _, grid, count = deque(operations(pixels, name, t_c), maxlen=1).pop()
    return grid.labels, count


def operations(pixels: np.ndarray, name: str, t_c: float) -> Iterator[tuple[Operation, Grid, int]]:
    """Each operation and the live grid after it; the last also gives the count of pieces."""
    pyramid = [pixel_model(pixels, name, t_c)]
    shape, side = pixels.shape[:2], 1
    while 2 * side < max(shape) and side < _LARGEST_CELL:
        pyramid.append(pyramid[-1].coarser(shape, side))
        side *= 2
    grid = Grid(np.zeros(grid_shape(shape, side), np.int32), side, *shape)
    model = pyramid.pop()
    table = fit_pieces(grid, find_runs(grid.labels), 1, model)
    slivers = np.zeros(1, bool)
    while pyramid:
        smash_cells(grid, model, table)
        yield "smash", grid, 0
        table, slivers = _merge(grid, model)
        yield "merge", grid, 0
        grid, model = finer(grid), pyramid.pop()
        if not pyramid:
            table, slivers = smash_levels(grid.labels, model, table, slivers)
            yield "smash", grid, 0
        creep(grid, model, table, slivers)
        yield "creep", grid, 0
    table, slivers = _merge(grid, model)
    for _ in range(_MOST_SETTLING):
        if slivers.sum() <= _FEW_SLIVERS * max(len(table) - _FEW_PIECES, 0):
            break
        yield "merge", grid, 0
        creep(grid, model, table, slivers)
        yield "creep", grid, 0
        table, slivers = _merge(grid, model)
    yield "merge", grid, len(table)


def _merge(grid: Grid, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Join the pieces that should join. Returns the table of the rest, and which are slivers."""
    runs = find_runs(grid.labels)
    count = label_components(runs)
    fit = partial(fit_pieces, grid, runs, count, model)
    connect = partial(adjacency, runs, count)
    large = len(runs.piece) > WORTH_A_THREAD
    table, graph = together(fit, connect) if large else (fit(), connect())
    merger = merge(model, table, graph, grid.side)
    kept, names = survivors(merger)
    relabel(runs, names, grid.labels.ravel())
    return table[kept], find_slivers(merger)[kept]
