"""Dropping the lines that follow a border's wandering, or its blur, and not the image."""

import numpy as np

from camgui.corners.geometry import fit_to_points, length_of, meet, reach, tangent
from camgui.corners.grey import triangle_area, triangle_gain
from camgui.corners.refine import free_end, refine_line
from camgui.jit import helper

_SIGNIFICANT = 5.0  # nats that a line must earn
_BLUR_GAIN = 1.5  # px²: what a line earns by following a corner that is merely blurred
_PLAIN = 12.0  # an area of this many times the bar needs no test


@helper
def prune(
    pixels: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chain: np.record,
    stretches: np.ndarray,
    count: int,
) -> int:
    """One sweep along the chain. Returns the new count; the row after the last is scratch."""
    bar = max(_SIGNIFICANT * chain.noise**2, _BLUR_GAIN)
    trial = stretches[count:]
    k = 0
    while k < count:
        s = stretches[k]
        inner = count > 3 if chain.closed else 0 < k < count - 1
        before, after = stretches[(k + count - 1) % count], stretches[(k + 1) % count]
        gone = 0
        if inner and _gain_of_chamfer(pixels, points, chain, before, s, after, bar) < bar:
            if k == 0:
                after.start = s.start
            elif k == count - 1:
                before.stop = s.stop
            else:
                before.stop = after.start = (s.start + s.stop) // 2
            before.fitted = after.fitted = False
            gone = 1
        else:
            for span in (2, 3):
                run = stretches[k : min(k + span, count)]
                if len(run) < span or (chain.closed and count - span < 2):
                    break
                if _gain_of_bends(pixels, points, sums, chain, run, trial[0], bar) < bar * (
                    span - 1
                ):
                    stretches[k + span - 1] = trial[0]
                    gone = span - 1
                    break
        count -= gone
        for later in range(k, count if gone else k):
            stretches[later] = stretches[later + gone]
        k += 2 if gone else 1  # the neighbours must be refitted before they are judged
    return count


@helper
def _gain_of_chamfer(
    pixels: np.ndarray,
    points: np.ndarray,
    chain: np.record,
    before: np.record,
    s: np.record,
    after: np.record,
    bar: float,
) -> float:
    """What a line earns over letting its two neighbours run on until they meet."""
    crossing, _, distance = meet(points, before, before.stop - 1, after, after.start)
    x, y = crossing[0], crossing[1]
    if not (distance < 2 * reach(chain) + abs(length_of(s)) / 2 and _ahead(before, after, x, y)):
        return np.inf
    path = ((before.x1, before.y1), (s.x0, s.y0), (s.x1, s.y1), (after.x0, after.y0))
    area = gain = 0.0
    for k in range(3):
        area += abs(triangle_area((x, y), path[k], path[k + 1]))
    if area > _PLAIN * bar:
        return np.inf
    point = points[(s.start + s.stop) // 2]
    for k in range(3):
        gain += triangle_gain(pixels, point, (x, y), path[k], path[k + 1])
    return gain


@helper
def _ahead(before: np.record, after: np.record, x: float, y: float) -> bool:
    """Whether both lines would still run forwards if they met here."""
    first = (x - before.x0) * before.dx + (y - before.y0) * before.dy
    return min(first, (after.x1 - x) * after.dx + (after.y1 - y) * after.dy) > 0


@helper
def _gain_of_bends(
    pixels: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chain: np.record,
    run: np.ndarray,
    line: np.record,
    bar: float,
) -> float:
    """What a run of lines earns over one line, which is left in `line`."""
    first, last = run[0], run[len(run) - 1]
    area = 0.0
    for s in run:
        area += abs(triangle_area((first.x0, first.y0), (s.x1, s.y1), (last.x1, last.y1)))
    if area > 2 * _PLAIN * bar or first.dx * last.dx + first.dy * last.dy < -0.5:
        return np.inf
    line.start, line.stop = first.start, last.stop
    fit_to_points(points, sums, chain, line)
    refine_line(pixels, points, line, chain.noise, free_end(line, 1.0), free_end(line, -1.0), True)
    line.fitted = False
    point = points[(line.start + line.stop) // 2]
    gain = 0.0
    for s in run:
        x0, y0, _, _ = tangent(points, line, 0, s.x0, s.y0)
        x1, y1, _, _ = tangent(points, line, 0, s.x1, s.y1)
        gain += triangle_gain(pixels, point, (x0, y0), (s.x0, s.y0), (s.x1, s.y1))
        gain += triangle_gain(pixels, point, (x0, y0), (s.x1, s.y1), (x1, y1))
    return gain
