import os
import stat
import subprocess
import sys

import pytest

from camgui import CamguiError
from camgui.io.source import cause_of
from camgui.io.writing import write_file

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes and process ids")


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    write_file(tmp_path / "a", b"old")
    (tmp_path / "a").chmod(mode)
    write_file(tmp_path / "a", b"new", overwrite=True)
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == mode
    assert (tmp_path / "a").read_bytes() == b"new"


def test_only_abandoned_partial_files_are_cleared_away(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    kept = [f".camgui-{os.getpid()}-{'a' * 12}.partial", ".download.partial"]
    gone = [f".camgui-{ended.pid}-{'a' * 12}.partial", f".{'b' * 12}.partial"]
    for name in kept + gone:
        (tmp_path / name).touch()
    os.utime(tmp_path / gone[1], (0, 0))
    write_file(tmp_path / "a", b"")
    assert {path.name for path in tmp_path.iterdir()} == {*kept, "a"}


def test_the_file_is_synced_and_then_its_folder(tmp_path, monkeypatch):
    seen = []

    def note(handle):
        seen.append((stat.S_ISDIR(os.fstat(handle).st_mode), (tmp_path / "a").exists()))

    monkeypatch.setattr(os, "fsync", note)
    write_file(tmp_path / "a", b"")
    assert seen == [(False, False), (True, True)]


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(CamguiError, match="No space"):
        write_file(tmp_path / "a", b"new", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["Åberg.csv", "Åberg/a.csv"])
def test_a_refusal_has_a_cause_that_names_nobody(tmp_path, name):
    (tmp_path / "Åberg.csv").touch()
    with pytest.raises(CamguiError, match="Åberg") as refused:
        write_file(tmp_path / name, b"")
    assert "Åberg" not in cause_of(refused.value)
