"""The Gaussian formulae that the models share. They know of residuals, not of what was fitted."""

import math

import numpy as np
from numba import float32, uint32

from camgui.engine.models.noise import Noise
from camgui.jit import bare_helper

SIZE, SUM, SQUARES, MEAN, VARIANCE, PRECISION, LOG_VARIANCE = range(7)
"""The first columns of a piece's row."""

# Variance this many times the noise's is not grain, so it is not discounted as grain is.
_BEYOND_GRAIN = 10.0
# Levels this far apart, squared and over the sum of the variances, make a clear step.
_CLEAR_STEP = 4.0

Spread = tuple[float, float, float]
"""A variance, its reciprocal and its logarithm."""


@bare_helper
def cell_moments(mean: np.ndarray, variance: np.ndarray, cell: int) -> tuple[float, float]:
    """Pixels have an empty `variance`."""
    index = uint32(cell)
    return mean[index], variance[index] if len(variance) else float32(0)


@bare_helper
def steadied(noise: Noise, size: float, squares: float) -> float:
    """The variance of a piece with these squared residuals. It borrows one pixel of the noise."""
    return (max(squares, 0.0) + noise.variance) / (size + 1) + noise.floor


@bare_helper
def spread_of(variance: float) -> Spread:
    return variance, 1 / variance, math.log(variance)


@bare_helper
def frequentist_delta(noise: Noise, size: float, squares: float, apart: float) -> float:
    """`squares` are the residuals of the union; `apart` sums the pieces' size x log variance."""
    variance = steadied(noise, size, squares)
    beyond = variance / (_BEYOND_GRAIN * noise.variance)
    weight = 1 - (1 - noise.weight) / (1 + beyond * beyond)
    return 0.5 * weight * (apart - size * math.log(variance))


@bare_helper
def kl_divergence(noise: Noise, squared_gap: float, own: Spread, other: Spread) -> float:
    return 0.5 * noise.edge_weight * ((squared_gap + own[0]) * other[1] - 1 + other[2] - own[2])


@bare_helper
def log_odds(noise: Noise, from_a: float, from_b: float, gap: float, a: Spread, b: Spread) -> float:
    """For `b` against `a`, given a pixel's squared residual from each and their levels' gap."""
    variances = a[0] + b[0]
    # Across a clear step the wider distribution would claim every blurred pixel, so the two
    # share a variance and the border settles half way up.
    shared = (from_a - from_b) / variances
    own = 0.5 * (from_a * a[1] - from_b * b[1] + a[2] - b[2])
    is_step = gap * gap > _CLEAR_STEP * variances
    return noise.edge_weight * (own + is_step * (shared - own))


@bare_helper
def excess(noise: Noise, variance: float) -> float:
    return noise.edge_weight * noise.edge_weight * variance / (noise.variance + noise.floor)


@bare_helper
def variance_ratio(noise: Noise, variance: float, area: float, precision: float) -> float:
    """A cell's variance over its piece's. The piece lends a little, or flat cells stand out."""
    lent = 2 / (area + 2)
    return lent + (1 - lent) * (variance + noise.floor) * precision


@bare_helper
def cell_misfit(noise: Noise, area: float, shift: float, ratio: float) -> float:
    """`shift` is the cell's squared distance from its piece's level, over the piece's variance."""
    # The logarithm, to 1% from 1/10 to 10. It falls short beyond, where all is decided.
    rough_log = 6 * (ratio - 1) / (ratio + 1 + 4 * math.sqrt(ratio))
    return 0.5 * noise.weight * area * (shift + ratio - 1 - rough_log)
