"""A folder's export has all the work, under the right classes, or says what it left out."""

from pathlib import Path

import numpy as np
import pydicom
import pytest
from pycocotools.coco import COCO

import camgui
from camgui.io.export.folder import ON_A_COPY, REJECTED
from camgui.io.names import windows_forbids
from camgui.io.store.saved_work import change_saved
from tests.cli.running import read
from tests.io.made import box, dicom, noise
from tests.io.masks.made import causes, imported, save, scans

LEFT, RIGHT = box(0, 0, 9, 9), box(50, 0, 59, 9)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()


def edit(name, change=lambda study: study.with_outlines(1, {0: LEFT})):
    change_saved(camgui.read_scan(f"scans/{name}"), "Edit", change)


def classes_at(name, *outlines):
    names = dict(line.split(",") for line in Path("out/classes.csv").read_text("utf-8").split())
    labels = camgui.read_scan(f"out/{name}").frame(0)
    return [names[str(labels[outline.mask].max())] for outline in outlines]


def test_folders_that_were_labelled_apart_keep_their_classes():
    for organ in ("kidney", "liver"):
        scans(f"{organ}/a.png")
        save(f"{organ}/a.png", LEFT.mask.astype(np.uint8))
        Path(f"{organ}/classes.csv").write_text(f"value,name\n1,{organ}", "utf-8")
        camgui.import_masks(f"scans/{organ}", organ)
    assert not camgui.export_folder("scans", labels="out").problems
    assert classes_at("kidney/a.png", LEFT) + classes_at("liver/a.png", LEFT) == ["kidney", "liver"]


def test_a_second_batch_may_swap_the_values():
    scans("a.png", "b.png")
    for name, lines in (("a", "1,benign\n2,malignant"), ("b", "1,Malignant\n2,benign")):
        save(f"{name}/{name}.png", (LEFT.mask + 2 * RIGHT.mask).astype(np.uint8))
        Path(f"{name}/classes.csv").write_text(f"value,name\n{lines}", "utf-8")
        camgui.import_masks("scans", name)
    assert np.array_equal(imported("scans/b.png")["malignant"][0], LEFT.mask)
    camgui.export_folder("scans", labels="out")
    assert (
        classes_at("a.png", LEFT, RIGHT)
        == classes_at("b.png", RIGHT, LEFT)
        == ["benign", "malignant"]
    )


@pytest.mark.parametrize("overwrite", [False, True])
def test_labels_never_replace_the_scans_of_a_sub_folder(overwrite):
    scans("1.png", "visit2/1.png")
    edit("1.png")
    before = Path("scans/visit2/1.png").read_bytes()
    tally = camgui.export_folder("scans", labels="scans/visit2", overwrite=overwrite)
    assert "would replace a scan" in causes(tally)["1.png"]
    assert Path("scans/visit2/1.png").read_bytes() == before
    assert not Path("scans/visit2/classes.csv").exists()


def test_a_scan_that_is_named_like_a_mask_is_exported_and_imported():
    scans("liver.png", "liver_seg_4.png")
    edit("liver_seg_4.png")
    assert str(camgui.export_folder("scans", labels="out")) == "1 done, 0 failed, 1 skipped"
    edit("liver_seg_4.png", lambda _: camgui.Study())
    assert not camgui.import_masks("scans", "out").problems
    assert (len(imported("scans/liver.png")), len(imported("scans/liver_seg_4.png"))) == (0, 1)


def test_work_from_before_anonymising_is_named_or_included():
    dicom("scans/a.dcm")
    edit("a.dcm")
    file = pydicom.dcmread("scans/a.dcm")
    file.PatientName = file.PatientID = ""
    file.save_as("scans/copy.dcm")
    assert str(camgui.export_folder("scans", labels="both")) == "1 done, 0 failed, 1 skipped"
    Path("scans/copy.dcm").replace("scans/a.dcm")
    assert causes(camgui.export_folder("scans", labels="out")) == {"a.dcm": ON_A_COPY}
    assert camgui.export_folder("scans", labels="out", csv="t.csv", same_pixels=True).done == 1
    assert np.array_equal(camgui.read_scan("out/a.png").frame(0), LEFT.mask)


def test_an_anonymised_visit_keeps_the_results_that_need_two_files():
    for seed, role in enumerate(("transverse", "sagittal")):
        dicom(f"scans/{role}.dcm", noise(seed=seed), PixelSpacing=[0.5, 0.5])
        study = camgui.Study(exam="lesion").with_outlines(1, {0: LEFT}, "Cyst").with_role(1, role)
        edit(f"{role}.dcm", lambda _, study=study: study)
        dicom(f"scans/{role}.dcm", noise(seed=seed), PixelSpacing=[0.5, 0.5], PatientName="")
    assert camgui.export_folder("scans", csv="t.csv", same_pixels=True).done == 2
    assert all(float(row["volume_ml"]) > 0 for row in read("t.csv"))


@pytest.mark.parametrize("from_0_2", [False, True])
def test_a_rejected_label_does_not_outlast_the_next_export(from_0_2):
    dicom("scans/a.dcm")
    scans("b.png")
    save("out/b.png", RIGHT.mask)  # the user's own, of a scan that has no work
    edit("a.dcm")
    targets = dict.fromkeys(("labels", "nifti", "nrrd", "seg"), "out")
    camgui.export_folder("scans", coco="c.json", csv="t.csv", **targets)
    if from_0_2:
        save("out/a.png", LEFT.mask.astype(np.uint8))
    edit("a.dcm", lambda study: study.without(1))
    assert causes(camgui.export_folder("scans", **targets))["a.dcm"] == REJECTED
    tally = camgui.export_folder("scans", coco="c.json", csv="t.csv", overwrite=True, **targets)
    assert not tally.problems and len(tally.notices) == 1
    assert {path.name for path in Path("out").iterdir()} == {"b.png", "classes.csv"}
    assert not COCO("c.json").anns and len(Path("t.csv").read_bytes().splitlines()) == 1


def test_nothing_here_withdraws_a_segmentation():
    dicom("scans/a.dcm")
    edit("a.dcm")
    camgui.export_folder("scans", seg="out")
    edit("a.dcm", lambda study: study.marked_empty(0))
    assert not camgui.export_folder("scans", seg="out", overwrite=True).problems
    assert not list(Path("out").iterdir())


def test_exports_have_names_that_windows_allows_and_that_import_again():
    if Path("SCANS").exists():
        pytest.skip("this file system cannot hold the scans' names")
    names = ["con.png", "what?/a:b.png", "end./x.png", "Twin.png", "twin.png", f"{'n' * 250}.png"]
    scans(*names)
    for shift, name in enumerate(names):
        edit(name, lambda study, x=shift: study.with_outlines(1, {0: box(x, 0, 9, 9)}))
    assert camgui.export_folder("scans", nifti="out").done == len(names)
    written = [path.relative_to("out") for path in Path("out").rglob("*.gz")]
    assert not any(windows_forbids(part) for path in written for part in path.parts)
    assert len({str(path).casefold() for path in written}) == len(names)
    assert str(camgui.import_masks("scans", "out", replace=True)) == "6 done, 0 failed"
    sizes = [imported(f"scans/{name}")["Outline 1"].sum() for name in names]
    assert sizes == [100, 90, 80, 70, 60, 50]


def test_a_path_may_be_longer_than_260_characters():
    scans("a.png")
    edit("a.png")
    deep = Path(*["a folder with a long name"] * 12)
    for _ in range(2):
        assert str(camgui.export_folder("scans", labels=deep)) == "1 done, 0 failed"
