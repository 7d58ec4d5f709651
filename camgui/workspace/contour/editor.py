"""The edits that the user can make to the study, and the choices that new outlines follow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from camgui.outline import edits
from camgui.outline.edits import Click, Point
from camgui.outline.image import Image
from camgui.study.calibration import Calibration
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Target
from camgui.study.gestures import after_edit, under
from camgui.study.model import LabelClass, Line, Study
from camgui.workspace.contour.tracer import PIECES, Outcome, Tracer, method_of
from camgui.workspace.events import Event
from camgui.workspace.pending import PendingEdit
from camgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from camgui.outline.methods import Method

Action = Callable[[Tracer], Outcome]


class Sketch(NamedTuple):
    """What is drawn while an edit is worked out, in place of the structure that it `replaces`."""

    points: Sequence[Point] = ()
    curves: Sequence[np.ndarray] = ()
    replaces: int | None = None


@dataclass(eq=False)
class _Burst:
    """Gestures made faster than they are worked out. Each begins with what the last selected."""

    selected: int | None

    def carry_out(self, action: Action, tracer: Tracer, study: Study, new_id: int) -> Study:
        changed, id = action(replace(tracer, study=study, selected=self.selected, new_id=new_id))
        if changed.annotation(id):
            self.selected = id
        return after_edit(study, changed, tracer.scan)


class Editor:
    """Every gesture becomes an `Action`, which `submit` has a `Tracer` carry out on a worker."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.method = "guided"
        self.label: LabelClass | None = None  # the class of the next new structure
        self.taught: dict[str, Method] = {}  # in place of "guided", by case-folded class name
        self.target: Target | None = None  # the worksheet row that the user chose to fill next
        self.changed: Event[[]] = Event()
        self._image: tuple[object, Image] | None = None
        self._burst: _Burst | None = None
        workspace.scan_changed.connect(self._forget_image)
        workspace.selection_changed.connect(self._follow_selection)
        for event in (workspace.study_changed, workspace.frame_changed, workspace.pending.changed):
            event.connect(self._follow)

    @property
    def exam(self) -> Exam:
        return exam_of(self.workspace.study)

    @property
    def has_outline(self) -> bool:
        """Whether the selected structure has an outline on this frame, or may be about to."""
        return self._burst is not None or self.workspace.outline is not None

    @property
    def image(self) -> Image:
        """The frame on screen, which keeps what the methods have worked out from it."""
        workspace, scan, frame = self.workspace, self.workspace.scan, self.workspace.current
        assert scan is not None and frame is not None
        if self._image is None or self._image[0] != (frame, workspace.model):
            image = Image(
                frame.shown, workspace.jigsaw_getter(), scan.panes, aspect=scan.pixel_aspect
            )
            self._image = (frame, workspace.model), image
        return self._image[1]

    def colour(self) -> str:
        """The selected structure's, or that of the next."""
        if structure := self.workspace.structure:
            return structure.colour
        return self.label.colour if self.label else self.workspace.study.next_colour()

    def tracer(self) -> Tracer:
        workspace, visit, scan = self.workspace, self.workspace.visit, self.workspace.scan
        assert visit is not None and scan is not None
        return Tracer(
            visit=visit,
            scan=scan,
            study=workspace.study,
            frame=workspace.frame,
            image=self.image,
            selected=workspace.structure_id,
            new_id=workspace.study.next_id,
            method=self.method,
            taught=self.taught,
            label=self.label,
            target=self.target,
        )

    def needs(self, edit: edits.Edit) -> str | None:
        """The kernels that an edit waits for. The network uses none, and nor does the hand."""
        workspace = self.workspace
        by_pieces = self.method == "roundness" and not isinstance(edit, edits.HandEdit)
        inside = isinstance(edit, Click) and under(workspace.study, workspace.frame, edit.point)
        repeats = inside and inside != workspace.structure_id  # so it may mean a part of that
        return PIECES if by_pieces or repeats else None

    def submit(
        self, text: str, action: Action, needs: str | None = None, sketch: Sketch | None = None
    ) -> None:
        """Queue an undoable edit called `text`, and then select the annotation that it went to."""
        workspace = self.workspace
        self._burst = self._burst or _Burst(workspace.structure_id)
        change = partial(self._burst.carry_out, action, self.tracer())
        id = workspace.new_id()
        workspace.pending.add(
            PendingEdit(text, change, workspace.frame, id, slow=True, needs=needs, mark=sketch)
        )
        workspace.pending.when_empty(self._end_burst)

    def apply(
        self,
        text: str,
        edit: edits.Edit,
        sketch: Sketch | None = None,
        *,
        extend: bool = False,
        new: bool = False,
    ) -> None:
        action = partial(Tracer.apply, edit=edit, extend=extend, new=new)
        self.submit(text, action, self.needs(edit), sketch)

    def start_new(self, target: Target | None = None) -> None:
        """Have the next gesture start an annotation, for a row of the worksheet if one is given."""
        self.target = target
        self.workspace.select(None)

    def start_automatically(self) -> None:
        self.submit("Automatic start", Tracer.start_automatically, PIECES)

    def set_method(self, method: str) -> None:
        """Use a method from now on, and trace the selected outline again by it."""
        self.method = method
        if self.has_outline:
            self.submit("Change method", Tracer.retrace, PIECES if method == "roundness" else None)
        self.changed.emit()

    def accept(self, text: str, frames: Iterable[int]) -> None:
        """Sign off the selected structure's outlines on these frames."""
        self.submit(text, partial(Tracer.accept, frames=frames))

    def delete_frames(self, text: str, frames: Iterable[int]) -> None:
        self.submit(text, partial(Tracer.delete, frames=frames))

    def delete(self, everywhere: bool = False) -> None:
        if item := self.workspace.selected:
            frame = None if everywhere else self.workspace.frame
            self.workspace.edit(f"Delete {item.name}", lambda study: study.without(item.id, frame))

    def set_caliper(self, id: int | None, start: Point, end: Point) -> None:
        action = partial(Tracer.place, shape=Line(self.workspace.frame, start, end), id=id)
        sketch = Sketch(curves=[np.array([start, end])], replaces=id)
        self.submit("Move caliper" if id else "Add caliper", action, None, sketch)

    def recolour(self, colour: str) -> None:
        if item := self.workspace.selected:
            self.workspace.edit("Change colour", lambda study: study.recoloured(item.id, colour))

    def calibrate(self, calibration: Calibration | None) -> None:
        self.workspace.edit("Change scale", lambda study: study.calibrated(calibration))

    def _end_burst(self) -> None:
        burst, self._burst = self._burst, None
        if burst and self.workspace.study.annotation(burst.selected):
            self.workspace.select(burst.selected)
        elif burst:
            self.changed.emit()

    def _forget_image(self) -> None:
        self._image = None

    def _follow_selection(self) -> None:
        self._burst = None
        self._follow()

    def _follow(self) -> None:
        if (outline := self.workspace.outline) and not (self._burst or self.workspace.pending):
            self.method = method_of(outline) or self.method
        self.changed.emit()
