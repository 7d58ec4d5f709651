"""The list of outlines and calipers, and the measurements of the selected one."""

import functools

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QGridLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from camgui.study.table import MEASURES, Row, quantity
from camgui.ui import theme, widgets
from camgui.ui.contour.drawing import Entry
from camgui.workspace.editor import Editor

_ID = Qt.ItemDataRole.UserRole
_EMPTY = "Point at a structure to see its outline,\nand click to take it."
_TIPS = {
    "longest_diameter": "The two points of the outline that lie farthest apart",
    "perpendicular_diameter": "The longest line inside the outline at right angles to that",
    "ellipse_circumference": "Of the ellipse that fits the outline, as for head circumference",
    "roundness": "Perimeter² / area: 12.6 for a circle, and more for any other shape",
    "mean_brightness": "In the file's own grey levels, whatever the display settings",
}


@functools.cache
def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(24, 24)
    pixmap.fill(QColor(colour))
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or selecting would tint it
    return icon


class ItemTable(QTreeWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._names: dict[int, str] = {}
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setMinimumHeight(72)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys stay with the frames
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setToolTip("Click a row to select it, and double-click to rename it")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemPressed.connect(lambda row: editor.workspace.select(row.data(0, _ID)))
        self.itemDoubleClicked.connect(self.rename)
        self.itemChanged.connect(self._take_name)
        editor.workspace.scan_closing.connect(self.clear)  # which ends any renaming

    def show_entries(self, entries: list[Entry]) -> None:
        """Rows are reused, so a name can be typed while the loop plays."""
        selected = self._editor.workspace.selected
        self._names = {entry.item.id: entry.item.name for entry in entries}
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(entries):
                self.takeTopLevelItem(len(entries))
            self.clearSelection()
            for index, (item, outline, size, _) in enumerate(entries):
                if (row := self.topLevelItem(index)) is None:
                    row = QTreeWidgetItem(self)
                    row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
                row.setData(0, _ID, item.id)
                row.setText(0, item.name)
                if row.data(1, _ID) != item.colour:
                    row.setData(1, _ID, item.colour)
                    row.setIcon(0, swatch(item.colour))
                unreviewed = "unreviewed  " if outline and not outline.reviewed else ""
                row.setText(1, unreviewed + size or "not on this frame")
                row.setForeground(1, QColor(theme.TEXT if size else theme.MUTED))
                row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                if item is selected:
                    self.setCurrentItem(row)
                    row.setSelected(True)

    def rename(self) -> None:
        for row in self.selectedItems():
            self.editItem(row, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.topLevelItemCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, _EMPTY)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.state() == self.State.EditingState:
            event.accept()  # Enter ends the name, not the outline
            return True
        return super().event(event)

    def _take_name(self, row: QTreeWidgetItem) -> None:
        id, name = row.data(0, _ID), row.text(0).strip()
        if name and name != self._names.get(id):
            self._editor.rename(id, name)
        self._editor.changed.emit()  # puts the old name back if the new one was refused


class Details(QWidget):
    """Its lines stay in place whatever is selected, so that the panel never jumps."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(2, 2, 2, 0)
        grid.setVerticalSpacing(1)
        self.values = {key: widgets.label() for key in MEASURES if key != "distance"}
        for line, (key, value) in enumerate(self.values.items()):
            name = widgets.label(MEASURES[key][0], "note")
            name.setToolTip(_TIPS.get(key, ""))
            grid.addWidget(name, line, 0)
            grid.addWidget(value, line, 1, Qt.AlignmentFlag.AlignRight)
        self.show_row(None)

    def show_row(self, row: Row | None) -> None:
        for key, value in self.values.items():
            known = row is not None and row[key] is not None
            value.setText(
                quantity(row[key], row["unit"], MEASURES[key][1]) if row and known else "–"
            )
