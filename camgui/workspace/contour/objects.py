"""Many objects on a frame: finding those like the selected one, and splitting and merging them."""

from collections.abc import Iterator, Sequence
from functools import partial

from camgui.errors import CamguiError
from camgui.outline.edits import Point
from camgui.outline.model import Outline
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.results import Target
from camgui.study.gestures import place, under
from camgui.study.model import Annotation, Study
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.tracer import PIECES, Outcome, Tracer

_JOB = "objects"


def is_proposal(outline: Outline | None) -> bool:
    """Whether Find the others made an outline, and nobody has accepted or corrected it."""
    return outline is not None and outline.method == "proposed" and not outline.reviewed


class Objects:
    """New outlines are worked out first and added afterwards, since each needs an id of its own."""

    def __init__(self, editor: Editor) -> None:
        self._editor, self._workspace = editor, editor.workspace

    @property
    def proposals(self) -> list[int]:
        """The ids of those on this frame."""
        on_frame = self._workspace.study.outlines_on(self._workspace.frame)
        return [item.id for item, outline in on_frame if is_proposal(outline)]

    def proposal_at(self, point: Point) -> int | None:
        """The proposal that a click would remove. The selected one takes corrections instead."""
        workspace = self._workspace
        id = under(workspace.study, workspace.frame, point)
        proposed = is_proposal(workspace.study.outline(id, workspace.frame))
        return id if proposed and id != workspace.structure_id else None

    def find_others(self) -> None:
        self._workspace.pending.when_empty(self._find_others)

    def accept(self) -> None:
        def accepted(tracer: Tracer) -> Outcome:
            study = tracer.study
            for id in ids:
                study = study.accepted(id, [tracer.frame])
            return study, tracer.selected

        ids = self.proposals
        self._editor.submit("Accept proposals", accepted)

    def remove(self, ids: Sequence[int]) -> None:
        def removed(tracer: Tracer) -> Outcome:
            study = tracer.study
            for id in ids:
                study = study.without(id, tracer.frame)
            return study, tracer.selected

        self._editor.submit("Remove proposal" + "s" * (len(ids) > 1), removed)

    def split(self, line: tuple[Point, Point] | None = None) -> None:
        """Split the selected outline into its parts, or cut the outline that a line crosses."""
        self._workspace.pending.when_empty(partial(self._split, line))

    def merge(self, start: Point, end: Point) -> None:
        """Merge the outline at `end` into the one at `start`."""

        def merged(tracer: Tracer) -> Outcome:
            from camgui.outline.splitting import merge

            study, frame = tracer.study, tracer.frame
            kept, gone = under(study, frame, start), under(study, frame, end)
            one, other = study.outline(kept, frame), study.outline(gone, frame)
            if not (kept and gone and one and other) or kept == gone:
                raise CamguiError("To merge, drag from inside one outline to inside another.")
            return study.without(gone, frame).with_outlines(kept, {frame: merge(one, other)}), kept

        self._editor.submit("Merge outlines", merged)

    def _find_others(self) -> None:
        workspace = self._workspace
        example, outline = workspace.structure, workspace.outline
        if not (example and outline):
            return
        image = self._editor.image
        existing = [it for _, it in workspace.study.outlines_on(workspace.frame)]

        def search() -> list[Outline]:
            from camgui.outline.objects import similar

            return similar(image, outline, existing)

        def propose(found: list[Outline]) -> None:
            if found:
                self._add("Find the others", example, found, None)
            else:
                workspace.say(f"Nothing else here is like {example.name}.")

        workspace.jobs.latest(_JOB, search, propose, failed=workspace.say, needs=PIECES)

    def _split(self, line: tuple[Point, Point] | None) -> None:
        workspace = self._workspace
        study, id = workspace.study, workspace.structure_id
        if line:
            (x, y), (far_x, far_y) = line
            id = under(study, workspace.frame, ((x + far_x) / 2, (y + far_y) / 2)) or id
        whole, outline = study.structure(id), study.outline(id, workspace.frame)
        if not (whole and outline):
            workspace.say("To split an outline, drag right across it.")
            return

        def cut() -> list[Outline]:
            from camgui.outline.splitting import split, split_along

            return split_along(outline, *line) if line else split(outline)

        def keep(parts: list[Outline]) -> None:
            if workspace.study.outline(id, workspace.frame) is outline:
                self._add("Split outline", whole, parts[1:], parts[0])

        workspace.jobs.latest(_JOB, cut, keep, failed=workspace.say, needs=PIECES)

    def _add(self, text: str, like: Annotation, new: list[Outline], own: Outline | None) -> None:
        """In one edit, add outlines of an annotation's kind, and perhaps give it its `own` anew."""
        ids = [self._workspace.new_id() for _ in new]

        def added(tracer: Tracer) -> Outcome:
            study = tracer.study
            if own:
                study = study.with_outlines(like.id, {tracer.frame: own})
            return _with_likes(study, tracer.frame, like, zip(ids, new, strict=True)), like.id

        self._editor.submit(text, added)


def _with_likes(
    study: Study, frame: int, like: Annotation, new: Iterator[tuple[int, Outline]]
) -> Study:
    exam, target = exam_of(study), Target("", like.role)
    for id, outline in new:
        study = place(study, id, frame, outline, exam=exam, target=target, label=like.label)
        if is_proposal(outline):
            study = study.recoloured(id, like.colour)
    return study
