"""Saved work, through the window. tests/workspace/test_autosave.py has the rest."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

from camgui import CamguiError, load_study, read_scan, save_study
from camgui.io.store import places
from camgui.io.store.saved_work import StudyStore, change_saved
from camgui.io.store.study_file import same_work
from camgui.study.model import Study
from camgui.ui.export.drawing import image_of
from camgui.ui.saving.recover import Recovery
from tests.io.made import SHAPE, box, dark_disc, dicom, full_study, loop, noise
from tests.io.store.test_migration import FIXTURES
from tests.ui.steps import answer, export, kept, push, put, saved, shown
from tests.ui.user import wait_until


@pytest.fixture
def path(tmp_path):
    return loop(tmp_path / "Søren's loop")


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


def test_an_undo_is_saved_too(user, folder):
    user.open(folder / "IM1", "Contour")
    user.click((30, 30))
    saved(user)
    assert kept(folder / "IM1").outline(1, 0).mask[30, 30]
    user.press("Ctrl+Z")
    saved(user)
    assert kept(folder / "IM1") == Study()


def test_a_deletion_is_undone_after_leaving_and_recovered_after_a_restart(new_user, tmp_path):
    path = dicom(tmp_path / "a", noise((101, *SHAPE)))
    loop(tmp_path / "b")
    user = new_user()
    user.open(path, "Contour")
    put(user, Study().with_outlines(1, dict.fromkeys(range(101), box(5, 5, 20, 20)), "cavity"))
    user.workspace.edit("Delete cavity", lambda study: study.without(1))
    for key in ("D", "A", "Ctrl+Z"):
        user.press(key)
    assert user.workspace.study.summary == "101 outlines"
    user.press("Ctrl+Y")
    put(user, Study().with_outlines(1, {0: box(40, 5, 60, 20)}, "since"))
    user.window.close()
    user = new_user()
    user.open(path)
    user.press("Ctrl+Shift+R")
    dialog = shown(user, Recovery)
    assert dialog.list.currentItem().text().startswith("Delete cavity")
    push(user, dialog, "Bring back")
    saved(user)
    found = [(item.name, len(item.outlines)) for item in kept(path).structures]
    assert found == [("since", 1), ("cavity", 101)]
    user.press("Ctrl+Shift+R")
    push(user, shown(user, Recovery), "Go back to before this")
    assert [item.name for item in user.workspace.study.structures] == ["cavity"]


def test_work_is_offered_back_after_a_tag_has_changed(user, files, path, folder):
    user.open(path)
    put(user, full_study())
    user.open(folder / "IM1")
    assert not files.banner.isVisible()
    user.open(loop(path, PatientName="Anonymous"))
    assert "before its tags changed" in files.banner.text.text()
    assert "different patient" in files.banner.text.text()
    user.push("Use that work")
    assert same_work(user.workspace.study, full_study().calibrated(None))
    assert not files.banner.isVisible()


def test_work_on_a_copy_says_so_without_a_name_if_details_are_hidden(user, files, path, tmp_path):
    user.open(path)
    put(user, full_study())
    user.open(shutil.copy(path, tmp_path / "copy"))
    assert "Søren" in files.banner.text.text()
    user.press("Ctrl+Shift+H")
    assert "identical file." in files.banner.text.text()
    user.push("Dismiss")
    assert not files.banner.isVisible()


def test_a_second_window_says_that_it_is_read_only(new_user, path):
    first, second = new_user(), new_user()
    first.open(path)
    second.open(path)
    assert second.window.files.header.state.text() == "Read-only"


def test_a_failed_save_is_shown_and_holds_the_scan_open(user, files, path, folder, monkeypatch):
    def full(*_):
        raise CamguiError("No space left on device")

    user.open(path)
    with monkeypatch.context() as patch:
        patch.setattr(StudyStore, "save", full)
        put(user, full_study())
        assert files.header.state.text() == "Not saved"
        assert "No space" in files.banner.text.text()
        asked = answer("Cancel")
        user.open(folder / "IM1")
        assert "No space" in asked[0]
        answer("Cancel")
        assert not user.window.close()
        assert user.workspace.scan.path == path
    wait_until(lambda: files.header.state.text() == "Saved", 10)
    assert same_work(kept(path), full_study())
    assert not files.banner.isVisible()


def test_a_damaged_save_is_reported_and_work_goes_on(user, path):
    change_saved(read_scan(path), "Test", lambda _: full_study())
    places.journal_path(read_scan(path).fingerprint).write_bytes(b"damage")
    user.open(path)
    assert "damaged-1" in user.dismiss_error()
    put(user, full_study())
    assert same_work(kept(path), full_study())


def test_outlines_never_reach_another_images_file(user, folder):
    user.open(folder, "Contour")
    user.click((30, 30), settle=False)
    user.press("D")
    user.click((70, 30), settle=False)
    user.press("A")
    saved(user)
    for name, x in (("IM1", 30), ("IM2", 70)):
        (structure,) = kept(folder / name).structures
        assert structure.outlines[0].contour.mean(axis=0) == pytest.approx((x, 30), abs=2)


def test_a_portable_study_finds_its_scan_and_asks_before_replacing(user, path, tmp_path):
    save_study(tmp_path / "given.camgui", full_study(), read_scan(path), 1)
    user.open(tmp_path / "given.camgui")
    assert (user.workspace.scan.path, user.workspace.frame) == (path, 1)
    put(user, user.workspace.study.without(3))
    export(user, "Save study as…", tmp_path / "mine")
    assert not load_study(tmp_path / "mine.camgui", read_scan(path)).calipers
    user.press("Ctrl+W")
    for caption, calipers in (("Cancel", 0), ("Replace", 1)):
        asked = answer(caption)
        user.open(tmp_path / "given.camgui")
        assert (len(asked), len(user.workspace.study.calipers)) == (1, calipers)


def test_a_study_goes_on_another_patients_file_only_when_asked_and_unscaled(user, path, tmp_path):
    save_study(tmp_path / "given.camgui", full_study(), read_scan(path))
    user.open(loop(path, PatientID="another"))
    for caption, study in (("Cancel", Study()), ("Put it on this scan", full_study())):
        asked = answer(caption)
        user.open(tmp_path / "given.camgui")
        assert "It has a different patient." in asked[0]
        assert same_work(user.workspace.study, study.calibrated(None))


def test_an_old_study_goes_on_a_changed_file_only_on_the_users_word(user, tmp_path):
    (changed := tmp_path / "changed.tif").write_bytes((FIXTURES / "loop.tif").read_bytes() + b"\0")
    user.open(changed)
    for caption, count in (("Cancel", 0), ("Put it on this scan", 3)):
        answer(caption)
        user.open(Path(shutil.copy(FIXTURES / "loop-version-1.camgui", tmp_path)))
        assert len(user.workspace.study.structures) == count
    assert (user.workspace.study.outline(1, 0).reviewed, kept(changed).calibration) == (False, None)


def test_a_study_of_another_scan_is_refused(user, path, folder):
    save_study(folder / "other.camgui", full_study(), read_scan(path))
    user.open(folder / "IM1")
    user.open(folder / "other.camgui")
    assert "Open that scan first" in user.dismiss_error()
    assert user.workspace.study == Study()


def test_a_pasted_screenshot_keeps_its_work_and_takes_it_along(user, tmp_path):
    QGuiApplication.clipboard().setText("no picture")
    user.press("Ctrl+V")
    assert user.workspace.scan is None
    QGuiApplication.clipboard().setImage(image_of(dark_disc(30)))
    user.press("Ctrl+V")
    assert np.array_equal(user.workspace.scan.frame(), dark_disc(30))
    user.click((30, 30))
    saved(user)
    assert user.window.files.header.state.text() == "Saved"
    export(user, "Save the pasted picture as…", tmp_path / "mine")
    assert kept(tmp_path / "mine.png").summary == "1 outline"
    QGuiApplication.clipboard().clear()
