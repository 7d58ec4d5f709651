"""The fixtures were written by camgui 0.1, and so was the table of what it measured on them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from camgui import CamguiError, load_study, read_scan
from camgui.io.store import places
from camgui.io.store.saved_work import StudyStore, change_saved, saved_study
from camgui.io.store.study_file import read_study_file
from camgui.outline.edits import Click, Stroke
from camgui.study.table import rows
from camgui.study.visit import Visit
from tests.io.store.work import plain

FIXTURES = Path(__file__).parent / "fixtures"
PORTABLE = FIXTURES / "loop-version-1.camgui"


@pytest.fixture
def scan():
    return read_scan(FIXTURES / "loop.tif")


@pytest.fixture
def old(scan):
    """Where version 1 saved automatically, with a lock that another computer left."""
    path = places.version_1_path(scan.fingerprint)
    path.parent.mkdir()
    path.with_suffix(".lock").write_text("4242\ncamgui\nanother-computer\n")
    return shutil.copy(PORTABLE, path)


def opened(scan):
    work = StudyStore(scan)
    assert work.claim()
    saved = work.load()
    work.release()
    return saved


def test_it_measures_as_it_did(scan):
    expected = json.loads((FIXTURES / "loop-version-1-rows.json").read_text(encoding="utf-8"))
    expected[2]["status"] = "accepted"  # which version 1 could not tell from "edited"
    table = rows(Visit([(load_study(PORTABLE, scan), scan)]), scan)
    assert [{key: row[key] for key in expected[0]} for row in table] == [
        pytest.approx(row) for row in expected
    ]


def test_clicks_and_strokes_become_one_list_of_edits():
    saved = read_study_file(FIXTURES / "version-1.camgui")
    edited, carried = saved.study.structures[0].outlines.values()
    stroke = Stroke([(12.25, 14), (20, 1 / 3)], 2.5, add=False)
    assert edited.edits == (Click((15.5, 9)), Click((40, 9.25), include=False), stroke)
    assert (carried.method, carried.carried, carried.reviewed) == ("guided", True, False)
    assert [item.name for item in saved.study.structures] == ["=1+1", "Läsion <b>/左"]
    assert (saved.frame, saved.study.calibration.mm_per_pixel) == (2, (0.5, 0.5))


def test_an_automatic_save_opens_whole_and_is_left_as_it_was(scan, old):
    whole = plain(load_study(PORTABLE, scan))
    assert plain(saved_study(scan)) == whole
    saved = opened(scan)
    assert (plain(saved.study), saved.frame, saved.notice, saved.past) == (whole, 3, "", ())
    change_saved(scan, "Delete", lambda study: study.without(1))
    assert opened(scan).study.structure(1) is None
    assert old.read_bytes() == PORTABLE.read_bytes()


def test_an_automatic_save_is_read_only_once(scan, old):
    whole = plain(opened(scan).study)
    old.write_bytes(b"never looked at again")
    assert (plain(opened(scan).study), opened(scan).notice) == (whole, "")


def test_a_damaged_old_save_is_reported_once_and_left(scan, old):
    old.write_bytes(b"{ cut")
    with pytest.raises(CamguiError, match="damaged"):
        saved_study(scan)
    assert [bool(opened(scan).notice) for _ in range(2)] == [True, False]
    assert old.read_bytes() == b"{ cut"


def test_pages_of_a_hyperstack_go_to_their_times(scan):
    saved = replace(read_study_file(PORTABLE), count=6)
    stack = replace(scan, count=3, channels=2)
    study = saved.placed_on(stack).study
    assert {item.name: list(item.outlines) for item in study.structures} == {
        "Läsion 左, channel 1": [0, 1, 2],
        "Läsion 左, channel 2": [0, 1],
        "Outline 1": [0],
        "Outline 2": [2],
    }
    assert study.calipers[0].frame == 1


def test_a_file_whose_frames_were_miscounted_keeps_its_work(scan):
    longer = replace(scan, count=9, decode=lambda _: np.zeros(scan.shape))
    assert plain(load_study(PORTABLE, longer)) == plain(load_study(PORTABLE, scan))
