"""What tells regions apart: edges along the borders, and histograms of colour and texture."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.engine.threads import together

# Cues are measured on a picture of at most this many pixels, as regions are large things.
_WORKING_AREA = 160_000
_BINS = 16
_PALETTE, _PALETTE_SAMPLE = 32, 2000
# A difference of hue says more than an equal one of lightness, which shadows change.
_LAB_WEIGHTS = np.array([1, 3, 3], np.float32)

CLASS_COUNTS = (_PALETTE, _BINS, _BINS, _BINS)


class Cues(NamedTuple):
    """For each pixel of the working picture: two kinds of edge, and four kinds of class.

    `edges` says how fast the colour changes, against its surroundings, and how fast the local mix
    of colours does. `classes` are of a palette, of lightness, of red against green and of texture.
    """

    edges: np.ndarray
    classes: list[np.ndarray]


def picture_cues(jigsaw: Jigsaw) -> Cues:
    lab = _lab(jigsaw)
    (palette, mixing), (steepness, *others) = together(lambda: _mix(lab), lambda: _fine_cues(lab))
    return Cues(np.dstack([steepness, mixing]), [palette, *others])


def _mix(lab: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's colour in a palette, and how fast the local mix of those colours changes."""
    coarse, (height, width) = _nearest_of_palette(_blur(lab, 1)[::2, ::2]), lab.shape[:2]
    mix = np.sqrt(_blur(np.eye(_PALETTE, dtype=np.float32).take(coarse, axis=0), 2.5) + 0.01)
    across, down = (cv2.Sobel(mix, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    palette = coarse.repeat(2, axis=0).repeat(2, axis=1)[:height, :width]
    return palette, cv2.resize(_length(across, down), (width, height))


def _fine_cues(lab: np.ndarray) -> list[np.ndarray]:
    """The steepness against its surroundings, and the classes of lightness, redness and texture."""
    steepness = _length(*_slopes(lab, 1))
    steepness /= _blur(steepness, 8) + 0.5 * steepness.mean() + 1e-6
    across, down = _slopes(lab[..., 0], 0.7)
    direction = np.rint(np.arctan2(down, across) * (4 / np.pi)).astype(int) & 3
    roughness = np.clip(np.log2(_length(across, down) / 8 + 1) * 0.9, 0, 3).astype(int)
    redness = _binned(_blur(lab[..., 1], 1)) if lab.shape[2] > 1 else np.zeros_like(direction)
    return [steepness, _binned(lab[..., 0]), redness, 4 * roughness + direction]


def _lab(jigsaw: Jigsaw) -> np.ndarray:
    """The working picture in weighted Lab. A grey one has lightness alone."""
    pixels = jigsaw.pixels if jigsaw.pixels.shape[2:] == (3,) else jigsaw.brightness
    low, high = float(pixels.min()), float(pixels.max())
    levels = np.subtract(pixels, low, dtype=np.result_type(pixels, np.float32))
    levels *= 255 / (high - low or 1)
    height, width = jigsaw.labels.shape
    shrink = math.ceil((height * width / _WORKING_AREA) ** 0.5)
    size = max(width // shrink, 1), max(height // shrink, 1)
    small = cv2.resize(
        np.rint(levels, out=levels).astype(np.uint8), size, interpolation=cv2.INTER_AREA
    )
    rgb = small if small.ndim == 3 else np.dstack([small] * 3)
    bands = 3 if small.ndim == 3 else 1
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)[..., :bands] * _LAB_WEIGHTS[:bands]


def _blur(values: np.ndarray, deviation: float) -> np.ndarray:
    side = 2 * round(2.5 * deviation) + 1
    return cv2.GaussianBlur(values, (side, side), deviation)


def _slopes(values: np.ndarray, deviation: float) -> tuple[np.ndarray, np.ndarray]:
    smooth = _blur(values, deviation)
    return cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)


def _length(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Of the gradient, over all bands."""
    return np.sqrt(sum(np.einsum("ijk,ijk->ij", *np.atleast_3d(it, it)) for it in (across, down)))


def _nearest_of_palette(lab: np.ndarray) -> np.ndarray:
    """Each pixel's class by k-means, which starts from colours that lie far apart."""

    def nearest(points: np.ndarray) -> np.ndarray:
        return (points.dot(-2 * centres.T) + np.square(centres).sum(axis=1)).argmin(axis=1)

    colours = lab.reshape(lab.shape[0] * lab.shape[1], -1)
    sample = colours[:: len(colours) // _PALETTE_SAMPLE | 1]
    centres, distance = (
        np.empty_like(sample, shape=(_PALETTE, sample.shape[1])),
        np.full(len(sample), 1e9),
    )
    for centre, share in zip(centres, np.arange(1, _PALETTE + 1) * 0.618034 % 1, strict=True):
        centre[:] = sample[np.searchsorted(distance.cumsum(), 0.999 * share * distance.sum())]
        distance = np.minimum(distance, np.square(sample - centre).sum(axis=1))
    for _ in range(6):
        members = (nearest(sample) == np.arange(_PALETTE)[:, None]).astype(np.float32)
        centres = (members @ sample + centres) / (members.sum(axis=1, keepdims=True) + 1)
    return nearest(colours).reshape(lab.shape[:2])


def _binned(band: np.ndarray) -> np.ndarray:
    low, high = np.percentile(band[::3, ::3], [1, 99])
    return np.clip((band - low) / max(high - low, 3 * _BINS) * _BINS, 0, _BINS - 1).astype(int)
