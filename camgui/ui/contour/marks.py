"""Curves, handles and labels that keep their size on screen and read on any background."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from camgui.outline.shapes.geometry import thinned

_HALO = QColor(0, 0, 0, 130)
_PLATE = QColor(0, 0, 0, 185)
_FINEST = 3.0  # screen pixels between a curve's points; more would only be slower


class Pen:
    """Takes image coordinates, and sizes in screen pixels."""

    def __init__(self, painter: QPainter, to_screen: QTransform, view: QRectF) -> None:
        self._painter = painter
        self._scale = np.array([to_screen.m11(), to_screen.m22()])
        self._offset = np.array([to_screen.dx(), to_screen.dy()])
        self._screen = to_screen.mapRect(view)
        self._plates: list[QRectF] = []
        self.view = view
        self.pixel = 1 / self._scale  # a screen pixel's (width, height) in the image

    def curve(
        self,
        points: ArrayLike,
        colour: str,
        width: float = 1.6,
        *,
        closed: bool = True,
        dashed: bool = False,
    ) -> None:
        places = self._places(points)
        places = np.concatenate([places, places[:1]]) if closed else places
        polyline = self._polyline(thinned(places, _FINEST))
        for shade, extra in ((_HALO, 1.6), (QColor(colour), 0)):
            pen = QPen(shade, width + extra, c=Qt.PenCapStyle.FlatCap)
            if dashed and not extra:
                pen.setDashPattern([7 / width, 4 / width])
            self._painter.setPen(pen)
            self._painter.drawPolyline(polyline)

    def smear(self, path: ArrayLike, radius: float, colour: str) -> None:
        """A see-through brush stroke. `radius` is in image pixels."""
        shade = QColor(colour)
        shade.setAlpha(110)
        points = np.asarray(path, float)
        points = np.concatenate([points, points[-1:] + 1e-3])  # a dab has no length of its own
        self._painter.save()
        self._painter.translate(*self._offset)
        self._painter.scale(*self._scale)
        round_ends = {"c": Qt.PenCapStyle.RoundCap, "j": Qt.PenJoinStyle.RoundJoin}
        self._painter.setPen(QPen(shade, 2 * radius, **round_ends))  # type: ignore[call-overload]
        self._painter.drawPolyline(self._polyline(points))
        self._painter.restore()

    def dot(self, point: ArrayLike, colour: str, sign: str = "") -> None:
        """A handle, or with `sign` "+" or "-" the mark of a click."""
        centre, radius = QPointF(*self._places(point)[0]), 5.0 if sign else 4.0
        self._painter.setPen(QPen(QColor("black"), 1.2))
        self._painter.setBrush(QColor(colour))
        self._painter.drawEllipse(centre, radius, radius)
        for arm in {"+": [QPointF(3, 0), QPointF(0, 3)], "-": [QPointF(3, 0)], "": []}[sign]:
            self._painter.drawLine(QLineF(centre - arm, centre + arm))

    def cross(self, point: ArrayLike, colour: str) -> None:
        for arm in np.diag(6 * self.pixel):
            self.curve([point - arm, point + arm], colour, closed=False)

    def label(self, point: ArrayLike, text: str, colour: str) -> None:
        """Text on a dark plate above the point, moved to stay in view and clear of other labels."""
        metrics, anchor = self._painter.fontMetrics(), QPointF(*self._places(point)[0])
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, 320)
        plate = QRectF(0, 0, metrics.horizontalAdvance(text), metrics.height())
        plate += QMarginsF(5, 1, 5, 1)
        if not (self._screen + QMarginsF(40, 200, 40, 0)).contains(anchor):
            return
        plate.moveCenter(anchor - QPointF(0, plate.height() / 2 + 7))
        plate.moveRight(min(plate.right(), self._screen.right()))
        plate.moveLeft(max(plate.left(), self._screen.left()))
        plate.moveTop(max(plate.top(), self._screen.top()))
        step = plate.height() + 1
        step = -step if plate.top() > self._screen.top() + 3 * step else step
        while any(plate.intersects(other) for other in self._plates):
            plate.translate(0, step)
        self._plates.append(plate)
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(_PLATE)
        self._painter.drawRoundedRect(plate, 3, 3)
        self._painter.setPen(QColor(colour).lighter(115))
        self._painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)

    def _places(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points, float).reshape(-1, 2) * self._scale + self._offset

    @staticmethod
    def _polyline(places: np.ndarray) -> Any:
        polyline = pg.functions.create_qpolygonf(len(places))
        pg.functions.ndarray_from_qpolygonf(polyline)[:] = places
        return polyline


class Marks(pg.GraphicsObject):
    """Whatever `draw(pen)` draws. Call `update` when that changes."""

    def __init__(self, draw: Callable[[Pen], None]) -> None:
        super().__init__()
        self._draw = draw

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_screen = painter.worldTransform()
        painter.save()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        try:
            self._draw(Pen(painter, to_screen, self.boundingRect()))
        finally:
            painter.restore()
