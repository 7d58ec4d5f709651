"""Pictures plain enough for any method."""

from dataclasses import replace

import numpy as np

from camgui.io.scan import Scan
from camgui.study.calibration import Region, Scale
from tests.outline.shapes import disc_mask, ellipse_mask

SHAPE = (200, 300)
QUARTER_MM = Scale((Region(0, 0, 299, 199, (0.25, 0.25)),), "regions")
ACROSS_LEFT, ACROSS_RIGHT = [(50, 100), (110, 100)], [(190, 100), (250, 100)]
FOLLICLES = [((60, 60), 14), ((98, 60), 22), ((200, 130), 18)]  # the first two nearly touch
APEX, HINGES = (150, 32), [(112, 160), (188, 160)]
WALL_TO_WALL = [(117, 96), (183, 96)]  # on the first frame


def picture(dark, seed=0):
    noise = np.random.default_rng(seed).normal(0, 8, SHAPE)
    return (np.where(dark, 60, 140) + noise).astype(np.uint8)


def two_discs(shift=0, seed=0):
    """Dark discs of radius 30 at (80 + shift, 100) and (220, 100)."""
    return picture(disc_mask((80 + shift, 100), 30, SHAPE) | disc_mask((220, 100), 30, SHAPE), seed)


def drifting_discs(count=8):
    frames = [two_discs(2 * index, index) for index in range(count)]
    return Scan.from_arrays(frames, frame_times=np.arange(count) * 0.04)


def nested():
    """A disc of radius 18 inside one of 60, about (150, 100)."""
    inner, outer = (disc_mask((150, 100), radius, SHAPE) for radius in (18, 60))
    levels = np.select([inner, outer], [25, 95], 170)
    return (levels + np.random.default_rng(0).normal(0, 6, SHAPE)).clip(0).astype(np.uint8)


def ovary():
    return picture(np.any([disc_mask(*follicle, SHAPE) for follicle in FOLLICLES], axis=0))


def across(centre, radius):
    return [(centre[0] - radius, centre[1]), (centre[0] + radius, centre[1])]


def oval(semi_axes, seed=0):
    return picture(ellipse_mask(SHAPE, (150, 100), semi_axes), seed)


def walled(semi_axes, seed=0):
    """A skull or an abdomen: a bright wall, with these as the semi-axes of its outer edge."""
    outer, inner = (ellipse_mask(SHAPE, (150, 100), np.subtract(semi_axes, by)) for by in (0, 5))
    levels = np.select([inner, outer], [60, 220], 90)
    return (levels + np.random.default_rng(seed).normal(0, 8, SHAPE)).clip(0, 255).astype(np.uint8)


def beat(seed=0):
    """Twelve frames of half an ellipse, widest on frame 1 and narrowest on frame 5."""
    widths = [38, 41, 38, 33, 29, 26, 29, 32, 34, 35, 36, 36]
    above = np.arange(SHAPE[0])[:, None] <= 160
    masks = [ellipse_mask(SHAPE, (150, 160), (width, 128)) & above for width in widths]
    return [picture(mask, index) for index, mask in enumerate(masks, 12 * seed)]


def heart():
    return Scan.from_arrays(beat(), scale=QUARTER_MM, frame_times=np.arange(12) * 0.07)


def ball():
    """Slices 1 mm apart through a ball of radius 7.5 mm."""
    radii = [4 * np.sqrt(max(7.5**2 - (z - 10) ** 2, 1e-6)) for z in range(21)]
    slices = [picture(disc_mask((150, 100), radius, SHAPE), z) for z, radius in enumerate(radii)]
    return replace(Scan.from_arrays(slices, scale=QUARTER_MM), axis="slice", slice_spacing=1.0)


def measured(pixels):
    return Scan.from_arrays([pixels], scale=QUARTER_MM)
