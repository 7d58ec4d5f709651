"""The learned evidence that each place belongs with the clicks."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.network import forward, shipped
from camgui.outline.polar import Belief, Point
from camgui.outline.pyramid import Pyramid, build_pyramid
from camgui.outline.question import Click, Question


def learned_belief(
    jigsaw: Jigsaw, include: Sequence[Point], exclude: Sequence[Point], prior: Belief | None
) -> Belief:
    pyramid = jigsaw.derived(whole_pyramid)
    clicks = (Click(*include[0], True),)
    belief = _answer(Question(pyramid, clicks, prior or _answer(Question(pyramid, clicks))))
    queues = [[Click(*p, True) for p in include[1:]], [Click(*p, False) for p in exclude]]
    while any(queues):
        queue = max(filter(None, queues), key=lambda q: belief.dispute(q[0][:2], q[0].include))
        clicks = (*clicks, queue.pop(0))
        belief = _answer(Question(pyramid, clicks, belief))
    return belief


def whole_pyramid(jigsaw):
    return build_pyramid(jigsaw.pixels)


def _answer(question: Question) -> Belief:
    view = question.view()
    return Belief(view, forward(shipped(), question.channels(view))[..., 0])
