"""The image as the corner detector reads it: bands of brightness and colour, and their noise."""

import math
from typing import NamedTuple

import numpy as np

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.engine.pixels import frozen_copy

_CHROMA = 0.5  # what a step in colour is worth beside one in brightness
_FEWEST_LEVELS = 32  # an image of fewer is a drawing, not a coarse measurement
_FEWEST_GAPS = 4
_FINEST = 1e-6  # of the range: what float32 can hold
_SAMPLES = 4096

_ROUNDING = 12**-0.5  # the deviation that quantisation adds
_QUIET_IN_WHITE_NOISE = 0.0108  # of variance 1
# In quantisation steps. Anything fainter is JPEG's blocks, or banding.
_FAINTEST = 2.5
_LEAST_BUSY = 4.0**2
_OVER_USUAL = 16.0


def bands_of(jigsaw: Jigsaw) -> tuple[np.ndarray, float]:
    """The image as float32 [band, row, column], and its quantisation step, which is their unit.

    The first band is brightness. Any others are colour.
    """
    pixels, brightness = jigsaw.pixels, jigsaw.brightness
    colours = []
    if pixels.ndim == 3 and any(_has_colour(pixels[::step]) for step in (32, 1)):
        # Brightness already holds most of green.
        colours = [0, 2] if pixels.shape[2] == 3 else list(range(pixels.shape[2]))
    bands = np.empty((1 + len(colours), *brightness.shape), np.float32)
    low, level = float(pixels.min()), _quantisation_step(pixels)
    exact = np.promote_types(brightness.dtype, np.float32)
    bands[0] = np.subtract(brightness, low, dtype=exact) / level
    for band, colour in enumerate(colours, 1):
        bands[band] = np.subtract(pixels[..., colour], brightness, dtype=exact) * (_CHROMA / level)
    return bands, level


def _has_colour(rows: np.ndarray) -> bool:
    return bool((rows[..., 1:] != rows[..., :-1]).any())


def colour_labels(jigsaw: Jigsaw, colours: np.ndarray) -> np.ndarray:
    """Pieces that hold the edges of the bands after brightness.

    A jigsaw that was cut by brightness lacks those, so the colours get one of their own. Half the
    resolution is enough for it, and is all that most files store.
    """
    import cv2

    if jigsaw.model == "colour":
        return jigsaw.labels
    height, width = jigsaw.labels.shape
    even = np.pad(colours, ((0, 0), (0, height % 2), (0, width % 2)), mode="edge")
    small = [cv2.resize(band, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for band in even]
    labels = as_jigsaw(np.dstack(small), "colour").labels
    return frozen_copy(labels.repeat(2, axis=0).repeat(2, axis=1)[:height, :width])


def _quantisation_step(pixels: np.ndarray) -> float:
    """The least gap between grey levels, if it recurs. A drawing's few levels are exact."""
    span = float(pixels.max()) - float(pixels.min())
    gaps = np.diff(np.unique(pixels.ravel()[:: pixels.size // _SAMPLES | 1]).astype(float))
    gap = float(gaps.min(initial=span))
    recurs = np.count_nonzero(gaps < 1.5 * gap) >= _FEWEST_GAPS
    return max(min(gap, span / _FEWEST_LEVELS) * recurs, span * _FINEST) or 1.0


class Levels(NamedTuple):
    """How rough an image is: quantiles of its gradients' energy, in quantisation steps squared.

    They are quantiles so that a few very bright pixels do not change them.
    """

    quiet: float  # the 20th percentile, in each place's calmest direction, so edges do not count
    usual: float  # the median
    busy: float  # the 80th percentile

    @property
    def noise(self) -> float:
        """The deviation of white noise that is as rough as the quiet part. Grain adds to it."""
        return max(math.sqrt(self.quiet / _QUIET_IN_WHITE_NOISE), _ROUNDING)

    @property
    def faintest(self) -> float:
        """The least step that shows beside the image's other edges. In a drawing, any does."""
        return max(math.sqrt(min(self.busy, _OVER_USUAL * self.usual)), _FAINTEST)


def energies(tensor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradients' whole energy at each place, and that in the calmest direction."""
    xx, xy, yy = tensor
    return xx + yy, (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)


def levels_of(tensor: np.ndarray) -> Levels:
    """The levels of an image, from a sample of its structure tensor."""
    step = 1 + math.isqrt(tensor[0].size) // 128
    energy, calmest = energies(tensor[:, ::step, ::step].astype(float))
    calmest = calmest[energy > 0]  # blank margins have no say
    quiet = max(float(np.quantile(calmest, 0.2)), 0.0) if calmest.size else 0.0
    usual, busy = np.quantile(energy, (0.5, 0.8)).tolist()
    return Levels(quiet, usual, max(busy, _LEAST_BUSY))
