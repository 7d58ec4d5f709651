"""Questions to the user: where to write a file, and whether to go on."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from camgui.ui.settings import settings


def ask_target(
    parent: QWidget, title: str, name: str, kinds: list[str], then: Callable[[Path, bool], object]
) -> None:
    """Call `then(path, overwrite)`. `kinds` are filters such as "PNG (*.png)", the usual first."""
    dialog = _dialog(parent, title, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

    def follow_kind(kind: str) -> None:
        # The dialog adds the suffix itself, so its question about replacing is about the real name.
        dialog.setDefaultSuffix(kind.rpartition("*.")[2].rstrip(")"))

    follow_kind(kinds[0])
    dialog.filterSelected.connect(follow_kind)
    dialog.selectFile(f"{name}.{dialog.defaultSuffix()}")
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen), Path(chosen).exists()))
    dialog.open()


def ask_source(
    parent: QWidget, title: str, kinds: list[str], then: Callable[[Path], object]
) -> None:
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda chosen: then(Path(chosen)))
    dialog.open()


def confirm(parent: QWidget, text: str, yes: str) -> bool:
    """Wait for the answer. Enter and Escape both decline."""
    box = QMessageBox(QMessageBox.Icon.Warning, "camgui", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def _dialog(parent: QWidget, title: str, kinds: list[str]) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(settings().value("export folder", documents)))
    dialog = QFileDialog(parent, title, str(folder if folder.is_dir() else Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(kinds)
    dialog.fileSelected.connect(
        lambda chosen: settings().setValue("export folder", str(Path(chosen).parent))
    )
    return dialog
