"""Repeatability: how many of a photograph's corners are found again after a warp or noise."""

from dataclasses import dataclass

import numpy as np

from camgui.lab.corner_scores import paired
from camgui.lab.peers import Peer, strongest

_RADIUS = 2.0  # px within which a corner is found again
_MARGIN = 8  # px beside either picture's edge, where corners do not count


@dataclass(frozen=True, eq=False)
class WarpedView:
    """A photograph after a warp, in a frame of the same size."""

    pixels: np.ndarray
    homography: np.ndarray  # from the photograph's x and y to the view's

    def shared(self, xy: np.ndarray) -> np.ndarray:
        """Which of these points of the view lie in the part that both pictures show."""
        last = np.array(self.pixels.shape[1::-1]) - 1
        both = np.stack([xy, mapped(xy, np.linalg.inv(self.homography))])
        return ((both >= _MARGIN) & (both <= last - _MARGIN)).all(axis=(0, 2))

    def errors(self, ends: np.ndarray) -> np.ndarray:
        """How far off each match is, in px, given its (2, 2) points in the photograph and here."""
        return np.hypot(*(mapped(ends[:, 0], self.homography) - ends[:, 1]).T)


@dataclass(frozen=True, eq=False)
class Repeatability:
    """One detector's corners in the shared part of a view, and which the photograph had too."""

    xy: np.ndarray
    repeated: np.ndarray  # a flag for each
    count: int  # the smaller of the two pictures' counts

    @property
    def share(self) -> float:
        return int(self.repeated.sum()) / self.count if self.count else 0.0


def disturbed(
    pixels: np.ndarray, noise: float = 0, turn: float = 0, tilt: float = 0, seed: int = 0
) -> WarpedView:
    """Tilt a picture, turn it clockwise by `turn` degrees about its middle, and add Gaussian noise.

    `tilt` is the share by which its right side is shortened. `noise` is a deviation in grey
    levels, of which an image that is not 8-bit spans 255.
    """
    import cv2

    height, width = pixels.shape[:2]
    homography = np.eye(3)
    homography[:2] = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), -turn, 1)
    if tilt:
        frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        tilted = frame.copy()
        tilted[1:3, 1] += tilt * height / 2 * np.array([1, -1])
        homography = homography @ cv2.getPerspectiveTransform(frame, tilted)
    view = _warped(pixels, homography)
    if not noise:
        return view
    level = 1 if pixels.dtype == np.uint8 else (float(pixels.max()) - float(pixels.min())) / 255
    grain = np.random.default_rng(seed).standard_normal(pixels.shape[:2], np.float32)
    noisy = view.pixels + noise * level * (grain if pixels.ndim == 2 else grain[..., None])
    return WarpedView(_as_type(noisy, pixels.dtype), view.homography)


def _warped(pixels: np.ndarray, homography: np.ndarray) -> WarpedView:
    """What the warp brings into the frame takes the picture's mean level."""
    import cv2

    mean = pixels.mean(axis=(0, 1))
    moved = cv2.warpPerspective((pixels - mean).astype(np.float32), homography, pixels.shape[1::-1])
    return WarpedView(_as_type(moved.reshape(pixels.shape) + mean, pixels.dtype), homography)


def repeatability(before: np.ndarray, after: np.ndarray, view: WarpedView) -> Repeatability:
    """Pair the (n, 2) corners of the photograph, one to one, with those of the view."""
    before = mapped(before, view.homography)
    before, after = before[view.shared(before)], after[view.shared(after)]
    repeated = np.zeros(len(after), bool)
    repeated[paired(after, before, _RADIUS)[0]] = True
    return Repeatability(after, repeated, min(len(before), len(after)))


def peer_repeatability(
    peer: Peer, pixels: np.ndarray, view: WarpedView, before: np.ndarray, after: np.ndarray
) -> Repeatability:
    """A peer's, when it keeps as many corners in the shared part of each picture as we found."""

    def shared_before(xy: np.ndarray) -> np.ndarray:
        return view.shared(mapped(xy, view.homography))

    first = strongest(peer, pixels, int(shared_before(before).sum()), shared_before)
    second = strongest(peer, view.pixels, int(view.shared(after).sum()), view.shared)
    return repeatability(first, second, view)


def mapped(xy: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Where a homography takes (n, 2) points."""
    moved = xy @ homography[:, :2].T + homography[:, 2]
    return moved[:, :2] / moved[:, 2:]


def _as_type(values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    if dtype.kind in "iu":
        values = np.rint(values).clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    return values.astype(dtype)
