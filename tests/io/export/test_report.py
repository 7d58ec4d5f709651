import csv
from dataclasses import replace

import highdicom
import numpy as np
import pydicom
import pytest

import camgui
from camgui.outline.shapes.geometry import Ellipse
from camgui.outline.shapes.patch import fill
from camgui.study.calibration import Calibration
from camgui.study.exams.catalogue import EXAMS
from camgui.study.exams.results import YES_OR_NO
from camgui.study.visit import examine
from tests.io.export.checks import dicom_faults, tangled_labels
from tests.io.made import SHAPE, box, dicom, full_study, loop
from tests.study.trial_exam import TRIAL, trial_visit

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*person name", "ignore:Invalid", "ignore:The value"
)


def report(tmp_path, study, scan):
    camgui.write_report(tmp_path / "sr.dcm", study, scan, overwrite=True)
    return highdicom.sr.srread(tmp_path / "sr.dcm")


def test_a_report_is_valid_and_declares_its_private_codes(tmp_path):
    made = report(
        tmp_path, full_study().with_exam("lesion"), camgui.read_scan(loop(tmp_path / "a"))
    )
    assert made.CodingSchemeIdentificationSequence[0].CodingSchemeDesignator == "99CAMGUI"
    assert dicom_faults(tmp_path / "sr.dcm") == []


@pytest.mark.parametrize(
    ("keyword", "odd", "written"),
    [
        ("StudyDate", "2024.02.29", "20240229"),
        ("StudyDate", "20230229", ""),
        ("PatientBirthDate", "19000000", ""),
        ("StudyTime", "09:48:36.214743984", "094836.214743"),
        ("StudyTime", "noon", ""),
        ("PatientSex", "unknown", ""),
        ("AccessionNumber", "ü" * 20, "ü" * 8),
        ("StudyInstanceUID", None, "2.25."),
        ("SeriesInstanceUID", "1." * 40 + "1", None),
        ("SOPInstanceUID", "anonymous-17", None),
    ],
)
def test_odd_tags_do_not_stop_or_spoil_a_report(tmp_path, keyword, odd, written):
    header = pydicom.dcmread(dicom(tmp_path / "a"))
    tag = pydicom.tag.Tag(keyword)
    content = (odd or "").encode("latin-1")
    content += b" " * (len(content) % 2)
    kind = pydicom.datadict.dictionary_VR(tag)
    header[tag] = pydicom.dataelem.RawDataElement(tag, kind, len(content), content, 0, False, True)
    header.save_as(tmp_path / "a")
    study = camgui.Study().with_outlines(1, {0: box(5, 5, 20, 20)})
    value = str(report(tmp_path, study, camgui.read_scan(tmp_path / "a")).get(keyword) or "")
    assert written is None or value == written or (odd is None and value.startswith(written))
    assert dicom_faults(tmp_path / "sr.dcm") == []


def test_a_region_keeps_its_holes_and_parts_and_says_check(tmp_path):
    mask = np.isin(tangled_labels(), (1, 7))
    study = camgui.Study().with_outlines(1, {0: replace(camgui.outline_of(mask), doubtful=True)})
    content = report(tmp_path, study, camgui.read_scan(dicom(tmp_path / "a"))).content
    (group,) = content.get_planar_roi_measurement_groups()
    assert np.array_equal(fill(group.roi.value[:-1] - 0.5, SHAPE).in_frame(SHAPE), mask)
    assert group.get_measurements()[0].value == pytest.approx(mask.sum(), rel=0.01)
    assert [it.value.meaning for it in group.get_qualitative_evaluations()] == ["check", "imported"]


@pytest.mark.parametrize(
    ("exam", "key", "code", "unit"),
    [("heart", "ef_percent", "18043-0", "%"), ("head", "gestational_age_days", "18185-9", "d")],
)
def test_an_exams_results_have_standard_codes(tmp_path, exam, key, code, unit):
    scan = replace(camgui.read_scan(loop(tmp_path / "a")), frame_times=(0, 0.15, 0.3))
    study = camgui.Study(exam=exam, calibration=Calibration((1, 1)))
    study = study.with_outlines(1, {0: box(5, 5, 64, 44), 2: box(5, 5, 54, 34)})
    (group,) = report(tmp_path, study, scan).content.get_image_measurement_groups()
    (found,) = (it for it in group.get_measurements() if it.name.value == code)
    assert (found.value, found.unit.value) == (pytest.approx(examine(study, scan)[key]), unit)
    assert dicom_faults(tmp_path / "sr.dcm") == []


