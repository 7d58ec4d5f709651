"""One outline on one frame. Importing this file loads no compiler."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.shapes.patch import Patch, fill, sweep

Point = tuple[float, float]
Pixel = tuple[int, int]

METHODS = {
    "guided": "Pieces are chosen with the help of a small model that has learned from scans",
    "roundness": "The paper's method: pieces join to make a round shape, with nothing learned",
}


@dataclass(frozen=True, eq=False)
class Stroke:
    """A hand edit: a brush's path, or with `radius` 0 a filled curve, added or taken away."""

    points: np.ndarray
    radius: float
    add: bool

    def patch(self, shape: tuple[int, ...]) -> Patch:
        return sweep(self.points, self.radius, shape) if self.radius else fill(self.points, shape)


@dataclass(frozen=True, eq=False)
class Outline:
    """One closed curve, with the clicks and hand edits that made it.

    `contour` is (n, 2) floats, (x, y), clockwise on the screen, the first point not repeated.
    `shape` is the frame's (rows, columns). `method` is "guided", "roundness" or "drawn", and
    `origin` is "clicked", "edited" or "propagated".
    """

    contour: np.ndarray
    shape: tuple[int, int]
    method: str = "drawn"
    include: tuple[Point, ...] = ()
    exclude: tuple[Point, ...] = ()
    strokes: tuple[Stroke, ...] = ()
    origin: str = "clicked"

    @property
    def patch(self) -> Patch:
        """The mask in its bounding box."""
        return fill(self.contour, self.shape)

    @property
    def mask(self) -> np.ndarray:
        """The pixels whose centres lie inside the contour, as booleans of the frame's shape."""
        return self.patch.in_frame(self.shape)

    @property
    def traceable(self) -> bool:
        """Whether the outline follows from its clicks, so that it can be traced again."""
        return self.method in METHODS and bool(self.include)

    @property
    def reviewed(self) -> bool:
        """False while an outline carried from another frame is neither accepted nor edited."""
        return self.origin != "propagated"


def pixel_at(point: Iterable[float]) -> Pixel:
    """The (x, y) of the pixel that a point lies in."""
    x, y = point
    return int(np.floor(x + 0.5)), int(np.floor(y + 0.5))


def checked_points(points: Iterable, shape: tuple[int, ...]) -> tuple[Point, ...]:
    """Clicks as a tuple of (x, y) floats. One that misses the image is an error."""
    try:
        clicks = tuple((float(x), float(y)) for x, y in points)
    except (TypeError, ValueError):
        raise CamguiError("Clicks must be a list of (x, y) pairs.") from None
    height, width = shape[:2]
    for x, y in clicks:
        if not (-0.5 <= x < width - 0.5 and -0.5 <= y < height - 0.5):
            raise CamguiError(f"The click ({x:g}, {y:g}) is outside the {width}x{height} image.")
    return clicks
