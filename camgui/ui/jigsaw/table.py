"""The sortable table of pieces, or of regions and their shapes."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

# The headings and formats of those columns of `piece_columns` and `region_table` that are shown.
_COLUMNS = {
    "piece": ("Piece", "d"),
    "size": ("Size", ",.0f"),
    "region": ("Region", "d"),
    "area": ("Area", ",.0f"),
    "mean": ("Mean", ".5g"),
    "roundness": ("Roundness", ".1f"),
    "solidity": ("Solidity", ".2f"),
    "eccentricity": ("Eccentricity", ".2f"),
    "major_axis": ("Major axis", ",.1f"),
    "minor_axis": ("Minor axis", ",.1f"),
    "perimeter": ("Perimeter", ",.0f"),
    "deviation": ("Deviation", ".3g"),
}
# Looked up once: Qt asks for every role of every visible cell at each redraw.
_DISPLAY, _ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Pieces(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: dict[str, np.ndarray] = {}
        self._names = ["piece", "size", "mean", "deviation"]
        self.order = np.zeros(0, int)  # the piece in each row
        self._sorting = 0, Qt.SortOrder.AscendingOrder

    def set_columns(self, columns: dict[str, np.ndarray]) -> None:
        self.columns = columns
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.beginResetModel()
        self._names = [name for name in _COLUMNS if name in self.columns] or self._names
        name = self._names[min(column, len(self._names) - 1)]
        rising = np.argsort(self.columns.get(name, []))
        self.order = rising if order == Qt.SortOrder.AscendingOrder else rising[::-1]
        self.endResetModel()

    def rowCount(self, parent: object = None) -> int:
        return len(self.order)

    def columnCount(self, parent: object = None) -> int:
        return len(self._names)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            name = self._names[index.column()]
            return format(self.columns[name][self.order[index.row()]], _COLUMNS[name][1])
        return _RIGHT if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            return _COLUMNS[self._names[section]][0]
        return None


class PieceTable(QTableView):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.pieces = _Pieces(self)
        self._selected: int | None = None
        self.setModel(self.pieces)
        self.setMinimumHeight(90)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0" * 9))
        self.horizontalHeader().setHighlightSections(False)
        self.setSortingEnabled(True)
        self.sortByColumn(1, Qt.SortOrder.DescendingOrder)
        self.selectionModel().selectionChanged.connect(self._announce)
        self.pieces.modelReset.connect(lambda: self.select(self._selected))

    def set_columns(self, columns: dict[str, np.ndarray]) -> None:
        if columns or self.pieces.columns:
            self.pieces.set_columns(columns)

    def select(self, piece: int | None) -> None:
        """Show a piece that was picked on the image."""
        self._selected = piece
        rows = np.flatnonzero(self.pieces.order == (-1 if piece is None else piece))
        if len(rows):
            self.selectRow(int(rows[0]))
        else:
            self.clearSelection()

    def _announce(self) -> None:
        for index in self.selectionModel().selectedRows():
            piece = int(self.pieces.order[index.row()])
            if piece != self._selected:
                self._selected = piece
                self.chosen.emit(piece)
