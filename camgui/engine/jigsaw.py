"""The engine's results. Importing this file loads no compiler."""

from __future__ import annotations  # or help() spells ArrayLike out

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.pixels import (
    checked_labels,
    checked_pixels,
    frozen_copy,
    is_colour_photograph,
    one_band,
)
from camgui.errors import CamguiError

Derived = TypeVar("Derived")

T_C = -5.0
"""The paper's confidence threshold: two pieces stay apart while their delta is below it."""

MODELS = {
    "frequentist": "Frequentist: mean and variance",
    "frequentist-mean": "Frequentist: mean only",
    "frequentist-variance": "Frequentist: variance only",
    "bayesian": "Bayesian: mean and variance",
    "bayesian-mean": "Bayesian: mean only",
    "bayesian-variance": "Bayesian: variance only",
    "colour": "Colour: mean and variance of each band",
    "shaded": "Shaded: a sloping mean, and variance",
}
"""The statistical models by name, with how pieces may differ under each.

>>> MODELS["bayesian"]
'Bayesian: mean and variance'
"""


def model_named(name: str) -> str:
    """The key in `MODELS` that a user means."""
    key = str(name).lower().replace("color", "colour")
    if key not in MODELS:
        raise CamguiError(f"There is no model {name!r}: choose from {', '.join(MODELS)}.")
    return key


def model_for(picture: np.ndarray) -> str:
    """The model that the window and the commands use for a picture, unless told otherwise."""
    return "colour" if is_colour_photograph(picture) else "frequentist"


def checked_input(pixels: ArrayLike, model: str, t_c: float) -> tuple[np.ndarray, str, float]:
    """What a jigsaw is made from, checked. The pixels are a copy for it to keep."""
    model = model_named(model)
    if not isinstance(t_c, Real) or not -math.inf < t_c < 0:
        raise CamguiError(f"The jigsaw's t_c is a negative number, such as {T_C:g}, not {t_c!r}.")
    return frozen_copy(checked_pixels(pixels, any_bands=model == "colour")), model, float(t_c)


@dataclass(frozen=True, eq=False)
class Pieces:
    """One entry a piece: its size in pixels, its brightness statistics and its centroid."""

    size: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    x: np.ndarray
    y: np.ndarray

    def __repr__(self) -> str:
        return f"<Pieces: size, mean, deviation, x, y of {len(self.size)}>"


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

    def __repr__(self) -> str:
        return f"<Borders: first, second, length, delta, n_star of {len(self.first)}>"


