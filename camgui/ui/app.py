"""Starting the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from camgui.ui import crashes, theme
from camgui.ui.window import Window

# A Python worker holds the GIL this long each time the GUI thread asks for it, which one redraw
# does dozens of times. The default of 5 ms would add up to visible stalls.
_SWITCH_SECONDS = 0.0002


def run(path: Path | None = None) -> int:
    """Show the window, with a file or folder if one is given, until the user quits."""
    application = QApplication(sys.argv[:1])
    window = start(application)
    sys.excepthook = lambda _kind, error, _trace: crashes.report(window, error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler never runs inside Qt's loop
    if path is not None:
        QTimer.singleShot(0, lambda: window.opener.open(Path(path)))
    return application.exec()


def start(application: QApplication) -> Window:
    application.setApplicationName("camgui")
    application.setDesktopFileName("camgui")
    theme.apply(application)
    sys.setswitchinterval(_SWITCH_SECONDS)
    window = Window()
    window.show()
    window.kernels.prepare()
    gc.freeze()
    return window
