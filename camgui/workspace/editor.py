"""The edits that the user can make to the selected item."""

import numpy as np

from camgui.outline import edits
from camgui.outline.model import Outline, Point
from camgui.outline.shapes.patch import fill
from camgui.study.calibration import Calibration
from camgui.study.model import Study
from camgui.workspace.events import Event
from camgui.workspace.pending import Edit
from camgui.workspace.workspace import Revision, Workspace


class Editor:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.method = "guided"
        self.changed: Event[[]] = Event()
        for event in (
            workspace.study_changed,
            workspace.frame_changed,
            workspace.selection_changed,
            workspace.pending.changed,
        ):
            event.connect(self.changed.emit)

    @property
    def colour(self) -> str:
        """The colour that the next outline edit will have."""
        structure = self.workspace.structure
        return structure.colour if structure else self.workspace.study.next_colour()

    def revision(self, edit: edits.Edit) -> Revision:
        """For another thread: what an edit makes of an outline of the frame on screen."""
        from camgui.outline.image import Image

        assert self.workspace.current is not None
        image = Image(self.workspace.current.shown, self.workspace.jigsaw_getter())
        method = self.method

        def revise(outline: Outline | None) -> Outline | None:
            from camgui.outline.editing.apply import apply

            return apply(image, outline, edit, method)

        return revise

    def click(self, point: Point, include: bool) -> None:
        text = "Add to outline" if include else "Remove from outline"
        self._revise(text, self.revision(edits.Click(point, include)), point)

    def start_automatically(self) -> None:
        jigsaw, method = self.workspace.jigsaw_getter(), self.method

        def start(_: Outline | None) -> Outline:
            from camgui.outline.roundness.start import propose_start
            from camgui.outline.trace import trace

            return trace(jigsaw(), [propose_start(jigsaw())], method=method)

        if self.workspace.outline:
            self.workspace.select(None)
        self._revise("Automatic start", start)

    def set_method(self, method: str) -> None:
        """Use a method from now on, and trace the selected outline again by it."""
        self.method = method
        jigsaw = self.workspace.jigsaw_getter()

        def again(old: Outline | None) -> Outline | None:
            from camgui.outline.editing.apply import retrace

            return retrace(jigsaw(), old, method) if old and old.method != method else old

        self._revise("Change method", again)

    def paint(self, path: list[Point], radius: float, add: bool) -> None:
        self._revise("Brush", self.revision(edits.Stroke(tuple(path), radius, add)))

    def drag(self, start: Point, end: Point) -> None:
        self._revise("Drag border", self.revision(edits.Pull(start, end)))

    def draw(self, curve: np.ndarray) -> None:
        """Drawn over the selected outline, the curve adds to it; elsewhere it is a new one."""
        if self.workspace.outline:
            old = self.workspace.outline.patch
            if not (fill(curve, self._shape).over(old) & old.mask).any():
                self.workspace.select(None)
        self._revise("Draw outline", self.revision(edits.Stroke(curve.tolist(), 0, True)))

    def set_caliper(self, id: int | None, start: Point, end: Point) -> None:
        workspace, text = self.workspace, "Move caliper" if id else "Add caliper"
        frame = workspace.frame

        def place(study: Study, placed: int) -> Study:
            return study.with_caliper(placed, frame, start, end)

        workspace.caliper_id = id or workspace.new_id()
        workspace.pending.add(Edit(text, place, frame, workspace.caliper_id))

    def delete(self, everywhere: bool = False) -> None:
        if item := self.workspace.selected:
            frame = None if everywhere else self.workspace.frame
            self.workspace.edit(f"Delete {item.name}", lambda study: study.without(item.id, frame))

    def rename(self, id: int, name: str) -> None:
        self.workspace.edit("Rename", lambda study: study.renamed(id, name))

    def recolour(self, colour: str) -> None:
        if item := self.workspace.selected:
            self.workspace.edit("Change colour", lambda study: study.recoloured(item.id, colour))

    def calibrate(self, calibration: Calibration | None) -> None:
        self.workspace.edit("Change scale", lambda study: study.calibrated(calibration))

    @property
    def _shape(self) -> tuple[int, int]:
        assert self.workspace.scan is not None
        return self.workspace.scan.shape

    def _revise(self, text: str, revision: Revision, click: Point | None = None) -> None:
        self.workspace.revise(text, revision, needs="outline", mark=click)
