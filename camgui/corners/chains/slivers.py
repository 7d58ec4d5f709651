"""Making one border of a blurred edge, which the jigsaw may cut into several bands."""

import numpy as np

from camgui.jit import bare_helper, bare_kernel

_SLIVER_WIDTH = 3  # px: a piece this narrow, between a darker and a brighter, is their mixture
_RAMP_WIDTH = 12  # and so is one this wide, if its own pixels climb


@bare_kernel
def dissolve_slivers(levels: np.ndarray, pixels: np.ndarray) -> None:
    """Along each row of piece means, turn a staircase into one step, at half its height."""
    for y in range(len(levels)):
        row, greys = levels[y], pixels[y]
        x = 1
        while x < len(row):
            if row[x] != row[x - 1]:
                x = _dissolve(row, greys, x)
            x += 1


@bare_helper
def _dissolve(row: np.ndarray, greys: np.ndarray, x: int) -> int:
    """Deal with the staircase that starts at x, and return where its last stair now starts."""
    before, rising = row[x - 1], row[x] > row[x - 1]
    top, ahead = x, x + 1
    while ahead < len(row) and ahead - top <= _RAMP_WIDTH:
        if row[ahead] != row[top]:
            rise = row[ahead] - row[top - 1]
            climbs = (greys[ahead - 1] - greys[top]) * rise > 0.25 * rise * rise
            if (row[ahead] > row[top]) != rising or not (climbs or ahead - top <= _SLIVER_WIDTH):
                break
            top = ahead
        ahead += 1
    after = row[top]
    middle = (before + after) / 2
    while x < top and (greys[x] < middle) == rising:
        row[x] = before
        x += 1
    for rest in range(x, top):
        row[rest] = after
    return top
