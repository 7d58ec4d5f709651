"""The polygon scene's controls: noise, a new scene, and its true corners."""

from functools import partial

from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from camgui.samples.catalogue import SceneScan, polygon_sample
from camgui.samples.polygons import Scene
from camgui.ui.corners.slider import ValueSlider
from camgui.ui.widgets import action, heading, row
from camgui.workspace.opener import Opener
from camgui.workspace.workspace import Workspace

_SNRS = (32, 24, 16, 12, 8, 6, 5, 4, 3, 2.5, 2, 1.5, 1.25, 1, 0.8, 0.7, 0.6, 0.5, 0.4)


def scene_of(workspace: Workspace) -> Scene | None:
    return workspace.scan.scene if isinstance(workspace.scan, SceneScan) else None


class SceneControls(QWidget):
    def __init__(self, workspace: Workspace, opener: Opener, menu: QMenu) -> None:
        super().__init__()
        self._workspace, self._opener, self._seed = workspace, opener, 0
        self._made: SceneScan | None = None
        tip = "The polygons' contrast over the deviation of the noise"
        self.noise = ValueSlider("Noise", tip, _SNRS, 4, "SNR {:g}".format)
        self.noise.changed.connect(self._open)
        tip = "Open five new random polygons, whose true corners are known"
        self.new = action(menu, "New polygon scene", tip, self._open_new, "N")
        self.new.setIconText("New scene")
        more = action(menu, "More noise", "Lower the SNR", partial(self.noise.step, 1), ".")
        less = action(menu, "Less noise", "Raise the SNR", partial(self.noise.step, -1), ",")
        tip = "Ring the scene's true corners"
        self.truth = action(menu, "Show true corners", tip, None, "T", checked=True)
        self.truth.setIconText("True corners")
        self._for_scenes = (self.noise, more, less, self.truth)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (heading("Polygon scene"), self.noise, row(self.new, self.truth)):
            layout.addWidget(widget)
        workspace.scan_changed.connect(self._follow_scan)
        self._follow_scan()

    def _open_new(self) -> None:
        self._seed += 1
        self._open()

    def _open(self) -> None:
        seed, snr = self._seed, self.noise.value

        def make() -> SceneScan:
            self._made = polygon_sample(seed, snr)
            return self._made

        self._opener.open_scan(make, forming=False)

    def _follow_scan(self) -> None:
        scan = self._workspace.scan
        for control in self._for_scenes:
            control.setEnabled(isinstance(scan, SceneScan))
        # A slider that is being dragged is ahead of the scenes that it has asked for.
        if isinstance(scan, SceneScan) and scan is not self._made:
            self._seed = scan.seed
            self.noise.show_value(scan.snr)
