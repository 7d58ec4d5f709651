"""Masks as people have them: soft, coloured, drawn as lines, named in many ways, or as shapes."""

import io
import json
import shutil
from pathlib import Path

import cv2
import highdicom
import nrrd
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from PIL import Image
from pycocotools import mask as coco_masks
from pydicom.sr.codedict import codes

import camgui
from camgui.io.masks.importing import MANY_VALUES, THIN_RING
from camgui.io.masks.matching import NO_SCAN, RIVAL, find_pairs
from camgui.io.masks.placing import ELSEWHERE, WHICH_WAY
from tests.io.export.checks import tangled_labels
from tests.io.made import SHAPE, dicom, noise
from tests.io.masks.made import causes, dicom_volume, imported, save, scans
from tests.outline.shapes import disc_mask

DISC, OTHER = disc_mask((30, 30), 20, SHAPE), disc_mask((78, 28), 15, SHAPE)
WHITE = DISC.astype(np.uint8) * 255


def take(scan="a.png", **options):
    assert not camgui.import_masks("scans", "masks", replace=True, **options).problems
    return {name: mask.squeeze() for name, mask in imported(f"scans/{scan}").items()}


def assert_near(found, expected, pixels=25):
    assert list(found) == list(expected)
    assert max((found[name] ^ expected[name]).sum() for name in found) <= pixels


def through_jpeg(pixels, quality):
    Image.fromarray(pixels).save(stored := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(stored))


def resized(pixels, how, factor=0.5):
    return cv2.resize(
        cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=how),
        SHAPE[::-1],
        interpolation=how,
    )


SOFTENED = {
    "jpeg 40": lambda pixels: through_jpeg(pixels, 40),
    "jpeg 90": lambda pixels: through_jpeg(pixels, 90),
    "jpeg 100": lambda pixels: through_jpeg(pixels, 100),
    "bilinear": lambda pixels: resized(pixels, cv2.INTER_LINEAR),
    "lanczos": lambda pixels: resized(pixels, cv2.INTER_LANCZOS4, 0.7),
    "blurred": lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 1.5),
}


@pytest.mark.parametrize("ending", [".png", ".jpg", ".gif"])
@pytest.mark.parametrize("soften", SOFTENED)
def test_a_soft_mask_is_one_class(soften, ending):
    scans("a.png")
    for radius in (4, 20):
        disc = disc_mask((33, 29), radius, SHAPE)
        save(f"masks/a{ending}", SOFTENED[soften](disc.astype(np.uint8) * 255))
        found = take()
        assert len(found) == 1 and (radius < 10 or list(found) == ["Class 255"])
        assert (found.popitem()[1] ^ disc).sum() <= 25


@pytest.mark.parametrize("soften", SOFTENED)
def test_soft_masks_of_two_levels_or_colours(soften):
    scans("a.png")
    Path("masks/classes.csv").write_text("value,name\n128,mass\n255,cyst", "utf-8")
    save("masks/a.png", SOFTENED[soften](WHITE + OTHER.astype(np.uint8) * 128))
    assert_near(take(), {"mass": OTHER, "cyst": DISC})
    Path("masks/classes.csv").unlink()
    Path("masks/labelmap.txt").write_text(
        "background:0,0,0::\nmass:0,200,0::\ncyst:250,0,0::", "utf-8"
    )
    colours = np.array([[0, 0, 0], [0, 200, 0], [250, 0, 0]], np.uint8)[OTHER + 2 * DISC]
    save("masks/a.png", SOFTENED[soften](colours))
    assert_near(take(), {"mass": OTHER, "cyst": DISC}, 60)


def test_fractions_are_cut_at_a_half():
    scans("a.png")
    save("masks/a.tif", cv2.GaussianBlur(DISC.astype(np.float32), (0, 0), 1.5))
    assert_near(take(), {"Class 1": DISC})


