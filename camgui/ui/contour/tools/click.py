"""The Click tool: a drag across a structure or a click in it, and then corrections."""

from camgui.outline.model import Point
from camgui.ui import theme
from camgui.ui.contour.drawing import draw_caliper
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.tools.base import Button, Kit, Modifier, SketchingTool, shifted

_PAN = "Shift+drag pans."
_LANDMARKS = (
    f"Click the apex of the left ventricle. {_PAN}",
    "Click one hinge of the mitral valve. Right-click takes a point back.",
    "Click the other hinge. Right-click takes a point back.",
)


class ClickTool(SketchingTool):
    signed = True

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._border: tuple[int, Point] | None = None  # a structure, and a place on its border
        self._start: Point | None = None

    @property
    def _has_handles(self) -> bool:
        outline = self.workspace.outline
        return bool(outline and (outline.ellipse or outline.landmarks))

    def hint(self) -> str:
        outlining, structure = self.outlining, self.workspace.structure
        sizes = " T tries another size." if outlining.can_resize else ""
        if outlining.wants_landmarks:
            return _LANDMARKS[len(outlining.landmarks)]
        if self._start:
            return "Let go on the far edge. Esc cancels."
        if self._border and self._border[0] != self.workspace.structure_id:
            return "Click to select this outline."
        if not (structure and self.workspace.outline):
            name = structure.name if structure else "a structure"
            sizes = sizes if self.pointer else ""
            return f"Drag across {name} from edge to edge, or click inside it.{sizes} {_PAN}"
        if self._has_handles:
            return f"Drag a handle to reshape {structure.name}.{sizes} {_PAN}"
        if self._border:
            return "Drag to move the border."
        if self.editor.exam.one_each:
            what = f"Shift+click adds to {structure.name}, right-click removes."
            return f"Drag across the next one. {what}{sizes} {_PAN}"
        what = f"Click to add to {structure.name}, right-click to remove."
        if not self.adds():
            what = f"Click to remove from {structure.name}, Shift+click to add."
        return f"{what}{sizes} Drag across another, or press N. {_PAN}"

    def sketch(self, pen: Pen) -> None:
        outlining, outline = self.outlining, self.workspace.outline
        if line := outlining.line:
            draw_caliper(pen, line.start, line.end, theme.TEXT)
            return
        for point in outlining.landmarks:
            pen.dot(point, self.editor.colour())
        if self._has_handles:
            self.draw_handles(pen)
        elif outline and self.pointer and not self.shaping.gripping:
            for point in outline.include:
                pen.dot(point, self.editor.colour(), "+")
            for point in outline.exclude:
                pen.dot(point, theme.TEXT, "-")
        structure = self.workspace.study.structure(self._border[0]) if self._border else None
        if structure and self._border and not self._has_handles:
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
        shaping, self._border = self.shaping, None
        if shifted(modifiers):
            return False
        self.outlining.rest()
        if self._has_handles:
            if shaping.grip_handle(point, self.reach):
                return True
        elif self._border_at(point):
            return shaping.grip_border(point, self.reach)
        if self.editor.exam.gesture == "landmarks" or not self.kit.canvas.is_on_image(point):
            return False
        self._start = point
        return True

    def drag(self, point: Point) -> None:
        self.pointer = point
        if self._start:
            self.outlining.drag(self._start, point)
        else:
            self.shaping.drag(point)

    def end_drag(self, point: Point) -> None:
        self._start = None
        self.outlining.end_drag(point)
        self.shaping.release(point)

    def cancel_drag(self) -> None:
        self._start = self._border = None
        self.outlining.cancel()
        self.shaping.cancel()

    def _border_at(self, point: Point) -> tuple[int, Point] | None:
        """None where a new outline is awaited, since its drag may start on a neighbour's edge."""
        if self.editor.exam.one_each or not self.workspace.outline:
            return None
        return self.shaping.border_at(point, self.reach)
