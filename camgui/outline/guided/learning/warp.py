"""Scenes at the size that the network learns from, and random changes of their geometry."""

import cv2
import numpy as np

from camgui.outline.guided.learning.user import TrainingScene

SIDE = 340  # the root of a stored scene's area, in pixels


def reduced(pixels: np.ndarray, mask: np.ndarray) -> TrainingScene:
    scale = min(SIDE / np.sqrt(pixels.size), 1)
    size = (max(round(pixels.shape[1] * scale), 1), max(round(pixels.shape[0] * scale), 1))
    pixels, mask = (
        cv2.resize(array, size, interpolation=cv2.INTER_AREA)
        for array in (pixels, mask * np.uint8(255))
    )
    return TrainingScene(pixels, mask)


def warped(rng: np.random.Generator, scene: TrainingScene, strength: float = 1) -> TrainingScene:
    """Zoomed, stretched, turned, bent, shifted and perhaps mirrored, with the target in view."""
    source = np.array(scene.pixels.shape[::-1])
    fit = rng.uniform(230, 330) / np.sqrt(source.prod())
    size = np.maximum(fit * source * np.exp(strength * rng.uniform(-0.15, 0.15, 2)), 8).astype(int)
    left, top, width, height = cv2.boundingRect(scene.mask)
    extent = np.array([width, height])
    middle = (left, top) + extent / 2

    # Source pixels to an output pixel: never so few that the target cannot fit.
    scale = np.exp(strength * (rng.uniform(-0.55, 0.2) + rng.normal(0, 0.14, 2))) / fit
    scale *= max(1, (extent / (0.95 * size * scale)).max())
    room = np.maximum(size * scale - extent, 0) / 2
    centre = source * (0.5 + strength * rng.normal(0, 0.08, 2))
    centre = np.clip(centre, middle - 0.9 * room, middle + 0.9 * room)
    turn = strength * rng.normal(0, 0.2)
    if rng.random() < 0.14 * (strength - 0.5):
        turn = rng.uniform(0, 2 * np.pi)
    if rng.random() < strength - 0.5:
        scale[0] *= -1
    matrix = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * scale

    # A displacement that varies along each axis in turn bends shapes at little cost.
    bend = strength * rng.uniform(0, 5)
    by_column, by_row = (
        np.outer(axis, matrix[:, i])
        + bend * np.sin(np.outer(axis, rng.uniform(0.01, 0.05, 2)) + rng.uniform(0, 7, 2))
        for i, axis in enumerate(np.arange(length) - length / 2 for length in size)
    )
    xs, ys = (by_column + centre).T.astype("f4")[:, None] + by_row.T.astype("f4")[:, :, None]
    pixels, mask = (cv2.remap(array, xs, ys, cv2.INTER_LINEAR) for array in scene[:2])
    if scene.hinges is None:
        return TrainingScene(pixels, mask)
    misses = ((xs - hinge.real) ** 2 + (ys - hinge.imag) ** 2 for hinge in scene.hinges.tolist())
    return TrainingScene(
        pixels, mask, np.array([complex(*cv2.minMaxLoc(miss)[2]) for miss in misses])
    )
