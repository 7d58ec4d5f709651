import json

import numpy as np
import pytest

from camgui import CamguiError, load_study, read_scan, save_study
from camgui.io.store.records import DamagedStudy
from camgui.io.store.study_file import decode, encode, find_scan, read_saved
from camgui.outline.edits import EDITS
from camgui.study.calibration import Calibration
from tests.io.made import SHAPE, dicom
from tests.io.store.work import EVERY_EDIT, plain, rich_study


def test_every_field_comes_back_and_nobody_is_named(scan, tmp_path):
    path = tmp_path / "work.camgui"
    save_study(path, rich_study(), scan)
    assert {type(edit) for edit in EVERY_EDIT} == set(EDITS.values())
    assert plain(load_study(path, scan)) == plain(rich_study())
    assert not any(word in path.read_text() for word in ("berg", "4711", "20240229"))


def test_a_study_fits_its_pixels_whatever_the_tags_but_no_other_scan(scan, retagged, tmp_path):
    path = tmp_path / "work.camgui"
    save_study(path, rich_study(), scan)
    assert plain(load_study(path, retagged)) == plain(rich_study())
    other = read_scan(dicom(tmp_path / "another", np.zeros((3, *SHAPE), np.uint8)))
    with pytest.raises(CamguiError, match="another scan"):
        load_study(path, other)
    assert find_scan(read_saved(path), tmp_path) == scan.path
    scan.path.unlink()
    assert find_scan(read_saved(path), tmp_path) == retagged.path


def test_trust_in_one_files_scale_does_not_pass_to_another(scan, retagged, tmp_path):
    save_study(path := tmp_path / "work.camgui", rich_study().calibrated(Calibration()), scan)
    assert load_study(path, scan).calibration == Calibration()
    assert load_study(path, retagged).calibration is None


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("frame", 3),
        ("frame", -1),
        ("contour", ""),
        ("others", ["!"]),
        ("edits", [{"edit": "click", "point": [1]}]),
        ("edits", [{"edit": "unknown"}]),
    ],
)
def test_impossible_values_count_as_damage(scan, key, value):
    record = json.loads(encode(rich_study(), scan, 0))
    record["structures"][0]["outlines"][0][key] = value
    with pytest.raises(DamagedStudy):
        decode(json.dumps(record).encode())


def test_a_newer_study_is_named_as_such():
    with pytest.raises(CamguiError, match="newer camgui"):
        decode(b'{"format": "camgui study", "version": 3}')
