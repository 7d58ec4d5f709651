"""Area against time. Clicking or dragging on it changes the frame."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from camgui.io.scan import Scan
from camgui.outline.model import Outline
from camgui.study.calibration import Calibration, Spacing
from camgui.study.measure import measure_area
from camgui.study.model import Annotation
from camgui.ui import theme
from camgui.ui.contour.chart import ticks, write
from camgui.ui.contour.marks import polyline

_FLAG = 11  # half the width of a flag's two letters


class Areas(NamedTuple):
    """One structure through a loop. `values` is NaN on frames without an outline."""

    values: np.ndarray
    reviewed: list[int]
    unit: str
    colour: str


class AreaFinder:
    """Measures only the outlines that are new to it, as a carry adds one at a time."""

    def __init__(self, scan: Scan, calibration: Calibration | None) -> None:
        self.scan, self.calibration = scan, calibration
        self._known: dict[Outline, tuple[float, Spacing]] = {}

    def areas_of(self, structure: Annotation) -> Areas:
        """All in pixels if any frame has no scale, since one axis cannot hold both."""
        outlines, scale = structure.outlines, self.scan.scale
        known = self._known = {
            it: self._known.get(it) or measure_area(it, scale, self.calibration)
            for it in outlines.values()
        }
        in_mm = all(spacing.mm_per_pixel for _, spacing in known.values())
        values = np.full(len(self.scan), np.nan)
        for frame, outline in outlines.items():
            area, spacing = known[outline]
            values[frame] = outline.area() if spacing.mm_per_pixel and not in_mm else area
        reviewed = [frame for frame, outline in outlines.items() if outline.settled]
        if in_mm and np.nanmax(values) >= 100:
            return Areas(values / 100, reviewed, "cm", structure.colour)
        return Areas(values, reviewed, "mm" if in_mm else "px", structure.colour)


class AreaPlot(QWidget):
    """Painted directly: a pyqtgraph plot takes longer than a screen refresh to make."""

    frame_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setToolTip("Area against time. Dots mark reviewed frames. Click or drag to go to one.")
        self.areas: Areas | None = None
        self.frame = 0
        self.flags: list[tuple[int, str]] = []
        self.caption = ""  # shown while there is nothing to plot
        self._times: np.ndarray = np.arange(2.0)
        self._time_unit = ""
        self._chart: QPixmap | None = None  # all but the marker, which moves as the loop plays

    def show_scan(self, scan: Scan) -> None:
        times = scan.frame_times
        timed = times is not None and times[-1] > times[0]
        self._times = np.array(times) if timed else np.arange(len(scan)) + 1.0
        self._time_unit = " s" if timed else ""
        self.show_areas(None)

    def show_areas(self, areas: Areas | None) -> None:
        self.areas, self._chart = areas, None
        self.update()

    def show_frame(self, frame: int) -> None:
        self.frame = frame
        self.update()

    def show_flags(self, flags: list[tuple[int, str]]) -> None:
        """Name some frames, such as end-diastole."""
        if flags != self.flags:
            self.flags = flags
            self.show_areas(self.areas)

    def x_of(self, time: Any) -> Any:
        return np.interp(time, self._times[[0, -1]], (self._box.left(), self._box.right()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.areas and event.buttons() & Qt.MouseButton.LeftButton:
            gaps = np.abs(self.x_of(self._times) - event.position().x())
            self.frame_chosen.emit(int(gaps.argmin()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.areas is None:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.caption)
                return
            ratio, box = self.devicePixelRatio(), self._box
            if self._chart is None or self._chart.size() != self.size() * ratio:
                self._chart = QPixmap(self.size() * ratio)
                self._chart.setDevicePixelRatio(ratio)
                self._chart.fill(QColor(theme.PANEL))
                with QPainter(self._chart) as on_chart:
                    self._draw_chart(on_chart, self.areas)
            painter.drawPixmap(0, 0, self._chart)
            painter.setPen(QColor(theme.TEXT))
            x = self.x_of(self._times[self.frame])
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))

    def _draw_chart(self, painter: QPainter, areas: Areas) -> None:
        box, low, high = self._box, np.nanmin(areas.values), np.nanmax(areas.values)
        margin = max(0.1 * (high - low), 0.02 * high)
        span = low - margin, high + margin
        y_of: Any = partial(np.interp, xp=span, fp=(box.bottom(), box.top()))
        xs, ys = self.x_of(self._times), y_of(areas.values)
        painter.fillRect(box, QColor(theme.FIELD))
        for area in ticks(*span, 4):
            y = float(y_of(area))
            painter.setPen(QColor(theme.BUTTON))
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
            write(painter, box.left() / 2, y, f"{area:.10g} {areas.unit}²")
        below = (box.bottom() + self.height()) / 2
        flagged = [xs[frame] for frame, _ in self.flags]
        for time in ticks(self._times[0], self._times[-1], self.width() // 90 + 1):
            if all(abs(self.x_of(time) - x) > 3 * _FLAG for x in flagged):
                write(painter, self.x_of(time), below, f"{time:g}{self._time_unit}")
        for x, (_, text) in zip(flagged, self.flags, strict=True):
            painter.setPen(QPen(QColor(theme.SKY), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
            aside = sum(
                np.sign(x - other) * max(_FLAG - abs(x - other) / 2, 0) for other in flagged
            )
            write(painter, x + aside, below, text, theme.SKY)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(areas.colour), 1))  # any wider is far slower
        known = np.flatnonzero(np.isfinite(ys))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            painter.drawPolyline(polyline(np.column_stack([xs[run], ys[run]])))
        painter.setPen(QPen(QColor(areas.colour), 5, c=Qt.PenCapStyle.RoundCap))
        _, apart = np.unique(xs[areas.reviewed] // 5, return_index=True)
        dots = np.array(areas.reviewed, int)[apart]
        painter.drawPoints(polyline(np.column_stack([xs[dots], ys[dots]])))

    @property
    def _box(self) -> QRectF:
        metrics = self.fontMetrics()
        left = metrics.horizontalAdvance("000000 px² ")
        return QRectF(self.rect()).adjusted(left, 6, -16, -metrics.height() - 4)
