"""The paper's Figure 2: misclassification against SNR, beside three of scikit-image's methods.

Each peer gets the settings that do best on these very scenes at each SNR. CAM has none.

python -m tests.benchmarks.figure_2 docs/images/figure-2.png
"""

import itertools
import sys
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter
from skimage import graph, measure, segmentation

from camgui import segment
from camgui.lab.plots import COLOURS, Curve, Panel, Plot, save_plot
from camgui.samples.polygons import polygon_scene
from tests.engine.scores import misclassified

SNRS = (8, 4, 2, 1, 0.5)
SEEDS = range(1000, 1012)


def felzenszwalb(pixels, snr):
    for sigma, scale, least in itertools.product(blurs(snr), (30, 100, 300), (100, 300)):
        yield segmentation.felzenszwalb(pixels, scale, sigma, least)


def slic_with_merging(pixels, snr):
    for sigma, count, compactness in itertools.product(blurs(snr), (400, 1500), (0.05, 0.3)):
        pieces = segmentation.slic(pixels, count, compactness, sigma=sigma, channel_axis=None)
        means = np.bincount(pieces.ravel(), pixels.ravel()) / np.bincount(pieces.ravel()).clip(1)
        pairs = np.hstack([[p[1:].ravel(), p[:-1].ravel()] for p in (pieces, pieces.T)])
        touching = graph.RAG()
        for piece in np.unique(pieces):
            touching.add_node(piece, labels=[piece])
        for a, b in np.unique(pairs[:, pairs[0] != pairs[1]], axis=1).T:
            touching.add_edge(a, b, weight=abs(means[a] - means[b]))
        for threshold in (2, 3, 4, 6, 8, 11):
            yield graph.cut_threshold(pieces, touching, threshold, in_place=False)


def chan_vese(pixels, snr):
    for sigma, mu in itertools.product(blurs(snr), (0.03, 0.1, 0.25)):
        smooth = gaussian_filter(pixels.astype(float), sigma)
        start = gaussian_filter(smooth, 3) - 128
        inside = segmentation.chan_vese(smooth, mu, max_num_iter=60, init_level_set=start / 32)
        yield measure.label(inside, background=-1, connectivity=1)


def cam(pixels, _):
    yield segment(pixels).labels


def blurs(snr):
    return np.array([0.5, 1, 1.6]) * 1.8 / snr**0.7


def best(method, snr):
    scenes = [polygon_scene(seed, snr) for seed in SEEDS]
    wrong = [[misclassified(labels, s.truth) for labels in method(s.pixels, snr)] for s in scenes]
    return 100 * np.mean(wrong, axis=0).min()


def main(path):
    methods = {
        "Creep-and-Merge": cam,
        "Felzenszwalb": felzenszwalb,
        "SLIC with merging": slic_with_merging,
        "Chan-Vese": chan_vese,
    }
    print("| SNR |", " | ".join(map(str, SNRS)), "|\n" + "|---" * (len(SNRS) + 1) + "|")
    curves = []
    for (name, method), colour in zip(methods.items(), COLOURS, strict=False):
        curves.append(Curve(name, SNRS, [best(method, snr) for snr in SNRS], colour))
        print(f"| {name} |", " | ".join(f"{y:.2f}%" for y in curves[-1].y), "|", flush=True)
    panel = Panel("SNR", "Misclassified pixels (%)", curves, log_x=True, log_y=True, reverse_x=True)
    save_plot(Plot("Polygon scenes in rising noise", [[panel]]), Path(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
