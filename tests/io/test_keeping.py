import dataclasses
import errno
import json
import os
from pathlib import Path

import numpy as np
import pytest

from camgui import CamguiError, load_study, read_scan, save_study
from camgui.io.store import keeping
from camgui.io.store.study_file import DamagedStudy, decode, encode, find_scan, read_saved
from camgui.study.model import Study
from tests.io.made import full_study, loop


@pytest.fixture
def scan(tmp_path):
    return read_scan(loop(tmp_path / "Åberg 左.dcm"))


def plain(value):
    """Every field, so that one which the format forgets is noticed."""
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple | np.ndarray) else value


def test_a_version_1_file_still_opens_whole():
    saved = read_saved(Path(__file__).parent / "fixtures/version-1.camgui")
    assert plain(saved.study) == plain(full_study())
    assert saved.frame == 2


def test_work_survives_a_rename_under_a_non_ascii_user_name(scan, tmp_path, monkeypatch):
    monkeypatch.setenv("CAMGUI_DATA", str(tmp_path / "Søren 李"))
    before = scan.path.read_bytes()
    keeping.keep(scan, full_study(), 2)
    renamed = read_scan(scan.path.rename(tmp_path / "other"))
    kept = keeping.restore(renamed)
    assert (plain(kept.study), kept.frame, kept.notice) == (plain(full_study()), 2, "")
    assert renamed.path.read_bytes() == before
    assert keeping.is_outlined(renamed.fingerprint)


def test_damaged_saves_are_set_aside_and_never_overwritten(scan):
    path = keeping.kept_path(scan.fingerprint)
    for damage in (b"{ first", b""):
        keeping.keep(scan, full_study(), 0)
        path.write_bytes(damage)
        assert "set aside" in keeping.restore(scan).notice
    assert sorted(file.read_bytes() for file in path.parent.iterdir()) == [b"", b"{ first"]


def test_a_newer_save_is_left_alone(scan):
    keeping.keep(scan, full_study(), 0)
    path = keeping.kept_path(scan.fingerprint)
    path.write_text('{"format": "camgui study", "version": 2}')
    kept = keeping.restore(scan)
    assert kept.protected
    assert "newer camgui" in kept.notice
    assert path.exists()


def test_a_full_disk_keeps_the_last_good_save(scan, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    keeping.keep(scan, full_study(), 1)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CamguiError, match="No space"):
        keeping.keep(scan, Study(), 0)
    assert plain(keeping.restore(scan).study) == plain(full_study())
    assert len(list(keeping.kept_path("").parent.iterdir())) == 1


def test_a_portable_study_fits_only_its_scan_and_names_nobody(scan, tmp_path):
    path = tmp_path / "work.camgui"
    save_study(path, full_study(), scan)
    assert plain(load_study(path, scan)) == plain(full_study())
    assert not any(word in path.read_text() for word in ("berg", "4711", "20240229"))
    other = read_scan(loop(tmp_path / "another", PatientID="P-4712"))
    with pytest.raises(CamguiError, match="another scan"):
        load_study(path, other)
    assert find_scan(read_saved(path), tmp_path) == scan.path


@pytest.mark.parametrize(
    ("key", "value"),
    [("frame", 3), ("frame", -1), ("contour", ""), ("contour", "!"), ("include", [[1]])],
)
def test_impossible_values_count_as_damage(scan, key, value):
    record = json.loads(encode(full_study(), scan, 0))
    record["structures"][0]["outlines"][0][key] = value
    with pytest.raises(DamagedStudy):
        decode(json.dumps(record).encode())
