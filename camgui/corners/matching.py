"""Matching the corners of two pictures (section 8 of the paper).

Corners are compared by the patch of grey levels around each, at every turn and five scales. The
pairs that are each other's best, and agree with their neighbours, are seeds. The seeds near a
corner then say where its partner lies and how its patch is distorted, and so the matches spread.
No one warp of the whole picture is assumed, so the scene need not be flat.

Points here are complex numbers, x + iy.
"""

from typing import NamedTuple

import numpy as np

from camgui.corners.result import Corners
from camgui.errors import CamguiError

_RAYS = 24
_CIRCLE = np.exp(2j * np.pi * np.arange(_RAYS) / _RAYS)
_WIDE_RINGS = np.array([2.5, 5, 8, 11.5, 15.5, 20])  # px: the patch that finds seeds
_NARROW_RINGS = np.array([1.5, 3, 5, 7, 9.5])  # and the one that checks a predicted partner
_SCALES = (0.5, 0.71, 1.0, 1.41, 2.0)
_MOST_SEEDS = 1000  # the strongest corners of each picture are tried, since all pairs are compared
_NEIGHBOURS = 10
_FEWEST_AGREEING = 3  # neighbours, if there are that many
_ALIKE = 0.65  # the least correlation between the patches of a match
_OVER_USUAL = 12.0  # and the most that it falls short of 1, over what the median match does
_ROUNDS = 4


class _Features(NamedTuple):
    """A picture's corners, and its grey levels at two degrees of smoothing."""

    points: np.ndarray
    sharp: np.ndarray
    blurred: np.ndarray


def match(corners: Corners, others: Corners) -> np.ndarray:
    """Match the corners of one picture with those of another.

    The second may be turned by any angle, tilted, and up to twice or half the size.

    Parameters
    ----------
    corners, others : Corners
        From `find_corners`, on a jigsaw or on pixels.

    Returns
    -------
    (n, 2) array of integers
        A row holds an index into `corners.xy` and one into `others.xy`. No corner is matched
        twice, and the most alike come first. Pictures with nothing in common give no rows.

    Examples
    --------
    >>> import camgui
    >>> from camgui.samples.polygons import polygon_scene
    >>> pixels = polygon_scene(snr=8).pixels
    >>> corners, others = camgui.find_corners(pixels), camgui.find_corners(np.rot90(pixels))
    >>> pairs = match(corners, others)
    >>> len(pairs) == len(corners)
    True
    >>> bool(np.allclose(corners.xy[pairs[:, 0], 1], others.xy[pairs[:, 1], 0], atol=0.5))
    True
    """
    first, second = _features(corners), _features(others)
    if not (len(corners) and len(others)):
        return np.empty((0, 2), int)
    pairs, warps = _seeds(first, second)
    pairs = pairs[_agreeing(first.points[pairs[:, 0]], second.points[pairs[:, 1]], warps)]
    for _ in range(_ROUNDS):
        if len(pairs) <= _FEWEST_AGREEING:  # too few to fit a distortion to
            break
        pairs = _spread(first, second, pairs)
    # So few are chance, unless the pictures have no more.
    return (
        pairs if len(pairs) >= min(_FEWEST_AGREEING + 1, len(corners), len(others)) else pairs[:0]
    )


def _features(corners: Corners) -> _Features:
    import cv2

    if not isinstance(corners, Corners) or corners.brightness is None:
        raise CamguiError("match takes what find_corners gives for a jigsaw or for pixels.")
    grey = (corners.brightness - corners.brightness.min().astype(float)).astype(np.float32)
    sharp, blurred = (cv2.GaussianBlur(grey, (0, 0), deviation) for deviation in (1.0, 2.0))
    return _Features(corners.xy @ (1, 1j), sharp, blurred)


