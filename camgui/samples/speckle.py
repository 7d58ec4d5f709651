"""Seeded simulated ultrasound with known answers: phantoms, a sample scan and a beating cavity."""

from dataclasses import dataclass

import cv2
import numpy as np

from camgui.samples import marks, tissue


@dataclass(frozen=True, eq=False)
class Phantom:
    """An 8-bit image and the true mask of each target in it."""

    pixels: np.ndarray
    masks: tuple[np.ndarray, ...]
    hinges: np.ndarray | None = None  # of the mitral valve, as x + iy, if the first is a ventricle

    @property
    def mask(self) -> np.ndarray:
        return self.masks[0]

    @property
    def click(self) -> tuple[int, int]:
        """The deepest pixel of the first target."""
        return deepest(self.mask)


def depth_in(mask: np.ndarray) -> np.ndarray:
    """Each pixel's distance from the nearest that is outside the mask or the image."""
    padded = np.pad(mask.astype(bool), 1).view(np.uint8)
    return cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)[1:-1, 1:-1]


def deepest(mask: np.ndarray) -> tuple[int, int]:
    y, x = divmod(int(depth_in(mask).argmax()), mask.shape[1])
    return x, y


def speckle_phantom(
    seed: int,
    kind: str = "dark",
    *,
    shape: tuple[int, int] = (384, 512),
    size: float | None = None,
    difficulty: float = 0.3,
    sector: bool = False,
    at_edge: bool = False,
    calipers: bool = False,
    screen: bool = False,
) -> Phantom:
    """One target of a kind in `tissue.KINDS`, in layered and speckled tissue.

    `size` is its radius over the image's height, and `difficulty` runs from 0 to 1. With `at_edge`
    the side of the view cuts it, and with `screen` margins are added to `shape`.
    """
    rng = np.random.default_rng(seed)
    beams = tissue.linear_beams(shape)
    if sector:
        apex = rng.uniform(0, 0.35)
        beams = tissue.sector_beams(
            shape, rng.uniform(0.6, 1.35 - 2 * apex), apex, rng.uniform(0, 0.1)
        )
    grain = rng.uniform(1.2, 2.2) * max(1, shape[0] / 384)
    grains = rng.uniform(0.04, 0.075) * tissue.speckle(rng, beams, grain, rng.uniform(1.3, 3))
    fading = difficulty * rng.uniform(0, 1.1) * (beams.along - 0.4)
    image = (
        rng.uniform(0.35, 0.55) + tissue.layers(rng, beams, 0.3 + 1.1 * difficulty) + grains
    ) * (1 - fading)

    size = size or rng.uniform(0.12, 0.24)
    across = rng.choice([0.25 * size, 1 - 0.25 * size]) if at_edge else rng.uniform(0.36, 0.64)
    along = rng.uniform(min(size + 0.08, 0.5), 0.6)
    y, x = divmod(int((abs(beams.across - across) + abs(beams.along - along)).argmin()), shape[1])
    lobes = rng.uniform(0.25, 0.4) if kind == "lobed" else rng.uniform(0.02, 0.18)
    depth = tissue.blob(
        rng, shape, (x, y), size * shape[0], lobes, rng.uniform(1, 1.5 + 0.6 * difficulty)
    )
    image = tissue.add_target(rng, image, grains, beams, depth, kind, difficulty)

    pixels, mask = tissue.to_bytes(image * beams.seen), (depth > 0) & beams.seen
    if calipers:
        pixels = marks.add_calipers(rng, pixels, mask)
    if screen:
        pixels, mask = marks.on_screen(rng, pixels, mask)
    return Phantom(pixels, (mask,))


def sample_scan() -> Phantom:
    """A curved-probe view of a cyst, a lobed mass, a bright nodule and a walled lesion."""
    rng, shape = np.random.default_rng(11), (540, 800)
    beams = tissue.sector_beams(shape, 0.58, 0.36, 0.04)
    grains = 0.055 * tissue.speckle(rng, beams, 1.9, 2.0)
    image = (0.44 + tissue.layers(rng, beams, 0.75) + grains) * (1.12 - 0.35 * beams.along)
    masks = []
    for kind, centre, radius, lobes in (
        ("dark", (385, 215), 66, 0.08),
        ("lobed", (555, 350), 56, 0.3),
        ("bright", (225, 320), 40, 0.1),
        ("walled", (370, 420), 46, 0.05),
    ):
        depth = tissue.blob(rng, shape, centre, radius, lobes, 1.3)
        image = tissue.add_target(rng, image, grains, beams, depth, kind, 0.25)
        masks.append(depth > 0)
    return Phantom(tissue.to_bytes(image * beams.seen), tuple(masks))


def beating_cavity(seed: int = 0, frames: int = 60, period: float = 24) -> list[Phantom]:
    """A dark chamber that sways and loses half its area every `period` frames.

    Its wall thickens as it contracts, and the speckle changes from frame to frame.
    """
    rng, shape = np.random.default_rng(seed), (320, 400)
    beams = tissue.sector_beams(shape, 0.72, 0.02, 0.02)
    background = 0.34 + tissue.layers(rng, beams, 0.8)
    wall = 0.2 + 0.07 * tissue.noise(rng, shape, 50, 50)
    grains = tissue.speckle(rng, beams, 1.8, 2.5)
    loop = []
    for frame in range(frames):
        phase = 2 * np.pi * frame / period
        squeeze = (1 - np.cos(phase)) / 2
        centre = (200 + 9 * np.sin(phase), 188 - 10 * squeeze)
        same_shape = np.random.default_rng([seed, 1])
        depth = tissue.blob(
            same_shape, shape, centre, 62 - 18 * squeeze, 0.15, 1.45 + 0.2 * squeeze
        )
        grains = 0.7 * grains + 0.71 * tissue.speckle(rng, beams, 1.8, 2.5)
        image = background + wall * tissue.step(depth + 13 + 7 * squeeze, 4) + 0.07 * grains
        image += tissue.step(depth, 2) * (0.1 + 0.04 * grains - image)
        loop.append(Phantom(tissue.to_bytes(image * beams.seen), ((depth > 0) & beams.seen,)))
    return loop
