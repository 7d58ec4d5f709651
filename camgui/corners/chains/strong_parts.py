"""Splitting chains into their strong and weak parts."""

import numpy as np

from camgui.jit import bare_helper, bare_kernel

_LONGEST_GAP = 8  # weak points that a strong part may cross
_SHORTEST_EDGE = 16


@bare_kernel
def split_by_strength(
    points: np.ndarray, chains: np.ndarray, new_points: np.ndarray, parts: np.ndarray
) -> int:
    """Fill `parts` with spans of `new_points` that leave none out, and return how many there are.

    A loop that is strong all round starts at its outermost point, which is a corner if it has any.
    """
    count = 0
    for chain in chains:
        own = points[chain.start : chain.stop]
        first = _after_gap(own) if chain.closed else 0
        if first < 0:
            first = _outermost(own)
        for i in range(len(own)):
            new_points[chain.start + i] = own[(first + i) % len(own)]
        done = start = chain.start
        while start < chain.stop:
            stop = _strong_until(new_points, start, chain.stop)
            if stop - start >= _SHORTEST_EDGE:
                if start - done <= _LONGEST_GAP:
                    start = done
                if chain.stop - stop <= _LONGEST_GAP:
                    stop = chain.stop
                count = _add(parts, count, chain, done, start, False)
                count, done = _add(parts, count, chain, start, stop, True), stop
            start = stop + 1
        count = _add(parts, count, chain, done, chain.stop, False)
    return count


@bare_helper
def _strong_until(points: np.ndarray, start: int, limit: int) -> int:
    stop = start
    for i in range(start, limit):
        if points[i].strong:
            stop = i + 1
        elif stop == start or i - stop >= _LONGEST_GAP:
            break
    return stop


@bare_helper
def _add(
    parts: np.ndarray, count: int, chain: np.record, start: int, stop: int, strong: bool
) -> int:
    if start == stop:
        return count
    parts[count] = chain
    part = parts[count]
    part.start, part.stop, part.strong = start, stop, strong
    part.closed = chain.closed and stop - start == chain.stop - chain.start
    return count + 1


@bare_helper
def _after_gap(loop: np.ndarray) -> int:
    """A point in a long run of weak ones, or -1 if the loop is strong all round."""
    gap = 0
    for i in range(len(loop) + 2 * _LONGEST_GAP):
        gap = 0 if loop[i % len(loop)].strong else gap + 1
        if gap > _LONGEST_GAP and loop[(i + 1) % len(loop)].strong:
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
