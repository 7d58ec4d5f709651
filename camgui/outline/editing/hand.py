"""Edits that need no pixels: the brush, the lasso, points, the ellipse and moving."""

from dataclasses import astuple, replace

import numpy as np

from camgui.errors import CamguiError
from camgui.outline import annulus
from camgui.outline.editing.points import curve_through, handles
from camgui.outline.edits import HandEdit, Landmarks, Move, Oval, Pull, Reshape, Stroke
from camgui.outline.model import Outline, revised
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import curves_of, smooth, untangled
from camgui.outline.shapes.patch import EMPTY, Patch, fill, sweep

# A slip of the hand encloses a speck or a sliver.
SMALLEST = 25  # pixels
THINNEST = 150  # perimeter² / area, that of an ellipse 30 times as long as it is wide
TREMOR = 2.0  # pixels


def by_hand(outline: Outline | None, edit: HandEdit, shape: tuple[int, int]) -> Outline | None:
    """The outline after an edit: the same object if nothing changed, None if nothing is left.

    With no outline, a brush, a lasso, points or an ellipse start one. Any thread may call.
    """
    if outline and isinstance(edit, Oval) and not edit.outer:
        fit = outline.ellipse or geometry.fit_ellipse(outline.contour)
        edit = Oval(*fit, fitted=True) if edit.fitted or edit.ellipse == fit else edit
    if isinstance(edit, Stroke):
        old, paint = outline.patch if outline else EMPTY, _paint(edit, shape)
        region = old.plus(paint) if edit.add else old.minus(paint)
        if region.area == old.area:
            return outline
        if not region.area:
            return None
        curves = curves_of(region, shape)
    else:
        curves = _bent(outline, edit, shape)
        if not curves or (outline and _same(curves, outline, edit)):
            return outline
    if outline is None:
        return Outline(curves[0], shape, "drawn", (edit,), tuple(curves[1:]))
    new = revised(replace(outline, landmarks=_landmarks(outline, edit)), edit, curves)
    if isinstance(edit, Oval) and edit.fitted:
        return replace(new, reviewed=outline.reviewed, doubtful=outline.doubtful)
    return new


def _paint(stroke: Stroke, shape: tuple[int, int]) -> Patch:
    points = np.array(stroke.points)
    if stroke.radius > 0:
        return sweep(points, max(stroke.radius, 0.75), shape)
    if geometry.perimeter(points) ** 2 < 4 * np.pi * SMALLEST:
        return EMPTY
    curve = smooth(points, TREMOR)
    region = fill(curve, shape)
    return EMPTY if _is_slip(region.trimmed()) else region


def _is_slip(region: Patch) -> bool:
    # A lasso may go round twice, or far outside the frame, so its box stands for its length.
    around = 2 * np.hypot(*region.mask.shape)
    return region.area < max(SMALLEST, around**2 / THINNEST)


def _bent(outline: Outline | None, edit: HandEdit, shape: tuple[int, int]) -> list[np.ndarray]:
    """The curves after an edit that works on curves, or none if it is a slip."""
    if isinstance(edit, Oval | Reshape):
        if isinstance(edit, Oval):
            curve = edit.ellipse.curve(720)
        elif len(edit.points) < 3:
            raise CamguiError("A smooth curve needs at least three points.")
        else:
            curve = curve_through(outline, edit.points)
        others = outline.others if outline and isinstance(edit, Reshape) else ()
        if _is_slip(fill(curve, shape).trimmed()):
            return []
        return untangled([geometry.clockwise(curve), *others], shape)
    if outline is None:
        return []
    if isinstance(edit, Move):
        return untangled([curve + astuple(edit) for curve in outline.curves], shape)
    assert isinstance(edit, Pull)
    return pulled(outline, edit)


def pulled(outline: Outline, pull: Pull) -> list[np.ndarray]:
    """The curves with the nearest of them pulled, as a preview needs them."""
    if pull.start == pull.end:
        return list(outline.curves)
    curves = list(outline.curves)
    index = int(np.argmin([geometry.distance(curve, pull.start) for curve in curves]))
    curves[index] = geometry.dragged(geometry.dense(curves[index]), pull.start, pull.end)
    return untangled(curves, outline.shape)


def _same(curves: list[np.ndarray], outline: Outline, edit: HandEdit) -> bool:
    if isinstance(edit, Oval):
        return outline.ellipse == edit.ellipse
    if isinstance(edit, Reshape) and np.array_equal(edit.points, handles(outline)):
        return True
    return fill(curves, outline.shape).matches(outline.patch)


def _landmarks(outline: Outline, edit: HandEdit) -> Landmarks | None:
    if outline.landmarks is None or isinstance(edit, Oval):
        return None
    if isinstance(edit, Move):
        return Landmarks(*np.add(outline.landmarks.points, astuple(edit)))
    if isinstance(edit, Reshape):
        ends = Landmarks(edit.points[len(edit.points) // 2], edit.points[0], edit.points[-1])
        curve = geometry.clockwise(curve_through(outline, edit.points))
        return annulus.landmarks_of(annulus.wall_of(curve, ends))
    return outline.landmarks
