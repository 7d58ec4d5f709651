"""Saliency: how well a fitted line or arc stands out from the texture and shading beside it."""

import math

import numpy as np

from camgui.corners.grey import grey_at
from camgui.corners.segments.geometry import partway, rough_length
from camgui.jit import bare_helper

VISIBLE = 6.0  # the saliency of a line that is reported
PLAIN = 11.0  # and of one that may make a vertex

_SECTION = 5  # px along the edge
_END = 7.0  # px: the most that is left out at each end, where other edges meet this one
_CHANCE = 0.27  # the most variance that white noise of variance 1 leaves in a strip
_SLOPE = 0.4  # what a slope beside the edge counts for as texture
_LEAST_TEXTURE = 0.2
_LONG_ENOUGH = 24.0  # px, past which more length adds no saliency
_CLOSURE = 5.0
_FIGURE = 70  # points
_HIDDEN = 5.0  # px: white noise hides texture of its own deviation along this much of an edge


@bare_helper
def saliency(pixels: np.ndarray, points: np.ndarray, chain: np.record, s: np.record) -> float:
    """The step across a segment, divided by the texture beside it.

    A short segment scores less, and a side of a large closed figure scores more.

    Texture is how much three strips, on the edge and on each side, change from one section to the
    next, beyond what white noise explains. A slope that goes on past the strips adds to it.
    """
    length = max(rough_length(s), 1.0)
    end = min(_END, length / 7)
    count = max(int((length - 2 * end) / _SECTION + 0.5), 2)
    scale = 1 + chain.blur / 2
    step = changes = above = below = 0.0
    before = (0.0, 0.0, 0.0)
    for k in range(count):
        x, y, dx, dy = partway(points, s, (end + (length - 2 * end) * (k + 0.5) / count) / length)
        place = (x, y, dx, dy, scale)
        strips = (
            _strip(pixels, place, 1.5, 3),
            _strip(pixels, place, -0.5, 2),
            _strip(pixels, place, -3.5, 3),
        )
        for i in range(3 if k else 0):
            changes += (strips[i] - before[i]) ** 2 / (6 * (count - 1))
        step += (strips[0] - strips[2]) / count
        above += (_strip(pixels, place, 6.0, 1) - strips[0]) / count
        below += (strips[2] - _strip(pixels, place, -6.0, 1)) / count
        before = strips
    # A ramp rises on both sides. A thin line or a sharp tip falls again on one.
    ramp = max(max(above, 0.0) + max(below, 0.0) - 2 * chain.white / math.sqrt(count), 0.0)
    texture = max(changes - _CHANCE * chain.white**2, 0.0) + (_SLOPE * ramp) ** 2
    # No edge is surely smoother than the image's faintest steps, or than its noise would hide.
    span = chain.stop - chain.start if closure(chain) > 1 else length
    texture += (_LEAST_TEXTURE * max(1 - chain.white, 0.1)) ** 2
    texture += (_HIDDEN * chain.white / span) ** 2
    return closure(chain) * min(length / _LONG_ENOUGH, 1.0) ** 1.5 * step / math.sqrt(texture)


@bare_helper
def closure(chain: np.record) -> float:
    """The bonus for a chain that closes a large figure, which texture seldom does."""
    return _CLOSURE if chain.closed and chain.stop - chain.start > _FIGURE else 1.0


@bare_helper
def _strip(
    pixels: np.ndarray, place: tuple[float, float, float, float, float], first: float, width: int
) -> float:
    """The mean of a section's grey levels, from `first` px towards the bright side onwards."""
    x, y, dx, dy, scale = place
    total = 0.0
    for row in range(width):
        out = (first + row) * scale
        for along in (-1.6, 0.0, 1.6):
            total += grey_at(pixels, x + along * dx + out * dy, y + along * dy - out * dx)
    return total / (3 * width)
