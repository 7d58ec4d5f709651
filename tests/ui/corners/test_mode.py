import numpy as np
import pytest
from PIL import Image, ImageColor
from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

import camgui
from camgui.io.scan import Scan
from camgui.samples.polygons import curved_scene, polygon_scene
from camgui.ui.corners.experiments import ExperimentsDialog
from camgui.ui.corners.scoreboard import COLOURS
from tests.ui.steps import export
from tests.ui.user import LEFT


@pytest.fixture
def mode(user):
    user.open("Polygons")
    user.settle()
    return user.window.modes.all["Corners"]


def drawn(dots):
    return np.column_stack(dots.getData())


def cam(mode):
    return mode.comparison.views["CAM"]


def drag_to(user, control, share):
    slider = control.slider

    def at(share):
        return QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2)

    QTest.mousePress(slider, LEFT, pos=at(slider.value() / slider.maximum()))
    QTest.mouseMove(slider, at(share))
    user.settle()
    seen_while_dragging = user.window.modes.all["Corners"].corners
    QTest.mouseRelease(slider, LEFT, pos=at(share))
    return seen_while_dragging


def test_the_sample_shows_the_corners_that_the_api_finds(user, mode):
    expected = camgui.find_corners(camgui.segment(user.workspace.scan.frame(0)))
    assert np.array_equal(drawn(cam(mode).dots), expected.xy)
    assert mode.count.text().startswith(f"{len(expected)} corners")
    assert cam(mode).scoreboard.headline.text().startswith("Quality 100%")


def test_the_slider_is_live_and_keeps_the_jigsaw(user, mode):
    jigsaw, count = user.workspace.jigsaw, len(mode.corners)
    corners = drag_to(user, mode.threshold, 1)
    assert corners.t_c == mode.t_c < -500
    assert len(corners) < count
    user.press("R")
    assert (mode.t_c, len(mode.corners)) == (-50, count)
    assert user.workspace.jigsaw is jigsaw


def test_the_bayesian_test_is_selectable(user, mode):
    before = mode.corners
    user.push("Bayesian test")
    assert len(mode.corners) == len(before)
    assert mode.corners.strength.sum() < before.strength.sum()


def test_pointing_at_a_corner_describes_it(user, mode):
    user.hover(mode.corners.xy[3] + 1)
    assert mode.marks.card.isVisible()
    assert f"Angle {mode.corners.angle[3]:.1f}°" in mode.marks.card.toPlainText()
    user.hover((0, 0))
    assert not mode.marks.card.isVisible()


def test_noise_keeps_the_polygons_and_a_new_scene_keeps_the_noise(user, mode):
    truth = drawn(cam(mode).truth)
    drag_to(user, mode.picture.snr, 0.7)
    snr = user.workspace.scan.snr
    assert snr < 2
    assert np.array_equal(drawn(cam(mode).truth), truth)
    user.push("New scene")
    assert user.workspace.scan.snr == snr
    assert not np.array_equal(drawn(cam(mode).truth), truth)
    user.push("True corners")
    assert len(drawn(cam(mode).truth)) == 0
    user.open("Polygons")
    assert mode.picture.snr.value == user.workspace.scan.snr


def test_peers_have_linked_views_and_their_own_thresholds(user, mode):
    user.press("C")
    _, harris, susan = mode.comparison.views.values()
    assert all(v.scoreboard.headline.text().startswith("Quality") for v in (harris, susan))
    user.wheel((60, 60), 3)
    assert harris.canvas.scale_on_screen == pytest.approx(mode.canvas.scale_on_screen, rel=0.01)
    before = len(drawn(harris.dots)), len(drawn(susan.dots))
    drag_to(user, mode.comparison.tunings["Harris"].threshold, 1)
    assert len(drawn(harris.dots)) < before[0]
    assert len(drawn(susan.dots)) == before[1]
    user.press("Ctrl+1")
    assert not (harris.canvas.isVisible() or cam(mode).scoreboard.isVisible())


