"""One scene as another patient, probe and scanner might have shown it."""

import cv2
import numpy as np

from camgui.outline.guided.learning.user import TrainingScene
from camgui.outline.guided.learning.warp import warped
from camgui.samples import marks, tissue


def vary(
    rng: np.random.Generator, scene: TrainingScene, framed: bool = False, strength: float = 1
) -> TrainingScene:
    """Warp, regrade and annotate. Unless it is `framed` already, a sector may be cut from it."""
    pixels, mask, hinges, _ = warped(rng, scene, strength)
    if mask.max() < 128:
        return scene
    pixels = _regraded(rng, _disturbed(rng, pixels, mask))
    shape = pixels.shape
    if not framed and rng.random() < 0.25:
        apex = rng.uniform(0, 0.4)
        seen = tissue.sector_beams(
            shape, rng.uniform(0.6, 1.4 - 2 * apex), apex, rng.uniform(0, 0.12)
        ).seen
        if np.count_nonzero(mask * seen) > 0.85 * np.count_nonzero(mask):
            pixels, mask = pixels * seen, mask * seen
    if mask.max() > 127 and rng.random() < 0.2:
        pixels = marks.add_calipers(rng, pixels, mask > 127)
    if rng.random() < 0.2:
        pixels = marks.add_text(rng, pixels, rng.uniform(0.1, 0.8, (3, 2)) * shape[::-1])
    if rng.random() < 0.12:
        before = complex(*cv2.boundingRect(mask)[:2])
        pixels, mask = marks.on_screen(rng, pixels, mask)
        if hinges is not None:
            hinges = hinges + complex(*cv2.boundingRect(mask)[:2]) - before
    return TrainingScene(pixels, mask, hinges, scene.faint)


def _disturbed(rng: np.random.Generator, pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """With part of the edge hidden, uneven gain, more speckle, and softer or sharper."""
    image, shape, side = pixels * np.float32(1 / 255), pixels.shape, len(pixels)
    if rng.random() < 0.3:
        _hide_some_edge(rng, image, mask > 127)
    if rng.random() < 0.6:
        image *= 1 + rng.uniform(0, 0.25) * tissue.noise(rng, shape, side / 2.5, side / 2)
    if rng.random() < 0.4:
        grains = tissue.noise(rng, shape, *rng.uniform((1.5, 1.2), (6, 3)))
        image += rng.uniform(0, 0.07) * grains * np.sqrt(np.abs(image))
    if rng.random() < 0.35:
        soft = cv2.GaussianBlur(image, (7, 5), rng.uniform(0.6, 2), sigmaY=rng.uniform(0.5, 1.2))
        image += min(rng.uniform(-0.8, 2), 1) * (soft - image)
    return np.maximum(tissue.to_bytes(image), 1) * (pixels > 0)


def _regraded(rng: np.random.Generator, pixels: np.ndarray) -> np.ndarray:
    greys = np.linspace(0, 1, 256) ** np.exp(rng.normal(-0.05, 0.28))
    greys += rng.normal(0, 0.04) * np.sin(2 * np.pi * greys)
    floor = rng.uniform(-0.08, 0.2) * (rng.random() < 0.4)
    table = tissue.to_bytes(floor + (1 - floor) * greys)
    table[0] = 0  # outside the sector
    return cv2.LUT(pixels, table)


def _hide_some_edge(rng: np.random.Generator, image: np.ndarray, mask: np.ndarray) -> None:
    """Cover a stretch of the target's edge with nearby tissue, so that shape must bridge it."""
    curves, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    column, row = rng.choice(np.vstack(curves))[0].tolist()
    x, y = tissue.pixel_grid(image.shape)
    size = rng.uniform(0.2, 0.7) * (np.count_nonzero(mask) / np.pi) ** 0.5
    share = tissue.step(size - np.sqrt((x - column) ** 2 + (y - row) ** 2), 0.35 * float(size))
    shift = np.rint(rng.normal(0, size, 2)).astype(int)
    image += share * (np.roll(image, tuple(shift), (0, 1)) * rng.uniform(0.5, 1) - image)
