import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from camgui import CamguiError
from camgui.outline.model import checked_points, pixel_at
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import smooth
from camgui.outline.shapes.patch import fill
from tests.outline.shapes import disc_mask, outline_of


@given(st.integers(0, 10**6))
def test_fill_takes_the_pixel_centres_inside_a_curve_that_overhangs_the_frame(seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(3, 30, 9) * np.exp(2j * np.pi * np.arange(9) / 9) + (15 + 12j)
    curve = np.column_stack([points.real, points.imag])
    polygon = curve.astype(np.float32)
    expected = [
        [cv2.pointPolygonTest(polygon, (x, y), True) > 0 for x in range(35)] for y in range(25)
    ]
    assert (fill(curve, (25, 35)).in_frame((25, 35)) == expected).all()


def test_a_disc_has_a_contour_without_steps():
    contour = outline_of(disc_mask((80.3, 60.1), 45)).contour
    error = np.linalg.norm(contour - (80.3, 60.1), axis=1) - 45
    assert error.std() < 0.08


def test_smoothing_irons_out_bumps_without_shrinking():
    ys, xs = np.indices((120, 160))
    places = xs - 80 + 1j * (ys - 60)
    bumpy = np.abs(places) < 40 + 2 * np.sin(25 * np.angle(places))
    contour = smooth(outline_of(bumpy).contour, 5)
    assert geometry.roundness(contour) == pytest.approx(4 * np.pi, rel=0.02)
    assert geometry.area(contour) == pytest.approx(bumpy.sum(), rel=0.01)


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
