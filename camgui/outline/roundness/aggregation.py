"""Growing an aggregate of jigsaw pieces by roundness and evidence, for both methods.

The paper's criterion is perimeter² / area, after Sherratt et al. (1998). Each piece's evidence of
belonging with the click is added to it, so that growth does not stop at the first round shape.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.jit import bare_helper, bare_kernel
from camgui.outline.model import Pixel

ROUNDNESS_WEIGHT = 0.04  # of log(perimeter² / area), against evidence that sums to 1 at best
STRADDLING = 0.02  # a piece is cut if this share of the target lies on each side of the evidence
PATIENCE = 12  # pieces added without gain, once no neighbour has evidence for it

# Cauchy-Crofton: crossings in four directions measure a border alike at every slope.
STRAIGHT, DIAGONAL = math.pi / 8, math.pi / 8 / math.sqrt(2)


class Aggregate(NamedTuple):
    """For each cell, when its piece joined (-1 for never) and how many cells that piece has."""

    turn: np.ndarray
    piece_size: np.ndarray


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


def aggregate(
    labels: np.ndarray,
    votes: np.ndarray,
    include: Sequence[Pixel],
    exclude: Sequence[Pixel] = (),
    roundness_weight: float = ROUNDNESS_WEIGHT,
) -> Aggregate:
    """Grow from the included cells of a grid of labels. `votes` run from -1 (out) to 1 (in)."""
    votes = votes.astype(np.float32)
    for clicks, sign in ((exclude, -1), (include, 1)):
        for x, y in clicks:
            votes[y, x] = sign
    believed = float((votes > 0).sum())
    owner = np.zeros((labels.shape[0] + 2, labels.shape[1] + 2), np.int64)
    owner[1:-1, 1:-1] = _cut_pieces(labels, votes, believed, [*include, *exclude])

    size = np.bincount(owner.ravel()).astype(float)
    vote = np.bincount(owner[1:-1, 1:-1].ravel(), votes.ravel()) / believed
    vote[[0, *(owner[y + 1, x + 1] for x, y in exclude)]] = -np.inf
    seeds = np.array([owner[y + 1, x + 1] for x, y in include])
    vote[seeds] = 0
    count = len(size)
    pieces = _Pieces(
        owner.ravel(),
        owner.shape[1],
        np.full(count, -1),
        np.empty(owner.size, np.int64),
        size,
        vote,
        np.zeros(count),
        np.zeros(count),
    )
    turns = np.full(count, -1)
    _link_borders(pieces)
    _grow(pieces, seeds, float(roundness_weight), turns)
    return Aggregate(turns[owner[1:-1, 1:-1]], size[owner[1:-1, 1:-1]])


def _cut_pieces(
    labels: np.ndarray, votes: np.ndarray, believed: float, clicks: list[Pixel]
) -> np.ndarray:
    """Number the pieces from 1, cutting in two any that the evidence or a click disputes.

    A dark cavity may be one piece with the black margin, since no edge shows between them.
    """
    halves = 2 * (labels - labels.min()).astype(np.int64) + (votes > 0)
    pieces = int(halves.max()) // 2 + 1
    # Cubing discounts the doubtful cells along an edge that the piece places better.
    weights = np.bincount(
        halves.ravel(), np.abs(votes * votes * votes).ravel(), 2 * pieces
    ).reshape(-1, 2)
    cut = weights.min(1) > STRADDLING * believed
    for x, y in clicks:
        piece, side = divmod(halves[y, x], 2)
        cut[piece] |= weights[piece, side] <= weights[piece, 1 - side]
    starts = np.column_stack([np.bincount(halves.ravel() >> 1) > 0, cut])
    return starts.cumsum()[halves]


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
def _grow(pieces: _Pieces, seeds: np.ndarray, weight: float, turns: np.ndarray) -> None:
    """Add the best neighbour again and again, then go back to the best stage."""
    area = perimeter = evidence = 0.0
    best, kept, turn, hopeful = -np.inf, 0, 0, 0
    while turn < max(kept, hopeful) + PATIENCE:
        chosen, highest = 0, -np.inf
        if turn < len(seeds):
            chosen = seeds[turn]
        else:
            for piece in range(1, len(turns)):
                if turns[piece] < 0 and pieces.shared[piece] > 0:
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
        if turns[chosen] < 0:
            turns[chosen] = turn
            area += pieces.size[chosen]
            evidence += pieces.vote[chosen]
            perimeter += pieces.perimeter[chosen] - 2 * pieces.shared[chosen]
            cell = pieces.head[chosen]
            while cell >= 0:
                for direction in range(8):
                    other, length = _neighbour(cell, pieces.width, direction)
                    pieces.shared[pieces.owner[other]] += length
                cell = pieces.following[cell]
        turn += 1
        score = evidence - weight * math.log(perimeter**2 / area)
        if turn <= len(seeds) or score > best:
            best, kept = score, turn
    for piece in range(len(turns)):
        if turns[piece] >= kept:
            turns[piece] = -1
