"""The edits that the user can make to the study, and the choices that new outlines follow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from camgui.outline import edits
from camgui.outline.edits import Point
from camgui.outline.image import Image
from camgui.outline.model import Outline
from camgui.study.calibration import Calibration
from camgui.study.exams import heart
from camgui.study.exams.catalogue import EXAMS, exam_of
from camgui.study.exams.model import Exam
from camgui.study.exams.views import as_second_view
from camgui.study.model import LabelClass, Study
from camgui.workspace.contour import naming
from camgui.workspace.contour.tracer import PIECES, Tracer
from camgui.workspace.events import Event
from camgui.workspace.pending import Edit
from camgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from camgui.outline.methods import Method

Revision = Callable[[Tracer, Outline | None], Outline | None]


class Sketch(NamedTuple):
    """What is drawn while an edit is worked out. Curves stand in for the old outline."""

    points: Sequence[Point] = ()
    curves: Sequence[np.ndarray] = ()


class Editor:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.method = "guided"
        self.usual_exam = "general"  # for a scan with no work yet
        self.label: LabelClass | None = None  # the class of the next new structure
        self.taught: dict[int, Method] = {}  # used in place of "guided", by class value
        self.second_of: int | None = None  # the next new structure is this one's second view
        self.names: list[str] = []  # those that the user has typed, the latest first
        self.changed: Event[[]] = Event()
        self._image: tuple[object, Image] | None = None
        workspace.scan_changed.connect(self._follow_scan)
        for event in (
            workspace.study_changed,
            workspace.frame_changed,
            workspace.selection_changed,
            workspace.pending.changed,
        ):
            event.connect(self._follow)

    @property
    def exam(self) -> Exam:
        study = self.workspace.study
        if study.exam or study.structures:
            return exam_of(study)
        return EXAMS.get(self.usual_exam) or exam_of(study)

    @property
    def has_outline(self) -> bool:
        """Whether the selected structure has an outline on this frame, or is about to."""
        workspace = self.workspace
        place = workspace.structure_id, workspace.frame
        coming = any((edit.id, edit.frame) == place for edit in workspace.pending)
        return coming or workspace.outline is not None

    def colour(self, new: bool = False) -> str:
        """The selected structure's, or that of the next."""
        if (structure := self.workspace.structure) and not new:
            return structure.colour
        return self.label.colour if self.label else self.workspace.study.next_colour()

    def tracer(self, new: bool = False) -> Tracer:
        """For the selected structure on the frame on screen, or for a new one."""
        workspace = self.workspace
        structure = None if new else workspace.structure
        label = structure.label if structure else self.label
        taught = self.taught.get(label.value) if label and self.method == "guided" else None
        others = _others(workspace.study, structure.id if structure else 0, workspace.frame)
        return Tracer(self.image, taught or self.method, self.exam.gesture == "ellipse", others)

    @property
    def image(self) -> Image:
        """The frame on screen, which keeps what the methods have worked out from it."""
        workspace, scan, frame = self.workspace, self.workspace.scan, self.workspace.current
        assert scan is not None and frame is not None
        if self._image is None or self._image[0] != (frame, workspace.model):
            image = Image(frame.shown, workspace.jigsaw_getter(), scan.panes)
            self._image = (frame, workspace.model), image
        return self._image[1]

    def choose_exam(self, key: str) -> None:
        exam, study, before = EXAMS[key], self.workspace.study, self.exam
        self.usual_exam, self.second_of = key, None
        if (study.exam or study.structures or self.workspace.pending) and exam is not before:
            self.workspace.edit("Change exam", partial(naming.with_exam, exam=exam))
        self.changed.emit()

    def start_new(self, second_of: int | None = None) -> None:
        """Have the next gesture start a structure."""
        self.second_of = second_of
        self.workspace.select(None)

    def apply(self, text: str, edit: edits.Edit, sketch: Sketch, *, new: bool = False) -> None:
        needs = self.tracer(new).needs(edit)
        self.revise(text, lambda tracer, old: tracer.applied(old, edit), needs, sketch, new=new)

    def start_automatically(self) -> None:
        new = self.has_outline
        self.revise("Automatic start", lambda tracer, _: tracer.automatic(), PIECES, new=new)

    def set_method(self, method: str) -> None:
        """Use a method from now on, and trace the selected outline again by it."""

        def again(tracer: Tracer, old: Outline | None) -> Outline | None:
            return tracer.retraced(old) if old and _method_of(old) not in (None, method) else old

        self.method = method
        if self.has_outline:
            self.revise("Change method", again, PIECES if method == "roundness" else None)
        self.changed.emit()

    def revise(
        self,
        text: str,
        revision: Revision,
        needs: str | None = None,
        sketch: Sketch | None = None,
        *,
        new: bool = False,
    ) -> None:
        """Make or change the selected outline of this frame, or a `new` one, on another thread."""
        workspace, frame, selected = (
            self.workspace,
            self.workspace.frame,
            self.workspace.structure_id,
        )
        tracer, add = self.tracer(new), self._adding()

        def change(study: Study, id: int) -> Study:
            old = study.outline(id, frame)
            made = revision(replace(tracer, others=_others(study, id, frame)), old)
            if made is old:
                return study
            if made is None:
                return study.without(id, frame)
            if study.structure(id):
                return study.with_outlines(id, {frame: made})
            return add(study, id, frame, made)

        def go_back() -> None:
            if workspace.structure_id == id and workspace.structure is None:
                workspace.select(selected)  # the gesture made nothing

        id = selected if selected and not new else workspace.new_id()
        self._queue(Edit(text, change, frame, id, needs=needs, mark=sketch))
        if id != selected:
            workspace.pending.when_empty(go_back)

    def accept(self, text: str, frames: Iterable[int]) -> None:
        """Sign off the selected structure's outlines on these frames."""
        self._change_selected(text, lambda study, id: study.accepted(id, frames))

    def delete_frames(self, text: str, frames: Iterable[int]) -> None:
        def change(study: Study, id: int) -> Study:
            for frame in frames:
                study = study.without(id, frame) if study.outline(id, frame) else study
            return study

        self._change_selected(text, change)

    def delete(self, everywhere: bool = False) -> None:
        if item := self.workspace.selected:
            frame = None if everywhere else self.workspace.frame
            self.workspace.edit(f"Delete {item.name}", lambda study: study.without(item.id, frame))

    def set_caliper(self, id: int | None, start: Point, end: Point) -> None:
        workspace, text = self.workspace, "Move caliper" if id else "Add caliper"
        frame = workspace.frame

        def place(study: Study, placed: int) -> Study:
            return study.with_caliper(placed, frame, start, end)

        workspace.caliper_id = id or workspace.new_id()
        workspace.pending.add(Edit(text, place, frame, workspace.caliper_id))

    def rename(self, id: int, name: str) -> None:
        self.names = naming.with_name(self.names, name)
        self.workspace.edit("Rename", lambda study: study.renamed(id, name))

    def recolour(self, colour: str) -> None:
        if item := self.workspace.selected:
            self.workspace.edit("Change colour", lambda study: study.recoloured(item.id, colour))

    def calibrate(self, calibration: Calibration | None) -> None:
        self.workspace.edit("Change scale", lambda study: study.calibrated(calibration))

    def _adding(self) -> Callable[[Study, int, int, Outline], Study]:
        """How a new structure joins the study, by the choices as they are now."""
        usual, label, first = self.exam, self.label, self.second_of

        def add(study: Study, id: int, frame: int, outline: Outline) -> Study:
            exam = exam_of(study) if study.exam or study.structures else usual
            study = study.with_outlines(id, {frame: outline}, exam.next_name(study))
            study = study.with_exam(exam.key).classed(id, label)
            return as_second_view(study, id, first) if first else study

        return add

    def _change_selected(self, text: str, change: Callable[[Study, int], Study]) -> None:
        if id := self.workspace.structure_id:
            self._queue(Edit(text, change, self.workspace.frame, id))

    def _queue(self, edit: Edit) -> None:
        scan, change = self.workspace.scan, edit.change
        assert scan is not None
        edit.change = lambda study, id: heart.pin_phases(study, change(study, id), scan)
        edit.slow = True
        self.workspace.pending.add(edit)
        self.workspace.select(edit.id)

    def _follow_scan(self) -> None:
        self._image = self.second_of = None

    def _follow(self) -> None:
        workspace = self.workspace
        if workspace.structure and not workspace.pending:
            self.second_of = None
            if outline := workspace.outline:
                self.method = _method_of(outline) or self.method
        self.changed.emit()


def _method_of(outline: Outline) -> str | None:
    """The choice of method that would trace it again, if one would."""
    if not outline.traceable:
        return None
    return "roundness" if outline.method == "roundness" else "guided"


def _others(study: Study, id: int, frame: int) -> list[Outline]:
    return [outline for structure, outline in study.outlines_on(frame) if structure.id != id]
