"""The controls for watching the jigsaw form: the model, play, pause, step and pace."""

from PySide6.QtCore import QObject

from camgui.engine.jigsaw import MODELS
from camgui.ui.mode import Mode
from camgui.ui.shell.player import PlayerControls
from camgui.ui.widgets import choice, counted, heading, label, row

_PACES = {1.0: "1 s", 3.0: "3 s", 10.0: "10 s", 30.0: "30 s"}


class Forming(QObject):
    def __init__(self, mode: Mode) -> None:
        super().__init__(mode)
        self._mode, self._workspace = mode, mode.workspace
        self._formation = formation = mode.services.stage.formation
        self._seconds = 3.0
        menu = mode.menu
        tip = "The statistics by which pieces are told apart, in every mode"
        self.model = choice(menu, "Model", tip, MODELS, self._workspace.set_model)
        self.controls = PlayerControls(menu, formation, self._begin, "the jigsaw")
        self.pace = choice(menu, "Pace", "How long a replay takes", _PACES, self._set_pace, 3.0)
        menu.addSeparator()
        self.caption = label()
        controls = row(self.controls, self.pace)
        for widget in (heading("Creep and merge"), self.model, controls, self.caption):
            mode.column.addWidget(widget)
        formation.changed.connect(self.refresh)
        self._workspace.jigsaw_changed.connect(self.refresh)

    def refresh(self) -> None:
        if not self._mode.active:
            return
        formation, jigsaw = self._formation, self._workspace.jigsaw
        if step := formation.shown:
            total = f" of {len(formation.steps)}" if formation.steps[-1].jigsaw else ""
            self.caption.setText(
                f"{step.operation.capitalize()}, on {step.cell} px cells"
                f"  ·  step {formation.position + 1}{total}"
            )
        elif jigsaw and not formation.active:
            self.caption.setText(counted(jigsaw.count, "piece"))
        else:
            self.caption.setText("Segmenting…")

    def _begin(self, playing: bool) -> None:
        self._mode.services.playback.play.setChecked(False)
        self._workspace.watch_forming()
        self._formation.seconds = self._seconds
        self._formation.set_playing(playing)

    def _set_pace(self, seconds: float) -> None:
        self._seconds = self._formation.seconds = seconds