def test_a_loop_that_calls_itself_a_still_gets_a_valid_report(tmp_path):
    path = loop(tmp_path / "a", SOPClassUID=pydicom.uid.UltrasoundImageStorage)
    group, *_ = report(
        tmp_path, full_study(), camgui.read_scan(path)
    ).content.get_planar_roi_measurement_groups()
    assert group.roi.ContentSequence[0].referenced_frame_numbers == [2]
    assert dicom_faults(tmp_path / "sr.dcm") == []


def read_back(tmp_path, visit):
    """Each result in a visit's report, as its value, unit and method."""
    camgui.write_visit_report(tmp_path / "sr.dcm", visit)
    assert dicom_faults(tmp_path / "sr.dcm") == []
    content = highdicom.sr.srread(tmp_path / "sr.dcm").content
    groups = content.get_image_measurement_groups()
    results = (it for it in groups if it.tracking_identifier.endswith("results"))
    numbers = (number for group in results for number in group.get_measurements())
    return [(it.value, it.unit.value, it.method.meaning) for it in numbers]


def test_a_visits_report_has_every_result_with_its_unit_and_method(tmp_path):
    def marked(exam, role, name, *boxes, line=None):
        study = camgui.Study(exam=exam, calibration=Calibration((1.5, 1.5)))
        if line:
            study = study.with_caliper(1, 0, *line, name)
        else:
            study = study.with_outlines(1, {2 * at: box(*it) for at, it in enumerate(boxes)}, name)
        scan = camgui.read_scan(loop(tmp_path / f"{exam}{role}"))
        return study.with_role(1, role), replace(scan, frame_times=(0, 0.15, 0.3))

    visit = camgui.Visit(
        [
            marked("lesion", "transverse", "Lésion", (5, 5, 24, 14)),
            marked("lesion", "sagittal", "Lésion", line=((5, 5), (30, 5))),
            marked("follicles", "right", "R1", (5, 5, 14, 14)),
            marked("follicles", "left", "L1", (5, 5, 12, 14)),
            marked("fetus", "head", "Fetus", (5, 5, 54, 44)),
            marked("fetus", "abdomen", "Fetus", (5, 5, 44, 44)),
            marked("fetus", "femur", "Fetus", line=((5, 5), (37, 5))),
            marked("heart", "A4C", "Left ventricle", (5, 5, 64, 44), (5, 5, 54, 34)),
        ]
    )
    visit = visit.described("Lésion", side="right", site="breast, 10 o'clock")
    visit = visit.compared("Lésion", visit, days=30)
    visit = visit.with_details(last_period="2023-08-31", reporter="Zoë Å", comments="Two\nlines")
    ucum = {"mL": "ml", "days": "d", "": "1", "centile": "{percentile}"}
    results = [it for it in visit.examine().results if it.unit != YES_OR_NO]
    assert {"efw_centile", "interval_days", "ef_percent"} <= {it.key for it in results}
    expected = [(float(f"{it.value:.7g}"), ucum.get(it.unit, it.unit), it.method) for it in results]
    assert sorted(read_back(tmp_path, visit)) == sorted(expected)
    made = highdicom.sr.srread(tmp_path / "sr.dcm")
    (site,) = made.content.get_image_measurement_groups()[2].finding_sites
    assert (site.value.meaning, site.laterality.meaning) == ("breast, 10 o'clock", "Right")
    assert (len(made.get_evidence()), len(made.content.get_observer_contexts())) == (8, 2)
    assert made.ContentSequence[-1].ContentSequence[-1].TextValue == "Two\r\nlines"


def test_a_new_exam_is_one_file_and_a_line_of_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.setitem(EXAMS, TRIAL.key, TRIAL)
    visit = trial_visit(*(camgui.read_scan(dicom(tmp_path / name)) for name in "ab"))
    assert read_back(tmp_path, visit) == [(pytest.approx(12), "ml", "area times length")]
    camgui.write_visit_table(tmp_path / "t.csv", visit)
    table = csv.DictReader((tmp_path / "t.csv").read_text("utf-8").splitlines())
    assert [(row["file"], row["tube_ml"]) for row in table] == [("a", "12"), ("b", "")]
    assert visit.examine().text == "Tube: Tube volume 12 mL"


def test_a_line_too_long_for_an_explicit_length_is_kept_whole(tmp_path):
    outline = camgui.Outline(Ellipse(50, 30, 60, 40, 0).curve(9000), SHAPE)
    study = camgui.Study().with_outlines(1, {0: outline}, "Läsion")
    content = report(tmp_path, study, camgui.read_scan(dicom(tmp_path / "a"))).content
    (group,) = content.get_planar_roi_measurement_groups()
    assert (len(group.roi.value), group.tracking_identifier) == (9001, "Läsion")
    assert dicom_faults(tmp_path / "sr.dcm") == []
