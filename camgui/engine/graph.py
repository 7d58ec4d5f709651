"""The adjacency of pieces: a list of borders with a hash index, and union-find over pieces."""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32

from camgui.jit import bare_helper


class Graph(NamedTuple):
    """The first `used[0]` borders: the two pieces of each, the lower first, and its length.

    `slots` is a hash table that finds a border by its ends.
    """

    ends: np.ndarray
    length: np.ndarray
    used: np.ndarray
    slots: np.ndarray


def new_graph(room: int) -> Graph:
    slots = np.full(1 << (2 * room).bit_length(), -1, np.int32)
    return Graph(np.empty((room, 2), np.int32), np.empty(room, np.int32), np.zeros(1, int), slots)


@bare_helper
def add_border(graph: Graph, a: int, b: int, length: int) -> None:
    """Lengthen the border of two pieces, or append it."""
    low, high = min(a, b), max(a, b)
    mask = len(graph.slots) - 1
    # Nearby pieces have nearby numbers, and so nearby slots: large images stay in cache.
    slot = (8 * high + ((low * 40503) >> 7 & 255)) & mask
    while True:
        border = graph.slots[uint32(slot)]
        if border < 0:
            graph.slots[slot] = graph.used[0]
            _append(graph, low, high, length)
            return
        at = uint32(border)
        if (graph.ends[at, 0] == low) & (graph.ends[at, 1] == high):
            graph.length[at] += length
            return
        slot = (slot + 2 * low + 1) & mask


@bare_helper
def contract(graph: Graph, parent: np.ndarray, changed: np.ndarray) -> None:
    """Bring the borders up to date with the joins in `parent`, which made the `changed` pieces."""
    for slot in range(len(graph.slots)):
        graph.slots[slot] = -1
    count, graph.used[0] = graph.used[0], 0
    for border in range(count):
        a, b, length = joined_ends(graph, parent, border)
        if not changed[a] | changed[b]:
            _append(graph, a, b, length)
        elif a != b:
            add_border(graph, a, b, length)


@bare_helper
def joined_ends(graph: Graph, parent: np.ndarray, border: int) -> tuple[int, int, int]:
    """The pieces that now stand on either side of a border, and its length."""
    a, b = int64(graph.ends[border, 0]), int64(graph.ends[border, 1])
    return find(parent, a), find(parent, b), int64(graph.length[border])


@bare_helper
def find(parent: np.ndarray, item: int) -> int:
    at = uint32(item)
    while parent[at] != at:
        parent[at] = parent[uint32(parent[at])]
        at = uint32(parent[at])
    return int64(at)


@bare_helper
def _append(graph: Graph, low: int, high: int, length: int) -> None:
    at = uint32(graph.used[0])
    graph.ends[at, 0], graph.ends[at, 1], graph.length[at] = low, high, length
    graph.used[0] += 1
