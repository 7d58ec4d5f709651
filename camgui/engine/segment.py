"""Creep-and-Merge: the three operations, from the coarsest cells down to pixels."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine import census
from camgui.engine.cells import Grid, finer, grid_shape
from camgui.engine.creep import creep
from camgui.engine.jigsaw import Jigsaw, Operation, Step
from camgui.engine.merge import Merger
from camgui.engine.models import pixel_model
from camgui.engine.slivers import absorb_slivers
from camgui.engine.smash import smash_cells
from camgui.engine.statistics import Model

_SLIVER_SIDE = 2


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
    while 4 * side < max(shape):
        pyramid.append(pyramid[-1].coarser(shape, side))
        side *= 2
    grid = Grid(np.zeros(grid_shape(shape, side), np.int32), side, *shape)
    model = pyramid.pop()
    table = census.tally(grid, census.find_runs(grid.labels), 1, model)
    while pyramid:
        smash_cells(grid, model, table)
        yield "smash", grid, 0
        table = _merge(grid, model)
        yield "merge", grid, 0
        grid, model = finer(grid), pyramid.pop()
        creep(grid, model, table)
        yield "creep", grid, 0
    yield "merge", grid, len(_merge(grid, model))


def _merge(grid: Grid, model: Model) -> np.ndarray:
    """Count the connected pieces, join all that should join, and return the table of the rest."""
    runs = census.find_runs(grid.labels)
    count = census.connect(runs)
    table = census.tally(grid, runs, count, model)
    merger = Merger(model, table, census.adjacency(runs, count), grid.side)
    merger.merge()
    while grid.side <= _SLIVER_SIDE and absorb_slivers(merger):
        merger.merge()
    names, table = merger.finish()
    census.paint(runs, names, grid.labels.ravel())
    return table
