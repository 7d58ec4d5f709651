"""Clicks on simulated targets by both methods: python -m tests.benchmarks.clicks"""

import math

import numpy as np

import camgui
from camgui.lab.scores import dice
from camgui.outline.model import METHODS
from camgui.samples.polygons import polygon_scene
from camgui.samples.speckle import deepest, speckle_phantom

PHANTOMS = {
    "Dark": {},
    "Bright": {"kind": "bright"},
    "Walled": {"kind": "walled"},
    "Lobed": {"kind": "lobed"},
    "Mixed contents": {"kind": "mixed"},
    "Small": {"size": 0.03},
    "Filling the view": {"size": 0.42},
    "Against the sector's edge": {"sector": True, "at_edge": True},
    "Crossed by calipers": {"calipers": True},
    "On a whole screen": {"sector": True, "screen": True},
}


def phantoms(count=10, **options):
    for seed in range(count):
        phantom = speckle_phantom(seed, **options)
        yield camgui.segment(phantom.pixels), phantom.mask


def polygons(snr):
    for seed in range(4):
        scene = polygon_scene(seed, snr)
        jigsaw = camgui.segment(scene.pixels)
        yield from ((jigsaw, scene.truth == region) for region in range(1, 6))


def print_accuracy():
    rows = {f"Polygons, SNR {snr}": polygons(snr) for snr in (math.inf, 4, 2)}
    rows |= {name: phantoms(**options) for name, options in PHANTOMS.items()}
    print("| Target: mean Dice (worst) | `guided` | `roundness` |\n|---|---|---|")
    for name, targets in rows.items():
        scores = [
            [dice(camgui.trace(jigsaw, [deepest(mask)], method=m).mask, mask) for m in METHODS]
            for jigsaw, mask in targets
        ]
        cells = [f"{column.mean():.3f} ({column.min():.3f})" for column in np.transpose(scores)]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    print_accuracy()
