"""Following corners through a clip, so that each keeps one track number."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from camgui.corners.result import Corners

_REACH = 2.5  # px from where optical flow puts a track to the corner that continues it
_LONGEST_GAP = 3  # frames in a row on which a track's corner may be missed
_TRAIL = 8  # frames


class Tracks(NamedTuple):
    """The tracks that are alive on one frame. The first rows are that frame's corners, in order."""

    numbers: np.ndarray  # from 1, and never used again
    trails: np.ndarray  # (n, _TRAIL, 2): where each has been, ending with where it is
    missed: np.ndarray  # how many frames ago its corner was last found
    begun: int  # how many tracks there have been
    grey: np.ndarray  # the frame, in 8 bits


def follow(before: Tracks | None, corners: Corners) -> Tracks:
    """The tracks on the frame of `corners`, given those on the frame before it, if any."""
    import cv2

    assert corners.brightness is not None
    grey = corners.brightness
    if grey.dtype != np.uint8:
        grey = cv2.normalize(grey.astype(float), np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    begun = before.begun if before else 0
    numbers, trails = np.zeros(len(corners), int), corners.xy[:, None].repeat(_TRAIL, axis=1)
    missed = np.zeros(len(corners), int)
    if before and len(before.numbers):
        places = before.trails[:, -1].astype(np.float32)
        moved, seen, _ = cv2.calcOpticalFlowPyrLK(
            before.grey, grey, places, places.copy(), winSize=(15, 15), maxLevel=3
        )
        old, new = _nearest_pairs(moved.reshape(-1, 2), corners.xy)
        numbers[new], trails[new, :-1] = before.numbers[old], before.trails[old, 1:]
        waiting = (before.missed < _LONGEST_GAP) & seen.ravel().astype(bool)
        waiting[old] = False
        carried = np.concatenate([before.trails[:, 1:], moved.reshape(-1, 1, 2)], axis=1)
        numbers = np.append(numbers, before.numbers[waiting])
        trails = np.concatenate([trails, carried[waiting]])
        missed = np.append(missed, before.missed[waiting] + 1)
    fresh = np.flatnonzero(numbers == 0)
    numbers[fresh] = begun + 1 + np.arange(len(fresh))
    return Tracks(numbers, trails, missed, begun + len(fresh), grey)


def track_table(frames: Iterable[tuple[int, Corners]]) -> dict[str, np.ndarray]:
    """One table of the corners of a clip's frames, which come in order with their indices."""
    tables, tracks = [], None
    for index, corners in frames:
        tracks = follow(tracks, corners)
        own = {"frame": np.full(len(corners), index + 1), "track": tracks.numbers[: len(corners)]}
        tables.append(own | corners.table())
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _nearest_pairs(places: np.ndarray, xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places and corners that are each other's nearest, and within reach."""
    import cv2

    if not len(xy):
        return np.empty(0, int), np.empty(0, int)
    distances, nearest = cv2.batchDistance(
        places, xy.astype(np.float32), cv2.CV_32F, K=1, crosscheck=True
    )
    old = np.flatnonzero((nearest.ravel() >= 0) & (distances.ravel() <= _REACH))
    return old, nearest.ravel()[old]
