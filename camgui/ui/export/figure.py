"""The view as a PNG, always by way of a preview: scanners burn names into the pixels."""

import math
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from camgui.io.scan import Scan
from camgui.io.stamp import STAMP
from camgui.io.writing import write_file
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.mode import ContourMode
from camgui.ui.dialogs import open_for_scan
from camgui.ui.export.boxes import BoxEditor
from camgui.ui.export.drawing import png_of
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.modes import Modes
from camgui.ui.services import Services
from camgui.ui.widgets import action, label, note
from camgui.workspace.workspace import Workspace

_SMALLEST, _LARGEST = 700, 4096  # pixels along the crop's longer side, and the whole figure's


class Figure(QObject):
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

        dialog = Preview(services.stage.window(), editor)
        dialog.accepted.connect(save)
        open_for_scan(dialog, self._workspace)


class Preview(QDialog):
    def __init__(self, window: QWidget, editor: BoxEditor) -> None:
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
