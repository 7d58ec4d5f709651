"""Measuring the edge along each chain: its grey levels, noise, blur and sub-pixel position."""

import math

import numpy as np

from camgui.corners.grey import brightness, grey_at
from camgui.corners.segments.saliency import closure
from camgui.jit import bare_helper, helper, kernel

_ROUGHNESS = 5.0  # an edge's step, over the texture on its smoother side
_LEAST_STEP = 2.0
_BRIGHTNESS_FIRST = 2.0  # how much bolder a step in colour must be, to be the one that is followed
_FEWEST_POINTS = 8  # at which its own band is the boldest, for a chain to be measured at all

# The columns of a profile across the border.
_BRIGHT, _DARK, _BRIGHT_TEXTURE, _DARK_TEXTURE, _STEP, _WIDE_STEP = range(6)


@kernel
def measure_edges(
    bands: np.ndarray,
    means: np.ndarray,
    least_noise: float,
    points: np.ndarray,
    chains: np.ndarray,
) -> None:
    """Set each chain's noise and blur, and each point's levels, `strong` and sub-pixel position.

    `means` are the bands with each pixel set to its piece's mean. `least_noise` is the image's
    own, which counts its grain.
    """
    for chain in chains:
        pixels, levels = bands[chain.band], means[chain.band]
        own, boldest = points[chain.start : chain.stop], 0
        for point in own:
            point.strong = len(bands) == 1 or _is_boldest(bands[0], means, chain.band, point)
            boldest += point.strong
        if boldest < _FEWEST_POINTS:
            for point in own:
                point.strong = False
            continue
        frames = _frames(own, chain.closed)
        profiles, noise, contrast = _profiles(pixels, levels, own, frames)
        chain.white, noise = min(noise, least_noise), max(noise, least_noise)
        chain.noise = noise / contrast
        chain.blur = _blur(profiles, len(own)) if contrast > 6 * noise else 0.0
        roughness = _ROUGHNESS / closure(chain)
        # Average along the chain until the noise is well below the contrast.
        reach = int(min(5 + 100 * chain.noise**2, len(own)))
        trust = 0.15 / (0.15 + 4 * chain.noise**2)
        for i in range(len(own)):
            point = own[i]
            first, last = max(i - reach, 0), min(i + reach + 1, len(own))
            chance = 2 * noise / math.sqrt(last - first)
            contrast = point.bright - point.dark
            point.bright = _level(point.bright, _mean(profiles, _BRIGHT, first, last), chance)
            point.dark = _level(point.dark, _mean(profiles, _DARK, first, last), chance)
            step = point.bright - point.dark
            texture = min(
                _mean(profiles, _BRIGHT_TEXTURE, first, last),
                _mean(profiles, _DARK_TEXTURE, first, last),
            )
            doubt = chance * chain.white / noise
            sharp_step = _mean(profiles, _STEP, first, last) + 2 * doubt
            # Beside a step that is climbed at once, what changes further out is another edge.
            texture = min(texture - 1.3 * chain.white - doubt, abs(step - sharp_step))
            least = max(roughness * texture, _LEAST_STEP)
            point.strong = point.strong and step > 0 and min(step + chance, sharp_step) > least
            point.x, point.y, nx, ny = frames[i, 0], frames[i, 1], frames[i, 2], frames[i, 3]
            if not point.strong:
                point.bright = point.dark + max(step, contrast)
            else:
                shift = trust * _offset(pixels, point, nx, ny)
                point.x, point.y = point.x + shift * nx, point.y + shift * ny


@bare_helper
def _is_boldest(grey: np.ndarray, means: np.ndarray, band: int, point: np.record) -> bool:
    """Whether no other band has a higher step at this pixel edge, so that an edge is used once."""
    left, top = int(point.x), int(point.y)
    right, bottom = math.ceil(point.x), math.ceil(point.y)
    best, highest = 0, abs(means[0, top, left] - means[0, bottom, right])
    if band:  # an edge of brightness is not one of colour alone, even if the jigsaw lacks it
        dx, dy = 2.0 * (right - left), 2.0 * (bottom - top)
        before = grey_at(grey, point.x - dx, point.y - dy)
        highest = max(highest, abs(grey_at(grey, point.x + dx, point.y + dy) - before))
    highest *= _BRIGHTNESS_FIRST
    for other in range(1, len(means)):
        step = abs(means[other, top, left] - means[other, bottom, right])
        if step > highest:
            best, highest = other, step
    return best == band


