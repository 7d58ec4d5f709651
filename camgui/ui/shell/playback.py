"""The frame slider under the image, and playback at the file's own frame times."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSlider, QToolButton, QWidget

from camgui.ui import theme
from camgui.ui.widgets import action, label
from camgui.workspace.frames import Frame
from camgui.workspace.workspace import Workspace

_UNTIMED_FRAME = 0.1  # seconds a frame, for a file that does not say
_LANES = "playback", "playback too"  # jobs that prepare two frames at once


class Playback(QWidget):
    def __init__(self, workspace: Workspace, menu: QMenu, shows_jigsaw: Callable[[], bool]) -> None:
        super().__init__()
        self._shows_jigsaw = shows_jigsaw
        self._workspace = workspace
        self._starts = np.zeros(2)  # each frame's start in seconds, then the loop's end
        self._began = 0.0
        self._ticks = self._tick_shown = 0
        # Each is asked at every frame for any work, for another thread, that the frame waits for.
        self.prepare: list[Callable[[], Callable[[Frame], object] | None]] = []
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

        tip = "Play or pause the loop"
        self.play = action(menu, "Play loop", tip, self._play, "Space", checked=False, icon="play")
        self.back = action(
            menu, "Previous frame", "Go back a frame", lambda: self.step(-1), "Left", icon="back"
        )
        self.forward = action(
            menu, "Next frame", "Go on a frame", lambda: self.step(1), "Right", icon="forward"
        )
        first = action(menu, "First frame", "Go to the first frame", lambda: self.seek(0), "Home")
        last = action(
            menu, "Last frame", "Go to the last frame", lambda: self.seek(len(self._starts)), "End"
        )
        self._entries = [self.play, self.back, self.forward, first, last]

        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setToolTip("Frame")
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.valueChanged.connect(self.seek)
        self.caption = label()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 2, 10, 2)
        for entry in (self.back, self.play, self.forward):
            button = QToolButton()
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setDefaultAction(entry)
            layout.addWidget(button)
        layout.addWidget(self.slider, 1)
        layout.addWidget(self.caption)
        workspace.scan_changed.connect(self._follow_scan)
        workspace.frame_changed.connect(self._follow_frame)
        workspace.jobs.failed.connect(lambda _: self.pause())
        self._follow_scan()

    def pause(self) -> None:
        self.play.setChecked(False)

    def seek(self, frame: int) -> None:
        self.pause()
        self._workspace.set_frame(frame)

    def step(self, frames: int) -> None:
        self.seek(self._workspace.wanted_frame + frames)

    def _play(self, on: bool) -> None:
        self.play.setIcon(theme.icon("pause" if on else "play"))
        self._timer.stop()
        for lane in _LANES:
            self._workspace.jobs.cancel(lane)
        self._workspace.set_playing(on)
        if on:
            self._began = perf_counter() - self._starts[self._workspace.frame]
            self._timer.start(0)
        else:
            self._workspace.set_frame(self._workspace.frame)

    def _tick(self) -> None:
        """Follow the clock, so that a slow machine drops frames and keeps the true speed."""
        now = (perf_counter() - self._began) % self._starts[-1]
        frame = int(np.searchsorted(self._starts, now, side="right")) - 1
        self._timer.start(int(1000 * (self._starts[frame + 1] - now)) + 1)
        self._show_complete(frame)

    def _show_complete(self, index: int) -> None:
        """A frame waits for what is drawn on it, or that would flicker."""
        workspace, jobs = self._workspace, self._workspace.jobs
        frames, model = workspace.frames, workspace.model
        assert frames is not None
        tasks = [task for ask in self.prepare if (task := ask())]
        ready = frames.ready(index)
        if self._shows_jigsaw() and not (ready and model in ready.jigsaws):
            tasks.insert(0, lambda frame: frame.jigsaw(model))
        self._ticks += 1

        def show(tick: int, _: object = None) -> None:
            if tick > self._tick_shown:  # the other lane may have finished a later frame
                self._tick_shown = tick
                workspace.set_frame(index)

        def work() -> None:
            for task in tasks:
                task(frames.get(index))

        if not tasks:
            show(self._ticks)
        elif lane := next((lane for lane in _LANES if not jobs.busy(lane)), None):
            done = partial(show, self._ticks)
            jobs.latest(lane, work, done, needs=workspace.needs, scope="scan")

    def _follow_scan(self) -> None:
        self.pause()
        scan = self._workspace.scan
        count = len(scan) if scan else 1
        times = np.array(scan.frame_times if scan and scan.frame_times else [0.0])
        if times[-1] <= 0:
            times = np.arange(count) / ((scan and scan.frame_rate) or 1 / _UNTIMED_FRAME)
        last = times[-1] / (count - 1) if count > 1 else _UNTIMED_FRAME
        self._starts = np.append(times, times[-1] + last)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, count - 1)
            self.slider.setValue(0)
        widest = self._describe(count - 1) + "  "
        self.caption.setFixedWidth(self.caption.fontMetrics().horizontalAdvance(widest))
        self.setVisible(count > 1)
        for entry in self._entries:
            entry.setVisible(count > 1)

    def _follow_frame(self) -> None:
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._workspace.wanted_frame)
        self.caption.setText(self._describe(self._workspace.frame))

    def _describe(self, frame: int) -> str:
        if (scan := self._workspace.scan) is None:
            return ""
        seconds = f"  ·  {scan.frame_times[frame]:.2f} s" if scan.frame_times else ""
        noun = "Slice" if scan.axis == "slice" else "Frame"
        return f"{noun} {frame + 1} of {len(scan)}{seconds}"
