import gc
import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # off the screen, Qt does not find Windows' fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", rf"{os.environ['WINDIR']}\Fonts")

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont

from camgui.ui import theme
from camgui.ui.window import Window
from tests.ui.user import User, wait_until


@pytest.fixture(scope="session")
def themed(qapp):
    if os.name == "nt":
        qapp.setFont(QFont(["Segoe UI", "DejaVu Sans"], 9))
    theme.apply(qapp)
    return qapp


@pytest.fixture
def new_user(themed, qtbot, user_data):
    """Opens a window each time it is called. The test fails if any widget outlives the windows."""
    before = set(themed.topLevelWidgets())
    windows = []

    def open_window():
        windows.append(Window())
        return User(windows[-1])

    yield open_window
    for window in windows:
        window.workspace.guards.clear()
        window.close()
        wait_until(window.isHidden)  # it lets any edit under way land first
        window.deleteLater()
    windows.clear()
    themed.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    leaked = set(themed.topLevelWidgets()) - before
    assert not leaked, f"leaked widgets: {leaked}"


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def window(user):
    return user.window
