"""The detectors that we compare with: Harris and SUSAN, as in the paper, and ORB for matching.

Harris and SUSAN get Gaussian smoothing first and a sub-pixel position last, which the paper's
did not, and a search for their best settings.
"""

import functools
import itertools
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from camgui.engine.pixels import brightness_of
from camgui.lab.corner_scores import CornerScore, score_corners, total
from camgui.samples.polygons import Scene

Returned = TypeVar("Returned")

MOST_CORNERS = 5000
MATCHED_POINTS = 500  # what ORB and SIFT keep

_RATIO = 0.8  # Lowe's test: the best match must be this much nearer than the next

# The rest of a 5 x 5 window, nearest first.
_NEIGHBOURS = sorted(itertools.product(range(-2, 3), repeat=2), key=np.linalg.norm)[1:]


class PeerSettings(NamedTuple):
    threshold: float
    smoothing: float  # px, the Gaussian's deviation
    shape: float  # Harris: the side of its window. SUSAN: its geometric threshold
    refinement: int  # px, the radius of Förstner's window; 0 interpolates the response's peak


@dataclass(frozen=True)
class Peer:
    name: str
    respond: Callable[["PeerImage", PeerSettings], np.ndarray]  # positive at corners
    default: PeerSettings
    threshold_unit: str
    thresholds: Sequence[float]
    smoothings: Sequence[float]
    shape_name: str
    shapes: Sequence[float]
    for_noise: Callable[[float], PeerSettings]  # for a photograph whose noise has this deviation

    @property
    def starts(self) -> list[PeerSettings]:
        """Where the search begins: one setting for each smoothing and shape."""
        pairs = itertools.product(self.smoothings, self.shapes)
        return [self.default._replace(smoothing=s, shape=shape) for s, shape in pairs]

    def describe(self, settings: PeerSettings) -> str:
        _, smoothing, shape, radius = settings
        position = f"Förstner within {radius} px" if radius else "interpolated peak"
        return f"smoothing {smoothing:g} px, {self.shape_name} {shape:g}, {position}"


class PeerImage:
    """An image that remembers its last smoothing and response, so thresholds are quick to try."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._grey = brightness_of(pixels).astype(np.float32)
        if pixels.dtype != np.uint8:
            self._grey -= self._grey.min()
            self._grey *= 255 / (self._grey.max() or 1)
        self.smoothed = functools.lru_cache(2)(self._smoothed)
        self.harris = functools.lru_cache(1)(self._harris)

    @property
    def noise(self) -> float:
        """The deviation of the pixels' noise, from the median of a second difference."""
        twists = np.diff(np.diff(self._grey, axis=0), axis=1)[::2, ::2]
        return float(np.median(np.abs(twists))) / (2 * 0.6745) if twists.size else 0.0

    def _smoothed(self, smoothing: float) -> np.ndarray:
        import cv2

        return cv2.GaussianBlur(self._grey, (0, 0), smoothing) if smoothing else self._grey

    def _harris(self, smoothing: float, window: float) -> np.ndarray:
        """The response's fourth root, which grows as contrast does, in % of the strongest."""
        import cv2

        response = cv2.cornerHarris(self.smoothed(smoothing), int(window), ksize=3, k=0.02)
        response = np.sqrt(np.sqrt(response.clip(0)))
        return response * (100 / (response.max() or 1))


def _harris(picture: PeerImage, settings: PeerSettings) -> np.ndarray:
    response = picture.harris(settings.smoothing, settings.shape)
    return response * (response >= settings.threshold)


def _susan(picture: PeerImage, settings: PeerSettings) -> np.ndarray:
    from camgui.lab.susan import susan_response

    grey = picture.smoothed(settings.smoothing)
    return susan_response(grey, float(settings.threshold), settings.shape)


_REFINEMENTS = (0, 3, 5, 8, 12)
HARRIS = Peer(
    "Harris",
    _harris,
    default=PeerSettings(30, 1.0, 5, 5),
    threshold_unit="% of the strongest",
    thresholds=range(15, 91, 5),
    smoothings=(0.0, 1.0, 1.5, 2.2, 3.0, 4.0),
    shape_name="window",
    shapes=(5, 9, 13),
    for_noise=lambda noise: PeerSettings(0, round(0.5 + 0.2 * noise**0.5, 1), 5, 0),
)
SUSAN = Peer(
    "SUSAN",
    _susan,
    default=PeerSettings(20, 0.0, 0.5, 3),
    threshold_unit="grey levels",
    thresholds=(3, 4, 6, 8, 10, 12, 14, 17, 20, 24, 28, 34, 40, 50),
    smoothings=(0.0, 0.6, 1.0, 1.5, 2.2, 3.0),
    shape_name="geometric threshold",
    shapes=(0.5, 0.6),
    for_noise=lambda noise: PeerSettings(80, round(1 + 0.17 * noise**0.5, 1), 0.6, 0),
)
PEERS = (HARRIS, SUSAN)


