import csv

import numpy as np
import pytest
from PIL import Image, ImageColor
from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

import camgui
from camgui.io.scan import Scan
from camgui.samples.catalogue import photograph_sample
from camgui.samples.polygons import curved_scene, polygon_scene
from camgui.ui.corners.comparison import COLOURS
from camgui.ui.corners.detection import OURS
from camgui.ui.corners.experiments import ExperimentsDialog
from tests.ui.steps import export
from tests.ui.user import LEFT, wait_until


@pytest.fixture
def mode(user):
    user.open("Polygons")
    user.settle()
    return user.window.modes.all["Corners"]


@pytest.fixture
def layer(mode):
    return mode.corner_layer


def drawn(dots):
    return np.column_stack(dots.getData())


def ours(mode):
    return mode.comparison.views[OURS]


def drag_to(user, control, share):
    slider = control.slider

    def at(share):
        return QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2)

    QTest.mousePress(slider, LEFT, pos=at(slider.value() / slider.maximum()))
    QTest.mouseMove(slider, at(share))
    user.settle()
    seen_while_dragging = user.window.modes.all["Corners"].corner_layer.corners
    QTest.mouseRelease(slider, LEFT, pos=at(share))
    return seen_while_dragging


def small_photograph():
    return photograph_sample().picture(0)[60:316, 150:406]


def sliding_clip(count=6):
    pixels = polygon_scene(0, 16).pixels
    return Scan.from_arrays([np.roll(pixels, step, axis=1) for step in range(count)])


def outline_the_polygons(user):
    outline = camgui.outline_of(polygon_scene(0).truth == 1)
    user.workspace.edit("Outline", lambda study: study.with_outlines(1, {0: outline}))
    user.settle()
    return outline


def test_the_sample_shows_the_corners_that_the_api_finds(user, mode, layer):
    expected = camgui.find_corners(camgui.segment(user.workspace.scan.frame(0)))
    assert np.array_equal(drawn(layer.marks.vertices), expected.xy)
    assert mode.count.text().startswith(f"{len(expected)} corners")
    assert ours(mode).headline.text().startswith("Quality 100%")


def test_the_slider_is_live_and_keeps_the_jigsaw(user, layer):
    jigsaw, count = user.workspace.jigsaw, len(layer.corners)
    corners = drag_to(user, layer.threshold, 1)
    assert corners.t_c == layer.threshold.value < -500
    assert len(corners) < count
    user.press("R")
    assert (layer.threshold.value, len(layer.corners)) == (-50, count)
    assert user.workspace.jigsaw is jigsaw


def test_the_bayesian_test_is_selectable(user, layer):
    before = layer.corners
    user.push("Bayesian test")
    assert len(layer.corners) == len(before)
    assert layer.corners.strength.sum() < before.strength.sum()


def test_pointing_at_a_corner_describes_it(user, layer):
    user.hover(layer.corners.xy[3] + 1)
    assert layer.marks.card.isVisible()
    assert layer.marks.card.toPlainText().startswith("Vertex")
    assert f"Angle {layer.corners.angle[3]:.1f}°" in layer.marks.card.toPlainText()
    user.hover((0, 0))
    assert not layer.marks.card.isVisible()


def test_noise_keeps_the_polygons_and_a_new_scene_keeps_the_noise(user, mode):
    truth = drawn(ours(mode).truth)
    drag_to(user, mode.picture.snr, 0.7)
    snr = user.workspace.scan.snr
    assert snr < 2
    assert np.array_equal(drawn(ours(mode).truth), truth)
    user.push("New scene")
    assert user.workspace.scan.snr == snr
    assert not np.array_equal(drawn(ours(mode).truth), truth)
    user.push("True corners")
    assert len(drawn(ours(mode).truth)) == 0
    user.open("Polygons")
    assert mode.picture.snr.value == user.workspace.scan.snr


def test_peers_have_linked_views_and_their_own_thresholds(user, mode):
    user.press("C")
    _, harris, susan = mode.comparison.views.values()
    assert all(view.headline.text().startswith("Quality") for view in (harris, susan))
    user.wheel((60, 60), 3)
    assert harris.canvas.scale_on_screen == pytest.approx(mode.canvas.scale_on_screen, rel=0.01)
    before = len(drawn(harris.dots)), len(drawn(susan.dots))
    drag_to(user, mode.comparison.sliders["Harris"].threshold, 1)
    assert len(drawn(harris.dots)) < before[0]
    assert len(drawn(susan.dots)) == before[1]
    assert (harris.warning.text(), susan.warning.text()) == ("Set by hand", "")
    user.press("Ctrl+1")
    assert not (harris.canvas.isVisible() or ours(mode).isVisible())


