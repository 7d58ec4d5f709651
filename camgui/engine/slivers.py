"""Slivers: thin pieces along a blurred edge, which are only a mixture of its two sides."""

from typing import NamedTuple

import numpy as np
from numba import int64

from camgui.engine.graph import Graph, find
from camgui.engine.merge import Merger, join
from camgui.engine.statistics import is_mixture, n_star
from camgui.jit import bare_helper, bare_kernel

# Blur spreads an edge over at most this many pixels of one piece.
_BLUR_WIDTH = 5.0
# Noise spreads one over the square root of this many times N*.
_NOISE_SPREAD = 6.0
# A sliver touches its far side along at least this share of its perimeter.
_FAR_SHARE = 0.2
# A side is this many times wider than its sliver. The steps of a slope are alike, and stay.
_SIDE_RATIO = 5.0


class _Shapes(NamedTuple):
    """By piece. Width is twice the area over the perimeter, in pixels."""

    perimeter: np.ndarray
    width: np.ndarray
    score: np.ndarray
    partner: np.ndarray
    is_sliver: np.ndarray


def absorb_slivers(merger: Merger) -> float:
    """Join each sliver to the side that it is most like. Returns the area that changed hands.

    A thin piece that is darker or lighter than both of its sides is a line, and stays.
    """
    count = len(merger.table)
    perimeter, width, score = np.zeros((3, count))
    shapes = _Shapes(perimeter, width, score, np.empty(count, np.int32), np.zeros(count, bool))
    _find_slivers(merger, shapes)
    return _absorb(merger, shapes)


@bare_helper
def _end(graph: Graph, end: int) -> tuple[int, int, int]:
    """Each border from either end: the piece there, the other piece, and the length."""
    border = end // 2
    ends = graph.ends[border]
    return int64(ends[end % 2]), int64(ends[1 - end % 2]), graph.length[border]


@bare_kernel
def _find_slivers(merger: Merger, shapes: _Shapes) -> None:
    model, table, graph, side = merger.model, merger.table, merger.graph, merger.side
    perimeter, width, shared, near_side, is_sliver = shapes
    for end in range(2 * graph.used[0]):
        piece, other, length = _end(graph, end)
        perimeter[piece] += length
        if length > shared[piece]:
            shared[piece], near_side[piece] = length, other
    for piece in range(len(table)):
        width[piece], shared[piece] = 2 * table[piece, 0] / (side * max(perimeter[piece], 1)), 0
    for end in range(2 * graph.used[0]):
        piece, other, length = _end(graph, end)
        near = int64(near_side[piece])
        if width[piece] > max(_BLUR_WIDTH, 2 * side) or other == near:
            continue
        thin = side <= 2 or width[piece] ** 2 < _NOISE_SPREAD * n_star(model, table, near, other)
        if thin and is_mixture(model, table, piece, near, other):
            shared[piece] += length
            is_sliver[piece] = shared[piece] >= _FAR_SHARE * perimeter[piece]


@bare_kernel
def _absorb(merger: Merger, shapes: _Shapes) -> float:
    """Peel the slivers from the outside in, a layer a round."""
    model, table, graph = merger.model, merger.table, merger.graph
    depth, width, likeness, partner, is_sliver = shapes
    for piece in range(len(table)):
        likeness[piece] = depth[piece] = 0
    absorbed, before = 0.0, -1.0
    while absorbed > before:
        before = absorbed
        for end in range(2 * graph.used[0]):
            piece, other, length = _end(graph, end)
            wide = width[other] > _SIDE_RATIO * width[piece]
            shallow = depth[other] == 0 or depth[other] + width[piece] < _BLUR_WIDTH
            if is_sliver[piece] & ~is_sliver[other] & wide & shallow:
                unlike = model.divergence(table, piece, find(merger.parent, other)) + 1e-9
                if length / unlike > likeness[piece]:
                    likeness[piece], partner[piece] = length / unlike, other
        for piece in range(len(table)):
            if is_sliver[piece] and likeness[piece] > 0:
                depth[piece] = depth[partner[piece]] + width[piece]
                is_sliver[piece], width[piece] = False, width[partner[piece]]
                absorbed += table[piece, 0]
                join(merger, piece, find(merger.parent, partner[piece]))
    return absorbed
