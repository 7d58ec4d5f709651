"""Contour mode: its panel and menu, and keeping them and the overlay up to date."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QToolButton

from camgui.outline.model import METHODS, Point
from camgui.study.measure import Measurements, measure
from camgui.study.model import COLOURS, Structure
from camgui.study.table import cells
from camgui.ui import widgets
from camgui.ui.contour import drawing
from camgui.ui.contour.loop import LoopStrip
from camgui.ui.contour.marks import Marks, Pen
from camgui.ui.contour.replay import Replay
from camgui.ui.contour.scale import ScalePanel
from camgui.ui.contour.table import Details, ItemTable, swatch
from camgui.ui.contour.toolbox import Toolbox
from camgui.ui.contour.tools import Button, Modifier, SketchingTool
from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.workspace.editor import Editor
from camgui.workspace.workspace import Workspace


class ContourMode(Mode):
    title = "Contour"
    tip = "Outline and measure"

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        self.editor = Editor(workspace)
        self.replay = Replay(self.editor, self.layer)
        self.entries: list[drawing.Entry] = []
        self.measured: Measurements | None = None
        self.marks = self.layer.add(Marks(self.draw))
        self.table, self.details = ItemTable(self.editor), Details()
        self.toolbox = Toolbox(self.editor, self.canvas, self.menu)
        self.column.addWidget(self.toolbox)
        self._add_tracing()
        self._add_items()
        self.scale = ScalePanel(self.editor, self.menu, self.toolbox.pick_two_points)
        self.column.addWidget(widgets.heading("Scale"))
        self.column.addWidget(self.scale)
        self.menu.addSeparator()
        self.loop = LoopStrip(self.editor, self.menu)
        self.footer.addWidget(self.loop)
        self.editor.changed.connect(self._refresh)
        self.toolbox.changed.connect(self.redraw)
        self.workspace.scan_changed.connect(lambda: self._show_measurements(None))

    @property
    def tool(self) -> SketchingTool:
        return self.toolbox.tool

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
        return self.workspace.scan is not None and self.tool.start_drag(point, modifiers)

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
        self.marks.update()
        self.set_hint(self.tool.hint() if self.workspace.scan else "")

    def _add_tracing(self) -> None:
        act, group = partial(widgets.action, self.menu), QActionGroup(self)
        self.methods = {
            name: act(f"{name.title()} method", tip, group=group, checked=name == "guided")
            for name, tip in METHODS.items()
        }
        for name, entry in self.methods.items():
            entry.setIconText(name.title())
            entry.triggered.connect(lambda _=False, name=name: self.editor.set_method(name))
        self.automatic = act(
            "Automatic start",
            "Outline the dark patch nearest the middle, with no click",
            self.editor.start_automatically,
            "S",
        )
        self.replaying = act("Replay", "Watch the outline's pieces join", self.replay.start, "R")
        self.menu.addSeparator()
        self.column.addWidget(widgets.row(widgets.label("Method ", "note"), *self.methods.values()))
        self.column.addWidget(widgets.row(self.automatic, self.replaying))

    def _add_items(self) -> None:
        act, editor = partial(widgets.action, self.menu), self.editor
        self.new = act(
            "New outline",
            "The next click starts another outline",
            self.toolbox.start_new_outline,
            "N",
        )
        self.new.setIconText("New")
        self.rename = act("Rename", "Rename the selected item", self.table.rename, "F2")
        colours = self.menu.addMenu("Colour")
        for name, colour in COLOURS.items():
            tip, choose = f"Draw it in {name.lower()}", partial(editor.recolour, colour)
            widgets.action(colours, name, tip, choose).setIcon(swatch(colour))
        self.colours = colours.menuAction()
        self.colours.setToolTip("Change the selected item's colour")
        colour_button = widgets.button(self.colours)
        colour_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.delete = act(
            "Delete", "Delete the selected item from this frame", editor.delete, "Delete"
        )
        self.delete_everywhere = act(
            "Delete from all frames",
            "Delete the selected item from the whole loop",
            partial(editor.delete, everywhere=True),
            "Shift+Delete",
        )
        self.guides = act(
            "Show diameters and ellipse",
            "Draw the two diameters and the fitted ellipse",
            lambda _: self.redraw(),
            "E",
            checked=False,
        )
        self.column.addWidget(widgets.heading("Outlines and calipers"))
        self.column.addWidget(self.table, 1)
        self.column.addWidget(widgets.row(self.new, self.rename, colour_button, self.delete))
        self.column.addWidget(self.details)
        self.column.addWidget(widgets.row(self.guides))

    def _refresh(self) -> None:
        if not self.active:
            return
        editor, selected, outline = (
            self.editor,
            self.editor.workspace.selected,
            self.editor.workspace.outline,
        )
        self.entries = drawing.entries(self.workspace)
        entry = next((entry for entry in self.entries if entry.item is selected), None)
        self.table.show_entries(self.entries)
        self.scale.show_spacing(entry.spacing if entry else None)
        self.loop.refresh()
        self._measure(entry)
        for each in (self.rename, self.colours):
            each.setEnabled(selected is not None)
        self.delete.setEnabled(bool(entry and entry.size))
        self.delete_everywhere.setEnabled(isinstance(selected, Structure))
        self.automatic.setEnabled(self.workspace.scan is not None)
        self.replaying.setEnabled(bool(outline and outline.traceable))
        if outline and outline.traceable and not editor.workspace.pending:
            editor.method = outline.method
            self.methods[outline.method].setChecked(True)
        self.redraw()

    def _measure(self, entry: drawing.Entry | None) -> None:
        scan, frame, study = self.workspace.scan, self.workspace.frame, self.workspace.study
        self.measured = None
        if entry and (outline := entry.outline):
            self.jobs.latest(
                "measure",
                lambda: measure(outline, scan, frame, calibration=study.calibration),
                self._show_measurements,
            )
        else:
            self.jobs.cancel("measure")
            self._show_measurements(None)

    def _show_measurements(self, result: Measurements | None) -> None:
        self.measured = result
        self.details.show_row(cells(result) if result else None)
        if self.guides.isChecked():
            self.redraw()

    def draw(self, pen: Pen) -> None:
        if (scan := self.workspace.scan) is None:
            return
        for pane in scan.scale.panes(scan.shape, self.workspace.study.calibration):
            drawing.draw_scale_bar(pen, pane)
        if self.measured and self.guides.isChecked() and not self.tool.hidden:
            drawing.draw_guides(pen, self.measured, self.editor.colour)
        for entry in self.entries:
            if entry.item.id != self.tool.hidden:
                drawing.draw_entry(pen, entry, entry.item.id == self.editor.workspace.structure_id)
        for edit in self.workspace.pending:
            if isinstance(edit.mark, tuple) and edit.frame == self.workspace.frame:
                pen.dot(edit.mark, self.editor.colour)
        self.tool.sketch(pen)
