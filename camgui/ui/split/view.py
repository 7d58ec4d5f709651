"""A second scan beside the open one.

The workspace holds one scan, and the tools work on one canvas. So the other side only shows its
scan, until the user presses on it. The two then trade scans and places, and nothing seems to move.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.store.saved_work import saved_study
from camgui.outline.model import Point, pixel_at
from camgui.study.model import Study
from camgui.ui.canvas.pieces import BordersOverlay
from camgui.ui.canvas.viewpoint import Pose, Viewpoint
from camgui.ui.contour.drawing import draw_study
from camgui.ui.contour.marks import Marks, Pen
from camgui.ui.folder.chooser import choose_images
from camgui.ui.shell.layers import Layers
from camgui.ui.shell.stage import Stage, banner_rows
from camgui.workspace.frames import Frame, Frames
from camgui.workspace.visit import OpenVisit
from camgui.workspace.workspace import Workspace

_JOB = "other side"


@dataclass(frozen=True, eq=False)
class Side:
    """What one side of the split view shows."""

    frames: Frames
    frame: Frame
    study: Study
    selected: int | None = None

    @property
    def scan(self) -> Scan:
        return self.frames.scan


class SplitView(QObject):
    """`other` is the side that is not in use, and `canvas` shows it."""

    changed = Signal()

    def __init__(
        self, workspace: Workspace, visit: OpenVisit, stage: Stage, layers: Layers
    ) -> None:
        super().__init__(stage)
        self._visit = visit
        self._workspace, self._stage, self._layers = workspace, stage, layers
        self.other: Side | None = None
        self.canvas = stage.add_canvas(Viewpoint(self))
        self.canvas.hide()
        self.canvas.viewport().installEventFilter(_Handover(self, stage))
        self.borders = self.canvas.add_layer(-1).add(BordersOverlay())
        self._marks = self.canvas.add_layer().add(Marks(self._draw))
        self._switching = False
        self._leaving: tuple[Side, Pose] | None = None
        workspace.scan_closing.connect(self._note_leaving)
        workspace.frame_changed.connect(self._follow_frame)
        workspace.visit_changed.connect(self._follow_study)
        workspace.hiding_changed.connect(self._refresh)
        workspace.jigsaw_changed.connect(self._show_pieces)
        layers.pieces.changed.connect(self._show_pieces)
        layers.outlines.changed.connect(self._marks.update)
        stage.viewpoint.overlays_changed.connect(
            lambda: self.canvas.viewpoint.set_overlays_hidden(stage.viewpoint.overlays_hidden)
        )
        stage.split_closed.connect(self.close)

    @property
    def own(self) -> Side | None:
        """The side in use."""
        workspace = self._workspace
        if workspace.frames is None or workspace.current is None:
            return None
        selected = workspace.selected.id if workspace.selected else None
        return Side(workspace.frames, workspace.current, workspace.study, selected)

    @property
    def other_is_left(self) -> bool:
        return self._stage.is_before(self.canvas)

    def choose(self) -> None:
        """Ask for the other side, from thumbnails of this visit and of the patient's others."""

        def ask() -> None:
            if scan := self._workspace.scan:
                own = [path for path in self._visit.paths if path != scan.path or len(scan) > 1]
                groups = [("This visit", own), *self._visit.earlier]
                title = "Choose the image to put beside this one"
                choose_images(
                    self._stage, self._workspace, title, groups, lambda it: self.show(*it)
                )

        self._visit.refresh(then=ask)

    def show(self, path: Path) -> None:
        """Put a file on the other side, at its first frame that has work."""

        def read() -> Side:
            frames = Frames(read_scan(path))
            self._visit.autosave.wait()
            study = saved_study(frames.scan)
            return Side(frames, frames.get(min(study.frames(), default=0)), study)

        def take(side: Side) -> None:
            if self.other is None:
                self._stage.split_closed.emit()  # whatever else was beside the image
            self.other = side
            self.canvas.viewpoint.set_tone(0, 0)
            self._follow_study()
            self._refresh()
            self.canvas.viewpoint.fit()

        self._workspace.jobs.latest(_JOB, read, take, scope="scan")

    def close(self) -> None:
        """Keep only the side that is in use."""
        self._workspace.jobs.cancel(_JOB)
        if self.other:
            self.other = None
            if self.other_is_left:
                self._stage.swap_places(self.canvas)
            self._stage.set_captions()
            self._refresh()

    def switch(self, then: Callable[[bool], object] = lambda _: None) -> None:
        """Work on the other side. `then` is told whether that succeeded, once its work is in."""
        pending = self._workspace.pending

        def trade() -> None:
            traded = self._open_other()
            pending.when_empty(lambda: then(traded))

        pending.when_empty(trade)

    def select_at(self, point: Point) -> None:
        """Select the smallest outline that holds a point, if any does."""
        workspace, pixel = self._workspace, pixel_at(point)
        outlines = workspace.study.outlines_on(workspace.frame)
        if found := [(it.area(), item.id) for item, it in outlines if it.patch.holds(pixel)]:
            workspace.select(min(found)[1])

    def _open_other(self) -> bool:
        workspace, side, own = self._workspace, self.other, self.own
        if not (side and own):
            return False
        self._switching = True
        try:
            if not workspace.show(side.frames, forming=False):
                return False
        finally:
            self._switching = False
        if not (workspace.saved_visit.exam or side.scan.details.differences(own.scan.details)):
            # One patient's two images are measured alike, unless this one has an exam of its own.
            workspace.set_saved_visit(replace(workspace.saved_visit, exam=own.study.exam))
        if side.scan.source is None:
            workspace.restore(side.study)  # a sample's work is kept nowhere else
        workspace.set_frame(side.frame.index)
        workspace.pending.when_empty(lambda: self._go_on_at(side))
        return True

    def _go_on_at(self, side: Side) -> None:
        """Saved work brings its own frame and selection, but this side was showing others."""
        self._workspace.set_frame(side.frame.index)
        self._follow_study()
        if side.selected:
            self._workspace.select(side.selected)

    def _note_leaving(self) -> None:
        if self.other and (own := self.own):
            self._leaving = own, self._stage.viewpoint.pose

    def _follow_frame(self) -> None:
        """At a new scan's first frame. If it is the other side's scan, the sides trade places."""
        leaving, self._leaving = self._leaving, None
        scan, side, stage = self._workspace.scan, self.other, self._stage
        if not (leaving and side):
            return
        if self._switching or (
            scan and scan.path and scan.path == side.scan.path and len(scan) == 1
        ):
            stage.viewpoint.pose = self.canvas.viewpoint.pose
            stage.swap_places(self.canvas)
            self.other = leaving[0]
            self._refresh()
            self.canvas.viewpoint.pose = leaving[1]
        elif scan and scan.source:
            self._refresh()
        else:
            self.close()

    def _follow_study(self) -> None:
        """An edit can reach the other side: it may be of this visit, or even of this loop."""
        visit, side = self._workspace.visit, self.other
        if self._leaving or self._workspace.pending.held or not (visit and side):
            return
        for study, scan in visit.pairs:
            if scan.path and scan.path == side.scan.path and study is not side.study:
                self.other = replace(side, study=study)
                self._refresh()

    def _refresh(self) -> None:
        workspace, side, viewpoint = self._workspace, self.other, self.canvas.viewpoint
        self.canvas.setVisible(side is not None)
        if (picture := side.frame.picture if side else None) is not viewpoint.picture:
            viewpoint.set_picture(picture)
        if side and workspace.scan:
            viewpoint.set_cover(banner_rows(side.scan, workspace))
            captions = _captions([workspace.scan, side.scan], workspace.details_hidden)
            left, right = captions[::-1] if self.other_is_left else captions
            self._stage.set_captions(left, right, lit=int(self.other_is_left))
        self._show_pieces()
        self._marks.update()
        self.changed.emit()

    def _show_pieces(self) -> None:
        workspace, side = self._workspace, self.other
        workspace.jobs.cancel("other jigsaw")
        model, wanted = workspace.model, self._layers.pieces.shown
        ready = side.frame.jigsaws.get(model) if side and wanted else None
        self.borders.set_labels(ready.labels if ready else None)
        if side and wanted and not ready:
            workspace.jobs.latest(
                "other jigsaw",
                lambda: side.frame.jigsaw(model).labels,
                self.borders.set_labels,
                needs=workspace.needs,
                scope="window",
            )

    def _draw(self, pen: Pen) -> None:
        if (side := self.other) and self._layers.outlines.shown:
            frame = side.frame
            draw_study(pen, side.study, side.scan, frame.index, side.selected, frame.pixels)


