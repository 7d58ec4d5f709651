"""The jigsaw's accuracy with default settings.

python -m tests.benchmarks.jigsaw DATA_FOLDER [simulated] [ultrasound] [photographs]
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from scipy.io import loadmat

from camgui import regions, segment
from camgui.lab.cases import read_cases
from camgui.lab.scores import best_union, dice
from camgui.samples.bars import bar_scene
from camgui.samples.polygons import polygon_scene, unit_noise
from tests.benchmarks.timing import row, slic
from tests.engine import scenes
from tests.engine.scores import bars_found, covering, ink_kept, misclassified

SEEDS = range(1000, 1048)
ULTRASOUND = ("breast", "hc18", "mmotu")


def heading(*names):
    print("\n|", " | ".join(names), "|\n" + "|---" * len(names) + "|")


def one_piece(images, model="frequentist"):
    counts = [segment(image, model).count for image in images]
    return f"1 piece in {counts.count(1)} of {len(counts)}"


def true_pieces(pairs, model="frequentist"):
    results = [(segment(pixels, model), truth) for pixels, truth in pairs]
    wrong = np.mean([misclassified(jigsaw.labels, truth) for jigsaw, truth in results])
    count = results[0][1].max() + 1
    right = sum(jigsaw.count == count for jigsaw, _ in results)
    return f"{wrong:.2%} misclassified; {count} pieces in {right} of {len(results)}"


def polygons(**options):
    return true_pieces((s.pixels, s.truth) for s in (polygon_scene(i, **options) for i in SEEDS))


def simulated(_):
    heading("Input", "Result")
    generators = map(np.random.default_rng, range(1000, 1200))
    row("Noise, 512²", one_piece(rng.normal(size=(512, 512)) for rng in generators))
    for grain in (1, 2):
        images = (scenes.as_bytes(128 + 8 * unit_noise(seed, grain)) for seed in SEEDS)
        row(f"Grain of {grain} px", one_piece(images))
    flats = (
        np.random.default_rng(seed).normal((120, 140, 100), 8, (256, 256, 3)) for seed in SEEDS
    )
    row(
        "Noise in a JPEG, `colour`",
        one_piece((scenes.through_jpeg(f, 75) for f in flats), "colour"),
    )
    for snr in (8, 2, 1, 0.5):
        row(f"Polygons, SNR {snr}", polygons(snr=snr))
    for grain in (1, 2):
        row(f"Polygons, SNR 4, grain of {grain} px", polygons(snr=4, grain=grain))
    row("Equal means", polygons(equal_means=True))
    row(
        "Disc on a ramp, `shaded`",
        true_pieces((scenes.disc_on_ramp(i, 4) for i in SEEDS), "shaded"),
    )
    kept = [ink_kept(segment(pixels).labels, ink) for pixels, ink in map(scenes.text, SEEDS)]
    row("Text", f"{np.mean(kept):.1%} of the ink")
    for snr in (8, 4, 2):
        pairs = (bar_scene(seed, snr) for seed in SEEDS)
        found = [bars_found(segment(pixels).labels, truth) for pixels, truth in pairs]
        result = f"{np.mean(found):.1f} of 16 bars; all in {found.count(16)} of {len(found)}"
        row(f"Bars, SNR {snr}", result)


def square_grid(shape, count):
    rows, columns = (np.indices(shape) / np.sqrt(np.prod(shape) / count)).astype(int)
    return rows * shape[1] + columns


def best_unions(case):
    pixels, mask = case.pixels(), case.mask()
    jigsaw = segment(pixels)
    side = round(np.sqrt(pixels.size / jigsaw.count))
    rivals = jigsaw.labels, square_grid(pixels.shape, jigsaw.count), slic(pixels, side)
    return jigsaw.count, *(dice(best_union(labels, mask), mask) for labels in rivals)


def ultrasound(data):
    def report(name, scores, mean):
        row(name, f"{np.median(scores[:, 0]):.0f}", *(f"{score:.3f}" for score in mean[1:]))

    heading("Set", "Median pieces", "Jigsaw", "Square grid", "SLIC")
    cases = read_cases(data)
    sets = [np.array([best_unions(c) for c in cases if c.source == name]) for name in ULTRASOUND]
    for name, scores in zip(ULTRASOUND, sets, strict=True):
        report(name, scores, scores.mean(axis=0))
    report("The three", np.vstack(sets), np.mean([scores.mean(axis=0) for scores in sets], axis=0))
    others = np.array([best_unions(c) for c in cases[::12] if c.source not in ULTRASOUND])
    report("A twelfth of the other sets", others, others.mean(axis=0))


def strong_borders(grey):
    """The pixels after a step of more than 25 levels between the means of two pieces."""
    jigsaw = segment(grey)
    means = jigsaw.pieces.mean[jigsaw.labels]
    down, across = np.diff(means, axis=0)[:, 1:], np.diff(means, axis=1)[1:]
    return (np.maximum(abs(down), abs(across)) > 25).astype(np.uint8)


def borders_repeated(grey):
    both = strong_borders(grey)[1:, 1:], strong_borders(grey[1:, 1:])
    near = [cv2.dilate(borders, None) for borders in both]
    return ((both[0] & near[1]).sum() + (both[1] & near[0]).sum()) / np.sum(both)


def photographs(data):
    heading("Photographs", "Strong borders that repeat", "Covering by ten regions")
    paths = sorted((data / "bsds").glob("*.jpg"))
    for name, half in (("Fitted half", paths[::2]), ("Other half", paths[1::2])):
        repeated, covered = [], []
        for path in half:
            image = Image.open(path)
            repeated.append(borders_repeated(np.array(image.convert("L"))))
            labels = regions(np.array(image), 10)
            people = loadmat(path.with_suffix(".mat"))["groundTruth"][0]
            covered.append(np.mean([covering(labels, p["Segmentation"][0, 0]) for p in people]))
        row(name, f"{np.mean(repeated):.0%}", f"{np.mean(covered):.3f}")


def main(data, *parts):
    for part in (simulated, ultrasound, photographs):
        if not parts or part.__name__ in parts:
            part(Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
