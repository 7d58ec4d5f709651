"""A peer's own settings on a polygon scene, where the truth says which are best."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from camgui.lab.peers import PEERS, Peer, Picture, Settings, Trials, detect
from camgui.samples.polygons import Scene
from camgui.ui.corners.scoreboard import Score, against_truth
from camgui.ui.slider import ValueSlider
from camgui.workspace.jobs import Jobs


class Tuning(QWidget):
    changed = Signal()

    def __init__(self, peer: Peer, jobs: Jobs) -> None:
        super().__init__()
        self._peer, self._jobs, self._settings = peer, jobs, peer.default
        steps = range(int(min(peer.thresholds)), int(max(peer.thresholds)) + 1)
        tip = f"{peer.name}'s threshold, in {peer.threshold_unit}"
        self.threshold = ValueSlider("Threshold", tip, steps, peer.default.threshold)
        tip = "The deviation of the Gaussian blur applied first"
        self.smoothing = ValueSlider(
            "Smoothing", tip, peer.smoothings, peer.default.smoothing, "{:g} px".format
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for slider in (self.threshold, self.smoothing):
            slider.changed.connect(self.changed)
            layout.addWidget(slider)

    def scorer(self) -> Callable[[Scene], Score]:
        """A function for another thread, with the settings as they are now."""
        settings = self._settings._replace(
            threshold=self.threshold.value, smoothing=self.smoothing.value
        )
        return partial(_score, self._peer, settings)

    def tune(self, scene: Scene) -> None:
        search = partial(_best, self._peer, scene)
        self._jobs.latest(f"tune {self._peer.name}", search, self._adopt, needs="corners")

    def _adopt(self, settings: Settings) -> None:
        self._settings = settings
        self.threshold.show_value(settings.threshold)
        self.smoothing.show_value(settings.smoothing)
        self.changed.emit()


def best_scores(scene: Scene) -> dict[str, Score]:
    return {peer.name: _score(peer, _best(peer, scene), scene) for peer in PEERS}


def _best(peer: Peer, scene: Scene) -> Settings:
    trials = Trials(peer, [scene])
    return trials.best([trials.best_threshold(start) for start in peer.starts])


def _score(peer: Peer, settings: Settings, scene: Scene) -> Score:
    return against_truth(detect(peer, Picture(scene.pixels), settings), scene)
