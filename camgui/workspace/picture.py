"""A frame made ready to draw at any zoom."""

from dataclasses import dataclass

import numpy as np

from camgui.io.scan import Scan

_SMALLEST_LEVEL = 400


@dataclass(frozen=True, eq=False)
class Picture:
    """`levels[k]` is the frame shrunk 2^k times: 8-bit grey, 16-bit grey or 8-bit RGB."""

    levels: tuple[np.ndarray, ...]
    aspect: float  # a pixel's height over its width

    @classmethod
    def of(cls, pixels: np.ndarray, aspect: float = 1.0) -> "Picture":
        import cv2

        levels = [pixels if pixels.dtype == np.uint8 else _stretched(pixels)]
        while max((size := levels[-1].shape)[:2]) > _SMALLEST_LEVEL:
            even = cv2.copyMakeBorder(
                levels[-1], 0, size[0] % 2, 0, size[1] % 2, cv2.BORDER_REPLICATE
            )
            levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return cls(tuple(levels), aspect)

    @property
    def shape(self) -> tuple[int, int]:
        return self.levels[0].shape[0], self.levels[0].shape[1]

    @property
    def eight_bit(self) -> np.ndarray:
        full = self.levels[0]
        return full if full.dtype == np.uint8 else (full >> 8).astype(np.uint8)


def without_banner(scan: Scan, pixels: np.ndarray) -> np.ndarray:
    """Blank the rows above the tissue, where scanners print the patient's details."""
    if not (scan.tissue_box and scan.tissue_box[1]):
        return pixels
    blanked = pixels.copy()
    blanked[: scan.tissue_box[1]] = pixels.min()
    return blanked


def _stretched(pixels: np.ndarray) -> np.ndarray:
    finite = pixels[np.isfinite(pixels)] if pixels.dtype.kind == "f" else pixels
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    scaled = (pixels - low) * (65535 / ((high - low) or 1.0))
    return np.nan_to_num(scaled, copy=False, posinf=65535, neginf=0).round().astype(np.uint16)
