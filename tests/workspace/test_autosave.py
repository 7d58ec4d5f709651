import shutil
import threading
import time

import numpy as np
import pytest

from camgui import CamguiError, read_scan
from camgui.io.store import identity, places
from camgui.io.store.saved_work import StudyStore, change_saved, losing_edits, saved_study
from camgui.io.store.study_file import same_work
from camgui.study.model import Study
from camgui.workspace import autosave as autosave_module
from camgui.workspace.contour.carrying import Carrying
from camgui.workspace.frames import Frames
from tests.benchmarks.saving import keeping, kills
from tests.io.made import dark_disc, dicom, loop
from tests.io.store.work import long_study, rich_study, ring
from tests.workspace.helpers import revise


@pytest.fixture
def path(tmp_path):
    return loop(tmp_path / "Søren's loop")


@pytest.fixture
def open_(monkeypatch):
    monkeypatch.setattr(autosave_module, "RETRY_SECONDS", 0.02)
    opened = []
    yield lambda path: opened.append(keeping(path)) or opened[-1]
    for workspace, _ in opened:
        close(workspace)


def close(workspace):
    workspace.show(None)
    workspace.close()


def show(workspace, path):
    workspace.show(Frames(read_scan(path)), forming=False)
    workspace.jobs.finish()


def wait(workspace, until):
    deadline = time.monotonic() + 20
    while not until():
        assert time.monotonic() < deadline
        workspace.jobs.finish()
        time.sleep(0.002)


def put(workspace, study):
    workspace.edit("Put", lambda _: study)


def saved(path):
    return saved_study(read_scan(path))


def test_reopening_restores_the_work_and_the_frame(open_, path):
    first, _ = open_(path)
    put(first, rich_study())
    first.set_frame(2)
    close(first)
    second, autosave = open_(path)
    assert same_work(second.study, rich_study())
    assert (second.frame, second.read_only, autosave.state) == (2, "", "Saved")


def test_saved_is_shown_only_once_it_is_true(open_, path, monkeypatch):
    workspace, autosave = open_(path)
    go, save = threading.Event(), StudyStore.save
    monkeypatch.setattr(StudyStore, "save", lambda *args: go.wait(20) and save(*args))
    put(workspace, rich_study())
    assert (autosave.state, saved(path)) == ("Saving…", Study())
    go.set()
    wait(workspace, lambda: autosave.state == "Saved")
    assert same_work(saved(path), rich_study())


def test_an_edit_made_before_the_work_has_loaded_builds_on_it(open_, path, tmp_path):
    change_saved(read_scan(path), "Put", lambda _: rich_study())
    workspace, autosave = open_(loop(tmp_path / "other", PatientID="2"))
    workspace.show(Frames(read_scan(path)), forming=False)
    revise(workspace, "Click", lambda _: ring(0))
    workspace.jobs.finish()
    assert autosave.flush()
    assert [item.id for item in saved(path).structures] == [7, 2, 8]


def test_a_carry_is_saved_as_it_comes_and_undoes_as_one_after_a_restart(open_, path):
    workspace, autosave = open_(path)
    put(workspace, long_study(1))
    for frame in (1, 2):
        workspace.edit(
            "Carry", lambda s, k=frame: s.with_outlines(1, {k: ring(k)}), series=autosave
        )
        assert autosave.flush()
        assert saved(path).frames()[-1] == frame
    workspace.edit("Rename", lambda study: study.renamed(1, "undone"))
    workspace.undo()
    workspace.edit("Delete", lambda study: study.without(1))
    close(workspace)
    workspace, autosave = open_(path)
    seen = []
    while workspace.can_undo:
        seen.append((workspace.history.undo_text, workspace.study.summary))
        workspace.undo()
    assert seen == [("Delete", "4 outlines"), ("Carry", "7 outlines"), ("Put", "5 outlines")]
    assert autosave.flush()
    assert saved(path) == Study()
    assert losing_edits(workspace.scan)[0].text == "Undo Put"


