"""The jigsaw's accuracy with default settings.

python -m tests.benchmarks.jigsaw DATA_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from camgui import segment
from camgui.lab.cases import SETS, read_cases
from camgui.lab.scores import bars_found, best_union, dice, misclassified
from camgui.samples.bars import bar_scene
from camgui.samples.polygons import polygon_scene
from tests.benchmarks.timing import row, slic

SEEDS = range(1000, 1048)


def polygons(**options):
    scenes = [polygon_scene(seed, **options) for seed in SEEDS]
    jigsaws = [segment(scene.pixels) for scene in scenes]
    wrong = [misclassified(j.labels, s.truth) for j, s in zip(jigsaws, scenes, strict=True)]
    six = sum(jigsaw.count == 6 for jigsaw in jigsaws)
    return f"{np.mean(wrong):.2%}; 6 pieces in {six} of {len(scenes)}"


def square_grid(shape, count):
    rows, columns = (np.indices(shape) / np.sqrt(np.prod(shape) / count)).astype(int)
    return rows * shape[1] + columns


def ultrasound(case):
    pixels, mask = case.pixels(), case.mask()
    jigsaw = segment(pixels)
    side = round(np.sqrt(pixels.size / jigsaw.count))
    rivals = jigsaw.labels, square_grid(pixels.shape, jigsaw.count), slic(pixels, side)
    return jigsaw.count, *(dice(best_union(labels, mask), mask) for labels in rivals)


def main(data):
    print("| Input | Must | Measured |\n|---|---|---|")
    noise = (np.random.default_rng(seed).normal(size=(512, 512)) for seed in range(1000, 1200))
    row(
        "512² noise", "one piece in 19 of 20", f"{sum(segment(n).count == 1 for n in noise)} of 200"
    )
    for snr, most in ((8, 0.3), (2, 0.8), (1, 1.5), (0.5, 3)):
        must = f"{most}% misclassified" + "; 6 pieces in 10 of 12" * (snr >= 1)
        row(f"Polygons, SNR {snr}", must, polygons(snr=snr))
    row("Equal means", "2% misclassified", polygons(equal_means=True))
    for snr in (8, 4, 2):
        scenes = (bar_scene(seed, snr) for seed in SEEDS)
        found = [bars_found(segment(pixels).labels, truth) for pixels, truth in scenes]
        measured = f"{np.mean(found):.1f} of 16 bars; all in {found.count(16)} of {len(found)}"
        row(f"Bars, SNR {snr}", "", measured)
    cases = read_cases(Path(data))
    sets = [np.array([ultrasound(case) for case in cases if case.source == name]) for name in SETS]
    print("\n| Set | Median pieces | Jigsaw | Square grid | SLIC |\n|---|---|---|---|---|")
    means = [scores[:, 1:].mean(axis=0) for scores in sets]
    for name, scores, mean in zip(
        [*SETS, "all"], [*sets, np.concatenate(sets)], [*means, np.mean(means, axis=0)], strict=True
    ):
        row(name, f"{np.median(scores[:, 0]):.0f}", *(f"{score:.3f}" for score in mean))


if __name__ == "__main__":
    main(*sys.argv[1:])
