"""Centile charts, for the strip under the image and for the report."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from camgui.study.exams.results import Chart
from camgui.ui import theme
from camgui.ui.contour.drawing import round_number
from camgui.ui.contour.marks import polyline

_WEEKS_AROUND = 3  # over a whole pregnancy, a small chart's centiles would run together
_WIDEST = 260


def draw_chart(
    painter: QPainter, rect: QRectF, chart: Chart, ink: str = theme.MUTED, accent: str = theme.SKY
) -> None:
    """The centiles for a few weeks round the measurement. All sizes follow the painter's font."""
    metrics = painter.fontMetrics()
    line, digit = metrics.height(), metrics.horizontalAdvance("0")
    box = rect.adjusted(5 * digit, 1.2 * line, -4 * digit, -1.2 * line)
    age, value = chart.point
    first = max(age - _WEEKS_AROUND, chart.weeks[0])
    last = min(age + _WEEKS_AROUND, chart.weeks[-1])
    weeks = np.linspace(first, last, 16)
    curves = {name: np.interp(weeks, chart.weeks, it) for name, it in sorted(chart.curves.items())}
    everything = np.concatenate([*curves.values(), [value]])
    low, high = everything.min(), everything.max()
    span = low - 0.06 * (high - low), high + 0.06 * (high - low)

    def place(week: float | np.ndarray, size: float | np.ndarray) -> np.ndarray:
        x = np.interp(week, (first, last), (box.left(), box.right()))
        return np.stack([x, np.interp(size, span, (box.bottom(), box.top()))], axis=-1)

    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(ink), line / 24))
    painter.drawText(
        QPointF(box.left(), rect.top() + metrics.ascent()), f"{chart.title}, {chart.unit}"
    )
    painter.drawLines([QLineF(box.bottomLeft(), it) for it in (box.topLeft(), box.bottomRight())])
    for week in ticks(first, last, 4):
        write(painter, place(week, low)[0], box.bottom() + 0.7 * line, f"{week:g}", ink)
    write(painter, box.right() + 2 * digit, box.bottom() + 0.7 * line, "wk", ink)
    for size in ticks(*span, 4):
        write(painter, box.left() - 2.6 * digit, place(first, size)[1], f"{size:g}", ink)
    for centile, sizes in curves.items():
        style = Qt.PenStyle.SolidLine if centile == 50 else Qt.PenStyle.DotLine
        painter.setPen(QPen(QColor(ink), line / 16, style))
        painter.drawPolyline(polyline(place(weeks, sizes)))
        if centile in (min(curves), max(curves)):
            write(
                painter, box.right() + 1.6 * digit, place(last, sizes[-1])[1], f"{centile:g}", ink
            )
    painter.setPen(QPen(QColor(accent), line / 2, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoint(QPointF(*place(age, value)))
    painter.restore()


def ticks(low: float, high: float, most: int) -> np.ndarray:
    """Round numbers for an axis."""
    step = round_number(2.5 * (high - low) / most)
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)


def write(painter: QPainter, x: float, y: float, text: str, colour: str = theme.MUTED) -> None:
    """Text centred on a point."""
    painter.setPen(QColor(colour))
    centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(x - 1, y - 1, 2, 2), centred, text)


class ChartStrip(QWidget):
    """An exam's charts, side by side. Its height never changes, so the image never jumps."""

    def __init__(self) -> None:
        super().__init__()
        self.charts: Sequence[Chart] = ()
        self.setFixedHeight(8 * self.fontMetrics().height())
        self.setStyleSheet("font-size: 11px")

    def show_charts(self, charts: Sequence[Chart]) -> None:
        if charts is not self.charts:
            self.charts = charts
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.charts:
                text = "Centiles appear here once there is a date and a measurement."
                write(painter, self.width() / 2, self.height() / 2, text)
            width = min(self.width() / max(len(self.charts), 1), _WIDEST)
            for index, chart in enumerate(self.charts):
                draw_chart(
                    painter, QRectF(index * width + 6, 6, width - 12, self.height() - 8), chart
                )
