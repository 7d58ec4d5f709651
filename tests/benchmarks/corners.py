"""The accuracy of corners and matches: python -m tests.benchmarks.corners DATA_FOLDER [PART...]"""

import sys
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

import camgui
from camgui.lab.corner_scores import paired, score_corners, score_listed, total
from camgui.lab.peers import HARRIS, PeerTuner, completed, peer_matches
from camgui.lab.repeatability import WarpedView, disturbed, repeatability
from camgui.samples.polygons import cloud_scene, curved_scene, polygon_scene, unit_noise

SEEDS = range(1000, 1048)  # not the scenes on which the detector was developed
PHOTOGRAPHS = ("building.jpg", "home.jpg", "box.png", "blox.gif", "house.gif", "left01.jpg")
DEVELOPED_ON = 8  # of the BSDS photographs
RIGHT = 3.0  # px


def scorer(scenes):
    cases = [(camgui.segment(scene.pixels), scene) for scene in scenes]

    def score(vertices=False, **options):
        found = ((camgui.find_corners(jigsaw, **options), scene) for jigsaw, scene in cases)
        return total(score_corners(it.xy[it.vertex | (not vertices)], s) for it, s in found)

    return score


def both(score):
    return f"{score.quality:.1%}, {score.rms:.3f} px"


def harris_on(scenes):
    """With the settings that are best on the first few of these very scenes."""
    best, tuner = completed(PeerTuner(HARRIS, scenes[:4]).search()), PeerTuner(HARRIS, scenes)
    return both(tuner.score(tuner.best_threshold(best)))


def polygons(_):
    for snr, grain in ((8, 0), (2, 0), (1, 0), (0.5, 0), (4, 1)):
        scenes = [polygon_scene(seed, snr, grain=grain) for seed in SEEDS]
        score, name = scorer(scenes), f"SNR {snr}" + f" in grain of {grain} px" * grain
        yield f"Polygons, {name}: quality, RMS", both(score()), f"Harris {harris_on(scenes)}"
        yield f"Polygons, {name}: vertices alone", both(score(vertices=True)), ""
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


def outlines(_):
    def traced(scene, method):
        jigsaw = camgui.segment(scene.pixels)
        for shape in scene.outlines:
            lengths = np.linalg.norm(shape[:, None] - shape, axis=2)
            ends = [tuple(shape[k]) for k in np.unravel_index(lengths.argmax(), lengths.shape)]
            yield camgui.trace(jigsaw, across=ends, method=method)

    def score(scene, way):
        made = [camgui.outline_of(scene.truth)] if way == "a mask" else traced(scene, way)
        return score_corners(np.vstack([camgui.find_corners(it).xy for it in made]), scene)

    for way in ("a mask", "guided", "roundness"):
        found = total(score(polygon_scene(seed), way) for seed in SEEDS[:12])
        false = total(score(curved_scene(seed, shape="ellipse"), way) for seed in SEEDS[:24])
        figures = f"{found.hits / found.true:.1%} of {found.true}, {found.detected - found.hits}"
        yield f"Outlines by {way}: found, false, RMS", f"{figures}, {found.rms:.2f} px", ""
        yield f"Outlines by {way}: corners on 24 ellipses", str(false.detected), ""


def grids(data):
    for path in sorted((data / "corners").glob("zhang*.gif")):
        listed = np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)
        score = score_listed(camgui.find_corners(camgui.read_scan(path).frame(0)).xy, listed)
        found, extras = score.hits / score.true, (score.detected - score.hits) / score.true
        figures = f"{found:.1%}, {extras:.1%}, {score.rms:.3f} px"
        yield f"{path.stem}: found, extras, RMS", figures, ""


def photographs(data):
    sets = {
        "6 named photographs": [data / "corners" / name for name in PHOTOGRAPHS],
        "32 of BSDS": sorted((data / "bsds").glob("*.jpg"))[DEVELOPED_ON:],
    }
    return {name: [camgui.read_scan(p).picture(0) for p in paths] for name, paths in sets.items()}


