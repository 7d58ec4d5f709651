"""An experiment's result as a widget: its plot, or else its table."""

import math

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from camgui.lab.experiments import COLUMNS, Result
from camgui.lab.plots import Panel, Plot
from camgui.ui import theme


def figure_widget(result: Result) -> QWidget:
    return _plot(result.plot) if result.plot else _table(result)


def _table(result: Result) -> QTableWidget:
    table = QTableWidget(len(result.rows), len(COLUMNS))
    table.setHorizontalHeaderLabels(list(COLUMNS.values()))
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.horizontalHeader().setMinimumSectionSize(64)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(56)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.horizontalHeader().setStretchLastSection(True)
    for r, row in enumerate(result.cells()):
        for c, text in enumerate(row):
            cell = QTableWidgetItem(text)
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            table.setItem(r, c, cell)
    return table


def _plot(plot: Plot) -> pg.GraphicsLayoutWidget:
    widget = pg.GraphicsLayoutWidget()
    for r, row in enumerate(plot.rows):
        top = max(y for panel in row for curve in panel.curves for y in curve.y if math.isfinite(y))
        for c, panel in enumerate(row):
            item = widget.addPlot(r, c, enableMenu=False)
            if r == 0 and len(panel.curves) == 1:
                item.setTitle(panel.curves[0].name, color=panel.curves[0].colour, size="12pt")
            elif r == 0:
                item.addLegend(offset=(10, -10), labelTextColor=theme.TEXT, brush=theme.PANEL)
            if r == len(plot.rows) - 1:
                item.setLabel("bottom", panel.x_label)
            if c == 0:
                item.setLabel("left", panel.y_label)
            _draw(item, panel)
            item.setYRange(0, top, padding=0.05)
    return widget


def _draw(item: pg.PlotItem, panel: Panel) -> None:
    item.setMouseEnabled(False, False)
    item.hideButtons()
    item.showGrid(True, True, 0.15)
    item.invertX(panel.reverse_x)
    item.getAxis("left").enableAutoSIPrefix(False)
    item.getAxis("left").setWidth(46)
    place = math.log2 if panel.log_x else float
    if panel.log_x:
        item.getAxis("bottom").setTicks([[(place(x), f"{x:g}") for x in panel.curves[0].x]])
    for curve, symbol in zip(panel.curves, "ost", strict=False):
        item.plot(
            [place(x) for x in curve.x],
            list(curve.y),
            name=curve.name,
            pen=pg.mkPen(curve.colour, width=2),
            symbol=symbol,
            symbolSize=7,
            symbolPen=None,
            symbolBrush=curve.colour,
            antialias=True,
        )
