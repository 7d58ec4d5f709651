"""Dice from a drag and from clicks, on cases not trained on: python -m tests.benchmarks.outlines"""

import argparse
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import ndimage

import camgui
from camgui.lab.cases import SETS, TAUGHT, UNSEEN, read_cases
from camgui.lab.scores import dice
from camgui.outline.editing.apply import apply, on_outer_edge
from camgui.outline.edits import Click
from camgui.outline.guided.layers import Network
from camgui.outline.image import Image
from camgui.outline.model import NothingToOutline
from camgui.outline.shapes.geometry import oval
from camgui.outline.shapes.morphology import deepest
from camgui.outline.shapes.patch import Patch

FAINT = ("fetal-heart", "nerve")
COLUMNS = {
    "Taught": TAUGHT,
    "Taught, less `fetal-heart` and `thorax`": TAUGHT[:-2],
    "Unseen": UNSEEN,
    "Unseen, test half": [(source, "test") for source in UNSEEN],
    "Faint": FAINT,
}


class Trial:
    """One case, traced by one method."""

    def __init__(self, case, method):
        self.case, self.method = case, method
        self.image, self.truth = Image(case.pixels()), case.mask()

    def generator(self):
        """A fresh one for each figure, so that none depends on which others are asked for."""
        return np.random.default_rng(zlib.crc32(self.case.mask_path.name.encode()))

    def trace(self, *clicks, jigsaw=None, **prompt):
        """A refusal scores as a doubtful speck in a corner."""
        try:
            return camgui.trace(jigsaw or self.image, *clicks, method=self.method, **prompt)
        except NothingToOutline:
            speck = np.zeros_like(self.truth)
            speck[0, 0] = True
            return replace(camgui.outline_of(speck), doubtful=True)

    def dice(self, outline):
        return dice(outline.mask, self.truth)

    def next_click(self, outline):
        """At the deepest pixel of the error."""
        x, y = deepest(Patch(outline.mask != self.truth).trimmed())
        return Click((x, y), self.truth[y, x])


def drag(trial):
    outline = trial.trace(across=trial.case.drag)
    return {"One drag": trial.dice(outline)} | head_error(trial, outline, "a drag")


def short_drag(trial):
    return {"One drag, the short way": trial.dice(trial.trace(across=trial.case.crossing))}


def crossed(trial):
    outline = trial.trace(across=trial.case.drag, crossing=trial.case.crossing)
    return {"Two crossed drags": trial.dice(outline)}


def blind(trial):
    """Ovals on the drags, which ignore the image."""
    case, shape = trial.case, trial.truth.shape
    return {
        "An oval on one drag": trial.dice(camgui.Outline(oval(case.drag), shape)),
        "An oval on two": trial.dice(camgui.Outline(oval(case.drag, case.crossing), shape)),
    }


def click(trial):
    outline = trial.trace([trial.case.click])
    step = ((1, 0), (-1, 0), (0, 1), (0, -1))[trial.generator().integers(4)]
    beside = np.clip(np.add(trial.case.click, step), 0, np.array(trial.truth.shape[::-1]) - 1)
    score, change = trial.dice(outline), abs(trial.trace([beside]).area() / outline.area() - 1)
    scores = {"One click": score, "A pixel's move changes the area by a tenth": change > 0.1}
    if score < 0.5:
        scores['"Check" on first clicks below 0.5'] = outline.doubtful
    if score > 0.8:
        scores['"Check" on first clicks above 0.8'] = outline.doubtful
    return scores | head_error(trial, outline, "a click")


def best(trial):
    outline = trial.trace([trial.case.click])
    choices = [outline, *camgui.alternatives(trial.image, outline, trial.method)]
    return {"The best of a click and its alternatives": max(map(trial.dice, choices))}


def corrections(trial):
    """By `trace` and its two lists."""
    outline, scores, wrong = trial.trace([trial.case.click]), {}, False
    lists = {True: [trial.case.click], False: []}
    for count in range(2, 6):
        if (outline.mask != trial.truth).any():
            new, before = trial.next_click(outline), outline.mask
            lists[new.include].append(new.point)
            outline = trial.trace(lists[True], lists[False])
            wrong |= (outline.mask < before if new.include else outline.mask > before).any()
        scores[count] = trial.dice(outline)
    return {
        "Three clicks": scores[3],
        "Five clicks": scores[5],
        "An exclude adds, or an include removes": wrong,
    }


def ordered(trial):
    """One edit after another, as in the window."""
    outline = trial.trace([trial.case.click])
    for _ in range(2):
        if (outline.mask != trial.truth).any():
            new = trial.next_click(outline)
            outline = apply(trial.image, outline, new, trial.method) or outline
    return {"Three clicks, as ordered edits": trial.dice(outline)}


def upside_down(trial):
    right = trial.image.jigsaw
    wrong = camgui.Jigsaw(right.pixels, right.labels[::-1])
    outline = trial.trace([trial.case.click], jigsaw=wrong)
    return {"One click, the labels upside down": trial.dice(outline)}


