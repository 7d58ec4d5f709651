"""Each exam, from an opened folder to a saved PDF, counting every action on the way."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel

from camgui.study.exams.catalogue import EXAMS
from tests.io.made import dicom, region
from tests.study.trial_exam import TRIAL
from tests.ui import steps
from tests.ui.contour.conftest import click_row, listed, numbers, painted, value
from tests.ui.user import LEFT, wait_until
from tests.workspace.contour import scenes

TIMING = {"FrameTime": 70, "FrameIncrementPointer": 0x00181063}


class Sonographer:
    """Works a 1366 × 768 screen. A click, a drag and a typed entry are one action each.

    Accepting an outline that is marked "check" stands for a correction, and is not counted.
    """

    def __init__(self, user, folder):
        self.user, self.folder, self.actions = user, folder, 0
        self.mode = user.window.modes.all["Contour"]
        user.window.resize(1366, 768 - 60)  # less the title bar and the task bar

    def start(self, exam, *images, cm=0.025, **tags):
        (scans := self.folder / "scans").mkdir()
        for number, pixels in enumerate(images):
            dicom(scans / f"IM{number}", pixels, [region(0, 0, 299, 199, cm)], **tags)
        self.user.open(scans, "Contour")
        picker = self.mode.exam.picker
        QTest.mouseClick(picker, LEFT)
        QTest.keyClicks(picker.view(), exam[:7])
        QTest.keyClick(picker.view(), Qt.Key.Key_Return)
        self.user.activate()
        self.done(2)
        assert self.mode.editor.exam.title == exam

    def go(self, image):
        view = self.user.window.files.folder.view
        index = view.model().index(image)
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.done()
        assert self.user.workspace.scan.name == f"IM{image}"

    def drag(self, *points):
        self.user.drag(points)
        self.done()

    def push(self, caption):
        self.user.push(caption)
        self.done()

    def row(self, label, nth=0):
        click_row(self.user, self.mode, label, nth)
        self.done()

    def type(self, field, text):
        QTest.mouseClick(field, LEFT)
        QTest.keyClicks(self.user.window.focusWidget(), text)
        QTest.keyClick(self.user.window.focusWidget(), Qt.Key.Key_Return)
        self.done(2)

    def done(self, actions=1):
        self.actions += actions
        self.user.settle()
        if (outline := self.user.workspace.outline) and outline.doubtful and not outline.landmarks:
            self.user.press("K")
        self.user.settle()
        panel = self.user.window.modes.currentWidget()
        assert panel.verticalScrollBar().maximum() == panel.horizontalScrollBar().maximum() == 0

    def copied(self):
        self.user.push("Copy")
        return QGuiApplication.clipboard().text().splitlines()

    def report(self):
        """Returns how many actions it all took."""
        self.push("Report")
        wait_until(lambda: any(it.isVisible() for it in self.user.window.findChildren(QDialog)), 30)
        steps.push(self.user, steps.shown(self.user, QDialog), "Save PDF…")
        steps.name_file(self.user, self.folder / "report.pdf")
        assert (self.folder / "report.pdf").read_bytes().startswith(b"%PDF")
        return self.actions + 2


@pytest.fixture
def she(user, tmp_path):
    return Sonographer(user, tmp_path)


def sides(text):
    return [float(side) for side in text.removesuffix(" mm").split(" × ")]


def across(half):
    return (150 - half, 100), (150 + half, 100)


def test_three_lesions_in_two_views_each_take_at_most_30_actions(she):
    shapes = [(40, 24), (56, 24), (30, 20), (44, 20), (48, 32), (64, 32)]
    sites = ["right breast, 10 o'clock", "right breast, 2 o'clock", "left axilla"]
    she.start("Lesion", *(scenes.oval(shape, seed) for seed, shape in enumerate(shapes)))
    for number, site in enumerate(sites):
        for image, view in (
            (2 * number, "Transverse"),
            (2 * number + 1, f"Lesion {number + 1}, sagittal"),
        ):
            if image:
                she.go(image)
            she.drag(*across(shapes[image][0]))
            she.push(view)
        she.type(she.mode.exam.site.field, site)
        (width, depth), (length, _) = shapes[2 * number : 2 * number + 2]
        assert sides(numbers(she.mode)["Size"]) == pytest.approx(
            [length / 2, width / 2, depth / 2], abs=1
        )
    lines = she.copied()
    assert [line.partition(":")[0] for line in lines] == [site.capitalize() for site in sites]
    assert lines[2] == "Left axilla: {Size}, {Volume}".format(**numbers(she.mode))
    assert she.report() <= 30
    she.row("Transverse", 1)
    assert she.user.workspace.scan.name == "IM2" and she.user.workspace.structure.name == "Lesion 2"


def test_a_growth_scan_takes_at_most_15_actions(she):
    images = scenes.walled((100, 78)), scenes.walled((84, 78), 1), scenes.oval((60, 6), 2)
    she.start("Fetal growth", *images, cm=0.05)
    she.drag(*across(100))
    she.go(1)
    assert "abdomen" in she.mode.exam.prompt.text()
    she.drag(*across(84))
    she.go(2)
    she.drag(*across(55.5))
    she.type(she.mode.dates.pregnancy, "2024-05-09")  # ten weeks on
    found = numbers(she.mode)
    assert value(found["HC"]) == pytest.approx(281, rel=0.04) and found["FL"] == "55.5 mm"
    assert found["Age by dates"] == "30 w 0 d" and value(found["Weight"]) == pytest.approx(
        1440, 0.1
    )
    assert [chart.title for chart in she.mode.charts.charts] == ["HC", "AC", "FL", "Weight"]
    assert she.mode.charts.isVisible() and she.report() <= 15
    she.drag(across(55.5)[1], (210.5, 100))
    assert numbers(she.mode)["FL"] == "58.0 mm"


def test_a_biplane_heart_from_two_files_takes_at_most_20_actions(she, user):
    she.start("Heart", np.array(scenes.beat()), np.array(scenes.beat(1)), **TIMING)
    for image in (0, 1):
        if image:
            she.go(image)
        for point in (scenes.APEX, *scenes.HINGES):
            she.drag(point)
        assert "wall to wall" in she.mode.exam.prompt.text() and she.mode.loop.accept.isEnabled()
        she.drag(*scenes.WALL_TO_WALL)
        if not image:
            she.push("A4C")
        for frame in (1, 5):
            assert user.workspace.frame == frame and "Ejection fraction" not in numbers(she.mode)
            she.push("Accept")
    assert value(numbers(she.mode)["Ejection fraction"]) == pytest.approx(60, abs=8)
    assert "biplane" in she.mode.exam.card.text()
    labels = [it.text() for it in user.window.findChildren(QLabel) if it.isVisible()]
    assert not any(
        "to review" in text or "unreviewed" in text for text in labels + steps.listed(user)
    )
    assert she.report() <= 20

    she.push("All measures")
    user.press("Left")
    she.mode.loop.phases.using[1].trigger()
    she.done()
    assert she.mode.loop.plot.flags == [(1, "ED"), (4, "ES")]
    assert "Ejection fraction" not in numbers(she.mode)


def test_a_site_that_is_typed_and_left_for_another_image_is_kept(she, user):
    she.start("Lesion", scenes.two_discs(), scenes.two_discs(seed=1))
    she.drag(*scenes.ACROSS_LEFT)
    she.push("Transverse")
    QTest.mouseClick(she.mode.exam.site.field, LEFT)
    QTest.keyClicks(user.window.focusWidget(), "left neck")
    she.go(1)
    assert listed(she.mode)[0][0] == "Lesion 1: Left neck"
    assert steps.kept(she.folder / "scans" / "IM0").structures[0].site == "neck"


def test_an_organ_in_two_panes_takes_its_kind_from_the_list(she):
    she.start("Organ", scenes.two_discs())
    for ends, view in (
        (scenes.ACROSS_LEFT, "Transverse"),
        (scenes.ACROSS_RIGHT, "Organ 1, sagittal"),
    ):
        she.drag(*ends)
        she.push(view)
    ellipsoid = she.mode.examining.sheet.findings["volume_ml"]
    assert ellipsoid == pytest.approx(1.77, rel=0.15)
    sites = she.mode.exam.site.sites
    sites.showPopup()
    QTest.keyClicks(sites.view(), "thy")
    QTest.keyClick(sites.view(), Qt.Key.Key_Return)
    she.user.activate()
    she.done()
    she.push("Left")
    assert she.copied()[0].startswith("Left thyroid lobe: ")
    assert she.mode.examining.sheet.findings["volume_ml"] == pytest.approx(
        ellipsoid * 0.479 / 0.5236, 1e-3
    )


def test_follicles_are_numbered_on_the_image_as_in_the_list(she, monkeypatch):
    she.start("Follicles", scenes.ovary(), scenes.ovary()[:, ::-1].copy())
    for follicle in scenes.FOLLICLES:
        she.drag(*scenes.across(*follicle))
    assert [name for name, _ in listed(she.mode)] == ["Right ovary", "R2", "R3", "R1", "Left ovary"]
    assert sorted(call[1] for call in painted(she.user, monkeypatch, "tag")) == ["R1", "R2"]
    assert painted(she.user, monkeypatch, "label")[-1][1] == "R3  " + dict(listed(she.mode))["R3"]
    she.go(1)
    she.drag(*scenes.across((99, 130), 18))
    assert [line.split(",")[0] for line in she.copied()] == [
        "Right ovary: 3 follicles",
        "Left ovary: 1 follicle",
    ]


def test_a_heads_ellipse_is_fitted_by_its_handles(she):
    she.start("Fetal head", scenes.walled((110, 85)))
    she.drag(*across(110))
    before = numbers(she.mode)
    assert (
        value(before["HC"]) == pytest.approx(154, rel=0.04) and " w " in before["Gestational age"]
    )
    end = she.mode.shaping.handles()[0]
    outwards = (end - (150, 100)) / np.linalg.norm(end - (150, 100))
    she.drag(end, end + 10 * outwards)
    assert value(numbers(she.mode)["OFD"]) == pytest.approx(value(before["OFD"]) + 2.5, abs=0.3)
    assert numbers(she.mode)["BPD"] == before["BPD"] and she.report() <= 12


def test_a_lesion_reads_the_same_in_the_card_the_list_and_on_the_image(she, monkeypatch):
    she.start("Lesion", scenes.oval((18, 28)))
    she.drag((150, 72), (150, 128))
    she.push("Transverse")
    size = numbers(she.mode)["Size"]
    assert dict(listed(she.mode))["Transverse"] == size
    assert painted(she.user, monkeypatch, "label")[-1][1] == f"Lesion 1, transverse  {size}"


def test_a_new_exam_with_an_outline_and_a_caliper_needs_no_change_to_the_panel(
    new_user, tmp_path, monkeypatch
):
    monkeypatch.setitem(EXAMS, TRIAL.key, TRIAL)
    she = Sonographer(new_user(), tmp_path)
    she.start("Tube", scenes.oval((40, 40)), scenes.oval((60, 6)))
    assert listed(she.mode) == [("Section", ""), ("Run", "")]
    she.drag(*across(40))
    she.go(1)
    assert she.mode.exam.prompt.text().startswith("Drag along Tube.")
    she.drag(*across(60))
    assert listed(she.mode)[1] == ("Run", "30.0 mm")
    assert value(numbers(she.mode)["Tube volume"]) == pytest.approx(np.pi * 3, rel=0.1)
    assert "Tube volume" in she.mode.exam.card.text() and "Tube volume" in she.copied()[0]


def test_a_small_window_scrolls_the_panel_and_keeps_the_worksheet(user, mode):
    user.window.resize(910, 490)
    user.choose("Lesion")
    user.drag(scenes.ACROSS_LEFT)
    assert mode.items.table.height() >= 3 * mode.items.table.rowHeight(1)


def test_the_menu_is_short_and_shows_only_what_fits(user):
    mode = user.window.modes.all["Contour"]

    def offered():
        return [it.text() for it in mode.menu.actions() if it.isVisible() and it.text()]

    user.open(scenes.drifting_discs(), "Contour")
    assert {"Exam", "Loop"} <= set(offered()) and len(offered()) <= 12
    user.open(scenes.two_discs())
    assert "Exam" in offered() and "Loop" not in offered()
    user.open(np.dstack([scenes.two_discs(40 * band, band) for band in range(3)]))
    buttons = [it.text() for it in mode.panel.findChildren(QAbstractButton) if it.isVisible()]
    assert "Exam" not in offered() and not mode.exam.picker.isVisible() and "Report" not in buttons
    user.choose("Offer the exams")
    assert mode.exam.picker.isVisible()
