import numpy as np
from scipy import ndimage

from camgui.outline.guided.convolution import convolve
from camgui.outline.guided.network import WEIGHTS, forward, shipped
from camgui.outline.guided.polar import ANGLES, RINGS, Belief, View, coverage
from camgui.outline.guided.pyramid import build_pyramid
from camgui.outline.guided.question import CHANNELS


def test_convolution_equals_the_obvious_one():
    rng = np.random.default_rng(0)
    x, kernel, bias = (rng.normal(size=s).astype("f4") for s in ((16, 6, 5), (3, 3, 5, 24), 24))
    padded = np.pad(np.pad(x, ((1, 1), (0, 0), (0, 0)), "wrap"), ((0, 0), (1, 1), (0, 0)))
    slow = sum(padded[a : a + 16, r : r + 6] @ kernel[a, r] for a in range(3) for r in range(3))
    fast = convolve(x, kernel, bias)
    np.testing.assert_allclose(fast, np.maximum(slow + bias, 0), atol=1e-5)


def test_turning_the_input_turns_the_answer():
    x = np.random.default_rng(0).normal(size=(ANGLES, RINGS, CHANNELS)).astype("f4")
    turned = forward(shipped(), np.roll(x, 16, 0))
    np.testing.assert_allclose(turned, np.roll(forward(shipped(), x), 16, 0), atol=1e-3)


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 2_000_000


def test_a_view_samples_the_right_place_at_every_level():
    ramp = np.add.outer(2 * np.arange(1200.0), np.arange(1600.0))
    pyramid = build_pyramid(ramp, (100, 60, 1500, 1100))
    view = View(800.3, 590.6, 3, 400)
    brightness, _, visible = view.look(pyramid)
    x, y = view.points()
    slope, offset = np.polyfit(brightness[:, :20].ravel(), (x + 2 * y)[:, :20].ravel(), 1)
    np.testing.assert_allclose(slope * brightness + offset, x + 2 * y, atol=0.1)
    assert visible.all()


def test_a_mask_survives_the_trip_to_a_polar_grid_and_back():
    y, x = np.mgrid[:200, :240]
    mask = np.hypot((x - 130) / 1.5, y - 90) < 40
    view = View(115, 100, 8, 130)
    belief = Belief(view, coverage(mask, view) - 0.5)
    assert np.mean((belief.at(x, y) > 0) != mask) < 0.004
    np.testing.assert_allclose(belief.disc(), (*ndimage.center_of_mass(mask)[::-1], 49), atol=0.7)
