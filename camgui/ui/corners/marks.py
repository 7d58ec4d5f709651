"""What Corners mode draws over the image."""

import numpy as np
import pyqtgraph as pg

from camgui.corners.result import Corners
from camgui.ui import theme
from camgui.ui.canvas.canvas import Layer

NO_POINTS = np.empty((0, 2))
_SMOOTH_UP_TO = 1500  # points; antialiasing more would slow the slider


class Dots(pg.ScatterPlotItem):
    def __init__(self, colour: str) -> None:
        super().__init__(size=8, pen=pg.mkPen("k"), brush=pg.mkBrush(colour), antialias=True)

    def set_points(self, xy: np.ndarray) -> None:
        if len(xy) or len(self.data):
            self.setData(pos=xy)


class TrueCorners(Dots):
    def __init__(self) -> None:
        super().__init__("w")
        self.setSize(15)
        self.setBrush(None)
        self.setPen(pg.mkPen("w", width=1.2))


class Strokes(pg.PlotCurveItem):
    def __init__(self, colour: str, width: float = 1.6) -> None:
        super().__init__(pen=pg.mkPen(colour, width=width), skipFiniteCheck=True)
        self.setSegmentedLineMode("on")

    def set_paths(self, paths: np.ndarray) -> None:
        """Draw (n, points, 2) separate paths."""
        x, y = np.stack([paths[:, :-1], paths[:, 1:]], axis=2).reshape(-1, 2).T
        self.setData(x, y, connect="pairs", antialias=len(x) <= _SMOOTH_UP_TO)


class CornerMarks:
    """A result's corners, lines and arcs, and the arms and descriptors of one corner."""

    def __init__(self, layer: Layer) -> None:
        self.lines = layer.add(Strokes(theme.SKY))
        self.arcs = layer.add(Strokes(theme.PINK))
        self._arms = layer.add(Strokes(theme.YELLOW, 3))
        self.truth = layer.add(TrueCorners())
        self.dots = layer.add(Dots(theme.ORANGE))
        self.card = layer.add(pg.TextItem(color=theme.TEXT, fill=theme.PANEL, border=theme.RULE))
        self.card.hide()

    def show(self, corners: Corners | None) -> None:
        nothing = np.empty((0, 2, 2))
        self.dots.set_points(NO_POINTS if corners is None else corners.xy)
        self.lines.set_paths(nothing if corners is None else corners.lines)
        self.arcs.set_paths(nothing if corners is None else corners.arc_points(40))

    def point_out(self, corners: Corners, index: int, towards: tuple[float, float]) -> None:
        """The card opens `towards` an image point, so that it stays in view."""
        x, y = corner = corners.xy[index]
        turns = np.radians(corners.direction[index] + corners.angle[index] * np.array([-0.5, 0.5]))
        arms = np.column_stack([np.cos(turns), np.sin(turns)]) * corners.arm_lengths[index, :, None]
        self._arms.set_paths(corner + np.array([[arms[0], (0, 0), arms[1]]]))
        self.card.setText(describe(corners, index))
        self.card.setAnchor((-0.08 if x < towards[0] else 1.08, -0.1 if y < towards[1] else 1.1))
        self.card.setPos(x, y)
        self.card.show()
        self._arms.show()

    def point_at_nothing(self) -> None:
        self.card.hide()
        self._arms.hide()


def describe(corners: Corners, index: int) -> str:
    (x, y), (first, second) = corners.xy[index], corners.arm_lengths[index]
    return (
        f"{'Junction' if corners.junction[index] else 'Corner'}\n"
        f"At {x:.2f}, {y:.2f}\n"
        f"Angle {corners.angle[index]:.1f}°\n"
        f"Direction {corners.direction[index]:.0f}°\n"
        f"Contrast {corners.contrast[index]:+.4g}\n"
        f"Arms {first:.0f} and {second:.0f} px\n"
        f"Strength {corners.strength[index]:.0f}"
    )
