"""The marks that show corners, lines, cuts and trails on a canvas."""

import itertools
from collections.abc import Iterable, Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QImage, QTransform

from camgui.corners.result import Corners
from camgui.corners.tracking import Tracks
from camgui.ui import theme
from camgui.ui.canvas.canvas import Canvas, Layer
from camgui.ui.canvas.raster import ScreenItem, as_image, rgba

VERTEX, JUNCTION, CUT = theme.ORANGE, "#ffffff", theme.YELLOW
_TRAIL = "#ff5c8a"
NO_POINTS = np.empty((0, 2))
NO_SEGMENTS = np.empty((0, 2, 2))
_SPECK = 7  # screen pixels
_CARD_GAP = 1.1  # card sizes from its corner to the card's far side
_MOST_RUNS = 3000  # more would be a blur
_SMOOTH_UP_TO = 1500  # points; antialiasing more would slow the slider


class Dots(pg.ScatterPlotItem):
    def __init__(self, colour: str, symbol: str = "o", size: float = 10) -> None:
        super().__init__(
            size=size,
            symbol=symbol,
            pen=pg.mkPen("k"),
            brush=pg.mkBrush(colour),
            antialias=True,
        )

    def set_points(self, xy: np.ndarray) -> None:
        if len(xy) or len(self.data):
            self.setData(pos=xy)


class Circles(Dots):
    def __init__(self, colour: str, size: float) -> None:
        super().__init__(colour)
        self.setSize(size)
        self.setBrush(None)
        self.setPen(pg.mkPen(colour, width=1.6))


class Specks(ScreenItem):
    """Small squares, of which there may be a hundred thousand: too many for `Dots`."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self.xy, self._colour = NO_POINTS, np.uint32(rgba(colour))

    def set_points(self, xy: np.ndarray) -> None:
        self.xy = xy
        self.refresh(tuple(xy.max(axis=0)[::-1] + _SPECK) if len(xy) else None)

    def draw(self, to_screen: QTransform, area: QRect, density: float) -> QImage:
        scale, shift = (to_screen.m11(), to_screen.m22()), (to_screen.dx(), to_screen.dy())
        at = (self.xy * scale + shift - area.topLeft().toTuple()).astype(int) - _SPECK // 2
        at = at[((at >= 0) & (at <= np.array(area.size().toTuple()) - _SPECK)).all(axis=1)]
        colours = np.zeros((area.height(), area.width()), np.uint32)
        for down, right in itertools.product(range(_SPECK), repeat=2):
            colours[at[:, 1] + down, at[:, 0] + right] = self._colour
        return as_image(colours, QImage.Format.Format_ARGB32_Premultiplied)


class Strokes(pg.PlotCurveItem):
    def __init__(self, colour: str, width: float = 2) -> None:
        super().__init__(pen=pg.mkPen(colour, width=width), skipFiniteCheck=True)
        self.setSegmentedLineMode("on")

    def set_segments(self, ends: np.ndarray) -> None:
        """Draw (n, 2, 2) straight segments."""
        x, y = ends.reshape(-1, 2).T
        self.setData(x, y, connect="pairs", antialias=len(x) <= _SMOOTH_UP_TO)


def joined_up(paths: Iterable[np.ndarray]) -> np.ndarray:
    """The (n, 2, 2) straight segments of some paths, for `Strokes`."""
    return np.concatenate([NO_SEGMENTS, *(np.stack([p[:-1], p[1:]], axis=1) for p in paths)])


class CornerMarks:
    """The items on one layer. A corner can be pointed out with its arms and descriptors."""

    def __init__(self, layer: Layer) -> None:
        colours = {"lines": theme.SKY, "arcs": theme.PINK, "splines": theme.GREEN}
        self.curves = {kind: layer.add(Strokes(colour)) for kind, colour in colours.items()}
        self.runs = layer.add(Strokes(CUT))
        self.cuts = layer.add(Specks(CUT))
        self.trails = layer.add(Strokes(_TRAIL, 2))
        self.junctions = layer.add(Dots(JUNCTION, "d", 11))
        self.vertices = layer.add(Dots(VERTEX, "o", 12))
        self._arms = layer.add(Strokes(theme.YELLOW, 3))
        self.card = layer.add(pg.TextItem(color=theme.TEXT, fill=theme.PANEL, border=theme.RULE))
        self.card.setZValue(1)
        self.card.hide()

    def show_corners(self, corners: Corners | None, shown: np.ndarray) -> None:
        """Draw the corners that `shown` flags."""
        for dots, vertex in ((self.vertices, True), (self.junctions, False)):
            dots.set_points(
                corners.xy[shown & (corners.vertex == vertex)] if corners else NO_POINTS
            )

    def show_curves(self, segments: Mapping[str, np.ndarray]) -> None:
        for kind, strokes in self.curves.items():
            strokes.set_segments(segments.get(kind, NO_SEGMENTS))

    def show_trails(self, tracks: Tracks | None, shown: np.ndarray) -> None:
        """Draw where the corners that `shown` flags have been."""
        trails = tracks.trails[: len(shown)][shown] if tracks else NO_SEGMENTS
        self.trails.set_segments(np.stack([trails[:, :-1], trails[:, 1:]], axis=2))

    def show_cuts(self, corners: Corners | None) -> None:
        few = corners is not None and len(corners.runs) <= _MOST_RUNS
        self.runs.set_segments(corners.runs if corners is not None and few else NO_SEGMENTS)
        self.cuts.set_points(corners.cuts if corners is not None else NO_POINTS)

    def point_out(self, corners: Corners, index: int, canvas: Canvas) -> None:
        """The card opens into a quarter that neither arm enters, and in view if it can."""
        corner = corners.xy[index]
        turns = np.radians(corners.direction[index] + corners.angle[index] * np.array([-0.5, 0.5]))
        ways = np.column_stack([np.cos(turns), np.sin(turns)])
        ends = corner + ways * corners.arm_lengths[index, :, None]
        self._arms.set_segments(np.array([[corner, end] for end in ends]))
        self.card.setText(describe(corners, index))
        at, size = canvas.to_screen(tuple(corner)), self.card.boundingRect().size()

        def merit(quarter: tuple[int, ...]) -> tuple[bool, bool, float]:
            far = at + QPointF(quarter[0] * size.width(), quarter[1] * size.height()) * _CARD_GAP
            clear = not (ways * quarter > 0).all(axis=1).any()
            return clear, canvas.rect().contains(far.toPoint()), -(ways @ quarter).max()

        quarter = max(itertools.product((-1, 1), repeat=2), key=merit)
        self.card.setAnchor([0.5 - side * (_CARD_GAP - 0.5) for side in quarter])
        self.card.setPos(*corner)
        self.card.show()
        self._arms.show()

    def point_at_nothing(self) -> None:
        self.card.hide()
        self._arms.hide()


def describe(corners: Corners, index: int) -> str:
    (x, y), (first, second) = corners.xy[index], corners.arm_lengths[index]
    kind = "Vertex" if corners.vertex[index] else "Förstner junction"
    return (
        f"{kind}{' of three or more edges' if corners.junction[index] else ''}\n"
        f"At {x:.2f}, {y:.2f}\n"
        f"Angle {corners.angle[index]:.1f}°\n"
        f"Direction {corners.direction[index]:.0f}°\n"
        f"Contrast {corners.contrast[index]:+.4g}\n"
        f"Arms {first:.0f} and {second:.0f} px\n"
        f"Strength {corners.strength[index]:.0f}"
    )
