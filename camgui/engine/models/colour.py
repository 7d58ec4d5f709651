"""Pieces that differ in any band of a colour or multi-band image."""

from typing import NamedTuple

import numpy as np

from camgui.engine.cells import pool_moments
from camgui.engine.models.gaussian import BOTH, Gaussian
from camgui.engine.models.noise import STEP, Noise, measure_noise
from camgui.jit import bare_helper

_SAMPLE = 20_000
_LEAST_COLOUR_FLOOR = (2.0 * STEP) ** 2


class Colour(NamedTuple):
    """Independent Gaussians, one a band, whose evidence adds up. See `statistics.Model`.

    A piece's row holds one Gaussian's row after another.
    """

    mean: np.ndarray
    variance: np.ndarray
    noise: np.ndarray  # a row of the fields of `Noise` for each band
    t_c: float

    @property
    def columns(self) -> int:
        return 8 * len(self.mean)

    def coarser(self, shape: tuple[int, int], side: int) -> "Colour":
        bands = [
            pool_moments(*band, shape, side) for band in zip(self.mean, self.variance, strict=True)
        ]
        mean, variance = np.stack(bands, axis=1)
        return self._replace(mean=mean, variance=variance)

    def add(self, table: np.ndarray, piece: int, start: int, stop: int, area: float) -> None:
        for band in range(len(self.mean)):
            _band(self, band).add(table[:, 8 * band :], piece, start, stop, area)

    def fit(self, table: np.ndarray, piece: int) -> None:
        for band in range(len(self.mean)):
            _band(self, band).fit(table[:, 8 * band :], piece)

    def delta(self, table: np.ndarray, a: int, b: int) -> float:
        total = 0.0
        for band in range(len(self.mean)):
            total += _band(self, band).delta(table[:, 8 * band :], a, b)
        return total + _CHANCE * (len(self.mean) - 1)

    def divergence(self, table: np.ndarray, a: int, b: int) -> float:
        total = 0.0
        for band in range(len(self.mean)):
            total += _band(self, band).divergence(table[:, 8 * band :], a, b)
        return total

    def preference(self, table: np.ndarray, cell: int, a: int, b: int) -> float:
        total = 0.0
        for band in range(len(self.mean)):
            total += _band(self, band).preference(table[:, 8 * band :], cell, a, b)
        return total

    def misfit(self, table: np.ndarray, cell: int, area: float, piece: int) -> float:
        total = 0.0
        for band in range(len(self.mean)):
            total += _band(self, band).misfit(table[:, 8 * band :], cell, area, piece)
        return total - _CHANCE * (len(self.mean) - 1)

    def excess(self, table: np.ndarray, piece: int) -> float:
        return _widest_band(self, table, piece)[1]

    def lean(self, table: np.ndarray, cell: int, piece: int) -> float:
        band = _widest_band(self, table, piece)[0]
        return _band(self, band).lean(table[:, 8 * band :], cell, piece)


# Each further band has two more parameters to fit to chance, which is worth this many nats.
_CHANCE = 2.0


def colour_model(values: np.ndarray, t_c: float) -> Colour:
    """The model of standardised [row, column, band] pixels."""
    height, width, count = values.shape
    flat = values.reshape(-1, count)
    # Bands share their noise (a grey picture has three copies of it), so turn to axes that don't.
    stride = len(flat) // _SAMPLE | 1
    steps = (flat[1::stride] - flat[:-1:stride]).astype(np.float64)
    axes = np.linalg.eigh(steps.T @ steps).eigenvectors.astype(np.float32)
    bands = np.rint(axes.T @ flat.T)
    noises = [measure_noise(band.reshape(height, width)) for band in bands]
    return Colour(bands, np.empty((count, 0), np.float32), np.array(_floored(noises)), t_c)


def _floored(noises: list[Noise]) -> list[Noise]:
    """JPEG smooths and quantises colour until its noise looks like faint blotches.

    So an axis whose noise is not white is taken to have had as much as the last and noisiest.
    """
    *others, loudest = noises
    power = loudest.variance / loudest.weight
    return [
        noise._replace(floor=max(power * noise.weight - noise.variance, _LEAST_COLOUR_FLOOR))
        if noise.white <= max(noise.variance / 2, noise.floor)
        else noise
        for noise in others
    ] + [loudest]


@bare_helper
def _band(model: Colour, band: int) -> Gaussian:
    row = model.noise[band]
    noise = Noise(row[0], row[1], row[2], row[3], row[4])
    return Gaussian(model.mean[band], model.variance[band], noise, model.t_c, int(BOTH), bool(0))


@bare_helper
def _widest_band(model: Colour, table: np.ndarray, piece: int) -> tuple[int, float]:
    widest, most = 0, 0.0
    for band in range(len(model.mean)):
        excess = _band(model, band).excess(table[:, 8 * band :], piece)
        if excess > most:
            widest, most = band, excess
    return widest, most
