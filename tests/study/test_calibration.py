from types import SimpleNamespace

import numpy as np
import pytest

import camgui
from camgui.study.calibration import Calibration, Region, Scale
from camgui.study.manual_scale import (
    NeedsPane,
    checked_calibration,
    doubtful_length,
    two_point_calibration,
    typed_calibration,
)
from camgui.study.measure import measure_distance
from tests.outline.shapes import disc, ellipse_mask, outline_of

LEFT = Region(0, 10, 79, 119, (0.1, 0.1))
RIGHT = Region(80, 10, 159, 119, (0.2, 0.2))
DOPPLER = Region(0, 100, 159, 119, None, "the Doppler strip")
PANES = Scale((LEFT, RIGHT, DOPPLER), "the file's regions")


def measured(outline, scale, calibration=None):
    scan = SimpleNamespace(scale=scale, frame=lambda index: np.zeros(outline.shape))
    return camgui.measure(outline, scan, calibration=calibration)


def test_each_pane_has_its_own_scale():
    left, right = (measured(disc((x, 50), 20), PANES) for x in (40, 120))
    assert right.area == pytest.approx(4 * left.area)
    assert (left.unit, left.scale_note) == ("mm", "the file's regions")


@pytest.mark.parametrize(
    ("centre", "reason"),
    [((70, 50), "different scales"), ((40, 85), "Doppler strip"), ((40, 25), "leaves")],
)
def test_an_outline_that_the_scale_does_not_cover_is_in_pixels(centre, reason):
    result = measured(disc(centre, 20), PANES)
    assert result.unit == "px" and reason in result.scale_note
    assert result.area == pytest.approx(np.pi * 400, rel=0.02)


def test_an_inset_wholly_inside_an_outline_counts():
    scale = Scale((LEFT, Region(38, 48, 42, 52, (0.05, 0.05))))
    assert measured(disc((40, 50), 20), scale).unit == "px"


def test_a_region_holds_its_last_pixel_and_no_more():
    assert PANES.at(79.49, 50).mm_per_pixel == (0.1, 0.1)
    assert PANES.at(79.5, 50).mm_per_pixel == (0.2, 0.2)


def test_a_caliper_keeps_dx_and_dy_apart_and_checks_its_whole_length():
    scale = Scale((Region(0, 0, 159, 119, (0.1, 0.3)), Region(70, 0, 72, 119, None)))
    assert measure_distance((10, 10), (50, 10), scale)[0] == pytest.approx(4)
    assert measure_distance((10, 10), (10, 50), scale)[0] == pytest.approx(12)
    distance, spacing = measure_distance((10, 10), (110, 10), scale)
    assert (distance, spacing.unit) == (100, "px")


def test_a_doubtful_scale_counts_only_once_confirmed():
    scale, outline = Scale((LEFT,), "regions", "the image was resized"), disc((40, 50), 20)
    assert scale.doubtful and measured(outline, scale).scale_note == "the image was resized"
    confirmed = measured(outline, scale, Calibration())
    assert confirmed.mm_per_pixel == (0.1, 0.1) and "confirmed" in confirmed.scale_note


def test_an_aspect_ratio_gives_shape_but_no_size():
    outline = outline_of(ellipse_mask((120, 160), (80, 60), (50, 25)))
    result = measured(outline, Scale(aspect=2))
    assert result.unit == "px" and "pixel widths" in result.scale_note
    assert result.longest_diameter == pytest.approx(100, rel=0.03)
    assert result.perpendicular_diameter == pytest.approx(100, rel=0.03)
    assert two_point_calibration((0, 0), (0, 50), 10, Scale(aspect=2)).mm_per_pixel == (0.1, 0.2)
    assert typed_calibration(0.1, None, Scale(aspect=2)).mm_per_pixel == (0.1, 0.2)


@pytest.mark.parametrize("scale", [Scale((LEFT, DOPPLER)), Scale((DOPPLER,), reason="no tissue")])
def test_manual_calibration_replaces_the_scale_but_not_in_a_strip(scale):
    assert measured(disc((40, 50), 20), scale, typed_calibration(1)).mm_per_pixel == (1, 1)
    assert measured(disc((40, 85), 20), scale, typed_calibration(1)).unit == "px"
    with pytest.raises(camgui.CamguiError, match="Doppler"):
        two_point_calibration((10, 101), (10, 115), 10, scale)


def test_manual_calibration_holds_in_its_own_pane_alone():
    by_points = two_point_calibration((10, 20), (10, 70), 25, PANES)
    typed = typed_calibration(0.5, None, PANES, ((2, 12), (85, 95)))
    for calibration in (by_points, typed):
        sizes = [PANES.at(x, 50, calibration).mm_per_pixel for x in (40, 120)]
        assert sizes == [(0.5, 0.5), (0.2, 0.2)]
        assert [pane.mm_per_pixel for pane in PANES.panes((120, 160), calibration)] == sizes
    assert PANES.at(120, 50, typed_calibration(0.5)).unit == "px"
    with pytest.raises(NeedsPane):
        typed_calibration(0.5, None, PANES)
    with pytest.raises(NeedsPane):
        two_point_calibration((10, 20), (100, 20), 25, PANES)


def test_a_resized_file_with_a_strip_needs_its_pane_marked():
    scale = Scale((LEFT, DOPPLER), "regions", "the image was resized")
    with pytest.raises(NeedsPane):
        two_point_calibration((10, 20), (10, 40), 10, scale)
    calibration = two_point_calibration((10, 20), (10, 40), 10, scale, ((60, 49), (0, 0)))
    assert [scale.at(20, y, calibration).unit for y in (49, 50)] == ["mm", "px"]


def test_no_calibration_suits_frames_that_differ_in_scale():
    with pytest.raises(camgui.CamguiError, match="frames have different scales"):
        typed_calibration(1, 1, Scale(reason="they differ", varies=True))


@pytest.mark.parametrize("size", [0, -1, np.nan, np.inf])
def test_a_senseless_calibration_is_refused(size):
    with pytest.raises(camgui.CamguiError, match="positive"):
        typed_calibration(size)


def test_a_doubtful_scale_is_settled_by_the_depth_marks():
    scale, marks = Scale((LEFT,), "regions", "the image was resized"), ((90, 10), (90, 110))
    assert doubtful_length(*marks, scale) == pytest.approx(10)
    agreed, halved = (checked_calibration(*marks, mm, scale) for mm in (10.1, 20))
    assert scale.at(40, 50, agreed).mm_per_pixel == (0.1, 0.1) and "checked" in agreed.source
    assert scale.at(40, 50, halved).mm_per_pixel == (0.2, 0.2)
    with pytest.raises(camgui.CamguiError, match="too close"):
        checked_calibration((90, 10), (90, 12), 0.3, scale)
