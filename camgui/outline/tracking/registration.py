"""Following an outline from frame to frame, by registering the band of image along it.

Tracing each frame afresh would flicker wherever a wall fades, and would forget the user's
corrections. Here the user's own curve is bent, as little as the image allows, so that the band
looks as it did on the frame before (which follows change) and on the first (which stops drift).
"""

from typing import NamedTuple

import cv2
import numpy as np

from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import smooth

# Lengths are shares of the outline's radius, so nothing depends on the image's resolution.
BLURS = (0.24, 0.12, 0.05)
BAND = np.linspace(-0.3, 0.3, 9)
STATIONS = 72
HARMONICS = 5
PROFILE_WEIGHT = 2.5
EVEN_WALL = (0.65, 0.85)  # the share of the band's variance that its mean profile explains
STIFFNESS = 0.05
AFFINE_STIFFNESS = 0.002
CAUTION = 0.02
ITERATIONS = 4
ALIKE = 0.3  # a band that correlates less with the last and the first is of a spoilt frame


class _View(NamedTuple):
    """A blurred crop as (brightness, x slope, y slope), sampled every `step` from `origin`."""

    values: np.ndarray
    origin: np.ndarray
    step: float

    def at(self, points: np.ndarray) -> np.ndarray:
        places = ((points - self.origin) / self.step).astype(np.float32)[None]
        seen = cv2.remap(self.values, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return seen[0].astype(float)


class Tracker:
    """Give it a closed curve and its frame, then `follow` it through the frames in order.

    Only the first `watched` share of the curve's length is matched to the image.
    """

    def __init__(self, contour: np.ndarray, pixels: np.ndarray, watched: float = 1.0) -> None:
        self._radius = max(np.sqrt(geometry.area(contour) / np.pi), 8.0)
        self._centre = contour.mean(axis=0)
        self._curve, sides = contour, geometry.side_lengths(contour)
        self._curve_basis = self._basis(contour, (np.cumsum(sides) - sides) / sides.sum())
        ring, count = (
            geometry.resample(smooth(contour, 0.1 * self._radius), STATIONS),
            round(watched * STATIONS),
        )
        stations, normals = ring[:count], geometry.normals(ring)[:count]
        offsets = normals[:, None] * (BAND[:, None] * self._radius)
        self._band = (stations[:, None] + offsets).reshape(-1, 2)
        turns = np.repeat(np.arange(count) / STATIONS, len(BAND))
        self._band_basis = self._basis(np.repeat(stations, len(BAND), axis=0), turns)
        orders = np.tile(np.arange(1, HARMONICS + 1), 2)
        stiffness = [0, AFFINE_STIFFNESS, AFFINE_STIFFNESS, *(STIFFNESS * orders**2 / 4)]
        self._stiffness = np.tile(stiffness, 2)
        self._bend = np.zeros(len(self._stiffness))
        views = self._views(pixels)
        self._first = self._previous = self._looks(views)
        self._latest = views[-1]
        self._profiles = [_profile(look, normals, self._radius) for look in self._first]
        # The mean profile frees a wall from clutter that stands still, but only if the wall looks
        # alike all the way round. A ventricle's does not, and the profile would lead it astray.
        evenness = self._profiles[1][:, 0].var() / (self._first[1][:, 0].var() or 1)
        self._profile_weight = np.interp(evenness, EVEN_WALL, (0, PROFILE_WEIGHT))

    def follow(self, pixels: np.ndarray) -> np.ndarray:
        """The curve on the next frame."""
        views, before = self._views(pixels), self._bend.copy()
        for level in zip(views, self._first, self._previous, self._profiles, strict=True):
            for _ in range(ITERATIONS):
                self._bend += self._step(*level)
        looks = self._looks(views)
        self._latest = views[-1]
        if max(_correlation(looks[1], known[1]) for known in (self._previous, self._first)) > ALIKE:
            self._previous = looks
        else:
            self._bend = before
        return self._curve + self._curve_basis @ self._bend.reshape(2, -1).T

    def edge_left(self) -> float:
        """The share of the first frame's changes across the curve that the latest frame has."""
        first, latest = (
            look[:, 0].reshape(-1, len(BAND))
            for look in (self._first[-1], self._latest.at(self._points()))
        )
        # The wall's mean profile, so that neighbours which come and go count for little.
        edge, seen = (across.mean(axis=0) - across.mean() for across in (first, latest))
        return float(edge @ seen / (edge @ edge)) if edge.any() else 1.0

    def _step(
        self, view: _View, first: np.ndarray, previous: np.ndarray, profile: np.ndarray
    ) -> np.ndarray:
        """One Gauss-Newton step toward the first frame, the last one and the wall's profile."""
        seen = view.at(self._points())
        texture = (seen[:, 1:] + previous[:, 1:]) / 2
        floor = 0.1 * (texture**2).sum(axis=1).mean() * view.step**2
        if not floor > 0:
            return np.zeros_like(self._bend)
        weights, pull = np.zeros(len(seen)), np.zeros(len(seen))
        for look in (previous, first):
            error = _difference(look, seen)
            # Samples that match badly, such as a passing valve's, count for less.
            weight = 1 / (1 + error**2 / (4 * (np.mean(error**2) + floor)))
            weights += weight
            pull += weight * error
        slopes = np.concatenate([texture, profile[:, 1:]])
        trust = self._profile_weight * _likeness(profile, seen) * _likeness(profile, first)
        weights = np.concatenate([weights, trust])
        pull = np.concatenate([pull, trust * _difference(profile, seen)])
        basis = np.tile(self._band_basis, (2, 1))
        jacobian = (slopes[:, :, None] * basis[:, None]).reshape(len(slopes), -1)
        scale = weights @ (slopes**2).sum(axis=1)
        # The less the band looks as it first did, the less it is trusted to change the shape.
        mismatch = np.mean(_difference(first, seen) ** 2) / (first[:, 0].var() + floor)
        stiffness = self._stiffness + CAUTION * min(mismatch, 1) * (self._stiffness > 0)
        normal = (jacobian.T * weights) @ jacobian / scale + np.diag(stiffness + 0.01)
        return np.linalg.solve(normal, jacobian.T @ pull / scale - stiffness * self._bend)

    def _basis(self, points: np.ndarray, turns: np.ndarray) -> np.ndarray:
        """The ways in which points may move: together, affinely, and in waves round the curve."""
        waves = 2 * np.pi * turns[:, None] * np.arange(1, HARMONICS + 1)
        relative = (points - self._centre) / self._radius
        return np.column_stack([np.ones(len(points)), relative, np.cos(waves), np.sin(waves)])

    def _points(self) -> np.ndarray:
        return self._band + self._band_basis @ self._bend.reshape(2, -1).T

    def _looks(self, views: list[_View]) -> list[np.ndarray]:
        return [view.at(self._points()) for view in views]

    def _views(self, pixels: np.ndarray) -> list[_View]:
        points, size = self._points(), np.array(pixels.shape[::-1])
        low = np.clip(points.min(axis=0) - self._radius, 0, size - 1).astype(int)
        high = np.clip(points.max(axis=0) + self._radius, low + 1, size).astype(int)
        crop = pixels[low[1] : high[1], low[0] : high[0]].astype(np.float32)
        views = []
        for share in BLURS:
            blur = max(share * self._radius, 1.2)
            step = blur / 1.5
            down, across = (_blurring(length, blur, step) for length in crop.shape)
            blurred = down @ crop @ across.T
            values = np.dstack([blurred, *np.gradient(blurred, float(step))[::-1]])
            views.append(_View(values, low, step))
        return views


def _profile(look: np.ndarray, normals: np.ndarray, radius: float) -> np.ndarray:
    """A look averaged along the border, which keeps the wall and loses the speckle."""
    levels = look[:, 0].reshape(-1, len(BAND)).mean(axis=0)
    slopes = np.gradient(levels, BAND * radius)[:, None] * normals[:, None]
    return np.column_stack([np.tile(levels, len(normals)), slopes.reshape(-1, 2)])


def _likeness(profile: np.ndarray, look: np.ndarray) -> np.ndarray:
    """How much of the profile each station shows, 0 to 1, so that a gap in a wall pulls nothing."""
    shape = profile[: len(BAND), 0] - profile[: len(BAND), 0].mean()
    shown = look[:, 0].reshape(-1, len(BAND)) @ shape / (shape @ shape or 1)
    return np.repeat(np.clip(2 * shown - 0.6, 0, 1), len(BAND))


def _correlation(look: np.ndarray, other: np.ndarray) -> float:
    a, b = (levels - levels.mean() for levels in (look[:, 0], other[:, 0]))
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1))


def _difference(look: np.ndarray, seen: np.ndarray) -> np.ndarray:
    error = look[:, 0] - seen[:, 0]
    return error - np.median(error)  # a change of gain moves nothing


def _blurring(length: int, blur: float, step: float) -> np.ndarray:
    """The matrix that blurs a line of pixels and samples it every `step`."""
    places = np.arange(int(length / step) + 2, dtype=np.float32)[:, None] * np.float32(step)
    distances = np.abs(np.arange(length, dtype=np.float32) - places) / np.float32(blur)
    weights = np.exp(-0.5 * np.minimum(distances, 6) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)
