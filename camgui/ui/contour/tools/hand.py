"""The tools that use no method: Points, Brush and Draw."""

import numpy as np

from camgui.outline.edits import Reshape
from camgui.outline.model import Point
from camgui.outline.shapes import geometry
from camgui.ui import theme
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.tools.base import Button, Kit, Modifier, SketchingTool, pans, shifted
from camgui.ui.widgets import keys


class PointsTool(SketchingTool):
    """Any outline as a few points on a smooth curve."""

    def hint(self) -> str:
        if (outline := self.workspace.outline) is None:
            return "Click an outline to edit it by its points."
        if outline.ellipse:
            return "Drag a handle to reshape the ellipse, or drag inside to move it."
        return (
            "Drag a point, or the curve to add one. Right-click a point to remove it. "
            "Drag inside to move the whole outline."
        )

    def sketch(self, pen: Pen) -> None:
        self.draw_handles(pen)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        if button == Button.RightButton:
            self.shaping.remove_handle(point, self.reach)
        elif self.shaping.handle_at(point, self.reach) is None:
            border, under = self.shaping.border_at(point, self.reach), self.outlining.under(point)
            if id := border[0] if border else under:
                self.workspace.select(id)

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        shaping = self.shaping
        return not (pans(modifiers) or shifted(modifiers)) and (
            shaping.grip_handle(point, self.reach) or shaping.grip_inside(point)
        )

    def drag(self, point: Point) -> None:
        self.pointer = point
        self.shaping.drag(point)

    def end_drag(self, point: Point) -> None:
        self.shaping.release(point)

    def cancel_drag(self) -> None:
        self.shaping.cancel()


class BrushTool(SketchingTool):
    signed = True

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._path: list[Point] = []
        self._add = True

    @property
    def radius(self) -> float:
        """The brush keeps its size on screen, so zooming in makes it finer."""
        return self.kit.brush_size() / self.kit.canvas.scale_on_screen

    def hint(self) -> str:
        name = structure.name if (structure := self.workspace.structure) else "a new outline"
        verb, other = (
            ("add to", f"{keys('Ctrl')} erases") if self.adds() else ("erase from", "Shift adds")
        )
        return f"Paint to {verb} {name}. {other}. [ and ] size the brush. The middle button pans."

    def sketch(self, pen: Pen) -> None:
        colour = self.editor.colour() if (self._add if self._path else self.adds()) else theme.TEXT
        if self._path:
            pen.smear(self._path, self.radius, colour)
        if self.pointer:
            ring = geometry.Ellipse(*self.pointer, 2 * self.radius, 2 * self.radius, 0)
            pen.curve(ring.curve(), colour, 1)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        self.shaping.paint([point], self.radius, self.adds(modifiers, button))

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        self._path, self._add = [point], self.adds(modifiers)
        return True

    def drag(self, point: Point) -> None:
        self.pointer = point
        self._path.append(point)

    def end_drag(self, point: Point) -> None:
        if self._path:
            self.shaping.paint([*self._path, point], self.radius, self._add)
        self.cancel_drag()

    def cancel_drag(self) -> None:
        self._path = []


class DrawTool(SketchingTool):
    """A lasso, or a smooth curve through clicked points, which can then be dragged."""

    signed = True

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._points: list[Point] = []
        self._freehand = False
        self._held = Modifier.NoModifier  # as the drawing began

    @property
    def _has_handles(self) -> bool:
        outline = None if self._points else self.workspace.outline
        return bool(outline and outline.edits and isinstance(outline.edits[-1], Reshape))

    def hint(self) -> str:
        if self._points and not self._freehand:
            return "Click the first point or press Enter to finish. Right-click takes a point back."
        if not (self.workspace.outline and (structure := self.workspace.structure)):
            return "Drag round the structure, or click points round it. The middle button pans."
        if self.adds():
            cut = f"{keys('Ctrl')} cuts."
            return f"Draw over {structure.name} to add, or elsewhere for a new outline. {cut}"
        return f"Draw round what to cut from {structure.name}. Shift adds."

    def sketch(self, pen: Pen) -> None:
        colour, points = self.editor.colour() if self.adds(self._held) else theme.TEXT, self._points
        if self._freehand:
            pen.curve(points, colour, closed=False)
            pen.line(points[-1], points[0], colour)
        elif points:
            ahead = [self.pointer] if self.pointer and not self._closes(self.pointer) else []
            pen.curve(geometry.spline(np.array(points + ahead)), colour, 1.3)
            for point in points:
                pen.dot(point, colour)
        elif self._has_handles:
            self.draw_handles(pen)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        if button == Button.RightButton:
            self._points = self._points[:-1]
        elif not self._closes(point):
            self._held = self._held if self._points else modifiers
            self._points.append(point)
        elif len(self._points) > 2:
            self.finish()

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        if self._points:
            return False  # so that the view can be moved between points
        if self._has_handles and self.shaping.handle_at(point, self.reach) is not None:
            return self.shaping.grip_handle(point, self.reach)
        self._points, self._freehand, self._held = [point], True, modifiers
        return True

    def drag(self, point: Point) -> None:
        self.pointer = point
        self.shaping.drag(point)
        if self._freehand:
            self._points.append(point)

    def end_drag(self, point: Point) -> None:
        self.shaping.release(point)
        self.finish()

    def finish(self) -> bool:
        points, smooth, held = self._points, not self._freehand, self._held
        self.cancel_drag()
        self.shaping.enclose(points, self.adds(held), smooth=smooth, extend=shifted(held))
        return bool(points)

    def cancel_drag(self) -> None:
        self._points, self._freehand = [], False
        self.shaping.cancel()

    def _closes(self, point: Point) -> bool:
        return any(self.is_near(point, end) for end in self._points[:1] + self._points[-1:])
