"""Run-length encoding of a grid of labels: its connected pieces, their sums and their borders."""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32

from camgui.engine.cells import Grid, cell_area
from camgui.engine.graph import Graph, add_border, find, new_graph
from camgui.engine.models.statistics import Model
from camgui.jit import bare_helper, bare_kernel


class Runs(NamedTuple):
    """Runs of one label along the rows: run `i` covers cells `start[i]` to `start[i + 1]`."""

    start: np.ndarray
    piece: np.ndarray
    first_in_row: np.ndarray


def find_runs(labels: np.ndarray) -> Runs:
    """The runs of `labels`, each with its label as its piece."""
    flat = labels.ravel()
    begins = np.empty(flat.size + 1, bool)
    np.not_equal(flat[1:], flat[:-1], out=begins[1:-1])
    begins[:: labels.shape[1]] = True
    start = np.flatnonzero(begins)
    first_in_row = np.searchsorted(start, np.arange(0, flat.size + 1, labels.shape[1]))
    return Runs(start, flat[start[:-1]], first_in_row)


def label_components(runs: Runs) -> int:
    """Renumber the runs' pieces so that each is 4-connected. Returns how many there are."""
    return int(_connect(runs, np.arange(len(runs.piece), dtype=np.int32)))


def fit_pieces(grid: Grid, runs: Runs, count: int, model: Model) -> np.ndarray:
    """The model's table, with a fitted row for each piece."""
    table = np.zeros((count, model.columns))
    _fit_pieces(grid, runs, model, table)
    return table


def adjacency(runs: Runs, count: int) -> Graph:
    """Which pieces touch, and along how many cell edges."""
    # Connected pieces in a plane have fewer than three borders each.
    graph = new_graph(3 * count)
    _adjacency(runs, graph)
    return graph


@bare_kernel
def relabel(runs: Runs, names: np.ndarray, flat_labels: np.ndarray) -> None:
    """Write each run's piece, under its new name, into the grid."""
    for run in range(len(runs.piece)):
        name = names[runs.piece[run]]
        cells = flat_labels[runs.start[run] : runs.start[run + 1]]
        for i in range(len(cells)):
            cells[i] = name


@bare_helper
def _step(runs: Runs, upper: int, lower: int, columns: int) -> tuple[int, int, int]:
    """The next overlapping pair of runs in two rows, and where this pair's overlap ends."""
    upper_end = runs.start[uint32(upper + 1)] + columns
    lower_end = runs.start[uint32(lower + 1)]
    return (
        upper + (upper_end <= lower_end),
        lower + (lower_end <= upper_end),
        min(upper_end, lower_end),
    )


@bare_kernel
def _connect(runs: Runs, parent: np.ndarray) -> int:
    piece, first = runs.piece, runs.first_in_row
    columns = runs.start[first[1]]
    for row in range(1, len(first) - 1):
        upper, lower = first[row - 1], first[row]
        while lower < first[row + 1]:
            if piece[uint32(upper)] == piece[uint32(lower)]:
                a, b = find(parent, upper), find(parent, lower)
                parent[max(a, b)] = min(a, b)
            upper, lower, _ = _step(runs, upper, lower, columns)
    count = 0
    for run in range(len(piece)):
        # A parent always comes before its children, so it has its new number already.
        is_root = parent[run] == run
        piece[run] = count if is_root else piece[uint32(parent[run])]
        count += is_root
    return count


@bare_kernel
def _fit_pieces(grid: Grid, runs: Runs, model: Model, table: np.ndarray) -> None:
    rows, columns = grid.labels.shape
    for row in range(rows):
        area = cell_area(grid, row, 0)
        for run in range(runs.first_in_row[row], runs.first_in_row[row + 1]):
            model.add(table, int64(runs.piece[run]), runs.start[run], runs.start[run + 1], area)
        last, end = runs.first_in_row[row + 1] - 1, (row + 1) * columns
        shortfall = cell_area(grid, row, columns - 1) - area
        model.add(table, int64(runs.piece[last]), end - 1, end, shortfall)
    for piece in range(len(table)):
        model.fit(table, piece)


@bare_kernel
def _adjacency(runs: Runs, graph: Graph) -> None:
    piece, first = runs.piece, runs.first_in_row
    columns = runs.start[first[1]]
    for row in range(len(first) - 1):
        for run in range(first[row], first[row + 1] - 1):
            add_border(graph, int64(piece[run]), int64(piece[run + 1]), int64(1))
        if row:
            upper, lower, position = first[row - 1], first[row], row * columns
            while lower < first[row + 1]:
                a, b = int64(piece[uint32(upper)]), int64(piece[uint32(lower)])
                upper, lower, end = _step(runs, upper, lower, columns)
                if a != b:
                    add_border(graph, a, b, end - position)
                position = end
