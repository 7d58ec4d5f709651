"""The Click tool: a drag across a structure or a click in it, and then corrections."""

import math

import numpy as np

from camgui.outline.model import Outline, Point
from camgui.study.gestures import holds
from camgui.ui import theme
from camgui.ui.contour.drawing import draw_caliper
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.tools.base import Button, Kit, Modifier, SketchingTool, pans, shifted
from camgui.ui.contour.tools.caliper import CaliperTool
from camgui.ui.widgets import keys

_LANDMARKS = (
    "Click the apex of the left ventricle.",
    "Click one hinge of the mitral valve. Right-click takes a point back.",
    "Click the other hinge. Right-click takes a point back.",
)


class ClickTool(SketchingTool):
    signed = True

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._border: tuple[int, Point] | None = None  # a structure, and a place on its border
        self._start: Point | None = None  # of the drag under way
        self._extend = False
        self._caliper: CaliperTool | None = None  # while the end of a caliper is dragged

    @property
    def hidden(self) -> int | None:
        return self._caliper.hidden if self._caliper else None

    @property
    def _has_handles(self) -> bool:
        outline = self.workspace.outline
        return bool(outline and (outline.ellipse or outline.landmarks))

    def hint(self) -> str:
        outlining, structure, outline = (
            self.outlining,
            self.workspace.structure,
            self.workspace.outline,
        )
        if outlining.line:
            return "Let go on the far edge. Esc cancels."
        if outlining.wants_landmarks:
            return _LANDMARKS[len(outlining.landmarks)]
        sizes = " T tries another size." if outlining.can_resize and self.pointer else ""
        rest = f"{sizes} {keys('Ctrl')}+drag pans."
        if self._border and self._border[0] != self.workspace.structure_id:
            return "Click to select this outline."
        if not (structure and outline):
            if outlining.role.gesture == "caliper":
                return f"Drag from one end to the other.{rest}"
            name = structure.name if structure else "a structure"
            return f"Drag across {name} from edge to edge, or click inside it.{rest}"
        if not self.adds():
            return f"Click to remove from {structure.name}, Shift+click to add.{rest}"
        if self.pointer and self.shaping.end_at(self.pointer, self.reach) is not None:
            return "Drag this end to trace the outline again."
        if self._has_handles:
            return f"Drag a handle to reshape {structure.name}, or drag across its width.{rest}"
        if self._border:
            return "Drag to move the border, or right across to give the width."
        width = "Drag across the first line for the width. " if len(outline.ends) == 2 else ""
        add = (
            "Shift+click adds"
            if self.editor.exam.grouping == "by role"
            else "Click beside it to add"
        )
        return f"{width}{add}, right-click removes.{rest}"

    def sketch(self, pen: Pen) -> None:
        outlining, outline, colour = self.outlining, self.workspace.outline, self.editor.colour()
        if self._caliper:
            self._caliper.sketch(pen)
            return
        if line := outlining.line:
            shown = outlining.preview.outline
            if shown and shown.crossing and shown.across:
                draw_caliper(pen, *shown.across, colour)
            draw_caliper(pen, line.start, line.end, theme.TEXT)
            return
        for point in outlining.landmarks:
            pen.dot(point, colour)
        if self._has_handles:
            self.draw_handles(pen)
        elif outline and self.pointer and not self.shaping.gripping:
            for point in outline.include:
                pen.dot(point, colour, "+")
            for point in outline.exclude:
                pen.dot(point, theme.TEXT, "-")
        near = self.shaping.end_at(self.pointer, self.reach) if self.pointer else None
        for index, end in enumerate(self.shaping.ends()):
            pen.cross(end, "white" if index == near else colour)
        structure = self.workspace.study.structure(self._border[0]) if self._border else None
        if structure and self._border and near is None and not self._has_handles:
            pen.dot(self._border[1], structure.colour)

    def hover(self, point: Point | None) -> None:
        super().hover(point)
        self._border = self._border_at(point) if point else None
        if point is None or self._border:
            self.outlining.rest()
        else:
            self.outlining.hover(point, self.adds(), shifted())

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        border = self._border_at(point)
        if border and border[0] != self.workspace.structure_id:
            self.workspace.select(border[0])
        elif not self._has_handles or self.shaping.handle_at(point, self.reach) is None:
            self.outlining.click(point, self.adds(modifiers, button), shifted(modifiers))
        elif button == Button.RightButton:
            self.shaping.remove_handle(point, self.reach)

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        self._border, self._extend = None, shifted(modifiers)
        if pans(modifiers) or (self._extend and not self.editor.has_outline):
            return False
        self.outlining.rest()
        caliper = CaliperTool(self.kit)
        if caliper.grip_end(point):
            self._caliper = caliper
        elif (not self._extend and self._grip(point)) or (
            self.kit.canvas.is_on_image(point) and not self.outlining.wants_landmarks
        ):
            self._start = point
        return bool(self._caliper or self._start)

    def drag(self, point: Point) -> None:
        self.pointer, outline = point, self.workspace.outline
        if self._caliper:
            self._caliper.drag(point)
        elif self._start and self._is_line(self._start, point):
            self.shaping.suspend()
            self.outlining.drag(self._start, point, self._extend)
        else:
            # A pull inwards may yet turn out to be a line, so the outline stays in view meanwhile.
            undecided = bool(outline and outline.ends and holds(outline, point))
            self.outlining.line = None
            self.shaping.drag(point, firm=not undecided)

    def end_drag(self, point: Point) -> None:
        if self._caliper:
            self._caliper.end_drag(point)
        elif self._start and self._is_line(self._start, point):
            self.outlining.end_drag(self._start, point, self._extend)
        else:
            self.shaping.release(point)
        self.cancel_drag()

    def cancel_drag(self) -> None:
        self._start = self._border = self._caliper = None
        self.outlining.cancel()
        self.shaping.cancel()

    def _grip(self, point: Point) -> bool:
        shaping, reach = self.shaping, self.reach
        if shaping.grip_end(point, reach):
            return True
        if self._has_handles:
            return shaping.grip_handle(point, reach)
        return bool(self._border_at(point)) and shaping.grip_border(point, reach)

    def _is_line(self, start: Point, end: Point) -> bool:
        """Lines begin on edges too: a drag from a grip is one if it goes too far to correct."""
        if not (self.shaping.gripping and (outline := self.workspace.outline)):
            return True
        left, top, right, bottom = outline.bounds
        if math.dist(start, end) < min(right - left, bottom - top) / 2:
            return False
        return self.editor.exam.grouping == "by role" or _passes_middle(outline, start, end)

    def _border_at(self, point: Point) -> tuple[int, Point] | None:
        """None where a new outline is awaited, since its drag may start on a neighbour's edge."""
        if self.editor.exam.grouping == "by role" or not self.workspace.outline:
            return None
        return self.shaping.border_at(point, self.reach)


def _passes_middle(outline: Outline, start: Point, end: Point) -> bool:
    """Whether a drag has gone past the middle of an outline, in its own direction."""
    middle, way = np.reshape(outline.bounds, (2, 2)).mean(axis=0), np.subtract(end, start)
    return bool(0 < (middle - start) @ way < way @ way and holds(outline, tuple(way / 4 + start)))
