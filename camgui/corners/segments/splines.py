"""Splines: lines and arcs that flow into each other become one smooth curve."""

import itertools
import math

import numpy as np

from camgui.corners.creep_merge import line_angle, moments
from camgui.corners.grey import brightness, grey_at
from camgui.corners.records import KNOT
from camgui.corners.segments.geometry import (
    LEAST_TURN,
    Ray,
    length_of,
    partway,
    rough_length,
    tangent,
)
from camgui.corners.segments.lines import NOISY
from camgui.jit import bare_helper, bare_kernel, helper

_LONGEST_CHORD = 60.0  # px: a longer line is truly straight
_SHARPEST_BEND = math.radians(75)
_EVEN_ODDS = 9.0  # px: a joint's turn times its shorter side, when a bend is as likely as a corner
_BESIDE_A_CURVE = 4.0  # nats for a bend, from each side on which the border is curved already
_MOST_PRICE = 4.0  # nats
_BEND_LENGTH = 13.0  # px on each side of a joint
_PLAIN_TURN = math.radians(35)
_STRAIGHT = 0.13  # of a joint's turn: the most that either side of a corner turns by itself
_WORN, _SIDE = 4, 30  # points that a corner may have lost, and that are read beyond them
_LEAST_NOISE = 0.15
_KNOT_SPACING = 12  # points


@helper
def mark_splines(
    pixels: np.ndarray, points: np.ndarray, sums: np.ndarray, chain: np.record, segments: np.ndarray
) -> None:
    """Set `flows` and `in_spline` on the segments of one chain."""
    count = len(segments)
    odds = np.full(count, -np.inf)
    for k in range(0 if chain.closed else 1, count):
        odds[k] = _odds_of_bend(pixels, points, sums, chain, segments[k - 1], segments[k])
    for s in segments:
        s.flows = s.in_spline = False
    for turn in range(2 * count):  # there and back, so that a curve spreads both ways
        k = min(turn, 2 * count - 1 - turn)
        a, b = segments[k - 1], segments[k]
        curves = int(a.arc or a.flows) + int(b.arc or segments[(k + 1) % count].flows)
        b.flows = odds[k] + _BESIDE_A_CURVE * curves > 0
        if b.flows and count > 1 and _bends(a) and _bends(b):
            a.in_spline = b.in_spline = True


@bare_helper
def _odds_of_bend(
    pixels: np.ndarray,
    points: np.ndarray,
    sums: np.ndarray,
    chain: np.record,
    a: np.record,
    b: np.record,
) -> float:
    """The log odds that two segments meet in a smooth bend, and not at a corner.

    A chord that was fitted to a bend lies outside it at the joint, and inside it half way along.
    But real corners are a little worn too, so two sides that run straight make one, unless the
    border curves beyond both of them.
    """
    first = tangent(points, a, a.stop - 1, a.x1, a.y1)
    second = tangent(points, b, b.start, b.x0, b.y0)
    sine = first[2] * second[3] - first[3] * second[2]
    turn = math.atan2(sine, first[2] * second[2] + first[3] * second[3])
    if not LEAST_TURN < abs(turn) < _SHARPEST_BEND:
        return np.inf if abs(turn) <= LEAST_TURN else -np.inf
    if abs(turn) > _PLAIN_TURN and chain.noise < NOISY and not (a.arc or b.arc):
        own_turn = max(_own_turn(sums, a, False), _own_turn(sums, b, True))
        if own_turn < _STRAIGHT * abs(turn):
            return -1.5 * _BESIDE_A_CURVE
    shorter = min(rough_length(a), rough_length(b))
    side = min(shorter, _BEND_LENGTH * (1 + chain.blur))
    steps, gain = 1 + int(side / 2), 0.0
    for s, near, end, way in ((a, a.stop - 1, first, -1.0), (b, b.start, second, 1.0)):
        for i in range(steps):
            t = (i + 0.5) / (2 * steps)
            along, gap = way * t * side, -turn * side / 2 * (1 / 6 - t + t * t)
            x, y, dx, dy = tangent(
                points, s, near, end[0] + along * end[2], end[1] + along * end[3]
            )
            grey = grey_at(pixels, x + gap / 2 * dy, y - gap / 2 * dx)
            gain -= brightness(points[near], grey) * gap * side / (2 * steps)
    price = min(abs(turn) * shorter - _EVEN_ODDS, _MOST_PRICE)
    return gain / max(chain.noise, _LEAST_NOISE) ** 2 - price