def test_more_noise_tunes_the_peers_again_or_says_that_it_did_not(user, mode):
    user.press("C")
    harris, sliders = mode.comparison.views["Harris"], mode.comparison.sliders["Harris"]
    user.press("B")
    drag_to(user, mode.picture.snr, 0.7)
    assert harris.warning.isVisible()
    assert harris.warning.text() == "Still tuned for SNR 4"
    held = sliders.tuning.settings
    user.press("B")
    assert not harris.warning.text()
    assert sliders.tuning.scene is user.workspace.scan
    assert sliders.tuning.settings != held


def test_leaving_the_comparison_ends_the_search(user, mode):
    user.press("C", settle=False)
    user.press("C")
    assert mode.comparison.sliders["SUSAN"].tuning is None


def test_another_image_has_no_truth_and_no_stale_marks(user, mode, layer):
    user.press("C", settle=False)
    user.open(curved_scene(1, 8, "disc", radius=50).pixels)
    assert mode.count.text() == "0 corners, 1 arc"
    assert len(drawn(layer.marks.vertices)) == len(drawn(ours(mode).truth)) == 0
    assert not (mode.picture.snr.isVisible() or mode.retune.isEnabled())
    user.open(np.zeros((1, 1), np.uint8))
    assert [view.headline.text() for view in mode.comparison.views.values()] == ["0 corners"] * 3


def test_sliding_t_c_shows_the_cuts_with_their_legend_until_reset(user, layer):
    counts = []
    for share in (0, 0.3, 1):
        drag_to(user, layer.threshold, share)
        counts.append(len(layer.marks.cuts.xy))
        assert layer.legend[2].isChecked()
        assert layer.legend[2].text() == f"■ {counts[-1]} cuts"
    assert counts[0] > counts[1] > counts[2] > 0
    user.push("Reset")
    assert len(layer.marks.cuts.xy) == 0
    assert not layer.legend[2].isChecked()


def test_the_card_never_covers_an_arm(user, layer):
    corners, card = layer.corners, layer.marks.card
    for index, corner in enumerate(corners.xy):
        user.hover(corner)
        user.window.grab()
        covered = card.mapRectToView(card.boundingRect())
        for side in (-0.5, 0.5):
            turn = np.radians(corners.direction[index] + side * corners.angle[index])
            arm = corner + np.outer(np.arange(60), (np.cos(turn), np.sin(turn)))
            assert not any(covered.contains(*point) for point in arm.tolist())


def test_the_two_kinds_are_drawn_hidden_and_scored_apart(user, mode, layer):
    user.open(small_photograph())
    drag_to(user, mode.picture.turn, 0.15)
    corners = layer.corners
    assert np.array_equal(drawn(layer.marks.vertices), corners.xy[corners.vertex])
    assert np.array_equal(drawn(layer.marks.junctions), corners.xy[~corners.vertex])
    assert ours(mode).title.text() == "CAM + Förstner"
    vertices, junctions = ours(mode).detail.text().splitlines()
    assert (vertices.split(":")[0], junctions.split(":")[0]) == ("Vertices", "Junctions")
    user.push("Show the junctions")
    assert len(drawn(layer.marks.junctions)) == 0
    assert (ours(mode).title.text(), ours(mode).detail.text()) == ("CAM", vertices)
    user.push("Show the vertices")
    assert len(drawn(layer.marks.vertices)) == 0


def test_a_turned_noisy_photograph_scores_all_three_at_equal_counts(user, mode):
    user.open("Photograph")
    scan, own = user.workspace.scan, user.workspace.current.picture
    user.press("C")
    drag_to(user, mode.picture.turn, 0.15)
    drag_to(user, mode.picture.noise, 0.3)
    views = mode.comparison.views.values()
    assert all(view.headline.text().endswith("% found again") for view in views)
    assert len({len(drawn(view.dots)) for view in views}) == 1
    assert user.window.stage.viewpoint.picture is not own
    user.press("Ctrl+1")
    assert user.window.stage.viewpoint.picture is own
    assert user.workspace.scan is scan


