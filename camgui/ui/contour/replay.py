"""Replay: the paper's method played step by step, beside a curve of its roundness."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from camgui.engine.jigsaw import Step
from camgui.outline.image import Image
from camgui.outline.model import Outline
from camgui.outline.replay import GrowthStage, replay, replayable
from camgui.text import counted
from camgui.ui import theme, widgets
from camgui.ui.canvas.canvas import Layer
from camgui.ui.canvas.pieces import BordersOverlay, FillOverlay
from camgui.ui.canvas.raster import rgba
from camgui.ui.contour import style
from camgui.ui.shell.player import Player, PlayerControls
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.tracer import PIECES

_JOB = "replay"
_FORMING, _JOINING, _A_PIECE, _TO_READ = 4.0, 10.0, 0.6, 2.2  # seconds
_KEPT, _TRIED = theme.ORANGE, "#8f7bff"
_BORROWED = "The network uses no pieces. This is what Roundness makes of the same gesture."
_CIRCLE = 4 * math.pi
_FORMING_NOTES = {
    "smash": "Smash: what differs from its piece breaks away.",
    "creep": "Creep: borders move to where the evidence puts them.",
    "merge": "Merge: borders with too little evidence go.",
}


class Slide(NamedTuple):
    """One step of a replay. With neither pieces nor a stage, it shows the work as it stands."""

    title: str
    note: str
    seconds: float
    pieces: Step | None = None  # whose borders are drawn
    stage: GrowthStage | None = None
    result: bool = False


class Replay(QObject):
    """`view` stands beside the image while a replay is on."""

    changed = Signal()

    def __init__(self, editor: Editor, layer: Layer, menu: QMenu) -> None:
        super().__init__(layer)
        self._editor, self._workspace = editor, editor.workspace
        self.overlay, self._borders = layer.add(FillOverlay()), layer.add(BordersOverlay())
        self.prompt = ""
        self._slides: list[Slide] = []
        self._demonstrating = False
        self._usual_method: str | None = None  # the user's own, to go back to on the next scan
        self.player = Player(self)
        self.controls = PlayerControls(menu, self.player, self.start, "the outline from pieces")
        self._close = widgets.action(menu, "Close the replay", "Go back to the outlines", self.stop)
        self._close.setIconText("Close")
        self._close.setEnabled(False)
        self.view = _View(self.controls, self._close)
        self.player.changed.connect(self._show)
        workspace = self._workspace
        for event in (workspace.study_changed, workspace.selection_changed):
            event.connect(self._follow_edit)
        workspace.frame_changed.connect(self.stop)
        workspace.scan_changed.connect(self._restore_method)

    @property
    def slide(self) -> Slide | None:
        return self._slides[self.player.position] if self.player.active else None

    @property
    def stage(self) -> GrowthStage | None:
        return self.slide.stage if self.slide else None

    @property
    def hides_work(self) -> bool:
        """Whether the outlines must not show yet, since the replay has still to reach them."""
        return not self.slide.result if self.slide else self._demonstrating

    def demonstrate(self) -> None:
        """Section 5 of the paper, from the bare scan to the outline, with no click."""
        editor = self._editor
        self._demonstrating = True
        self._usual_method, editor.method = editor.method, "roundness"
        editor.start_automatically()
        self._workspace.pending.when_empty(self.start)

    def start(self, playing: bool = True) -> None:
        outline, whole = self._workspace.outline, self._demonstrating
        if not (outline and outline.traceable):
            self.stop()
            return
        image = self._editor.image

        def play(slides: list[Slide]) -> None:
            self._slides = slides
            self.prompt = "" if replayable(outline) else _BORROWED
            self.view.curve.stages = [it.stage for it in slides if it.stage and it.stage.growing]
            self.player.begin(len(slides), lambda position: slides[position].seconds, playing)

        self._workspace.jobs.latest(
            _JOB, lambda: _slides(image, outline, whole), play, needs=PIECES
        )

    def stop(self) -> None:
        self._workspace.jobs.cancel(_JOB)
        hid, self._demonstrating, self.prompt = self._demonstrating, False, ""
        self.player.end()
        if hid:
            self.changed.emit()

    def _restore_method(self) -> None:
        self._editor.method, self._usual_method = self._usual_method or self._editor.method, None

    def _follow_edit(self) -> None:
        if self.player.active or not self._demonstrating:
            self.stop()

    def _show(self) -> None:
        slide, stage = self.slide, self.stage
        self._close.setEnabled(slide is not None)
        pieces = slide.pieces if slide else None
        self._borders.set_labels(*(pieces.grid, pieces.cell, pieces.shape) if pieces else [None])
        self._borders.setOpacity(0.55 if stage else 1)
        if stage:
            table = np.zeros(max(stage.pieces) + 2, np.uint32)
            table[stage.pieces] = rgba(_TRIED, 0.65)
            seen = (it.stage for it in self._slides[self.player.position :: -1])
            table[next(it for it in seen if it and it.kept).pieces] = rgba(_KEPT, 0.5)
            if stage.growing and stage.kept:
                table[stage.pieces[-1]] = rgba(theme.YELLOW, 0.9)
            self.overlay.set_fill(stage.labels, table)
        else:
            self.overlay.set_fill(None)
        shown = self._slides[: self.player.position + 1]
        self.view.show_slide(slide, sum(bool(it.stage and it.stage.growing) for it in shown))
        self.changed.emit()


def _slides(image: Image, outline: Outline, from_the_scan: bool) -> list[Slide]:
    from camgui.engine.segment import segment_steps
    from camgui.outline.editing.apply import retrace

    jigsaw, slides = image.jigsaw, []
    if from_the_scan:
        note = "A dark structure in speckle, with an irregular edge."
        slides.append(Slide("The scan", note, _TO_READ))
        steps = list(segment_steps(jigsaw.pixels, jigsaw.model))
        for step in steps:
            note = _FORMING_NOTES[step.operation]
            slides.append(Slide("The jigsaw forms", note, _FORMING / len(steps), step))
    pieces = Step("merge", 1, jigsaw.labels, image.shape)
    note = f"{counted(jigsaw.count, 'piece')}. What is left is to choose among them."
    slides.append(Slide("The jigsaw", note, _TO_READ, pieces))
    stages = replay(image, outline if replayable(outline) else retrace(image, outline, "roundness"))
    each = min(_JOINING / len(stages), _A_PIECE)
    for stage in stages:
        note = f"Perimeter² / area is {stage.roundness:.1f}."
        seconds = each if stage.growing and stage is not stages[0] else _TO_READ
        if from_the_scan and stage is stages[0]:
            note = "A central piece that is darker than all of its neighbours."
            stage = stage._replace(caption="The dark start")
        slides.append(Slide(stage.caption, note, seconds, pieces, stage))
    if replayable(outline):
        note = "The kept pieces, with their edge lightly smoothed."
    else:
        note = "This is the network's outline, which no pieces made."
    return [*slides, Slide("The result", note, _TO_READ, result=True)]


class _View(QWidget):
    """The step's name, the curve and the controls, in type that a class can read."""

    def __init__(self, controls: PlayerControls, done: QAction) -> None:
        super().__init__(visible=False)
        self.setFixedWidth(350)
        self.setStyleSheet(style.SHEET)
        self.title, self.note, self.curve = widgets.label(), widgets.label(wrap=True), _Curve()
        self.title.setStyleSheet("font-size: 26px; font-weight: 600")
        self.note.setStyleSheet("font-size: 19px")
        self.note.setFixedHeight(84)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.addWidget(self.title)
        column.addWidget(self.note)
        column.addWidget(self.curve, 1)
        column.addLayout(style.line(None, controls, None, style.button(done)))

    def show_slide(self, slide: Slide | None, joined: int) -> None:
        self.setVisible(slide is not None)
        if slide:
            self.title.setText(slide.title)
            self.note.setText(slide.note)
            self.curve.joined = joined
            self.curve.settled = slide.result or bool(slide.stage and not slide.stage.growing)
            self.curve.update()


