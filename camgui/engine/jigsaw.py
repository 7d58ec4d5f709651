"""The engine's results. Importing this file loads no compiler."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

Derived = TypeVar("Derived")
Operation = Literal["smash", "creep", "merge"]

MODELS = {
    "frequentist": "Frequentist: mean and variance",
    "frequentist-mean": "Frequentist: mean only",
    "frequentist-variance": "Frequentist: variance only",
    "bayesian": "Bayesian: mean and variance",
    "bayesian-mean": "Bayesian: mean only",
    "bayesian-variance": "Bayesian: variance only",
    "colour": "Colour: mean and variance of each band",
}
"""The statistical models by name, with how pieces may differ under each."""


@dataclass(frozen=True, eq=False)
class Pieces:
    """One entry a piece: its size in pixels, its brightness statistics and its centroid."""

    size: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    x: np.ndarray
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class Borders:
    """One entry for each pair of touching pieces, sorted, with `first` < `second`.

    `length` counts pixel edges. `delta` is the discriminability: the lower, the stronger.
    `n_star` is the smallest area, in pixels, that tells one side from the other.
    """

    first: np.ndarray
    second: np.ndarray
    length: np.ndarray
    delta: np.ndarray
    n_star: np.ndarray


@dataclass(frozen=True, eq=False)
class Jigsaw:
    """An image cut into 4-connected pieces, labelled 0 to `count` - 1."""

    pixels: np.ndarray
    labels: np.ndarray
    count: int
    model: str = "frequentist"
    _derived: dict[Any, Any] = field(default_factory=dict, repr=False)

    def derived(self, compute: Callable[["Jigsaw"], Derived]) -> Derived:
        """`compute(self)`, worked out once and kept with the jigsaw. Any thread may call."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]

    @cached_property
    def brightness(self) -> np.ndarray:
        """The pixels as one band."""
        return brightness_of(self.pixels)

    @property
    def pieces(self) -> Pieces:
        from camgui.engine.tables import piece_table

        return self.derived(piece_table)

    @property
    def borders(self) -> Borders:
        from camgui.engine.tables import border_table

        return self.derived(border_table)


@dataclass(frozen=True, eq=False)
class Step:
    """The jigsaw just after one operation: `grid` labels square cells of side `cell`.

    The last step, and no other, carries the finished `jigsaw`.
    """

    operation: Operation
    cell: int
    grid: np.ndarray
    shape: tuple[int, int]
    jigsaw: Jigsaw | None = None

    @property
    def labels(self) -> np.ndarray:
        """A label for each pixel."""
        rows, columns = (np.arange(size) // self.cell for size in self.shape)
        return self.grid[:, columns][rows]


def brightness_of(pixels: np.ndarray) -> np.ndarray:
    """Grey as it is, the luma of RGB or RGBA, or the mean of any other set of bands."""
    if pixels.ndim == 2:
        return pixels
    bands = pixels.shape[2]
    weights = [0.299, 0.587, 0.114] if bands in (3, 4) else [1 / bands] * bands
    return pixels[..., : len(weights)] @ np.array(weights, np.float32)
