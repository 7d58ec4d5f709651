"""Gaussian pieces that differ in mean, in variance or in both (Figure 1 of the paper)."""

import math
from typing import NamedTuple

import numpy as np
from numba import float32, uint32

from camgui.engine.cells import pool_moments
from camgui.engine.noise import STEP, measure_noise
from camgui.jit import bare_helper

SIZE, SUM, SQUARES, MEAN, VARIANCE, PRECISION, LOG_VARIANCE = range(7)
BOTH, MEANS, VARIANCES = range(3)

# Flat regions would otherwise have no variance, and infinite evidence.
_FLOOR = STEP**2 * 0.25
# Tiny pieces borrow this many pixels' worth of the image's noise.
_PRIOR_PIXELS = 2.0
# Means this far apart, squared and over the sum of the variances, make a clear step.
_CLEAR_STEP = 4.0
_SHARP_WEIGHT = 0.8

Fit = tuple[float, float, float, float]
"""Mean, variance, its reciprocal and its logarithm."""


class Gaussian(NamedTuple):
    """One band of brightness. The methods are those of `statistics.Model`."""

    mean: np.ndarray
    variance: np.ndarray
    noise: float
    weight: float
    differ: int
    bayesian: bool

    @property
    def columns(self) -> int:
        return 8

    def coarser(self, shape: tuple[int, int], side: int) -> "Gaussian":
        mean, variance = pool_moments(self.mean, self.variance, shape, side)
        return self._replace(mean=mean, variance=variance)

    def add(self, table: np.ndarray, piece: int, start: int, stop: int, area: float) -> None:
        total = squares = 0.0
        means, variances = self.mean[start:stop], self.variance[start:stop]
        for i in range(len(means)):
            value = np.float64(means[i])
            total += value
            squares += value * value
        for i in range(len(variances)):
            squares += variances[i]
        row = table[piece]
        row[SIZE] += area * (stop - start)
        row[SUM] += area * total
        row[SQUARES] += area * squares

    def fit(self, table: np.ndarray, piece: int) -> None:
        row = table[piece]
        size = max(row[SIZE], 1.0)
        mean = row[SUM] / size
        variance = _steadied(self, size, row[SQUARES] - mean * row[SUM])
        row[MEAN], row[VARIANCE], row[PRECISION], row[LOG_VARIANCE] = _fit(mean, variance)

    def delta(self, table: np.ndarray, a: int, b: int) -> float:
        size_a, size_b = table[a, SIZE], table[b, SIZE]
        size, total = size_a + size_b, table[a, SUM] + table[b, SUM]
        squares = table[a, SQUARES] + table[b, SQUARES] - total * total / size
        fit_a, fit_b = _rivals(self, table, a, b)
        merged = size * math.log(_steadied(self, size, squares))
        delta = 0.5 * self.weight * (size_a * fit_a[3] + size_b * fit_b[3] - merged)
        if self.bayesian:
            delta += _occam(self, size) - _occam(self, size_a) - _occam(self, size_b)
        return delta

    def divergence(self, table: np.ndarray, a: int, b: int) -> float:
        fit_a, fit_b = _rivals(self, table, a, b)
        return self.weight * _divergence(fit_a, fit_b)

    def preference(self, table: np.ndarray, cell: int, a: int, b: int) -> float:
        fit_a, fit_b = _rivals(self, table, a, b)
        value, spread = _cell(self, cell)
        from_a, from_b = (value - fit_a[0]) ** 2 + spread, (value - fit_b[0]) ** 2 + spread
        variances = fit_a[1] + fit_b[1]
        # Across a clear step the wider distribution would claim every blurred pixel, so the two
        # share a variance and the border settles half way up.
        shared = (from_a - from_b) / variances
        own = 0.5 * (from_a * fit_a[2] - from_b * fit_b[2] + fit_a[3] - fit_b[3])
        is_step = (fit_a[0] - fit_b[0]) ** 2 > _CLEAR_STEP * variances
        return self.weight * (own + is_step * (shared - own))

    def misfit(self, table: np.ndarray, cell: int, area: float, piece: int) -> float:
        value, spread = _cell(self, cell)
        row = table[piece]
        shift = (value - row[MEAN]) ** 2 * row[PRECISION]
        # The piece lends the cell a little variance, or a flat cell would always stand out.
        lent = _PRIOR_PIXELS / (area + _PRIOR_PIXELS)
        ratio = lent + (1 - lent) * (spread + _FLOOR) * row[PRECISION]
        if self.differ == MEANS:
            shift, ratio = shift / max(ratio, 1.0), 1.0
        elif self.differ == VARIANCES:
            shift, ratio = 0.0, ratio + shift
        return 0.5 * self.weight * area * (shift + ratio - 1 - _rough_log(ratio))

    def excess(self, table: np.ndarray, piece: int) -> float:
        # Pixels that repeat their neighbours cannot hold lines a pixel wide.
        if self.weight < _SHARP_WEIGHT:
            return 0.0
        return 0.5 * self.weight * (table[piece, LOG_VARIANCE] - math.log(self.noise + _FLOOR))

    def lean(self, table: np.ndarray, cell: int, piece: int) -> float:
        return self.mean[cell] - table[piece, MEAN]


