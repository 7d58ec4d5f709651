"""The choice of pointer tool, and the settings that the tools share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QSlider, QVBoxLayout, QWidget

from camgui.outline.model import Point
from camgui.ui import widgets
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.contour import style
from camgui.ui.contour.tools.base import Kit, SketchingTool
from camgui.ui.contour.tools.caliper import CaliperTool
from camgui.ui.contour.tools.click import ClickTool
from camgui.ui.contour.tools.hand import BrushTool, DrawTool, PointsTool
from camgui.workspace.contour.outlining import Outlining
from camgui.workspace.contour.shaping import Shaping

_TOOLS = (
    ("Click", "C", "Drag across a structure or click in it, then click to correct", ClickTool),
    ("Points", "V", "Edit an outline by a few points, or move it whole", PointsTool),
    ("Brush", "B", "Paint onto the outline, or erase from it", BrushTool),
    ("Draw", "P", "Draw an outline, or lasso a part to add or cut", DrawTool),
    ("Caliper", "M", "Measure the distance between two points", CaliperTool),
)


class Toolbox(QWidget):
    changed = Signal()  # what the tool in hand would draw or do

    def __init__(self, outlining: Outlining, shaping: Shaping, canvas: Canvas, menu: QMenu) -> None:
        super().__init__()
        self._outlining, self._editor = outlining, outlining.editor
        workspace = self._workspace = outlining.editor.workspace
        self._frame, self._exam = workspace.current, self._editor.exam
        self.brush_size = QSlider(Qt.Orientation.Horizontal)
        self._kit = Kit(
            canvas, outlining, shaping, lambda: self.adding.isChecked(), self.brush_size.value
        )
        self.tool: SketchingTool = ClickTool(self._kit)
        self._choices = QActionGroup(self)
        self._tools: dict[str, QAction] = {}
        for name, key, tip, kind in _TOOLS:
            entry = self._tools[name] = widgets.action(
                menu, name, tip, None, key, group=self._choices, icon=name.lower()
            )
            entry.triggered.connect(lambda _=False, kind=kind: self._take_up(kind(self._kit)))
        self._tools["Click"].setChecked(True)
        menu.addSeparator()
        self._add_settings(menu)
        self._lay_out()
        self._editor.changed.connect(self._follow_editor)
        workspace.scan_changed.connect(self._start_afresh)

    def refresh(self) -> None:
        tool, outlining = self.tool, self._outlining
        clicking, brushing = isinstance(tool, ClickTool), isinstance(tool, BrushTool)
        self._signs.setEnabled(tool.signed)
        self._sizes.setVisible(clicking and outlining.role.gesture != "landmarks")
        self.brush_size.setVisible(brushing)
        resizing = clicking and outlining.can_resize
        self.another.setEnabled(resizing)
        for entry in (self.smaller, self.larger):
            entry.setEnabled(resizing or brushing)
        place, count = outlining.size or (0, 0)
        self.size_marks.setText("".join("●" if at == place else "○" for at in range(1, count + 1)))

    def hover_again(self) -> None:
        self.tool.hover(self.tool.pointer)
        self.changed.emit()

    def start_new_outline(self) -> None:
        self.adding.setChecked(True)
        if isinstance(self.tool, CaliperTool | PointsTool):
            self._tools["Click"].trigger()
        self._editor.start_new()

    def pick_two_points(self, take: Callable[[Point, Point], None], prompt: str) -> None:
        """Lend the caliper for one use. Escape gives it back."""

        def give_back(start: Point, end: Point) -> None:
            self._choices.checkedAction().trigger()
            take(start, end)

        self._take_up(CaliperTool(self._kit, give_back, prompt))

    def _add_settings(self, menu: QMenu) -> None:
        act, signs = partial(widgets.action, menu), QActionGroup(self)
        self.adding = act("Add", "Clicks and strokes add (Shift)", group=signs, checked=True)
        self._removing = act(
            "Remove", widgets.keys("Clicks and strokes remove (Ctrl)"), group=signs
        )
        signs.triggered.connect(self.hover_again)
        act("Swap add and remove", "Change between adding and removing", self._swap_sign, "X")
        self.smaller = act("Smaller", "A smaller outline, or brush", partial(self._resize, -1), "[")
        self.larger = act("Larger", "A larger outline, or brush", partial(self._resize, 1), "]")
        tip = "Step through the other outlines that a click here may mean"
        self.another = act("Try another size", tip, partial(self._outlining.resize, 1, True), "T")
        act("Finish", "Finish the drawing, or this outline", self._finish, ["Return", "Enter"])
        act("Cancel", "Drop the gesture under way", self._cancel, "Escape")
        menu.addSeparator()
        self.brush_size.setRange(2, 60)
        self.brush_size.setValue(14)
        self.brush_size.setToolTip("Brush size ([ and ])")
        self.brush_size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.brush_size.setFixedWidth(150)
        self.brush_size.valueChanged.connect(self.hover_again)

    def _lay_out(self) -> None:
        self._signs = style.switch(self.adding, self._removing)
        self._sizes, self.size_marks = QWidget(), widgets.label(role="small")
        steps = style.button(self.smaller), self.size_marks, style.button(self.larger)
        style.line(self._sizes, *steps, spacing=0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        column.addWidget(style.switch(*self._tools.values(), icons=True))
        column.addLayout(
            style.line(None, self._signs, None, self._sizes, self.brush_size, spacing=0)
        )

    def _take_up(self, tool: SketchingTool) -> None:
        pointer, canvas = self.tool.pointer, self._kit.canvas
        if self.isVisible():
            canvas.set_tool(canvas.tool)  # which breaks off any drag
        self.tool.cancel_drag()
        self.tool.hover(None)
        self.tool, tool.pointer = tool, pointer
        self.hover_again()

    def _swap_sign(self) -> None:
        (self._removing if self.adding.isChecked() else self.adding).trigger()

    def _resize(self, step: int) -> None:
        if isinstance(self.tool, BrushTool):
            self.brush_size.setValue(self.brush_size.value() + 2 * step)
        else:
            self._outlining.resize(step)

    def _finish(self) -> None:
        if not self.tool.finish():
            self.start_new_outline()
        self.changed.emit()

    def _cancel(self) -> None:
        self._choices.checkedAction().trigger()
        if self._editor.target:
            self._editor.start_new()

    def _start_afresh(self) -> None:
        self.adding.setChecked(True)
        self.tool.hover(None)
        self._choices.checkedAction().trigger()

    def _follow_editor(self) -> None:
        editor, workspace = self._editor, self._workspace
        if self._frame is not workspace.current or self._exam is not editor.exam:
            self._frame, self._exam = workspace.current, editor.exam
            self.tool.cancel_drag()
        if self._outlining.line or self._kit.shaping.gripping:
            return
        # After a click the result is what matters; the next preview waits for the pointer to move.
        self._outlining.rest()
        has_result = workspace.outline or workspace.caliper_id or workspace.pending
        if self.tool.pointer and workspace.scan and not has_result:
            self.hover_again()
