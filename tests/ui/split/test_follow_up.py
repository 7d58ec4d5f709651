import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QWindow
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import camgui
from camgui.io.store.visits import saved_visit
from camgui.study.manual_scale import typed_calibration
from camgui.study.model import Study
from camgui.ui.folder.chooser import Chooser
from tests.io.made import dicom
from tests.ui.steps import name_file, push, put, saved, shown
from tests.ui.user import LEFT

LAST_YEAR = {"StudyInstanceUID": "1.2.9", "StudyDate": "20230301"}  # 365 days before


def oval(width, height):
    rows, columns = np.indices((150, 200))
    return np.hypot((columns - 100) / width, (rows - 75) / height) < 0.5


def pixels(width, height):
    level = np.where(oval(width, height), 50, 170)
    return np.random.default_rng(width).normal(level, 6).round().astype(np.uint8)


def lesion(width, height, role, name="Lesion 1"):
    outline = camgui.outline_of(oval(width, height)).accepted()
    return Study(exam="lesion").with_outlines(1, {0: outline}, name).with_role(1, role)


def visit(user, folder, length, width, height, measured=True, **tags):
    """Two views of a lesion, in pixels of 0.2 mm. The transverse one is left open."""
    folder.mkdir()
    for role, across in (("sagittal", length), ("transverse", width)):
        path = dicom(folder / role, pixels(across, height), PixelSpacing=[0.2, 0.2], **tags)
        if measured:
            user.open(path, "Contour")
            put(user, lesion(across, height, role))
    return path


class Clicks(QObject):
    """Counts presses of the mouse and of keys, which is what a user counts as actions."""

    def __init__(self):
        super().__init__()
        self.count = 0

    def eventFilter(self, target, event):
        pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress)
        self.count += pressed and not isinstance(target, QWindow) and event.spontaneous()
        return False


def click_thumbnail(user, path):
    chooser = shown(user, Chooser)
    place = chooser.list.visualItemRect(chooser.items[path]).center()
    QTest.mouseClick(chooser.list.viewport(), LEFT, pos=place)
    user.activate()
    user.settle()


def beside(user, path):
    user.window.split.show(path)
    user.settle()
    return user.window.follow_up


def reported(path):
    return saved_visit(camgui.read_scan(path)).examine()


@pytest.fixture
def visits(user, tmp_path):
    earlier = visit(user, tmp_path / "2023", 70, 50, 40, **LAST_YEAR)
    return visit(user, tmp_path / "2024", 90, 60, 45), earlier


def test_a_follow_up_takes_three_actions_and_reaches_the_report(user, visits):
    today, earlier = visits
    user.window.resize(1366, 768)
    QApplication.instance().installEventFilter(clicks := Clicks())
    user.push("Side by side")
    click_thumbnail(user, earlier)
    user.push("Pair")
    QApplication.instance().removeEventFilter(clicks)
    assert clicks.count == 3
    assert user.window.size().toTuple() == (1366, 768)
    saved(user)
    results = {it.key: it.value for it in user.window.follow_up.pairing.results}
    changes = sorted(value for key, value in results.items() if key.endswith("change_mm"))
    assert {round(change) for change in changes} == {1, 2, 4}
    growth = 100 * (90 * 60 * 45 / (70 * 50 * 40) - 1)
    assert results["volume_change_percent"] == pytest.approx(growth, abs=5)
    assert results["interval_days"] == 365
    assert results.items() <= dict(reported(today)).items()


def test_pairing_from_the_earlier_side_is_still_saved_with_today(user, visits):
    today, earlier = visits
    user.open(earlier)
    beside(user, today)
    user.push("Pair")
    saved(user)
    assert user.workspace.scan.path == today
    assert "interval_days" in reported(today)
    assert "interval_days" not in reported(earlier)
    user.push("Unpair")
    saved(user)
    assert "interval_days" not in reported(today)


def test_a_correction_of_the_earlier_outline_asks_for_a_new_pairing(user, visits):
    bar = beside(user, visits[1])
    user.push("Pair")
    user.drag_on_other_side([(100, 75)])
    put(user, lesion(56, 40, "transverse"))
    assert (bar.button.text(), bar.pairing.results) == ("Pair", ())
    assert "Pair again" in bar.message.text()


def test_another_patient_is_refused(user, visits, tmp_path):
    stranger = {**LAST_YEAR, "StudyInstanceUID": "1.2.8", "PatientName": "Roe", "PatientID": "7"}
    other = visit(user, tmp_path / "roe", 70, 50, 40, **stranger)
    user.open(visits[0])
    user.push("Side by side")
    assert other not in shown(user, Chooser).items
    click_thumbnail(user, visits[1])
    bar = beside(user, other)
    assert "different patients" in bar.message.text()
    assert not bar.button.isEnabled()
    assert "Roe" in user.window.stage.captions[1].text()


def test_two_views_of_one_visit_need_no_pairing(user, visits):
    assert not beside(user, visits[0].with_name("sagittal")).isVisible()


@pytest.fixture
def pictures(user, tmp_path):
    for name, width in (("old.png", 50), ("new.png", 60)):
        Image.fromarray(pixels(width, 40)).save(tmp_path / name)
        user.open(tmp_path / name, "Contour")
        put(user, lesion(width, 40, "transverse").calibrated(typed_calibration(0.2)))
    return beside(user, tmp_path / "old.png")


def test_plain_pictures_take_their_interval_from_typed_dates(user, pictures, tmp_path):
    for box, day in zip(pictures.dates, ("2025-03-01", "2025-01-01"), strict=True):
        box.selectAll()
        QTest.keyClicks(box, day)
    user.settle()
    user.push("Pair")
    saved(user)
    assert reported(tmp_path / "new.png")["interval_days"] == 59


def test_plain_pictures_can_be_called_one_visit(user, pictures):
    user.push("These are one visit")
    assert len(user.workspace.visit.pairs) == 2
    assert not pictures.isVisible()


def test_an_earlier_visit_that_camgui_never_saw_takes_seven_actions(user, tmp_path):
    earlier = visit(user, tmp_path / "2023", 70, 50, 40, measured=False, **LAST_YEAR)
    today = visit(user, tmp_path / "2024", 90, 60, 45)
    user.window.resize(1366, 768)
    QApplication.instance().installEventFilter(clicks := Clicks())
    user.push("Side by side")
    push(user, shown(user, Chooser), "Another folder…")
    name_file(user, earlier.parent)
    click_thumbnail(user, earlier)
    user.drag_on_other_side([(75, 75), (100, 75), (125, 75)])
    user.push("Transverse")
    user.push("Pair")
    QApplication.instance().removeEventFilter(clicks)
    assert clicks.count + 2 == 7  # choosing the folder and the drag are not sent as presses
    saved(user)
    assert reported(today)["width_change_mm"] == pytest.approx(2, abs=0.4)
