"""Changing an outline by hand: its handles, its border, moving it whole, and the lasso."""

from collections.abc import Callable

import numpy as np

from camgui.outline.editing import points
from camgui.outline.edits import Edit, Move, Oval, Point, Pull, Reshape, Stroke
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry
from camgui.outline.shapes.patch import fill
from camgui.workspace.contour.editor import Editor, Sketch
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.tracer import holds, is_beside
from camgui.workspace.events import Event

_FEWEST = 3
_NONE = np.empty((0, 2))


class Shaping:
    """`reach` is how near the pointer must be to take hold of something, in pixel widths."""

    def __init__(self, editor: Editor, preview: Preview) -> None:
        self.changed: Event[[]] = Event()
        self._editor, self._preview, self._workspace = editor, preview, editor.workspace
        self._found: tuple[Outline | None, np.ndarray] = None, _NONE
        self._grip: tuple[str, Callable[[Point], Edit]] | None = None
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

    def handle_at(self, point: Point, reach: float) -> int | None:
        gaps = self._gaps(self.handles(), point)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= reach else None

    def border_at(self, point: Point, reach: float) -> tuple[int, Point] | None:
        """A structure, the selected one first, and the place on its border."""
        outlines = self._workspace.study.outlines_on(self._workspace.frame)
        outlines.sort(key=lambda pair: pair[0].id != self._workspace.structure_id)
        for structure, outline in outlines:
            for curve in (it for it in outline.curves if is_beside(it, point, 2 * reach)):
                place = geometry.nearest_point(curve, point)
                if self._gaps(place[None], point)[0] <= reach:
                    return structure.id, (float(place[0]), float(place[1]))
        return None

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
        ellipse, held, offset = outline.ellipse, index, handles[index] - point

        def edit(to: Point) -> Edit:
            x, y = offset + to  # so that the handle does not jump to the pointer
            if ellipse:
                return Oval(*points.with_handle(ellipse, held, (x, y)))
            return Reshape((*handles[:held], (x, y), *handles[held + 1 :]))

        self._grip = "Move point", edit
        return True

    def grip_border(self, point: Point, reach: float) -> bool:
        if (border := self.border_at(point, reach)) is None:
            return False
        self._workspace.select(border[0])
        self._grip = "Drag border", lambda to: Pull(border[1], to)
        return True

    def grip_inside(self, point: Point) -> bool:
        outline = self._workspace.outline
        return outline is not None and holds(outline, point) and self._grip_whole(point)

    def drag(self, point: Point) -> None:
        if self._grip:
            self._edit = self._grip[1](point)
            self._preview.of_edit(self._edit, dragged=True)

    def release(self, point: Point) -> None:
        if grip := self._grip:
            sketch = self._preview.sketch
            self.cancel()
            self._editor.apply(grip[0], grip[1](point), sketch)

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
            self._editor.apply(
                "Remove point", Reshape(np.delete(handles, index, 0).tolist()), Sketch()
            )

    def paint(self, path: list[Point], radius: float, add: bool) -> None:
        self._editor.apply("Brush", Stroke(tuple(path), radius, add), Sketch())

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
            editor.apply("Add to outline" if add else "Remove from outline", lasso, Sketch())
        else:
            edit = Reshape(tuple(path)) if smooth else lasso
            editor.apply("Draw outline", edit, Sketch(), new=editor.has_outline)

    def _grip_whole(self, point: Point) -> bool:
        self._grip = "Move outline", lambda to: Move(to[0] - point[0], to[1] - point[1])
        return True

    def _gaps(self, places: np.ndarray, point: Point) -> np.ndarray:
        scan = self._workspace.scan
        return np.linalg.norm((places - point) * (1, scan.pixel_aspect if scan else 1), axis=1)

    def _take(self, found: tuple[Outline, np.ndarray]) -> None:
        if found[0] is self._found[0]:
            self._found = found
            self.changed.emit()
