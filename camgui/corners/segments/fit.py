"""Fitting line, ellipse and spline segments to a chain's straight runs, step by step."""

import numpy as np

from camgui.corners.records import RUN, SEGMENT
from camgui.corners.segments.arcs import join_arcs
from camgui.corners.segments.geometry import fit_to_points
from camgui.corners.segments.lines import NOISY, refine_lines
from camgui.corners.segments.prune import prune
from camgui.corners.segments.saliency import VISIBLE, saliency
from camgui.corners.segments.splines import mark_splines
from camgui.engine.threads import together
from camgui.jit import kernel

_WORTH_A_THREAD = 4000  # points of chain


class SegmentFitter:
    """Fits the segments of a jigsaw's chains. Any thread may call.

    A step of t_c moves the cuts of only a few chains, so the others keep their last fit.
    """

    def __init__(
        self, bands: np.ndarray, points: np.ndarray, sums: np.ndarray, chains: np.ndarray
    ) -> None:
        self._arrays = bands, points, sums, chains
        self._last = np.empty(0, RUN), np.empty(0, SEGMENT)

    def fit(self, runs: np.ndarray) -> np.ndarray:
        """The segments of all the chains, in order."""
        (last_runs, segments), chains = self._last, self._arrays[3]
        moved = np.setxor1d(runs["start"], last_runs["start"], assume_unique=True)
        changed = np.zeros(len(chains), bool)
        changed[np.searchsorted(chains["stop"], moved, side="right")] = True
        parts = segments[~changed[segments["chain"]]], *self._fit(runs[changed[runs["chain"]]])
        segments = np.concatenate(parts, dtype=SEGMENT)
        segments = segments[np.argsort(segments["start"])]
        self._last = runs, segments
        return segments

    def _fit(self, runs: np.ndarray) -> tuple[np.ndarray, ...]:
        def fitted(own: np.ndarray) -> np.ndarray:
            segments = np.empty(len(own) + 1, SEGMENT)
            return segments[: _fit_chains(*self._arrays, own, segments)]

        work = np.cumsum(runs["stop"] - runs["start"])
        if not len(runs) or work[-1] < _WORTH_A_THREAD:
            return (fitted(runs),)
        half = np.searchsorted(runs["chain"], runs["chain"][np.searchsorted(work, work[-1] // 2)])
        return together(lambda: fitted(runs[:half]), lambda: fitted(runs[half:]))


@kernel
def _fit_chains(
    bands: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chains: np.ndarray,
    runs: np.ndarray,
    segments: np.ndarray,
) -> int:
    """Fill `segments` from the runs of whole chains, and return how many there are."""
    total = run = 0
    for c in range(len(chains)):
        chain, own, count = chains[c], segments[total:], 0
        while run < len(runs) and runs[run].chain == c:
            own[count].start, own[count].stop = runs[run].start, runs[run].stop
            count, run = count + 1, run + 1
        if not count:
            continue
        pixels = bands[chain.band]
        for s in own[:count]:
            fit_to_points(points, sums, chain, s)
        for rigour in (0.25, 1.0):
            before = 0
            while count != before:
                refine_lines(pixels, points, chain, own[:count])
                before, count = count, prune(pixels, points, sums, chain, own, count, rigour)
        count = join_arcs(pixels, points, sums, chain, own[:count])
        for _ in range(2 if chain.noise > NOISY else 1):
            for s in own[:count]:
                s.chain, s.fitted = c, False
            refine_lines(pixels, points, chain, own[:count])
        for s in own[:count]:
            s.saliency = saliency(pixels, points, chain, s)
            s.strong = s.saliency > VISIBLE
        mark_splines(pixels, points, sums, chain, own[:count])
        total += count
    return total
