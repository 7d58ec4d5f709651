"""From chains to lines, arcs and splines."""

import numpy as np

from camgui.corners.records import STRETCH
from camgui.corners.stretches.arcs import join_arcs
from camgui.corners.stretches.clarity import VISIBLE, clarity
from camgui.corners.stretches.geometry import fit_to_points
from camgui.corners.stretches.prune import prune
from camgui.corners.stretches.refine import refine_lines
from camgui.corners.stretches.splines import mark_splines
from camgui.corners.stretches.step_fit import NOISY
from camgui.engine.threads import together
from camgui.jit import kernel

_WORTH_A_THREAD = 4000  # points of chain


def find_stretches(
    bands: np.ndarray, points: np.ndarray, sums: np.ndarray, chains: np.ndarray, runs: np.ndarray
) -> np.ndarray:
    """The stretches of the strong chains' runs. Chains are apart, so two halves fit at once."""

    def fitted(own: np.ndarray) -> np.ndarray:
        stretches = np.empty(len(own) + 1, STRETCH)
        return stretches[: _fit(bands, points, sums, chains, own, stretches)]

    work = np.cumsum((runs["stop"] - runs["start"]) * chains["strong"][runs["chain"]])
    if not len(runs) or work[-1] < _WORTH_A_THREAD:
        return fitted(runs)
    half = np.searchsorted(runs["chain"], runs["chain"][np.searchsorted(work, work[-1] // 2)])
    halves = together(lambda: fitted(runs[:half]), lambda: fitted(runs[half:]))
    return np.concatenate(halves, dtype=STRETCH)


@kernel
def _fit(
    bands: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chains: np.ndarray,
    runs: np.ndarray,
    stretches: np.ndarray,
) -> int:
    """Fill `stretches` from the runs of the strong chains, and return how many there are."""
    total = run = 0
    for c in range(len(chains)):
        chain, own, count = chains[c], stretches[total:], 0
        while run < len(runs) and runs[run].chain == c:
            own[count].start, own[count].stop = runs[run].start, runs[run].stop
            count, run = count + 1, run + 1
        if not (count and chain.strong):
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
            s.clarity = clarity(pixels, points, chain, s)
            s.strong = s.clarity > VISIBLE
        mark_splines(pixels, points, chain, own[:count])
        total += count
    return total
