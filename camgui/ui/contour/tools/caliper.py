"""The two-point caliper, which also takes the two points of a calibration."""

from collections.abc import Callable

from camgui.outline.model import Point
from camgui.study.exams import units
from camgui.study.measure import measure_distance
from camgui.ui import theme
from camgui.ui.contour.drawing import draw_caliper
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.tools.base import Button, Kit, Modifier, SketchingTool, pans, shifted


class CaliperTool(SketchingTool):
    """Two clicks or one drag. The points make a caliper, or go to `take` if that is given."""

    def __init__(
        self, kit: Kit, take: Callable[[Point, Point], None] | None = None, prompt: str = ""
    ) -> None:
        super().__init__(kit)
        self._take, self.prompt = take, prompt
        self._start: Point | None = None
        self._moved: int | None = None

    @property
    def hidden(self) -> int | None:
        return self._moved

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
            length, spacing = measure_distance(self._start, end, scan.scale, study.calibration)
            size = "" if self._take else units.length(length, spacing.unit)
            draw_caliper(pen, self._start, end, colour, size)

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        if button == Button.RightButton:
            self.cancel_drag()
        elif self._start is None:
            self._start = self.pointer = point
        else:
            self.end_drag(point)

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        if (
            self._start
            or pans(modifiers)
            or shifted(modifiers)
            or not self.kit.canvas.is_on_image(point)
        ):
            return False
        if self._take or not self.grip_end(point):
            self._start = point
        return True

    def grip_end(self, point: Point) -> bool:
        """Take hold of the end of a caliper, if one is near."""
        for caliper in self.workspace.study.calipers_on(self.workspace.frame):
            for held, fixed in ((caliper.start, caliper.end), (caliper.end, caliper.start)):
                if self.is_near(point, held):
                    self._start, self._moved = fixed, caliper.id
        return self._moved is not None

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
        self._start = self._moved = None
