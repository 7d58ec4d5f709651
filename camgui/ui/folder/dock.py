"""The list of a folder's images, and going through them with A and D."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPoint, QSize, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QListView, QPushButton, QVBoxLayout, QWidget

from camgui.errors import CamguiError
from camgui.io.read.catalogue import Listing, list_folder
from camgui.io.read.formats import read_scan
from camgui.io.source import reading
from camgui.ui.folder.glance import THUMBNAIL, glance_at, state_in
from camgui.ui.folder.model import ROW_HEIGHT, FolderModel, WholeNames
from camgui.ui.folder.visit_bar import VisitBar
from camgui.ui.services import Services
from camgui.ui.widgets import action, heading, row
from camgui.workspace.labelling import State, state_of
from camgui.workspace.workspace import Workspace

_WIDTH = 220
_MOST_SIZED = 500  # rows that each get the height of their own text: more would be slow
_LOOK_AHEAD = 3  # rows beyond the screen and beyond the open file


class FolderList(QDockWidget):
    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__("Folder")
        self._workspace, self._opener, self._split = workspace, services.opener, services.split
        self.model = FolderModel(self)
        self.model.hide_names(workspace.details_hidden)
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
        self._visit = services.visit
        self.visit_bar = VisitBar(workspace, services, self.model, self.when_listed)
        self._lay_out(row(previous, following))
        services.add_dock(self, _WIDTH)
        self.hide()
        self._look = QTimer(self, singleShot=True, interval=30)
        self._look.timeout.connect(self._glance_at_nearby)
        self.view.clicked.connect(self._open_row)
        self.view.verticalScrollBar().valueChanged.connect(lambda: self._look.start())
        self.view.verticalScrollBar().rangeChanged.connect(lambda: self._look.start())
        self.model.modelReset.connect(self._show_place)
        self.visibilityChanged.connect(self._follow_visibility)
        services.opener.folder_chosen.connect(self._open_folder)
        workspace.jobs.idle.connect(self._follow_job)
        workspace.scan_changed.connect(self._follow_scan)
        workspace.study_changed.connect(self._mark)
        workspace.hiding_changed.connect(lambda: self.model.hide_names(workspace.details_hidden))

    @property
    def path(self) -> Path | None:
        """Of the open scan."""
        return self._workspace.scan.path if self._workspace.scan else None

    def when_listed(self, then: Callable[[Listing], object]) -> None:
        """If the scan was opened alone, list the images beside it first."""
        if (path := self.path) is None:
            self._workspace.say("Open a file or a folder first.")
            return

        def done(listing: Listing) -> None:
            paths = listing.paths if path in listing.paths else [path, *listing.paths]
            self._show_files(replace(listing, paths=paths))
            self._follow_scan()
            self._mark()
            then(self.model.listing)

        if self.model.place_of(path) is None:
            jobs = self._workspace.jobs
            jobs.latest("folder", lambda: list_folder(path.parent, False), done, scope="scan")
        else:
            then(self.model.listing)

    def open(self, path: Path) -> None:
        if path != (self._wanted or self.path):
            self._wanted = path
            self._opener.open(path, remember=False)

    def look_again(self) -> None:
        """The saved work of files that are not open has changed."""
        self.model.glances, self.model.states = {}, {}
        self._mark()
        self._look.start()

    def _lay_out(self, buttons: QWidget) -> None:
        self.setObjectName("folder")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.toggleViewAction().setVisible(False)
        self.place = heading("")
        self.place.setIndent(8)
        self.setTitleBarWidget(self.place)
        self.view = QListView()
        self.view.setIconSize(THUMBNAIL)
        self.view.setAutoScroll(False)
        self.view.setModel(self.model)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys belong to the image
        self.view.setItemDelegate(WholeNames(self.view))
        self.view.setWordWrap(True)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setMinimumSize(QSize(_WIDTH - 50, ROW_HEIGHT))
        self.unread = QPushButton(flat=True)
        self.unread.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.unread.clicked.connect(self._show_problems)
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(4, 4, 0, 4)
        for widget in (self.view, self.unread, self.visit_bar, buttons):
            column.addWidget(widget)
        self.setWidget(body)

    def _open_folder(self, folder: Path) -> None:
        def work() -> Generator[None, None, tuple[Listing, Path]]:
            listing = yield from list_folder(folder, deep=True)
            for path in listing.paths:
                with suppress(CamguiError):
                    read_scan(path)
                    return listing, path
                yield
            unread = f", and {_unread(listing)}" if listing.problems else ""
            with reading(folder.name):
                raise CamguiError(f"there is no image that can be read in this folder{unread}")

        def done(found: tuple[Listing, Path]) -> None:
            self._show_files(found[0])
            self._mark()
            self.open(found[1])

        self._workspace.say("Listing the folder…")
        self._workspace.jobs.latest("folder", work, done, scope="window")

    def _show_files(self, listing: Listing) -> None:
        self._workspace.say("")
        self.view.setUniformItemSizes(len(listing.paths) > _MOST_SIZED and not listing.patients)
        self._visit.look_among(listing.paths)
        self.model.set_listing(listing)
        self.unread.setText(f"⚠ {_unread(listing)}")
        self.unread.setVisible(bool(listing.problems))
        self.setVisible(bool(listing.paths))
        self._look.start()

    def _show_problems(self) -> None:
        listing, hidden = self.model.listing, self._workspace.details_hidden
        lines = [
            f"{'A sub-folder' if hidden else path.relative_to(listing.folder)}: {cause}"
            for path, cause in listing.problems[:12]
        ]
        self._workspace.fail("\n".join([f"{_unread(listing)}:", "", *lines]))

    def _toggle(self) -> None:
        shown = not self.isVisible()
        self.when_listed(lambda _: self.setVisible(shown))

    def _step(self, step: int) -> None:
        def take(_: Listing) -> None:
            if path := self._beside(self._wanted or self.path, step):
                self.open(path)
            else:
                end = "last" if step > 0 else "first"
                self._workspace.say(f"This is the {end} image in the folder.")

        if self._wanted:
            take(self.model.listing)
        else:
            self.when_listed(take)

    def _beside(self, path: Path | None, step: int) -> Path | None:
        paths, start = self.model.paths, self.model.place_of(path)
        places = () if start is None else range(start + step, len(paths) if step > 0 else -1, step)
        return next((paths[n] for n in places if not self.model.unreadable(paths[n])), None)

    def _open_row(self, index: QModelIndex) -> None:
        item = self.model.rows[index.row()]
        self.open(item if isinstance(item, Path) else item.group.paths[0])
        if not self._wanted:
            self._show_place()

    def _follow_job(self, name: str) -> None:
        # Opening may have failed or been declined: the list must point at what is on screen.
        if name == "open":
            self._workspace.pending.when_empty(self._settle)

    def _settle(self) -> None:
        if not self._workspace.jobs.busy("open"):
            self._wanted = None
            self._show_place()

    def _follow_scan(self) -> None:
        path = self.path
        if path is None or self.model.place_of(path) is None:
            if not self._split.other:  # an earlier visit's image may be in another folder
                self.model.set_listing(Listing())
                self._visit.look_among(())
                self.hide()
        else:
            self.model.unfold(path)
            neighbours = [self._beside(path, 1), self._beside(path, -1)]
            self._opener.prepare([other for other in neighbours if other])
        self._show_place()
        self.view.scrollTo(self.view.currentIndex())
        self._look.start()

    def _show_place(self) -> None:
        place, count = self.model.place_of(self.path), len(self.model.paths)
        self.place.setText(f"{count} images" if place is None else f"Image {place + 1} of {count}")
        self.view.setCurrentIndex(self.model.index_of(self.path))

    def _mark(self) -> None:
        path, workspace = self.path, self._workspace
        if not (path and self.model.place_of(path) is not None) or workspace.pending.held:
            return
        state, mark = state_of(workspace.study), partial(self.model.set_state, path)
        workspace.jobs.cancel("state")
        if state is State.TO_REVIEW and workspace.study.exam and workspace.visit and workspace.scan:
            work = partial(state_in, workspace.visit, workspace.scan)
            workspace.jobs.latest("state", work, mark, failed=lambda _: None, scope="window")
        else:
            mark(state)

    def _follow_visibility(self, visible: bool) -> None:
        if visible and not self.model.paths:  # the remembered layout had a folder open
            QTimer.singleShot(0, self, lambda: self.setVisible(bool(self.model.paths)))
        self._look.start()

    def _glance_at_nearby(self) -> None:
        model = self.model
        top = max(self.view.indexAt(QPoint(5, 5)).row(), 0)
        bottom = self.view.indexAt(QPoint(5, self.view.viewport().height() - 1)).row()
        bottom = top + self.view.height() // ROW_HEIGHT * 3 if bottom < 0 else bottom
        shown = model.rows[top : bottom + _LOOK_AHEAD] if self.isVisible() else []
        here = model.place_of(self.path) or 0
        nearby = [item for item in shown if isinstance(item, Path)]
        nearby += model.paths[max(here - _LOOK_AHEAD, 0) : here + _LOOK_AHEAD]
        if wanted := [path for path in dict.fromkeys(nearby) if path not in model.glances]:
            self._workspace.jobs.latest(
                "thumbnails",
                lambda: (glance_at(path) for path in wanted),
                lambda _: self._look.start(),
                progress=model.take,
                scope="window",
            )


def _unread(listing: Listing) -> str:
    count = len(listing.problems)
    return f"{count} folder{'s' * (count > 1)} could not be read"
