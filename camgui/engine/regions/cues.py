"""What tells regions apart: edges along the borders, and histograms of colour and texture."""

from typing import NamedTuple

import cv2
import numpy as np

from camgui.engine.jigsaw import Jigsaw

# Cues are measured on a picture of at most this many pixels, as regions are large things.
_WORKING_AREA = 250_000
_BINS = 16
_PALETTE, _PALETTE_SAMPLE = 32, 4000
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
    lab = _lab(jigsaw) * _LAB_WEIGHTS
    palette = _nearest_of_palette(_blur(lab, 1))
    mix = np.sqrt(_blur(np.eye(_PALETTE, dtype=np.float32)[palette[::2, ::2]], 2.5) + 0.01)
    across, down = _slopes(lab[..., 0], 0.7)
    roughness = np.hypot(across, down)
    steepness = _steepness(lab, 1)
    edges = [
        steepness / (_blur(steepness, 8) + 0.5 * steepness.mean() + 1e-6),
        cv2.resize(_steepness(mix, 0.5), palette.shape[::-1]),
    ]
    direction = np.rint(np.arctan2(down, across) * (4 / np.pi)).astype(int) % 4
    texture = 4 * np.clip(np.log2(roughness / 8 + 1) * 0.9, 0, 3).astype(int) + direction
    lightness, redness = _binned(lab[..., 0]), _binned(_blur(lab[..., 1], 1))
    return Cues(np.dstack(edges), [palette, lightness, redness, texture])


def _lab(jigsaw: Jigsaw) -> np.ndarray:
    pixels = jigsaw.pixels if jigsaw.pixels.shape[2:] == (3,) else jigsaw.brightness
    low, high = float(pixels.min()), float(pixels.max())
    levels = np.subtract(pixels, low, dtype=np.result_type(pixels, np.float32))
    levels *= 255 / (high - low or 1)
    height, width = jigsaw.labels.shape
    shrink = min(1, (_WORKING_AREA / (height * width)) ** 0.5)
    size = max(round(width * shrink), 1), max(round(height * shrink), 1)
    small = cv2.resize(
        np.rint(levels, out=levels).astype(np.uint8), size, interpolation=cv2.INTER_AREA
    )
    rgb = small if small.ndim == 3 else np.dstack([small] * 3)
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).astype(np.float32)


def _blur(values: np.ndarray, deviation: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), deviation)


def _slopes(values: np.ndarray, deviation: float) -> tuple[np.ndarray, np.ndarray]:
    smooth = _blur(values, deviation)
    return cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)


def _steepness(values: np.ndarray, deviation: float) -> np.ndarray:
    across, down = _slopes(values, deviation)
    squares = np.atleast_3d(across * across + down * down)
    return np.sqrt(squares @ np.ones(squares.shape[2], np.float32))


def _nearest_of_palette(lab: np.ndarray) -> np.ndarray:
    """Each pixel's class by k-means, which starts from colours that lie far apart."""

    def nearest(points: np.ndarray) -> np.ndarray:
        return (points @ (-2 * centres.T) + np.square(centres).sum(axis=1)).argmin(axis=1)

    colours = lab.reshape(-1, 3)
    sample = colours[:: len(colours) // _PALETTE_SAMPLE | 1]
    centres, distance = np.empty((_PALETTE, 3), np.float32), np.full(len(sample), 1e9)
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
