"""The numbers that describe a finished jigsaw's pieces and borders."""

import numpy as np

from camgui.engine import census
from camgui.engine.cells import Grid
from camgui.engine.jigsaw import Borders, Jigsaw, Pieces
from camgui.engine.models import pixel_model
from camgui.engine.statistics import Model, n_star
from camgui.jit import bare_kernel


def piece_table(jigsaw: Jigsaw) -> Pieces:
    runs = jigsaw.derived(_runs)
    starts, lengths = runs.start[:-1], np.diff(runs.start)
    rows, columns = np.divmod(starts, jigsaw.labels.shape[1])

    def total(by_run: np.ndarray) -> np.ndarray:
        return np.bincount(runs.piece, by_run, jigsaw.count)

    size = total(lengths)
    values = jigsaw.brightness.astype(np.float64).ravel()
    mean = total(np.add.reduceat(values, starts)) / size
    values -= mean[jigsaw.labels.ravel()]
    deviation = np.sqrt(total(np.add.reduceat(np.square(values, out=values), starts)) / size)
    x = total(lengths * (columns + (lengths - 1) / 2)) / size
    return Pieces(size.astype(np.int64), mean, deviation, x, total(lengths * rows) / size)


def border_table(jigsaw: Jigsaw) -> Borders:
    runs = jigsaw.derived(_runs)
    model = pixel_model(jigsaw.pixels, jigsaw.model)
    table = census.tally(
        Grid(jigsaw.labels.copy(), 1, *jigsaw.labels.shape), runs, jigsaw.count, model
    )
    graph = census.adjacency(runs, jigsaw.count)
    order = np.lexsort(graph.ends[: graph.used[0]].T[::-1])
    ends, strengths = graph.ends[order].astype(np.int64), np.empty((2, len(order)))
    _strengths(model, table, ends, strengths)
    first, second = np.ascontiguousarray(ends.T, np.int32)
    return Borders(first, second, graph.length[order], *strengths)


def _runs(jigsaw: Jigsaw) -> census.Runs:
    return census.find_runs(jigsaw.labels)


@bare_kernel
def _strengths(model: Model, table: np.ndarray, ends: np.ndarray, out: np.ndarray) -> None:
    for border in range(len(ends)):
        a, b = ends[border, 0], ends[border, 1]
        out[0, border] = model.delta(table, a, b)
        out[1, border] = n_star(model, table, a, b)