class _Handover(QObject):
    """Takes the left button on the other side: a click switches to it, and a drag also goes on.

    Qt sends a whole drag to the widget that was pressed, so it is passed to the canvas in use.
    """

    def __init__(self, split: SplitView, stage: Stage) -> None:
        super().__init__(split)
        self._split, self._stage = split, stage
        self._start: Point | None = None  # where the button went down, while it is down
        self._waiting: list[QMouseEvent] | None = None  # events that came during the switch

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        kind, mouse = event.type(), cast(QMouseEvent, event)
        if kind == QEvent.Type.Hide:  # the split view has closed, so no release will come
            self._end()
        pressed = kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        if self._start is None and pressed and mouse.button() == Qt.MouseButton.LeftButton:
            self._start = self._split.canvas.to_image(mouse.position())
            self._waiting = [QMouseEvent(mouse)]
            self._stage.hold_still(True)
            self._split.switch(self._catch_up)
        elif self._start is None or not isinstance(event, QMouseEvent):
            return False
        elif self._waiting is not None:
            self._waiting.append(QMouseEvent(mouse))
        else:
            self._pass_on(mouse)
        return True

    def _catch_up(self, switched: bool) -> None:
        events, self._waiting = self._waiting or [], None
        if not switched:
            self._end()
        for event in events:
            self._pass_on(event, first=event is events[0])

    def _pass_on(self, event: QMouseEvent, first: bool = False) -> None:
        canvas, start, screen = self._stage.canvas, self._start, event.globalPosition()
        if start is None:
            return
        released = event.type() == QEvent.Type.MouseButtonRelease and not event.buttons()
        if released and canvas.forget_click():
            self._split.select_at(start)
        place = canvas.to_screen(start) if first else canvas.viewport().mapFromGlobal(screen)
        buttons = event.button(), event.buttons(), event.modifiers()
        QApplication.sendEvent(
            canvas.viewport(), QMouseEvent(event.type(), place, screen, *buttons)
        )
        if released:
            self._end()

    def _end(self) -> None:
        self._start = self._waiting = None
        self._stage.hold_still(False)


def _captions(scans: list[Scan], hidden: bool) -> list[str]:
    """Each scan's name, after its patient and its date if those differ."""
    if hidden:
        return ["In use", "Click to use"]
    details = [scan.patient for scan in scans], [scan.date for scan in scans]
    parts = [pair for pair in details if pair[0] != pair[1]] + [[scan.name for scan in scans]]
    return ["  ·  ".join(filter(None, each)) for each in zip(*parts, strict=True)]
