import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from camgui import read_scan
from camgui.io.store.saved_work import change_saved
from camgui.study.model import SECOND_VIEW, Study
from camgui.ui.report.preview import ReportPreview
from tests.io.made import box, dicom, region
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


def save(user, path):
    push(user, shown(user, ReportPreview), "Save PDF…")
    name_file(user, path)
    return " ".join(subprocess.check_output(["pdftotext", path, "-"], text=True).split())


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
    sheets = shown(user, ReportPreview).sheets
    place = sheets.to_screen(*sheets.pages.pictures[0][:2])
    start, end = (place.topLeft() + QPointF(place.width(), place.height()) * n for n in (0.05, 0.3))
    QTest.mousePress(sheets, LEFT, pos=start.toPoint())
    QTest.mouseMove(sheets, end.toPoint())
    QTest.mouseRelease(sheets, LEFT, pos=end.toPoint())
    user.settle()
    save(user, tmp_path / "blanked.pdf")
    assert brightest_embedded(tmp_path / "blanked.pdf") < 130
    assert brightest_embedded(tmp_path / "plain.pdf") > 200


@pytest.mark.parametrize("patient", ["P-4711", "somebody else"])
def test_a_second_file_joins_the_report_only_if_it_is_the_same_patients(user, tmp_path, patient):
    second = read_scan(scan(tmp_path / "b", grey=80, PatientID=patient))
    change_saved(second, "Test", lambda _: LESION)
    user.open(scan(tmp_path / "a"), "Contour")
    put(user, LESION.with_choice(SECOND_VIEW, second.fingerprint))
    user.press("Ctrl+P")
    if patient == "P-4711":
        assert "Volume" in save(user, tmp_path / "report.pdf")
    else:
        assert "different patients" in user.dismiss_error()
        assert not any(dialog.isVisible() for dialog in user.window.findChildren(ReportPreview))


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
    assert text.count("Mean diameter") == 40
    assert text.count("Åberg") == text.count("not a certified")
