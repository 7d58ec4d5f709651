"""What the corner detector works out once for a jigsaw, since t_c does not change it."""

from typing import NamedTuple

import numpy as np

from camgui.corners.bands import bands_of, colour_labels, levels_of
from camgui.corners.chains import SHORTEST_CHAIN, dissolve_slivers, keep_strong_parts, trace_chains
from camgui.corners.creep_merge import running_sums
from camgui.corners.edges import measure_edges
from camgui.corners.junctions import fit_junctions, is_speckled, structure_tensor
from camgui.corners.records import CHAIN, POINT
from camgui.corners.segments.fit import SegmentFitter
from camgui.corners.vertices import PointGrid, grid_of
from camgui.engine.jigsaw import Jigsaw
from camgui.engine.pixels import is_colour_photograph
from camgui.jit import bare_kernel

_FAINTEST_BORDER = 0.5
_BESIDE_A_BORDER = 12  # px


class StrongBorders(NamedTuple):
    """A jigsaw's strong borders as chains of points, and the junctions beside any border."""

    bands: np.ndarray  # float32, in units of the faintest step that makes an edge
    unit: float  # what 1 is in the image's own units
    junctions: np.ndarray
    points: np.ndarray
    chains: np.ndarray
    sums: np.ndarray
    grid: PointGrid
    fitter: SegmentFitter
    speckled: bool  # whether it looks like ultrasound, whose junctions mark nothing


def strong_borders(jigsaw: Jigsaw) -> StrongBorders:
    bands, step = bands_of(jigsaw)
    tensor = structure_tensor(bands)
    levels = levels_of(tensor)
    speckled = is_speckled(bands[0], tensor) and not is_colour_photograph(jigsaw.pixels)
    junctions = fit_junctions(tensor, levels, float(np.ptp(bands[0])) * speckled)
    del tensor  # the largest array here
    bands /= levels.faintest
    means = _piece_means(jigsaw, bands)
    points, chains = _strong_chains(bands, means, levels.noise / levels.faintest)
    sums = running_sums(points, chains)
    return StrongBorders(
        bands,
        step * levels.faintest,
        junctions[_beside_a_border(junctions, means)],
        points,
        chains,
        sums,
        grid_of(points, jigsaw.labels.shape),
        SegmentFitter(bands, points, sums, chains),
        speckled,
    )


def _piece_means(jigsaw: Jigsaw, bands: np.ndarray) -> np.ndarray:
    """Each pixel set to the mean of its piece, and each blurred edge made one step."""
    means = np.empty_like(bands)
    of_colours = colour_labels(jigsaw, bands[1:]) if len(bands) > 1 else jigsaw.labels
    for band, pixels in enumerate(bands):
        labels = of_colours if band else jigsaw.labels
        _paint_means(pixels, labels, np.zeros((labels.max() + 1, 2)), means[band])
        dissolve_slivers(means[band], pixels)
        dissolve_slivers(means[band].T, pixels.T)
    return means


def _strong_chains(
    bands: np.ndarray, means: np.ndarray, noise: float
) -> tuple[np.ndarray, np.ndarray]:
    """The points and the chains of the borders that are edges, in all the bands."""
    all_points, all_chains, used = [], [], 0
    for band, own in enumerate(means):
        edge_count = int(sum(np.count_nonzero(a[1:] != a[:-1]) for a in (own, own.T)))
        points, chains = np.empty(edge_count, POINT), np.empty(edge_count // SHORTEST_CHAIN, CHAIN)
        kept, parts = np.empty_like(points), np.empty_like(chains)
        chains = chains[: trace_chains(own, _FAINTEST_BORDER, points, chains)]
        chains["band"] = band
        measure_edges(bands, means, noise, points, chains)
        parts = parts[: keep_strong_parts(points, chains, kept, parts)]
        all_points.append(kept[: parts["stop"].max(initial=0)])
        parts["start"] += used
        parts["stop"] += used
        all_chains.append(parts)
        used += len(all_points[-1])
    return np.concatenate(all_points, dtype=POINT), np.concatenate(all_chains, dtype=CHAIN)


def _beside_a_border(junctions: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Which junctions have more than one piece around them. The rest are a piece's own noise."""
    dy, dx = _BESIDE_A_BORDER // 2 * np.mgrid[-2:3, -2:3]
    disc = np.hypot(dx, dy) <= _BESIDE_A_BORDER
    rows = (junctions["y"].round().astype(int) + dy[disc, None]).clip(0, means.shape[1] - 1)
    columns = (junctions["x"].round().astype(int) + dx[disc, None]).clip(0, means.shape[2] - 1)
    return (np.ptp(means[:, rows, columns], axis=1) > 0).any(axis=0)


@bare_kernel
def _paint_means(
    pixels: np.ndarray, labels: np.ndarray, totals: np.ndarray, means: np.ndarray
) -> None:
    for y in range(len(pixels)):
        total, start, width = 0.0, 0, pixels.shape[1]
        for x in range(width):
            total += pixels[y, x]
            if x + 1 == width or labels[y, x + 1] != labels[y, x]:
                totals[labels[y, x], 0] += total
                totals[labels[y, x], 1] += x + 1 - start
                total, start = 0.0, x + 1
    for piece in range(len(totals)):
        totals[piece, 0] /= totals[piece, 1]
    for y in range(len(pixels)):
        for x in range(pixels.shape[1]):
            means[y, x] = totals[labels[y, x], 0]
