"""The corner detector's accuracy: python -m tests.benchmarks.corners DATA_FOLDER [PART...]"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

import camgui
from camgui.lab.corner_scores import score_corners, score_listed, total
from camgui.lab.peers import HARRIS, Trials
from camgui.lab.survival import View, disturbed, survival, warped
from camgui.samples.polygons import cloud_scene, curved_scene, polygon_scene, unit_noise

SEEDS = range(1000, 1048)  # not the scenes on which the detector was developed
PHOTOGRAPHS = ("building.jpg", "home.jpg", "box.png", "blox.gif", "house.gif", "left01.jpg")
DEVELOPED_ON = 8  # of the BSDS photographs


def scorer(scenes):
    cases = [(camgui.segment(scene.pixels), scene) for scene in scenes]
    return lambda **options: total(
        score_corners(camgui.find_corners(jigsaw, **options).xy, scene) for jigsaw, scene in cases
    )


def both(score):
    return f"{score.quality:.1%}, {score.rms:.3f} px"


def harris_on(scenes):
    """With the settings that are best on the first few of these very scenes."""
    trials = Trials(HARRIS, scenes[:4])
    best = trials.best([trials.best_threshold(start) for start in HARRIS.starts])
    trials = Trials(HARRIS, scenes)
    return both(trials.score(trials.best_threshold(best)))


def polygons(_):
    for snr, grain in ((8, 0), (2, 0), (1, 0), (0.5, 0), (4, 1)):
        scenes = [polygon_scene(seed, snr, grain=grain) for seed in SEEDS]
        score, name = scorer(scenes), f"SNR {snr}" + f" in grain of {grain} px" * grain
        yield f"Polygons, {name}: quality, RMS", both(score()), harris_on(scenes)
        if snr == 2:
            worst = min(score(t_c=t_c).quality for t_c in range(-30, -101, -10))
            yield "SNR 2, the worst t_c from -30 to -100", f"{worst:.1%}", ""
            yield "SNR 2, Bayesian test", both(score(test="bayesian")), ""
    counts = [len(camgui.find_corners(unit_noise(seed, 2))) for seed in SEEDS]
    yield "Corners in pure grain of 2 px", f"{sum(counts)} in {len(counts)} images", ""


def curves(_):
    for snr in (8, 2):
        ovals = [curved_scene(seed, snr, shape) for seed in SEEDS for shape in ("disc", "ellipse")]
        clouds = [cloud_scene(seed, snr) for seed in SEEDS]
        for name, shapes in (("discs and ellipses", ovals), ("clouds", clouds)):
            found = f"{scorer(shapes)().detected} in {len(shapes)}"
            yield f"Corners on {name}, SNR {snr}", found, ""
        halves = scorer([curved_scene(seed, snr, "half disc") for seed in SEEDS])
        yield f"Half discs, SNR {snr}: quality, RMS", both(halves()), ""


def grids(data):
    for path in sorted((data / "corners").glob("zhang*.gif")):
        listed = np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)
        score = score_listed(camgui.find_corners(camgui.read_scan(path).frame(0)).xy, listed)
        found, extras = score.hits / score.true, (score.detected - score.hits) / score.true
        yield (
            f"{path.stem}: found, extras, RMS",
            f"{found:.1%}, {extras:.1%}, {score.rms:.3f} px",
            "",
        )


def views_of(pixels):
    height, width = pixels.shape[:2]
    frame = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    tilted = frame + np.float32([(0, 0), (0, 0.15 * height), (0, -0.15 * height), (0, 0)])
    return {
        "a shift of 1 px": View(pixels[1:, 1:], np.array([(1, 0, -1), (0, 1, -1), (0, 0, 1.0)])),
        "a turn of 30°": disturbed(pixels, turn=30),
        "a tilt": warped(pixels, cv2.getPerspectiveTransform(frame, tilted)),
        "inversion": View(255 - pixels, np.eye(3)),
        "noise of 20 grey levels": disturbed(pixels, noise=20),
    }


def harris(pixels, count):
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    options = {"blockSize": 5, "useHarrisDetector": True}
    return cv2.goodFeaturesToTrack(grey, max(count, 1), 1e-6, 3, **options)[:, 0].astype(float)


def repeatability(data):
    sets = {
        "6 named photographs": [data / "corners" / name for name in PHOTOGRAPHS],
        "32 of BSDS": sorted((data / "bsds").glob("*.jpg"))[DEVELOPED_ON:],
    }
    for title, paths in sets.items():
        shares, counts = {}, []
        for path in paths:
            pixels = camgui.read_scan(path).picture(0)
            before = camgui.find_corners(pixels).xy
            counts.append(len(before))
            for name, view in views_of(pixels).items():
                after = camgui.find_corners(view.pixels).xy
                peers = harris(pixels, len(before)), harris(view.pixels, len(after))
                pair = survival(before, after, view).share, survival(*peers, view).share
                shares.setdefault(name, []).append(pair)
        yield f"{title}: corners in each", f"{np.mean(counts):.0f}", ""
        for name, pairs in shares.items():
            yield f"{title}: {name}", *(f"{share:.0%}" for share in np.mean(pairs, axis=0))


def seconds_on_rings(side, ring_width):
    radii = np.hypot(*(np.indices((side, side)) - side / 2))
    pixels = np.random.default_rng(0).normal(60 + 120 * (radii // ring_width % 2), 3)
    start = time.process_time()
    camgui.find_corners(pixels.round().astype(np.uint8))
    return time.process_time() - start


def rings(_):
    for name, widths in (("8 px wide", (8, 8)), ("enlarged with the image", (8, 25.3))):
        cases = list(zip((316, 1000), widths, strict=True))
        small, large = np.median([[seconds_on_rings(*c) for c in cases] for _ in range(3)], axis=0)
        yield f"Rings {name}: time for ten times the pixels", f"{large / small:.1f} x", ""


PARTS = {part.__name__: part for part in (polygons, curves, grids, repeatability, rings)}


def main(data, names):
    print("| Figure | camgui | Harris |\n|---|---|---|")
    for name in names or PARTS:
        for row in PARTS[name](data):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
