"""Curves, handles and labels that keep their size on screen and read on any background."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QTransform

from camgui.outline.model import Outline
from camgui.ui.contour.style import BADGES

ScreenBox = tuple[float, float, float, float]  # left, top, right and bottom

_HALO = QColor(0, 0, 0, 130)
_PLATE = QColor(0, 0, 0, 215)
_PADDING = 6  # of a label
_FINEST = 2.5  # screen pixels between a curve's points; more would only be slower
_GAP = 5
# Where a label may go, from the middle of what it names, and how much less each place is liked.
_SIDES = (
    (0, -1, 0.0),
    (0, 1, 0.05),
    (1, 0, 0.1),
    (-1, 0, 0.1),
    (0, 0, 0.15),
    *((x, y, 0.6) for y in (-1, 1) for x in (1, -1)),
)


class Pen:
    """Takes image coordinates, and sizes in screen pixels."""

    def __init__(self, painter: QPainter, to_screen: QTransform, view: QRectF) -> None:
        self.painter, self._metrics = painter, painter.fontMetrics()
        self._scale = np.array([to_screen.m11(), to_screen.m22()])
        self._offset = np.array([to_screen.dx(), to_screen.dy()])
        self._placer = Placer(_corners(to_screen.mapRect(view)))
        self.to_screen, self.view = to_screen, view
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
    ) -> ScreenBox:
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

    def fine_outline(self, outline: Outline, colour: str) -> ScreenBox:
        """One of a crowd: a line of one pixel with no dark edge is clearer there, and quicker."""
        boxes = [
            self.curve(curve, colour, 1, dashed=not outline.settled, halo=False)
            for curve in outline.curves
        ]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    def line(self, start: ArrayLike, end: ArrayLike, colour: str) -> None:
        """A dimension: a fine dotted line, which hides little."""
        pen = QPen(QColor(colour), 1, c=Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([2, 3])
        self.painter.setPen(pen)
        self.painter.drawLine(QLineF(*self._places(np.array([start, end])).ravel()))

    def smear(self, path: ArrayLike, radius: float, colour: str) -> None:
        """A see-through brush stroke. `radius` is in image pixels."""
        shade = QColor(colour)
        shade.setAlpha(110)
        points = np.asarray(path, float)
        points = np.concatenate([points, points[-1:] + 1e-3])  # a dab has no length of its own
        self.painter.save()
        self.painter.translate(*self._offset)
        self.painter.scale(*self._scale)
        round_ends = {"c": Qt.PenCapStyle.RoundCap, "j": Qt.PenJoinStyle.RoundJoin}
        self.painter.setPen(QPen(shade, 2 * radius, **round_ends))  # type: ignore[call-overload]
        self.painter.drawPolyline(polyline(points))
        self.painter.restore()

    def dot(self, point: ArrayLike, colour: str, sign: str = "") -> None:
        """A handle, or with `sign` "+" or "-" the mark of a click."""
        centre, radius = QPointF(*self._places(point)[0]), 5.0 if sign else 4.0
        self.painter.setPen(QPen(QColor("black"), 1.2))
        self.painter.setBrush(QColor(colour))
        self.painter.drawEllipse(centre, radius, radius)
        for arm in {"+": [QPointF(3, 0), QPointF(0, 3)], "-": [QPointF(3, 0)], "": []}[sign]:
            self.painter.drawLine(QLineF(centre - arm, centre + arm))

    def cross(self, point: ArrayLike, colour: str) -> None:
        """The end of a caliper."""
        x, y = self._places(point)[0].tolist()
        arms = [QLineF(x - 6, y, x + 6, y), QLineF(x, y - 6, x, y + 6)]
        for pen in (QPen(_HALO, 3.2), QPen(QColor(colour), 1.6)):
            self.painter.setPen(pen)
            self.painter.drawLines(arms)

    def avoid(self, boxes: list[ScreenBox]) -> None:
        """Have labels keep off these curves' boxes, where there is room."""
        self._placer.shapes = boxes

    def box_at(self, point: ArrayLike, radius: float = 0) -> ScreenBox:
        x, y = self._places(point)[0].tolist()
        return x - radius, y - radius, x + radius, y + radius

    def label(self, box: ScreenBox, text: str, colour: str, badge: str = "") -> None:
        """Text on a dark plate beside a box. It is left out if no place in view is free."""
        metrics = self._metrics
        room = self._placer.screen[2] - self._placer.screen[0] - 16 * _PADDING
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, round(room))
        own = metrics.horizontalAdvance(text) + 2 * _PADDING if text else 0
        extra = metrics.horizontalAdvance(badge) + 2 * _PADDING if badge else 0
        height = metrics.height() + 4
        if own + extra and (place := self._placer.place(box, own + extra + 1, height + 1)):
            left, top = place[:2]
            self._plate(QRectF(left, top, own, height), text, _PLATE, QColor(colour).lighter(120))
            if badge:
                fill, ink = map(QColor, BADGES[badge])
                self._plate(QRectF(left + own, top, extra, height), badge, fill, ink)

    def tag(self, bounds: tuple[float, float, float, float], text: str, colour: str) -> None:
        """A short name in the middle of a box of the image, with no plate to hide what is there."""
        x, y = self._places(bounds).mean(axis=0)
        start = QPointF(
            x - self._metrics.horizontalAdvance(text) / 2, y + self._metrics.capHeight() / 2
        )
        for ink, shift in ((QColor("black"), 1), (QColor(colour).lighter(120), 0)):
            self.painter.setPen(ink)
            self.painter.drawText(start + QPointF(shift, shift), text)

    def _plate(self, plate: QRectF, text: str, fill: QColor, ink: QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(fill)
        self.painter.drawRoundedRect(plate, 4, 4)
        self.painter.setPen(ink)
        baseline = plate.top() + 2 + self._metrics.ascent()
        self.painter.drawText(QPointF(plate.left() + _PADDING, baseline), text)

    def _stroke(self, path: Any, pen: QPen) -> None:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        self.painter.setPen(pen)
        self.painter.drawPolyline(path)

    def _places(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points, float).reshape(-1, 2) * self._scale + self._offset


class Backdrop:
    """A crowd of outlines, kept as a picture in which only those that change are drawn again."""

    def __init__(self) -> None:
        self._picture, self._to_screen = QPixmap(), QTransform()
        self._drawn: dict[tuple[Outline, str], ScreenBox] = {}

    def draw(self, pen: Pen, outlines: set[tuple[Outline, str]]) -> None:
        """Each outline comes with its colour."""
        device = pen.painter.device()
        ratio = device.devicePixelRatio()
        size = (pen.to_screen.mapRect(pen.view).size() * ratio).toSize()
        if pen.to_screen != self._to_screen or size != self._picture.size():
            self._picture, self._to_screen, self._drawn = QPixmap(size), pen.to_screen, {}
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
        if outlines != self._drawn.keys():
            with QPainter(self._picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._update(Pen(painter, pen.to_screen, pen.view), outlines)
        pen.painter.drawPixmap(0, 0, self._picture)

    def _update(self, pen: Pen, outlines: set[tuple[Outline, str]]) -> None:
        painter = pen.painter
        for gone in self._drawn.keys() - outlines:
            box = self._drawn.pop(gone)
            painter.save()
            painter.setClipRect(QRectF(QPointF(*box[:2]), QPointF(*box[2:])).toAlignedRect())
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.fillRect(painter.clipBoundingRect(), Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            for neighbour in [it for it, other in self._drawn.items() if _overlap(box, other)]:
                pen.fine_outline(*neighbour)
            painter.restore()
        for new in outlines - self._drawn.keys():
            left, top, right, bottom = pen.fine_outline(*new)
            self._drawn[new] = left - 2, top - 2, right + 2, bottom + 2


class Placer:
    """Finds a free place on the screen for each label in turn."""

    def __init__(self, screen: ScreenBox) -> None:
        self.screen = screen
        self.shapes: list[ScreenBox] = []  # covered only for want of a better place
        self.labels: list[ScreenBox] = []  # never covered

    def place(self, box: ScreenBox, width: float, height: float) -> ScreenBox | None:
        """Above, below, beside or on what is seen of a box: whichever hides least."""
        first_x, first_y, last_x, last_y = self.screen
        left, top = max(box[0], first_x), max(box[1], first_y)
        right, bottom = min(box[2], last_x), min(box[3], last_y)
        if left > right or top > bottom:
            return None
        best, least = None, float("inf")
        for across, down, reluctance in _SIDES:
            if reluctance >= least:
                break
            x = (left + right - width + across * (right - left + width + 2 * _GAP)) / 2
            y = (top + bottom - height + down * (bottom - top + height + 2 * _GAP)) / 2
            x, y = max(min(x, last_x - width), first_x), max(min(y, last_y - height), first_y)
            place = x, y, x + width, y + height
            if not _shared(place, self.labels):
                cost = reluctance + _shared(place, self.shapes) / (width * height)
                if cost < least:
                    best, least = place, cost
        if best:
            self.labels.append(best)
        return best


def _shared(box: ScreenBox, others: Iterable[ScreenBox]) -> float:
    left, top, right, bottom = box
    return sum(
        (min(right, x1) - max(left, x0)) * (min(bottom, y1) - max(top, y0))
        for x0, y0, x1, y1 in others
        if x0 < right and left < x1 and y0 < bottom and top < y1
    )


def _overlap(box: ScreenBox, other: ScreenBox) -> bool:
    return other[0] < box[2] and box[0] < other[2] and other[1] < box[3] and box[1] < other[3]


def polyline(places: np.ndarray) -> Any:
    points = pg.functions.create_qpolygonf(len(places))
    if len(places):  # an empty one has no memory to write to
        pg.functions.ndarray_from_qpolygonf(points)[:] = places
    return points


def _corners(box: QRectF) -> ScreenBox:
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