class _Curve(QWidget):
    """Roundness against the number of pieces joined, drawn as far as the replay has come."""

    def __init__(self) -> None:
        super().__init__()
        self.stages: list[GrowthStage] = []
        self.joined = 0
        self.settled = False  # whether the pieces that were only tried have been given back

    def paintEvent(self, _: QPaintEvent) -> None:
        if not self.stages:
            return
        values = [stage.roundness for stage in self.stages]
        count, top = len(values), 10 * math.ceil(max(*values, 15) / 10)
        plot = QRectF(self.rect()).adjusted(44, 40, -16, -58)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = painter.font()
        font.setPixelSize(18)
        painter.setFont(font)

        def place(pieces: float, value: float) -> QPointF:
            across = (pieces - 1) / max(count - 1, 1)
            return plot.bottomLeft() + QPointF(across * plot.width(), -value / top * plot.height())

        def write(text: str, at: QPointF, dx: float, dy: float, colour: str = theme.TEXT) -> None:
            painter.setPen(QColor(colour))
            box = QRectF(at.x() + dx - 170, at.y() + dy - 14, 340, 28)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

        painter.setPen(QPen(QColor(theme.MUTED), 2))
        painter.drawPolyline([plot.topLeft(), plot.bottomLeft(), plot.bottomRight()])
        painter.setPen(QPen(QColor(theme.SKY), 2, Qt.PenStyle.DashLine))
        painter.drawLine(place(1, _CIRCLE), QPointF(plot.right(), place(1, _CIRCLE).y()))
        middle = QPointF(plot.center().x(), plot.bottom())
        write("a circle: 12.6", QPointF(middle.x(), place(1, _CIRCLE).y()), 0, 15, theme.SKY)
        write("Roundness (lower is rounder)", QPointF(self.width() / 2, 0), 0, 14)
        write("Pieces joined", middle, 0, 42)
        for value in (0, top // 2, top):
            write(str(value), place(1, value), -24, 0, theme.MUTED)
        for pieces in {1, (count + 1) // 2, count}:
            write(str(pieces), place(pieces, 0), 0, 17, theme.MUTED)

        points = [place(pieces, value) for pieces, value in enumerate(values[: self.joined], 1)]
        kept = min(sum(stage.kept for stage in self.stages), self.joined)
        for part, colour in ((points[kept - 1 :], _TRIED), (points[:kept], _KEPT)):
            painter.setPen(QPen(QColor(colour), 4, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(part)
        if points:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.YELLOW))
            painter.drawEllipse(points[kept - 1 if self.settled else -1], 8, 8)
        painter.end()
