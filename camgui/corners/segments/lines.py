"""Fitting line segments to the step in the grey levels along them.

A band holds the pixels beside a line. Each row is a pixel's distance along the line from its
middle, its distance towards the bright side, and its grey level, from -0.5 for the dark side to
0.5 for the bright. A fit to it gives the shift and the slope that take the line onto the step.
"""

import math

import numpy as np

from camgui.corners.grey import brightness
from camgui.corners.segments.geometry import length_of, place_ends
from camgui.jit import bare_helper, helper

# Pixels count from `margin` px inside a line's end, along the unit vector (x, y).
Limit = tuple[float, float, float]

_FIRST_WIDTH = 1.6  # px

SHARPEST = 0.7  # px: half the width of the smooth step that matches an area-sampled edge
WIDEST = 2.2
NOISY = 0.3  # from this relative noise up, the likelihood has several peaks

_PLACES = 25  # tried for each end of a line
_SECTIONS = 12


@helper
def refine_lines(
    pixels: np.ndarray, points: np.ndarray, chain: np.record, segments: np.ndarray
) -> None:
    """Fit the lines of a chain that are not yet `fitted`, and bring their ends together."""
    place_ends(points, chain, segments)
    count = len(segments)
    for k in range(count):
        s = segments[k]
        if not (s.arc or s.fitted):
            head, tail = free_end(s, 1.0), free_end(s, -1.0)
            if k > 0 or chain.closed:
                head = _corner_end(s, segments[k - 1], 1.0, chain.blur)
            if k + 1 < count or chain.closed:
                tail = _corner_end(s, segments[(k + 1) % count], -1.0, chain.blur)
            refine_line(pixels, points, s, chain.noise, head, tail)
    place_ends(points, chain, segments)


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


@bare_helper
def _step(distance: float) -> float:
    d = min(max(distance, -1.0), 1.0)
    return d * (0.75 - 0.25 * d * d)


@bare_helper
def best_step(band: np.ndarray, half: float, width: float) -> tuple[float, float]:
    """The least-squares fit by Gauss-Newton, starting from a step of this half-width.

    The width is fitted too: too sharp a step would pull a blurred edge towards pixel centres.
    """
    shift = tilt = 0.0
    for _ in range(6):
        gg = ggt = ggtt = gr = grt = ggdd = grd = 0.0
        per_width = 1 / width
        for i in range(len(band)):
            along = band[i, 0]
            d = (band[i, 1] - shift - tilt * along) * per_width
            gradient = max(0.75 * (1 - d * d), 0.0) * per_width
            pull, weight = gradient * (_step(d) - band[i, 2]), gradient * gradient
            gg, ggt, ggtt = gg + weight, ggt + weight * along, ggtt + weight * along * along
            gr, grt = gr + pull, grt + pull * along
            ggdd, grd = ggdd + weight * d * d, grd + pull * d
        determinant = gg * ggtt - ggt * ggt
        if not determinant > 0.1 * gg * gg:
            break
        more_shift = (gr * ggtt - grt * ggt) / determinant
        more_tilt = (grt * gg - gr * ggt) / determinant
        moved = abs(more_shift) + abs(more_tilt) * half
        damping = 0.7 * width / max(moved, 0.7 * width)
        shift, tilt = shift + damping * more_shift, tilt + damping * more_tilt
        wider = min(max(grd / (ggdd + 0.02 * gg), -0.35 * width), 0.5 * width)
        before, width = width, min(max(width + wider, SHARPEST), WIDEST)
        if moved < 0.02 and abs(width - before) < 0.1:
            break
    return shift, tilt


@bare_helper
def search_width(noise: float) -> float:
    """How far `expected_step` moves each end of a line, in px."""
    return min(4 * noise * max(noise, 0.8), 6.0)


@helper
def expected_step(band: np.ndarray, half: float, noise: float) -> tuple[float, float]:
    """The posterior mean over a grid of places for the two ends, which beats the best peak."""
    reach = search_width(noise)
    spacing = 2 * reach / (_PLACES - 1)
    misfits = np.zeros((_SECTIONS, _PLACES + 1))
    for i in range(len(band)):
        section = min(max(int((band[i, 0] + half) / (2 * half) * _SECTIONS), 0), _SECTIONS - 1)
        for k in range(_PLACES):
            residual = band[i, 2] - _step((band[i, 1] + reach - k * spacing) / SHARPEST)
            misfits[section, k] += residual * residual
    least = np.inf
    total = head = tail = 0.0
    for i in range(_PLACES):
        for j in range(_PLACES):
            misfit = 0.0
            for section in range(_SECTIONS):
                place = i + (j - i) * (section + 0.5) / _SECTIONS
                k = int(place)
                misfit += misfits[section, k] * (k + 1 - place)
                misfit += misfits[section, k + 1] * (place - k)
            # Weights are kept relative to the best so far, so that they cannot underflow.
            weight = math.exp(-abs(misfit - least) / (2 * noise * noise))
            if misfit < least:
                total, head, tail = total * weight, head * weight, tail * weight
                least, weight = misfit, 1.0
            total, head, tail = total + weight, head + weight * i, tail + weight * j
    return spacing * (head + tail) / (2 * total) - reach, spacing * (tail - head) / (
        2 * half * total
    )
