"""New scenes from real scans: mixed with each other, or given a simulated target."""

from collections.abc import Callable

import cv2
import numpy as np

from camgui.lab.training.organs import Painting, bladder, capsuled, ovary
from camgui.outline.guided.learning.user import TrainingScene
from camgui.samples import tissue

KIND_SHARES = (0.2, 0.16, 0.14, 0.14, 0.36)


def cluttered(
    rng: np.random.Generator, scene: TrainingScene, donor: TrainingScene
) -> TrainingScene:
    """A scan shaded by another one, so that its target cannot be known by its surroundings."""
    other = _part_of(rng, donor, scene.pixels.shape) + 0.1
    shading = other / _broad(other, rng.uniform(12, 70))
    image = _unit(scene.pixels) * cv2.pow(shading, rng.uniform(0.2, 0.8))
    return scene._replace(pixels=tissue.to_bytes(image))


def grafted(rng: np.random.Generator, scene: TrainingScene, donor: TrainingScene) -> TrainingScene:
    """A real target and its rim in another scan. If it meets that scan's own, they are one."""
    size, own = scene.pixels.shape[::-1], _unit(scene.mask)
    middle = cv2.findNonZero(donor.mask).reshape(-1, 2).mean(0)
    place = rng.uniform((0.25, 0.2), (0.75, 0.6)) * size
    if rng.random() < 0.25:
        place = rng.choice(cv2.findNonZero(scene.mask).reshape(-1, 2))
    zoom = np.exp(rng.uniform(-0.3, 0.6) + rng.normal(0, 0.15, 2)) * (rng.choice([-1, 1]), 1)
    matrix = np.column_stack([np.diag(zoom), place - zoom * middle])
    graft = _unit(cv2.warpAffine(donor.pixels, matrix, size, borderMode=cv2.BORDER_REFLECT))
    mask, image = _unit(cv2.warpAffine(donor.mask, matrix, size)), _unit(scene.pixels)
    if mask.sum() < 30:
        return scene
    depth = tissue.signed_depth(mask > 0.5)
    share = tissue.step(depth + rng.uniform(3, 14), rng.uniform(2, 5))
    seam = share * (1 - share)
    graft *= (((seam * image).sum() + 0.01) / ((seam * graft).sum() + 0.01)) ** 0.7
    graft *= np.exp(rng.normal(0.05, 0.25) * tissue.step(depth, 2))
    if (mask * own).sum() > 0.05 * min(mask.sum(), own.sum()):
        share *= 1 - own * (1 - tissue.step(depth, 2))
        mask = np.maximum(mask, own)
    return TrainingScene(tissue.to_bytes(image + share * (graft - image)), tissue.to_bytes(mask))


def refilled(rng: np.random.Generator, scene: TrainingScene, donor: TrainingScene) -> TrainingScene:
    """A real lesion's shape and surroundings with other contents."""
    return _with_target(rng, scene, tissue.signed_depth(scene.mask > 127) + 1.5, donor)


def implanted(
    rng: np.random.Generator, scene: TrainingScene, donor: TrainingScene
) -> TrainingScene:
    height, width = shape = scene.pixels.shape
    centre = (rng.uniform(0.3, 0.7) * width, rng.uniform(0.25, 0.6) * height)
    radius = rng.uniform(0.07, 0.36) * height
    depth = tissue.blob(rng, shape, centre, radius, rng.uniform(0.03, 0.3), rng.uniform(1, 2))
    return _with_target(rng, scene, depth, donor)


def imagined(rng: np.random.Generator, scene: TrainingScene) -> TrainingScene:
    """An oval with little or no edge, as an expert draws one from knowledge of the anatomy.

    It lies anywhere in a real scan, or round that scan's own target, whose edge then misleads.
    """
    image, own = _unit(scene.pixels), cv2.findNonZero(scene.mask).reshape(-1, 2)
    radius = np.exp(rng.uniform(np.log(0.05), np.log(0.3))) * len(image)
    lit = np.argwhere(_broad(image, 25)[::4, ::4] > 0.6 * image.mean())
    centre = (4 * rng.choice(lit)[::-1] + own.mean(0) * 0.3) / 1.3
    own_radius = np.sqrt(len(own) / np.pi)
    if rng.random() < 0.4 and own_radius < 0.2 * len(image):
        radius = own_radius * rng.uniform(1.3, 2.3)
        centre = own.mean(0) + rng.normal(0, 0.5, 2) * (radius - own_radius)
    turns, orders = np.linspace(0, 2 * np.pi, 64, endpoint=False), np.arange(2, 6)[:, None]
    waves = rng.normal(size=orders.shape) * np.cos(orders * turns + rng.uniform(0, 7, orders.shape))
    stretch = rng.uniform(0.42, 0.95) ** -0.5
    ring = np.cos(turns) * stretch + 1j * np.sin(turns) / stretch
    ring *= np.exp(rng.uniform(0, 0.15) * (waves / orders).sum(0) + 1j * rng.normal(0, 0.8))
    depth = tissue.depth_within(complex(*centre) + radius * ring, image.shape)
    if rng.random() < 0.6:
        share = tissue.step(depth, rng.uniform(0.05, 0.25) * radius)
        image += share * rng.uniform(-0.3, 0.6) * (_broad(image, 0.3 * radius) - image)
        image *= np.exp(rng.normal(-0.03, 0.15) * share)
    return TrainingScene(tissue.to_bytes(image), tissue.to_bytes(depth + 0.5), faint=True)


