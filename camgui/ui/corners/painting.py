"""Painting pictures, dots and captions with no canvas, for the matches and the exports."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from camgui.workspace.picture import Picture

TextLine = tuple[str, str, int]  # its words, its colour and its size in pixels


def paint_picture(
    painter: QPainter, box: QRectF, picture: Picture
) -> Callable[[np.ndarray], np.ndarray]:
    """Fit a picture in the middle of a box. Returns the way from its points to the painter's."""
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    height, width = picture.shape
    size = QSizeF(width, height * picture.aspect).scaled(
        box.size(), Qt.AspectRatioMode.KeepAspectRatio
    )
    place = QRectF(QPointF(), size)
    place.moveCenter(box.center())
    level = next(
        (it for it in picture.levels[::-1] if it.shape[1] >= size.width()), picture.levels[0]
    )
    pixels = np.ascontiguousarray(level if level.dtype == np.uint8 else level >> 8, np.uint8)
    form = QImage.Format.Format_RGB888 if pixels.ndim == 3 else QImage.Format.Format_Grayscale8
    painter.drawImage(
        place, QImage(pixels.data, pixels.shape[1], len(pixels), pixels.strides[0], form)
    )
    scale = size.width() / width, size.height() / height
    return lambda xy: (xy + 0.5) * scale + (place.left(), place.top())


def paint_dots(painter: QPainter, xy: np.ndarray, colour: str, radius: float) -> None:
    painter.setPen(QPen(QColor("black"), 0.8))
    painter.setBrush(QColor(colour))
    for x, y in xy.tolist():
        painter.drawEllipse(QPointF(x, y), radius, radius)


def paint_lines(painter: QPainter, box: QRectF, lines: Sequence[TextLine]) -> None:
    """Lines of text, centred in a box."""
    font = painter.font()
    top = box.center().y() - sum(1.4 * size for _, _, size in lines) / 2
    for text, colour, size in lines:
        font.setPixelSize(size)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(box.left(), top, box.width(), 1.4 * size), flags, text)
        top += 1.4 * size
