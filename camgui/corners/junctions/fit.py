"""Fitting a junction to the grey levels: edges that all run through one point.

Near such a point every gradient is at right angles to the way there, as Förstner saw.
M, the gradients' covariance in a Gaussian window, gives both the misfit of one straight edge,
det M / trace M, and that of a junction, trace M + σ² div div M. The fit never reads the jigsaw,
so it is the same wherever the cells fell.
"""

import math

import numpy as np

from camgui.corners.levels import Levels
from camgui.corners.records import JUNCTION
from camgui.jit import bare_helper, bare_kernel

_SMOOTHING = 1.0  # px
_WINDOW = 2.3  # px
_APART = 3  # px: the best fit within this radius is the only one
_MOST_SHIFT = 2.5  # px from the best window to the junction in it
_WEAKEST = 1 / 16  # of the floor: about what t_c = -5 lets through

# What a junction must stand out from, as multiples of:
_OVER_NOISE = 5.0  # the gradients in the quiet part of the image
_OVER_BUSY = 0.12  # those in its busy part
_OVER_OWN = 0.05  # its own, which a gentle bend falls short of


def fit_junctions(covariance: np.ndarray, levels: Levels) -> np.ndarray:
    """The places where a junction fits better than anywhere near."""
    xx, xy, yy = covariance
    floor = max(_OVER_NOISE * levels.quiet, _OVER_BUSY * levels.busy)
    scores = np.zeros_like(xx)
    _score(xx, xy, yy, scores)
    found = np.empty(scores.size // _APART**2 + 1, JUNCTION)
    found = found[: _peaks(xx, xy, yy, scores, _WEAKEST * floor, found)].copy()
    # As in the line test, delta is the count of samples times the log of a ratio of variances.
    ratio = found["strength"] / np.maximum(floor, _OVER_OWN * found["energy"])
    found["strength"] = 4 * math.pi * _WINDOW**2 * np.log1p(ratio)
    return found


def gradient_covariance(bands: np.ndarray) -> np.ndarray:
    """The xx, xy and yy planes of M, summed over the bands."""
    import cv2

    products = np.zeros((3, *bands.shape[1:]), np.float32)
    for band in bands:
        _add_products(cv2.GaussianBlur(band, (7, 7), _SMOOTHING), *products)
    side = 2 * math.ceil(3 * _WINDOW) + 1
    for product in products:
        cv2.GaussianBlur(product, (side, side), _WINDOW, dst=product)
    return products


@bare_kernel
def _add_products(grey: np.ndarray, xx: np.ndarray, xy: np.ndarray, yy: np.ndarray) -> None:
    """Scharr's gradient, whose direction is true at every angle."""
    side, middle = np.float32(3 / 32), np.float32(10 / 32)
    for y in range(1, len(grey) - 1):
        up, row, down = grey[y - 1], grey[y], grey[y + 1]
        a, b, c = xx[y, 1:], xy[y, 1:], yy[y, 1:]
        for x in range(len(row) - 2):
            falling, rising = down[x + 2] - up[x], up[x + 2] - down[x]
            gx = side * (falling + rising) + middle * (row[x + 2] - row[x])
            gy = side * (falling - rising) + middle * (down[x + 1] - up[x + 1])
            a[x] += gx * gx
            b[x] += gx * gy
            c[x] += gy * gy


@bare_kernel
def _score(xx: np.ndarray, xy: np.ndarray, yy: np.ndarray, scores: np.ndarray) -> None:
    """The gradients' energy, times the square of an edge's misfit over a junction's."""
    variance, half, tiny = np.float32(_WINDOW**2), np.float32(0.5), np.float32(1e-6)
    for y in range(1, len(xx) - 1):
        a, b, c, out = xx[y], xy[y], yy[y], scores[y, 1:]
        b_up, b_down, c_up, c_down = xy[y - 1], xy[y + 1], yy[y - 1], yy[y + 1]
        for x in range(len(a) - 2):
            trace = a[x + 1] + c[x + 1] + tiny
            twist = b_down[x + 2] - b_down[x] - b_up[x + 2] + b_up[x]
            bends = a[x] + a[x + 2] + c_up[x + 1] + c_down[x + 1] - trace - trace + half * twist
            of_edge = (a[x + 1] * c[x + 1] - b[x + 1] * b[x + 1]) / trace
            ratio = of_edge / (trace + variance * bends)
            out[x] = trace * ratio * ratio


@bare_kernel
def _peaks(
    xx: np.ndarray,
    xy: np.ndarray,
    yy: np.ndarray,
    scores: np.ndarray,
    least: float,
    found: np.ndarray,
) -> int:
    count = 0
    for y in range(_APART, len(scores) - _APART):
        row = scores[y]
        for x in range(_APART, len(row) - _APART):
            own = row[x]
            if (own > least) & (own > row[x - 1]) & (own >= row[x + 1]) and _is_peak(scores, x, y):
                junction = found[count]
                junction.strength, junction.energy = own, xx[y, x] + yy[y, x]
                junction.x, junction.y = _apex(xx, xy, yy, x, y)
                count += 1
    return count


@bare_helper
def _is_peak(scores: np.ndarray, x: int, y: int) -> bool:
    """Of equal scores, the first wins."""
    own = scores[y, x]
    if scores[y - 1, x] >= own or scores[y + 1, x] > own:
        return False
    for dy in range(-_APART, _APART + 1):
        for dx in range(-_APART, _APART + 1):
            other, earlier = scores[y + dy, x + dx], dy < 0 or (dy == 0 and dx < 0)
            if dx * dx + dy * dy <= _APART**2 + 1 and (other > own or (other == own and earlier)):
                return False
    return True


@bare_helper
def _apex(xx: np.ndarray, xy: np.ndarray, yy: np.ndarray, x: int, y: int) -> tuple[float, float]:
    """The point nearest all the edges in the window about a pixel: σ² M⁻¹ div M away from it."""
    a, b, c = np.float64(xx[y, x]), np.float64(xy[y, x]), np.float64(yy[y, x])
    u = (xx[y, x + 1] - xx[y, x - 1] + xy[y + 1, x] - xy[y - 1, x]) / 2
    v = (xy[y, x + 1] - xy[y, x - 1] + yy[y + 1, x] - yy[y - 1, x]) / 2
    dx, dy = c * u - b * v, a * v - b * u
    scale = 1 / max((a * c - b * b) / _WINDOW**2, math.hypot(dx, dy) / _MOST_SHIFT, 1e-30)
    return x + scale * dx, y + scale * dy
