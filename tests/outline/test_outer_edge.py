import cv2
import numpy as np
import pytest

import camgui
from camgui.outline.editing.apply import on_outer_edge
from tests.outline.shapes import ellipse_mask


def ellipse(grown):
    return ellipse_mask((300, 400), (200, 150), (130 + grown, 100 + grown), 0.3)


@pytest.fixture(scope="module")
def skull():
    """Bone 8 pixels thick, which fades at the front and back."""
    bone = (ellipse(0) & ~ellipse(-8)) * np.clip(np.abs(np.arange(300) - 150) / 60, 0, 1)[:, None]
    noise = np.random.default_rng(0).normal(0, 25, bone.shape)
    return cv2.GaussianBlur(50 + 170 * bone + noise, (0, 0), 1.2)


@pytest.mark.parametrize("grown", [-8, -4, 0, 4])
def test_the_ellipse_lies_on_the_outer_edge_wherever_the_region_ended(skull, grown):
    found = on_outer_edge(skull, camgui.outline_of(ellipse(grown))).ellipse
    assert (found.major, found.minor) == pytest.approx((260, 200), abs=4)


def test_with_nothing_to_see_it_is_the_outline_s_own_ellipse():
    found = on_outer_edge(np.zeros((300, 400)), camgui.outline_of(ellipse(0))).ellipse
    assert (found.major, found.minor) == pytest.approx((260, 200), abs=0.5)


def test_a_dark_target_with_no_wall_keeps_its_size():
    pixels = np.where(ellipse(0), 40, 150) + np.random.default_rng(0).normal(0, 15, (300, 400))
    found = on_outer_edge(pixels, camgui.outline_of(ellipse(0))).ellipse
    assert (found.major, found.minor) == pytest.approx((260, 200), abs=1.5)
