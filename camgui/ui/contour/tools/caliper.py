"""The two-point caliper, which also takes the two points of a calibration."""

from collections.abc import Callable

from camgui.outline.model import Point
from camgui.ui import theme
from camgui.ui.contour.drawing import draw_caliper, length_of
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.tools.base import Button, Kit, Modifier, SketchingTool, shifted


class CaliperTool(SketchingTool):
    """Two clicks or one drag. The points make a caliper, or go to `take` if that is given."""

    def __init__(
        self, kit: Kit, take: Callable[[Point, Point], None] | None = None, prompt: str = ""
    ) -> None:
        super().__init__(kit)
        self._take, self.prompt = take, prompt
        self._start: Point | None = None

    def hint(self) -> str:
        if self._start:
            return "Click the second point. Esc cancels."
        return (
            self.prompt
            or "Click both ends of a distance, or drag along it. Drag an end to adjust it."
        )

    def sketch(self, pen: Pen) -> None:
        scan, study = self.workspace.scan, self.workspace.study
        if self._start and scan:
            end, moved = self.pointer or self._start, study.caliper(self.hidden)
            colour = theme.TEXT if self._take else moved.colour if moved else study.next_colour()
            size = "" if self._take else length_of(self._start, end, scan.scale, study.calibration)
            draw_caliper(pen, self._start, end, colour, size)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        if button == Button.RightButton:
            self.cancel_drag()
        elif self._start is None:
            self._start = self.pointer = point
        else:
            self.end_drag(point)

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        if self._start or shifted(modifiers) or not self.kit.canvas.is_on_image(point):
            return False
        self._start = point
        for caliper in () if self._take else self.workspace.study.calipers_on(self.workspace.frame):
            for held, fixed in ((caliper.start, caliper.end), (caliper.end, caliper.start)):
                if self.is_near(point, held):
                    self._start, self.hidden = fixed, caliper.id
        return True

    def drag(self, point: Point) -> None:
        assert self.workspace.scan is not None
        height, width = self.workspace.scan.shape
        self.pointer = min(max(point[0], 0), width - 1), min(max(point[1], 0), height - 1)

    def end_drag(self, point: Point) -> None:
        self.drag(point)
        start, end, id = self._start, self.pointer, self.hidden
        self.cancel_drag()
        if start is None or end is None or start == end:
            return
        if self._take:
            self._take(start, end)
        else:
            self.editor.set_caliper(id, start, end)

    def cancel_drag(self) -> None:
        self._start = self.hidden = None