def views_of(pixels):
    shift = np.array([(1, 0, -1), (0, 1, -1), (0, 0, 1.0)])
    return {
        "a shift of 1 px": WarpedView(pixels[1:, 1:], shift),
        "a turn of 30°": disturbed(pixels, turn=30),
        "a tilt": disturbed(pixels, tilt=0.3),
        "inversion": WarpedView(255 - pixels, np.eye(3)),
        "noise of 20 grey levels": disturbed(pixels, noise=20),
    }


def harris(pixels, count):
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    options = {"blockSize": 5, "useHarrisDetector": True}
    return cv2.goodFeaturesToTrack(grey, max(count, 1), 1e-6, 3, **options)[:, 0].astype(float)


def kinds(corners):
    return corners.xy, corners.xy[corners.vertex], corners.xy[~corners.vertex]


def repeats(data):
    """Each figure is for all the corners, then the vertices, then the junctions."""
    for title, pictures in photographs(data).items():
        shares, counts, stayed = defaultdict(list), [], []
        for pixels in pictures:
            jigsaw = camgui.segment(pixels)
            before = kinds(camgui.find_corners(jigsaw))
            wrong = kinds(camgui.find_corners(camgui.Jigsaw(pixels, jigsaw.labels[::-1])))
            counts.append([len(xy) for xy in before])
            stayed.append([len(paired(*xy, 2)[0]) for xy in zip(before, wrong, strict=True)])
            for name, view in views_of(pixels).items():
                after = kinds(camgui.find_corners(view.pixels))
                peers = harris(pixels, len(before[0])), harris(view.pixels, len(after[0]))
                pairs = *zip(before, after, strict=True), peers
                shares[name].append([repeatability(*xy, view).share for xy in pairs])
        yield f"{title}: corners in each", ", ".join(f"{n:.0f}" for n in np.mean(counts, 0)), ""
        kept = np.sum(stayed, axis=0) / np.sum(counts, axis=0)
        yield f"{title}: kept on the wrong jigsaw", ", ".join(f"{it:.0%}" for it in kept), ""
        for name, rows in shares.items():
            *ours, peer = (f"{share:.1%}" for share in np.mean(rows, axis=0))
            yield f"{title}: {name}", ", ".join(ours), f"Harris {peer}"


def matches(data):
    """Each figure is the right matches in a picture, their share of all, and their median error."""
    sets = photographs(data)
    sets["32 of BSDS, made grey"] = [
        cv2.cvtColor(p, cv2.COLOR_RGB2GRAY) for p in sets["32 of BSDS"]
    ]
    for title, pictures in sets.items():
        errors = defaultdict(lambda: defaultdict(list))
        for pixels in pictures:
            corners = camgui.find_corners(pixels)
            for noise in (0, 20):
                view = disturbed(pixels, noise, turn=30, tilt=0.3)
                others = camgui.find_corners(view.pixels)
                first, second = camgui.match(corners, others).T
                ends = {name: peer_matches(pixels, view.pixels, name) for name in ("ORB", "SIFT")}
                ends[""] = np.stack([corners.xy[first], others.xy[second]], axis=1)
                for name, each in ends.items():
                    errors[noise][name].extend(view.errors(each))
        for noise, by_name in errors.items():
            cells = []
            for name, each in by_name.items():
                right = [error for error in each if error <= RIGHT]
                count, share = len(right) / len(pictures), len(right) / len(each)
                cells.append(f"{name} {count:.0f}, {share:.1%}, {np.median(right):.2f} px".strip())
            yield f"{title}: matches in noise of {noise}", cells[-1], "; ".join(cells[:-1])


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


PARTS = {it.__name__: it for it in (polygons, curves, outlines, grids, repeats, matches, rings)}


def main(data, names):
    print("| Figure | camgui | Peers |\n|---|---|---|")
    for name in names or PARTS:
        for row in PARTS[name](data):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
