"""The report's preview, from which it is saved, printed or copied."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QMouseEvent,
    QPagedPaintDevice,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QScrollArea, QWidget

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.writing import write_file
from camgui.ui import theme
from camgui.ui.dialogs import open_for_scan
from camgui.ui.export.asking import Question
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.report.details import DetailsForm
from camgui.ui.report.document import PlacedImage, Report, ReportDocument, page_size, paper, pdf_of
from camgui.ui.report.images import key_images
from camgui.ui.widgets import label, note
from camgui.workspace.visit import OpenVisit
from camgui.workspace.workspace import Workspace

_PAGE_WIDTH, _FORM_WIDTH, _GAP = 680, 320, 14  # on the screen
_TYPING_REST = 300  # ms
_JOB = "report"
_BLANKING = "Drag over any name in an image to blank it, and right-click to clear."
_ONE_PICTURE = "To report on more than this picture, choose File > Pictures of this visit."


def preview_report(workspace: Workspace, exporter: Exporter, visit: OpenVisit) -> None:
    """Once any clicks still being traced are in, and the visit's other images have been read."""

    def show() -> None:
        if workspace.scan:
            ReportPreview(workspace, exporter, visit)

    workspace.pending.when_empty(lambda: visit.refresh(then=show))


def choose_printer(parent: QWidget) -> QPagedPaintDevice | None:
    """Ask with the system's own dialog."""
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setPageSize(paper())
    printer.setFullPage(True)
    dialog = QPrintDialog(printer, parent)
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
    return printer if dialog.exec() else None


