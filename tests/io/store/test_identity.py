"""Finding work from another file with the same pixels."""

import numpy as np
import pytest

from camgui import CamguiError, load_study, read_scan, save_study
from camgui.io.read.counts import ScanNotice
from camgui.io.store import places
from camgui.io.store.saved_work import change_saved, saved_study, work_on_same_pixels
from camgui.io.store.study_file import read_study_file
from camgui.study.model import Study
from tests.io.made import SHAPE, box, dicom, loop, region
from tests.io.store.work import plain, rich_study

OUTLINED = Study().with_outlines(1, {1: box(5, 5, 20, 20)})


def clip(path, grey, **tags):
    """Black on every frame that a sample of seven would take."""
    frames = np.zeros((20, *SHAPE), np.uint8)
    frames[1] = grey
    return read_scan(dicom(path, frames, **tags))


def forget_all_but_the_sample():
    """As version 2 left the index."""
    for entry in places.store_folder().glob("pixels/*/*"):
        entry.write_bytes(b"")


def test_work_is_found_after_a_tag_has_changed_but_not_its_scale(scan, retagged):
    change_saved(scan, "Put", lambda _: rich_study())
    assert not work_on_same_pixels(scan)
    scan.path.unlink()
    assert saved_study(retagged) == Study()
    (found,) = work_on_same_pixels(retagged)
    assert (plain(found.study), found.path) == (plain(rich_study().calibrated(None)), scan.path)
    assert str(found.match) == "It has a different patient."


def test_clips_that_differ_in_one_frame_are_not_the_same(tmp_path):
    first, second = clip(tmp_path / "a", 10), clip(tmp_path / "b", 20)
    change_saved(first, "Put", lambda _: OUTLINED)
    save_study(tmp_path / "a.camgui", OUTLINED, first)
    first.path.unlink()
    assert work_on_same_pixels(second) == []
    with pytest.raises(CamguiError, match="another scan"):
        load_study(tmp_path / "a.camgui", second)


def test_work_that_has_only_a_sample_is_confirmed_as_far_as_it_can_be(tmp_path):
    first, other = clip(tmp_path / "a", 10), clip(tmp_path / "b", 20)
    retagged = clip(tmp_path / "c", 10, StudyDate="20200101")
    change_saved(first, "Put", lambda _: OUTLINED)
    forget_all_but_the_sample()
    assert work_on_same_pixels(other) == []
    (found,) = work_on_same_pixels(retagged)
    assert (found.match.confirmed, found.match.differences) == (True, ("examination",))
    assert found.study.outline(1, 1).reviewed
    first.path.unlink()
    (found,) = work_on_same_pixels(retagged)
    assert "Not every frame could be compared" in str(found.match)
    assert not found.study.outline(1, 1).reviewed


def test_a_study_on_another_file_says_what_differs_and_leaves_its_scale(scan, tmp_path):
    save_study(path := tmp_path / "work.camgui", rich_study(), scan)
    scan.path.unlink()
    tags = {"PatientID": "2", "StudyInstanceUID": "1.9", "regions": [region(0, 0, 99, 59)]}
    other = read_scan(loop(tmp_path / "other", **tags))
    with pytest.warns(ScanNotice, match="different patient, examination and scale"):
        assert plain(load_study(path, other)) == plain(rich_study().calibrated(None))


def test_a_study_prefers_its_own_file_to_an_open_one_with_the_same_pixels(scan, retagged, tmp_path):
    save_study(path := tmp_path / "work.camgui", rich_study(), scan)
    found, match = read_study_file(path).find_scan(tmp_path, retagged)
    assert (found.path, match) == (scan.path, None)
    scan.path.unlink()
    found, match = read_study_file(path).find_scan(tmp_path)
    assert (found.path, match.differences) == (retagged.path, ("patient",))
