"""Following a closed curve from frame to frame, by dense optical flow.

Tracing each frame afresh would flicker wherever a wall fades, and would forget the user's
corrections. Flow alone drifts, so two things hold the curve: the first frame, whenever the loop
looks like it again, and the edge, if that looks the same all the way round.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from camgui.outline.shapes import geometry

RADIUS = 64  # pixels: every target is viewed at this size, so the frame's resolution is no matter
MARGIN = 0.7  # of the radius, round the curve
STATIONS = 96  # round the curve, where its motion is measured
STEP, HALF_BAND, REACH = 0.025, 10, 10  # across the curve: a share of the radius, and counts of it
SPOILT = 0.3  # a frame that correlates less with the last and the first is passed over
RETURNED = (0.8, 0.95)  # correlation with the first frame
EVEN_WALL = (0.65, 0.85)  # the share of the band's variance that its mean profile explains
STIFFNESS = 0.3  # how far an even wall relaxes to its first shape before the edge is sought


class Tracker:
    """Give it a closed curve and its frame, then `follow` it through the frames in order.

    Only the first `watched` share of the curve's length counts as wall.
    """

    def __init__(self, curve: np.ndarray, pixels: np.ndarray, watched: float = 1.0) -> None:
        self._curve, sides = curve, geometry.side_lengths(curve)
        self._places = (np.cumsum(sides) - sides) / sides.sum() * STATIONS
        self._start = self._stations = geometry.resample(curve, STATIONS)
        self._wall = slice(0, max(round(watched * STATIONS), 1))
        self._radius = max(
            np.sqrt(geometry.area(curve) / np.pi), np.ptp(curve, axis=0).max() / 8, 8.0
        )
        low, zoom = curve.min(axis=0) - MARGIN * self._radius, RADIUS / self._radius
        size = (np.ptp(curve, axis=0) + 2 * MARGIN * self._radius) * zoom
        self._size = int(size[0]), int(size[1])
        self._to_frame = np.column_stack([np.eye(2) / zoom, low])
        self._seats = (self._start - low) * zoom
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        self._last = pixels
        self._first = self._view(pixels)
        band = self._band(self._first, HALF_BAND)[self._wall]
        band -= band.mean(axis=1, keepdims=True)
        self._profile = band.mean(axis=0)
        self._evenness = np.interp(self._profile.var() / (band.var() or 1), EVEN_WALL, (0, 1))
        # Where the user drew the curve off the edge, it keeps its distance.
        self._first_steps, self._first_trust = self._edge_in(self._first)

    def follow(self, pixels: np.ndarray) -> np.ndarray:
        """The curve on the next frame."""
        before, view = self._view(self._last), self._view(pixels)
        if max(_likeness(before, view), _likeness(self._first, view)) > SPOILT:
            points = self._in_view(self._stations)
            self._move(points + self._motion(before, view, points))
            self._last, view = pixels, self._view(pixels)
            likeness, earlier = _likeness(self._first, view), _likeness(self._first, before)
            if likeness > max(earlier, RETURNED[0]):
                share = np.interp(likeness, RETURNED, (0, 0.7))
                points = self._in_view(self._stations)
                anew = self._seats + self._motion(self._first, view, self._seats)
                self._move(points + share * (anew - points))
            for _ in range(2 if self._evenness else 0):
                points = self._in_view(self._stations)
                self._move(points + STIFFNESS * self._evenness * (self._seats - points))
                self._move(self._onto_edge(self._view(pixels)))
        moves = (self._stations - self._start).T
        shifts = [np.interp(self._places, range(STATIONS), it, period=STATIONS) for it in moves]
        return self._curve + np.column_stack(shifts)

    def edge_left(self, pixels: np.ndarray) -> float:
        """The share of the first frame's change across the wall that a frame has."""
        edge, seen = self._profile, self._band(self._view(pixels), HALF_BAND)[self._wall].mean(0)
        return float(edge @ seen / (edge @ edge)) if edge.any() else 1.0

    def _view(self, pixels: np.ndarray) -> np.ndarray:
        """The target's part of a frame, stretched so that the curve lies about as it first did."""
        # A large target is sampled finely and then averaged, or its speckle would alias.
        times = max(int(np.ceil(self._radius / RADIUS - 0.25)), 1)
        step, offset = 1 / times, 0.5 / times - 0.5
        view = cv2.warpAffine(
            pixels if pixels.dtype in (np.uint8, np.uint16) else pixels.astype(np.float32),
            self._to_frame @ [[step, 0, offset], [0, step, offset], [0, 0, 1]],
            (self._size[0] * times, self._size[1] * times),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return cv2.resize(view.astype(np.float32), self._size, interpolation=cv2.INTER_AREA)

    def _in_view(self, points: np.ndarray) -> np.ndarray:
        return (points - self._to_frame[:, 2]) @ np.linalg.pinv(self._to_frame[:, :2]).T

    def _move(self, points: np.ndarray) -> None:
        """Put the stations at points of the view, and let the view follow them."""
        self._stations = points @ self._to_frame[:, :2].T + self._to_frame[:, 2]
        seats = np.column_stack([self._seats, np.ones(STATIONS)])
        self._to_frame = np.linalg.lstsq(seats, self._stations)[0].T

    def _motion(self, before: np.ndarray, after: np.ndarray, points: np.ndarray) -> np.ndarray:
        low, span = before.min(), np.ptp(before) or 1
        old, new = (
            ((it - low) * (255 / span)).clip(0, 255).astype(np.uint8) for it in (before, after)
        )
        # Given an array for the result, OpenCV would take it as a first guess.
        flow = self._flow.calc(old, new, None)  # type: ignore[call-overload]
        side = RADIUS // 3
        return _at(cv2.blur(flow, (side, side)), points[None])[0]

    def _band(self, view: np.ndarray, half: int) -> np.ndarray:
        """Brightness by (station, step outward), smoothed along the curve."""
        points, steps = self._in_view(self._stations), np.arange(-half, half + 1) * STEP * RADIUS
        places = points[:, None] + _normals(points)[:, None] * steps[:, None]
        return _along(_at(cv2.GaussianBlur(view, (0, 0), STEP * RADIUS), places), 1.5)

    def _edge_in(self, view: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each station, the steps outward to the best fit of the profile, and its trust."""
        seen = sliding_window_view(self._band(view, HALF_BAND + REACH), len(self._profile), axis=1)
        seen = seen - seen.mean(axis=2, keepdims=True)
        energy = (seen**2).sum(axis=2) + self._profile @ self._profile
        fit = _along(2 * seen @ self._profile, 4) / _along(energy, 4)
        best = fit.max(axis=1, keepdims=True)
        weights = np.exp((fit - best) / 0.02)
        steps = weights @ np.arange(-REACH, REACH + 1) / weights.sum(axis=1)
        return steps, np.clip(4 * best[:, 0] - 2, 0, 1)  # a gap in the wall pulls nothing

    def _onto_edge(self, view: np.ndarray) -> np.ndarray:
        """The stations, each moved across the curve to lie by the edge as it first did."""
        steps, trust = self._edge_in(view)
        steps, trust = (
            steps - self._first_steps,
            self._evenness * np.minimum(trust, self._first_trust),
        )
        trust[self._wall.stop :] = 0
        points = self._in_view(self._stations)
        normals, steps = _normals(points), steps * STEP * RADIUS
        # What all share is a shift, which also carries the stations that it does not push.
        shift = np.linalg.solve(
            (normals.T * trust) @ normals + np.eye(2), (trust * steps) @ normals
        )
        return points + shift + _along(normals * (trust * (steps - normals @ shift))[:, None], 2)


def _at(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    xs, ys = np.moveaxis(places, -1, 0).astype(np.float32)
    return cv2.remap(image, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _along(values: np.ndarray, deviation: float) -> np.ndarray:
    """Values by station, smoothed round the curve."""
    wrapped = np.concatenate([values[-8:], values, values[:8]])
    return cv2.GaussianBlur(wrapped, (1, 17), 0, sigmaY=deviation)[8:-8]


def _normals(points: np.ndarray) -> np.ndarray:
    return geometry.normals(_along(points, 2))


def _likeness(view: np.ndarray, other: np.ndarray) -> float:
    """The correlation of two views, their speckle blurred away."""
    a, b = (cv2.blur(it, (7, 7))[::3, ::3].ravel() for it in (view, other))
    a, b = a - a.mean(), b - b.mean()
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))
