"""A visit's report laid out on pages, to be painted on the screen, into a PDF or on a printer.

Lengths are in tenths of a millimetre. Any thread may make a `ReportDocument`, and must then be the
only one to use it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import (
    QBuffer,
    QEventLoop,
    QLocale,
    QMarginsF,
    QPointF,
    QRectF,
    QSizeF,
    Qt,
    QUrl,
)
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
    QTransform,
)

import camgui
from camgui.errors import CamguiError
from camgui.study.exams.catalogue import exam_of
from camgui.study.visit import Visit
from camgui.ui.contour.chart import draw_chart
from camgui.ui.contour.drawing import draw_key_frame
from camgui.ui.contour.marks import Pen
from camgui.ui.report import text
from camgui.ui.report.images import SHAPE, KeyImage

_SIDE, _TOP, _FOOT, _GAP = 170, 140, 220, 20
_CAPTION = 56  # the height of the band above an image
_CHART_HEIGHT, _CHARTS_ACROSS = 380, 4
_IMAGE_DETAIL = 0.8  # pixels to a unit, about 200 to the inch: viewers would show fewer as squares
_MARK_SIZES = 1.5, 2.0  # in a small image and in a large one: a screen's pixel
_SMALL = 25
_IMAGE_CHARACTER = "\N{OBJECT REPLACEMENT CHARACTER}"
_LETTER_COUNTRIES = QLocale.Country.UnitedStates, QLocale.Country.Canada
_DISCLAIMER = (
    "camgui is not a certified medical device. "
    "A qualified person must check these outlines and numbers before any clinical use."
)


@dataclass(frozen=True, eq=False)
class Report:
    """What goes on the pages. `blanks` are the boxes that the user has covered on each file."""

    visit: Visit
    hidden: bool
    images: Sequence[KeyImage]
    blanks: Mapping[Path | None, Sequence[QRectF]] = field(default_factory=dict)


class PlacedImage(NamedTuple):
    page: int
    place: QRectF  # of its pixels, on that page
    key: KeyImage


def paper() -> QPageSize:
    letter = QLocale.system().territory() in _LETTER_COUNTRIES
    return QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4)


def page_size() -> QSizeF:
    return paper().size(QPageSize.Unit.Millimeter) * 10


def pdf_of(report: Report) -> bytes:
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setPageSize(paper())
    writer.setPageMargins(QMarginsF())
    writer.setResolution(254)
    writer.setTitle(f"{text.title_of(report.visit)} report")
    writer.setCreator("camgui")
    ReportDocument(report).print_on(writer)
    return bytes(content.data().data())


class ReportDocument:
    """The text and the pixels are in a QTextDocument. Marks and captions are drawn over it."""

    def __init__(self, report: Report) -> None:
        QEventLoop()  # gives this thread the event dispatcher that the layout's timers ask for
        self._report, visit = report, report.visit
        self.size = page_size()
        self._body = QSizeF(self.size.width() - 2 * _SIDE, self.size.height() - _TOP - _FOOT)
        self._across = 3 if len(report.images) == 3 else 2
        width = self._body.width() / (self._across if len(report.images) > 1 else 1.4) - _GAP / 2
        self._cell = QSizeF(int(width), int(width / SHAPE) + _CAPTION)
        self._document = document = QTextDocument(documentMargin=0, useDesignMetrics=True)
        document.setDefaultFont(_font(30))
        document.setDefaultStyleSheet(text.STYLE)
        findings = visit.examine()
        self._charts = findings.charts
        parts = [
            text.opening(visit, findings, report.hidden),
            self._chart_rows(),
            text.sign_off(visit, report.hidden),
            text.methods(findings),
            self._image_rows(),
        ]
        document.setHtml(f"<body>{''.join(parts)}</body>")
        # Without a margin, the edge of a page's first image would show on the page before.
        frame = document.rootFrame().frameFormat()
        frame.setTopMargin(_GAP / 2)
        document.rootFrame().setFrameFormat(frame)
        document.setPageSize(self._body)
        self.page_count = document.pageCount()
        self._cells = dict(self._find_cells())
        self.pictures = [self._placed(number, key) for number, key in enumerate(report.images)]

    def print_on(self, device: QPagedPaintDevice) -> None:
        """Paint every page, as large as fits the device's own."""
        with QPainter(device) as painter:
            if not painter.isActive():
                raise CamguiError("The printer would not take the report.")
            scale = min(device.width() / self.size.width(), device.height() / self.size.height())
            painter.scale(scale, scale)
            for page in range(self.page_count):
                if page:
                    device.newPage()
                self.paint(painter, page)

    def paint(self, painter: QPainter, page: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        top = page * self._body.height()
        painter.save()
        painter.translate(_SIDE, _TOP - top)
        self._document.drawContents(painter, QRectF(QPointF(0, top), self._body))
        painter.restore()
        for number, (on, place, key) in enumerate(self.pictures):
            if on == page:
                band = self._cells[f"image{number}"][1].adjusted(_GAP, 0, -_GAP, 0)
                band.setHeight(_CAPTION)
                _write(painter, band, key.caption, "#ffffff", Qt.AlignmentFlag.AlignVCenter)
                _draw_marks(painter, place, key, _MARK_SIZES[self._across < 3])
        painter.setFont(_font(24))
        for number, chart in enumerate(self._charts):
            on, cell = self._cells[f"chart{number}"]
            if on == page:
                draw_chart(painter, cell, chart, text.GREY, text.ACCENT)
        self._draw_foot(painter, page)

    def _chart_rows(self) -> str:
        """White space, in which the charts are drawn."""
        blank = QImage(1, 1, QImage.Format.Format_RGB32)
        blank.fill(Qt.GlobalColor.white)
        across = min(max(len(self._charts), 2), _CHARTS_ACROSS)
        size = QSizeF(self._body.width() / across - _GAP, _CHART_HEIGHT)
        return self._rows("chart", [blank] * len(self._charts), size, across)

    def _image_rows(self) -> str:
        return self._rows(
            "image", list(map(self._cell_image, self._report.images)), self._cell, self._across
        )

    def _rows(self, kind: str, images: Sequence[QImage], size: QSizeF, across: int) -> str:
        tags = []
        for number, image in enumerate(images):
            name = f"{kind}{number}"
            self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
            tags.append(
                f'<img src="{name}" width="{size.width():.0f}" height="{size.height():.0f}">'
            )
        rows = (" ".join(tags[start : start + across]) for start in range(0, len(tags), across))
        align = "center" if len(tags) == 1 else "left"
        return "".join(f'<p class="pictures" align="{align}">{row}</p>' for row in rows)

    def _cell_image(self, key: KeyImage) -> QImage:
        """The pixels on black, below room for a caption. What is blanked is gone from them."""
        pixels = key.image.copy()
        with QPainter(pixels) as painter:
            for blank in self._report.blanks.get(key.scan.path, ()):
                box = blank.translated(-QPointF(key.crop.topLeft())).toAlignedRect()
                painter.fillRect(box, Qt.GlobalColor.black)
        cell = QImage((self._cell * _IMAGE_DETAIL).toSize(), QImage.Format.Format_RGB32)
        cell.fill(Qt.GlobalColor.black)
        with QPainter(cell) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(cell.width() / self._cell.width(), cell.height() / self._cell.height())
            painter.drawImage(self._place_in_cell(key), pixels)
        return cell

    def _place_in_cell(self, key: KeyImage) -> QRectF:
        room = QRectF(QPointF(), self._cell).adjusted(0, _CAPTION, 0, 0)
        size = QSizeF(key.crop.width(), key.crop.height() * key.scan.pixel_aspect)
        place = QRectF(QPointF(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        return place

    def _placed(self, number: int, key: KeyImage) -> PlacedImage:
        page, cell = self._cells[f"image{number}"]
        return PlacedImage(page, self._place_in_cell(key).translated(cell.topLeft()), key)

    def _find_cells(self) -> Iterator[tuple[str, tuple[int, QRectF]]]:
        """The name of each image in the document, with its page and its place on that page."""
        cursor = self._document.find(_IMAGE_CHARACTER)
        while not cursor.isNull():
            image, layout = cursor.charFormat().toImageFormat(), cursor.block().layout()
            position = cursor.positionInBlock() - 1
            line = layout.lineForTextPosition(position)
            left = layout.position().x() + line.cursorToX(position)[0]  # type: ignore[index]
            middle = layout.position().y() + line.y() + line.ascent() - image.height() / 2
            page, middle = divmod(middle, self._body.height())
            corner = QPointF(_SIDE + left, _TOP + middle - image.height() / 2)
            yield image.name(), (int(page), QRectF(corner, QSizeF(image.width(), image.height())))
            cursor = self._document.find(_IMAGE_CHARACTER, cursor)

    def _draw_foot(self, painter: QPainter, page: int) -> None:
        foot = QRectF(_SIDE, self.size.height() - _FOOT + 2 * _GAP, self._body.width(), _FOOT)
        painter.fillRect(QRectF(foot.topLeft(), QSizeF(foot.width(), 2)), QColor(text.RULE))
        whose = "" if self._report.hidden else text.patient_line(self._report.visit)
        line = QRectF(foot.left(), foot.top() + 12, foot.width(), 36)
        _write(painter, line.adjusted(0, 0, -480, 0), whose, text.INK)
        number = f"camgui {camgui.__version__}  ·  Page {page + 1} of {self.page_count}"
        _write(painter, line, number, text.GREY, Qt.AlignmentFlag.AlignRight)
        _write(painter, line.translated(0, 40), _DISCLAIMER, text.GREY)


def _draw_marks(painter: QPainter, place: QRectF, key: KeyImage, pixel: float) -> None:
    painter.save()
    painter.setClipRect(place)
    painter.translate(place.topLeft())
    painter.scale(pixel, pixel)
    painter.setFont(_font(13))
    size, view = place.size() / pixel, QRectF(key.crop).translated(-0.5, -0.5)
    to_page = QTransform.fromScale(size.width() / view.width(), size.height() / view.height())
    pen = Pen(painter, to_page.translate(-view.left(), -view.top()), view)
    outlines = [view for view in key.views if not view.is_caliper]
    draw_key_frame(pen, key.study, key.scan, key.frame, outlines, exam_of(key.study))
    painter.restore()


def _write(
    painter: QPainter,
    box: QRectF,
    words: str,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    """One small line, which is made smaller still if it would not fit."""
    width = QFontMetricsF(_font(_SMALL)).horizontalAdvance(words)
    painter.setFont(_font(max(int(_SMALL * min(1, box.width() / max(width, 1))), 1)))
    painter.setPen(QColor(colour))
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, words)


def _font(size: int) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # a search would not find a word with a joined "fi"
    return font
