"""Lengths and areas of closed curves: (n, 2) arrays of (x, y), the first point not repeated."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Point = tuple[float, float]
Points = tuple[Point, ...]
Pixel = tuple[int, int]
Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two lie just outside


class Ellipse(NamedTuple):
    """`major` and `minor` are whole axes; `angle` is the major's, in degrees from x toward y."""

    x: float
    y: float
    major: float
    minor: float
    angle: float

    @property
    def circumference(self) -> float:
        """Ramanujan's second approximation."""
        total = self.major + self.minor
        flatness = 3 * ((self.major - self.minor) / total) ** 2
        return float(np.pi / 2 * total * (1 + flatness / (10 + np.sqrt(4 - flatness))))

    def curve(self, count: int = 120) -> np.ndarray:
        turn = np.linspace(0, 2 * np.pi, count, endpoint=False)
        upright = (self.major * np.cos(turn) + 1j * self.minor * np.sin(turn)) / 2
        points = upright * np.exp(1j * np.radians(self.angle))
        return np.column_stack([self.x + points.real, self.y + points.imag])


def pixel_at(point: Iterable[float]) -> Pixel:
    """The (x, y) of the pixel that a point lies in."""
    x, y = point
    return math.floor(x + 0.5), math.floor(y + 0.5)


def signed_area(curve: np.ndarray) -> float:
    """Positive for a curve that runs clockwise on the screen, as contours do."""
    following = _following(curve)
    return float(curve[:, 0] @ following[:, 1] - curve[:, 1] @ following[:, 0]) / 2


def area(curve: np.ndarray) -> float:
    return abs(signed_area(curve))


def perimeter(curve: np.ndarray) -> float:
    return float(side_lengths(curve).sum())


def side_lengths(curve: np.ndarray) -> np.ndarray:
    steps = _following(curve) - curve
    return np.sqrt(steps[:, 0] ** 2 + steps[:, 1] ** 2)


def roundness(curve: np.ndarray) -> float:
    """The paper's perimeter² / area: 4π for a disc, 16 for a square, more for ragged shapes."""
    return perimeter(curve) ** 2 / area(curve)


def resample(curve: np.ndarray, count: int) -> np.ndarray:
    """`count` points evenly spaced along the curve."""
    return spaced(np.concatenate([curve, curve[:1]]), count + 1)[:-1]


def spaced(path: np.ndarray, count: int) -> np.ndarray:
    """`count` points evenly spaced along an open path, its ends included."""
    travelled = np.concatenate([[0], np.cumsum(side_lengths(path)[:-1])])
    stops = np.linspace(0, travelled[-1], count)
    return np.column_stack([np.interp(stops, travelled, axis) for axis in path.T])


def spline(points: np.ndarray, steps: int = 16, straight_back: bool = False) -> np.ndarray:
    """A smooth closed curve through the points. Tangents follow the spacing, so it has no loops.

    With `straight_back`, the first and last points are corners, joined by a straight line.
    """
    chords = _following(points) - points
    lengths = np.maximum(side_lengths(points), 1e-9)[:, None]
    directions = chords / lengths
    headings = directions + np.roll(directions, 1, axis=0)
    leaving = headings / np.maximum(np.linalg.norm(headings, axis=1, keepdims=True), 1)
    arriving = _following(leaving)
    if straight_back:
        leaving[0], arriving[-2] = directions[0], directions[-2]
        leaving[-1] = arriving[-1] = directions[-1]
    t = np.arange(steps)[:, None, None] / steps
    bend = t * (1 - t) * lengths * ((1 - t) * leaving - t * arriving)
    return (points + t * t * (3 - 2 * t) * chords + bend).transpose(1, 0, 2).reshape(-1, 2)


def oval(axis: ArrayLike, crossing: ArrayLike | None = None) -> np.ndarray:
    """The plainest curve through the ends of two crossed lines, clockwise.

    It is an ellipse if they halve each other. With one line it is two thirds as wide as it is long.
    """
    start, end = np.asarray(axis) @ (1, 1j)
    middle, half = (start + end) / 2, (end - start) / 2
    sides = middle + np.array([-0.66j, 0.66j]) * half
    left, right = sides if crossing is None else np.asarray(crossing) @ (1, 1j)
    turn = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    curve = middle + half * np.cos(turn) + (right - left) / 2 * np.sin(turn)
    curve += ((left + right) / 2 - middle) * np.sin(turn) ** 2
    return clockwise(np.column_stack([curve.real, curve.imag]))


def radii(curve: np.ndarray, centre: complex, angles: np.ndarray) -> np.ndarray:
    """How far a dense curve round a centre, given as x + iy, lies from it at each angle."""
    offsets = curve @ (1, 1j) - centre
    return np.interp(angles, np.angle(offsets), np.abs(offsets), period=2 * np.pi)


def clockwise(curve: np.ndarray) -> np.ndarray:
    return curve if signed_area(curve) >= 0 else curve[::-1]


