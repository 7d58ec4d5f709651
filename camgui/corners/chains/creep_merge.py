"""Creep-and-Merge in one dimension: cutting a chain into straight runs (section 6.2).

The runs are held as `cuts`: run k is the points from cuts[k] up to cuts[k + 1].
"""

import numpy as np

from camgui.corners.chains.line_test import discriminability, moments, scatter
from camgui.jit import bare_helper, helper, kernel

SHORTEST_RUN = 3
_FIRST_RUN = 6
_REACH = 3  # how far past its best place a creeping cut looks


@kernel
def cut_chains(
    sums: np.ndarray, chains: np.ndarray, t_c: float, bayesian: bool, runs: np.ndarray
) -> int:
    """Fill `runs` and return their number. Chains that could give no line or corner are skipped."""
    cuts = np.empty(len(sums) + 1, np.int64)
    count = 0
    for c in range(len(chains)):
        chain = chains[c]
        if chain.strong or chain.best_junction > -t_c:
            for k in range(cut_into_runs(sums, chain.start, chain.stop, t_c, bayesian, cuts)):
                run = runs[count]
                run.chain, run.start, run.stop = c, cuts[k], cuts[k + 1]
                count += 1
    return count


@helper
def cut_into_runs(
    sums: np.ndarray, start: int, stop: int, t_c: float, bayesian: bool, cuts: np.ndarray
) -> int:
    """Fill `cuts` and return the number of runs. No two neighbours have a delta above t_c."""
    count = max(1, (stop - start) // _FIRST_RUN)
    for k in range(count + 1):
        cuts[k] = start + (stop - start) * k // count
    # Raising the bar slowly merges the weakest first, and lets cuts creep to their corners.
    for share in (0.1, 0.25, 0.5, 0.75):
        count = _settle(sums, cuts, count, share * t_c, bayesian)
    count = _smash(sums, cuts, count, t_c, bayesian)
    return _settle(sums, cuts, count, t_c, bayesian)


@helper
def _settle(sums: np.ndarray, cuts: np.ndarray, count: int, bar: float, bayesian: bool) -> int:
    while True:
        for k in range(1, count):
            cuts[k] = best_cut(sums, cuts[k - 1], cuts[k], cuts[k + 1], _REACH)
        before, count = count, _merge(sums, cuts, count, bar, bayesian)
        if count == before:
            return count


@helper
def best_cut(sums: np.ndarray, start: int, cut: int, stop: int, reach: int) -> int:
    """Creep: move a cut for as long as a better place lies within reach."""
    best, least = cut, _cost(sums, start, cut, stop)
    for step in (1, -1):
        trial = cut + step
        while start + SHORTEST_RUN <= trial <= stop - SHORTEST_RUN and abs(trial - best) <= reach:
            cost = _cost(sums, start, trial, stop)
            if cost < least:
                best, least = trial, cost
            trial += step
    return best


@bare_helper
def _merge(sums: np.ndarray, cuts: np.ndarray, count: int, bar: float, bayesian: bool) -> int:
    """Remove each cut that is above the bar and weaker than the next, but no two in a row."""
    kept, k = 1, 1
    while k < count:
        delta = _delta(sums, cuts[k - 1], cuts[k], cuts[k + 1], bayesian)
        if delta > bar and (
            k + 1 == count or delta >= _delta(sums, cuts[k], cuts[k + 1], cuts[k + 2], bayesian)
        ):
            k += 1
        if k < count:
            cuts[kept] = cuts[k]
            kept += 1
        k += 1
    cuts[kept] = cuts[count]
    return kept


@bare_helper
def _smash(sums: np.ndarray, cuts: np.ndarray, count: int, t_c: float, bayesian: bool) -> int:
    """Split every run that hides a corner, which early merging can cause."""
    k = 0
    while k < count:
        start, stop = cuts[k], cuts[k + 1]
        if stop - start >= 2 * _FIRST_RUN:
            cut = best_cut(sums, start, (start + stop) // 2, stop, stop - start)
            if _delta(sums, start, cut, stop, bayesian) < t_c:
                for later in range(count, k, -1):
                    cuts[later + 1] = cuts[later]
                cuts[k + 1] = cut
                count += 1
                continue
        k += 1
    return count


@bare_helper
def _cost(sums: np.ndarray, start: int, cut: int, stop: int) -> float:
    return scatter(moments(sums, start, cut)) + scatter(moments(sums, cut, stop))


@bare_helper
def _delta(sums: np.ndarray, start: int, cut: int, stop: int, bayesian: bool) -> float:
    return discriminability(moments(sums, start, cut), moments(sums, cut, stop), bayesian)
