"""The sliders that add noise to a picture, turn it and tilt it, and the polygon scenes."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from camgui.samples.catalogue import SceneScan, polygon_sample
from camgui.ui.corners.detection import Disturbance
from camgui.ui.slider import ValueSlider
from camgui.ui.widgets import action, heading, row
from camgui.workspace.opener import Opener
from camgui.workspace.workspace import Workspace

_SNRS = (32, 24, 16, 12, 8, 6, 5, 4, 3, 2.5, 2, 1.5, 1.25, 1, 0.8, 0.7, 0.6, 0.5, 0.4)
_DEVIATIONS = (0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60)


class SceneControls(QWidget):
    """A scene's noise is its own, so that it can be scored. Any other picture has noise added."""

    changed = Signal()

    def __init__(self, workspace: Workspace, opener: Opener, menu: QMenu) -> None:
        super().__init__()
        self._workspace, self._opener, self._seed = workspace, opener, 0
        self._made: SceneScan | None = None
        tip = "The polygons' contrast over the deviation of the noise"
        self.snr = ValueSlider("Noise", tip, _SNRS, 4, "SNR {:g}".format)
        self.snr.changed.connect(self._open)
        tip = "The deviation of the noise that is added, in grey levels. The file is not changed"
        self.noise = ValueSlider("Noise", tip, _DEVIATIONS, 0, "σ {:g}".format)
        tip = "Turn the picture, and see which corners are found again"
        self.turn = ValueSlider("Turn", tip, range(181), 0, "{}°".format)
        tip = "Shorten the picture's right side, as if it were seen from the left"
        self.tilt = ValueSlider("Tilt", tip, range(0, 51, 2), 0, "{}%".format)
        ValueSlider.align(self.snr, self.noise, self.turn, self.tilt)
        self.tilt.changed.connect(self.changed)
        self.noise.changed.connect(self.changed)
        self.turn.changed.connect(self.changed)
        tip = "Open five new random polygons, whose true corners are known"
        self.new = action(menu, "New polygon scene", tip, self._open_new, "N")
        self.new.setIconText("New scene")
        action(menu, "More noise", "Add noise", partial(self._step_noise, 1), ".")
        action(menu, "Less noise", "Take noise away", partial(self._step_noise, -1), ",")
        action(menu, "Turn further", "Turn the picture", partial(self.turn.step, 1), "'")
        action(menu, "Turn back", "Turn the picture back", partial(self.turn.step, -1), ";")
        tip = "Ring the scene's true corners"
        self.truth = action(menu, "Show true corners", tip, None, "T", checked=True)
        self.truth.setIconText("True corners")

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (heading("Picture"), self.snr, self.noise, self.turn, self.tilt):
            layout.addWidget(widget)
        layout.addWidget(row(self.new, self.truth))
        workspace.scan_changed.connect(self._follow_scan)
        self._follow_scan()

    @property
    def scene(self) -> SceneScan | None:
        """The open polygon scene, while its true corners are where the picture has them."""
        scan = self._workspace.scan
        return scan if isinstance(scan, SceneScan) and not self.warped else None

    @property
    def warped(self) -> bool:
        return bool(self.turn.value or self.tilt.value)

    @property
    def disturbance(self) -> Disturbance:
        return Disturbance(self.noise.value, self.turn.value, self.tilt.value / 100)

    def straighten(self) -> None:
        self.turn.show_value(0)
        self.tilt.show_value(0)

    def _step_noise(self, pages: int) -> None:
        (self.noise if self.snr.isHidden() else self.snr).step(pages)

    def _open_new(self) -> None:
        self._seed += 1
        self._open()

    def _open(self) -> None:
        seed, snr = self._seed, self.snr.value

        def make() -> SceneScan:
            self._made = polygon_sample(seed, snr)
            return self._made

        self._opener.open_scan(make, forming=False)

    def _follow_scan(self) -> None:
        scan = self._workspace.scan
        is_scene = isinstance(scan, SceneScan)
        self.snr.setVisible(is_scene)
        self.noise.setVisible(not is_scene)
        self.truth.setEnabled(is_scene)
        self.noise.show_value(0)
        # A slider that is being dragged is ahead of the scenes that it has asked for.
        if scan is not self._made:
            self.straighten()
            if isinstance(scan, SceneScan):
                self._seed = scan.seed
                self.snr.show_value(scan.snr)
