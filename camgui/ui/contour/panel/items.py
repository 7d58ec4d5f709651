"""The list of outlines and, folded away, every measure of the selected one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QVBoxLayout, QWidget

from camgui.study.measure import Measurements, measure
from camgui.study.model import COLOURS, Structure
from camgui.study.table import MEASURES, cells, quantity
from camgui.ui import theme, widgets
from camgui.ui.contour import style
from camgui.ui.contour.panel.table import ItemTable, rows_of, swatch
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.examining import Reading

_TIPS = {
    "longest_diameter": "The two points of the outline that lie farthest apart",
    "perpendicular_diameter": "The longest line inside the outline at right angles to that",
    "ellipse_circumference": "Of the ellipse that fits the outline, as for head circumference",
    "roundness": "Perimeter² / area: 12.6 for a circle, and more for any other shape",
    "mean_brightness": "In the file's own units, whatever the display settings",
}


class ItemsPanel(QWidget):
    changed = Signal()

    def __init__(self, editor: Editor, menu: QMenu, start_new: Callable[[], None]) -> None:
        super().__init__()
        self._editor, self._workspace = editor, editor.workspace
        self._measuring: object = None
        self.table, self.details = ItemTable(editor), Details()
        self.details.hide()
        self._add_entries(menu, start_new)
        more = style.button(self._more)
        more.setAccessibleName("More")
        more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(
            lambda place: self._more.popup(self.table.mapToGlobal(place))
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        heading = widgets.label("Outlines", "section")
        column.addLayout(style.line(None, heading, None, style.button(self.new), more, spacing=0))
        column.addWidget(self.table, 1)
        column.addWidget(style.button(self.unfolded))
        column.addWidget(self.details)

    def refresh(self, reading: Reading | None) -> None:
        workspace, selected = self._workspace, self._workspace.selected
        self.table.show_rows(rows_of(self._editor, reading))
        for entry in (self.rename, self._colours):
            entry.setEnabled(selected is not None)
        is_structure = isinstance(selected, Structure)
        self.delete.setEnabled(bool(workspace.outline if is_structure else selected))
        self.delete_everywhere.setEnabled(is_structure)
        self.delete_everywhere.setVisible(len(workspace.scan or ()) > 1)
        self.automatic.setEnabled(self._editor.exam.gesture != "landmarks")
        if self.unfolded.isChecked():
            self._measure()

    def _add_entries(self, menu: QMenu, start_new: Callable[[], None]) -> None:
        act, editor = partial(widgets.action, menu), self._editor
        tip = "The next gesture starts another outline"
        self.new = act("New outline", tip, start_new, "N", icon="new")
        self.new.setIconText("New")
        tip = "Outline the dark patch nearest the middle, with no click"
        self.automatic = act("Automatic start", tip, editor.start_automatically, "S")
        self.rename = act("Rename", "Rename the selected item", self.table.rename, "F2")
        colours = menu.addMenu("Colour")
        for name, colour in COLOURS.items():
            tip, choose = f"Draw it in {name.lower()}", partial(editor.recolour, colour)
            widgets.action(colours, name, tip, choose).setIcon(swatch(colour))
        self._colours = colours.menuAction()
        tip = "Delete the selected item from this frame"
        self.delete = act("Delete", tip, editor.delete, "Delete")
        self.delete_everywhere = act(
            "Delete from all frames",
            "Delete the selected item from the whole loop",
            partial(editor.delete, everywhere=True),
            "Shift+Delete",
        )
        tip = "Area, perimeter and the rest, for the selected outline"
        self.unfolded = act("All measures", tip, self._unfold, "I", checked=False, icon="folded")
        self.guides = act(
            "Show diameters and ellipse",
            "Draw the two diameters and the fitted ellipse",
            lambda _: self.changed.emit(),
            "E",
            checked=False,
        )
        self._more = QMenu(self, icon=theme.icon("more"), toolTipsVisible=True)
        self._more.menuAction().setToolTip("Rename, colour, delete and more")
        self._more.addActions([self.rename, self._colours, self.delete, self.delete_everywhere])
        self._more.addSeparator()
        self._more.addActions([self.automatic, self.guides])

    def _unfold(self, unfolded: bool) -> None:
        self.unfolded.setIcon(theme.icon("unfolded" if unfolded else "folded"))
        self.details.setVisible(unfolded)
        self.changed.emit()

    def _measure(self) -> None:
        workspace, outline = self._workspace, self._workspace.outline
        scan, frame, calibration = workspace.scan, workspace.frame, workspace.study.calibration
        if self._measuring == (outline, frame, calibration):
            return
        self._measuring = outline, frame, calibration
        unit = scan.brightness_unit if scan else ""
        workspace.jobs.latest(
            "measure",
            lambda: outline and measure(outline, scan, frame, calibration=calibration),
            lambda result: self.details.show_measures(result, unit),
            failed=lambda _: self.details.show_measures(None),
            scope="window",
            keep_up=True,
        )


class Details(QWidget):
    """Its lines stay in place whatever is selected, so that the panel never jumps."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 0, 6, 4)
        grid.setVerticalSpacing(0)
        self.values = {key: widgets.label("–") for key in MEASURES if key != "distance"}
        for line, (key, value) in enumerate(self.values.items()):
            name = widgets.label(MEASURES[key][0], "note")
            name.setToolTip(_TIPS.get(key, ""))
            grid.addWidget(name, line, 0)
            grid.addWidget(value, line, 1, Qt.AlignmentFlag.AlignRight)

    def show_measures(self, result: Measurements | None, brightness_unit: str = "") -> None:
        row = cells(result) if result else {}
        for key, value in self.values.items():
            known = row.get(key) is not None
            text = quantity(row[key], row["unit"], MEASURES[key][1]) if known else "–"
            unit = brightness_unit if known and key == "mean_brightness" else ""
            value.setText(f"{text} {unit}".strip())
