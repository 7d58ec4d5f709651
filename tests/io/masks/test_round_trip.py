"""Whatever is exported comes back unchanged, and other programs find it in the same place."""

from pathlib import Path

import highdicom
import nibabel
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
import tifffile
from PIL import Image
from pycocotools.coco import COCO
from scipy import ndimage
from scipy.spatial.transform import Rotation

import camgui
from camgui.io.export.kinds import mask_kinds
from camgui.io.store.saved_work import change_saved, saved_study
from camgui.study.model import LabelClass
from tests.io.export.checks import dicom_faults
from tests.io.made import dicom
from tests.io.masks.made import dicom_volume, imported, save

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

CLASSES = {200: LabelClass(3, "Höhle"), 120: LabelClass(7, "wall")}  # by the scan's brightness


def blobs(rng, shape):
    """Noise, with ragged areas of each brightness that have holes and separate parts."""
    field = ndimage.gaussian_filter(rng.normal(size=shape), 1.2)
    low, high = np.quantile(field, [0.2, 0.8])
    return np.select([field > high, field < low], [200, 120], rng.integers(1, 90, shape)).astype(
        "u1"
    )


def direction(rng):
    """Any order and sign of the axes, and half the time oblique."""
    turned = np.eye(3)[rng.permutation(3)] * rng.choice([-1, 1], 3)
    return Rotation.from_rotvec(rng.normal(size=3) * 0.2 * rng.integers(2)).as_matrix() @ turned


def volume(rng):
    image = sitk.GetImageFromArray(blobs(rng, rng.integers(6, 14, 3)))
    image.SetSpacing(rng.uniform(0.3, 2, 3).round(2))
    image.SetOrigin(rng.uniform(-50, 50, 3).round(1))
    image.SetDirection(direction(rng).ravel())
    return image


def write_volume(image, ending, rng):
    """A DICOM file gets its slices in a random order half the time."""
    path = Path(f"scans/a{ending}")
    if ending != ".dcm":
        sitk.WriteImage(image, path, bool(rng.integers(2)))
        return path
    frames, axes = sitk.GetArrayFromImage(image), np.reshape(image.GetDirection(), (3, 3)).T
    order = rng.permutation(len(frames)) if rng.integers(2) else np.arange(len(frames))
    places = [image.TransformIndexToPhysicalPoint((0, 0, int(k))) for k in order]
    return dicom_volume(path, frames[order], places, *axes[:2], image.GetSpacing()[:2])


def label(path):
    """Save an outline round each brightness, as the scan is shown."""
    scan, study = camgui.read_scan(path), camgui.Study()
    for id, (level, kind) in enumerate(CLASSES.items(), 1):
        masks = {k: scan.frame(k) == level for k in range(len(scan))}
        outlines = {k: camgui.outline_of(mask) for k, mask in masks.items() if mask.any()}
        study = study.with_outlines(id, outlines).classed(id, kind)
    change_saved(scan, "Draw", lambda _: study)
    return imported(path)


def assert_comes_back(path, mask, expected, **options):
    scan = camgui.read_scan(path)
    change_saved(scan, "Delete", lambda _: camgui.Study())
    assert not camgui.import_masks("scans", mask, **options).problems, mask
    found = imported(path)
    assert found.keys() == expected.keys(), mask
    assert all(np.array_equal(found[name], expected[name]) for name in found), mask


def values_of(pixels):
    return np.select([pixels == level for level in CLASSES], [it.value for it in CLASSES.values()])


