"""The view as a PNG, always by way of a preview: scanners burn names into the pixels."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QTransform,
)
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from camgui.io.scan import Scan
from camgui.io.stamp import STAMP
from camgui.io.writing import write_file
from camgui.ui import theme
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.mode import ContourMode
from camgui.ui.dialogs import open_for_scan
from camgui.ui.export.drawing import png_of
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.modes import Modes
from camgui.ui.services import Services
from camgui.ui.widgets import action, label, note
from camgui.workspace.workspace import Workspace

_SMALLEST, _LARGEST = 700, 4096  # pixels along the crop's longer side, and the whole figure's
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


class FigureExport(QObject):
    def __init__(
        self, workspace: Workspace, services: Services, modes: Modes, exporter: Exporter
    ) -> None:
        super().__init__(services.stage)
        self._workspace, self._services, self._exporter = workspace, services, exporter
        self._contour = cast(ContourMode, modes.all["Contour"])
        self._blanks: list[QRectF] = []  # in image pixels: kept for the scan's other frames
        tip = "The view as a PNG, after cropping it and blanking any names"
        entry = action(services.menus.export, "Figure…", tip, self._preview, "Ctrl+Shift+E")
        exporter.enable_when(entry)
        workspace.scan_changed.connect(self._blanks.clear)

    def _preview(self) -> None:
        services, scan = self._services, self._workspace.scan
        assert scan is not None
        services.playback.pause()
        crop = _first_crop(scan, services.stage.canvas)
        contour = self._contour
        marked = contour.marks.isVisible()
        contour.marks.hide()  # drawn later, so that labels and scale bars follow the crop
        figure = _render(scan, services.stage.canvas, crop)
        contour.marks.show()
        scale = QTransform.fromScale(
            figure.width() / scan.shape[1], figure.height() / scan.shape[0]
        )

        def add_marks(painter: QPainter, kept: QRectF) -> None:
            if marked:
                fineness = _fineness(kept.size())
                painter.scale(fineness, fineness)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                to_figure = QTransform.fromTranslate(0.5, 0.5) * scale
                to_points = to_figure * QTransform.fromScale(1 / fineness, 1 / fineness)
                contour.draw(Pen(painter, to_points, to_figure.inverted()[0].mapRect(kept)))

        blanks = [scale.mapRect(blank) for blank in self._blanks]
        editor = BoxEditor(figure, scale.mapRect(crop), blanks, add_marks)

        def save() -> None:
            self._blanks[:] = map(scale.inverted()[0].mapRect, editor.blanks)
            image = editor.result()

            def write(_: Shown, path: Path, overwrite: bool) -> None:
                write_png(path, image, overwrite)

            self._exporter.export("Figure", "figure#", ["PNG (*.png)"], write)

        dialog = FigurePreview(services.stage.window(), editor)
        dialog.accepted.connect(save)
        open_for_scan(dialog, self._workspace)


class FigurePreview(QDialog):
    def __init__(self, window: QWidget, editor: "BoxEditor") -> None:
        super().__init__(window)
        self.editor = editor
        self.setWindowTitle("Figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(900, 660).boundedTo(window.size() * 0.92))
        warning = "Scanners print names, numbers and dates in the image, even inside the crop. "
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._size = label(role="note")
        bottom = QHBoxLayout()
        help = (
            "Drag the blue frame to crop. Drag inside it to blank; right-click a box to remove it."
        )
        bottom.addWidget(note(help), 1)
        bottom.addWidget(self._size)
        bottom.addWidget(buttons)
        column = QVBoxLayout(self)
        column.addWidget(label(warning + "Blank any that remain.", "banner", wrap=True))
        column.addWidget(editor, 1)
        column.addLayout(bottom)
        editor.changed.connect(self._show_size)
        self._show_size()

    def _show_size(self) -> None:
        self._size.setText(f"{self.editor.kept.width()} × {self.editor.kept.height()} px")


def write_png(path: Path, image: QImage, overwrite: bool) -> None:
    from camgui.io.export.images import checked_suffix  # loads Pillow

    checked_suffix(path, (".png",))
    image.setText("Software", STAMP)  # which shows it to be no scan, so it may be replaced
    write_file(path, png_of(image), overwrite)


def _first_crop(scan: Scan, canvas: Canvas) -> QRectF:
    """What is on screen of the tissue region, in image pixels from the top left corner."""
    left, top, right, bottom = scan.tissue_box or (0, 0, scan.shape[1], scan.shape[0])
    tissue = QRectF(left, top, right - left, bottom - top)
    seen = tissue & QRectF(canvas.box.viewRect().translated(0.5, 0.5).toAlignedRect())
    return tissue if seen.isEmpty() else seen


def _render(scan: Scan, canvas: Canvas, crop: QRectF) -> QImage:
    """The whole frame and its overlays, at a whole number of pixels to each of the image's."""
    height, width = scan.shape
    times = math.ceil(_SMALLEST / max(crop.width(), crop.height()))
    most = _LARGEST / max(width, height * scan.pixel_aspect)
    times_or_less = min(times, math.floor(most) or most)
    size = QSize(round(width * times_or_less), round(height * scan.pixel_aspect * times_or_less))
    figure = QImage(size.expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
    figure.fill(Qt.GlobalColor.black)
    viewpoint = canvas.viewpoint
    centre, zoom = viewpoint.centre, viewpoint.zoom
    canvas.tool.hover(None)
    viewpoint.fit()  # the view clips whatever lies outside it
    source = canvas.box.mapViewToScene(QRectF(-0.5, -0.5, width, height)).boundingRect()
    figure.setDevicePixelRatio(int(_fineness(crop.size() * times_or_less)))
    with QPainter(figure) as painter:
        canvas.scene().prepareForPaint()
        target = QRectF(QPointF(), figure.deviceIndependentSize())
        stretch = Qt.AspectRatioMode.IgnoreAspectRatio
        canvas.scene().render(painter, target, source, stretch)
    figure.setDevicePixelRatio(1)
    viewpoint.move(centre, zoom)
    return figure


def _fineness(size: QSizeF) -> float:
    """As on a fine screen, so that lines and labels keep their weight in a large figure."""
    return max(1, size.width() / _SMALLEST, size.height() / _SMALLEST)


class BoxEditor(QWidget):
    """A figure with a crop and blanking boxes that the pointer can move and resize.

    Boxes are in the figure's pixels. `finish(painter, crop)` draws what follows the crop.
    """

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
