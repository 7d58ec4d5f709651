"""Smash by level: a piece that holds two populations parts into its high and low pixels.

No square cell fits inside a letter's stroke or a thin bar, so smashing cells leaves such detail
in one piece of high variance, as in Figure 4 of the paper. This knows nothing of the cells.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32

from camgui.engine.models.statistics import Model
from camgui.engine.operations.merge import EDGE_CHARGE
from camgui.jit import bare_helper, bare_kernel

# Only a piece with this many times the noise's variance is tried.
_EXCESS = 1.6
# A pixel within this many deviations of the level is classed by a line of this reach.
_UNCLEAR, _REACH = 2.5, 8


class _Trial(NamedTuple):
    """Each piece is cut at the lean in `level`.

    `halves` is a table of all the low halves and then the high, and `high` lists high pixels.
    """

    suspect: np.ndarray
    level: np.ndarray
    halves: np.ndarray
    margin: np.ndarray
    high: np.ndarray


def smash_levels(
    labels: np.ndarray, model: Model, table: np.ndarray, slivers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Part the pieces whose halves pay for the borders between them. Changes the pixels' labels.

    Returns the table and the slivers, with the high halves added. A half need not be connected.
    """
    count = len(table)
    suspect, sides = np.ones(count, bool), np.zeros((count, 2, 2))
    _sample_sides(labels, model, table, suspect, sides)
    level = (sides[..., 0] / np.maximum(sides[..., 1], 1)).mean(axis=1)
    halves = np.zeros((2 * count, model.columns))
    trial = _Trial(suspect, level, halves, np.zeros(count), np.empty(labels.size, np.int32))
    high = trial.high[: _part(labels, model, table, slivers, trial)]
    parted = trial.margin > 0
    names = np.where(parted, count + np.cumsum(parted) - 1, np.arange(count)).astype(np.int32)
    labels.put(high, names.take(labels.take(high) - count))
    table[parted] = halves[:count][parted]
    return np.vstack([table, halves[count:][parted]]), np.append(slivers & ~parted, ~parted[parted])


@bare_kernel
def _sample_sides(
    labels: np.ndarray, model: Model, table: np.ndarray, suspect: np.ndarray, sides: np.ndarray
) -> None:
    """Choose the suspects. Sum and count the leans of some of their low and their high pixels."""
    for piece in range(len(table)):
        suspect[piece] &= model.excess(table, piece) > _EXCESS
    rows, columns = labels.shape
    for y in range(rows):
        for x in range(2 * y % 5, columns, 5):
            piece = int64(labels[y, x])
            if suspect[piece]:
                lean = model.lean(table, y * columns + x, piece)
                sides[piece, int(lean > 0), 0] += lean
                sides[piece, int(lean > 0), 1] += 1


@bare_kernel
def _part(
    labels: np.ndarray, model: Model, table: np.ndarray, slivers: np.ndarray, trial: _Trial
) -> int:
    """Add `len(table)` to the labels of the suspects' high pixels, and return their number."""
    suspect, level, halves, margin, high = trial
    count, found = len(table), 0
    rows, columns = labels.shape
    for y in range(rows):
        above, here = labels[max(y - 1, 0)], labels[y]
        for x in range(columns):
            piece = int64(here[x])
            if not suspect[uint32(piece)]:
                continue
            cell = y * columns + x
            lean = model.lean(table, cell, piece) - level[piece]
            if abs(lean) < _UNCLEAR:
                lean = _lean_of_line(labels, model, table, y, x, level[piece])
            shift = count * int(lean > 0)
            own, other = piece + shift, piece + count - shift
            here[x], high[uint32(found)] = own, cell
            found += int(lean > 0)
            model.add(halves, own, cell, cell + 1, 1.0)
            edges = int(above[x] == other) + int(here[max(x - 1, 0)] == other)
            margin[uint32(piece)] -= EDGE_CHARGE * edges
    for piece in range(count):
        if halves[piece, 0] and halves[piece + count, 0]:
            model.fit(halves, piece)
            model.fit(halves, piece + count)
            # A sliver of blur is a slope, and each half of a slope keeps a quarter of its variance.
            kept = max(model.excess(halves, piece), model.excess(halves, piece + count))
            if not slivers[piece] or 5 * kept < model.excess(table, piece):
                margin[piece] += model.t_c - model.delta(halves, piece, piece + count)
    return found


@bare_helper
def _lean_of_line(
    labels: np.ndarray, model: Model, table: np.ndarray, y: int, x: int, level: float
) -> float:
    """The lean of a pixel's row or column within its piece, whichever is the more of one mind."""
    rows, columns = labels.shape
    piece, lean, most = int64(labels[y, x]), 0.0, 0.0
    for down in range(2):
        total = squares = 0.0
        for step in range(-_REACH, _REACH + 1):
            row, column = y + step * down, x + step * (1 - down)
            if 0 <= row < rows and 0 <= column < columns:
                label = labels[row, column]
                if (label == piece) | (label == piece + len(table)):
                    own = model.lean(table, row * columns + column, piece) - level
                    total, squares = total + own, squares + own * own
        if total * total > most * squares:
            lean, most = total, total * total / squares
    return lean
