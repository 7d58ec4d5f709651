"""A jigsaw's borders as chains: all that the corner detector needs that t_c does not change."""

from typing import NamedTuple

import numpy as np

from camgui.corners.bands import bands_of, colour_labels
from camgui.corners.chains.edges import measure_edges
from camgui.corners.chains.line_test import running_sums
from camgui.corners.chains.slivers import dissolve_slivers
from camgui.corners.chains.strong_parts import split_by_strength
from camgui.corners.chains.trace import SHORTEST_CHAIN, trace_chains
from camgui.corners.junctions.fit import fit_junctions, gradient_covariance
from camgui.corners.junctions.meetings import Grid, grid_of
from camgui.corners.levels import levels_of
from camgui.corners.records import CHAIN, POINT
from camgui.engine.jigsaw import Jigsaw
from camgui.jit import bare_kernel

REACH = 8  # px from a cut to the junction that it proposes

_FAINTEST_BORDER = 0.5
_BRIGHTNESS_FIRST = 2.0  # how much bolder a step in colour must be, to be the one that is followed


class Borders(NamedTuple):
    bands: np.ndarray  # float32, in units of the faintest step that makes an edge
    unit: float  # what 1 is in the image's own units
    junctions: np.ndarray
    points: np.ndarray
    chains: np.ndarray
    sums: np.ndarray
    grid: Grid


def borders_of(jigsaw: Jigsaw) -> Borders:
    bands, level = bands_of(jigsaw)
    covariance = gradient_covariance(bands)
    levels = levels_of(covariance)
    junctions = fit_junctions(covariance, levels)
    del covariance  # the largest array here
    bands /= levels.faintest
    means = _piece_means(jigsaw, bands)

    points, chains = np.empty(0, POINT), np.empty(0, CHAIN)
    for band in range(len(bands)):
        more_points, more_chains = _chains_in(
            band, bands[band], means, levels.noise / levels.faintest
        )
        more_chains["start"] += len(points)
        more_chains["stop"] += len(points)
        points, chains = np.append(points, more_points), np.append(chains, more_chains)
    chains["best_junction"] = _best_junctions(junctions, points, chains, jigsaw.labels.shape)
    sums, grid = running_sums(points, chains), grid_of(points, chains, jigsaw.labels.shape)
    return Borders(bands, level * levels.faintest, junctions, points, chains, sums, grid)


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


def _chains_in(
    band: int, pixels: np.ndarray, means: np.ndarray, noise: float
) -> tuple[np.ndarray, np.ndarray]:
    own = means[band]
    edge_count = int(sum(np.count_nonzero(a[1:] != a[:-1]) for a in (own, own.T)))
    points, chains = np.empty(edge_count, POINT), np.empty(edge_count // SHORTEST_CHAIN, CHAIN)
    chains = chains[: trace_chains(own, _FAINTEST_BORDER, points, chains)]
    chains["band"] = band
    points = points[: chains["stop"].max(initial=0)]
    points["strong"] = _boldest_band(points, means) == band if len(means) > 1 else True
    measure_edges(pixels, own, noise, points, chains)
    # A part has 8 points or more, or lies between two that do.
    sorted_points, parts = np.empty_like(points), np.empty(len(points) // 4, CHAIN)
    return sorted_points, parts[: split_by_strength(points, chains, sorted_points, parts)]


def _best_junctions(
    junctions: np.ndarray, points: np.ndarray, chains: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """For each chain, a strength that no junction within its reach exceeds."""
    import cv2

    def cells(places: np.ndarray) -> tuple[np.ndarray, ...]:
        return tuple((places[axis] / REACH).astype(int) for axis in "yx")

    best = np.zeros((shape[0] // REACH + 2, shape[1] // REACH + 2))
    np.maximum.at(best, cells(junctions), junctions["strength"])
    nearby = cv2.dilate(best, np.ones((3, 3), np.uint8))
    return np.maximum.reduceat(nearby[cells(points)], chains["start"])


def _boldest_band(points: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The band with the highest step at each pixel edge, which alone may make a line there."""
    near, far = (
        means[:, side(points["y"]).astype(int), side(points["x"]).astype(int)]
        for side in (np.floor, np.ceil)
    )
    steps = np.abs(near - far)
    steps[0] *= _BRIGHTNESS_FIRST
    return steps.argmax(axis=0)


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
