"""Masks go in and come out the same, and other people's tools read what comes out."""

import csv
from pathlib import Path

import highdicom
import nibabel
import numpy as np
import pydicom
import pydicom.examples
import pytest
import SimpleITK as sitk
import tifffile
from PIL import Image
from pycocotools.coco import COCO

import camgui
from camgui.io.export.folder import EXISTS, ExportOptions, export_folder, export_steps
from camgui.io.masks.importing import HAS_WORK, HasWork, Importer, import_masks, with_imported
from camgui.io.masks.matching import find_pairs
from camgui.io.masks.model import ImportOptions
from camgui.io.store.saved_work import change_saved, saved_study
from tests.io.export.checks import dicom_faults, tangled_labels
from tests.io.made import SHAPE, box, dark_disc, dicom, loop, noise, region

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, pixels):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    (pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)).save(name)


def scans(*names):
    for seed, name in enumerate(names):
        save(f"scans/{name}", noise(seed=seed))


def work(name):
    return saved_study(camgui.read_scan(f"scans/{name}"))


def causes(tally):
    return {path.name: cause for path, cause in tally.problems}


def with_palette(labels):
    image = Image.fromarray(labels).convert("P")
    image.putpalette([0, 0, 0, *range(255, 0, -5)])
    return image


@pytest.mark.parametrize(
    "mask",
    [
        tangled_labels(),
        tangled_labels((255, 255, 255)),
        tangled_labels((300, 2, 65535), np.uint16),
        np.zeros(SHAPE, np.uint8),
        np.pad(noise((20, 20)) // 64, ((0, 40), (0, 80))),
        with_palette(tangled_labels()),
        np.array([[0, 0, 0], [255, 0, 0], [0, 200, 0], [9, 9, 9]], np.uint8)[tangled_labels() % 4],
    ],
    ids=["classes", "white", "deep", "empty", "speckled", "palette", "colours"],
)
def test_a_label_image_comes_back_identical(mask):
    scans("sub/é 1.jpg")
    save("masks/sub/É 1_mask.PNG", mask)
    assert str(import_masks("scans", "masks")) == "1 done, 0 failed"
    assert str(export_folder("scans", labels="out")) == "1 done, 0 failed"
    assert np.array_equal(Image.open("out/sub/é 1.png"), mask)


def test_other_tools_read_every_format():
    Path("scans").mkdir()
    dicom("scans/a.dcm", regions=[region(0, 0, 99, 59, cm=0.02, cm_y=0.03)], PatientSex="F")
    save("masks/a.png", labels := tangled_labels())
    Path("masks/classes.csv").write_text("id;name\n1;=wall\n2;Höhle\n", "cp1252")
    import_masks("scans", "masks")
    targets = dict.fromkeys(("labels", "nifti", "nrrd", "seg"), "out")
    assert not export_folder("scans", coco="all.json", csv="all.csv", **targets).problems
    assert not export_folder("scans", **targets).problems  # they are already right
    for name in ("a.png", "a.nii.gz", "a.nrrd"):
        image = sitk.ReadImage(f"out/{name}")
        assert np.array_equal(sitk.GetArrayFromImage(image).squeeze(), labels)
        if name != "a.png":
            assert image.GetSpacing()[:2] == pytest.approx((0.2, 0.3))
            assert image.GetDirection() == (1, 0, 0, 0, 1, 0, 0, 0, 1)
    assert 25.4 / np.array(Image.open("out/a.png").info["dpi"]) == pytest.approx([0.2, 0.3], 1e-3)
    coco = COCO("all.json")
    assert [c["name"] for c in coco.cats.values()] == ["=wall", "Höhle", "Class 7"]
    for note in coco.anns.values():
        assert np.array_equal(coco.annToMask(note), labels == note["category_id"])
        assert note["attributes"]["status"] == "unreviewed"
    segmentation = highdicom.seg.segread("out/a.dcm")
    source = pydicom.dcmread("scans/a.dcm").SOPInstanceUID
    masks = segmentation.get_pixels_by_source_instance([source])[0]
    assert np.array_equal(masks @ [1, 2, 7], labels)
    assert "SliceThickness" not in {element.keyword for element in segmentation.iterall()}
    assert dicom_faults("out/a.dcm") == []


def test_a_loop_keeps_its_frames_in_every_format():
    Path("scans").mkdir(), Path("masks").mkdir()
    loop("scans/a.dcm")
    stack = np.array([np.zeros(SHAPE, np.uint8), tangled_labels(), tangled_labels()[::-1]])
    tifffile.imwrite("masks/a.tif", stack, photometric="minisblack")
    import_masks("scans", "masks", reviewed=True)
    assert not export_folder("scans", labels="out", nrrd="out", seg="out", coco="c.json").problems
    assert np.array_equal(tifffile.imread("out/a.tif"), stack)
    assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage("out/a.nrrd")), stack)
    assert [image["frame"] for image in COCO("c.json").imgs.values()] == [2, 3]
    source = pydicom.dcmread("scans/a.dcm").SOPInstanceUID
    masks = highdicom.seg.segread("out/a.dcm").get_pixels_by_source_frame(source, [2, 3])
    assert np.array_equal(masks @ [1, 2, 7], stack[1:])
    assert dicom_faults("out/a.dcm") == []


