"""Jigsaw mode: its parts, and the piece or border that the user points at or picks."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal

import camgui
from camgui.engine.regions.shapes import region_table
from camgui.io.export.tables import piece_columns
from camgui.outline.edits import Point
from camgui.ui.jigsaw.exports import jigsaw_exports
from camgui.ui.jigsaw.forming import Forming
from camgui.ui.jigsaw.inspector import Choice, Inspector, choice_at, read
from camgui.ui.jigsaw.reference import Reference
from camgui.ui.jigsaw.regions import Regions
from camgui.ui.jigsaw.table import PieceTable
from camgui.ui.jigsaw.views import ChoiceOverlay, Display
from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.ui.widgets import action, heading, row
from camgui.workspace.workspace import Workspace

_BORDER_REACH = 2.5  # screen pixels


class JigsawMode(Mode):
    title = "Jigsaw"
    tip = "Watch the image being cut into pieces, and inspect them"
    shows = frozenset({"pieces"})
    draws_pieces = True
    outline_wanted = Signal(object)  # a function for another thread, which makes it

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        self.picked: Choice = ()
        self.hovered: Choice = ()
        self.regions = Regions(workspace, self.menu)
        self.forming = Forming(self, self.regions)
        self.column.addWidget(self.regions)
        self.display = Display(self, self.regions)
        self.inspector = Inspector()
        self.table = PieceTable()
        self._heading = heading("Pieces")
        tip = "Turn the piece or region that is picked into an outline, to measure and edit"
        self.to_outline = action(self.menu, "Make an outline", tip, self._make_outline, "N")
        self._heading.setMinimumWidth(170)
        self.column.addWidget(row(self._heading, self.to_outline))
        self.column.addWidget(self.inspector)
        self.column.addWidget(self.table, 1)
        self.reference = Reference(self, self.regions)
        self.picked_overlay = self.layer.add(ChoiceOverlay(0.35))
        self.hovered_overlay = self.layer.add(ChoiceOverlay(0.25))
        self.exports = jigsaw_exports(workspace, self.regions)
        self.table.chosen.connect(self._pick_from_table)
        self.regions.changed.connect(self._follow_jigsaw)
        services.playback.play.toggled.connect(self._fill_table)
        self.set_hint("Click a piece or a border to keep its numbers in view.")

    def enter(self) -> None:
        self.regions.set_active(True)

    def leave(self) -> None:
        self.regions.set_active(False)
        self.services.stage.show_instead(None)

    def hover(self, point: Point | None) -> None:
        choice = self._choice_at(point) if point else ()
        if choice != self.hovered:
            self.hovered = choice
            self.hovered_overlay.set_choice(self.regions.jigsaw, choice)
            self._inspect()

    def click(self, point: Point, button: Qt.MouseButton, modifiers: Qt.KeyboardModifier) -> None:
        choice = self._choice_at(point)
        self._pick(() if choice == self.picked or button != Qt.MouseButton.LeftButton else choice)

    def _choice_at(self, point: Point) -> Choice:
        jigsaw = self.regions.jigsaw
        if jigsaw is None or self.services.stage.formation.active:
            return ()
        return choice_at(jigsaw.labels, point, _BORDER_REACH / self.canvas.scale_on_screen)

    def _pick(self, choice: Choice) -> None:
        self.picked = choice
        self.picked_overlay.set_choice(self.regions.jigsaw, choice)
        self.table.select(choice[0] if len(choice) == 1 else None)
        self.to_outline.setEnabled(len(choice) == 1)
        self._inspect()

    def _make_outline(self) -> None:
        jigsaw, (piece,) = self.regions.jigsaw, self.picked
        assert jigsaw is not None
        self.outline_wanted.emit(
            lambda: replace(camgui.outline_of(jigsaw.labels == piece), method="drawn")
        )
        self.services.layers.outlines.action.setChecked(True)
        self._pick(())

    def _pick_from_table(self, piece: int) -> None:
        self._pick((piece,))
        x, y = (float(self.table.pieces.columns[axis][piece]) for axis in "xy")
        if not self.canvas.rect().contains(self.canvas.to_screen((x, y)).toPoint()):
            self.canvas.viewpoint.move((x, y))

    def _inspect(self) -> None:
        jigsaw, choice = self.regions.jigsaw, self.hovered or self.picked
        if jigsaw and choice:
            reading = partial(read, jigsaw, choice, "region" if self.regions.joined else "piece")
            self.jobs.latest("reading", reading, self.inspector.set_reading, keep_up=True)
        else:
            self.jobs.cancel("reading")
            self.inspector.set_reading(None)

    def _follow_jigsaw(self) -> None:
        if self.active:
            self.services.stage.show_instead(self.regions.jigsaw)
        self._heading.setText("Regions" if self.regions.joined else "Pieces")
        self.hover(None)
        self._pick(())
        self._fill_table()

    def _fill_table(self) -> None:
        """Nobody can read the table while a loop plays, so it then stays empty."""
        jigsaw = self.regions.jigsaw
        self.jobs.cancel("piece table")
        self.table.set_columns({})
        if jigsaw and self.active and not self.services.playback.play.isChecked():
            columns = partial(region_table if self.regions.joined else piece_columns, jigsaw)
            self.jobs.latest("piece table", columns, self.table.set_columns)
