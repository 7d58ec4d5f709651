from types import SimpleNamespace

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from camgui.io.scan import Scan
from camgui.study.calibration import Region, Scale
from tests.ui.contour.conftest import listed, two_discs


def answer(user, text):
    dialog = next(d for d in user.window.findChildren(QDialog) if d.isVisible())
    QTest.keyClicks(dialog.focusWidget(), text)
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    if not dialog.isVisible():
        user.activate()
    user.settle()


def test_a_caliper_is_dragged_or_clicked_and_its_end_can_be_moved(user, mode):
    user.push("Caliper")
    user.drag([(20, 20), (35, 40), (50, 60)])
    user.click((100, 20))
    user.click((160, 20))
    assert listed(mode) == [("Distance 1", "50.0 px"), ("Distance 2", "60.0 px")]
    user.drag([(160, 20), (200, 20), (400, 20)])  # past the edge of the image
    assert listed(mode)[1] == ("Distance 2", "199.0 px")


def test_two_points_calibrate_this_image_and_no_other(user, mode):
    user.click((80, 100))
    assert mode.scale.note.text().startswith("In pixels")
    user.choose("From two points…")
    user.drag([(20, 20), (70, 20), (120, 20)])
    answer(user, "25")
    assert user.workspace.study.calibration.mm_per_pixel == pytest.approx((0.25, 0.25))
    assert listed(mode)[0][1].endswith("mm²") and "25 mm apart" in mode.scale.note.text()
    user.open(two_discs(seed=1))
    user.click((80, 100))
    assert listed(mode)[0][1].endswith("px²")


def test_a_typed_size_must_be_positive_and_can_be_removed(user, mode):
    user.choose("From the pixel size…")
    answer(user, "0")
    assert user.workspace.study.calibration is None
    user.window.findChild(QDialog).focusWidget().selectAll()
    answer(user, "2")
    assert user.workspace.study.calibration.mm_per_pixel == (2, 2)
    user.choose("Remove my scale")
    assert user.workspace.study.calibration is None


def test_a_doubtful_scale_is_explained_and_waits_for_the_users_word(user, mode):
    scale = Scale((Region(0, 0, 599, 399, (0.5, 0.5)),), "regions", "the image was resized")
    user.open(Scan.from_arrays([two_discs()], scale=scale))
    user.click((80, 100))
    assert mode.scale.note.text() == "In pixels, because the image was resized."
    user.push("Confirm the file's 0.5 mm a pixel")
    assert listed(mode)[0][1].endswith("mm²") and "confirmed" in mode.scale.note.text()


def test_each_pane_has_a_bar_as_long_as_its_label_says(user, mode):
    panes = (Region(0, 0, 149, 199, (0.1, 0.3)), Region(150, 0, 299, 199, (0.7, 0.7)))
    user.open(Scan.from_arrays([two_discs()], scale=Scale(panes, "regions")))
    bars, labels = [], []
    pen = SimpleNamespace(
        view=QRectF(0, 0, 300, 200),
        pixel=(0.5, 0.5),
        curve=lambda points, *_, **__: bars.append(points),
        label=lambda point, text, colour: labels.append(text),
    )
    mode.draw(pen)
    assert labels == ["5 mm", "20 mm"]
    assert [bar[-1][0] - bar[0][0] for bar in bars] == pytest.approx([5 / 0.1, 20 / 0.7])


def test_a_manual_scale_stays_in_its_pane(user, mode):
    panes = (Region(0, 0, 149, 199, (0.1, 0.1)), Region(150, 0, 299, 199, (0.2, 0.2)))
    user.open(Scan.from_arrays([two_discs()], scale=Scale(panes, "regions")))
    user.push("Caliper")
    for x in (20, 180):
        user.drag([(x, 20), (x + 20, 20), (x + 50, 20)])
    user.choose("From two points…")
    user.drag([(20, 150), (70, 150), (120, 150)])
    answer(user, "100")
    assert [size for _, size in listed(mode)] == ["50.0 mm", "10.0 mm"]
    user.choose("From the pixel size…")
    assert "corners" in mode.tool.hint()
    user.drag([(160, 10), (200, 100), (290, 190)])
    answer(user, "2")
    assert [size for _, size in listed(mode)] == ["5.0 mm", "100.0 mm"]
