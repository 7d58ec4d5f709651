"""How rough an image is, which is what its edges and corners must stand out from."""

import math
from typing import NamedTuple

import numpy as np

_ROUNDING = 12**-0.5  # the deviation that quantisation adds
_QUIET_IN_WHITE_NOISE = 0.0108  # of variance 1
# In quantisation steps. Anything fainter is JPEG's blocks, or banding.
_FAINTEST = 2.5
_LEAST_BUSY = 4.0**2
_OVER_USUAL = 16.0


class Levels(NamedTuple):
    """Quantiles of the gradients' energy, in quantisation steps squared. A glint moves none."""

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


def levels_of(covariance: np.ndarray) -> Levels:
    """From a sample of the gradients' covariance."""
    step = 1 + math.isqrt(covariance[0].size) // 128
    xx, xy, yy = covariance[:, ::step, ::step].astype(float)
    energy = xx + yy
    calmest = (energy / 2 - np.hypot((xx - yy) / 2, xy))[energy > 0]  # blank margins have no say
    quiet = max(float(np.quantile(calmest, 0.2)), 0.0) if calmest.size else 0.0
    usual, busy = np.quantile(energy, (0.5, 0.8)).tolist()
    return Levels(quiet, usual, max(busy, _LEAST_BUSY))
