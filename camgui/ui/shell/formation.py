"""The engine's steps, played back slowly enough to see. The engine itself never waits for it."""

from PySide6.QtCore import QObject, QTimer, Signal

from camgui.engine.jigsaw import Step
from camgui.workspace.workspace import Workspace

_USUAL_STEPS = 20  # assumed while the engine is still adding steps


class Formation(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.usual_seconds = 1.0
        self.seconds = self.usual_seconds  # for the whole of this showing
        self.steps: list[Step] = []
        self.position = -1
        self.active = False
        self.playing = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.advance)
        workspace.forming_began.connect(self.begin)
        workspace.forming_stepped.connect(self.add)
        workspace.forming_abandoned.connect(self.end)

    @property
    def step(self) -> Step | None:
        """The step on show, if any."""
        return self.steps[self.position] if self.position >= 0 else None

    def begin(self) -> None:
        self.seconds = self.usual_seconds
        self._reset(active=True, playing=True)

    def end(self) -> None:
        if self.active:
            self._reset(active=False, playing=False)

    def add(self, step: Step) -> None:
        if not self.active:
            return
        self.steps.append(step)
        if self.position < 0 or (self.playing and not self._timer.isActive()):
            self.advance()
        elif step.jigsaw is not None:
            self.changed.emit()

    def set_playing(self, playing: bool) -> None:
        self.playing = playing and self.active
        self._show(self.position)

    def hurry(self) -> None:
        self.seconds = self.usual_seconds
        self.set_playing(True)

    def advance(self) -> None:
        if self.position + 1 < len(self.steps):
            self._show(self.position + 1)
        elif self.step is not None and self.step.jigsaw is not None:
            self.end()

    def go_back(self) -> None:
        if self.position > 0:
            self._show(self.position - 1)

    def _show(self, position: int) -> None:
        self.position = position
        self._timer.stop()
        if self.playing:
            self._timer.start(round(1000 * self.seconds / max(len(self.steps), _USUAL_STEPS)))
        self.changed.emit()

    def _reset(self, active: bool, playing: bool) -> None:
        self.steps, self.active, self.playing = [], active, playing
        self._show(-1)
