"""Corners mode: the overlay, the t_c slider and the descriptors under the pointer."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction, QActionGroup

from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.ui.canvas.viewpoint import Point
from camgui.ui.corners.comparison import Comparison
from camgui.ui.corners.exports import Scored, corner_exports
from camgui.ui.corners.marks import CornerMarks, segments_of
from camgui.ui.corners.scene import SceneControls
from camgui.ui.corners.scoreboard import Score
from camgui.ui.corners.trial import Setting, Trial, run_trial
from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.ui.slider import ValueSlider
from camgui.ui.widgets import action, button, counted, heading, label, note, row
from camgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from camgui.ui.corners.experiments import ExperimentsDialog

_Found = tuple[Trial, dict[str, Score], dict[str, np.ndarray]]
_CURVES = ("line", "arc", "spline")
# Evenly spread on a logarithmic scale: the cuts change most near -2 and past -250.
_T_CS = sorted({-round(50 * 1.06**step) for step in range(-55, 48)}, reverse=True)
_HOVER_REACH = 14  # screen pixels


class CornersMode(Mode):
    title = "Corners"
    tip = "Find corners, lines and arcs, and compare detectors"
    draws_pieces = True

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        self.trial: Trial | None = None  # of the frame on screen, while the mode is active
        self.test = next(iter(TESTS))
        self.marks = CornerMarks(self.layer)
        self.comparison = Comparison(services.stage, self.layer, self.jobs)
        self.experiments: ExperimentsDialog | None = None
        self._pointer: Point | None = None
        self._has_slid = False
        self.footer.addWidget(self.comparison)
        self._add_detector()
        self._add_picture()
        self._add_comparison()
        self.column.addStretch()
        self.exports = corner_exports(self._as_shown)
        self.set_hint(
            "Point at a corner to see its angle and contrast. Drag to pan, scroll to zoom."
        )
        self.comparison.settings_changed.connect(self._find)
        workspace.jigsaw_changed.connect(self._follow_jigsaw)
        self._lay_out_views()

    @property
    def corners(self) -> Corners | None:
        return self.trial.corners if self.trial else None

    @property
    def t_c(self) -> float:
        return self.threshold.value

    def enter(self) -> None:
        self._follow_jigsaw()

    def leave(self) -> None:
        self.jobs.cancel("corners")
        self._show(None)
        self._lay_out_views()

    def hover(self, point: Point | None) -> None:
        self._pointer = point
        if point and self.corners:
            distances = np.hypot(*(self.corners.xy - point).T)
            if distances.min() * self.canvas.scale_on_screen <= _HOVER_REACH:
                self.marks.point_out(self.corners, int(distances.argmin()), self.canvas)
                return
        self.marks.point_at_nothing()

    def _add_detector(self) -> None:
        menu = self.menu
        tip = "The evidence that a corner needs, as a log probability. Further right gives fewer."
        slider = self.threshold = ValueSlider(
            "t_c", tip, _T_CS, DEFAULT_T_C, lambda value: f"−{-value:g}"
        )
        slider.changed.connect(self._slide)
        action(menu, "More corners", "Raise t_c", partial(slider.step, -1), "[")
        action(menu, "Fewer corners", "Lower t_c", partial(slider.step, 1), "]")
        tip = "Return t_c to the paper's value"
        self.reset = action(menu, "Reset t_c", tip, partial(slider.set_value, DEFAULT_T_C), "R")
        self.reset.setIconText("Reset")
        reset = button(self.reset)
        reset.setFixedWidth(reset.sizeHint().width() + 8)
        menu.addSeparator()
        group = QActionGroup(self)
        self.tests: dict[str, QAction] = {}
        for name, tip in TESTS.items():
            choose = partial(self._set_test, name)
            text = f"{name.capitalize()} test"
            self.tests[name] = action(
                menu, text, tip, choose, checked=name == self.test, group=group
            )
        menu.addSeparator()
        tip = "Draw the straight borders in blue, elliptical arcs in pink and splines in green"
        self.show_lines = action(
            menu, "Show lines and curves", tip, self.marks.shapes.setVisible, "L", checked=True
        )
        self.show_lines.setIconText("Lines and curves")
        tip = "Mark where this t_c cuts the borders' chains, before the grey levels prune them"
        self.show_cuts = action(menu, "Show the cuts", tip, self._draw_cuts, "U", checked=False)
        self.show_cuts.setIconText("Cuts")
        menu.addSeparator()
        self.count, self.cut_count = label(wrap=True), label(role="note")
        for widget in (
            heading("Detector"),
            row(slider, reset),
            self.cut_count,
            self.count,
            row(*self.tests.values()),
            row(self.show_lines, self.show_cuts),
        ):
            self.column.addWidget(widget)

    def _add_picture(self) -> None:
        self.picture = SceneControls(self.workspace, self.services.opener, self.menu)
        self.picture.truth.toggled.connect(lambda: self._lay_out_views())
        self.picture.changed.connect(self._update)
        self.column.addWidget(self.picture)
        self.menu.addSeparator()

    def _add_comparison(self) -> None:
        menu = self.menu
        tip = "Show the Harris and SUSAN detectors beside this one"
        self.compare = action(
            menu, "Compare with Harris and SUSAN", tip, lambda _: self._update(), "C", checked=False
        )
        tip = "Give Harris and SUSAN the settings that score best on this polygon scene"
        self.tune = action(menu, "Tune them for this scene", tip, self._tune, "B")
        tip = "Reproduce the paper's Figures 11 to 14"
        self.run = action(menu, "Run the paper's experiments…", tip, self._run_experiments, "X")
        self.run.setIconText("Run the paper's experiments")
        for widget in (
            heading("Comparison"),
            row(self.compare),
            row(self.tune),
            heading("Experiments"),
            note("All three detectors on twelve scenes, at every threshold and level of noise."),
            row(self.run),
        ):
            self.column.addWidget(widget)

    def _set_test(self, test: str) -> None:
        self.test = test
        self._find()

    def _slide(self) -> None:
        if not self._has_slid:  # the cuts are what the slider moves, so show them with it
            self._has_slid = True
            self.show_cuts.setChecked(True)
        self._find()

    def _draw_cuts(self, shown: bool) -> None:
        self.marks.show_cuts(self.corners if shown else None)

    def _tune(self) -> None:
        if scene := self.picture.scene:
            self.comparison.tune(scene)

    def _lay_out_views(self) -> None:
        picture, comparing = self.picture, self.active and self.compare.isChecked()
        scene, disturbed = picture.scene, picture.noise.value or picture.turn.value
        self.comparison.lay_out(comparing, scene)
        self.comparison.show_truth(scene if picture.truth.isChecked() else None)
        self.comparison.setVisible(bool(comparing or scene or disturbed))
        self.tune.setEnabled(comparing and scene is not None)

    def _follow_jigsaw(self) -> None:
        if self.active:
            self.jobs.cancel("corners")
            self._show(None)
            self._update()

    def _update(self) -> None:
        self._lay_out_views()
        self._find()

    def _as_shown(self, peers: bool, anonymous: bool = False) -> Scored:
        workspace, picture = self.workspace, self.picture
        assert workspace.scan and workspace.current
        disturbance = picture.noise.value, picture.turn.value
        setting = Setting(
            workspace.scan, workspace.current, workspace.model, *disturbance, anonymous
        )
        t_c, test, scene = self.t_c, self.test, picture.scene
        score = self.comparison.scorer(peers, scene)

        def run() -> tuple[Trial, dict[str, Score]]:
            trial = run_trial(setting, t_c, test)
            return trial, score(trial)

        return run

    def _find(self) -> None:
        self.reset.setEnabled(self.t_c != DEFAULT_T_C)
        if not (self.active and self.workspace.jigsaw):
            return
        run = self._as_shown(self.compare.isChecked())

        def work() -> _Found:
            trial, scores = run()
            return trial, scores, segments_of(trial.corners)

        self.jobs.latest("corners", work, self._show, needs="corners", keep_up=True)

    def _show(self, found: "_Found | None") -> None:
        trial, scores, segments = found or (None, {}, {})
        self.trial = trial
        self.services.stage.show_instead(*((trial.jigsaw, trial.picture) if trial else (None,)))
        self.marks.show(segments)
        self.comparison.show_scores(scores)
        self._draw_cuts(self.show_cuts.isChecked())
        self.hover(self._pointer)
        if (corners := self.corners) is None:
            self.cut_count.setText("")
            self.count.setText("Finding corners…")
            return
        self.cut_count.setText(f"{counted(len(corners.cuts), 'cut')}, pruned by the grey levels to")
        counts = len(corners.lines), len(corners.arcs), len(corners.splines)
        parts = [counted(*part) for part in zip(counts, _CURVES, strict=True) if part[0]]
        self.count.setText(", ".join([counted(len(corners), "corner"), *parts]))

    def _run_experiments(self) -> None:
        from camgui.ui.corners.experiments import ExperimentsDialog

        if self.experiments is None:
            self.experiments = ExperimentsDialog(self.services.stage, self.jobs)
            self.experiments.addAction(self.services.menus.quit)
            self.workspace.closing.connect(self.experiments.reject)
        self.experiments.present()
