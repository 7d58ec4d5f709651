"""The SUSAN corner response, written from the method of Smith and Brady (IJCV 1997)."""

import math

import numpy as np

from camgui.jit import helper, kernel

_RADIUS = 3
_MASK = np.array(
    [(x, y) for y in range(-3, 4) for x in range(-3, 4) if x * x + y * y <= 3.4**2]
)  # the usual 37 pixels
_TABLE_STEPS = 64  # for each threshold's worth of difference
_SIMILARITY = np.exp(-((np.arange(2 * _TABLE_STEPS) / _TABLE_STEPS) ** 6))


@kernel
def susan_response(grey: np.ndarray, threshold: float, share: float) -> np.ndarray:
    """How far the area of pixels like the centre (the USAN) falls short of `share` of the mask.

    It is zero unless that area is lopsided and reaches the centre, which rejects noise and lines.
    """
    response = np.zeros(grey.shape, np.float32)
    limit, scale = share * len(_MASK), _TABLE_STEPS / threshold
    for y in range(_RADIUS, grey.shape[0] - _RADIUS):
        for x in range(_RADIUS, grey.shape[1] - _RADIUS):
            area = sum_x = sum_y = 0.0
            for k in range(len(_MASK)):
                dx, dy = _MASK[k, 0], _MASK[k, 1]
                like = _similarity(grey[y + dy, x + dx] - grey[y, x], scale)
                area, sum_x, sum_y = area + like, sum_x + like * dx, sum_y + like * dy
                if area >= limit:
                    break
            if area >= limit or math.hypot(sum_x, sum_y) < area * math.sqrt(0.5):
                continue
            longer = max(abs(sum_x), abs(sum_y))
            joined = 0.0
            for step in range(1, _RADIUS + 1):
                dx, dy = round(step * sum_x / longer), round(step * sum_y / longer)
                joined += _similarity(grey[y + dy, x + dx] - grey[y, x], scale)
            if joined > 0.9 * _RADIUS:
                response[y, x] = limit - area
    return response


@helper
def _similarity(difference: float, scale: float) -> float:
    return _SIMILARITY[min(int(abs(difference) * scale), len(_SIMILARITY) - 1)]
