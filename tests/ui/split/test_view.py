import numpy as np
import pytest

import camgui
from tests.io.made import dark_disc, dicom, noise, region
from tests.ui.canvas.test_canvas import seen_at
from tests.ui.steps import kept, saved

SCALE = [region(0, 10, 99, 59)]


@pytest.fixture
def scans(tmp_path):
    return [dicom(tmp_path / name, dark_disc(x), SCALE) for name, x in (("a", 30), ("b", 70))]


@pytest.fixture
def split(user, scans):
    user.open(scans[0], "Contour")
    user.window.split.show(scans[1])
    user.settle()
    return user.window.split


def on_screen(canvas, point):
    return canvas.viewport().mapToGlobal(canvas.to_screen(point)).toTuple()


def test_a_drag_on_either_side_is_saved_under_its_own_scan(user, split, scans):
    user.drag([(14, 30), (46, 30)])
    user.drag_on_other_side([(54, 30), (70, 30), (86, 30)])
    assert user.workspace.scan.path == scans[1]
    assert len(split.other.study.structures) == 1
    user.press("M")
    user.drag_on_other_side([(10, 50), (20, 50), (40, 50)])
    saved(user)
    for path, x, calipers in zip(scans, (30, 70), (1, 0), strict=True):
        ((_, outline),) = kept(path).outlines_on(0)
        assert outline.contour.mean(axis=0) == pytest.approx((x, 30), abs=2)
        assert len(kept(path).calipers) == calipers
    assert kept(scans[0]).calipers[0].end == pytest.approx((40, 50), abs=0.3)


def test_a_click_on_the_other_side_moves_nothing_and_outlines_nothing(user, split, scans):
    canvas = user.window.stage.canvas
    user.wheel((70, 30), 3, split.canvas)
    left, right = on_screen(canvas, (30, 30)), on_screen(split.canvas, (60, 20))
    user.drag_on_other_side([(70, 30)])
    assert user.workspace.scan.path == scans[1]
    assert not user.workspace.study.has_work
    assert on_screen(canvas, (60, 20)) == pytest.approx(right, abs=1)
    assert on_screen(split.canvas, (30, 30)) == pytest.approx(left, abs=1)
    user.push("One image")
    assert user.workspace.scan.path == scans[1]
    assert not split.canvas.isVisible()


def test_one_loop_stands_on_both_sides_at_two_frames(user, tmp_path):
    path = dicom(tmp_path / "loop", np.array([dark_disc(30), noise(), dark_disc(70)]))
    user.open(path, "Contour")
    user.window.split.show(path)
    user.press("End")
    user.drag([(54, 30), (86, 30)])
    user.drag_on_other_side([(14, 30), (30, 30), (46, 30)])
    other = user.window.split.other
    assert (user.workspace.frame, other.frame.index) == (0, 2)
    assert sorted(other.study.frames()) == sorted(user.workspace.study.frames()) == [0, 2]


def test_a_strip_that_comes_with_the_other_scan_does_not_bend_the_drag(user, scans, tmp_path):
    user.open(scans[0], "Contour")
    user.window.split.show(dicom(tmp_path / "loop", np.array([dark_disc(), noise()])))
    user.press("M")
    user.drag_on_other_side([(20, 10), (30, 30), (70, 50)], wait=30)
    assert user.window.playback.isVisible()
    assert user.window.playback.geometry().top() > user.window.stage.views.geometry().bottom()
    (caliper,) = user.workspace.study.calipers
    assert [*caliper.start, *caliper.end] == pytest.approx([20, 10, 70, 50], abs=0.3)


def test_a_samples_work_survives_a_visit_to_the_other_side(user, scans):
    user.open(dark_disc(), "Contour")
    user.drag([(34, 30), (66, 30)])
    user.window.split.show(scans[0])
    user.settle()
    for _ in range(2):
        user.drag_on_other_side([(5, 5)])
    assert len(user.workspace.study.structures) == 1


def test_hidden_details_cover_both_banners_and_both_names(user, split):
    assert user.window.stage.captions[1].text() == "b"
    user.press("Ctrl+Shift+H")
    assert [it.text() for it in user.window.stage.captions] == ["In use", "Click to use"]
    assert seen_at(split.canvas, (50, 5)).red() < 30 < seen_at(split.canvas, (20, 15)).red()


def test_going_to_the_image_on_the_other_side_uses_that_side(user, split, scans):
    user.window.visit.go_to(scans[1])
    user.settle()
    assert (split.other.scan.path, split.other_is_left) == (scans[0], True)


def test_opening_another_file_closes_the_split_view(user, split, scans):
    user.open(scans[0])
    assert split.other is None


def test_another_model_stands_beside_the_first(user):
    user.open(dark_disc(), "Jigsaw")
    user.choose(f"Beside {camgui.MODELS['bayesian']}")
    theirs = camgui.segment(dark_disc(), "bayesian")
    assert np.array_equal(user.window.rival.borders.grid, theirs.labels)
    assert user.window.stage.captions[1].text().endswith(f"{theirs.count} pieces")
    assert user.workspace.jigsaw.model == "frequentist"


def test_another_method_follows_each_gesture_and_changes_no_outline(user):
    user.open(dark_disc(), "Contour")
    user.choose("Outlines by Roundness")
    user.drag([(34, 30), (66, 30)])
    methods = [it.outline(1, 0).method for it in (user.workspace.study, user.window.rival.study)]
    assert methods == ["guided", "roundness"]
    assert float(user.window.stage.captions[1].text().split("Dice")[1]) > 0.9
