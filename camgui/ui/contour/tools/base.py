"""What the pointer tools share."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from camgui.outline.model import Point
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.canvas.tool import Tool
from camgui.ui.contour.marks import Pen
from camgui.workspace.contour.outlining import Outlining
from camgui.workspace.contour.shaping import Shaping

GRAB = 7  # screen pixels within which a border or a handle can be taken hold of
Button = Qt.MouseButton
Modifier = Qt.KeyboardModifier


@dataclass(frozen=True)
class Kit:
    """What every tool is handed."""

    canvas: Canvas
    outlining: Outlining
    shaping: Shaping
    adding: Callable[[], bool]  # the choice between Add and Remove
    brush_size: Callable[[], int]  # its radius on screen


class SketchingTool(Tool):
    """A tool that draws what it is about to do. The mode redraws after each event."""

    signed = False  # whether Add and Remove apply
    prompt = ""  # shown in the panel, in place of the exam's next step

    def __init__(self, kit: Kit) -> None:
        self.kit, self.outlining, self.shaping = kit, kit.outlining, kit.shaping
        self.editor = kit.outlining.editor
        self.workspace = self.editor.workspace
        self.pointer: Point | None = None

    @property
    def hidden(self) -> int | None:
        """The id of a caliper that the sketch stands in for."""
        return None

    @property
    def reach(self) -> float:
        return GRAB / self.kit.canvas.scale_on_screen

    def hint(self) -> str:
        raise NotImplementedError

    def sketch(self, pen: Pen) -> None:
        raise NotImplementedError

    def hover(self, point: Point | None) -> None:
        self.pointer = point

    def finish(self) -> bool:
        """Complete what is half done. False if nothing is."""
        return False

    def is_near(self, point: Point, other: Point) -> bool:
        gap = self.kit.canvas.to_screen(point) - self.kit.canvas.to_screen(other)
        return gap.x() ** 2 + gap.y() ** 2 <= GRAB**2

    def adds(self, modifiers: Modifier | None = None, button: Button = Button.LeftButton) -> bool:
        held = QGuiApplication.keyboardModifiers() if modifiers is None else modifiers
        if button == Button.RightButton or held & (Modifier.ControlModifier | Modifier.AltModifier):
            return False
        return self.kit.adding() or shifted(held)

    def draw_handles(self, pen: Pen) -> None:
        shaping, pointer = self.shaping, self.pointer
        near = shaping.handle_at(pointer, self.reach) if pointer else None
        for index, handle in enumerate(shaping.handles()):
            pen.dot(handle, "white" if index == near else self.editor.colour())


def pans(modifiers: Modifier) -> bool:
    return bool(modifiers & Modifier.ControlModifier)


def shifted(modifiers: Modifier | None = None) -> bool:
    held = QGuiApplication.keyboardModifiers() if modifiers is None else modifiers
    return bool(held & Modifier.ShiftModifier)
