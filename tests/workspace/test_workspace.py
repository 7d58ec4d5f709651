import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import camgui
from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.study.model import Study
from camgui.workspace import frames
from camgui.workspace.opener import Opener
from tests.workspace.helpers import Held, add_caliper, loop, noise, revise, show


def square(side):
    mask = np.zeros(noise().shape, bool)
    mask[2 : 2 + side, 2 : 2 + side] = True
    return camgui.outline_of(mask)


def grow(outline):
    return square(round(outline.mask.sum() ** 0.5) + 1 if outline else 5)


def test_edits_apply_in_order_and_on_the_frame_that_they_were_aimed_at(workspace):
    def fail(_):
        raise CamguiError("no")

    show(workspace, loop())
    said, first = [], Held(square(8))
    workspace.said.connect(said.append)
    for revision in (first, fail, grow):
        revise(workspace, "Grow", revision)
    workspace.set_frame(3)
    workspace.jobs.finish(until=lambda: workspace.frame == 3)
    assert len(workspace.pending) == 3
    first.go.set()
    workspace.jobs.finish()
    assert list(workspace.structure.outlines) == [0]
    assert (workspace.structure.outlines[0].mask.sum(), said) == (81, ["no"])


def test_an_unexpected_error_in_one_edit_holds_up_no_other(workspace):
    show(workspace, loop())
    revise(workspace, "Broken", lambda _: 1 / 0)
    revise(workspace, "Grow", grow)
    with pytest.raises(ZeroDivisionError):
        workspace.jobs.finish()
    workspace.jobs.finish()
    assert workspace.outline.mask.sum() == 25


def test_undo_waits_its_turn_and_goes_to_the_undone_frame(workspace):
    show(workspace, loop())
    revise(workspace, "Outline", grow)
    revise(workspace, "Grow", held := Held(square(9)))
    workspace.set_frame(4)
    workspace.undo()
    held.go.set()
    workspace.jobs.finish()
    assert (workspace.frame, workspace.outline.mask.sum()) == (0, 25)
    assert workspace.history.redo_text == "Grow"
    workspace.redo()
    assert workspace.outline.mask.sum() == 81


def test_an_edit_that_changes_nothing_leaves_nothing_to_undo(workspace):
    show(workspace, loop())
    revise(workspace, "Nothing", lambda outline: outline)
    workspace.jobs.finish()
    assert not workspace.can_undo


def test_a_series_of_edits_undoes_as_one(workspace):
    show(workspace, loop())
    series, told = object(), []
    workspace.edited.connect(lambda change: told.append((change.text, change.kind)))
    for _ in range(2):
        workspace.edit("Carry", add_caliper, series=series)
    workspace.undo()
    assert not workspace.study.calipers
    assert told == [("Carry", "edit"), ("Carry", "more"), ("Undo Carry", "undo")]


def test_edits_made_before_saved_work_arrives_join_it_with_the_next_ids(workspace):
    show(workspace, loop())
    workspace.expect_saved_work()
    revise(workspace, "Outline", grow)
    revise(workspace, "Grow", grow)
    workspace.jobs.finish()
    workspace.restore(Study().with_outlines(1, {0: square(20)}).with_outlines(2, {0: square(9)}))
    workspace.jobs.finish()
    sizes = {item.id: outline.mask.sum() for item, outline in workspace.study.outlines_on(0)}
    assert sizes == {1: 400, 2: 81, 3: 36}
    assert (workspace.structure_id, workspace.new_id()) == (3, 4)


def test_saved_work_brings_its_selection_and_its_past(workspace):
    show(workspace, loop())
    earlier = Study().with_outlines(1, {0: square(20)})
    workspace.expect_saved_work()
    workspace.restore(earlier.with_outlines(2, {0: square(9)}), [("Outline", earlier)])
    assert workspace.structure_id == 2
    workspace.undo()
    assert workspace.study is earlier


def test_an_edit_under_way_lands_on_its_own_scan_before_the_next_opens(workspace):
    show(workspace, Scan.from_arrays([noise()]))
    left_with = []
    workspace.scan_closing.connect(lambda: left_with.append(workspace.outline))
    revise(workspace, "Outline", held := Held(square(8)))
    Opener(workspace).open_scan(loop)
    workspace.jobs.finish(until=lambda: not workspace.jobs.busy("open"))
    revise(workspace, "Grow", grow)
    held.go.set()
    workspace.jobs.finish()
    assert left_with[0].mask.sum() == 81
    assert (len(workspace.scan), workspace.study.structures) == (6, ())


def test_a_slow_export_holds_up_no_edit(workspace):
    show(workspace, loop())
    workspace.jobs.write(held := Held(None))
    revise(workspace, "Outline", grow)
    workspace.jobs.finish(until=lambda: workspace.outline)
    assert workspace.jobs.busy("write 0")
    held.go.set()


def test_a_slow_file_never_replaces_a_later_one(workspace):
    opener, shown = Opener(workspace), []
    workspace.scan_changed.connect(lambda: shown.append(workspace.scan.name))
    opener.open_scan(slow := Held(loop()))
    opener.open_scan(lambda: Scan.from_arrays([noise(9)], name="later"))
    slow.go.set()
    workspace.jobs.finish()
    assert shown == ["later"]
    assert np.array_equal(workspace.jigsaw.pixels, noise(9))


def test_a_file_that_changed_after_it_was_prepared_is_read_again(workspace, tmp_path):
    opener, path = Opener(workspace), tmp_path / "scan.png"
    Image.fromarray(noise()).save(path)
    opener.prepare([path])
    workspace.jobs.finish()
    Image.fromarray(noise()[:20]).save(path)
    opener.open(path)
    workspace.jobs.finish()
    assert workspace.scan.shape == (20, 60)


def test_with_details_hidden_an_error_names_no_file(workspace, tmp_path):
    path, told = tmp_path / "Jane Doe.png", []
    path.write_text("not a picture")
    workspace.failed.connect(lambda error: told.append(workspace.wording(error)))
    for hidden in (False, True):
        workspace.hide_details(hidden)
        Opener(workspace).open(path)
        workspace.jobs.finish()
    assert told[0] == f"Jane Doe.png: {told[1]}"


def test_frames_are_prepared_ahead_within_a_budget(workspace, monkeypatch):
    monkeypatch.setattr(frames, "_PIXEL_BUDGET", 7 * noise().size)
    show(workspace, loop(20))
    for index in range(13):
        workspace.set_frame(index)
        workspace.jobs.finish()
    assert len([index for index in range(20) if workspace.frames.ready(index)]) <= 7
    assert workspace.frames.ready(13).jigsaws


def test_the_workspace_loads_no_qt():
    script = "import sys, camgui.workspace.opener; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
