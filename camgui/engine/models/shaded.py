"""Pieces whose brightness may slope: each is a plane, with Gaussian noise about it."""

import math
from typing import NamedTuple

import numpy as np

from camgui.engine.cells import grid_shape, pool_moments
from camgui.engine.models import likelihood
from camgui.engine.models.likelihood import LOG_VARIANCE, PRECISION, SIZE, SQUARES, SUM, VARIANCE
from camgui.engine.models.noise import Noise, measure_noise
from camgui.jit import bare_helper

# A row's plane is LEVEL + SLOPE_X x + SLOPE_Y y. It also sums these products, v being brightness.
LEVEL = likelihood.MEAN
SLOPE_X, SLOPE_Y, X, Y, XX, XY, YY, XV, YV = range(7, 16)

# Slopes are drawn towards 0, or in heavy noise a piece would fit one to an edge. A likely slope
# climbs the image's deviation in this many pixels.
_RUN = 800.0
# With no noise at all, the pull still halves the slope of a 10 px square, so blur is not fitted.
_LEAST_STIFFNESS = 1000.0
# Two slopes fit chance too, which is worth this many nats.
_CHANCE = 2.0


class Shaded(NamedTuple):
    """See `statistics.Model`. `tilt` holds each cell's covariances of x and y with brightness."""

    mean: np.ndarray
    variance: np.ndarray
    tilt: np.ndarray
    noise: Noise
    t_c: float
    stiffness: float  # the ridge on the slopes, in px⁴
    side: int
    height: int
    width: int
    across: int  # cells in a row

    @property
    def columns(self) -> int:
        return 16

    def coarser(self, shape: tuple[int, int], side: int) -> "Shaded":
        means = self.mean.reshape(grid_shape(shape, side))
        offsets = _offsets(self.width, side), _offsets(self.height, side)[:, None]
        tilts = []
        for offset, tilt in zip(offsets, self.tilt, strict=True):
            moment = (offset * means).ravel() + (tilt if side > 1 else 0)
            tilts.append(pool_moments(moment, self.variance[:0], shape, side)[0])
        mean, variance = pool_moments(self.mean, self.variance, shape, side)
        across = grid_shape(shape, 2 * side)[1]
        return self._replace(
            mean=mean, variance=variance, tilt=np.stack(tilts), side=2 * side, across=across
        )

    def add(self, table: np.ndarray, piece: int, start: int, stop: int, area: float) -> None:
        row = table[piece]
        for cell in range(start, stop):
            x, y, xx, yy, xv, yv, value, within = _cell(self, cell)
            row[SIZE] += area
            row[SUM] += area * value
            row[SQUARES] += area * (value * value + within)
            row[X] += area * x
            row[Y] += area * y
            row[XX] += area * (x * x + xx)
            row[XY] += area * x * y
            row[YY] += area * (y * y + yy)
            row[XV] += area * (x * value + xv)
            row[YV] += area * (y * value + yv)

    def fit(self, table: np.ndarray, piece: int) -> None:
        row = table[piece]
        row[LEVEL], row[SLOPE_X], row[SLOPE_Y], squares = _plane(self, row, row, 0.0)
        variance = likelihood.steadied(self.noise, max(row[SIZE], 1.0), squares)
        row[VARIANCE], row[PRECISION], row[LOG_VARIANCE] = likelihood.spread_of(variance)

    def delta(self, table: np.ndarray, a: int, b: int) -> float:
        p, q = table[a], table[b]
        apart = p[SIZE] * p[LOG_VARIANCE] + q[SIZE] * q[LOG_VARIANCE]
        size, squares = p[SIZE] + q[SIZE], _plane(self, p, q, 1.0)[3]
        return likelihood.frequentist_delta(self.noise, size, squares, apart) + _CHANCE

    def divergence(self, table: np.ndarray, a: int, b: int) -> float:
        p, q = table[a], table[b]
        # Planes are compared over the smaller piece, as that is where their border is.
        over = p if p[SIZE] < q[SIZE] else q
        gap, dx, dy = p[LEVEL] - q[LEVEL], p[SLOPE_X] - q[SLOPE_X], p[SLOPE_Y] - q[SLOPE_Y]
        squares = gap * (gap * over[SIZE] + 2 * (dx * over[X] + dy * over[Y]))
        squares += dx * dx * over[XX] + 2 * dx * dy * over[XY] + dy * dy * over[YY]
        squared_gap = squares / max(over[SIZE], 1.0)
        return likelihood.kl_divergence(self.noise, squared_gap, _spread(p), _spread(q))

    def preference(self, table: np.ndarray, cell: int, a: int, b: int) -> float:
        p, q = table[a], table[b]
        (off_a, within_a), (off_b, within_b) = _residual(self, cell, p), _residual(self, cell, q)
        from_a, from_b = off_a * off_a + within_a, off_b * off_b + within_b
        gap = off_a - off_b
        return likelihood.log_odds(self.noise, from_a, from_b, gap, _spread(p), _spread(q))

    def misfit(self, table: np.ndarray, cell: int, area: float, piece: int) -> float:
        row = table[piece]
        off, within = _residual(self, cell, row)
        ratio = likelihood.variance_ratio(self.noise, within, area, row[PRECISION])
        return likelihood.cell_misfit(self.noise, area, off * off * row[PRECISION], ratio)

    def excess(self, table: np.ndarray, piece: int) -> float:
        return likelihood.excess(self.noise, table[piece, VARIANCE])

    def lean(self, table: np.ndarray, cell: int, piece: int) -> float:
        return _residual(self, cell, table[piece])[0] / math.sqrt(self.noise.white)


