"""A frame at several resolutions, sampled on log-polar grids."""

import copy
import math

import cv2
import numpy as np

from camgui.outline.guided.grid import ANGLES, RINGS, PolarGrid
from camgui.outline.shapes.geometry import Point

LARGEST_SIDE = 424  # the network was trained on pictures of about 300 pixels a side
LEAST_REACH = 40  # pixels from a grid's centre to its edge, below which a finer octave is used

CALM_BLUR = 0.005  # of the side

_DETAIL = np.array([[0, -1, 0], [-1, 4, -1], [0, -1, 0]], np.float32) / 4


class Pyramid:
    """A frame's brightness, halved again and again until it is small. Any thread may read it."""

    def __init__(self, brightness: np.ndarray) -> None:
        self.shape = (brightness.shape[0], brightness.shape[1])
        self.side = math.sqrt(brightness.size)
        native = brightness.dtype in (np.uint8, np.uint16, np.float32)
        self._octaves = [brightness if native else brightness.astype(np.float32)]
        while self._octaves[-1].size > LARGEST_SIDE**2 and min(self._octaves[-1].shape) > 1:
            self._octaves.append(_halved(self._octaves[-1]))
        smallest = self._octaves[-1]
        ranked = np.sort(smallest.ravel()[::7])
        low, high = ranked[len(ranked) // 500], ranked[-1 - len(ranked) // 500]
        if low == high:  # a small mark on a flat ground
            low, high = smallest.min(), smallest.max()
        self._black, self._range = float(low), float(high) - float(low) or 1.0

    def closer(self) -> "Pyramid | None":
        """The picture as if it were a quarter as wide, unless that would show no more detail."""
        if len(self._octaves) < 3:
            return None
        closer = copy.copy(self)
        closer._octaves, closer.side = self._octaves[:-2], self.side / 4
        return closer

    def calm_point(self, point: Point) -> Point:
        """The nearby place, downhill from any edges, to which all the points about it lead."""
        octave = len(self._octaves) - 1
        step = 2**octave
        blur = max(CALM_BLUR * self.side / step, 1)
        crop, left, top = self._crop(*point, 10 * blur * step, octave)
        slopes = [
            cv2.Sobel(cv2.GaussianBlur(crop, (0, 0), blur / 2), -1, *order) ** 2
            for order in ((1, 0), (0, 1))
        ]
        edges = np.pad(
            cv2.GaussianBlur(slopes[0] + slopes[1], (0, 0), blur), 1, constant_values=np.inf
        )
        column = int(np.clip((point[0] + 0.5 - left) // step, 0, crop.shape[1] - 1))
        row = int(np.clip((point[1] + 0.5 - top) // step, 0, crop.shape[0] - 1))
        for _ in range(int(4 * blur)):
            around = edges[row : row + 3, column : column + 3]
            if around.min() >= around[1, 1]:
                break
            down, right = divmod(int(around.argmin()), 3)
            row, column = row + down - 1, column + right - 1
        return left + (column + 0.5) * step - 0.5, top + (row + 0.5) * step - 0.5

    def sample(self, grid: PolarGrid) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Brightness from 0 to 1, its roughness, and whether each sample is in the frame."""
        octave = int(np.clip(math.log2(grid.outer / LEAST_REACH), 0, len(self._octaves) - 1))
        crop, left, top = self._crop(grid.x, grid.y, grid.outer, octave)
        bands = cv2.merge([crop, np.abs(cv2.filter2D(crop, -1, _DETAIL))])
        xs, ys = grid.points
        # Wide rings read a coarser copy, so that speckle does not alias.
        spacing = grid.rings.radii * (2 * np.pi / ANGLES / 2**octave)
        levels = np.clip(np.log2(spacing) + 0.4, 0, 4).astype(int)
        seen = np.empty((ANGLES, RINGS, 2), np.float32)
        for level in range(levels[-1] + 1):
            if level:
                bands = _halved(bands)
            first, last = np.searchsorted(levels, (level, level + 1))
            if first < last:
                scale = 0.5 ** (octave + level)
                seen[:, first:last] = cv2.remap(
                    bands,
                    (xs[:, first:last] + (0.5 - left)) * scale - 0.5,
                    (ys[:, first:last] + (0.5 - top)) * scale - 0.5,
                    cv2.INTER_LINEAR,
                    borderMode=cv2.BORDER_REPLICATE,
                )
        height, width = self.shape
        visible = (xs >= -0.5) & (xs <= width - 0.5) & (ys >= -0.5) & (ys <= height - 0.5)
        brightness, roughness = cv2.split(seen)
        return brightness, roughness, visible.astype(np.float32)

    def _crop(self, x: float, y: float, reach: float, octave: int) -> tuple[np.ndarray, int, int]:
        """Brightness from 0 to 1 about a point, and the frame's left and top of the crop."""
        pixels, step = self._octaves[octave], 2**octave
        # Corners on multiples of 16 keep the coarser copies the same as the point moves.
        (left, right), (top, bottom) = (
            (
                min(max(int((centre - reach) / step) - 1, 0), length - 1) // 16 * 16,
                max(int((centre + reach) / step), 0) // 16 * 16 + 32,
            )
            for centre, length in ((x, pixels.shape[1]), (y, pixels.shape[0]))
        )
        crop = pixels[top:bottom, left:right].astype(np.float32)
        crop -= self._black
        crop /= self._range
        return crop.clip(0, 1.25, out=crop), left * step, top * step


def _halved(pixels: np.ndarray) -> np.ndarray:
    """The means of blocks of two by two."""
    height, width = (max(side // 2, 1) for side in pixels.shape[:2])
    # Halving linearly averages the same four pixels as by area, and is quicker for two bands.
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height))
