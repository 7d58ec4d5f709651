"""Curves, handles and labels that keep their size on screen and read on any background."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from camgui.ui.contour.placing import Box, Placer
from camgui.ui.contour.style import BADGES

_HALO = QColor(0, 0, 0, 130)
_PLATE = QColor(0, 0, 0, 215)
_PADDING = 6  # of a label
_FINEST = 2.5  # screen pixels between a curve's points; more would only be slower


class Pen:
    """Takes image coordinates, and sizes in screen pixels."""

    def __init__(self, painter: QPainter, to_screen: QTransform, view: QRectF) -> None:
        self._painter, self._metrics = painter, painter.fontMetrics()
        self._scale = np.array([to_screen.m11(), to_screen.m22()])
        self._offset = np.array([to_screen.dx(), to_screen.dy()])
        self._placer = Placer(_corners(to_screen.mapRect(view)))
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
        halo: bool = True,
    ) -> Box:
        """Returns its box on the screen."""
        places = self._places(points)
        places = np.concatenate([places, places[:1]]) if closed else places
        cells = np.floor(places / _FINEST) @ (1, 1e6)
        kept = np.ones(len(places), bool)
        np.not_equal(cells[1:-1], cells[:-2], out=kept[1:-1])
        path = polyline(places[kept])
        if halo:
            self._stroke(path, QPen(_HALO, width + 1.6))
        pen = QPen(QColor(colour), width)
        if dashed:
            pen.setDashPattern([7 / width, 4 / width])
        self._stroke(path, pen)
        return _corners(path.boundingRect())

    def line(self, start: ArrayLike, end: ArrayLike, colour: str) -> None:
        """A dimension: a fine dotted line, which hides little."""
        pen = QPen(QColor(colour), 1, c=Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([2, 3])
        self._painter.setPen(pen)
        self._painter.drawLine(QLineF(*self._places(np.array([start, end])).ravel()))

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
        self._painter.drawPolyline(polyline(points))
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

    def avoid(self, boxes: list[Box]) -> None:
        """Have labels keep off these curves' boxes, where there is room."""
        self._placer.shapes = boxes

    def box_at(self, point: ArrayLike, radius: float = 0) -> Box:
        x, y = self._places(point)[0].tolist()
        return x - radius, y - radius, x + radius, y + radius

    def label(self, box: Box, text: str, colour: str, badge: str = "") -> None:
        """Text on a dark plate beside a box. It is left out if no place in view is free."""
        metrics = self._metrics
        own = metrics.horizontalAdvance(text) + 2 * _PADDING if text else 0
        extra = metrics.horizontalAdvance(badge) + 2 * _PADDING if badge else 0
        height = metrics.height() + 4
        if own + extra and (place := self._placer.place(box, own + extra + 1, height + 1)):
            left, top = place[:2]
            self._plate(QRectF(left, top, own, height), text, _PLATE, QColor(colour).lighter(120))
            if badge:
                fill, ink = map(QColor, BADGES[badge])
                self._plate(QRectF(left + own, top, extra, height), badge, fill, ink)

    def _plate(self, plate: QRectF, text: str, fill: QColor, ink: QColor) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(fill)
        self._painter.drawRoundedRect(plate, 4, 4)
        self._painter.setPen(ink)
        baseline = plate.top() + 2 + self._metrics.ascent()
        self._painter.drawText(QPointF(plate.left() + _PADDING, baseline), text)

    def _stroke(self, path: Any, pen: QPen) -> None:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        self._painter.setPen(pen)
        self._painter.drawPolyline(path)

    def _places(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points, float).reshape(-1, 2) * self._scale + self._offset


def polyline(places: np.ndarray) -> Any:
    points = pg.functions.create_qpolygonf(len(places))
    if len(places):  # an empty one has no memory to write to
        pg.functions.ndarray_from_qpolygonf(points)[:] = places
    return points


def _corners(box: QRectF) -> Box:
    return box.left(), box.top(), box.right(), box.bottom()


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
