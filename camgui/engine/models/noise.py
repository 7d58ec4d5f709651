"""What an image says about itself: its quantisation step, its noise and their grain."""

from typing import NamedTuple

import numpy as np

STEP = 16
"""One quantisation step, in the units that the engine works in."""

# Flat regions would otherwise have no variance, and infinite evidence.
_FLOOR = STEP**2 / 4
_LAGS = np.array([1, 2, 4, 8, 16])
_LINES = 1600
# A line with a squared step this many times the usual one crosses an edge.
_EDGE = 12.0
# How far a variogram strays by chance.
_CHANCE = 0.06
# Gives white noise a weight of 1 and ultrasound about 0.45.
_TEMPER = 0.88
# When the lag doubles, a variogram that has levelled off rises by less than the first of these.
# Real structure makes it rise by more than the second.
_LEVEL, _RISING = 1.12, 1.3
# Grain is alike everywhere, and its evenness is above the second of these. That of a busy scene is
# below the first.
_PATCHY, _EVEN = 0.62, 0.74


class Noise(NamedTuple):
    """The variation that is not structure, and what it makes of one pixel's word.

    `variance` is that of nearby pixels, and `white` the part that even neighbours do not share.
    `floor` is added to every piece's variance. A pixel counts for `weight` in whether two pieces
    differ, and for `edge_weight` in where their border lies.
    """

    variance: float
    white: float
    floor: float
    weight: float
    edge_weight: float


def standardise(pixels: np.ndarray) -> np.ndarray:
    """Whole float32 numbers, `STEP` to a grey level, that are the same after any rescaling."""
    exact = np.float32 if pixels.dtype.kind != "f" and pixels.itemsize <= 2 else np.float64
    low, high = float(pixels.min()), float(pixels.max())
    if low == high:
        return np.zeros(pixels.shape, np.float32)
    values = np.subtract(pixels, low, dtype=exact, order="C")
    gaps = np.diff(np.sort(values.ravel()[:: values.size // 4096 | 1]))
    # An image of a few levels is a drawing, not a coarsely quantised measurement.
    step = float(
        np.clip(gaps[gaps > 0].min(initial=np.inf), (high - low) / 2**16, (high - low) / 32)
    )
    values *= STEP / step
    if pixels.dtype.kind == "f" or step != 1:
        np.rint(values, out=values)
    return values.astype(np.float32, copy=False)


def measure_noise(values: np.ndarray) -> Noise:
    """Read the noise from the variogram: how much pixels differ, by the distance between them.

    The more that pixels two apart differ than neighbours do, the less each one counts. If the
    variogram then levels off, and the variation is even, it is all grain, and a whole grain counts
    as one pixel. If it goes on rising, there is structure at every scale, which is not discounted.
    """
    across, down = _variogram(values, 1), _variogram(values, 0)
    if across is None or down is None:
        return Noise(_FLOOR, _FLOOR, _FLOOR, 1.0, 1.0)
    variogram, evenness = np.array([across[0], down[0]]), (across[1] + down[1]) / 2
    rise = variogram[:, 1:] / variogram[:, :-1]
    # Stripes correlate in one direction alone, so the other one tells of the noise.
    edge_weight = float(np.clip(rise[:, 0].min() / (1 + _CHANCE), 1, 4) ** -_TEMPER)
    mean_rise = np.sqrt(rise.prod(axis=0))
    level = int(np.maximum(mean_rise, _LEVEL).argmin())
    levelled = np.interp(mean_rise[level], (_LEVEL, _RISING), (1, 0))
    grainy = float(levelled * np.interp(evenness, (_PATCHY, _EVEN), (0, 1)))
    weight = edge_weight ** (1 - grainy) / _grain_area(variogram, level) ** grainy
    near, next_nearest, far = variogram.min(axis=0)[:3].tolist()
    white = max(2 * near - next_nearest, _FLOOR)
    return Noise(max(far, _FLOOR), white, _FLOOR, min(weight, edge_weight), edge_weight)


def _grain_area(variogram: np.ndarray, level: int) -> float:
    """The sum of a pixel's correlations with all others, given where the variogram levels off."""
    sill = variogram[:, level : level + 2].mean(axis=1, keepdims=True)
    correlations = np.maximum(1 - variogram / (sill * (1 - _CHANCE)), 0)
    correlations[:, level:] = 0
    lags = np.arange(1, _LAGS[-1])
    return float(np.prod([1 + 2 * np.interp(lags, _LAGS, row).sum() for row in correlations]))


def _variogram(values: np.ndarray, axis: int) -> tuple[np.ndarray, float] | None:
    """Half the squared difference at each lag, on short lines that are neither flat nor edges.

    Also their evenness: the geometric over the arithmetic mean of their roughness.
    """
    lines = _sample_lines(values, axis)
    steps = np.square(lines[1:] - lines[:-1])
    varied = 4 * (steps > 0).sum(axis=0) > len(steps)
    if varied.sum() <= 0.05 * len(varied):
        return None
    usual = _robust_mean(steps[::8].compress(varied, axis=1).ravel())
    clear = varied & (steps.max(axis=0) <= _EDGE * usual + STEP**2)
    if 4 * clear.sum() < varied.sum():  # a pattern so fine that it hides any grain
        return usual.repeat(len(_LAGS)) / 2, 0.0
    squares = np.square(np.hstack([lines[_LAGS] - lines[0], lines[-1 - _LAGS] - lines[-1]]))
    roughness = steps.sum(axis=0)[clear]
    evenness = float(np.exp(np.log(roughness).mean()) / roughness.mean())
    return _robust_mean(squares.compress(np.tile(clear, 2), axis=1))[:, 0] / 2, evenness


def _sample_lines(values: np.ndarray, axis: int) -> np.ndarray:
    """Lines as long as the longest lag, one in each column, spread evenly over the image."""
    length, breadth = values.shape[axis], values.shape[1 - axis]
    along, aside = (1, length) if axis else (breadth, 1)
    room = length - _LAGS[-1]
    turn = np.arange(min(_LINES, max(room, 0) * breadth))
    golden = (turn * 0.618034 % 1 * room).astype(int)
    starts = turn * breadth // max(len(turn), 1) * aside + golden * along
    return values.take(starts + along * np.arange(_LAGS[-1] + 1)[:, None])


def _robust_mean(squares: np.ndarray) -> np.ndarray:
    """Along the last axis. Squares are capped at twice the mean, which costs a Gaussian's 26%."""
    mean = squares.mean(axis=-1, keepdims=True)
    for _ in range(5):
        capped = np.minimum(squares, 2 * mean + STEP**2)
        mean = capped.sum(axis=-1, keepdims=True) / (0.742 * squares.shape[-1])
    return mean + STEP**2 / 12
