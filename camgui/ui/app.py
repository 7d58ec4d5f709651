"""Starting the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QEventLoop, QThread, QTimer
from PySide6.QtWidgets import QApplication

from camgui.ui import crashes, theme
from camgui.ui.kernels import STAGES
from camgui.ui.window import Window

# A Python worker holds the GIL this long each time the GUI thread asks for it, which one redraw
# does dozens of times. The default of 5 ms would add up to visible stalls.
_SWITCH_SECONDS = 0.0002
_EXPOSE_MS = 200
_LOADED = ["network", "engine", "outline", "corners"]


def run(path: Path | None = None) -> int:
    """Show the window, with a file or folder if one is given, until the user quits."""
    application = QApplication(sys.argv[:1])
    window = start(application)
    sys.excepthook = lambda _kind, error, _trace: crashes.report(window, error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs inside Qt's loop
    if path is not None:
        window.opener.open(Path(path))
    return application.exec()


def start(application: QApplication) -> Window:
    application.setApplicationName("camgui")
    application.setDesktopFileName("camgui")
    theme.apply(application)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()  # all that is made now is kept
    window = Window(_show_early)
    gc.freeze()
    gc.enable()
    QTimer.singleShot(0, window, lambda: _load_kernels(window, _LOADED))
    return window


def _show_early(window: Window) -> None:
    window.show()
    window.kernels.prepare()
    deadline = QDeadlineTimer(_EXPOSE_MS)
    while not (window.windowHandle().isExposed() or deadline.hasExpired()):
        QThread.msleep(1)
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def _load_kernels(window: Window, stages: list[str]) -> None:
    """Load the compiled code while the user chooses a file, so that the first click is quick."""

    def load() -> None:
        from camgui.lab.warm_up import warm_up

        warm_up(stages[0])

    gc.freeze()  # a collection that had to walk numba's objects would stall the window
    if stages:
        window.workspace.jobs.latest(
            "kernels",
            load,
            lambda _: _load_kernels(window, stages[1:]),
            needs=stages[0] if stages[0] in STAGES else None,
            scope="window",
        )
