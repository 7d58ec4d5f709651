"""Works the window as a user does, with real mouse and key events."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox

from camgui.io.scan import Scan
from camgui.samples.catalogue import SAMPLES
from camgui.ui.shell.help import entries

LEFT, RIGHT, NO_BUTTON = (
    Qt.MouseButton[name] for name in ("LeftButton", "RightButton", "NoButton")
)
NO_KEYS = Qt.KeyboardModifier.NoModifier


def pause(milliseconds):
    """Run the event loop. Unlike QTest.qWait, this lets worker threads have the GIL."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=180):
    """The limit allows for compiling the kernels on a first run."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window did not get there"
        pause(3)


class User:
    def __init__(self, window):
        self.window = window
        self.workspace = window.workspace
        window.stage.formation.usual_seconds = 0
        window.showNormal()
        window.resize(1280, 720)
        self.activate()

    def activate(self):
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)

    def settle(self):
        """Wait until every job has answered and the jigsaw has finished forming."""
        for _ in range(2):  # a panel follows an edit by one turn of the loop, and may start a job
            pause(1)
            wait_until(
                lambda: not (self.workspace.jobs.busy() or self.window.stage.formation.playing)
            )

    def open(self, what, mode=None):
        """Open a path, a sample's name, a Scan or an array."""
        if isinstance(what, Path):
            self.window.opener.open(what)
        elif isinstance(what, str):
            self.window.open_sample(next(sample for sample in SAMPLES if sample.name == what))
        else:
            scan = what if isinstance(what, Scan) else Scan.from_arrays([what])
            self.window.opener.open_scan(lambda: scan)
        self.settle()
        if mode:
            self.window.modes.choose(mode)
            self.settle()

    def hover(self, point, canvas=None):
        self.mouse(QEvent.Type.MouseMove, point, NO_BUTTON, NO_BUTTON, NO_KEYS, canvas)

    def drag_on_other_side(self, points, *, settle=True, wait=0):
        """With one point it is a click. The two canvases trade places at the press."""
        viewport = self.window.split.canvas.viewport()
        places = [self._place(point, self.window.split.canvas)[2] for point in points]
        kinds = QEvent.Type
        events = [(kinds.MouseButtonPress, places[0], LEFT, LEFT)]
        events += [(kinds.MouseMove, place, NO_BUTTON, LEFT) for place in places[1:]]
        events += [(kinds.MouseButtonRelease, places[-1], LEFT, NO_BUTTON)]
        for kind, screen, *buttons in events:
            local = viewport.mapFromGlobal(screen)
            QApplication.sendEvent(viewport, QMouseEvent(kind, local, screen, *buttons, NO_KEYS))
            if wait:
                pause(wait)
        if settle:
            self.settle()

    def click(self, point, button=LEFT, modifiers=NO_KEYS, *, settle=True):
        """Click an image point (x, y)."""
        self.drag([point], button, modifiers, settle=settle)

    def drag(self, points, button=LEFT, modifiers=NO_KEYS, *, settle=True):
        self.hold(points, button, modifiers)
        self.release(points[-1], button, modifiers)
        if settle:
            self.settle()

    def hold(self, points, button=LEFT, modifiers=NO_KEYS):
        """Press at the first point and move through the rest."""
        self.mouse(QEvent.Type.MouseButtonPress, points[0], button, button, modifiers)
        for point in points[1:]:
            self.mouse(QEvent.Type.MouseMove, point, NO_BUTTON, button, modifiers)

    def release(self, point, button=LEFT, modifiers=NO_KEYS):
        self.mouse(QEvent.Type.MouseButtonRelease, point, button, NO_BUTTON, modifiers)

    def mouse(self, kind, point, button, held, modifiers=NO_KEYS, canvas=None):
        viewport, local, screen = self._place(point, canvas)
        QApplication.sendEvent(viewport, QMouseEvent(kind, local, screen, button, held, modifiers))

    def wheel(self, point, notches, canvas=None):
        viewport, local, screen = self._place(point, canvas)
        turn, phase = QPoint(0, round(120 * notches)), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(local, screen, QPoint(), turn, NO_BUTTON, NO_KEYS, phase, False)
        QApplication.sendEvent(viewport, event)

    def press(self, keys, *, settle=True):
        """Type a shortcut, such as "Ctrl+Z"."""
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        if settle:
            self.settle()

    def push(self, text, *, settle=True):
        """Click the visible button with this caption."""
        buttons = self.window.findChildren(QAbstractButton)
        button = next(
            b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())
        )
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        if settle:
            self.settle()

    def choose(self, text, *, settle=True):
        """Choose the entry with this text from the menus on show."""
        menus = [menu for menu in self.window.menus.all if menu.menuAction().isVisible()]
        entry = next(e for menu in menus for e in entries(menu) if e.text() == text)
        assert entry.isEnabled(), f"{text} is disabled"
        entry.trigger()
        if settle:
            self.settle()

    def dismiss_error(self):
        """The text of the message box on show, which is then closed; None if there is none."""
        box = next((b for b in self.window.findChildren(QMessageBox) if b.isVisible()), None)
        if box is None:
            return None
        text = box.text()
        box.close()
        self.activate()
        return text

    def _place(self, point, canvas=None):
        canvas = canvas or self.window.stage.canvas
        local = canvas.to_screen((float(point[0]), float(point[1])))
        return canvas.viewport(), local, QPointF(canvas.viewport().mapToGlobal(local))
