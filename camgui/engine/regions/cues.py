"""What tells regions apart: edges along the borders, and histograms of colour and texture."""

from typing import NamedTuple

import cv2
import numpy as np

from camgui.engine.jigsaw import Jigsaw

# Cues are measured on a picture of at most this many pixels, as regions are large things.
_WORKING_AREA = 250_000
_BINS = 16


class Cues(NamedTuple):
    """The edge strength of each pixel of the working picture, and its bin in each histogram."""

    edge: np.ndarray
    bins: list[np.ndarray]


def picture_cues(jigsaw: Jigsaw) -> Cues:
    lab = _lab(jigsaw)
    gradient = _steepness(lab * np.array([1, 3, 3], np.float32), 1)
    across, down = _slopes(lab[..., 0], 0.7)
    roughness = np.hypot(across, down)
    texture = _steepness(np.log(_blur(roughness, 1.5) + 8), 3)
    edge = gradient / (_blur(gradient, 8) + 0.5 * gradient.mean() + 1e-6)
    edge += 0.25 * texture / (texture.mean() + 1e-6)
    direction = np.rint(np.arctan2(down, across) * (4 / np.pi)).astype(int) % 4
    strength = np.clip(np.log2(roughness / 8 + 1) * 0.9, 0, 3).astype(int)
    return Cues(edge, [*(_binned(lab[..., i]) for i in range(3)), 4 * strength + direction])


def _lab(jigsaw: Jigsaw) -> np.ndarray:
    pixels = jigsaw.pixels if jigsaw.pixels.shape[2:] == (3,) else jigsaw.brightness
    low, high = float(pixels.min()), float(pixels.max())
    levels = np.rint((pixels - low) * (255 / (high - low or 1))).astype(np.uint8)
    height, width = jigsaw.labels.shape
    shrink = min(1, (_WORKING_AREA / (height * width)) ** 0.5)
    size = max(round(width * shrink), 1), max(round(height * shrink), 1)
    small = cv2.resize(levels, size, interpolation=cv2.INTER_AREA)
    rgb = small if small.ndim == 3 else np.dstack([small] * 3)
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).astype(np.float32)


def _blur(values: np.ndarray, deviation: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), deviation)


def _slopes(values: np.ndarray, deviation: float) -> tuple[np.ndarray, np.ndarray]:
    smooth = _blur(values, deviation)
    return cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)


def _steepness(values: np.ndarray, deviation: float) -> np.ndarray:
    across, down = _slopes(values, deviation)
    return np.sqrt(np.atleast_3d(across * across + down * down).sum(axis=2))


def _binned(band: np.ndarray) -> np.ndarray:
    low, high = np.percentile(band[::3, ::3], [1, 99])
    return np.clip((band - low) / max(high - low, _BINS) * _BINS, 0, _BINS - 1).astype(int)
