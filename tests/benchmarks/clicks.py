"""Clicks on simulated targets by both methods, and the time of a click beside SEEDS."""

import math
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import camgui
from camgui.lab.cases import read_cases
from camgui.lab.polygons import polygon_scene
from camgui.lab.scores import best_union, dice
from camgui.lab.speckle import deepest, speckle_phantom
from camgui.outline.model import METHODS
from tests.benchmarks.timing import median_ms, seeds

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


def many_pieced():
    """Ten phantoms whose lesion spans ten pieces or more."""
    found = 0
    for jigsaw, mask in phantoms(200, kind="mixed", size=0.25):
        if found == 10:
            return
        if len(np.unique(jigsaw.labels[best_union(jigsaw.labels, mask)])) >= 10:
            found += 1
            yield jigsaw, mask


def polygons(snr):
    for seed in range(4):
        scene = polygon_scene(seed, snr)
        jigsaw = camgui.segment(scene.pixels)
        yield from ((jigsaw, scene.truth == region) for region in range(1, 6))


def print_accuracy():
    rows = {f"Polygons, SNR {snr}": (polygons(snr), 0.95) for snr in (math.inf, 4, 2)}
    rows["Lesions of ten pieces or more"] = (many_pieced(), 0.8)
    rows |= {name: (phantoms(**options), "") for name, options in PHANTOMS.items()}
    print("| Target: mean Dice (worst) | Must | `guided` | `roundness` |\n|---|---|---|---|")
    for name, (targets, must) in rows.items():
        scores = [
            [dice(camgui.trace(jigsaw, [deepest(mask)], method=m).mask, mask) for m in METHODS]
            for jigsaw, mask in targets
        ]
        cells = [f"{column.mean():.3f} ({column.min():.3f})" for column in np.transpose(scores)]
        print(f"| {name} | {must} | {' | '.join(cells)} |")


def print_times(data):
    heads = [case for case in read_cases(data) if case.source == "hc18"][::4]
    frames = [(camgui.segment(case.pixels()), *case.click) for case in heads]
    calls = {
        "First click on a frame": lambda j, x, y: camgui.trace(j, [(x, y)]).mask,
        "Click or hover at a new point": lambda j, x, y: camgui.trace(j, [(x + 3, y)]).mask,
        "A correction": lambda j, x, y: camgui.trace(j, [(x + 3, y)], [(x, y // 3)]).mask,
        "Click by `roundness`": lambda j, x, y: camgui.trace(j, [(x, y)], (), "roundness").mask,
    }
    timed = {name: lambda item, call=call: call(*item) for name, call in calls.items()}
    times = median_ms({**timed, "SEEDS": lambda item: seeds(item[0].pixels)}, frames)
    print("\n| Figure | Must | Aim | Measured |\n|---|---|---|---|")
    for name in calls:
        ratio = times[name] / times["SEEDS"]
        print(f"| {name} | 1 x SEEDS | 0.25 x | {ratio:.2f} x, {times[name]:.1f} ms |")

    frame, x, y = frames[-1]
    large = np.array(Image.fromarray(frame.pixels).resize((4800, 3240), Image.Resampling.BICUBIC))
    jigsaw = camgui.segment(large)
    hover = {"hover": lambda shift: camgui.trace(jigsaw, [(6 * x + shift, 6 * y)]).contour}
    print(f"| Hover on 16 megapixels | | | {median_ms(hover, range(9))['hover']:.1f} ms |")


if __name__ == "__main__":
    print_accuracy()
    print_times(Path(sys.argv[1]))
