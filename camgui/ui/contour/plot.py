"""Area against time. Clicking or dragging on it changes the frame."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from camgui.io.scan import Scan
from camgui.outline import geometry
from camgui.study.calibration import Calibration
from camgui.study.measure import measure_area
from camgui.study.model import Structure
from camgui.ui import theme


class Areas(NamedTuple):
    """One structure through a loop. `values` is NaN on frames without an outline."""

    values: np.ndarray
    reviewed: list[int]
    unit: str
    colour: str


def areas_of(structure: Structure, scan: Scan, calibration: Calibration | None) -> Areas:
    """All in pixels if any frame has no scale, since one axis cannot hold both."""
    outlines = structure.outlines
    found = [measure_area(outline, scan.scale, calibration) for outline in outlines.values()]
    in_mm = all(spacing.mm_per_pixel for _, spacing in found)
    values = np.full(len(scan), np.nan)
    for (frame, outline), (area, _) in zip(outlines.items(), found, strict=True):
        values[frame] = area if in_mm else geometry.area(outline.contour)
    reviewed = [frame for frame, outline in outlines.items() if outline.reviewed]
    return Areas(values, reviewed, "mm" if in_mm else "px", structure.colour)


class AreaPlot(pg.PlotWidget):
    frame_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(background=theme.PANEL, enableMenu=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip("Area against time. Dots mark reviewed frames. Click or drag to go to one.")
        menu = self.plotItem.ctrlMenu
        menu.setParent(self, menu.windowFlags())  # or it would outlive the window
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.setContentsMargins(0, 6, 8, 0)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setStyle(maxTickLevel=1, tickLength=3)
        self._times: np.ndarray = np.zeros(1)
        self.line = pg.PlotCurveItem(connect="finite", antialias=True)
        self._dots = pg.ScatterPlotItem(size=6, pen=None)
        self.marker = pg.InfiniteLine(pen=theme.TEXT)
        for item in (self.line, self._dots, self.marker):
            self.plotItem.addItem(item)

    def show_scan(self, scan: Scan) -> None:
        timed = scan.frame_times is not None
        self._times = np.array(scan.frame_times) if timed else np.arange(len(scan)) + 1.0
        self.plotItem.getAxis("bottom").tickStrings = lambda values, *_: [
            f"{value:g} s" if timed else f"{value:g}" for value in values
        ]
        self.plotItem.setXRange(self._times[0], self._times[-1], padding=0.01)
        self.show_areas(None)

    def show_areas(self, areas: Areas | None) -> None:
        axis = self.plotItem.getAxis("left")
        self.setVisible(areas is not None)
        if areas is None:
            self.line.clear()
            return
        axis.tickStrings = lambda values, *_: [f"{value:.10g} {areas.unit}²" for value in values]
        axis.setWidth(
            self.fontMetrics().horizontalAdvance(f"{np.nanmax(areas.values):.0f}0 mm²") + 12
        )
        axis.picture = None  # the unit may have changed while the range has not
        self.line.setData(
            self._times, areas.values, pen=pg.mkPen(areas.colour, width=2), connect="finite"
        )
        self._dots.setData(
            self._times[areas.reviewed], areas.values[areas.reviewed], brush=areas.colour
        )
        low, high = np.nanmin(areas.values), np.nanmax(areas.values)
        margin = max(0.1 * (high - low), 0.02 * high)
        self.plotItem.setYRange(low - margin, high + margin, padding=0)

    def show_frame(self, frame: int) -> None:
        self.marker.setValue(self._times[min(frame, len(self._times) - 1)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            place = QPointF(self.mapToScene(event.position().toPoint()))
            time = self.plotItem.vb.mapSceneToView(place).x()
            self.frame_chosen.emit(int(np.abs(self._times - time).argmin()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()
