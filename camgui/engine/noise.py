"""What an image says about itself: its quantisation step, its noise and their correlation."""

from typing import NamedTuple

import numpy as np

from camgui.jit import bare_kernel

STEP = 16
"""One quantisation step, in the units that the engine works in."""

_BLOCK = 8
_BLOCKS_ACROSS = 20
# Gives white noise a weight of 1 and ultrasound about 0.5.
_TEMPER = 0.7


class Noise(NamedTuple):
    """The typical variance of a pixel about its neighbours, and what one pixel's word is worth."""

    variance: float
    weight: float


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
    """Medians over sample blocks, so that edges and flat margins have no say.

    In white noise, pixels two apart differ no more than neighbours do. The more that they do,
    the more the pixels repeat each other, and the less each one counts.
    """
    across = [max(1, min(size // _BLOCK, _BLOCKS_ACROSS)) for size in values.shape]
    squares = np.zeros((4, *across))
    _difference_squares(values, squares)
    squares = squares.reshape(2, 2, -1)
    varied = squares[:, :, squares.min(axis=(0, 1)) > 0]
    blocks = varied.shape[2]
    if blocks < 0.05 * squares.shape[2]:
        return Noise(0.0, 1.0)
    near, far = varied
    # Stripes correlate in one direction alone, so the other one tells of the noise.
    ratio = np.sort(far / near)[:, blocks // 2].min()
    variance = np.sort(near)[:, blocks // 2].min() / 2
    chance = 1 + 0.6 / np.sqrt(blocks)
    return Noise(float(variance), float(np.clip(ratio / chance, 1, 4) ** -_TEMPER))


@bare_kernel
def _difference_squares(values: np.ndarray, squares: np.ndarray) -> None:
    """Each block's mean squared difference: one right, one down, two right, two down."""
    height, width = values.shape
    rows, columns = min(_BLOCK, height - 2), min(_BLOCK, width - 2)
    for i in range(squares.shape[1]):
        top = i * (height - 2 - rows) // max(squares.shape[1] - 1, 1)
        for j in range(squares.shape[2]):
            left = j * (width - 2 - columns) // max(squares.shape[2] - 1, 1)
            for kind in range(4):
                lag = 1 + kind // 2
                down = lag * (kind % 2)
                total, differing = 0.0, 0
                for y in range(top, top + rows):
                    here, there = values[y, left:], values[y + down, left + lag - down :]
                    for x in range(columns):
                        total += (here[x] - there[x]) ** 2
                        differing += here[x] != there[x]
                # A block that is mostly flat holds an edge, not noise.
                if 3 * differing > max(rows, 0) * columns > 0:
                    squares[kind, i, j] = total / (rows * columns)
