"""The roundness method's aggregates for a first prompt and for a correction."""

from collections.abc import Sequence

import numpy as np

from camgui.outline.annulus import bullet
from camgui.outline.edits import Click, Drag, Landmarks, Point, Prompt
from camgui.outline.image import Image
from camgui.outline.roundness import loops
from camgui.outline.roundness.aggregate import Aggregate, aggregate
from camgui.outline.roundness.polar import Pane
from camgui.outline.tissue import border_round

RIVALS, RIVALS_APART = 7, 0.26  # radii 30% apart


def first_aggregate(image: Image, prompt: Prompt) -> Aggregate:
    pane = _pane(image, prompt.anchor)
    if isinstance(prompt, Click):
        return max(
            (aggregate(pane.jigsaw, loop, [prompt]) for loop in loops.loops_about(pane, prompt)),
            key=lambda found: found.score,
        )
    if isinstance(prompt, Drag):
        return aggregate(pane.jigsaw, loops.loop_across(pane, prompt))
    assert isinstance(prompt, Landmarks)
    return aggregate(pane.jigsaw, loops.loop_near(pane, bullet(prompt)))


def next_aggregate(image: Image, contour: np.ndarray, clicks: Sequence[Click]) -> Aggregate:
    """The aggregate nearest to a contour that has the included pieces and not the excluded."""
    pane = _pane(image, tuple(contour.mean(axis=0)))
    return aggregate(pane.jigsaw, loops.loop_near(pane, contour, clicks), clicks)


def aggregates_about(image: Image, click: Click, contour: np.ndarray) -> list[Aggregate]:
    """What else a click may have meant than a contour, the likeliest first.

    By turns, the best aggregates of any size, and those of the contour's shape but not its size.
    """
    pane = _pane(image, click.anchor)
    best, similar = (
        [aggregate(pane.jigsaw, loop, [click]) for loop in found]
        for found in (
            loops.loops_about(pane, click, RIVALS, RIVALS_APART),
            loops.scaled(pane, contour, click),
        )
    )
    best.sort(key=lambda found: -found.score)
    return [*best[:1], *similar[:2], *best[1:3], *similar[2:], *best[3:]]


def _pane(image: Image, point: Point) -> Pane:
    return Pane(image.jigsaw, border_round(image, point))
