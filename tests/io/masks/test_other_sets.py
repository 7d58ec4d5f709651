"""Masks as other data sets and camgui's other commands write them."""

from pathlib import Path

import nibabel
import numpy as np
import pytest
import tifffile

import camgui
from camgui.__main__ import main
from camgui.io.masks.label_images import TURNED_VOLUME
from tests.io.made import SHAPE, box, dark_disc, dicom, noise
from tests.io.masks.made import imported, save, scans

LEFT, RIGHT = box(5, 5, 30, 30).mask, box(55, 20, 90, 50).mask
BOTH = (LEFT + 2 * RIGHT).astype(np.uint8)


def test_a_colour_is_one_class_in_every_jpeg():
    for quality in (50, 70, 90):
        scans(f"{quality}.png")
        colours = np.array([(0, 0, 0), (203, 31, 17), (20, 180, 90)], np.uint8)
        save(f"masks/{quality}.jpg", colours[BOTH], quality=quality)
    assert camgui.import_masks("scans", "masks").done == 3
    assert len({name for path in Path("scans").iterdir() for name in imported(path)}) == 2


def test_a_grey_mask_that_was_compressed_as_colour_is_grey():
    scans("a.png")
    save("masks/a.webp", LEFT.astype(np.uint8) * 255, quality=70)
    camgui.import_masks("scans", "masks")
    assert list(imported("scans/a.png")) == ["Class 255"]


def test_labelmes_list_names_the_values_and_the_folders_list_is_used_openly(capsys):
    scans("a.png", "b.png")
    save("voc/masks/a.png", BOTH)
    Path("voc/class_names.txt").write_text("_background_\nliver\nkidney\n", "utf-8")
    assert not camgui.import_masks("scans", "voc/masks").notices
    assert np.array_equal(imported("scans/a.png")["kidney"][0], RIGHT)
    save("masks/b.png", BOTH)
    assert main(["import", "scans", "--masks", "masks"]) == 0
    assert "the folder's class 'kidney'; a classes.csv beside" in capsys.readouterr().err


def test_a_number_may_follow_the_word_mask_directly():
    scans("Image001.png", "Image002.png")
    save("masks/Mask2.png", BOTH)
    assert not camgui.import_masks("scans", "masks").problems
    assert (len(imported("scans/Image001.png")), len(imported("scans/Image002.png"))) == (0, 2)


def test_labels_that_were_written_for_numpy_import_again():
    scans("a.png")
    camgui.write_labels("masks/a_labels.npy", BOTH)
    camgui.import_masks("scans", "masks")
    assert np.array_equal(imported("scans/a.png")["Class 2"][0], RIGHT)


@pytest.mark.parametrize("name", ["1.2.840.7", "a.IMA", "a.nii.gz"])
def test_the_mask_that_trace_names_imports_again(name):
    if name.endswith("gz"):
        nibabel.Nifti1Image(dark_disc().T, np.eye(4)).to_filename(f"scans/{name}")
    else:
        dicom(f"scans/{name}", dark_disc())
    assert main(["trace", "scans", "--click", "50,30", "--mask", "masks", "--csv", "t.csv"]) == 0
    assert not camgui.import_masks("scans", "masks").problems
    assert list(imported(f"scans/{name}")) == ["Class 255"]


def test_a_stack_of_pictures_may_follow_the_voxels_of_a_volume_that_is_shown_turned():
    labels = np.array([LEFT, LEFT & RIGHT, RIGHT, LEFT | RIGHT, LEFT], np.uint8)
    voxels = np.where(labels, 0, noise((5, *SHAPE)) | 1).T
    nibabel.Nifti1Image(voxels, np.diag([1, 1, 3, 1])).to_filename("scans/a.nii")
    tifffile.imwrite("masks/a.tif", labels)
    assert TURNED_VOLUME in camgui.import_masks("scans", "masks").notices[0][1]
    assert not camgui.import_masks("scans", "masks", drawn_on="stored", replace=True).notices
    scan = camgui.read_scan("scans/a.nii")
    assert np.array_equal(imported(scan.path)["Class 1"], [scan.frame(k) == 0 for k in range(5)])


def test_the_command_names_the_option_that_a_notice_is_about(capsys):
    scans("a.png")
    save("masks/a.png", box(5, 5, 54, 54).mask & ~box(6, 6, 53, 53).mask)
    assert main(["import", "scans", "--masks", "masks"]) == 0
    assert "a line round a structure; see --fill" in capsys.readouterr().err