@bare_helper
def _own_turn(sums: np.ndarray, s: np.record, from_start: bool) -> float:
    """The angle between two halves of a line's points near one end. Infinite if they are few."""
    count = min(s.stop - s.start - 2 * _WORN, _SIDE)
    if count < _SIDE // 3:
        return np.inf
    first = s.start + _WORN if from_start else s.stop - _WORN - count
    near = line_angle(moments(sums, first, first + count // 2))
    far = line_angle(moments(sums, first + count // 2, first + count))
    return abs(math.sin(far - near))


@bare_helper
def _bends(s: np.record) -> bool:
    return s.strong and (s.arc or length_of(s) < _LONGEST_CHORD)


def beziers(points: np.ndarray, segments: np.ndarray) -> tuple[np.ndarray, ...]:
    """The (s, 4, 2) cubic segments of each spline. They join without a kink."""
    knots = np.empty(len(points) // _KNOT_SPACING + 3 * len(segments), KNOT)
    knots = knots[: _place_knots(points, segments, knots)]
    xy = np.column_stack([knots["x"], knots["y"]])
    tangents = np.column_stack([knots["dx"], knots["dy"]])
    third = np.hypot(*np.diff(xy, axis=0).T)[:, None] / 3
    controls = xy[:-1], xy[:-1] + third * tangents[:-1], xy[1:] - third * tangents[1:], xy[1:]
    segments = np.stack(controls, axis=1)
    firsts = [*np.flatnonzero(knots["first"]).tolist(), len(knots)]
    return tuple(segments[first : after - 1] for first, after in itertools.pairwise(firsts))


@bare_kernel
def _place_knots(points: np.ndarray, segments: np.ndarray, knots: np.ndarray) -> int:
    """Knots lie on the fitted lines and arcs but clear of the joints, which rounds those off."""
    count = begin = 0
    for end in range(1, len(segments) + 1):
        if end == len(segments) or segments[end].chain != segments[begin].chain:
            count, begin = _knots_of_chain(points, segments[begin:end], knots, count), end
    return count


@bare_helper
def _knots_of_chain(points: np.ndarray, own: np.ndarray, knots: np.ndarray, count: int) -> int:
    first = 0
    while first < len(own) and _goes_on(own, first):
        first += 1
    loop, first_knot = first == len(own), count
    for i in range(first, first + len(own)):
        k = i % len(own)
        s = own[k]
        if not s.in_spline:
            continue
        if not _goes_on(own, k):
            _set(knots[count], tangent(points, s, s.start, s.x0, s.y0), True)
            count += 1
        inner = 1 + (s.stop - s.start) // _KNOT_SPACING
        for j in range(inner):
            _set(knots[count], partway(points, s, (j + 0.5) / inner), loop and count == first_knot)
            count += 1
        if not _goes_on(own, (k + 1) % len(own)):
            _set(knots[count], tangent(points, s, s.stop - 1, s.x1, s.y1), False)
            count += 1
    if loop:
        knots[count] = knots[first_knot]
        knots[count].first = False
        count += 1
    return count


@bare_helper
def _goes_on(own: np.ndarray, k: int) -> bool:
    """Whether segment k and the one before it are parts of one spline."""
    return own[k].flows and own[k].in_spline and own[k - 1].in_spline


@bare_helper
def _set(knot: np.record, line: Ray, first: bool) -> None:
    knot.x, knot.y, knot.dx, knot.dy = line
    knot.first = first
