"""The worksheet with its commands and, folded away, every measure of the selected outline."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QVBoxLayout, QWidget

from camgui.study.exams import units
from camgui.study.measure import Measurements, measure
from camgui.study.model import COLOURS
from camgui.study.table import MEASURES, cells, unit_of
from camgui.ui import theme, widgets
from camgui.ui.contour import style
from camgui.ui.contour.panel.table import WorksheetTable, swatch
from camgui.workspace.contour.examining import Examining

_TIPS = {
    "longest_diameter": "The two points of the outline that lie farthest apart",
    "perpendicular_diameter": "The longest line inside the outline at right angles to that",
    "ellipse_circumference": "Of the ellipse that fits the outline, as for head circumference",
    "roundness": "Perimeter² / area: 12.6 for a circle, and more for any other shape",
    "mean_brightness": "In the file's own units, whatever the display settings",
}


class ItemsPanel(QWidget):
    changed = Signal()

    def __init__(self, examining: Examining, menu: QMenu, start_new: Callable[[], None]) -> None:
        super().__init__()
        self._examining, self._workspace = examining, examining.editor.workspace
        self._measuring: object = None
        self.table, self.details = WorksheetTable(examining), Details()
        self.details.hide()
        self._add_entries(menu, start_new)
        more = style.button(self.more)
        more.setAccessibleName("More")
        more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(
            lambda place: self.more.popup(self.table.mapToGlobal(place))
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        self._heading = widgets.label(role="section")
        self.buttons = style.line(
            None, self._heading, None, style.button(self.new), more, spacing=0
        )
        column.addLayout(self.buttons)
        column.addWidget(self.table, 1)
        self.foot = style.line(None, style.button(self.unfolded), None, spacing=0)
        column.addLayout(self.foot)
        column.addWidget(self.details)

    def refresh(self) -> None:
        workspace, selected, examining = self._workspace, self._workspace.selected, self._examining
        exam, sheet = examining.editor.exam, examining.sheet
        self._heading.setText("Outlines" if exam.grouping == "none" else "Worksheet")
        self.table.refresh()
        for entry in (self.rename, self._colours):
            entry.setEnabled(selected is not None)
        is_structure = selected is not None and not selected.is_caliper
        self.delete.setEnabled(bool(workspace.outline if is_structure else selected))
        self.delete_everywhere.setEnabled(is_structure)
        self.delete_everywhere.setVisible(len(workspace.scan or ()) > 1)
        view = sheet.view_of(examining.selected_id) if sheet else None
        for entry, offered in (
            (self.unassign, len(exam.roles) > 1),
            (self.swap, exam.alternatives),
        ):
            entry.setVisible(offered)
            entry.setEnabled(bool(view and view.role))
        self.swap.setText("Swap " + " and ".join(role.key for role in exam.roles))
        if self.unfolded.isChecked():
            self._measure()

    def _add_entries(self, menu: QMenu, start_new: Callable[[], None]) -> None:
        examining, editor = self._examining, self._examining.editor
        tip = "The next gesture starts another outline"
        self.new = widgets.action(menu, "New outline", tip, start_new, "N", icon="new")
        self.new.setIconText("New")
        self.more = menu.addMenu(theme.icon("more"), "Selected item")
        self.more.menuAction().setToolTip("Rename, colour, delete and more")
        self.more.menuAction().setIconVisibleInMenu(False)
        act = partial(widgets.action, self.more)
        self.rename = act("Rename", "Rename the selected item", self.table.rename, "F2")
        colours = self.more.addMenu("Colour")
        for name, colour in COLOURS.items():
            tip, choose = f"Draw it in {name.lower()}", partial(editor.recolour, colour)
            widgets.action(colours, name, tip, choose).setIcon(swatch(colour))
        self._colours = colours.menuAction()
        tip = "Say again which view, of which finding, this is"
        self.unassign = act("Choose its view again", tip, examining.unassign)
        self.swap = act("Swap", "They were given the wrong way round", examining.swap_views)
        tip = "Delete the selected item from this frame"
        self.delete = act("Delete", tip, editor.delete, "Delete")
        tip, everywhere = "Delete it from the whole loop", partial(editor.delete, everywhere=True)
        self.delete_everywhere = act("Delete from all frames", tip, everywhere, "Shift+Delete")
        self.more.addSeparator()
        tip = "Area, perimeter and the rest, for the selected outline"
        self.unfolded = act("All measures", tip, self._unfold, "I", checked=False, icon="folded")
        self.guides = act(
            "Show diameters and ellipse",
            "Draw the two diameters and the fitted ellipse",
            lambda _: self.changed.emit(),
            "E",
            checked=False,
        )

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
            text = units.precise(row[key], unit_of(row, key)) if known else "–"
            unit = brightness_unit if known and key == "mean_brightness" else ""
            value.setText(f"{text} {unit}".strip())
