import numpy as np
import pytest

from camgui.io.scan import Scan
from camgui.study.manual_scale import typed_calibration
from camgui.study.model import LabelClass, Study
from camgui.study.table import COLUMNS, describe, rows
from camgui.study.visit import Visit
from tests.outline.shapes import disc

MINE = disc((40, 50), 20, method="guided")
CARRIED = disc((42, 50), 20, method="guided", carried=True, reviewed=False)


def test_edits_leave_the_old_study_alone_and_new_items_differ_in_name_and_colour():
    one = Study().with_outlines(1, {0: MINE})
    two = one.with_outlines(one.next_id, {0: MINE}).renamed(1, "Cyst")
    assert [item.name for item in one.structures] == ["Outline 1"]
    assert [item.name for item in two.structures] == ["Cyst", "Outline 2"]
    assert len({item.colour for item in two.structures}) == 2


def test_carrying_never_overwrites_a_reviewed_frame_or_revives_a_deleted_structure():
    study = Study().with_outlines(1, {0: MINE, 1: CARRIED, 2: CARRIED}).accepted(1, [2])
    new = disc((60, 50), 10, carried=True, reviewed=False)
    after = study.with_carried(1, dict.fromkeys(range(4), new))
    assert [after.outline(1, frame) is new for frame in range(4)] == [False, True, False, True]
    assert study.without(1).with_carried(1, {1: new}) == Study()


def test_accepting_keeps_how_an_outline_was_made_and_twice_is_no_edit():
    study = Study().with_outlines(1, {0: CARRIED}).accepted(1, [0, 5])
    outline = study.outline(1, 0)
    assert (outline.method, outline.carried, outline.status) == ("guided", True, "accepted")
    assert study.accepted(1, [0]) is study


def test_a_class_names_and_colours_its_structures():
    nerve = LabelClass(2, "nerve")
    study = Study().with_outlines(1, {0: MINE}).with_outlines(2, {0: MINE})
    first, second = study.classed(1, nerve).classed(2, nerve).structures
    assert (first.name, second.name, second.colour) == ("nerve", "nerve 2", first.colour)


def test_a_frame_has_outlines_or_nothing_but_never_both():
    study = Study().with_outlines(1, {0: MINE, 1: MINE}).marked_empty(1)
    assert (study.frames(), study.empty_frames) == ([0], {1})
    assert study.with_carried(1, {1: CARRIED}) is study
    assert not study.with_outlines(1, {1: MINE}).empty_frames


def test_a_structure_goes_with_its_last_frame():
    study = Study().with_outlines(1, {0: MINE, 3: CARRIED}).without(1, 0)
    assert study.frames() == [3]
    assert study.without(1, 3) == Study()


def test_the_table_has_a_row_for_each_outline_and_caliper_on_its_own_frame():
    frames = [np.full((120, 160), index) for index in range(3)]
    scan = Scan.from_arrays(frames, frame_times=[0, 0.04, 0.1])
    study = Study().with_outlines(1, {1: MINE, 2: CARRIED}).with_caliper(2, 1, (0, 0), (30, 40))
    table = rows(Visit([(study.calibrated(typed_calibration(0.5)), scan)]), scan)
    assert all(tuple(row) == COLUMNS for row in table)
    assert [(row["frame"], row["status"], row["mean_brightness"]) for row in table] == [
        (2, "clicked", 1),
        (2, "clicked", None),
        (3, "unreviewed", 2),
    ]
    assert table[2]["time_ms"] == pytest.approx(100)
    assert describe(table[1]) == [("Distance", "25.0 mm")]
