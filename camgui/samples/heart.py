"""A simulated apical view of the heart. Points are x + iy, in pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from camgui.samples import tissue
from camgui.samples.speckle import Phantom
from camgui.samples.tissue import noise, ridge, step

SHAPE = (250, 300)


@dataclass(frozen=True)
class _Chamber:
    """A dome that stands on the valve between two hinges."""

    hinges: np.ndarray
    apex: complex
    depth: np.ndarray

    def at(self, aside: float, up: float) -> complex:
        """`aside` is -1 and 1 at the hinges, and `up` is 1 at the apex."""
        middle = self.hinges.mean()
        return complex(middle + aside * (self.hinges[1] - middle) + up * (self.apex - middle))


def apical_heart(seed: int) -> Phantom:
    """Masks of the left ventricle and atrium and, in a four-chamber view, the right ones.

    As experts draw it, the ventricle holds its papillary muscles and leaflets, and is closed
    straight across the mitral annulus.
    """
    rng = np.random.default_rng(seed)
    beams = tissue.sector_beams(SHAPE, rng.uniform(0.55, 0.8), 0, rng.uniform(0, 0.03))
    length = rng.uniform(0.4, 0.66) * SHAPE[0]
    apex = complex(rng.normal(SHAPE[1] / 2, 9), rng.uniform(0.07, 0.22) * SHAPE[0])
    down = 1j * np.exp(1j * rng.normal(-0.08, 0.15))
    half = -1j * down * length * rng.uniform(0.16, 0.29) * np.exp(1j * rng.normal(0, 0.16))
    hinges = apex + down * length + np.array([-half, half])
    systole = rng.random()  # the cavity narrows and its wall thickens
    wall = length * (rng.uniform(0.08, 0.13) + 0.07 * systole)

    ventricle = _chamber(rng, hinges, apex, rng.uniform(0.15, 0.7) - 0.45 * systole)
    roof = hinges.mean() + down * length * (rng.uniform(0.3, 0.6) + 0.2 * systole) * np.exp(
        0.15j * rng.normal()
    )
    chambers = [
        ventricle,
        _chamber(rng, hinges, roof, rng.uniform(0, 0.3) + 0.25 * systole, round_end=True),
    ]
    if rng.random() < 0.6:
        inner = hinges[0] - half / abs(half) * wall * 0.8 - down * length * rng.uniform(0, 0.1)
        right = np.array([inner - half * rng.uniform(1.3, 2.2), inner])
        tip = ventricle.at(-1.2, rng.uniform(0.6, 0.9))
        chambers += [
            _chamber(rng, right, tip, 0.1),
            _chamber(rng, right, right.mean() + roof - hinges.mean(), 0.3, round_end=True),
        ]
    depths = [ventricle.depth, np.minimum(chambers[1].depth, -ventricle.depth)]
    depths += [
        np.minimum(chamber.depth, np.minimum(-ventricle.depth - wall, -depths[1] - 0.4 * wall))
        for chamber in chambers[2:]
    ]
    echo = _walls(rng, beams, ventricle, depths, wall)
    for chamber in chambers[::2]:
        echo = np.maximum(echo, _leaflets(rng, chamber))
    echo = np.maximum(echo, _muscles(rng, ventricle, wall))
    masks = tuple((depth > 0) & beams.seen for depth in depths)
    return Phantom(_scanned(rng, beams, echo), masks, hinges)


def _chamber(
    rng: np.random.Generator,
    hinges: np.ndarray,
    apex: complex,
    belly: float,
    round_end: bool = False,
) -> _Chamber:
    up = np.sin(np.linspace(0, np.pi / 2, 24))
    blunt, full = (
        rng.uniform(2.5, 5) if round_end else rng.uniform(1.5, 3.4),
        rng.uniform(0.45, 0.65),
    )
    middle, sides = hinges.mean(), []
    bow = rng.normal(0, 0.13) * np.sin(np.pi * up)
    for side in (-1, 1):
        width = (1 - up**blunt) ** full * (
            1 + belly * rng.uniform(0.5, 1.5) * np.sin(np.pi * up**0.7)
        )
        width *= (
            1
            + rng.normal(0, 0.06) * np.sin(2 * np.pi * up)
            + rng.normal(0, 0.03) * np.sin(3 * np.pi * up)
        )
        sides.append(middle + (side * width + bow) * (hinges[1] - middle) + up * (apex - middle))
    return _Chamber(hinges, apex, tissue.depth_within(np.r_[sides[0], sides[1][::-1]], SHAPE))


def _walls(
    rng: np.random.Generator,
    beams: tissue.Beams,
    ventricle: _Chamber,
    depths: list[np.ndarray],
    wall: float,
) -> np.ndarray:
    """The echo of all but valves and papillary muscles: 0 in blood, and about 1 in the septum."""
    blood, own = np.max(depths, 0), ventricle.depth
    echo = rng.uniform(0.1, 0.8) + 6 * tissue.layers(rng, beams, 1)
    echo += step(blood + 0.6 * wall, 0.4 * wall) * (rng.uniform(0.35, 1.2) - echo)
    if rng.random() < 0.5:  # a sac round the whole heart, with dark lung beyond
        hull = cv2.convexHull(cv2.findNonZero((blood > 0).view(np.uint8))).reshape(-1, 2)
        whole = tissue.depth_within(hull @ (1, 1j), SHAPE) + 0.7 * wall
        echo *= 1 - rng.uniform(0.3, 1) * step(-whole - wall, 0.5 * wall)
        echo += rng.uniform(0.5, 1.8) * beams.along * ridge(whole, 0.5 * wall)
    # Muscle is often little brighter than blood, and the bright band is its outer side.
    muscle = rng.uniform(0.1, 0.6) + rng.uniform(0, 0.8) * _spot(ventricle.at(-1.3, 0.4), 4 * wall)
    muscle *= 1 - rng.uniform(0, 0.8) * ridge(own, 0.6 * wall)
    echo += step(own + wall, 2) * (muscle - echo)
    pericardium = ridge(own + 1.15 * wall, wall * rng.uniform(0.2, 0.5))
    echo += pericardium * rng.uniform(0, 1.1) * _spot(ventricle.at(1.5, 0.2), 6 * wall)
    echo += rng.uniform(0, 0.6) * ridge(own + wall, 0.3 * wall)
    echo += rng.uniform(0, 0.35) * ridge(own + 2, 2.5) * (1 + noise(rng, SHAPE, 25, 25)).clip(0)
    for hinge in ventricle.hinges:
        echo += rng.uniform(0, 0.8) * _spot(hinge, wall * rng.uniform(0.6, 1.4))
    # Walls drop out where they run along the beams or lie behind a rib, and near the probe.
    echo *= np.clip(1 + rng.uniform(0.15, 0.45) * noise(rng, SHAPE, 35, 50), 0.1, 1.7)
    for aside, up in ((1, rng.uniform(0.5, 0.9)), (0, 1), (rng.choice([-1.2, 1.2]), -0.25)):
        place = ventricle.at(aside, up)
        echo *= 1 - rng.uniform(0, 0.95) * _spot(place, wall * rng.uniform(1.5, 4))
    ragged = blood + rng.uniform(0.5, 2) * noise(rng, SHAPE, 14, 12) + rng.uniform(-1, 2)
    # Trabeculae look like wall, and the guidelines count them as cavity.
    lining = rng.random() ** 1.5 * 0.6 * wall * (1 + 0.6 * noise(rng, SHAPE, 45, 45)).clip(0)
    lining *= step(own + 3, 2)
    echo = np.maximum(echo, rng.uniform(0.15, 0.6) * step(own + 2, 2) * step(lining - own, 2))
    ragged -= lining
    clutter = rng.uniform(0, 0.35) * beams.along * beams.convert(1 + noise(rng, SHAPE, 45, 12))
    return echo.clip(0) * step(-ragged, rng.uniform(1.5, 4.5)) + clutter.clip(0)


def _leaflets(rng: np.random.Generator, chamber: _Chamber) -> np.ndarray:
    """Shut and tented into the ventricle, or now and then open."""
    lines, meeting = np.zeros(SHAPE, np.float32), rng.uniform(-0.2, 0.5)
    opened, tent = rng.random() < 0.25, rng.uniform(-0.02, 0.13)
    for side in (-1, 1):
        tip = (side * rng.uniform(0.2, 0.8), rng.uniform(0.12, 0.3)) if opened else (meeting, tent)
        knee = ((side + tip[0]) / 2, tip[1] * rng.uniform(0, 0.7))
        path = [chamber.at(*place) for place in ((side, 0), knee, tip)]
        points = np.array([(p.real, p.imag) for p in path], np.int32)
        cv2.polylines(lines, [points], False, rng.uniform(0.3, 1.6), int(rng.integers(1, 5)))
    return cv2.GaussianBlur(lines, (0, 0), 1.3) * (1 + 0.4 * noise(rng, SHAPE, 14, 14))


def _muscles(rng: np.random.Generator, ventricle: _Chamber, wall: float) -> np.ndarray:
    """Papillary muscles, cords and trabeculae."""
    echo = np.zeros(SHAPE, np.float32)
    for _ in range(rng.integers(4)):
        place = ventricle.at(rng.choice([-0.8, 0.5, 0.8, 0.9]), rng.uniform(0.2, 0.6))
        echo += rng.uniform(0.2, 0.8) * _spot(
            place, wall * rng.uniform(0.3, 0.8), rng.uniform(0.6, 2.5)
        )
    lining = ridge(ventricle.depth, wall * rng.uniform(0.3, 0.8))
    return echo + rng.uniform(0, 0.3) * lining * noise(rng, SHAPE, 12, 16).clip(0)


def _scanned(rng: np.random.Generator, beams: tissue.Beams, echo: np.ndarray) -> np.ndarray:
    """Blurred across the beams, under haze, and speckled."""
    echo = cv2.GaussianBlur(echo, (0, 0), rng.uniform(1, 3), sigmaY=0.8)
    haze = rng.uniform(0.02, 0.3) + rng.uniform(0, 0.3) * ridge(beams.along, rng.uniform(0.1, 0.4))
    haze *= 1 + rng.uniform(0.05, 0.25) * beams.convert(noise(rng, SHAPE, 70, 50))
    image = (haze**2 + (echo * rng.uniform(0.2, 0.6)) ** 2 + haze * echo * 0.25).clip(0) ** 0.5
    image *= (
        1
        + rng.uniform(-0.4, 0.7) * (beams.along - 0.5)
        + rng.normal(-0.1, 0.3) * (beams.across - 0.5)
    )
    image += rng.uniform(0, 0.6) * ridge(beams.along, rng.uniform(0.03, 0.09))
    grains = tissue.speckle(rng, beams, rng.uniform(1.2, 2.5), rng.uniform(2, 5))
    grains *= (0.4 + echo).clip(0, 1)
    image += rng.uniform(0.03, 0.08) * grains * np.clip(5 * image, 0.15, 1)
    if rng.random() < 0.35:  # a narrow dynamic range, with black blood
        image = (image - rng.uniform(0.5, 1) * float(haze.mean())) * rng.uniform(1.2, 1.8)
    image += rng.uniform(0, 0.025) * noise(rng, SHAPE, 2, 1.5)
    return np.maximum(tissue.to_bytes(image), 1) * beams.seen


def _spot(place: complex, radius: float, tall: float = 1) -> np.ndarray:
    x, y = tissue.pixel_grid(SHAPE)
    return ridge(x - float(place.real), float(radius)) * ridge(
        y - float(place.imag), float(radius * tall)
    )
