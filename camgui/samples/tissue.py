"""The ingredients of a simulated scan: beams, speckle, layered tissue and targets.

Brightness runs from 0 to 1 and is log-compressed, as on a scanner, so speckle and shadows add.
"""

from dataclasses import dataclass

import cv2
import numpy as np

KINDS = ("dark", "bright", "walled", "lobed", "mixed")


@dataclass(frozen=True, eq=False)
class Beams:
    """Each pixel's place across and along the beams, from 0 to 1 where the probe sees."""

    across: np.ndarray
    along: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        return (np.abs(self.across - 0.5) <= 0.5) & (np.abs(self.along - 0.5) <= 0.5)

    def convert(self, lines: np.ndarray) -> np.ndarray:
        """Scan conversion of an array with one column a beam."""
        places = self.across * (lines.shape[1] - 1), self.along * (lines.shape[0] - 1)
        return cv2.remap(lines, *places, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)


def pixel_grid(shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """x as a row and y as a column."""
    return np.arange(shape[1], dtype=np.float32)[None], np.arange(shape[0], dtype=np.float32)[
        :, None
    ]


def linear_beams(shape: tuple[int, ...]) -> Beams:
    x, y = pixel_grid(shape)
    return Beams(*np.broadcast_arrays(x / shape[1], y / shape[0]))


def sector_beams(shape: tuple[int, ...], half_angle: float, apex: float, probe: float) -> Beams:
    """A fan from `apex` heights above the image, which starts `probe` heights below its top."""
    x, y = pixel_grid(shape)
    x, y = (x - shape[1] / 2) / shape[0], y / shape[0] + apex
    along = (np.sqrt(x * x + y * y) - apex - probe) / (0.99 - probe)
    return Beams(0.5 + np.arctan2(x, y) / (2 * half_angle), along)


def noise(rng: np.random.Generator, shape: tuple[int, ...], wide: float, tall: float) -> np.ndarray:
    """A smooth random field of about unit deviation, with grains of the given size."""
    coarse = rng.standard_normal((int(shape[0] / tall) + 3, int(shape[1] / wide) + 3), np.float32)
    # Broad grains are drawn small and then stretched, which is much quicker.
    across, down = min(wide, 8), min(tall, 8)
    field = cv2.resize(1.15 * coarse, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC)
    rows, columns = round(shape[0] * down / tall), round(shape[1] * across / wide)
    field = field[int(down) :, int(across) :][: max(rows, 2), : max(columns, 2)]
    return cv2.resize(field, (shape[1], shape[0]))


def speckle(rng: np.random.Generator, beams: Beams, grain: float, stretch: float) -> np.ndarray:
    """The log envelope of a complex Gaussian echo, with about zero mean and unit deviation."""
    real, imaginary = (noise(rng, beams.along.shape, grain * stretch, grain) for _ in range(2))
    return beams.convert(np.log(real * real + imaginary * imaginary + 0.15) - 0.4)


def layers(rng: np.random.Generator, beams: Beams, clutter: float) -> np.ndarray:
    """Tissue about zero: patches at three sizes, thin bright sheets and streaks along the beams."""
    shape = beams.along.shape
    side = shape[0]
    flat = rng.uniform(1, 3.5)
    patches = sum(
        rng.uniform(0.01, 0.06) * noise(rng, shape, flat * side / count, side / count)
        for count in (5, 14, 40)
    )
    sheets = np.exp(-((noise(rng, shape, flat * side / 5, side / 9) / 0.16) ** 2))
    sheets *= np.maximum(noise(rng, shape, side / 6, side / 6), 0) * rng.uniform(0, 0.18)
    streaks = rng.uniform(0, 0.04) * noise(rng, shape, side / 14, side)
    return clutter * beams.convert(patches + sheets + streaks)


def step(depth: np.ndarray, width: float) -> np.ndarray:
    """From 0 to 1 as `depth` passes zero."""
    return 0.5 + 0.5 * np.tanh(depth / width)


def signed_depth(mask: np.ndarray) -> np.ndarray:
    """Each pixel's distance from the mask's edge; negative outside."""
    inside, outside = (
        cv2.distanceTransform(m.view(np.uint8), cv2.DIST_L2, 5) for m in (mask, ~mask)
    )
    return np.where(mask, inside - 0.5, 0.5 - outside).clip(-1e4, 1e4)


def depth_within(curve: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """`signed_depth` of a closed curve, whose points are x + iy."""
    corners = np.rint(16 * np.column_stack([curve.real, curve.imag])).astype(np.int32)
    mask = np.zeros(shape, np.uint8)
    cv2.fillPoly(mask, [corners], 1, shift=4)
    return cv2.blur(signed_depth(mask.view(bool)), (3, 3))


def ridge(depth: np.ndarray, width: float) -> np.ndarray:
    """1 where `depth` is zero, and falling to 0 on both sides."""
    return np.exp(-np.minimum((depth / width) ** 2, 30))


def blob(
    rng: np.random.Generator,
    shape: tuple[int, ...],
    centre: tuple[float, float],
    radius: float,
    lobes: float,
    elongation: float,
) -> np.ndarray:
    """Roughly how many pixels deep each pixel lies in a wavy ellipse; negative outside."""
    x, y = pixel_grid(shape)
    turn = rng.normal(0, 0.8)
    cos, sin, stretch = float(np.cos(turn)), float(np.sin(turn)), float(elongation) ** 0.5
    x, y = x - float(centre[0]), y - float(centre[1])
    u, v = (x * cos + y * sin) / stretch, (y * cos - x * sin) * stretch
    orders = np.arange(2, 12)[:, None]
    heights = lobes * rng.normal(size=orders.shape) / orders ** rng.uniform(0.9, 1.8)
    angles = np.linspace(-np.pi, np.pi, 1024)
    rim = radius * np.exp(
        (heights * np.cos(orders * angles + rng.uniform(0, 7, orders.shape))).sum(0)
    )
    index = ((np.arctan2(v, u) + np.pi) * (1023 / (2 * np.pi))).astype(np.intp)
    return rim.astype(np.float32)[index] - np.sqrt(u * u + v * v)


def contents(rng: np.random.Generator, shape: tuple[int, ...], radius: float) -> np.ndarray:
    """What a complex mass holds, about zero: a solid part, septa, small cysts or mottling."""
    size = radius * rng.uniform(0.5, 1.3)
    field = noise(rng, shape, size, size)
    match rng.integers(4):
        case 0:
            return rng.uniform(0.1, 0.45) * step(field - rng.uniform(0, 1), rng.uniform(0.05, 0.4))
        case 1:
            return rng.uniform(0.1, 0.4) * np.exp(-((field / rng.uniform(0.06, 0.25)) ** 2))
        case 2:
            return rng.uniform(0.1, 0.35) * step(rng.uniform(0.2, 1) - field, 0.1)
    return 0.1 + rng.uniform(0.03, 0.12) * noise(rng, shape, size / 4, size / 7)


def add_target(
    rng: np.random.Generator,
    image: np.ndarray,
    grains: np.ndarray,
    beams: Beams,
    depth: np.ndarray,
    kind: str,
    difficulty: float,
) -> np.ndarray:
    """`image` with a target where `depth` is positive, speckled by `grains`.

    As `difficulty` goes from 0 to 1 the contrast falls, and edges blur, break and cast shadows.
    """
    inside = depth > 0
    shape, radius = image.shape, float(np.sqrt(inside.sum() / np.pi))
    around = float(image[inside].mean())
    clear = 1 - difficulty * rng.uniform(0, 0.85)
    if kind == "bright":
        level = around + clear * rng.uniform(0.22, 0.35)
    elif kind == "walled":
        level = around * rng.uniform(0.4, 1.15)
    else:
        level = around * (1 - clear * rng.uniform(0.6, 0.95))
    filling = level + difficulty * rng.uniform(0, 0.04) * noise(rng, shape, radius, radius)
    if kind == "mixed":
        filling = filling + contents(rng, shape, radius)
    filling = filling + grains * np.clip(filling * 5, 0.15, 1) * (
        1 - difficulty * rng.uniform(0, 0.6)
    )

    patchy = noise(rng, shape, radius * 0.8, radius * 0.8)
    blur = (0.8 + difficulty * rng.uniform(0, 0.07) * radius) * np.exp(0.7 * difficulty * patchy)
    cover = step(depth, 1) if difficulty == 0 else step(depth / blur, 1)
    image = image + cover * (filling - image)

    if kind == "walled" or rng.random() < 0.55 * difficulty:
        thickness = max(1.0, radius * rng.uniform(0.02, 0.08))
        height = rng.uniform(0.2, 0.4) if kind == "walled" else rng.uniform(0.04, 0.25)
        if kind in ("bright", "mixed") and rng.random() < 0.5:
            height = -height  # a dark halo
        whole = np.clip(1 - difficulty * (0.3 + 0.6 * patchy), 0, 1.3)
        image = image + height * whole * np.exp(-((depth / thickness + 0.3) ** 2))

    across, along = beams.across[inside], beams.along[inside]
    half = float(np.ptp(across)) / 2 + 1e-3
    aside = np.abs(beams.across - float(across.min()) - half) / half
    behind = step(beams.along - float(along.mean()), 0.04) * (1 - cover)
    through = rng.uniform(-0.3 * difficulty, 0.25) * step(0.85 - aside, 0.2)
    edges = difficulty * rng.uniform(0, 0.4) * np.exp(-(((aside - 1) / 0.15) ** 2))
    return image * (1 + behind * (through - edges))


def to_bytes(image: np.ndarray) -> np.ndarray:
    return (np.clip(image, 0, 1) * 255 + 0.5).astype(np.uint8)
