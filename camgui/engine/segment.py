"""Creep-and-Merge: the three operations, from the coarsest cells down to pixels."""

from collections import deque
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine import census
from camgui.engine.cells import Grid, finer, grid_shape
from camgui.engine.creep import creep
from camgui.engine.jigsaw import Jigsaw, Operation, Step, model_named, own_pixels
from camgui.engine.merge import merge, survivors
from camgui.engine.models import pixel_model
from camgui.engine.slivers import find_slivers
from camgui.engine.smash import smash_cells
from camgui.engine.statistics import Model
from camgui.engine.stripes import smash_stripes
from camgui.engine.threads import WORTH_A_THREAD, together

_LARGEST_CELL = 128
# In a jigsaw of many pieces, a few last slivers are not worth another round on the pixels.
_FEW_PIECES = 100
_FEW_SLIVERS = 0.1
_MOST_SETTLING = 4


def segment(pixels: ArrayLike, model: str = "frequentist") -> Jigsaw:
    """Cut an image into the pieces that its statistics can tell apart.

    There is nothing to tune. Any thread may call.

    Parameters
    ----------
    pixels : array of any real type
        Grey [row, column] or RGB [row, column, 3], with or without an opaque alpha band.
        The "colour" model takes up to 16 bands of any kind. The jigsaw keeps a copy.
    model : str
        One of `MODELS`. All but "colour" (or "color") work on brightness.

    Returns
    -------
    Jigsaw

    References
    ----------
    Basman, Lasenby and Cipolla, Applications of the "Creep-and-Merge" System: Corner Detection.

    Examples
    --------
    >>> image = np.random.default_rng(0).normal(size=(64, 64))
    >>> image[16:48, 16:48] += 2
    >>> segment(image)
    <Jigsaw: 2 pieces in 64x64, frequentist>
    """
    name = model_named(model)
    image = own_pixels(pixels, name)
    _, grid, count = deque(_operations(image, name), maxlen=1).pop()
    return Jigsaw.unchecked(image, grid.labels, count, name)


def segment_steps(pixels: ArrayLike, model: str = "frequentist") -> Iterator[Step]:
    """The work of `segment`, with a snapshot after each operation. Stop iterating to cancel.

    Parameters
    ----------
    pixels, model
        As for `segment`.

    Returns
    -------
    iterator of Step
        The last one carries the finished jigsaw.

    Examples
    --------
    >>> *_, last = segment_steps(np.eye(2).repeat(8, 0).repeat(8, 1))
    >>> last.operation, last.cell, last.jigsaw.count
    ('merge', 1, 4)
    """
    name = model_named(model)
    return _snapshots(own_pixels(pixels, name), name)


def _snapshots(image: np.ndarray, name: str) -> Iterator[Step]:
    for operation, grid, count in _operations(image, name):
        labels = grid.labels.copy()
        jigsaw = Jigsaw.unchecked(image, labels, count, name) if count else None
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
        table, slivers = _merge(grid, model)
        yield "merge", grid, 0
        grid, model = finer(grid), pyramid.pop()
        creep(grid, model, table, slivers)
        yield "creep", grid, 0
    table, slivers = _merge(grid, model)
    striped = smash_stripes(grid.labels, model, table)
    if striped:
        yield "smash", grid, 0
        table, slivers = _merge(grid, model)
    for _ in range(_MOST_SETTLING):
        if not striped and slivers.sum() <= _FEW_SLIVERS * max(len(table) - _FEW_PIECES, 0):
            break
        yield "merge", grid, 0
        creep(grid, model, table, slivers)
        yield "creep", grid, 0
        (table, slivers), striped = _merge(grid, model), False
    yield "merge", grid, len(table)


def _merge(grid: Grid, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Join the pieces that should join. Returns the table of the rest, and which are slivers."""
    runs = census.find_runs(grid.labels)
    count = census.connect(runs)
    tally = partial(census.tally, grid, runs, count, model)
    adjacency = partial(census.adjacency, runs, count)
    large = len(runs.piece) > WORTH_A_THREAD
    table, graph = together(tally, adjacency) if large else (tally(), adjacency())
    merger = merge(model, table, graph, grid.side)
    kept, names = survivors(merger)
    census.paint(runs, names, grid.labels.ravel())
    return table[kept], find_slivers(merger)[kept]
