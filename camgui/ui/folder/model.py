"""The folder list's rows. A file is looked at only once its row is near the screen."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QPixmap
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from camgui.io.read.catalogue import Group, Listing
from camgui.ui import theme
from camgui.ui.folder.glance import THUMBNAIL, Glance
from camgui.workspace.labelling import State

ROW_HEIGHT = THUMBNAIL.height() + 6
_ROOT = QModelIndex()
MARKS = {
    State.DONE: ("✓ outlined", theme.YELLOW),
    State.EMPTY: ("✓ nothing here", theme.YELLOW),
    State.TO_REVIEW: ("to review", theme.ORANGE),
}
Index = QModelIndex | QPersistentModelIndex


class Heading(NamedTuple):
    group: Group
    level: int  # 0 for a patient, 1 for a visit and 2 for a series
    open: bool = True


class WholeNames(QStyledItemDelegate):
    """Lets a long name run on to further lines, even if it has no spaces."""

    def displayText(self, value: Any, _: QLocale | QLocale.Language) -> str:
        text = re.sub(r"([_./\\]|[^\W_]{12})(?=\S)", "\\1\N{ZERO WIDTH SPACE}", str(value))
        return text.replace("\n", "\N{LINE SEPARATOR}")

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = index.data(Qt.ItemDataRole.SizeHintRole)
        return size or QSize(1, super().sizeHint(option, index).height() + 6)


class FolderModel(QAbstractListModel):
    """Of several patients, only the one whose image is open is unfolded."""

    states_changed = Signal()

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.listing = Listing()
        self.rows: list[Path | Heading] = []
        self.glances: dict[Path, Glance] = {}
        self.states: dict[Path, State] = {}
        self._places: dict[Path, int] = {}
        self._row_numbers: dict[Path, int] = {}
        self._names: dict[Path, str] = {}
        self._hidden = False
        self._blank = QPixmap(THUMBNAIL)
        self._blank.fill(QColor(theme.SURROUND))

    @property
    def paths(self) -> list[Path]:
        return self.listing.paths

    def set_listing(self, listing: Listing) -> None:
        self.glances, self.states = {}, {}
        self._list(listing, listing.paths[0] if listing.paths else None)

    def unfold(self, path: Path) -> None:
        if path not in self._row_numbers:
            self._list(self.listing, path)

    def place_of(self, path: Path | None) -> int | None:
        """Among all the files."""
        return self._places.get(path) if path else None

    def index_of(self, path: Path | None) -> QModelIndex:
        return self.index(self._row_numbers.get(path, -1) if path else -1)

    def unreadable(self, path: Path) -> bool:
        return path in self.glances and self.glances[path].image is None

    def take(self, glance: Glance) -> None:
        if glance.path not in self._places:
            return
        if glance.holds_no_image and not self.listing.patients:
            paths = [path for path in self.paths if path != glance.path]
            self._list(replace(self.listing, paths=paths), None)
        else:
            self.glances[glance.path] = glance
            self.add_states({glance.path: glance.state})

    def add_states(self, states: Mapping[Path, State]) -> None:
        """As read from the store, so an edit that has been noted meanwhile stands."""
        self.states = {**states, **self.states}
        self._repaint()

    def set_state(self, path: Path, state: State) -> None:
        if self.states.get(path) != state:
            self.states[path] = state
            self._repaint()

    def hide_names(self, hidden: bool) -> None:
        self._hidden = hidden
        self._repaint()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        return self._file_data(row, role) if isinstance(row, Path) else self._heading(row, role)

    def _file_data(self, path: Path, role: int) -> Any:
        glance = self.glances.get(path)
        mark, colour = MARKS.get(self.states.get(path, State.TO_DO), ("", ""))
        if glance and not glance.image:
            mark, colour = "cannot be read", theme.MUTED
        if role == _DECORATION:
            return (glance and (glance.veiled if self._hidden else glance.image)) or self._blank
        if role == _FOREGROUND and colour:
            return QColor(colour)
        if role == _TIP and not self._hidden:
            return _as_text(str(path.relative_to(self.listing.folder)))
        if role != _DISPLAY:
            return None
        name = self._names.get(path) or f"Image {self._places[path] + 1}"
        if not (self._hidden or self.listing.patients):
            name = str(path.relative_to(self.listing.folder))
        count = f"{glance.frames} frames" if glance and glance.frames > 1 else ""
        if self.listing.patients and not self._hidden:
            count = count or path.name
        return "\n".join(filter(None, [name, count, mark]))

    def _heading(self, heading: Heading, role: int) -> Any:
        group, level, is_open = heading
        if role == _DISPLAY:
            return ("▾ " if is_open else "▸ ") * (level == 0) + group.label(self._hidden)
        if role == _TIP:
            return _as_text(group.label(self._hidden))
        if role == _FONT and level == 0:
            font = QFont()
            font.setBold(True)
            return font
        return QColor(theme.MUTED) if role == _FOREGROUND and level == 2 else None

    def _list(self, listing: Listing, shown: Path | None) -> None:
        self.beginResetModel()
        self.listing, self._names = listing, {}
        self._places = {path: place for place, path in enumerate(listing.paths)}
        self.rows = [] if listing.patients else list(listing.paths)
        for patient in listing.patients:
            folded = shown not in patient.paths
            self.rows += [Heading(patient, 0, False)] if folded else self._rows_of(patient, 0)
        self._row_numbers = {row: n for n, row in enumerate(self.rows) if isinstance(row, Path)}
        self.endResetModel()
        self.states_changed.emit()

    def _rows_of(self, group: Group, level: int) -> Iterator[Path | Heading]:
        if group.path:
            self._names[group.path] = group.plain_name.partition(" · ")[0]
            yield group.path
        else:
            yield Heading(group, level)
            for member in group.groups:
                yield from self._rows_of(member, level + 1)

    def _repaint(self) -> None:
        if self.rows:
            self.dataChanged.emit(self.index(0), self.index(len(self.rows) - 1))
        self.states_changed.emit()


_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_DECORATION = Qt.ItemDataRole.DecorationRole.value
_FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
_FONT = Qt.ItemDataRole.FontRole.value
_TIP = Qt.ItemDataRole.ToolTipRole.value


def _as_text(tip: str) -> str:
    """A tooltip would read a name as markup."""
    return f"<nobr>{html.escape(tip)}</nobr>"
