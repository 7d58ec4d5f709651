"""The controls for watching the jigsaw form: the model, play, pause, step and pace."""

from PySide6.QtCore import QObject

from camgui.engine.jigsaw import MODELS
from camgui.text import counted
from camgui.ui.jigsaw.regions import Regions
from camgui.ui.mode import Mode
from camgui.ui.shell.player import PlayerControls
from camgui.ui.widgets import choice, heading, label, row

_PACES = {1.0: "1 s", 3.0: "3 s", 10.0: "10 s", 30.0: "30 s"}
_AUTOMATIC = "Automatic: by brightness or by colour"


class Forming(QObject):
    def __init__(self, mode: Mode, regions: Regions) -> None:
        super().__init__(mode)
        self._mode, self._workspace, self._regions = mode, mode.workspace, regions
        self._formation = formation = mode.services.stage.formation
        self._seconds = 3.0
        menu = mode.menu
        menu.addSeparator()
        tip = "The statistics by which pieces are told apart, in every mode"
        self.model = choice(
            menu, "Model", tip, {"": _AUTOMATIC, **MODELS}, self._workspace.set_model
        )
        self.controls = PlayerControls(menu, formation, self._begin, "the jigsaw")
        self.controls.play.triggered.connect(lambda: self._set_pace(self._seconds))
        self.pace = choice(menu, "Pace", "How long a replay takes", _PACES, self._set_pace, 3.0)
        menu.addSeparator()
        self.caption = label()
        controls = row(self.controls, self.pace)
        for widget in (heading("Creep and merge"), self.model, controls, self.caption):
            mode.column.addWidget(widget)
        formation.changed.connect(self._refresh)
        regions.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if not self._mode.active:
            return
        formation, pieces = self._formation, self._regions.pieces
        if step := formation.shown:
            total = f" of {formation.count}" if formation.steps[-1].jigsaw else ""
            self.caption.setText(
                f"{step.operation.capitalize()}, on {step.cell} px cells"
                f"  ·  step {formation.position + 1}{total}"
            )
        elif pieces and not formation.active:
            by = ", by colour" if pieces.model == "colour" else ""
            self.caption.setText(counted(pieces.count, "piece") + by)
        else:
            self.caption.setText("Segmenting…")

    def _begin(self, playing: bool) -> None:
        self._mode.services.playback.pause()
        self._workspace.watch_forming(self._regions.t_c)
        self._formation.seconds = self._seconds
        self._formation.set_playing(playing)

    def _set_pace(self, seconds: float) -> None:
        self._seconds = self._formation.seconds = seconds
