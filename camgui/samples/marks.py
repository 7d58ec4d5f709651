"""What a scanner draws over and around its picture: calipers, text and a grey bar."""

import functools

import numpy as np
from PIL import Image, ImageDraw, ImageFont

_WORDS = ("GAIN 54", "7.5 MHz", "MI 0.9", "D 4.31 cm", "TIS 0.2", "FR 28", "LT", "RT TRV", "DR 65")


def add_calipers(rng: np.random.Generator, pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Crosses at the ends of one or two of the mask's diameters, often joined by dots."""
    picture = Image.fromarray(pixels)
    pen = ImageDraw.Draw(picture)
    points = np.argwhere(mask)[:, ::-1]
    arm, ink = max(2, round(len(pixels) * rng.uniform(0.007, 0.016))), int(rng.integers(170, 256))
    turn, dotted = rng.uniform(0, np.pi), rng.random() < 0.5
    for angle in (turn, turn + np.pi / 2)[: rng.integers(1, 3)]:
        reach = points @ (np.cos(angle), np.sin(angle))
        ends = points[[reach.argmin(), reach.argmax()]]
        for x, y in ends.tolist():
            pen.line((x - arm, y, x + arm, y), ink)
            pen.line((x, y - arm, x, y + arm), ink)
        if dotted:
            dots = np.linspace(ends[0], ends[1], int(np.ptp(reach) / (arm + 1)) + 2)
            pen.point(dots.ravel().tolist(), ink)
    return np.array(picture)


def add_text(rng: np.random.Generator, pixels: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A scanner's label at each (x, y) of `places`."""
    picture = Image.fromarray(pixels)
    size, ink = max(7, len(pixels) // 36), int(rng.integers(170, 256))
    for x, y in places.astype(int).tolist():
        picture.paste(ink, (x, y), _lettering(_WORDS[rng.integers(len(_WORDS))], size))
    return np.array(picture)


def on_screen(
    rng: np.random.Generator, pixels: np.ndarray, mask: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The picture and its mask within black margins that hold a banner, a grey bar and text."""
    height, width = pixels.shape
    top, bottom = (rng.uniform(0.08, 0.25, 2) * height).astype(int)
    left, right = (rng.uniform(0.15, 0.35, 2) * width).astype(int)
    margins = ((top, bottom), (left, right))
    screen = np.pad(pixels, margins)
    screen[: top * 2 // 3] = rng.integers(0, 90)
    screen[top : top + height // 2, left // 4 : left // 2] = np.linspace(255, 0, height // 2)[
        :, None
    ]
    column = [(left + width + 4, top + row * height / 14) for row in range(7)]
    banner = [(left + place * width / 3, top / 6) for place in range(3)]
    return add_text(rng, screen, np.array(column + banner)), np.pad(mask, margins)


@functools.cache
def _lettering(text: str, size: int) -> Image.Image:
    stencil = Image.new("L", (size * len(text), 2 * size))
    ImageDraw.Draw(stencil).text((0, 0), text, 255, ImageFont.load_default(size))
    return stencil
