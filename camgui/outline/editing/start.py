"""Finishing what a method found for a click, a drag or three landmarks into a new outline."""

import math

import numpy as np

from camgui.errors import CamguiError
from camgui.outline import annulus, tissue
from camgui.outline.editing.clicks import DOT, bent_past
from camgui.outline.editing.crossing import longer_first, meets
from camgui.outline.edits import Click, Crossing, Drag, Landmarks, Prompt, pixel_at
from camgui.outline.image import Image
from camgui.outline.methods import Method, finder_of, name_of
from camgui.outline.model import NothingToOutline, Outline, checked_points
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import curves_of, untangled
from camgui.outline.shapes.morphology import filled, part_at, parts
from camgui.outline.shapes.patch import Patch, fill, sweep

SHORTEST = 3.0  # pixels: of a drag, or between landmarks


def started(
    image: Image, prompt: Prompt, method: Method, crossing: Crossing | None = None
) -> Outline:
    """A new outline: one part without holes, on the tissue, that holds its click."""
    name = name_of(method)
    _check(prompt, image.shape)
    edits = (prompt, crossing) if crossing else (prompt,)
    if crossing:
        _check(Drag(*crossing.points), image.shape)
        if not meets(prompt, crossing):
            raise CamguiError("The second drag must go across the first, or across the ventricle.")
        prompt, crossing = longer_first(prompt, crossing)
    anchor = prompt.anchor
    if tissue.is_blank(image, anchor):
        raise NothingToOutline("There is nothing to outline here: the image is blank.")
    region, unsure = finder_of(method).first_region(image, prompt, crossing)
    contour = _contour(image, region, prompt)
    astray = tissue.beside_the_scan(image, anchor) or tissue.has_no_edge(image, anchor, contour)
    doubtful = bool(unsure or astray)
    landmarks = annulus.seated(prompt, contour) if isinstance(prompt, Landmarks) else None
    # A ventricle's wall lies mostly between the points, so placing them is no review of it.
    return Outline(
        contour,
        image.shape,
        name,
        edits,
        reviewed=not landmarks,
        doubtful=doubtful,
        landmarks=landmarks,
    )


def _contour(image: Image, region: Patch, prompt: Prompt) -> np.ndarray:
    contour = curves_of(meant_part(image, region, prompt), image.shape)[0]
    if isinstance(prompt, Landmarks):
        return untangled([annulus.fitted(contour, prompt)], image.shape)[0]
    return contour


def meant_part(image: Image, region: Patch, prompt: Prompt) -> Patch:
    """The part of a region that a prompt means: on the tissue, solid, and round its click."""
    anchor = prompt.anchor
    region = tissue.on_tissue(image, region, prompt.inner_points)
    part = part_at(region, anchor)
    if not part.area:
        part = parts(region)[0] if region.area else _plain_shape(prompt, image.shape)
    part = part._replace(mask=filled(part.mask))
    if isinstance(prompt, Click) and not part.holds(anchor):
        return meant_part(image, bent_past(part, prompt, image.shape), prompt)
    return part


def _plain_shape(prompt: Prompt, shape: tuple[int, int]) -> Patch:
    """What the prompt alone suggests, where a method finds nothing."""
    dot = sweep(np.array([prompt.anchor]), DOT, shape)
    if isinstance(prompt, Click):
        return dot
    curve = (
        annulus.bullet(prompt) if isinstance(prompt, Landmarks) else geometry.oval(prompt.points)
    )
    return fill(curve, shape).plus(dot)


def _check(prompt: Prompt, shape: tuple[int, int]) -> None:
    if isinstance(prompt, Click) and not prompt.include:
        raise CamguiError("There is no outline to remove from yet.")
    if isinstance(prompt, Drag):
        # A hand may overshoot the picture at either end.
        (height, width), (x, y), length = shape, pixel_at(prompt.anchor), math.dist(*prompt.points)
        if not (0 <= x < width and 0 <= y < height) or length > 2 * math.hypot(*shape):
            raise CamguiError(f"The drag is outside the {width}x{height} image.")
        if length < SHORTEST:
            raise NothingToOutline("The drag is too short: go from one edge to the other.")
        return
    corners = np.array(checked_points(prompt.points, shape))
    if isinstance(prompt, Landmarks):
        longest = geometry.side_lengths(corners).max()
        if 2 * geometry.area(corners) <= SHORTEST * longest:
            raise CamguiError("The apex and the two hinges must lie apart, and not in one line.")