def dense(curve: np.ndarray) -> np.ndarray:
    """The same curve, with points added so that no side is longer than two pixels."""
    cuts = np.maximum(np.ceil(side_lengths(curve) / 2), 1).astype(int)
    sides = np.repeat(np.arange(len(curve)), cuts)
    shares = (np.arange(len(sides)) - (np.cumsum(cuts) - cuts)[sides]) / cuts[sides]
    return curve[sides] + shares[:, None] * (_following(curve) - curve)[sides]


def distance(curve: np.ndarray, point: ArrayLike) -> float:
    return float(np.linalg.norm(nearest_point(curve, point) - point))


def nearest_point(curve: np.ndarray, point: ArrayLike) -> np.ndarray:
    """The place on the curve, at or between its points, that is nearest to `point`."""
    chords = _following(curve) - curve
    along = ((np.asarray(point) - curve) * chords).sum(axis=1)
    share = np.clip(along / np.maximum((chords**2).sum(axis=1), 1e-12), 0, 1)
    places = curve + share[:, None] * chords
    return places[nearest_index(places, point)]


def normals(curve: np.ndarray) -> np.ndarray:
    """Outward unit vectors at the points of a clockwise curve."""
    dx, dy = (_following(curve) - np.roll(curve, 1, axis=0)).T
    return np.column_stack([dy, -dx]) / np.maximum(np.hypot(dx, dy), 1e-12)[:, None]


def nearest_index(curve: np.ndarray, point: ArrayLike) -> int:
    return int(((curve - np.asarray(point)) ** 2).sum(axis=1).argmin())


def dragged(curve: np.ndarray, start: ArrayLike, end: ArrayLike) -> np.ndarray:
    """The curve, pulled at its point nearest `start`. A longer pull takes more of it along."""
    move = np.subtract(end, start)
    sides = side_lengths(curve)
    length = sides.sum()
    travelled = np.cumsum(sides) - sides
    apart = np.abs(travelled - travelled[nearest_index(curve, start)])
    reach = min(length / 16 + 1.8 * np.linalg.norm(move), length / 3)
    share = np.cos(np.pi / 2 * np.minimum(np.minimum(apart, length - apart) / reach, 1)) ** 2
    return curve + share.round(6)[:, None] * move


def fit_ellipse(curve: np.ndarray) -> Ellipse:
    """The ellipse with the centre and second moments of the area inside the curve."""
    origin = curve.mean(axis=0)
    start = curve - origin
    end = _following(start)
    weights = start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]  # of a fan of triangles
    weights /= weights.sum()
    both = start + end
    centre = weights @ both / 3
    moments = sum((points.T * weights) @ points for points in (start, end, both)) / 12
    variances, axes = np.linalg.eigh(moments - np.outer(centre, centre))
    minor, major = 4 * np.sqrt(np.maximum(variances, 0))
    angle = np.degrees(np.arctan2(axes[1, 1], axes[0, 1])) % 180
    x, y = origin + centre
    return Ellipse(float(x), float(y), float(major), float(minor), float(angle))


def longest_diameter(curve: np.ndarray) -> np.ndarray:
    """The two points of the curve that lie farthest apart."""
    angles = np.radians(np.arange(180))
    reach = np.column_stack([np.cos(angles), np.sin(angles)]) @ curve.T
    pairs = curve[np.column_stack([reach.argmin(axis=1), reach.argmax(axis=1)])]
    return pairs[np.linalg.norm(pairs[:, 1] - pairs[:, 0], axis=1).argmax()]


def perpendicular_diameter(curve: np.ndarray, longest: np.ndarray) -> np.ndarray:
    """The ends of the longest chord inside the curve at right angles to `longest`."""
    along = longest[1] - longest[0]
    # In these axes the chords are rows, 400 of them from one end of `longest` to the other.
    axes = np.array([[-along[1], along[0]], along]) * (400 / (along @ along))
    rows, xs, _ = row_crossings((curve - longest[0]) @ axes.T)
    chords = np.column_stack([xs, rows])[np.lexsort((xs, rows))].reshape(-1, 2, 2)
    widest = chords[(chords[:, 1, 0] - chords[:, 0, 0]).argmax()]
    return longest[0] + widest @ np.linalg.inv(axes.T)


def row_crossings(curve: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where the curve crosses whole-numbered y: the rows, the xs, and 1 going down or -1 up."""
    following = _following(curve)
    first, last = np.ceil(curve[:, 1]).astype(np.int64), np.ceil(following[:, 1]).astype(np.int64)
    counts = np.abs(last - first)
    sides = np.repeat(np.arange(len(curve)), counts)
    rows = (np.minimum(first, last) - np.cumsum(counts) + counts)[sides] + np.arange(len(sides))
    (x0, y0), (x1, y1) = curve.take(sides, axis=0).T, following.take(sides, axis=0).T
    return rows, x0 + (rows - y0) / (y1 - y0) * (x1 - x0), np.sign(last - first)[sides]


def _following(curve: np.ndarray) -> np.ndarray:
    return np.concatenate([curve[1:], curve[:1]])
