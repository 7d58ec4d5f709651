"""The corner detector's accuracy: python -m tests.benchmarks.corners DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np

import camgui
from camgui.lab.corner_scores import score_corners, score_listed, total
from camgui.samples.polygons import curved_scene, polygon_scene

SEEDS = range(1000, 1048)  # not the scenes on which the detector was developed


def scorer(scenes):
    cases = [(camgui.segment(scene.pixels), scene) for scene in scenes]
    return lambda **options: total(
        score_corners(camgui.find_corners(jigsaw, **options).xy, scene) for jigsaw, scene in cases
    )


def both(score):
    return f"{score.quality:.1%}, {score.rms:.3f} px"


def polygons():
    for snr, must, aim in (
        (8, "99%, 0.15 px", "100%, 0.05 px"),
        (2, "97%, 0.35 px", "100%, 0.2 px"),
        (1, "90%, 0.7 px", "98%, 0.5 px"),
        (0.5, "", "80%"),
    ):
        score = scorer([polygon_scene(seed, snr) for seed in SEEDS])
        yield f"Polygons, SNR {snr}: quality, RMS", must, aim, both(score())
        if snr == 2:
            worst = min(score(t_c=t_c).quality for t_c in range(-30, -101, -10))
            yield "SNR 2, the worst t_c from -30 to -100", "90%", "97%", f"{worst:.1%}"
            yield "SNR 2, Bayesian test", "", "", both(score(test="bayesian"))


def curves():
    for snr in (8, 2):
        shapes = [curved_scene(seed, snr, shape) for seed in SEEDS for shape in ("disc", "ellipse")]
        found = f"{scorer(shapes)().detected} in {len(shapes)}"
        yield f"Corners on discs and ellipses, SNR {snr}", "1 in 10", "none", found
        halves = scorer([curved_scene(seed, snr, "half disc") for seed in SEEDS])
        yield f"Half discs, SNR {snr}: quality, RMS", "", "", both(halves())


def photographs(data):
    for path in sorted((data / "corners").glob("zhang*.gif")):
        listed = np.loadtxt(path.with_suffix(".csv"), delimiter=",", skiprows=1)
        xy = camgui.find_corners(camgui.segment(camgui.read_scan(path).frame(0))).xy
        score = score_listed(xy, listed)
        found, extras = score.hits / score.true, (score.detected - score.hits) / score.true
        measured = f"{found:.1%}, {extras:.1%}, {score.rms:.3f} px"
        yield f"{path.stem}: found, extras, RMS", "98%, 5%, 0.5 px", "100%, 1%, 0.25 px", measured


def main(data):
    print("| Figure | Must | Aim | Measured |\n|---|---|---|---|")
    for rows in (polygons(), curves(), photographs(data)):
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