def strongest(
    peer: Peer, pixels: np.ndarray, count: int, wanted: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """The `count` best of the corners that `wanted` flags, with settings that suit the noise.

    The threshold is lowered only until there are enough.
    """
    picture = PeerImage(pixels)
    settings = peer.for_noise(picture.noise)
    while True:
        xy = detect(peer, picture, settings, most=None)
        xy = xy[wanted(xy)]
        if len(xy) >= count or settings.threshold < min(peer.thresholds):
            return xy[:count]
        settings = settings._replace(threshold=0.75 * settings.threshold)


def detect(
    peer: Peer, picture: PeerImage, settings: PeerSettings, most: int | None = MOST_CORNERS
) -> np.ndarray:
    """The (n, 2) corners, strongest first."""
    response = np.pad(peer.respond(picture, settings), 2)
    flat, width = response.ravel(), response.shape[1]
    at = np.flatnonzero(flat > 0)
    for offset in (dy * width + dx for dy, dx in _NEIGHBOURS):
        at = at[flat[at] > flat[at + offset] if offset < 0 else flat[at] >= flat[at + offset]]
    rows, columns = np.divmod(at, width)
    order = np.argsort(-response[rows, columns])[:most]
    rows, columns = rows[order], columns[order]
    peaks = np.column_stack([columns, rows]) - 2
    if settings.refinement:
        return _forstner(picture.smoothed(settings.smoothing), peaks, settings.refinement)
    peak = response[rows, columns][:, None]
    before = np.column_stack([response[rows, columns - 1], response[rows - 1, columns]])
    after = np.column_stack([response[rows, columns + 1], response[rows + 1, columns]])
    return peaks + (after - before) / (2 * (2 * peak - before - after) + 1e-9)


def _forstner(grey: np.ndarray, peaks: np.ndarray, radius: int) -> np.ndarray:
    """The point nearest all the edges' tangents in a window, where that lies in the window."""
    span = np.arange(-radius - 1, radius + 2)
    rows = (peaks[:, 1, None] + span).clip(0, grey.shape[0] - 1)
    columns = (peaks[:, 0, None] + span).clip(0, grey.shape[1] - 1)
    windows = grey[rows[:, :, None], columns[:, None, :]].astype(float)
    gx = windows[:, 1:-1, 2:] - windows[:, 1:-1, :-2]
    gy = windows[:, 2:, 1:-1] - windows[:, :-2, 1:-1]
    across = gx * span[1:-1] + gy * span[1:-1, None]
    weight = gx * gx + gy * gy  # so that noise, with its small gradients, counts for less
    xx, xy, yy, bx, by = (
        (weight * term).sum(axis=(1, 2))
        for term in (gx * gx, gx * gy, gy * gy, gx * across, gy * across)
    )
    shift = np.array([yy * bx - xy * by, xx * by - xy * bx]) / (xx * yy - xy * xy + 1e-9)
    return peaks + (shift * (np.abs(shift).max(axis=0) <= radius)).T


class PeerTuner:
    """Scores a peer on some scenes, and searches for its best settings."""

    def __init__(self, peer: Peer, scenes: Sequence[Scene]) -> None:
        self.peer = peer
        self._cases = [(PeerImage(scene.pixels), scene) for scene in scenes]
        self.score = functools.cache(self._score)

    def _score(self, settings: PeerSettings) -> CornerScore:
        return total(
            score_corners(detect(self.peer, picture, settings), scene)
            for picture, scene in self._cases
        )

    def _merit(self, settings: PeerSettings) -> tuple[float, float]:
        score = self.score(settings)
        return score.quality, -score.squared_error

    def best_threshold(self, settings: PeerSettings) -> PeerSettings:
        """Lower the threshold until the quality has clearly peaked, or cannot recover."""
        tried: list[PeerSettings] = []
        for threshold in reversed(self.peer.thresholds):
            tried.append(settings._replace(threshold=threshold))
            score = self.score(tried[-1])
            peak = max(self.score(each).quality for each in tried)
            if score.detected > score.true and (
                score.quality < 0.7 * peak or score.detected > 8 * score.true
            ):
                break
        return max(tried, key=self._merit)

    def search(self) -> Generator[None, None, PeerSettings]:
        """Return the best settings. It yields after each start, so that it can be abandoned."""
        candidates = []
        for start in self.peer.starts:
            candidates.append(self.best_threshold(start))
            yield
        best = max(candidates, key=self._merit)
        best = max((best._replace(refinement=r) for r in _REFINEMENTS), key=self._merit)
        return self.best_threshold(best)


def completed(steps: Generator[Any, None, Returned]) -> Returned:
    """What a generator returns, for a caller that will not abandon it."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def peer_matches(first: np.ndarray, second: np.ndarray, name: str = "ORB") -> np.ndarray:
    """The (n, 2, 2) points that "ORB" or "SIFT" matches between two pictures."""
    import cv2

    finder = {"ORB": cv2.ORB, "SIFT": cv2.SIFT}[name].create(MATCHED_POINTS)  # type: ignore[attr-defined]
    greys = [np.rint(PeerImage(pixels).smoothed(0)).astype(np.uint8) for pixels in (first, second)]
    if min(*greys[0].shape, *greys[1].shape) < 16:  # OpenCV's pyramid would run out of pixels
        return np.empty((0, 2, 2))
    (points, own), (others, theirs) = (finder.detectAndCompute(grey, None) for grey in greys)
    if not points or len(others) < 2:
        return np.empty((0, 2, 2))
    ends = [
        (points[best.queryIdx].pt, others[best.trainIdx].pt)
        for best, runner_up in cv2.BFMatcher(finder.defaultNorm()).knnMatch(own, theirs, 2)
        if best.distance < _RATIO * runner_up.distance
    ]
    return np.array(ends).reshape(-1, 2, 2)
