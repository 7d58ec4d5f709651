import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication, QPdfWriter
from PySide6.QtTest import QTest

from camgui import read_scan
from camgui.io.store.saved_work import change_saved
from camgui.io.store.visits import saved_visit
from camgui.study.exams.catalogue import EXAMS
from camgui.study.manual_scale import typed_calibration
from camgui.study.model import Study
from camgui.ui.report import preview
from camgui.ui.report.preview import ReportPreview
from tests.io.made import box, dicom, region
from tests.study.trial_exam import TRIAL, trial_visit
from tests.ui.steps import name_file, push, put, shown
from tests.ui.user import LEFT

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler's tools")
SHAPE = 300, 400
LESION = Study(exam="lesion").with_outlines(1, {0: box(150, 120, 249, 179, SHAPE)}, "Nodule <b>")


def scan(path, grey=90, **tags):
    """White on black stands for a name: one is above the tissue, and one inside it."""
    pixels = np.full(SHAPE, grey, np.uint8)
    for top, left in ((4, 20), (98, 122)):
        pixels[top : top + 6, left : left + 24] = np.tile([0, 255], 12)
    return dicom(path, pixels, [region(0, 20, 399, 299, cm=0.02)], **tags)


def with_work(path, study):
    change_saved(read_scan(path), "Test", lambda _: study)
    return path


