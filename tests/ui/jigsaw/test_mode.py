import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import camgui
from camgui.engine.borders import border_cells
from camgui.io.scan import Scan
from camgui.ui.jigsaw import views
from camgui.ui.jigsaw.inspector import choice_at
from tests.ui.canvas.test_canvas import seen_at
from tests.ui.steps import export
from tests.ui.user import LEFT

BRIGHT, FAINT = np.s_[16:48, 16:40], np.s_[16:48, 64:80]


def scene():
    levels = np.full((64, 96), 60.0)
    levels[BRIGHT], levels[FAINT] = 200, 75
    return np.random.default_rng(0).normal(levels, 3).round().astype(np.uint8)


@pytest.fixture
def mode(user):
    user.open(scene(), "Jigsaw")
    assert user.workspace.jigsaw.count == 3
    return user.window.modes.current


def test_stepping_names_each_operation_and_ends_on_the_jigsaw(user, mode):
    for step in camgui.segment_steps(scene()):
        user.push("Step")
        caption = mode.forming.caption.text()
        assert caption.startswith(f"{step.operation.capitalize()}, on {step.cell} px")
        assert np.array_equal(user.window.stage.borders.grid, step.grid)
    user.push("Back")
    assert mode.forming.caption.text() != caption
    user.press(".")
    user.press(".")
    assert mode.forming.caption.text() == "3 pieces"
    assert user.window.stage.borders.grid is user.workspace.jigsaw.labels


def test_the_regions_slider_joins_the_faint_piece_first(user, mode, tmp_path):
    user.press("]")
    labels = user.window.stage.borders.grid
    assert labels[FAINT][0, 0] == labels[0, 0] != labels[BRIGHT][0, 0]
    assert mode.table.pieces.rowCount() == 2
    export(user, "Jigsaw labels…", tmp_path / "regions.tif")
    assert np.array_equal(Image.open(tmp_path / "regions.tif"), labels + 1)
    user.press("Ctrl+3")
    user.press("J")
    assert user.window.stage.borders.grid is user.workspace.jigsaw.labels
    user.press("Ctrl+2")
    user.press("[")
    assert user.window.stage.borders.grid is user.workspace.jigsaw.labels


def test_the_number_of_regions_is_typed_and_their_shapes_are_listed(user, mode, tmp_path):
    mode.regions.count.selectAll()
    QTest.keyClicks(mode.regions.count, "2")
    QTest.keyClick(mode.regions.count, Qt.Key.Key_Return)
    user.settle()
    model = mode.table.pieces
    headings = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
    block = dict(zip(headings, (model.index(1, n).data() for n in range(99)), strict=False))
    assert (model.rowCount(), block["Area"], block["Solidity"]) == (2, "768", "1.00")
    export(user, "Table of shapes…", tmp_path / "shapes.csv")
    rows = csv.DictReader((tmp_path / "shapes.csv").read_text("utf-8-sig").splitlines())
    assert {row["region"]: row["area"] for row in rows}[block["Region"]] == "768"


def test_a_piece_becomes_an_outline_that_shows_in_this_mode(user, mode):
    user.click((70, 30))
    user.push("Make an outline")
    ((_, outline),) = user.workspace.study.outlines_on(0)
    labels = user.workspace.jigsaw.labels
    assert np.array_equal(outline.mask, labels == labels[30, 70])
    assert user.window.modes.all["Contour"].marks.isVisible()
    user.press("Ctrl+Z")
    assert not user.workspace.study.structures


def test_a_sloppy_threshold_loses_the_faint_piece_in_this_mode_alone(user, mode):
    own = user.workspace.jigsaw
    mode.regions.threshold.set_value(-5000)
    user.settle()
    sloppy = camgui.segment(scene(), t_c=-5000)
    assert np.array_equal(user.window.stage.borders.grid, sloppy.labels)
    assert sloppy.count < own.count
    mode.forming.pace.setCurrentText("1 s")
    user.push("Step")
    assert user.window.stage.formation.steps[-1].jigsaw.count == sloppy.count
    user.press("Ctrl+1")
    user.press("J")
    assert user.window.stage.borders.grid is own.labels is user.workspace.jigsaw.labels


def test_a_colour_photograph_is_cut_by_colour_until_another_model_is_chosen(user, mode):
    halves = np.repeat([[(200, 60, 60), (60, 131, 60)]], 48, axis=1).repeat(64, axis=0)
    user.open(np.random.default_rng(0).normal(halves, 4).round().astype(np.uint8))
    assert mode.forming.caption.text() == "2 pieces, by colour"
    user.choose(camgui.MODELS["frequentist"])
    assert user.workspace.jigsaw.model == "frequentist"


def test_the_forming_is_exported_as_an_animation_without_the_banner(user, mode, tmp_path):
    pixels = scene()
    pixels[2:8, 10:50:3] = 255
    user.open(replace(Scan.from_arrays([pixels]), tissue_box=(0, 10, 96, 64)))
    export(user, "Animation…", tmp_path / "forming.gif")
    with Image.open(tmp_path / "forming.gif") as animation:
        assert animation.n_frames > 5
        animation.seek(animation.n_frames - 1)
        last = np.array(animation.convert("L"))
    assert np.ptp(last[:60]) == 0 < np.ptp(last[100:])


