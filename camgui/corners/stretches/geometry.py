"""Where stretches begin, end and meet."""

import math

import numpy as np

from camgui.corners.chains.creep_merge import SHORTEST_RUN
from camgui.corners.chains.line_test import moments
from camgui.corners.stretches.ellipses import touch
from camgui.jit import bare_helper, helper

# A point and a unit direction.
Line = tuple[float, float, float, float]

LEAST_TURN = math.radians(20)  # a gentler bend is no corner
_CREEP = 16  # points by which a cut may follow its corner at a time
_SHARPEST_TIP = math.sin(math.radians(10))


@helper
def fit_to_points(points: np.ndarray, sums: np.ndarray, chain: np.record, s: np.record) -> None:
    """Make the stretch the best line through its points."""
    _, x, y, xx, xy, yy = moments(sums, s.start, s.stop)
    s.x, s.y = x + points[chain.start].x, y + points[chain.start].y
    angle = math.atan2(2 * xy, xx - yy) / 2
    s.dx, s.dy = math.cos(angle), math.sin(angle)
    first, last = points[s.start], points[s.stop - 1]
    if (last.x - first.x) * s.dx + (last.y - first.y) * s.dy < 0:
        s.dx, s.dy = -s.dx, -s.dy
    s.x0, s.y0, s.x1, s.y1 = first.x, first.y, last.x, last.y
    s.arc = s.fitted = False


@bare_helper
def tangent(points: np.ndarray, s: np.record, near: int, x: float, y: float) -> Line:
    """The line that touches the stretch nearest (x, y), directed as the chain is at `near`."""
    if not s.arc:
        along = (x - s.x) * s.dx + (y - s.y) * s.dy
        return s.x + along * s.dx, s.y + along * s.dy, s.dx, s.dy
    x, y, dx, dy = touch((s.x, s.y, s.dx, s.dy, s.major, s.minor), x, y)
    before, after = points[max(near - 6, s.start)], points[min(near + 6, s.stop - 1)]
    if (after.x - before.x) * dx + (after.y - before.y) * dy < 0:
        return x, y, -dx, -dy
    return x, y, dx, dy


@bare_helper
def partway(points: np.ndarray, s: np.record, share: float) -> Line:
    """The tangent at a share of the way along the stretch, from 0 up to 1."""
    near = s.start + int(share * (s.stop - s.start))
    if s.arc:
        return tangent(points, s, near, points[near].x, points[near].y)
    return tangent(points, s, near, s.x0 + share * (s.x1 - s.x0), s.y0 + share * (s.y1 - s.y0))


@bare_helper
def cross(first: Line, second: Line) -> tuple[float, float, float]:
    """Where two lines cross, and the sine of their angle: zero if they make no corner."""
    sine = first[2] * second[3] - first[3] * second[2]
    folded = first[2] * second[2] + first[3] * second[3] < 0
    if not abs(sine) > (_SHARPEST_TIP if folded else math.sin(LEAST_TURN)):
        return 0.0, 0.0, 0.0
    along = ((second[0] - first[0]) * second[3] - (second[1] - first[1]) * second[2]) / sine
    return first[0] + along * first[2], first[1] + along * first[3], abs(sine)


@helper
def meet(
    points: np.ndarray, a: np.record, near_a: int, b: np.record, near_b: int
) -> tuple[Line, Line, float]:
    """Two stretches' tangents where they cross, and how far that is from the given points.

    The distance is taken across the angle, because a sharp tip reaches far past its last pixel.
    It is infinite if they are too nearly parallel, and the tangents are then at those points.
    """
    p, q = points[near_a], points[near_b]
    first, second = tangent(points, a, near_a, p.x, p.y), tangent(points, b, near_b, q.x, q.y)
    x = y = sine = 0.0
    for _ in range(3 if a.arc or b.arc else 1):
        x, y, sine = cross(first, second)
        if sine == 0:
            return first, second, np.inf
        first, second = tangent(points, a, near_a, x, y), tangent(points, b, near_b, x, y)
    return first, second, math.hypot(x - (p.x + q.x) / 2, y - (p.y + q.y) / 2) * sine


@bare_helper
def length_of(s: np.record) -> float:
    return (s.x1 - s.x0) * s.dx + (s.y1 - s.y0) * s.dy


@bare_helper
def rough_length(s: np.record) -> float:
    """Of a line or an arc. A circle has 4 / pi pixel edges to each px."""
    return math.pi / 4 * (s.stop - s.start) if s.arc else abs(length_of(s))


@bare_helper
def reach(chain: np.record) -> float:
    """How far from its border a corner may lie, in px. Noise and blur wear corners down."""
    return 3.0 + min(16.0 * chain.noise, 8.0) + 1.5 * chain.blur


@bare_helper
def _nearest(points: np.ndarray, first: int, last: int, best: int, to: Line) -> int:
    least = np.inf
    for i in range(max(first, best - _CREEP), min(last, best + _CREEP) + 1):
        distance = (points[i].x - to[0]) ** 2 + (points[i].y - to[1]) ** 2
        if distance < least:
            best, least = i, distance
    return best


@helper
def place_ends(points: np.ndarray, chain: np.record, stretches: np.ndarray) -> None:
    """End each stretch where it crosses its neighbour, or else beside its own last point."""
    for s in stretches:
        first, last = points[s.start], points[s.stop - 1]
        s.x0, s.y0, _, _ = tangent(points, s, s.start, first.x, first.y)
        s.x1, s.y1, _, _ = tangent(points, s, s.stop - 1, last.x, last.y)
    for k in range(0 if chain.closed else 1, len(stretches)):
        a, b = stretches[k - 1], stretches[k]
        crossing, _, distance = meet(points, a, a.stop - 1, b, b.start)
        if k > 0 and 1 < distance < np.inf:
            a.stop = b.start = _nearest(
                points, a.start + SHORTEST_RUN, b.stop - SHORTEST_RUN, b.start, crossing
            )
            crossing, _, distance = meet(points, a, a.stop - 1, b, b.start)
        if distance < reach(chain):
            a.x1, a.y1 = b.x0, b.y0 = crossing[0], crossing[1]
