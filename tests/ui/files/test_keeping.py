import os
import subprocess
import sys

import numpy as np
import pytest

from camgui import CamguiError, load_study, read_scan, save_study
from camgui.io.store import keeping
from camgui.io.store.study_file import same_work
from camgui.study.model import Study
from tests.io.made import box, full_study, loop
from tests.ui.files.steps import answer, export, put, saved
from tests.ui.user import wait_until


@pytest.fixture
def path(tmp_path):
    return loop(tmp_path / "Søren's loop")


def kept(path):
    return keeping.restore(read_scan(path))


def test_reopening_restores_everything_and_nothing_jumps_to_frame_1(new_user, path):
    first = new_user()
    first.open(path)
    first.press("End")
    put(first, full_study())
    assert first.workspace.frame == 2
    assert first.window.files.header.state.text() == "Saved"
    first.window.close()
    second = new_user()
    second.open(path.rename(path.with_name("renamed")))
    assert same_work(second.workspace.study, full_study())
    assert (second.workspace.frame, second.workspace.read_only) == (2, "")
    assert second.workspace.study.frames() == [1, 2]


def test_an_undo_is_saved_too(user, folder):
    user.open(folder / "IM1", "Contour")
    user.click((30, 30))
    saved(user)
    assert kept(folder / "IM1").study.outline(1, 0).mask[30, 30]
    user.press("Ctrl+Z")
    saved(user)
    assert kept(folder / "IM1").study == Study()


def test_work_and_the_lock_survive_a_kill(user, path):
    script = (
        "import os, sys, pathlib; from PySide6.QtWidgets import QApplication; a = QApplication();"
        "from camgui.ui.window import Window; from tests.ui.user import User;"
        "from tests.io.made import full_study; from tests.ui.files.steps import put;"
        "u = User(Window()); u.open(pathlib.Path(sys.argv[1])); put(u, full_study()); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path], env=os.environ).returncode == 9
    user.open(path)
    assert same_work(user.workspace.study, full_study())
    assert not user.workspace.read_only


def test_a_second_window_is_read_only_until_the_first_closes(new_user, path):
    first, second = new_user(), new_user()
    first.open(path)
    second.open(path)
    assert "another window" in second.window.stage.read_only_banner.text()
    put(first, full_study())
    put(second, Study().with_outlines(1, {0: box(1, 1, 5, 5)}))
    assert same_work(kept(path).study, full_study())
    first.window.close()
    wait_until(lambda: not second.workspace.read_only, 10)
    assert same_work(second.workspace.study, full_study())


def test_a_failed_save_is_shown_and_holds_the_scan_open(user, files, path, folder, monkeypatch):
    def full(*_):
        raise CamguiError("No space left on device")

    user.open(path)
    with monkeypatch.context() as patch:
        patch.setattr(keeping, "keep", full)
        put(user, full_study())
        assert files.header.state.text() == "Not saved"
        assert files.header.warning.isVisible()
        asked = answer("Cancel")
        user.open(folder / "IM1")
        assert "No space" in asked[0]
        answer("Cancel")
        assert not user.window.close()
        assert user.workspace.scan.path == path
    wait_until(lambda: files.header.state.text() == "Saved", 10)
    assert same_work(kept(path).study, full_study())
    assert not files.header.warning.isVisible()


def test_a_data_folder_that_cannot_be_made(user, files, path, user_data):
    (user_data / "studies").write_text("in the way")
    user.open(path)
    put(user, full_study())
    assert files.header.state.text() == "Not saved"
    (user_data / "studies").unlink()
    assert files.keeper.flush()
    assert same_work(kept(path).study, full_study())


def test_a_damaged_save_is_reported_and_work_goes_on(user, path):
    keeping.keep(read_scan(path), full_study(), 0)
    file = keeping.kept_path(read_scan(path).fingerprint)
    file.write_bytes(b"damage")
    user.open(path)
    assert "set aside" in user.dismiss_error()
    put(user, full_study())
    assert file.with_suffix(".damaged-1").read_bytes() == b"damage"


def test_outlines_never_reach_another_images_file(user, folder):
    user.open(folder, "Contour")
    user.click((30, 30), settle=False)
    user.press("D")
    user.click((70, 30), settle=False)
    user.press("A")
    for name, x in (("IM1", 30), ("IM2", 70)):
        (structure,) = kept(folder / name).study.structures
        assert structure.outlines[0].contour.mean(axis=0) == pytest.approx((x, 30), abs=2)


def test_a_manual_scale_stays_with_its_own_image(user, folder, path):
    user.open(path)
    put(user, full_study())
    user.open(folder / "IM3 <b>.png")
    assert user.workspace.study.calibration is None


def test_a_click_is_not_half_a_pixel_off(user, folder):
    user.open(folder / "IM1", "Contour")
    user.click((30.4, 29.6))
    saved(user)
    outline = kept(folder / "IM1").study.outline(1, 0)
    assert outline.include[0] == pytest.approx((30.4, 29.6), abs=0.45)
    assert np.argwhere(outline.mask).mean(axis=0) == pytest.approx((30, 30), abs=0.25)


def test_a_portable_study_finds_its_scan_and_asks_before_replacing(user, path, tmp_path):
    save_study(tmp_path / "given.camgui", full_study(), read_scan(path), 1)
    user.open(tmp_path / "given.camgui")
    assert (user.workspace.scan.path, user.workspace.frame) == (path, 1)
    put(user, user.workspace.study.without(3))
    export(user, "Save study as…", tmp_path / "mine")
    assert not load_study(tmp_path / "mine.camgui", read_scan(path)).calipers
    for caption, calipers in (("Cancel", 0), ("Replace", 1)):
        answer(caption)
        user.open(tmp_path / "given.camgui")
        assert len(user.workspace.study.calipers) == calipers


def test_a_study_of_another_scan_is_refused(user, path, folder):
    save_study(folder / "other.camgui", full_study(), read_scan(path))
    user.open(folder / "IM1")
    user.open(folder / "other.camgui")
    assert "Open that scan first" in user.dismiss_error()
    assert user.workspace.study == Study()
