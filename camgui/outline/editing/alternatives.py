"""Smaller and larger outlines about the same place, from nested aggregates of jigsaw pieces."""

from __future__ import annotations  # or help() spells ArrayLike out

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from camgui.errors import CamguiError
from camgui.outline.blas import one_blas_thread
from camgui.outline.editing.start import meant_part
from camgui.outline.edits import Alternative, Click
from camgui.outline.image import Image, ImageLike, as_image
from camgui.outline.methods import Method, finder_of, name_of
from camgui.outline.model import NothingToOutline, Outline, prompt_and_clicks, revised
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.morphology import deepest
from camgui.outline.shapes.patch import Patch

if TYPE_CHECKING:
    from camgui.outline.roundness.aggregate import Aggregate

MOST = 4
FEW = 3  # pieces: the edge of so few is one that the jigsaw is sure of
SAME = 0.88  # the Dice from which two outlines are of the same thing
REPEATED = 0.85  # and that from which a new outline would count a thing twice


class Candidate(NamedTuple):
    aggregate: Aggregate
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
    >>> 50 in [round((other.area() / np.pi) ** 0.5) for other in alternatives(pixels, inner)]
    True
    """
    image = as_image(jigsaw)
    if tuple(outline.shape) != image.shape:
        raise CamguiError("The outline belongs to an image of another size.")
    if method is None:
        method = "roundness" if outline.method == "roundness" else "guided"
    found = [_outline(outline, it, method) for it in candidates(image, outline, method)]
    return sorted(found, key=Outline.area)


def candidates(image: Image, outline: Outline, method: Method) -> Iterator[Candidate]:
    """The likeliest aggregates, each finished by the method and fitted between those before it."""
    from camgui.outline.roundness.method import aggregates_about

    (prompt, _), own = prompt_and_clicks(outline), outline.patch
    click = prompt if isinstance(prompt, Click) else Click(deepest(own))
    chosen: list[Candidate] = []

    def finished(found: Aggregate, region: Patch) -> Candidate:
        doubtful = found.is_doubtful(click)
        if found.growth.kept > FEW:
            region, doubtful = finder_of(method).finished(image, region, doubtful)
        return Candidate(found, region, doubtful)

    # Each aggregate is finished on another thread while the next is grown. One more is tried than
    # is wanted, since two may finish alike.
    tried, waiting = [own], []
    with one_blas_thread(), ThreadPoolExecutor(2) as pool:
        for found in aggregates_about(image, click, outline.contour):
            region = meant_part(image, found.region, click)
            if _is_new(region, tried):
                tried.append(region)
                waiting.append(pool.submit(finished, found, region))
            if len(waiting) > MOST:
                break
        for future in waiting:
            if len(chosen) == MOST:
                future.cancel()
                break
            candidate = future.result()
            region = meant_part(image, candidate.region, click)
            size = region.area
            for other in chosen:
                region = (region.plus if other.region.area < size else region.within)(other.region)
            region = meant_part(image, region, click)
            if _is_new(region, [own, *(it.region for it in chosen)]):
                chosen.append(candidate._replace(region=region))
                yield chosen[-1]


def _is_new(region: Patch, others: Iterable[Patch], same: float = SAME) -> bool:
    return all(region.dice(other) < same for other in others)


def alternative_near(image: Image, outline: Outline, area: float, method: Method) -> Outline:
    """Of an outline and its alternatives, the one whose area is nearest."""
    choices = [outline, *alternatives(image, outline, method)]
    return min(choices, key=lambda choice: abs(choice.area() - area))


def unlike(image: Image, outline: Outline, existing: Iterable[Outline], method: Method) -> Outline:
    """A new outline, or if it is there already, the smallest alternative that is not."""
    existing = list(existing)

    def is_new(region: Patch) -> bool:
        left, top, right, bottom = region.box
        near = (it for it in existing if _meet(it.bounds, (left - 1, top - 1, right, bottom)))
        return _is_new(region, (it.patch for it in near), REPEATED)

    if not existing or is_new(outline.patch):
        return outline
    fresh = [found for found in candidates(image, outline, method) if is_new(found.region)]
    if not fresh:
        raise NothingToOutline(
            "That is outlined already. Drag across a part of it to outline that."
        )
    # A click in something that has its outline means a part of it, as a follicle of an ovary.
    best = min(fresh, key=lambda found: found.region.area)
    return _outline(outline, best, method)


def _meet(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _outline(outline: Outline, found: Candidate, method: Method) -> Outline:
    start = outline if outline.traceable else Outline(outline.contour, outline.shape)
    new = revised(start, Alternative(found.region.area), curves_of(found.region, outline.shape))
    return replace(new, method=name_of(method), doubtful=found.doubtful, landmarks=None)