def test_a_replay_pauses_and_resumes(user, mode):
    formation = user.window.stage.formation
    mode.forming.pace.setCurrentText("30 s")
    user.push("Replay", settle=False)
    user.push("Pause")
    assert formation.active
    assert formation.seconds == 30
    mode.forming.pace.setCurrentText("1 s")
    user.push("Play")
    assert not formation.active


def test_the_model_is_chosen_from_the_list_or_the_menu(user, mode):
    user.choose(camgui.MODELS["bayesian"])
    assert mode.forming.model.currentText() == camgui.MODELS["bayesian"]
    assert user.workspace.jigsaw.model == "bayesian"
    assert "bayesian" in user.window.status.activity.text()


def test_hovering_reads_a_piece_or_a_border(user, mode):
    user.hover((25, 30))
    user.settle()
    assert mode.inspector.reading.numbers.startswith(
        f"768 px  ·  mean {scene()[BRIGHT].mean():.5g}"
    )
    assert mode.inspector.reading.shares[0].sum() == pytest.approx(1)
    user.hover((39.6, 30))
    user.settle()
    assert mode.inspector.reading.numbers.endswith("length 112")
    assert not mode.inspector.grab().isNull()
    user.hover((-9, -9))
    assert mode.inspector.reading is None


def test_the_table_sorts_and_is_linked_both_ways(user, mode):
    table, labels = mode.table, user.workspace.jigsaw.labels
    user.click((70, 30))
    assert table.selectionModel().selectedRows()[0].row() == 2  # the smallest
    header = table.horizontalHeader()
    mean = header.rect().center() + (header.rect().topRight() / 8)
    QTest.mouseClick(header.viewport(), LEFT, pos=mean)
    assert list(table.pieces.order) == [labels[0, 0], labels[30, 70], labels[30, 25]]
    assert table.selectionModel().selectedRows()[0].row() == 1
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.pieces.index(2, 1)).center()
    )
    assert mode.picked == (labels[30, 25],)
    assert seen_at(mode.canvas, (25, 30)).saturation() > 0


def test_mean_fill_is_flat_and_stays_in_its_mode(user, mode):
    def shades():
        return {seen_at(mode.canvas, (x, 30)).red() for x in range(20, 36)}

    user.push("Means")
    assert shades() == {200}
    user.press("Ctrl+1")
    assert len(shades()) > 3


def test_a_stronger_border_is_drawn_lighter(user, mode):
    user.push("Strength")
    colours = mode.display.strength.colours(np.arange(64), np.arange(96))
    green = colours >> 8 & 255
    assert green[30, 16] > green[30, 64] > 0
    assert colours[30, 25] == colours[5, 5] == 0


def test_cells_cover_exactly_the_quadtree_squares(user, mode):
    user.push("Cells")
    expected = np.zeros((64, 96), np.uint8)
    for x, y, side in sorted(border_cells(user.workspace.jigsaw).tolist(), key=lambda c: -c[2]):
        expected[y : y + side, x : x + side] = side
    assert np.array_equal(mode.display.cells.sides, expected)
    assert mode.display.cells.colours(np.arange(64), np.arange(96))[expected > 0].all()


def test_a_reference_mask_is_scored_and_its_differences_shown(user, mode, tmp_path):
    mask = np.zeros((64, 96), np.uint8)
    mask[16:48, 16:48] = 1
    Image.fromarray(mask).save(tmp_path / "mask.png")
    mode.reference.load(tmp_path / "mask.png")
    user.settle()
    assert f"Dice {2 * 24 / (24 + 32):.3f}" in mode.reference.scores.text()
    assert (mode.reference.overlay.labels == 1).sum() == 8 * 32
    user.open(scene())
    assert mode.reference.overlay.labels is None


def test_a_mask_of_another_size_is_refused(user, mode, tmp_path):
    Image.new("L", (10, 20)).save(tmp_path / "mask.png")
    mode.reference.load(tmp_path / "mask.png")
    user.settle()
    assert user.dismiss_error() == "mask.png: the mask is 10×20 pixels, but the image is 96×64"


def test_a_border_is_chosen_only_within_reach():
    labels = np.array([[0, 0, 0, 1], [0, 0, 0, 1]])
    assert choice_at(labels, (2.3, 0), reach=0.3) == (0, 1)
    assert choice_at(labels, (2.1, 0), reach=0.3) == (0,)
    assert choice_at(labels, (3.4, 1), reach=1) == (0, 1)


def test_means_keep_their_colour():
    shown = np.array([[[255, 0, 0], [0, 0, 255]]], np.uint8)
    assert views.mean_shades(np.zeros((1, 2), int), shown).tolist() == [[0.5, 0, 0.5]]
