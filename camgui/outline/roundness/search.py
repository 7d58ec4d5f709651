"""Evidence with nothing learned: the closed path about the click with most contrast and roundness.

Greedy growth alone stops at the first round clump of speckle. Dynamic programming on a polar grid
finds the best whole path at each size, and that tells the aggregation where to go.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.jit import bare_kernel
from camgui.outline.guided.polar import ANGLES, RINGS, SURE, Belief, View, directions
from camgui.outline.guided.pyramid import Pyramid
from camgui.outline.model import Point

# Finding a path. Radial distances are logs of ratios, and brightness runs from 0 to 1.
EDGE_WIDTH = 0.08
CLEAR_EDGE = 0.15  # a step this high counts almost in full, so that calipers count no more
STIFFNESS = 25.0
STEEPEST = 3  # rings crossed from one angle to the next
SIZE_PULL = 0.4  # towards the size being tried
CROSSING = 0.35  # the cost of passing over an inner edge
EDGE_SHARE = 0.05  # people draw a little outside the steepest point

# Ranking paths, against a contrast that is 1 at best.
RAGGED = 1.0  # of log(perimeter² / area)
MIXED = 1.0  # of the deviation inside
OFF_CENTRE = 0.1
BRIGHT = 0.27  # most targets are darker than their rim
LARGE = 0.08  # of log(radius)
FINALISTS = 3


class Path(NamedTuple):
    """A radius for each angle of a view, round a dark (1) or bright (-1) target."""

    score: float
    view: View
    radii: np.ndarray
    polarity: int
    centre: Point
    size: float


def roundest_belief(pyramid: Pyramid, include: Sequence[Point], exclude: Sequence[Point]) -> Belief:
    """Try every size about the clicks, then look again from the centres of the best few paths."""
    x, y = np.mean(include, axis=0)
    view = View(x, y, 0.015 * pyramid.side, 0.75 * pyramid.side)
    leaders: list[Path] = []
    for path in _paths(pyramid, view, view.radii()[7:-4:4], (1, -1), include, exclude):
        if not any(_alike(path, leader) for leader in leaders):
            leaders.append(path)
    finalists = []
    for path in leaders[:FINALISTS]:
        reach = max(math.dist(path.centre, point) for point in include)
        view = View(*path.centre, 0.15 * path.size, max(2.8 * path.size, 1.5 * reach))
        finalists += _paths(
            pyramid, view, np.array([path.size]), (path.polarity,), include, exclude
        )
    best = max(finalists, key=lambda path: path.score)
    odds = 25 * (np.log(best.radii[:, None] / best.view.radii()) + EDGE_SHARE)
    return Belief(best.view, odds.clip(-SURE, SURE).astype(np.float32), best.score)


def _alike(a: Path, b: Path) -> bool:
    return a.polarity == b.polarity and abs(math.log(a.size / b.size)) < 0.15


def _paths(
    pyramid: Pyramid,
    view: View,
    sizes: np.ndarray,
    polarities: Sequence[int],
    include: Sequence[Point],
    exclude: Sequence[Point],
) -> list[Path]:
    """The best path for each size and polarity, the best of all first."""
    brightness, _, visible = view.look(pyramid)
    brightness = _blurred(brightness.T).T
    edges = np.tanh(brightness @ _outward_step(view) / CLEAR_EDGE) * visible
    rules = 0.3 * (visible - 1) - _disobedience(view, include, 1) - _disobedience(view, exclude, -1)

    signs, sizes = np.repeat(polarities, len(sizes)), np.tile(sizes, len(polarities))
    rings = np.empty((len(signs), ANGLES), np.int64)
    for sign in polarities:
        crossed = np.cumsum(np.maximum(sign * edges, 0) ** 2, 1) * view.growth
        gain = sign * edges - CROSSING * crossed + rules
        for i in np.flatnonzero(signs == sign):
            pull = SIZE_PULL * np.log(view.radii() / sizes[i]) ** 2
            rings[i] = _best_loop((gain - pull).astype(np.float32), STIFFNESS * view.growth**2)

    angles, radii = np.arange(ANGLES), _blurred(view.radii()[rings])
    area = (radii**2).mean(1)  # over π
    xs, ys = (2 / 3 * (radii**3 * axis.T).mean(1) / area for axis in directions())
    xs, ys = xs + view.x, ys + view.y
    length = np.hypot(radii, (np.roll(radii, 1, 1) - radii) * ANGLES / (2 * np.pi)).mean(1)
    count, total, squares = (
        np.cumsum(brightness**power * view.areas(), 1)[angles, np.maximum(rings - 2, 0)].sum(1)
        for power in range(3)
    )
    scores = (
        signs * np.average(edges[angles, rings], 1, radii)
        + rules[angles, rings].mean(1)
        - RAGGED * np.log(length**2 / area)
        - MIXED * np.sqrt(np.maximum(squares / count - (total / count) ** 2, 0))
        - OFF_CENTRE * ((xs - include[0][0]) ** 2 + (ys - include[0][1]) ** 2) / area
        - BRIGHT * (signs < 0)
        + LARGE * np.log(area / (0.3 * pyramid.side) ** 2) / 2
    )
    return [
        Path(scores[i], view, radii[i], signs[i], (xs[i], ys[i]), math.sqrt(area[i]))
        for i in np.argsort(-scores)
    ]


def _blurred(rows: np.ndarray) -> np.ndarray:
    """Each row smoothed round the angles."""
    wrapped = np.concatenate([rows[:, -1:], rows, rows[:, :1]], 1)
    return (wrapped[:, :-2] + 2 * rows + wrapped[:, 2:]) / 4


def _outward_step(view: View) -> np.ndarray:
    """The matrix that gives the brightness just outside each ring less that just inside."""
    apart = np.arange(RINGS)[:, None] - np.arange(RINGS)
    outside = np.exp(-0.5 * (apart**2 - 1) * (view.growth / EDGE_WIDTH) ** 2) * (apart > 0)
    outside[:, [0, -1]] = 0
    outside /= outside.sum(0) + 1e-9
    return (outside - outside[::-1, ::-1]).astype(np.float32)


def _disobedience(view: View, clicks: Sequence[Point], sign: int) -> np.ndarray:
    """A steep cost for passing inside an include (`sign` 1) or outside an exclude (-1)."""
    cost = np.zeros((ANGLES, RINGS))
    for x, y in clicks:
        angle = math.floor(math.atan2(y - view.y, x - view.x) / (2 * math.pi) * ANGLES) % ANGLES
        beyond = np.log((math.hypot(x - view.x, y - view.y) + 1e-3) / view.radii())
        cost[angle] += 100 * np.clip(sign * beyond + 0.08, 0, 0.3)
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
