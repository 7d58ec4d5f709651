"""Elliptical arcs: replacing runs of lines where one curve suits the grey levels better."""

import numpy as np

from camgui.corners.ellipses import Ellipse, fit_ellipse, touch
from camgui.corners.geometry import length_of
from camgui.corners.grey import brightness, grey_at
from camgui.corners.line_test import moments, scatter
from camgui.jit import bare_helper, helper

_LINE, _CIRCLE, _ELLIPSE = 3.0, 10.0, 13.0  # what each costs, in nats
_LEAST_NOISE = 0.3  # no real edge fits its model better than this
_TIGHTEST_BEND = 4.0  # px: an open arc that bends more sharply is a blurred corner
_FEWEST_POINTS = 16
_MOST_SAMPLES = 64


@helper
def join_arcs(
    pixels: np.ndarray, points: np.ndarray, sums: np.ndarray, chain: np.record, lines: np.ndarray
) -> int:
    """Rewrite a chain's lines as the cheapest series of lines and arcs. Returns its length."""
    count = len(lines)
    plan = np.zeros(
        (count + 1, 8)
    )  # up to each line: least cost, the last part's start, its ellipse
    xy = np.empty((_MOST_SAMPLES, 2))
    variance = max(chain.noise, _LEAST_NOISE) ** 2
    for last in range(1, count + 1):
        plan[last, 0], plan[last, 1] = plan[last - 1, 0] + _LINE, last - 1
        hopeful, squares = True, 0.0
        for first in range(last - 1, -1, -1):
            squares += scatter(moments(sums, lines[first].start, lines[first].stop))
            loop = chain.closed and last - first == count
            own = points[lines[first].start : lines[last - 1].stop]
            if not (hopeful or loop) or len(own) < _FEWEST_POINTS:
                continue
            of_lines = squares / len(own)
            hopeful = last - first == 1
            if hopeful and of_lines < 0.15:
                continue
            bar = 0.7 * of_lines if hopeful else 1.5 * of_lines + 0.1 + variance
            for circle in (True, False):
                ellipse, of_arc = fit_ellipse(_samples(own, xy), circle)
                hopeful = hopeful or of_arc < 4 * of_lines + 1 + 4 * variance
                if not (of_arc < bar and ellipse[4] > 0):
                    continue
                ellipse = _refined(pixels, own, ellipse, circle, xy)
                if not ellipse[5] ** 2 / ellipse[4] > (1.5 if loop else _TIGHTEST_BEND):
                    continue
                cost = plan[first, 0] + (_CIRCLE if circle else _ELLIPSE)
                cost += _gain_of_lines(pixels, points, lines[first:last], ellipse) / variance
                if cost < plan[last, 0]:
                    plan[last, 0], plan[last, 1] = cost, first
                    for k in range(6):
                        plan[last, 2 + k] = ellipse[k]
    kept, last = count, count
    while last > 0:
        first, part = int(plan[last, 1]), plan[last]
        start, kept = lines[first].start, kept - 1
        lines[kept] = lines[last - 1]
        if part[6] > 0:
            s = lines[kept]
            s.x, s.y, s.dx, s.dy, s.major, s.minor = (
                part[2],
                part[3],
                part[4],
                part[5],
                part[6],
                part[7],
            )
            s.start, s.arc = start, True
        last = first
    for k in range(count - kept):
        lines[k] = lines[kept + k]
    return count - kept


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
