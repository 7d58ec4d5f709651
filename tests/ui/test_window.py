import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QTextBrowser, QWidget

import camgui
from camgui.io.scan import LostFrame
from camgui.samples.catalogue import SAMPLES
from camgui.ui import crashes
from camgui.ui.shell.help import entries
from tests.ui.user import LEFT, NO_KEYS, wait_until
from tests.workspace.helpers import Held, add_caliper, loop, noise, revise


@pytest.fixture
def picture(tmp_path):
    path = tmp_path / "&lt;b&gt;Ünï & co.png"
    Image.fromarray(noise()).save(path)
    return path


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_each_sample_opens_in_its_mode_and_fits_1280_by_720(user, sample):
    user.push(sample.name)
    assert user.window.modes.current.title == sample.mode
    assert user.workspace.jigsaw.count > 1
    assert user.workspace.study.exam == sample.exam
    assert user.window.status.hint.text()
    assert user.window.size().toTuple() == (1280, 720)
    panel = next(area for area in user.window.findChildren(QScrollArea) if area.isVisible())
    assert not panel.horizontalScrollBar().isVisible()


@pytest.mark.filterwarnings("ignore:Function. .QDragEnterEvent")  # its successor is too new
def test_a_dropped_file_opens_and_joins_the_recent_files(new_user, picture):
    user, dropped = new_user(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(picture)])
    place, details = QPointF(50, 200), (Qt.DropAction.CopyAction, dropped, LEFT, NO_KEYS)
    QApplication.sendEvent(user.window, QDragEnterEvent(place.toPoint(), *details))
    QApplication.sendEvent(user.window, QDropEvent(place, *details))
    user.settle()
    assert user.workspace.scan.path == picture
    user.press("Ctrl+Q", settle=False)
    again = new_user()
    again.push(picture.name)
    assert again.workspace.scan.path == picture


def test_an_unreadable_file_is_named_and_the_scan_stays(user, picture, tmp_path):
    user.open(picture)
    (tmp_path / "notes.png").write_text("not a picture")
    user.open(tmp_path / "notes.png")
    assert user.dismiss_error().startswith("notes.png: not a")
    assert user.workspace.scan.path == picture


def test_the_jigsaw_forms_on_screen_without_holding_back_the_result(user):
    formation, cells = user.window.stage.formation, []
    formation.usual_seconds = 600
    user.window.opener.open_scan(SAMPLES[1].make)
    wait_until(lambda: user.workspace.jigsaw)
    assert user.window.stage.borders.grid is formation.steps[0].grid
    while formation.active:
        cells.append(formation.shown.cell)
        formation.advance()
    assert cells == sorted(cells, reverse=True)
    assert cells[0] > cells[-1]


def test_quitting_waits_for_the_edit_under_way(user):
    user.open(noise())
    revise(user.workspace, "Outline", held := Held(camgui.outline_of(noise() > 9)))
    user.press("Ctrl+Q", settle=False)
    held.go.set()
    wait_until(user.window.isHidden)
    assert user.workspace.outline


def test_hidden_details_keep_names_off_the_title_errors_and_recent_files(user, picture):
    user.open(picture)
    assert picture.name in user.window.windowTitle()
    user.press("Ctrl+Shift+H")
    assert (user.window.windowTitle(), user.window.welcome.recent) == ("camgui", [])
    user.open(shutil.copy(picture, picture.with_name("Doe.png")))
    user.open(picture.with_name("Roe.png"))
    assert "Roe" not in user.dismiss_error()
    user.press("Ctrl+Shift+H")
    assert [card.accessibleName() for card in user.window.welcome.recent] == [picture.name]


def test_the_undo_and_redo_keys_work(user):
    user.open(noise())
    user.workspace.edit("Caliper", add_caliper)
    user.press("Ctrl+Z")
    assert not user.workspace.study.calipers
    user.press("Ctrl+Y")
    assert len(user.workspace.study.calipers) == 1


def test_a_read_only_scan_refuses_edits_and_says_why(user):
    user.open(noise())
    user.workspace.set_read_only("It is open in another window.")
    user.workspace.edit("Caliper", add_caliper)
    assert not user.workspace.study.calipers
    assert user.window.stage.banner.isVisible()
    assert user.window.status.message.text() == "It is open in another window."


def test_a_guard_keeps_the_scan_and_the_window_open(user):
    user.open(noise())
    user.workspace.guards.append(lambda: False)
    user.open(loop())
    user.press("Ctrl+Q")
    assert len(user.workspace.scan) == 1
    assert user.window.isVisible()


def test_keys_and_slider_change_the_frame_and_its_jigsaw(user):
    user.open(loop())
    for keys, frame in (("Left", 0), ("Right", 1), ("End", 5), ("Right", 5), ("Left", 4)):
        user.press(keys)
        assert user.workspace.frame == user.window.playback.slider.value() == frame
        assert np.array_equal(user.workspace.jigsaw.pixels, noise(frame))
    user.window.playback.slider.setValue(2)
    user.settle()
    assert user.window.playback.caption.text() == "Frame 3 of 6"


