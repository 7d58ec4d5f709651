"""Wrong millimetres, as reported against other viewers. tests/ui/files has the window's faults."""

import pytest

from camgui import measure, read_scan
from tests.io.made import box, dicom, region


@pytest.fixture
def panes(tmp_path):
    regions = [
        region(0, 0, 49, 39, cm=0.01),
        region(50, 0, 99, 39, cm=0.02),
        region(0, 40, 99, 59, cm=0.5, layout=3, data=3, units=(4, 7)),
    ]
    return read_scan(dicom(tmp_path / "panes", regions=regions))


def test_two_panes_each_keep_their_own_scale(panes):
    assert measure(box(10, 10, 19, 19), panes).area == pytest.approx(1)
    assert measure(box(60, 10, 69, 19), panes).area == pytest.approx(4)


@pytest.mark.parametrize(
    ("outline", "reason"),
    [(box(41, 10, 50, 19), "different scales"), (box(10, 31, 19, 40), "Doppler strip")],
)
def test_one_row_or_column_outside_its_pane_leaves_an_outline_in_pixels(panes, outline, reason):
    result = measure(outline, panes)
    assert (result.unit, result.area) == ("px", pytest.approx(100))
    assert reason in result.scale_note


@pytest.mark.parametrize(
    "header",
    [{"PixelSpacing": [0.5, 0.1]}, {"regions": [region(0, 0, 99, 59, cm=-0.01, cm_y=0.05)]}],
)
def test_row_and_column_spacing_are_not_swapped(tmp_path, header):
    scan = read_scan(dicom(tmp_path / "a", **header))
    assert scan.mm_per_pixel(5, 5) == pytest.approx((0.1, 0.5))
    assert measure(box(10, 10, 49, 11), scan).perimeter == pytest.approx(2 * (4 + 1))


def test_a_zoom_change_within_a_series(tmp_path):
    paths = [dicom(tmp_path / f"{cm}", regions=[region(0, 0, 99, 59, cm)]) for cm in (0.01, 0.03)]
    areas = [measure(box(10, 10, 19, 19), read_scan(path)).area for path in paths]
    assert areas == pytest.approx([1, 9])


@pytest.mark.parametrize(
    "header",
    [
        {"PixelAspectRatio": [4, 3]},
        {"PixelSpacing": [0, 0]},
        {"regions": [region(0, 0, 99, 59, cm=0.0)]},
        {"regions": [region(0, 0, 99, 59, units=(0, 0))], "PixelSpacing": [1, 1]},
        {"regions": [region(0, 0, 101, 59)]},
    ],
)
def test_headers_that_justify_no_scale(tmp_path, header):
    scan = read_scan(dicom(tmp_path / "a", **header))
    assert scan.mm_per_pixel(5, 5) is None
    assert scan.scale.reason
