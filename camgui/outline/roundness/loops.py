"""Where each kind of prompt has the search look for its loop."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from camgui.outline.edits import Click, Drag
from camgui.outline.roundness.polar import DIRECTIONS, Pane, around, circles
from camgui.outline.roundness.search import Loop, best_loops
from camgui.outline.shapes.geometry import Ellipse

SIZE_PULL = 0.4
FINALISTS = 3
APART = 0.15  # the log of the ratio of radii within which two loops are one
SMALLEST = 8.0  # pixels: the radius that a search reaches down to, in however large an image
FLATNESSES = (0.35, 0.55, 0.75, 0.95)
DRAG_PULL, END_PULL = 2.0, 60.0
SCALES, SCALE_PULL = (1.3, 0.6, 1.6), 3.0
SHAPE_PULL, CORRECTION_PULL = 5.0, 0.5


def loops_about(
    pane: Pane, click: Click, count: int = FINALISTS, apart: float = APART
) -> list[Loop]:
    """Try every size, then look again from the centres of the best few. The best comes first."""
    side = math.sqrt(pane.jigsaw.labels.size)
    found: list[Loop] = []
    while not found or 0.03 * side > SMALLEST / 3:
        polar = circles(complex(*click.point), 0.015 * side, 0.75 * side)
        found += best_loops(pane, polar, polar.scales()[7:-4:4], SIZE_PULL, [click])
        side /= 16
    leaders: list[Loop] = []
    for loop in sorted(found, key=_rank):
        if len(leaders) < count and not any(_alike(loop, leader, apart) for leader in leaders):
            leaders.append(loop)
    return sorted((_recentred(pane, loop, click) for loop in leaders), key=_rank)


def loop_across(pane: Pane, drag: Drag) -> Loop:
    """The best loop through the ends of a drag, of several that are more or less flat."""
    start, end = complex(*drag.start), complex(*drag.end)
    middle, length, angle = (start + end) / 2, abs(end - start), cmath.phase(end - start)
    at_ends = np.abs((DIRECTIONS * cmath.exp(-1j * angle)).real) ** 40
    pull = DRAG_PULL + END_PULL * at_ends[:, None]
    loops = []
    for flatness in FLATNESSES:
        ellipse = Ellipse(middle.real, middle.imag, length, flatness * length, math.degrees(angle))
        loops += best_loops(pane, around(ellipse.curve(), 0.3, 2), [1], pull)
    return min(loops, key=_rank)


def loop_near(pane: Pane, curve: np.ndarray, clicks: Sequence[Click] = ()) -> Loop:
    """The best loop that obeys the clicks, and otherwise keeps near to a curve."""
    polar = around(curve, 0.25, 2.5)
    scales = [polar.place(complex(*click.point))[1] for click in clicks if click.include]
    polar = polar._replace(outer=max([polar.outer, *(1.5 * scale for scale in scales)]))
    return best_loops(pane, polar, [1], CORRECTION_PULL if clicks else SHAPE_PULL, clicks)[0]


def scaled(pane: Pane, curve: np.ndarray, click: Click) -> list[Loop]:
    """For each of a few sizes, the best loop round a click that has about a curve's shape."""
    polar = around(curve, 0.2, 3.5)
    return [best_loops(pane, polar, [scale], SCALE_PULL, [click])[0] for scale in SCALES]


def _recentred(pane: Pane, loop: Loop, click: Click) -> Loop:
    outer = max(2.8 * loop.radius, 1.5 * abs(complex(*click.point) - loop.centre))
    polar = circles(loop.centre, 0.15 * loop.radius, outer)
    return best_loops(pane, polar, [loop.radius], SIZE_PULL, [click], [loop.polarity])[0]


def _alike(a: Loop, b: Loop, apart: float) -> bool:
    return a.polarity == b.polarity and abs(math.log(a.radius / b.radius)) < apart


def _rank(loop: Loop) -> float:
    return -loop.score
