"""The geometry of line and ellipse segments: their fits to points, tangents, ends and crossings."""

import math

import numpy as np

from camgui.corners.creep_merge import SHORTEST_RUN, line_angle, moments
from camgui.jit import bare_helper, helper

# A point and a unit direction.
Ray = tuple[float, float, float, float]

LEAST_TURN = math.radians(20)  # a gentler bend is no corner
_CREEP = 16  # points by which a cut may follow its corner at a time
_SHARPEST_TIP = math.sin(math.radians(10))

# An ellipse: centre x and y, unit vector of the major axis, and the two semi-axes.
Conic = tuple[float, float, float, float, float, float]


@helper
def fit_to_points(points: np.ndarray, sums: np.ndarray, chain: np.record, s: np.record) -> None:
    """Make the segment the best line through its points."""
    own = moments(sums, s.start, s.stop)
    s.x, s.y = own[1] + points[chain.start].x, own[2] + points[chain.start].y
    angle = line_angle(own)
    s.dx, s.dy = math.cos(angle), math.sin(angle)
    first, last = points[s.start], points[s.stop - 1]
    if (last.x - first.x) * s.dx + (last.y - first.y) * s.dy < 0:
        s.dx, s.dy = -s.dx, -s.dy
    s.x0, s.y0, s.x1, s.y1 = first.x, first.y, last.x, last.y
    s.arc = s.fitted = False


@bare_helper
def tangent(points: np.ndarray, s: np.record, near: int, x: float, y: float) -> Ray:
    """The line that touches the segment nearest (x, y), directed as the chain is at `near`."""
    if not s.arc:
        along = (x - s.x) * s.dx + (y - s.y) * s.dy
        return s.x + along * s.dx, s.y + along * s.dy, s.dx, s.dy
    x, y, dx, dy = touch((s.x, s.y, s.dx, s.dy, s.major, s.minor), x, y)
    before, after = points[max(near - 6, s.start)], points[min(near + 6, s.stop - 1)]
    if (after.x - before.x) * dx + (after.y - before.y) * dy < 0:
        return x, y, -dx, -dy
    return x, y, dx, dy


@bare_helper
def partway(points: np.ndarray, s: np.record, share: float) -> Ray:
    """The tangent at a share of the way along the segment, from 0 up to 1."""
    near = s.start + int(share * (s.stop - s.start))
    if s.arc:
        return tangent(points, s, near, points[near].x, points[near].y)
    return tangent(points, s, near, s.x0 + share * (s.x1 - s.x0), s.y0 + share * (s.y1 - s.y0))


@bare_helper
def cross(first: Ray, second: Ray) -> tuple[float, float, float]:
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
) -> tuple[Ray, Ray, float]:
    """Two segments' tangents where they cross, and how far that is from the given points.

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
def _nearest(points: np.ndarray, first: int, last: int, best: int, to: Ray) -> int:
    least = np.inf
    for i in range(max(first, best - _CREEP), min(last, best + _CREEP) + 1):
        distance = (points[i].x - to[0]) ** 2 + (points[i].y - to[1]) ** 2
        if distance < least:
            best, least = i, distance
    return best


@helper
def place_ends(points: np.ndarray, chain: np.record, segments: np.ndarray) -> None:
    """End each segment where it crosses its neighbour, or else beside its own last point."""
    for s in segments:
        first, last = points[s.start], points[s.stop - 1]
        s.x0, s.y0, _, _ = tangent(points, s, s.start, first.x, first.y)
        s.x1, s.y1, _, _ = tangent(points, s, s.stop - 1, last.x, last.y)
    for k in range(0 if chain.closed else 1, len(segments)):
        a, b = segments[k - 1], segments[k]
        crossing, _, distance = meet(points, a, a.stop - 1, b, b.start)
        if k > 0 and 1 < distance < np.inf:
            a.stop = b.start = _nearest(
                points, a.start + SHORTEST_RUN, b.stop - SHORTEST_RUN, b.start, crossing
            )
            crossing, _, distance = meet(points, a, a.stop - 1, b, b.start)
        if distance < reach(chain):
            a.x1, a.y1 = b.x0, b.y0 = crossing[0], crossing[1]


@helper
def fit_ellipse(xy: np.ndarray, circle: bool) -> tuple[Conic, float]:
    """The least-squares circle or ellipse, and the mean squared distance of the points from it.

    The conic is x² + y² = p0 + p1 x + p2 y + p3 (x² - y²) + p4 2xy, which turns with the image.
    A hyperbola gets NaN for its major axis.
    """
    unknowns = 3 if circle else 5
    x0, y0 = xy[len(xy) // 2, 0], xy[len(xy) // 2, 1]
    system = np.zeros((5, 6))
    for i in range(len(xy)):
        x, y = xy[i, 0] - x0, xy[i, 1] - y0
        terms = (1.0, x, y, x * x - y * y, 2 * x * y, x * x + y * y)
        for row in range(5):
            for column in range(6):
                system[row, column] += terms[row] * terms[column]
    for pivot in range(unknowns):
        for row in range(unknowns):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(6):
                    system[row, column] -= factor * system[pivot, column]
    for row in range(5):
        system[row, 5] = system[row, 5] / system[row, row] if row < unknowns else 0.0
    p0, p1, p2, p3, p4 = system[0, 5], system[1, 5], system[2, 5], system[3, 5], system[4, 5]
    squares = 0.0
    for i in range(len(xy)):
        x, y = xy[i, 0] - x0, xy[i, 1] - y0
        value = x * x + y * y - p0 - p1 * x - p2 * y - p3 * (x * x - y * y) - 2 * p4 * x * y
        gx, gy = 2 * (x - p3 * x - p4 * y) - p1, 2 * (y + p3 * y - p4 * x) - p2
        squares += value * value / (gx * gx + gy * gy)
    flat = math.sqrt(p3 * p3 + p4 * p4)
    x = ((1 + p3) * p1 + p4 * p2) / (2 * (1 - flat * flat))
    y = (p4 * p1 + (1 - p3) * p2) / (2 * (1 - flat * flat))
    size, tilt = p0 + (p1 * x + p2 * y) / 2, math.atan2(p4, p3) / 2
    major = math.sqrt(size / (1 - flat)) if flat < 1 else np.nan
    ellipse = x + x0, y + y0, math.cos(tilt), math.sin(tilt), major, math.sqrt(size / (1 + flat))
    return ellipse, squares / len(xy)


@bare_helper
def touch(ellipse: Conic, x: float, y: float) -> tuple[float, float, float, float]:
    """The point of the ellipse nearest a point close to it, and the clockwise tangent there."""
    centre_x, centre_y, dx, dy, major, minor = ellipse
    u = (x - centre_x) * dx + (y - centre_y) * dy
    v = (y - centre_y) * dx - (x - centre_x) * dy
    gu = gv = 0.0
    for _ in range(3):
        gu, gv = u / (major * major), v / (minor * minor)
        step = (u * gu + v * gv - 1) / (2 * (gu * gu + gv * gv))
        u, v = u - step * gu, v - step * gv
    length = math.sqrt(gu * gu + gv * gv)
    tu, tv = -gv / length, gu / length
    x, y = centre_x + u * dx - v * dy, centre_y + u * dy + v * dx
    return x, y, tu * dx - tv * dy, tu * dy + tv * dx
