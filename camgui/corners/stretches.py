"""From chains to lines and arcs."""

import numpy as np

from camgui.corners.arcs import join_arcs
from camgui.corners.creep_merge import cut_into_runs
from camgui.corners.geometry import fit_to_points
from camgui.corners.prune import prune
from camgui.corners.refine import refine_lines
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
) -> np.ndarray:
    """Fill `stretches`, chain after chain. Returns where each chain's begin, and the total."""
    firsts = np.zeros(len(chains) + 1, np.int64)
    cuts = np.empty(len(points) + 2, np.int64)
    for c in range(len(chains)):
        chain, own = chains[c], stretches[firsts[c] :]
        count = cut_into_runs(sums, chain.start, chain.stop, t_c, bayesian, cuts)
        count = join_arcs(points, sums, chain, cuts, count, own)
        for s in own[:count]:
            if not s.arc:
                fit_to_points(points, sums, chain, s)
        rough, before = True, 0
        while count != before:
            refine_lines(pixels, points, chain, own[:count], rough)
            before, count = count, prune(pixels, points, sums, chain, own, count)
        for s in own[:count]:
            s.fitted = False
        rough = False
        refine_lines(pixels, points, chain, own[:count], rough)
        firsts[c + 1] = firsts[c] + count
    return firsts
