"""What a user does in these tests."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tests.ui.user import pause, wait_until


def put(user, study):
    user.workspace.edit("Test", lambda _: study)
    saved(user)


def saved(user):
    user.settle()
    wait_until(lambda: user.window.files.header.state.text() != "Saving…", 10)


def name_file(user, path):
    """Type a name into the file dialog that is on show."""
    dialog = next(d for d in user.window.findChildren(QFileDialog) if d.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    user.activate()
    user.settle()


def export(user, entry, path):
    user.choose(entry)
    name_file(user, path)


def answer(caption):
    """Press this button in the next question. The list that is returned gets the question."""
    asked = []

    def press():
        box = QApplication.activeModalWidget()
        if not hasattr(box, "buttons"):
            QTimer.singleShot(5, press)
            return
        asked.append(box.text())
        next(b for b in box.buttons() if b.text().replace("&", "") == caption).click()

    QTimer.singleShot(0, press)
    return asked


def listed(user):
    """The folder list's text, once its thumbnails are in."""
    model = user.window.files.folder.model
    wait_until(lambda: len(model.glances) == len(model.paths), 10)
    pause(0)
    return [model.index(row).data() for row in range(model.rowCount())]
