"""The least error that the noise allows on the polygon scenes.

    python -m tests.benchmarks.corner_floor

An oracle is told the two levels, the noise and the number of corners, starts at the true ones,
and samples their exact posterior. No detector can expect a smaller error than its mean has.
"""

import numba
import numpy as np

from camgui.lab.corner_scores import score_corners, total
from camgui.samples.polygons import BACKGROUND, CONTRAST, polygon_scene
from tests.benchmarks.corners import SEEDS, both, scorer

LEEWAY = 8  # px that a corner may stray
PAD = LEEWAY + 2
SUBROWS = 8


@numba.njit(fastmath=True)
def fit(polygon, grey):
    """Half the squared error that painting the polygon takes away."""
    steps = np.zeros_like(grey)
    for k in range(len(polygon)):
        (x0, y0), (x1, y1) = polygon[k - 1] + 0.5, polygon[k] + 0.5
        weight = np.sign(y1 - y0) / SUBROWS
        for row in range(round(min(y0, y1) * SUBROWS), round(max(y0, y1) * SUBROWS)):
            x = x0 + ((row + 0.5) / SUBROWS - y0) / (y1 - y0) * (x1 - x0)
            steps[row // SUBROWS, int(x)] += weight * (1 - x % 1)
            steps[row // SUBROWS, int(x) + 1] += weight * (x % 1)
    gain = 0.0
    for y in range(grey.shape[0]):
        cover = 0.0
        for x in range(grey.shape[1]):
            cover += steps[y, x]
            gain += abs(cover) * (grey[y, x] - abs(cover) / 2)
    return gain


@numba.njit
def posterior_mean(truth, grey, snr, rng, burn_in=1000, samples=14000):
    polygon, mean, current = truth.copy(), np.zeros_like(truth), fit(truth, grey)
    for step in range(burn_in + samples):
        trial = polygon.copy()
        trial[step % len(trial)] += rng.normal(0, (0.5 + rng.integers(0, 2)) / snr, 2)
        if np.abs(trial - truth).max() < LEEWAY:
            gain = fit(trial, grey)
            if np.log(rng.random()) < (gain - current) * snr**2:
                polygon, current = trial, gain
        if step >= burn_in:
            mean += polygon / samples
    return mean


def oracle(scene, snr):
    grey = np.pad((scene.pixels.astype(float) - BACKGROUND) / CONTRAST, PAD)
    found = []
    for polygon in scene.outlines:
        low, high = polygon.min(axis=0).astype(int), polygon.max(axis=0).astype(int) + 2 * PAD + 2
        crop = grey[low[1] : high[1], low[0] : high[0]].copy()
        mean = posterior_mean(polygon - low + PAD, crop, float(snr), np.random.default_rng(0))
        found.append(mean + low - PAD)
    return score_corners(np.concatenate(found), scene)


if __name__ == "__main__":
    print("| SNR | Oracle | CAM |\n|---|---|---|")
    for snr in (8, 2, 1, 0.5):
        scenes = [polygon_scene(seed, snr) for seed in SEEDS[:24]]
        best = total(oracle(scene, snr) for scene in scenes)
        print(f"| {snr} | {both(best)} | {both(scorer(scenes)())} |", flush=True)
