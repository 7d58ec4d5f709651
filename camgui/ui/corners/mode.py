"""Corners mode: the layer of corners, with noise, rival detectors, matching and experiments."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup

from camgui.corners.result import TESTS
from camgui.text import counted
from camgui.ui.corners.comparison import Comparison, Scores
from camgui.ui.corners.detection import CornerRequest, Detection, Disturbance
from camgui.ui.corners.exports import corner_exports
from camgui.ui.corners.layer import CornerLayer
from camgui.ui.corners.matches import Matches, MatchView, find_matches
from camgui.ui.corners.scene import SceneControls
from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.ui.widgets import action, heading, label, note, row
from camgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from camgui.ui.corners.experiments import ExperimentsDialog

_FIRST_TURN = 30  # degrees, when a picture is matched with itself
_KINDS = (
    "Vertices are the paper's corners: t_c cuts the borders into straight runs, and two runs meet "
    "at a vertex. Junctions are Förstner's, and come from the grey levels alone."
)


class CornersMode(Mode):
    title = "Corners"
    tip = "Find corners, compare detectors and match pictures"
    shows = frozenset({"corners", "outlines"})
    draws_pieces = True

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        self.corner_layer = CornerLayer(workspace, services)
        self.layer.setZValue(3)  # the crosses lie over the corners
        self.matches = MatchView(services.stage.views)
        self.experiments: ExperimentsDialog | None = None
        self._making_room = False
        self._add_detector()
        self.picture = SceneControls(workspace, services.opener, self.menu)
        self.column.addWidget(self.picture)
        self._add_comparisons()
        self.column.addStretch()
        self.comparison = Comparison(services.stage, self.layer, self.jobs, self.retune)
        self.footer.addWidget(self.comparison)
        self.exports = corner_exports(self._request, self._scorer, self._matcher)
        self.set_hint(
            "Point at a corner to see its angle and contrast. Drag to pan, scroll to zoom."
        )

        self.corner_layer.changed.connect(self._follow_corners)
        self.comparison.settings_changed.connect(self._follow_corners)
        self.picture.changed.connect(self._update)
        self.picture.truth.toggled.connect(self._update)
        workspace.scan_changed.connect(self._update)
        services.split.changed.connect(self._update)
        services.layers.corners.changed.connect(self._update)
        services.layers.outlines.changed.connect(self._follow_outlines)
        services.stage.split_closed.connect(self._give_way)
        self._update()

    def enter(self) -> None:
        self._update()

    def leave(self) -> None:
        self._update()

    def _add_detector(self) -> None:
        menu, layer = self.menu, self.corner_layer
        action(menu, "Raise t_c", "More corners", partial(layer.threshold.step, -1), "[")
        action(menu, "Lower t_c", "Fewer corners", partial(layer.threshold.step, 1), "]")
        action(menu, "Reset t_c", layer.reset.toolTip(), layer.reset.trigger, "R")
        for entry, name, key in (
            (layer.show_vertices, "Vertices", "V"),
            (layer.show_junctions, "Junctions", "F"),
            (layer.show_cuts, "Cuts", "U"),
        ):
            action(menu, f"{name} on or off", entry.toolTip(), entry.toggle, key)
        tip = "Draw the straight edges in blue, elliptical arcs in pink and splines in green"
        self.show_lines = action(
            menu, "Show lines and curves", tip, lambda _: self._update(), "L", checked=True
        )
        self.show_lines.setIconText("Lines and curves")
        menu.addSeparator()
        group = QActionGroup(self)
        tests = [
            action(
                menu,
                f"{name.capitalize()} test",
                tip,
                partial(self._set_test, name),
                checked=name == layer.test,
                group=group,
            )
            for name, tip in TESTS.items()
        ]
        menu.addSeparator()
        self.count = label(wrap=True)
        for widget in (heading("Detector"), self.count, note(_KINDS), row(*tests)):
            self.column.addWidget(widget)
        self.column.addWidget(row(self.show_lines))

    def _add_comparisons(self) -> None:
        menu = self.menu
        menu.addSeparator()
        tip = "Show the Harris and SUSAN detectors beside this one"
        self.compare = action(
            menu, "Compare with Harris and SUSAN", tip, self._compare, "C", checked=False
        )
        tip = "Search for their best settings whenever the polygon scene or its noise changes"
        self.retune = action(
            menu, "Keep them tuned", tip, lambda _: self._follow_corners(), "B", checked=True
        )
        tip = "Match the corners with those of the image beside this one, or of this one turned"
        self.match = action(menu, "Match corners, beside ORB", tip, self._match, "M", checked=False)
        tip = "Choose the second picture, whose corners are matched with this one's"
        other = action(menu, "Match with another image…", tip, self._match_another)
        tip = "Reproduce the paper's Figures 11 to 14: all three detectors on twelve scenes"
        self.run = action(menu, "Run the paper's experiments…", tip, self._run_experiments, "X")
        self.run.setIconText("Run the paper's experiments")
        for title, entries in (
            ("Comparison", (self.compare, self.retune, self.run)),
            ("Matching", (self.match, other)),
        ):
            self.column.addWidget(heading(title))
            for entry in entries:
                self.column.addWidget(row(entry))

    def _set_test(self, test: str) -> None:
        self.corner_layer.test = test
        self.corner_layer.refresh()

    def _compare(self, on: bool) -> None:
        if on:
            self.match.setChecked(False)
            self._making_room = True
            self.services.stage.split_closed.emit()
            self._making_room = False
            self.services.layers.corners.action.setChecked(True)
        self._update()

    def _give_way(self) -> None:
        """Something else is about to be put beside the image."""
        if not self._making_room:
            self.compare.setChecked(False)

    def _match(self, on: bool) -> None:
        if on:
            self.compare.setChecked(False)
            self.services.layers.corners.action.setChecked(True)
            if not (self.services.split.other or any(self.picture.disturbance)):
                self.picture.turn.show_value(_FIRST_TURN)
        self._update()

    def _match_another(self) -> None:
        self.match.setChecked(True)
        self.picture.straighten()
        self._update()
        self.services.split.choose()

    def _follow_outlines(self) -> None:
        """Outlines do not turn with the picture, so showing them puts it straight again."""
        if self.active and self.services.layers.outlines.shown and self._has_work():
            self.picture.straighten()
            self._update()

    def _has_work(self) -> bool:
        return bool(self.workspace.study.annotations)

    def _update(self) -> None:
        """Lay out the views, and tell the layer what to find."""
        layer, picture, layers = self.corner_layer, self.picture, self.services.layers
        live = self.active and layers.corners.shown
        comparing, matching = (live and it.isChecked() for it in (self.compare, self.match))
        if live and picture.warped and self._has_work():
            layers.outlines.action.setChecked(False)
        layer.disturbance = picture.disturbance if live else Disturbance()
        layer.picture_only = comparing or matching
        layer.draws_curves = self.active and self.show_lines.isChecked()
        self.comparison.lay_out(comparing, picture.scene, live and picture.truth.isChecked())
        scored = comparing or picture.scene or any(layer.disturbance)
        self.comparison.setVisible(bool(live and scored and not matching))
        self.retune.setEnabled(comparing and picture.scene is not None)
        self.matches.setVisible(matching)
        self.matches.raise_()
        layer.refresh()
        layer.draw()

    def _follow_corners(self) -> None:
        layer = self.corner_layer
        found = layer.detection if self.active else None
        self.count.setText(_summary(found) if self.services.layers.corners.shown else "")
        self.comparison.score(None if self.comparison.isHidden() else found, layer.kinds)
        if found and not self.matches.isHidden():
            work, show = self._matcher(), self.matches.show_matches
            self.jobs.latest("matches", work, show, needs="corners", scope="scan", keep_up=True)
        else:
            self.jobs.cancel("matches")
            self.matches.show_matches([])

    def _request(self) -> CornerRequest:
        request = self.corner_layer.request()
        assert request is not None
        return request

    def _scorer(self) -> Callable[[Detection], Scores]:
        from camgui.lab.peers import completed

        score = self.comparison.scorer(self.corner_layer.kinds, peers=True)
        return lambda detection: completed(score(detection))

    def _matcher(self) -> Callable[[], list[Matches]]:
        request, other = self._request().of_picture(), None
        if side := self.services.split.other:
            other = request._replace(scan=side.scan, frame=side.frame, disturbance=Disturbance())
        return partial(find_matches, request, other, self.corner_layer.kinds)

    def _run_experiments(self) -> None:
        from camgui.ui.corners.experiments import ExperimentsDialog

        if self.experiments is None:
            self.experiments = ExperimentsDialog(self.services.stage, self.jobs)
            self.experiments.addAction(self.services.menus.quit)
            self.workspace.closing.connect(self.experiments.reject)
        self.experiments.present()


def _summary(found: Detection | None) -> str:
    if found is None:
        return "Finding corners…"
    corners, outlines = found.corners, found.request.outlines
    if outlines:
        whose = f"{counted(len(corners), 'corner')} on {counted(len(outlines), 'outline')}"
        return f"{whose}. Hide the outlines to see the picture's own."
    counts = {"line": len(corners.lines), "arc": len(corners.arcs), "spline": len(corners.splines)}
    curves = [counted(count, name) for name, count in counts.items() if count]
    return ", ".join([counted(len(corners), "corner"), *curves])
