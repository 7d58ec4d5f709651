"""The numbers that describe a finished jigsaw's pieces and borders."""

import numpy as np

from camgui.engine.cells import Grid
from camgui.engine.models.choice import pixel_model
from camgui.engine.models.statistics import Model, n_star
from camgui.engine.runs import adjacency, find_runs, fit_pieces
from camgui.jit import bare_kernel


def piece_table(brightness: np.ndarray, labels: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """The columns of `Pieces`."""
    runs = find_runs(labels)
    starts, lengths = runs.start[:-1], np.diff(runs.start)
    rows, columns = np.divmod(starts, labels.shape[1])

    def total(by_run: np.ndarray) -> np.ndarray:
        return np.bincount(runs.piece, by_run, count)

    size = total(lengths)
    values = brightness.astype(np.float64).ravel()
    mean = total(np.add.reduceat(values, starts)) / size
    values -= mean[labels.ravel()]
    deviation = np.sqrt(total(np.add.reduceat(np.square(values, out=values), starts)) / size)
    x = total(lengths * (columns + (lengths - 1) / 2)) / size
    return (size.astype(np.int64), mean, deviation, x, total(lengths * rows) / size)


def border_table(
    pixels: np.ndarray, labels: np.ndarray, count: int, name: str, t_c: float
) -> tuple[np.ndarray, ...]:
    """The columns of `Borders`, under the named model."""
    runs = find_runs(labels)
    model = pixel_model(pixels, name, t_c)
    table = fit_pieces(Grid(labels.copy(), 1, *labels.shape), runs, count, model)
    graph = adjacency(runs, count)
    order = np.lexsort(graph.ends[: graph.used[0]].T[::-1])
    ends, strengths = graph.ends[order].astype(np.int64), np.empty((2, len(order)))
    _strengths(model, table, ends, strengths)
    first, second = np.ascontiguousarray(ends.T, np.int32)
    return (first, second, graph.length[order], *strengths)


@bare_kernel
def _strengths(model: Model, table: np.ndarray, ends: np.ndarray, out: np.ndarray) -> None:
    for border in range(len(ends)):
        a, b = ends[border, 0], ends[border, 1]
        out[0, border] = model.delta(table, a, b)
        out[1, border] = n_star(model, table, a, b)
