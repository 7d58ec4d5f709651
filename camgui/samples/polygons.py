"""Test scenes with known corners: the paper's five polygons, and discs, ellipses and half discs.

A seed fixes the shapes and the noise pattern, so a scene at another SNR differs only in how
strong the noise is. SNR is contrast over noise deviation; `math.inf` gives no noise.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

SIDE = 256
BACKGROUND = 112
CONTRAST = 32

_MARGIN = 6  # px between shapes, and to the frame
_SUBROWS = 32


@dataclass(frozen=True, eq=False)
class Scene:
    """An 8-bit image and what is truly in it."""

    pixels: np.ndarray
    truth: np.ndarray  # the region that covers most of each pixel; 0 is the background
    outlines: tuple[np.ndarray, ...]  # the (n, 2) vertices of each shape
    corners: np.ndarray  # (n, 2)
    arms: np.ndarray  # (n, 2, 2): unit vectors along the two sides of each corner


def polygon_scene(
    seed: int = 0, snr: float = 8, *, equal_means: bool = False, grain: float = 0
) -> Scene:
    """Five star-shaped polygons of level 144 on 112, with sub-pixel corners.

    With `equal_means` the level is 112 everywhere, the deviation is 8 outside and 24 inside,
    and `snr` plays no part. `grain` is as in `unit_noise`.
    """
    polygons = _polygons(seed)
    arms = np.concatenate([_arms(polygon) for polygon in polygons])
    pixels, truth = _render(polygons, seed, snr, equal_means, grain)
    return Scene(pixels, truth, polygons, np.concatenate(polygons), arms)


def curved_scene(
    seed: int = 0, snr: float = 8, shape: str = "disc", radius: float | None = None
) -> Scene:
    """A "disc", "ellipse" or "half disc". Radii and semi-axes lie between 15 and 100 px."""
    rng = np.random.default_rng([seed, 2])
    major = rng.uniform(15, 100) if radius is None else radius
    minor = rng.uniform(max(15, major / 3), max(15, major)) if shape == "ellipse" else major
    half = shape == "half disc"
    turn = np.linspace(0, np.pi if half else 2 * np.pi, 360, endpoint=half)
    points = major * np.cos(turn) + 1j * minor * np.sin(turn)
    points = points * np.exp(1j * rng.uniform(0, 2 * np.pi))
    outline = np.column_stack([points.real, points.imag]) + SIDE / 2 + rng.uniform(-12, 12, 2)
    ends = [0, -1] if half else []
    pixels, truth = _render([outline], seed, snr)
    return Scene(pixels, truth, (outline,), outline[ends], _arms(outline)[ends])


def cloud_scene(seed: int = 0, snr: float = 8) -> Scene:
    """A smooth, lobed shape that is no ellipse and has no corner."""
    rng = np.random.default_rng([seed, 3])
    turn = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    lobes = sum(
        rng.uniform(0.2, 0.45) / k * np.cos(k * turn + rng.uniform(0, 7)) for k in (2, 3, 4, 5)
    )
    points = rng.uniform(45, 80) * (1 + lobes) * np.exp(1j * turn)
    outline = np.column_stack([points.real, points.imag]) + SIDE / 2
    pixels, truth = _render([outline], seed, snr)
    return Scene(pixels, truth, (outline,), outline[:0], _arms(outline)[:0])


def unit_noise(seed: int = 0, grain: float = 0) -> np.ndarray:
    """Gaussian noise of deviation 1, after smoothing by a Gaussian of deviation `grain` px."""
    noise = np.random.default_rng([seed, 1]).standard_normal((SIDE, SIDE))
    if not grain:
        return noise
    import cv2

    smooth = cv2.GaussianBlur(noise, (0, 0), grain, borderType=cv2.BORDER_REFLECT)
    return smooth / smooth.std()


def coverage(polygon: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The share of each pixel that lies inside a simple polygon."""
    height, width = shape
    y = (np.arange(height * _SUBROWS) + 0.5) / _SUBROWS - 0.5
    steps = np.zeros((height, width + 2))
    for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        crossed = np.flatnonzero((y0 <= y) != (y1 <= y))
        x = np.clip(x0 + (y[crossed] - y0) / (y1 - y0) * (x1 - x0) + 0.5, 0, width)
        row, column = crossed // _SUBROWS, x.astype(int)
        np.add.at(steps, (row, column), np.sign(y1 - y0) * (1 - x % 1))
        np.add.at(steps, (row, column + 1), np.sign(y1 - y0) * (x % 1))
    return np.abs(steps.cumsum(axis=1)[:, :width]) / _SUBROWS


def _render(
    outlines: Sequence[np.ndarray],
    seed: int,
    snr: float,
    equal_means: bool = False,
    grain: float = 0,
) -> tuple[np.ndarray, np.ndarray]:
    covers = np.array([coverage(outline, (SIDE, SIDE)) for outline in outlines])
    inside = covers.sum(axis=0)
    truth = np.argmax([1 - inside, *covers], axis=0).astype(np.int32)
    noise = unit_noise(seed, grain)
    if equal_means:
        levels = BACKGROUND + noise * np.sqrt(8**2 * (1 - inside) + 24**2 * inside)
    else:
        levels = BACKGROUND + CONTRAST * (inside + noise / snr)
    return np.clip(np.rint(levels), 0, 255).astype(np.uint8), truth


@functools.lru_cache(maxsize=64)
def _polygons(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng([seed, 0])
    while True:
        radii = rng.uniform(34, 52, 5)
        centres = _scatter(rng, radii)
        if centres is not None:
            return tuple(_star(rng, r) + centre for r, centre in zip(radii, centres, strict=True))


def _scatter(rng: np.random.Generator, radii: np.ndarray) -> list[np.ndarray] | None:
    """Centres for circles that keep apart, or None if the first ones left no room."""
    centres: list[np.ndarray] = []
    for radius in radii:
        spots = rng.uniform(radius + _MARGIN, SIDE - 1 - radius - _MARGIN, (200, 2))
        for centre, other in zip(centres, radii, strict=False):
            spots = spots[np.hypot(*(spots - centre).T) >= radius + other + _MARGIN]
        if not len(spots):
            return None
        centres.append(spots[0])
    return centres


def _star(rng: np.random.Generator, radius: float) -> np.ndarray:
    count = int(rng.integers(3, 8))
    while True:
        turn = (np.arange(count) + rng.uniform(-0.35, 0.35, count) + rng.uniform(0, count)) / count
        points = radius * rng.uniform(0.35, 1, count) * np.exp(2j * np.pi * turn)
        sides = np.roll(points, -1) - points
        angles = 180 - np.abs(np.angle(sides / np.roll(sides, 1), deg=True))
        about_centre = np.angle(np.roll(points, -1) / points) > 0
        if (
            about_centre.all()
            and abs(sides).min() >= 20
            and 30 <= min(angles) <= max(angles) <= 145
        ):
            return np.column_stack([points.real, points.imag])


def _arms(polygon: np.ndarray) -> np.ndarray:
    sides = np.stack([np.roll(polygon, shift, axis=0) - polygon for shift in (1, -1)], axis=1)
    return sides / np.linalg.norm(sides, axis=2, keepdims=True)
