"""The views of a jigsaw (borders, means, strength and cells), and the overlays that draw them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup, QColor
from PySide6.QtWidgets import QFrame

from camgui.engine.borders import border_cells, border_index
from camgui.engine.jigsaw import Jigsaw, Step
from camgui.ui import theme
from camgui.ui.canvas.pieces import FillOverlay, edges, sample, widened
from camgui.ui.canvas.raster import Overlay, rgba
from camgui.ui.canvas.viewpoint import Viewpoint
from camgui.ui.jigsaw.regions import Regions
from camgui.ui.mode import Mode
from camgui.ui.widgets import action, heading, label, row
from camgui.workspace.picture import Picture

_VIEWS = {
    "Borders": ("Draw the pieces' borders", "B"),
    "Means": ("Fill each piece with its mean", "M"),
    "Strength": ("Shade each border by its discriminability, delta", "S"),
    "Cells": ("Draw the quadtree cells along each border, at its N* scale", "C"),
}
_LEGENDS = {"Strength": ("δ = −10", "−100,000"), "Cells": ("64 px", "1 px")}
# Weak to strong. Lightness rises all the way, so the order survives any colour blindness.
RAMP = ("#4636b8", "#a52c8f", "#e5603c", "#fbb41a", "#fcffa4")
STRENGTH_DECADES = (1, 5)  # the ramp spans -delta from 10 to 100,000
_CELL_DOUBLINGS = 6
_STEP_SAMPLES = 100_000
_BLOCK = 1_000_000  # pixels: bincount holds the GIL as it scans them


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
        self.strength = mode.layer.add(StrengthOverlay())
        self.cells = mode.layer.add(CellsOverlay())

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
            self._shades = step_shades(step, frame.picture)
            table = fill_table(self._shades, self._viewpoint)
            self.means.set_fill(step.grid, table, step.cell, step.shape)
        elif jigsaw is None or self._formation.active:
            return
        elif self.view == "Means":
            self._work(
                lambda: mean_shades(jigsaw.labels, frame.picture.levels[0]),
                partial(self._fill, jigsaw.labels),
            )
        elif self.view == "Strength":
            self._work(
                lambda: jigsaw.derived(strength_colours),
                lambda _: self.strength.set_jigsaw(jigsaw),
            )
        elif self.view == "Cells":
            self._work(lambda: jigsaw.derived(cell_sides), self.cells.set_sides)

    def _work(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self._mode.jobs.latest("jigsaw view", work, done)

    def _fill(self, labels: np.ndarray, shades: np.ndarray) -> None:
        self._shades = shades
        self.means.set_fill(labels, fill_table(shades, self._viewpoint))

    def _follow_tone(self) -> None:
        if self._shades is not None:
            self.means.set_table(fill_table(self._shades, self._viewpoint))

    def _choose(self, view: str) -> None:
        self.view = view
        self._mode.services.layers.pieces.action.setChecked(view == "Borders")
        self._legend.setVisible(view in _LEGENDS)
        for end, text in zip(self._ends, _LEGENDS.get(view, ("", "")), strict=True):
            end.setText(text)
        self.refresh()


def _colour_bar() -> QFrame:
    last = len(RAMP) - 1
    stops = ", ".join(f"stop:{index / last} {colour}" for index, colour in enumerate(RAMP))
    bar = QFrame()
    bar.setFixedHeight(8)
    bar.setMinimumWidth(170)
    bar.setStyleSheet(f"background: qlineargradient(x1:0, y1:0, x2:1, y2:0, {stops})")
    return bar


def ramp(positions: np.ndarray, opacity: float = 1.0) -> np.ndarray:
    """`rgba` colours for positions from 0 to 1."""
    stops = np.array([QColor(colour).toTuple() for colour in RAMP]) * opacity
    places = np.linspace(0, 1, len(RAMP))
    return _packed(*(np.interp(positions, places, band).round() for band in stops.T))


def mean_shades(labels: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """Each label's mean in each band, from 0 to 1; NaN for a label that is absent."""
    flat, bands, count = labels.ravel(), shown.reshape(labels.size, -1), int(labels.max()) + 1
    totals = np.zeros((1 + bands.shape[1], count))
    for start in range(0, flat.size, _BLOCK):
        block = slice(start, start + _BLOCK)
        totals += [np.bincount(flat[block], band, count) for band in (None, *bands[block].T)]
    with np.errstate(invalid="ignore"):
        return (totals[1:] / totals[0]).T / np.iinfo(shown.dtype).max


def step_shades(step: Step, picture: Picture) -> np.ndarray:
    """`mean_shades` of an unfinished jigsaw, from a sample that is small enough for any thread."""
    height, width = picture.shape
    stride = int(np.ceil(np.sqrt(height * width / _STEP_SAMPLES)))
    labels = sample(step.grid, np.arange(0, height, stride), np.arange(0, width, stride), step.cell)
    return mean_shades(labels, picture.levels[0][::stride, ::stride])


