"""The layer of corners, which any mode can show, with its t_c slider and its legend."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QMenu

from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.corners.tracking import Tracks, follow
from camgui.outline.model import Point
from camgui.samples.catalogue import SceneScan
from camgui.text import counted
from camgui.ui.corners import marks
from camgui.ui.corners.detection import CornerRequest, Detection, Disturbance, Kinds, detect
from camgui.ui.services import Services
from camgui.ui.slider import ValueSlider
from camgui.ui.widgets import action, button, row
from camgui.workspace.frames import Frame
from camgui.workspace.workspace import Workspace

# Evenly spread on a logarithmic scale: the cuts change most near -2 and past -250.
_T_CS = sorted({-round(50 * 1.06**step) for step in range(-55, 48)}, reverse=True)
_HOVER_REACH = 14  # screen pixels
_LONGEST_SKIP = 15  # frames that playback may drop before the trails start again
_MOST_READY = 4  # frames whose corners wait for playback to show them


class _Drawing(NamedTuple):
    """A detection, with what a worker has made ready for drawing it."""

    detection: Detection
    curves: dict[str, np.ndarray]
    speckled: bool | None  # None for outlines
    tracks: Tracks | None = None  # while a clip plays


class CornerLayer(QObject):
    """Shows the corners of the frame's outlines if any are on show, and else the picture's."""

    changed = Signal()  # `detection` or `kinds` has

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(services.stage)
        self._workspace, self._jobs, self._stage = workspace, workspace.jobs, services.stage
        self._layers, self._playback = services.layers, services.playback
        self.test = next(iter(TESTS))
        self.disturbance = Disturbance()
        self.picture_only = False  # whether to find the picture's corners in spite of outlines
        self.draws_curves = False
        self.marks = marks.CornerMarks(self._layers.corners.layer)
        self._asked: CornerRequest | None = None
        self._ready: dict[CornerRequest, _Drawing] = {}
        self._drawn: _Drawing | None = None
        self._pointer: Point | None = None
        self._compiled = self._speckled = self._judged = False
        self._at_default = True
        self._add_controls(services.menus.view.addMenu("Corner layer"))
        self._layers.corners.changed.connect(self.refresh)
        self._layers.outlines.changed.connect(self.refresh)
        workspace.scan_changed.connect(self._follow_scan)
        workspace.jigsaw_changed.connect(self.refresh)
        workspace.study_changed.connect(self.refresh)
        self._stage.hovered.connect(self._hover)
        self._playback.prepare.append(self._preparation)

    @property
    def detection(self) -> Detection | None:
        return self._drawn.detection if self._drawn else None

    @property
    def corners(self) -> Corners | None:
        return self.detection.corners if self.detection else None

    @property
    def kinds(self) -> Kinds:
        return Kinds(self.show_vertices.isChecked(), self.show_junctions.isChecked())

    def request(self) -> CornerRequest | None:
        """What should be on show now."""
        requester, frame = self._requester(), self._workspace.current
        return requester(frame) if requester and frame else None

    def refresh(self) -> None:
        """Find the corners again if anything that they depend on has changed."""
        request = self.request() if self._layers.corners.shown else None
        if request and not (request.outlines or self._workspace.jigsaw):
            request = None  # the jigsaw is still forming
        if request == self._asked:
            return
        self._asked, shown = request, self.detection
        if drawing := request and self._ready.pop(request, None):
            self._jobs.cancel("corners")
            self._show(drawing)
            return
        if not (request and shown and shown.request.frame is request.frame):
            self._jobs.cancel("corners")
            self._show(None)
        if request:
            work = partial(_drawing, request)
            self._jobs.latest("corners", work, self._show, needs="corners", keep_up=True)

    def draw(self) -> None:
        """Draw the kinds of mark that are switched on, and count them all in the legend."""
        corners, cutting = self.corners, self.show_cuts.isChecked()
        self.marks.show_corners(corners, self._shown_flags())
        drawn = self._drawn
        self.marks.show_curves(drawn.curves if drawn and self.draws_curves and not cutting else {})
        self.marks.show_trails(drawn.tracks if drawn else None, self._shown_flags())
        self.marks.show_cuts(corners if cutting else None)
        self.reset.setEnabled(self.threshold.value != DEFAULT_T_C or cutting)
        self._hover(self._pointer)
        if corners is not None:
            vertices = int(corners.vertex.sum())
            self.legend[0].setText(f"● {vertices:,} {'vertex' if vertices == 1 else 'vertices'}")
            self.legend[1].setText(f"◆ {counted(len(corners) - vertices, 'junction')}")
            self.legend[2].setText(f"■ {counted(len(corners.cuts), 'cut')}")
        else:
            for box, text in zip(self.legend, ("● vertices", "◆ junctions", "■ cuts"), strict=True):
                box.setText(text)
        self.changed.emit()

    def _add_controls(self, menu: QMenu) -> None:
        tip = "The evidence that a cut or a corner needs. Further right gives fewer"
        slider = self.threshold = ValueSlider(
            "Corner t_c", tip, _T_CS, DEFAULT_T_C, lambda value: f"−{-value:g}"
        )
        slider.changed.connect(self._slide)
        action(menu, "More corners", "Raise the corners' t_c", partial(slider.step, -1), "{")
        action(menu, "Fewer corners", "Lower the corners' t_c", partial(slider.step, 1), "}")
        tip = "Return t_c to the paper's value, and hide the cuts"
        self.reset = action(menu, "Reset the corners' t_c", tip, self._reset)
        self.reset.setIconText("Reset")
        reset = button(self.reset)
        reset.setFixedWidth(reset.sizeHint().width() + 8)
        self.legend: list[QCheckBox] = []

        def switch(name: str, tip: str, colour: str, checked: bool) -> QAction:
            entry = action(menu, f"Show the {name}", tip, lambda _: self.draw(), checked=checked)
            box = QCheckBox()
            box.setChecked(checked)
            box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            box.setAccessibleName(entry.text())
            box.setToolTip(tip)
            box.setStyleSheet(f"QCheckBox {{ color: {colour}; font-size: 12pt; font-weight: 600 }}")
            box.ensurePolished()
            box.setMinimumWidth(box.fontMetrics().horizontalAdvance(f"● 888 {name}") + 30)
            box.toggled.connect(entry.setChecked)
            entry.toggled.connect(box.setChecked)
            self.legend.append(box)
            return entry

        tip = "The paper's corners, where two edges that were fitted to the borders meet"
        self.show_vertices = switch("vertices", tip, marks.VERTEX, True)
        tip = "Förstner's corners, fitted to the grey levels alone. They are not the paper's"
        self.show_junctions = switch("junctions", tip, marks.JUNCTION, True)
        tip = "Where this t_c cuts the borders into straight runs. A cut may become a vertex"
        self.show_cuts = switch("cuts", tip, marks.CUT, False)
        self._layers.corners.controls.addWidget(row(slider, reset), 1)
        self._layers.corners.controls.addWidget(row(*self.legend))
        self.draw()

    def _slide(self) -> None:
        if self._at_default:  # the cuts are what the slider moves, so they come on with it
            self.show_cuts.setChecked(True)
        self._at_default = False
        self.refresh()

    def _reset(self) -> None:
        self.threshold.set_value(DEFAULT_T_C)
        self.show_cuts.setChecked(False)
        self._at_default = True

    def _requester(self) -> Callable[[Frame], CornerRequest] | None:
        """A function that any thread may call: the request for a frame, with today's settings."""
        workspace, scan = self._workspace, self._workspace.scan
        if scan is None:
            return None
        study, disturbance = workspace.study, self.disturbance
        settings = workspace.model, self.threshold.value, self.test
        outlined = self._layers.outlines.shown and not (self.picture_only or any(disturbance))

        def request(frame: Frame) -> CornerRequest:
            outlines = tuple(it for _, it in study.outlines_on(frame.index)) if outlined else ()
            return CornerRequest(scan, frame, *settings, outlines, disturbance)

        return request

    def _preparation(self) -> Callable[[Frame], None] | None:
        """Playback runs this before it shows a frame, so that no frame is seen without corners."""
        requester = self._requester()
        if not (requester and self._layers.corners.shown):
            return None
        if not self._compiled:
            if not self._jobs.busy("corner kernels"):
                done = partial(setattr, self, "_compiled")
                self._jobs.latest(
                    "corner kernels", lambda: True, done, needs="corners", scope="window"
                )
            return None
        ready = self._ready
        for stale in list(ready)[:-_MOST_READY]:
            ready.pop(stale, None)

        def prepare(frame: Frame) -> None:
            request = requester(frame)
            ready[request] = _with_trails(_drawing(request), self._drawn)

        return prepare

    def _follow_scan(self) -> None:
        self._ready, self._judged = {}, False

    def _show(self, drawing: _Drawing | None) -> None:
        before = self.detection
        self._drawn, speckled = drawing, drawing.speckled if drawing else None
        self._compiled |= drawing is not None
        if speckled is not None and not self._judged:
            self._judged = True
            if speckled != self._speckled:  # otherwise the user's choice stands
                self._speckled = speckled
                self.show_junctions.setChecked(not speckled)
            if speckled and not self.kinds.junctions:
                self._workspace.say("This picture is speckled, so its junctions are hidden.")
        if (shown := self.detection) and shown.request.disturbed:
            self._stage.show_instead(shown.jigsaw, shown.frame.picture)
        elif before and before.request.disturbed:
            self._stage.show_instead(None)
        self.draw()

    def _shown_flags(self) -> np.ndarray:
        return self.kinds.flags(self.corners) if self.corners else np.empty(0, bool)

    def _hover(self, point: Point | None) -> None:
        self._pointer, canvas = point, self._stage.canvas
        if point and self.corners:
            distances = np.hypot(*(self.corners.xy - point).T)
            distances[~self._shown_flags()] = np.inf
            if distances.min() * canvas.scale_on_screen <= _HOVER_REACH:
                self.marks.point_out(self.corners, int(distances.argmin()), canvas)
                return
        self.marks.point_at_nothing()


def _drawing(request: CornerRequest) -> _Drawing:
    """For another thread."""
    from camgui.corners.borders import strong_borders

    detection = detect(request)
    if request.outlines:  # they are drawn already
        return _Drawing(detection, {}, None)
    curves = {kind: marks.joined_up(paths) for kind, paths in detection.corners.polylines().items()}
    speckled = detection.plain_frame.jigsaw(request.model).derived(strong_borders).speckled
    return _Drawing(detection, curves, speckled and not isinstance(request.scan, SceneScan))


def _with_trails(drawing: _Drawing, last: _Drawing | None) -> _Drawing:
    """For another thread: carry on the tracks of the frame that is on screen."""
    found = drawing.detection
    if found.request.outlines:
        return drawing
    follows = last and 0 < found.frame.index - last.detection.frame.index <= _LONGEST_SKIP
    same_scan = last and last.detection.request.scan is found.request.scan
    tracks = last.tracks if last and follows and same_scan else None
    return drawing._replace(tracks=follow(tracks, found.corners))
