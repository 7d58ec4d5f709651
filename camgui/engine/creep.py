"""Creep: border cells cross to the neighbouring piece that explains them better."""

import numpy as np

from camgui.engine.cells import Grid, cell_area
from camgui.engine.statistics import T_C, Model
from camgui.jit import bare_helper, bare_kernel

# What a cell's ties to a neighbour are worth, in nats. They pay for the search, and with the
# diagonals counted a border costs nearly the same in every direction.
_SIDE_TIE = 0.6
_DIAGONAL_TIE = _SIDE_TIE * 0.7
_CUT = 5
_MOST_PASSES = 24
_FINE = 4


def _tie_tables() -> np.ndarray:
    """By the bits of a piece's cells around a cell, clockwise from north: its pull, its hold."""
    ring = (np.arange(256)[:, None] >> np.arange(8)) & 1
    sides, diagonals = ring[:, 0::2], ring[:, 1::2]
    pull = _SIDE_TIE * sides.sum(1) + _DIAGONAL_TIE * diagonals.sum(1)
    arms = sides.sum(1) - (sides & diagonals & np.roll(sides, -1, 1)).sum(1)
    # To cut a piece makes a new one, which takes evidence. This keeps thin lines whole.
    return np.stack([pull, pull + _CUT * (arms > 1)])


_TIES = _tie_tables()


def creep(grid: Grid, model: Model, table: np.ndarray) -> None:
    """Move border cells until none wants to. Changes `grid.labels` and `table` in place."""
    size = grid.labels.size
    queued = np.empty(size, np.uint8)
    _mark_border_cells(grid.labels, queued.reshape(grid.labels.shape))
    first = np.flatnonzero(queued.view(bool))
    work = np.empty((2, min(size, 2 * len(first) + 1024) + 8), np.uint32)
    work[0, : len(first)] = first
    _creep(grid, model, table, work, len(first), queued, np.zeros(len(table), np.uint8), _TIES)


@bare_kernel
def _mark_border_cells(labels: np.ndarray, marks: np.ndarray) -> None:
    rows, columns = labels.shape
    for row in range(rows):
        above, here, below = labels[max(row - 1, 0)], labels[row], labels[min(row + 1, rows - 1)]
        mark = marks[row]
        for x in range(columns):
            mark[x] = (here[x] != above[x]) | (here[x] != below[x])
        right, after = here[1:], mark[1:]
        for x in range(columns - 1):
            mark[x] |= here[x] != right[x]
        for x in range(columns - 1):
            after[x] |= here[x] != right[x]


@bare_helper
def _bits(ring: tuple[int, ...], piece: int) -> np.uint32:
    low = (ring[0] == piece) | (ring[1] == piece) << 1 | (ring[2] == piece) << 2
    middle = (ring[3] == piece) << 3 | (ring[4] == piece) << 4 | (ring[5] == piece) << 5
    return np.uint32(low | middle | (ring[6] == piece) << 6 | (ring[7] == piece) << 7)


@bare_kernel
def _creep(
    grid: Grid,
    model: Model,
    table: np.ndarray,
    work: np.ndarray,
    waiting: int,
    queued: np.ndarray,
    changed: np.ndarray,
    ties: np.ndarray,
) -> None:
    labels = grid.labels
    rows, columns = labels.shape
    # A border is refined only while the cells that these came from are larger than its N*.
    least_divergence = -T_C / (_FINE * grid.side**2)
    room = work.shape[1] - 8
    at = np.uint32
    for sweep in range(_MOST_PASSES):
        current, upcoming, coming = work[sweep % 2], work[1 - sweep % 2], 0
        for i in range(waiting):
            cell = current[i]
            queued[cell] = 0
            y = at(cell // at(columns))
            x = at(cell - y * at(columns))
            up, down = at(max(y - 1, 0)), at(min(y + 1, rows - 1))
            left, right = at(max(x - 1, 0)), at(min(x + 1, columns - 1))
            north, east, south, west = (
                labels[up, x],
                labels[y, right],
                labels[down, x],
                labels[y, left],
            )
            ring = (
                *(north, labels[up, right], east, labels[down, right]),
                *(south, labels[down, left], west, labels[up, left]),
            )
            own = best = labels[y, x]
            area = cell_area(grid, y, x)
            most = ties[1, _bits(ring, own)] + 1e-6
            tried = own
            for _ in range(2):
                rival = own
                for neighbour in (west, south, east, north):
                    rival = neighbour if (neighbour != own) & (neighbour != tried) else rival
                if rival == own:
                    break
                tried = rival
                gain = (
                    area * model.preference(table, cell, own, rival) + ties[0, _bits(ring, rival)]
                )
                if gain > most and model.divergence(table, own, rival) > least_divergence:
                    best, most = rival, gain
            if best == own:
                continue
            labels[y, x] = best
            model.add(table, own, cell, cell + 1, -area)
            model.add(table, best, cell, cell + 1, area)
            changed[own] = changed[best] = 1
            for row, column in ((up, x), (y, right), (down, x), (y, left)):
                near = at(row * columns + column)
                fresh = (labels[row, column] != best) & (queued[near] == 0) & (coming < room)
                upcoming[coming] = near
                queued[near] |= fresh
                coming += fresh
        for piece in range(len(changed)):
            if changed[piece]:
                changed[piece] = 0
                model.fit(table, piece)
        waiting = coming
        if waiting == 0:
            break