@pytest.mark.parametrize("placed", [True, False])
def test_a_volumes_labels_lie_on_it(placed):
    Path("imagesTr").mkdir(), Path("labelsTr").mkdir()
    affine = np.array([[0, 0.5, 0, 10], [0.4, 0, 0, -20], [0, 0, -2, 5], [0, 0, 0, 1]])
    voxels = np.dstack([tangled_labels(), tangled_labels()[::-1], np.zeros(SHAPE, np.uint8)])
    nibabel.save(nibabel.Nifti1Image(noise((*SHAPE, 3)), affine), "imagesTr/v_0000.nii.gz")
    nibabel.save(nibabel.Nifti1Image(voxels, affine if placed else np.eye(4)), "labelsTr/v.nii.gz")
    assert not import_masks("imagesTr", "labelsTr").problems
    export_folder("imagesTr", labels="out", nrrd="out")
    scan = sitk.ReadImage("imagesTr/v_0000.nii.gz")
    for name in ("v_0000.nii.gz", "v_0000.nrrd"):
        image = sitk.ReadImage(f"out/{name}")
        assert np.array_equal(sitk.GetArrayFromImage(image).T, voxels)
        for fact in ("GetSpacing", "GetOrigin", "GetDirection"):
            assert getattr(image, fact)() == pytest.approx(getattr(scan, fact)())
    affine[0, 3] += 30
    nibabel.save(nibabel.Nifti1Image(voxels, affine), "labelsTr/v.nii.gz")
    assert "does not lie" in import_masks("imagesTr", "labelsTr", replace=True).problems[0][1]


def test_what_does_not_fit_is_named_and_the_rest_goes_on():
    scans(
        "good.png", "small.png", "p1/twin.png", "p2/twin.png", "p1/own.png", "soft.png", "two.png"
    )
    for name in ("good", "twin", "stray", "p2/own", "two", "two_mask"):
        save(f"masks/{name}.png", tangled_labels())
    save("masks/small.png", tangled_labels()[:50])
    save("masks/soft.jpg", dark_disc())
    tally = import_masks("scans", "masks")
    found = causes(tally)
    assert (tally.done, len(found)) == (1, 7)
    assert found["small.png"] == "the mask is 100 × 50 pixels, and its scan is 100 × 60"
    assert found["twin.png"].startswith("its name fits 2 scans")
    assert found["stray.png"] == found["own.png"] == "its name fits no scan"
    assert found["two.png"] == "another mask fits the same scan"
    assert "shades" in found["soft.jpg"]
    assert not work("small.png").has_work


def test_masks_beside_their_scans_and_numbered_ones():
    scans("a.png", "b.png")
    save("scans/a_mask.png", box(0, 0, 9, 9).mask)
    save("scans/a_mask_1.png", box(20, 0, 29, 9).mask)
    assert str(import_masks("scans", "scans")) == "1 done, 0 failed"
    assert [item.outlines[0].mask.sum() for item in work("a.png").structures] == [100, 100]


def test_saved_work_is_never_replaced_unasked_and_a_rerun_changes_nothing():
    scans("a.png", "b.png")
    save("masks/a.png", tangled_labels()), save("masks/b.png", tangled_labels())

    def draw(study):
        return study.with_outlines(1, {0: box(5, 5, 9, 9)}).with_caliper(2, 0, (0, 0), (5, 5))

    change_saved(camgui.read_scan("scans/a.png"), "Draw", draw)
    for _ in range(2):
        assert causes(import_masks("scans", "masks")) == {"a.png": HAS_WORK}
    assert work("a.png").summary == "1 outline and 1 caliper"
    assert not import_masks("scans", "masks", replace=True, reviewed=True).problems
    assert work("a.png").summary == "3 outlines and 1 caliper"
    assert work("b.png").structures[0].outlines[0].reviewed


