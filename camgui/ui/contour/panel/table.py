"""The list of outlines and calipers."""

import functools
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QCompleter,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from camgui.study.exams.model import caution
from camgui.ui import theme
from camgui.ui.contour.drawing import length_of
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.examining import Reading

_ID = Qt.ItemDataRole.UserRole


class Row(NamedTuple):
    id: int
    name: str
    colour: str
    size: str
    ink: str = theme.TEXT


@functools.cache
def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(6, 6, 20, 20)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or selecting would tint it
    return icon


def rows_of(editor: Editor, reading: Reading | None) -> list[Row]:
    """Every structure, in the exam's order, then this frame's calipers."""
    scan, study, frame = editor.workspace.scan, editor.workspace.study, editor.workspace.frame
    if scan is None:
        return []
    views = [it.view for it in reading.findings.key_frames] if reading else []
    order = {view.structure.id: at for at, view in enumerate(views) if not view.file}
    rows = []
    for it in sorted(study.structures, key=lambda it: order.get(it.id, len(views))):
        size, ink = "not on this frame", theme.MUTED
        if outline := it.outlines.get(frame):
            known, status = reading and reading.measured.get(it.id), caution(outline)
            size = f"{status}  {editor.exam.label(known[1]) if known else ''}".strip()
            ink = {"check": theme.ORANGE, "unreviewed": theme.MUTED}.get(status, theme.TEXT)
        rows.append(Row(it.id, it.name, it.colour, size, ink))
    for line in study.calipers_on(frame):
        size = length_of(line.start, line.end, scan.scale, study.calibration)
        rows.append(Row(line.id, line.name, line.colour, size))
    return rows


class ItemTable(QTreeWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._rows: list[Row] = []
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setMinimumHeight(1)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys stay with the frames
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setItemDelegateForColumn(0, _Namer(editor, self))
        self.setToolTip("Click a row to select it, and double-click to rename it")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemPressed.connect(lambda row: editor.workspace.select(row.data(0, _ID)))
        self.itemDoubleClicked.connect(self.rename)
        self.itemChanged.connect(self._take_name)
        editor.workspace.scan_closing.connect(lambda: self.show_rows([]))  # ends any renaming

    def show_rows(self, rows: list[Row]) -> None:
        """Rows are reused, so a name can be typed while the loop plays."""
        selected, old, self._rows = self._editor.workspace.selected, self._rows, rows
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(rows):
                self.takeTopLevelItem(len(rows))
            for index, row in enumerate(rows):
                if row not in old[index : index + 1]:
                    self._fill(self.topLevelItem(index) or QTreeWidgetItem(self), row)
            ids = [row.id for row in rows]
            if selected and selected.id in ids:
                self.setCurrentItem(self.topLevelItem(ids.index(selected.id)))  # type: ignore[arg-type]
            else:
                self.setCurrentIndex(QModelIndex())
        widest = max((row.size for row in rows), key=len, default="")
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance(widest) + 24)

    def rename(self) -> None:
        for row in self.selectedItems():
            self.editItem(row, 0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.state() == self.State.EditingState:
            event.accept()  # Enter ends the name, not the outline
            return True
        return super().event(event)

    def _fill(self, item: QTreeWidgetItem, row: Row) -> None:
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setData(0, _ID, row.id)
        item.setText(0, row.name)
        if item.data(1, _ID) != row.colour:
            item.setData(1, _ID, row.colour)
            item.setIcon(0, swatch(row.colour))
        item.setText(1, row.size)
        item.setForeground(1, QColor(row.ink))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _take_name(self, item: QTreeWidgetItem) -> None:
        row, name = self._rows[self.indexOfTopLevelItem(item)], item.text(0).strip()
        with QSignalBlocker(self):
            item.setText(0, row.name)  # until the study has the new one, which it may refuse
        if name and name != row.name:
            self._editor.rename(row.id, name)


class _Namer(QStyledItemDelegate):
    """Offers the names that were typed before."""

    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor

    def createEditor(
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget:
        field = QLineEdit(parent)
        if self._editor.names:
            names = QCompleter(self._editor.names, field)
            names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            field.setCompleter(names)
            names.activated.connect(lambda _: self._take(field))
            QTimer.singleShot(0, field, names.complete)
        return field

    def _take(self, field: QLineEdit) -> None:
        self.commitData.emit(field)
        self.closeEditor.emit(field)
