"""Carrying out an edit. Any thread may call, and the result is always a new outline or the old."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from camgui.errors import CamguiError
from camgui.outline.blas import one_blas_thread
from camgui.outline.editing.alternatives import alternative_near, unlike
from camgui.outline.editing.clicks import corrected
from camgui.outline.editing.crossing import bent_through, longer_first
from camgui.outline.editing.hand import by_hand
from camgui.outline.editing.start import started
from camgui.outline.edits import (
    Alternative,
    Click,
    Crossing,
    Edit,
    HandEdit,
    MoveEnd,
    Oval,
    Prompt,
    pixel_at,
)
from camgui.outline.image import Image, ImageLike, as_image
from camgui.outline.methods import Method
from camgui.outline.model import Outline, checked_points, prompt_and_clicks, revised
from camgui.outline.outer_edge import outer_ellipse
from camgui.outline.shapes.contour import curves_of, untangled


@one_blas_thread()
def apply(
    image: ImageLike,
    outline: Outline | None,
    edit: Edit,
    method: Method = "guided",
    existing: Iterable[Outline] = (),
) -> Outline | None:
    """The outline after an edit: the same object if nothing changed, None if nothing is left.

    A click corrects an outline, or starts one that is unlike all of `existing`. A drag or
    landmarks start afresh. A crossing refines an outline, in place of any crossing before it.
    """
    frame = as_image(image)
    if outline and tuple(outline.shape) != frame.shape:
        raise CamguiError("The outline belongs to an image of another size.")
    if isinstance(edit, Crossing):
        return _crossed(frame, outline, edit, method)
    if isinstance(edit, MoveEnd):
        return outline and _with_end_moved(frame, outline, edit, method)
    if outline and isinstance(edit, Oval) and edit.outer:
        return on_outer_edge(frame, outline)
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


def on_outer_edge(image: ImageLike, outline: Outline) -> Outline:
    """An outline as the ellipse on the outer edge of the skull or the abdomen that it runs round.

    This is no review. An outline that is an ellipse already is left as it is.
    """
    if outline.ellipse:
        return outline
    oval = Oval(*outer_ellipse(as_image(image), outline.contour), fitted=True, outer=True)
    return by_hand(outline, oval, outline.shape) or outline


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
    prompt, later = edits[first], [*edits[:first], *edits[first + 1 :]]
    if isinstance(prompt, Prompt) and later and isinstance(later[0], Crossing):
        outline = started(frame, prompt, method, later[0])
        del later[0]
    else:
        later.insert(0, prompt)
    for edit in later:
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


def _crossed(image: Image, outline: Outline | None, crossing: Crossing, method: Method) -> Outline:
    if outline is None or not (outline.across or outline.landmarks):
        raise CamguiError("A second drag needs a first drag, or a ventricle's landmarks, to cross.")
    if outline.ends:
        return _traced_again(image, outline, [outline.edits[0], crossing], method)
    # Tracing a carried or reshaped outline again would lose that work, so it is bent instead.
    curves = untangled(
        [bent_through(outline.contour, crossing.points), *outline.others], image.shape
    )
    earlier = tuple(edit for edit in outline.edits if not isinstance(edit, Crossing))
    new = revised(replace(outline, edits=earlier), crossing, curves) if curves else outline
    return replace(new, reviewed=outline.reviewed)


def _with_end_moved(image: Image, outline: Outline, move: MoveEnd, method: Method) -> Outline:
    ends = list(outline.ends)
    if not ends:
        return outline
    ends[ends.index(min(ends, key=lambda end: math.dist(end, move.start)))] = move.end
    if tuple(ends) == outline.ends:
        return outline
    kind = type(outline.edits[0])
    gesture = [kind(*ends[:-2]), Crossing(*ends[-2:])] if outline.crossing else [kind(*ends)]
    return _traced_again(image, outline, gesture, method)


def _traced_again(image: Image, outline: Outline, gesture: list[Edit], method: Method) -> Outline:
    """The outline from another gesture, with the corrections that it has had since its own."""
    later = [edit for edit in outline.edits[1:] if not isinstance(edit, Crossing | Alternative)]
    return from_edits(image, [*gesture, *later], method)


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
    crossing = Crossing(*outline.crossing) if prompt and outline.crossing else None
    if prompt and crossing:
        prompt, crossing = longer_first(prompt, crossing)
    region = corrected(image, before, prompt, crossing, [*clicks, click], method, outline.landmarks)
    return revised(outline, click, curves_of(region, image.shape)) if region.area else None
