"""Fitting an ellipse to points, and finding the way onto it."""

import math

import numpy as np

from camgui.jit import bare_helper, helper

# Centre x and y, unit vector of the major axis, and the two semi-axes.
Ellipse = tuple[float, float, float, float, float, float]


@helper
def fit_ellipse(xy: np.ndarray, circle: bool) -> tuple[Ellipse, float]:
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
def touch(ellipse: Ellipse, x: float, y: float) -> tuple[float, float, float, float]:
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
