"""The arms of a fitted junction, read from the grey levels around it."""

import math

import numpy as np

from camgui.corners.grey import grey_at
from camgui.jit import bare_helper, kernel

_RAYS = 32
_RAY_X, _RAY_Y = (
    np.cos(np.arange(_RAYS) * math.tau / _RAYS),
    np.sin(np.arange(_RAYS) * math.tau / _RAYS),
)
_RADII = (3.0, 4.5, 6.0)  # px
_THIRD_ARM = 0.4  # of the second arm's step
_LONGEST = 100  # px


@kernel
def describe_arms(bands: np.ndarray, corners: np.ndarray) -> None:
    """Given each corner's x and y, fill in its two boldest arms, its contrast and `junction`."""
    rings = np.empty((len(bands), _RAYS))
    for corner in corners:
        band, boldest = 0, 0.0
        for k in range(len(bands)):
            change = _read_ring(bands[k], corner, rings[k])
            if change > boldest:
                band, boldest = k, change
        pixels, ring = bands[band], rings[band]
        first = _steepest(ring, -1, -1)
        second = _steepest(ring, first, -1)
        third = _steepest(ring, first, second)
        if second < 0:
            second = (first + _RAYS // 2) % _RAYS
        corner.junction = third >= 0 and abs(_slope(ring, third)) > _THIRD_ARM * abs(
            _slope(ring, second)
        )
        if (second - first) % _RAYS > _RAYS // 2:
            first, second = second, first
        corner.dx1, corner.dy1, corner.length1, into = _arm(pixels, corner, ring, first)
        corner.dx2, corner.dy2, corner.length2, out_of = _arm(pixels, corner, ring, second)
        corner.contrast = into if abs(into) > abs(out_of) else -out_of


@bare_helper
def _read_ring(pixels: np.ndarray, corner: np.record, ring: np.ndarray) -> float:
    """Fill `ring` with the mean grey level along each ray, and return their range."""
    low, high = np.inf, -np.inf
    for ray in range(_RAYS):
        total = 0.0
        for r in _RADII:
            total += grey_at(pixels, corner.x + r * _RAY_X[ray], corner.y + r * _RAY_Y[ray])
        ring[ray] = total / len(_RADII)
        low, high = min(low, ring[ray]), max(high, ring[ray])
    return high - low


@bare_helper
def _slope(ring: np.ndarray, ray: int) -> float:
    return ring[(ray + 1) % _RAYS] - ring[(ray - 1) % _RAYS]


@bare_helper
def _steepest(ring: np.ndarray, taken: int, also_taken: int) -> int:
    """The ray at the highest peak of the ring's slope but for those taken, or -1."""
    best, steepest = -1, -1.0
    for ray in range(_RAYS):
        slope = abs(_slope(ring, ray))
        free = ray != taken and ray != also_taken and slope > steepest
        if free and (taken < 0 or abs(_slope(ring, ray - 1)) < slope >= abs(_slope(ring, ray + 1))):
            best, steepest = ray, slope
    return best


@bare_helper
def _arm(
    pixels: np.ndarray, corner: np.record, ring: np.ndarray, ray: int
) -> tuple[float, float, float, float]:
    """An arm's direction, its length and the step across it, clockwise.

    It is followed outwards for as long as half of that step is left.
    """
    before, peak, after = _slope(ring, ray - 1), _slope(ring, ray), _slope(ring, ray + 1)
    offset = (after - before) / (2 * (2 * peak - before - after) + 1e-30)
    angle = (ray + min(max(offset, -0.5), 0.5)) * math.tau / _RAYS
    dx, dy = math.cos(angle), math.sin(angle)
    length, step = _RADII[1], 0.0
    while length < _LONGEST:
        x, y = corner.x + length * dx, corner.y + length * dy
        across = grey_at(pixels, x - 2 * dy, y + 2 * dx) - grey_at(pixels, x + 2 * dy, y - 2 * dx)
        step = step or across
        if not (across / step > 0.5 and 0 < x < pixels.shape[1] and 0 < y < pixels.shape[0]):
            break
        length += 1.5
    return dx, dy, length, step
