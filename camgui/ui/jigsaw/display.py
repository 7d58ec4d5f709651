"""The choice of view, and the overlays that show it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QFrame

from camgui.ui.canvas.pieces import FillOverlay
from camgui.ui.jigsaw import views
from camgui.ui.jigsaw.regions import Regions
from camgui.ui.mode import Mode
from camgui.ui.widgets import action, heading, label, row

_VIEWS = {
    "Borders": ("Draw the pieces' borders", "B"),
    "Means": ("Fill each piece with its mean", "M"),
    "Strength": ("Shade each border by its discriminability, delta", "S"),
    "Cells": ("Draw the quadtree cells along each border, at its N* scale", "C"),
}
_LEGENDS = {"Strength": ("δ = −10", "−100,000"), "Cells": ("64 px", "1 px")}


class Display(QObject):
    def __init__(self, mode: Mode, regions: Regions) -> None:
        super().__init__(mode)
        self._regions = regions
        self._mode, self._workspace = mode, mode.workspace
        self._formation = mode.services.stage.formation
        self._viewpoint = mode.canvas.viewpoint
        self.view = "Borders"
        self._shades: np.ndarray | None = None
        self.means = mode.canvas.add_layer(z=-2).add(FillOverlay())  # under the borders
        self.strength = mode.layer.add(views.StrengthOverlay())
        self.cells = mode.layer.add(views.CellsOverlay())

        group = QActionGroup(self)
        choices = [
            action(
                mode.menu,
                name,
                tip,
                partial(self._choose, name),
                key,
                checked=name == self.view,
                group=group,
            )
            for name, (tip, key) in _VIEWS.items()
        ]
        mode.menu.addSeparator()
        self._ends = label(role="note"), label(role="note")
        self._legend = row(self._ends[0], _colour_bar(), self._ends[1])
        self._legend.hide()
        for widget in (heading("View"), row(*choices), self._legend):
            mode.column.addWidget(widget)
        regions.changed.connect(self.refresh)
        self._formation.changed.connect(self.refresh)
        self._viewpoint.tone_changed.connect(self._follow_tone)

    def refresh(self) -> None:
        workspace = self._workspace
        jigsaw, step, frame = self._regions.jigsaw, self._formation.shown, workspace.current
        self._mode.jobs.cancel("jigsaw view")
        self.means.set_fill(None)
        self.strength.set_jigsaw(None)
        self.cells.set_sides(None)
        self._shades = None
        if not self._mode.active or frame is None:
            return
        if step and self.view == "Means":
            self._shades = views.step_shades(step, frame.picture)
            table = views.fill_table(self._shades, self._viewpoint)
            self.means.set_fill(step.grid, table, step.cell, step.shape)
        elif jigsaw is None or self._formation.active:
            return
        elif self.view == "Means":
            self._work(
                lambda: views.mean_shades(jigsaw.labels, frame.picture.levels[0]),
                partial(self._fill, jigsaw.labels),
            )
        elif self.view == "Strength":
            self._work(
                lambda: jigsaw.derived(views.strength_colours),
                lambda _: self.strength.set_jigsaw(jigsaw),
            )
        elif self.view == "Cells":
            self._work(lambda: jigsaw.derived(views.cell_sides), self.cells.set_sides)

    def _work(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self._mode.jobs.latest("jigsaw view", work, done)

    def _fill(self, labels: np.ndarray, shades: np.ndarray) -> None:
        self._shades = shades
        self.means.set_fill(labels, views.fill_table(shades, self._viewpoint))

    def _follow_tone(self) -> None:
        if self._shades is not None:
            self.means.set_table(views.fill_table(self._shades, self._viewpoint))

    def _choose(self, view: str) -> None:
        self.view = view
        self._mode.services.layers.pieces.action.setChecked(view == "Borders")
        self._legend.setVisible(view in _LEGENDS)
        for end, text in zip(self._ends, _LEGENDS.get(view, ("", "")), strict=True):
            end.setText(text)
        self.refresh()


def _colour_bar() -> QFrame:
    last = len(views.RAMP) - 1
    stops = ", ".join(f"stop:{index / last} {colour}" for index, colour in enumerate(views.RAMP))
    bar = QFrame()
    bar.setFixedHeight(8)
    bar.setMinimumWidth(170)
    bar.setStyleSheet(f"background: qlineargradient(x1:0, y1:0, x2:1, y2:0, {stops})")
    return bar
