"""Organs that no training scan shows, painted over real or simulated tissue.

Each painter returns the masks of what a user might mean, and changes the painting's image.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from camgui.samples import tissue
from camgui.samples.tissue import noise, ridge, step


@dataclass
class Painting:
    """Tissue to paint on. `texture` gives a new field of grains about zero each time."""

    rng: np.random.Generator
    image: np.ndarray
    beams: tissue.Beams
    texture: Callable[[], np.ndarray]

    def place(self, deepest: float = 0.6) -> complex:
        height, width = self.image.shape
        return complex(
            self.rng.uniform(0.33, 0.67) * width, self.rng.uniform(0.25, deepest) * height
        )

    def field(self, size: float) -> np.ndarray:
        return noise(self.rng, self.image.shape, max(size, 1.5), max(size, 1.5))

    def level(self, depth: np.ndarray) -> float:
        """The mean brightness about an edge."""
        near = np.abs(depth) < 10
        return float(self.image[near].mean()) if near.any() else 0.3

    def fill(
        self, depth: np.ndarray, level: float | np.ndarray, blur: float, rough: float = 1
    ) -> None:
        """New tissue where `depth` is positive, with an edge that is softer in places."""
        for size in (60, 9):
            level = level * (1 + rough * self.rng.uniform(0, 0.11) * self.field(size))
        filling = level + rough * self.texture() * np.clip(4 * level, 0.1, 1)
        ragged = depth + 0.6 * blur * noise(self.rng, depth.shape, 8, 4)
        cover = step(ragged / np.exp(0.6 * self.field(40)), blur)
        self.image += cover * (filling - self.image)

    def rim(self, depth: np.ndarray, gain: float, width: float) -> None:
        """A broken capsule or halo, strongest where the beams meet it squarely."""
        facing = np.abs(cv2.Sobel(depth, -1, 0, 1)) / 8
        facing += self.rng.uniform(0, 1) * (1 - facing)
        whole = np.clip(0.8 + 0.5 * self.field(35), 0, 1.3) * facing
        self.image *= 1 + gain * whole * ridge(depth + 0.5 * width, width)

    def behind(self, depth: np.ndarray, gain: float) -> None:
        """The shadow or the enhancement below a structure."""
        below = np.maximum.accumulate((depth > 0).view(np.uint8)).astype(np.float32)
        self.image *= 1 + gain * cv2.blur(below, (11, 11)) * step(-depth, 2)

    def shape(self, centre: complex, radius: float, longest: float, lumps: float) -> np.ndarray:
        """The depth in a rounded shape that may be long, tapered, bent or boxy."""
        rng, turns = self.rng, np.linspace(0, 2 * np.pi, 96, endpoint=False)
        orders = np.arange(2, 8)[:, None]
        waves = np.cos(orders * turns + rng.uniform(0, 7, orders.shape)) / orders**1.3
        ring = np.exp(1j * turns + lumps * (rng.normal(size=orders.shape) * waves).sum(0))
        stretch = rng.uniform(1, longest) ** 0.5
        x, y = ring.real, ring.imag * np.exp(rng.normal(0, 0.5) * (stretch - 0.9) * ring.real)
        y += rng.normal(0, 0.9) * (stretch - 1) * (x * x - 0.4)
        turn = rng.normal(0, 0.4) if rng.random() < 0.75 else rng.uniform(0, np.pi)
        curve = centre + radius * np.exp(1j * turn) * (x * stretch + 1j * y / stretch)
        return tissue.depth_within(curve, self.image.shape)


def ovary(painting: Painting) -> list[np.ndarray]:
    """Stroma with follicles that press on each other. The whole is meant as often as a part."""
    rng, centre = painting.rng, painting.place()
    radius = rng.uniform(0.13, 0.3) * len(painting.image)
    whole = painting.shape(centre, radius, 2, 0.15)
    painting.fill(whole, painting.level(whole) * rng.uniform(0.5, 1.05) + 0.03, rng.uniform(1, 4))
    x, y = tissue.pixel_grid(whole.shape)
    x, y = x + 1.5 * painting.field(18), y + 1.5 * painting.field(18)
    circles: list[np.ndarray] = []
    largest = rng.uniform(0.2, 0.55) * radius
    for _ in range(rng.integers(3, 14)):
        size = max(3.5, largest * rng.uniform(0.35, 1))
        free = (whole > 0.7 * size) & (np.max(circles, 0) < -0.5 * size if circles else True)
        if free.any():
            row, column = divmod(int(rng.choice(np.flatnonzero(free))), whole.shape[1])
            wide = float(np.exp(rng.normal(0.05, 0.2)))
            circles.append(
                float(size) - np.sqrt(((x - column) / wide) ** 2 + ((y - row) * wide) ** 2)
            )
    if len(circles) < 2:
        return [whole > 0]
    first, second = circles[0], np.full_like(whole, -99)
    for circle in circles[1:]:
        first, second = np.maximum(first, circle), np.maximum(second, np.minimum(first, circle))
    fluid = np.minimum(np.minimum(first, whole - 1.5), (first - second) / 2 - rng.uniform(0.4, 1.3))
    painting.fill(fluid, painting.level(fluid) * rng.uniform(0.05, 0.5), rng.uniform(0.7, 1.5))
    painting.behind(whole, rng.uniform(0, 0.4))
    follicles = [(fluid > 0) & (circle == first) for circle in circles[:4]]
    return [whole > 0] * len(follicles) + follicles


def bladder(painting: Painting) -> list[np.ndarray]:
    """Or a large cyst: fluid with reverberation, sludge, septa or a growth on its wall."""
    rng, radius = painting.rng, painting.rng.uniform(0.12, 0.36) * len(painting.image)
    aside = rng.normal(0, 0.7) * radius  # the edge of the view often cuts it
    centre, plain = painting.place(0.5) + aside, rng.random() < 0.65
    depth = painting.shape(centre, radius, 2.2, rng.uniform(0.08, 0.35))
    around = painting.level(depth)
    if plain and rng.random() < 0.7:  # the prostate or womb behind it is no part of it
        organ = painting.shape(centre + 1.3j * radius, rng.uniform(0.6, 1) * radius, 1.8, 0.1)
        painting.image *= 1 - rng.uniform(0.2, 0.6) * step(organ, 3)
        painting.rim(organ, rng.uniform(0.2, 1), 4)
    top = float(painting.beams.along[depth > 0].min(initial=1))
    level = around * rng.uniform(0, 0.7) ** 2
    level += (
        around
        * rng.uniform(0, 0.7) ** 2
        * ridge(painting.beams.along - top, rng.uniform(0.05, 0.2))
    )
    if plain:
        level *= rng.random()
    else:
        level += tissue.contents(rng, depth.shape, radius)
    painting.fill(depth, level, rng.uniform(0.8, 2.5))
    painting.rim(depth, rng.uniform(0, 0.7), rng.uniform(1.5, 5))
    painting.behind(depth, rng.uniform(0, 0.7))
    return [depth > 0]


def gland(painting: Painting) -> list[np.ndarray]:
    """Even tissue between muscles, vessels and shadows, which press into it."""
    rng, centre = painting.rng, painting.place(0.45)
    radius = float(np.exp(rng.uniform(np.log(0.07), np.log(0.24)))) * len(painting.image)
    if rng.random() < 0.5:
        depth = _draped(painting, centre, radius)
    else:
        depth = painting.shape(centre, radius, 5, rng.uniform(0.1, 0.45))
    level = float(np.clip(painting.level(depth) * rng.uniform(1, 1.9), 0.25, 0.7))
    fading = 1 - rng.uniform(0, 2) * (painting.beams.along - centre.imag / len(depth))
    painting.fill(depth, level * fading.clip(0.4, 1.3), rng.uniform(0.8, 2), rng.uniform(0.4, 1))
    painting.rim(depth, rng.uniform(-0.2, 0.7), rng.uniform(1, 2.5))
    masks = []
    for _ in range(rng.integers(1, 4)):
        size = radius * rng.uniform(0.3, 0.7)
        edge = np.argwhere(np.abs(depth + 0.7 * size) < 1)
        if len(edge):
            row, column = rng.choice(edge)
            other = painting.shape(complex(column, row), size, rng.choice([1.3, 4]), 0.1)
            painting.fill(other, level * rng.uniform(0.05, 0.55), 1.2)
            painting.rim(other, rng.uniform(0.1, 0.9), rng.uniform(1, 2.5))
            painting.behind(other, rng.uniform(-0.7, 0.3) * (row > centre.imag))
            depth, masks = np.minimum(depth, -other - 2), [other > 0]
    return [_largest_part(depth > 0)] * 8 + masks


def _draped(painting: Painting, centre: complex, radius: float) -> np.ndarray:
    """Paints a tube of gas with its shadow, and gives the depth in a lobe that tapers over it."""
    rng, side = painting.rng, painting.rng.choice([-1, 1])
    tube = radius * rng.uniform(0.7, 1.5)
    middle = centre + tube * complex(-side, 0.5)
    along = np.linspace(0, 1, 40)
    rays = -1j * np.exp(1j * side * np.interp(along, (0, 1), rng.uniform((-1, 1.3), (0.5, 2.2))))
    lobe = np.exp(-(((along - rng.uniform(0.55, 0.8)) / rng.uniform(0.15, 0.4)) ** 2))
    thickness = radius * (rng.uniform(0.15, 0.4) + rng.uniform(0.3, 1.6) * lobe)
    thickness *= np.sin(np.pi * along).clip(0) ** 0.4
    inner = tube * (1 + rng.uniform(0, 0.5) * along**3)
    curve = middle + np.r_[rays * inner, (rays * (inner + thickness))[::-1]]
    gas = painting.shape(middle, tube - 1, 1.05, 0.02)
    rings = ridge(np.sin(gas / rng.uniform(2, 5)), 0.5) * ridge(gas, 0.5 * tube)
    painting.fill(gas, rng.uniform(0.05, 0.2) + rng.uniform(0, 0.3) * rings, 1.5)
    painting.image *= 1 - rng.uniform(0.3, 0.9) * step(
        painting.beams.along - (middle.imag + 0.6 * tube) / len(gas), 0.1
    )
    return tissue.depth_within(curve, gas.shape)


def nodule(painting: Painting) -> list[np.ndarray]:
    """In a gland, and hardly darker or brighter: told by its halo, grain, cysts or calcium."""
    rng, centre = painting.rng, painting.place(0.5)
    radius = rng.uniform(0.06, 0.28) * len(painting.image)
    depth = painting.shape(centre, radius, 1.9, rng.uniform(0.04, 0.25))
    level = painting.level(depth)
    if rng.random() < 0.75:
        level = float(np.clip(level * rng.uniform(0.9, 1.5), 0.25, 0.6))
        host = painting.shape(
            centre + radius * rng.normal(0, 0.6), radius * rng.uniform(1, 1.5) + 15, 4, 0.2
        )
        host = np.maximum(host, depth + 2)
        painting.fill(host, level, 2)
        painting.rim(host, rng.uniform(0, 0.6), 1.5)
    level *= float(np.exp(rng.normal(-0.15, 0.28)))
    inside = level * (1 + rng.uniform(0, 0.2) * painting.field(radius * rng.uniform(0.15, 0.5)))
    if rng.random() < 0.4:
        inside *= 1 - 0.8 * step(
            painting.field(radius * rng.uniform(0.15, 0.7)) - rng.uniform(0.6, 1.7), 0.2
        )
    if rng.random() < 0.3:
        inside += 0.35 * step(painting.field(3) - 2.3, 0.2)
    painting.fill(depth, inside, rng.uniform(1, 3.5))
    if rng.random() < 0.65:
        painting.rim(depth - 1.5, -rng.uniform(0.2, 0.65), rng.uniform(1.2, 2 + radius / 15))
    painting.behind(depth, rng.normal(0, 0.2))
    return [depth > 0]


def capsuled(painting: Painting) -> list[np.ndarray]:
    """A kidney, node, muscle or trunk: a capsule about tissue that may have a core of its own."""
    rng, centre = painting.rng, painting.place()
    radius = rng.uniform(0.1, 0.32) * len(painting.image)
    depth = painting.shape(centre, radius, 2.6, rng.uniform(0.03, 0.22))
    level = max(0.12, painting.level(depth) * float(np.exp(rng.normal(-0.2, 0.35))))
    if rng.random() < 0.3:  # partly in fluid
        painting.fill(
            painting.shape(centre + radius * complex(*rng.normal(0, 0.6, 2)), radius, 2, 0.3),
            0.04,
            2,
        )
    core = step(
        depth - depth.max() * (rng.uniform(0.4, 0.7) + 0.15 * painting.field(radius / 3)), 2
    )
    painting.fill(
        depth, level + core * rng.uniform(-0.1, 0.35) * (rng.random() < 0.6), rng.uniform(1, 3)
    )
    painting.rim(depth, rng.uniform(0.1, 1), rng.uniform(1, 3.5))
    return [depth > 0]


def angular(painting: Painting) -> list[np.ndarray]:
    """A dark lesion with corners and spikes."""
    rng, count = painting.rng, int(painting.rng.integers(6, 22))
    turns = (np.arange(count) + rng.uniform(0, 0.8, count)) * (2 * np.pi / count)
    ring = np.exp(1j * turns + rng.uniform(0.1, 0.27) * rng.normal(size=count))
    ring = ring.real * rng.uniform(0.8, 1.6) + 1j * ring.imag
    curve = painting.place(0.5) + ring * rng.uniform(0.07, 0.22) * len(painting.image)
    depth = tissue.depth_within(curve, painting.image.shape)
    painting.rim(depth + 3, rng.uniform(0, 0.5), rng.uniform(4, 10))
    painting.fill(depth, painting.level(depth) * rng.uniform(0.15, 0.6), rng.uniform(0.8, 2))
    painting.behind(depth, rng.uniform(-0.6, 0.2))
    return [depth > 0]


def _largest_part(mask: np.ndarray) -> np.ndarray:
    _, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    return labels == 1 + np.bincount(labels.ravel(), minlength=2)[1:].argmax()


PAINTERS = {
    painter.__name__: painter for painter in (ovary, bladder, gland, nodule, capsuled, angular)
}
