"""The roundness method's aggregates for a first prompt and for a correction."""

from collections.abc import Iterator, Sequence

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.edits import Click, Drag, Prompt
from camgui.outline.roundness import loops
from camgui.outline.roundness.aggregate import Aggregate, aggregate
from camgui.outline.shapes.annulus import bullet


def first_aggregate(jigsaw: Jigsaw, prompt: Prompt) -> Aggregate:
    if isinstance(prompt, Click):
        return aggregate(jigsaw, loops.loops_about(jigsaw, prompt)[0], [prompt])
    if isinstance(prompt, Drag):
        return aggregate(jigsaw, loops.loop_across(jigsaw, prompt))
    return aggregate(jigsaw, loops.loop_near(jigsaw, bullet(prompt)))


def next_aggregate(jigsaw: Jigsaw, contour: np.ndarray, clicks: Sequence[Click]) -> Aggregate:
    """The aggregate nearest to a contour that has the included pieces and not the excluded."""
    return aggregate(jigsaw, loops.loop_near(jigsaw, contour, clicks), clicks)


def aggregates_about(jigsaw: Jigsaw, click: Click) -> Iterator[Aggregate]:
    """Aggregates of clearly different sizes about a click, the best first."""
    for loop in loops.loops_about(jigsaw, click, 7, 0.26):
        yield aggregate(jigsaw, loop, [click])
