"""The menus that every mode shares."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QMenu, QMenuBar

from camgui.samples.catalogue import SAMPLES, Sample
from camgui.ui.shell.help import show_about, show_shortcuts
from camgui.ui.shell.welcome import Recent
from camgui.ui.widgets import action
from camgui.workspace.opener import Opener
from camgui.workspace.workspace import Workspace


class Menus(QObject):
    """Modes and features add their own entries to `file`, `edit`, `view`, `go` and `export`."""

    def __init__(
        self,
        bar: QMenuBar,
        workspace: Workspace,
        opener: Opener,
        recent: Recent,
        open_sample: Callable[[Sample], None],
    ) -> None:
        super().__init__(bar)
        self._bar, self._workspace, self._opener, self._recent = bar, workspace, opener, recent
        self.all = [
            bar.addMenu(title) for title in ("&File", "&Edit", "&View", "&Go", "E&xport", "&Help")
        ]
        self.file, self.edit, self.view, self.go, self.export, self.help = self.all
        self._add_opening(open_sample)
        self._add_undoing()
        tip = "List every shortcut"
        action(self.help, "Shortcuts", tip, lambda: show_shortcuts(bar, self.all), "F1")
        action(self.help, "About camgui", "What this program is", partial(show_about, bar))

    def add_hidden(self, menu: QMenu) -> None:
        """A mode's menu, which shows while the mode is active."""
        self._bar.insertMenu(self.help.menuAction(), menu).setVisible(False)
        self.all.insert(-1, menu)

    def finish(self, quit: Callable[[], object]) -> None:
        """Add what must come last, once the modes and features have had their turn."""
        self.file.addSeparator()
        tip = "Close the scan and go back to the samples"
        self.close = action(self.file, "Close", tip, self._opener.close_scan, "Ctrl+W")
        self.quit = action(self.file, "Quit", "Quit camgui", quit, "Ctrl+Q")
        self.quit.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _add_opening(self, open_sample: Callable[[Sample], None]) -> None:
        tip = "Open a scan or an image"
        self.open = action(self.file, "Open…", tip, self._choose_file, "Ctrl+O", icon="open")
        self.open.setIconText("Open")
        tip = "List a folder's images, and go through them"
        self.open_folder = action(
            self.file, "Open folder…", tip, self._choose_folder, "Ctrl+Shift+O", icon="folder"
        )
        self.open_folder.setIconText("Folder")
        self._recent_menu = self.file.addMenu("Open recent")
        self._recent_menu.aboutToShow.connect(self._list_recent)
        samples = self.file.addMenu("Open sample")
        for sample in SAMPLES:
            action(samples, sample.name, sample.description, partial(open_sample, sample))
        self.file.addSeparator()

    def _add_undoing(self) -> None:
        workspace = self._workspace
        tip = "Undo the last edit"
        self.undo = action(self.edit, "Undo", tip, workspace.undo, "Ctrl+Z", icon="undo")
        tip, keys = "Redo the edit that was undone", ["Ctrl+Shift+Z", "Ctrl+Y"]
        self.redo = action(self.edit, "Redo", tip, workspace.redo, keys, icon="redo")
        self.undo.setIconText("Undo")
        self.redo.setIconText("Redo")
        self.edit.addSeparator()
        workspace.study_changed.connect(self._follow_history)
        workspace.pending.changed.connect(self._follow_history)
        self._follow_history()

    def _follow_history(self) -> None:
        workspace = self._workspace
        history = workspace.history
        self.undo.setEnabled(workspace.can_undo)
        self.redo.setEnabled(bool(history.redo_text))
        self.undo.setText(f"Undo {history.undo_text.replace('&', '&&')}".strip())
        self.redo.setText(f"Redo {history.redo_text.replace('&', '&&')}".strip())

    def _list_recent(self) -> None:
        opener = self._opener
        self._recent_menu.clear()
        for path in self._recent.paths:
            name = path.name.replace("&", "&&")
            action(self._recent_menu, name, "Open it again", partial(opener.open, path))
        self._recent_menu.addSeparator()
        action(self._recent_menu, "Clear the list", "Forget the recent files", self._recent.clear)

    def _choose_file(self) -> None:
        # No filter: scanners write DICOM files with no extension.
        name, _ = QFileDialog.getOpenFileName(self._bar.window(), "Open", self._last_folder())
        if name:
            self._opener.open(Path(name))

    def _choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(
            self._bar.window(), "Open folder", self._last_folder()
        )
        if name:
            self._opener.open(Path(name))

    def _last_folder(self) -> str:
        recent = self._recent.paths
        return str(recent[0].parent) if recent else ""
