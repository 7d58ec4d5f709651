"""An endless supply of images with one target each: real, simulated and mixtures of the two."""

from collections import deque
from collections.abc import Callable, Iterator

import cv2
import numpy as np
from PIL import Image, ImageDraw

from camgui.lab.cases import TAUGHT, Case
from camgui.lab.training import mixtures
from camgui.lab.training.organs import PAINTERS
from camgui.lab.training.variation import vary
from camgui.outline.guided.learning.user import TrainingScene
from camgui.outline.guided.learning.warp import reduced
from camgui.samples import tissue
from camgui.samples.heart import apical_heart
from camgui.samples.speckle import speckle_phantom

# How often each source of scenes is drawn.
REAL = {
    "breast": 16,
    "uclm": 11,
    "busbra": 2.5,
    "hc18": 7,
    "carotid": 2,
    "nerve": 9,
    "vessel": 4.5,
    "symphysis": 7,
    "labour": 5,
    "fetal-heart": 4,
    "thorax": 3,
}
MIXED = {"grafted": 6, "refilled": 2, "implanted": 4, "imagined": 14, "faded": 4}
PAINTED = {"ovary": 4, "bladder": 7, "gland": 9, "nodule": 6, "capsuled": 3, "angular": 2}
SIMULATED = {"phantom": 2, "heart": 13, "drawing": 3}
LESIONS = ("breast", "uclm", "busbra")
REUSE = 6  # a simulation costs several times as much as a variation of it


def scenes(rng: np.random.Generator, cases: list[Case]) -> Iterator[TrainingScene]:
    real: dict[str, list[TrainingScene]] = {}
    for case in cases:
        real.setdefault(case.source, []).append(reduced(case.pixels(), _meant(case)))

    def pick(*sources: str) -> TrainingScene:
        pool = [scene for source in sources for scene in real.get(source, [])]
        return pool[rng.integers(len(pool))]

    shares = {name: REAL[name] for name in real} | MIXED | PAINTED | SIMULATED
    names, chances = list(shares), np.array(list(shares.values())) / sum(shares.values())
    recent: dict[str, deque[list[TrainingScene]]] = {name: deque(maxlen=200) for name in names}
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
            if len(recent[name]) < 10 or rng.random() < 1 / REUSE:
                recent[name].append(_made(rng, name, pick))
            targets = recent[name][rng.integers(len(recent[name]))]
            scene = targets[rng.integers(len(targets))]
            # Hearts are simulated in all the poses that they have.
            yield vary(rng, scene, name not in MIXED, 0.5 if name == "heart" else 1)


def _meant(case: Case) -> np.ndarray:
    """The masks of `hc18` lie over a pixel outside the ellipse that the sonographer measured."""
    if case.source != "hc18":
        return case.mask()
    return cv2.erode(case.mask().view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))


def _made(
    rng: np.random.Generator, name: str, pick: Callable[..., TrainingScene]
) -> list[TrainingScene]:
    """One new picture, as a scene for each of its targets."""
    match name:
        case "grafted":
            return [mixtures.grafted(rng, pick(*LESIONS), pick(*LESIONS, "nerve", "vessel"))]
        case "refilled":
            return [mixtures.refilled(rng, pick(*LESIONS), pick(*LESIONS, "hc18"))]
        case "implanted":
            return [mixtures.implanted(rng, pick(*LESIONS), pick(*LESIONS, "hc18"))]
        case "imagined":
            return [mixtures.imagined(rng, pick(*TAUGHT))]
        case "faded":
            return [mixtures.faded(rng, pick(*LESIONS, "nerve", "vessel"), pick(*LESIONS, "nerve"))]
        case "phantom":
            return [_phantom(rng)]
        case "heart":
            return _heart(rng)
    return mixtures.painted(rng, PAINTERS[name], lambda: pick(*LESIONS, "nerve"))


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**32, 2**62))  # never one that a test or benchmark uses


def _phantom(rng: np.random.Generator) -> TrainingScene:
    phantom = speckle_phantom(
        _seed(rng),
        mixtures.random_kind(rng),
        shape=(250, int(rng.integers(270, 400))),
        size=float(np.exp(rng.uniform(np.log(0.05), np.log(0.4)))),
        difficulty=min(1, rng.uniform(0.2, 1.8)),
        sector=rng.random() < 0.7,
        at_edge=rng.random() < 0.1,
    )
    return TrainingScene(phantom.pixels, phantom.mask * np.uint8(255))


def _heart(rng: np.random.Generator) -> list[TrainingScene]:
    heart = apical_heart(_seed(rng))
    ventricle, atrium, *right = (
        TrainingScene(heart.pixels, mask * np.uint8(255)) for mask in heart.masks
    )
    return [ventricle._replace(hinges=heart.hinges)] * 6 + [atrium] * 6 + right


def _drawing(rng: np.random.Generator) -> TrainingScene:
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
    return TrainingScene(tissue.to_bytes(image), tissue.to_bytes(mask))
