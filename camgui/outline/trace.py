"""The public way from clicks, a drag or landmarks to an outline."""

from __future__ import annotations  # or help() spells ArrayLike out

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real

from camgui.errors import CamguiError
from camgui.outline.blas import one_blas_thread
from camgui.outline.editing.apply import from_edits
from camgui.outline.editing.clicks import corrected_in_any_order
from camgui.outline.editing.crossing import longer_first
from camgui.outline.edits import Click, Crossing, Drag, Landmarks, Point, Prompt, pixel_at
from camgui.outline.image import ImageLike, as_image
from camgui.outline.methods import Method
from camgui.outline.model import Outline, checked_points
from camgui.outline.shapes.contour import curves_of


@one_blas_thread()
def trace(
    jigsaw: ImageLike,
    include: Iterable[Point] = (),
    exclude: Iterable[Point] = (),
    method: Method = "guided",
    *,
    across: Sequence[Point] | None = None,
    landmarks: Sequence[Point] | None = None,
    crossing: Sequence[Point] | None = None,
    existing: Iterable[Outline] = (),
    pixel_aspect: float = 1.0,
) -> Outline:
    """Outline a structure from a click in it, a drag across it, or a ventricle's landmarks.

    One more include never removes anything, and one more exclude never adds. Any thread may call.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        The frame. Plain pixels are segmented only if the method needs pieces.
    include, exclude : lists of (x, y)
        Points inside and outside, each list oldest first. Only the pixel that one lies in counts.
    method : "guided", "roundness" or the result of `teach`
        "guided" is a neural network. "roundness" aggregates whole jigsaw pieces [1]_.
    across : ((x, y), (x, y)), optional
        The ends of a line from edge to edge, best along the longest diameter.
    landmarks : (apex, hinge, hinge), optional
        A ventricle's apex and mitral hinges. It is closed straight between the hinges.
    crossing : ((x, y), (x, y)), optional
        A second line from edge to edge, across the first or from wall to wall of the ventricle.
        It gives the width. Either of two lines may be the longer.
    existing : outlines
        Those already on the frame. A first click gives none of them again.
    pixel_aspect : float
        A pixel's height over its width, as `Scan.pixel_aspect` gives it. The network does better
        if it is told of oblong pixels.

    Returns
    -------
    Outline
        Its `doubtful` is true if the method was unsure and no click has corrected it.

    Raises
    ------
    CamguiError
        If there is nothing to outline there, or a point misses the image.

    References
    ----------
    .. [1] Sherratt, Basman, Prager and Gee, "Interactive segmentation of ultrasound images by
       Creep-and-Merge", Medical Image Understanding and Analysis, 1998.

    Examples
    --------
    >>> import numpy as np
    >>> y, x = np.indices((120, 160))
    >>> cyst = np.hypot(x - 80, y - 60) < 30
    >>> pixels = np.where(cyst, 40, 120) + np.random.default_rng(0).normal(0, 10, cyst.shape)
    >>> outline = trace(pixels, across=((50, 60), (110, 60)))
    >>> bool((outline.mask == cyst).mean() > 0.98)
    True
    >>> bool(trace(pixels, [(80, 60)], [(105, 60)], "roundness").mask[60, 105])
    False
    """
    if not (isinstance(pixel_aspect, Real) and 0 < pixel_aspect < math.inf):
        raise CamguiError("`pixel_aspect` must be a positive number.")
    image = as_image(jigsaw, float(pixel_aspect))
    inside, outside = checked_points(include, image.shape), checked_points(exclude, image.shape)
    if both := set(map(pixel_at, inside)) & set(map(pixel_at, outside)):
        raise CamguiError(f"The pixel {min(both)} is both included and excluded.")
    includes, excludes = [Click(p) for p in inside], [Click(p, False) for p in outside]
    prompt = _prompt(across, landmarks) or (includes.pop(0) if includes else None)
    if prompt is None:
        raise CamguiError("An outline needs a drag, or at least one click to include.")
    second = _crossing(crossing, prompt)
    outline = from_edits(image, [prompt, second] if second else [prompt], method, existing)
    if not (includes or excludes):
        return outline
    first = outline.patch
    if second:
        prompt, second = longer_first(prompt, second)
    region = corrected_in_any_order(image, first, prompt, second, includes, excludes, method)
    outline = replace(outline, edits=(*outline.edits, *includes, *excludes))
    if region.matches(first):
        return outline
    if not region.area:
        raise CamguiError("Nothing would be left of the outline.")
    contour, *others = curves_of(region, image.shape)
    return replace(outline.accepted(), contour=contour, others=tuple(others))


def _crossing(ends: Sequence[Point] | None, prompt: Prompt) -> Crossing | None:
    if ends is None:
        return None
    if isinstance(prompt, Click):
        raise CamguiError("`crossing` needs a first drag (`across`), or `landmarks`, to cross.")
    try:
        return Crossing(*ends)
    except TypeError:
        raise CamguiError("A crossing is two (x, y) points.") from None


def _prompt(across: Sequence[Point] | None, landmarks: Sequence[Point] | None) -> Prompt | None:
    if across is not None and landmarks is not None:
        raise CamguiError("An outline starts from a drag or from landmarks, not from both.")
    try:
        if across is not None:
            return Drag(*across)
        return None if landmarks is None else Landmarks(*landmarks)
    except TypeError:
        raise CamguiError("A drag is two (x, y) points, and landmarks are three.") from None
