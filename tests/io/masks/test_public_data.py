"""The folders of `joins` in the public data, each of a kind that once went wrong."""

import numpy as np
import pytest
import SimpleITK as sitk

import camgui
from camgui.io.masks.placing import WHICH_WAY
from tests.io.masks.made import imported

DISC = np.hypot(*(np.indices((120, 160)) - [[[50]], [[60]]])) <= 25


@pytest.fixture
def take(data):
    def take(name, masks="masks", **options):
        folder = data / "joins" / name
        assert not camgui.import_masks(folder / "scans", folder / masks, **options).problems
        paths = (path for path in (folder / "scans").iterdir() if "Annotation" not in path.name)
        return {path: imported(path) for path in sorted(paths)}

    return take


def is_dark(path, mask):
    scan = camgui.read_scan(path)
    frames = np.array([scan.frame(index) for index in range(len(scan))])
    return (frames[mask] < 100).mean() > 0.97 and (frames[~mask] < 100).mean() < 0.003


@pytest.mark.parametrize(
    "name",
    [
        "nifti-mask-on-dicom-volume",
        "labels-of-a-dicom-volume",
        "qform-sform-differ",
        "cropped-seg-nrrd",
    ],
)
def test_the_ball_lands_on_the_ball_and_is_exported_there(take, name):
    for path, found in take(name).items():
        (ball,) = found.values()
        assert ball.sum() == 603 and is_dark(path, ball)
        assert not camgui.export_folder(path, nifti="out", nrrd="out").problems
        for ending in (".nii.gz", ".nrrd"):
            image = sitk.ReadImage(f"out/{path.name[0]}{ending}")
            middle = np.argwhere(sitk.GetArrayFromImage(image)).mean(axis=0)[::-1]
            place = image.TransformContinuousIndexToPhysicalPoint(middle)
            assert place == pytest.approx((-3, -14, 2.5), abs=1e-3)


def test_segmentations(take):
    for (path, found), size in zip(take("seg-on-its-source").items(), (1961, 603), strict=True):
        assert list(found) == ["Cyst"]
        assert found["Cyst"].sum() == size and is_dark(path, found["Cyst"])


@pytest.mark.parametrize(
    ("name", "masks", "named"),
    [
        ("jpeg-mask", "masks", "Class 255"),
        ("soft-edged-mask", "masks", "Class 255"),
        ("coloured-background", "masks", "cyst"),
        ("json-coco-yolo", "coco", "cyst"),
        ("json-coco-yolo", "labelme", "cyst"),
        ("json-coco-yolo", "yolo", "Class 1"),
    ],
)
def test_the_disc(take, name, masks, named):
    for found in take(name, masks).values():
        assert list(found) == [named]
        assert (found[named] ^ DISC).sum() < 75


def test_a_line_is_filled_on_request(take):
    (found,) = take("head-as-a-line", "scans", fill=True).values()
    assert found["Class 255"].sum() == pytest.approx(8500, rel=0.05)


def test_a_turned_photograph_waits_for_a_choice(take, data):
    folder = data / "joins/mask-of-a-turned-photo"
    problems = camgui.import_masks(folder / "scans", folder / "masks").problems
    for (_, cause), turn in zip(problems, ("half turn", "quarter turn"), strict=True):
        assert turn in cause and "EXIF" in cause and WHICH_WAY in cause
    for path, found in take(folder.name, drawn_on="stored").items():
        assert is_dark(path, found["Class 255"])


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("scaled-labels", [["Class 1", "Class 2"], ["Class 1"]]),
        ("layered-seg-nrrd", [["Organ", "Cyst", "Mass"], ["Organ", "Cyst"]]),
        ("segment-names", [["Organ", "Cyst"]]),
        ("masks-named-by-class", [["Cyst", "Mass"], ["other1", "tumor"]]),
    ],
)
def test_classes_have_their_names(take, name, classes):
    assert [list(found) for found in take(name).values()] == classes


def test_nuclei_come_in_as_objects_of_one_class_and_go_out_with_a_value_each(data):
    scan, mask = data / "objects/nuclei.tif", data / "objects/nuclei_mask.tif"
    assert camgui.import_masks(scan, mask, objects="nucleus").done == 1
    assert not camgui.export_folder(scan, labels="out", objects=True).problems
    theirs = camgui.read_scan(mask).frame(0)
    ranks = np.unique(theirs, return_inverse=True)[1].reshape(theirs.shape)
    assert np.array_equal(camgui.read_scan("out/nuclei.tif").frame(0), ranks)
