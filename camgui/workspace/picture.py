"""A frame made ready to draw at any zoom."""

from dataclasses import dataclass

import numpy as np

_SMALLEST_LEVEL = 400


@dataclass(frozen=True, eq=False)
class Picture:
    """`levels[k]` is the frame shrunk 2^k times: 8-bit grey, 16-bit grey or 8-bit RGB."""

    levels: tuple[np.ndarray, ...]
    aspect: float  # a pixel's height over its width

    @classmethod
    def of(cls, pixels: np.ndarray, aspect: float = 1.0) -> "Picture":
        levels = [pixels if pixels.dtype == np.uint8 else _stretched(pixels)]
        while max(levels[-1].shape[:2]) > _SMALLEST_LEVEL:
            levels.append(_halved(levels[-1]))
        return cls(tuple(levels), aspect)

    @property
    def shape(self) -> tuple[int, int]:
        return self.levels[0].shape[0], self.levels[0].shape[1]


def _stretched(pixels: np.ndarray) -> np.ndarray:
    finite = pixels[np.isfinite(pixels)] if pixels.dtype.kind == "f" else pixels
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    scaled = (pixels - low) * (65535 / ((high - low) or 1.0))
    return np.nan_to_num(scaled, copy=False, posinf=65535, neginf=0).round().astype(np.uint16)


def _halved(level: np.ndarray) -> np.ndarray:
    height, width = level.shape[:2]
    padding = [(0, height % 2), (0, width % 2), (0, 0)][: level.ndim]
    even = np.pad(level, padding, mode="edge")
    rows = np.add(even[::2], even[1::2], dtype=np.uint32)
    return ((rows[:, ::2] + rows[:, 1::2] + 2) >> 2).astype(level.dtype)
