"""The main window: a toolbar, the image, one side panel that follows the mode, and a status bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QScrollArea, QSplitter, QStackedWidget, QWidget

from camgui.samples.catalogue import Sample
from camgui.ui import dialogs
from camgui.ui.document import Document
from camgui.ui.kernels import Kernels
from camgui.ui.menus import Menus
from camgui.ui.mode import Mode
from camgui.ui.opener import Opener
from camgui.ui.playback import Playback
from camgui.ui.settings import settings
from camgui.ui.status import Status
from camgui.ui.welcome import Welcome
from camgui.ui.widgets import action
from camgui.ui.worker import Worker

Part = TypeVar("Part")
_FIRST_SIZE = QSize(1280, 800)
_TITLE_BAR = 60
_PANEL_WIDTH = 330


class Window(QMainWindow):
    mode_changed = Signal()
    closing = Signal()  # after the guards have agreed, and before the worker is joined

    def __init__(self, welcome_ready: Callable[["Window"], None] | None = None) -> None:
        """`welcome_ready` may show the window early: the rest takes as long again to build."""
        super().__init__()
        self.kernels = Kernels(self)
        self.worker = Worker(self.kernels, self)
        self.document = Document(self.worker, self)
        self.opener = Opener(self.document, self)
        self.status = Status(self.document, self.kernels)
        self.menus = Menus(self)
        self.welcome = Welcome(
            self.opener, [self.menus.open, self.menus.open_folder], self.open_sample
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self.setWindowTitle("camgui")
        self._size_for_screen()
        _restore("geometry", self.restoreGeometry)
        if welcome_ready:
            welcome_ready(self)
        self._build_the_rest()

    def _build_the_rest(self) -> None:
        from camgui.ui.parts import FEATURES, MODES  # these load pyqtgraph
        from camgui.ui.stage import Stage
        from camgui.ui.viewing import Viewing

        self.stage = Stage(self.document)
        self.canvas = self.stage.canvas
        self.playback = Playback(self.document, self.menus.go, self._shows_jigsaw)
        self._lay_out()
        self.viewing = Viewing(self.stage, self.menus.view, self.toolbar)
        self.modes: dict[str, Mode] = {}
        self.mode_actions: dict[str, QAction] = {}
        self._add_modes(MODES)
        self.mode = next(iter(self.modes.values()))
        self.stage.add_below(self.playback)
        self._features = [feature(self) for feature in FEATURES]
        self.menus.finish()

        self.worker.failed.connect(self.show_error)
        self.document.refused.connect(self.say)
        self.document.scan_changed.connect(self._follow_scan)
        self.canvas.hovered.connect(self.status.show_pixel)
        _restore("docks", self.restoreState)
        _restore("panel", self.splitter.restoreState)
        title = str(settings().value("window/mode"))
        self.set_mode(title if title in self.modes else self.mode.title)
        self._follow_scan()

    def part(self, kind: type[Part]) -> Part:
        """The mode or feature of this class."""
        return next(p for p in [*self.modes.values(), *self._features] if isinstance(p, kind))

    def set_mode(self, title: str) -> None:
        self.mode_actions[title].setChecked(True)

    def open_sample(self, sample: Sample) -> None:
        self.opener.open_scan(sample.make, lambda: self.set_mode(sample.mode))

    def hide_names(self, hidden: bool) -> None:
        """Keep file names, which are often patients' names, off the title and the recent lists."""
        self.opener.hide_names(hidden)
        self._show_title()

    def say(self, message: str) -> None:
        """A passing message in the status bar."""
        self.status.say(message)

    def show_error(self, message: str) -> None:
        dialogs.show_error(self, message)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()
            self.welcome.highlight(True)

    def dragLeaveEvent(self, event: QEvent) -> None:
        self.welcome.highlight(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.highlight(False)
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.opener.open(Path(files[0]))
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source deleted
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.edits_under_way and not {"engine", "outline"} & {*self.kernels.pending}:
            # They take moments. Those that wait for a first compilation were never seen.
            self.worker.when_queue_is_empty(self.close)
            event.ignore()
            return
        if not self.document.may_leave():
            event.ignore()
            return
        self.playback.play.setChecked(False)
        self.document.formation.end()
        self._save_layout()
        self.closing.emit()
        self.hide()
        self.kernels.close()
        self.worker.close()

    def _size_for_screen(self) -> None:
        room = self.screen().availableSize()
        self.resize(_FIRST_SIZE.boundedTo(room))
        if room.height() < _FIRST_SIZE.height() + _TITLE_BAR:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _lay_out(self) -> None:
        self.setAcceptDrops(True)
        self.toolbar = self.addToolBar("Toolbar")
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        self.toolbar.addActions([self.menus.open, self.menus.open_folder])
        self.toolbar.addSeparator()
        self._after_modes = self.toolbar.addSeparator()
        self.toolbar.addActions([self.menus.undo, self.menus.redo])
        self.toolbar.addSeparator()

        self._panels = QStackedWidget()
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.stage)
        self.splitter.addWidget(self._panels)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setSizes([1, _PANEL_WIDTH])
        self._pages.addWidget(self.splitter)

    def _add_modes(self, kinds: list[type[Mode]]) -> None:
        choices = QActionGroup(self)
        for number, kind in enumerate(kinds, 1):
            mode = self.modes[kind.title] = kind(self)
            entry = self.mode_actions[mode.title] = action(
                self.menus.view,
                f"{mode.title} mode",
                mode.tip,
                partial(self._enter, mode),
                f"Ctrl+{number}",
                group=choices,
                icon=mode.title.lower(),
            )
            entry.setIconText(mode.title)
            self.toolbar.insertAction(self._after_modes, entry)
            self.menuBar().insertMenu(self.menus.help.menuAction(), mode.menu).setVisible(False)
            self._panels.addWidget(_scrolling(mode.panel))
            self.stage.add_below(mode.under_image)
            mode.hint_changed.connect(self._show_hint)
        self.menus.view.addSeparator()

    def _enter(self, mode: Mode) -> None:
        self.canvas.set_tool(mode)
        if (old := self.mode).active:
            old.shows_jigsaw = self.viewing.jigsaw.isChecked()
            old.menu.menuAction().setVisible(False)
            old.set_active(False)
        self.mode = mode
        self.document.formation.hurry()  # only Jigsaw mode has controls for a slow or paused one
        self.viewing.jigsaw.setChecked(mode.shows_jigsaw)
        self._panels.setCurrentIndex(list(self.modes).index(mode.title))
        mode.menu.menuAction().setVisible(self.document.scan is not None)
        mode.set_active(True)
        self._show_hint()
        self.mode_changed.emit()

    def _follow_scan(self) -> None:
        scan = self.document.scan
        self._show_title()
        self._pages.setCurrentWidget(self.splitter if scan else self.welcome)
        self.mode.menu.menuAction().setVisible(scan is not None)
        self.toolbar.setVisible(scan is not None)
        self.menus.close.setEnabled(scan is not None)
        self._show_hint()

    def _shows_jigsaw(self) -> bool:
        return self.viewing.jigsaw.isChecked() or self.mode.title == "Jigsaw"

    def _show_title(self) -> None:
        scan = self.document.scan
        named = scan and not self.opener.names_hidden
        self.setWindowTitle(f"{scan.name} – camgui" if scan and named else "camgui")

    def _show_hint(self) -> None:
        start = "Open or drop a file, or click a sample."
        self.status.hint.setText(self.mode.hint if self.document.scan else start)

    def _save_layout(self) -> None:
        saved = settings()
        saved.setValue("window/geometry", self.saveGeometry())
        saved.setValue("window/docks", self.saveState())
        saved.setValue("window/panel", self.splitter.saveState())
        saved.setValue("window/mode", self.mode.title)


def _restore(key: str, restore: Callable[[QByteArray], bool]) -> None:
    if isinstance(state := settings().value(f"window/{key}"), QByteArray):
        restore(state)


def _scrolling(panel: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setMinimumWidth(_PANEL_WIDTH)
    area.setWidget(panel)
    return area
