"""Laying text and pictures down pages, to be painted on a screen or into a PDF.

Lengths are in tenths of a millimetre.
"""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
)

Paint = Callable[[QPainter], object]
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
MARGIN = 170
_FOOT = 230  # kept clear for the footer
_LETTER_COUNTRIES = QLocale.Country.UnitedStates, QLocale.Country.Canada


class Style(NamedTuple):
    size: int
    colour: str
    bold: bool = False

    @property
    def font(self) -> QFont:
        font = QFont()
        font.setPixelSize(self.size)
        font.setBold(self.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)  # a search would not find a word with a joined "fi"
        return font

    def width(self, text: str) -> float:
        return QFontMetricsF(self.font).horizontalAdvance(text)

    def height(self, text: str, width: float) -> float:
        room = QRectF(0, 0, width, 1e5)
        return QFontMetricsF(self.font).boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()


class Sheets:
    """`y` is how far down the last page the next thing goes."""

    def __init__(self) -> None:
        letter = QLocale.system().territory() in _LETTER_COUNTRIES
        self.paper = QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)
        self.size: QSizeF = self.paper.size(QPageSize.Unit.Millimeter) * 10
        self.width = self.size.width() - 2 * MARGIN
        self.pages: list[list[Paint]] = [[]]
        self.y = float(MARGIN)

    @property
    def room(self) -> float:
        return self.size.height() - _FOOT - self.y

    def need(self, height: float) -> None:
        """Turn the page unless so much fits on this one."""
        if height > self.room and self.y > MARGIN:
            self.pages.append([])
            self.y = MARGIN

    def add(self, paint: Paint, page: int = -1) -> None:
        self.pages[page].append(paint)

    def text(
        self,
        text: str,
        style: Style,
        box: tuple[float, float, float],
        align: Qt.AlignmentFlag = LEFT,
        page: int = -1,
    ) -> float:
        """Wrapped in a box (from the margin, top, width). Returns its height."""
        left, top, width = box
        place = QRectF(MARGIN + left, top, width, style.height(text, width))

        def paint(painter: QPainter) -> None:
            painter.setFont(style.font)
            painter.setPen(QColor(style.colour))
            flags = align | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
            painter.drawText(place, flags, text)

        self.add(paint, page)
        return place.height()

    def fill(self, box: QRectF, colour: str, radius: float = 0, page: int = -1) -> None:
        """`box` counts from the margin."""

        def paint(painter: QPainter) -> None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(box.translated(MARGIN, 0), radius, radius)

        self.add(paint, page)

    def paint(self, painter: QPainter, page: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for paint in self.pages[page]:
            painter.save()
            paint(painter)
            painter.restore()

    def pdf(self, title: str) -> bytes:
        content = QBuffer()
        content.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(content)
        writer.setPageSize(self.paper)
        writer.setPageMargins(QMarginsF())
        writer.setResolution(254)
        writer.setTitle(title)
        writer.setCreator("camgui")
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            for page in range(len(self.pages)):
                if page:
                    writer.newPage()
                self.paint(painter, page)
        return bytes(content.data().data())
