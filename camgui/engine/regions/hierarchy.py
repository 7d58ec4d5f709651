"""The order in which a jigsaw's pieces join, and the regions at any point in it."""

from __future__ import annotations  # or help() spells ArrayLike out

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.errors import CamguiError

# Each round joins across this many borders for each region, and then judges all afresh.
# While there are many regions they are small, and their order matters little.
_PACE, _EARLY_PACE, _MANY = 1 / 12, 1 / 4, 150


def regions(jigsaw: Jigsaw | ArrayLike, count: int) -> np.ndarray:
    """Join a jigsaw's pieces into `count` connected regions.

    Neighbours with a faint border and like colours and textures join first. The order is worked
    out once and kept with the jigsaw, so other counts come at once, and fewer regions are always
    unions of more. Colour counts wherever the pixels have it, whatever the jigsaw's model.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        Plain pixels are segmented first.
    count : int
        From 1. A jigsaw with no more pieces than this gives its pieces.

    Returns
    -------
    array of int32, [row, column]
        Each pixel's region, numbered from 1, as scikit-image expects.

    References
    ----------
    Arbeláez, Maire, Fowlkes and Malik, Contour Detection and Hierarchical Image Segmentation,
    TPAMI 2011, for such hierarchies and how they are scored.

    Examples
    --------
    >>> steps = np.repeat([0, 10, 200, 215], 16) * np.ones((32, 1))
    >>> regions(steps, 2)[0, ::16].tolist()
    [1, 1, 2, 2]
    """
    jigsaw = as_jigsaw(jigsaw)
    return region_of_pieces(jigsaw, count)[jigsaw.labels]


def region_of_pieces(jigsaw: Jigsaw, count: int) -> np.ndarray:
    """Each piece's region, from 1 to `count`. Only the first call on a jigsaw is slow."""
    if not isinstance(count, Integral) or count < 1:
        raise CamguiError(f"The number of regions is a whole number from 1, not {count!r}.")
    kept, gone = jigsaw.derived(_joins)[: max(jigsaw.count - int(count), 0)].T
    parent = np.arange(jigsaw.count)
    parent[gone] = kept
    return _numbered(parent)[1] + 1


def _joins(jigsaw: Jigsaw) -> np.ndarray:
    """Rows of two pieces, in order: the region that the second stands for joins the first's."""
    from camgui.engine.regions.strength import border_strengths, pooled, region_sums

    ends, along, within = region_sums(jigsaw)
    names = np.arange(jigsaw.count)
    joins: list[tuple[int, int]] = []
    while len(ends):
        weakest = np.argsort(border_strengths(ends, along, within), kind="stable")
        pace = _EARLY_PACE if len(names) > _MANY else _PACE
        chosen = ends[weakest[: max(int(pace * len(names)), 1)]]
        smaller_first = np.argsort(within[chosen].sum(axis=2), axis=1, kind="stable")
        parent, touched = np.arange(len(names)), set()
        for gone, kept in np.take_along_axis(chosen, smaller_first, axis=1).tolist():
            # A speck with two weak borders must not become a bridge between its neighbours.
            if gone not in touched and parent[kept] == kept:
                parent[gone] = kept
                touched |= {gone, kept}
                within[kept] += within[gone]
                joins.append((names[kept], names[gone]))
        left, number = _numbered(parent)
        names, within = names[left], within[left]
        ends, along = pooled(number[ends], along)
    return np.array(joins, int).reshape(-1, 2)


def _numbered(parent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which items of a forest are roots, and the number of each item's root among those."""
    while not np.array_equal(above := parent[parent], parent):
        parent = above
    is_root = parent == np.arange(len(parent))
    return is_root, (np.cumsum(is_root, dtype=np.int32) - 1)[parent]