def test_a_lost_frame_is_named_and_stops_no_loop(user):
    def decode(index):
        if index in (0, 2):
            raise LostFrame(f"frame {index + 1} is damaged")
        return noise(index)

    user.open(replace(loop(4), decode=decode, notices=("It is cut short.",)))
    assert user.window.stage.banner.text() == "It is cut short.\nFrame 1 is damaged."
    user.press("Space", settle=False)
    wait_until(lambda: user.workspace.frame == 3)
    assert user.window.stage.banner.text() == "It is cut short."
    assert user.dismiss_error() is None


def test_the_status_bar_reads_the_pixel_under_the_pointer(user):
    user.open(loop())
    user.hover((50.4, 9.6))
    user.press("Right")
    assert user.window.status.pixel.text() == f"50, 10:  {noise(1)[10, 50]}"


def test_playback_follows_uneven_frame_times(user, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("camgui.ui.shell.playback.perf_counter", lambda: now[0])
    user.open(loop(4, times=[0, 0.01, 0.05, 0.06]))
    user.press("Space")
    for now[0], frame in ((0.045, 1), (0.055, 2), (0.079, 3), (0.085, 0)):
        wait_until(lambda frame=frame: user.workspace.frame == frame, 10)
    user.press("Right")
    assert not user.window.playback.play.isChecked()


def test_a_loop_too_fast_for_the_engine_drops_frames_but_never_their_jigsaws(user):
    user.open(loop(300, times=np.arange(300) / 5000), "Jigsaw")
    complete = []
    user.workspace.frame_changed.connect(lambda: complete.append(user.workspace.jigsaw is not None))
    user.press("Space", settle=False)
    wait_until(lambda: len(complete) > 10)
    assert all(complete)


def test_the_layout_and_mode_are_remembered(new_user):
    user = new_user()
    user.open(noise())
    user.press("Ctrl+2")
    user.window.splitter.moveSplitter(700, 1)
    sizes = user.window.splitter.sizes()
    user.window.close()
    again = new_user()
    again.open(noise())
    assert (again.window.modes.current.title, again.window.splitter.sizes()) == ("Jigsaw", sizes)


def test_each_mode_keeps_its_own_choice_of_layers(user):
    layers = user.window.layers
    user.open(noise(), "Contour")
    assert layers.shown == {"outlines"}
    user.push("Show the pieces")
    user.press("O")
    assert user.window.stage.borders.grid is user.workspace.jigsaw.labels
    user.press("Ctrl+3")
    assert (layers.shown, user.window.stage.borders.grid) == ({"corners", "outlines"}, None)
    user.press("Ctrl+1")
    assert layers.shown == {"pieces"}


def test_a_still_has_no_loop_commands(user):
    user.open(noise())
    offered = [entry.text() for entry in user.window.menus.go.actions() if entry.isVisible()]
    assert not any("frame" in text or "loop" in text for text in offered)


def test_the_window_fits_a_small_laptop_at_150_percent(user):
    for mode in user.window.modes.all:
        user.open(loop(), mode)
        least = user.window.minimumSizeHint()
        assert (least.width() <= 910, least.height() <= 460) == (True, True), mode


def test_on_macos_hints_name_cmd_and_backspace_deletes(new_user, monkeypatch):
    monkeypatch.setattr("camgui.ui.widgets.sys", SimpleNamespace(platform="darwin"))
    user = new_user()
    user.open(noise(), "Contour")
    user.workspace.edit("Caliper", add_caliper)
    user.workspace.select(user.workspace.study.calipers[0].id)
    user.settle()
    user.press("Backspace")
    assert not user.workspace.study.calipers
    parts = [*user.window.findChildren(QWidget), *user.window.findChildren(QAction)]
    hints = [part.toolTip() for part in parts] + [user.window.status.hint.text()]
    assert [hint for hint in hints if "Ctrl" in hint] == []
    assert "Cmd+Z" in user.window.menus.undo.toolTip()


def test_every_entry_has_a_tooltip_and_no_shortcut_is_taken_twice(window):
    own = [mode.menu for mode in window.modes.all.values()]
    shared = [menu for menu in window.menus.all if menu not in own]
    for mode_menu in own:
        live = [entry for menu in (*shared, mode_menu) for entry in entries(menu)]
        keys = [key.toString() for entry in live for key in entry.shortcuts()]
        assert sorted(keys) == sorted(set(keys))
        assert [e.text() for e in live if e.toolTip() == e.text().replace("&", "")] == []


def test_help_lists_the_shortcuts_of_every_mode(user):
    user.press("F1")
    text = user.window.findChild(QTextBrowser).toPlainText()
    assert all(word in text for word in ("Ctrl+Q", "Brush", "Strength", "Wheel"))


def test_an_unexpected_error_is_logged_without_names(user):
    user.open(noise())
    user.workspace.edit("Caliper", add_caliper)
    try:
        try:
            raise OSError(2, "No such file", "/scans/Jane Doe.dcm")
        except OSError as error:
            raise KeyError("Doe^Jane") from error
    except KeyError as error:
        crashes.report(user.window, error)
    assert "unexpected" in user.dismiss_error()
    log = crashes.log_path().read_text("utf-8")
    assert all(word in log for word in ("KeyError", "FileNotFoundError", "test_an_unexpected"))
    assert "Doe" not in log
    assert "/" not in log
    assert user.workspace.study.calipers
