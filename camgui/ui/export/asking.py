"""Questions to the user: which file or folder, and whether to go on."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from camgui.errors import CamguiError
from camgui.io.store.places import pasted_folder
from camgui.io.writing import AlreadyExists, check_target
from camgui.workspace.workspace import Workspace


class Asker:
    """File dialogs that start in the scan's folder. None of them blocks."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        self._workspace, self.parent = workspace, parent

    @property
    def scan_folder(self) -> Path | None:
        """None if the scan is no file of the user's: a sample, or a pasted picture."""
        path = self._workspace.scan and self._workspace.scan.path
        return path.parent if path and path.parent != pasted_folder() else None

    def start(self, writing: bool = False) -> Path:
        """Where a dialog starts. The scan's folder would show names that are to be hidden."""
        folder = None if self._workspace.details_hidden else self.scan_folder
        if folder and os.access(folder, os.W_OK if writing else os.R_OK):
            return folder
        place = QStandardPaths.StandardLocation.DocumentsLocation
        documents = Path(QStandardPaths.writableLocation(place))
        return documents if documents.is_dir() else Path.home()

    def target(
        self, title: str, name: str, kinds: list[str], then: Callable[[Path, str], object]
    ) -> None:
        """Call `then(path, kind)`. `kinds` are such as "PNG (*.png)", the usual first.

        The path is never a scan's. If the file exists, the user has agreed to replace it.
        """

        def answer(path: Path) -> None:
            # A suffix that was typed counts for more than the kind that was left in the list.
            listed = dialog.selectedNameFilter()
            fitting = (it for it in (listed, *kinds) if path.name.lower().endswith(_suffix(it)))
            later = partial(check, path, next(fitting, listed))
            QTimer.singleShot(0, self.parent, later)  # once the dialog has gone

        def check(path: Path, kind: str) -> None:
            scan = self._workspace.scan
            try:
                check_target(path, False, scan.path if scan else None)
            except AlreadyExists:
                if not self.confirm(f"{path.name} already exists. Replace it?", "Replace"):
                    self.target(title, str(path.with_name(Path(name).name)), kinds, then)
                    return
            except CamguiError as error:
                self._workspace.fail(error)
                return
            then(path, kind)

        dialog = self._dialog(title, kinds, answer, writing=True)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt would replace a scan
        dialog.setDefaultSuffix(_suffix(kinds[0]))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_suffix(kind)))
        dialog.selectFile(name + _suffix(kinds[0]))
        dialog.open()

    def source(self, title: str, kinds: list[str], then: Callable[[Path], object]) -> None:
        dialog = self._dialog(title, kinds, then)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def folder(
        self, title: str, then: Callable[[Path], object], over: QDialog | None = None
    ) -> None:
        dialog = self._dialog(title, [], then)
        dialog.setParent(over or self.parent, dialog.windowFlags())
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def confirm(self, text: str, yes: str) -> bool:
        """Wait for the answer. Enter and Escape both decline."""
        box = QMessageBox(QMessageBox.Icon.Warning, "camgui", text, parent=self.parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        agree = box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.exec()
        box.deleteLater()
        return box.clickedButton() is agree

    def _dialog(
        self, title: str, kinds: list[str], then: Callable[[Path], object], writing: bool = False
    ) -> QFileDialog:
        dialog = QFileDialog(self.parent, title, str(self.start(writing)))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(kinds)
        dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
        return dialog


def _suffix(kind: str) -> str:
    return kind.rpartition("*")[2].rstrip(")")


class Question(QDialog):
    """A dialog with Cancel and one button that agrees, `yes`. Lay out `buttons` last."""

    def __init__(self, parent: QWidget, title: str, yes: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.yes = self.buttons.addButton(yes, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.yes.setDefault(True)
