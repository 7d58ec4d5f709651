"""Where a person might click or drag, given the mask that they have in mind."""

import math

import cv2
import numpy as np

from camgui.outline.edits import Click, Point, Points


def click_in(rng: np.random.Generator, mask: np.ndarray, depth: float = 0.5) -> Point:
    """A random pixel of a boolean mask, at least `depth` as deep in it as the deepest."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    step = 1 + min(width, height) // 100
    crop = mask[top : top + height : step, left : left + width : step].astype(np.uint8)
    padded = cv2.copyMakeBorder(crop, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    depths = cv2.distanceTransform(padded, cv2.DIST_L2, 5)[1:-1, 1:-1]
    deep = np.flatnonzero(depths >= depth * depths.max())
    row, column = divmod(int(deep[rng.integers(len(deep))]), crop.shape[1])
    return float(left + column * step), float(top + row * step)


def correction(rng: np.random.Generator, truth: np.ndarray, shown: np.ndarray) -> Click:
    """A click deep in the error of an outline, which must have some."""
    x, y = click_in(rng, truth != shown, 1 if rng.random() < 0.7 else 0.4)
    return Click((x, y), truth[int(y), int(x)])


def trim(rng: np.random.Generator, mask: np.ndarray, kept: Point) -> tuple[Click, np.ndarray]:
    """An exclude anywhere in a mask, and the pixels that it spares: those on the side of `kept`."""
    x, y = click_in(rng, mask, 0.1)
    dx, dy = x - kept[0], y - kept[1]
    rows, columns = np.ogrid[: mask.shape[0], : mask.shape[1]]
    reach = rng.uniform(0.3, 0.5) * (dx * dx + dy * dy)
    return Click((x, y), False), (x - columns) * dx + (y - rows) * dy > reach


def drag_across(rng: np.random.Generator, mask: np.ndarray) -> Points:
    """A drag from edge to edge: mostly the longest diameter, or else the short way or any chord."""
    ends = _diameter(rng, mask)
    if rng.random() < 0.07:
        ends = _chord_across(rng, mask, ends)
    return _by_hand(rng, ends)


def crossed_drags(rng: np.random.Generator, mask: np.ndarray) -> tuple[Points, Points]:
    """Two drags across each other, the longer first."""
    ends = _diameter(rng, mask)
    drags = _by_hand(rng, ends), _by_hand(rng, _chord_across(rng, mask, ends))
    return drags if math.dist(*drags[0]) >= math.dist(*drags[1]) else drags[::-1]


def landmarks_of(
    rng: np.random.Generator, mask: np.ndarray, hinges: np.ndarray
) -> tuple[Points, Points]:
    """A ventricle's apex and `hinges`, which are given as x + iy, and a drag from wall to wall."""
    hull = _hull(mask)
    reach = np.abs(hull - hinges.mean())
    apex = hull[reach.argmax()]
    walls = _chord_across(rng, mask, np.array([apex, hinges.mean()]), widest=0)
    miss = rng.uniform(0.01, 0.03) * reach.max()
    return _missed(rng, np.array([apex, *hinges]), miss), _by_hand(rng, walls)


def _diameter(rng: np.random.Generator, mask: np.ndarray) -> np.ndarray:
    """The ends, as x + iy, of the longest diameter or now and then of any chord near the middle."""
    if rng.random() < 0.8:
        hull = _hull(mask)
        lengths = np.abs(hull[:, None] - hull)
        return hull[list(np.unravel_index(lengths.argmax(), lengths.shape))]
    steps = np.arange(-max(mask.shape), max(mask.shape))
    line = complex(*click_in(rng, mask, 0.7)) + steps * np.exp(1j * rng.uniform(0, np.pi))
    xs, ys = np.rint(line.real).astype(int), np.rint(line.imag).astype(int)
    seen = (xs >= 0) & (xs < mask.shape[1]) & (ys >= 0) & (ys < mask.shape[0])
    return line[seen][mask[ys[seen], xs[seen]]][[0, -1]]


def _chord_across(
    rng: np.random.Generator, mask: np.ndarray, line: np.ndarray, widest: float = 0.75
) -> np.ndarray:
    """A chord square to a line: the longest, with the chance `widest`, or one near its middle."""
    curves, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    longest = rng.random() < widest
    way = np.exp(1j * (np.angle(line[1] - line[0]) + (0 if longest else rng.normal(0, 0.15))))
    edge = (max(curves, key=len).reshape(-1, 2) @ (1, 1j) - line.mean()) / way
    levels, level_of = np.unique(np.rint(edge.real / 1.5) * 1.5, return_inverse=True)
    lows, highs = np.full(len(levels), np.inf), np.full(len(levels), -np.inf)
    np.minimum.at(lows, level_of, edge.imag)
    np.maximum.at(highs, level_of, edge.imag)
    if longest:
        best = (highs - lows + rng.uniform(0, 0.5, len(levels))).argmax()
    else:
        best = np.abs(levels - rng.normal(0, 0.06) * abs(line[1] - line[0])).argmin()
    return line.mean() + way * (levels[best] + 1j * np.array([lows[best], highs[best]]))


def _by_hand(rng: np.random.Generator, ends: np.ndarray) -> Points:
    miss = 0.04 if rng.random() < 0.6 else rng.uniform(0.01, 0.07)
    return _missed(rng, ends, miss * abs(ends[1] - ends[0]))


def _hull(mask: np.ndarray) -> np.ndarray:
    curves, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.convexHull(np.vstack(curves)).reshape(-1, 2) @ np.array([1, 1j])


def _missed(rng: np.random.Generator, points: np.ndarray, miss: float) -> Points:
    return tuple((rng.normal(p.real, miss), rng.normal(p.imag, miss)) for p in points.tolist())
