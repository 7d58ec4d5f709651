"""Creep: border cells cross to the neighbouring piece that explains them better."""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32

from camgui.engine.cells import Grid, cell_area
from camgui.engine.models.statistics import Model, n_star
from camgui.engine.threads import WORTH_A_THREAD, together
from camgui.jit import bare_helper, bare_kernel

FINEST = 16
"""A border creeps on cells down to N* / FINEST in area: with ties, that is where it settles."""

# What a cell's ties to its neighbours are worth, in nats. They pay for the search, and with the
# diagonals counted a border costs nearly the same in every direction.
_SIDE_TIE = 0.9
_DIAGONAL_TIE = 0.63
# To cut a piece, or to bridge two parts of one, takes this much evidence, and twice as much to
# cut a straight line.
_CUT = 7.0
_MOST_SWEEPS = 12
_SPARE_ROOM = 4096
_PULL, _HOLD = range(2)

Ring = tuple[int, int, int, int, int, int, int, int]


class _WorkLists(NamedTuple):
    """The rows to start from, and cells to visit as (row, column) in two lists that swap.

    `listed` marks the cells that are in a list, and `changed` the pieces that need a new fit.
    """

    top: int
    bottom: int
    cells: np.ndarray
    listed: np.ndarray
    changed: np.ndarray


def creep(grid: Grid, model: Model, table: np.ndarray, slivers: np.ndarray) -> None:
    """Move border cells until none wants to, and share out the slivers among their neighbours.

    Changes `grid.labels` in place. `table` follows, except on single pixels: those on a blurred
    edge would distort the fits of its sides.
    """
    listed = np.empty(grid.labels.shape, np.uint8)
    _mark_border_cells(grid.labels, listed)
    count = int(np.count_nonzero(listed))

    def over(top: int, bottom: int, own_table: np.ndarray) -> None:
        room = max(int(np.count_nonzero(listed[top:bottom])), count // 4) + _SPARE_ROOM
        cells = np.empty((2, room, 2), np.uint32)
        work = _WorkLists(top, bottom, cells, listed, np.full(len(table), grid.side > 1))
        _creep(grid, model, own_table, slivers, work, _TIES)

    if count < WORTH_A_THREAD:
        over(0, len(listed), table)
        return
    # The halves are parted by a row that waits its turn, so neither sees what the other does.
    seam = len(listed) // 2
    listed[seam] = True
    before, lower = table.copy(), table.copy()
    together(lambda: over(0, seam, table), lambda: over(seam + 1, len(listed), lower))
    table += lower - before
    over(seam, seam + 1, table)


def _tie_tables() -> np.ndarray:
    """By the bits of a piece's cells around a cell, clockwise from north: its pull, its hold."""
    ring = (np.arange(256)[:, None] >> np.arange(8)) & 1
    sides, diagonals = ring[:, 0::2], ring[:, 1::2]
    pull = _SIDE_TIE * sides.sum(1) + _DIAGONAL_TIE * diagonals.sum(1)
    arms = sides.sum(1) - (sides & diagonals & np.roll(sides, -1, 1)).sum(1)
    hold = pull + _CUT * (arms > 1) + 1e-6
    hold[[0b00010001, 0b01000100]] += _CUT
    mends_a_line = diagonals.sum(1) == 0
    return np.stack([pull - _CUT * ((arms > 1) & ~mends_a_line), hold])


_TIES = _tie_tables()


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
def _bits(ring: Ring, piece: int) -> int:
    bits = 0
    for place in range(8):
        bits |= int(ring[place] == piece) << place
    return uint32(bits)


@bare_helper
def _rival(ring: Ring, own: int, tried: int) -> int:
    """A piece beside the cell that is neither of those given, or else `own`. No branches."""
    rival = ring[6] if (ring[6] != own) & (ring[6] != tried) else own
    rival = ring[4] if (ring[4] != own) & (ring[4] != tried) else rival
    rival = ring[2] if (ring[2] != own) & (ring[2] != tried) else rival
    return int64(ring[0] if (ring[0] != own) & (ring[0] != tried) else rival)


@bare_kernel
def _creep(
    grid: Grid,
    model: Model,
    table: np.ndarray,
    slivers: np.ndarray,
    work: _WorkLists,
    ties: np.ndarray,
) -> None:
    labels, listed = grid.labels, work.listed
    rows, columns = labels.shape
    room = work.cells.shape[1] - 8
    at = uint32  # An unsigned index needs no test for wrapping.
    waiting, first = 0, work.cells[0]
    for row in range(work.top, work.bottom):
        marks = listed[row]
        for column in range(columns):
            first[at(waiting), 0], first[at(waiting), 1] = row, column
            waiting += int(marks[column])
    for sweep in range(_MOST_SWEEPS + 1):
        for piece in range(len(table)):
            if work.changed[piece]:
                work.changed[piece] = False
                model.fit(table, piece)
        if waiting == 0 or sweep == _MOST_SWEEPS:
            break
        current, upcoming, coming = work.cells[sweep % 2], work.cells[1 - sweep % 2], 0
        for i in range(waiting):
            y, x = current[i, 0], current[i, 1]
            listed[y, x] = 0
            up, down = at(y - (y > 0)), at(min(y + 1, rows - 1))
            left, right = at(x - (x > 0)), at(min(x + 1, columns - 1))
            ring = (
                *(labels[up, x], labels[up, right], labels[y, right], labels[down, right]),
                *(labels[down, x], labels[down, left], labels[y, left], labels[up, left]),
            )
            own = best = int64(labels[y, x])
            cell, area = int64(y) * columns + int64(x), cell_area(grid, int64(y), int64(x))
            doomed = slivers[at(own)]
            most = -np.inf if doomed else ties[_HOLD, _bits(ring, own)]
            rival = _rival(ring, own, own)
            for _ in range(2):
                gain = area * model.preference(table, cell, own, rival)
                gain += ties[_PULL, _bits(ring, rival)]
                if (
                    gain > most
                    and not slivers[at(rival)]
                    and (doomed or n_star(model, table, own, rival) < FINEST * grid.side**2)
                ):
                    best, most = rival, gain
                rival = _rival(ring, own, rival)
                if rival == own:
                    break
            if best == own:
                continue
            labels[y, x] = best
            if grid.side > 1:
                model.add(table, own, cell, cell + 1, -area)
                model.add(table, best, cell, cell + 1, area)
                work.changed[own] = work.changed[best] = True
            # A cell out of a sliver has not yet weighed the two sides against each other.
            again = doomed & (coming < room)
            upcoming[at(coming), 0], upcoming[at(coming), 1], listed[y, x] = y, x, again
            coming += int(again)
            for near_y, near_x in ((up, x), (y, right), (down, x), (y, left)):
                fresh = (labels[near_y, near_x] != best) & (listed[near_y, near_x] == 0)
                fresh &= coming < room
                upcoming[at(coming), 0], upcoming[at(coming), 1] = near_y, near_x
                listed[near_y, near_x] |= fresh
                coming += int(fresh)
        waiting = coming
