"""Elliptical arcs: replacing runs of lines where one curve suits the grey levels better."""

import numpy as np

from camgui.corners.creep_merge import moments, scatter
from camgui.corners.grey import brightness, grey_at
from camgui.corners.segments.geometry import Conic, fit_ellipse, partway, rough_length, touch
from camgui.jit import bare_helper, helper

_LINE, _CIRCLE, _ELLIPSE, _ENDS = 3.0, 8.0, 11.0, 4.0  # what each costs, in nats
_LEAST_NOISE = 0.45  # no real edge fits its model better than this
_TIGHTEST_BEND = 2.0  # px: an arc that bends more sharply is a blurred corner
_FEWEST_POINTS = 16
_MOST_SAMPLES = 64
_MOST_AT_ONCE = 8


@helper
def join_arcs(
    pixels: np.ndarray, points: np.ndarray, sums: np.ndarray, chain: np.record, lines: np.ndarray
) -> int:
    """Rewrite a chain's lines as the cheapest series of lines and arcs. Returns its length.

    A pass joins only a few at a time, which keeps it linear, and the next pass joins its arcs.
    """
    for s in lines:
        s.squares = scatter(moments(sums, s.start, s.stop))
    count = len(lines)
    while True:
        before, count = count, _join_some(pixels, points, chain, lines[:count])
        if count == before or before <= _MOST_AT_ONCE:
            return count


@helper
def _join_some(pixels: np.ndarray, points: np.ndarray, chain: np.record, parts: np.ndarray) -> int:
    count = len(parts)
    # For the parts up to each: the least cost, where its last piece starts, and that piece's arc.
    plan = np.zeros((count + 1, 9))
    xy = np.empty((_MOST_SAMPLES, 2))
    plan[1:, 0] = np.inf
    if count > _MOST_AT_ONCE:
        _try_arc(pixels, points, chain, parts, 0, count, plan, xy)
        # One ellipse that the points follow more closely than they do the lines needs no rival.
        if plan[count, 0] < 0 and plan[count, 8] < _squares(parts):
            return _carry_out(plan, parts)
    for last in range(1, count + 1):
        as_it_is = plan[last - 1, 0] + (_CIRCLE + _ENDS if parts[last - 1].arc else _LINE)
        if as_it_is < plan[last, 0]:
            plan[last, 0], plan[last, 1], plan[last, 6] = as_it_is, last - 1, 0
        hopeful = True
        for first in range(last - 1, max(last - _MOST_AT_ONCE, 0) - 1, -1):
            if hopeful or last - first == count:
                hopeful = _try_arc(pixels, points, chain, parts, first, last, plan, xy)
    return _carry_out(plan, parts)


@helper
def _try_arc(
    pixels: np.ndarray,
    points: np.ndarray,
    chain: np.record,
    parts: np.ndarray,
    first: int,
    last: int,
    plan: np.ndarray,
    xy: np.ndarray,
) -> bool:
    """Plan one arc for these parts if that is cheaper. Returns whether a longer one might fit."""
    run = parts[first:last]
    own = points[run[0].start : run[len(run) - 1].stop]
    single, loop, squares = len(run) == 1, chain.closed and len(run) == len(parts), _squares(run)
    if len(own) < _FEWEST_POINTS or (single and (squares < 10 or run[0].arc)):
        return True
    # The points are quick to fit, and rule most arcs out before the grey levels are read.
    variance = max(chain.noise, _LEAST_NOISE) ** 2
    of_parts, hopeful = squares / len(own), single
    bar = 0.7 * of_parts if single else 1.5 * of_parts + 0.1 + variance
    for kind in range(2 if loop or len(run) > 2 or run[0].arc else 1):
        ellipse, of_arc = fit_ellipse(_samples(own, xy), kind == 0)
        hopeful = hopeful or of_arc < 4 * of_parts + 1 + 4 * variance
        if not (of_arc < bar and ellipse[4] > 0):
            continue
        ellipse = _refined(pixels, own, ellipse, kind == 0, xy)
        if not ellipse[5] ** 2 / ellipse[4] > _TIGHTEST_BEND:
            continue
        cost = plan[first, 0] + (_ELLIPSE if kind else _CIRCLE) + (0 if loop else _ENDS)
        cost += _gain_over_arc(pixels, points, run, ellipse) / variance
        if cost < plan[last, 0]:
            plan[last, 0], plan[last, 1], plan[last, 8] = cost, first, of_arc * len(own)
            for k in range(6):
                plan[last, 2 + k] = ellipse[k]
    return hopeful


