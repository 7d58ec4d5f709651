"""Frames and outlines as Qt draws them, for pictures that are not the canvas. Any thread."""

import numpy as np
from PySide6.QtCore import QBuffer, QPointF
from PySide6.QtGui import QImage, QPainterPath, QPolygonF

from camgui.outline.model import Outline
from camgui.outline.shapes.geometry import Box
from camgui.workspace.picture import Picture


def image_of(pixels: np.ndarray, veil_above: Box | None = None) -> QImage:
    """Grey or RGB pixels of any depth, at the tones that the window shows.

    The rows above a tissue region, where scanners print their banner, can be made black.
    """
    shown = Picture.of(pixels).levels[0]
    shown = np.array(shown if shown.dtype == np.uint8 else shown >> 8, np.uint8, order="C")
    if veil_above:
        shown[: veil_above[1]] = 0
    layout = QImage.Format.Format_Grayscale8 if shown.ndim == 2 else QImage.Format.Format_RGB888
    image = QImage(shown.data, shown.shape[1], shown.shape[0], shown[0].nbytes, layout)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def path_of(outline: Outline) -> QPainterPath:
    """In an image's coordinates, where a pixel's corner is whole and its centre is not."""
    path = QPainterPath()
    for curve in outline.curves:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in (curve + 0.5).tolist()]))
        path.closeSubpath()
    return path


def png_of(image: QImage) -> bytes:
    content = QBuffer()
    image.save(content, "PNG")  # type: ignore[call-overload]
    return bytes(content.data().data())
