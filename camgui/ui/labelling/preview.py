"""The dialog that shows which mask goes with which scan, and how a few lie, before importing."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLabel,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from camgui.errors import CamguiError
from camgui.io.masks.importing import Importer
from camgui.io.masks.matching import Pairs, find_pairs
from camgui.io.masks.model import ImportOptions
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.io.store.classes import classes_of
from camgui.study.model import Study
from camgui.text import counted
from camgui.ui import theme
from camgui.ui.export.asking import Question
from camgui.ui.export.drawing import image_of
from camgui.ui.widgets import label, row
from camgui.workspace.picture import without_banner
from camgui.workspace.workspace import Workspace

_JOB = "mask preview"
_SHOWN = 3  # overlays
_OVERLAY = QSize(280, 170)
_DENSITY = 2  # sharp on a 200% screen
_TYPING_MS = 300
_MOST_ROWS = 2000
_DRAWN_ON = {"": "Not known", "shown": "As camgui shows it", "stored": "As it is stored"}


class _Overlay(NamedTuple):
    place: int
    image: QImage | None
    text: str
    needs_care: bool


class MaskPreview(Question):
    """`frame` is the one on screen, if the masks are for the open scan alone."""

    def __init__(
        self, workspace: Workspace, parent: QWidget, images: Path, masks: Path, frame: int | None
    ) -> None:
        super().__init__(parent, "Import masks", "Import")
        self._workspace, self._images, self._masks, self._frame = workspace, images, masks, frame
        self.pairs = Pairs()
        self.summary, self.table = label(wrap=True), QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHeaderLabels(["Image", "Mask"])
        self.table.setColumnWidth(0, _OVERLAY.width())
        self.table.setMinimumHeight(60)
        self.table.currentItemChanged.connect(lambda *_: self._draw())
        self.pictures = [QLabel() for _ in range(_SHOWN)]
        self.captions = [label(wrap=True) for _ in range(_SHOWN)]
        overlays = QGridLayout()
        for place, (picture, caption) in enumerate(zip(self.pictures, self.captions, strict=True)):
            picture.setFixedSize(_OVERLAY)
            picture.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            caption.setFixedSize(_OVERLAY.width(), 4 * caption.fontMetrics().lineSpacing())
            caption.setAlignment(Qt.AlignmentFlag.AlignTop)
            overlays.addWidget(picture, 0, place)
            overlays.addWidget(caption, 1, place)
        column = QVBoxLayout(self)
        column.addWidget(self.summary)
        column.addWidget(self.table, 1)
        column.addLayout(overlays)
        column.addLayout(self._choices())
        column.addWidget(row(self.reviewed, self.buttons))
        self.resize(0, min(620 if frame is None else 0, parent.height() - 60))
        self.finished.connect(lambda: workspace.jobs.cancel(_JOB))
        self._find()

    @property
    def options(self) -> ImportOptions:
        return ImportOptions(
            reviewed=self.reviewed.isChecked(),
            pattern=self.pattern.text().strip(),
            objects=(self.class_name.text().strip() or "object") * self.objects.isChecked(),
            fill=self.fill.isChecked(),
            drawn_on=self.drawn_on.currentData(),
        )

    def _choices(self) -> QFormLayout:
        self.pattern = QLineEdit(placeholderText="Found by itself, or such as {name}_{class}")
        self.pattern.setToolTip(
            "{name} is the image's name, {class} is a class, and * is anything.\n"
            "To say how the images are named too, put that first: scan_{name}=outline_{name}"
        )
        self.objects = QCheckBox("Separate objects, all of the class")
        self.class_name = QLineEdit(placeholderText="object")
        self.class_name.setEnabled(False)
        self.class_name.setAccessibleName("The objects' class")
        self.fill = QCheckBox("Lines round the structures, to be filled")
        self.reviewed = QCheckBox("These masks are already reviewed")
        self.drawn_on = QComboBox()
        for value, text in _DRAWN_ON.items():
            self.drawn_on.addItem(text, value)
        self.drawn_on.setToolTip(
            "For a photograph with an EXIF turn, or slices stored out of order"
        )
        self.objects.toggled.connect(self.class_name.setEnabled)
        for switch in (self.objects.toggled, self.fill.toggled, self.drawn_on.currentIndexChanged):
            switch.connect(lambda _: self._draw())
        self._after_typing(self.class_name, self._draw)
        self._after_typing(self.pattern, self._find)
        self.pattern.textChanged.connect(lambda: self.yes.setEnabled(False))
        form = QFormLayout()
        form.addRow(label("Their names", "note"), self.pattern)
        form.setRowVisible(0, self._frame is None)
        holding = row(self.objects, self.class_name, self.fill, spacing=12)
        form.addRow(label("They hold", "note"), holding)
        form.addRow(label("They fit a turned image", "note"), self.drawn_on)
        return form

    def _after_typing(self, field: QLineEdit, then: Callable[[], None]) -> None:
        timer = QTimer(self, singleShot=True, interval=_TYPING_MS)
        timer.timeout.connect(then)
        field.textChanged.connect(lambda: timer.start())

    def _find(self) -> None:
        def failed(error: CamguiError) -> None:
            self._list(Pairs())
            self.summary.setText(_sentence(self._workspace.wording(error)))

        self._list(Pairs())
        self.summary.setText("Pairing the files…")
        work = partial(find_pairs, self._images, self._masks, self.options.pattern)
        self._workspace.jobs.latest(_JOB, work, self._list, failed=failed, scope="window")

    def _list(self, pairs: Pairs) -> None:
        self.pairs, hidden = pairs, self._workspace.details_hidden
        self.table.clear()
        for number, (scan, files) in enumerate(list(pairs.masks.items())[:_MOST_ROWS], 1):
            names = ", ".join(_below(file.place, self._masks) for file in files)
            cells = [_below(scan, self._images), names]
            cells = [f"Image {number}", counted(len(files), "mask")] if hidden else cells
            QTreeWidgetItem(self.table, cells)
        for path, cause in pairs.problems[:_MOST_ROWS]:
            name = "A file" if hidden else _below(path, self._masks)
            item = QTreeWidgetItem(self.table, ["", f"{name}: {cause}"])
            item.setForeground(1, QColor(theme.YELLOW))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        left = f" {counted(len(pairs.problems), 'file')} will be left out." * bool(pairs.problems)
        hint = " Click a row to see how it lies." * (len(pairs.masks) > _SHOWN)
        self.summary.setText(
            f"Masks were found for {counted(len(pairs.masks), 'image')}.{left}{hint}"
        )
        self.yes.setEnabled(bool(pairs.masks))
        self._draw()

    def _draw(self) -> None:
        """The chosen pair and those after it, or at first a spread of them."""
        scans, chosen = list(self.pairs.masks), self.table.currentIndex().row()
        start = min(chosen, len(scans) - _SHOWN)
        rows = [0, len(scans) // 2, len(scans) - 1] if start < 0 else range(start, start + _SHOWN)
        shown = {row: scans[row] for row in rows if scans}
        for widget in (*self.pictures, *self.captions):
            widget.clear()
        if shown:
            hidden = self._workspace.details_hidden
            work = partial(_overlays, self.pairs, shown, self.options, self._frame, hidden)
            self._workspace.jobs.latest(_JOB, work, progress=self._show, scope="window")

    def _show(self, overlay: _Overlay) -> None:
        if overlay.image:
            self.pictures[overlay.place].setPixmap(QPixmap.fromImage(overlay.image))
        caption = self.captions[overlay.place]
        caption.setText(overlay.text)
        caption.setToolTip(f"<p>{escape(overlay.text)}</p>")
        caption.setStyleSheet(f"color: {theme.YELLOW if overlay.needs_care else theme.TEXT}")


def _overlays(
    pairs: Pairs, shown: dict[int, Path], options: ImportOptions, frame: int | None, hidden: bool
) -> Iterator[_Overlay]:
    importer = Importer(pairs, classes_of(next(iter(shown.values())).parent), options)
    for place, (number, path) in enumerate(shown.items()):
        name, image = f"Image {number + 1}" if hidden else path.name, None
        try:
            image = _drawn(scan := read_scan(path), Study(), hidden)
            study, notices = importer.study_for(scan, pairs.masks[path], frame)
            text = "\n".join([f"{name}: {_classes_in(study)}", *map(_sentence, notices)])
            yield _Overlay(place, _drawn(scan, study, hidden), text, bool(notices))
        except CamguiError as error:
            yield _Overlay(place, image, f"{name}: {cause_of(error)}.", True)


def _drawn(scan: Scan, study: Study, hidden: bool) -> QImage:
    """The frame that has most of the outlines' area, with its outlines."""
    frames = study.frames() or [len(scan) // 2]
    frame = max(frames, key=lambda index: sum(it.area() for _, it in study.outlines_on(index)))
    pixels, (rows, columns) = scan.picture(frame), scan.shape
    size = QSize(columns, max(1, round(rows * scan.pixel_aspect)))
    size = size.scaled(_OVERLAY * _DENSITY, Qt.AspectRatioMode.KeepAspectRatio)
    image = image_of(without_banner(scan, pixels) if hidden else pixels)
    image = image.scaled(
        size.expandedTo(QSize(1, 1)), mode=Qt.TransformationMode.SmoothTransformation
    )
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    scale = image.width() / columns, image.height() / rows
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for item, outline in study.outlines_on(frame):
            path, tint = QPainterPath(), QColor(item.colour)
            for curve in outline.curves:
                path.addPolygon(
                    QPolygonF([QPointF(*it) for it in ((curve + 0.5) * scale).tolist()])
                )
                path.closeSubpath()
            tint.setAlpha(50)
            painter.fillPath(path, tint)
            painter.strokePath(path, QPen(QColor(item.colour), 1.2 * _DENSITY))
    image.setDevicePixelRatio(_DENSITY)
    return image


def _classes_in(study: Study) -> str:
    names = [item.label.name for item in study.structures if item.label]
    counts = [f"{names.count(it)} × {it}".removeprefix("1 × ") for it in dict.fromkeys(names)]
    return f"{len(counts)} classes" if len(counts) > 4 else ", ".join(counts) or "nothing here"


def _below(path: Path, chosen: Path) -> str:
    return path.relative_to(chosen).as_posix() if chosen in path.parents else path.name


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