def ventricle(trial):
    """From the ends of its border with the atrium and its farthest pixel, each missed by 2%.

    Then also with the chord halfway up, each end missed by 4% of its length.
    """
    path = trial.case.mask_path
    if trial.case.source != "ventricle":
        return {}
    atrium = camgui.read_scan(path.with_name(path.name.replace("ventricle", "atrium"))).frame(0)
    shared = np.argwhere(trial.truth & ndimage.binary_dilation(atrium > 0))[:, ::-1]
    if len(shared) < 2:
        return {}
    apart = np.linalg.norm(shared[:, None] - shared, axis=2)
    hinges = shared[list(np.unravel_index(apart.argmax(), apart.shape))]
    pixels = np.argwhere(trial.truth)[:, ::-1]
    reach = np.linalg.norm(pixels - hinges.mean(axis=0), axis=1)
    points = np.vstack([pixels[reach.argmax()], hinges])
    axis = (hinges.mean(axis=0) - points[0]) / reach.max()
    halfway = pixels[np.abs((pixels - points[0]) @ axis - reach.max() / 2) < 0.7]
    aside = halfway @ (-axis[1], axis[0])
    walls = halfway[[aside.argmin(), aside.argmax()]]
    random = trial.generator()
    points = points + random.normal(0, 0.02 * reach.max(), (3, 2))
    points = points.clip(0, np.array(trial.truth.shape[::-1]) - 1)
    walls = walls + random.normal(0, 0.04 * np.ptp(aside), (2, 2))
    scores, true_volume = {}, camgui.measure(camgui.outline_of(trial.truth)).volume
    for count, crossing in (("three", None), ("five", walls)):
        outline = trial.trace(landmarks=points, crossing=crossing)
        scores[f"A ventricle from {count} points"] = trial.dice(outline)
        scores[count] = path.name, (camgui.measure(outline).volume, true_volume)
    return scores


def head_error(trial, outline, gesture):
    case = trial.case
    if not case.circumference_mm:
        return {}
    return {
        f"Head circumference from {gesture}{how}, mm off": abs(
            camgui.measure(it, mm_per_pixel=case.mm_per_pixel).ellipse_circumference
            - case.circumference_mm
        )
        for how, it in (("", outline), (", on the outer edge", on_outer_edge(trial.image, outline)))
    }


GESTURES = (
    drag,
    short_drag,
    crossed,
    blind,
    click,
    best,
    corrections,
    ordered,
    upside_down,
    ventricle,
)
FIGURES = {figure.__name__: figure for figure in GESTURES}


def summary(by_set, sets, pooled):
    """The mean of the sets' means, or of all their cases, with half its 95% bootstrap interval."""
    groups = [np.array(by_set[name], float) for name in sets if by_set.get(name)]
    if not groups:
        return ""
    if pooled:
        values = np.concatenate(groups)
        return f"{values.mean():.1%} of {len(values)}"
    random = np.random.default_rng(0)
    means = np.mean([random.choice(values, (2000, len(values))).mean(1) for values in groups], 0)
    return f"{np.mean([values.mean() for values in groups]):.3f} ± {1.96 * means.std():.3f}"


def print_ejection_fractions(count, volumes):
    beats = [(name, name.replace("_ED", "_ES")) for name in volumes if "_ED" in name]
    beats = np.array([(volumes[full], volumes[empty]) for full, empty in beats if empty in volumes])
    if len(beats):
        ours, true = (100 * (1 - beats[:, 1] / beats[:, 0])).T
        errors = ours - true
        full, empty = (beats[..., 0] / beats[..., 1]).mean(axis=0)
        print(
            f"\nEjection fraction from {count} points, in one plane, {len(beats)} beats: "
            f"{np.abs(errors).mean():.1f} points off, with a bias of {errors.mean():+.1f}."
            f" The volumes are {full:.2f} and {empty:.2f} of the experts'."
        )


def report(scores):
    volumes = {n: dict(scores.pop(n, {}).get("ventricle", [])) for n in ("three", "five")}
    print("| Figure |", " | ".join(COLUMNS), "|\n|---|" + "---|" * len(COLUMNS))
    shares = {name for name, by_set in scores.items() if _is_flag(by_set)}
    for name, by_set in scores.items():
        cells = [summary(by_set, sets, name in shares) for sets in COLUMNS.values()]
        print("|", " | ".join([name, *cells]), "|")
    columns = [
        name
        for name, by_set in scores.items()
        if name not in shares and len(set(by_set) & set(SETS)) > 1
    ]
    print("\n| Set | Cases |", " | ".join(columns), "|\n|---|---|" + "---|" * len(columns))
    for source in SETS:
        if columns and source in scores[columns[0]]:
            cells = [f"{np.mean(scores[name][source]):.3f}" for name in columns]
            print(f"| `{source}` | {len(scores[columns[0]][source])} |", " | ".join(cells), "|")
    for count, pairs in volumes.items():
        print_ejection_fractions(count, pairs)


def _is_flag(by_set):
    return isinstance(next(iter(by_set.values()))[0], bool | np.bool_)


def chosen_cases(data, sets, uses, limit):
    cases = [case for case in read_cases(data) if case.use in uses]
    for source in sets:
        own = [case for case in cases if case.source == source]
        # In pairs, so that a heart keeps both ends of its beat.
        step = max(len(own) // (limit or len(own)), 1)
        yield from [case for index, case in enumerate(own) if index // 2 % step == 0][:limit]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", default="guided", help="a method, or a file of weights")
    parser.add_argument("--figures", nargs="+", choices=FIGURES, default=list(FIGURES))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--limit", type=int, help="at most this many cases of each set")
    parser.add_argument(
        "--validation", action="store_true", help="leave out the test half of the unseen sets"
    )
    arguments = parser.parse_args()
    method = arguments.method
    if method.endswith(".npz"):
        method = Network.load(Path(method))
    uses = ("validate",) if arguments.validation else ("validate", "test")
    scores = defaultdict(lambda: defaultdict(list))
    for case in chosen_cases(arguments.data, arguments.sets, uses, arguments.limit):
        trial = Trial(case, method)
        for figure in arguments.figures:
            if figure != "upside_down" or method == "roundness":
                for name, value in FIGURES[figure](trial).items():
                    scores[name][case.source].append(value)
                    if case.use == "test":
                        scores[name][case.source, "test"].append(value)
    report(scores)


if __name__ == "__main__":
    main()
