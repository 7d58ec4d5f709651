"""The handles by which an outline is edited: a few points on its curve, or an ellipse's axes."""

import cmath
import math

import numpy as np
from numpy.typing import ArrayLike

from camgui.outline import annulus
from camgui.outline.edits import Point, Reshape
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry
from camgui.outline.shapes.geometry import Ellipse

FEWEST, MOST, MOST_ON_A_WALL = 8, 16, 11
APART = 7  # of the 200 places along a curve
TOLERANCE = 0.02  # of the radius


def handles(outline: Outline) -> np.ndarray:
    """A few points whose smooth curve follows the contour. A ventricle's end at its hinges."""
    if outline.edits and isinstance(outline.edits[-1], Reshape):
        return np.array(outline.edits[-1].points)
    if outline.landmarks:
        path = geometry.spaced(annulus.wall_of(outline.contour, outline.landmarks), 201)
        chosen = np.linspace(0, len(path) - 1, FEWEST + 1).round().astype(int)
    else:
        path = geometry.resample(outline.contour, 200)
        chosen = np.arange(FEWEST) * len(path) // FEWEST
    chosen = np.unique(chosen)
    tolerance = max(TOLERANCE * math.sqrt(geometry.area(outline.contour) / math.pi), 0.5)
    while len(chosen) < (MOST_ON_A_WALL if outline.landmarks else MOST):
        curve = geometry.resample(curve_through(outline, path[chosen]), 600)
        misses = np.abs(path @ (1, 1j) - (curve @ (1, 1j))[:, None]).min(axis=0)
        misses[(chosen[:, None] + np.arange(1 - APART, APART)) % len(path)] = 0
        if misses.max() < tolerance:
            break
        chosen = np.union1d(chosen, [misses.argmax()])
    return path[chosen]


def curve_through(outline: Outline | None, points: ArrayLike) -> np.ndarray:
    """The curve that `Reshape(points)` gives. A ventricle stays straight across its annulus."""
    ventricle = outline is not None and outline.landmarks is not None
    return geometry.spline(np.array(points, float), 32, straight_back=ventricle)


def ellipse_handles(ellipse: Ellipse) -> np.ndarray:
    """The ends of the axes, clockwise from one of the major's."""
    return ellipse.curve(4)


def with_handle(ellipse: Ellipse, index: int, point: Point) -> Ellipse:
    """The ellipse with one end of an axis at a point. The other end stays, as with calipers."""
    moved, fixed = complex(*point), complex(*ellipse_handles(ellipse)[(index + 2) % 4])
    axis, centre = moved - fixed, (moved + fixed) / 2
    lengths = (ellipse.major, abs(axis)) if index % 2 else (abs(axis), ellipse.minor)
    angle = math.degrees(cmath.phase(axis)) - 90 * index
    if lengths[0] < lengths[1]:
        lengths, angle = lengths[::-1], angle + 90
    return Ellipse(centre.real, centre.imag, lengths[0], lengths[1], angle % 180)