def test_an_outlines_corners_show_in_any_mode_with_the_slider(user, layer):
    outline = outline_the_polygons(user)
    user.press("Ctrl+1")
    assert not layer.threshold.isVisible()
    user.press("Q")
    assert np.array_equal(drawn(layer.marks.vertices), camgui.find_corners(outline).xy)
    assert len(drag_to(user, layer.threshold, 1)) < len(camgui.find_corners(outline))
    user.push("Reset")
    user.press("O")
    assert len(drawn(layer.marks.vertices)) == len(polygon_scene(0).corners)


def test_outlines_are_never_drawn_on_a_turned_picture(user, mode):
    outline_the_polygons(user)
    drag_to(user, mode.picture.turn, 0.2)
    assert not user.window.layers.outlines.shown
    user.press("O")
    assert mode.picture.turn.value == 0
    assert user.window.stage.viewpoint.picture is user.workspace.current.picture


def test_speckle_starts_with_its_junctions_hidden(user, layer):
    user.open("Simulated scan", "Corners")
    assert not layer.legend[1].isChecked()
    user.open(small_photograph())
    assert len(drawn(layer.marks.junctions)) > 20


def test_a_picture_is_matched_with_its_turned_self_beside_orb(user, mode, tmp_path):
    user.open(small_photograph())
    user.press("M")
    assert mode.matches.isVisible()
    assert mode.picture.turn.value == 30
    assert [row.title for row in mode.matches.rows] == ["CAM + Förstner", "ORB"]
    assert all((row.errors <= 3).sum() > 40 for row in mode.matches.rows)
    export(user, "Matches…", tmp_path / "matches.png")
    with Image.open(tmp_path / "matches.png") as saved:
        assert "turned 30°" in saved.text["Description"]
    user.press("Ctrl+1")
    assert not mode.matches.isVisible()


def test_two_files_side_by_side_are_matched(user, mode, tmp_path):
    paths = tmp_path / "a.png", tmp_path / "b.png"
    for path, pixels in zip(paths, (small_photograph(), small_photograph()[20:]), strict=True):
        Image.fromarray(pixels).save(path)
    user.open(paths[0], "Corners")
    user.window.split.show(paths[1])
    user.settle()
    user.press("M")
    for row in mode.matches.rows:
        assert row.errors is None
        assert np.median(row.ends[:, 0] - row.ends[:, 1], axis=0) == pytest.approx([0, 20], abs=0.5)


def test_the_table_drawing_and_comparison_are_exported(user, layer, tmp_path):
    export(user, "Table of corners…", tmp_path / "corners.csv")
    assert len((tmp_path / "corners.csv").read_bytes().splitlines()) == len(layer.corners) + 1
    export(user, "Drawing…", tmp_path / "corners.svg")
    assert (tmp_path / "corners.svg").read_bytes().count(b"<circle") == len(layer.corners)
    export(user, "Comparison…", tmp_path / "three.png")
    with Image.open(tmp_path / "three.png") as saved:
        panels, settings = np.array_split(np.array(saved), 3, axis=1), saved.text["Description"]
    for panel, colour in zip(panels, COLOURS.values(), strict=True):
        assert (panel[:600] == ImageColor.getrgb(colour)).all(axis=2).sum() > 100
    for words in ("SNR 4", "t_c −50", "Harris: threshold", "SUSAN: threshold"):
        assert words in settings


def test_corners_follow_the_frame(user, layer):
    scenes = [polygon_scene(seed, 8) for seed in (1, 2)]
    user.open(Scan.from_arrays([scene.pixels for scene in scenes]))
    user.workspace.set_frame(1)
    user.settle()
    assert len(layer.corners) == len(scenes[1].corners) != len(scenes[0].corners)


def test_every_frame_that_plays_has_its_corners_and_they_leave_trails(user, layer):
    user.open(sliding_clip())
    seen = []

    def look():
        seen.append(bool(layer.corners) and layer.detection.frame is user.workspace.current)

    def trails():
        return (
            len(layer.marks.trails.getData()[0])
            and np.diff(layer.marks.trails.getData()[0])[::2].any()
        )

    user.workspace.jigsaw_changed.connect(look)
    user.press("Space", settle=False)
    wait_until(lambda: len(seen) > 5 and trails())
    user.press("Space")
    assert all(seen)


def test_a_clip_is_exported_as_one_table_of_tracks(user, mode, tmp_path):
    user.open(sliding_clip(3))
    export(user, "Table of tracks…", tmp_path / "tracks.csv")
    rows = list(csv.DictReader((tmp_path / "tracks.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 3 * len({row["track"] for row in rows}) == 3 * len(polygon_scene(0).corners)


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
