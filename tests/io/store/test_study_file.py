import json

import pytest

from camgui import CamguiError, load_study, save_study
from camgui.io.store.records import DamagedStudy
from camgui.io.store.study_file import decode, encode
from camgui.outline.edits import EDITS
from tests.io.store.work import EVERY_EDIT, plain, rich_study


def test_every_field_comes_back_and_nobody_is_named(scan, tmp_path):
    path = tmp_path / "work.camgui"
    save_study(path, rich_study(), scan)
    assert {type(edit) for edit in EVERY_EDIT} == set(EDITS.values())
    assert plain(load_study(path, scan)) == plain(rich_study())
    text = path.read_text(encoding="utf-8")
    assert not any(word in text for word in ("berg", "P-4711", "20240229", "2024-02-29"))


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
        decode(b'{"format": "camgui study", "version": 4}')