@helper
def _frames(points: np.ndarray, closed: bool) -> np.ndarray:
    """Each point without the grid's stairs, and the unit normal towards the bright side."""
    count = len(points)
    frames = np.empty((count, 4))
    for i in range(count):
        before, after = points[_along(i - 1, count, closed)], points[_along(i + 1, count, closed)]
        frames[i, 0] = (before.x + 2 * points[i].x + after.x) / 4
        frames[i, 1] = (before.y + 2 * points[i].y + after.y) / 4
        before, after = points[_along(i - 3, count, closed)], points[_along(i + 3, count, closed)]
        dx, dy = after.x - before.x, after.y - before.y
        length = max(math.sqrt(dx * dx + dy * dy), 1e-9)
        frames[i, 2], frames[i, 3] = dy / length, -dx / length
    return frames


@bare_helper
def _along(i: int, count: int, closed: bool) -> int:
    if i < 0:
        return i + count if closed else 0
    if i >= count:
        return i - count if closed else count - 1
    return i


@helper
def _profiles(
    pixels: np.ndarray, levels: np.ndarray, points: np.ndarray, frames: np.ndarray
) -> tuple[np.ndarray, float, float]:
    """Prefix sums of the profile along the chain, the pixel noise and the mean contrast."""
    profiles = np.zeros((len(points) + 1, 6))
    noise = contrast = 0.0
    for i in range(len(points)):
        point = points[i]
        middle = (point.bright + point.dark) / 2
        contrast += point.bright - point.dark
        step = wide_step = 0.0
        for side in (_BRIGHT, _DARK):
            sign, level = (1.0, point.bright) if side == _BRIGHT else (-1.0, point.dark)
            row, column = _pixel(pixels, frames, i, 3 * sign)
            inner = pixels[row, column]
            # In a thin piece or a sharp tip, the sample has left the piece again.
            if sign * (levels[row, column] - middle) > 0:
                level = inner
            noise += abs(
                (pixels[row, column] - pixels[row - 1, column])
                - (pixels[row, column - 1] - pixels[row - 1, column - 1])
            )
            row, column = _pixel(pixels, frames, i, 6 * sign)
            profiles[i + 1, side] = profiles[i, side] + level
            profiles[i + 1, side + 2] = profiles[i, side + 2] + abs(pixels[row, column] - inner)
            step += sign * pixels[_pixel(pixels, frames, i, 1.5 * sign)]
            wide_step += sign * pixels[row, column]
        profiles[i + 1, _STEP] = profiles[i, _STEP] + step
        profiles[i + 1, _WIDE_STEP] = profiles[i, _WIDE_STEP] + wide_step
    deviation = noise / (2 * len(points)) * math.sqrt(math.pi / 2) / 2
    return profiles, deviation, contrast / len(points)


@bare_helper
def _pixel(pixels: np.ndarray, frames: np.ndarray, i: int, distance: float) -> tuple[int, int]:
    row = int(frames[i, 1] + distance * frames[i, 3] + 0.5)
    column = int(frames[i, 0] + distance * frames[i, 2] + 0.5)
    return min(max(row, 1), pixels.shape[0] - 1), min(max(column, 1), pixels.shape[1] - 1)


@bare_helper
def _mean(profiles: np.ndarray, column: int, first: int, last: int) -> float:
    return (profiles[last, column] - profiles[first, column]) / (last - first)


@bare_helper
def _blur(profiles: np.ndarray, count: int) -> float:
    """From how much of the step is climbed within 1.5 px of the edge."""
    share = profiles[count, _STEP] / profiles[count, _WIDE_STEP]
    return min(max(1.4 / share - 1.6, 0.0), 3.0) if share > 0 else 0.0


@bare_helper
def _level(whole_piece: float, nearby: float, chance: float) -> float:
    """The grey level on one side: the piece's mean, unless shading makes the near one differ."""
    return whole_piece if abs(nearby - whole_piece) < 2 * chance else nearby


@bare_helper
def _offset(pixels: np.ndarray, point: np.record, nx: float, ny: float) -> float:
    """How far along the normal a step would lie that had the same area under it."""
    darkness = 0.0
    for distance in (-1.0, 0.0, 1.0):
        grey = grey_at(pixels, point.x + distance * nx, point.y + distance * ny)
        darkness -= brightness(point, grey)
    return min(max(darkness, -1.5), 1.5)
