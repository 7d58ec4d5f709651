"""Contour mode's menu and panel, and passing the pointer to the tool in hand."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QSlider, QToolButton

from camgui.outline.model import METHODS, Point
from camgui.study.measure import Measurements, measure
from camgui.study.model import COLOURS, Structure
from camgui.study.table import cells
from camgui.ui import widgets
from camgui.ui.contour import drawing
from camgui.ui.contour.caliper import CaliperTool
from camgui.ui.contour.editor import Editor
from camgui.ui.contour.loop import LoopStrip
from camgui.ui.contour.marks import Marks, Pen
from camgui.ui.contour.replay import Replay
from camgui.ui.contour.scale import ScalePanel
from camgui.ui.contour.table import Details, ItemTable, swatch
from camgui.ui.contour.tools import BrushTool, Button, ClickTool, DrawTool, Modifier, SketchingTool
from camgui.ui.mode import Mode

if TYPE_CHECKING:
    from camgui.ui.window import Window


class ContourMode(Mode):
    title = "Contour"
    tip = "Outline and measure"

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.editor = Editor(self.document, self)
        self.replay = Replay(self.editor, self.layer)
        self.entries: list[drawing.Entry] = []
        self.measured: Measurements | None = None
        self._marks = self.layer.add(Marks(self._draw))
        self._click_tool = ClickTool(self)
        self.tool: SketchingTool = self._click_tool
        self._view = self.document.current
        self.table, self.details = ItemTable(self.editor), Details()
        self._add_tools()
        self._add_tracing()
        self._add_items()
        self.scale = ScalePanel(self.editor, self.menu, self._pick_scale_points)
        self.column.addWidget(widgets.heading("Scale"))
        self.column.addWidget(self.scale)
        self.menu.addSeparator()
        self.loop = LoopStrip(self.editor, self.menu)
        self.footer.addWidget(self.loop)
        self.editor.changed.connect(self._refresh)
        self.document.scan_changed.connect(self._start_afresh)
        self.document.jigsaw_changed.connect(self._hover_again)

    def enter(self) -> None:
        self._refresh()

    def leave(self) -> None:
        self.tool.cancel_drag()
        self.replay.stop()

    def hover(self, point: Point | None) -> None:
        self.tool.hover(point)
        self.redraw()

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        self.tool.click(point, button, modifiers)
        self.redraw()

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        return self.document.scan is not None and self.tool.start_drag(point, modifiers)

    def drag(self, point: Point) -> None:
        self.tool.drag(point)
        self.redraw()

    def end_drag(self, point: Point) -> None:
        self.tool.end_drag(point)
        self.redraw()

    def cancel_drag(self) -> None:
        self.tool.cancel_drag()
        self.redraw()

    def redraw(self) -> None:
        self._marks.update()
        self.set_hint(self.tool.hint() if self.document.scan else "")

    def _add_tools(self) -> None:
        act, group = partial(widgets.action, self.menu), QActionGroup(self)
        self.tools: dict[str, QAction] = {}
        for name, key, tip, tool in (
            ("Click", "C", "Click to outline, and drag a border to move it", self._click_tool),
            ("Brush", "B", "Paint onto the outline, or erase from it", BrushTool(self)),
            ("Draw", "P", "Draw an outline by points or freehand", DrawTool(self)),
            ("Caliper", "M", "Measure the distance between two points", CaliperTool(self)),
        ):
            self.tools[name] = act(name, tip, None, key, group=group, checked=tool is self.tool)
            self.tools[name].triggered.connect(lambda _=False, tool=tool: self._take_up(tool))
        self.menu.addSeparator()
        group = QActionGroup(self)
        self.adding = act(
            "Add", "Clicks and the brush add (Shift)", self._hover_again, group=group, checked=True
        )
        self.removing = act(
            "Remove", "Clicks and the brush remove (Ctrl)", self._hover_again, group=group
        )
        self.adding.setIconText("+ Add")
        self.removing.setIconText("− Remove")
        act("Swap Add and Remove", "Change between adding and removing", self._swap_sign, "X")
        self.brush_size = QSlider(Qt.Orientation.Horizontal)
        self.brush_size.setRange(2, 60)
        self.brush_size.setValue(14)
        self.brush_size.setToolTip("Brush size ([ and ])")
        self.brush_size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.brush_size.valueChanged.connect(self.redraw)
        self.brush_size.hide()
        act("Smaller Brush", "Make the brush smaller", partial(self._resize_brush, -2), "[")
        act("Larger Brush", "Make the brush larger", partial(self._resize_brush, 2), "]")
        act("Finish", "Finish the drawing, or this outline", self._finish, ["Return", "Enter"])
        act("Cancel", "Drop the drawing or caliper under way", self._cancel, "Escape")
        self.menu.addSeparator()
        self.column.addWidget(widgets.row(*self.tools.values()))
        self.column.addWidget(widgets.row(self.adding, self.removing, self.brush_size))

    def _add_tracing(self) -> None:
        act, group = partial(widgets.action, self.menu), QActionGroup(self)
        self.methods = {
            name: act(f"{name.title()} Method", tip, group=group, checked=name == "guided")
            for name, tip in METHODS.items()
        }
        for name, entry in self.methods.items():
            entry.setIconText(name.title())
            entry.triggered.connect(lambda _=False, name=name: self.editor.set_method(name))
        self.automatic = act(
            "Automatic Start",
            "Outline the dark patch nearest the middle, with no click",
            self.editor.start_automatically,
            "S",
        )
        self.replaying = act("Replay", "Watch the outline's pieces join", self.replay.start, "R")
        self.automatic.setIconText("Automatic start")
        self.menu.addSeparator()
        self.column.addWidget(widgets.row(widgets.label("Method ", "note"), *self.methods.values()))
        self.column.addWidget(widgets.row(self.automatic, self.replaying))

    def _add_items(self) -> None:
        act, editor = partial(widgets.action, self.menu), self.editor
        self.new = act("&New Outline", "The next click starts another outline", self._new, "N")
        self.new.setIconText("New")
        self.rename = act("Rename", "Rename the selected item", self.table.rename, "F2")
        colours = self.menu.addMenu("Colour")
        for name, colour in COLOURS.items():
            entry = widgets.action(colours, name, f"Draw it in {name.lower()}", None)
            entry.setIcon(swatch(colour))
            entry.triggered.connect(lambda _=False, colour=colour: editor.recolour(colour))
        self.colours = colours.menuAction()
        self.colours.setToolTip("Change the selected item's colour")
        colour_button = widgets.button(self.colours)
        colour_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.delete = act(
            "Delete", "Delete the selected item from this frame", editor.delete, "Delete"
        )
        self.delete_everywhere = act(
            "Delete from All Frames",
            "Delete the selected item from the whole loop",
            partial(editor.delete, everywhere=True),
            "Shift+Delete",
        )
        self.guides = act(
            "Show Diameters and Ellipse",
            "Draw the two diameters and the fitted ellipse",
            lambda _: self.redraw(),
            "E",
            checked=False,
        )
        self.guides.setIconText("Show diameters and ellipse")
        self.column.addWidget(widgets.heading("Outlines and calipers"))
        self.column.addWidget(self.table, 1)
        self.column.addWidget(widgets.row(self.new, self.rename, colour_button, self.delete))
        self.column.addWidget(self.details)
        self.column.addWidget(widgets.row(self.guides))

    def _take_up(self, tool: SketchingTool) -> None:
        pointer = self.tool.pointer
        self.tool.cancel_drag()
        self.tool.hover(None)
        self.tool = tool
        self.brush_size.setVisible(isinstance(tool, BrushTool))
        for entry in (self.adding, self.removing):
            entry.setEnabled(isinstance(tool, ClickTool | BrushTool))
        self.hover(pointer)

    def _pick_scale_points(self) -> None:
        def take(start: Point, end: Point) -> None:
            self.tools["Click"].trigger()
            self.scale.ask_distance(start, end)

        self.tools["Caliper"].setChecked(True)
        self._take_up(CaliperTool(self, take))

    def _swap_sign(self) -> None:
        (self.removing if self.adding.isChecked() else self.adding).setChecked(True)

    def _resize_brush(self, step: int) -> None:
        self.brush_size.setValue(self.brush_size.value() + step)

    def _new(self) -> None:
        self.adding.setChecked(True)
        if isinstance(self.tool, CaliperTool):
            self.tools["Click"].trigger()
        self.editor.select(None)

    def _finish(self) -> None:
        if not self.tool.finish():
            self._new()
        self.redraw()

    def _cancel(self) -> None:
        self.replay.stop()
        next(entry for entry in self.tools.values() if entry.isChecked()).trigger()

    def _start_afresh(self) -> None:
        self.adding.setChecked(True)
        self.tool.hover(None)
        self._cancel()
        self._show_measurements(None)

    def _hover_again(self) -> None:
        if self.active:
            self.hover(self.tool.pointer)

    def _refresh(self) -> None:
        if self._view is not self.document.current:
            self._view = self.document.current
            self.tool.cancel_drag()
        self._click_tool.forget_preview()
        if not self.active:
            return
        editor, selected, outline = self.editor, self.editor.selected, self.editor.outline
        self.entries = drawing.entries(self.document)
        entry = next((entry for entry in self.entries if entry.item is selected), None)
        self.table.show_entries(self.entries)
        self.scale.show_spacing(entry.spacing if entry else None)
        self.loop.refresh()
        self._measure(entry)
        for each in (self.rename, self.colours):
            each.setEnabled(selected is not None)
        self.delete.setEnabled(bool(entry and entry.size))
        self.delete_everywhere.setEnabled(isinstance(selected, Structure))
        self.automatic.setEnabled(self.document.scan is not None)
        self.replaying.setEnabled(bool(outline and outline.traceable))
        if outline and outline.traceable and not self.worker.busy("in order"):
            editor.method = outline.method
            self.methods[outline.method].setChecked(True)
        if editor.structure is None or outline is None:
            self._hover_again()
        self.redraw()

    def _measure(self, entry: drawing.Entry | None) -> None:
        scan, frame, calibration = (
            self.document.scan,
            self.document.frame,
            self.document.study.calibration,
        )
        self.measured = None
        if entry and (outline := entry.outline):
            self.worker.latest(
                "measure",
                lambda: measure(outline, scan, frame, calibration=calibration),
                self._show_measurements,
            )
        else:
            self.worker.cancel("measure")
            self._show_measurements(None)

    def _show_measurements(self, result: Measurements | None) -> None:
        self.measured = result
        self.details.show_row(cells(result) if result else None)
        if self.guides.isChecked():
            self.redraw()

    def _draw(self, pen: Pen) -> None:
        if (scan := self.document.scan) is None:
            return
        for pane in scan.scale.panes(scan.shape, self.document.study.calibration):
            drawing.draw_scale_bar(pen, pane)
        if self.measured and self.guides.isChecked() and not self.tool.hidden:
            drawing.draw_guides(pen, self.measured, self.editor.colour)
        for entry in self.entries:
            if entry.item.id != self.tool.hidden:
                drawing.draw_entry(pen, entry, entry.item.id == self.editor.structure_id)
        self.tool.sketch(pen)
