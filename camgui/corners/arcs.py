"""Elliptical arcs: replacing runs of lines where one curve suits the grey levels better."""

import numpy as np

from camgui.corners.ellipses import Ellipse, fit_ellipse, touch
from camgui.corners.geometry import length_of
from camgui.corners.grey import brightness, grey_at
from camgui.corners.line_test import moments, scatter
from camgui.jit import bare_helper, helper

_LINE, _CIRCLE, _ELLIPSE, _ENDS = 3.0, 8.0, 11.0, 4.0  # what each costs, in nats
_LEAST_NOISE = 0.45  # no real edge fits its model better than this
_TIGHTEST_BEND = 4.0  # px: an open arc that bends more sharply is a blurred corner
_TIGHTEST_LOOP = 1.5
_FEWEST_POINTS = 16
_MOST_SAMPLES = 64


@helper
def join_arcs(
    pixels: np.ndarray, points: np.ndarray, sums: np.ndarray, chain: np.record, lines: np.ndarray
) -> int:
    """Rewrite a chain's lines as the cheapest series of lines and arcs. Returns its length."""
    count = len(lines)
    # For the lines up to each: the least cost, where its last part starts, and that part's ellipse.
    plan = np.zeros((count + 1, 8))
    xy = np.empty((_MOST_SAMPLES, 2))
    variance = max(chain.noise, _LEAST_NOISE) ** 2
    for last in range(1, count + 1):
        plan[last, 0], plan[last, 1] = plan[last - 1, 0] + _LINE, last - 1
        hopeful, squares = True, 0.0
        for first in range(last - 1, -1, -1):
            squares += scatter(moments(sums, lines[first].start, lines[first].stop))
            single, loop = last - first == 1, chain.closed and last - first == count
            own = points[lines[first].start : lines[last - 1].stop]
            if not (hopeful or loop) or len(own) < _FEWEST_POINTS or (single and squares < 10):
                continue
            # The points are quick to fit, and rule most arcs out before the grey levels are read.
            of_lines, hopeful = squares / len(own), single
            bar = 0.7 * of_lines if single else 1.5 * of_lines + 0.1 + variance
            for kind in range(2 if loop or last - first > 2 else 1):
                ellipse, of_arc = fit_ellipse(_samples(own, xy), kind == 0)
                hopeful = hopeful or of_arc < 4 * of_lines + 1 + 4 * variance
                if not (of_arc < bar and ellipse[4] > 0):
                    continue
                ellipse = _refined(pixels, own, ellipse, kind == 0, xy)
                if not ellipse[5] ** 2 / ellipse[4] > (_TIGHTEST_LOOP if loop else _TIGHTEST_BEND):
                    continue
                cost = plan[first, 0] + (_ELLIPSE if kind else _CIRCLE) + (0 if loop else _ENDS)
                cost += _gain_of_lines(pixels, points, lines[first:last], ellipse) / variance
                if cost < plan[last, 0]:
                    plan[last, 0], plan[last, 1] = cost, first
                    for k in range(6):
                        plan[last, 2 + k] = ellipse[k]
    return _carry_out(plan, lines)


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
    pixels: np.ndarray, points: np.ndarray, ellipse: Ellipse, circle: bool, xy: np.ndarray
) -> Ellipse:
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
def _bright_side(points: np.ndarray, ellipse: Ellipse) -> float:
    """1 if the outside of the ellipse is the brighter, else -1."""
    turning = 0.0
    for i in range(4, len(points), 4):
        p, q = points[i - 4], points[i]
        turning += (p.x - ellipse[0]) * (q.y - p.y) - (p.y - ellipse[1]) * (q.x - p.x)
    return 1.0 if turning > 0 else -1.0


@bare_helper
def _gain_of_lines(
    pixels: np.ndarray, points: np.ndarray, lines: np.ndarray, ellipse: Ellipse
) -> float:
    """The grey levels' preference for the lines, from the area between them and the arc, in px²."""
    gain = 0.0
    for s in lines:
        length = abs(length_of(s))
        steps = 1 + int(length)
        for i in range(steps):
            share = (i + 0.5) / steps
            x, y = s.x0 + share * (s.x1 - s.x0), s.y0 + share * (s.y1 - s.y0)
            arc_x, arc_y, _, _ = touch(ellipse, x, y)
            gap = (arc_x - x) * s.dy - (arc_y - y) * s.dx
            if not abs(gap) < 20:
                return np.inf
            point = points[s.start + int(share * (s.stop - s.start))]
            samples = 1 + int(1.5 * abs(gap))
            for k in range(samples):
                out = (k + 0.5) / samples
                grey = grey_at(pixels, x + out * (arc_x - x), y + out * (arc_y - y))
                gain += brightness(point, grey) * gap / samples * length / steps
    return gain
