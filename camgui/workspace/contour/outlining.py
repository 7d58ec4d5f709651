"""The Click tool's gestures: a click, a drag, a ventricle's points, and stepping through sizes."""

import math
from functools import partial

from camgui.errors import CamguiError
from camgui.outline.editing.crossing import drag_on
from camgui.outline.edits import Click, Drag, Landmarks, Point
from camgui.outline.model import Outline
from camgui.study.exams.model import Role
from camgui.study.gestures import holds, under
from camgui.workspace.contour.editor import Editor, Sketch
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.tracer import (
    PIECES,
    Outcome,
    Tracer,
    is_beside,
    is_corrected,
    next_target,
)


class Outlining:
    """`extend` is Shift: the gesture adds to the selected outline, even if it lies apart."""

    def __init__(self, editor: Editor, preview: Preview) -> None:
        self.editor, self.preview, self._workspace = editor, preview, editor.workspace
        self.landmarks: list[Point] = []  # those of a ventricle that are placed so far
        self.line: Drag | None = None  # the drag under way
        self._start: Point | None = None  # where a hover would start an outline
        self._stepped = False  # whether the preview is a size that the user stepped to
        self._sizes: list[Outline] = []

    @property
    def role(self) -> Role:
        """What the next outline or caliper is to the exam."""
        workspace, exam = self._workspace, self.editor.exam
        if len({role.gesture for role in exam.roles}) == 1 or not (
            workspace.visit and workspace.scan
        ):
            return exam.roles[0]
        chosen = self.editor.target
        return exam.role(
            next_target(workspace.visit, exam, workspace.scan, workspace.frame, chosen).role
        )

    @property
    def wants_landmarks(self) -> bool:
        return not self.editor.has_outline and self.role.gesture == "landmarks"

    @property
    def can_resize(self) -> bool:
        """Another size would throw corrections away, so it is offered only before them."""
        outline = self._workspace.outline
        if self._start or outline is None:
            return self._start is not None or self.editor.has_outline
        fixed = outline.landmarks or outline.crossing or is_corrected(outline)
        return outline.traceable and not fixed

    @property
    def size(self) -> tuple[int, int] | None:
        """Which size is on show, from 1, and of how many. None until they are worked out."""
        outline = self.preview.outline if self._start else self._workspace.outline
        sizes = self._sizes
        return (sizes.index(outline) + 1, len(sizes)) if outline in sizes else None

    def under(self, point: Point) -> int | None:
        """The id of the smallest structure that holds a point."""
        return under(self._workspace.study, self._workspace.frame, point)

    def other_under(self, point: Point) -> int | None:
        """The structure that a click would select: any but the selected one, or one round it."""
        workspace, outline, id = self._workspace, self._workspace.outline, self.under(point)
        other = workspace.study.outline(id, workspace.frame)
        if other is None or outline is None or other is outline:
            return None
        return (
            None
            if holds(other, outline.contour.mean(axis=0)) and other.area() > outline.area()
            else id
        )

    def hover(self, point: Point, include: bool = True, extend: bool = False) -> None:
        if self._keeps_size(point) and include:
            return
        self._start, self._stepped = None, False
        outline = self._workspace.outline
        no_change = bool(outline and holds(outline, point)) == include
        selects = include and not extend and self.other_under(point)
        if self.wants_landmarks:
            if len(self.landmarks) == 2:
                self.preview.of_edit(_ventricle([*self.landmarks, point]))
        elif no_change or selects or self._misses_ventricle(Click(point)):
            self.preview.clear()
        else:
            counting = self.editor.exam.grouping == "by role"
            starts = not (extend or self.under(point)) if counting else outline is None
            self._start = point if starts and include else None
            self.preview.of_edit(Click(point, include), extend=extend)

    def click(self, point: Point, include: bool = True, extend: bool = False) -> None:
        editor = self.editor
        chosen = self.preview.view if include and self._keeps_size(point) else None
        self.rest()
        if self.wants_landmarks:
            self._place(point, include)
        elif chosen:
            id = (
                chosen.annotation.id
                if self._workspace.study.annotation(chosen.annotation.id)
                else None
            )
            action = partial(Tracer.place, shape=chosen.outline, id=id)
            editor.submit("Outline", action, None, Sketch(curves=chosen.outline.curves))
        elif include and not extend and (other := self.other_under(point)):
            self._workspace.select(other)
        elif self._misses_ventricle(Click(point)):
            self._workspace.say("To outline another view on this image, press New first.")
        else:
            text = "Add to outline" if extend else "Outline" if include else "Remove from outline"
            editor.apply(text, Click(point, include), Sketch([point]), extend=extend)

    def drag(self, start: Point, end: Point, extend: bool = False) -> None:
        self._start, self._stepped = None, False
        self.line = Drag(start, end)
        if self._misses_ventricle(self.line):
            self.preview.clear()
        else:
            firm = extend or not _heads_across(self._workspace.outline, self.line)
            self.preview.of_edit(self.line, extend=extend, firm=firm)

    def end_drag(self, start: Point, end: Point, extend: bool = False) -> None:
        text, sketch = "Add to outline" if extend else "Outline", self.preview.sketch
        self.cancel()
        if self._misses_ventricle(line := Drag(start, end)):
            self._workspace.say("Drag right across the ventricle, from wall to wall.")
        else:
            self.editor.apply(text, line, sketch, extend=extend)

    def resize(self, step: int, wrap: bool = False) -> None:
        """Go to the next larger (1) or smaller (-1) size of the preview, or else of the outline."""
        if not self.can_resize or self.line:
            return
        if self._start is None:
            text = "Larger outline" if step > 0 else "Smaller outline"
            self.editor.submit(text, partial(self._resize_outline, step, wrap), PIECES)
            return
        shown = self.preview.outline if self._stepped else None
        self._sizes, self._stepped = self._sizes if self._stepped else [], True
        self.preview.show(partial(self._resize_preview, self._start, shown, step, wrap), PIECES)

    def rest(self) -> None:
        """Show no preview until the pointer next moves."""
        self._start, self._stepped = None, False
        self.preview.clear()

    def cancel(self) -> None:
        self.landmarks, self.line = [], None
        self.rest()

    def _misses_ventricle(self, gesture: Click | Drag) -> bool:
        """Only landmarks start a ventricle, so any other gesture must be about the one there is."""
        if self.role.gesture != "landmarks" or (outline := self._workspace.outline) is None:
            return False
        if isinstance(gesture, Click):
            return not is_beside(outline, gesture.point, math.sqrt(outline.area()) / 4)
        return isinstance(drag_on(outline, *gesture.points), Drag)

    def _keeps_size(self, point: Point) -> bool:
        """A size that was stepped to stays while the pointer is in the smallest of them."""
        return self._stepped and (not self._sizes or holds(self._sizes[0], point))

    def _place(self, point: Point, include: bool) -> None:
        self.landmarks = [*self.landmarks, point] if include else self.landmarks[:-1]
        if len(points := self.landmarks) == 3:
            self.landmarks = []
            self.editor.apply("Outline", _ventricle(points), Sketch(points))

    # The rest runs on a worker thread.

    def _resize_outline(self, step: int, wrap: bool, tracer: Tracer) -> Outcome:
        outline, id = tracer.outline, tracer.selected
        return tracer.place(outline and self._next_size(tracer, outline, id, step, wrap), id)

    def _resize_preview(
        self, start: Point, shown: Outline | None, step: int, wrap: bool, tracer: Tracer
    ) -> Outcome:
        study, id = tracer.apply(Click(start))
        if outline := shown or study.outline(id, tracer.frame):
            try:
                outline = self._next_size(tracer, outline, id, step, wrap)
            except CamguiError as error:
                self._workspace.jobs.post(partial(self._workspace.say, error))
        return tracer.place(outline, id)

    def _next_size(
        self, tracer: Tracer, outline: Outline, id: int | None, step: int, wrap: bool
    ) -> Outline:
        sizes = self._sizes = self._sizes if outline in self._sizes else tracer.sizes(outline, id)
        index = sizes.index(outline) + step
        if len(sizes) == 1 or not (wrap or 0 <= index < len(sizes)):
            which = "other" if wrap else "larger" if step > 0 else "smaller"
            raise CamguiError(f"There is no {which} outline here. Drag across what you mean.")
        return sizes[index % len(sizes)]


def _heads_across(outline: Outline | None, line: Drag) -> bool:
    """Whether a drag is not yet a second one, but will be if it goes on as it has begun."""
    length = math.dist(*line.points)
    if not (outline and length) or not isinstance(drag_on(outline, *line.points), Drag):
        return False
    (x, y), (far_x, far_y) = line.points
    times = math.sqrt(outline.area()) / length
    ahead = x + times * (far_x - x), y + times * (far_y - y)
    return times > 1 and not isinstance(drag_on(outline, line.start, ahead), Drag)


def _ventricle(points: list[Point]) -> Landmarks:
    """The hinges are the closest two, so the order of the clicks does not matter."""
    apex = min(range(3), key=lambda index: math.dist(points[index - 1], points[index - 2]))
    return Landmarks(points[apex], *points[:apex], *points[apex + 1 :])
