"""All that 0.1 and 0.2 saved opens whole. See fixtures/released/README.md."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from camgui import load_study, read_scan, trace
from camgui.io.store import journal, places
from camgui.io.store.migration import from_version_2
from camgui.io.store.records import VERSION
from camgui.io.store.saved_work import (
    before_and_lost,
    change_saved,
    losing_edits,
    saved_study,
    work_on_same_pixels,
)
from camgui.io.store.study_file import same_work
from camgui.io.store.taught import load_taught
from camgui.io.store.visits import saved_visit, visits_of
from camgui.outline.edits import Landmarks
from camgui.study.model import Study
from camgui.study.visit import Visit
from tests.io.made import box
from tests.io.store.test_migration import opened

RELEASED = Path(__file__).parent / "fixtures" / "released"
EXPECTED = json.loads((RELEASED / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def scans(user_data, tmp_path):
    """The scans have moved since, as they are no longer in /scans."""
    shutil.copytree(RELEASED / "data", user_data, dirs_exist_ok=True)
    return shutil.copytree(RELEASED / "scans", tmp_path / "moved")


def values(visit, key):
    return sorted(result.value for result in visit.examine().results if result.key == key)


@pytest.mark.parametrize("name", EXPECTED)
def test_each_scan_has_its_work_before_and_after_the_one_migration(scans, name):
    scan = read_scan(scans / name)
    portable = load_study((scans / name).with_suffix(".camgui"), scan)
    assert portable.summary == EXPECTED[name]["summary"]
    assert [item.name for item in portable.annotations] == EXPECTED[name]["names"]
    assert same_work(saved_study(scan), portable)
    assert same_work(opened(scan).study, portable)
    content = (path := places.journal_path(scan.fingerprint)).read_bytes()
    with journal.opened(path) as file:
        assert file.version == VERSION
    assert same_work(opened(scan).study, portable)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("name", "key", "files"),
    [
        ("breast/along.dcm", "volume_ml", 2),
        ("breast/across.dcm", "volume_ml", 2),
        ("pictures/first.png", "volume_ml", 2),
        ("pictures/two-views.png", "volume_ml", 1),
        ("pictures/head.png", "hc_mm", 1),
        ("pictures/follicles.png", "mean_diameter_mm", 1),
        ("heart/four.dcm", "ef_percent", 2),
        ("heart/two.dcm", "edv_ml", 2),
    ],
)
def test_a_pair_opens_as_a_visit_and_measures_as_it_did(scans, name, key, files):
    visit = saved_visit(read_scan(scans / name))
    expected = sorted(value for its, value in EXPECTED[name]["results"] if its == key)
    assert (len(visit.pairs), values(visit, key)) == (files, pytest.approx(expected, rel=0.01))


def test_a_pair_that_only_one_file_knew_of_is_one_visit_of_its_folder(scans):
    paths = [scans / "pictures" / name for name in ("second.png", "head.png", "first.png")]
    assert sorted(len(visit.pairs) for visit in visits_of(paths)) == [1, 2]


def test_portable_studies_of_a_pair_still_join(scans):
    files = [read_scan(scans / "breast" / name) for name in ("along.dcm", "across.dcm")]
    pairs = [(load_study(scan.path.with_suffix(".camgui"), scan), scan) for scan in files]
    assert values(Visit(pairs, gathered=True), "volume_ml") == pytest.approx([1.2566], rel=0.01)


def test_the_past_can_be_undone_and_recovered(scans):
    scan = read_scan(scans / "breast/along.dcm")
    texts = ["Choose exam", "Outline", "Delete", "Outline", "Add second view"]
    assert [text for text, _ in opened(scan).past] == texts
    (deletion,) = losing_edits(scan)
    assert before_and_lost(scan, deletion)[1].summary == "1 outline"


def test_work_from_the_first_release_opens_with_or_without_the_second_between(scans):
    first, both = (opened(read_scan(scans / "old" / n)) for n in ("only-0.1.png", "then-0.2.png"))
    assert [item.name for item in first.study.annotations] == ["Cyst", "Distance 1"]
    assert [(text, study.structure(1).name) for text, study in both.past] == [("Rename", "Cyst")]


def test_classes_are_kept(scans):
    study = saved_study(read_scan(scans / "labelled/rich.tif"))
    assert (study.structure(2).label.name, study.structure(2).label.value) == ("Läsion <b>/左", 255)


def test_work_that_was_indexed_by_a_sample_is_found_from_a_changed_file(scans, tmp_path):
    changed = tmp_path / "changed.tif"
    changed.write_bytes((scans / "labelled/clip.tif").read_bytes() + b"\0")
    (found,) = work_on_same_pixels(read_scan(changed))
    assert (found.study.summary, found.match.confirmed) == ("1 outline", False)
    change_saved(read_scan(scans / "labelled/clip.tif"), "Rename", lambda it: it.renamed(1, "K"))
    (found,) = work_on_same_pixels(read_scan(changed))
    assert (found.match.confirmed, found.study.calibration) == (True, None)


def test_a_taught_network_outlines_as_it_did(scans):
    with Image.open(RELEASED / "taught-drag.png") as image:
        before = np.array(image, bool)
    pixels = read_scan(RELEASED / "taught-scan.png").frame()
    now = trace(pixels, across=((35, 60), (125, 60)), method=load_taught("Kidney")).mask
    assert 2 * (before & now).sum() / (before.sum() + now.sum()) > 0.95


def test_placed_landmarks_are_no_review_and_slices_follow_their_sorting(scan):
    placed = box(5, 5, 20, 20, edits=(Landmarks((9, 5), (5, 20), (20, 20)),))
    study = Study().with_outlines(1, {0: placed}).with_caliper(2, 1, (0, 0), (5, 5)).marked_empty(2)
    study = from_version_2(study, replace(scan, stored_order=(1, 2, 0)))
    assert not study.outline(1, 2).reviewed
    assert (study.caliper(2).frame, study.empty_frames) == (0, {1})
