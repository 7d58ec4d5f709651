"""What the window shows with no file open: a drop target, the samples and the recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton, QVBoxLayout

from camgui.samples.catalogue import SAMPLES, Sample
from camgui.ui import theme
from camgui.ui.settings import settings
from camgui.ui.widgets import ElidedLabel, button, heading, label, note, row
from camgui.workspace.events import Event
from camgui.workspace.opener import Opener
from camgui.workspace.workspace import Workspace

_COLUMN = 330
_STYLE = f"""
Welcome {{ background: {theme.SURROUND}; }}
#target {{ border: 2px dashed {theme.RULE}; border-radius: 10px; }}
#target[over="true"] {{ border-color: {theme.SKY}; background: {theme.PANEL}; }}
#title {{ font-size: 17pt; }}
#target QToolButton {{ padding: 7px 16px; }}
#card {{ background: {theme.PANEL}; border-color: {theme.PANEL}; }}
#card:hover, #card:focus {{ background: {theme.BUTTON}; border-color: {theme.SKY}; }}
"""
_MOST_RECENT = 8


class Recent:
    """The recent files. While details are hidden, none is shown and none is added."""

    def __init__(self, workspace: Workspace, opener: Opener) -> None:
        self.changed: Event[[]] = Event()
        self._workspace = workspace
        opener.opened.connect(self._add)
        workspace.hiding_changed.connect(self.changed.emit)

    @property
    def hidden(self) -> bool:
        return self._workspace.details_hidden

    @property
    def paths(self) -> list[Path]:
        names = [] if self.hidden else cast(list[str], settings().value("recent", [], list))
        return [Path(name) for name in names]

    def clear(self) -> None:
        self._set([])

    def _add(self, path: Path) -> None:
        if not self.hidden:
            self._set([path, *self.paths])

    def _set(self, paths: list[Path]) -> None:
        settings().setValue("recent", list(dict.fromkeys(map(str, paths)))[:_MOST_RECENT])
        self.changed.emit()


class Welcome(QFrame):
    def __init__(
        self,
        recent: Recent,
        open_actions: list[QAction],
        open_path: Callable[[Path], None],
        open_sample: Callable[[Sample], None],
    ) -> None:
        super().__init__()
        self._recent, self._open_path = recent, open_path
        self.setStyleSheet(_STYLE)
        self._target = _drop_target(open_actions)
        self.samples = {
            sample.name: _card(
                sample.name, sample.description, sample.mode.lower(), partial(open_sample, sample)
            )
            for sample in SAMPLES
        }
        self.recent: list[QPushButton] = []
        self._no_recent = note()
        samples, self._recent_column = QVBoxLayout(), QVBoxLayout()
        for widget in (heading("Try a sample"), *self.samples.values()):
            samples.addWidget(widget)
        for widget in (heading("Recent"), self._no_recent):
            self._recent_column.addWidget(widget)

        grid = QGridLayout(self)
        grid.setHorizontalSpacing(20)
        grid.addWidget(self._target, 1, 1, 1, 2)
        for place, column in enumerate((samples, self._recent_column), 1):
            column.setSpacing(5)
            grid.addLayout(column, 2, place, Qt.AlignmentFlag.AlignTop)
            grid.setColumnMinimumWidth(place, _COLUMN)
        for edge in (0, 3):
            grid.setRowStretch(edge, 1)
            grid.setColumnStretch(edge, 1)
        recent.changed.connect(self._list_recent)
        self._list_recent()

    def highlight(self, over: bool) -> None:
        self._target.setProperty("over", over)
        self._target.style().polish(self._target)

    def _list_recent(self) -> None:
        for card in self.recent:
            card.hide()
            card.deleteLater()
        self.recent = [self._recent_card(path) for path in self._recent.paths[: len(SAMPLES)]]
        for card in self.recent:
            self._recent_column.addWidget(card)
        hidden = self._recent.hidden
        self._no_recent.setText(
            "File names are hidden." if hidden else "The files that you open will be listed here."
        )
        self._no_recent.setVisible(not self.recent)

    def _recent_card(self, path: Path) -> QPushButton:
        return _card(path.name, str(path.parent), "open", partial(self._open_path, path))


def _drop_target(open_actions: list[QAction]) -> QFrame:
    target = QFrame()
    target.setObjectName("target")
    title = label("Drop a scan or a folder here, or paste a screenshot")
    title.setObjectName("title")
    buttons = [button(entry) for entry in open_actions]
    for each, entry in zip(buttons, open_actions, strict=True):
        each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        each.setAccessibleName(entry.text())
    layout = QVBoxLayout(target)
    layout.setContentsMargins(20, 12, 20, 14)
    layout.setSpacing(9)
    for widget in (
        QLabel(pixmap=theme.icon("camgui").pixmap(48)),
        title,
        label("DICOM, video clips, pictures, NIfTI and NRRD, or a scanner's USB export", "note"),
        row(*buttons),
    ):
        layout.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
    return target


def _card(title: str, detail: str, icon: str, chosen: Callable[[], object]) -> QPushButton:
    card = QPushButton()
    card.setObjectName("card")
    card.setAccessibleName(title)
    card.setCursor(Qt.CursorShape.PointingHandCursor)
    card.clicked.connect(lambda: chosen())
    layout = QGridLayout(card)
    layout.setContentsMargins(10, 6, 10, 6)
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(0)
    layout.addWidget(QLabel(pixmap=theme.icon(icon).pixmap(24)), 0, 0, 2, 1)
    for line, (text, role) in enumerate(((title, ""), (detail, "note"))):
        layout.addWidget(ElidedLabel(text, role), line, 1)
    layout.setColumnStretch(1, 1)
    card.setFixedSize(QSize(_COLUMN, layout.sizeHint().height()))
    return card