def gaussian_model(values: np.ndarray, differ: int = BOTH, bayesian: bool = False) -> Gaussian:
    """The model of standardised pixels."""
    noise = measure_noise(values)
    return Gaussian(values.ravel(), np.empty(0, np.float32), *noise, differ, bayesian)


@bare_helper
def _cell(model: Gaussian, cell: int) -> tuple[float, float]:
    index = uint32(cell)
    return model.mean[index], model.variance[index] if len(model.variance) else float32(0)


@bare_helper
def _steadied(model: Gaussian, size: float, squared_deviations: float) -> float:
    prior = _PRIOR_PIXELS * model.noise
    return (max(squared_deviations, 0.0) + prior) / (size + _PRIOR_PIXELS) + _FLOOR


@bare_helper
def _fit(mean: float, variance: float) -> Fit:
    return mean, variance, 1 / variance, math.log(variance)


@bare_helper
def _rivals(model: Gaussian, table: np.ndarray, a: int, b: int) -> tuple[Fit, Fit]:
    """The fits of two pieces that share whichever parameter may not differ."""
    p, q = table[uint32(a)], table[uint32(b)]
    if model.differ == BOTH:
        return (
            (p[MEAN], p[VARIANCE], p[PRECISION], p[LOG_VARIANCE]),
            (q[MEAN], q[VARIANCE], q[PRECISION], q[LOG_VARIANCE]),
        )
    share = q[SIZE] / max(p[SIZE] + q[SIZE], 1.0)
    if model.differ == MEANS:
        variance = p[VARIANCE] + share * (q[VARIANCE] - p[VARIANCE])
        return _fit(p[MEAN], variance), _fit(q[MEAN], variance)
    mean = p[MEAN] + share * (q[MEAN] - p[MEAN])
    return (
        _fit(mean, p[VARIANCE] + (p[MEAN] - mean) ** 2),
        _fit(mean, q[VARIANCE] + (q[MEAN] - mean) ** 2),
    )


@bare_helper
def _divergence(own: Fit, other: Fit) -> float:
    return 0.5 * (((own[0] - other[0]) ** 2 + own[1]) * other[2] - 1 + other[3] - own[3])


@bare_helper
def _occam(model: Gaussian, size: float) -> float:
    """What integrating over a piece's own parameters adds to the frequentist K."""
    count = max(size * model.weight, 1.0)
    if model.differ == MEANS:
        return -0.5 * math.log(count)
    # The terms linear in the count cancel in delta, so they are left out.
    over_variance = math.lgamma(count / 2) - count / 2 * (math.log(count / 2) - 1)
    return over_variance - (math.log(count / 2) if model.differ == BOTH else 0.0)


@bare_helper
def _rough_log(ratio: float) -> float:
    """The logarithm, to 1% from 1/10 to 10. It falls short beyond, where all is decided."""
    root = math.sqrt(ratio)
    return 6 * (ratio - 1) / (ratio + 1 + 4 * root)
