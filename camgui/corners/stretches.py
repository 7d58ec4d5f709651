"""From chains to lines and arcs."""

import numpy as np

from camgui.corners.arcs import join_arcs
from camgui.corners.creep_merge import cut_into_runs
from camgui.corners.geometry import fit_to_points
from camgui.corners.prune import prune
from camgui.corners.refine import refine_lines
from camgui.corners.step_fit import NOISY
from camgui.corners.strength import is_edge
from camgui.jit import kernel


@kernel
def find_stretches(
    pixels: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chains: np.ndarray,
    t_c: float,
    bayesian: bool,
    stretches: np.ndarray,
) -> int:
    """Fill `stretches`, chain after chain, and return how many there are."""
    total = 0
    cuts = np.empty(len(points) + 2, np.int64)
    for c in range(len(chains)):
        chain, own = chains[c], stretches[total:]
        count = cut_into_runs(sums, chain.start, chain.stop, t_c, bayesian, cuts)
        for k in range(count):
            own[k].start, own[k].stop = cuts[k], cuts[k + 1]
            fit_to_points(points, sums, chain, own[k])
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
            s.strong = is_edge(pixels, points, chain, s)
        total += count
    return total
