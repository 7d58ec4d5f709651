"""The learned evidence that each place belongs with the clicks."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from camgui.outline.guided.network import forward, shipped
from camgui.outline.guided.polar import SURE, Belief
from camgui.outline.guided.pyramid import Pyramid
from camgui.outline.guided.question import Click, Question
from camgui.outline.model import Point

_CONFIDENT = 0.75  # the Dice that the network expects of itself when it has found an edge


def learned_belief(pyramid: Pyramid, include: Sequence[Point], exclude: Sequence[Point]) -> Belief:
    """Answer the first click, then each correction in turn, as the network met them in training."""
    clicks: tuple[Click, ...] = (Click(*include[0], True),)
    belief = _answer(Question(pyramid, clicks, _answer(Question(pyramid, clicks))))
    queues = [[Click(*p, True) for p in include[1:]], [Click(*p, False) for p in exclude]]
    while any(queues):
        # The two lists do not say how they interleave, but people correct the worst error first.
        queue = max(filter(None, queues), key=lambda q: belief.dispute(q[0][:2], q[0].include))
        clicks = (*clicks, queue.pop(0))
        belief = _corrected(pyramid, clicks, belief)
    return belief


@functools.lru_cache(32)  # a further click, or a hover, repeats all the questions but its own
def _corrected(pyramid: Pyramid, clicks: tuple[Click, ...], prior: Belief) -> Belief:
    """The network's answer, unless an exclude close to the first click leaves a nub or a guess.

    Then no edge parts the two clicks, so the target is cut midway between them.
    """
    belief, first, last = _answer(Question(pyramid, clicks, prior)), clicks[0][:2], clicks[-1][:2]
    if clicks[-1].include or prior.dispute(first, False) < 0.7 * math.dist(first, last):
        return belief
    if belief.merit > _CONFIDENT and belief.dispute(first, False) > 0.3 * math.dist(first, last):
        return belief
    xs, ys = prior.view.points()
    nearer = np.hypot(xs - last[0], ys - last[1]) - np.hypot(xs - first[0], ys - first[1])
    return Belief(prior.view, np.minimum(prior.odds, nearer.clip(-SURE, SURE)), prior.merit)


@functools.lru_cache(32)
def _answer(question: Question) -> Belief:
    view = question.view()
    odds = forward(shipped(), question.channels(view))[..., 0]
    chance, areas = 0.5 + 0.5 * np.tanh(odds / 2), view.areas()
    expected_dice = (chance**2 * areas).sum() / ((chance * areas).sum() + 1e-9)
    return Belief(view, odds, float(expected_dice))