def faded(rng: np.random.Generator, scene: TrainingScene, donor: TrainingScene) -> TrainingScene:
    """A real target, all but lost behind the tissue of another scan."""
    image, other = _unit(scene.pixels), _without_target(rng, donor, scene.pixels.shape)
    image += rng.uniform(0.55, 0.9) * (other - image)
    return TrainingScene(tissue.to_bytes(image), scene.mask, faint=True)


def painted(
    rng: np.random.Generator,
    painter: Callable[[Painting], list[np.ndarray]],
    scan: Callable[[], TrainingScene],
) -> list[TrainingScene]:
    """A scene for each target of an organ, in simulated tissue or that of a real `scan`."""
    shape = (260, int(rng.integers(270, 380)))
    beams = tissue.linear_beams(shape)
    if painter in (ovary, bladder, capsuled) and rng.random() < 0.7:
        apex = rng.uniform(0, 0.35)
        beams = tissue.sector_beams(
            shape, rng.uniform(0.7, 1.4 - 2 * apex), apex, rng.uniform(0, 0.1)
        )
    grain, stretch, strength = rng.uniform(1.3, 2.6), rng.uniform(1.5, 3.2), rng.uniform(0.03, 0.07)

    def texture() -> np.ndarray:
        grains = strength * tissue.speckle(rng, beams, grain * rng.uniform(0.9, 1.2), stretch)
        if rng.random() < 0.5:
            return grains * rng.uniform(0.6, 1.2)
        other = _part_of(rng, scan(), shape) + 0.05
        return 0.5 * grains + beams.convert(0.3 * (other / _broad(other, rng.uniform(4, 14)) - 1))

    if rng.random() < 0.75:
        ground = beams.convert(_without_target(rng, scan(), shape))
        ground += 0.5 * texture() * np.clip(4 * ground, 0, 1)
    else:
        ground = rng.uniform(0.3, 0.5) + tissue.layers(rng, beams, 1.4) + texture()
    painting = Painting(rng, ground, beams, texture)
    masks = painter(painting)
    image = painting.image + rng.uniform(0, 0.02) * tissue.noise(rng, shape, grain * stretch, grain)
    pixels = np.maximum(tissue.to_bytes(image), 1) * beams.seen
    if rng.random() < 0.6:
        pixels = cluttered(rng, TrainingScene(pixels, pixels), scan()).pixels
    return [TrainingScene(pixels, (mask & beams.seen) * np.uint8(255)) for mask in masks]


def random_kind(rng: np.random.Generator) -> str:
    return str(rng.choice(tissue.KINDS, p=KIND_SHARES))


def _with_target(
    rng: np.random.Generator, scene: TrainingScene, depth: np.ndarray, donor: TrainingScene
) -> TrainingScene:
    """Real tissue with a simulated target, often textured like the tissue of `donor`."""
    shape = scene.pixels.shape
    beams = tissue.linear_beams(shape)
    grains = rng.uniform(0.02, 0.06) * tissue.speckle(
        rng, beams, rng.uniform(1, 2), rng.uniform(1.3, 3)
    )
    if rng.random() < 0.6:
        other = _part_of(rng, donor, shape)
        grains = 0.4 * grains + other - _broad(other, rng.uniform(6, 40))
    image = tissue.add_target(rng, _unit(scene.pixels), grains, beams, depth, random_kind(rng), 1)
    return TrainingScene(tissue.to_bytes(image), tissue.to_bytes(depth + 0.5))


def _unit(pixels: np.ndarray) -> np.ndarray:
    return pixels * np.float32(1 / 255)


def _part_of(rng: np.random.Generator, donor: TrainingScene, shape: tuple[int, ...]) -> np.ndarray:
    """Most of a scan, perhaps flipped, stretched to a shape."""
    top, left = (rng.uniform(0, 0.3, 2) * donor.pixels.shape).astype(int)
    part = donor.pixels[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])][top:, left:]
    return _unit(cv2.resize(part, shape[::-1]))


def _without_target(
    rng: np.random.Generator, scan: TrainingScene, shape: tuple[int, ...]
) -> np.ndarray:
    """The lit part of a scan, stretched to a shape, with other tissue over its target."""
    rows, columns = (
        np.flatnonzero(scan.pixels.mean(axis) > 0.5 * scan.pixels.mean()) for axis in (1, 0)
    )
    lit = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    image, mask = (_unit(cv2.resize(array[lit], shape[::-1])) for array in scan[:2])
    other = _part_of(rng, scan, shape)
    image += _broad(mask, 9) * (other - image)
    return image * (rng.uniform(0.22, 0.42) / (image.mean() + 0.01)) ** 0.7


def _broad(image: np.ndarray, width: float) -> np.ndarray:
    size = (int(width) | 1, int(width) | 1)
    return cv2.blur(cv2.blur(image, size), size)