def test_thin_and_tiny_classes_are_not_taken_for_blur():
    scans("a.png")
    wall = np.where(DISC, 255, 128 * disc_mask((30, 30), 21, SHAPE)).astype(np.uint8)
    lines, specks = WHITE.copy(), np.zeros(SHAPE, np.uint8)
    lines[5, 60:], lines[50, 60:] = 100, 200
    specks[2:58, 2:98] = np.kron(np.arange(1, 85).reshape(7, 12), np.pad(np.ones((3, 3)), (0, 5)))
    for mask in (wall, lines, specks, tangled_labels((85, 170, 255))):
        save("masks/a.png", mask)
        found = take()
        assert np.array_equal(sum(int(name[6:]) * found[name] for name in found), mask)


@pytest.mark.parametrize(
    ("ground", "ink"),
    [((120, 80, 40), (250, 50, 83)), ((255, 255, 255), (0, 0, 0)), ((68, 1, 84), (253, 231, 37))],
)
@pytest.mark.parametrize("palette", [False, True])
def test_a_coloured_background_is_no_structure(ground, ink, palette):
    scans("a.png")
    picture = Image.fromarray(np.array([ground, ink], np.uint8)[DISC.astype(int)])
    save("masks/a.png", picture.quantize(2) if palette else picture)
    (found,) = take().values()
    assert np.array_equal(found, DISC)
    lines = "# label:color_rgb:parts:actions\nbackground:{},{},{}::\ncyst:{},{},{}::\n"
    Path("labelmap.txt").write_text(lines.format(*ground, *ink), "utf-8")
    assert_near(take(), {"cyst": DISC}, 0)


@pytest.mark.parametrize("centre", [(50, 30), (50, 15)])
def test_a_line_is_filled_on_request_even_if_the_picture_cuts_it(centre):
    scans("a.png")
    line, whole = (
        cv2.ellipse(np.zeros(SHAPE, "u1"), centre, (40, 25), 0, 0, 360, 255, w) for w in (1, -1)
    )
    save("masks/a.png", line)
    assert_near(take(), {"Class 255": line > 0}, 0)
    assert_near(take(fill=True), {"Class 255": whole > 0}, 60)


def test_the_user_hears_of_a_ring_and_of_many_values():
    scans("a.png", "b.png")
    save("masks/a.png", cv2.circle(np.zeros(SHAPE, np.uint8), (50, 30), 28, 255, 1, cv2.LINE_4))
    save("masks/b.png", np.kron(np.arange(60).reshape(6, 10), np.ones((10, 10))).astype(np.uint8))
    notices = [text for _, text in camgui.import_masks("scans", "masks").notices]
    assert notices == [f"for 1 scan, {THIN_RING}", f"for 1 scan, {MANY_VALUES}"]


def test_objects_are_values_or_else_connected_parts():
    dicom("scans/a.dcm", noise((3, *SHAPE)))
    stack = np.zeros((3, *SHAPE), np.uint8)
    stack[:2, 5:9, 5:9] = stack[:2, 5:9, 20:24] = stack[2, 5:9, 5:24] = stack[1, 40:50, 40:50] = 1
    sitk.WriteImage(sitk.GetImageFromArray(stack), "masks/a.nrrd")
    assert [it.sum() for it in take("a.dcm", objects="cell").values()] == [140, 100]
    stack[2] *= 9
    sitk.WriteImage(sitk.GetImageFromArray(stack), "masks/a.nrrd")
    found = take("a.dcm", objects="cell")
    assert {name: it.sum() for name, it in found.items()} == {"cell": 164, "cell 2": 76}
    assert not camgui.export_folder("scans", labels="out", objects=True).problems
    assert Path("out/objects.csv").read_text("utf-8").splitlines()[2] == "a.dcm,2,cell,cell 2"
    assert np.array_equal(camgui.read_scan("out/a.tif").frame(2), (stack[2] > 0) * 2)


