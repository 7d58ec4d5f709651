"""The strong borders of a jigsaw: all that the corner detector needs that t_c does not change."""

from typing import NamedTuple

import numpy as np

from camgui.corners.chains import SHORTEST_CHAIN, trace_chains
from camgui.corners.edges import measure_edges
from camgui.corners.line_test import running_sums
from camgui.corners.meetings import Grid, grid_of
from camgui.corners.records import CHAIN, POINT
from camgui.corners.slivers import dissolve_slivers
from camgui.corners.strength import BOLD, FAINTEST
from camgui.corners.strong_parts import keep_strong
from camgui.engine.jigsaw import Jigsaw

_SPECK = 12  # px: smaller pieces do not set the range of grey levels


class StrongBorders(NamedTuple):
    pixels: np.ndarray  # float32, from 0 for the darkest piece to 1 for the brightest
    grey_range: float  # what 1 is in the image's own units
    points: np.ndarray
    chains: np.ndarray
    sums: np.ndarray
    grid: Grid


def strong_borders(jigsaw: Jigsaw) -> StrongBorders:
    means, sizes = jigsaw.pieces.mean, jigsaw.pieces.size
    solid = means[sizes >= min(_SPECK, sizes.max())]
    grey_range = float(np.ptp(solid) or np.ptp(means) or 1)
    pixels = np.empty(jigsaw.labels.shape, np.float32)
    np.subtract(jigsaw.brightness, solid.min(), out=pixels, casting="unsafe")
    pixels /= grey_range
    levels = ((means - solid.min()) / grey_range).astype(np.float32).take(jigsaw.labels)
    clear = max(8 * _usual_deviation(jigsaw) / grey_range, BOLD / 2)
    dissolve_slivers(levels, pixels, clear)
    dissolve_slivers(levels.T, pixels.T, clear)

    edge_count = sum(np.count_nonzero(a[1:] != a[:-1]) for a in (levels, levels.T))
    points, chains = _room_for(int(edge_count))
    chains = chains[: trace_chains(levels, FAINTEST, points, chains)]
    measure_edges(pixels, levels, points, chains)

    strong_points, strong = _room_for(int(edge_count))
    strong = strong[: keep_strong(points, chains, strong_points, strong)].copy()
    strong_points = strong_points[: strong["stop"].max(initial=0)].copy()
    sums = running_sums(strong_points, strong)
    return StrongBorders(
        pixels, grey_range, strong_points, strong, sums, grid_of(strong_points, levels.shape)
    )


def _usual_deviation(jigsaw: Jigsaw) -> float:
    pieces = jigsaw.pieces
    return float(np.quantile(pieces.deviation, 0.5, weights=pieces.size, method="inverted_cdf"))


def _room_for(edge_count: int) -> tuple[np.ndarray, np.ndarray]:
    return np.empty(edge_count, POINT), np.empty(edge_count // SHORTEST_CHAIN, CHAIN)
