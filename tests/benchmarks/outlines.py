"""Dice from one, three and five clicks on cases not trained on, and what each stage adds."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

import camgui
from camgui.lab.cases import SETS, read_cases
from camgui.lab.scores import dice
from camgui.outline.roundness.aggregation import ROUNDNESS_WEIGHT, aggregate
from camgui.outline.shapes.geometry import fit_ellipse
from camgui.outline.shapes.patch import Patch
from camgui.outline.trace import believe, board_for
from camgui.samples.speckle import deepest

STAGES = ("Evidence alone", "With pieces", "With pieces and roundness", "Final contour")


def corrected(jigsaw, truth, outline):
    """The outline after one more click, at the deepest pixel of its error."""
    error = Patch(outline.mask != truth).trimmed()
    x, y = np.add(deepest(error.mask), (error.left, error.top))
    if truth[y, x]:
        return camgui.trace(jigsaw, [*outline.include, (x, y)], outline.exclude)
    return camgui.trace(jigsaw, outline.include, [*outline.exclude, (x, y)])


def stages(jigsaw, truth, click):
    """Dice before the final contour, with the truth sampled on the aggregation's own grid."""
    board, odds = board_for(believe(jigsaw, [click]), [click], truth.shape)
    labels, votes, seeds = board.of(jigsaw.labels), np.tanh(odds / 2), board.cells([click])
    masks = [odds > 0]
    masks += [aggregate(labels, votes, seeds, (), w).turn >= 0 for w in (0, ROUNDNESS_WEIGHT)]
    wanted = truth.sum() / board.stride**2
    return [2 * (mask & board.of(truth)).sum() / (mask.sum() + wanted) for mask in masks]


def score(case):
    jigsaw, truth = camgui.segment(case.pixels()), case.mask()
    outline = camgui.trace(jigsaw, [case.click])
    scores = dict(
        zip(STAGES, [*stages(jigsaw, truth, case.click), dice(outline.mask, truth)], strict=True)
    )
    scores["`roundness` method"] = dice(
        camgui.trace(jigsaw, [case.click], method="roundness").mask, truth
    )
    if case.circumference_mm:
        measured = fit_ellipse(outline.contour).circumference * case.mm_per_pixel
        scores["head"] = abs(measured - case.circumference_mm)
    for clicks in range(2, 6):
        outline = corrected(jigsaw, truth, outline)
        scores[f"{clicks} clicks"] = dice(outline.mask, truth)
    return scores


def summary(*sets):
    """The mean of the sets' means, with its 95% bootstrap interval."""
    rng = np.random.default_rng(0)
    means = np.mean([rng.choice(values, (4000, len(values))).mean(1) for values in sets], 0)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{np.mean([np.mean(values) for values in sets]):.3f} ({low:.3f} to {high:.3f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--validation", action="store_true", help="keep the test half of mmotu unseen"
    )
    arguments = parser.parse_args()
    uses = ("validate",) if arguments.validation else ("validate", "test")
    scores = defaultdict(lambda: defaultdict(list))
    for case in read_cases(arguments.data):
        if case.use in uses:
            for name, value in score(case).items():
                scores[name][case.source].append(value)
                scores[name][case.use].append(value)

    def over_sets(name):
        return summary(*(scores[name][source] for source in SETS))

    first = scores[STAGES[-1]]
    rows = [
        (f"One click, `{source}` ({len(first[source])} cases)", must, aim, summary(first[source]))
        for source, must, aim in zip(SETS, (0.85, 0.96, 0.79), (0.90, 0.98, 0.88), strict=True)
    ]
    if first["test"]:
        rows.append(
            ("One click, the half of `mmotu` kept unseen", 0.79, 0.88, summary(first["test"]))
        )
    rows += [
        ("Three clicks, mean of the sets", 0.91, 0.95, over_sets("3 clicks")),
        ("Five clicks, mean of the sets", 0.93, 0.96, over_sets("5 clicks")),
        ("`roundness`, one click, mean of the sets", 0.55, 0.75, over_sets("`roundness` method")),
        ("Head circumference, mean error in mm", 4, 2, summary(scores["head"]["hc18"])),
    ]
    print("| Figure | Must | Aim | Measured (95% interval) |\n|---|---|---|---|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|")

    print("\n| One click | `breast` | `hc18` | `mmotu` | Mean of the sets | Below 0.5 |")
    print("|---|---|---|---|---|---|")
    for name in (*STAGES, "`roundness` method"):
        sets = [scores[name][source] for source in SETS]
        poor = np.mean(np.concatenate(sets) < 0.5)
        print("|", " | ".join([name, *map(summary, sets), over_sets(name), f"{poor:.1%}"]), "|")


if __name__ == "__main__":
    main()
