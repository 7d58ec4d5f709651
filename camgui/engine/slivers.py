"""Slivers: thin pieces along a blurred edge, which are only a mixture of its two sides."""

from typing import NamedTuple

import numpy as np
from numba import int64

from camgui.engine.graph import Graph
from camgui.engine.merge import Merger
from camgui.engine.statistics import is_mixture, n_star
from camgui.jit import bare_helper, bare_kernel

# Blur spreads an edge over at most this many pixels of one piece.
_BLUR_WIDTH = 5.0
# Noise spreads one over the square root of this many times N*.
_NOISE_SPREAD = 6.0
# A sliver touches its far side along at least this share of its perimeter.
_FAR_SHARE = 0.2
# The steps of a gentle slope are alike, and stay. A sliver has a side that is this many times
# wider than it, or from which it differs by this many nats a pixel.
_SIDE_RATIO = 5.0
_STEEP = 20.0
# The edges of a fine pattern join into one net, this many times longer than a mesh of it.
_NET_RATIO = 50.0


class _Shapes(NamedTuple):
    """By piece. Width is twice the area over the perimeter, in pixels."""

    perimeter: np.ndarray
    width: np.ndarray
    shared: np.ndarray
    depth: np.ndarray
    near_side: np.ndarray
    is_mixed: np.ndarray


def find_slivers(merger: Merger) -> np.ndarray:
    """Which pieces are slivers. One darker or lighter than both of its sides is a line, and not."""
    count = len(merger.table)
    perimeter, width, shared, depth = np.zeros((4, count))
    shapes = _Shapes(
        perimeter, width, shared, depth, np.empty(count, np.int32), np.zeros(count, bool)
    )
    _find_mixtures(merger, shapes)
    _peel(merger, shapes)
    return depth > 0


@bare_helper
def _end(graph: Graph, end: int) -> tuple[int, int, int]:
    """Each border from either end: the piece there, the other piece, and the length."""
    border = end // 2
    ends = graph.ends[border]
    return int64(ends[end % 2]), int64(ends[1 - end % 2]), graph.length[border]


@bare_kernel
def _find_mixtures(merger: Merger, shapes: _Shapes) -> None:
    """Mark the thin pieces that lie between their longest neighbour and others."""
    model, table, graph, side = merger.model, merger.table, merger.graph, merger.side
    perimeter, width, shared, _, near_side, is_mixed = shapes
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
            is_mixed[piece] = shared[piece] >= _FAR_SHARE * perimeter[piece]


@bare_kernel
def _peel(merger: Merger, shapes: _Shapes) -> None:
    """Give a depth to the mixtures on a true side, then to the layers under them."""
    model, table, graph = merger.model, merger.table, merger.graph
    width, depth, is_mixed = shapes.width, shapes.depth, shapes.is_mixed
    found = True
    while found:
        found = False
        for end in range(2 * graph.used[0]):
            piece, other, _ = _end(graph, end)
            if not is_mixed[piece] or depth[piece]:
                continue
            if depth[other]:
                is_sliver = depth[other] + width[piece] < _BLUR_WIDTH
            else:
                steep = merger.side <= 2 and model.divergence(table, piece, other) > _STEEP
                net = shapes.perimeter[piece] > _NET_RATIO * shapes.perimeter[other]
                is_sliver = steep or net or width[other] > _SIDE_RATIO * width[piece]
            if is_sliver:
                depth[piece], found = depth[other] + width[piece], True
