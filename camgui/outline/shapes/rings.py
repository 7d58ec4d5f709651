"""The rings of a log-polar grid, on which both tracing methods look at a target."""

import functools
import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Rings:
    """`count` rings that grow geometrically from the radius `inner` to the radius `outer`."""

    inner: float
    outer: float
    count: int

    @property
    def growth(self) -> float:
        """The log of the ratio of one ring's radius to the last's."""
        return math.log(self.outer / self.inner) / self.count

    @functools.cached_property
    def radii(self) -> np.ndarray:
        """The radius of the middle of each ring."""
        steps = np.arange(self.count, dtype=np.float32) + 0.5
        return float(self.inner) * np.exp(self.growth * steps)

    def areas(self, angles: int) -> np.ndarray:
        """The area of one of each ring's `angles` cells. The first ring's reach to the centre."""
        edges = self.radii * math.exp(self.growth / 2)
        return np.diff(edges**2, prepend=np.float32(0)) * (np.pi / angles)
