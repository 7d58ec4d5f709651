"""Merge: borders that the evidence does not support go, the weakest first."""

import math
from typing import NamedTuple

import numpy as np
from numba import int64

from camgui.engine.graph import Graph, contract, joined_ends
from camgui.engine.models.statistics import Model, n_star
from camgui.engine.operations.creep import FINEST
from camgui.jit import bare_helper, bare_kernel

EDGE_CHARGE = 0.6
"""Creeping searches for differences, so each cell edge of a border must bring this many nats."""

# Creeping can strand an outlying pixel or two, which smashing would have charged for.
_SPECK_CHARGE = 12.0
# Weak borders are ranked in bins, which needs no sort.
_BINS = 64


class Merger(NamedTuple):
    """The pieces of one grid as they join."""

    model: Model
    table: np.ndarray
    graph: Graph
    side: int
    parent: np.ndarray
    changed: np.ndarray


def merge(model: Model, table: np.ndarray, graph: Graph, side: int) -> Merger:
    """Join pieces until every border that is left is supported. Changes `table` and `graph`."""
    parent = np.arange(len(table), dtype=np.int32)
    merger = Merger(model, table, graph, side, parent, np.ones(len(table), bool))
    _merge(merger, np.empty(_BINS, np.int32), np.empty_like(graph.length))
    return merger


def survivors(merger: Merger) -> tuple[np.ndarray, np.ndarray]:
    """Which pieces stand for their union, and each piece's number among those."""
    kept = merger.parent == np.arange(len(merger.parent))
    return kept, (np.cumsum(kept, dtype=np.int32) - 1)[merger.parent]


@bare_helper
def _margin(model: Model, table: np.ndarray, a: int, b: int, length: int, side: int) -> float:
    """The evidence for a border of `length` cell edges, less what it needs. Negative merges."""
    # A border that stopped creeping at its N* searched only among cells of that scale.
    searched = max(1.0, math.sqrt(2 * n_star(model, table, a, b) / FINEST) / side)
    speck = _SPECK_CHARGE / min(table[a, 0], table[b, 0])
    return model.t_c - model.delta(table, a, b) - EDGE_CHARGE * length / searched - speck


@bare_helper
def _join(merger: Merger, a: int, b: int) -> None:
    kept, gone, table = min(a, b), max(a, b), merger.table
    merger.parent[gone] = kept
    merger.changed[kept] = True
    for column in range(table.shape[1]):
        table[kept, column] += table[gone, column]
    merger.model.fit(table, kept)


@bare_kernel
def _merge(merger: Merger, first_in_bin: np.ndarray, next_in_bin: np.ndarray) -> None:
    """Work in rounds. Each judges again only the borders of the pieces that the last changed."""
    model, table, graph, side, parent, changed = merger
    joined = True
    while joined:
        contract(graph, parent, changed)
        for rank in range(_BINS):
            first_in_bin[rank] = -1
        for border in range(graph.used[0]):
            a, b = int64(graph.ends[border, 0]), int64(graph.ends[border, 1])
            if changed[a] | changed[b]:
                spare = _margin(model, table, a, b, int64(graph.length[border]), side)
                if spare < 0:
                    rank = int(_BINS / (1 - spare / 8)) % _BINS
                    next_in_bin[border], first_in_bin[rank] = first_in_bin[rank], border
        for piece in range(len(changed)):
            changed[piece] = False
        joined = False
        for rank in range(_BINS):
            border = int64(first_in_bin[rank])
            while border >= 0:
                a, b, length = joined_ends(graph, parent, border)
                if a != b:
                    grown = changed[a] | changed[b]
                    if not grown or _margin(model, table, a, b, length, side) < 0:
                        _join(merger, a, b)
                        joined = True
                border = next_in_bin[border]
    for piece in range(len(parent)):
        parent[piece] = parent[parent[piece]]
