"""Message boxes that never block the event loop and never read their text as markup."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from camgui.workspace.workspace import Workspace


def show_error(parent: QWidget, text: str, details: str = "") -> None:
    """One box at a time: a second error replaces the text of the first."""
    boxes = parent.findChildren(QMessageBox, "error")
    box = next((box for box in boxes if box.isVisible()), None)
    if box is None:
        box = QMessageBox(QMessageBox.Icon.Warning, "camgui", "", parent=parent)
        box.setObjectName("error")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setStandardButtons(QMessageBox.StandardButton.Ok)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setText(text)
    box.setDetailedText(details)
    box.open()


def open_for_scan(dialog: QDialog, workspace: Workspace) -> None:
    """Open a dialog about the open scan. It is dismissed if that scan is left."""
    dismiss = dialog.reject
    workspace.scan_closing.connect(dismiss)
    dialog.finished.connect(lambda: workspace.scan_closing.disconnect(dismiss))
    dialog.open()
