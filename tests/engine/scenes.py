"""Scenes whose true jigsaw is known, for tests and benchmarks."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from camgui.samples.polygons import unit_noise

WORDS = (
    "The quick brown fox jumps over the lazy dog, 0123456789, and five WIZARDS box quickly. " * 5
)


def as_bytes(levels):
    return np.clip(np.rint(levels), 0, 255).astype(np.uint8)


def text(seed, size=16):
    """Print of contrast 115 in noise of deviation 4, and where its ink is."""
    page = Image.new("L", (256, 256))
    lines = "\n".join(WORDS[seed % 50 + 30 * line :][:30] for line in range(11))
    ImageDraw.Draw(page).text((7 + seed % 8, 9), lines, 255, ImageFont.load_default(size))
    cover = np.array(page) / 255
    return as_bytes(185 - 115 * cover + 4 * unit_noise(seed)), cover >= 0.5


def disc_on_ramp(seed, deviation):
    """A disc 30 levels above a ramp that climbs 100 across the picture, in any direction."""
    y, x = np.mgrid[-128:128, -128:128]
    cover = np.clip(50.5 - np.hypot(x + 8, y - 5), 0, 1)
    ramp = 110 + 0.4 * (x * math.cos(seed) + y * math.sin(seed))
    return as_bytes(ramp + 30 * cover + deviation * unit_noise(seed)), (cover > 0.5).astype(int)


def through_jpeg(levels, quality):
    file = io.BytesIO()
    Image.fromarray(as_bytes(levels)).save(file, "JPEG", quality=quality)
    return np.array(Image.open(file))
