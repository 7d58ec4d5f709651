"""Each detector's corners and score, with Harris and SUSAN beside CAM on linked views."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from camgui.ui.canvas.canvas import Canvas, Layer
from camgui.ui.corners.marks import NO_POINTS, Dots, Rings
from camgui.ui.corners.scoreboard import (
    COLOURS,
    LOST,
    Score,
    Scoreboard,
    against_truth,
    by_survival,
)
from camgui.ui.corners.trial import Trial
from camgui.ui.shell.stage import Stage
from camgui.ui.widgets import note
from camgui.workspace.jobs import Jobs

if TYPE_CHECKING:
    from camgui.samples.polygons import Scene
    from camgui.ui.corners.tuning import Tuning


class DetectorView(QWidget):
    """A detector's marks on its canvas, and the column under that canvas."""

    def __init__(self, name: str, canvas: Canvas, layer: Layer) -> None:
        super().__init__()
        self.canvas = canvas
        self.truth = layer.add(Rings("w", 15))
        self.lost = layer.add(Dots(LOST, "x"))
        self.dots = layer.add(Dots(COLOURS[name]))
        self.scoreboard = Scoreboard(name)
        # Columns are of equal width, and so line up with the canvases.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(12, 2, 12, 6)
        self.column.addWidget(self.scoreboard)
        self.column.addStretch()

    def show_score(self, score: Score) -> None:
        self.dots.set_points(score.xy[score.kept])
        self.lost.set_points(score.xy[~score.kept])
        self.scoreboard.show_score(score)


class Comparison(QWidget):
    settings_changed = Signal()

    def __init__(self, stage: Stage, layer: Layer, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.views = {"CAM": DetectorView("CAM", stage.canvas, layer)}
        self.tunings: dict[str, Tuning] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for name in COLOURS:
            if name not in self.views:
                canvas = stage.add_canvas()
                self.views[name] = DetectorView(name, canvas, canvas.add_layer())
            row.addWidget(self.views[name], 1)
        self._remark = note("CAM needs no tuning: t_c = −50 suits every level of noise.")
        self._remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.views["CAM"].column.insertWidget(1, self._remark)

    def lay_out(self, comparing: bool, scene: "Scene | None") -> None:
        """Only a scene can tell good settings from bad: on a photograph they follow its noise."""
        if comparing and scene:
            self._add_tunings(scene)
        for view in list(self.views.values())[1:]:
            view.setVisible(comparing)
            view.canvas.setVisible(comparing)
        for widget in (self._remark, *self.tunings.values()):
            widget.setVisible(comparing and scene is not None)

    def tune(self, scene: "Scene") -> None:
        for name, tuning in self.tunings.items():
            self.views[name].scoreboard.detail.setText("Finding its best settings…")
            tuning.tune(scene)

    def scorer(self, peers: bool, scene: "Scene | None") -> Callable[[Trial], dict[str, Score]]:
        """A function for another thread, which scores CAM and, if asked, its peers."""
        tuned = {name: tuning.scorer() for name, tuning in self.tunings.items() if peers}

        def scores(trial: Trial) -> dict[str, Score]:
            if scene:
                ours = {"CAM": against_truth(trial.corners.xy, scene)}
                if peers and not tuned:  # an export, before they were ever on show
                    from camgui.ui.corners.tuning import best_scores

                    return ours | best_scores(scene)
                return ours | {name: score(scene) for name, score in tuned.items()}
            disturbed = trial.setting.disturbed
            if not (peers or disturbed):
                return {"CAM": Score(trial.corners.xy, np.ones(len(trial.corners), bool))}
            found = trial.survivals(peers)
            return {name: by_survival(each, disturbed) for name, each in found.items()}

        return scores

    def show_scores(self, scores: dict[str, Score]) -> None:
        for name, view in self.views.items():
            view.show_score(scores.get(name, Score()))

    def show_truth(self, scene: "Scene | None") -> None:
        for view in self.views.values():
            view.truth.set_points(scene.corners if scene else NO_POINTS)

    def _add_tunings(self, scene: "Scene") -> None:
        from camgui.lab.peers import PEERS
        from camgui.ui.corners.tuning import Tuning

        if self.tunings:
            return
        for peer in PEERS:
            tuning = self.tunings[peer.name] = Tuning(peer, self._jobs)
            tuning.changed.connect(self.settings_changed)
            self.views[peer.name].column.insertWidget(1, tuning)
        self.tune(scene)  # so that the first sight of them is a fair one
