import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ellipe

import camgui
from camgui.study.calibration import Scale
from tests.outline.shapes import disc, disc_mask, ellipse_mask, outline_of


@given(st.integers(0, 10**6), st.sampled_from([(1.0, 1.0), (0.2, 0.3), (0.5, 0.25)]))
def test_measures_of_ellipses_on_square_and_oblong_pixels(seed, spacing):
    rng = np.random.default_rng(seed)
    minor, major = np.sort(rng.uniform(40, 90, 2)) * max(spacing)
    mask = ellipse_mask((400, 400), rng.uniform(199, 201, 2), (major, minor), seed, spacing)
    result = camgui.measure(outline_of(mask), mm_per_pixel=spacing)
    circumference = 4 * major * ellipe(1 - (minor / major) ** 2)
    assert result.unit == "mm"
    assert result.area == pytest.approx(np.pi * major * minor, rel=0.005)
    assert result.perimeter == pytest.approx(circumference, rel=0.005)
    assert result.ellipse_circumference == pytest.approx(circumference, rel=0.003)
    assert result.longest_diameter == pytest.approx(2 * major, rel=0.01)
    assert result.perpendicular_diameter == pytest.approx(2 * minor, rel=0.02)
    assert result.ellipse[2:4] == pytest.approx((2 * major, 2 * minor), rel=0.005)


@pytest.mark.parametrize("radius", [10, 25, 50])
def test_a_disc_scores_four_pi_and_beats_a_square(radius):
    square = np.zeros((120, 160), bool)
    square[5 : 5 + 2 * radius, 5 : 5 + 2 * radius] = True
    score = camgui.measure(disc((80, 60), radius)).roundness
    assert score == pytest.approx(4 * np.pi, rel=0.03)
    assert camgui.measure(outline_of(square)).roundness > 1.15 * score


def test_the_perpendicular_diameter_stays_inside_the_outline():
    bent = ellipse_mask((120, 160), (80, 90), (60, 60)) & ~ellipse_mask(
        (120, 160), (80, 90), (45, 45)
    )
    bent[80:] = False
    assert camgui.measure(outline_of(bent)).perpendicular_diameter < 35


def test_mean_brightness_is_over_the_mask_at_the_files_depth():
    pixels = np.random.default_rng(0).integers(0, 65535, (120, 160), np.uint16)
    outline = disc((80, 60), 20)
    result = camgui.measure(outline, pixels)
    assert result.mean_brightness == pytest.approx(pixels[outline.mask].mean())
    assert (result.unit, result.mm_per_pixel) == ("px", None)
    with pytest.raises(camgui.CamguiError, match="another size"):
        camgui.measure(outline, pixels[:100])


@given(st.integers(0, 10**6), st.sampled_from([(1.0, 1.0), (0.2, 0.3), (0.5, 0.25)]))
def test_the_volume_of_a_tilted_spheroid(seed, spacing):
    rng = np.random.default_rng(seed)
    minor, major = np.sort(rng.uniform(25, 90, 2)) * max(spacing)
    mask = ellipse_mask((400, 400), rng.uniform(199, 201, 2), (major, minor), seed, spacing)
    volume = camgui.measure(outline_of(mask), mm_per_pixel=spacing).volume
    assert volume == pytest.approx(4 / 3 * np.pi * major * minor**2, rel=0.01)


def test_holes_are_taken_away_and_separate_parts_are_added():
    ring = disc_mask((60, 60), 50) & ~disc_mask((60, 60), 25)
    for mask, radii in ((ring, [50, -25]), (ring | disc_mask((135, 60), 15), [50, -25, 15])):
        result, radii = camgui.measure(outline_of(mask), mask * 7), np.array(radii)
        assert result.area == pytest.approx(mask.sum(), rel=0.005)
        assert result.perimeter == pytest.approx(2 * np.pi * abs(radii).sum(), rel=0.01)
        assert result.volume == pytest.approx(4 / 3 * np.pi * (radii**3).sum(), rel=0.01)
        assert result.longest_diameter == pytest.approx(100, rel=0.01)
        assert result.mean_brightness == 7


def test_with_only_an_aspect_ratio_a_disc_on_the_screen_measures_as_one():
    mask = ellipse_mask((120, 160), (80, 60), (40, 40), spacing=(1, 2))
    result = camgui.measure(
        outline_of(mask), camgui.Scan.from_arrays([mask], scale=Scale(aspect=2))
    )
    assert result.perpendicular_diameter == pytest.approx(result.longest_diameter, rel=0.03)
    assert result.roundness == pytest.approx(4 * np.pi, rel=0.02)


def test_colour_pixels_give_their_brightness_without_their_alpha():
    rgba = np.full((120, 160, 4), (100, 100, 100, 255), np.uint8)
    assert camgui.measure(disc((80, 60), 20), rgba).mean_brightness == pytest.approx(100)
    with pytest.raises(camgui.CamguiError, match="outline_of"):
        camgui.measure(disc_mask((80, 60), 20))
