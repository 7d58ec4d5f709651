"""Fitting lines to the grey levels along them."""

import math

import numpy as np

from camgui.corners.grey import brightness
from camgui.corners.stretches.geometry import length_of, place_ends
from camgui.corners.stretches.step_fit import (
    NOISY,
    SHARPEST,
    WIDEST,
    best_step,
    expected_step,
    search_width,
)
from camgui.jit import bare_helper, helper

# Pixels count from `margin` px inside a line's end, along the unit vector (x, y).
Limit = tuple[float, float, float]

_FIRST_WIDTH = 1.6  # px


@helper
def refine_lines(
    pixels: np.ndarray, points: np.ndarray, chain: np.record, stretches: np.ndarray
) -> None:
    """Fit the lines of a chain that are not yet `fitted`, and bring their ends together."""
    place_ends(points, chain, stretches)
    count = len(stretches)
    for k in range(count):
        s = stretches[k]
        if not (s.arc or s.fitted):
            head, tail = free_end(s, 1.0), free_end(s, -1.0)
            if k > 0 or chain.closed:
                head = _corner_end(s, stretches[k - 1], 1.0, chain.blur)
            if k + 1 < count or chain.closed:
                tail = _corner_end(s, stretches[(k + 1) % count], -1.0, chain.blur)
            refine_line(pixels, points, s, chain.noise, head, tail)
    place_ends(points, chain, stretches)


@bare_helper
def free_end(s: np.record, inwards: float) -> Limit:
    return inwards * s.dx, inwards * s.dy, 1.5


@bare_helper
def _corner_end(s: np.record, other: np.record, inwards: float, blur: float) -> Limit:
    """Keep to this side of a blunt corner's bisector, and clear of a sharp corner's other arm."""
    if other.arc:
        return free_end(s, inwards)
    blur = min(2 * blur, length_of(s) / 10)
    if s.dx * other.dx + s.dy * other.dy > 0:
        x, y = s.dx + other.dx, s.dy + other.dy
        scale = inwards / math.sqrt(x * x + y * y)
        return x * scale, y * scale, 0.3 + blur
    sine = s.dx * other.dy - s.dy * other.dx
    if abs(sine) < 0.2:
        return free_end(s, inwards)
    sign = inwards if sine > 0 else -inwards
    return sign * other.dy, -sign * other.dx, 0.6 + blur


@helper
def refine_line(
    pixels: np.ndarray,
    points: np.ndarray,
    s: np.record,
    noise: float,
    head: Limit,
    tail: Limit,
) -> None:
    """Move a line onto the step in the grey levels. It may start a few pixels off."""
    s.fitted = True
    for _ in range(3):
        half = length_of(s) / 2
        if half < 1.5:
            return
        along = (s.x0 - s.x) * s.dx + (s.y0 - s.y) * s.dy + half
        s.x, s.y = s.x + along * s.dx, s.y + along * s.dy
        leeway = search_width(noise) if noise > NOISY else WIDEST
        band = _band(pixels, points, s, half, leeway + SHARPEST * (noise > NOISY), head, tail)
        if noise > NOISY:
            shift, tilt = expected_step(band, half, noise)
        else:
            shift, tilt = best_step(band, half, _FIRST_WIDTH)
        s.x, s.y = s.x + shift * s.dy, s.y - shift * s.dx
        norm = math.sqrt(1 + tilt * tilt)
        s.dx, s.dy = (s.dx + tilt * s.dy) / norm, (s.dy - tilt * s.dx) / norm
        if abs(shift) + abs(tilt) * half < leeway / 3:
            return


@helper
def _band(
    pixels: np.ndarray,
    points: np.ndarray,
    s: np.record,
    half: float,
    width: float,
    head: Limit,
    tail: Limit,
) -> np.ndarray:
    """The pixels within `width` of a line whose middle is (s.x, s.y), as `step_fit` takes them."""
    # Walk along the nearer axis, u, and take the few pixels across it.
    steep = abs(s.dy) > abs(s.dx)
    u0, v0, du, dv = (s.y, s.x, s.dy, s.dx) if steep else (s.x, s.y, s.dx, s.dy)
    size_u, size_v = pixels.shape[1 - int(steep)], pixels.shape[int(steep)]
    across, extent = width / abs(du), half * abs(du) + width
    first, last = max(int(u0 - extent), 0), min(int(u0 + extent) + 2, size_u)
    band = np.empty((max(last - first, 0) * (int(2 * across) + 2), 3))
    count = 0
    for u in range(first, last):
        share = min(max(((u - u0) / du + half) / (2 * half), 0.0), 1.0)
        point = points[s.start + int(share * (s.stop - s.start - 1))]
        v_line = v0 + (u - u0) * dv / du
        for v in range(max(int(v_line - across + 1), 0), min(int(v_line + across) + 1, size_v)):
            x, y = (v, u) if steep else (u, v)
            if (x - s.x0) * head[0] + (y - s.y0) * head[1] < head[2]:
                continue
            if (x - s.x1) * tail[0] + (y - s.y1) * tail[1] < tail[2]:
                continue
            band[count, 0] = (x - s.x) * s.dx + (y - s.y) * s.dy
            band[count, 1] = (x - s.x) * s.dy - (y - s.y) * s.dx
            band[count, 2] = brightness(point, pixels[y, x])
            count += 1
    return band[:count]
