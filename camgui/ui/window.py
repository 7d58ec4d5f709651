"""The main window: a toolbar, the image, one side panel that follows the mode, and a status bar."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSplitter, QStackedWidget

from camgui.samples.catalogue import Sample
from camgui.study.model import Study
from camgui.ui import dialogs
from camgui.ui.kernels import Kernels
from camgui.ui.settings import settings
from camgui.ui.shell.menus import Menus
from camgui.ui.shell.status import Status
from camgui.ui.shell.welcome import Recent, Welcome
from camgui.ui.widgets import add_icons, scrolling
from camgui.workspace.jobs import Jobs
from camgui.workspace.opener import Opener
from camgui.workspace.workspace import Workspace

_FIRST_SIZE = QSize(1280, 800)
_TITLE_BAR = 60
_NARROW = 1220
_HIDING = "hide patient details"


class Window(QMainWindow):
    """It builds the parts and joins them. None of them is handed the window."""

    _posted = Signal()

    def __init__(self, welcome_ready: Callable[["Window"], None] | None = None) -> None:
        """`welcome_ready` may show the window early: the rest takes as long again to build."""
        super().__init__()
        self.kernels = Kernels(self)
        self.workspace = Workspace(Jobs(self._posted.emit, self.kernels.wait))
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.workspace.hide_details(bool(settings().value(_HIDING, False, bool)))
        self.opener = Opener(self.workspace)
        recent = Recent(self.workspace, self.opener)
        self.status = Status(self.workspace, self.kernels)
        self.menus = Menus(self.menuBar(), self.workspace, self.opener, recent, self.open_sample)
        opening = [self.menus.open, self.menus.open_folder]
        self.welcome = Welcome(recent, opening, self.opener.open, self.open_sample)
        self._pages = QStackedWidget()
        self._pages.addWidget(scrolling(self.welcome))
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self.setWindowTitle("camgui")
        self._size_for_screen()
        _restore("geometry", self.restoreGeometry)
        if welcome_ready:
            welcome_ready(self)
        self._build_the_rest()

    def _build_the_rest(self) -> None:
        from camgui.ui.contour.mode import ContourMode  # these load pyqtgraph
        from camgui.ui.corners.mode import CornersMode
        from camgui.ui.features import Features
        from camgui.ui.jigsaw.mode import JigsawMode
        from camgui.ui.modes import PANEL_WIDTH, Modes
        from camgui.ui.services import Services
        from camgui.ui.shell.layers import Layers
        from camgui.ui.shell.playback import Playback
        from camgui.ui.shell.stage import Stage
        from camgui.ui.shell.viewing import Viewing
        from camgui.ui.split.follow_up import FollowUp
        from camgui.ui.split.menu import add_side_by_side
        from camgui.ui.split.rival import Rival
        from camgui.ui.split.view import SplitView
        from camgui.workspace.autosave import Autosave
        from camgui.workspace.visit import OpenVisit

        workspace, menus = self.workspace, self.menus
        self.setAcceptDrops(True)
        self.stage = Stage(workspace)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.stage)
        self._pages.addWidget(self.splitter)
        self._add_toolbar()
        self.layers = Layers(self.stage, menus.view)
        self.toolbar.addWidget(self.layers.boxes).setText("Layers")
        self.toolbar.addSeparator()
        self.visit = OpenVisit(workspace, self.opener, Autosave(workspace))
        self.split = SplitView(workspace, self.visit, self.stage, self.layers)
        self.rival = Rival(workspace, self.stage, self.layers)
        self.playback = Playback(workspace, menus.go, lambda: self.stage.needs_jigsaw)
        services = Services(
            self.opener,
            self.visit,
            menus,
            self.stage,
            self.layers,
            self.split,
            self.playback,
            self._add_dock,
        )
        add_side_by_side(services, self.rival, self.toolbar)
        self.toolbar.addSeparator()
        menus.view.addSeparator()
        self.viewing = Viewing(self.stage, menus.view, self.toolbar)
        kinds = ContourMode, JigsawMode, CornersMode
        self.modes = Modes(workspace, services, [kind(workspace, services) for kind in kinds])
        self.toolbar.insertActions(self._after_modes, list(self.modes.entries.values()))
        self.splitter.addWidget(self.modes)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setSizes([1, PANEL_WIDTH])
        self.stage.add_below(self.playback)
        self.follow_up = FollowUp(workspace, services)
        self.modes.all["Contour"].footer.addWidget(self.follow_up)
        self.files = Features(workspace, services, self.modes)
        menus.finish(self.close)

        workspace.failed.connect(lambda error: dialogs.show_error(self, workspace.wording(error)))
        workspace.scan_changed.connect(self._follow_scan)
        workspace.hiding_changed.connect(self._follow_hiding)
        self.opener.opened.connect(lambda _: self.split.close())
        self.modes.hint_changed.connect(self._show_hint)
        self.stage.hovered.connect(self.status.show_pixel)
        _restore("docks", self.restoreState)
        _restore("panel", self.splitter.restoreState)
        self.modes.choose(str(settings().value("window/mode")))
        self._follow_scan()

    def open_sample(self, sample: Sample) -> None:
        workspace = self.workspace

        def choose_exam() -> None:
            if not (workspace.study.has_work or workspace.can_undo):  # the Echo loop's is kept
                workspace.restore(Study(exam=sample.exam))

        def present() -> None:
            workspace.pending.when_empty(choose_exam)
            self.modes.choose(sample.mode)
            if sample.demonstration:
                self.stage.formation.end()  # it shows the forming itself, more slowly
                workspace.pending.when_empty(self.modes.current.demonstrate)

        self.opener.open_scan(sample.make, present)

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

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a narrow window the two buttons for opening lose their captions, to make room."""
        narrow = self.width() < _NARROW
        for entry in (self.menus.open, self.menus.open_folder):
            entry.setPriority(
                entry.Priority.LowPriority if narrow else entry.Priority.NormalPriority
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        pending = self.workspace.pending
        if pending and not any(self.kernels.holds_up(edit.needs) for edit in pending):
            # They take moments. Those that wait for a first compilation were never seen.
            pending.when_empty(self.close)
            event.ignore()
            return
        if not self.workspace.may_leave():
            event.ignore()
            return
        self.playback.pause()
        self.stage.formation.end()
        self._save_layout()
        self.hide()
        self.workspace.close()
        self.kernels.close()

    def _deliver(self) -> None:
        self.workspace.jobs.deliver()

    def _size_for_screen(self) -> None:
        room = self.screen().availableSize()
        self.resize(_FIRST_SIZE.boundedTo(room))
        if room.height() < _FIRST_SIZE.height() + _TITLE_BAR:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _add_toolbar(self) -> None:
        self.toolbar = self.addToolBar("Toolbar")
        self.toolbar.setObjectName("toolbar")
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(QSize(18, 18))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.toggleViewAction().setVisible(False)
        self.toolbar.addActions([self.menus.open, self.menus.open_folder])
        self.toolbar.addSeparator()
        self._after_modes = self.toolbar.addSeparator()
        add_icons(self.toolbar, self.menus.undo, self.menus.redo)
        self.toolbar.addSeparator()

    def _add_dock(self, dock: QDockWidget, width: int) -> None:
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
        self.resizeDocks([dock], [width], Qt.Orientation.Horizontal)

    def _follow_scan(self) -> None:
        scan = self.workspace.scan
        self._show_title()
        self._pages.setCurrentIndex(1 if scan else 0)
        self.toolbar.setVisible(scan is not None)
        self.menus.close.setEnabled(scan is not None)
        for menu in (self.menus.go, self.menus.export):
            menu.menuAction().setVisible(scan is not None)
        self._show_hint()

    def _follow_hiding(self) -> None:
        settings().setValue(_HIDING, self.workspace.details_hidden)
        self._show_title()

    def _show_title(self) -> None:
        scan = None if self.workspace.details_hidden else self.workspace.scan
        self.setWindowTitle(f"{scan.name} – camgui" if scan else "camgui")

    def _show_hint(self) -> None:
        start = "Open or drop a file, or click a sample."
        self.status.hint.setText(self.modes.current.hint if self.workspace.scan else start)

    def _save_layout(self) -> None:
        saved = settings()
        saved.setValue("window/geometry", self.saveGeometry())
        saved.setValue("window/docks", self.saveState())
        saved.setValue("window/panel", self.splitter.saveState())
        saved.setValue("window/mode", self.modes.current.title)


def _restore(key: str, restore: Callable[[QByteArray], bool]) -> None:
    if isinstance(state := settings().value(f"window/{key}"), QByteArray):
        restore(state)
