"""Smash along lines: no square cell fits inside a thin bar.

Without this a bank of fine bars stays one piece of high variance, as in Figure 4 of the paper.
"""

import numpy as np
from numba import int64

from camgui.engine.merge import EDGE_CHARGE
from camgui.engine.statistics import T_C, Model
from camgui.jit import bare_kernel

_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
_REACH = 4
_SMALLEST = 48
# What parting a piece must gain for each of its pixels, in nats.
_LEAST_GAIN = 0.25
# Stripes are this many times rougher across than along.
_GRAIN = 1.5


def smash_stripes(labels: np.ndarray, model: Model, table: np.ndarray) -> bool:
    """Part the high lines of a piece from its low ones, where that pays for the new borders.

    Works on pixels. High lines get their label plus `len(table)`. Returns whether there were any.
    """
    count = len(table)
    suspect = np.empty(count, bool)
    if not _find_suspects(model, table, suspect):
        return False
    roughness = np.zeros((count, len(_DIRECTIONS)))
    _sample_roughness(labels, model, table, suspect, roughness)
    suspect &= roughness.max(axis=1) > _GRAIN * roughness.min(axis=1)
    along = np.array(_DIRECTIONS)[roughness.argmin(axis=1)] * suspect[:, None]
    high, margin = np.zeros(labels.shape, bool), np.zeros(count)
    _part(labels, model, table, along, high, np.zeros((2 * count, model.columns)), margin)
    parted = margin > 0
    high[high] = parted[labels[high]]
    labels[high] += count
    return bool(parted.any())


@bare_kernel
def _find_suspects(model: Model, table: np.ndarray, suspect: np.ndarray) -> bool:
    found = False
    for piece in range(len(table)):
        suspect[piece] = table[piece, 0] >= _SMALLEST and model.excess(table, piece) > _LEAST_GAIN
        found |= suspect[piece]
    return found


@bare_kernel
def _sample_roughness(
    labels: np.ndarray, model: Model, table: np.ndarray, suspect: np.ndarray, roughness: np.ndarray
) -> None:
    rows, columns = labels.shape
    for y in range(rows - 1):
        for x in range(1 + y % 3, columns - 1, 3):
            piece, cell = int64(labels[y, x]), y * columns + x
            if suspect[piece]:
                lean = model.lean(table, cell, piece)
                for direction in range(len(_DIRECTIONS)):
                    down, right = _DIRECTIONS[direction]
                    step = model.lean(table, cell + down * columns + right, piece) - lean
                    roughness[piece, direction] += step * step


@bare_kernel
def _part(
    labels: np.ndarray,
    model: Model,
    table: np.ndarray,
    along: np.ndarray,
    high: np.ndarray,
    halves: np.ndarray,
    margin: np.ndarray,
) -> None:
    """Class each pixel by a short line through it, and weigh each piece's two halves."""
    rows, columns = labels.shape
    for y in range(rows):
        for x in range(columns):
            piece, cell, lean = int64(labels[y, x]), y * columns + x, 0.0
            down, right = along[piece, 0], along[piece, 1]
            if down == right == 0:
                continue
            for step in range(-_REACH, _REACH + 1):
                row, column = y + step * down, x + step * right
                if 0 <= row < rows and 0 <= column < columns and labels[row, column] == piece:
                    lean += model.lean(table, row * columns + column, piece)
            high[y, x] = lean > 0
            model.add(halves, 2 * piece + high[y, x], cell, cell + 1, 1.0)
            for row, column in ((max(y - 1, 0), x), (y, max(x - 1, 0))):
                if labels[row, column] == piece and high[row, column] != high[y, x]:
                    margin[piece] -= EDGE_CHARGE
    for piece in range(len(table)):
        low = 2 * piece
        if halves[low, 0] and halves[low + 1, 0]:
            model.fit(halves, low)
            model.fit(halves, low + 1)
            charge = min(margin[piece], -_LEAST_GAIN * table[piece, 0])
            margin[piece] = T_C - model.delta(halves, low, low + 1) + charge
