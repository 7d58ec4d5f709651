"""The corners of an outline: the paper's second stage, run on the outline's own curves.

Creep-and-Merge cuts a smooth bend into straight runs too, so a cut is a corner only where the
curve turns at the cut and runs straight on either side. Points here are complex numbers, x + iy.
"""

import math
from typing import NamedTuple

import numpy as np

from camgui.corners.creep_merge import cut_chains, running_sums, strengths
from camgui.corners.records import CHAIN, POINT
from camgui.corners.result import Corners
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry

_SPACING = math.pi / 4  # px between points, as between a border's pixel edges
_FEWEST_POINTS = 16
_LEAST_TURN = math.radians(28)
_WORN = 0.15  # the share at each end of a run that a rounded corner may have bent
_STRAIGHT = 0.16  # of a corner's turn: the most that its sides turn by themselves, on average
_CHAMFER = 0.7  # of its shorter neighbour: a run this short may be a corner that is rounded off
_ELLIPSE = 0.012  # of the radius: the RMS distance within which a curve is an ellipse
_GRID = 0.25  # px: and the least, which the pixel grid leaves
_ON_THE_FRAME = 1.0  # px


class _Side(NamedTuple):
    """A straight run of a closed curve, and the line that fits its middle."""

    start: int
    stop: int
    middle: complex
    way: complex  # a unit vector along the curve
    own_turn: float  # radians from its first half to its second

    @property
    def length(self) -> float:
        return (self.stop - self.start) * _SPACING


class _Vertex(NamedTuple):
    at: complex
    back: complex  # the two arms, from the vertex to their far ends
    ahead: complex
    strength: float


def outline_corners(outline: Outline, t_c: float, bayesian: bool) -> Corners:
    """What `find_corners` gives for an outline."""
    vertices, runs, arcs = [], [np.empty((0, 2), complex)], []
    for curve in outline.curves:
        count = round(geometry.perimeter(curve) / _SPACING)
        if count < _FEWEST_POINTS:
            continue
        points, cuts = _cut_loop(geometry.resample(curve, count) @ (1, 1j), t_c, bayesian)
        runs.append(np.column_stack([points[cuts], np.roll(points[cuts], -1)]))
        if ellipse := _as_ellipse(points):
            x, y, major, minor, tilt = ellipse
            arcs.append((x, y, major / 2, minor / 2, tilt, 0, 360))
        else:
            vertices += _vertices(points, cuts, bayesian)
    kept = [v for v in vertices if v.strength > -t_c and not _on_the_frame(v.at, outline.shape)]
    kept.sort(key=lambda vertex: -vertex.strength)
    at, back, ahead, strength = np.array(kept, complex).reshape(-1, 4).T
    angle, lengths = np.angle(back / ahead, deg=True), np.abs([ahead, back]).T
    ends = _xy(np.concatenate(runs))
    return Corners(
        xy=_xy(at),
        angle=np.abs(angle),
        direction=np.angle(back / abs(back) + ahead / abs(ahead), deg=True) % 360,
        contrast=np.sign(angle),  # every curve has the inside on its right
        arm_lengths=np.where(angle[:, None] > 0, lengths, lengths[:, ::-1]),
        strength=strength.real,
        junction=np.zeros(len(kept), bool),
        lines=_xy(_sides_of(at, back, ahead)),
        arcs=np.array(arcs, float).reshape(-1, 7),
        splines=(),
        runs=ends,
        cuts=ends[:, 0],
        t_c=t_c,
        vertex=np.ones(len(kept), bool),
    )


