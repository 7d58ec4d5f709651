"""Creep-and-Merge: the three operations, from the coarsest cells down to pixels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine import census
from camgui.engine.cells import Grid, finer, grid_shape
from camgui.engine.creep import creep
from camgui.engine.jigsaw import Jigsaw, Operation, Step
from camgui.engine.merge import merge, new_merger, survivors
from camgui.engine.models import pixel_model
from camgui.engine.slivers import absorb_slivers
from camgui.engine.smash import smash_cells
from camgui.engine.statistics import Model
from camgui.engine.stripes import smash_stripes

_LARGEST_CELL = 128
# Borders that moved less than this many pixels, on average, need not creep again.
_SETTLED_SHIFT = 0.1
_MOST_SETTLING = 3


def segment(pixels: ArrayLike, model: str = "frequentist") -> Jigsaw:
    """Cut an image into the pieces that its statistics can tell apart.

    This is Creep-and-Merge (Basman, Lasenby and Cipolla), and there is nothing to tune. `pixels`
    is [row, column] or [row, column, band], of any real type. `model` is one of `MODELS`; all
    but "colour" work on brightness. Any thread may call.

    >>> image = np.random.default_rng(0).normal(size=(64, 64))
    >>> image[16:48, 16:48] += 2
    >>> segment(image).count
    2
    """
    pixels = np.asarray(pixels)
    for _, grid, count in _operations(pixels, model):
        if count:
            return Jigsaw(pixels, grid.labels, count, model)
    raise AssertionError("the last operation counts the pieces")


def segment_steps(pixels: ArrayLike, model: str = "frequentist") -> Iterator[Step]:
    """The work of `segment`, with a snapshot after each operation. Stop iterating to cancel."""
    pixels = np.asarray(pixels)
    for operation, grid, count in _operations(pixels, model):
        labels = grid.labels.copy()
        jigsaw = Jigsaw(pixels, labels, count, model) if count else None
        yield Step(operation, grid.side, labels, (grid.height, grid.width), jigsaw)


def _operations(pixels: np.ndarray, name: str) -> Iterator[tuple[Operation, Grid, int]]:
    """Each operation and the live grid after it; the last also gives the count of pieces."""
    pyramid = [pixel_model(pixels, name)]
    shape, side = pixels.shape[:2], 1
    while 2 * side < max(shape) and side < _LARGEST_CELL:
        pyramid.append(pyramid[-1].coarser(shape, side))
        side *= 2
    grid = Grid(np.zeros(grid_shape(shape, side), np.int32), side, *shape)
    model = pyramid.pop()
    table = census.tally(grid, census.find_runs(grid.labels), 1, model)
    while pyramid:
        smash_cells(grid, model, table)
        yield "smash", grid, 0
        table, _ = _merge(grid, model)
        yield "merge", grid, 0
        grid, model = finer(grid), pyramid.pop()
        creep(grid, model, table)
        yield "creep", grid, 0
    table, unsettled = _merge(grid, model)
    if smash_stripes(grid.labels, model, table):
        yield "smash", grid, 0
        table, unsettled = _merge(grid, model)[0], True
    for _ in range(_MOST_SETTLING):
        if not unsettled:
            break
        creep(grid, model, table)
        yield "creep", grid, 0
        table, unsettled = _merge(grid, model)
    yield "merge", grid, len(table)


def _merge(grid: Grid, model: Model) -> tuple[np.ndarray, bool]:
    """Count the connected pieces and join all that should join.

    Returns the table of those left, and whether slivers moved the borders enough to creep again.
    """
    runs = census.find_runs(grid.labels)
    count = census.connect(runs)
    graph = census.adjacency(runs, count)
    merger = new_merger(model, census.tally(grid, runs, count, model), graph, grid.side)
    merge(merger)
    moved = absorb_slivers(merger)
    if moved:
        merge(merger)
    names, table = survivors(merger)
    census.paint(runs, names, grid.labels.ravel())
    return table, moved > _SETTLED_SHIFT * graph.length[: graph.used[0]].sum()
