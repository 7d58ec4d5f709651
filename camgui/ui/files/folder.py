"""The list of a folder's images, and going through them with A and D."""

from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QListView, QVBoxLayout, QWidget

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import natural_order, walk_scans
from camgui.ui.files.thumbnails import THUMBNAIL, FolderModel, glance_at
from camgui.ui.services import Services
from camgui.ui.widgets import action, heading, row
from camgui.workspace.workspace import Workspace

_ROW_HEIGHT = THUMBNAIL.height() + 6
_WIDTH = 210
_LOOK_AHEAD = 3  # rows beyond the screen and beyond the open file


class FolderList(QDockWidget):
    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__("Folder")
        self._workspace, self._services = workspace, services
        self.model = FolderModel(self)
        self._wanted: Path | None = None  # ahead of the open file while keys repeat
        menu = services.menus.go
        menu.addSeparator()
        tip = "Open the folder's previous image"
        previous = action(menu, "Previous image", tip, lambda: self._step(-1), "A", icon="back")
        tip = "Open the folder's next image"
        following = action(menu, "Next image", tip, lambda: self._step(1), "D", icon="forward")
        previous.setIconText("Previous")
        following.setIconText("Next")
        tip = "Show or hide the list of the folder's images"
        action(menu, "Folder list", tip, self._toggle, "Ctrl+L")
        self._lay_out(row(previous, following))
        self._look = QTimer(self, singleShot=True, interval=30)
        self._look.timeout.connect(self._glance_at_nearby)
        self.view.clicked.connect(lambda index: self._open(self.model.paths[index.row()]))
        self.view.verticalScrollBar().valueChanged.connect(lambda: self._look.start())
        self.view.verticalScrollBar().rangeChanged.connect(lambda: self._look.start())
        self.model.rowsRemoved.connect(self._show_place)
        self.visibilityChanged.connect(self._follow_visibility)
        services.opener.folder_chosen.connect(self._open_folder)
        workspace.jobs.idle.connect(self._follow_job)
        self._workspace.scan_changed.connect(self._follow_scan)
        self._workspace.edited.connect(lambda *_: self._mark())

    @property
    def _path(self) -> Path | None:
        return self._workspace.scan.path if self._workspace.scan else None

    def _lay_out(self, buttons: QWidget) -> None:
        self.setObjectName("folder")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.toggleViewAction().setVisible(False)
        self.place = heading("")
        self.place.setIndent(8)
        self.setTitleBarWidget(self.place)
        self.view = QListView(uniformItemSizes=True)
        self.view.setIconSize(THUMBNAIL)
        self.view.setAutoScroll(False)
        self.view.setModel(self.model)
        self.view.setStyleSheet(f"QListView::item {{ height: {_ROW_HEIGHT}px; }}")
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys belong to the image
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setMinimumSize(QSize(_WIDTH - 40, _ROW_HEIGHT))
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(4, 4, 0, 4)
        column.addWidget(self.view)
        column.addWidget(buttons)
        self.setWidget(body)
        self._services.add_dock(self, _WIDTH)
        self.hide()

    def _open_folder(self, folder: Path) -> None:
        def work() -> Generator[None, None, tuple[list[Path], Path]]:
            paths = yield from _listing(folder, deep=True)
            for path in paths:
                with suppress(CamguiError):
                    read_scan(path)
                    return paths, path
                yield
            raise CamguiError(f"{folder.name}: there is no image that can be read in this folder")

        def done(found: tuple[list[Path], Path]) -> None:
            self._show_files(folder, found[0])
            self._open(found[1])

        self._workspace.say("Listing the folder…")
        self._workspace.jobs.latest("folder", work, done, scope="window")

    def _list_neighbours(self, step: int) -> None:
        """A file was opened alone: list the images beside it, then take the step."""
        if (path := self._path) is None:
            self._workspace.say("Open a file or a folder first.")
            return

        def done(paths: list[Path]) -> None:
            self._show_files(path.parent, paths if path in paths else [path, *paths])
            self._follow_scan()
            if step:
                self._step(step)

        self._workspace.jobs.latest(
            "folder", lambda: _listing(path.parent, deep=False), done, scope="scan"
        )

    def _show_files(self, folder: Path, paths: list[Path]) -> None:
        self._workspace.say("")
        self.model.set_files(folder, paths)
        self.setVisible(bool(paths))
        self._look.start()

    def _toggle(self) -> None:
        if self.model.paths:
            self.setVisible(not self.isVisible())
        else:
            self._list_neighbours(0)

    def _step(self, step: int) -> None:
        if self.model.row_of(self._wanted or self._path) is None:
            self._list_neighbours(step)
        elif path := self._beside(self._wanted or self._path, step):
            self._open(path)
        else:
            self._workspace.say(
                f"This is the {'last' if step > 0 else 'first'} image in the folder."
            )

    def _beside(self, path: Path | None, step: int) -> Path | None:
        paths, start = self.model.paths, self.model.row_of(path)
        rows = () if start is None else range(start + step, len(paths) if step > 0 else -1, step)
        return next((paths[row] for row in rows if not self.model.unreadable(paths[row])), None)

    def _open(self, path: Path) -> None:
        if path != (self._wanted or self._path):
            self._wanted = path
            self._services.opener.open(path, remember=False)

    def _follow_job(self, name: str) -> None:
        # Opening may have failed or been declined: the list must point at what is on screen.
        if name == "open":
            self._workspace.pending.when_empty(self._settle)

    def _settle(self) -> None:
        if not self._workspace.jobs.busy("open"):
            self._wanted = None
            self._show_place()

    def _follow_scan(self) -> None:
        path = self._path
        if self.model.row_of(path) is None:
            self.model.set_files(Path(), [])
            self.hide()
        else:
            neighbours = [self._beside(path, 1), self._beside(path, -1)]
            self._services.opener.prepare([other for other in neighbours if other])
        self._show_place()
        self.view.scrollTo(self.view.currentIndex())
        self._look.start()

    def _show_place(self) -> None:
        row, count = self.model.row_of(self._path), len(self.model.paths)
        self.place.setText(f"{count} images" if row is None else f"Image {row + 1} of {count}")
        self.view.setCurrentIndex(self.model.index(-1 if row is None else row))

    def _mark(self) -> None:
        if self._path:
            self.model.set_outlined(self._path, bool(self._workspace.study.frames()))

    def _follow_visibility(self, visible: bool) -> None:
        if visible and not self.model.paths:  # the remembered layout had a folder open
            QTimer.singleShot(0, self, lambda: self.setVisible(bool(self.model.paths)))
        self._look.start()

    def _glance_at_nearby(self) -> None:
        top = max(self.view.indexAt(QPoint(5, 5)).row(), 0)
        shown = self.view.height() // _ROW_HEIGHT + _LOOK_AHEAD if self.isVisible() else 0
        here, paths = self.model.row_of(self._path) or 0, self.model.paths
        nearby = paths[top : top + shown] + paths[max(here - _LOOK_AHEAD, 0) : here + _LOOK_AHEAD]
        if wanted := [path for path in dict.fromkeys(nearby) if path not in self.model.glances]:
            self._workspace.jobs.latest(
                "thumbnails",
                lambda: (glance_at(path) for path in wanted),
                lambda _: self._look.start(),
                progress=self.model.take,
                scope="window",
            )


def _listing(folder: Path, deep: bool) -> Generator[None, None, list[Path]]:
    paths = []
    for batch in walk_scans(folder):
        paths += batch
        if not deep:
            break
        yield  # so that a whole disk chosen by mistake can be abandoned
    return sorted(paths, key=natural_order)
