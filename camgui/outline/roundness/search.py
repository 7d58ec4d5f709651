"""The closed loops of most contrast and roundness, among the means of a jigsaw's pieces.

Dynamic programming on a polar grid finds the best whole loop at each size.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.jit import bare_kernel
from camgui.outline.edits import Click
from camgui.outline.roundness.polar import ANGLES, DIRECTIONS, RINGS, Pane, Polar, blurred

# Finding a loop. Radial distances are logs of ratios, and brightness runs from 0 to 1.
EDGE_WIDTH = 0.08
CLEAR_EDGE = 0.15  # a step this high counts almost in full, so that calipers count no more
STIFFNESS = 25.0
STEEPEST = 3  # rings crossed from one angle to the next
CROSSING = 0.35  # the cost of passing over an inner edge
OFF_IMAGE = 0.3

# Ranking loops, against a contrast that is 1 at best.
RAGGED = 0.7  # of log(perimeter² / area)
MIXED = 1.0  # of the deviation of the means inside
OFF_CENTRE = 0.1
BRIGHT = 0.27  # most targets are darker than their rim
USUAL = 0.11  # a target's radius over the side of the image
SMALL, LARGE = 0.1, 0.15  # of the log of a radius below the usual, and of its square above


class Loop(NamedTuple):
    """A closed curve, as complex points, round a dark (1) or bright (-1) target."""

    score: float
    points: np.ndarray
    polarity: int
    centre: complex
    radius: float

    @property
    def curve(self) -> np.ndarray:
        return np.column_stack([self.points.real, self.points.imag])


def best_loops(
    pane: Pane,
    polar: Polar,
    sizes: Sequence[float] | np.ndarray,
    pull: float | np.ndarray,
    clicks: Sequence[Click] = (),
    polarities: Sequence[int] = (1, -1),
) -> list[Loop]:
    """The best loop that obeys the clicks for each size and polarity, the best of all first.

    A size is a multiple of the grid's own shape. `pull` draws a loop towards it: one number, or a
    column with one for each angle.
    """
    brightness, visible = polar.look(pane)
    edges = np.tanh(brightness @ _outward_step(polar.growth) / CLEAR_EDGE) * visible
    rules = OFF_IMAGE * (visible - 1) - _disobedience(polar, clicks)

    signs, tried = np.repeat(polarities, len(sizes)), np.tile(sizes, len(polarities))
    rings = np.empty((len(signs), ANGLES), np.int64)
    for sign in polarities:
        crossed = np.cumsum(np.maximum(sign * edges, 0) ** 2, 1) * polar.growth
        gain = sign * edges - CROSSING * crossed + rules
        for i in np.flatnonzero(signs == sign):
            away = pull * np.log(polar.scales() / tried[i]) ** 2
            rings[i] = _best_loop((gain - away).astype(np.float32), STIFFNESS * polar.growth**2)

    angles, radii = np.arange(ANGLES), blurred(polar.scales()[rings]) * polar.reach
    area = (radii**2).mean(1)  # over π
    centres = polar.centre + 2 / 3 * (radii**3 * DIRECTIONS).mean(1) / area
    length = np.hypot(radii, (np.roll(radii, 1, 1) - radii) * ANGLES / (2 * np.pi)).mean(1)
    count, total, squares = (
        np.cumsum(brightness**power * polar.areas(), 1)[angles, np.maximum(rings - 2, 0)].sum(1)
        for power in range(3)
    )
    aim = complex(*clicks[0].point) if clicks and clicks[0].include else polar.centre
    size = np.log(area / (USUAL**2 * pane.jigsaw.labels.size)) / 2
    scores = (
        signs * np.average(edges[angles, rings], 1, radii)
        + rules[angles, rings].mean(1)
        - RAGGED * np.log(length**2 / area)
        - MIXED * np.sqrt(np.maximum(squares / count - (total / count) ** 2, 0))
        - OFF_CENTRE * np.abs(centres - aim) ** 2 / area
        - BRIGHT * (signs < 0)
        - np.maximum(SMALL * -size, LARGE * size * np.abs(size))
    )
    points = polar.centre + radii * DIRECTIONS
    return [
        Loop(scores[i], points[i], signs[i], centres[i], math.sqrt(area[i]))
        for i in np.argsort(-scores)
    ]


def _outward_step(growth: float) -> np.ndarray:
    """The matrix that gives the brightness just outside each ring less that just inside."""
    apart = np.arange(RINGS)[:, None] - np.arange(RINGS)
    outside = np.exp(-0.5 * np.maximum(apart**2 - 1, 0) * (growth / EDGE_WIDTH) ** 2) * (apart > 0)
    outside[:, [0, -1]] = 0
    outside /= outside.sum(0) + 1e-9
    return (outside - outside[::-1, ::-1]).astype(np.float32)


def _disobedience(polar: Polar, clicks: Sequence[Click]) -> np.ndarray:
    """A steep cost for passing inside an include or outside an exclude."""
    cost = np.zeros((ANGLES, RINGS))
    for click in clicks:
        angle, scale = polar.place(complex(*click.point))
        beyond = np.log(scale / polar.scales()) * (1 if click.include else -1)
        cost[angle] += 100 * np.clip(beyond + 0.08, 0, 0.3)
    return cost


def _best_loop(gain: np.ndarray, stiffness: float) -> np.ndarray:
    """The ring at each angle that gains most in all. Going round twice lets the ends meet."""
    totals = np.full((2 * ANGLES + 1, RINGS + 2 * STEEPEST), -1e9, np.float32)
    totals[0, STEEPEST:-STEEPEST] = 0
    bends = (stiffness * np.arange(-STEEPEST, STEEPEST + 1) ** 2).astype(np.float32)
    rings = np.empty(ANGLES, np.int64)
    _go_round(gain, bends, totals, rings)
    return rings


@bare_kernel
def _go_round(gain: np.ndarray, bends: np.ndarray, totals: np.ndarray, rings: np.ndarray) -> None:
    for turn in range(2 * ANGLES):
        before, after, here = totals[turn], totals[turn + 1], gain[turn % ANGLES]
        for ring in range(RINGS):
            best = before[ring] - bends[0]
            for move in range(1, 2 * STEEPEST + 1):
                best = max(best, before[ring + move] - bends[move])
            after[ring + STEEPEST] = best + here[ring]
    ring = 0
    for other in range(RINGS):
        if totals[-1, other + STEEPEST] > totals[-1, ring + STEEPEST]:
            ring = other
    # The middle lap is written last, so neither loose end is kept.
    for turn in range(2 * ANGLES - 1, ANGLES // 2 - 1, -1):
        rings[turn % ANGLES] = ring
        before, taken = totals[turn], 0
        for move in range(1, 2 * STEEPEST + 1):
            if before[ring + move] - bends[move] > before[ring + taken] - bends[taken]:
                taken = move
        ring += taken - STEEPEST
