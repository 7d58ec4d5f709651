"""No export replaces a scan, and none advises it."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import camgui
from camgui.io.writing import IS_SCAN, AlreadyExists, write_file
from tests.io.export.checks import tangled_labels
from tests.io.made import SHAPE, box, dark_disc, dicom, noise

BLACK = np.zeros(SHAPE, np.uint8)
SCANS = {
    "speckle.png": lambda path: Image.fromarray(dark_disc()).save(path),
    "sector.png": lambda path: Image.fromarray(np.pad(noise((20, 20)), 90)).save(path),
    "enlarged.png": lambda path: Image.fromarray(np.kron(noise(), BLACK[:4, :4] + 1)).save(path),
    "drawing.png": lambda path: Image.fromarray(tangled_labels() + 40).save(path),
    "lead-in.tif": lambda path: tifffile.imwrite(path, [BLACK] * 9 + [noise()]),
    "black.dcm": lambda path: dicom(path, BLACK),
    "damaged.png": lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n cut"),
}


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", SCANS)
def test_a_scan_is_never_replaced(tmp_path, name, overwrite):
    SCANS[name](path := tmp_path / name)
    before = path.read_bytes()
    with pytest.raises(camgui.CamguiError, match=IS_SCAN) as refused:
        write_file(path, b"new", overwrite)
    assert not isinstance(refused.value, AlreadyExists)
    assert path.read_bytes() == before


def test_label_images_are_replaced_on_request(tmp_path):
    Image.fromarray(tangled_labels()).save(tmp_path / "theirs.png")
    for name in ("ours.png", "ours.tif"):
        camgui.write_labels(tmp_path / name, noise().astype(int) + 1)
    study, scan = camgui.Study().with_outlines(1, {0: box(1, 1, 5, 5)}), [noise()]
    for path in list(Path(tmp_path).iterdir()):
        with pytest.raises(AlreadyExists):
            camgui.write_masks(path, study, camgui.Scan.from_arrays(scan))
        camgui.write_masks(path, study, camgui.Scan.from_arrays(scan), overwrite=True)
        assert np.count_nonzero(camgui.read_scan(path).frame(0)) == 25
