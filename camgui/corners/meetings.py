"""Corners: where two stretches meet, on one chain or where one chain ends on another."""

import math

import numpy as np

from camgui.corners.geometry import meet, reach
from camgui.corners.line_test import Moments, discriminability, moments
from camgui.jit import helper, kernel

_TOUCHING = 4  # px from a chain's end to the border that it ends on
_SHORTEST_ARM = 5.0  # px
_SAME_CORNER = 4.0  # px
_FRAME = 2.0  # px


@kernel
def find_hosts(points: np.ndarray, chains: np.ndarray, owner: np.ndarray) -> None:
    """Set `before` and `after` on each chain. `owner` is a scratch image of zeros."""
    height, width = owner.shape
    for i in range(len(points)):
        row, column = int(points[i].y + 0.5), int(points[i].x + 0.5)
        owner[min(max(row, 0), height - 1), min(max(column, 0), width - 1)] = i + 1
    for chain in chains:
        chain.before = -1 if chain.closed else _host(points, owner, chain, chain.start)
        chain.after = -1 if chain.closed else _host(points, owner, chain, chain.stop - 1)


@helper
def _host(points: np.ndarray, owner: np.ndarray, chain: np.record, end: int) -> int:
    x, y = points[end].x, points[end].y
    row, column = int(y + 0.5), int(x + 0.5)
    best, nearest = -1, float(_TOUCHING**2)
    for r in range(max(row - _TOUCHING, 0), min(row + _TOUCHING + 1, owner.shape[0])):
        for c in range(max(column - _TOUCHING, 0), min(column + _TOUCHING + 1, owner.shape[1])):
            i = owner[r, c] - 1
            if i >= 0 and not (chain.start <= i < chain.stop and abs(i - end) < 4 * _TOUCHING):
                distance = (points[i].x - x) ** 2 + (points[i].y - y) ** 2
                if distance < nearest:
                    best, nearest = i, distance
    return best


@kernel
def find_meetings(
    points: np.ndarray,
    sums: np.ndarray,
    chains: np.ndarray,
    stretches: np.ndarray,
    firsts: np.ndarray,
    bayesian: bool,
    corners: np.ndarray,
) -> int:
    """Fill `corners` with every crossing of stretches that touch, and return how many."""
    count = 0
    for c in range(len(chains)):
        chain, first, last = chains[c], firsts[c], firsts[c + 1] - 1
        for k in range(first, last + 2):
            # The stretches a and b, and the point of each that lies at the meeting.
            a, b, other = k - 1, k, c
            if k == first and chain.closed:
                a = last
            if k == last + 1 and chain.closed:
                continue
            if first < k <= last or chain.closed:
                near_a, near_b = stretches[a].stop - 1, stretches[b].start
            else:
                a = min(k, last)
                near_a, near_b = (
                    (chain.start, chain.before) if k == first else (chain.stop - 1, chain.after)
                )
                if near_b < 0:
                    continue
                other = _holding(chains, len(chains), near_b)
                b = _holding(stretches, firsts[len(chains)], near_b)
            corner = corners[count]
            if a != b and _describe(
                points, chain, stretches[a], near_a, stretches[b], near_b, corner
            ):
                corner.strength = -discriminability(
                    _placed(points, sums, chain, stretches[a]),
                    _placed(points, sums, chains[other], stretches[b]),
                    bayesian,
                )
                corner.junction = (
                    min(near_b - chains[other].start, chains[other].stop - near_b) > _TOUCHING
                    or chains[other].closed
                )
                corner.junction &= not (first < k <= last or chain.closed)
                count += 1
    return count


@helper
def _holding(spans: np.ndarray, count: int, point: int) -> int:
    low, high = 0, count - 1
    while low < high:
        middle = (low + high) // 2
        if point < spans[middle].stop:
            high = middle
        else:
            low = middle + 1
    return low


@helper
def _placed(points: np.ndarray, sums: np.ndarray, chain: np.record, s: np.record) -> Moments:
    count, x, y, xx, xy, yy = moments(sums, s.start, s.stop)
    return count, x + points[chain.start].x, y + points[chain.start].y, xx, xy, yy


@helper
def _describe(
    points: np.ndarray,
    chain: np.record,
    a: np.record,
    near_a: int,
    b: np.record,
    near_b: int,
    corner: np.record,
) -> bool:
    """Fill in the corner's place, arms and contrast, or return False if these make no corner."""
    first, second, distance = meet(points, a, near_a, b, near_b)
    if not distance < reach(chain):
        return False
    corner.x, corner.y = first[0], first[1]
    way1, corner.length1 = _arm(points, a, near_a, corner)
    way2, corner.length2 = _arm(points, b, near_b, corner)
    corner.dx1, corner.dy1 = way1 * first[2], way1 * first[3]
    corner.dx2, corner.dy2 = way2 * second[2], way2 * second[3]
    point = points[min(max(near_a + 6 * int(way1), a.start), a.stop - 1)]
    bright_inside = corner.dx2 * first[3] - corner.dy2 * first[2] > 0
    corner.contrast = (point.bright - point.dark) * (1 if bright_inside else -1)
    return min(corner.length1, corner.length2) >= _SHORTEST_ARM


@helper
def _arm(points: np.ndarray, s: np.record, near: int, corner: np.record) -> tuple[float, float]:
    """Which way the stretch's longer part runs from the corner (1 is forwards), and how far."""
    forwards = s.stop - 1 - near >= near - s.start
    if not s.arc:
        x, y = (s.x1, s.y1) if forwards else (s.x0, s.y0)
        way = 1.0 if forwards else -1.0
        return way, way * ((x - corner.x) * s.dx + (y - corner.y) * s.dy)
    length, x, y = 0.0, corner.x, corner.y
    first, last = (near, s.stop - 1) if forwards else (near, s.start)
    steps = 1 + abs(last - first) // 6
    for step in range(1, steps + 1):
        point = points[first + (last - first) * step // steps]
        length += math.hypot(point.x - x, point.y - y)
        x, y = point.x, point.y
    return (1.0 if forwards else -1.0), length


@kernel
def thin_out(corners: np.ndarray, width: int, height: int) -> np.ndarray:
    """Which corners to keep: the best of those that coincide, and none on the frame.

    They must be sorted by y. A corner becomes a junction if one that it replaces was.
    """
    keep = np.ones(len(corners), np.bool_)
    for i in range(len(corners)):
        a = corners[i]
        if min(a.x, a.y, width - 1 - a.x, height - 1 - a.y) < _FRAME:
            keep[i] = False
        for j in range(i + 1, len(corners)):
            b = corners[j]
            if b.y - a.y > _SAME_CORNER:
                break
            if math.hypot(a.x - b.x, a.y - b.y) < _SAME_CORNER:
                keep[j if a.strength * abs(a.contrast) >= b.strength * abs(b.contrast) else i] = (
                    False
                )
                a.junction = b.junction = a.junction or b.junction
    return keep
