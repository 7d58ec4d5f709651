import numpy as np
import pytest

from camgui.io.scan import Scan
from tests.outline.shapes import disc_mask

SHAPE = (200, 300)


def two_discs(shift=0, seed=0):
    """Dark discs of radius 30 at (80 + shift, 100) and (220, 100)."""
    dark = disc_mask((80 + shift, 100), 30, SHAPE) | disc_mask((220, 100), 30, SHAPE)
    noise = np.random.default_rng(seed).normal(0, 8, SHAPE)
    return (np.where(dark, 60, 140) + noise).astype(np.uint8)


def drifting_discs(count=8):
    frames = [two_discs(2 * index, index) for index in range(count)]
    return Scan.from_arrays(frames, frame_times=np.arange(count) * 0.04)


def listed(mode):
    rows = map(mode.table.topLevelItem, range(mode.table.topLevelItemCount()))
    return [(row.text(0), row.text(1)) for row in rows]


@pytest.fixture
def mode(user):
    user.open(two_discs(), "Contour")
    return user.window.modes.all["Contour"]