def test_another_image_has_no_truth_and_no_stale_marks(user, mode):
    user.press("C")
    user.open(curved_scene(1, 8, "disc", radius=50).pixels)
    assert mode.count.text() == "0 corners, 1 arc"
    assert len(drawn(cam(mode).dots)) == len(drawn(cam(mode).truth)) == 0
    assert not (mode.picture.snr.isVisible() or mode.tune.isEnabled())
    user.open(np.zeros((1, 1), np.uint8))
    assert [v.scoreboard.headline.text() for v in mode.comparison.views.values()] == [
        "0 corners"
    ] * 3


def test_sliding_t_c_shows_the_cuts_that_it_moves(user, mode):
    counts = []
    for share in (0, 0.3, 1):
        drag_to(user, mode.threshold, share)
        assert mode.marks.cuts.isVisible()
        counts.append(len(mode.marks.cuts.xy))
    assert counts[0] > counts[1] > counts[2]


def test_the_card_never_covers_an_arm(user, mode):
    corners, card = mode.corners, mode.marks.card
    for index, corner in enumerate(corners.xy):
        user.hover(corner)
        user.window.grab()
        covered = card.mapRectToView(card.boundingRect())
        for side in (-0.5, 0.5):
            turn = np.radians(corners.direction[index] + side * corners.angle[index])
            arm = corner + np.outer(np.arange(60), (np.cos(turn), np.sin(turn)))
            assert not any(covered.contains(*point) for point in arm.tolist())


def test_a_turned_noisy_photograph_scores_all_three_at_equal_counts(user, mode):
    user.open("Photograph")
    scan, own = user.workspace.scan, user.workspace.current.picture
    user.press("C")
    drag_to(user, mode.picture.turn, 0.3)
    drag_to(user, mode.picture.noise, 0.3)
    views = mode.comparison.views.values()
    assert all(view.scoreboard.headline.text().endswith("% survive") for view in views)
    assert len({len(drawn(view.dots)) + len(drawn(view.lost)) for view in views}) == 1
    assert user.window.stage.viewpoint.picture is not own
    user.press("Ctrl+1")
    assert user.window.stage.viewpoint.picture is own
    assert user.workspace.scan is scan


def test_the_table_drawing_and_comparison_are_exported(user, mode, tmp_path):
    export(user, "Table of corners…", tmp_path / "corners.csv")
    assert len((tmp_path / "corners.csv").read_text().splitlines()) == len(mode.corners) + 1
    export(user, "Drawing…", tmp_path / "corners.svg")
    assert (tmp_path / "corners.svg").read_text().count("<circle") == len(mode.corners)
    export(user, "Comparison…", tmp_path / "three.png")
    panels = np.array_split(np.array(Image.open(tmp_path / "three.png")), 3, axis=1)
    for panel, colour in zip(panels, COLOURS.values(), strict=True):
        assert (panel[:600] == ImageColor.getrgb(colour)).all(axis=2).sum() > 100


def test_corners_follow_the_frame(user, mode):
    scenes = [polygon_scene(seed, 8) for seed in (1, 2)]
    user.open(Scan.from_arrays([scene.pixels for scene in scenes]))
    user.workspace.set_frame(1)
    user.settle()
    assert len(mode.corners) == len(scenes[1].corners) != len(scenes[0].corners)


def test_experiments_can_be_stopped_resumed_and_saved(user, mode, tmp_path):
    dialog = mode.experiments = ExperimentsDialog(user.window, user.window.workspace.jobs)
    dialog.scene_count = 1
    user.push("Run the paper's experiments", settle=False)
    user.push("Stop")
    assert 14 not in dialog.results
    user.push("Run the paper's experiments")
    assert sorted(dialog.results) == [11, 12, 13, 14]
    (tmp_path / "corner-experiments").mkdir()
    dialog.save_into(tmp_path)
    user.settle()
    assert len(list((tmp_path / "corner-experiments-2").iterdir())) == 7


def test_quitting_works_from_the_running_experiments(user, mode):
    user.press("X", settle=False)
    mode.experiments.activateWindow()
    QTest.qWaitForWindowActive(mode.experiments)
    QTest.keySequence(mode.experiments, QKeySequence("Ctrl+Q"))
    assert not (user.window.isVisible() or mode.experiments.isVisible())
