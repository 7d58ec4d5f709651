"""Where a person might click or drag, given the mask that they have in mind."""

import cv2
import numpy as np

from camgui.outline.guided.prompt import Click
from camgui.outline.model import Point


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
    return x, y, bool(truth[int(y), int(x)])


def drag_across(rng: np.random.Generator, mask: np.ndarray) -> tuple[Point, ...]:
    """Mostly the longest diameter, or else any chord near the middle, with both ends missed."""
    if rng.random() < 0.7:
        hull = _hull(mask)
        lengths = np.abs(hull[:, None] - hull)
        ends = hull[list(np.unravel_index(lengths.argmax(), lengths.shape))]
    else:
        steps = np.arange(-max(mask.shape), max(mask.shape))
        line = complex(*click_in(rng, mask, 0.7)) + steps * np.exp(1j * rng.uniform(0, np.pi))
        xs, ys = np.rint(line.real).astype(int), np.rint(line.imag).astype(int)
        seen = (xs >= 0) & (xs < mask.shape[1]) & (ys >= 0) & (ys < mask.shape[0])
        ends = line[seen][mask[ys[seen], xs[seen]]][[0, -1]]
    miss = 0.04 if rng.random() < 0.6 else rng.uniform(0.01, 0.08)
    return _missed(rng, ends, miss * abs(ends[1] - ends[0]))


def landmarks_of(
    rng: np.random.Generator, mask: np.ndarray, hinges: np.ndarray
) -> tuple[Point, ...]:
    """A ventricle's apex and its two `hinges`, which are given as x + iy, all slightly missed."""
    hull = _hull(mask)
    reach = np.abs(hull - hinges.mean())
    points = np.array([hull[reach.argmax()], *hinges])
    return _missed(rng, points, rng.uniform(0.01, 0.03) * reach.max())


def _hull(mask: np.ndarray) -> np.ndarray:
    curves, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.convexHull(np.vstack(curves)).reshape(-1, 2) @ np.array([1, 1j])


def _missed(rng: np.random.Generator, points: np.ndarray, miss: float) -> tuple[Point, ...]:
    return tuple((rng.normal(p.real, miss), rng.normal(p.imag, miss)) for p in points.tolist())
