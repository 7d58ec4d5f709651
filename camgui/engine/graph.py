"""The adjacency of pieces: a list of borders with a hash index, and union-find over pieces."""

from typing import NamedTuple

import numpy as np

from camgui.jit import bare_helper


class Graph(NamedTuple):
    """Each border's two pieces (the lower first) and length; `slots` finds a border by its ends."""

    ends: np.ndarray
    length: np.ndarray
    slots: np.ndarray


def new_graph(room: int) -> Graph:
    slots = np.full(1 << (2 * room).bit_length(), -1, np.int32)
    return Graph(np.empty((room, 2), np.int32), np.empty(room, np.int32), slots)


@bare_helper
def add_border(graph: Graph, count: int, a: int, b: int, length: int) -> int:
    """Lengthen the border of two pieces, or append it. Returns the new count of borders."""
    low, high = min(a, b), max(a, b)
    mask = len(graph.slots) - 1
    # Nearby pieces have nearby numbers, and so nearby slots: large images stay in cache.
    slot = (8 * high + ((low * 40503) >> 7 & 255)) & mask
    while True:
        border = graph.slots[np.uint32(slot)]
        if border < 0:
            graph.slots[slot] = count
            graph.ends[count, 0], graph.ends[count, 1] = low, high
            graph.length[count] = length
            return count + 1
        at = np.uint32(border)
        if (graph.ends[at, 0] == low) & (graph.ends[at, 1] == high):
            graph.length[at] += length
            return count
        slot = (slot + 1 + (low & 1022) * 2) & mask


@bare_helper
def find(parent: np.ndarray, item: int) -> int:
    at = np.uint32(item)
    while parent[at] != at:
        parent[at] = parent[np.uint32(parent[at])]
        at = np.uint32(parent[at])
    return np.int64(at)
