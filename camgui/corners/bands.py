"""The image as the corner detector reads it: brightness and colour."""

import numpy as np

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.engine.pixels import frozen_copy

_CHROMA = 0.5  # what a step in colour is worth beside one in brightness
_FEWEST_LEVELS = 32  # an image of fewer is a drawing, not a coarse measurement
_FEWEST_GAPS = 4
_FINEST = 1e-6  # of the range: what float32 can hold
_SAMPLES = 4096


def bands_of(jigsaw: Jigsaw) -> tuple[np.ndarray, float]:
    """[band, row, column] in float32, and what 1 is in the image's own units.

    The unit is the image's quantisation step. The first band is brightness.
    """
    pixels, brightness = jigsaw.pixels, jigsaw.brightness
    colours = []
    if pixels.ndim == 3 and (pixels[..., 1:] != pixels[..., :-1]).any():
        # Brightness already holds most of green.
        colours = [0, 2] if pixels.shape[2] == 3 else list(range(pixels.shape[2]))
    bands = np.empty((1 + len(colours), *brightness.shape), np.float32)
    low, level = float(pixels.min()), _quantisation_step(pixels)
    exact = np.promote_types(brightness.dtype, np.float32)
    bands[0] = np.subtract(brightness, low, dtype=exact) / level
    for band, colour in enumerate(colours, 1):
        bands[band] = np.subtract(pixels[..., colour], brightness, dtype=exact) * (_CHROMA / level)
    return bands, level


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
