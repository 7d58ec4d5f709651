"""What a user does in these tests."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
)

from camgui import read_scan
from camgui.io.store.saved_work import saved_study
from tests.ui.user import LEFT, pause, wait_until


def put(user, study):
    user.workspace.edit("Test", lambda _: study)
    saved(user)


def saved(user):
    user.settle()
    wait_until(lambda: user.window.files.header.state.text() != "Saving…", 10)


def kept(path):
    return saved_study(read_scan(path))


def shown(user, kind):
    """The dialog of this class that is on show."""
    return next(dialog for dialog in user.window.findChildren(kind) if dialog.isVisible())


def push(user, dialog, caption):
    """Click a dialog's button, and give the keys back to the window if that closes it."""
    button = next(b for b in dialog.findChildren(QAbstractButton) if b.text() == caption)
    assert button.isVisible()
    assert button.isEnabled()
    QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
    user.settle()
    if not QApplication.activeModalWidget():
        user.activate()


def name_file(user, path):
    """Type a name into the file dialog that is on show."""
    dialog = shown(user, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    pause(1)
    if not QApplication.activeModalWidget():
        user.activate()
    user.settle()


def export(user, entry, path, kind=None):
    """`kind` is part of the text of a file type in the dialog's list."""
    user.choose(entry)
    if kind:
        types = shown(user, QFileDialog).findChild(QComboBox, "fileTypeCombo")
        types.setCurrentIndex(index := types.findText(kind, Qt.MatchFlag.MatchContains))
        assert index >= 0, kind
        types.activated.emit(index)
        types.textActivated.emit(types.currentText())
    name_file(user, path)


def answer(caption):
    """Press this button in the next question. The list that is returned gets the question."""
    asked = []

    def press():
        box = QApplication.activeModalWidget()
        if not isinstance(box, QMessageBox):
            QTimer.singleShot(5, press)
            return
        asked.append(box.text())
        next(b for b in box.buttons() if b.text().replace("&", "") == caption).click()

    QTimer.singleShot(0, press)
    return asked


def listed(user):
    """The folder list's text, once its thumbnails are in."""
    model = user.window.files.folder.model
    wait_until(lambda: all(r in model.glances for r in model.rows if isinstance(r, Path)), 10)
    pause(0)
    return [model.index(row).data() for row in range(model.rowCount())]
