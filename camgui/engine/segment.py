"""Segmenting an image, at once or step by step."""

from __future__ import annotations  # or help() spells ArrayLike out

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import T_C, Jigsaw, Step, checked_input, jigsaw_of
from camgui.engine.optimiser import operations


def segment(pixels: ArrayLike, model: str = "frequentist", t_c: float = T_C) -> Jigsaw:
    """Cut an image into the pieces that its statistics can tell apart.

    There is nothing to tune. Any thread may call.

    Parameters
    ----------
    pixels : array of any real type
        Grey [row, column] or RGB [row, column, 3], with or without an opaque alpha band.
        The "colour" model takes up to 16 bands of any kind. The jigsaw keeps a copy.
    model : str
        One of `MODELS`. All but "colour" (or "color") work on brightness.
    t_c : float
        The confidence threshold, a log probability. The paper's -5 suits every image. A lower one
        gives the "sloppy" jigsaw that the paper warns of: fewer pieces, with biased borders.

    Returns
    -------
    Jigsaw

    References
    ----------
    Basman, Lasenby and Cipolla, Applications of the "Creep-and-Merge" System: Corner Detection.

    Examples
    --------
    >>> image = np.random.default_rng(0).normal(size=(64, 64))
    >>> image[16:48, 16:48] += 2
    >>> segment(image)
    <Jigsaw: 2 pieces in 64x64, frequentist>
    """
    return jigsaw_of(pixels, model, t_c)


def segment_steps(
    pixels: ArrayLike, model: str = "frequentist", t_c: float = T_C
) -> Iterator[Step]:
    """The work of `segment`, with a snapshot after each operation. Stop iterating to cancel.

    Parameters
    ----------
    pixels, model, t_c
        As for `segment`.

    Returns
    -------
    iterator of Step
        The last one carries the finished jigsaw.

    Examples
    --------
    >>> *_, last = segment_steps(np.eye(2).repeat(8, 0).repeat(8, 1))
    >>> last.operation, last.cell, last.jigsaw.count
    ('merge', 1, 4)
    """
    return _snapshots(*checked_input(pixels, model, t_c))


def _snapshots(image: np.ndarray, name: str, t_c: float) -> Iterator[Step]:
    for operation, grid, count in operations(image, name, t_c):
        labels = grid.labels.copy()
        jigsaw = Jigsaw.unchecked(image, labels, count, name, t_c) if count else None
        yield Step(operation, grid.side, labels, (grid.height, grid.width), jigsaw)
