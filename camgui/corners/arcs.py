"""Elliptical arcs: replacing runs of lines where one curve explains the points better."""

import math

import numpy as np

from camgui.corners.line_test import VARIANCE_FLOOR, moments, scatter
from camgui.jit import helper

# Centre x and y, unit vector of the major axis, and the two semi-axes.
Ellipse = tuple[float, float, float, float, float, float]

_PARAMETER_COST = 2.0  # nats
_LINE, _CIRCLE, _ELLIPSE = 3.0, 4.5, 8.0  # what each costs, in parameters, with its cut
_TIGHTEST_BEND = 4.0  # px: an open arc that bends more sharply is a blurred corner
_HOPELESS = 12.0  # times the lines' variance: no longer arc is tried
_SAMPLES = 48  # points enough to fit five parameters


@helper
def join_arcs(
    points: np.ndarray,
    sums: np.ndarray,
    chain: np.record,
    cuts: np.ndarray,
    count: int,
    stretches: np.ndarray,
) -> int:
    """Describe the runs as the cheapest series of lines and arcs. Returns its length."""
    cheapest = np.full(count + 1, np.inf)
    came_from = np.zeros(count + 1, np.int64)
    ellipses = np.zeros((count + 1, 6))  # all zero for a line
    scatters = np.zeros(count + 1)
    for k in range(count):
        scatters[k + 1] = scatters[k] + scatter(moments(sums, cuts[k], cuts[k + 1]))
    # A noisy border wanders smoothly, so its points are fewer independent samples.
    weight = 0.5 / (1 + 3 * chain.noise)
    cheapest[0] = 0.0
    for last in range(1, count + 1):
        cheapest[last] = cheapest[last - 1] + _LINE * _PARAMETER_COST
        came_from[last] = last - 1
        hopeless = False
        for first in range(last - 1, -1, -1):
            loop = chain.closed and last - first == count
            if hopeless and not loop:
                continue
            own = points[cuts[first] : cuts[last]]
            lines = max(scatters[last] - scatters[first], 0.0) / len(own) + VARIANCE_FLOOR
            if len(own) < 12 or (last - first == 1 and lines < 0.2):
                continue
            hopeless = True
            for round_ in (True, False):
                ellipse, variance = _fit(own, round_)
                ratio = (variance + VARIANCE_FLOOR) / lines
                hopeless = hopeless and not ratio < _HOPELESS
                cost = cheapest[first] + weight * len(own) * math.log(ratio)
                cost += (_CIRCLE if round_ else _ELLIPSE) * _PARAMETER_COST
                bend = ellipse[5] ** 2 / ellipse[4]
                if cost < cheapest[last] and bend > (1.5 if loop else _TIGHTEST_BEND):
                    cheapest[last], came_from[last] = cost, first
                    for k in range(6):
                        ellipses[last, k] = ellipse[k]
    total, last = 0, count
    while last > 0:
        total, last = total + 1, came_from[last]
    last = count
    for k in range(total - 1, -1, -1):
        s = stretches[k]
        s.start, s.stop = cuts[came_from[last]], cuts[last]
        s.x, s.y, s.dx, s.dy = (
            ellipses[last, 0],
            ellipses[last, 1],
            ellipses[last, 2],
            ellipses[last, 3],
        )
        s.major, s.minor = ellipses[last, 4], ellipses[last, 5]
        s.arc, s.fitted = s.major > 0, False
        last = came_from[last]
    return total


@helper
def _fit(points: np.ndarray, round_: bool) -> tuple[Ellipse, float]:
    """The least-squares circle or ellipse, and the mean squared distance of the points from it.

    The conic is x² + y² = p0 + p1 x + p2 y + p3 (x² - y²) + p4 2xy, which turns with the image.
    """
    unknowns = 3 if round_ else 5
    stride = 1 + len(points) // _SAMPLES
    x0, y0 = points[len(points) // 2].x, points[len(points) // 2].y
    system = np.zeros((5, 6))
    for i in range(1, len(points) - 1, stride):
        x, y = points[i].x - x0, points[i].y - y0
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
    for point in points:
        x, y = point.x - x0, point.y - y0
        value = x * x + y * y - p0 - p1 * x - p2 * y - p3 * (x * x - y * y) - 2 * p4 * x * y
        gx, gy = 2 * (x - p3 * x - p4 * y) - p1, 2 * (y + p3 * y - p4 * x) - p2
        squares += value * value / (gx * gx + gy * gy)
    flat = math.sqrt(p3 * p3 + p4 * p4)
    x = ((1 + p3) * p1 + p4 * p2) / (2 * (1 - flat * flat))
    y = (p4 * p1 + (1 - p3) * p2) / (2 * (1 - flat * flat))
    size, tilt = p0 + (p1 * x + p2 * y) / 2, math.atan2(p4, p3) / 2
    # A hyperbola gets NaN for its major axis, and so fails every comparison.
    major, minor = math.sqrt(size / (1 - flat)), math.sqrt(size / (1 + flat))
    return (x + x0, y + y0, math.cos(tilt), math.sin(tilt), major, minor), squares / len(points)


@helper
def touch_arc(arc: np.record, x: float, y: float) -> tuple[float, float, float, float]:
    """The point of the ellipse nearest a point close to it, and the unit tangent there."""
    u = (x - arc.x) * arc.dx + (y - arc.y) * arc.dy
    v = (y - arc.y) * arc.dx - (x - arc.x) * arc.dy
    gu = gv = 0.0
    for _ in range(3):
        gu, gv = u / arc.major**2, v / arc.minor**2
        step = (u * gu + v * gv - 1) / (2 * (gu * gu + gv * gv))
        u, v = u - step * gu, v - step * gv
    length = math.sqrt(gu * gu + gv * gv)
    tu, tv = -gv / length, gu / length
    x, y = arc.x + u * arc.dx - v * arc.dy, arc.y + u * arc.dy + v * arc.dx
    return x, y, tu * arc.dx - tv * arc.dy, tu * arc.dy + tv * arc.dx