class ReportPreview(Question):
    """The pages, beside a form for what is typed. It opens itself when its pages are ready."""

    def __init__(self, workspace: Workspace, exporter: Exporter, visit: OpenVisit) -> None:
        super().__init__(exporter.ask.parent, "Report", "Save PDF…")
        self._workspace, self._exporter = workspace, exporter
        self._report: Report | None = None
        self._blanks: dict[Path | None, list[QRectF]] = {}
        self.pages = _PageView()
        self.pages.blanked.connect(self._blank)
        self.pages.cleared.connect(self._clear_blanks)
        self.form = DetailsForm(workspace, visit)
        self.details = QCheckBox("Patient details")
        self.details.setChecked(not workspace.details_hidden)
        self.details.setEnabled(not workspace.details_hidden)
        self.details.toggled.connect(self._follow_details)
        self.status = label(role="message", wrap=True)
        scan = workspace.scan
        alone = scan and scan.path and not scan.visit_key and len(visit.paths) == 1
        self._advice = note(_BLANKING + f" {_ONE_PICTURE}" * bool(alone))
        self._rest = QTimer(self, singleShot=True, interval=_TYPING_REST)
        self._rest.timeout.connect(self._lay_out)
        self.form.edited.connect(self._follow_typing)
        role = QDialogButtonBox.ButtonRole.ActionRole
        self._print = self.buttons.addButton("Print…", role)
        self._print.clicked.connect(self._send_to_printer)
        self.buttons.addButton("Copy as text", role).clicked.connect(self._copy)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
        for button in self.buttons.buttons():
            button.setProperty("autoDefault", False)
        self._arrange()
        self.finished.connect(self._finish)
        self._follow_details()

    def _arrange(self) -> None:
        area = QScrollArea(alignment=Qt.AlignmentFlag.AlignHCenter)
        area.setStyleSheet(f"QScrollArea {{ background: {theme.SURROUND}; border: none; }}")
        area.setWidget(self.pages)
        self.form.setFixedWidth(_FORM_WIDTH)
        grid = QGridLayout(self)
        grid.addWidget(area, 0, 0, 3, 1)
        grid.addWidget(self.details, 0, 1)
        grid.addWidget(self.form, 1, 1)
        grid.addWidget(self.status, 2, 1, Qt.AlignmentFlag.AlignBottom)
        grid.addWidget(self._advice, 3, 0, 1, 2)
        grid.addWidget(self.buttons, 4, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(1, 1)
        room = self._exporter.ask.parent.window().size() * 0.94
        self.resize(QSize(_PAGE_WIDTH + _FORM_WIDTH + 80, 1040).boundedTo(room))

    def _follow_details(self) -> None:
        self.form.setVisible(self.details.isChecked())
        self._report = None
        self._lay_out()

    def _follow_typing(self) -> None:
        self.status.setText(self.form.problem)
        self._enable()
        self._rest.start()

    def _enable(self) -> None:
        ready = bool(self._report) and not (self.details.isChecked() and self.form.problem)
        self.yes.setEnabled(ready)
        self._print.setEnabled(ready)

    def _latest(self) -> Report:
        """With all that has been typed and blanked, even if the preview has yet to catch up."""
        self.form.save()
        assert self._report and self._workspace.visit
        return replace(self._report, visit=self._workspace.visit, blanks=self._blanks)

    def _lay_out(self) -> None:
        self.form.save()
        visit, hidden = self._workspace.visit, not self.details.isChecked()
        known, blanks, density = self._report, self._blanks, self.devicePixelRatio()
        if visit is None:
            return

        def work() -> Generator[None, None, tuple[Report, list[PlacedImage], list[QImage]]]:
            images = known.images if known else key_images(visit.examine(), hidden)
            document, pages = ReportDocument(report := Report(visit, hidden, images, blanks)), []
            for page in range(document.page_count):
                yield
                pages.append(_rendered(document, page, density))
            return report, document.pictures, pages

        self._enable()
        self._workspace.jobs.latest(_JOB, work, self._show, failed=self._fail, scope="scan")

    def _show(self, made: tuple[Report, list[PlacedImage], list[QImage]]) -> None:
        self._report = made[0]
        self.pages.set_pages(*made[1:])
        self._enable()
        if not self.isVisible():
            open_for_scan(self, self._workspace)
            self.yes.setFocus()

    def _fail(self, error: CamguiError) -> None:
        self.close()
        self._workspace.fail(f"There is no report. {self._workspace.wording(error)}")

    def _blank(self, scan: Scan, box: QRectF) -> None:
        self._blanks = {**self._blanks, scan.path: [*self._blanks.get(scan.path, ()), box]}
        self._lay_out()

    def _clear_blanks(self) -> None:
        self._blanks = {}
        self._lay_out()

    def _copy(self) -> None:
        report = self._latest()
        comments = "" if report.hidden else report.visit.details.comments
        QGuiApplication.clipboard().setText(f"{report.visit.examine().text}\n{comments}".strip())
        self.status.setText("Copied. Paste it into the patient's notes.")

    def _send_to_printer(self) -> None:
        report, workspace = self._latest(), self._workspace
        if printer := choose_printer(self):
            done = partial(workspace.say, "The report went to the printer.")
            workspace.jobs.write(lambda: ReportDocument(report).print_on(printer), lambda _: done())
            self.reject()

    def _finish(self, accepted: int) -> None:
        self._rest.stop()
        self.form.save()
        self._workspace.jobs.cancel(_JOB)
        if not accepted:
            return
        report = self._latest()

        def write(_: Shown, path: Path, overwrite: bool) -> None:
            from camgui.io.export.images import checked_suffix  # loads Pillow

            checked_suffix(path, (".pdf",))
            write_file(path, pdf_of(report), overwrite)

        kinds = ["PDF (*.pdf)"]
        self._exporter.export("Save the report", "report", kinds, write, named=not report.hidden)


class _PageView(QWidget):
    blanked = Signal(object, QRectF)  # a scan, and a box in its pixels
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[PlacedImage] = []
        self._images: list[QImage] = []
        self._dragged: QRectF | None = None
        self.setCursor(Qt.CursorShape.CrossCursor)

    def set_pages(self, pictures: list[PlacedImage], images: list[QImage]) -> None:
        self.pictures, self._images = pictures, images
        self.setFixedSize(_PAGE_WIDTH, round(self._top(len(images))))
        self.update()

    def to_screen(self, page: int, box: QRectF) -> QRectF:
        scale = _PAGE_WIDTH / page_size().width()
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
        for page, place, image in self.pictures:
            shown, crop = self.to_screen(page, place), image.crop
            if not (part := (dragged & shown).translated(-shown.topLeft())).isEmpty():
                across, down = crop.width() / shown.width(), crop.height() / shown.height()
                corner = QPointF(crop.left() + part.left() * across, crop.top() + part.top() * down)
                size = QSizeF(part.width() * across, part.height() * down)
                self.blanked.emit(image.scan, QRectF(corner, size))
        self.update()

    def _top(self, page: int) -> float:
        return _GAP + page * (self._images[0].deviceIndependentSize().height() + _GAP)


def _rendered(document: ReportDocument, page: int, density: float) -> QImage:
    scale = _PAGE_WIDTH * density / document.size.width()
    image = QImage((document.size * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        document.paint(painter, page)
    image.setDevicePixelRatio(density)
    return image
