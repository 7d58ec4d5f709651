"""The numbers and the histogram of one piece, or of the two sides of a border."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from camgui.engine.borders import border_index
from camgui.engine.jigsaw import Jigsaw
from camgui.outline.edits import Point
from camgui.outline.model import pixel_at
from camgui.ui import theme

Choice = tuple[int, ...]  # nothing, a piece, or the two pieces of a border with the lower first
_BINS = 48


@dataclass(frozen=True)
class Inspection:
    title: str
    numbers: str
    shares: tuple[np.ndarray, ...]  # of each piece's pixels, in each bin
    span: tuple[float, float]


def choice_at(labels: np.ndarray, point: Point, reach: float) -> Choice:
    """The piece at a point, or its nearest border if one is within `reach` image pixels."""
    x, y = pixel_at(point)
    piece, nearest, found = int(labels[y, x]), reach, None
    for line, at, exact in ((labels[y], x, point[0]), (labels[:, x], y, point[1])):
        for direction in (-1, 1):
            ahead = line[at::direction][: int(reach) + 2]
            if (ahead != piece).any():
                steps = int((ahead != piece).argmax())
                distance = abs(at + direction * (steps - 0.5) - exact)
                if distance <= nearest:
                    nearest, found = distance, int(ahead[steps])
    return (piece,) if found is None else (min(piece, found), max(piece, found))


def read(jigsaw: Jigsaw, choice: Choice, noun: str) -> Inspection:
    """This looks at every pixel, so it belongs on a worker thread."""
    values = [jigsaw.brightness[jigsaw.labels == piece] for piece in choice]
    low, high = float(min(v.min() for v in values)), float(max(v.max() for v in values))
    bins = np.linspace(low, high if high > low else low + 1, _BINS + 1)
    if values[0].dtype.kind != "f":  # whole levels to a bin, or the histogram would be a comb
        width = np.ceil((high - low + 1) / _BINS)
        bins = np.arange(low, high + width + 1, width) - 0.5
    shares = tuple(np.histogram(v, bins)[0] / len(v) for v in values)
    if len(choice) == 1:
        pieces, (index,) = jigsaw.pieces, choice
        title = f"{noun.capitalize()} {index + 1}"
        numbers = (
            f"{int(pieces.size[index]):,} px  ·  mean {pieces.mean[index]:.5g}"
            f"  ·  deviation {pieces.deviation[index]:.3g}"
        )
    else:
        borders, (index,) = jigsaw.borders, border_index(jigsaw, np.array([choice]))
        title = f"Border of {noun}s {choice[0] + 1} and {choice[1] + 1}"
        numbers = (
            f"δ = {borders.delta[index]:,.1f}  ·  N* = {borders.n_star[index]:,.1f} px"
            f"  ·  length {int(borders.length[index]):,}"
        )
    return Inspection(title, numbers, shares, (low, high))


class Inspector(QWidget):
    """Painted in one piece, so that following the pointer costs no layout."""

    def __init__(self) -> None:
        super().__init__()
        self.reading: Inspection | None = None
        self.setFixedHeight(3 * self.fontMetrics().height() + 50)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_reading(self, reading: Inspection | None) -> None:
        if reading is not self.reading:
            self.reading = reading
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            area, line = QRectF(self.rect()).adjusted(8, 5, -8, -4), self.fontMetrics().height()
            align = Qt.AlignmentFlag
            painter.setPen(QColor(theme.MUTED))
            if (reading := self.reading) is None:
                painter.drawText(area, align.AlignCenter, "Point at a piece or a border")
                return
            for end, side in zip(reading.span, (align.AlignLeft, align.AlignRight), strict=True):
                painter.drawText(area, align.AlignBottom | side, f"{end:.5g}")
            painter.drawText(area, align.AlignBottom | align.AlignHCenter, "brightness")
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(area, align.AlignLeft, f"{reading.title}\n{reading.numbers}")
            _draw_histograms(painter, area.adjusted(0, 2 * line + 6, 0, -line - 1), reading.shares)


def _draw_histograms(painter: QPainter, area: QRectF, shares: tuple[np.ndarray, ...]) -> None:
    tallest = max(share.max() for share in shares)
    for share, name in zip(shares, (theme.YELLOW, theme.PINK), strict=False):
        xs = np.linspace(area.left(), area.right(), len(share) + 1).repeat(2)
        ys = area.bottom() - area.height() * np.pad(share.repeat(2), 1) / tallest
        colour = QColor(name)
        painter.setPen(colour)
        colour.setAlpha(90)
        painter.setBrush(colour)
        painter.drawPolygon([QPointF(x, y) for x, y in zip(xs, ys, strict=True)])
