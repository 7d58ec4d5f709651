"""What `window.py` does to the window, each in a process of its own. Prints figures as JSON."""

import json
import math
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication

import camgui
from camgui.io.read.formats import read_scan
from camgui.ui import app
from tests.benchmarks.timing import median_ms
from tests.ui.user import LEFT, NO_BUTTON, User, pause, wait_until

MOVE = QEvent.Type.MouseMove


class Pulse:
    """The longest wait between ticks of a 1 ms timer: how long an input event could have waited."""

    def __init__(self):
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=self._tick)

    def __enter__(self):
        self.longest, self._last = 0.0, time.perf_counter()
        self._timer.start()
        return self

    def __exit__(self, *_):
        self._timer.stop()

    def _tick(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, 1000 * (now - self._last)), now


def compiled(user):
    wait_until(lambda: not user.window.kernels.pending, 600)


def first(user, path, started):
    workspace, found = user.workspace, {}
    with Pulse() as pulse:
        user.window.opener.open(Path(path))
        wait_until(lambda: workspace.scan)
        user.click((400, 270), settle=False)
        wait_until(lambda: workspace.study.structures, 600)
        found["outline"] = time.time() - float(started)
        wait_until(lambda: workspace.jigsaw, 600)
        found["jigsaw"] = time.time() - float(started)
    compiled(user)
    return found | {"stall": pulse.longest}


def stalls(user, path):
    """Each activity is 50 events at 60 a second, with the jigsaw on show."""
    window, found, complete = user.window, {}, []

    def measure(activity, event, count=50):
        with Pulse() as pulse:
            for index in range(count):
                event(index)
                pause(16)
            user.settle()
        found[activity] = pulse.longest

    def read_loop():
        scan = read_scan(path)
        return replace(scan, frame_times=tuple(index / 30 for index in range(len(scan))))

    def note_frame():
        complete.append(user.workspace.jigsaw is not None)

    def sweep(slider):
        span = slider.maximum() - slider.minimum()
        return lambda index: slider.setValue(slider.minimum() + span * index // 49)

    compiled(user)
    user.open("Polygons")  # the libraries load once; the first-ever start counts that
    user.open("Simulated scan")
    user.click((385, 215))
    window.layers.pieces.action.setChecked(True)
    measure("opening and segmenting", lambda _: window.opener.open_scan(read_loop), 1)
    height, width = user.workspace.scan.shape

    def point(index):
        return width * (0.5 + 0.2 * math.cos(index / 8)), height * (0.5 + 0.2 * math.sin(index / 8))

    def trace(index):
        user.hover(point(index))
        if index % 10 == 0:
            user.click(point(index), settle=False)

    measure("zooming", lambda index: user.wheel(point(0), 0.5 if index < 25 else -0.5))
    measure("hovering and clicking", trace)
    user.press("N")
    user.hold([point(0)])
    measure("dragging across", lambda index: user.mouse(MOVE, point(index / 2), NO_BUTTON, LEFT))
    user.release(point(25))
    user.settle()
    user.workspace.frame_changed.connect(note_frame)
    start, played = time.perf_counter(), []

    def play(index):
        window.playback.play.setChecked(index < 179)
        played[:] = [time.perf_counter() - start]

    measure("playing the loop", play, 180)
    rate, scan = sum(complete) / played[0], user.workspace.scan
    frames = [scan.frame(index) for index in range(min(len(scan), 10))]
    possible = 1000 / median_ms({"segment": camgui.segment}, frames)["segment"]
    measure("dragging the frame slider", sweep(window.playback.slider))
    window.modes.choose("Jigsaw")
    user.settle()
    measure("dragging the Regions slider", sweep(window.modes.current.regions.slider.slider))
    measure(
        "dragging the jigsaw's t_c slider", sweep(window.modes.current.regions.threshold.slider)
    )
    window.modes.choose("Corners")
    user.settle()
    measure("dragging the t_c slider", sweep(window.modes.current.corner_layer.threshold.slider))
    window.modes.current.corner_layer.reset.trigger()
    window.modes.choose("Contour")
    window.layers.show_only({"pieces", "outlines", "corners"})
    user.settle()
    measure("playing with all three layers", play, 180)
    window.layers.show_only({"outlines"})
    window.split.show(Path(path))
    user.settle()

    def change_sides(index):
        if index % 10 == 0:
            user.drag_on_other_side(
                [point(index), point(index + 12), point(index + 25)], settle=False
            )

    measure("outlining on each side of the split view in turn", change_sides)
    return {"stalls": found, "rate": rate, "possible": possible}


def memory(user, stills, loop):
    def megabytes():
        return (
            int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
        )

    compiled(user)
    user.window.stage.formation.usual_seconds = 0
    images, frames = [], []
    for count, path in enumerate(sorted(Path(stills).iterdir()), 1):
        user.open(path)
        user.click((400, 270))
        if count in (50, 100, 200):
            images.append(megabytes())
    user.open(Path(loop))
    for count in range(1, 501):
        user.press("Right")
        if count in (100, 250, 500):
            frames.append(megabytes())
    return {"50 / 100 / 200 images, each outlined": images, "100 / 250 / 500 frames": frames}


def main(name, *arguments):
    application = QApplication([])
    user = User(app.start(application))
    user.window.stage.formation.usual_seconds = 1
    user.window.modes.choose("Contour")
    print(json.dumps(globals()[name](user, *arguments)))
    user.window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
