"""What a user can do to an outline, as plain values. `editing.apply` carries them out.

Every field is a number, a flag, a point or a tuple of points, so an edit is saved as its name in
`EDITS` and its `dataclasses.asdict`, and read back as `EDITS[name](**fields)`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import get_args

import numpy as np

from camgui.errors import CamguiError
from camgui.outline.shapes.geometry import Ellipse
from camgui.outline.shapes.geometry import Pixel as Pixel
from camgui.outline.shapes.geometry import Point as Point
from camgui.outline.shapes.geometry import Points as Points
from camgui.outline.shapes.geometry import pixel_at as pixel_at

_FURTHEST = 1e7  # pixels: no sound coordinate comes near


@dataclass(frozen=True)
class Edit:
    """Takes lists and arrays too, and keeps them as plain floats and tuples."""

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _plain(getattr(self, field.name), field.type))


class Prompt(Edit, ABC):
    """A gesture that can start an outline."""

    @property
    @abstractmethod
    def points(self) -> Points: ...

    @property
    def anchor(self) -> Point:
        """The middle of the points, which lies inside the target."""
        x, y = np.mean(self.points, axis=0).tolist()
        return x, y

    @property
    def inner_points(self) -> Points:
        """Halfway from each point to the anchor: a point on an edge may miss the scan."""
        return tuple(map(tuple, (np.add(self.points, self.anchor) / 2).tolist()))


@dataclass(frozen=True)
class Click(Prompt):
    """A point that belongs to the outline, or does not."""

    point: Point
    include: bool = True

    @property
    def points(self) -> Points:
        """The centre of the clicked pixel, so that the coordinates on show repeat an outline."""
        x, y = pixel_at(self.point)
        return ((float(x), float(y)),)


@dataclass(frozen=True)
class Drag(Prompt):
    """A line across a structure, from edge to edge."""

    start: Point
    end: Point

    @property
    def points(self) -> Points:
        return self.start, self.end


@dataclass(frozen=True)
class Landmarks(Prompt):
    """A ventricle's apex and its two mitral hinges, in either order."""

    apex: Point
    first_hinge: Point
    second_hinge: Point

    @property
    def points(self) -> Points:
        return self.apex, self.first_hinge, self.second_hinge


@dataclass(frozen=True)
class Crossing(Edit):
    """A second line from edge to edge, across a drag or a ventricle, which gives the width."""

    start: Point
    end: Point

    @property
    def points(self) -> Points:
        return self.start, self.end


@dataclass(frozen=True)
class MoveEnd(Edit):
    """The one of `Outline.ends` that is nearest to `start`, moved to `end`.

    It rewrites the gesture that placed that end, so it is never among an outline's edits.
    """

    start: Point
    end: Point


@dataclass(frozen=True)
class Alternative(Edit):
    """The choice of the alternative nearest to this area, in pixels."""

    area: float


@dataclass(frozen=True)
class Stroke(Edit):
    """A brush's path, or with `radius` 0 a lasso's closed curve, added or taken away."""

    points: Points
    radius: float
    add: bool


@dataclass(frozen=True)
class Pull(Edit):
    """The border nearest to `start`, pulled as far as `end` is from it."""

    start: Point
    end: Point


@dataclass(frozen=True)
class Reshape(Edit):
    """The main curve, redrawn smoothly through a few points."""

    points: Points


@dataclass(frozen=True)
class Oval(Edit):
    """The outline, replaced by an ellipse, whose fields are those of `geometry.Ellipse`.

    One that is `fitted` to the outline is not the user's work, and signs nothing off. If it is
    also `outer`, it was moved from there to the outer edge of a skull or an abdomen.
    """

    x: float
    y: float
    major: float
    minor: float
    angle: float
    fitted: bool = False
    outer: bool = False

    @property
    def ellipse(self) -> Ellipse:
        return Ellipse(self.x, self.y, self.major, self.minor, self.angle)


@dataclass(frozen=True)
class Move(Edit):
    """The whole outline, shifted."""

    dx: float
    dy: float


HandEdit = Stroke | Pull | Reshape | Oval | Move

EDITS: dict[str, type[Edit]] = {
    kind.__name__.lower(): kind
    for kind in (Click, Drag, Landmarks, Crossing, Alternative, *get_args(HandEdit))
}


def _plain(value: object, kind: object) -> object:
    if kind is bool:
        return bool(value)
    dimensions = (float, Point, Points).index(kind)
    expected = ("a number", "an (x, y) pair", "a list of (x, y) pairs")[dimensions]
    try:
        numbers = np.asarray(value, float)
    except (TypeError, ValueError):
        raise CamguiError(f"Expected {expected}.") from None
    if numbers.ndim != dimensions or numbers.shape[-1:] not in ((), (2,)) or not numbers.size:
        raise CamguiError(f"Expected {expected}.")
    if not (np.abs(numbers) < _FURTHEST).all():
        raise CamguiError("A coordinate is not a number, or is far outside any image.")
    plain = numbers.tolist()
    return plain if kind is float else tuple(plain) if kind is Point else tuple(map(tuple, plain))
