"""The report's preview, which is the only way to the PDF."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.writing import write_file
from camgui.ui import theme
from camgui.ui.dialogs import open_for_scan
from camgui.ui.export.asking import Question
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.report.content import Report, gather
from camgui.ui.report.pages import Pages
from camgui.ui.widgets import note
from camgui.workspace.workspace import Workspace

_PAGE_WIDTH, _GAP = 680, 14  # on the screen


def preview_report(workspace: Workspace, exporter: Exporter, visit: object = None) -> None:
    """Once any clicks still being traced are in."""
    workspace.pending.when_empty(lambda: workspace.scan and ReportPreview(workspace, exporter))


class ReportPreview(Question):
    """It opens itself when its pages are ready."""

    def __init__(self, workspace: Workspace, exporter: Exporter) -> None:
        super().__init__(exporter.ask.parent, "Report", "Save PDF…")
        assert workspace.scan is not None
        self._workspace, self._exporter = workspace, exporter
        self._shown = Shown(workspace.scan, workspace.study, workspace.frame)
        self.report: Report | None = None
        self.sheets = _PageView()
        self.sheets.blanked.connect(self._blank)
        self.sheets.cleared.connect(lambda: self._lay_out(self.report, {}))
        self.details = QCheckBox("Patient details")
        self.details.setChecked(not workspace.details_hidden)
        self.details.setEnabled(not workspace.details_hidden)
        self.details.toggled.connect(lambda: self._lay_out(None, {}))
        area = QScrollArea(alignment=Qt.AlignmentFlag.AlignHCenter)
        area.setStyleSheet(f"QScrollArea {{ background: {theme.SURROUND}; border: none; }}")
        area.setWidget(self.sheets)
        bottom = QHBoxLayout()
        bottom.addWidget(self.details)
        bottom.addSpacing(12)
        advice = "Drag over any name in an image to blank it. Right-click to clear."
        bottom.addWidget(note(advice), 1)
        bottom.addWidget(self.buttons)
        column = QVBoxLayout(self)
        column.addWidget(area, 1)
        column.addLayout(bottom)
        room = exporter.ask.parent.window().size() * 0.92
        self.resize(QSize(_PAGE_WIDTH + 80, 1040).boundedTo(room))
        self.accepted.connect(self._save)
        self.finished.connect(lambda: workspace.jobs.cancel("report"))
        self._lay_out(None, {})

    def _lay_out(self, report: Report | None, blanks: dict[Scan, list[QRectF]]) -> None:
        shown, hidden, density = self._shown, not self.details.isChecked(), self.devicePixelRatio()

        def work() -> tuple[Report, Pages, list[QImage]]:
            content = report or gather(shown.study, shown.scan, shown.frame, hidden)
            content = replace(content, blanks=blanks)
            pages = Pages(content)
            return content, pages, [_rendered(pages, n, density) for n in range(len(pages.pages))]

        self.yes.setEnabled(False)
        self._workspace.jobs.latest("report", work, self._show, failed=self._fail, scope="scan")

    def _show(self, made: tuple[Report, Pages, list[QImage]]) -> None:
        self.report = made[0]
        self.sheets.set_pages(*made[1:])
        self.yes.setEnabled(True)
        if not self.isVisible():
            open_for_scan(self, self._workspace)
            self.yes.setFocus()

    def _fail(self, error: CamguiError) -> None:
        self.close()
        self._workspace.fail(f"There is no report. {self._workspace.wording(error)}")

    def _blank(self, scan: Scan, box: QRectF) -> None:
        assert self.report is not None
        blanks = self.report.blanks
        self.report = replace(self.report, blanks={**blanks, scan: [*blanks.get(scan, ()), box]})
        self._lay_out(self.report, self.report.blanks)

    def _save(self) -> None:
        pages = self.sheets.pages
        assert pages is not None

        def write(_: Shown, path: Path, overwrite: bool) -> None:
            from camgui.io.export.images import checked_suffix  # loads Pillow

            checked_suffix(path, (".pdf",))
            write_file(path, pages.pdf(pages.title), overwrite)

        named = self.details.isChecked()
        self._exporter.export("Save the report", "report", ["PDF (*.pdf)"], write, named=named)


class _PageView(QWidget):
    blanked = Signal(object, QRectF)  # a scan, and a box in its pixels
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pages: Pages | None = None
        self._images: list[QImage] = []
        self._dragged: QRectF | None = None
        self.setCursor(Qt.CursorShape.CrossCursor)

    def set_pages(self, pages: Pages, images: list[QImage]) -> None:
        self.pages, self._images = pages, images
        self.setFixedSize(_PAGE_WIDTH, round(self._top(len(images))))
        self.update()

    def to_screen(self, page: int, box: QRectF) -> QRectF:
        assert self.pages is not None
        scale = _PAGE_WIDTH / self.pages.size.width()
        return QRectF(box.topLeft() * scale + QPointF(0, self._top(page)), box.size() * scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.SURROUND))
            for page, image in enumerate(self._images):
                painter.drawImage(0, round(self._top(page)), image)
            if self._dragged is not None:
                painter.setPen(QColor(theme.ORANGE))
                painter.setBrush(QColor(0, 0, 0, 170))
                painter.drawRect(self._dragged)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.cleared.emit()
        else:
            self._dragged = QRectF(event.position(), QSizeF(0, 0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            self._dragged.setBottomRight(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragged = (self._dragged or QRectF()).normalized(), None
        for page, place, image in self.pages.pictures if self.pages else ():
            shown, crop = self.to_screen(page, place), image.crop
            if not (part := (dragged & shown).translated(-shown.topLeft())).isEmpty():
                across, down = crop.width() / shown.width(), crop.height() / shown.height()
                corner = QPointF(crop.left() + part.left() * across, crop.top() + part.top() * down)
                size = QSizeF(part.width() * across, part.height() * down)
                self.blanked.emit(image.scan, QRectF(corner, size))
        self.update()

    def _top(self, page: int) -> float:
        return _GAP + page * (self._images[0].deviceIndependentSize().height() + _GAP)


def _rendered(pages: Pages, page: int, density: float) -> QImage:
    scale = _PAGE_WIDTH * density / pages.size.width()
    image = QImage((pages.size * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        pages.paint(painter, page)
    image.setDevicePixelRatio(density)
    return image
