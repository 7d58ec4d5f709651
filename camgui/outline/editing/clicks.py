"""Corrections by click: an include only adds, an exclude only removes, and every click holds."""

from collections.abc import Sequence

import numpy as np

from camgui.outline import tissue
from camgui.outline.edits import Click, Landmarks, Prompt, pixel_at
from camgui.outline.image import Image
from camgui.outline.methods import Method, first_region, next_region
from camgui.outline.shapes import annulus, geometry
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.morphology import filled, part_at, parts
from camgui.outline.shapes.patch import EMPTY, Patch, sweep, winding

DOT = 2.5  # the least radius that a click adds or removes, so that it can be seen
NEAR = 1.0  # of the radius: how far the border bends out to a click before a new part starts
LOCAL = True


def corrected(
    image: Image,
    region: Patch,
    prompt: Prompt | None,
    clicks: Sequence[Click],
    method: Method,
    landmarks: Landmarks | None = None,
) -> Patch:
    """A region after the last of the clicks, which are all those made since the prompt."""
    click = clicks[-1]
    if region.holds(click.point) == click.include:
        return region
    earlier = [*([prompt] if isinstance(prompt, Click) else []), *clicks[:-1]]
    opposed = [old for old in earlier if old.include != click.include]
    seen = next_region(image, region, prompt, clicks, method)
    if not click.include:
        return _without(region, seen, click, opposed, image.shape)
    if not seen.holds(click.point):
        seen = seen.plus(_reached(image, region, click, method))
    gain = tissue.on_tissue(image, seen.minus(region), [click.point])
    if landmarks:
        gain = annulus.on_side_of(gain, landmarks, click.point)
    return _with(region, _local(gain, click, opposed), opposed)


def corrected_in_any_order(
    image: Image,
    region: Patch,
    prompt: Prompt,
    includes: Sequence[Click],
    excludes: Sequence[Click],
    method: Method,
) -> Patch:
    """A region after two lists of clicks, when it is not known how they interleave.

    Each count of includes and excludes has its region, which holds that of one include fewer and
    lies within that of one exclude fewer. So whichever click came last did only what it says.
    """
    landmarks = prompt if isinstance(prompt, Landmarks) else None
    fewer = [EMPTY] * len(excludes)
    for count in range(len(includes) + 1):
        clicks = list(includes[:count])
        if count:
            region = corrected(image, region, prompt, clicks, method, landmarks)
        last = region
        for index, exclude in enumerate(excludes):
            clicks.append(exclude)
            last = fewer[index] = corrected(image, last, prompt, clicks, method).plus(fewer[index])
    return last


def bent_past(region: Patch, click: Click, shape: tuple[int, int]) -> Patch:
    """A region whose nearest border has been pulled just past a click, in a broad curve."""
    curves, point = edges(region), np.array(pixel_at(click.point), float)
    index = int(np.argmin([geometry.distance(curve, point) for curve in curves]))
    nearest = geometry.nearest_point(curves[index], point)
    past = point + (point - nearest) * DOT / max(np.linalg.norm(point - nearest), 1e-6)
    curves[index] = geometry.dragged(curves[index], nearest, past)
    turns, dot = winding(curves, shape), sweep(point[None], DOT, shape)
    bent = turns._replace(mask=turns.mask > 0)
    return region.plus(bent).plus(dot) if click.include else region.within(bent).minus(dot)


def _reached(image: Image, region: Patch, click: Click, method: Method) -> Patch:
    """What an include adds when the method does not see it as more of the same target."""
    apart = min(geometry.distance(curve, click.point) for curve in edges(region))
    if apart < NEAR * np.sqrt(region.area / np.pi):
        return bent_past(region, click, image.shape)
    dot = sweep(np.array([pixel_at(click.point)], float), DOT, image.shape)
    return first_region(image, click, method)[0].plus(dot)


def _with(region: Patch, gain: Patch, excludes: Sequence[Click]) -> Patch:
    """The region and its gain, and any gap that they close round, unless that was excluded."""
    both = region.plus(gain)
    solid, before = (patch._replace(mask=filled(patch.mask)) for patch in (both, region))
    for gap in parts(solid.minus(before).minus(both).trimmed()):
        if not any(gap.holds(click.point) for click in excludes):
            both = both.plus(gap)
    return both


def _without(
    region: Patch, seen: Patch, click: Click, includes: Sequence[Click], shape: tuple[int, int]
) -> Patch:
    """The region less what was not seen about the click, and less the scraps that this cuts off."""
    own = part_at(region, click.point)
    if seen.holds(click.point) or not (seen.within(own).area or own.area < region.area):
        seen = (seen if seen.holds(click.point) else own).within(bent_past(own, click, shape))
    left = own.minus(_local(own.minus(seen), click, includes))
    kept = EMPTY
    for rank, part in enumerate(parts(left)):
        if rank == 0 or any(part.holds(include.point) for include in includes):
            kept = kept.plus(part)
    return region.minus(own).plus(kept).trimmed()


def _local(change: Patch, click: Click, opposed: Sequence[Click]) -> Patch:
    """The part of a change at a click, stopped halfway to each opposite click that it covers."""
    change = part_at(change, click.point) if LOCAL else change
    for other in opposed:
        if change.holds(other.point):
            here, there = np.array([pixel_at(click.point), pixel_at(other.point)], float)
            nearer = change.on_side((here + there) / 2, here - there)
            change = part_at(nearer, click.point) if LOCAL else nearer
    return change
