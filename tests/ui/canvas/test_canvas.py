import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from camgui.io.scan import Scan
from camgui.study.calibration import Scale
from camgui.ui.canvas.pieces import BordersOverlay
from camgui.ui.canvas.tool import Tool
from camgui.workspace.picture import Picture
from tests.ui.user import RIGHT


class Recorder(Tool):
    def __init__(self):
        self.events = []
        self.drags = False

    def click(self, point, button, modifiers):
        self.events.append(point)

    def start_drag(self, point, modifiers):
        return self.drags

    def end_drag(self, point):
        self.events.append("ended")

    def cancel_drag(self):
        self.events.append("cancelled")


@pytest.fixture
def tool(window):
    recorder = Recorder()
    window.stage.canvas.set_tool(recorder)
    return recorder


def numbered(height=12, width=20):
    return np.arange(height * width, dtype=np.uint8).reshape(height, width)


def seen_at(canvas, point):
    return canvas.viewport().grab().toImage().pixelColor(canvas.to_screen(point).toPoint())


def test_a_click_lands_on_the_pixel_that_is_drawn_under_it(user, tool):
    pixels, canvas = numbered(), user.window.stage.canvas
    user.open(pixels)
    for notches in (0, 2):
        user.wheel((9, 6), notches)
        for point in [(9.45, 5.55), (9.55, 5.45), (7, 4), (11.6, 7.4)]:
            QTest.mouseClick(
                canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.to_screen(point).toPoint()
            )
            x, y = np.round(tool.events[-1]).astype(int)
            assert (x, y) == tuple(np.round(point))
            assert seen_at(canvas, point).red() == pixels[y, x]


def test_a_click_beside_the_image_does_nothing(user, tool):
    user.open(numbered(12, 12))
    user.click((-1, 5))
    assert not tool.events


def test_the_wheel_zooms_at_the_pointer_and_a_drag_pans(user, tool):
    canvas = user.window.stage.canvas
    user.open(np.zeros((200, 300), np.uint8))
    before, scale = canvas.to_screen((60, 150)), canvas.scale_on_screen
    user.wheel((60, 150), 3)
    assert canvas.scale_on_screen > 1.5 * scale
    assert (canvas.to_screen((60, 150)) - before).manhattanLength() < 0.01
    target = canvas.to_screen((80, 140))
    user.drag([(60, 150), (80, 140)])
    assert (canvas.to_screen((60, 150)) - target).manhattanLength() < 0.01
    assert not tool.events
    user.press("Ctrl+0")
    assert canvas.scale_on_screen == scale


def test_a_change_of_frame_breaks_off_a_drag(user, tool):
    user.open(Scan.from_arrays([numbered(), numbered()]))
    tool.drags = True
    user.hold([(2, 2), (8, 8)])
    user.press("Right")
    user.release((8, 8))
    assert tool.events == ["cancelled"]


def test_tall_pixels_are_drawn_tall(user):
    user.open(Scan.from_arrays([numbered()], scale=Scale(aspect=2.0)))
    step = user.window.stage.canvas.to_screen((1, 1)) - user.window.stage.canvas.to_screen((0, 0))
    assert step.y() == pytest.approx(2 * step.x())


def test_a_right_drag_changes_the_display_alone(user):
    canvas = user.window.stage.canvas
    user.open(numbered())
    user.drag([(10, 9), (10, 7)], RIGHT)
    assert seen_at(canvas, (0, 5)).red() > 120
    assert user.workspace.current.pixels[5, 0] == 100
    user.choose("Reset brightness and contrast")
    assert seen_at(canvas, (0, 5)).red() == 100


def test_sixteen_bit_and_colour_images_are_shown_as_they_are(user):
    user.open(np.repeat([[1000, 1100, 1200]], 3, axis=0).astype(np.uint16))
    assert [seen_at(user.window.stage.canvas, (x, 1)).red() for x in range(3)] == [0, 128, 255]
    user.open(np.full((3, 5, 3), (200, 30, 90), np.uint8))
    assert seen_at(user.window.stage.canvas, (1, 1)).name() == "#c81e5a"


def test_overlays_hide_while_the_key_is_held(user):
    def coloured():
        return any(seen_at(canvas, (x, 20)).saturation() for x in np.arange(19, 20, 0.03))

    canvas = user.window.stage.canvas
    user.open(np.repeat([np.repeat([50, 200], 20)], 40, axis=0).astype(np.uint8), "Jigsaw")
    assert coloured()
    QTest.keyPress(user.window, Qt.Key.Key_H)
    assert not coloured()
    QTest.keyRelease(user.window.focusWidget(), Qt.Key.Key_H)
    assert coloured()


def test_an_enlarged_scan_is_smooth_unless_its_pieces_are_shown(user):
    def shades():
        return {seen_at(user.window.stage.canvas, (x, 20)).red() for x in np.arange(10, 11, 0.1)}

    user.open(np.tile(np.arange(100, 140, dtype=np.uint8) * 12, (40, 1)), "Contour")
    assert len(shades()) > 5
    user.open(np.tile(np.arange(100, 140, dtype=np.uint8) * 12, (40, 1)), "Jigsaw")
    user.press("J")
    assert len(shades()) == 2


@pytest.mark.parametrize("ground", [0, 128, 255])
def test_a_border_stands_out_from_any_background(ground):
    overlay = BordersOverlay()
    overlay.set_labels(np.repeat([[0, 1]], 50, axis=1).repeat(9, axis=0))
    across = overlay.colours(np.arange(9), np.arange(100))[4]
    green = (across >> 8 & 255) + ground * (1 - (across >> 24) / 255)
    assert np.abs(green - ground).max() > 90
    assert np.count_nonzero(across) == 3


def test_the_pyramid_averages_and_keeps_an_odd_edge():
    pixels = np.random.default_rng(0).integers(0, 256, (3, 801), np.uint8)
    half = Picture.of(pixels).levels[1]
    assert half.shape == (2, 401)
    assert abs(half[0, 7] - pixels[:2, 14:16].mean()) <= 0.5
    assert half[1, 400] == pixels[2, 800]
