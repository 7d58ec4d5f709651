"""Corrections: each returns a new outline, and where two disagree the later one wins."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw
from camgui.errors import CamguiError
from camgui.outline.editing.clicks import DOT
from camgui.outline.model import Outline, Pixel, Point, Stroke, checked_points, pixel_at
from camgui.outline.shapes import geometry
from camgui.outline.shapes.boundary import boundaries
from camgui.outline.shapes.contour import fit_contour, smooth
from camgui.outline.shapes.patch import EMPTY, Patch, fill, sweep
from camgui.outline.trace import trace


def click(
    jigsaw: Jigsaw,
    outline: Outline | None,
    point: Point,
    include: bool = True,
    method: str = "guided",
) -> Outline:
    """Start an outline at a point, or make one include or exclude it.

    A clicked outline is traced again from all its clicks, and its hand edits are replayed. One
    that was drawn or carried has no clicks to trace from, so its border moves past the point.
    """
    (point,) = checked_points([point], jigsaw.labels.shape)
    if outline is None:
        if not include:
            raise CamguiError("There is no outline to remove from yet.")
        return trace(jigsaw, [point], method=method)
    wanted, unwanted = (
        tuple(old for old in clicks if pixel_at(old) != pixel_at(point))
        for clicks in (outline.include, outline.exclude)
    )
    clicked = replace(
        outline,
        include=(*wanted, point) if include else wanted,
        exclude=unwanted if include else (*unwanted, point),
    )
    if outline.traceable and clicked.include:
        return retrace(jigsaw, clicked, method)
    return _nudged(clicked, point, include)


def retrace(jigsaw: Jigsaw, outline: Outline, method: str) -> Outline:
    """Trace from an outline's clicks by a method, then replay its hand edits."""
    traced = trace(jigsaw, outline.include, outline.exclude, method=method)
    if not outline.strokes:
        return traced
    return _stroked(replace(traced, strokes=outline.strokes), outline.strokes)


def paint(
    outline: Outline | None, path: ArrayLike, radius: float, add: bool, shape: tuple[int, int]
) -> Outline | None:
    """Brush along a path. The result is None if nothing is left, or nothing was there."""
    radius = max(float(radius), 0.75)
    stroke = Stroke(geometry.thinned(np.array(path, float).reshape(-1, 2), radius / 2), radius, add)
    paint = stroke.patch(shape)
    if outline is None:
        return _drawn(paint, shape) if add and paint.mask.any() else None
    if not add and not outline.patch.minus(paint).mask.any():
        return None
    return _edited(outline, (stroke,))


def drag(outline: Outline, start: Point, end: Point) -> Outline:
    """Pull the border from `start` to `end`."""
    curve = geometry.dragged(outline.contour, start, end)
    before, after = outline.patch, fill(curve, outline.shape)
    if not after.mask.any():
        return outline
    # A band each side of the moved stretch holds it there when a later click traces again.
    shift = np.linalg.norm(curve - outline.contour, axis=1)
    stretch = np.roll(np.arange(len(curve)), len(curve) // 2 - int(shift.argmax()))
    stretch = stretch[shift[stretch] >= 0.3 * shift.max()]
    width = max(geometry.perimeter(curve) / 40, 2)
    band = sweep(geometry.thinned(curve[stretch], width), width, outline.shape)
    lost = before.plus(band).minus(after)
    gained = after.minus(before.minus(band))
    strokes = [
        Stroke(edge, 0, add)
        for part, add in ((lost, False), (gained, True))
        for edge in boundaries(part.trimmed())
        if len(edge) > 4
    ]
    return _edited(outline, tuple(strokes))


def draw(points: ArrayLike, shape: tuple[int, int]) -> Outline:
    """An outline from scratch: the closed curve through the points, less the hand's tremor."""
    curve = np.array(points, float).reshape(-1, 2)
    enough = len(curve) > 2 and geometry.perimeter(curve) > 0
    region = fill(smooth(curve, 2.0), shape) if enough else EMPTY
    if np.count_nonzero(region.mask) < 4:
        raise CamguiError("Draw all the way round the part that you want to outline.")
    return _drawn(region, shape)


def _drawn(region: Patch, shape: tuple[int, int]) -> Outline:
    return Outline(fit_contour(region, shape), shape, "drawn", origin="edited")


def _nudged(outline: Outline, point: Point, include: bool) -> Outline:
    region, curve = outline.patch, outline.contour
    if region.holds(pixel_at(point)) != include:
        nearest = curve[geometry.nearest_index(curve, point)]
        move = point - nearest
        past = point + move * (DOT / max(float(np.linalg.norm(move)), 1e-6))
        moved = fill(geometry.dragged(curve, nearest, past), outline.shape)
        region = region.plus(moved) if include else region.minus(region.minus(moved))
    contour = fit_contour(region, outline.shape, outline.include, outline.exclude)
    return replace(outline, contour=contour, method="drawn", strokes=(), origin="edited")


def _edited(outline: Outline, strokes: tuple[Stroke, ...]) -> Outline:
    """Apply new strokes. They cancel the earlier clicks that they contradict."""
    region = _painted(outline.patch, strokes, outline.shape)
    include = tuple(point for point in outline.include if region.holds(pixel_at(point)))
    exclude = tuple(point for point in outline.exclude if not region.holds(pixel_at(point)))
    # Erasing right across leaves two parts: the clicks on the smaller must not join them again.
    parts = boundaries(region.trimmed())
    if len(parts) > 1 and not all(stroke.add for stroke in strokes):
        largest = fill(parts[0], outline.shape)
        include = tuple(point for point in include if largest.holds(pixel_at(point)))
    edited = _stroked(replace(outline, include=include, exclude=exclude), strokes)
    if edited.traceable:
        return replace(edited, strokes=outline.strokes + strokes)
    return replace(edited, method="drawn", strokes=())


def _stroked(outline: Outline, strokes: tuple[Stroke, ...]) -> Outline:
    """The outline with strokes applied. A stray dab is joined on, and a hole is opened."""
    shape = outline.shape
    region = _painted(outline.patch, strokes, shape)
    include = [pixel_at(point) for point in outline.include]
    exclude = [pixel_at(point) for point in outline.exclude]
    if not include and region.mask.any():
        largest = fill(boundaries(region.trimmed())[0], shape)
        include = _middle(largest.minus(largest.minus(region)))
    clicked = {*include, *exclude}
    for stroke in strokes:
        for pixel in _middle(stroke.patch(shape)):
            if region.holds(pixel) == stroke.add and pixel not in clicked:
                (include if stroke.add else exclude).append(pixel)
    contour = fit_contour(region, shape, include, exclude)
    # An erased hole was filled, but for a notch to its middle. With that way out, all of it can go.
    notched = fill(contour, shape)
    if notched.minus(region).mask.any():
        contour = fit_contour(_painted(notched, strokes, shape), shape, include, exclude)
    return replace(outline, contour=contour, origin="edited")


def _painted(region: Patch, strokes: tuple[Stroke, ...], shape: tuple[int, int]) -> Patch:
    for stroke in strokes:
        paint = stroke.patch(shape)
        region = region.plus(paint) if stroke.add else region.minus(paint)
    return region


def _middle(patch: Patch) -> list[Pixel]:
    """A pixel well inside a patch, if it has any."""
    rows = np.flatnonzero(patch.mask.any(axis=1))
    if not len(rows):
        return []
    row = rows[len(rows) // 2]
    columns = np.flatnonzero(patch.mask[row])
    return [(patch.left + int(columns[len(columns) // 2]), patch.top + int(row))]
