"""One outline on one frame. Importing this file loads neither the compiler nor OpenCV."""

from __future__ import annotations  # or help() spells ArrayLike out

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from camgui.errors import CamguiError
from camgui.outline.annulus import seated
from camgui.outline.edits import (
    Click,
    Crossing,
    Drag,
    Edit,
    HandEdit,
    Landmarks,
    Move,
    Oval,
    Prompt,
    Stroke,
)
from camgui.outline.edits import Pixel as Pixel
from camgui.outline.edits import Point as Point
from camgui.outline.edits import pixel_at as pixel_at
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.patch import Patch, fill

METHODS = {
    "guided": "A small neural network that has learned from scans draws the outline",
    "roundness": (
        "The paper's method, untrained: jigsaw pieces join to fill a smooth loop along their"
        " borders, and to keep perimeter² / area low"
    ),
}
"""The methods that trace an outline, by name."""

_TRACED = (*METHODS, "taught")
MAKERS = (*_TRACED, "drawn", "imported", "proposed")
"""Every value of `Outline.method`."""


class NothingToOutline(CamguiError):
    """A click or a drag met only blank screen, or what is outlined already."""


@dataclass(frozen=True, eq=False, repr=False)
class Outline:
    """A region of one frame: its curves, the edits that made it, and whether it was reviewed.

    `trace`, `outline_of` and `propagate` make outlines. They never change.

    Parameters
    ----------
    contour : (n, 2) array
        The main outer curve as (x, y), clockwise on the screen, its first point not repeated.
    shape : (rows, columns)
        The frame's size.
    method : str
        What made it: "guided", "roundness", "taught", "drawn", "imported", or "proposed" by
        `similar`.
    edits : tuple
        The clicks, drags and hand edits so far, oldest first.
    others : tuple of (n, 2) arrays
        The curves of separate parts (clockwise) and of holes (anticlockwise).
    carried : bool
        Whether it came from another frame, where `method` made it.
    reviewed : bool
        False for a carry, or a ventricle from landmarks, until it is corrected or accepted.
    doubtful : bool
        Whether its method was unsure. It is marked "check" until accepted or corrected.
    landmarks : Landmarks or None
        Where a ventricle's apex and mitral hinges lie on this frame.

    Examples
    --------
    >>> square = Outline(np.array([[0.5, 0.5], [8.5, 0.5], [8.5, 8.5], [0.5, 8.5]]), (10, 10))
    >>> square
    <Outline: 64 px, drawn, edited>
    >>> int(square.mask.sum()), square.perimeter()
    (64, 32.0)
    """

    contour: np.ndarray
    shape: tuple[int, int]
    method: str = "drawn"
    edits: tuple[Edit, ...] = ()
    others: tuple[np.ndarray, ...] = ()
    carried: bool = False
    reviewed: bool = True
    doubtful: bool = False
    landmarks: Landmarks | None = None

    def __repr__(self) -> str:
        return f"<Outline: {self.area():.0f} px, {self.method}, {self.status}>"

    @property
    def curves(self) -> tuple[np.ndarray, ...]:
        """The contour, then the others. They do not cross, so an even-odd fill gives the mask."""
        return self.contour, *self.others

    @property
    def parts(self) -> list[np.ndarray]:
        """The outer curve of each separate part, the contour first."""
        return [self.contour, *(curve for curve in self.others if geometry.signed_area(curve) > 0)]

    @property
    def holes(self) -> list[np.ndarray]:
        return [curve for curve in self.others if geometry.signed_area(curve) < 0]

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of all the curves."""
        points = np.concatenate(self.curves)
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return left, top, right, bottom

    @property
    def patch(self) -> Patch:
        """The mask in its bounding box."""
        return fill(self.curves, self.shape)

    @property
    def mask(self) -> np.ndarray:
        """The pixels whose centres lie inside, as booleans of the frame's shape."""
        return self.patch.in_frame(self.shape)

    def area(self, spacing: ArrayLike = 1.0) -> float:
        """Of all parts, less the holes. `spacing` is a pixel's side, or its (dx, dy)."""
        sides = np.ravel(spacing)
        return self._area * float(sides[0] * sides[-1])

    @cached_property
    def _area(self) -> float:
        return geometry.area(self.contour) + sum(map(geometry.signed_area, self.others))

    def perimeter(self, spacing: ArrayLike = 1.0) -> float:
        """The length of all curves, those of holes included."""
        return sum(geometry.perimeter(curve * np.asarray(spacing)) for curve in self.curves)

    @property
    def include(self) -> tuple[Point, ...]:
        """The points clicked as inside, oldest first."""
        return tuple(edit.point for edit in self.edits if isinstance(edit, Click) and edit.include)

    @property
    def exclude(self) -> tuple[Point, ...]:
        """The points clicked as outside, oldest first."""
        clicks = (edit for edit in self.edits if isinstance(edit, Click))
        return tuple(click.point for click in clicks if not click.include)

    @property
    def across(self) -> tuple[Point, Point] | None:
        """The ends of the drag that started the outline, if one did."""
        return next(((edit.start, edit.end) for edit in self.edits if isinstance(edit, Drag)), None)

    @property
    def crossing(self) -> tuple[Point, Point] | None:
        """The ends of the second drag, across the first or from wall to wall, if there was one."""
        lines = (edit for edit in self.edits if isinstance(edit, Crossing))
        return next(((line.start, line.end) for line in lines), None)

    @property
    def ends(self) -> tuple[Point, ...]:
        """The points of the drag or the landmarks, then of the crossing, while they can be moved.

        There are none once the outline has been reshaped by hand, since it no longer follows them.
        """
        if not self.traceable or not isinstance(self.edits[0], Drag | Landmarks):
            return ()
        if any(isinstance(edit, HandEdit) and not _repeatable(edit) for edit in self.edits):
            return ()
        return *self.edits[0].points, *(self.crossing or ())

    @property
    def ellipse(self) -> geometry.Ellipse | None:
        """The ellipse, while the outline is one. It may reach past the frame."""
        dx = dy = 0.0
        for edit in reversed(self.edits):
            if isinstance(edit, Oval):
                return edit.ellipse._replace(x=edit.x + dx, y=edit.y + dy)
            if not isinstance(edit, Move):
                break
            dx, dy = dx + edit.dx, dy + edit.dy
        return None

    @property
    def traceable(self) -> bool:
        """Whether the outline follows from its edits, so that another method can trace it."""
        first = self.edits[0] if self.edits else None
        prompted = isinstance(first, Prompt) and getattr(first, "include", True)
        return prompted and self.method in _TRACED and not self.carried

    @property
    def origin(self) -> str:
        """How it came here: "clicked", "edited" by hand, "imported", "proposed" or "propagated"."""
        if self.carried and not self.edits:
            return "propagated"
        if self.method in ("imported", "proposed") and not self.edits:
            return self.method
        hand_edits = (edit for edit in self.edits if isinstance(edit, HandEdit))
        by_hand = any(not (isinstance(edit, Oval) and edit.fitted) for edit in hand_edits)
        return "edited" if by_hand or self.carried or self.method not in _TRACED else "clicked"

    @property
    def status(self) -> str:
        """One word for tables: "check", "unreviewed", "accepted", or else the origin."""
        if self.doubtful:
            return "check"
        if not self.reviewed:
            return "unreviewed"
        return "accepted" if self.origin in ("propagated", "proposed") else self.origin

    @property
    def settled(self) -> bool:
        """Whether nothing is left for the user to look at: reviewed, and not doubtful."""
        return self.reviewed and not self.doubtful

    def accepted(self) -> Outline:
        """The outline, signed off by the user: the very same object if it already was."""
        return self if self.settled else replace(self, reviewed=True, doubtful=False)