def test_one_picture_goes_on_one_frame_of_a_loop():
    scan = camgui.read_scan(loop(Path("a.dcm")))
    save("m.png", tangled_labels())
    pairs = find_pairs(scan.path, Path("m.png"))

    def take(study, frame):
        new, _ = Importer(pairs, [], ImportOptions()).study_for(scan, pairs.masks[scan.path], frame)
        return with_imported(study, new, scan, frame, replace=False)

    study = take(take(camgui.Study(), 0), 2)
    assert [list(item.outlines) for item in study.structures] == [[0, 2]] * 3
    with pytest.raises(HasWork):
        take(study, 2)
    assert "has 1 frame" in import_masks("a.dcm", "m.png").problems[0][1]


def test_nested_outlines_with_no_class_keep_a_value_each_across_the_folder():
    scans("a.png", "b.png", "c.png", "untouched.png")
    inner, outer = {0: box(10, 10, 19, 19)}, {0: box(5, 5, 40, 40)}
    edits = {
        "a.png": lambda it: it.with_outlines(1, inner, "cyst").with_outlines(2, outer, "ovary"),
        "b.png": lambda it: it.with_outlines(1, outer, "ovary"),
        "c.png": lambda it: it.marked_empty(0),
    }
    for name, edit in edits.items():
        change_saved(camgui.read_scan(f"scans/{name}"), "Draw", edit)
    assert (
        str(export_folder("scans", labels="scans/out", csv="t.csv"))
        == "3 done, 0 failed, 1 skipped"
    )
    a, b, c = (np.array(Image.open(f"scans/out/{name}")) for name in edits)
    assert (a[15, 15], a[30, 30], b[15, 15], c.max()) == (1, 2, 2, 0)
    assert Path("scans/out/classes.csv").read_text().split() == ["value,name", "1,cyst", "2,ovary"]
    assert table("t.csv")[-1]["status"] == "nothing here"


def table(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def test_patient_details_only_on_request_and_one_failed_format_loses_no_other():
    scans("b.png")
    dicom("scans/a.dcm", noise(seed=5))
    save("masks/a.png", tangled_labels()), save("masks/b.png", tangled_labels())
    import_masks("scans", "masks")
    tally = export_folder("scans", seg="seg", labels="out", csv="plain.csv", coco="c.json")
    assert "only to a DICOM" in causes(tally)["b.png"]
    assert Path("out/b.png").exists()
    for name in ("plain.csv", "c.json", "out/a.png"):
        assert not any(word in Path(name).read_bytes() for word in (b"berg", b"4711", b"2024-02"))
    export_folder("scans", csv="named.csv", details=True)
    assert table("named.csv")[0]["date"] == "2024-02-29"


def test_a_stopped_export_writes_no_half_table_and_can_be_finished():
    scans("a.png", "b.png")
    save("masks/a.png", tangled_labels()), save("masks/b.png", tangled_labels())
    import_masks("scans", "masks")
    steps = export_steps(
        Path("scans"), {"labels": Path("out"), "csv": Path("t.csv")}, ExportOptions()
    )
    assert next(step for step in steps if step.outcome).done == 3
    steps.close()
    assert [path.name for path in Path().rglob("[!.]*") if "out" in path.parts[:-1]] == ["a.png"]
    assert not Path("t.csv").exists()
    assert str(export_folder("scans", labels="out", csv="t.csv")) == "2 done, 0 failed"
    Path("out/a.png").write_text("precious")
    assert causes(export_folder("scans", labels="out")) == {"a.png": EXISTS}
    with pytest.raises(camgui.CamguiError, match="another folder"):
        export_folder("scans", labels="scans", overwrite=True)


def test_a_segmentation_of_a_ct_slice_lies_where_the_slice_does():
    Path("scans").mkdir()
    path = Path("scans/ct")
    path.write_bytes(Path(pydicom.examples.get_path("ct")).read_bytes())
    save("masks/ct.png", np.pad(np.ones((8, 8), np.uint8), 60))
    import_masks("scans", "masks")
    export_folder("scans", seg="out")
    volume, source = highdicom.seg.segread("out/ct.dcm").get_volume(), pydicom.dcmread(path)
    assert volume.position == pytest.approx(source.ImagePositionPatient)
    assert volume.spacing == pytest.approx([source.SliceThickness, *source.PixelSpacing])
    assert volume.array.sum() == 64
    assert dicom_faults("out/ct.dcm") == []


def test_scans_that_differ_only_in_extension_keep_their_own_labels():
    scans("a.png", "a.bmp")
    save("masks/a.png.png", tangled_labels()), save("masks/a.bmp.png", tangled_labels()[::-1])
    assert import_masks("scans", "masks").done == export_folder("scans", labels="out").done == 2
    for name in ("a.png.png", "a.bmp.png"):
        assert np.array_equal(Image.open(f"out/{name}"), Image.open(f"masks/{name}"))
