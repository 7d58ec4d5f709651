"""An endless supply of images with one target each: real, simulated and mixtures of the two."""

from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image, ImageDraw

from camgui.lab.cases import Case
from camgui.lab.training import mixtures
from camgui.lab.training.variation import vary
from camgui.outline.guided.learning.user import Scene
from camgui.outline.guided.learning.warp import reduced
from camgui.samples import tissue
from camgui.samples.speckle import speckle_phantom

REAL = {
    "breast": 12,
    "uclm": 9,
    "busbra": 3,
    "hc18": 8,
    "carotid": 3,
    "nerve": 9,
    "vessel": 5,
    "symphysis": 5,
    "labour": 6,
}
MIXED = {"grafted": 9, "refilled": 3, "implanted": 10}
SIMULATED = {"phantom": 9, "heart": 5, "drawing": 4}
LESIONS = ("breast", "uclm", "busbra")
REUSE = 5  # a simulation costs several times as much as a variation of it


def scenes(rng: np.random.Generator, cases: list[Case]) -> Iterator[Scene]:
    real: dict[str, list[Scene]] = {}
    for case in cases:
        real.setdefault(case.source, []).append(reduced(case.pixels(), case.mask()))

    def pick(*sources: str) -> Scene:
        pool = [scene for source in sources for scene in real.get(source, [])]
        return pool[rng.integers(len(pool))]

    makers: dict[str, Callable[[], Scene]] = {
        "grafted": lambda: mixtures.grafted(rng, pick(*LESIONS), pick(*LESIONS, "nerve", "vessel")),
        "refilled": lambda: mixtures.refilled(rng, pick(*LESIONS), pick(*LESIONS, "hc18")),
        "implanted": lambda: mixtures.implanted(rng, pick(*LESIONS), pick(*LESIONS, "hc18")),
        "phantom": lambda: _phantom(rng),
        "heart": lambda: _heart(rng),
    }
    shares = {name: REAL[name] for name in real} | MIXED | SIMULATED
    names, chances = list(shares), np.array(list(shares.values())) / sum(shares.values())
    recent: dict[str, list[Scene]] = {name: [] for name in makers}
    while True:
        name = names[rng.choice(len(names), p=chances)]
        if name == "drawing":
            yield _drawing(rng)
        elif name in real:
            scene = pick(name)
            if rng.random() < 0.45:
                scene = mixtures.cluttered(rng, scene, pick(*LESIONS))
            yield vary(rng, scene)
        else:
            if len(recent[name]) < 20 or rng.random() < 1 / REUSE:
                recent[name] = [*recent[name][-200:], makers[name]()]
            yield vary(rng, recent[name][rng.integers(len(recent[name]))], name in SIMULATED)


def _phantom(rng: np.random.Generator) -> Scene:
    phantom = speckle_phantom(
        int(rng.integers(2**32, 2**62)),  # never a seed that a test or benchmark uses
        mixtures.random_kind(rng),
        shape=(250, int(rng.integers(270, 400))),
        size=float(np.exp(rng.uniform(np.log(0.05), np.log(0.4)))),
        difficulty=min(1, rng.uniform(0.2, 1.8)),
        sector=rng.random() < 0.7,
        at_edge=rng.random() < 0.1,
    )
    return Scene(phantom.pixels, phantom.mask * np.uint8(255))


def _heart(rng: np.random.Generator) -> Scene:
    """One of four chambers, parted by thick walls and thin valves that the beam partly misses."""
    shape = (250, 320)
    beams = tissue.sector_beams(shape, rng.uniform(0.6, 0.85), 0, rng.uniform(0, 0.05))
    x, y = tissue.pixel_grid(shape)
    lean, size = rng.normal(0, 0.2), rng.uniform(0.7, 1.15)
    x, y = (x - rng.normal(160, 10)) / size, (y - rng.normal(150, 10) * size) / size
    x, y = x + lean * y, y - lean * x
    x, y = (axis + rng.uniform(1, 4) * tissue.noise(rng, shape, 35, 35) for axis in (x, y))
    septum, valve = rng.uniform(3, 9), rng.uniform(0.5, 3)
    depths = []
    for side, end, lengths in (
        (1, -1, (85, 125)),
        (-1, -1, (55, 100)),
        (1, 1, (40, 70)),
        (-1, 1, (40, 70)),
    ):
        half, length = rng.uniform(20, 34), rng.uniform(*lengths)
        oval = np.hypot((side * x - septum - 0.85 * half) / half, (end * y / length - 0.35) / 0.65)
        depths.append(np.minimum(np.minimum(half * (1 - oval), end * y - valve), side * x - septum))
    blood = np.max(depths, 0)
    echo = np.clip(1 + 0.5 * tissue.noise(rng, shape, 45, 60), 0.1, 1.8)
    image = rng.uniform(0.03, 0.3) * (1 + 5 * tissue.layers(rng, beams, 1))
    wall = rng.uniform(0.2, 0.5) * echo
    image += tissue.step(blood + rng.uniform(8, 20), 4) * (wall - image)
    haze = rng.uniform(0, 0.1) + rng.uniform(0, 0.25) * np.exp(-5 * np.abs(beams.along))
    image += tissue.step(blood, rng.uniform(1, 4)) * (haze - image)
    grains = tissue.speckle(rng, beams, rng.uniform(1.3, 2.5), rng.uniform(2, 4))
    image += rng.uniform(0.04, 0.1) * grains * np.clip(4 * image, 0.15, 1)
    chamber = depths[rng.choice(4, p=(0.5, 0.2, 0.15, 0.15))] > 0
    return Scene(tissue.to_bytes(image * beams.seen), (chamber & beams.seen) * np.uint8(255))


def _drawing(rng: np.random.Generator) -> Scene:
    """Flat polygons and ellipses in white noise, for pictures that are not ultrasound."""
    height, width = (int(side) for side in rng.integers(90, 330) * rng.uniform(0.8, 1.25, 2))
    ground, contrast = rng.uniform(0.3, 0.7), rng.uniform(0.1, 0.3)
    image = np.full((height, width), ground, np.float32)
    for _ in range(rng.integers(1, 8)):
        corners = rng.choice([3, 4, 4, 5, 6, 7, 9, 48, 48])
        angles = (
            (np.arange(corners) + rng.uniform(0, 0.7, corners) * rng.integers(2))
            * 2
            * np.pi
            / corners
        )
        radii = rng.uniform(0.35, 1.2, corners) if corners < 48 and rng.random() < 0.7 else 1
        points = radii * (np.cos(angles) + 1j * np.sin(angles) * rng.uniform(0.35, 1))
        points *= height * np.exp(rng.uniform(-3.2, -0.8) + 1j * rng.uniform(0, 7))
        points += width * rng.uniform(0.1, 0.9) + 1j * height * rng.uniform(0.1, 0.9)
        stencil = Image.new("L", (2 * width, 2 * height))
        ImageDraw.Draw(stencil).polygon([(2 * p.real, 2 * p.imag) for p in points], 255)
        mask = np.asarray(stencil.reduce(2)) / np.float32(255)
        below = float((image * mask).sum() / (mask.sum() + 1e-3))
        image += mask * (below + rng.choice([-1, 1]) * contrast * rng.uniform(0.8, 1.2) - image)
    deviation = contrast / np.exp(rng.uniform(0, 3.5)) * (rng.random() < 0.85)
    image += deviation * rng.standard_normal(image.shape, np.float32)
    return Scene(tissue.to_bytes(image), tissue.to_bytes(mask))
