"""The order in which a jigsaw's pieces join, and the regions at any point in it."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw, as_jigsaw
from camgui.errors import CamguiError

# Each round joins across this many borders for each region, and then judges all afresh.
_PACE = 1 / 12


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
        Each pixel's region, numbered from 0.

    References
    ----------
    Arbeláez, Maire, Fowlkes and Malik, Contour Detection and Hierarchical Image Segmentation,
    TPAMI 2011, for such hierarchies and how they are scored.

    Examples
    --------
    >>> steps = np.repeat([0, 10, 200, 215], 16) * np.ones((32, 1))
    >>> regions(steps, 2)[0, ::16].tolist()
    [0, 0, 1, 1]
    """
    jigsaw = as_jigsaw(jigsaw)
    return region_of_pieces(jigsaw, count)[jigsaw.labels]


def region_of_pieces(jigsaw: Jigsaw, count: int) -> np.ndarray:
    """Each piece's region, when there are `count`. Only the first call on a jigsaw is slow."""
    if not isinstance(count, Integral) or count < 1:
        raise CamguiError(f"The number of regions is a whole number from 1, not {count!r}.")
    kept, gone = jigsaw.derived(_joins)[: max(jigsaw.count - int(count), 0)].T
    parent = np.arange(jigsaw.count)
    parent[gone] = kept
    return _numbered(parent)[1]


def _joins(jigsaw: Jigsaw) -> np.ndarray:
    """Rows of two pieces, in order: the region that the second stands for joins the first's."""
    ends, length, edge, histograms = _graph(jigsaw)
    names = np.arange(jigsaw.count)
    joins: list[tuple[int, int]] = []
    while len(ends):
        weakest = np.argsort(_strength(ends, length, edge, histograms), kind="stable")
        parent = np.arange(len(names))
        for a, b in ends[weakest[: max(int(_PACE * len(names)), 1)]].tolist():
            kept, gone = sorted((_root(parent, a), _root(parent, b)))
            if kept != gone:
                parent[gone] = kept
                histograms[kept] += histograms[gone]
                joins.append((names[kept], names[gone]))
        left, number = _numbered(parent)
        names, histograms = names[left], histograms[left]
        ends, length, edge = _pooled(number[ends], length, edge)
    return np.array(joins, int).reshape(-1, 2)


def _strength(
    ends: np.ndarray, length: np.ndarray, edge: np.ndarray, histograms: np.ndarray
) -> np.ndarray:
    size = histograms.sum(axis=1)
    roots = np.sqrt(histograms / size[:, None])
    a, b = ends.T
    unlike = np.square(roots[a] - roots[b]).sum(axis=1) + 0.003
    perimeter = np.bincount(ends.ravel(), length.repeat(2))
    exposure = np.minimum(perimeter[a], perimeter[b]) / length
    bulk = size[a] * size[b] / (size[a] + size[b])
    return (edge / length + 1e-3) * np.sqrt(unlike) * (bulk * exposure) ** 0.22


def _graph(jigsaw: Jigsaw) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The borders' pieces, lengths and summed edge strengths, and the pieces' histograms."""
    from camgui.engine.regions.cues import picture_cues

    cues, labels = picture_cues(jigsaw), jigsaw.labels
    height, width = labels.shape
    rows, columns = (
        np.arange(n) * m // n for n, m in zip(labels.shape, cues.edge.shape, strict=True)
    )
    ends, edges = [], []
    for down, right in ((1, 0), (0, 1)):
        near, far = labels[: height - down, : width - right], labels[down:, right:]
        y, x = np.nonzero(near != far)
        ends.append(np.stack([near[y, x], far[y, x]], axis=1))
        edges.append(cues.edge[rows[y], columns[x]] + cues.edge[rows[y + down], columns[x + right]])
    edge = np.concatenate(edges)
    first_bin = 16 * labels.astype(np.int64)
    histograms = np.hstack(
        [
            np.bincount(
                (first_bin + bins[rows][:, columns]).ravel(), None, 16 * jigsaw.count
            ).reshape(-1, 16)
            for bins in cues.bins
        ]
    )
    return *_pooled(np.concatenate(ends), np.ones(len(edge)), edge), histograms.astype(np.float32)


def _pooled(
    ends: np.ndarray, length: np.ndarray, edge: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One border for each pair of different regions."""
    a, b = ends.T.astype(np.int64)
    apart = a != b
    keys, border = np.unique((np.minimum(a, b) << 32 | np.maximum(a, b))[apart], False, True)
    pairs = np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)
    return pairs, np.bincount(border, length[apart]), np.bincount(border, edge[apart])


def _root(parent: np.ndarray, item: int) -> int:
    while parent[item] != item:
        parent[item] = item = parent[parent[item]]
    return item


def _numbered(parent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which items of a forest are roots, and the number of each item's root among those."""
    while not np.array_equal(above := parent[parent], parent):
        parent = above
    is_root = parent == np.arange(len(parent))
    return is_root, (np.cumsum(is_root, dtype=np.int32) - 1)[parent]
