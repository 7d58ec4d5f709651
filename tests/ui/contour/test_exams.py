"""Each exam, from an opened file to a saved PDF, counting every click and drag on the way."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from camgui.ui.report.preview import ReportPreview
from tests.io.made import dicom, region
from tests.ui import steps
from tests.ui.contour.conftest import listed, numbers
from tests.ui.user import LEFT, pause
from tests.workspace.contour import scenes

DOZEN = 12


class Sonographer:
    """Accepting an outline that is marked "check" stands for a correction, and is not counted."""

    def __init__(self, user, mode, folder):
        self.user, self.mode, self.folder, self.actions = user, mode, folder, 0

    def file(self, name, pixels, **tags):
        return dicom(self.folder / name, pixels, [region(0, 0, 299, 199, 0.025)], **tags)

    def start(self, path, exam):
        self.user.open(path)
        picker = self.mode.exam.picker
        QTest.mouseClick(picker, LEFT)
        view = picker.view()
        place = view.visualRect(view.model().index(picker.findText(exam), 0)).center()
        QTest.keyClicks(view, exam[:2])
        assert view.visualRect(view.currentIndex()).contains(place)
        QTest.keyClick(view, "\r")
        self.user.activate()
        self.done(2)

    def drag(self, ends):
        self.user.drag(ends)
        self.done()

    def push(self, caption):
        self.user.push(caption)
        self.done()

    def second_view(self, where):
        menu = self.mode.exam.second
        assert any(
            b.isVisible() for b in menu.menuAction().associatedObjects() if not isinstance(b, QMenu)
        )
        self.user.choose(where)
        self.done(2)

    def done(self, actions=1):
        self.actions += actions
        self.user.settle()
        if (outline := self.user.workspace.outline) and outline.doubtful:
            self.user.press("K")
        panel = self.user.window.modes.currentWidget()
        assert panel.verticalScrollBar().maximum() == panel.horizontalScrollBar().maximum() == 0

    def report(self):
        self.push("Report")
        steps.push(self.user, steps.shown(self.user, ReportPreview), "Save PDF…")
        steps.name_file(self.user, self.folder / "report.pdf")
        assert (self.folder / "report.pdf").read_bytes().startswith(b"%PDF")
        assert self.actions + 2 <= DOZEN


@pytest.fixture
def she(user, mode, tmp_path):
    return Sonographer(user, mode, tmp_path)


def value(text):
    return float(text.rstrip("%").split()[0])


def test_a_lesion_in_two_panes(she, mode):
    she.start(she.file("a", scenes.two_discs()), "Lesion")
    she.drag(scenes.ACROSS_LEFT)
    assert numbers(mode)["Size"].endswith(" mm") and "Volume" not in numbers(mode)
    she.second_view("On this scan")
    assert "second view" in mode.exam.prompt.text()
    she.drag(scenes.ACROSS_RIGHT)
    assert value(numbers(mode)["Volume"]) == pytest.approx(1.77, rel=0.15)
    she.report()


def test_a_lesion_in_two_files(she, user, mode):
    short = she.file("short", scenes.oval((40, 30)))
    she.start(she.file("long", scenes.oval((60, 30))), "Lesion")
    she.drag([(90, 100), (210, 100)])
    she.second_view("In another file…")
    steps.name_file(user, short)
    she.done()
    she.drag([(110, 100), (190, 100)])
    sides = map(float, numbers(mode)["Size"].removesuffix(" mm").split(" × "))
    assert list(sides) == pytest.approx([30, 20, 15], abs=1)
    she.report()


def test_follicles(she, mode):
    she.start(she.file("a", scenes.ovary()), "Follicles")
    for follicle in scenes.FOLLICLES:
        she.drag(scenes.across(*follicle))
    assert [name for name, _ in listed(mode)] == ["Follicle 2", "Follicle 3", "Follicle 1"]
    assert mode.exam.card.answer.numbers[0].text == "3"
    she.report()


def test_a_fetal_head(she, user, mode):
    she.start(she.file("a", scenes.oval((110, 85))), "Fetal head")
    she.drag([(40, 100), (260, 100)])
    before = numbers(mode)
    assert (
        value(before["HC"]) == pytest.approx(154, rel=0.04) and " w " in before["Gestational age"]
    )
    end = mode.shaping.handles()[0]
    user.drag([end, end + (end - (150, 100)) / 11])
    assert value(numbers(mode)["OFD"]) == pytest.approx(value(before["OFD"]) + 2.5, abs=0.3)
    assert numbers(mode)["BPD"] == before["BPD"]
    she.report()


def test_a_heart(she, user, mode):
    timing = {"FrameTime": 70, "FrameIncrementPointer": 0x00181063}
    she.start(she.file("a", np.array(scenes.beat()), **timing), "Heart")
    for point in (scenes.APEX, *scenes.HINGES):
        she.drag([point])
    she.push("Carry")
    for frame in (1, 5):
        assert user.workspace.frame == frame and "Ejection fraction" not in numbers(mode)
        she.push("Accept")
    assert value(numbers(mode)["Ejection fraction"]) == pytest.approx(60, abs=8)
    she.report()

    user.push("All measures")
    she.done()
    user.press("Left")
    QTest.mouseClick(mode.loop.phases.using[1].associatedObjects()[0], LEFT)
    user.settle()
    pause(1)
    assert mode.loop.plot.flags == [(1, "ED"), (4, "ES")]
    assert "Ejection fraction" not in numbers(mode)
    she.done()
