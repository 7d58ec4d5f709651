"""The menus that every mode shares."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu

from camgui.samples.catalogue import SAMPLES
from camgui.ui.help import show_about, show_shortcuts
from camgui.ui.widgets import action

if TYPE_CHECKING:
    from camgui.ui.window import Window


class Menus(QObject):
    """Modes and features add their own entries to `file`, `edit`, `view`, `go` and `export`."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.file, self.edit, self.view, self.go, self.export = (
            window.menuBar().addMenu(title)
            for title in ("&File", "&Edit", "&View", "&Go", "E&xport")
        )
        self.help = window.menuBar().addMenu("&Help")
        self._add_opening()
        self._add_undoing()
        tip = "List every shortcut"
        action(self.help, "Shortcuts", tip, lambda: show_shortcuts(window, self.all), "F1")
        action(self.help, "About camgui", "What this program is", partial(show_about, window))

    @property
    def all(self) -> list[QMenu]:
        modes = [mode.menu for mode in self._window.modes.values()]
        return [self.file, self.edit, self.view, self.go, self.export, *modes, self.help]

    def finish(self) -> None:
        """Add what must come last, once the modes and features have had their turn."""
        window = self._window
        self.file.addSeparator()
        tip = "Close the scan and go back to the samples"
        self.close = action(self.file, "Close", tip, window.opener.close_scan, "Ctrl+W")
        self.quit = action(self.file, "Quit", "Quit camgui", window.close, "Ctrl+Q")
        self.quit.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _add_opening(self) -> None:
        window = self._window
        tip = "Open a scan or an image"
        self.open = action(self.file, "Open…", tip, self._choose_file, "Ctrl+O", icon="open")
        self.open.setIconText("Open")
        tip = "List a folder's images, and go through them"
        self.open_folder = action(
            self.file, "Open folder…", tip, self._choose_folder, "Ctrl+Shift+O", icon="folder"
        )
        self.open_folder.setIconText("Folder")
        self._recent = self.file.addMenu("Open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        samples = self.file.addMenu("Open sample")
        for sample in SAMPLES:
            action(samples, sample.name, sample.description, partial(window.open_sample, sample))
        self.file.addSeparator()

    def _add_undoing(self) -> None:
        document = self._window.document
        tip = "Undo the last edit"
        self.undo = action(self.edit, "Undo", tip, document.undo, "Ctrl+Z", icon="undo")
        tip, keys = "Redo the edit that was undone", ["Ctrl+Shift+Z", "Ctrl+Y"]
        self.redo = action(self.edit, "Redo", tip, document.redo, keys, icon="redo")
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")
        self.edit.addSeparator()
        document.history_changed.connect(self._follow_history)
        self._follow_history()

    def _follow_history(self) -> None:
        document = self._window.document
        stack = document.undo_stack
        self.undo.setEnabled(document.can_undo)
        self.redo.setEnabled(stack.canRedo())
        self.undo.setText(f"Undo {stack.undoText().replace('&', '&&')}".strip())
        self.redo.setText(f"Redo {stack.redoText().replace('&', '&&')}".strip())

    def _list_recent(self) -> None:
        opener = self._window.opener
        self._recent.clear()
        for path in opener.recent_to_show:
            name = path.name.replace("&", "&&")
            action(self._recent, name, "Open it again", partial(opener.open, path))
        self._recent.addSeparator()
        action(self._recent, "Clear the list", "Forget the recent files", opener.clear_recent)

    def _choose_file(self) -> None:
        # No filter: scanners write DICOM files with no extension.
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", self._last_folder())
        if name:
            self._window.opener.open(Path(name))

    def _choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self._window, "Open folder", self._last_folder())
        if name:
            self._window.opener.open(Path(name))

    def _last_folder(self) -> str:
        recent = self._window.opener.recent
        return str(recent[0].parent) if recent else ""
