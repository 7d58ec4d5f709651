"""The seam between geometry and statistics.

Smash, creep and merge see an image only through the methods of `Model`. A model is a NamedTuple
that has them, and numba compiles the geometry afresh for each such class.
"""

import functools
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numba import types
from numba.extending import overload_method

from camgui.jit import BARE_INLINE, bare_helper


class Model(Protocol):
    """The statistics of one image at one size of cell.

    `table` has a row of `columns` numbers for each piece. Column 0 is its size, and the sum of
    two rows, once fitted, is the row of their union. `cell` is a flat index into the grid and
    `area` its size in pixels. Evidence is in nats.
    """

    @property
    def columns(self) -> int: ...

    @property
    def t_c(self) -> float:
        """The confidence threshold: two pieces stay apart while their delta is below it."""

    def coarser(self, shape: tuple[int, int], side: int) -> "Model":
        """The model on cells twice as wide as these, which have `side` in an image of `shape`."""

    def add(self, table: np.ndarray, piece: int, start: int, stop: int, area: float) -> None:
        """Count a run of cells into a piece or, with a negative area, out of it."""

    def fit(self, table: np.ndarray, piece: int) -> None:
        """Bring a row's fitted parameters up to date with its counts."""

    def delta(self, table: np.ndarray, a: int, b: int) -> float:
        """The discriminability of two pieces."""

    def divergence(self, table: np.ndarray, a: int, b: int) -> float:
        """The evidence that a pixel of `a` gives, on average, for `a` against `b`."""

    def preference(self, table: np.ndarray, cell: int, a: int, b: int) -> float:
        """The evidence, a pixel, that a cell belongs to `b` and not to `a`."""

    def misfit(self, table: np.ndarray, cell: int, area: float, piece: int) -> float:
        """The evidence that a cell is not drawn from its piece's distribution."""

    def excess(self, table: np.ndarray, piece: int) -> float:
        """A piece's variance over the noise's, discounted where pixels repeat each other."""

    def lean(self, table: np.ndarray, cell: int, piece: int) -> float:
        """How far a pixel lies above its piece's middle, in deviations of the white noise."""


@bare_helper
def n_star(model: Model, table: np.ndarray, a: int, b: int) -> float:
    """Equation 1 of the paper for large pieces: the least area that tells `a` from `b`."""
    return -model.t_c / max(model.divergence(table, a, b), model.divergence(table, b, a), 1e-12)


@bare_helper
def is_mixture(model: Model, table: np.ndarray, piece: int, a: int, b: int) -> bool:
    """Whether a piece lies between `a` and `b`: nearer to each than the other one is."""
    towards_a = model.divergence(table, piece, a) < model.divergence(table, b, a)
    return towards_a and model.divergence(table, piece, b) < model.divergence(table, a, b)


def _let_kernels_call(name: str) -> None:
    @overload_method(types.BaseNamedTuple, name, jit_options=BARE_INLINE, strict=False)
    @functools.wraps(getattr(Model, name))
    def method(model: Any, *arguments: Any) -> Callable[..., Any] | None:
        return getattr(model.instance_class, name, None)


for _name, _member in vars(Model).items():
    if callable(_member) and not _name.startswith("_"):
        _let_kernels_call(_name)