@pytest.mark.parametrize("ending", [".nii.gz", ".nrrd", ".mha", ".mhd", ".dcm"])
@pytest.mark.parametrize("seed", range(4))
def test_a_volume_in_any_orientation(ending, seed):
    rng = np.random.default_rng([seed, *ending.encode()])
    path = write_volume(image := volume(rng), ending, rng)
    expected = label(path)
    folders = ["labels", "nifti", "nrrd", *["seg"] * (ending == ".dcm")]
    assert not camgui.export_folder("scans", coco="c.json", **{it: it for it in folders}).problems
    for name in ("nifti/a.nii.gz", "nrrd/a.nrrd"):
        labels = sitk.Resample(sitk.ReadImage(name), image, interpolator=sitk.sitkNearestNeighbor)
        assert np.array_equal(
            sitk.GetArrayFromImage(labels), values_of(sitk.GetArrayFromImage(image))
        )
    if ending == ".dcm":
        source, segmentation = pydicom.dcmread(path), highdicom.seg.segread("seg/a.dcm")
        numbers = range(1, source.NumberOfFrames + 1)
        masks = segmentation.get_pixels_by_source_frame(
            source.SOPInstanceUID, numbers, assert_missing_frames_are_empty=True
        )
        assert np.array_equal(masks @ [3, 7], values_of(source.pixel_array))
        placed = segmentation.get_volume(segment_numbers=[1], combine_segments=True)
        for point in placed.map_indices_to_reference(np.argwhere(placed.array)):
            assert image[image.TransformPhysicalPointToIndex(point)] == 200
        assert dicom_faults("seg/a.dcm") == []
    for mask in (*folders, "c.json"):
        assert_comes_back(path, mask, expected)
        assert {it.label for it in saved_study(camgui.read_scan(path)).structures} == {
            *CLASSES.values()
        }


@pytest.mark.parametrize("ending", [".nii", ".nrrd", ".mha", ".dcm"])
@pytest.mark.parametrize("seed", range(3))
def test_a_mask_that_another_program_turned_cropped_or_refined(ending, seed):
    rng = np.random.default_rng([seed, 1, *ending.encode()])
    path = write_volume(image := volume(rng), ending, rng)
    mask, middle = image == 200, sitk.Image(image.GetSize(), sitk.sitkUInt8)
    middle.CopyInformation(image)
    middle[1:-2, 2:-1, 1:-1] = 1
    sitk.WriteImage(middle, "middle.nrrd")
    camgui.import_masks(path, "middle.nrrd")
    scan = camgui.read_scan(path)
    bright = np.array([scan.frame(k) == 200 for k in range(len(scan))])
    inside = imported(path)["Class 1"]
    assert inside.sum() == sitk.GetArrayFromImage(middle).sum()
    for other, expected in {
        "turned": (mask, bright),
        "cropped": (mask[1:-2, 2:-1, 1:-1], bright & inside),
        "refined": (sitk.Expand(mask, [3, 3, 3], sitk.sitkNearestNeighbor), bright),
    }.items():
        turned = sitk.PermuteAxes(expected[0], rng.permutation(3).tolist())
        turned = sitk.Flip(turned, [bool(it) for it in rng.integers(2, size=3)])
        Path(other).mkdir()
        sitk.WriteImage(turned, f"{other}/a{rng.choice(['.nii.gz', '.nrrd', '.mha'])}")
        assert_comes_back(path, other, {"Class 1": expected[1]})


@pytest.mark.parametrize("kind", ["still", "turned", "loop", "dicom"])
@pytest.mark.parametrize("seed", range(2))
def test_every_kind_of_mask_of_a_picture_or_a_loop(kind, seed):
    rng = np.random.default_rng([seed, *kind.encode()])
    pixels = blobs(rng, (3, *rng.integers(20, 40, 2)))
    path = Path("scans/a" + {"loop": ".tif", "dicom": ".dcm"}.get(kind, ".png"))
    if kind == "loop":
        tifffile.imwrite(path, pixels, photometric="minisblack")
    elif kind == "dicom":
        dicom(path, pixels, FrameTime=40)
    else:
        exif = Image.Exif()
        exif[0x0112] = int(rng.integers(2, 9)) if kind == "turned" else 1
        save(path, pixels[0], exif=exif)
    expected, scan = label(path), camgui.read_scan(path)
    for number, (title, write) in enumerate(
        mask_kinds(saved_study(scan), scan, 1 % len(scan)).items()
    ):
        Path(f"{number}").mkdir()
        write(mask := Path(f"{number}/a{title.rpartition('*')[2][:-1]}"), False)
        wanted = expected
        if title.startswith("White") and mask.suffix != ".zip":
            white = np.any(list(expected.values()), axis=0)
            white[::2] &= len(scan) == 1 or "this frame" not in title
            wanted = {"Class 255": white}
        assert_comes_back(path, mask.parent, wanted)
        if mask.suffix == ".json":
            coco = COCO(mask)
            for note in coco.anns.values():
                name, frame = coco.cats[note["category_id"]]["name"], coco.imgs[note["image_id"]]
                assert np.array_equal(
                    coco.annToMask(note), expected[name][frame.get("frame", 1) - 1]
                )
                assert isinstance(note["segmentation"], list) == ("polygons" in title)


