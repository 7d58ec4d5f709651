"""Harris and SUSAN beside CAM, on linked views."""

from collections.abc import Generator

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from camgui.lab.experiments import DETECTOR_COLOURS
from camgui.lab.peers import PEERS, Peer, Picture, Settings, Trials, detect
from camgui.ui.corners.marks import NO_POINTS, Dots, TrueCorners
from camgui.ui.corners.scene import scene_of
from camgui.ui.corners.scoreboard import Scoreboard
from camgui.ui.corners.slider import ValueSlider
from camgui.ui.stage import Stage
from camgui.ui.widgets import note
from camgui.workspace.frames import Frame
from camgui.workspace.workspace import Workspace


class PeerView:
    """One detector's canvas, scoreboard and sliders."""

    def __init__(self, workspace: Workspace, stage: Stage, peer: Peer) -> None:
        self.peer, self._workspace, self._jobs = peer, workspace, workspace.jobs
        self._settings = peer.default
        self._picture: tuple[Frame, Picture] | None = None
        self.canvas = stage.add_canvas()
        layer = self.canvas.add_layer()
        self.truth = layer.add(TrueCorners())
        self.dots = layer.add(Dots(DETECTOR_COLOURS[peer.name]))
        self.scoreboard = Scoreboard(peer.name, DETECTOR_COLOURS[peer.name])

        steps = range(int(min(peer.thresholds)), int(max(peer.thresholds)) + 1)
        tip = f"{peer.name}'s threshold, in {peer.threshold_unit}"
        self.threshold = ValueSlider("Threshold", tip, steps, peer.default.threshold)
        tip = "The deviation of the Gaussian blur applied first"
        self.smoothing = ValueSlider(
            "Smoothing", tip, peer.smoothings, peer.default.smoothing, "{:g} px".format
        )
        self.threshold.changed.connect(self.update)
        self.smoothing.changed.connect(self.update)

    def clear(self) -> None:
        self._jobs.cancel(self.peer.name)
        self._picture = None
        self._show(None)

    def update(self) -> None:
        if (frame := self._workspace.current) is None:
            return
        settings = self._settings._replace(
            threshold=self.threshold.value, smoothing=self.smoothing.value
        )

        def work() -> np.ndarray:
            kept = self._picture
            if kept is None or kept[0] is not frame:
                kept = self._picture = frame, Picture(frame.pixels)
            return detect(self.peer, kept[1], settings)

        self._jobs.latest(self.peer.name, work, self._show, needs="corners", keep_up=True)

    def tune(self) -> None:
        """Search for the settings that score best on the open scene."""
        if (scene := scene_of(self._workspace)) is None:
            return

        def search() -> Generator[None, None, Settings]:
            trials, candidates = Trials(self.peer, [scene]), []
            for start in self.peer.starts:
                candidates.append(trials.best_threshold(start))
                yield
            return trials.best(candidates)

        self.scoreboard.detail.setText("Finding its best settings…")
        self._jobs.latest(f"tune {self.peer.name}", search, self._adopt, needs="corners")

    def _adopt(self, settings: Settings) -> None:
        self._settings = settings
        self.threshold.show_value(settings.threshold)
        self.smoothing.show_value(settings.smoothing)
        self.update()

    def _show(self, xy: np.ndarray | None) -> None:
        self.dots.set_points(NO_POINTS if xy is None else xy)
        self.scoreboard.set_corners(xy, scene_of(self._workspace))


class Comparison(QWidget):
    """A column under each canvas: CAM's scoreboard, and each peer's with its sliders."""

    def __init__(self, workspace: Workspace, stage: Stage, scoreboard: Scoreboard) -> None:
        super().__init__()
        self.views = [PeerView(workspace, stage, peer) for peer in PEERS]
        self._remark = note("CAM needs no tuning: t_c = −50 suits every level of noise.")
        self._remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(2)
        self._add_column(scoreboard, self._remark)
        self._for_peers: list[QWidget] = [self._remark]
        for view in self.views:
            column = self._add_column(view.scoreboard, view.threshold, view.smoothing)
            self._for_peers += [view.canvas, column]

    def set_shown(self, shown: bool) -> None:
        """Show or hide the peers, and find their corners afresh."""
        for widget in self._for_peers:
            widget.setVisible(shown)
        for view in self.views:
            view.clear()
            if shown:
                view.update()

    def tune(self) -> None:
        for view in self.views:
            view.tune()

    def _add_column(self, *widgets: QWidget) -> QWidget:
        """Columns are of equal width, and so line up with the canvases."""
        holder = QWidget()
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = QVBoxLayout(holder)
        column.setContentsMargins(12, 2, 12, 6)
        for widget in widgets:
            column.addWidget(widget)
        column.addStretch()
        self._row.addWidget(holder, 1)
        return holder
