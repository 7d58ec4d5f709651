from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import camgui
from camgui.lab.scores import dice
from camgui.outline.replay import replay
from camgui.outline.shapes import geometry
from camgui.ui.contour.tools.click import ClickTool
from camgui.ui.contour.tools.hand import BrushTool
from tests.outline.shapes import disc_mask
from tests.ui.contour.conftest import listed, numbers
from tests.ui.user import LEFT, NO_BUTTON, RIGHT, wait_until
from tests.workspace.contour.scenes import ACROSS_LEFT, ACROSS_RIGHT, SHAPE, across, nested

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def ring(x, y, radius, count=40):
    return geometry.Ellipse(x, y, 2 * radius, 2 * radius, 0).curve(count)


def test_a_click_takes_the_previewed_outline_and_can_be_undone(user, mode):
    user.hover((80, 100))
    user.settle()
    preview = mode.preview.outline
    assert not user.workspace.study.structures
    user.click((80, 100))
    outline = user.workspace.outline
    assert (outline.mask == preview.mask).all()
    assert dice(outline.mask, disc_mask((80, 100), 30, SHAPE)) > 0.95
    assert listed(mode) == [("Outline 1", numbers(mode)["Size"])]
    user.push("All measures")
    assert mode.items.details.values["area"].text() == f"{camgui.measure(outline).area:.0f} px²"
    user.press("Ctrl+Z")
    assert listed(mode) == [] and mode.items.details.values["area"].text() == "–"
    user.press("Ctrl+Y")
    assert user.workspace.outline is outline


def test_a_drag_outlines_as_it_goes_and_the_status_bar_teaches_it(user, mode):
    assert "from edge to edge" in mode.hint and "+drag pans" in mode.hint
    user.hold([(50, 100), (80, 100), (110, 100)])
    user.settle()
    preview = mode.preview.outline
    assert not user.workspace.study.structures
    user.release((110, 100))
    user.settle()
    assert (user.workspace.outline.mask == preview.mask).all()


@pytest.mark.parametrize(
    ("start", "how"),
    [
        ((150, 50), {"modifiers": SHIFT}),
        ((150, 50), {"modifiers": CTRL}),
        ((150, 50), {"button": Qt.MouseButton.MiddleButton}),
        ((150, -2), {}),
    ],
)
def test_the_view_still_pans(user, mode, start, how):
    centre = user.window.stage.viewpoint.centre
    user.drag([start, (170, 70)], **how)
    assert user.window.stage.viewpoint.centre != centre and not user.workspace.study.structures


def test_the_outline_and_its_hole_are_painted_where_their_curves_lie(user, mode):
    user.push("Draw")
    user.drag(ring(80, 100, 40))
    user.drag(ring(80, 100, 15), modifiers=CTRL)
    canvas, (hole,) = user.window.stage.canvas, user.workspace.outline.holes
    image = canvas.grab().toImage()
    for point in [*user.workspace.outline.contour[::10], *hole[::10]]:
        shade = image.pixelColor(canvas.to_screen(tuple(point)).toPoint())
        assert shade.hue() == pytest.approx(QColor(mode.editor.colour()).hue(), abs=8)
        assert shade.saturation() > 100


def test_right_click_ctrl_and_the_remove_button_all_exclude(user, mode):
    user.drag(ACROSS_LEFT)
    user.click((102, 100), modifiers=CTRL)
    user.click((80, 78), RIGHT)
    user.push("Remove")
    assert "remove from Outline 1" in mode.hint
    user.click((58, 100))
    mask = user.workspace.outline.mask
    assert mask[100, 80] and not (mask[100, 102] or mask[78, 80] or mask[100, 58])


def test_a_drag_on_the_border_moves_it_unless_a_new_outline_is_awaited(user, mode):
    user.click((80, 100))
    user.drag([(110, 100), (118, 100), (130, 100)])
    pulled = user.workspace.outline
    assert pulled.contour[:, 0].max() == pytest.approx(130, abs=1)
    user.press("N")
    user.drag([(130, 100), (250, 100)])
    assert user.workspace.study.outline(1, 0) is pulled and len(listed(mode)) == 2


