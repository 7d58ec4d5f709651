import numpy as np
import pytest
import tifffile
from PIL import Image

from camgui import read_scan
from camgui.io.read.pictures import upright
from tests.io.made import SHAPE, noise

pytestmark = pytest.mark.filterwarnings("ignore")


def written(folder, pixels, kind, resolution=None, **metadata):
    path = folder / "a.tif"
    options = {kind: True} if kind else {}
    tifffile.imwrite(
        path, pixels, photometric="minisblack", resolution=resolution, metadata=metadata, **options
    )
    return read_scan(path)


@pytest.mark.parametrize(
    ("units", "resolution", "mm"),
    [
        ({"unit": "mm"}, (10, 5), (0.1, 0.2)),
        ({"unit": "cm"}, (100, 50), (0.1, 0.2)),
        ({"unit": "micron"}, (2, 2), (0.0005, 0.0005)),
        ({"unit": r"\u00B5m", "yunit": "mm"}, (2, 2), (0.0005, 0.5)),
        ({"unit": "inch"}, (127, 127), (0.2, 0.2)),
        ({"unit": "inch"}, (300, 300), None),
        ({"unit": "pixel"}, (10, 5), None),
        ({}, (10, 5), None),
    ],
)
def test_imagej_calibration(tmp_path, units, resolution, mm):
    scan = written(tmp_path, noise(), "imagej", resolution, **units)
    assert scan.mm_per_pixel(5, 5) == (mm and pytest.approx(mm))


def test_ome_calibration_and_times(tmp_path):
    sizes = {"PhysicalSizeX": 100, "PhysicalSizeY": 0.2, "PhysicalSizeYUnit": "mm"}
    frames = noise((3, *SHAPE))
    scan = written(tmp_path, frames, "ome", axes="ZYX", PhysicalSizeZ=500, **sizes)
    assert scan.mm_per_pixel(5, 5) == pytest.approx((0.1, 0.2))
    assert (scan.axis, scan.slice_spacing, scan.frame_times) == ("slice", 0.5, None)
    scan = written(tmp_path, frames, "ome", axes="TYX", TimeIncrement=40, TimeIncrementUnit="ms")
    assert scan.frame_times == pytest.approx([0, 0.04, 0.08])
    scan = written(tmp_path, frames, "ome", axes="TYX", Plane={"DeltaT": [5, 5.5, 7]})
    assert scan.frame_times == pytest.approx([0, 0.5, 2])


@pytest.mark.parametrize(
    ("kind", "axes"), [("imagej", "TC"), ("ome", "TC"), ("ome", "CT"), ("", "CT")]
)
def test_channels_are_colours_and_not_times(tmp_path, kind, axes):
    planes = noise((2, 3, *SHAPE))
    stored = planes if axes == "TC" else planes.swapaxes(0, 1)
    scan = written(tmp_path, stored, kind, axes=f"{axes}YX", finterval=2, TimeIncrement=2)
    assert (len(scan), scan.channels, scan.frame_times) == (2, 3, (0, 2) if kind else None)
    assert np.array_equal(scan.picture(1), np.dstack(planes[1]))
    assert "3 channels" in scan.notices[0]


def test_slices_are_not_times(tmp_path):
    planes, told = (
        noise((2, 3, *SHAPE)),
        {"finterval": 500, "tunit": "ms", "spacing": 2, "unit": "mm"},
    )
    scan = written(tmp_path, planes[0], "imagej", (5, 5), axes="ZYX", **told)
    assert (scan.axis, scan.slice_spacing, scan.frame_times) == ("slice", 2, None)
    scan = written(tmp_path, planes, "imagej", (5, 5), axes="TZYX", **told)
    assert (scan.axis, scan.slice_spacing) == ("mixed", None)
    assert scan.frame_times == (0, 0, 0, 0.5, 0.5, 0.5)
    scan = written(tmp_path, noise((6, *SHAPE)), "imagej", axes="CYX", **told)
    assert (len(scan), scan.axis, scan.frame_times) == (6, "mixed", None)


def test_imagejs_playback_rate_and_brightness(tmp_path):
    frames = noise((3, *SHAPE), dtype=np.uint16)
    scan = written(tmp_path, frames, "imagej", axes="TYX", fps=7, cf=0, c0=-32768, c1=1, vunit="HU")
    assert (scan.frame_times, scan.frame_rate, scan.brightness_unit) == (None, 7, "HU")
    assert np.array_equal(scan.frame(1), frames[1] - 32768.0)


@pytest.mark.parametrize("truncate", [False, True])
def test_an_imagej_stack_cut_short(tmp_path, truncate):
    path, frames = tmp_path / "a.tif", noise((5, *SHAPE))
    tifffile.imwrite(path, frames, imagej=True, truncate=truncate, metadata={"axes": "TYX"})
    path.write_bytes(path.read_bytes()[: 4 * frames[0].size])
    scan = read_scan(path)
    assert len(scan) == 3 and "2 of its 5" in scan.notices[0]
    assert np.array_equal(scan.frame(2), frames[2])


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("stored", [{}, {"compression": "lzw"}, {"planarconfig": "separate"}])
def test_ycbcr(tmp_path, orientation, stored):
    colour = noise((*SHAPE, 3))
    ybr = np.array(Image.fromarray(colour).convert("YCbCr"))
    ybr = ybr.transpose(2, 0, 1) if "planarconfig" in stored else ybr
    tags = [(0x0112, "H", 1, orientation)]
    tifffile.imwrite(
        tmp_path / "a", ybr, photometric="ycbcr", subsampling=(1, 1), extratags=tags, **stored
    )
    assert (
        np.abs(read_scan(tmp_path / "a").picture() - upright(colour, orientation).astype(int)).max()
        < 5
    )


def test_ycbcr_in_jpeg(tmp_path):
    colour = np.full((*SHAPE, 3), (200, 30, 30), np.uint8)
    tifffile.imwrite(tmp_path / "a", colour, compression="jpeg")
    assert np.abs(read_scan(tmp_path / "a").picture() - colour.astype(int)).max() < 4
