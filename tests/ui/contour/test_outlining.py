import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import camgui
from camgui.io.scan import Scan
from camgui.lab.scores import dice
from camgui.outline.shapes import geometry
from tests.outline.shapes import disc_mask
from tests.ui.contour.conftest import SHAPE, listed, two_discs
from tests.ui.user import LEFT, NO_BUTTON, RIGHT, pause, wait_until

CTRL = Qt.KeyboardModifier.ControlModifier


def test_a_click_takes_the_previewed_outline_and_can_be_undone(user, mode):
    user.press("C")
    user.hover((80, 100))
    user.settle()
    preview = mode.tool.preview
    assert not user.workspace.study.structures
    user.click((80, 100))
    outline = mode.editor.workspace.outline
    assert (outline.mask == preview.mask).all()
    assert dice(outline.mask, disc_mask((80, 100), 30, SHAPE)) > 0.95
    area = f"{camgui.measure(outline).area:.0f} px²"
    assert listed(mode) == [("Outline 1", area)] and mode.details.values["area"].text() == area
    user.press("Ctrl+Z")
    assert listed(mode) == [] and mode.details.values["area"].text() == "–"
    user.press("Ctrl+Y")
    assert mode.editor.workspace.outline is outline


def test_the_outline_is_painted_where_its_contour_lies(user, mode):
    user.click((80, 100))
    contour, canvas = mode.editor.workspace.outline.contour, user.window.stage.canvas
    image = canvas.grab().toImage()
    for point in contour[contour[:, 1] > 90][::10]:
        shade = image.pixelColor(canvas.to_screen(tuple(point)).toPoint())
        assert shade.hue() == pytest.approx(QColor(mode.editor.colour).hue(), abs=8)
        assert shade.saturation() > 100


def test_quick_clicks_before_the_jigsaw_is_ready_all_count_in_order(user, mode):
    scan = Scan.from_arrays([two_discs(seed=1)])
    user.window.opener.open_scan(lambda: scan)
    wait_until(lambda: user.workspace.scan is scan)
    user.click((80, 100), settle=False)
    user.click((95, 100), RIGHT, settle=False)
    user.click((130, 100), settle=False)
    user.press("N", settle=False)
    user.click((220, 100))
    first, second = (outline for _, outline in user.workspace.study.outlines_on(0))
    assert np.allclose(first.include, [(80, 100), (130, 100)])
    assert first.mask[100, 130] and not first.mask[100, 95]
    assert np.allclose(second.include, [(220, 100)]) and user.workspace.undo_stack.count() == 4


def test_a_click_just_before_another_image_opens_stays_with_its_own_image(user, mode):
    left_behind = []
    user.workspace.scan_closing.connect(lambda: left_behind.append(user.workspace.study))
    user.click((80, 100), settle=False)
    user.open(two_discs(seed=1))
    assert len(left_behind[0].structures) == 1 and listed(mode) == []


def test_the_remove_button_and_ctrl_both_exclude(user, mode):
    user.click((80, 100))
    user.click((95, 100), modifiers=CTRL)
    user.push("− Remove")
    assert "remove from Outline 1" in mode.hint
    user.click((65, 100))
    mask = mode.editor.workspace.outline.mask
    assert mask[100, 80] and not mask[100, 95] and not mask[100, 65]


def test_a_drag_on_the_border_moves_it_and_elsewhere_pans(user, mode):
    user.click((80, 100))
    user.drag([(110, 100), (118, 100), (130, 100)])
    dragged = mode.editor.workspace.outline
    assert dragged.contour[:, 0].max() == pytest.approx(130, abs=1)
    centre = user.window.stage.viewpoint.centre
    user.drag([(160, 30), (170, 40)])
    assert mode.editor.workspace.outline is dragged and user.window.stage.viewpoint.centre != centre


def test_the_brush_adds_and_erases_and_outlasts_a_click(user, mode):
    user.click((80, 100))
    user.push("Brush")
    user.drag([(100, 100), (120, 100), (140, 100)])
    user.drag([(80, 60), (80, 70), (80, 80)], modifiers=CTRL)
    user.press("C")
    user.click((70, 110))
    mask = mode.editor.workspace.outline.mask
    assert mask[100, 100:141].all() and not mask[70:81, 80].any()


def test_drawing_by_points_and_freehand_replaces_only_what_it_is_drawn_over(user, mode):
    user.push("Draw")
    ring = geometry.Ellipse(80, 100, 80, 80, 0)
    for point in [*ring.curve(6), ring.curve(6)[0]]:
        user.click(point)
    assert camgui.measure(mode.editor.workspace.outline).area == pytest.approx(
        np.pi * 1600, rel=0.05
    )
    user.drag(ring._replace(major=40).curve(40))
    assert len(listed(mode)) == 1 and mode.editor.workspace.outline.method == "drawn"
    assert camgui.measure(mode.editor.workspace.outline).area == pytest.approx(
        np.pi * 800, rel=0.05
    )
    user.drag(ring._replace(x=220).curve(40))
    assert len(listed(mode)) == 2


@pytest.mark.parametrize("key", ["C", "B", "P", "M"])
def test_escape_breaks_off_any_drag(user, mode, key):
    user.click((80, 100))
    before = user.workspace.study
    user.press(key)
    user.mouse(QEvent.Type.MouseButtonPress, (110, 100), LEFT, LEFT)
    user.mouse(QEvent.Type.MouseMove, (130, 120), NO_BUTTON, LEFT)
    user.window.stage.canvas.grab()
    user.press("Escape")
    user.mouse(QEvent.Type.MouseMove, (140, 90), NO_BUTTON, LEFT)
    user.mouse(QEvent.Type.MouseButtonRelease, (140, 90), LEFT, NO_BUTTON)
    user.settle()
    assert user.workspace.study is before


def test_outlines_are_selected_named_coloured_and_deleted(user, mode):
    user.click((80, 100))
    user.push("New")
    user.click((220, 100))
    user.click((50, 100))  # the first one's border
    user.press("F2")
    QTest.keyClicks(user.window.focusWidget(), "<b>a cyst")
    QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    user.settle()
    user.choose("Pink")
    first = user.workspace.study.structures[0]
    assert (first.name, first.colour) == (
        "<b>a cyst",
        "#cc79a7",
    ) and mode.editor.workspace.structure is first
    user.press("Delete")
    assert [name for name, _ in listed(mode)] == ["Outline 2"]


def test_changing_the_method_traces_again_and_undo_changes_it_back(user, mode):
    user.click((80, 100))
    user.push("Roundness")
    assert mode.editor.workspace.outline.method == "roundness"
    user.press("Ctrl+Z")
    assert mode.editor.workspace.outline.method == "guided" and mode.methods["guided"].isChecked()


def test_the_automatic_start_finds_a_lesion_whose_pieces_replay(user, mode):
    user.open("Simulated scan")
    user.push("Automatic start")
    pixels = user.workspace.current.pixels
    assert pixels[mode.editor.workspace.outline.mask].mean() < np.median(pixels[pixels > 0])
    user.push("Replay")
    pause(20)
    assert mode.replay.overlay.labels is user.workspace.jigsaw.labels
    user.press("N")
    assert mode.replay.overlay.labels is None


def test_a_read_only_scan_takes_no_edit(user, mode):
    user.workspace.set_read_only("Open in another window.")
    user.click((80, 100))
    assert listed(mode) == [] and not mode.editor.workspace.pending
