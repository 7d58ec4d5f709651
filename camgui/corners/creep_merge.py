"""The paper's second stage (section 6): Creep-and-Merge cuts a chain of points into straight runs.

The runs are held as `cuts`: run k is the points from cuts[k] up to cuts[k + 1]. The first half of
this file is the algorithm, and the second half is the test that tells one line from two.
"""

import math

import numpy as np

from camgui.corners.records import RUN
from camgui.jit import bare_helper, helper, kernel

SHORTEST_RUN = 3
_FIRST_RUN = 6
_REACH = 3  # how far past its best place a creeping cut looks

# Count, mean x and y, and the sums of xx, xy and yy about that mean.
Moments = tuple[float, float, float, float, float, float]

SAMPLES_PER_POINT = 2.0  # a pixel edge is evidence from the pixel on each side of it
VARIANCE_FLOOR = 0.04  # px²: what the pixel grid leaves on a perfect line
_OFFSET_RANGE = 100.0  # px: the width of the Bayesian prior on a line's distance


def cut_chains(sums: np.ndarray, chains: np.ndarray, t_c: float, bayesian: bool) -> np.ndarray:
    """The straight runs of all the chains, in order. `sums` are their `running_sums`."""
    runs = np.empty(len(sums) // SHORTEST_RUN + len(chains), RUN)
    return runs[: _cut_chains(sums, chains, t_c, bayesian, runs)]


@kernel
def _cut_chains(
    sums: np.ndarray, chains: np.ndarray, t_c: float, bayesian: bool, runs: np.ndarray
) -> int:
    cuts = np.empty(len(sums) + 1, np.int64)
    count = 0
    for c in range(len(chains)):
        chain = chains[c]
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


@kernel
def running_sums(points: np.ndarray, chains: np.ndarray) -> np.ndarray:
    """Prefix sums of x, y, xx, xy and yy, about each chain's first point to keep them precise."""
    sums = np.zeros((len(points) + 1, 5))
    for chain in chains:
        origin = points[chain.start]
        for i in range(chain.start, chain.stop):
            x, y = points[i].x - origin.x, points[i].y - origin.y
            for k, term in enumerate((x, y, x * x, x * y, y * y)):
                sums[i + 1, k] = sums[i, k] + term
    return sums


@kernel
def strengths(sums: np.ndarray, spans: np.ndarray, bayesian: bool) -> np.ndarray:
    """Minus delta for pairs of runs on one chain. A row of `spans` is two starts and stops."""
    found = np.empty(len(spans))
    for k in range(len(spans)):
        first = moments(sums, spans[k, 0], spans[k, 1])
        found[k] = -discriminability(first, moments(sums, spans[k, 2], spans[k, 3]), bayesian)
    return found


@bare_helper
def moments(sums: np.ndarray, start: int, stop: int) -> Moments:
    count = float(stop - start)
    sx, sy = sums[stop, 0] - sums[start, 0], sums[stop, 1] - sums[start, 1]
    x, y = sx / count, sy / count
    xx = sums[stop, 2] - sums[start, 2] - sx * x
    xy = sums[stop, 3] - sums[start, 3] - sx * y
    yy = sums[stop, 4] - sums[start, 4] - sy * y
    return count, x, y, xx, xy, yy


@bare_helper
def scatter(m: Moments) -> float:
    """The sum of squared distances from the best line: count times the smaller eigenvalue."""
    _, _, _, xx, xy, yy = m
    return (xx + yy) / 2 - math.sqrt((xx - yy) * (xx - yy) / 4 + xy * xy)


@bare_helper
def line_angle(m: Moments) -> float:
    """The direction of the best line, between -pi / 2 and pi / 2."""
    _, _, _, xx, xy, yy = m
    return math.atan2(2 * xy, xx - yy) / 2


@helper
def discriminability(a: Moments, b: Moments, bayesian: bool) -> float:
    """The paper's delta for one line against two. The two share their deviation."""
    count = a[0] + b[0]
    x, y, weight = a[1] - b[1], a[2] - b[2], a[0] * b[0] / count
    xx, xy, yy = a[3] + b[3], a[4] + b[4], a[5] + b[5]
    both = (count, 0.0, 0.0, xx + weight * x * x, xy + weight * x * y, yy + weight * y * y)
    apart = (scatter(a) + scatter(b)) / count + VARIANCE_FLOOR
    together = scatter(both) / count + VARIANCE_FLOOR
    delta = -SAMPLES_PER_POINT * count / 2 * math.log(together / apart)
    if bayesian:
        delta += _occam(both, together) - _occam(a, apart) - _occam(b, apart)
    return delta


@helper
def _occam(m: Moments, variance: float) -> float:
    """The log of the likelihood's mean over every angle and distance, less that of its peak."""
    precision = SAMPLES_PER_POINT / variance
    spread = precision * (m[3] + m[5] - 2 * scatter(m)) / 4
    over_distance = math.log(2 * math.pi / (precision * m[0])) / 2 - math.log(_OFFSET_RANGE)
    return over_distance + _log_scaled_bessel(spread)


@helper
def _log_scaled_bessel(z: float) -> float:
    """log(I0(z) exp(-z)), which is the log of the mean of exp(-2 z sin²) over the angle."""
    if z > 8:
        return 1 / (8 * z) + 1 / (16 * z * z) - math.log(2 * math.pi * z) / 2
    total = term = 1.0
    for k in range(1, 16):
        term *= z * z / (4 * k * k)
        total += term
    return math.log(total) - z
