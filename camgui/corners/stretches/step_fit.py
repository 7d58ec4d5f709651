"""Where a straight step lies in a band of pixels.

Each row of a band is a pixel's distance along a line from its middle, its distance towards the
bright side, and its grey level, from -0.5 for the dark side to 0.5 for the bright. The answer is
the shift and the slope that take the line onto the step.
"""

import math

import numpy as np

from camgui.jit import bare_helper, helper

SHARPEST = 0.7  # px: half the width of the smooth step that matches an area-sampled edge
WIDEST = 2.2
NOISY = 0.3  # from this relative noise up, the likelihood has several peaks

_PLACES = 25  # tried for each end of a line
_SECTIONS = 12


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
