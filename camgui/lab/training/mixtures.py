"""New scenes from real scans: mixed with each other, or given a simulated target."""

import numpy as np
from PIL import Image
from scipy.ndimage import affine_transform

from camgui.lab.training.variation import Scene
from camgui.samples import tissue
from camgui.samples.speckle import depth_in

KIND_SHARES = (0.22, 0.14, 0.12, 0.14, 0.38)


def cluttered(rng: np.random.Generator, scene: Scene, donor: Scene) -> Scene:
    """A scan shaded by another one, so that its target cannot be known by its surroundings."""
    height, width = scene.pixels.shape
    other = Image.fromarray(donor.pixels[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])])
    left, top = rng.uniform(0, 0.3, 2) * other.size
    other = other.resize((width, height), Image.Resampling.BILINEAR, (left, top, *other.size))
    broad = other.reduce(int(rng.integers(12, 70))).resize(other.size, Image.Resampling.BILINEAR)
    shading = (np.asarray(other, np.float32) + 25) / (np.asarray(broad, np.float32) + 25)
    image = scene.pixels / np.float32(255) * shading ** np.float32(rng.uniform(0.2, 0.8))
    return Scene(tissue.to_bytes(image), scene.mask)


def grafted(rng: np.random.Generator, scene: Scene, donor: Scene) -> Scene:
    """A real lesion and its rim in another scan. If it meets that scan's own, they are one."""
    shape = scene.pixels.shape
    middle = np.argwhere(donor.mask > 0.5).mean(0)
    place = rng.uniform((0.2, 0.25), (0.6, 0.75)) * shape
    if rng.random() < 0.3:
        place = rng.choice(np.argwhere(scene.mask > 0.5))
    step = np.exp(rng.uniform(-0.5, 0.3) + rng.normal(0, 0.15, 2)) * (1, rng.choice([-1, 1]))
    graft, mask = (
        affine_transform(a, step, middle - step * place, shape, np.float32, 1, mode)
        for a, mode in ((donor.pixels, "mirror"), (donor.mask, "constant"))
    )
    if mask.sum() < 30:
        return scene
    depth = _signed_depth(mask > 0.5, 40).astype(np.float32)
    share = tissue.step(depth + rng.uniform(3, 14), rng.uniform(2, 5))
    seam = share * (1 - share)
    graft *= (((seam * scene.pixels).sum() + 1) / ((seam * graft).sum() + 1)) ** 0.7
    graft *= np.exp(rng.normal(0.05, 0.25) * tissue.step(depth, 2))
    if (mask * scene.mask).sum() > 0.05 * min(mask.sum(), scene.mask.sum()):
        share *= 1 - scene.mask * (1 - tissue.step(depth, 2))
        mask = np.maximum(mask, scene.mask)
    return Scene(tissue.to_bytes((scene.pixels + share * (graft - scene.pixels)) / 255), mask)


def refilled(rng: np.random.Generator, scene: Scene, donor: Scene) -> Scene:
    """A real lesion's shape and surroundings with other contents."""
    depth = _signed_depth(scene.mask > 0.5, 12) + 1.5
    return _with_target(rng, scene, depth.astype(np.float32), donor)


def implanted(rng: np.random.Generator, scene: Scene, donor: Scene) -> Scene:
    height, width = shape = scene.pixels.shape
    centre = (rng.uniform(0.3, 0.7) * width, rng.uniform(0.25, 0.6) * height)
    radius = rng.uniform(0.07, 0.36) * height
    depth = tissue.blob(rng, shape, centre, radius, rng.uniform(0.03, 0.3), rng.uniform(1, 2))
    return _with_target(rng, scene, depth, donor)


def random_kind(rng: np.random.Generator) -> str:
    return str(rng.choice(tissue.KINDS, p=KIND_SHARES))


def _with_target(rng: np.random.Generator, scene: Scene, depth: np.ndarray, donor: Scene) -> Scene:
    """Real tissue with a simulated target, often textured like the tissue of `donor`."""
    shape = scene.pixels.shape
    beams = tissue.linear_beams(shape)
    grains = rng.uniform(0.02, 0.06) * tissue.speckle(
        rng, beams, rng.uniform(1, 2), rng.uniform(1.3, 3)
    )
    if rng.random() < 0.6:
        picture = Image.fromarray(donor.pixels).resize(shape[::-1], Image.Resampling.BICUBIC)
        smooth = picture.reduce(int(rng.integers(6, 40))).resize(
            picture.size, Image.Resampling.BILINEAR
        )
        grains = 0.4 * grains + (np.asarray(picture, np.float32) - np.asarray(smooth)) / 255
    image = tissue.add_target(
        rng, scene.pixels / np.float32(255), grains, beams, depth, random_kind(rng), 1
    )
    return Scene(tissue.to_bytes(image), (depth > 0).astype(np.float32))


def _signed_depth(mask: np.ndarray, reach: int) -> np.ndarray:
    """Distance from the edge, negative outside, and exact as far out as `reach`."""
    outside = depth_in(np.pad(~mask, reach, constant_values=True))
    return depth_in(mask) - outside[reach:-reach, reach:-reach]
