import numpy as np
import pytest
from scipy import ndimage

from camgui.samples.speckle import beating_cavity, sample_scan, speckle_phantom


def test_a_seed_fixes_the_phantom():
    first, again, other = (speckle_phantom(seed, calipers=True, screen=True) for seed in (1, 1, 2))
    assert np.array_equal(first.pixels, again.pixels)
    assert first.pixels.shape == first.mask.shape
    assert not np.array_equal(first.pixels, other.pixels)


@pytest.mark.parametrize(("kind", "sign"), [("dark", -1), ("lobed", -1), ("bright", 1)])
def test_the_mask_marks_the_target(kind, sign):
    phantom = speckle_phantom(0, kind)
    rim = ndimage.binary_dilation(phantom.mask, iterations=8) & ~phantom.mask
    assert sign * (phantom.pixels[phantom.mask].mean() - phantom.pixels[rim].mean()) > 30
    assert phantom.mask[phantom.click[::-1]]


def test_the_sample_has_four_separate_lesions():
    assert ndimage.label(np.any(sample_scan().masks, 0))[1] == 4


def test_the_cavity_halves_and_refills():
    areas = [frame.mask.sum() for frame in beating_cavity(frames=9, period=8)]
    assert areas[4] / areas[0] == pytest.approx(0.5, abs=0.03)
    assert areas[8] == pytest.approx(areas[0], rel=0.01)
