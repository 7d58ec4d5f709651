"""Carrying out an edit. Any thread may call, and the result is always a new outline or the old."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from camgui.errors import CamguiError
from camgui.outline.alternatives import alternative_near, unlike
from camgui.outline.editing.clicks import corrected
from camgui.outline.editing.hand import by_hand
from camgui.outline.editing.revision import prompt_and_clicks, revised
from camgui.outline.editing.start import started
from camgui.outline.edits import Alternative, Click, Edit, HandEdit, Prompt, pixel_at
from camgui.outline.image import Image, ImageLike, as_image
from camgui.outline.methods import Method
from camgui.outline.model import Outline, checked_points
from camgui.outline.shapes.contour import curves_of


def apply(
    image: ImageLike,
    outline: Outline | None,
    edit: Edit,
    method: Method = "guided",
    existing: Iterable[Outline] = (),
) -> Outline | None:
    """The outline after an edit: the same object if nothing changed, None if nothing is left.

    A click corrects an outline, or starts one that is unlike all of `existing`. A drag or
    landmarks start afresh.
    """
    frame = as_image(image)
    if outline and tuple(outline.shape) != frame.shape:
        raise CamguiError("The outline belongs to an image of another size.")
    if isinstance(edit, HandEdit):
        return by_hand(outline, edit, frame.shape)
    if isinstance(edit, Alternative):
        return outline and alternative_near(frame, outline, edit.area, method)
    assert isinstance(edit, Prompt)
    if not isinstance(edit, Click):
        return started(frame, edit, method)
    if outline is None:
        return unlike(frame, started(frame, edit, method), existing, method)
    return _clicked(frame, outline, edit, method)


def from_edits(
    image: ImageLike,
    edits: Sequence[Edit],
    method: Method = "guided",
    existing: Iterable[Outline] = (),
) -> Outline:
    """The outline that edits make, in order. An exclude before the start waits for it."""
    frame, outline = as_image(image), None
    starts = (i for i, edit in enumerate(edits) if not isinstance(edit, Click) or edit.include)
    first = next(starts, None)
    if first is None:
        raise CamguiError("An outline needs a drag, or at least one click to include.")
    for edit in (edits[first], *edits[:first], *edits[first + 1 :]):
        before, outline = outline, apply(frame, outline, edit, method, existing)
        if outline and outline is before and isinstance(edit, Click):
            outline = replace(outline, edits=(*outline.edits, edit))  # later clicks must respect it
    if outline is None:
        raise CamguiError("Nothing would be left of the outline.")
    return outline


def retrace(image: ImageLike, outline: Outline, method: Method) -> Outline:
    """An outline's edits, made again by another method."""
    if not outline.traceable:
        return outline
    edits = [edit for edit in outline.edits if not isinstance(edit, Alternative)]
    return from_edits(image, edits, method)


def _clicked(image: Image, outline: Outline, click: Click, method: Method) -> Outline | None:
    checked_points(click.points, image.shape)
    before, pixel = outline.patch, pixel_at(click.point)
    if before.holds(pixel) == click.include:
        return outline
    standing = [
        edit
        for edit in outline.edits
        if not (isinstance(edit, Click) and pixel_at(edit.point) == pixel)
    ]
    prompt, clicks = prompt_and_clicks(replace(outline, edits=tuple(standing)))
    region = corrected(image, before, prompt, [*clicks, click], method, outline.landmarks)
    return revised(outline, click, curves_of(region, image.shape)) if region.area else None