def test_labels_keep_the_header_and_time_step_but_no_text_of_the_scans():
    rng = np.random.default_rng(0)
    image = nibabel.Nifti1Image(blobs(rng, (9, 8, 3, 4)), None)
    image.set_qform(np.diag([0.5, 0.6, 2, 1]), 1)
    image.set_sform(np.diag([-0.5, 0.6, 2, 1]) + np.eye(4, k=3) * 10, 4)
    image.header.set_xyzt_units("mm", "msec")
    image.header["pixdim"][4], image.header["aux_file"], image.header["descrip"] = 40, "Zoe", "Zoe"
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"Zoe"))
    nibabel.save(image, path := "scans/a.nii")
    expected = label(path)
    assert not camgui.export_folder("scans", labels="labels", nrrd="nrrd").problems
    header = nibabel.load("labels/a.nii").header
    for field in ("dim", "pixdim", "xyzt_units", "qform_code", "sform_code", "srow_x", "qoffset_x"):
        assert np.array_equal(header[field], image.header[field])
    assert b"Zoe" not in Path("labels/a.nii").read_bytes()
    assert sitk.ReadImage("nrrd/a.nrrd").GetOrigin() == sitk.ReadImage(path).GetOrigin()[:3]
    assert camgui.read_scan("nrrd/a.nrrd").frame_times == camgui.read_scan(path).frame_times
    for folder in ("labels", "nrrd"):
        assert_comes_back(path, folder, expected)


@pytest.mark.parametrize("told", [{"axes": "ZYX"}, {"axes": "TYX", "finterval": 0.04}])
def test_the_labels_of_an_imagej_stack_keep_its_steps(told):
    pixels, metadata = blobs(np.random.default_rng(0), (5, 20, 30)), {"unit": "mm", **told}
    tifffile.imwrite("scans/a.tif", pixels, imagej=True, resolution=(5, 4), metadata=metadata)
    label("scans/a.tif")
    camgui.export_folder("scans", labels="out")
    scan, labels = camgui.read_scan("scans/a.tif"), camgui.read_scan("out/a.tif")
    assert scan.slice_spacing == (1 if told["axes"] == "ZYX" else None)
    assert (labels.slice_spacing, labels.frame_times) == (scan.slice_spacing, scan.frame_times)
    assert labels.mm_per_pixel(0, 0) == pytest.approx((0.2, 0.25))
    assert np.array_equal(tifffile.imread("out/a.tif"), values_of(pixels))
    assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage("out/a.tif")), values_of(pixels))


def test_frames_marked_empty_come_back_apart_from_those_not_labelled():
    path = dicom(Path("scans/a.dcm"), blobs(np.random.default_rng(0), (3, 20, 30)))
    scan = camgui.read_scan(path)
    study = camgui.Study().with_outlines(1, {0: camgui.outline_of(scan.frame(0) == 200)})
    change_saved(scan, "Draw", lambda _: study.marked_empty(2))
    expected, folders = imported(path), ("labels", "nifti", "nrrd", "seg")
    camgui.export_folder("scans", coco="c.json", **{it: it for it in folders})
    for mask in (*folders, "c.json"):
        assert_comes_back(path, mask, expected)
        assert saved_study(scan).empty_frames == {2}
