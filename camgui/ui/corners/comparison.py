"""The scores under the image, with Harris and SUSAN beside our corners on linked views."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from camgui.samples.catalogue import SceneScan
from camgui.ui import theme
from camgui.ui.canvas.canvas import Canvas, Layer
from camgui.ui.corners.detection import OURS, Detection, DetectorScore, Kinds, Tuning
from camgui.ui.corners.marks import NO_POINTS, VERTEX, Circles, Dots
from camgui.ui.shell.stage import Stage
from camgui.ui.slider import ValueSlider
from camgui.ui.widgets import label
from camgui.workspace.jobs import Jobs

if TYPE_CHECKING:
    from camgui.lab.peers import Peer

Scores = dict[str, DetectorScore]

COLOURS = {OURS: VERTEX, "Harris": theme.SKY, "SUSAN": theme.GREEN}
NEW = "#ff5c8a"  # corners that the undisturbed picture does not have
_JOB = "corner scores"


class DetectorView(QWidget):
    """A detector's marks on its canvas, and its score under that canvas."""

    def __init__(self, name: str, canvas: Canvas, layer: Layer) -> None:
        super().__init__()
        self.canvas, self.layer = canvas, layer
        self.truth = layer.add(Circles("w", 20))
        self.dots = layer.add(Dots(COLOURS[name]))
        self.new = layer.add(Dots(NEW, "x", 14))
        self.dots.setVisible(name != OURS)  # the layer of corners draws ours
        self.title, self.headline = label(name if name != OURS else ""), label()
        self.detail, self.warning = label(role="note"), label(role="message")
        self.title.setStyleSheet(f"color: {COLOURS[name]}; font-weight: bold; font-size: 16pt")
        self.headline.setStyleSheet("font-size: 15pt")
        self.setToolTip(
            "Quality is hits over true corners plus false detections.\n"
            "A hit lies within 3 px of a true corner. RMS is the error of the hits.\n"
            "A corner is found again if the undisturbed picture has one within 2 px of it."
        )
        # Columns are of equal width, and so line up with the canvases.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(12, 4, 12, 4)
        self.column.setSpacing(1)
        for widget in (self.title, self.headline, self.detail, self.warning):
            widget.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            self.column.addWidget(widget)
        self.warning.setStyleSheet("font-size: 12pt")
        self.warning.setVisible(name != OURS)
        self.detail.setMinimumHeight(self.fontMetrics().lineSpacing() * (2 if name == OURS else 1))
        self.column.addStretch()

    def show_score(self, score: DetectorScore | None, waiting: str = "…") -> None:
        self.dots.set_points(score.xy if score else NO_POINTS)
        self.new.set_points(score.new if score else NO_POINTS)
        self.title.setText(score.title if score else self.title.text())
        self.headline.setText(score.headline if score else waiting)
        self.detail.setText("\n".join(score.details) if score else "")
        self.warning.setText(score.warning if score else "")


class PeerSliders(QWidget):
    """A peer's own settings on a polygon scene, where the truth says which are best."""

    moved = Signal()

    def __init__(self, peer: "Peer") -> None:
        super().__init__()
        self.tuning: Tuning | None = None  # until its first search has ended
        self._default = peer.default
        steps = range(int(min(peer.thresholds)), int(max(peer.thresholds)) + 1)
        tip = f"{peer.name}'s threshold, in {peer.threshold_unit}"
        self.threshold = ValueSlider("Threshold", tip, steps, peer.default.threshold)
        tip = "The deviation of the Gaussian blur applied first"
        self.smoothing = ValueSlider(
            "Smoothing", tip, peer.smoothings, peer.default.smoothing, "{:g} px".format
        )
        ValueSlider.align(self.threshold, self.smoothing)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for slider in (self.threshold, self.smoothing):
            slider.changed.connect(self._set_by_hand)
            layout.addWidget(slider)

    def adopt(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self.threshold.show_value(tuning.settings.threshold)
        self.smoothing.show_value(tuning.settings.smoothing)

    def _set_by_hand(self) -> None:
        settings = self.tuning.settings if self.tuning else self._default
        settings = settings._replace(threshold=self.threshold.value, smoothing=self.smoothing.value)
        self.tuning = Tuning(settings, None)
        self.moved.emit()


class Comparison(QWidget):
    """While `retune` is on, the peers get their best settings for every scene and noise."""

    settings_changed = Signal()

    def __init__(self, stage: Stage, layer: Layer, jobs: Jobs, retune: QAction) -> None:
        super().__init__()
        self._jobs, self._retune = jobs, retune
        self._comparing = False
        self._scene: SceneScan | None = None
        self.views = {OURS: DetectorView(OURS, stage.canvas, layer)}
        self.sliders: dict[str, PeerSliders] = {}
        for name in list(COLOURS)[1:]:
            canvas = stage.add_canvas()
            self.views[name] = DetectorView(name, canvas, canvas.add_layer())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for view in self.views.values():
            row.addWidget(view, 1)

    def lay_out(self, comparing: bool, scene: SceneScan | None, truth: bool) -> None:
        """Only a scene can tell good settings from bad: on a photograph they follow its noise."""
        self._comparing, self._scene = comparing, scene
        for view in list(self.views.values())[1:]:
            view.setVisible(comparing)
            view.canvas.setVisible(comparing)
        if comparing:
            self._add_sliders()
        for sliders in self.sliders.values():
            sliders.setVisible(scene is not None)
        for view in self.views.values():
            view.truth.set_points(scene.scene.corners if scene and truth else NO_POINTS)

    def scorer(
        self, kinds: Kinds, peers: bool
    ) -> Callable[[Detection], Generator[Scores, None, Scores]]:
        """A function for another thread, which scores with the settings as they are now."""
        from camgui.ui.corners.scores import score_detectors  # the window starts without `lab`

        if peers:
            self._add_sliders()
        tunings = self._tunings() if peers else {}
        return partial(score_detectors, kinds=kinds, scene=self._scene, tunings=tunings)

    def score(self, detection: Detection | None, kinds: Kinds) -> None:
        """Score a detection, or with None clear the scores. A search that is under way is ended."""
        if detection is None:
            self._jobs.cancel(_JOB)
            for view in self.views.values():
                view.show_score(None)
            return
        tunings = self._tunings() if self._comparing and self._scene else {}
        untuned = [name for name, tuning in tunings.items() if tuning is None]
        for name in untuned:
            self.views[name].show_score(None, "Tuning…")
        work = partial(self.scorer(kinds, self._comparing), detection)
        self._jobs.latest(
            _JOB, work, self._show, progress=self._show, needs="corners", keep_up=not self._scene
        )

    def _add_sliders(self) -> None:
        from camgui.lab.peers import PEERS

        for peer in (peer for peer in PEERS if peer.name not in self.sliders):
            view = self.views[peer.name]
            sliders = self.sliders[peer.name] = PeerSliders(peer)
            sliders.moved.connect(partial(self._retune.setChecked, False))
            sliders.moved.connect(self.settings_changed)
            view.column.insertWidget(4, sliders)

    def _tunings(self) -> dict[str, Tuning | None]:
        """Each peer's settings, or None if they must be searched for."""
        retune = self._retune.isChecked()
        return {
            name: None if retune and it.tuning and it.tuning.scene is not self._scene else it.tuning
            for name, it in self.sliders.items()
        }

    def _show(self, scores: Scores) -> None:
        for name, score in scores.items():
            self.views[name].show_score(score)
            if score.tuning and self._tunings()[name] is None:
                self.sliders[name].adopt(score.tuning)
