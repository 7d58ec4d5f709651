"""What a click, a drag or three points mean in the chosen exam, and stepping through sizes."""

import math
from functools import partial

from camgui.errors import CamguiError
from camgui.outline.edits import Click, Drag, Landmarks, Point
from camgui.outline.model import Outline
from camgui.study.model import Structure
from camgui.workspace.contour.editor import Editor, Sketch
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.tracer import PIECES, Tracer, holds, is_corrected


class Outlining:
    """`extend` makes a click add to the selected outline in an exam where it would start one."""

    def __init__(self, editor: Editor, preview: Preview) -> None:
        self.editor, self.preview, self._workspace = editor, preview, editor.workspace
        self.landmarks: list[Point] = []  # those of a ventricle that are placed so far
        self.line: Drag | None = None  # the drag under way
        self._start: Point | None = None  # where a hover would start an outline
        self._stepped = False  # whether the preview is a size that the user stepped to
        self._sizes: list[Outline] = []

    @property
    def wants_landmarks(self) -> bool:
        return self.editor.exam.gesture == "landmarks" and not self.editor.has_outline

    @property
    def can_resize(self) -> bool:
        """Another size would throw corrections away, so it is offered only before them."""
        outline = self._workspace.outline
        if self._start or outline is None:
            return self._start is not None or self.editor.has_outline
        return outline.traceable and not (outline.landmarks or is_corrected(outline))

    @property
    def size(self) -> tuple[int, int] | None:
        """Which size is on show, from 1, and of how many. None until they are worked out."""
        outline, sizes = (
            self.preview.outline if self._start else self._workspace.outline,
            self._sizes,
        )
        return (sizes.index(outline) + 1, len(sizes)) if outline in sizes else None

    def under(self, point: Point) -> Structure | None:
        """The smallest structure that holds a point."""
        found = self._workspace.study.outlines_on(self._workspace.frame)
        holding = [pair for pair in found if holds(pair[1], point)]
        return min(holding, key=lambda pair: pair[1].area())[0] if holding else None

    def hover(self, point: Point, include: bool = True, extend: bool = False) -> None:
        if self._keeps_size(point) and include:
            return
        self._start, self._stepped = None, False
        outline = self._workspace.outline
        if self.wants_landmarks:
            if len(self.landmarks) == 2:
                self.preview.of_edit(_ventricle([*self.landmarks, point]))
        elif self._one_each(extend):
            if include and not self.under(point):
                self._start = point
                self.preview.of_edit(Click(point), new=True)
            else:
                self.preview.clear()
        elif bool(outline and holds(outline, point)) != include:
            self._start = None if outline else point
            self.preview.of_edit(Click(point, include))
        else:
            self.preview.clear()

    def click(self, point: Point, include: bool = True, extend: bool = False) -> None:
        editor, new = self.editor, False
        chosen = self.preview.outline if include and self._keeps_size(point) else None
        self.rest()
        if self.wants_landmarks:
            self._place(point, include)
            return
        if self._one_each(extend):
            if under := self.under(point):
                self._workspace.select(under.id)
            if bool(under) == include:
                return
            new = include
        if chosen:
            editor.revise("Outline", lambda *_: chosen, None, Sketch(curves=chosen.curves), new=new)
            return
        text = "Outline" if new or not editor.has_outline else "Add to outline"
        text = text if include else "Remove from outline"
        editor.apply(text, Click(point, include), Sketch([point]), new=new)

    def drag(self, start: Point, end: Point) -> None:
        self._start, self._stepped = None, False
        self.line = Drag(start, end)
        self.preview.of_edit(self.line, new=self._aim(self.line), dragged=True)

    def end_drag(self, end: Point) -> None:
        if self.line:
            line, sketch = Drag(self.line.start, end), self.preview.sketch
            self.cancel()
            self.editor.apply("Outline", line, sketch, new=self._aim(line))

    def resize(self, step: int, wrap: bool = False) -> None:
        """Go to the next larger (1) or smaller (-1) size of the preview, or else of the outline."""
        if not self.can_resize or self.line:
            return
        if (start := self._start) is None:
            text = "Larger outline" if step > 0 else "Smaller outline"
            self.editor.revise(
                text, lambda tracer, old: old and self._next(tracer, old, step, wrap), PIECES
            )
            return
        new = self.editor.exam.one_each
        tracer, shown = self.editor.tracer(new), self.preview.outline if self._stepped else None

        def make() -> Outline | None:
            if (outline := shown or tracer.applied(None, Click(start))) is None:
                return None
            try:
                return self._next(tracer, outline, step, wrap)
            except CamguiError as error:
                self._workspace.jobs.post(partial(self._workspace.say, error))
                return outline

        self._sizes, self._stepped = self._sizes if self._stepped else [], True
        self.preview.show(make, PIECES, new, False)

    def rest(self) -> None:
        """Show no preview until the pointer next moves."""
        self._start, self._stepped = None, False
        self.preview.clear()

    def cancel(self) -> None:
        self.landmarks, self.line = [], None
        self.rest()

    def _one_each(self, extend: bool) -> bool:
        return self.editor.exam.one_each and not extend

    def _keeps_size(self, point: Point) -> bool:
        """A size that was stepped to stays while the pointer is in the smallest of them."""
        return self._stepped and (not self._sizes or holds(self._sizes[0], point))

    def _aim(self, line: Drag) -> bool:
        """A drag across an outline makes it again, and selects it. True if it makes a new one."""
        workspace = self._workspace
        if not self.editor.exam.one_each:
            again = workspace.outline and holds(workspace.outline, line.anchor)
            return self.editor.has_outline and not again
        if (under := self.under(line.anchor)) and under.id != workspace.structure_id:
            workspace.select(under.id)
        return under is None

    def _place(self, point: Point, include: bool) -> None:
        self.landmarks = [*self.landmarks, point] if include else self.landmarks[:-1]
        if len(points := self.landmarks) == 3:
            self.landmarks = []
            self.editor.apply("Outline", _ventricle(points), Sketch(points))

    def _next(self, tracer: Tracer, outline: Outline, step: int, wrap: bool) -> Outline:
        """On a worker thread."""
        sizes = self._sizes = self._sizes if outline in self._sizes else tracer.sizes(outline)
        index = sizes.index(outline) + step
        if len(sizes) == 1 or not (wrap or 0 <= index < len(sizes)):
            which = "other" if wrap else "larger" if step > 0 else "smaller"
            raise CamguiError(f"There is no {which} outline here. Drag across what you mean.")
        return sizes[index % len(sizes)]


def _ventricle(points: list[Point]) -> Landmarks:
    """The hinges are the closest two, so the order of the clicks does not matter."""
    apex = min(range(3), key=lambda index: math.dist(points[index - 1], points[index - 2]))
    return Landmarks(points[apex], *points[:apex], *points[apex + 1 :])
