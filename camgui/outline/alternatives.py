"""Smaller and larger outlines about the same place, from nested aggregates of jigsaw pieces."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from camgui.errors import CamguiError
from camgui.outline.editing.revision import prompt_and_clicks
from camgui.outline.editing.start import meant_part
from camgui.outline.edits import Alternative, Click, Drag
from camgui.outline.image import Image, ImageLike, as_image
from camgui.outline.methods import Method, first_region, name_of
from camgui.outline.model import NothingToOutline, Outline
from camgui.outline.shapes import geometry
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.morphology import deepest
from camgui.outline.shapes.patch import Patch

if TYPE_CHECKING:
    from camgui.outline.roundness.aggregate import Aggregate

MOST = 4
SAME = 0.85  # the Dice from which two outlines are of the same thing


class Candidate(NamedTuple):
    aggregate: "Aggregate"
    region: Patch
    doubtful: bool


def alternatives(
    jigsaw: ImageLike, outline: Outline, method: Method | None = None
) -> list[Outline]:
    """Other outlines that a click may have meant, such as a follicle or the ovary round it.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        The outline's frame.
    outline : Outline
        They are sought about its first click, or failing one, its middle.
    method : optional
        What finishes each aggregate of pieces, as for `trace`. By default, the outline's own.

    Returns
    -------
    list of Outline
        Up to four, smallest first, each inside the next. `outline` is not among them.

    Examples
    --------
    >>> import numpy as np
    >>> from camgui import trace
    >>> radii = np.hypot(*np.mgrid[-80:80, -80:80])
    >>> pixels = np.select([radii < 15, radii < 50], [20, 90], 160)
    >>> pixels = pixels + np.random.default_rng(0).normal(0, 8, pixels.shape)
    >>> inner = trace(pixels, across=((65, 80), (95, 80)), method="roundness")
    >>> [round((other.area() / np.pi) ** 0.5) for other in alternatives(pixels, inner)]
    [50]
    """
    image = as_image(jigsaw)
    if tuple(outline.shape) != image.shape:
        raise CamguiError("The outline belongs to an image of another size.")
    if method is None:
        method = "roundness" if outline.method == "roundness" else "guided"
    click = click_of(outline)
    found = [_outline(c, click, method, image) for c in candidates(image, outline, method)]
    return sorted(found, key=Outline.area)


def candidates(image: Image, outline: Outline, method: Method) -> list[Candidate]:
    """The best aggregates, each finished by the method and fitted between those before it."""
    from camgui.outline.roundness.method import aggregates_about

    click, own = click_of(outline), outline.patch
    chosen: list[Candidate] = []
    for found in aggregates_about(image, click):
        region, doubtful = found.region, found.is_doubtful(click)
        if name_of(method) != "roundness":
            across = Drag(*geometry.longest_diameter(curves_of(region, image.shape)[0]))
            region, doubtful = first_region(image, across, method)
        region = meant_part(image, region, click)
        size = region.area
        for other in chosen:
            region = (region.plus if other.region.area < size else region.within)(other.region)
        region = meant_part(image, region, click)
        if all(region.dice(other) < SAME for other in (own, *(c.region for c in chosen))):
            chosen.append(Candidate(found, region, doubtful))
        if len(chosen) == MOST:
            break
    return chosen


def click_of(outline: Outline) -> Click:
    prompt, _ = prompt_and_clicks(outline)
    return prompt if isinstance(prompt, Click) else Click(deepest(outline.patch))


def alternative_near(image: Image, outline: Outline, area: float, method: Method) -> Outline:
    """Of an outline and its alternatives, the one whose area is nearest."""
    choices = [outline, *alternatives(image, outline, method)]
    return min(choices, key=lambda choice: abs(math.log(choice.area() / max(area, 1))))


def unlike(image: Image, outline: Outline, existing: Iterable[Outline], method: Method) -> Outline:
    """A new outline, or if it is there already, the likeliest alternative that is not."""
    taken = [other.patch for other in existing]

    def is_new(region: Patch) -> bool:
        return all(region.dice(other) < SAME for other in taken)

    own = outline.patch if taken else None
    if own is None or is_new(own):
        return outline
    fresh = [found for found in candidates(image, outline, method) if is_new(found.region)]
    if not fresh:
        raise NothingToOutline(
            "That is outlined already. Drag across a part of it to outline that."
        )
    # A click in something that has its outline more likely means a part of it than more round it.
    best = min(fresh, key=lambda found: found.region.area > own.area)
    return _outline(best, click_of(outline), method, image)


def _outline(found: Candidate, click: Click, method: Method, image: Image) -> Outline:
    contour = curves_of(found.region, image.shape)[0]
    outline = Outline(contour, image.shape, name_of(method), doubtful=found.doubtful)
    return replace(outline, edits=(click, Alternative(found.region.area)))
