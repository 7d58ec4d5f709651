"""The shipped weights keep their scores, on a few held-out cases of each set."""

import numpy as np
import pytest

import camgui
from camgui.lab.cases import TAUGHT, UNSEEN, read_cases
from camgui.lab.scores import dice
from camgui.outline.image import Image

EACH = 10


@pytest.mark.parametrize(
    ("sets", "by_click", "by_drag", "by_two"),
    [(TAUGHT, 0.86, 0.92, 0.935), (UNSEEN, 0.79, 0.868, 0.9)],
    ids=["taught", "unseen"],
)
def test_the_shipped_weights_keep_their_scores(data, sets, by_click, by_drag, by_two):
    held_out, scores = [case for case in read_cases(data) if case.use != "train"], []
    for source in sets:
        cases = [case for case in held_out if case.source == source]
        for index in np.linspace(0, len(cases) - 1, EACH).astype(int):
            case = cases[index]
            image, mask = Image(case.pixels()), case.mask()
            outlines = camgui.trace(image, [case.click]), camgui.trace(image, across=case.drag)
            outlines += (camgui.trace(image, across=case.drag, crossing=case.crossing),)
            scores.append([dice(outline.mask, mask) for outline in outlines])
    click, drag, two = np.mean(scores, 0)
    assert click > by_click
    assert drag > by_drag
    assert two > by_two
