"""Corners mode: the overlay, the t_c slider and the descriptors under the pointer."""

from functools import partial

import numpy as np
from PySide6.QtGui import QAction, QActionGroup

import camgui
from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.io.export.tables import write_csv
from camgui.lab.experiments import CAM, DETECTOR_COLOURS
from camgui.ui.canvas.viewpoint import Point
from camgui.ui.corners.comparison import Comparison
from camgui.ui.corners.experiments import ExperimentsDialog
from camgui.ui.corners.marks import NO_POINTS, CornerMarks
from camgui.ui.corners.scene import SceneControls, scene_of
from camgui.ui.corners.scoreboard import Scoreboard, counted
from camgui.ui.corners.slider import ValueSlider
from camgui.ui.mode import Export, Mode, Write
from camgui.ui.services import Services
from camgui.ui.widgets import action, button, heading, label, note, row
from camgui.workspace.workspace import Workspace

_T_CS = (*range(-5, -100, -1), *range(-100, -200, -5), *range(-200, -1001, -50))
_HOVER_REACH = 14  # screen pixels


class CornersMode(Mode):
    title = "Corners"
    tip = "Find corners, lines and arcs, and compare detectors"

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        self.corners: Corners | None = None  # of the frame on screen, while the mode is active
        self.test = next(iter(TESTS))
        self.marks = CornerMarks(self.layer)
        self.scoreboard = Scoreboard(CAM, DETECTOR_COLOURS[CAM])
        self.comparison = Comparison(workspace, services.stage, self.scoreboard)
        self.experiments: ExperimentsDialog | None = None
        self._pointer: Point | None = None
        self._tuned = False
        self.footer.addWidget(self.comparison)
        self._add_detector()
        self._add_scene()
        self._add_comparison()
        self.column.addStretch()
        tip = "A CSV row for each corner, at this t_c"
        self.exports = [
            Export("Table of corners", tip, "corners#", ["CSV (*.csv)"], self._table, "corners")
        ]
        self.set_hint(
            "Point at a corner to see its angle and contrast. Drag to pan, scroll to zoom."
        )
        self.workspace.frame_changed.connect(self._follow_frame)
        self.workspace.jigsaw_changed.connect(self._follow_jigsaw)
        self._lay_out_views()

    @property
    def t_c(self) -> float:
        return self.threshold.value

    def enter(self) -> None:
        self._follow_frame()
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
                centre = self.canvas.viewpoint.centre
                self.marks.point_out(self.corners, int(distances.argmin()), centre)
                return
        self.marks.point_at_nothing()

    def _add_detector(self) -> None:
        menu = self.menu
        tip = "The evidence that a corner needs, as a log probability. Further right gives fewer."
        slider = self.threshold = ValueSlider(
            "t_c", tip, _T_CS, DEFAULT_T_C, lambda value: f"−{-value:g}"
        )
        slider.changed.connect(self._find)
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
        tip = "Draw the straight borders in blue and the elliptical arcs in pink"
        self.show_lines = action(
            menu, "Show lines and arcs", tip, self._show_lines, "L", checked=True
        )
        menu.addSeparator()
        self.count = label()
        for widget in (
            heading("Detector"),
            row(slider, reset),
            self.count,
            row(*self.tests.values()),
            row(self.show_lines),
        ):
            self.column.addWidget(widget)

    def _add_scene(self) -> None:
        self.scene = SceneControls(self.workspace, self.services.opener, self.menu)
        self.scene.truth.toggled.connect(self._show_truth)
        self.column.addWidget(self.scene)
        self.menu.addSeparator()

    def _add_comparison(self) -> None:
        menu = self.menu
        tip = "Show the Harris and SUSAN detectors beside this one"
        self.compare = action(
            menu, "Compare with Harris and SUSAN", tip, self._compare, "C", checked=False
        )
        tip = "Give Harris and SUSAN the settings that score best on this polygon scene"
        self.tune = action(menu, "Tune them for this scene", tip, self.comparison.tune, "B")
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

    def _show_lines(self, shown: bool) -> None:
        self.marks.lines.setVisible(shown)
        self.marks.arcs.setVisible(shown)

    def _show_truth(self) -> None:
        scene = scene_of(self.workspace)
        xy = scene.corners if scene and self.scene.truth.isChecked() else NO_POINTS
        for rings in (self.marks.truth, *(view.truth for view in self.comparison.views)):
            rings.set_points(xy)

    def _compare(self, on: bool) -> None:
        self._lay_out_views()
        if on and scene_of(self.workspace) and not self._tuned:
            self._tuned = True  # so that the first sight of them is a fair one
            self.comparison.tune()

    def _lay_out_views(self) -> None:
        comparing, scored = self.compare.isChecked(), scene_of(self.workspace) is not None
        self.comparison.set_shown(self.active and comparing)
        self.comparison.setVisible(comparing or scored)
        self.tune.setEnabled(comparing and scored)

    def _follow_frame(self) -> None:
        if self.active:
            self._lay_out_views()
            self._show_truth()

    def _follow_jigsaw(self) -> None:
        if self.active:
            self.jobs.cancel("corners")
            self._show(None)
            self._find()

    def _find(self) -> None:
        self.reset.setEnabled(self.t_c != DEFAULT_T_C)
        if self.active and (jigsaw := self.workspace.jigsaw):
            t_c, test = self.t_c, self.test
            self.jobs.latest(
                "corners",
                lambda: camgui.find_corners(jigsaw, t_c, test),
                self._show,
                needs="corners",
                keep_up=True,
            )

    def _show(self, corners: Corners | None) -> None:
        self.corners = corners
        self.marks.show(corners)
        self.hover(self._pointer)
        self.scoreboard.set_corners(
            None if corners is None else corners.xy, scene_of(self.workspace)
        )
        if corners is None:
            self.count.setText("Finding corners…")
        else:
            parts = (
                (len(corners), "corner"),
                (len(corners.lines), "line"),
                (len(corners.arcs), "arc"),
            )
            self.count.setText(", ".join(counted(*part) for part in parts))

    def _table(self) -> Write:
        jigsaw, t_c, test = self.workspace.jigsaw_getter(), self.t_c, self.test
        return lambda path, overwrite: write_csv(
            path, camgui.find_corners(jigsaw(), t_c, test).table(), overwrite
        )

    def _run_experiments(self) -> None:
        if self.experiments is None:
            self.experiments = ExperimentsDialog(self.services.stage, self.jobs)
            self.experiments.addAction(self.services.menus.quit)
            self.workspace.closing.connect(self.experiments.reject)
        self.experiments.present()