def test_shift_and_a_drag_add_a_part(user, mode):
    user.drag(ACROSS_LEFT)
    user.drag(ACROSS_RIGHT, modifiers=SHIFT)
    assert len(listed(mode)) == 1 and len(user.workspace.outline.parts) == 2


def test_a_second_drag_from_the_border_refines_live_and_one_along_starts_again(user, mode):
    user.drag(ACROSS_LEFT)
    first = user.workspace.outline
    top = tuple(first.contour[first.contour[:, 1].argmin()])
    user.hold([top, (80, 78), (80, 85)])
    user.settle()
    assert mode.preview.replaces is None  # it may yet be a pull of the border
    user.mouse(QEvent.Type.MouseMove, (80, 124), NO_BUTTON, LEFT)
    user.settle()
    assert user.workspace.outline is first and mode.preview.replaces == user.workspace.structure_id
    assert mode.preview.outline.crossing and mode.preview.outline.bounds[3] < first.bounds[3] - 1
    user.release((80, 124))
    user.settle()
    refined = user.workspace.outline
    assert refined.across == first.across and len(mode.shaping.ends()) == 4
    user.drag([(50, 100), (70, 100), (108, 102)])
    assert len(listed(mode)) == 1 and user.workspace.outline.crossing is None
    assert np.allclose(user.workspace.outline.across, [(50, 100), (108, 102)])


def test_the_end_of_a_drag_is_a_handle_that_traces_again(user, mode):
    user.drag(ACROSS_LEFT)
    user.drag([(80, 70), (80, 130)])
    user.drag([(110, 100), (105, 100), (102, 100)])
    outline = user.workspace.outline
    assert np.allclose(outline.ends, [(50, 100), (102, 100), (80, 70), (80, 130)])
    assert outline.bounds[2] < 106 and mode.exam.card.answer.making == "By the neural network"


def test_a_doubtful_outline_suggests_a_second_drag(user, mode):
    user.drag(ACROSS_LEFT)
    doubted = replace(user.workspace.outline, doubtful=True)
    user.workspace.edit("Test", lambda study: study.with_outlines(1, {0: doubted}))
    user.settle()
    assert "across its width" in mode.exam.prompt.text()


def test_backspace_deletes_and_hints_name_cmd_on_a_mac(user, mode, monkeypatch):
    user.drag(ACROSS_LEFT)
    user.press("Backspace")
    assert not listed(mode)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        hints = [kind(mode.tool.kit).hint() for kind in (ClickTool, BrushTool)]
    assert all("Cmd" in hint and "Ctrl" not in hint for hint in hints)


def test_a_key_and_two_buttons_step_through_the_sizes(user, mode):
    user.open(nested())
    user.push("Roundness")
    user.drag(across((150, 100), 18))
    first = user.workspace.outline
    user.push("Larger")
    larger = user.workspace.outline
    assert larger.area() > first.area() and mode.toolbox.size_marks.text().count("●") == 1
    user.push("Smaller")
    assert user.workspace.outline is first
    user.press("T")
    assert user.workspace.outline is larger


def test_the_brush_adds_and_erases_and_the_brackets_size_it(user, mode):
    user.click((80, 100))
    user.push("Brush")
    user.press("]")
    assert mode.toolbox.brush_size.value() == 16
    user.drag([(100, 100), (120, 100), (140, 100)])
    user.drag([(80, 60), (80, 70), (80, 80)], modifiers=CTRL)
    mask = user.workspace.outline.mask
    assert mask[100, 100:141].all() and not mask[70:81, 80].any()


def test_a_drawn_point_can_be_dragged_afterwards(user, mode):
    user.push("Draw")
    for point in [*ring(80, 100, 40, 6), (120, 100)]:
        user.click(point)
    assert user.workspace.outline.area() == pytest.approx(np.pi * 1600, rel=0.05)
    user.drag([(120, 100), (126, 100), (135, 100)])
    assert len(listed(mode)) == 1
    assert user.workspace.outline.contour[:, 0].max() == pytest.approx(135, abs=0.5)


