"""Corrections: each returns a new outline, and where two disagree the later one wins."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.jigsaw import Jigsaw
from camgui.errors import CamguiError
from camgui.outline.edits import Click, Edit, Pull, Stroke
from camgui.outline.model import Outline, Point, pixel_at
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.patch import EMPTY, Patch, fill, sweep
from camgui.outline.trace import trace


def click(
    jigsaw: Jigsaw,
    outline: Outline | None,
    point: Point,
    include: bool = True,
    method: str = "guided",
) -> Outline:
    if outline is None:
        if not include:
            raise CamguiError("There is no outline to remove from yet.")
        return trace(jigsaw, [point], method=method)
    wanted, unwanted = (
        [old for old in clicks if pixel_at(old) != pixel_at(point)]
        for clicks in (outline.include, outline.exclude)
    )
    (wanted if include else unwanted).append(point)
    traced = trace(jigsaw, wanted or [tuple(outline.contour.mean(0))], unwanted, method).patch
    old = outline.patch
    region = old.plus(traced) if include else old.minus(old.minus(traced))
    return _with(outline, region, Click(point, include), outline.shape) or outline


def retrace(jigsaw: Jigsaw, outline: Outline, method: str) -> Outline:
    return trace(jigsaw, outline.include, outline.exclude, method=method)


def paint(
    outline: Outline | None, path: ArrayLike, radius: float, add: bool, shape: tuple[int, int]
) -> Outline | None:
    points = np.array(path, float).reshape(-1, 2)
    old, swept = outline.patch if outline else EMPTY, sweep(points, radius, shape)
    return _with(
        outline, old.plus(swept) if add else old.minus(swept), Stroke(points, radius, add), shape
    )


def drag(outline: Outline, start: Point, end: Point) -> Outline | None:
    region = fill(geometry.dragged(outline.contour, start, end), outline.shape)
    return _with(outline, region, Pull(start, end), outline.shape)


def draw(points: ArrayLike, shape: tuple[int, int]) -> Outline | None:
    return _with(None, fill(np.array(points, float), shape), Stroke(points, 0, True), shape)


def _with(old: Outline | None, region: Patch, edit: Edit, shape: tuple[int, int]) -> Outline | None:
    if not region.mask.any():
        return None
    contour, *others = curves_of(region, shape)
    old = (old or Outline(contour, shape)).accepted()
    return replace(old, contour=contour, others=tuple(others), edits=(*old.edits, edit))
