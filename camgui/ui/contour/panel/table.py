"""The worksheet's list: what the exam needs, and the outlines and calipers that there are."""

import functools
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QCompleter,
    QHeaderView,
    QLineEdit,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from camgui.study.exams.results import Target
from camgui.study.exams.views import View, status_of
from camgui.ui import theme
from camgui.workspace.contour.examining import Examining
from camgui.workspace.contour.worksheet import WorksheetRow

Cell = QModelIndex | QPersistentModelIndex
_ROLE = Qt.ItemDataRole
_INKS = {"check": theme.ORANGE, "unreviewed": theme.MUTED}


@functools.cache
def swatch(colour: str, mark: str = "dot") -> QIcon:
    """A "dot", a "tick" for a row that is done, or a "ring" for one that is not."""
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 3))
        painter.setBrush(QColor("transparent" if mark == "ring" else colour))
        inset = 3 if mark == "tick" else 7
        painter.drawEllipse(inset, inset, 32 - 2 * inset, 32 - 2 * inset)
        if mark == "tick":
            painter.setPen(QPen(QColor("black"), 4))
            painter.drawLine(9, 17, 14, 22)
            painter.drawLine(14, 22, 23, 11)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or selecting would tint it
    return icon


class WorksheetModel(QAbstractTableModel):
    """Words a row only when it comes into view, so that a long list costs no more than a short."""

    def __init__(self, examining: Examining, parent: QWidget) -> None:
        super().__init__(parent)
        self._examining, self._workspace = examining, examining.editor.workspace
        self.rows: Sequence[WorksheetRow] = ()
        self.aim: Target | None = None
        self._sizes: dict[int, tuple[str, str]] = {}

    def show_rows(self, rows: Sequence[WorksheetRow]) -> None:
        """The list is never reset, so a name can be typed while the loop plays."""
        old, new = len(self.rows), len(rows)
        if new != old:
            begin = self.beginInsertRows if new > old else self.beginRemoveRows
            begin(QModelIndex(), min(old, new), max(old, new) - 1)
        self.rows, self._sizes = rows, {}
        if new != old:
            self.endInsertRows() if new > old else self.endRemoveRows()

    def rowCount(self, parent: Cell = QModelIndex()) -> int:  # noqa: B008
        return len(self.rows)

    def columnCount(self, parent: Cell = QModelIndex()) -> int:  # noqa: B008
        return 2

    def flags(self, index: Cell) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Cell, role: int = _ROLE.DisplayRole) -> Any:
        row, is_size = self.rows[index.row()], index.column() == 1
        if role == _ROLE.DisplayRole:
            return self.size_of(index.row())[0] if is_size else row.label
        if role == _ROLE.EditRole:
            return row.view.annotation.name if row.view else ""
        if role == _ROLE.ForegroundRole:
            return QColor(self.size_of(index.row())[1] if is_size else self._ink_of(row))
        if role == _ROLE.DecorationRole and not is_size:
            return self._icon_of(row)
        if role == _ROLE.TextAlignmentRole and is_size:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _ROLE.FontRole and row.heading:
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        return None

    def setData(self, index: Cell, value: Any, role: int = _ROLE.EditRole) -> bool:
        view, name = self.rows[index.row()].view, str(value).strip()
        if view and name and name != view.annotation.name:
            self._examining.rename(view, name)
        return True

    def size_of(self, index: int) -> tuple[str, str]:
        """The text at the right of a row, and its colour."""
        if index not in self._sizes:
            self._sizes[index] = self._worded(self.rows[index])
        return self._sizes[index]

    def _worded(self, row: WorksheetRow) -> tuple[str, str]:
        view, sheet, workspace = row.view, self._examining.sheet, self._workspace
        if row.heading:
            main = next((it for it in row.heading.results if it.main and len(it.views) > 1), None)
            text, status = (main.text, main.status) if main else ("", "")
        elif row.task or not (view and sheet):
            text, status = row.task.text if row.task else "", status_of([view] if view else [])
            if view and view.scan is workspace.scan and view.frame != workspace.frame:
                text = f"frame {view.frame + 1}: {text}"
        elif view.scan is workspace.scan and workspace.frame not in view.annotation.frames:
            return "not on this frame", theme.MUTED
        else:
            here = view.on(workspace.frame) if view.scan is workspace.scan else view
            text, status = sheet.exam.size_of(here), here.status
        return f"{status}  {text}".strip(), _INKS.get(status, theme.TEXT)

    def _ink_of(self, row: WorksheetRow) -> str:
        if row.task and row.task.target == self.aim:
            return theme.SKY
        return theme.MUTED if row.task and not (row.view or row.task.done) else theme.TEXT

    def _icon_of(self, row: WorksheetRow) -> QIcon | None:
        task, colour = row.task, row.view.annotation.colour if row.view else self._ink_of(row)
        if task is None:
            return None if row.heading else swatch(colour)
        return (
            theme.icon("new") if task.optional else swatch(colour, "tick" if task.done else "ring")
        )