def shaded_model(values: np.ndarray, t_c: float) -> Shaded:
    """The model of standardised pixels."""
    height, width = values.shape
    none = np.empty((2, 0), np.float32)
    noise = measure_noise(values)
    stiffness = max(
        _RUN**2 * noise.variance / (float(values.var()) + noise.variance), _LEAST_STIFFNESS
    )
    return Shaded(values.ravel(), none[0], none, noise, t_c, stiffness, 1, height, width, width)


def _offsets(length: int, side: int) -> np.ndarray:
    """From the centre of each pair of cells to the centre of either, along one axis."""
    starts = np.arange(0, length, side)
    pair_starts = starts & -2 * side
    own = starts + np.minimum(starts + side, length)
    return (own - pair_starts - np.minimum(pair_starts + 2 * side, length)).astype(np.float32) / 2


@bare_helper
def _cell(model: Shaded, cell: int) -> tuple[float, ...]:
    """Its centre, the variances of its x and y, their tilts, and its mean and variance."""
    row, column = divmod(cell, model.across)
    if model.side == 1:
        return float(column), float(row), 0.0, 0.0, 0.0, 0.0, np.float64(model.mean[cell]), 0.0
    left, top = column * model.side, row * model.side
    width, height = min(model.side, model.width - left), min(model.side, model.height - top)
    return (
        *(left + (width - 1) / 2, top + (height - 1) / 2),
        *((width * width - 1) / 12, (height * height - 1) / 12),
        *(np.float64(model.tilt[0, cell]), np.float64(model.tilt[1, cell])),
        *(np.float64(model.mean[cell]), np.float64(model.variance[cell])),
    )


@bare_helper
def _residual(model: Shaded, cell: int, row: np.ndarray) -> tuple[float, float]:
    """The mean and variance of a cell's pixels about a piece's plane."""
    x, y, xx, yy, xv, yv, value, within = _cell(model, cell)
    slope_x, slope_y = row[SLOPE_X], row[SLOPE_Y]
    within += slope_x * (slope_x * xx - 2 * xv) + slope_y * (slope_y * yy - 2 * yv)
    return value - row[LEVEL] - slope_x * x - slope_y * y, max(within, 0.0)


@bare_helper
def _spread(row: np.ndarray) -> likelihood.Spread:
    return row[VARIANCE], row[PRECISION], row[LOG_VARIANCE]


@bare_helper
def _plane(
    model: Shaded, p: np.ndarray, q: np.ndarray, share: float
) -> tuple[float, float, float, float]:
    """The level, slopes and squared residuals of one row's sums plus a share of another's."""
    size = max(p[SIZE] + share * q[SIZE], 1.0)
    x, y = (p[X] + share * q[X]) / size, (p[Y] + share * q[Y]) / size
    value = (p[SUM] + share * q[SUM]) / size
    xx = p[XX] + share * q[XX] - size * x * x + model.stiffness
    yy = p[YY] + share * q[YY] - size * y * y + model.stiffness
    xy = p[XY] + share * q[XY] - size * x * y
    xv, yv = p[XV] + share * q[XV] - size * x * value, p[YV] + share * q[YV] - size * y * value
    determinant = xx * yy - xy * xy
    slope_x, slope_y = (yy * xv - xy * yv) / determinant, (xx * yv - xy * xv) / determinant
    squares = p[SQUARES] + share * q[SQUARES] - size * value * value - slope_x * xv - slope_y * yv
    return value - slope_x * x - slope_y * y, slope_x, slope_y, squares
