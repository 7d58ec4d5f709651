"""One scene as another patient, probe and scanner might have shown it."""

from typing import NamedTuple

import numpy as np

from camgui.jit import kernel
from camgui.samples import marks, tissue


class Scene(NamedTuple):
    pixels: np.ndarray  # 8-bit
    mask: np.ndarray  # the share of each pixel that is target


def vary(rng: np.random.Generator, scene: Scene, framed: bool = False) -> Scene:
    """Warp, regrade and annotate. Unless it is `framed` already, a sector may be cut from it."""
    image, mask = _warped(rng, scene)
    shape, side = image.shape, len(image)
    lit = image > 0
    if rng.random() < 0.35 and mask.max() > 0.5:
        _hide_some_edge(rng, image, mask > 0.5)
    if rng.random() < 0.6:
        image *= 1 + rng.uniform(0, 0.25) * tissue.noise(rng, shape, side / 2.5, side / 2)
    if rng.random() < 0.4:
        image += (
            rng.uniform(0, 0.05)
            * tissue.noise(rng, shape, *rng.uniform(1.2, (4, 2.5)))
            * np.sqrt(np.abs(image))
        )
    greys = np.linspace(0, 1, 256) ** np.exp(rng.normal(-0.05, 0.28))
    greys += rng.normal(0, 0.04) * np.sin(2 * np.pi * greys)
    floor = rng.uniform(-0.08, 0.15) * (rng.random() < 0.4)
    pixels = tissue.to_bytes(floor + (1 - floor) * greys).take(tissue.to_bytes(image)) * lit

    if not framed and rng.random() < 0.3:
        apex = rng.uniform(0, 0.4)
        seen = tissue.sector_beams(
            shape, rng.uniform(0.6, 1.4 - 2 * apex), apex, rng.uniform(0, 0.12)
        ).seen
        if (mask * seen).sum() > 0.85 * mask.sum():
            pixels, mask = pixels * seen, mask * seen
    if mask.max() > 0.5 and rng.random() < 0.25:
        pixels = marks.add_calipers(rng, pixels, mask > 0.5)
    if rng.random() < 0.25:
        pixels = marks.add_text(rng, pixels, rng.uniform(0.1, 0.8, (3, 2)) * shape[::-1])
    if rng.random() < 0.08:
        pixels, mask = marks.on_screen(rng, pixels, mask)
    return Scene(pixels, mask)


def _hide_some_edge(rng: np.random.Generator, image: np.ndarray, mask: np.ndarray) -> None:
    """Cover a stretch of the target's edge with nearby tissue, so that shape must bridge it."""
    edge = np.argwhere((mask[1:, 1:] != mask[:-1, 1:]) | (mask[1:, 1:] != mask[1:, :-1]))
    if not len(edge):
        return
    (row, column), radius = rng.choice(edge), np.sqrt(mask.sum() / np.pi)
    x, y = tissue.pixel_grid(image.shape)
    size = rng.uniform(0.2, 0.7) * radius
    share = tissue.step(size - np.hypot(x - column, y - row), 0.35 * size)
    shift = np.rint(rng.normal(0, size, 2)).astype(int)
    image += share * (np.roll(image, tuple(shift), (0, 1)) * rng.uniform(0.5, 1) - image)


def _warped(rng: np.random.Generator, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    source = np.array(scene.pixels.shape[::-1])
    size = (source * rng.uniform(0.75, 1.1, 2)).astype(int)
    rows, columns = (np.flatnonzero(scene.mask.any(axis)) for axis in (1, 0))
    if not len(rows):
        return scene.pixels / np.float32(255), scene.mask
    low, high = np.array([columns[0], rows[0]]), np.array([columns[-1], rows[-1]])

    # Source pixels to an output pixel: never so few that the target cannot fit.
    scale = np.exp(rng.uniform(-0.5, 0.3) + rng.normal(0, 0.14, 2))
    scale *= max(1, ((high - low) / (0.95 * size * scale)).max())
    room = np.maximum(size * scale - (high - low), 0) / 2
    centre = np.clip(
        source / 2 + rng.normal(0, 0.08, 2) * source,
        (low + high) / 2 - room,
        (low + high) / 2 + room,
    )
    turn = rng.normal(0, 0.17) if rng.random() < 0.93 else rng.uniform(0, 2 * np.pi)
    scale[0] *= rng.choice([-1, 1])
    matrix = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * scale

    # A displacement that varies along each axis in turn bends shapes at little cost.
    x, y = (np.arange(length) - length / 2 for length in size)
    bend = rng.uniform(0, 5)
    by_column, by_row = (
        np.outer(axis, matrix[:, i])
        + bend * np.sin(np.outer(axis, rng.uniform(0.01, 0.05, 2)) + rng.uniform(0, 7, 2))
        for i, axis in enumerate((x, y))
    )
    image, mask = np.zeros((2, size[1], size[0]), np.float32)
    _resample(scene.pixels, scene.mask, by_column + centre, by_row, image, mask)
    return image / 255, mask


@kernel
def _resample(
    pixels: np.ndarray,
    mask: np.ndarray,
    by_column: np.ndarray,
    by_row: np.ndarray,
    new_pixels: np.ndarray,
    new_mask: np.ndarray,
) -> None:
    for i in range(len(by_row)):
        for j in range(len(by_column)):
            x, y = by_row[i, 0] + by_column[j, 0], by_row[i, 1] + by_column[j, 1]
            if 0 <= x < pixels.shape[1] - 1 and 0 <= y < pixels.shape[0] - 1:
                column, row = int(x), int(y)
                for down in range(2):
                    for right in range(2):
                        weight = (1 - abs(x - column - right)) * (1 - abs(y - row - down))
                        new_pixels[i, j] += weight * pixels[row + down, column + right]
                        new_mask[i, j] += weight * mask[row + down, column + right]
