"""Pruning lines that the grey levels do not support.

A border wanders in noise, and blur rounds its corners, so the line test makes too many lines.
Each must explain the grey levels better than the simpler path without it, by a set price.
"""

import numpy as np

from camgui.corners.grey import triangle_area, triangle_gain
from camgui.corners.segments.geometry import cross, fit_to_points, reach, tangent
from camgui.corners.segments.lines import free_end, refine_line
from camgui.jit import bare_helper, helper

_SIGNIFICANT = 5.0  # nats that a line must earn
_BLUR_GAIN = 1.2  # px²: what a line earns by following a corner that is merely blurred
_PLAIN = 12.0  # an area of this many times the price needs no test
_MOST_AT_ONCE = 4


@helper
def prune(
    pixels: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chain: np.record,
    lines: np.ndarray,
    count: int,
    rigour: float,
) -> int:
    """One sweep, dropping lines that earn less than `rigour` times their price.

    Returns the new count. The row after the last is scratch.
    """
    merged = lines[count]
    k = 0
    while k < count:
        gone, price = 0, 0.0
        for last in range(k, min(k + _MOST_AT_ONCE, count)):
            run = lines[k : last + 1]
            price += rigour * _price(chain)
            if count - len(run) >= 3 if chain.closed else 0 < k <= last < count - 1:
                before, after = lines[k - 1 if k else count - 1], lines[(last + 1) % count]
                if _gain_over_corner(pixels, points, chain, before, run, after, price) < price:
                    _hand_over(before, run, after)
                    gone = len(run)
                    break
            if last == k or (chain.closed and count - len(run) < 2):
                continue
            # Lines that would make no corner anyway must earn more.
            saving = price + rigour * _price(chain) * (1 if _straight(run) else -1)
            if _gain_over_line(pixels, points, sums, chain, run, merged, saving) < saving:
                lines[last] = merged
                gone = len(run) - 1
                break
        count -= gone
        for later in range(k, count if gone else k):
            lines[later] = lines[later + gone]
        k += 2 if gone else 1  # the neighbours must be refitted before they are judged
    return count


@bare_helper
def _price(chain: np.record) -> float:
    """What a line must earn, in px²."""
    return max(_SIGNIFICANT * chain.noise * chain.noise, _BLUR_GAIN * (1 + chain.blur) ** 2)


@bare_helper
def _straight(run: np.ndarray) -> bool:
    first, last = run[0], run[len(run) - 1]
    return first.dx * last.dx + first.dy * last.dy > 0.92  # within 23°


@bare_helper
def _hand_over(before: np.record, run: np.ndarray, after: np.record) -> None:
    """Share the run's points between its neighbours. No line spans the start of a loop."""
    start, stop = run[0].start, run[len(run) - 1].stop
    if before.stop != start:
        after.start = start
    elif after.start != stop:
        before.stop = stop
    else:
        before.stop = after.start = (start + stop) // 2
    before.fitted = after.fitted = False


@bare_helper
def _gain_over_corner(
    pixels: np.ndarray,
    points: np.ndarray,
    chain: np.record,
    before: np.record,
    run: np.ndarray,
    after: np.record,
    price: float,
) -> float:
    """What a run of lines earns over letting its two neighbours go on until they meet."""
    x, y, sine = cross(
        (before.x, before.y, before.dx, before.dy), (after.x, after.y, after.dx, after.dy)
    )
    ahead = (x - before.x0) * before.dx + (y - before.y0) * before.dy
    behind = (after.x1 - x) * after.dx + (after.y1 - y) * after.dy
    if not (sine > 0 and min(ahead, behind) > 0):
        return np.inf
    area, nearest = 0.0, np.inf
    for s in run:
        area += abs(triangle_area((x, y), (s.x0, s.y0), (s.x1, s.y1)))
    for point in points[run[0].start : run[len(run) - 1].stop]:
        nearest = min(nearest, (point.x - x) ** 2 + (point.y - y) ** 2)
    if area > _PLAIN * price or nearest * sine * sine > reach(chain) ** 2:
        return np.inf
    gain, place = 0.0, (before.x1, before.y1)
    for k in range(2 * len(run) + 1):
        s = run[k // 2] if k < 2 * len(run) else after
        onward = (s.x1, s.y1) if k % 2 else (s.x0, s.y0)
        gain += triangle_gain(pixels, points[(s.start + s.stop) // 2], (x, y), place, onward)
        place = onward
    return gain


@helper
def _gain_over_line(
    pixels: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chain: np.record,
    run: np.ndarray,
    line: np.record,
    price: float,
) -> float:
    """What a run of lines earns over one line, which is left in `line`."""
    first, last = run[0], run[len(run) - 1]
    start, end = (first.x0, first.y0), (last.x1, last.y1)
    area = 0.0
    for s in run:
        area += abs(triangle_area(start, (s.x0, s.y0), (s.x1, s.y1)))
    chord = (end[0] - start[0]) ** 2 + (end[1] - start[1]) ** 2
    if area > 2 * _PLAIN * price or 10 * chord < (last.stop - first.start) ** 2:
        return np.inf
    line.start, line.stop = first.start, last.stop
    fit_to_points(points, sums, chain, line)
    refine_line(pixels, points, line, chain.noise, free_end(line, 1.0), free_end(line, -1.0))
    line.fitted = False
    gain = 0.0
    for s in run:
        point = points[(s.start + s.stop) // 2]
        x0, y0, _, _ = tangent(points, line, 0, s.x0, s.y0)
        x1, y1, _, _ = tangent(points, line, 0, s.x1, s.y1)
        gain += triangle_gain(pixels, point, (x0, y0), (s.x0, s.y0), (s.x1, s.y1))
        gain += triangle_gain(pixels, point, (x0, y0), (s.x1, s.y1), (x1, y1))
    return gain
