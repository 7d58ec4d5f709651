"""Merge: borders that the evidence does not support go, the weakest first."""

import math

import numpy as np

from camgui.engine.graph import Graph, add_border, find
from camgui.engine.statistics import T_C, Model, n_star
from camgui.jit import bare_helper, bare_kernel

EDGE_CHARGE = 0.6
"""Creeping searches for differences, so each cell edge of a border must bring this many nats."""
_MAXSIDE = 1e9


class Merger:
    """The pieces of one grid as they join. Only borders of pieces that changed are judged again."""

    def __init__(self, model: Model, table: np.ndarray, graph: Graph, side: int) -> None:
        self.model, self.table, self.graph, self.side = model, table, graph, side
        self.parent = np.arange(len(table), dtype=np.int32)
        self.changed = np.ones(len(table), bool)

    def merge(self) -> None:
        """Join pieces until every border that is left is supported."""
        while True:
            margins = np.empty(len(self.graph.length), np.float32)
            _judge(self.model, self.table, self.graph, self.side, self.changed, margins)
            weak = np.flatnonzero(margins < 0)
            self.changed[:] = False
            if not len(weak):
                return
            weak = weak[np.argsort(margins[weak], kind="stable")]
            _join_weak(
                self.model, self.table, self.graph, self.side, weak, self.parent, self.changed
            )
            self.contract()

    def contract(self) -> None:
        """Bring the borders up to date with the joins made."""
        graph = self.graph
        count = _contract(graph, self.parent)
        self.graph = graph._replace(ends=graph.ends[:count], length=graph.length[:count])

    def finish(self) -> tuple[np.ndarray, np.ndarray]:
        """Each original piece's new number, and the table under those numbers."""
        names = np.empty_like(self.parent)
        count = _renumber(self.parent, self.table, names)
        return names, self.table[:count]


@bare_helper
def margin(model: Model, table: np.ndarray, a: int, b: int, length: int, side: int) -> float:
    """The evidence for a border of `length` cell edges, less what it needs. Negative merges."""
    # A border that stopped creeping at its N* searched only among cells of that size.
    searched = max(1.0, min(_MAXSIDE, math.sqrt(n_star(model, table, a, b)) / 2) / side)
    return T_C - model.delta(table, a, b) - EDGE_CHARGE * length / searched


@bare_helper
def join(model: Model, table: np.ndarray, parent: np.ndarray, a: int, b: int) -> int:
    kept, gone = min(a, b), max(a, b)
    parent[gone] = kept
    for column in range(table.shape[1]):
        table[kept, column] += table[gone, column]
    model.fit(table, kept)
    return kept


@bare_kernel
def _judge(
    model: Model,
    table: np.ndarray,
    graph: Graph,
    side: int,
    changed: np.ndarray,
    margins: np.ndarray,
) -> None:
    for border in range(len(margins)):
        a, b = graph.ends[border, 0], graph.ends[border, 1]
        margins[border] = 0
        if changed[a] | changed[b]:
            margins[border] = margin(
                model, table, np.int64(a), np.int64(b), graph.length[border], side
            )


@bare_kernel
def _join_weak(
    model: Model,
    table: np.ndarray,
    graph: Graph,
    side: int,
    weak: np.ndarray,
    parent: np.ndarray,
    changed: np.ndarray,
) -> None:
    for border in weak:
        a, b = find(parent, graph.ends[border, 0]), find(parent, graph.ends[border, 1])
        if a == b:
            continue
        grown = changed[a] | changed[b]
        if not grown or margin(model, table, a, b, graph.length[border], side) < 0:
            changed[join(model, table, parent, a, b)] = True


@bare_kernel
def _contract(graph: Graph, parent: np.ndarray) -> int:
    for slot in range(len(graph.slots)):
        graph.slots[slot] = -1
    count = 0
    for border in range(len(graph.length)):
        a, b = find(parent, graph.ends[border, 0]), find(parent, graph.ends[border, 1])
        if a != b:
            count = add_border(graph, count, a, b, graph.length[border])
    return count


@bare_kernel
def _renumber(parent: np.ndarray, table: np.ndarray, names: np.ndarray) -> int:
    count = 0
    for piece in range(len(parent)):
        if parent[piece] == piece:
            names[piece] = count
            for column in range(table.shape[1]):
                table[count, column] = table[piece, column]
            count += 1
        else:
            names[piece] = names[parent[piece]]
    return count
