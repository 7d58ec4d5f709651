"""Growing an aggregate of whole pieces from the clicked one.

The paper's criterion is perimeter² / area. Alone it stops at the first round clump of speckle, so
each piece also has a vote: how much more of it lies inside the loop of best contrast than outside.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.jit import bare_helper, bare_kernel

ROUNDNESS_WEIGHT = 0.1  # of log(perimeter² / area), against votes that sum to 1 at best
PATIENCE = 12  # pieces added without gain, once no neighbour has a vote for it

# Cauchy-Crofton: crossings in four directions measure a border alike at every slope.
STRAIGHT, DIAGONAL = math.pi / 8, math.pi / 8 / math.sqrt(2)


class Growth(NamedTuple):
    """The pieces in the order in which they joined, and the roundness after each.

    The best aggregate is the first `kept` of them. The rest were tried and given back.
    """

    order: np.ndarray
    roundness: np.ndarray
    kept: int


class _Pieces(NamedTuple):
    """Pieces on a flat grid with a rim of piece 0, each a linked list of its border cells."""

    owner: np.ndarray
    width: int
    head: np.ndarray
    following: np.ndarray
    size: np.ndarray
    vote: np.ndarray
    perimeter: np.ndarray
    shared: np.ndarray  # with the aggregate
    joined: np.ndarray


def grow(labels: np.ndarray, votes: np.ndarray, seeds: Sequence[int]) -> Growth:
    """Grow from some pieces of a grid of labels. One whose vote is minus infinity never joins."""
    present = np.flatnonzero(np.bincount(labels.ravel(), minlength=len(votes)))
    numbers = np.zeros(len(votes), np.int64)
    numbers[present] = np.arange(1, len(present) + 1)
    owner, count = np.pad(numbers[labels], 1), len(present) + 1
    pieces = _Pieces(
        owner.ravel(),
        owner.shape[1],
        np.full(count, -1),
        np.empty(owner.size, np.int64),
        np.bincount(owner.ravel()).astype(float),
        np.concatenate([[-np.inf], votes[present]]),
        np.zeros(count),
        np.zeros(count),
        np.zeros(count, bool),
    )
    order, roundness = np.zeros(count, np.int64), np.zeros(count)
    first = list(dict.fromkeys(numbers[list(seeds)]))
    order[: len(first)] = first
    _link_borders(pieces)
    kept = _grow(pieces, len(first), ROUNDNESS_WEIGHT, order, roundness)
    return Growth(present[order[order > 0] - 1], roundness[order > 0], kept)


@bare_helper
def _neighbour(cell: int, width: int, direction: int) -> tuple[int, float]:
    """The cell in one of eight directions, and the length of border that lies between."""
    place = direction + (direction > 3)
    return cell + (place // 3 - 1) * width + place % 3 - 1, STRAIGHT if place % 2 else DIAGONAL


@bare_kernel
def _link_borders(pieces: _Pieces) -> None:
    owner = pieces.owner
    for cell in range(len(owner)):
        piece = owner[cell]
        if piece:
            border = 0.0
            for direction in range(8):
                other, length = _neighbour(cell, pieces.width, direction)
                border += length * (owner[other] != piece)
            if border > 0:
                pieces.perimeter[piece] += border
                pieces.following[cell], pieces.head[piece] = pieces.head[piece], cell


@bare_kernel
def _grow(
    pieces: _Pieces, seeds: int, weight: float, order: np.ndarray, roundness: np.ndarray
) -> int:
    """Add the best neighbour again and again. Returns how many pieces the best stage has."""
    area = perimeter = votes = 0.0
    best, kept, turn, hopeful = -np.inf, 0, 0, 0
    while turn < max(kept, hopeful) + PATIENCE:
        chosen, highest = order[turn], -np.inf
        for piece in range(1, len(order) if turn >= seeds else 0):
            if pieces.shared[piece] > 0 and not pieces.joined[piece]:
                length = perimeter + pieces.perimeter[piece] - 2 * pieces.shared[piece]
                score = pieces.vote[piece] - weight * math.log(
                    length**2 / (area + pieces.size[piece])
                )
                if pieces.vote[piece] > 0:
                    hopeful = turn
                if score > highest:
                    chosen, highest = piece, score
        if not chosen:
            break
        pieces.joined[chosen] = True
        area += pieces.size[chosen]
        votes += pieces.vote[chosen]
        perimeter += pieces.perimeter[chosen] - 2 * pieces.shared[chosen]
        cell = pieces.head[chosen]
        while cell >= 0:
            for direction in range(8):
                other, length = _neighbour(cell, pieces.width, direction)
                pieces.shared[pieces.owner[other]] += length
            cell = pieces.following[cell]
        order[turn], roundness[turn] = chosen, perimeter**2 / area
        score = votes - weight * math.log(roundness[turn])
        turn += 1
        if turn <= seeds or score > best:
            best, kept = score, turn
    return kept
