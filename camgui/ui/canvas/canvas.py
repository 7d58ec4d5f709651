"""The image view, and the one place that converts between the screen and the image."""

from typing import Any, Literal, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QWidget

from camgui.outline.edits import Point
from camgui.ui import theme
from camgui.ui.canvas.raster import PictureItem
from camgui.ui.canvas.tool import Tool
from camgui.ui.canvas.viewpoint import Viewpoint

pg.setConfigOptions(background=theme.FIELD, foreground=theme.MUTED, imageAxisOrder="row-major")

AnyItem = TypeVar("AnyItem", bound=QGraphicsItem)
_DRAG_FROM = 5  # screen pixels; a hand that shakes less than this is still clicking
_MARGIN = 0.98
_WIDEST = 2**16  # pixels; more than any image has in a row
_ZOOM_A_NOTCH = 1.25
_TONE_A_PIXEL = 1 / 300


class Layer(pg.ItemGroup):
    """Overlay items that are shown and hidden together. They take image coordinates as they are."""

    def add(self, item: AnyItem) -> AnyItem:
        item.setParentItem(self)
        return item

    def remove(self, item: QGraphicsItem) -> None:
        self.scene().removeItem(item)


class Canvas(pg.GraphicsView):
    """The wheel zooms, a drag pans, a right drag sets the tone, and the rest goes to `tool`."""

    hovered = Signal(object)  # an image point, or None
    key_released = Signal(int)

    def __init__(self, viewpoint: Viewpoint, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=theme.SURROUND)
        self.viewpoint = viewpoint
        self.tool = Tool()
        self.box = pg.ViewBox(invertY=True, enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.setAcceptDrops(False)  # so that drops reach the window
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(120, 120)
        self.box.addItem(PictureItem(viewpoint), ignoreBounds=True)
        self._overlays = Layer()
        self.box.addItem(self._overlays, ignoreBounds=True)
        self._cover = QGraphicsRectItem()
        self._cover.setBrush(QColor(theme.SURROUND))
        self._cover.setPen(Qt.PenStyle.NoPen)
        self.box.addItem(self._cover, ignoreBounds=True)
        self._pressed: tuple[Qt.MouseButton, QPointF] | None = None
        self._dragging: Literal["pan", "tone", "tool"] | None = None
        self._last = QPointF()
        self.box.sigResized.connect(self._follow_viewpoint)
        viewpoint.moved.connect(self._follow_viewpoint)
        viewpoint.picture_changed.connect(self._cancel_tool_drag)
        viewpoint.overlays_changed.connect(self._follow_overlays)
        self.set_tool(self.tool)
        self._follow_overlays()

    def add_layer(self, z: float = 0) -> Layer:
        layer = self._overlays.add(Layer())
        layer.setZValue(z)
        return layer

    def set_tool(self, tool: Tool) -> None:
        self._cancel_tool_drag()
        self.tool.hover(None)
        self.tool = tool
        self.viewport().setCursor(tool.cursor)

    @property
    def scale_on_screen(self) -> float:
        """Screen pixels across one image pixel."""
        picture = self.viewpoint.picture
        if picture is None:
            return 1.0
        height, width = picture.shape
        fit = min(self.box.width() / width, self.box.height() / (height * picture.aspect))
        return max(fit * _MARGIN * self.viewpoint.zoom, 1e-6)

    def to_image(self, position: QPointF) -> Point:
        """The image point in the middle of the screen pixel at `position`."""
        point = self.box.mapSceneToView(self.mapToScene(0, 0) + position + QPointF(0.5, 0.5))
        return point.x(), point.y()

    def to_screen(self, point: Point) -> QPointF:
        scene = self.box.mapViewToScene(QPointF(*point))
        return scene - self.mapToScene(0, 0) - QPointF(0.5, 0.5)

    def is_on_image(self, point: Point) -> bool:
        height, width = self.viewpoint.picture.shape if self.viewpoint.picture else (0, 0)
        return -0.5 < point[0] < width - 0.5 and -0.5 < point[1] < height - 0.5

    def forget_click(self) -> bool:
        """If the button is down and has not begun a drag, let its release do nothing."""
        if self._dragging is None:
            self._pressed = None
        return self._dragging is None

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120)
        self.viewpoint.zoom_by(factor, self.to_image(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        if self._pressed is None or self._pressed[0] == event.button():
            self._cancel_tool_drag()
            self._pressed, self._dragging = (event.button(), event.position()), None
            self._last = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_image(event.position())
        if self._pressed is None:
            self._hover(point if self.is_on_image(point) else None)
            return
        button, start = self._pressed
        if self._dragging is None:
            if (event.position() - start).manhattanLength() < _DRAG_FROM:
                return
            self._start_drag(button, self.to_image(start), event.modifiers())
        self._drag(point, event.position() - self._last)
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or self._pressed[0] != event.button():
            return
        (button, start), dragging = self._pressed, self._dragging
        self._pressed = self._dragging = None
        self.viewport().setCursor(self.tool.cursor)
        if dragging == "tool":
            self.tool.end_drag(self.to_image(event.position()))
        elif dragging is None and button != Qt.MouseButton.MiddleButton:
            point = self.to_image(start)
            if self.is_on_image(point):
                self.tool.click(point, button, event.modifiers())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_viewpoint()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._cancel_tool_drag()
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.key_released.emit(event.key())
        event.ignore()

    def _hover(self, point: Point | None) -> None:
        self.tool.hover(point)
        self.hovered.emit(point)

    def _start_drag(
        self, button: Qt.MouseButton, point: Point, modifiers: Qt.KeyboardModifier
    ) -> None:
        if button == Qt.MouseButton.LeftButton and self.tool.start_drag(point, modifiers):
            self._dragging = "tool"
            return
        self._hover(None)
        self._dragging = "tone" if button == Qt.MouseButton.RightButton else "pan"
        if self._dragging == "pan":
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def _drag(self, point: Point, moved: QPointF) -> None:
        viewpoint = self.viewpoint
        if self._dragging == "tool":
            self.tool.drag(point)
        elif self._dragging == "tone":
            viewpoint.set_tone(
                viewpoint.brightness - moved.y() * _TONE_A_PIXEL,
                viewpoint.contrast + moved.x() * _TONE_A_PIXEL,
            )
        else:
            (x, y), (from_x, from_y) = viewpoint.centre, self.to_image(self._last)
            viewpoint.move((x + from_x - point[0], y + from_y - point[1]))

    def _cancel_tool_drag(self) -> None:
        if self._dragging == "tool":
            self._pressed = self._dragging = None
            self.tool.cancel_drag()

    def _follow_viewpoint(self, *_: Any) -> None:
        picture, scale = self.viewpoint.picture, self.scale_on_screen
        if picture is None or self.isHidden() or self.box.rect().isEmpty():
            return
        seen = QRectF(0, 0, self.box.width() / scale, self.box.height() / (scale * picture.aspect))
        seen.moveCenter(QPointF(*self.viewpoint.centre))
        self.box.setRange(seen, padding=0)
        self.box.updateMatrix()

    def _follow_overlays(self) -> None:
        self._overlays.setVisible(not self.viewpoint.overlays_hidden)
        self._cover.setRect(-0.5, -0.5, _WIDEST, self.viewpoint.covered_rows)
