"""Following all of an outline: each of its curves, and its landmarks."""

from typing import NamedTuple

import numpy as np

from camgui.outline.edits import Landmarks
from camgui.outline.model import Outline
from camgui.outline.shapes import annulus, geometry
from camgui.outline.tracking.registration import Tracker

TRACKED = 6  # curves; smaller ones go along with the nearest of these
FADED = 0.4


class Figure(NamedTuple):
    """An outline's curves on some frame, which may yet cross or leave it."""

    curves: list[np.ndarray]
    landmarks: Landmarks | None


class Follower:
    """Give it an outline and its frame, then `follow` it through the frames in order."""

    def __init__(self, outline: Outline, pixels: np.ndarray) -> None:
        contour, watched, self._marks = geometry.dense(outline.contour), 1.0, []
        if outline.landmarks:
            # The leaflets swing through the annulus, so only the wall is watched.
            wall = annulus.wall_of(contour, outline.landmarks)
            contour = annulus.closed(wall)
            watched = geometry.side_lengths(wall)[:-1].sum() / geometry.perimeter(contour)
            self._marks = [geometry.nearest_index(wall, outline.landmarks.apex), 0, len(wall) - 1]
        others = sorted(outline.others, key=geometry.area, reverse=True)
        tracked, self._riders = others[: TRACKED - 1], others[TRACKED - 1 :]
        self._trackers = [Tracker(contour, pixels, watched)]
        self._trackers += [Tracker(curve, pixels) for curve in tracked]
        self._start = np.concatenate([contour, *tracked])
        self._seats = [geometry.nearest_index(self._start, curve[0]) for curve in self._riders]

    @property
    def lost(self) -> bool:
        """Whether the last frame showed little of the edge that the first had along the contour."""
        return self._trackers[0].edge_left() < FADED

    def follow(self, pixels: np.ndarray) -> Figure:
        curves = [tracker.follow(pixels) for tracker in self._trackers]
        moves = (np.concatenate(curves) - self._start)[self._seats]
        curves += [curve + move for curve, move in zip(self._riders, moves, strict=True)]
        return Figure(curves, Landmarks(*curves[0][self._marks]) if self._marks else None)


def blended(figure: Figure, other: Figure, share: float) -> Figure:
    """A figure `share` of the way to another. What only one of them has comes from the nearer."""
    nearer = figure if share < 0.5 else other
    if figure.landmarks and other.landmarks:
        walls = [
            annulus.wall_of(it.curves[0], it.landmarks) for it in (figure, other) if it.landmarks
        ]
        first, second = (geometry.spaced(wall, len(walls[0])) for wall in walls)
        wall = first + share * (second - first)
        apex = np.average([figure.landmarks.apex, other.landmarks.apex], 0, (1 - share, share))
        return Figure(
            [annulus.closed(wall), *nearer.curves[1:]], Landmarks(tuple(apex), wall[0], wall[-1])
        )
    if len(figure.curves) != len(other.curves) or not all(
        map(_paired, figure.curves, other.curves)
    ):
        return nearer
    pairs = zip(figure.curves, other.curves, strict=True)
    return Figure([_between(a, b, share) for a, b in pairs], figure.landmarks or other.landmarks)


def _paired(curve: np.ndarray, other: np.ndarray) -> bool:
    """Whether two curves are both parts or both holes, and in about the same place."""
    apart = np.linalg.norm(curve.mean(axis=0) - other.mean(axis=0))
    same_kind = geometry.signed_area(curve) * geometry.signed_area(other) > 0
    return bool(same_kind and apart < np.ptp(curve, axis=0).max())


def _between(curve: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    """A curve `share` of the way to another, their points paired by the best rotation."""
    count = max(len(curve), len(other))
    curve, other = geometry.resample(curve, count), geometry.resample(other, count)
    spectra = np.fft.rfft(curve, axis=0) * np.fft.rfft(other, axis=0).conj()
    turn = int(np.fft.irfft(spectra.sum(axis=1), count).argmax())
    return curve + share * (np.roll(other, turn, axis=0) - curve)
