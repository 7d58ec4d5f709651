"""Carrying out one gesture with the window's choices as they were. Call it on a worker thread."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from camgui.io.scan import Scan
from camgui.outline.edits import Alternative, Click, Crossing, Edit, Oval, Point
from camgui.outline.image import Image
from camgui.outline.model import NothingToOutline, Outline
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Target
from camgui.study.gestures import apply_gesture, finished, place
from camgui.study.model import LabelClass, Line, Study
from camgui.study.visit import Visit

if TYPE_CHECKING:
    from camgui.outline.methods import Method

PIECES = "outline"  # the kernels that any work on jigsaw pieces waits for

Outcome = tuple[Study, int | None]  # the new study, and the annotation to select


@dataclass(frozen=True)
class Tracer:
    """One frame of a study, and the choices that a gesture on it follows.

    A new annotation gets `new_id` and the class `label`. It fills the worksheet row `target`, or
    with None the row that the exam asks for next.
    """

    visit: Visit
    scan: Scan
    study: Study
    frame: int
    image: Image
    selected: int | None
    new_id: int
    method: str
    taught: Mapping[str, "Method"]
    label: LabelClass | None
    target: Target | None

    @property
    def outline(self) -> Outline | None:
        return self.study.outline(self.selected, self.frame)

    def apply(self, edit: Edit, extend: bool = False, new: bool = False) -> Outcome:
        """Correct the selected outline or start another: whichever the edit means, unless `new`."""
        if new:
            return replace(self, selected=None).apply(edit)
        expected = self._method_for(self.selected)
        study, id = self._apply(edit, extend, expected)
        if (meant := self._method_for(id)) is not expected:  # it went to another class
            return self._apply(edit, extend, meant)
        return study, id

    def start_automatically(self) -> Outcome:
        from camgui.outline.roundness.start import propose_start

        return self.apply(Click(propose_start(self.image.jigsaw)), new=bool(self.outline))

    def place(self, shape: Outline | Line | None, id: int | None = None) -> Outcome:
        """Give an annotation, or with no `id` a new one, a shape that is ready."""
        id, exam = id or self.new_id, exam_of(self.study)
        target = self._target()
        return place(
            self.study, id, self.frame, shape, exam=exam, target=target, label=self.label
        ), id

    def retrace(self) -> Outcome:
        """Make the selected outline again by the chosen method."""
        from camgui.outline.editing.apply import retrace

        if self.outline is None or method_of(self.outline) in (None, self.method):
            return self.study, self.selected
        again = retrace(self.image, self.outline, self._method_for(self.selected))
        return self.place(self._finished(again, self.selected), self.selected)

    def accept(self, frames: Iterable[int]) -> Outcome:
        study, id = self.study, self.selected
        return study.accepted(id, frames) if id else study, id

    def delete(self, frames: Iterable[int]) -> Outcome:
        study, id = self.study, self.selected
        for frame in frames:
            study = study.without(id, frame) if id and study.outline(id, frame) else study
        return study, id

    def sizes(self, outline: Outline, id: int | None) -> list[Outline]:
        """An annotation's outline and its alternatives, smallest first, less other outlines."""
        from camgui.outline.editing.alternatives import SAME, alternatives

        others = self._others(id)
        sizes = [outline]
        for found in alternatives(self.image, outline, self._method_for(id)):
            near = (it for it in others if is_beside(it, found.contour.mean(axis=0)))
            if all(found.patch.dice(it.patch) < SAME for it in near):
                with suppress(NothingToOutline):
                    sizes.append(self._finished(found, id))
        return sorted(sizes, key=Outline.area)

    def _finished(self, outline: Outline, id: int | None) -> Outline:
        exam, structure = exam_of(self.study), self.study.structure(id)
        role = exam.role(structure.role if structure else self._target().role)
        return finished(self.image, outline, exam, role, self._others(id))

    def _others(self, id: int | None) -> list[Outline]:
        return [outline for it, outline in self.study.outlines_on(self.frame) if it.id != id]

    def _apply(self, edit: Edit, extend: bool, method: "Method") -> Outcome:
        return apply_gesture(
            self.study,
            self.image,
            self.frame,
            edit,
            exam=exam_of(self.study),
            target=self._target(),
            selected=self.selected,
            new_id=self.new_id,
            method=method,
            extend=extend,
            label=self.label,
        )

    def _target(self) -> Target:
        visit, exam = self.visit, exam_of(self.study)
        if exam.grouping == "none":
            return Target("")
        if not any(study is self.study for study, _ in visit.pairs):  # or its findings are known
            visit = visit.with_study(self.scan, self.study)
        return next_target(visit, exam, self.scan, self.frame, self.target)

    def _method_for(self, id: int | None) -> "Method":
        """The network that was taught an annotation's class stands in for the shipped one."""
        label = structure.label if (structure := self.study.structure(id)) else self.label
        if label and self.method == "guided":
            return self.taught.get(label.name.casefold(), self.method)
        return self.method


def next_target(visit: Visit, exam: Exam, scan: Scan, frame: int, chosen: Target | None) -> Target:
    """The worksheet row that the user chose, until it is filled, or else the exam's next."""
    if chosen and is_waiting(visit, exam, chosen):
        return chosen
    return visit.next_target(exam.key, scan, frame)


def is_waiting(visit: Visit, exam: Exam, target: Target) -> bool:
    """Whether a worksheet row still waits for a gesture. One that counts things always does."""
    task = next((it for it in visit.examine(exam.key).worksheet if it.target == target), None)
    if task is None or exam.grouping == "by role":
        return task is not None
    return not (task.done if target.role else task.view)


def method_of(outline: Outline) -> str | None:
    """The choice of method that would trace an outline again, if one would."""
    if not outline.traceable:
        return None
    return "roundness" if outline.method == "roundness" else "guided"


def is_beside(outline: Outline, point: Point, reach: float = 0) -> bool:
    """Whether a point is within reach of an outline's box: a quick test before an exact one."""
    (x, y), (left, top, right, bottom) = point, outline.bounds
    return left - reach <= x <= right + reach and top - reach <= y <= bottom + reach


def is_corrected(outline: Outline) -> bool:
    """Whether the user has changed an outline since it was first made, carried or imported."""
    ready_made = outline.carried or outline.method in ("imported", "proposed")
    later = outline.edits if ready_made else outline.edits[1:]
    return not all(
        isinstance(it, Alternative | Crossing) or (isinstance(it, Oval) and it.fitted)
        for it in later
    )
