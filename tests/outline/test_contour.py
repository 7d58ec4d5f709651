import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.measure import points_in_poly

from camgui import CamguiError
from camgui.outline.editing.clicks import obey
from camgui.outline.model import checked_points, pixel_at
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import fit_contour
from camgui.outline.shapes.patch import Patch, fill
from tests.outline.shapes import disc_mask, outline_of

seeds = st.integers(0, 10**6)


def blobs(rng):
    noise = rng.normal(size=rng.integers(8, 60, 2))
    return ndimage.gaussian_filter(noise, rng.uniform(0, 5)) > 0


def is_one_solid_part(mask):
    solid = ndimage.binary_fill_holes(mask, np.ones((3, 3)))
    return ndimage.label(mask)[1] == 1 and (solid == mask).all()


@given(seeds)
def test_fill_takes_the_pixel_centres_inside_a_curve_that_overhangs_the_frame(seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(3, 30, 9) * np.exp(2j * np.pi * np.arange(9) / 9) + (15 + 12j)
    curve = np.column_stack([points.real, points.imag])
    centres = np.indices((25, 35))[::-1].reshape(2, -1).T
    expected = points_in_poly(centres, curve).reshape(25, 35)
    assert (fill(curve, (25, 35)).in_frame((25, 35)) == expected).all()


@given(seeds)
def test_a_contour_encloses_exactly_its_mask(seed):
    mask = blobs(np.random.default_rng(seed))
    mask[3, 3] = True
    mask = obey(mask, [(3, 3)])
    assert (outline_of(mask).mask == mask).all()


@given(seeds, st.sampled_from([0, 1, 4]))
def test_any_mask_ends_as_one_solid_part_that_obeys_the_clicks(seed, smoothing):
    rng = np.random.default_rng(seed)
    mask = blobs(rng)
    clicks = rng.permutation(np.indices(mask.shape)[::-1].reshape(2, -1).T)[: rng.integers(1, 10)]
    include, exclude = np.split(clicks, [rng.integers(1, len(clicks) + 1)])
    contour = fit_contour(Patch(mask), mask.shape, include, exclude, smoothing)
    result = fill(contour, mask.shape).in_frame(mask.shape)
    assert result[include[:, 1], include[:, 0]].all()
    assert not result[exclude[:, 1], exclude[:, 0]].any()
    assert is_one_solid_part(result)


def test_a_disc_has_a_contour_without_steps():
    contour = outline_of(disc_mask((80.3, 60.1), 45)).contour
    error = np.linalg.norm(contour - (80.3, 60.1), axis=1) - 45
    assert error.std() < 0.08


def test_smoothing_irons_out_bumps_without_shrinking():
    ys, xs = np.indices((120, 160))
    places = xs - 80 + 1j * (ys - 60)
    bumpy = np.abs(places) < 40 + 2 * np.sin(25 * np.angle(places))
    contour = fit_contour(Patch(bumpy), bumpy.shape, smoothing=5)
    assert geometry.roundness(contour) == pytest.approx(4 * np.pi, rel=0.02)
    assert geometry.area(contour) == pytest.approx(bumpy.sum(), rel=0.01)


def test_distant_includes_are_joined_and_unclicked_parts_dropped():
    left, right, other = disc_mask((30, 40), 15), disc_mask((120, 40), 20), disc_mask((80, 95), 22)
    result = obey(left | right | other, [(30, 40), (120, 40)])
    assert result[left | right].all() and not result[other].any()
    assert is_one_solid_part(result)


def test_an_exclude_inside_cuts_through_to_the_nearest_border():
    mask = disc_mask((80, 60), 40)
    result = obey(mask, [(70, 60)], [(105, 60)])
    assert not result[60, 105:].any()
    assert result[:, :95][mask[:, :95]].all()


def test_opposite_clicks_on_neighbouring_pixels_both_hold():
    result = obey(disc_mask((80, 60), 40), [(81, 60)], [(80, 60)])
    assert result[60, 81] and not result[60, 80] and is_one_solid_part(result)


def test_an_outline_is_never_the_whole_frame():
    assert not obey(np.ones((20, 30), bool), [(0, 0)]).all()


def test_clicks_that_cannot_hold_are_refused():
    mask = disc_mask((80, 60), 40)
    with pytest.raises(CamguiError, match="both"):
        obey(mask, [(80, 60)], [(80.2, 60)])
    with pytest.raises(CamguiError, match="hem"):
        obey(mask, [(80, 60), (60, 60)], [(79, 60), (81, 60), (80, 59), (80, 61)])


def test_a_pixel_reaches_half_a_unit_each_side_of_its_centre():
    assert [pixel_at((x, 0))[0] for x in (-0.5, 0.49, 0.5, 1.49, 2.5)] == [0, 0, 1, 1, 3]
    assert checked_points([(-0.5, 9.49)], (10, 20)) == ((-0.5, 9.49),)
    for point in [(-0.51, 0), (19.5, 0), (0, 9.5), (np.nan, 0)]:
        with pytest.raises(CamguiError, match="outside the 20x10 image"):
            checked_points([point], (10, 20))


@pytest.mark.parametrize("side", [1, 2, 3, 5])
def test_a_tiny_mask_keeps_its_area_to_within_a_pixel(side):
    contour = outline_of(np.ones((side, side), bool)).contour
    assert geometry.area(contour) == pytest.approx(side**2, abs=0.9)
