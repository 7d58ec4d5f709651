"""The pieces of an outline, lit up in the order in which they joined."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QTimeLine

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.model import Outline
from camgui.ui.canvas.canvas import Layer
from camgui.ui.canvas.pieces import FillOverlay
from camgui.ui.canvas.raster import rgba
from camgui.workspace.editor import Editor

_JOINING_MS, _LINGERING_MS = 2500, 700


class Replay(QObject):
    def __init__(self, editor: Editor, layer: Layer) -> None:
        super().__init__(layer)
        self._editor = editor
        self.overlay = layer.add(FillOverlay())
        self._labels: np.ndarray | None = None
        self._turns = np.empty(0)  # for each piece, when it joins: 0 to 1, or never
        self._shades = np.empty(0, np.uint32)
        self._clock = QTimeLine(_JOINING_MS + _LINGERING_MS, self)
        self._clock.valueChanged.connect(self._show)
        self._clock.finished.connect(self.stop)
        editor.changed.connect(self.stop)

    def start(self) -> None:
        workspace, outline = self._editor.workspace, self._editor.workspace.outline
        if outline:
            jigsaw = workspace.jigsaw_getter()
            workspace.jobs.latest(
                "replay", lambda: _order(jigsaw, outline), self._play, needs="outline"
            )

    def stop(self) -> None:
        self._editor.workspace.jobs.cancel("replay")
        self._clock.stop()
        self._labels = None
        if self.overlay.labels is not None:
            self.overlay.set_fill(None)

    def _play(self, found: tuple[Jigsaw, np.ndarray]) -> None:
        jigsaw, order = found
        self._labels, self._turns = jigsaw.labels, np.full(jigsaw.count, np.inf)
        self._turns[order] = np.arange(len(order)) / max(len(order), 1)
        # Neighbours differ in shade, so that the pieces can be told apart.
        shades = [rgba(self._editor.colour, opacity) for opacity in (0.2, 0.5, 0.3, 0.6, 0.4)]
        self._shades = np.resize(np.array(shades, np.uint32), jigsaw.count)
        self._clock.stop()
        self._clock.start()
        self._show()

    def _show(self) -> None:
        joined = self._turns <= self._clock.currentTime() / _JOINING_MS
        self.overlay.set_fill(self._labels, self._shades * joined)


def _order(get_jigsaw: Callable[[], Jigsaw], outline: Outline) -> tuple[Jigsaw, np.ndarray]:
    from camgui.outline.trace import joining_order

    jigsaw = get_jigsaw()
    return jigsaw, np.asarray(joining_order(jigsaw, outline), int)
