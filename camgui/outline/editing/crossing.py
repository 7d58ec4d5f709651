"""The second drag: telling it from a fresh start, and pairing it with the first."""

import cmath
import math

import numpy as np

from camgui.outline.edits import Crossing, Drag, Landmarks, Point, Points, Prompt
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry

ACROSS = math.radians(45)  # the least angle between two drags that do not go along each other
OVERSHOOT = 0.25  # of a line's length: how far past its end another may still be said to cross it


def drag_on(outline: Outline | None, start: Point, end: Point) -> Drag | Crossing:
    """What a drag means for an outline: its width if it goes across, or else a new start."""
    first = outline and (outline.landmarks or (outline.across and Drag(*outline.across)))
    line = Crossing(start, end)
    if first and meets(first, line) and abs(math.sin(_angle(first, line))) >= math.sin(ACROSS):
        return line
    return Drag(start, end)


def meets(prompt: Prompt, line: Crossing) -> bool:
    """Whether a line crosses a drag, or a ventricle's long axis."""
    start, axis = _axis(prompt)
    if not axis:
        return False
    # In these units the axis runs from 0 to 1.
    near, far = ((complex(*point) - start) / axis for point in line.points)
    if near.imag == far.imag:
        return False
    share = near.imag / (near.imag - far.imag)
    along = near.real + share * (far.real - near.real)
    return max(abs(share - 0.5), abs(along - 0.5)) <= 0.5 + OVERSHOOT


def longer_first(prompt: Prompt, crossing: Crossing) -> tuple[Prompt, Crossing]:
    """Two drags with the longer as the prompt, so that it does not matter which came first."""
    if not isinstance(prompt, Drag):
        return prompt, crossing
    shorter, longer = sorted(
        (sorted(prompt.points), sorted(crossing.points)), key=lambda ends: (math.dist(*ends), ends)
    )
    return Drag(*longer), Crossing(*shorter)


def bent_through(contour: np.ndarray, ends: Points) -> np.ndarray:
    """A contour, pulled to each of the ends in a broad curve."""
    contour = geometry.dense(contour)
    for end in ends:
        contour = geometry.dragged(contour, geometry.nearest_point(contour, end), end)
    return contour


def _axis(prompt: Prompt) -> tuple[complex, complex]:
    """The start of a drag or a ventricle's apex, and the way from there to the other end."""
    start, *others = (complex(*point) for point in prompt.points)
    return start, sum(others) / len(others) - start if isinstance(prompt, Drag | Landmarks) else 0j


def _angle(prompt: Prompt, line: Crossing) -> float:
    return cmath.phase((complex(*line.end) - complex(*line.start)) / _axis(prompt)[1])