@bare_helper
def _squares(run: np.ndarray) -> float:
    total = 0.0
    for s in run:
        total += s.squares
    return total


@bare_helper
def _carry_out(plan: np.ndarray, lines: np.ndarray) -> int:
    kept = last = len(lines)
    while last > 0:
        first, part = int(plan[last, 1]), plan[last]
        start, kept = lines[first].start, kept - 1
        lines[kept] = lines[last - 1]
        if part[6] > 0:
            s = lines[kept]
            s.x, s.y, s.dx, s.dy = part[2], part[3], part[4], part[5]
            s.major, s.minor, s.start, s.arc = part[6], part[7], start, True
            s.squares = part[8]
        last = first
    for k in range(len(lines) - kept):
        lines[k] = lines[kept + k]
    return len(lines) - kept


@helper
def _samples(points: np.ndarray, xy: np.ndarray) -> np.ndarray:
    count = min(len(points) // 2, len(xy) // 2)
    for k in range(count):
        point = points[(2 * k + 1) * len(points) // (2 * count)]
        xy[k, 0], xy[k, 1] = point.x, point.y
    return xy[:count]


@helper
def _refined(
    pixels: np.ndarray, points: np.ndarray, ellipse: Conic, circle: bool, xy: np.ndarray
) -> Conic:
    """Move short sections of the arc towards the middle grey level, and fit it to them again."""
    points = points[2:-2]
    count = min(max(len(points) // 4, 8), len(xy))
    for _ in range(3):
        side = _bright_side(points, ellipse)
        for k in range(count):
            section = points[k * len(points) // count : (k + 1) * len(points) // count]
            total = 0.0
            for point in section:
                x, y, _, _ = touch(ellipse, point.x, point.y)
                total += brightness(point, grey_at(pixels, x, y))
            middle = section[len(section) // 2]
            x, y, dx, dy = touch(ellipse, middle.x, middle.y)
            shift = -1.3 * side * total / len(section)
            xy[k, 0], xy[k, 1] = x + shift * dy, y - shift * dx
        ellipse, _ = fit_ellipse(xy[:count], circle)
    return ellipse


@bare_helper
def _bright_side(points: np.ndarray, ellipse: Conic) -> float:
    """1 if the outside of the ellipse is the brighter, else -1."""
    turning = 0.0
    for i in range(4, len(points), 4):
        p, q = points[i - 4], points[i]
        turning += (p.x - ellipse[0]) * (q.y - p.y) - (p.y - ellipse[1]) * (q.x - p.x)
    return 1.0 if turning > 0 else -1.0


@bare_helper
def _gain_over_arc(
    pixels: np.ndarray, points: np.ndarray, run: np.ndarray, ellipse: Conic
) -> float:
    """The grey levels' preference for the run, from the area between it and the arc, in px²."""
    gain = 0.0
    for s in run:
        length = rough_length(s)
        steps = 1 + int(length)
        for i in range(steps):
            share = (i + 0.5) / steps
            x, y, dx, dy = partway(points, s, share)
            arc_x, arc_y, _, _ = touch(ellipse, x, y)
            gap = (arc_x - x) * dy - (arc_y - y) * dx
            if not abs(gap) < 20:
                return np.inf
            point = points[s.start + int(share * (s.stop - s.start))]
            samples = 1 + int(1.5 * abs(gap))
            for k in range(samples):
                out = (k + 0.5) / samples
                grey = grey_at(pixels, x + out * (arc_x - x), y + out * (arc_y - y))
                gain += brightness(point, grey) * gap / samples * length / steps
    return gain