class WorksheetTable(QTableView):
    def __init__(self, examining: Examining) -> None:
        super().__init__(showGrid=False, wordWrap=True)
        self._examining, self._workspace = examining, examining.editor.workspace
        self.list = WorksheetModel(examining, self)
        self.setModel(self.list)
        self._state: object = None  # what the rows on show follow from
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys stay with the frames
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegateForColumn(0, _Namer(examining, self))
        self.setToolTip("Click a row to see it, or to fill it next. Double-click to rename it")
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setMinimumHeight(3 * self.verticalHeader().defaultSectionSize())
        self.pressed.connect(lambda index: examining.choose_row(self.list.rows[index.row()]))
        self.verticalScrollBar().actionTriggered.connect(
            lambda _: QTimer.singleShot(0, self, self._fit)
        )
        self.doubleClicked.connect(self.rename)
        self._workspace.scan_closing.connect(self.reset)  # which ends any renaming

    def refresh(self) -> None:
        examining, model = self._examining, self.list
        workspace = self._workspace
        state = examining.sheet, workspace.frame, examining.selected_id, examining.editor.target
        if state == self._state:
            return
        self._state, model.aim = state, examining.aim
        model.show_rows(examining.sheet.rows if examining.sheet else ())
        if (current := self._current_row()) is None:
            self.selectionModel().clear()
        elif current != self.currentIndex().row() and self.state() != self.State.EditingState:
            self.selectRow(current)
            self._show_current()
        self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_current()

    def rename(self) -> None:
        index = self.list.index(self.currentIndex().row(), 0)
        if index.isValid() and (view := self.list.rows[index.row()].view) and self._is_here(view):
            self.setCurrentIndex(index)
            self.edit(index)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.state() == self.State.EditingState:
            event.accept()  # Enter ends the name, not the outline
            return True
        return super().event(event)

    def _current_row(self) -> int | None:
        """That of the selected annotation, or else the one that the user chose to fill."""
        sheet, target = self._examining.sheet, self._examining.editor.target
        view = sheet.view_of(self._examining.selected_id) if sheet else None
        for index, row in enumerate(self.list.rows):
            if (
                row.view is view and not row.heading
                if view
                else row.task and row.task.target == target
            ):
                return index
        return None

    def _show_current(self) -> None:
        """With the row after it, which is often the next to fill."""
        if (row := self.currentIndex().row()) >= 0:
            for _ in range(2):  # the rows that come into view may need a second line
                self.updateGeometries()
                for each in (min(row + 1, len(self.list.rows) - 1), row):
                    self.scrollTo(self.list.index(each, 0))
                self._fit()

    def _fit(self) -> None:
        """Give the sizes the width that they need, and a long name a second line."""
        metrics, header = self.fontMetrics(), self.verticalHeader()
        first = max(self.rowAt(0), 0)
        rows = self.list.rows[first : first + self.height() // header.defaultSectionSize() + 2]
        sizes = (
            metrics.horizontalAdvance(self.list.size_of(first + at)[0]) for at in range(len(rows))
        )
        self.setColumnWidth(1, round(1.1 * max(sizes, default=0)) + 12)
        for index, row in enumerate(rows, first):
            long = 1.15 * metrics.horizontalAdvance(row.label) + 44 > self.columnWidth(0)
            wanted = self.sizeHintForRow(index) if long else 0
            header.resizeSection(index, max(wanted, header.defaultSectionSize()))

    def _is_here(self, view: View) -> bool:
        return view.scan is self._workspace.scan


class _Namer(QStyledItemDelegate):
    """Indents a row under its heading, and offers the names that were typed before."""

    def __init__(self, examining: Examining, table: WorksheetTable) -> None:
        super().__init__(table)
        self._examining, self._list = examining, table.list

    def initStyleOption(self, option: Any, index: Cell) -> None:
        super().initStyleOption(option, index)
        if self._list.rows[index.row()].indented:
            option.decorationSize.setWidth(option.decorationSize.width() + 10)
            option.decorationAlignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Cell) -> QWidget:
        field = QLineEdit(parent)
        if self._examining.names:
            names = QCompleter(self._examining.names, field)
            names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(names)
            names.activated.connect(lambda _: self._take(field))
            QTimer.singleShot(0, field, names.complete)
        return field

    def _take(self, field: QLineEdit) -> None:
        self.commitData.emit(field)
        self.closeEditor.emit(field)
