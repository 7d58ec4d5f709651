import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QDialog

from camgui.io.scan import Scan
from camgui.study.calibration import Region, Scale
from tests.ui.contour.conftest import listed
from tests.workspace.contour.scenes import two_discs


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
    assert listed(mode) == [("Distance 1", "50 px"), ("Distance 2", "60 px")]
    user.drag([(160, 20), (200, 20), (400, 20)])  # past the edge of the image
    assert listed(mode)[1] == ("Distance 2", "199 px")


def test_two_points_calibrate_this_image_and_no_other(user, mode):
    user.click((80, 100))
    assert mode.scale.note.text().startswith("In pixels")
    user.choose("From two points…")
    user.drag([(20, 20), (70, 20), (120, 20)])
    answer(user, "25")
    assert user.workspace.study.calibration.mm_per_pixel == pytest.approx((0.25, 0.25))
    assert listed(mode)[0][1].endswith(" mm") and "25 mm apart" in mode.scale.note.text()
    user.open(two_discs(seed=1))
    user.click((80, 100))
    assert listed(mode)[0][1].endswith(" px")


def test_a_typed_size_must_be_positive_and_can_be_removed(user, mode):
    user.choose("From the pixel size…")
    answer(user, "0")
    assert user.workspace.study.calibration is None
    user.window.findChild(QDialog).focusWidget().selectAll()
    answer(user, "2")
    assert user.workspace.study.calibration.mm_per_pixel == (2, 2)
    user.choose("Remove my scale")
    assert user.workspace.study.calibration is None


@pytest.mark.parametrize(("typed", "size"), [("50", 0.5), ("100", 1.0)])
def test_a_doubtful_scale_counts_only_once_checked_against_depth_marks(user, mode, typed, size):
    scale = Scale((Region(0, 0, 599, 399, (0.5, 0.5)),), "regions", "the image was resized")
    user.open(Scan.from_arrays([two_discs()], scale=scale))
    user.drag([(50, 100), (110, 100)])
    assert mode.scale.note.text() == "In pixels, because the image was resized."
    user.push("Check scale")
    assert "depth scale" in mode.exam.prompt.text()
    user.click((280, 50))
    user.click((280, 150))
    answer(user, "")  # there is no guess to accept
    assert user.workspace.study.calibration is None
    answer(user, typed)
    assert "reads 50.0 mm" in user.window.status.message.text()
    assert float(listed(mode)[0][1].split()[0]) == pytest.approx(60 * size, rel=0.06)
    assert mode.toolbox.tool.prompt == ""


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


@pytest.mark.parametrize("shared", [False, True])
def test_a_new_scale_is_offered_for_the_visits_other_pictures(user, mode, tmp_path, shared):
    paths = [tmp_path / f"{seed}.png" for seed in range(3)]
    for seed, path in enumerate(paths):
        Image.fromarray(two_discs(seed=seed)).save(path)
    user.open(paths[0])
    mode.services.visit.put_together(paths[1:2])
    user.settle()
    user.choose("From the pixel size…")
    box = user.window.findChild(QDialog).findChild(QCheckBox)
    assert box.isVisible() and "1 other picture" in box.text() and not box.isChecked()
    box.setChecked(shared)
    answer(user, "2")
    for path, scaled in zip(paths, (True, shared, False), strict=True):
        user.open(path)
        assert bool(user.workspace.study.calibration) == scaled
