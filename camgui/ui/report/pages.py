"""The look of the report's pages. Any thread may lay them out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

import camgui
from camgui.ui.contour.drawing import draw_key_frame
from camgui.ui.contour.marks import Pen
from camgui.ui.report.content import KeyImage, Report, Row
from camgui.ui.report.sheets import MARGIN, RIGHT, Sheets, Style

_INK, _GREY, _RULE, _ACCENT, _AMBER = "#16202a", "#5d6975", "#d9dee3", "#1f5f8b", "#8a4b00"
_TITLE, _NAME, _LARGE = Style(78, _INK, True), Style(42, _INK, True), Style(76, _ACCENT, True)
_BODY, _STRONG, _QUIET = Style(33, _INK), Style(33, _INK, True), Style(30, _GREY)
_SMALL, _WARNING = Style(26, _GREY), Style(31, _AMBER)
_GAP = 40
_MOST_TILES = 3
_MARK_SIZE = 2.3  # a screen's pixel in tenths of a millimetre, for lines and labels
_STATUS = {"check": "to be checked", "unreviewed": "not reviewed"}
_DISCLAIMER = (
    "camgui is not a certified medical device. "
    "A qualified person must check these outlines and numbers before any clinical use."
)


class Pages(Sheets):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self._report = report
        self.title = "Measurements" if report.exam.key == "general" else report.exam.title
        self.pictures: list[tuple[int, QRectF, KeyImage]] = []  # each with its page and place
        self._several = len({row.subject for row in report.rows} - {""}) > 1
        main = [row for row in report.rows if row.main]
        tiles = main if len(main) <= _MOST_TILES else []
        if len(main) == 1 and main[0].subject and not self._several:  # alone, it looks lost
            tiles += [row for row in report.rows if row.note and not row.main][: _MOST_TILES - 1]
        self._head()
        self._warning(report.to_review)
        self._tiles(tiles)
        self._images(report.images)
        self._table([row for row in report.rows if row not in tiles])
        self.y += 10
        self._remarks("Notes", report.notes)
        self._remarks("Scale", report.scales)
        self._remarks("Method", [report.exam.source] if report.exam.source else [])
        for page in range(len(self.pages)):
            self._foot(page)

    def _head(self) -> None:
        report, left = self._report, _TITLE.width(self.title) + _GAP
        height = self.text(self.title, _TITLE, (0, self.y, left))
        box = (left, self.y, self.width - left)
        if report.patient:
            used = self.text(report.patient, _NAME, box, RIGHT) + 6
            used += self.text(report.dates, _QUIET, (left, self.y + used, box[2]), RIGHT)
        else:
            used = self.text("Patient details left out", _QUIET, (left, self.y + 42, box[2]), RIGHT)
        self.y += max(height, used) + 22
        self.fill(QRectF(0, self.y, self.width, 5), _ACCENT)
        self.y += 5 + _GAP

    def _warning(self, lines: Sequence[str]) -> None:
        if lines:
            more = f"; and {len(lines) - 8} more" * (len(lines) > 8)
            text, width = f"Not final. {'; '.join(lines[:8])}{more}.", self.width - 60
            height = _WARNING.height(text, width) + 40
            self.fill(QRectF(0, self.y, self.width, height), "#fff1d6", 12)
            self.text(text, _WARNING, (30, self.y + 20, width))
            self.y += height + _GAP

    def _tiles(self, rows: list[Row]) -> None:
        if not rows:
            return
        width = (self.width + _GAP) / len(rows) - _GAP
        inner = width - 2 * _GAP
        cells = []
        for row in rows:
            subject = f"{row.subject} · " * bool(self._several and row.subject)
            fitting = min(1, inner / (_LARGE.width(row.text) + 4))
            cell = [(subject + row.label, _QUIET)]
            cell.append((row.text, _LARGE._replace(size=int(_LARGE.size * fitting))))
            cell += [(row.note, _SMALL)] * bool(row.note)
            cell += [(_STATUS.get(row.status, ""), _WARNING)] * bool(row.status)
            cells.append(cell)
        height = max(sum(style.height(text, inner) + 6 for text, style in cell) for cell in cells)
        for number, cell in enumerate(cells):
            left, top = number * (width + _GAP), self.y + 28
            self.fill(QRectF(left, self.y, width, height + 52), "#eef3f7", 14)
            for text, style in cell:
                top += self.text(text, style, (left + _GAP, top, inner)) + 6
        self.y += height + 52 + _GAP

    def _images(self, images: list[KeyImage]) -> None:
        across = min(len(images), 2)
        width = (self.width + _GAP) / max(across, 1) - _GAP
        tallest = 1180 if len(images) <= 2 else 640
        for start in range(0, len(images), 2):
            pair = images[start : start + 2]
            height = min(max(width * image.aspect for image in pair), tallest)
            below = max(_QUIET.height(image.caption, width) for image in pair) + 12
            self.need(height + below)
            for number, image in enumerate(pair):
                left, shown = number * (width + _GAP), min(width, height / image.aspect)
                self.fill(QRectF(left, self.y, width, height), "#000000", 10)
                place = QRectF(0, 0, shown, shown * image.aspect)
                place.moveCenter(QPointF(MARGIN + left + width / 2, self.y + height / 2))
                self.add(partial(self._paint_image, image, place))
                self.pictures.append((len(self.pages) - 1, place, image))
                self.text(image.caption, _QUIET, (left, self.y + height + 12, width))
            self.y += height + below * any(image.caption for image in pair) + _GAP

    def _paint_image(self, key: KeyImage, place: QRectF, painter: QPainter) -> None:
        image, crop = key.image.copy(), QRectF(key.crop)
        with QPainter(image) as eraser:
            for blank in self._report.blanks.get(key.scan, ()):
                box = blank.translated(-crop.topLeft()).toAlignedRect()
                eraser.fillRect(box, Qt.GlobalColor.black)
        # Enlarged here, since PDF viewers would show the pixels as squares.
        times = min(3, max(1, round(place.width() / 1.5 / image.width())))
        smooth = Qt.TransformationMode.SmoothTransformation
        painter.drawImage(place, image.scaled(image.size() * times, mode=smooth))
        painter.setClipRect(place)
        painter.translate(place.topLeft())
        painter.scale(_MARK_SIZE, _MARK_SIZE)
        painter.setFont(Style(13, _INK).font)
        size, view = place.size() / _MARK_SIZE, crop.translated(-0.5, -0.5)
        to_page = QTransform.fromScale(size.width() / crop.width(), size.height() / crop.height())
        pen = Pen(painter, to_page.translate(-view.left(), -view.top()), view)
        draw_key_frame(pen, key.study, key.scan, key.frame, key.views, self._report.exam)

    def _table(self, rows: list[Row]) -> None:
        shares = (0.22, 0.25, 0.2, 0.33) if self._several else (0, 0.33, 0.22, 0.45)
        lefts = [self.width * sum(shares[:column]) for column in range(4)]
        last = None
        for row in rows:
            remark = "; ".join(filter(None, [_STATUS.get(row.status), row.note]))
            cells = [
                (row.subject * (self._several and row.subject != last), _STRONG),
                (row.label, _BODY),
                (row.text, _STRONG),
                (remark, _WARNING if row.status else _QUIET),
            ]
            boxes = [
                (text, style, left, self.width * share - 20)
                for (text, style), left, share in zip(cells, lefts, shares, strict=True)
                if text
            ]
            height = max(style.height(text, width) for text, style, _, width in boxes) + 24
            self.need(height)
            start = 0 if row.subject != last else lefts[1]
            self.fill(QRectF(start, self.y, self.width - start, 2), _RULE)
            for text, style, left, width in boxes:
                self.text(text, style, (left, self.y + 13 + _BODY.size - style.size, width))
            self.y, last = self.y + height, row.subject
        if rows:
            self.fill(QRectF(0, self.y, self.width, 2), _RULE)
            self.y += _GAP

    def _remarks(self, heading: str, lines: Sequence[str]) -> None:
        left = 200
        for number, line in enumerate(lines):
            text = line if line.endswith(".") else f"{line}."
            self.need(_SMALL.height(text, self.width - left))
            if number == 0:
                self.text(heading, _SMALL._replace(bold=True), (0, self.y, left))
            self.y += self.text(text, _SMALL, (left, self.y, self.width - left)) + 12

    def _foot(self, page: int) -> None:
        top, split = self.size.height() - 190, self.width * 0.66
        self.fill(QRectF(0, top, self.width, 2), _RULE, page=page)
        self.text(_DISCLAIMER, _SMALL, (0, top + 18, split), page=page)
        whose = self._report.patient[:34] if page else f"camgui {camgui.__version__}"
        lines = "\n".join(filter(None, [f"Page {page + 1} of {len(self.pages)}", whose]))
        self.text(lines, _SMALL, (split, top + 18, self.width - split), RIGHT, page)
