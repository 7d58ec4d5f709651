"""A figure with a crop and blanking boxes that the pointer can move and resize."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from camgui.ui import theme

_REACH = 7  # screen pixels from an edge within which it is grabbed
_MARGIN = 10
_LEFT, _TOP, _RIGHT, _BOTTOM = range(4)
_Shape = Qt.CursorShape
_CURSORS: dict[tuple[int, ...], Qt.CursorShape] = {
    (_LEFT,): _Shape.SizeHorCursor,
    (_RIGHT,): _Shape.SizeHorCursor,
    (_TOP,): _Shape.SizeVerCursor,
    (_BOTTOM,): _Shape.SizeVerCursor,
    (_LEFT, _TOP): _Shape.SizeFDiagCursor,
    (_RIGHT, _BOTTOM): _Shape.SizeFDiagCursor,
    (_RIGHT, _TOP): _Shape.SizeBDiagCursor,
    (_LEFT, _BOTTOM): _Shape.SizeBDiagCursor,
    (_LEFT, _TOP, _RIGHT, _BOTTOM): _Shape.SizeAllCursor,
}


class BoxEditor(QWidget):
    """Boxes are in the figure's pixels. `finish(painter, crop)` adds what follows the crop."""

    changed = Signal()

    def __init__(
        self,
        figure: QImage,
        crop: QRectF,
        blanks: list[QRectF],
        finish: Callable[[QPainter, QRectF], None],
    ) -> None:
        super().__init__()
        self.figure, self.crop, self.blanks = figure, crop, blanks
        self._finish = finish
        self._held: tuple[QRectF, QRectF, tuple[int, ...], QPointF] | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(320, 240)

    @property
    def kept(self) -> QRect:
        return self.crop.toRect()

    def result(self) -> QImage:
        """The cropped figure, with the blanked pixels replaced by black."""
        image = self.figure.copy()
        with QPainter(image) as painter:
            self._finish(painter, self.crop)
        with QPainter(image) as painter:
            for blank in self.blanks:
                painter.fillRect(blank.toAlignedRect(), Qt.GlobalColor.black)
        return image.copy(self.kept)

    def to_screen(self, box: QRectF) -> QRectF:
        scale, origin = self._placement()
        return QRectF(origin + box.topLeft() * scale, box.size() * scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, crop = self.to_screen(QRectF(self.figure.rect())), self.to_screen(self.crop)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.SURROUND))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(whole, self.figure)
            painter.save()
            scale, origin = self._placement()
            painter.translate(origin)
            painter.scale(scale, scale)
            self._finish(painter, self.crop)
            painter.restore()
            painter.setPen(QPen(QColor(theme.ORANGE), 1, Qt.PenStyle.DashLine))
            for blank in map(self.to_screen, self.blanks):
                painter.fillRect(blank, Qt.GlobalColor.black)
                painter.drawRect(blank)
            painter.setClipRegion(QRegion(whole.toAlignedRect()) - QRegion(crop.toRect()))
            painter.fillRect(self.rect(), QColor(45, 50, 56, 200))
            painter.setClipping(False)
            painter.setPen(QPen(QColor(theme.SKY), 1.5))
            painter.drawRect(crop)
            for x in (crop.left(), crop.center().x(), crop.right()):
                for y in (crop.top(), crop.center().y(), crop.bottom()):
                    if QPointF(x, y) != crop.center():
                        painter.fillRect(QRectF(x - 4, y - 4, 8, 8), QColor(theme.SKY))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        box, edges = self._under(event.position())
        start = self._to_figure(event.position())
        if event.button() == Qt.MouseButton.RightButton:
            self.blanks[:] = [blank for blank in self.blanks if blank is not box]
            self._changed()
        elif event.button() == Qt.MouseButton.LeftButton:
            if box is None:
                box, edges = QRectF(start, QSizeF(0, 0)), (_RIGHT, _BOTTOM)
                self.blanks.append(box)
            self._held = box, QRectF(box), edges, start

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            self.setCursor(_CURSORS.get(self._under(event.position())[1], _Shape.CrossCursor))
            return
        box, before, edges, start = self._held
        moved = self._to_figure(event.position()) - start
        shifts = [(moved.x(), moved.y())[edge % 2] * (edge in edges) for edge in range(4)]
        after = before.adjusted(*shifts).normalized()
        if box is self.crop:
            after &= QRectF(self.figure.rect())
        if box is not self.crop or min(after.width(), after.height()) >= 1:
            box.setRect(after.x(), after.y(), after.width(), after.height())
        self._changed()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.blanks[:] = [blank for blank in self.blanks if not blank.isEmpty()]
        self._changed()

    def _changed(self) -> None:
        self.update()
        self.changed.emit()

    def _under(self, position: QPointF) -> tuple[QRectF | None, tuple[int, ...]]:
        """The box at a screen position, and which of its edges a drag from there would move."""
        for box in [*reversed(self.blanks), self.crop]:
            shown = self.to_screen(box)
            if not shown.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(position):
                continue
            x, y = position.x(), position.y()
            across = min((abs(x - shown.left()), _LEFT), (abs(x - shown.right()), _RIGHT))
            down = min((abs(y - shown.top()), _TOP), (abs(y - shown.bottom()), _BOTTOM))
            if edges := tuple(edge for gap, edge in (across, down) if gap <= _REACH):
                return box, edges
            if box is not self.crop:
                return box, (_LEFT, _TOP, _RIGHT, _BOTTOM)
        return None, ()

    def _placement(self) -> tuple[float, QPointF]:
        width, height = self.figure.width(), self.figure.height()
        scale = min((self.width() - 2 * _MARGIN) / width, (self.height() - 2 * _MARGIN) / height)
        return scale, QPointF(self.width() - scale * width, self.height() - scale * height) / 2

    def _to_figure(self, position: QPointF) -> QPointF:
        scale, origin = self._placement()
        return (position - origin) / scale
