"""No export replaces a scan, and none advises it."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import camgui
from camgui.io.store.saved_work import change_saved
from camgui.io.writing import IS_SCAN, MAY_BE_SCAN, AlreadyExists, write_file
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
    Image.fromarray(tangled_labels()).save(tmp_path / "their_mask.png")
    for name in ("ours.png", "ours.tif"):
        camgui.write_labels(tmp_path / name, noise().astype(int) + 1)
    study, scan = camgui.Study().with_outlines(1, {0: box(1, 1, 5, 5)}), [noise()]
    for path in list(Path(tmp_path).iterdir()):
        with pytest.raises(AlreadyExists):
            camgui.write_masks(path, study, camgui.Scan.from_arrays(scan))
        camgui.write_masks(path, study, camgui.Scan.from_arrays(scan), overwrite=True)
        assert np.count_nonzero(camgui.read_scan(path).frame(0)) == 25


@pytest.mark.parametrize(
    ("name", "listed", "is_mask"),
    [
        ("scans/phantom.png", "", False),
        ("scans/phantom.png", "1,cyst", False),
        ("out/sub/a.png", "1,cyst\n2,wall\n7,clot", True),
        ("Masks/a.tif", "", True),
        ("out/mask.png", "", True),
    ],
)
def test_looking_like_a_mask_is_not_enough_to_be_replaced(tmp_path, name, listed, is_mask):
    (path := tmp_path / name).parent.mkdir(parents=True)
    Image.fromarray(tangled_labels()).save(path)
    if listed:
        (tmp_path / name.split("/")[0] / "classes.csv").write_text(f"value,name\n{listed}", "utf-8")
    if is_mask:
        write_file(path, b"new", overwrite=True)
    else:
        with pytest.raises(camgui.CamguiError, match=MAY_BE_SCAN):
            write_file(path, b"new", overwrite=True)
    assert (path.read_bytes() == b"new") == is_mask


def test_an_export_that_the_user_has_worked_on_is_a_scan(tmp_path):
    camgui.write_labels(path := tmp_path / "mask.png", tangled_labels())
    change_saved(camgui.read_scan(path), "Edit", lambda it: it.with_caliper(1, 0, (1, 1), (5, 5)))
    with pytest.raises(camgui.CamguiError, match="scans are never changed"):
        write_file(path, b"new", overwrite=True)
