"""Sampling the grey levels near an edge, and the evidence that they give for its path."""

import math

import numpy as np

from camgui.jit import bare_helper, helper

XY = tuple[float, float]


@bare_helper
def grey_at(pixels: np.ndarray, x: float, y: float) -> float:
    """Bilinear, and safe for any x and y, NaN included."""
    x = min(x, pixels.shape[1] - 1.001) if x > 0 else 0.0
    y = min(y, pixels.shape[0] - 1.001) if y > 0 else 0.0
    column, row = int(x), int(y)
    x, y = x - column, y - row
    upper = pixels[row, column] * (1 - x) + pixels[row, column + 1] * x
    lower = pixels[row + 1, column] * (1 - x) + pixels[row + 1, column + 1] * x
    return upper * (1 - y) + lower * y


@bare_helper
def brightness(point: np.record, grey: float) -> float:
    """A grey level from -0.5, for the dark side of the border at a point, to 0.5."""
    return (grey - point.dark) / (point.bright - point.dark) - 0.5


@bare_helper
def triangle_area(apex: XY, p: XY, q: XY) -> float:
    """Positive if the apex is on the bright side of an edge from p to q."""
    return ((q[0] - apex[0]) * (p[1] - apex[1]) - (q[1] - apex[1]) * (p[0] - apex[0])) / 2


@helper
def triangle_gain(pixels: np.ndarray, point: np.record, apex: XY, p: XY, q: XY) -> float:
    """How much better an edge straight from p to q suits the grey levels than one by the apex.

    Two paths differ only in the area between them, so the grey levels there give the likelihood
    ratio. The gain is in px², half the area at best; over the squared relative noise, in nats.
    """
    area = triangle_area(apex, p, q)
    if not abs(area) > 1e-3:
        return 0.0
    count = 2 + int(min(1.5 * abs(area) + (abs(q[0] - p[0]) + abs(q[1] - p[1])) / 2, 2000))
    total = along = 0.0
    for i in range(count):
        # A golden-ratio lattice spreads the samples evenly.
        out, along = (
            math.sqrt((i + 0.5) / count),
            along + (0.618034 if along < 0.381966 else -0.381966),
        )
        x, y = p[0] + along * (q[0] - p[0]), p[1] + along * (q[1] - p[1])
        total += grey_at(pixels, apex[0] + out * (x - apex[0]), apex[1] + out * (y - apex[1]))
    return area * brightness(point, total / count)
