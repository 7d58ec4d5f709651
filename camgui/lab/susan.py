"""The SUSAN corner response, written from the method of Smith and Brady (IJCV 1997)."""

import math

import numpy as np

from camgui.jit import bare_helper, kernel

_RADIUS = 3
# The usual 37 pixels.
_MASK = np.array([(x, y) for y in range(-3, 4) for x in range(-3, 4) if x * x + y * y <= 3.4**2])


@kernel
def susan_response(grey: np.ndarray, threshold: float, share: float) -> np.ndarray:
    """How far the area of pixels like the centre (the USAN) falls short of `share` of the mask."""
    response = np.zeros(grey.shape, np.float32)
    limit, scale = share * len(_MASK), np.float32(1 / threshold)
    width = max(grey.shape[1] - 2 * _RADIUS, 0)
    for y in range(_RADIUS, grey.shape[0] - _RADIUS):
        centres, areas = grey[y, _RADIUS:], response[y, _RADIUS:]
        for k in range(len(_MASK)):
            others = grey[y + _MASK[k, 1], _RADIUS + _MASK[k, 0] :]
            for x in range(width):
                areas[x] += _similarity((others[x] - centres[x]) * scale)
        for x in range(width):
            corner = areas[x] < limit and _is_wedge(grey, x + _RADIUS, y, scale, areas[x])
            areas[x] = limit - areas[x] if corner else 0
    return response


@bare_helper
def _is_wedge(grey: np.ndarray, x: int, y: int, scale: np.float32, area: float) -> bool:
    """Whether the USAN is lopsided and reaches its centre, unlike that of noise or a line."""
    sum_x = sum_y = 0.0
    for k in range(len(_MASK)):
        dx, dy = _MASK[k, 0], _MASK[k, 1]
        like = _similarity((grey[y + dy, x + dx] - grey[y, x]) * scale)
        sum_x, sum_y = sum_x + like * dx, sum_y + like * dy
    if math.hypot(sum_x, sum_y) < area * math.sqrt(0.5):
        return False
    longer, joined = max(abs(sum_x), abs(sum_y)), 0.0
    for step in range(1, _RADIUS + 1):
        dx, dy = round(step * sum_x / longer), round(step * sum_y / longer)
        joined += float(_similarity((grey[y + dy, x + dx] - grey[y, x]) * scale))
    return joined > 0.9 * _RADIUS


@bare_helper
def _similarity(difference: np.float32) -> np.float32:
    """exp(-difference⁶) to within 1%, in a form that vectorises."""
    one, square = np.float32(1), difference * difference
    root = one + min(square * square * square, np.float32(32)) / np.float32(32)
    for _ in range(5):
        root *= root
    return one / root
