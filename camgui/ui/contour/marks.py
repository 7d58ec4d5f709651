"""Curves, handles and labels that keep their size on screen and read on any background."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from camgui.outline.shapes.geometry import thinned
from camgui.ui import theme

_HALO = QColor(0, 0, 0, 130)
_PLATE = QColor(0, 0, 0, 185)
_GAP, _PADDING, _WIDEST = 5, 6, 320  # of a label
_FINEST = 3.0  # screen pixels between a curve's points; more would only be slower

# Where a label may go, from the middle of what it names, and how much less each place is liked.
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (0, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_RELUCTANCE = np.array([0, 0.05, 0.1, 0.1, 0.15, 0.6, 0.6, 0.6, 0.6])


class Pen:
    """Takes image coordinates, and sizes in screen pixels."""

    def __init__(self, painter: QPainter, to_screen: QTransform, view: QRectF) -> None:
        self._painter = painter
        self._scale = np.array([to_screen.m11(), to_screen.m22()])
        self._offset = np.array([to_screen.dx(), to_screen.dy()])
        self._screen = to_screen.mapRect(view)
        self._plates = np.empty((0, 4))  # left, top, right and bottom, on screen
        self._shapes = np.empty((0, 4))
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
        path = polyline(thinned(places, _FINEST))
        for shade, extra in ((_HALO, 1.6), (QColor(colour), 0)):
            pen = QPen(shade, width + extra, c=Qt.PenCapStyle.FlatCap)
            if dashed and not extra:
                pen.setDashPattern([7 / width, 4 / width])
            self._painter.setPen(pen)
            self._painter.drawPolyline(path)

    def line(self, start: ArrayLike, end: ArrayLike, colour: str) -> None:
        """A dimension: a fine dotted line, which hides little."""
        pen = QPen(QColor(colour), 1, c=Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([2, 3])
        self._painter.setPen(pen)
        self._painter.drawLine(QLineF(*self._places([start, end]).ravel()))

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

    def avoid(self, curves: list[np.ndarray]) -> None:
        """Have labels keep off these curves, where there is room."""
        self._shapes = np.array([self._box(curve) for curve in curves]).reshape(-1, 4)

    def label(self, points: ArrayLike, text: str, colour: str, badge: str = "") -> None:
        """Text on a dark plate beside some points. It is left out if no place in view is free."""
        painter, metrics = self._painter, self._painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST)
        own, extra = (
            metrics.horizontalAdvance(it) + 2 * _PADDING if it else 0 for it in (text, badge)
        )
        if not own + extra:
            return
        plate = self._free_place(self._box(points), own + extra, metrics.height() + 4)
        if plate is None:
            return
        parts = [
            (plate, plate.adjusted(0, 0, -extra, 0), text, _PLATE, QColor(colour).lighter(120))
        ]
        if badge:
            tag = plate.adjusted(own, 0, 0, 0)
            parts.append((tag, tag, badge, QColor(theme.ORANGE), QColor("black")))
        for back, room, words, fill, ink in parts:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawRoundedRect(back, 4, 4)
            painter.setPen(ink)
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter, words)

    def _free_place(self, box: np.ndarray, width: float, height: float) -> QRectF | None:
        """Above, below, beside or on what is seen of a box: whichever hides least."""
        screen = np.array(self._screen.getCoords())
        size, seen = np.array([width, height]), np.clip(box.reshape(2, 2), screen[:2], screen[2:])
        if (box[2:] < screen[:2]).any() or (box[:2] > screen[2:]).any():
            return None
        reach = (seen[1] - seen[0] + size) / 2 + _GAP
        corners = seen.mean(axis=0) + _SIDES * reach - size / 2
        corners = np.clip(corners, screen[:2], np.maximum(screen[2:] - size, screen[:2]))
        places = np.hstack([corners, corners + size])
        hidden = _overlaps(places, self._shapes) / size.prod() + _RELUCTANCE
        hidden[_overlaps(places, self._plates) > 0] = np.inf
        if np.isinf(hidden.min()):
            return None
        best = places[hidden.argmin()]
        self._plates = np.vstack([self._plates, np.add(best, (-1, -1, 1, 1))])
        return QRectF(best[0], best[1], width, height)

    def _box(self, points: ArrayLike) -> np.ndarray:
        xs, ys = self._places(points).T
        return np.array([xs.min(), ys.min(), xs.max(), ys.max()])

    def _places(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points, float).reshape(-1, 2) * self._scale + self._offset


def polyline(places: np.ndarray) -> Any:
    points = pg.functions.create_qpolygonf(len(places))
    if len(places):  # an empty one has no memory to write to
        pg.functions.ndarray_from_qpolygonf(points)[:] = places
    return points


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The area that each box shares with all the others."""
    low = np.maximum(boxes[:, None, :2], others[:, :2])
    high = np.minimum(boxes[:, None, 2:], others[:, 2:])
    return np.maximum(high - low, 0).prod(axis=2).sum(axis=1)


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