@pytest.mark.parametrize("leave", [close, lambda workspace: workspace.show(None)])
def test_leaving_in_the_middle_of_a_carry_keeps_every_frame_that_was_shown(open_, tmp_path, leave):
    path = dicom(tmp_path / "long", np.array([dark_disc(30 + n % 9) for n in range(200)]))
    workspace, _ = open_(path)
    put(workspace, Study().with_outlines(1, {0: ring(0)}))
    workspace.select(1)
    Carrying(workspace).start()
    workspace.jobs.finish(until=lambda: len(workspace.study.frames()) > 5)
    shown = workspace.study
    leave(workspace)
    assert 5 < len(shown.frames()) < 200
    wait(open_(loop(tmp_path / "other"))[0], lambda: same_work(saved(path), shown))


def test_a_second_window_is_read_only_until_the_first_lets_go(open_, path):
    (first, autosave), (second, _) = open_(path), open_(path)
    put(first, rich_study())
    put(second, long_study(1))
    assert autosave.flush()
    assert "another window" in second.read_only
    first.show(None)
    wait(second, lambda: not second.read_only)
    assert same_work(second.study, rich_study())


def test_a_failed_save_is_shown_and_tried_again(open_, path, user_data):
    (user_data / "studies").write_bytes(b"in the way")
    workspace, autosave = open_(path)
    put(workspace, rich_study())
    assert not autosave.flush()
    assert (autosave.state, "studies" in autosave.problem) == ("Not saved", True)
    (user_data / "studies").unlink()
    wait(workspace, lambda: autosave.state == "Saved")
    assert same_work(saved(path), rich_study())


def test_a_store_that_cannot_be_read_is_left_alone_until_it_can(open_, path):
    change_saved(read_scan(path), "Put", lambda _: rich_study())
    file = places.journal_path(read_scan(path).fingerprint)
    moved = file.rename(file.with_name("moved"))
    file.mkdir()
    workspace, _ = open_(path)
    assert "cannot be read" in workspace.read_only
    file.rmdir()
    moved.rename(file)
    wait(workspace, lambda: workspace.study.has_work)
    assert not workspace.read_only


def test_work_on_an_identical_copy_is_shown_as_such(open_, path, tmp_path):
    workspace, autosave = open_(path)
    put(workspace, rich_study())
    show(workspace, shutil.copy(path, tmp_path / "copy"))
    assert (workspace.study.has_work, autosave.edited_at) == (True, path)
    show(workspace, path)
    assert autosave.edited_at is None


def test_work_is_offered_and_not_imposed_after_a_tag_has_changed(open_, path):
    workspace, autosave = open_(path)
    put(workspace, rich_study())
    assert autosave.flush()
    show(workspace, loop(path, PatientName="Anonymous"))
    assert (workspace.study, autosave.offer.study.has_work) == (Study(), True)
    autosave.take_offer()
    assert (autosave.flush(), autosave.offer) == (True, None)
    assert same_work(saved(path), rich_study().calibrated(None))


def test_a_job_changes_the_open_scan_by_an_edit_and_others_on_disk(open_, path, tmp_path):
    workspace, autosave = open_(path)
    other = loop(tmp_path / "other", PatientID="2")
    for each in (path, other):
        autosave.change(read_scan(each), "Import", lambda _: rich_study())
    workspace.jobs.finish()
    assert workspace.history.undo_text == "Import"
    assert same_work(saved(other), workspace.study)
    with pytest.raises(CamguiError, match="another window"):
        open_(path)[1].change(read_scan(path), "Import", lambda _: Study())


def test_kills_lose_nothing_that_was_shown_as_saved(tmp_path):
    for shown, found, exact in kills(tmp_path, 3):
        assert found >= shown > 0
        assert exact


def test_an_edit_whose_caption_begins_with_undo_is_an_edit_like_any_other(open_, path):
    workspace, _ = open_(path)
    put(workspace, long_study(1))
    workspace.edit("Undo the knot", lambda study: study.renamed(1, "knot"))
    close(workspace)
    workspace, _ = open_(path)
    assert workspace.history.undo_text == "Undo the knot"


def test_no_edit_or_save_waits_for_all_the_pixels_to_be_hashed(open_, path, monkeypatch):
    go = threading.Event()
    monkeypatch.setattr(identity, "hash_pixels", lambda _: iter([go.wait(20)]))
    monkeypatch.setattr(identity, "identity_of", lambda _: identity.Identity("0", "0", "0"))
    workspace, autosave = open_(path)
    for study in (long_study(1), rich_study()):
        put(workspace, study)
        assert autosave.flush()
    assert same_work(saved(path), rich_study())
    assert workspace.jobs.busy("pixel index")
    go.set()
