"""Slivers: thin pieces along a blurred edge, which are only a mixture of its two sides."""

import numpy as np

from camgui.engine.graph import Graph, find
from camgui.engine.merge import Merger, join
from camgui.engine.statistics import Model
from camgui.jit import bare_kernel

_WIDEST = 3.5
_FAR_SHARE = 0.2
_PERIMETER, _LONGEST, _FAR_SIDE, _CLOSEST = range(4)


def absorb_slivers(merger: Merger) -> bool:
    """Join each sliver to the side that it is most like. Returns whether there were any.

    A thin piece that is darker or lighter than both of its sides is a line, and stays.
    """
    count = len(merger.table)
    sliver, partner = np.zeros(count, bool), np.empty(count, np.int32)
    scratch = np.zeros((4, count))
    arguments = (merger.model, merger.table, merger.graph)
    if not _find_slivers(*arguments, merger.side, sliver, partner, scratch):
        return False
    _absorb(*arguments, sliver, partner, scratch[_CLOSEST], merger.parent, merger.changed)
    merger.contract()
    return True


@bare_kernel
def _find_slivers(
    model: Model,
    table: np.ndarray,
    graph: Graph,
    side: int,
    sliver: np.ndarray,
    near_side: np.ndarray,
    sums: np.ndarray,
) -> bool:
    for end in range(2 * len(graph.length)):
        piece, length = graph.ends[end // 2, end % 2], graph.length[end // 2]
        sums[_PERIMETER, piece] += length
        if length > sums[_LONGEST, piece]:
            sums[_LONGEST, piece], near_side[piece] = length, graph.ends[end // 2, 1 - end % 2]
    found = False
    for end in range(2 * len(graph.length)):
        piece, other = graph.ends[end // 2, end % 2], graph.ends[end // 2, 1 - end % 2]
        perimeter = sums[_PERIMETER, piece]
        thin = 2 * table[piece, 0] < _WIDEST * perimeter * side
        if thin and model.between(table, piece, near_side[piece], other):
            sums[_FAR_SIDE, piece] += graph.length[end // 2]
            sliver[piece] = sums[_FAR_SIDE, piece] >= _FAR_SHARE * perimeter
            found |= sliver[piece]
    return found


@bare_kernel
def _absorb(
    model: Model,
    table: np.ndarray,
    graph: Graph,
    sliver: np.ndarray,
    partner: np.ndarray,
    closest: np.ndarray,
    parent: np.ndarray,
    changed: np.ndarray,
) -> None:
    """Peel the slivers from the outside in, a layer a round."""
    joined = True
    while joined:
        for end in range(2 * len(graph.length)):
            piece, other = graph.ends[end // 2, end % 2], graph.ends[end // 2, 1 - end % 2]
            if sliver[piece] and not sliver[other]:
                root = find(parent, other)
                likeness = graph.length[end // 2] / (
                    1e-9 + model.divergence(table, np.int64(piece), root)
                )
                if likeness > closest[piece]:
                    closest[piece], partner[piece] = likeness, root
        joined = False
        for piece in range(len(sliver)):
            if sliver[piece] and closest[piece] > 0:
                sliver[piece], joined = False, True
                changed[join(model, table, parent, piece, find(parent, partner[piece]))] = True
