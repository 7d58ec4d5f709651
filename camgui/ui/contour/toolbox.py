"""The choice of pointer tool, and the settings that the tools share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QSlider, QVBoxLayout, QWidget

from camgui.outline.model import Point
from camgui.ui import widgets
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.contour.caliper import CaliperTool
from camgui.ui.contour.tools import BrushTool, ClickTool, DrawTool, SketchingTool
from camgui.workspace.editor import Editor


class Toolbox(QWidget):
    changed = Signal()  # what the tool in hand would draw or do

    def __init__(self, editor: Editor, canvas: Canvas, menu: QMenu) -> None:
        super().__init__()
        self.editor, self.canvas = editor, canvas
        self.clicker = ClickTool(self)
        self.tool: SketchingTool = self.clicker
        self._frame = editor.workspace.current
        act, self._choices = partial(widgets.action, menu), QActionGroup(self)
        self._tools: dict[str, QAction] = {}
        for name, key, tip, tool in (
            ("Click", "C", "Click to outline, and drag a border to move it", self.clicker),
            ("Brush", "B", "Paint onto the outline, or erase from it", BrushTool(self)),
            ("Draw", "P", "Draw an outline by points or freehand", DrawTool(self)),
            ("Caliper", "M", "Measure the distance between two points", CaliperTool(self)),
        ):
            entry = act(name, tip, None, key, group=self._choices, checked=tool is self.tool)
            entry.triggered.connect(lambda _=False, tool=tool: self._take_up(tool))
            self._tools[name] = entry
        menu.addSeparator()
        signs = QActionGroup(self)
        self.adding = act("Add", "Clicks and the brush add (Shift)", group=signs, checked=True)
        self._removing = act("Remove", "Clicks and the brush remove (Ctrl)", group=signs)
        self.adding.setIconText("+ Add")
        self._removing.setIconText("− Remove")
        signs.triggered.connect(self.hover_again)
        act("Swap add and remove", "Change between adding and removing", self._swap_sign, "X")
        self.brush_size = QSlider(Qt.Orientation.Horizontal)
        self.brush_size.setRange(2, 60)
        self.brush_size.setValue(14)
        self.brush_size.setToolTip("Brush size ([ and ])")
        self.brush_size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.brush_size.valueChanged.connect(self.hover_again)
        self.brush_size.hide()
        act("Smaller brush", "Make the brush smaller", partial(self._resize_brush, -2), "[")
        act("Larger brush", "Make the brush larger", partial(self._resize_brush, 2), "]")
        act("Finish", "Finish the drawing, or this outline", self._finish, ["Return", "Enter"])
        act("Cancel", "Drop the drawing or caliper under way", self._cancel, "Escape")
        menu.addSeparator()

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        column.addWidget(widgets.row(*self._tools.values()))
        column.addWidget(widgets.row(self.adding, self._removing, self.brush_size))
        editor.changed.connect(self._follow_editor)
        editor.workspace.scan_changed.connect(self._start_afresh)
        editor.workspace.jigsaw_changed.connect(self.hover_again)

    def hover_again(self) -> None:
        self.tool.hover(self.tool.pointer)
        self.changed.emit()

    def start_new_outline(self) -> None:
        self.adding.setChecked(True)
        if isinstance(self.tool, CaliperTool):
            self._tools["Click"].trigger()
        self.editor.workspace.select(None)

    def pick_two_points(self, take: Callable[[Point, Point], None], prompt: str) -> None:
        """Lend the caliper for one use."""
        before = self._choices.checkedAction()

        def give_back(start: Point, end: Point) -> None:
            before.trigger()
            take(start, end)

        self._tools["Caliper"].setChecked(True)
        self._take_up(CaliperTool(self, give_back, prompt))

    def _take_up(self, tool: SketchingTool) -> None:
        pointer = self.tool.pointer
        if self.isVisible():
            self.canvas.set_tool(self.canvas.tool)  # which breaks off any drag
        self.tool.cancel_drag()
        self.tool.hover(None)
        self.tool, tool.pointer = tool, pointer
        self.brush_size.setVisible(isinstance(tool, BrushTool))
        for entry in (self.adding, self._removing):
            entry.setEnabled(isinstance(tool, ClickTool | BrushTool))
        self.hover_again()

    def _swap_sign(self) -> None:
        (self._removing if self.adding.isChecked() else self.adding).trigger()

    def _resize_brush(self, step: int) -> None:
        self.brush_size.setValue(self.brush_size.value() + step)

    def _finish(self) -> None:
        if not self.tool.finish():
            self.start_new_outline()
        self.changed.emit()

    def _cancel(self) -> None:
        self._choices.checkedAction().trigger()

    def _start_afresh(self) -> None:
        self.adding.setChecked(True)
        self.tool.hover(None)
        self._cancel()

    def _follow_editor(self) -> None:
        if self._frame is not self.editor.workspace.current:
            self._frame = self.editor.workspace.current
            self.tool.cancel_drag()
        # After a click the result is what matters; the next preview waits for the pointer to move.
        self.clicker.forget_preview()
        if self.editor.workspace.outline is None and not self.editor.workspace.pending:
            self.hover_again()
