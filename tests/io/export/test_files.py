"""Each export is read back with its format's usual library, to the pixel and the frame."""

import csv
import zipfile
from dataclasses import replace

import highdicom
import numpy as np
import pydicom
import pytest
import roifile
import tifffile
from PIL import Image

import camgui
from camgui import CamguiError, read_scan
from camgui.outline.shapes.patch import fill
from camgui.study.model import Study
from tests.io.export.checks import tangled_labels
from tests.io.made import SHAPE, box, dicom, full_study, loop, noise


@pytest.fixture
def scan(tmp_path):
    return read_scan(loop(tmp_path / "loop.dcm"))


def expected_masks():
    masks = np.zeros((3, *SHAPE), np.uint8)
    masks[1, 5:15, 10:30] = masks[1, 30:50, 60:70] = masks[2, 6:16, 11:31] = 255
    return masks


def test_masks(scan, tmp_path):
    for suffix in ("PNG", "tif", "zip"):
        camgui.write_masks(tmp_path / f"m.{suffix}", full_study(), scan, frame=2)
    with Image.open(tmp_path / "m.PNG") as image:
        assert np.array_equal(image, expected_masks()[2])
        assert image.text == {"Description": "unreviewed", "mm per pixel": "0.5, 0.5"}
    with tifffile.TiffFile(tmp_path / "m.tif") as tiff:
        assert np.array_equal(tiff.asarray(), expected_masks())
        assert [page.description for page in tiff.pages] == ["", "", "unreviewed"]
    with zipfile.ZipFile(tmp_path / "m.zip") as archive:
        names = archive.namelist()
        assert names == ["0002 =1+1.png", "0002 Läsion _b__左.png", "0003 =1+1 (unreviewed).png"]
        assert np.array_equal(Image.open(archive.open(names[2])), expected_masks()[2])


def test_outlines_of_one_name_do_not_replace_each_other(tmp_path):
    camgui.write_rois(tmp_path / "r.zip", full_study().renamed(1, "a").renamed(2, "A"))
    with zipfile.ZipFile(tmp_path / "r.zip") as archive:
        assert len({name.lower() for name in archive.namelist()}) == 4


@pytest.mark.parametrize("count", [300, 70000])
def test_labels_are_lossless(tmp_path, count):
    labels = (np.arange(90000, dtype=np.int32) % count).reshape(300, 300)
    for name, read in (("l.tif", tifffile.imread), ("l.npy", np.load), ("l.png", Image.open)):
        if name == "l.png" and count > 2**16:
            with pytest.raises(CamguiError, match=r"use \.tif"):
                camgui.write_labels(tmp_path / name, labels)
        else:
            camgui.write_labels(tmp_path / name, labels)
            assert np.array_equal(read(tmp_path / name), labels)


