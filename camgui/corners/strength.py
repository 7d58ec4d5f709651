"""Whether a fitted line or arc is an edge that a person would see, or only shading or texture."""

import math

import numpy as np

from camgui.corners.geometry import tangent
from camgui.corners.grey import grey_at
from camgui.jit import bare_helper

FAINTEST = 0.04  # of the image's range
_FAINTEST_IN_NOISE = 0.12
BOLD = 0.3  # a step this high shows in any texture
_SHARPNESS = 3.0  # an edge's step, over the change in as many pixels beside it
_EVENNESS = 2.0  # its step, over the step's deviation along it
_HALO = 2.5  # an edge beside one this much higher is its halo
_SAMPLES = 24


@bare_helper
def faintest_beside(texture: float) -> float:
    """The least step that stands out, given how much the grey levels vary beside it."""
    return min(max(FAINTEST, 5 * texture), _FAINTEST_IN_NOISE)


@bare_helper
def least_weight(chain: np.record) -> float:
    """Step times length: unless the image is spotless, a faint edge must be long to be seen."""
    return min(40 * chain.noise, 1.6)


@bare_helper
def is_edge(pixels: np.ndarray, points: np.ndarray, chain: np.record, s: np.record) -> bool:
    """Sample the grey levels 1, 2.5 and 6 px to each side, all along the stretch."""
    size, scale = s.stop - s.start, 1 + chain.blur / 2
    count = min(size - 2, _SAMPLES + int(100 * chain.noise * chain.noise))
    narrow = wide = shares = squares = above = below = expected = 0.0
    for k in range(count):
        share = 0.1 + 0.8 * (k + 0.5) / count
        near = s.start + int(share * size)
        point = points[near]
        x, y = s.x0 + share * (s.x1 - s.x0), s.y0 + share * (s.y1 - s.y0)
        x, y, dx, dy = tangent(points, s, near, point.x if s.arc else x, point.y if s.arc else y)
        nx, ny = dy * scale, -dx * scale
        bright = grey_at(pixels, x + 2.5 * nx, y + 2.5 * ny)
        dark = grey_at(pixels, x - 2.5 * nx, y - 2.5 * ny)
        step = grey_at(pixels, x + nx, y + ny) - grey_at(pixels, x - nx, y - ny)
        narrow, wide = narrow + step, wide + bright - dark
        step = min(step / (point.bright - point.dark), 1.2 + 3 * chain.noise)
        shares, squares = shares + step, squares + step * step
        above += grey_at(pixels, x + 6 * nx, y + 6 * ny) - bright
        below += dark - grey_at(pixels, x - 6 * nx, y - 6 * ny)
        expected += point.bright - point.dark
    step, shares = max(narrow, wide) / count, shares / count
    noise = chain.noise * expected / count
    chance = 2 * noise / math.sqrt(count)
    unevenness = math.sqrt(max(squares / count - shares * shares - 2 * chain.noise**2, 0.0))
    # A ramp rises on both sides. A thin line or a sharp tip falls again on one.
    ramp = (max(above, 0.0) + max(below, 0.0)) / (2 * count) - chance
    beside = max(abs(above), abs(below)) / count - 2 * chance
    if step > 2 * _FAINTEST_IN_NOISE:  # only a clear step gets the benefit of the doubt
        step += chance
    sharpness = _SHARPNESS / 2 if step > BOLD else _SHARPNESS
    even = shares + 4 * chain.noise / math.sqrt(count) > _EVENNESS * unevenness
    faintest = max(faintest_beside(noise), least_weight(chain) / size)
    return even and step > max(faintest, sharpness * ramp, beside / _HALO)