def fill_table(shades: np.ndarray, viewpoint: Viewpoint) -> np.ndarray:
    """Colours for a `FillOverlay`. Absent labels, and any past the last, are see-through."""
    toned = np.broadcast_to(viewpoint.toned(np.nan_to_num(shades)), (len(shades), 3))
    return np.append(_packed(*toned.T, 255 * np.isfinite(shades[:, 0])), np.uint32(0))


def strength_colours(jigsaw: Jigsaw) -> np.ndarray:
    weakest, strongest = STRENGTH_DECADES
    decades = np.log10(np.maximum(-jigsaw.borders.delta, 1))
    return ramp((decades - weakest) / (strongest - weakest))


def cell_sides(jigsaw: Jigsaw) -> np.ndarray:
    """For each pixel, the side of the smallest border cell that covers it, or 0."""
    x, y, side = border_cells(jigsaw).T
    height, width = jigsaw.labels.shape
    size = 2**_CELL_DOUBLINGS
    sides = np.zeros((-(-height // size), -(-width // size)), np.uint8)
    while True:
        chosen = side == size
        sides[y[chosen] // size, x[chosen] // size] = size
        if size == 1:
            return sides[:height, :width].copy()
        sides, size = sides.repeat(2, axis=1).repeat(2, axis=0), size // 2


class StrengthOverlay(Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.jigsaw: Jigsaw | None = None

    def set_jigsaw(self, jigsaw: Jigsaw | None) -> None:
        self.jigsaw = jigsaw
        self.refresh(jigsaw.labels.shape if jigsaw and jigsaw.count > 1 else None)

    def colours(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        assert self.jigsaw is not None
        jigsaw, table = self.jigsaw, self.jigsaw.derived(strength_colours)
        labels = sample(jigsaw.labels, rows, columns)
        flat, width = labels.ravel(), len(columns)
        here = np.flatnonzero(edges(labels))
        across = (flat[here] != flat[here - 1]) & (here % width > 0)
        there = here - np.where(across, 1, width)
        first, second = np.minimum(flat[here], flat[there]), np.maximum(flat[here], flat[there])
        found = border_index(jigsaw, np.stack([first, second], axis=1)).clip(max=len(table) - 1)
        # Zoomed out, neighbours on screen need not touch in the image.
        touch = (jigsaw.borders.first[found] == first) & (jigsaw.borders.second[found] == second)
        colours = np.zeros(labels.size, np.uint32)
        colours[there] = colours[here] = table[found] * touch
        return colours.reshape(labels.shape)


class CellsOverlay(Overlay):
    """The cells as squares, coloured by size: the smallest, on the strongest borders, brightest."""

    def __init__(self) -> None:
        super().__init__()
        self.sides: np.ndarray | None = None
        position = 1 - np.log2(np.maximum(np.arange(128), 1)) / _CELL_DOUBLINGS
        self._table = np.concatenate([ramp(position, 0.3), ramp(position)])
        self._table[::128] = 0

    def set_sides(self, sides: np.ndarray | None) -> None:
        self.sides = sides
        self.refresh(None if sides is None else sides.shape)

    def colours(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        assert self.sides is not None
        sides = sample(self.sides, rows, columns)
        # Two positions lie in different cells of side 2^k when they differ in bit k or above.
        down, along = ((p ^ np.roll(p, 1)).clip(max=255).astype(np.uint8) for p in (rows, columns))
        lines = edges(sides) | (np.maximum(down[:, None], along) >= sides)
        outer = np.zeros_like(sides)  # the far side of a cell is drawn on its empty neighbour
        outer[:, 1:] = sides[:, :-1]
        np.maximum(outer[1:], sides[:-1], out=outer[1:])
        outer *= sides == 0
        return self._table.take(sides | outer | lines.view(np.uint8) * np.uint8(128))


class ChoiceOverlay(Overlay):
    """One piece, or two pieces and the border between them."""

    def __init__(self, opacity: float) -> None:
        super().__init__()
        self._labels = np.zeros((1, 1), np.int32)
        self.pieces: tuple[int, ...] = ()
        self._tints = [np.uint32(rgba(colour, opacity)) for colour in (theme.YELLOW, theme.PINK)]

    def set_choice(self, jigsaw: Jigsaw | None, pieces: tuple[int, ...]) -> None:
        if pieces or self.pieces:
            self._labels = jigsaw.labels if jigsaw and pieces else np.zeros((1, 1), np.int32)
            self.pieces = pieces
            self.refresh(self._labels.shape if pieces else None)

    def colours(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        labels = sample(self._labels, rows, columns)
        inside = labels == self.pieces[0]
        colours = inside * self._tints[0]
        if len(self.pieces) == 1:
            colours[widened(edges(inside))] = rgba(theme.YELLOW)
            return colours
        other = labels == self.pieces[1]
        colours[other] = self._tints[1]
        near, near_other = (widened(mask | edges(mask)) for mask in (inside, other))
        colours[near & other | near_other & inside] = rgba("white")
        return colours


def _packed(*bands: np.ndarray) -> np.ndarray:
    red, green, blue, alpha = (band.astype(np.uint32) for band in bands)
    return alpha << 24 | red << 16 | green << 8 | blue