@pytest.mark.parametrize(
    ("pattern", "pairs"),
    [
        ("", {"Test_Image_1.png": "mask_1.png", "Test_Image_10.png": "mask_010.png"}),
        ("", {"volume-3.png": "segmentation-3.png", "volume-4.png": "segmentation-4.png"}),
        (
            "",
            {"c_1.png": "c_1_tumor_mask.png=tumor", "c_1_b.png": "c_1_b-Left lobe-0.png=Left lobe"},
        ),
        ("", {"ISIC_7.jpg": "ISIC_7_segmentation.png", "1.2.3.png": "1.2.3.PNG"}),
        ("{class}/{name}", {"a.png": "liver/a.png=liver", "p/b.png": "kidney/b.png=kidney"}),
        ("{name}/{class}", {"s01.png": "s01/liver.png=liver", "s02.png": "s02/rib_1.png=rib_1"}),
        ("{class}_{name}", {"case_1.png": "left_lung_case_1.png=left_lung"}),
        ("{name}_training={name}_manual*.gif", {"21_training.tif": "21_manual1.gif"}),
        ("{name}_rater2", {"a.png": "a_rater2.png", "": "a_rater1.png"}),
    ],
)
def test_names(pattern, pairs):
    scans(*filter(None, pairs))
    for mask in pairs.values():
        save(f"masks/{mask.partition('=')[0]}", WHITE)
    found = find_pairs(Path("scans"), Path("masks"), pattern)
    assert not found.problems
    assert {
        scan.relative_to(
            Path("scans").absolute()
        ).as_posix(): f"{file.names[0]}={file.word}".rstrip("=")
        for scan, (file,) in found.masks.items()
    } == {scan: mask for scan, mask in pairs.items() if scan}


def test_names_that_only_look_alike_are_not_paired():
    scans("benign_1.png", "benign_2.png")
    for name in (
        "malignant_1_mask",
        "benign_1_2",
        "benign_12",
        "benign_2_mask",
        "benign_2_overlay",
    ):
        save(f"masks/{name}.png", WHITE)
    found = causes(camgui.import_masks("scans", "masks"))
    assert found.pop("benign_2_overlay.png") == RIVAL
    assert list(found.values()) == [NO_SCAN] * 3
    assert not imported("scans/benign_1.png")


def test_masks_named_by_class_among_their_scans():
    scans("case1.png", "case1_doppler.png")
    save("scans/case1_tumor.png", WHITE)
    assert str(camgui.import_masks("scans", "scans")) == "1 done, 0 failed"
    assert list(imported("scans/case1.png")) == ["tumor"]


