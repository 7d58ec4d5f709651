"""Gaussian pieces that differ in mean, in variance or in both (Figure 1 of the paper)."""

import math
from typing import NamedTuple

import numpy as np
from numba import uint32

from camgui.engine.cells import pool_moments
from camgui.engine.models import likelihood
from camgui.engine.models.likelihood import (
    LOG_VARIANCE,
    MEAN,
    PRECISION,
    SIZE,
    SQUARES,
    SUM,
    VARIANCE,
    Spread,
    spread_of,
)
from camgui.engine.models.noise import Noise, measure_noise
from camgui.jit import bare_helper

BOTH, MEANS, VARIANCES = range(3)


class Gaussian(NamedTuple):
    """One band of brightness. The methods are those of `statistics.Model`."""

    mean: np.ndarray
    variance: np.ndarray
    noise: Noise
    t_c: float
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
        for cell in range(uint32(start), uint32(stop)):
            value = np.float64(self.mean[cell])
            total += value
            squares += value * value
        if len(self.variance):
            for cell in range(uint32(start), uint32(stop)):
                squares += np.float64(self.variance[cell])
        row = table[uint32(piece)]
        row[SIZE] += area * (stop - start)
        row[SUM] += area * total
        row[SQUARES] += area * squares

    def fit(self, table: np.ndarray, piece: int) -> None:
        row = table[piece]
        size = max(row[SIZE], 1.0)
        row[MEAN] = row[SUM] / size
        variance = likelihood.steadied(self.noise, size, row[SQUARES] - row[MEAN] * row[SUM])
        row[VARIANCE], row[PRECISION], row[LOG_VARIANCE] = spread_of(variance)

    def delta(self, table: np.ndarray, a: int, b: int) -> float:
        p, q = table[uint32(a)], table[uint32(b)]
        size, total = p[SIZE] + q[SIZE], p[SUM] + q[SUM]
        squares = p[SQUARES] + q[SQUARES] - total * total / size
        _, _, spread_a, spread_b = _rivals(self.differ, p, q)
        apart = p[SIZE] * spread_a[2] + q[SIZE] * spread_b[2]
        delta = likelihood.frequentist_delta(self.noise, size, squares, apart)
        if self.bayesian:
            delta += _occam(self, size) - _occam(self, p[SIZE]) - _occam(self, q[SIZE])
        return delta

    def divergence(self, table: np.ndarray, a: int, b: int) -> float:
        mean_a, mean_b, own, other = _rivals(self.differ, table[uint32(a)], table[uint32(b)])
        gap = mean_a - mean_b
        return likelihood.kl_divergence(self.noise, gap * gap, own, other)

    def preference(self, table: np.ndarray, cell: int, a: int, b: int) -> float:
        mean_a, mean_b, of_a, of_b = _rivals(self.differ, table[uint32(a)], table[uint32(b)])
        value, within = likelihood.cell_moments(self.mean, self.variance, cell)
        off_a, off_b = value - mean_a, value - mean_b
        from_a, from_b = off_a * off_a + within, off_b * off_b + within
        return likelihood.log_odds(self.noise, from_a, from_b, mean_a - mean_b, of_a, of_b)

    def misfit(self, table: np.ndarray, cell: int, area: float, piece: int) -> float:
        value, within = likelihood.cell_moments(self.mean, self.variance, cell)
        row = table[uint32(piece)]
        shift = (value - row[MEAN]) * (value - row[MEAN]) * row[PRECISION]
        ratio = likelihood.variance_ratio(self.noise, within, area, row[PRECISION])
        if self.differ == MEANS:
            shift, ratio = shift / max(ratio, 1.0), 1.0
        elif self.differ == VARIANCES:
            shift, ratio = 0.0, ratio + shift
        return likelihood.cell_misfit(self.noise, area, shift, ratio)

    def excess(self, table: np.ndarray, piece: int) -> float:
        return likelihood.excess(self.noise, table[uint32(piece), VARIANCE])

    def lean(self, table: np.ndarray, cell: int, piece: int) -> float:
        return (self.mean[uint32(cell)] - table[uint32(piece), MEAN]) / math.sqrt(self.noise.white)


def gaussian_model(
    values: np.ndarray, t_c: float, differ: int = BOTH, bayesian: bool = False
) -> Gaussian:
    """The model of standardised pixels."""
    noise = measure_noise(values)
    return Gaussian(values.ravel(), np.empty(0, np.float32), noise, t_c, differ, bayesian)


@bare_helper
def _rivals(differ: int, p: np.ndarray, q: np.ndarray) -> tuple[float, float, Spread, Spread]:
    """The means and spreads of two pieces that share whichever parameter may not differ."""
    if differ == BOTH:
        of_p = p[VARIANCE], p[PRECISION], p[LOG_VARIANCE]
        return p[MEAN], q[MEAN], of_p, (q[VARIANCE], q[PRECISION], q[LOG_VARIANCE])
    share = q[SIZE] / max(p[SIZE] + q[SIZE], 1.0)
    if differ == MEANS:
        pooled = spread_of(p[VARIANCE] + share * (q[VARIANCE] - p[VARIANCE]))
        return p[MEAN], q[MEAN], pooled, pooled
    mean = p[MEAN] + share * (q[MEAN] - p[MEAN])
    off_p, off_q = p[MEAN] - mean, q[MEAN] - mean
    of_p = spread_of(p[VARIANCE] + off_p * off_p)
    return mean, mean, of_p, spread_of(q[VARIANCE] + off_q * off_q)


@bare_helper
def _occam(model: Gaussian, size: float) -> float:
    """What integrating over a piece's own parameters adds to the frequentist K."""
    count = max(size * model.noise.weight, 1.0)
    if model.differ == MEANS:
        return -0.5 * math.log(count)
    # The terms linear in the count cancel in delta, so they are left out.
    over_variance = math.lgamma(count / 2) - count / 2 * (math.log(count / 2) - 1)
    return over_variance - (math.log(count / 2) if model.differ == BOTH else 0.0)
