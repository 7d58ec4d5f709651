"""Cutting the weak parts out of chains."""

import numpy as np

from camgui.corners.strength import least_weight
from camgui.jit import bare_helper, bare_kernel

_LONGEST_GAP = 8  # weak points that a strong chain may cross
_SHORTEST_EDGE = 13


@bare_kernel
def keep_strong(
    points: np.ndarray, chains: np.ndarray, kept_points: np.ndarray, kept: np.ndarray
) -> int:
    """Copy out the strong parts of the chains, and return how many there are.

    A loop is made to start at its outermost point, which is a corner if it has any.
    """
    count = used = 0
    for chain in chains:
        own = points[chain.start : chain.stop]
        size = len(own)
        first = _after_gap(own) if chain.closed else 0
        closed = first < 0
        if closed:
            first = _outermost(own)
        begin, gap, strong, weight = used, 0, 0, 0.0
        for i in range(size):
            point = own[(first + i) % size]
            if closed or point.strong or used > begin:
                kept_points[used] = point
                used += 1
                strong += point.strong
                weight += point.strong * (point.bright - point.dark)
                gap = 0 if closed or point.strong else gap + 1
            if gap > _LONGEST_GAP or i == size - 1:
                used -= gap
                if strong >= _SHORTEST_EDGE and weight > 2 * least_weight(chain):
                    part = kept[count]
                    part.start, part.stop = begin, used
                    part.closed, part.noise, part.blur = closed, chain.noise, chain.blur
                    count += 1
                else:
                    used = begin
                begin, gap, strong, weight = used, 0, 0, 0.0
    return count


@bare_helper
def _after_gap(loop: np.ndarray) -> int:
    """A point in a long run of weak ones, or -1 if the loop is strong all round."""
    gap = 0
    for i in range(len(loop) + _LONGEST_GAP):
        gap = 0 if loop[i % len(loop)].strong else gap + 1
        if gap > _LONGEST_GAP:
            return (i + 1) % len(loop)
    return -1


@bare_helper
def _outermost(loop: np.ndarray) -> int:
    x = y = 0.0
    for point in loop:
        x, y = x + point.x / len(loop), y + point.y / len(loop)
    best, farthest = 0, 0.0
    for i in range(len(loop)):
        distance = (loop[i].x - x) ** 2 + (loop[i].y - y) ** 2
        if distance > farthest:
            best, farthest = i, distance
    return best
