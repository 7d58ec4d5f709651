"""Slivers: thin pieces along a blurred edge, which are only a mixture of its two sides."""

import numpy as np
from numba import int64

from camgui.engine.graph import Graph
from camgui.engine.models.statistics import is_mixture, n_star
from camgui.engine.operations.merge import Merger
from camgui.jit import bare_helper, bare_kernel

# Blur spreads an edge over at most this many pixels of one piece.
_BLUR_WIDTH = 5.0
# Noise spreads one over the square root of this many times N*.
_NOISE_SPREAD = 6.0
# The steps of a gentle slope are alike, and stay. A sliver has a side this many times wider than
# it, and touches its far side along this share of its perimeter.
_SIDE_RATIO, _FAR_SHARE = 5.0, 0.2
# In a fine pattern no side is wide. There a sliver is this thin, and has its far side all along.
_HAIRLINE, _ALL_ALONG = 1.8, 0.35


def find_slivers(merger: Merger) -> np.ndarray:
    """Which pieces are slivers. One darker or lighter than both of its sides is a line, and not."""
    count = len(merger.table)
    perimeter, width, widest_side, far = shapes = np.zeros((4, count))
    _measure(merger, shapes, np.empty(count, np.int32))
    needed = np.where(width < _HAIRLINE, _ALL_ALONG, 1)
    needed[widest_side > _SIDE_RATIO * width] = _FAR_SHARE
    return far > needed * perimeter


@bare_helper
def _end(graph: Graph, end: int) -> tuple[int, int, int]:
    """Each border from either end: the piece there, the other piece, and the length."""
    border, which = end >> 1, end & 1
    ends = graph.ends[border]
    return int64(ends[which]), int64(ends[1 - which]), graph.length[border]


@bare_kernel
def _measure(merger: Merger, shapes: np.ndarray, near_side: np.ndarray) -> None:
    """Each piece's perimeter, its width and its widest neighbour's, and its far side's length.

    Width is twice the area over the perimeter, in pixels. The near side is the neighbour with the
    longest border, and the far side is any other such that the piece lies between the two.
    """
    model, table, graph, side = merger.model, merger.table, merger.graph, merger.side
    perimeter, width, widest_side, far = shapes[0], shapes[1], shapes[2], shapes[3]
    for end in range(2 * graph.used[0]):
        piece, other, length = _end(graph, end)
        perimeter[piece] += length
        if length > far[piece]:
            far[piece], near_side[piece] = length, other
    for piece in range(len(table)):
        width[piece], far[piece] = 2 * table[piece, 0] / (side * max(perimeter[piece], 1.0)), 0
    for end in range(2 * graph.used[0]):
        piece, other, length = _end(graph, end)
        widest_side[piece] = max(widest_side[piece], width[other])
    for end in range(2 * graph.used[0]):
        piece, other, length = _end(graph, end)
        near, own = int64(near_side[piece]), width[piece]
        could_be = (own < _HAIRLINE) | (widest_side[piece] > _SIDE_RATIO * own)
        if could_be & (own <= max(_BLUR_WIDTH, 2.0 * side)) & (other != near):
            thin = side <= 2 or own * own < _NOISE_SPREAD * n_star(model, table, near, other)
            if thin and is_mixture(model, table, piece, near, other):
                far[piece] += length
