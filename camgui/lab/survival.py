"""Disturbing a photograph, and counting the corners that survive it (repeatability)."""

from dataclasses import dataclass

import numpy as np

from camgui.lab.corner_scores import matches
from camgui.lab.peers import PEERS, strongest

CAM = "CAM"
_RADIUS = 2.0  # px within which a corner has survived
_MARGIN = 8  # px beside either picture's edge, where corners do not count


@dataclass(frozen=True, eq=False)
class View:
    """A photograph after a warp, in a frame of the same size."""

    pixels: np.ndarray
    homography: np.ndarray  # from the photograph's x and y to the view's

    def shared(self, xy: np.ndarray) -> np.ndarray:
        """Which of these points of the view lie in the part that both pictures show."""
        last = np.array(self.pixels.shape[1::-1]) - 1
        both = np.stack([xy, _mapped(xy, np.linalg.inv(self.homography))])
        return ((both >= _MARGIN) & (both <= last - _MARGIN)).all(axis=(0, 2))


@dataclass(frozen=True, eq=False)
class Survival:
    """One detector's corners in the shared part of a view, and which the photograph had too."""

    xy: np.ndarray
    survived: np.ndarray  # a flag for each
    count: int  # the smaller of the two pictures' counts

    @property
    def share(self) -> float:
        return int(self.survived.sum()) / self.count if self.count else 0.0


def disturbed(pixels: np.ndarray, noise: float = 0, turn: float = 0, seed: int = 0) -> View:
    """Turn a picture clockwise by `turn` degrees about its middle, then add Gaussian noise.

    `noise` is a deviation in grey levels, of which an image that is not 8-bit spans 255.
    """
    import cv2

    middle = (pixels.shape[1] - 1) / 2, (pixels.shape[0] - 1) / 2
    view = warped(pixels, np.vstack([cv2.getRotationMatrix2D(middle, -turn, 1), (0, 0, 1)]))
    if not noise:
        return view
    level = 1 if pixels.dtype == np.uint8 else (float(pixels.max()) - float(pixels.min())) / 255
    grain = np.random.default_rng(seed).standard_normal(pixels.shape[:2], np.float32)
    noisy = view.pixels + noise * level * (grain if pixels.ndim == 2 else grain[..., None])
    return View(_as_type(noisy, pixels.dtype), view.homography)


def warped(pixels: np.ndarray, homography: np.ndarray) -> View:
    """What the warp brings into the frame takes the picture's mean level."""
    import cv2

    mean = pixels.mean(axis=(0, 1))
    moved = cv2.warpPerspective((pixels - mean).astype(np.float32), homography, pixels.shape[1::-1])
    return View(_as_type(moved.reshape(pixels.shape) + mean, pixels.dtype), homography)


def survival(before: np.ndarray, after: np.ndarray, view: View) -> Survival:
    """Match the (n, 2) corners of the photograph, one to one, with those of the view."""
    before = _mapped(before, view.homography)
    before, after = before[view.shared(before)], after[view.shared(after)]
    survived = np.zeros(len(after), bool)
    survived[matches(after, before, _RADIUS)[0]] = True
    return Survival(after, survived, min(len(before), len(after)))


def survivals(
    pixels: np.ndarray, view: View, before: np.ndarray, after: np.ndarray
) -> dict[str, Survival]:
    """Each detector's survival by name, given CAM's corners in the photograph and in the view.

    In the shared part of each picture, Harris and SUSAN keep as many corners as CAM has there.
    """

    def shared_before(xy: np.ndarray) -> np.ndarray:
        return view.shared(_mapped(xy, view.homography))

    found = {CAM: survival(before, after, view)}
    for peer in PEERS:
        first = strongest(peer, pixels, int(shared_before(before).sum()), shared_before)
        second = strongest(peer, view.pixels, len(found[CAM].xy), view.shared)
        found[peer.name] = survival(first, second, view)
    return found


def _mapped(xy: np.ndarray, homography: np.ndarray) -> np.ndarray:
    moved = xy @ homography[:, :2].T + homography[:, 2]
    return moved[:, :2] / moved[:, 2:]


def _as_type(values: np.ndarray, dtype: np.dtype) -> np.ndarray:
    if dtype.kind in "iu":
        values = np.rint(values).clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    return values.astype(dtype)
