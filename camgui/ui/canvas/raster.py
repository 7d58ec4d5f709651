"""Items drawn at the screen's resolution, so that a redraw costs the same for any image size."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from camgui.ui.canvas.viewpoint import Viewpoint

# Screen pixels to an image pixel. From these on, the pixels are drawn as squares.
_SQUARES_FROM, _SQUARES_UNDER_PIECES_FROM = 32, 6
_CUBIC_FROM = 2.5  # Qt's linear interpolation shows its grid from here on


def rgba(colour: str, opacity: float = 1.0) -> int:
    """A colour as the premultiplied 32-bit value that `Overlay.colours` returns."""
    red, green, blue = (round(opacity * part) for part in QColor(colour).toTuple()[:3])  # type: ignore[index]
    return round(255 * opacity) << 24 | red << 16 | green << 8 | blue


class ScreenItem(pg.GraphicsObject):
    """Covers the image, and keeps what it last drew until the view or the content changes."""

    def __init__(self) -> None:
        super().__init__()
        self._bounds = QRectF()
        self._drawn: tuple[tuple[QTransform, QRect], QImage] | None = None

    def refresh(self, shape: tuple[int, ...] | None) -> None:
        """Redraw over an image of this (height, width), or draw nothing."""
        bounds = QRectF(-0.5, -0.5, shape[1], shape[0]) if shape else QRectF()
        if bounds.isEmpty() and self._bounds.isEmpty():
            return
        if bounds != self._bounds:
            self.prepareGeometryChange()
            self._bounds = bounds
        self.redraw()

    def redraw(self) -> None:
        self._drawn = None
        self.update()

    def draw(self, to_screen: QTransform, area: QRect, density: float) -> QImage:
        """The screen's `area`, with up to `density` image pixels to each of the area's units."""
        raise NotImplementedError

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_screen = painter.worldTransform()
        area = to_screen.mapRect(self._bounds).toRect() & painter.window()
        if area.isEmpty():
            return
        if self._drawn is None or self._drawn[0] != (to_screen, area):
            image = self.draw(to_screen, area, painter.device().devicePixelRatioF())
            self._drawn = (to_screen, area), image
        painter.setWorldTransform(QTransform())
        painter.drawImage(area, self._drawn[1])
        painter.setWorldTransform(to_screen)


class Overlay(ScreenItem):
    """A see-through layer. Subclasses colour the image pixels that the screen's pixels fall on."""

    def colours(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """`rgba` values as uint32, one for each of `rows` by each of `columns`."""
        raise NotImplementedError

    def draw(self, to_screen: QTransform, area: QRect, density: float) -> QImage:
        # Each sample is a whole number of the device's pixels, or lines would vary in width.
        pitch = math.floor(max(density, 1)) / density

        def under(start: int, count: int, offset: float, scale: float, size: float) -> np.ndarray:
            centres = (start + (np.arange(round(count / pitch)) + 0.5) * pitch - offset) / scale
            return np.clip(np.floor(centres + 0.5), 0, size - 1).astype(np.intp)

        bounds = self.boundingRect()
        rows = under(area.top(), area.height(), to_screen.dy(), to_screen.m22(), bounds.height())
        columns = under(area.left(), area.width(), to_screen.dx(), to_screen.m11(), bounds.width())
        return as_image(self.colours(rows, columns), QImage.Format.Format_ARGB32_Premultiplied)


class PictureItem(ScreenItem):
    """The frame itself, from the pyramid level nearest the screen's resolution."""

    def __init__(self, viewpoint: Viewpoint) -> None:
        super().__init__()
        self._viewpoint = viewpoint
        viewpoint.picture_changed.connect(self._follow)
        viewpoint.tone_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        picture = self._viewpoint.picture
        self.refresh(picture.shape if picture else None)

    def draw(self, to_screen: QTransform, area: QRect, density: float) -> QImage:
        assert self._viewpoint.picture is not None
        levels = self._viewpoint.picture.levels
        level = min(max(round(-math.log2(to_screen.m11() * density)), 0), len(levels) - 1)
        from_level = QTransform(2**level, 0, 0, 2**level, -0.5, -0.5) * to_screen
        seen = from_level.inverted()[0].mapRect(QRectF(area)).toAlignedRect().adjusted(-2, -2, 2, 2)
        top, left = max(seen.top(), 0), max(seen.left(), 0)
        crop = levels[level][top : seen.bottom() + 1, left : seen.right() + 1]
        place = QRectF(left, top, crop.shape[1], crop.shape[0])
        squares_from = _SQUARES_FROM if self._viewpoint.smooth else _SQUARES_UNDER_PIECES_FROM
        smooth = to_screen.m11() < squares_from
        if smooth and (times := to_screen.m11() * density) >= _CUBIC_FROM:
            import cv2

            times = math.ceil(times / 2)
            crop = cv2.resize(crop, None, fx=times, fy=times, interpolation=cv2.INTER_CUBIC)

        image = QImage(area.size() * density, QImage.Format.Format_RGB32)
        image.fill(0)
        painter = QPainter(image)
        painter.scale(density, density)
        painter.translate(-area.topLeft())
        painter.setWorldTransform(from_level, combine=True)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.drawImage(place, self._toned(crop).convertToFormat(QImage.Format.Format_RGB32))
        painter.end()
        return image

    def _toned(self, crop: np.ndarray) -> QImage:
        viewpoint = self._viewpoint
        if crop.dtype != np.uint8 or viewpoint.brightness or viewpoint.contrast:
            shades = np.linspace(0, 1, np.iinfo(crop.dtype).max + 1, dtype=np.float32)
            crop = viewpoint.toned(shades).take(crop, mode="clip")
        grey = crop.ndim == 2
        return as_image(
            crop, QImage.Format.Format_Grayscale8 if grey else QImage.Format.Format_RGB888
        )


def as_image(array: np.ndarray, layout: QImage.Format) -> QImage:
    array = np.ascontiguousarray(array)  # the QImage holds a reference to it
    return QImage(array.data, array.shape[1], array.shape[0], array[0].nbytes, layout)