def test_the_points_tool_reshapes_and_moves_a_traced_outline(user, mode):
    user.drag(ACROSS_LEFT)
    user.push("Points")
    user.window.stage.canvas.grab()
    user.settle()
    top = min(mode.shaping.handles(), key=lambda point: point[1])
    user.drag([top, np.add(top, (0, -15))])
    reshaped = user.workspace.outline.contour
    assert reshaped[:, 1].min() == pytest.approx(top[1] - 15, abs=0.7)
    user.drag([(80, 100), (100, 110)])
    moved = user.workspace.outline.contour
    assert moved.min(axis=0) - reshaped.min(axis=0) == pytest.approx((20, 10), abs=0.5)


@pytest.mark.parametrize("key", ["C", "V", "B", "P", "M"])
@pytest.mark.parametrize("start", [(110, 100), (90, 100)])
def test_escape_breaks_off_any_drag(user, mode, key, start):
    user.click((80, 100))
    before = user.workspace.study
    user.press(key)
    user.hold([start, (130, 120), (140, 60)])
    user.settle()
    user.window.stage.canvas.grab()
    user.press("Escape")
    user.release((140, 90))
    user.settle()
    assert user.workspace.study is before and not mode.preview.replaces


def type_name(user, text):
    user.press("F2")
    field = user.window.focusWidget()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    user.settle()


def test_outlines_are_selected_named_coloured_and_deleted(user, mode):
    user.click((80, 100))
    user.push("New")
    user.click((220, 100))
    user.click(user.workspace.study.outline(1, 0).contour[0])
    type_name(user, "<b>a cyst")
    user.choose("Pink")
    first = user.workspace.structure
    assert (first.id, first.name, first.colour) == (1, "<b>a cyst", "#cc79a7")
    user.press("Delete")
    assert [name for name, _ in listed(mode)] == ["Outline 2"]


def test_the_names_but_not_the_exam_are_offered_again_in_the_next_run(user, mode, new_user):
    user.choose("Lesion")
    user.drag(ACROSS_LEFT)
    type_name(user, "Left lobe")
    user.window.close()
    user = new_user()
    user.open(nested(), "Contour")
    user.drag(across((150, 100), 60))
    assert user.workspace.structure.name == "Outline 1"
    user.press("F2")
    offers = user.window.focusWidget().completer().popup()
    wait_until(offers.isVisible, 5)
    QTest.keyClick(offers, Qt.Key.Key_Down)
    QTest.keyClick(offers, Qt.Key.Key_Return)
    user.settle()
    assert user.workspace.structure.name == "Left lobe"


def test_the_method_is_one_click_away_and_the_card_says_how_an_outline_was_made(user, mode):
    user.drag(ACROSS_RIGHT)
    assert "neural network" in mode.method.methods["guided"].toolTip()
    assert mode.exam.card.answer.making == "By the neural network"
    user.push("Roundness")
    user.click((240, 100), RIGHT)
    assert mode.exam.card.answer.making == "By roundness, corrected"


def test_replay_shows_the_stages_that_roundness_took(user, mode):
    user.open("Simulated scan")
    user.push("Roundness")
    user.press("S")
    outline, pixels = user.workspace.outline, user.workspace.current.pixels
    assert pixels[outline.mask].mean() < np.median(pixels[pixels > 0])
    user.push("Replay")
    wait_until(lambda: mode.replay.stage and len(mode.replay.stage.pieces) > 1)
    stage = mode.replay.stage
    true = replay(user.workspace.jigsaw, outline)[len(stage.pieces) - 1]
    assert (stage.pieces == true.pieces).all() and stage.roundness == true.roundness
    assert (mode.replay.overlay.labels == true.labels).all() and not mode.replay.prompt
    user.press("N")
    assert mode.replay.overlay.labels is None


def test_replay_says_when_it_is_not_of_the_outline_on_screen(user, mode):
    user.drag(ACROSS_LEFT)
    before = user.workspace.study
    user.push("Replay")
    assert "uses no pieces" in mode.exam.prompt.text() and user.workspace.study is before


def test_the_key_steps_a_preview_too_and_the_click_takes_what_is_shown(user, mode):
    user.open(nested())
    user.push("Roundness")
    user.hover((150, 100))
    user.settle()
    first = mode.preview.outline
    user.press("T")
    chosen = mode.preview.outline
    assert dice(chosen.mask, first.mask) < 0.85 and not user.workspace.study.structures
    user.click((150, 100))
    assert user.workspace.outline is chosen
