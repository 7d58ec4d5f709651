import os
from pathlib import Path

import pytest
from pydicom import uid

from camgui.io.read.catalogue import by_patient, describe
from camgui.io.read.listing import is_dicomdir, list_scans, mask_stem
from tests.io.made import dicom, loop


def listed(folder, names, **options):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [path.relative_to(folder).as_posix() for path in list_scans(folder, **options)]


def test_a_folder_lists_images_in_natural_order(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("IM10", "im2", "sub/IM1", "DICOMDIR", "._IM10"):
        dicom(tmp_path / name)
    found = listed(tmp_path, ["notes.txt", "broken.PNG", "clip.wmv"])
    assert found == ["broken.PNG", "clip.wmv", "im2", "IM10", "sub/IM1"]
    assert is_dicomdir(tmp_path / "dicomdir")


def test_masks_are_not_scans(tmp_path):
    scans = ["case1.png", "lone_mask.png", "images/b.jpg", "images/c.nii.gz", "masks/unmatched.png"]
    masks = ["Case1_Mask.PNG", "case1_mask_2.png", "mask-case1.tif", "masks/b.png"]
    masks += ["images/c.seg.nrrd", "labelsTr/c.nii.gz"]
    assert listed(tmp_path, scans + masks) == scans
    assert len(listed(tmp_path, [], masks=True)) == len(scans + masks)
    assert listed(tmp_path / "masks", []) == ["b.png", "unmatched.png"]


@pytest.mark.parametrize(
    ("name", "stem"),
    [("1.2.840.1_gt.nii.gz", "1.2.840.1"), ("7_HC_Annotation.png", "7_HC"), ("segment.png", None)],
)
def test_the_scan_that_a_mask_is_named_for(name, stem):
    assert mask_stem(Path(name)) == stem


@pytest.mark.skipif(os.name == "nt", reason="making a link needs an administrator")
def test_links_are_followed_and_what_cannot_be_listed_is_reported(tmp_path, monkeypatch):
    root = tmp_path / "root"
    listed(tmp_path, ["root/a/1.png", "root/locked/2.png", "far/3.png", "private/4.png"])
    links = {"a/back": root, "up": tmp_path, "self": "self", "gone": "nowhere"}
    for name, target in (links | {"again": "a", "far": tmp_path / "far"}).items():
        (root / name).symlink_to(target)
    scandir = os.scandir

    def locked(folder):  # permissions do not stop the administrator that CI runs as
        if Path(folder).name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", locked)
    problems = []
    assert listed(root, [], problems=problems) == ["a/1.png", "far/3.png"]
    causes = {path.relative_to(root).as_posix(): cause for path, cause in problems}
    assert len(problems) == 5 and causes.keys() == {*links, "locked"}
    assert "loop" in causes["a/back"] and causes["locked"] == "Permission denied"


@pytest.fixture
def export(tmp_path):
    later = {"StudyInstanceUID": "1.9", "StudyDate": "20240301", "StudyTime": "0905"}
    dicom(tmp_path / "000000", StudyDescription="Zoë's heart", **later)
    dicom(tmp_path / "000001", InstanceNumber=10, SeriesNumber=1)
    loop(tmp_path / "000002", InstanceNumber=9, SeriesNumber=1)
    dicom(tmp_path / "000003", SeriesInstanceUID="1.5", SeriesNumber=2, SeriesDescription="Left")
    dicom(tmp_path / "000004", PatientName="Adams^Al", PatientID="7")
    dicom(tmp_path / "000005", SOPClassUID=uid.ComprehensiveSRStorage, Rows=None)
    (tmp_path / "Åberg.png").touch()
    return by_patient(map(describe, list_scans(tmp_path)))


def test_an_export_is_listed_by_patient_visit_and_series(export):
    names = [group.label(hidden=False) for group in export]
    assert names == ["Adams, Al · ID 7", "Åberg, Zoë · ID P-4711", "Other files"]
    first, second = export[1].groups
    assert (first.name, second.name) == ("2024-02-29", "2024-03-01 09:05 · Zoë's heart")
    assert [series.name for series in first.groups] == ["Series 1", "Series 2 · Left"]
    assert [path.name for path in export[1].paths] == ["000002", "000001", "000003", "000000"]


def test_hidden_labels_give_nothing_away(export):
    def labels(groups):
        return [text for g in groups for text in (g.label(hidden=True), *labels(g.groups))]

    words = {word for label in labels(export) for word in label.split()}
    plain = {"Patient", "Visit", "Series", "Image", "Loop", "frames", "Other", "files", "·"}
    assert words == plain | {"1", "2", "3"}