def outline_of(mask: ArrayLike) -> Outline:
    """The outline of a mask, to measure, carry or export like a traced one.

    Parameters
    ----------
    mask : 2-D array
        Nonzero inside. It may have holes and separate parts.

    Returns
    -------
    Outline
        Its `mask` is exactly the one given, and its curves enclose as much area as its pixels.

    Examples
    --------
    >>> ring = np.ones((20, 20), bool)
    >>> ring[5:15, 5:15] = False
    >>> outline = outline_of(np.pad(ring, 5))
    >>> round(outline.area()), len(outline.holes)
    (300, 1)
    """
    inside = np.ma.filled(mask, 0).astype(bool)
    if inside.ndim != 2 or not inside.any():
        raise CamguiError("A mask must be a 2-D array that is not all zero.")
    shape = (inside.shape[0], inside.shape[1])
    contour, *others = curves_of(Patch(inside), shape)
    return Outline(contour, shape, "imported", others=tuple(others))


def revised(outline: Outline, edit: Edit, curves: Sequence[np.ndarray]) -> Outline:
    """The outline with new curves, signed off. The edit cancels the clicks that it contradicts."""
    region = fill(curves, outline.shape)
    kept = (
        old
        for old in outline.edits
        if not isinstance(old, Click) or region.holds(old.point) == old.include
    )
    return replace(
        outline.accepted(),
        contour=curves[0],
        others=tuple(curves[1:]),
        edits=(*kept, edit),
        landmarks=outline.landmarks and seated(outline.landmarks, curves[0]),
    )


def prompt_and_clicks(outline: Outline) -> tuple[Prompt | None, list[Click]]:
    """The prompt that started an outline on this frame, if one did, and the clicks since."""
    prompt = outline.edits[0] if outline.traceable else None
    later = outline.edits[1:] if prompt else outline.edits
    clicks = [edit for edit in later if isinstance(edit, Click)]
    return prompt if isinstance(prompt, Prompt) else None, clicks


def _repeatable(edit: HandEdit) -> bool:
    """Whether an edit still means the same after the outline under it is traced again."""
    return isinstance(edit, Stroke) or (isinstance(edit, Oval) and edit.fitted)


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