@dataclass(frozen=True, eq=False, init=False)
class Jigsaw:
    """An image cut into 4-connected pieces. `segment` makes one, or give labels of your own.

    It keeps read-only copies of both arrays. `pieces` and `borders` are its tables.

    Parameters
    ----------
    pixels : array
        The image, as for `segment`.
    labels : array of whole numbers, [row, column]
        Any labels, such as SLIC's or those of `regions`. Each connected part of a label becomes a
        piece. `Jigsaw.labels` numbers the pieces from 0 in the order of these, to index the tables.
    count : int, optional
        The number of pieces that you expect, as a check.
    model : str
        One of `MODELS`, by which the borders are weighed.
    t_c : float
        The confidence threshold, from which each border's N* follows.

    Examples
    --------
    >>> jigsaw = Jigsaw([[1, 1, 9], [1, 3, 9]], [[0, 0, 1], [0, 0, 1]])
    >>> jigsaw
    <Jigsaw: 2 pieces in 3x2, frequentist>
    >>> jigsaw.pieces.mean.tolist(), jigsaw.borders.length.tolist()
    ([1.5, 9.0], [2])
    """

    pixels: np.ndarray
    labels: np.ndarray
    count: int
    model: str
    t_c: float

    def __init__(
        self,
        pixels: ArrayLike,
        labels: ArrayLike,
        count: int | None = None,
        model: str = "frequentist",
        t_c: float = T_C,
    ) -> None:
        image, model, t_c = checked_input(pixels, model, t_c)
        pieces, found = checked_labels(labels, image.shape[:2])
        if count not in (None, found):
            raise CamguiError(f"The count is {count}, but the labels make {found} pieces.")
        self._hold(image, pieces, found, model, t_c)

    @classmethod
    def unchecked(
        cls, pixels: np.ndarray, labels: np.ndarray, count: int, model: str, t_c: float
    ) -> Jigsaw:
        """For the engine, whose arrays are valid and belong to nobody else."""
        jigsaw = cls.__new__(cls)
        jigsaw._hold(pixels, labels, count, model, t_c)
        return jigsaw

    def _hold(
        self, pixels: np.ndarray, labels: np.ndarray, count: int, model: str, t_c: float
    ) -> None:
        labels.flags.writeable = False
        vars(self).update(
            pixels=pixels, labels=labels, count=count, model=model, t_c=t_c, _derived={}
        )

    def __repr__(self) -> str:
        height, width = self.labels.shape
        pieces = f"{self.count} piece{'s' * (self.count != 1)}"
        threshold = f", t_c = {self.t_c:g}" * (self.t_c != T_C)
        return f"<Jigsaw: {pieces} in {width}x{height}, {self.model}{threshold}>"

    def derived(self, compute: Callable[[Jigsaw], Derived]) -> Derived:
        """`compute(self)`, worked out once and kept with the jigsaw. Any thread may call."""
        kept = vars(self)["_derived"]
        if compute not in kept:
            kept[compute] = compute(self)
        return kept[compute]

    @cached_property
    def brightness(self) -> np.ndarray:
        """The pixels as one band, read-only."""
        band = one_band(self.pixels)
        band.flags.writeable = False
        return band

    @property
    def pieces(self) -> Pieces:
        """The table of pieces."""
        return self.derived(_pieces)

    @property
    def borders(self) -> Borders:
        """The table of borders."""
        return self.derived(_borders)


@dataclass(frozen=True, eq=False)
class Step:
    """The jigsaw just after one operation, as `segment_steps` gives it.

    Attributes
    ----------
    operation : "smash", "creep" or "merge"
    cell : int
        The side of a cell, in pixels.
    grid : array
        A label for each cell. `labels` has one for each pixel.
    shape : (int, int)
        The image's rows and columns.
    jigsaw : Jigsaw or None
        The finished jigsaw, on the last step and no other.

    Examples
    --------
    >>> import camgui
    >>> next(camgui.segment_steps(np.zeros((64, 64))))
    <Step: smash on cells of 32 px>
    """

    operation: Literal["smash", "creep", "merge"]
    cell: int
    grid: np.ndarray
    shape: tuple[int, int]
    jigsaw: Jigsaw | None = None

    def __repr__(self) -> str:
        return f"<Step: {self.operation} on cells of {self.cell} px>"

    @property
    def labels(self) -> np.ndarray:
        """A label for each pixel."""
        rows, columns = (np.arange(size) // self.cell for size in self.shape)
        return self.grid[:, columns][rows]


def as_jigsaw(source: Jigsaw | ArrayLike, model: str = "frequentist") -> Jigsaw:
    """A jigsaw as it is, or that of plain pixels under `model`."""
    return source if isinstance(source, Jigsaw) else jigsaw_of(source, model)


def jigsaw_of(pixels: ArrayLike, model: str, t_c: float = T_C) -> Jigsaw:
    """What `segment` does, for those who must not load the compiler until they call."""
    from camgui.engine.optimiser import optimise

    image, model, t_c = checked_input(pixels, model, t_c)
    return Jigsaw.unchecked(image, *optimise(image, model, t_c), model, t_c)


def _pieces(jigsaw: Jigsaw) -> Pieces:
    from camgui.engine.tables import piece_table

    return Pieces(*piece_table(jigsaw.brightness, jigsaw.labels, jigsaw.count))


def _borders(jigsaw: Jigsaw) -> Borders:
    from camgui.engine.tables import border_table

    return Borders(
        *border_table(jigsaw.pixels, jigsaw.labels, jigsaw.count, jigsaw.model, jigsaw.t_c)
    )
