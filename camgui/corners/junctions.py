"""Förstner junctions: points through which all the nearby edges run, fitted to the grey levels.

Near such a point every gradient is at right angles to the way there. M, the structure tensor in
a Gaussian window, gives both the misfit of one straight edge, det M / trace M, and that of a
junction, trace M + σ² div div M. These corners are not the paper's: the fit never reads the jigsaw.
"""

import math

import numpy as np

from camgui.corners.bands import Levels, energies
from camgui.corners.grey import grey_at
from camgui.corners.records import JUNCTION
from camgui.jit import bare_helper, bare_kernel, kernel

_SMOOTHING = 1.0  # px
_WINDOW = 2.3  # px
_APART = 3  # px: the best fit within this radius is the only one
_MOST_SHIFT = 2.5  # px from the best window to the junction in it
_WEAKEST = 1 / 16  # of the floor: about what t_c = -5 lets through

# What a junction must stand out from, as multiples of:
_OVER_NOISE = 4.6  # the gradients in the quiet part of the image
_OVER_BUSY = 0.035  # those in its busy part
_OVER_OWN = 0.022  # its own, which a gentle bend falls short of
_OVER_SPECKLE = 0.017**2  # in a speckled picture, the square of its range of grey levels

# Of that range: the gradient in the calmest direction from which a picture counts as speckled.
_SPECKLE = 0.0025
_STREAKED = 1.6  # the vertical gradients' energy over the horizontal ones'
_BLACK, _SURROUND = 0.04, 0.15  # of the range, and of the area
_EVERY_FOURTH = np.s_[..., ::4, ::4]

_RAYS = 32
_RAY_X, _RAY_Y = (
    np.cos(np.arange(_RAYS) * math.tau / _RAYS),
    np.sin(np.arange(_RAYS) * math.tau / _RAYS),
)
_RADII = (3.0, 4.5, 6.0)  # px
_THIRD_ARM = 0.4  # of the second arm's step
_LONGEST = 100  # px


def fit_junctions(tensor: np.ndarray, levels: Levels, speckled_range: float = 0) -> np.ndarray:
    """The places where a junction fits better than anywhere near, strongest first.

    `speckled_range` is the range of the image's grey levels if it is speckled, and else 0.
    """
    xx, xy, yy = tensor
    least = math.hypot(
        _OVER_NOISE * levels.quiet, _OVER_BUSY * levels.busy, _OVER_SPECKLE * speckled_range**2
    )
    scores = np.zeros_like(xx)
    _score(xx, xy, yy, scores)
    found = np.empty(scores.size // _APART**2 + 1, JUNCTION)
    found = found[: _peaks(xx, xy, yy, scores, _WEAKEST * least, found)]
    floor = np.hypot(least, _OVER_OWN * found["energy"])
    # As in the line test, delta is the count of samples times the log of a ratio of variances.
    found["strength"] = 4 * math.pi * _WINDOW**2 * np.log1p(found["strength"] / floor)
    return found[np.argsort(-found["strength"])]


def is_speckled(grey: np.ndarray, tensor: np.ndarray) -> bool:
    """Whether a picture looks like ultrasound.

    Such a picture is grainy nearly everywhere that it is bright. Unlike a photograph of grass, its
    grain is also drawn out across the beam, or else it is a fan with black around it.
    """
    import cv2

    span, shades = np.ptp(grey), cv2.blur(grey, (9, 9))[_EVERY_FOURTH]
    bright = tensor[_EVERY_FOURTH][:, shades >= min(shades.mean(), shades.max())]
    grainy = np.quantile(energies(bright)[1], 0.2) > (_SPECKLE * span) ** 2
    streaked = np.mean(bright[2] > _STREAKED * bright[0]) > 0.5
    in_black = np.mean(shades < grey.min() + _BLACK * span) > _SURROUND
    return bool(grainy and (streaked or in_black))


def structure_tensor(bands: np.ndarray) -> np.ndarray:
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
