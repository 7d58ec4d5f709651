"""The steps that roundness took, played over the image with the roundness at each."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QTimeLine, Signal

from camgui.outline.image import Image
from camgui.outline.model import Outline
from camgui.outline.replay import Stage, replay, replayable
from camgui.ui import theme
from camgui.ui.canvas.canvas import Layer
from camgui.ui.canvas.pieces import FillOverlay
from camgui.ui.canvas.raster import rgba
from camgui.ui.contour.marks import Pen
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.tracer import PIECES

_GROWING_MS, _A_PIECE_MS, _A_STEP_MS = 4000, 350, 1300
_TRIED = "#8f7bff"  # no outline has this colour
_BORROWED = "The network uses no pieces. This is what Roundness makes of the same gesture."


class Film(NamedTuple):
    labels: np.ndarray
    pieces: int
    stages: list[Stage]
    borrowed: bool  # whether the outline on screen is the network's, and so another


class Replay(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, layer: Layer) -> None:
        super().__init__(layer)
        self._editor, self._jobs = editor, editor.workspace.jobs
        self.overlay = layer.add(FillOverlay())
        self.stage: Stage | None = None
        self._film: Film | None = None
        self._ends = np.empty(0)  # of each stage, in milliseconds
        self._clock = QTimeLine(1, self)
        self._clock.setUpdateInterval(30)
        self._clock.valueChanged.connect(self._show)
        self._clock.finished.connect(self.stop)
        editor.changed.connect(self.stop)

    @property
    def prompt(self) -> str:
        return _BORROWED if self._film and self._film.borrowed else ""

    def start(self) -> None:
        if outline := self._editor.workspace.outline:
            image = self._editor.image
            self._jobs.latest("replay", lambda: _film(image, outline), self._play, needs=PIECES)

    def stop(self) -> None:
        self._jobs.cancel("replay")
        if self._film:
            self._clock.stop()
            self._film = self.stage = None
            self.overlay.set_fill(None)
            self.changed.emit()

    def draw(self, pen: Pen) -> None:
        if stage := self.stage:
            text = f"{stage.caption}  ·  roundness {stage.roundness:.1f}  (a circle has 12.6)"
            top = pen.box_at((pen.view.center().x(), pen.view.top() + 40 * pen.pixel[1]))
            pen.label(top, text, theme.TEXT)

    def _play(self, film: Film) -> None:
        # Pieces join one by one, quickly. The stages after that each have time to be read.
        growing = [len(it.pieces) == count for count, it in enumerate(film.stages, 1)]
        count = [*growing, False].index(False)
        lengths = np.full(len(growing), float(_A_STEP_MS))
        lengths[:count] = min(_GROWING_MS / max(count, 1), _A_PIECE_MS)
        lengths[-1] = _A_STEP_MS
        self._film, self._ends, self.stage = film, np.cumsum(lengths), None
        self._clock.stop()
        self._clock.setDuration(int(self._ends[-1]))
        self._clock.start()
        self._show()

    def _show(self) -> None:
        if (film := self._film) is None:
            return
        index = min(
            int(np.searchsorted(self._ends, self._clock.currentTime())), len(self._ends) - 1
        )
        if (stage := film.stages[index]) is self.stage:
            return
        self.stage, table = stage, np.zeros(film.pieces + 1, np.uint32)
        kept = next(it for it in film.stages[index::-1] if it.kept)
        for pieces, colour in ((stage.pieces, _TRIED), (kept.pieces, self._editor.colour())):
            # Neighbours differ in shade, so that the pieces can be told apart.
            shades = np.array([rgba(colour, it) for it in (0.2, 0.5, 0.3, 0.6, 0.4)], np.uint32)
            table[pieces] = shades[pieces % len(shades)]
        self.overlay.set_fill(stage.labels, table)
        self.changed.emit()


def _film(image: Image, outline: Outline) -> Film:
    from camgui.outline.editing.apply import retrace

    borrowed = not replayable(outline)
    stages = replay(image, retrace(image, outline, "roundness") if borrowed else outline)
    return Film(image.jigsaw.labels, image.jigsaw.count, stages, borrowed)
