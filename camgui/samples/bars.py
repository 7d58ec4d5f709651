"""The scene of the paper's Figure 4: bars and gaps that narrow to one pixel, in noise."""

import numpy as np

_WIDTHS = (1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 10, 13, 16)
_SIDE, _MARGIN = 256, 32


def bar_scene(seed: int = 0, snr: float = 8) -> tuple[np.ndarray, np.ndarray]:
    """8-bit pixels and true labels: bars of level 144 on 112, each as wide as its gap."""
    rng = np.random.default_rng(seed)
    truth = np.zeros((_SIDE, _SIDE), np.int32)
    left = _MARGIN + int(rng.integers(16))
    for bar, width in enumerate(_WIDTHS, 1):
        truth[_MARGIN:-_MARGIN, left : left + width] = bar
        left += 2 * width
    levels = 112 + 32 * ((truth > 0) + rng.standard_normal(truth.shape) / snr)
    return np.clip(np.rint(levels), 0, 255).astype(np.uint8), truth
