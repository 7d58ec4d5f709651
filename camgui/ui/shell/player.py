"""Playing a series of steps slowly enough to see, with buttons to pause and to step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QWidget

from camgui.engine.jigsaw import Step
from camgui.ui import theme
from camgui.ui.widgets import action, button
from camgui.workspace.workspace import Workspace

_USUAL_STEPS = 20  # assumed while the engine is still adding steps


class Player(QObject):
    """A position among `count` steps that moves on by itself, and pauses on the last."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.count, self.position = 0, -1
        self.active = self.playing = False
        self._seconds_at: Callable[[int], float] = lambda _: 0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.advance)

    def begin(self, count: int, seconds: Callable[[int], float], playing: bool = True) -> None:
        """Show the first step. Each lasts for `seconds(position)`."""
        self.count, self._seconds_at = count, seconds
        self.active, self.playing = True, playing
        self.seek(0)

    def end(self) -> None:
        if self.active:
            self.count, self.active, self.playing = 0, False, False
            self.seek(0)

    def set_playing(self, playing: bool) -> None:
        self.playing = playing and self.active
        self.seek(self.position)

    def step(self, by: int) -> None:
        """Pause, and go on (1) or back (-1) by one step."""
        self.playing = False
        if by > 0:
            self.advance()
        else:
            self.seek(self.position - 1)

    def advance(self) -> None:
        self.playing = self.playing and self.position + 1 < self.count
        self.seek(self.position + 1)

    def seek(self, position: int) -> None:
        self.position = min(max(position, 0), self.count - 1)
        self._timer.stop()
        if self.playing:
            self._timer.start(round(1000 * self._seconds_at(self.position)))
        self.changed.emit()

    @property
    def finished(self) -> bool:
        """Whether there is nothing more to play."""
        return not self.playing and self.position + 1 >= self.count


class Formation(Player):
    """The engine's steps as it makes a jigsaw. The engine itself never waits for them."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.usual_seconds = 1.0
        self.seconds = self.usual_seconds  # for the whole of this showing
        self.steps: list[Step] = []
        workspace.forming_began.connect(self._start)
        workspace.forming_stepped.connect(self._add)
        workspace.forming_abandoned.connect(self.end)

    @property
    def shown(self) -> Step | None:
        return self.steps[self.position] if self.position >= 0 else None

    @property
    def finished(self) -> bool:
        return not self.active

    def hurry(self) -> None:
        self.seconds = self.usual_seconds
        self.set_playing(True)

    def advance(self) -> None:
        if self.position + 1 < self.count:
            self.seek(self.position + 1)
        elif self.shown and self.shown.jigsaw is not None:
            self.end()
        else:
            self.changed.emit()  # it waits for the engine

    def end(self) -> None:
        self.steps = []
        super().end()

    def _start(self) -> None:
        self.seconds, self.steps = self.usual_seconds, []
        self.begin(0, lambda _: self.seconds / max(self.count, _USUAL_STEPS))

    def _add(self, step: Step) -> None:
        if not self.active:
            return
        self.steps.append(step)
        self.count += 1
        if self.position < 0 or (self.playing and not self._timer.isActive()):
            self.advance()
        elif step.jigsaw is not None:
            self.changed.emit()


class PlayerControls(QWidget):
    """Replay (or Pause, or Play), Back and Step. `begin(playing)` must start the player."""

    def __init__(
        self, menu: QMenu, player: Player, begin: Callable[[bool], object], what: str
    ) -> None:
        super().__init__()
        self._player, self._begin = player, begin
        tip = f"Replay, pause or resume the forming of {what}"
        self.play = action(menu, "Replay", tip, self._play, "R", icon="play")
        back = partial(player.step, -1)
        self.back = action(menu, "Step back", "Go back one step", back, ",", icon="back")
        self.back.setIconText("Back")
        self.forward = action(menu, "Step", "Show one more step", self._step, ".", icon="forward")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for entry in (self.play, self.back, self.forward):
            layout.addWidget(button(entry))
        player.changed.connect(self._refresh)
        self._refresh()

    def _play(self) -> None:
        if self._player.finished:
            self._begin(True)
        else:
            self._player.set_playing(not self._player.playing)

    def _step(self) -> None:
        if self._player.active:
            self._player.step(1)
        else:
            self._begin(False)

    def _refresh(self) -> None:
        player = self._player
        text = "Pause" if player.playing else "Replay" if player.finished else "Play"
        if text != self.play.text():
            self.play.setText(text)
            self.play.setIcon(theme.icon("pause" if player.playing else "play"))
        self.back.setEnabled(player.position > 0)
