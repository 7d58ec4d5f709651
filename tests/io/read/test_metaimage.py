import numpy as np
import pytest
import SimpleITK as sitk

import camgui
from tests.io.made import noise


@pytest.mark.parametrize("name", ["a.mha", "a.mhd"])
@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(
    ("pixels", "colour"),
    [
        (noise((3, 8, 9), dtype=np.int16), False),
        (noise((8, 9)) / 7, False),
        (noise((8, 9, 3)), True),
    ],
)
def test_it_opens_as_itk_wrote_it(tmp_path, name, compressed, pixels, colour):
    image = sitk.GetImageFromArray(pixels, isVector=colour)
    image.SetSpacing([0.5, 0.25, 2][: image.GetDimension()])
    sitk.WriteImage(image, tmp_path / name, compressed)
    scan = camgui.read_scan(tmp_path / name)
    assert np.array_equal(np.squeeze([scan.picture(k) for k in range(len(scan))]), pixels)
    assert scan.mm_per_pixel(0, 0) == (0.5, 0.25)
    assert scan.slice_spacing == (2 if len(scan) > 1 else None)


@pytest.mark.parametrize(
    ("voxels", "cause"),
    [("LOCAL\nab", "cut short"), ("gone.raw", "not beside it"), ("../a.raw", "same folder")],
)
def test_voxels_that_are_missing_are_named(tmp_path, voxels, cause):
    header = f"NDims = 2\nDimSize = 4 4\nElementType = MET_UCHAR\nElementDataFile = {voxels}"
    (tmp_path / "a.mhd").write_text(header, "ascii")
    with pytest.raises(camgui.CamguiError, match=cause):
        camgui.read_scan(tmp_path / "a.mhd")