def test_measurements_keep_names_as_text(scan, tmp_path):
    camgui.write_measurements(tmp_path / "m.csv", full_study(), scan)
    rows = list(csv.DictReader((tmp_path / "m.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["name"], r["frame"], r["area"], r["distance"], r["status"]) for r in rows] == [
        ("'=1+1", "2", "50", "", "edited"),
        ("Läsion <b>/左", "2", "50", "", "edited"),
        ("'=1+1", "3", "50", "", "unreviewed"),
        ("Distance 1", "3", "", "25", "clicked"),
    ]


def test_imagej_rois(tmp_path):
    camgui.write_rois(tmp_path / "r.zip", full_study())
    rois = roifile.roiread(tmp_path / "r.zip")
    assert [roi.position for roi in rois] == [2, 2, 3, 3]
    assert rois[0].roitype == roifile.ROI_TYPE.POLYGON
    assert rois[0].coordinates().tolist() == [[10, 5], [30, 5], [30, 15], [10, 15]]
    assert rois[2].name.endswith("(unreviewed)")
    assert rois[3].coordinates().tolist() == [[4, 50], [34, 10]]


def test_dicom_report_of_a_loop(scan, tmp_path):
    camgui.write_report(tmp_path / "sr.dcm", full_study(), scan)
    report = highdicom.sr.srread(tmp_path / "sr.dcm")
    assert report.ContentTemplateSequence[0].TemplateIdentifier == "1500"
    assert (report.PatientName, report.StudyInstanceUID) == ("Åberg^Zoë", "1.2.3")
    first, second, carried = report.content.get_planar_roi_measurement_groups()
    assert second.tracking_identifier == "Läsion <b>/左"
    assert first.tracking_uid == carried.tracking_uid != second.tracking_uid
    assert first.roi.value.tolist() == [[10, 5], [30, 5], [30, 15], [10, 15], [10, 5]]
    image = carried.roi.ContentSequence[0]
    assert image.referenced_frame_numbers == [3]
    assert image.referenced_sop_instance_uid == pydicom.dcmread(scan.path).SOPInstanceUID
    area = first.get_measurements()[0]
    assert (area.name.meaning, area.value, area.unit.value) == ("Area", 50, "mm2")
    assert carried.get_qualitative_evaluations()[0].value.meaning == "unreviewed"
    (caliper,) = report.content.get_image_measurement_groups()
    assert caliper.get_measurements()[0].value == 25


def test_dicom_report_gives_each_frame_its_own_numbers_and_points(scan, tmp_path):
    outlines = {frame: box(5, 5, 14 + frame, 14) for frame in range(3)}
    camgui.write_report(tmp_path / "sr", Study().with_outlines(1, outlines), scan)
    groups = highdicom.sr.srread(tmp_path / "sr").content.get_planar_roi_measurement_groups()
    assert len(groups) == 3
    for frame, group in enumerate(groups):
        area, perimeter, *_ = group.get_measurements()
        assert (area.value, perimeter.value) == (100 + 10 * frame, 40 + 2 * frame)
        assert area[0].MeasuredValueSequence[0].NumericValue == area.value
        assert group.roi.value[:, 0].max() == 15 + frame
        assert group.roi.ContentSequence[0].referenced_frame_numbers == [frame + 1]


def test_dicom_report_of_a_still_with_no_patient_and_no_scale(tmp_path):
    scan = read_scan(dicom(tmp_path / "a", PatientName=None, PatientID=None, StudyDate=None))
    camgui.write_report(tmp_path / "sr", Study().with_outlines(1, {0: box(0, 0, 9, 9)}), scan)
    (group,) = highdicom.sr.srread(tmp_path / "sr").content.get_planar_roi_measurement_groups()
    assert group.roi.ContentSequence[0].referenced_frame_numbers is None
    assert group.get_measurements()[0].unit.meaning == "square pixels"


@pytest.mark.filterwarnings("ignore:.*person name", "ignore:Invalid value")
def test_every_scanner_file_gets_a_report(data, tmp_path):
    for path in (data / "dicom").iterdir():
        scan = read_scan(path)
        outline = box(200, 90, 219, 109, scan.shape)
        study = Study().with_outlines(1, {len(scan) - 1: outline})
        camgui.write_report(tmp_path / path.name, study, scan)
        content = highdicom.sr.srread(tmp_path / path.name).content
        (group,) = content.get_planar_roi_measurement_groups()
        image = group.roi.ContentSequence[0]
        assert image.referenced_sop_class_uid == pydicom.dcmread(path).SOPClassUID
        area = group.get_measurements()[0]
        assert area.value == pytest.approx(camgui.measure(outline, scan).area)


def test_only_the_report_carries_patient_tags(scan, tmp_path):
    camgui.write_masks(tmp_path / "m.tif", full_study(), scan)
    camgui.write_masks(tmp_path / "m.png", full_study(), scan)
    camgui.write_masks(tmp_path / "m.zip", full_study(), scan)
    camgui.write_measurements(tmp_path / "m.csv", full_study(), scan)
    for path in tmp_path.glob("m.*"):
        assert not any(word in path.read_bytes() for word in (b"berg", b"P-4711", b"20240229"))


def test_no_export_replaces_a_file_unasked(scan, tmp_path):
    study = full_study()
    exports = {
        "a.png": (camgui.write_masks, study, scan),
        "a.tif": (camgui.write_labels, noise()),
        "a.csv": (camgui.write_measurements, study, scan),
        "a.zip": (camgui.write_rois, study),
        "a.dcm": (camgui.write_report, study, scan),
        "a.camgui": (camgui.save_study, study, scan),
    }
    for name, (write, *arguments) in exports.items():
        (tmp_path / name).write_text("precious")
        with pytest.raises(CamguiError, match="already exists"):
            write(tmp_path / name, *arguments)
        assert (tmp_path / name).read_text() == "precious"
        write(tmp_path / name, *arguments, overwrite=True)
        assert (tmp_path / name).read_bytes() != b"precious"
        with pytest.raises(CamguiError, match="no folder"):
            write(tmp_path / "gone" / name, *arguments)


def test_no_export_replaces_its_own_scan(scan):
    for write in (camgui.write_report, camgui.write_measurements, camgui.save_study):
        with pytest.raises(CamguiError, match="never changed"):
            write(scan.path, full_study(), scan, overwrite=True)


def test_holes_parts_and_check_reach_masks_rois_and_the_table(scan, tmp_path):
    mask = np.isin(tangled_labels(), (1, 7))
    study = Study().with_outlines(1, {0: replace(camgui.outline_of(mask), doubtful=True)})
    camgui.write_masks(tmp_path / "m.png", study, scan)
    with Image.open(tmp_path / "m.png") as image:
        assert np.array_equal(image, mask * 255)
        assert image.text["Description"] == "check"
    camgui.write_rois(tmp_path / "r.zip", study)
    (roi,) = roifile.roiread(tmp_path / "r.zip")
    assert roi.composite
    assert roi.name.endswith("(check)")
    curves = [points - 0.5 for points in roi.coordinates(multi=True)]
    assert np.array_equal(fill(tuple(curves), SHAPE).in_frame(SHAPE), mask)
    camgui.write_measurements(tmp_path / "m.csv", study, scan)
    (row,) = csv.DictReader((tmp_path / "m.csv").read_text().splitlines())
    assert float(row["area"]) == pytest.approx(mask.sum(), rel=0.01)
    assert (row["parts"], row["holes"], row["method"], row["status"]) == (
        "6",
        "1",
        "imported",
        "check",
    )


def test_the_table_has_hounsfield_units_and_no_time_from_a_playback_rate(tmp_path):
    tags = {"RescaleIntercept": -1024, "RescaleSlope": 1, "Modality": "CT", "RescaleType": "HU"}
    pixels = np.full((2, *SHAPE), 1000, np.uint16)
    scan = read_scan(dicom(tmp_path / "a", pixels, bits=16, RecommendedDisplayFrameRate=25, **tags))
    camgui.write_measurements(tmp_path / "m", Study().with_outlines(1, {1: box(0, 0, 9, 9)}), scan)
    (row,) = csv.DictReader((tmp_path / "m").read_text().splitlines())
    assert (row["mean_brightness"], row["brightness_unit"], row["time_ms"]) == ("-24", "HU", "")
