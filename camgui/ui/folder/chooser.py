"""Choosing images from their thumbnails."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QListView,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from camgui.io.read.catalogue import Listing, list_folder
from camgui.ui import theme
from camgui.ui.dialogs import open_for_scan
from camgui.ui.export.asking import Asker, Question
from camgui.ui.folder.glance import THUMBNAIL, Glance, glance_at
from camgui.ui.folder.model import MARKS, WholeNames
from camgui.ui.widgets import note
from camgui.workspace.workspace import Workspace

_ICON = THUMBNAIL * 2
_CELL = _ICON + QSize(16, 64)
_ACROSS = 5
_JOB = "chooser"

Chosen = Callable[[list[Path]], object]


def choose_images(
    parent: QWidget,
    workspace: Workspace,
    title: str,
    groups: Sequence[tuple[str, Sequence[Path]]],
    then: Chosen,
    many: bool = False,
    chosen: Collection[Path] = (),
) -> "Chooser":
    """Show groups of images under headings. One click answers, unless `many` may be chosen."""
    chooser = Chooser(parent, workspace, title, then, many)
    for heading, paths in groups:
        chooser.add(heading, paths, chosen)
    open_for_scan(chooser, workspace)
    return chooser


class Chooser(Question):
    def __init__(
        self, parent: QWidget, workspace: Workspace, title: str, then: Chosen, many: bool
    ) -> None:
        super().__init__(parent, title, "Use these")
        self._workspace, self._then, self._many = workspace, then, many
        self.items: dict[Path, QListWidgetItem] = {}
        self._unseen: dict[Path, None] = {}
        self.list = view = QListWidget()
        view.setWordWrap(True)
        view.setIconSize(_ICON)
        view.setSpacing(2)
        view.setViewMode(QListView.ViewMode.IconMode)
        view.setMovement(QListView.Movement.Static)
        view.setResizeMode(QListView.ResizeMode.Adjust)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setItemDelegate(WholeNames(view))
        modes = QListView.SelectionMode
        view.setSelectionMode(modes.MultiSelection if many else modes.SingleSelection)
        view.setStyleSheet(f"QListView::item:selected {{ background: {theme.SELECTED}; }}")
        if not many:
            self.yes.hide()
            view.itemClicked.connect(self._answer)
            view.itemActivated.connect(self._answer)  # by the Enter key
        role = QDialogButtonBox.ButtonRole.ResetRole
        more = self.buttons.addButton("Another folder…", role)
        more.setAutoDefault(False)
        ask = Asker(workspace, self)
        more.clicked.connect(lambda: ask.folder("Another folder", self._add_folder, over=self))
        advice = "Click each image to choose it or leave it out." if many else "Click an image."
        column = QVBoxLayout(self)
        for widget in (note(advice), view, self.buttons):
            column.addWidget(widget)
        size = QSize(_ACROSS * (_CELL.width() + 4) + 50, 640)
        self.resize(size.boundedTo(parent.window().size() * 0.94))
        self.finished.connect(self._finish)

    def add(self, heading: str, paths: Sequence[Path], chosen: Collection[Path] = ()) -> None:
        """Add a group, less any images that are on show already."""
        if not (paths := [path for path in paths if path not in self.items]):
            return
        title = QListWidgetItem(heading, self.list)
        title.setFlags(Qt.ItemFlag.NoItemFlags)
        title.setForeground(QColor(theme.TEXT))
        title.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        title.setSizeHint(QSize(self.screen().size().width(), 28))  # a row of its own
        blank = QPixmap(_ICON)
        blank.fill(QColor(theme.SURROUND))
        for number, path in enumerate(paths, 1):
            name = f"Image {number}" if self._workspace.details_hidden else path.name
            item = self.items[path] = QListWidgetItem(QIcon(blank), name, self.list)
            item.setSizeHint(_CELL)
            item.setSelected(path in chosen)
        self._unseen |= dict.fromkeys(paths)
        wanted = list(self._unseen)
        if self.isVisible():
            self.list.scrollToItem(title, QListView.ScrollHint.PositionAtTop)
            wanted = list(dict.fromkeys([*paths, *wanted]))
        self._workspace.jobs.latest(
            _JOB, lambda: (glance_at(path) for path in wanted), progress=self._show, scope="scan"
        )

    def _add_folder(self, folder: Path) -> None:
        def done(listing: Listing) -> None:
            hidden = self._workspace.details_hidden
            self.add("Another folder" if hidden else folder.name, listing.paths)

        self._workspace.jobs.latest(_JOB, lambda: list_folder(folder, True), done, scope="scan")

    def _show(self, glance: Glance) -> None:
        item = self.items[glance.path]
        self._unseen.pop(glance.path, None)
        image = glance.veiled if self._workspace.details_hidden else glance.image
        if image is None:
            item.setHidden(True)
            item.setSelected(False)
            return
        pixmap = QPixmap.fromImage(image)
        pixmap.setDevicePixelRatio(1)
        item.setIcon(QIcon(pixmap))
        frames = f"{glance.frames} frames" if glance.frames > 1 else ""
        remark = ", ".join(filter(None, [frames, MARKS.get(glance.state, [""])[0]]))
        item.setText(f"{item.text()}\n{remark}".strip())

    def _answer(self, item: QListWidgetItem) -> None:
        if item.isSelected() and self.isVisible():
            self.accept()

    def _finish(self, accepted: int) -> None:
        self._workspace.jobs.cancel(_JOB)
        paths = [path for path, item in self.items.items() if item.isSelected()]
        if accepted and (paths or self._many):
            self._then(paths)