def _cut_loop(points: np.ndarray, t_c: float, bayesian: bool) -> tuple[np.ndarray, np.ndarray]:
    """The loop, begun at one of its cuts, and the index of each cut.

    A chain's start is a cut whatever the evidence, so it is cut again from one that was earned.
    """
    first = int(np.abs(points - points.mean()).argmax())
    for _ in range(2):
        points = np.roll(points, -first)
        cuts = cut_chains(*_as_chain(points), t_c, bayesian)["start"]
        first = cuts[len(cuts) // 2]
    return points, cuts


def _as_chain(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The running sums and the one chain that the kernels take."""
    records, chains = np.zeros(len(points), POINT), np.zeros(1, CHAIN)
    records["x"], records["y"], chains["stop"] = points.real, points.imag, len(points)
    return running_sums(records, chains), chains


def _as_ellipse(points: np.ndarray) -> geometry.Ellipse | None:
    """The ellipse that the loop follows all the way round, if it follows one."""
    ellipse = x, y, major, minor, tilt = geometry.fit_ellipse(_xy(points))
    if not minor > 0:
        return None
    own = (points - complex(x, y)) * np.exp(-1j * math.radians(tilt))
    u, v = 2 * own.real / major, 2 * own.imag / minor
    radius = np.hypot(u, v)
    distances = (radius - 1) * radius / np.hypot(2 * u / major, 2 * v / minor).clip(min=1e-9)
    allowed = math.hypot(_GRID, _ELLIPSE * math.sqrt(major * minor) / 2)
    return ellipse if np.mean(distances**2) < allowed**2 else None


def _vertices(points: np.ndarray, cuts: np.ndarray, bayesian: bool) -> list[_Vertex]:
    spans = zip(cuts, [*cuts[1:], len(points)], strict=True)
    sides = _without_chamfers(points, [_side(points, *span) for span in spans])
    pairs = [(sides[k - 1], side) for k, side in enumerate(sides)]
    joints = [_crossing(points, *pair) for pair in pairs]
    spans_of_pairs = np.array([(a.start, a.stop, b.start, b.stop) for a, b in pairs])
    evidence = strengths(_as_chain(points)[0], spans_of_pairs, bayesian)
    vertices = []
    for k, ((before, after), at) in enumerate(zip(pairs, joints, strict=True)):
        turn = np.angle(after.way / before.way)
        if at is None or (before.own_turn + after.own_turn) / 2 / turn > _STRAIGHT:
            continue
        back = joints[k - 1] or points[before.start]
        ahead = joints[(k + 1) % len(sides)] or points[after.stop - 1]
        back, ahead = _along(back - at, before.way), _along(ahead - at, after.way)
        if back and ahead:
            vertices.append(_Vertex(at, back, ahead, evidence[k]))
    return vertices


def _side(points: np.ndarray, start: int, stop: int) -> _Side:
    worn = int(_WORN * (stop - start))
    own = points[start + worn : stop - worn]
    half = len(own) // 2
    own_turn = np.angle(_way(own[half:]) / _way(own[: half + 1]))
    return _Side(start, stop, own.mean(), _way(own), own_turn)


def _way(points: np.ndarray) -> complex:
    """The direction of the best line through some points, from the first towards the last."""
    way = np.exp(0.5j * np.angle(((points - points.mean()) ** 2).sum()))
    return way if ((points[-1] - points[0]) / way).real >= 0 else -way


def _without_chamfers(points: np.ndarray, sides: list[_Side]) -> list[_Side]:
    """Drop the short runs that only round off the corner between two longer ones."""
    for side in sorted(sides, key=lambda side: side.length):
        k = sides.index(side)
        before, after = sides[k - 1], sides[(k + 1) % len(sides)]
        short = side.length < _CHAMFER * min(before.length, after.length)
        if len(sides) > 3 and short and _crossing(points, before, after) is not None:
            sides.remove(side)
    return sides


def _crossing(points: np.ndarray, before: _Side, after: _Side) -> complex | None:
    """Where two sides' lines cross, if they turn enough and the curve passes near that point."""
    turn = after.way / before.way
    if not _LEAST_TURN < abs(np.angle(turn)) < math.pi - _LEAST_TURN / 2:
        return None
    along = ((after.middle - before.middle) / after.way).imag / -turn.imag
    at = before.middle + along * before.way
    first = before.stop - 1 - len(points) * (after.start < before.stop)
    gap = np.abs(points[np.arange(first - 2, after.start + 3) % len(points)] - at).min()
    # A sharp tip reaches far past the curve, so the gap is taken across the angle.
    across = gap * math.sqrt((1 + turn.real) / 2)
    return at if across < 1.5 + 0.06 * min(before.length, after.length) else None


def _sides_of(at: np.ndarray, back: np.ndarray, ahead: np.ndarray) -> np.ndarray:
    """The two ends of each corner's arms. A side between two corners is given once."""
    shared = np.isin(np.round(at + back, 3), np.round(at, 3))
    return np.concatenate([np.c_[at, at + ahead], np.c_[at + back, at][~shared]])


def _along(vector: complex, way: complex) -> complex:
    return (vector / way).real * way


def _on_the_frame(at: complex, shape: tuple[int, int]) -> bool:
    """The frame's edge cuts an outline off, and that is no corner of the thing outlined."""
    return min(at.real, at.imag, shape[1] - 1 - at.real, shape[0] - 1 - at.imag) < _ON_THE_FRAME


def _xy(points: np.ndarray) -> np.ndarray:
    return np.stack([points.real, points.imag], axis=-1)