def text_of(path):
    return " ".join(subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8").split())


def save(user, path):
    push(user, shown(user, ReportPreview), "Save PDF…")
    name_file(user, path)
    return text_of(path)


def absent(text, *words):
    return [word for word in words if word not in text]


def brightest_embedded(path):
    subprocess.run(["pdfimages", "-png", path, path.with_suffix("")], check=True)
    (file,) = path.parent.glob(f"{path.stem}-*.png")
    with Image.open(file) as image:
        return np.max(image)


def test_the_report_has_the_patient_the_results_the_scale_and_the_warnings(user, tmp_path):
    user.open(scan(tmp_path / "a"), "Contour")
    doubted = box(20, 200, 59, 239, SHAPE, doubtful=True)
    put(user, LESION.with_outlines(2, {0: doubted}, "Cyst").with_caliper(3, 0, (9, 50), (59, 50)))
    user.press("Ctrl+P")
    text = save(user, tmp_path / "report.pdf")
    expected = ["Åberg", "2024-02-29", "Nodule <b>", "Taller than wide", "10.0 mm", "Page 1 of"]
    expected += [
        "Source of the millimetres",
        "Cyst: to be checked",
        "not a certified medical device",
    ]
    assert [words for words in expected if words not in text] == []


def test_with_details_hidden_neither_tags_nor_burnt_in_names_are_in_the_file(user, tmp_path):
    user.open(scan(tmp_path / "Åberg"), "Contour")
    put(user, LESION)
    user.press("Ctrl+Shift+H")
    user.press("Ctrl+P")
    text = save(user, path := tmp_path / "report.pdf")
    assert "Size" in text
    assert not any(word in text for word in ("berg", "4711", "2024"))
    assert brightest_embedded(path) < 130


def test_a_drag_in_the_preview_blanks_the_pixels_themselves(user, tmp_path):
    user.open(scan(tmp_path / "a"), "Contour")
    put(user, LESION)
    user.press("Ctrl+P")
    save(user, tmp_path / "plain.pdf")
    user.press("Ctrl+P")
    sheets = shown(user, ReportPreview).pages
    place = sheets.to_screen(*sheets.pictures[0][:2])
    start, end = (place.topLeft() + QPointF(place.width(), place.height()) * n for n in (0.05, 0.3))
    QTest.mousePress(sheets, LEFT, pos=start.toPoint())
    QTest.mouseMove(sheets, end.toPoint())
    QTest.mouseRelease(sheets, LEFT, pos=end.toPoint())
    user.settle()
    save(user, tmp_path / "blanked.pdf")
    assert brightest_embedded(tmp_path / "blanked.pdf") < 130
    assert brightest_embedded(tmp_path / "plain.pdf") > 200


@pytest.mark.parametrize("patient", ["P-4711", "somebody else"])
def test_one_report_has_all_the_visits_files_and_nobody_elses(user, tmp_path, patient):
    details = {"PatientBirthDate": "19800331", "PatientSex": "F", "AccessionNumber": "A-77"}
    lesion = LESION.with_site(1, "right", "breast, 10 o'clock")
    with_work(
        scan(tmp_path / "b", 80, PatientID=patient, **details), lesion.with_role(1, "sagittal")
    )
    user.open(with_work(scan(tmp_path / "a", **details), lesion.with_role(1, "transverse")))
    user.press("Ctrl+P")
    text = save(user, tmp_path / "report.pdf")
    assert not absent(text, "1980-03-31", "Female", "A-77", "Right breast, 10 o'clock", "Signature")
    assert ("Volume" in text, "<b>, sagittal" in text) == (patient == "P-4711",) * 2


def test_an_exam_that_the_report_has_never_heard_of_is_in_it(new_user, tmp_path, monkeypatch):
    monkeypatch.setitem(EXAMS, TRIAL.key, TRIAL)
    user = new_user()
    files = [read_scan(scan(tmp_path / name, grey)) for name, grey in (("a", 90), ("b", 80))]
    for study, file in trial_visit(*files).pairs:
        with_work(file.path, study)
    user.open(files[1].path)
    user.press("Ctrl+P")
    text = save(user, tmp_path / "report.pdf")
    assert not absent(text, "Tube report", "12 mL", "area times length", "section", "Tube, run")


def test_centile_charts_and_a_follow_up_are_printed(user, tmp_path):
    femur = Study(exam="fetus").with_caliper(1, 0, (50, 150), (310, 150), "Fetus")
    with_work(scan(tmp_path / "b", 80), femur.with_role(1, "femur"))
    earlier = with_work(
        scan(tmp_path / "c", 70, StudyInstanceUID="1.9", StudyDate="20240130"), LESION
    )
    user.open(with_work(scan(tmp_path / "a"), LESION))
    then = saved_visit(read_scan(earlier))
    user.window.visit.update("Test", lambda visit: visit.compared("Nodule <b>", then))
    user.window.visit.set_details(due_date="2024-05-20")
    user.press("Ctrl+P")
    text = save(user, tmp_path / "report.pdf")
    assert not absent(text, "FL centile", "FL, mm", "2024-05-20", "Change in length", "30 days")


def test_details_are_typed_for_a_picture_kept_and_hidden(new_user, tmp_path):
    Image.fromarray(np.full(SHAPE, 90, np.uint8)).save(path := tmp_path / "shot.png")
    user = new_user()
    user.open(with_work(path, LESION.calibrated(typed_calibration(0.2))))
    user.press("Ctrl+P")
    dialog = shown(user, ReportPreview)
    typed = {"name": "Doe <i>Jane", "birth_date": "31/3/1980", "reporter": "Dr Li"}
    for name, words in typed.items():
        QTest.keyClicks(dialog.form.fields[name], words)
    assert (dialog.yes.isEnabled(), "Date of birth" in dialog.status.text()) == (False, True)
    dialog.form.fields["birth_date"].setText("1980-03-31")
    QTest.keyClicks(dialog.form.comments, "Unchanged.")
    secrets = "Doe <i>Jane", "1980-03-31", "Dr Li", "Unchanged."
    assert not absent(save(user, tmp_path / "report.pdf"), *secrets)
    user.window.close()
    user = new_user()
    user.open(path)
    assert user.window.files.header.patient.text() == "Doe <i>Jane · shot.png"
    user.press("Ctrl+Shift+H")
    user.press("Ctrl+P")
    assert not shown(user, ReportPreview).form.isVisible()
    assert "Jane" not in user.window.files.header.patient.text()
    assert absent(save(user, tmp_path / "hidden.pdf"), *secrets) == list(secrets)


def test_the_report_is_copied_as_text_and_printed(user, tmp_path, monkeypatch):
    paper = tmp_path / "printed.pdf"
    monkeypatch.setattr(preview, "choose_printer", lambda _: QPdfWriter(str(paper)))
    user.open(with_work(scan(tmp_path / "a"), LESION.with_site(1, "right", "breast")))
    user.press("Ctrl+P")
    dialog = shown(user, ReportPreview)
    assert not dialog.form.fields["name"].isEnabled()
    push(user, dialog, "Copy as text")
    assert QGuiApplication.clipboard().text() == user.workspace.visit.examine().text
    assert QGuiApplication.clipboard().text().startswith("Right breast: ")
    QGuiApplication.clipboard().clear()
    push(user, dialog, "Print…")
    assert not absent(text_of(paper), "Åberg", "Right breast", "Page 1 of 1")


def test_many_results_run_on_to_further_pages(user, tmp_path):
    study = Study(exam="follicles")
    for n in range(40):
        left, top = 10 + n % 10 * 38, 40 + n // 10 * 60
        study = study.with_outlines(
            n + 1, {0: box(left, top, left + 20, top + 20, SHAPE)}, f"F{n}."
        )
    user.open(scan(tmp_path / "a"), "Contour")
    put(user, study)
    user.press("Ctrl+P")
    text = save(user, tmp_path / "report.pdf")
    assert "Page 2 of" in text
    assert text.count("mean of two diameters") == 40
    assert text.count("Åberg") == 1 + text.count("not a certified")  # the head, and each foot
