"""The statistics of straight lines: section 6.1 of the paper."""

import math

import numpy as np

from camgui.jit import bare_helper, helper, kernel

# Count, mean x and y, and the sums of xx, xy and yy about that mean.
Moments = tuple[float, float, float, float, float, float]

SAMPLES_PER_POINT = 2.0  # a pixel edge is evidence from the pixel on each side of it
VARIANCE_FLOOR = 0.04  # px²: what the pixel grid leaves on a perfect line
_OFFSET_RANGE = 100.0  # px: the width of the Bayesian prior on a line's distance


@kernel
def running_sums(points: np.ndarray, chains: np.ndarray) -> np.ndarray:
    """Prefix sums of x, y, xx, xy and yy, about each chain's first point to keep them precise."""
    sums = np.zeros((len(points) + 1, 5))
    for chain in chains:
        origin = points[chain.start]
        for i in range(chain.start, chain.stop):
            x, y = points[i].x - origin.x, points[i].y - origin.y
            for k, term in enumerate((x, y, x * x, x * y, y * y)):
                sums[i + 1, k] = sums[i, k] + term
    return sums


@bare_helper
def moments(sums: np.ndarray, start: int, stop: int) -> Moments:
    count = float(stop - start)
    sx, sy = sums[stop, 0] - sums[start, 0], sums[stop, 1] - sums[start, 1]
    x, y = sx / count, sy / count
    xx = sums[stop, 2] - sums[start, 2] - sx * x
    xy = sums[stop, 3] - sums[start, 3] - sx * y
    yy = sums[stop, 4] - sums[start, 4] - sy * y
    return count, x, y, xx, xy, yy


@bare_helper
def scatter(m: Moments) -> float:
    """The sum of squared distances from the best line: count times the smaller eigenvalue."""
    _, _, _, xx, xy, yy = m
    return (xx + yy) / 2 - math.sqrt((xx - yy) * (xx - yy) / 4 + xy * xy)


@helper
def discriminability(a: Moments, b: Moments, bayesian: bool) -> float:
    """The paper's delta for one line against two. The two share their deviation."""
    count = a[0] + b[0]
    x, y, weight = a[1] - b[1], a[2] - b[2], a[0] * b[0] / count
    xx, xy, yy = a[3] + b[3], a[4] + b[4], a[5] + b[5]
    both = (count, 0.0, 0.0, xx + weight * x * x, xy + weight * x * y, yy + weight * y * y)
    apart = (scatter(a) + scatter(b)) / count + VARIANCE_FLOOR
    together = scatter(both) / count + VARIANCE_FLOOR
    delta = -SAMPLES_PER_POINT * count / 2 * math.log(together / apart)
    if bayesian:
        delta += _occam(both, together) - _occam(a, apart) - _occam(b, apart)
    return delta


@helper
def _occam(m: Moments, variance: float) -> float:
    """The log of the likelihood's mean over every angle and distance, less that of its peak."""
    precision = SAMPLES_PER_POINT / variance
    spread = precision * (m[3] + m[5] - 2 * scatter(m)) / 4
    over_distance = math.log(2 * math.pi / (precision * m[0])) / 2 - math.log(_OFFSET_RANGE)
    return over_distance + _log_scaled_bessel(spread)


@helper
def _log_scaled_bessel(z: float) -> float:
    """log(I0(z) exp(-z)), which is the log of the mean of exp(-2 z sin²) over the angle."""
    if z > 8:
        return 1 / (8 * z) + 1 / (16 * z * z) - math.log(2 * math.pi * z) / 2
    total = term = 1.0
    for k in range(1, 16):
        term *= z * z / (4 * k * k)
        total += term
    return math.log(total) - z
