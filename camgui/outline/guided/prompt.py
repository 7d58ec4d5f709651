"""What the user has said about a target, and where the network should look for it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from camgui.outline.guided.grid import Grid, grid_about
from camgui.outline.model import Point

Click = tuple[float, float, bool]  # x, y, and whether to include


@dataclass(frozen=True, eq=False)
class Prompt:
    """The first gesture and, if there are any, the corrections and the outline that they correct.

    `points` is one click, the two ends of a drag, or a ventricle's apex and two mitral hinges.
    `mask` is 8-bit, and its first pixel is the frame's pixel `origin`.
    """

    points: tuple[Point, ...]
    clicks: tuple[Click, ...] = ()
    mask: np.ndarray | None = None
    origin: Point = (0, 0)

    @property
    def axis(self) -> tuple[Point, Point] | None:
        """The line across the target: the drag, or from the apex to the middle of the annulus."""
        if len(self.points) < 2:
            return None
        x, y = np.mean(self.points[1:], 0).tolist()
        return self.points[0], (x, y)

    @property
    def all_clicks(self) -> tuple[Click, ...]:
        return ((*self.points[0], True), *self.clicks) if len(self.points) == 1 else self.clicks

    @property
    def wanted(self) -> list[Point]:
        """The points that the target holds or touches."""
        return [*self.points, *((x, y) for x, y, include in self.clicks if include)]

    def grid(self, side: float) -> Grid:
        """About the outline or the drag if there is one, or else `side` pixels about the click."""
        if self.mask is not None:
            step = 1 + max(self.mask.shape) // 64
            found = cv2.findNonZero(self.mask[::step, ::step])
            places = self.origin + step * (np.zeros(2) if found is None else found).reshape(-1, 2)
            areas = np.full(len(places), float(step * step))
            return grid_about(places[:, 0], places[:, 1], areas, self.wanted)
        if self.axis:
            x, y = np.mean(self.axis, 0).tolist()
            half = max(2.0, *(math.dist(point, (x, y)) for point in self.points))
            return Grid(x, y, 0.11 * half, 2.3 * half)
        return Grid(*self.points[0], 0.01 * side, 0.9 * side)