def _patches(grey: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The grey levels at (n, rings, rays) places, with a mean of 0 and a norm of 1 for each."""
    rows, columns = grey.shape
    x, y = places.real.clip(0, columns - 1.001), places.imag.clip(0, rows - 1.001)
    left, top = x.astype(int), y.astype(int)
    x, y = (x - left).astype(np.float32), (y - top).astype(np.float32)
    at, flat = top * columns + left, grey.ravel()
    upper = flat[at] * (1 - x) + flat[at + 1] * x
    lower = flat[at + columns] * (1 - x) + flat[at + columns + 1] * x
    levels = upper * (1 - y) + lower * y
    levels -= levels.mean(axis=(1, 2), keepdims=True)
    return levels / np.sqrt((levels**2).sum(axis=(1, 2), keepdims=True)).clip(min=1e-30)


def _seeds(first: _Features, second: _Features) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that are each other's best, and the turn and scale of each."""
    wheel = _WIDE_RINGS[:, None] * _CIRCLE
    points, others = first.points[:_MOST_SEEDS], second.points[:_MOST_SEEDS]
    own = _patches(first.blurred, points[:, None, None] + wheel).reshape(len(points), -1)
    theirs = np.array(
        [_patches(second.blurred, others[:, None, None] + s * wheel) for s in _SCALES]
    )
    likeness = np.full((len(points), len(others)), -1, np.float32)
    for ray in range(_RAYS):
        for patches in np.roll(theirs, -ray, axis=3):
            np.maximum(likeness, own @ patches.reshape(len(others), -1).T, out=likeness)
    rows, best = np.arange(len(points)), likeness.argmax(axis=1)
    pairs = np.column_stack([rows, best])[likeness.argmax(axis=0)[best] == rows]
    own, theirs = own[pairs[:, 0]].reshape(-1, *wheel.shape), theirs[:, pairs[:, 1]]
    tried = np.array([(own * np.roll(theirs, -ray, 3)).sum(axis=(2, 3)) for ray in range(_RAYS)])
    warps = (_CIRCLE[:, None] * _SCALES).ravel()
    return pairs, warps[tried.reshape(len(warps), -1).argmax(axis=0)]


def _agreeing(points: np.ndarray, partners: np.ndarray, warps: np.ndarray) -> np.ndarray:
    """Which seeds have neighbours that lie where the seed's own turn and scale would put them."""
    kept = np.arange(len(points))
    for _ in range(2):  # the second time, with the first's failures out of the way
        if len(kept) < _FEWEST_AGREEING:
            return kept[:0]
        near = kept[_nearest(points[kept], points[kept], _NEIGHBOURS + 1)[:, 1:]]
        expected = (points[near] - points[kept, None]) * warps[kept, None]
        placed = abs(partners[near] - partners[kept, None] - expected) < 0.4 * abs(expected)
        alike = abs(np.log(warps[near] / warps[kept, None])) < 0.6
        kept = kept[(placed & alike).sum(axis=1) >= min(_FEWEST_AGREEING, len(points) - 1)]
    return kept


def _spread(first: _Features, second: _Features, pairs: np.ndarray) -> np.ndarray:
    """Match every corner afresh, by what the nearest other matches say of it."""
    points, others = first.points, second.points
    near = _nearest(points, points[pairs[:, 0]], _NEIGHBOURS + 1)
    offsets = points[pairs[near, 0]] - points[:, None]
    (place, along_x, along_y), doubt = _affine_maps(offsets, others[pairs[near, 1]])
    candidates = _nearest(place, others, 3)
    gaps = abs(others[candidates] - place[:, None])
    rows, which = np.nonzero(gaps < doubt[:, None])
    columns = candidates[rows, which]

    wheel = _NARROW_RINGS[:, None] * _CIRCLE
    warped = along_x[rows, None, None] * wheel.real + along_y[rows, None, None] * wheel.imag
    own = _patches(first.sharp, points[rows, None, None] + wheel)
    theirs = _patches(second.sharp, others[columns, None, None] + warped)
    likeness = (own * theirs).sum(axis=(1, 2))
    # In a clean picture, a pair that is far less alike than the rest is badly placed.
    usual = np.median(likeness[likeness > _ALIKE]) if (likeness > _ALIKE).any() else 1
    bar = max(_ALIKE, 1 - _OVER_USUAL * (1 - usual) - 0.02)
    order = np.argsort(-likeness)[: np.count_nonzero(likeness > bar)]
    pairs = np.column_stack([rows, columns])[order]
    for side in range(2):
        pairs = pairs[np.sort(np.unique(pairs[:, side], return_index=True)[1])]
    return pairs


def _affine_maps(offsets: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit target = a + b x + c y to each row of offsets x + iy, discounting those that stray.

    Returns (a, b, c), and how far the truth may lie from a, in px.
    """
    terms = np.stack([np.ones(offsets.shape), offsets.real, offsets.imag], axis=2)
    distances = abs(offsets)
    nearness = (distances > 0) / (distances + 20) ** 2  # a corner has no say in its own match
    weights = nearness
    for _ in range(4):
        weighted = (
            terms.transpose(0, 2, 1) * (weights / weights.sum(axis=1, keepdims=True))[:, None]
        )
        maps = np.linalg.solve(weighted @ terms + 1e-9 * np.eye(3), weighted @ targets[..., None])
        misfits = abs((terms @ maps)[..., 0] - targets)
        weights = nearness / (1 + (misfits / (1 + 0.02 * distances)) ** 2)
    nearest = np.where(distances > 0, distances, np.inf).min(axis=1)
    return maps[..., 0].T, np.minimum(2.5 + 0.1 * nearest, 15)


def _nearest(points: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    """For each point, the indices of its `count` nearest, or of all if they are fewer."""
    import cv2

    own, theirs = (np.column_stack([z.real, z.imag]).astype(np.float32) for z in (points, among))
    return cv2.batchDistance(own, theirs, cv2.CV_32F, K=min(count, len(among)))[1]
