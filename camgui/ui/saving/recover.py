"""The dialog that brings back deleted and replaced work."""

from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QListWidget, QWidget

from camgui.io.scan import Scan
from camgui.io.store.changes import with_recovered
from camgui.io.store.journal import PastEdit
from camgui.io.store.saved_work import OtherWork, before_and_lost, losing_edits, work_on_same_pixels
from camgui.study.model import Study
from camgui.ui import theme
from camgui.ui.dialogs import open_for_scan
from camgui.ui.export.asking import Question
from camgui.ui.export.drawing import image_of, path_of
from camgui.ui.widgets import label, note
from camgui.workspace.autosave import Autosave
from camgui.workspace.workspace import Workspace

EarlierWork = PastEdit | OtherWork  # of this scan's past, or of another file with the same pixels


@dataclass(frozen=True)
class _Version:
    whole: Study
    lost: Study
    frame: int
    image: QImage
    aspect: float
    caption: str


def offer_recovery(workspace: Workspace, autosave: Autosave, parent: QWidget) -> None:
    def done(sources: list[EarlierWork]) -> None:
        if sources:
            open_for_scan(Recovery(workspace, sources, parent), workspace)
        else:
            workspace.say("Nothing has been deleted or replaced on this scan.")

    def start() -> None:
        if scan := workspace.scan:
            autosave.flush()
            workspace.jobs.latest(
                "recovery",
                lambda: [*losing_edits(scan), *work_on_same_pixels(scan)],
                done,
                scope="scan",
            )

    workspace.pending.when_empty(start)


class Recovery(Question):
    def __init__(self, workspace: Workspace, sources: list[EarlierWork], parent: QWidget) -> None:
        super().__init__(parent, "Recover earlier work", "Bring back")
        self._workspace, self._sources = workspace, sources
        self._picture, self._caption = _Picture(), label(wrap=True)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setStyleSheet("QListView::item { padding: 5px; }")
        self.list.addItems([_title(source) for source in sources])
        self.list.setFixedWidth(250)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._choose)
        self.yes.setToolTip("Add what is shown to your work as it is now")
        self.yes.clicked.connect(lambda: self._recover(whole=False))
        self._go_back = self.buttons.addButton(
            "Go back to before this", QDialogButtonBox.ButtonRole.AcceptRole
        )
        self._go_back.setToolTip("Replace all the work with what it was then")
        self._go_back.clicked.connect(lambda: self._recover(whole=True))
        grid = QGridLayout(self)
        grid.addWidget(self.list, 0, 0, 2, 1)
        grid.addWidget(self._picture, 0, 1)
        grid.addWidget(self._caption, 1, 1)
        grid.addWidget(note("Either way, you can undo it."), 2, 0)
        grid.addWidget(self.buttons, 2, 1)
        grid.setRowStretch(0, 1)
        self.resize(QSize(820, 500).boundedTo(parent.window().size()))
        self.finished.connect(lambda: workspace.jobs.cancel("recovery"))
        self.list.setCurrentRow(0)

    def _choose(self, row: int) -> None:
        workspace, source = self._workspace, self._sources[row]
        scan, frame, hidden = workspace.scan, workspace.frame, workspace.details_hidden
        assert scan is not None
        self._enable(False)
        workspace.jobs.latest(
            "recovery", lambda: _read(scan, source, frame, hidden), self._show, scope="scan"
        )

    def _show(self, version: _Version) -> None:
        self._picture.version = version
        self._picture.update()
        self._caption.setText(version.caption)
        self._enable(True)

    def _enable(self, enabled: bool) -> None:
        self.yes.setEnabled(enabled)
        self._go_back.setEnabled(enabled)

    def _recover(self, whole: bool) -> None:
        if version := self._picture.version:
            self._workspace.edit(
                "Recover", lambda now: version.whole if whole else with_recovered(now, version.lost)
            )
            self._workspace.set_frame(version.frame)


class _Picture(QWidget):
    version: _Version | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.SURROUND))
            if (version := self.version) is None:
                return
            size = version.image.size()
            shown = QSizeF(size.width(), size.height() * version.aspect)
            shown.scale(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
            painter.translate(QRectF(self.rect()).center() - QRectF(QPointF(), shown).center())
            painter.scale(shown.width() / size.width(), shown.height() / size.height())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawImage(0, 0, version.image)
            for structure, outline in version.lost.outlines_on(version.frame):
                painter.strokePath(path_of(outline), _pen(structure.colour))
            painter.translate(0.5, 0.5)
            for caliper in version.lost.calipers_on(version.frame):
                painter.setPen(_pen(caliper.colour))
                painter.drawLine(QPointF(*caliper.start), QPointF(*caliper.end))


def _pen(colour: str) -> QPen:
    pen = QPen(QColor(colour), 2)
    pen.setCosmetic(True)
    return pen


def _read(scan: Scan, source: EarlierWork, frame: int, hidden: bool) -> _Version:
    if isinstance(source, PastEdit):
        whole, lost = before_and_lost(scan, source)
    else:
        whole = lost = source.study
    frame = min(lost.frames(), key=lambda other: abs(other - frame), default=frame)
    image = image_of(scan.picture(frame), scan.tissue_box if hidden else None)
    caption = _described(lost) + (f". {source.match}" if isinstance(source, OtherWork) else "")
    return _Version(whole, lost, frame, image, scan.pixel_aspect, caption)


def _title(source: EarlierWork) -> str:
    if isinstance(source, OtherWork):
        return "A file with the same pixels\nand other tags"
    return f"{source.text}\n{datetime.fromtimestamp(source.time):%Y-%m-%d  %H:%M:%S}"


def _described(lost: Study) -> str:
    names = [item.name for item in lost.structures] + [item.name for item in lost.calipers]
    parts = [f"{lost.summary}: {', '.join(names[:6])}{'…' * (len(names) > 6)}"] if names else []
    if lost.calibration:
        parts.append(f"The scale: {lost.calibration.source}")
    return ". ".join(parts) or "This changed nothing in the end."
