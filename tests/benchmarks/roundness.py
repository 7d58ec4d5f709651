"""Roundness against an oval that ignores the image: python -m tests.benchmarks.roundness DATA [N]

It scores at most N cases of each set, from the groups that did not guide the method's constants.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import camgui
from camgui.lab.cases import read_cases
from camgui.lab.scores import dice
from camgui.outline.shapes.geometry import oval
from camgui.outline.shapes.patch import fill


def held_out(data, most):
    """Every second group of each folder of images, thinned evenly."""
    groups, by_set = defaultdict(dict), defaultdict(list)
    for case in read_cases(data):
        seen = groups[case.image_path.parent]
        if seen.setdefault(case.group, len(seen)) % 2:
            by_set[case.source].append(case)
    for name, cases in by_set.items():
        chosen = np.unique(np.linspace(0, len(cases) - 1, most).round().astype(int))
        yield name, [cases[index] for index in chosen]


def scores(case):
    right, truth = camgui.segment(case.pixels()), case.mask()
    wrong = camgui.Jigsaw(right.pixels, right.labels[::-1])

    def traced(jigsaw, *clicks, **drags):
        try:
            return dice(camgui.trace(jigsaw, *clicks, method="roundness", **drags).mask, truth)
        except camgui.CamguiError:
            return 0.0

    def blind(*drags):
        return dice(fill(oval(*drags), truth.shape).in_frame(truth.shape), truth)

    return {
        "Drag": traced(right, across=case.drag),
        "Its blind oval": blind(case.drag),
        "Drag, wrong jigsaw": traced(wrong, across=case.drag),
        "Two drags": traced(right, across=case.drag, crossing=case.crossing),
        "Their blind oval": blind(case.drag, case.crossing),
        "Click": traced(right, [case.click]),
        "Click, wrong jigsaw": traced(wrong, [case.click]),
    }


def main(data, most=30):
    means = {}
    for name, cases in held_out(Path(data), int(most)):
        rows = [scores(case) for case in cases]
        means[f"`{name}`"] = np.mean([list(row.values()) for row in rows], axis=0)
    means["All sets"] = np.mean(list(means.values()), axis=0)
    print("| Set |", " | ".join(rows[0]), "|\n|---|" + "---|" * len(rows[0]))
    for name, values in means.items():
        print(f"| {name} |", " | ".join(f"{value:.3f}" for value in values), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