@pytest.mark.parametrize("orientation", range(2, 9))
def test_the_user_chooses_how_a_mask_fits_a_turned_photograph(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    save("scans/a.png", WHITE // 2 + noise() // 4, exif=exif)
    shown = camgui.read_scan("scans/a.png").frame(0) > 100
    save("masks/a.png", WHITE)
    (cause,) = causes(camgui.import_masks("scans", "masks")).values()
    assert "EXIF" in cause and WHICH_WAY in cause
    assert np.array_equal(take(drawn_on="stored")["Class 255"], shown)
    save("masks/a.png", shown)
    assert np.array_equal(take(drawn_on="shown")["Class 255"], shown)
    save("masks/a.png", WHITE, exif=exif)
    assert np.array_equal(take()["Class 255"], shown)


def test_labelme_coco_and_yolo():
    scans("a.png", "sub/b.png")
    square = np.zeros(SHAPE, bool)
    square[10:20, 60:80] = True
    shapes = [
        {"label": "cyst", "shape_type": "circle", "points": [[30, 30], [50, 30]]},
        {"label": "wall", "shape_type": "rectangle", "points": [[79, 10], [60, 19]]},
        {"label": "tip", "shape_type": "point", "points": [[1, 1]]},
    ]
    Path("masks/x.json").write_text(
        json.dumps({"imagePath": "..\\a.png", "shapes": shapes}), "utf-8"
    )
    Path("masks/notes.txt").write_text("Labelled in May", "utf-8")
    assert_near(take(), {"cyst": DISC, "wall": square})
    lengths = coco_masks.encode(np.asfortranarray(DISC))
    drawn = [lengths | {"counts": lengths["counts"].decode()}, [[60, 10, 80, 10, 80, 20, 60, 20]]]
    coco = {
        "images": [{"id": "x", "file_name": "images/sub/b.png", "width": 100, "height": 60}],
        "categories": [{"id": 0, "name": "cyst"}, {"id": 5, "name": "wall"}],
        "annotations": [
            {"image_id": "x", "category_id": 5 * n, "segmentation": it}
            for n, it in enumerate(drawn)
        ],
    }
    Path("masks/x.json").write_text(json.dumps(coco), "utf-8")
    assert_near(take("sub/b.png"), {"cyst": DISC, "wall": square}, 0)
    Path("masks/x.json").unlink()
    Path("masks/a.txt").write_text("1 0.6 0.1667 0.8 0.1667 0.8 0.3333 0.6 0.3333\r\n", "utf-8")
    for names in ("['cyst', 'a wall']", "\n  0: cyst # small\n  1: a wall", "\n- cyst\n- a wall"):
        Path("data.yaml").write_text(f"nc: 2\nnames: {names}\npath: here\n", "utf-8")
        assert_near(take(), {"a wall": square}, 0)
    Path("masks/a.txt").write_text("0 0.5 0.5 0.2 0.2", "utf-8")
    Path("masks/cut.json").write_text('{"shapes": [', "utf-8")
    assert causes(camgui.import_masks("scans", "masks")) == {
        "a.txt": "it has boxes, and no outlines",
        "cut.json": "the file is damaged or cut short",
    }


def test_slicer_segments_that_overlap_on_a_scan_with_no_position():
    scans("a.png")
    layers = np.array([DISC, disc_mask((30, 30), 8, SHAPE)], np.uint8)[:, 5:55, 8:52]
    header = {
        "space": "left-posterior-superior",
        "space directions": [[np.nan] * 3, *np.eye(3)],
        "space origin": [8, 5, 0],
        "kinds": ["list", "domain", "domain", "domain"],
        "Segmentation_ReferenceImageExtentOffset": "8 5 0",
        "Segment0_Name": "Organ",
        "Segment1_Name": "Hoehle",
    }
    nrrd.write("masks/a.seg.nrrd", layers.transpose(0, 2, 1)[..., None], header)
    path = Path("masks/a.seg.nrrd")
    path.write_bytes(path.read_bytes().replace(b"Hoehle", "Höhle".encode()))
    assert_near(take(), {"Organ": DISC, "Höhle": disc_mask((30, 30), 8, SHAPE)}, 0)


def segmentation(sources, pixels, kind):
    tissue = codes.SCT.Tissue
    segment = highdicom.seg.SegmentDescription(1, "Cyst", tissue, tissue, "MANUAL")
    for source in sources:
        for keyword in (
            "PatientBirthDate",
            "PatientSex",
            "AccessionNumber",
            "StudyID",
            "StudyTime",
        ):
            setattr(source, keyword, "")
    ids = "1.2.9", 2, "1.2.9.1", 1
    return highdicom.seg.Segmentation(sources, pixels, kind, [segment], *ids, "x", "x", "1", "1")


@pytest.mark.parametrize("kind", ["BINARY", "FRACTIONAL", "LABELMAP"])
def test_a_segmentation_finds_each_slice_of_its_series_whatever_its_name(kind):
    for k in range(3):
        place = {
            "ImagePositionPatient": [0, 0, 2 * k],
            "ImageOrientationPatient": [1, 0, 0, 0, 1, 0],
        }
        tags = {"Modality": "CT", "SOPClassUID": pydicom.uid.CTImageStorage, "PixelSpacing": [1, 1]}
        dicom(
            f"scans/{k}.dcm",
            noise(seed=k),
            FrameOfReferenceUID="1.2",
            SliceThickness=3,
            **place,
            **tags,
        )
    sources = [pydicom.dcmread(f"scans/{k}.dcm") for k in range(3)]
    segmentation(sources, np.array([DISC, DISC & False, OTHER]), kind).save_as("scans/x.dcm")
    assert not camgui.import_masks("scans", "scans").problems
    assert_near(imported("scans/0.dcm"), {"Cyst": DISC}, 0)
    assert_near(imported("scans/2.dcm"), {"Cyst": OTHER}, 0)
    assert not imported("scans/1.dcm")
    dicom("other.dcm")
    assert "another image" in camgui.import_masks("other.dcm", "scans/x.dcm").problems[0][1]


@pytest.mark.parametrize("by", ["position", "reference"])
def test_the_order_of_a_segmentations_frames_does_not_matter(by):
    places = [(5, 5, depth) for depth in (2, 0, 1, 3)]
    dicom_volume("scans/a.dcm", noise((4, *SHAPE)), places, (1, 0, 0), (0, 1, 0), (1, 1), 1)
    stored = np.array([np.roll(DISC, 5 * k, axis=1) for k in range(4)])
    made = segmentation([pydicom.dcmread("scans/a.dcm")], stored, "FRACTIONAL")
    order, groups = [2, 0, 3, 1], list(made.PerFrameFunctionalGroupsSequence)
    made.PixelData = made.pixel_array[order].tobytes()
    made.PerFrameFunctionalGroupsSequence = [groups[k] for k in order]
    for group in groups:
        delattr(group, "DerivationImageSequence" if by == "position" else "PlanePositionSequence")
    made.save_as("masks/any name.dcm")
    assert_near(take("a.dcm"), {"Cyst": stored[[1, 2, 0, 3]]}, 0)


def test_masks_that_cannot_be_placed_are_refused():
    places = [(5, 5, depth) for depth in (2, 0, 1, 7)]
    dicom_volume("scans/a.dcm", noise((4, *SHAPE)), places, (1, 0, 0), (0, 1, 0), (1, 1))
    mask = sitk.GetImageFromArray(np.array([WHITE, WHITE * 0, WHITE * 0, WHITE * 0]))
    sitk.WriteImage(mask, "masks/a.tif")
    assert "out of order" in causes(camgui.import_masks("scans", "masks"))["a.tif"]
    assert take("a.dcm", drawn_on="stored")["Class 255"][2].any()
    assert "not evenly spaced" in camgui.export_folder("scans", nifti="out").problems[0][1]
    mask.SetOrigin((5, 5, 90))
    sitk.WriteImage(mask, "far.nii")
    assert causes(camgui.import_masks("scans/a.dcm", "far.nii")) == {"far.nii": ELSEWHERE}


def test_one_scan_does_not_take_the_mask_of_its_neighbour():
    scans("a.png", "a_left.png")
    save("masks/a_left.png", WHITE)
    with pytest.raises(camgui.CamguiError, match="no mask there fits"):
        camgui.import_masks("scans/a.png", "masks")
    assert camgui.import_masks("scans/a_left.png", "masks").done == 1


def test_other_files_beside_label_images_are_passed_over():
    scans("a.png")
    save("masks/a.png", DISC.astype(np.uint8))
    Path("masks/a.txt").write_text("0 0.5 0.5 0.2 0.2", "utf-8")
    Path("masks/dataset.json").write_text("{}", "utf-8")
    shutil.make_archive("masks/backup", "zip", "scans")
    Path("masks/Classes.CSV").write_bytes(b"value;name\r\n1,00E+00;cyst\0\r\n")
    assert_near(take(), {"cyst": DISC}, 0)
    Path("masks/Classes.CSV").write_text("value,name\n1,cyst\n1,mass", "utf-8")
    with pytest.raises(camgui.CamguiError, match="line 3"):
        take()
