"""Changing an outline by hand: by its handles, ends or border, or with a brush or a lasso."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from camgui.outline.editing import points
from camgui.outline.edits import Edit, Move, MoveEnd, Oval, Point, Pull, Reshape, Stroke
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry
from camgui.outline.shapes.patch import fill
from camgui.study.gestures import holds
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.tracer import is_beside
from camgui.workspace.events import Event

_FEWEST = 3
_NONE = np.empty((0, 2))


class Grip(NamedTuple):
    """What the pointer has taken hold of. `edit` is given the place that it has been moved to."""

    text: str
    edit: Callable[[Point], Edit]
    offset: Point = (0, 0)  # from the pointer, so that a handle does not jump to it

    def moved(self, pointer: Point) -> Edit:
        return self.edit((pointer[0] + self.offset[0], pointer[1] + self.offset[1]))


class Shaping:
    """`reach` is how near the pointer must be to take hold of something, in pixel widths."""

    def __init__(self, editor: Editor, preview: Preview) -> None:
        self.changed: Event[[]] = Event()
        self._editor, self._preview, self._workspace = editor, preview, editor.workspace
        self._found: tuple[Outline | None, np.ndarray] = None, _NONE
        self._grip: Grip | None = None
        self._edit: Edit | None = None

    @property
    def gripping(self) -> bool:
        return self._grip is not None

    def handles(self) -> np.ndarray:
        """The selected outline's, as the drag has them. A curve's take a moment to find."""
        outline, edit = self._workspace.outline, self._edit
        if isinstance(edit, Oval):
            return points.ellipse_handles(edit.ellipse)
        if isinstance(edit, Reshape):
            return np.array(edit.points)
        if outline is None or edit or self._workspace.pending:
            return _NONE
        if outline.ellipse:
            return points.ellipse_handles(outline.ellipse)
        if self._found[0] is not outline:
            self._found = outline, _NONE
            self._workspace.jobs.latest(
                "handles", lambda: (outline, points.handles(outline)), self._take, scope="scan"
            )
        return self._found[1]

    def ends(self) -> np.ndarray:
        """Of the selected outline's drags, as the pointer has them. An ellipse shows none."""
        outline, edit = self._workspace.outline, self._edit
        if outline is None or outline.ellipse or self._workspace.pending:
            return _NONE
        if isinstance(edit, MoveEnd):
            return np.array([edit.end if end == edit.start else end for end in outline.ends])
        return _NONE if edit else np.array(outline.ends).reshape(-1, 2)

    def handle_at(self, point: Point, reach: float) -> int | None:
        return self._nearest(self.handles(), point, reach)

    def end_at(self, point: Point, reach: float) -> int | None:
        return self._nearest(self.ends(), point, reach)

    def border_at(self, point: Point, reach: float) -> tuple[int, Point] | None:
        """A structure, the selected one first, and the place on its border."""
        everything = self._workspace.study.outlines_on(self._workspace.frame)
        outlines = [pair for pair in everything if is_beside(pair[1], point, 2 * reach)]
        outlines.sort(key=lambda pair: pair[0].id != self._workspace.structure_id)
        for structure, outline in outlines:
            for curve in outline.curves:
                place = geometry.nearest_point(curve, point)
                if self._gaps(place[None], point)[0] <= reach:
                    return structure.id, (float(place[0]), float(place[1]))
        return None

    def grip_end(self, point: Point, reach: float) -> bool:
        """Take hold of an end of a drag. Moving it traces the outline again."""
        if (index := self.end_at(point, reach)) is None:
            return False
        x, y = self.ends()[index].tolist()
        self._grip = Grip("Move end", partial(MoveEnd, (x, y)), (x - point[0], y - point[1]))
        return True

    def grip_handle(self, point: Point, reach: float) -> bool:
        """Take hold of a handle. Between two, a curve gains one, and an ellipse moves whole."""
        outline, handles = self._workspace.outline, self.handles()
        index, border = self.handle_at(point, reach), self.border_at(point, reach)
        on_border = border is not None and border[0] == self._workspace.structure_id
        if outline is None or not len(handles) or (index is None and not on_border):
            return False
        if index is None:
            curve = points.curve_through(outline, handles)
            index = geometry.nearest_index(curve, point) * len(handles) // len(curve) + 1
            if outline.ellipse or (outline.landmarks and index == len(handles)):
                return self._grip_whole(point)
            handles = np.insert(handles, index, point, axis=0)
        x, y = handles[index] - point
        self._grip = Grip("Move point", partial(_with_handle, outline, handles, index), (x, y))
        return True

    def grip_border(self, point: Point, reach: float) -> bool:
        if (border := self.border_at(point, reach)) is None:
            return False
        self._workspace.select(border[0])
        self._grip = Grip("Drag border", partial(Pull, border[1]))
        return True

    def grip_inside(self, point: Point) -> bool:
        outline = self._workspace.outline
        return outline is not None and holds(outline, point) and self._grip_whole(point)

    def drag(self, point: Point, firm: bool = True) -> None:
        if self._grip:
            self._edit = self._grip.moved(point)
            self._preview.of_edit(self._edit, firm=firm)

    def suspend(self) -> None:
        """Keep the grip, but show the outline as it was: the pointer is doing something else."""
        self._edit = None

    def release(self, point: Point) -> None:
        if grip := self._grip:
            sketch = self._preview.sketch
            self.cancel()
            self._editor.apply(grip.text, grip.moved(point), sketch)

    def cancel(self) -> None:
        self._grip = self._edit = None
        self._preview.clear()

    def remove_handle(self, point: Point, reach: float) -> None:
        outline, handles = self._workspace.outline, self.handles()
        if outline is None or (index := self.handle_at(point, reach)) is None:
            return
        hinge = outline.landmarks and index in (0, len(handles) - 1)
        if outline.ellipse or hinge or len(handles) <= _FEWEST:
            self._workspace.say("The outline cannot do without this point.")
        else:
            self._editor.apply("Remove point", Reshape(np.delete(handles, index, 0).tolist()))

    def paint(self, path: list[Point], radius: float, add: bool) -> None:
        self._editor.apply("Brush", Stroke(tuple(path), radius, add))

    def enclose(self, path: list[Point], add: bool, *, smooth: bool, extend: bool = False) -> None:
        """A lasso, or with `smooth` a curve through a few points.

        It adds to the selected outline if it touches it, or with `extend`; else it is a new one.
        """
        if len(path) < _FEWEST:
            return
        curve = geometry.spline(np.array(path)) if smooth else np.array(path)
        editor, old = self._editor, self._workspace.outline
        touches = old is not None and fill(curve, old.shape).within(old.patch).area > 0
        lasso = Stroke(curve.tolist(), 0, add)
        if not add or touches or (extend and old):
            editor.apply("Add to outline" if add else "Remove from outline", lasso)
        else:
            edit = Reshape(tuple(path)) if smooth else lasso
            editor.apply("Draw outline", edit, new=editor.has_outline)

    def _grip_whole(self, point: Point) -> bool:
        self._grip = Grip("Move outline", lambda by: Move(*by), (-point[0], -point[1]))
        return True

    def _nearest(self, places: np.ndarray, point: Point, reach: float) -> int | None:
        gaps = self._gaps(places, point)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= reach else None

    def _gaps(self, places: np.ndarray, point: Point) -> np.ndarray:
        scan = self._workspace.scan
        return np.linalg.norm((places - point) * (1, scan.pixel_aspect if scan else 1), axis=1)

    def _take(self, found: tuple[Outline, np.ndarray]) -> None:
        if found[0] is self._found[0]:
            self._found = found
            self.changed.emit()


def _with_handle(outline: Outline, handles: np.ndarray, index: int, place: Point) -> Edit:
    if outline.ellipse:
        return Oval(*points.with_handle(outline.ellipse, index, place))
    return Reshape((*handles[:index], place, *handles[index + 1 :]))
