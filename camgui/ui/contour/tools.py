"""The pointer tools that make and correct outlines."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from camgui.errors import CamguiError
from camgui.outline.edits import Click
from camgui.outline.model import Outline, Point, pixel_at
from camgui.outline.shapes import geometry
from camgui.ui import theme
from camgui.ui.canvas.tool import Tool
from camgui.ui.contour.marks import Pen

if TYPE_CHECKING:
    from camgui.ui.contour.toolbox import Toolbox

GRAB = 7  # screen pixels within which a border or a handle can be taken hold of
Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier


class SketchingTool(Tool):
    """A tool that draws what it is about to do. The mode redraws after each event."""

    def __init__(self, box: "Toolbox") -> None:
        self.box, self.editor, self.workspace = box, box.editor, box.editor.workspace
        self.pointer: Point | None = None
        self.hidden: int | None = None  # an item that the sketch stands in for

    def hint(self) -> str:
        raise NotImplementedError

    def sketch(self, pen: Pen) -> None:
        raise NotImplementedError

    def hover(self, point: Point | None) -> None:
        self.pointer = point

    def finish(self) -> bool:
        """Complete what is half done. False if nothing is."""
        return False

    def is_near(self, point: Point, other: Point | np.ndarray) -> bool:
        canvas = self.box.canvas
        gap = canvas.to_screen(point) - canvas.to_screen((other[0], other[1]))
        return gap.x() ** 2 + gap.y() ** 2 <= GRAB**2

    def adds(self, modifiers: Modifier | None = None, button: Button = Button.LeftButton) -> bool:
        held = QGuiApplication.keyboardModifiers() if modifiers is None else modifiers
        if button == Button.RightButton or held & (Modifier.ControlModifier | Modifier.AltModifier):
            return False
        return self.box.adding.isChecked() or bool(held & Modifier.ShiftModifier)


class ClickTool(SketchingTool):
    """Previews the outline that a click would give, and drags borders."""

    def __init__(self, box: "Toolbox") -> None:
        super().__init__(box)
        self.preview: Outline | None = None
        self._handle: tuple[int, Point] | None = None  # a structure, and a point on its border
        self._pull: tuple[Outline, Point, Point] | None = None

    def hint(self) -> str:
        structure = self.editor.workspace.structure
        if self._handle:
            other = self.editor.workspace.structure_id not in (None, self._handle[0])
            return "Drag to move the border." + (" Click to select this outline." if other else "")
        if not (structure and self.editor.workspace.outline):
            name = structure.name if structure else "a structure"
            return f"Click in the middle of {name} to outline it."
        if self.adds():
            what = f"Click to add to {structure.name}, right-click to remove"
        else:
            what = f"Click to remove from {structure.name}, Shift+click to add"
        return f"{what}, or drag its border. N starts a new outline."

    def sketch(self, pen: Pen) -> None:
        if self._pull:
            outline, start, end = self._pull
            pen.curve(geometry.dragged(outline.contour, start, end), self.editor.colour, 2)
            pen.dot(end, self.editor.colour)
        elif self._handle and (structure := self.workspace.study.structure(self._handle[0])):
            pen.dot(self._handle[1], structure.colour)
        elif self.preview:
            pen.curve(self.preview.contour, theme.TEXT, 1.5, dashed=True)

    def hover(self, point: Point | None) -> None:
        super().hover(point)
        self._handle = self._border_at(point) if point else None
        outline, add = self.workspace.outline, self.adds()
        held = bool(point and outline and outline.patch.holds(pixel_at(point)))
        if point is None or self._handle or held == add or self.workspace.jigsaw is None:
            self.forget_preview()
            return
        revise = self.editor.revision(Click(point, add))

        def preview() -> Outline | None:
            try:
                return revise(outline)
            except CamguiError:
                return None  # the click itself would say why

        self.workspace.jobs.latest("hover", preview, self._show, needs="outline", keep_up=True)

    def forget_preview(self) -> None:
        self.preview = None
        self.workspace.jobs.cancel("hover")

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        self.forget_preview()
        handle = self._border_at(point)
        if (
            handle
            and handle[0] != self.editor.workspace.structure_id
            and self.editor.workspace.structure_id
        ):
            self.editor.workspace.select(handle[0])
        else:
            self.editor.click(point, self.adds(modifiers, button))

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        if handle := self._border_at(point):
            self.editor.workspace.select(handle[0])
            assert self.editor.workspace.outline is not None
            self.forget_preview()
            self._pull, self.hidden = (self.editor.workspace.outline, handle[1], point), handle[0]
        return handle is not None

    def drag(self, point: Point) -> None:
        if self._pull:
            self._pull = (*self._pull[:2], point)

    def end_drag(self, point: Point) -> None:
        if self._pull:
            self.editor.drag(self._pull[1], point)
        self.cancel_drag()

    def cancel_drag(self) -> None:
        self._pull = self._handle = self.hidden = None

    def _show(self, preview: Outline | None) -> None:
        self.preview = preview
        self.box.changed.emit()

    def _border_at(self, point: Point) -> tuple[int, Point] | None:
        outlines = self.workspace.study.outlines_on(self.workspace.frame)
        outlines.sort(key=lambda pair: pair[0].id != self.editor.workspace.structure_id)
        for structure, outline in outlines:
            x, y = geometry.nearest_point(outline.contour, point)
            if self.is_near(point, (x, y)):
                return structure.id, (float(x), float(y))
        return None


class BrushTool(SketchingTool):
    def __init__(self, box: "Toolbox") -> None:
        super().__init__(box)
        self._path: list[Point] = []
        self._add = True

    @property
    def radius(self) -> float:
        """The brush keeps its size on screen, so zooming in makes it finer."""
        return self.box.brush_size.value() / self.box.canvas.scale_on_screen

    def hint(self) -> str:
        name = (
            self.editor.workspace.structure.name
            if self.editor.workspace.structure
            else "a new outline"
        )
        verb, other = ("add to", "Ctrl erases") if self.adds() else ("erase from", "Shift adds")
        return f"Paint to {verb} {name}. {other}. [ and ] size the brush. The middle button pans."

    def sketch(self, pen: Pen) -> None:
        colour = self.editor.colour if (self._add if self._path else self.adds()) else theme.TEXT
        if self._path:
            pen.smear(self._path, self.radius, colour)
        if self.pointer:
            ring = geometry.Ellipse(*self.pointer, 2 * self.radius, 2 * self.radius, 0)
            pen.curve(ring.curve(), colour, 1)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        self.editor.paint([point], self.radius, self.adds(modifiers, button))

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        self._path, self._add = [point], self.adds(modifiers)
        return True

    def drag(self, point: Point) -> None:
        self.pointer = point
        self._path.append(point)

    def end_drag(self, point: Point) -> None:
        if self._path:
            self.editor.paint([*self._path, point], self.radius, self._add)
        self.cancel_drag()

    def cancel_drag(self) -> None:
        self._path = []


class DrawTool(SketchingTool):
    """An outline from scratch: a spline through clicked points, or a freehand drag."""

    def __init__(self, box: "Toolbox") -> None:
        super().__init__(box)
        self._points: list[Point] = []
        self._freehand = False

    def hint(self) -> str:
        if self._points and not self._freehand:
            return "Click the first point or press Enter to finish. Right-click takes a point back."
        over = self.editor.workspace.structure if self.editor.workspace.outline else None
        replaces = f" Drawing over {over.name} replaces it." if over else ""
        return f"Click points round the structure, or drag round it.{replaces}"

    def sketch(self, pen: Pen) -> None:
        colour, points = self.editor.colour, self._points
        if self._freehand:
            pen.curve(points, colour, closed=False)
            pen.curve([points[-1], points[0]], colour, 1, closed=False, dashed=True)
        elif points:
            ahead = [self.pointer] if self.pointer and not self._closes(self.pointer) else []
            pen.curve(geometry.spline(np.array(points + ahead)), colour, 1.3)
            for point in points:
                pen.dot(point, colour)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        if button == Button.RightButton:
            self._points = self._points[:-1]
        elif not self._closes(point):
            self._points.append(point)
        elif len(self._points) > 2:
            self.finish()

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        if self._points:
            return False  # so that the view can be moved between points
        self._points, self._freehand = [point], True
        return True

    def drag(self, point: Point) -> None:
        if self._freehand:
            self._points.append(point)

    def end_drag(self, point: Point) -> None:
        self.finish()

    def finish(self) -> bool:
        points, freehand = np.array(self._points), self._freehand
        self.cancel_drag()
        if len(points):
            self.editor.draw(points if freehand else geometry.spline(points))
        return len(points) > 0

    def cancel_drag(self) -> None:
        self._points, self._freehand = [], False

    def _closes(self, point: Point) -> bool:
        return any(self.is_near(point, end) for end in self._points[:1] + self._points[-1:])
