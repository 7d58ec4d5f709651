"""Corrections by click: an include only adds, an exclude only removes, and every click holds."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from camgui.outline import annulus, tissue
from camgui.outline.edits import Click, Crossing, Landmarks, Prompt
from camgui.outline.image import Image
from camgui.outline.methods import Method, finder_of
from camgui.outline.shapes import geometry
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.morphology import dilated, filled, part_at, parts, signed_depth
from camgui.outline.shapes.patch import EMPTY, Patch, sweep, winding

DOT = 2.5  # the least radius that a click adds or removes, so that it can be seen
NEAR = 1.0  # of the radius: how far the border bends out to a click before a new part starts
SPECK = 0.05  # of the area: a hole or a remnant so small shows that the method saw no edge
DEEP = 0.35  # of the radius
EVEN = 0.2  # of a region's contrast with its surroundings: the deviation within a cyst
NUB = 0.3  # of the way from an include to an exclude: the least that such a remnant must reach


def corrected(
    image: Image,
    region: Patch,
    prompt: Prompt | None,
    crossing: Crossing | None,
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
    if not click.include and _is_deep_in_fluid(image, region, click):
        return _without(region, region, click, opposed, image.shape)
    seen = finder_of(method).next_region(image, region, prompt, crossing, clicks)
    if not click.include:
        return _without(region, seen, click, opposed, image.shape)
    if not part_at(seen, click.point).within(region).area:
        seen = _reached(image, region, click, method)
    gain = tissue.on_tissue(image, seen.minus(region), [click.point])
    if landmarks:
        gain = annulus.on_side_of(gain, landmarks, click.point)
    return _with(region, _local(gain, click, opposed), opposed)


def corrected_in_any_order(
    image: Image,
    region: Patch,
    prompt: Prompt,
    crossing: Crossing | None,
    includes: Sequence[Click],
    excludes: Sequence[Click],
    method: Method,
) -> Patch:
    """A region after two lists of clicks, when it is not known how they interleave.

    Each count of includes and excludes has its region, which holds that of one include fewer and
    lies within that of one exclude fewer. So whichever click came last did only what it says.
    """
    landmarks = prompt if isinstance(prompt, Landmarks) else None
    # For each exclude, with one include fewer: the region that it left, and what it took.
    fewer, taken = [EMPTY] * len(excludes), [EMPTY] * len(excludes)
    for count in range(len(includes) + 1):
        clicks, before = list(includes[:count]), region
        if count:
            region = corrected(image, region, prompt, crossing, clicks, method, landmarks)
        last, gain = region, _grown(region.minus(before))
        for index, exclude in enumerate(excludes):
            clicks.append(exclude)
            # An exclude that has nothing to do with the new include takes what it took before.
            left = last.minus(taken[index]) if taken[index].mask.size else last
            if (
                not count
                or left.holds(exclude.point)
                or taken[index].holds(includes[count - 1].point)
                or gain.within(taken[index]).area
            ):
                left = corrected(image, last, prompt, crossing, clicks, method).plus(fewer[index])
                taken[index] = last.minus(left).trimmed()
                gain = _grown(left.minus(fewer[index])) if count else EMPTY
            last = fewer[index] = left
    return last


def _grown(region: Patch) -> Patch:
    """A region and the pixels that touch it."""
    mask, left, top = region.trimmed()
    return Patch(dilated(np.pad(mask, 1)), left - 1, top - 1)


def bent_past(region: Patch, click: Click, shape: tuple[int, int]) -> Patch:
    """A region whose nearest border has been pulled just past a click, in a broad curve."""
    curves, point = edges(region), np.array(click.anchor)
    index = int(np.argmin([geometry.distance(curve, point) for curve in curves]))
    nearest = geometry.nearest_point(curves[index], point)
    past = point + (point - nearest) * DOT / max(np.linalg.norm(point - nearest), 1e-6)
    curves[index] = geometry.dragged(curves[index], nearest, past)
    turns, dot = winding(curves, shape), sweep(point[None], DOT, shape)
    bent = turns._replace(mask=turns.mask > 0)
    return region.plus(bent).plus(dot) if click.include else region.within(bent).minus(dot)


def _reached(image: Image, region: Patch, click: Click, method: Method) -> Patch:
    """What an include adds when the method does not see it as more of the same target."""
    if _depth(region, click.point) < NEAR * np.sqrt(region.area / np.pi):
        return bent_past(region, click, image.shape)
    dot = sweep(np.array(click.points), DOT, image.shape)
    return finder_of(method).first_region(image, click, None)[0].plus(dot)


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
    held = [np.array(include.anchor) for include in includes if own.holds(include.point)]
    nearest = min(held, key=lambda point: math.dist(point, click.anchor), default=None)
    if not _is_cut(region, own.within(seen), click, nearest):
        seen = _plain_cut(own, click, nearest, shape)
    kept = EMPTY
    for rank, part in enumerate(parts(own.minus(_local(own.minus(seen), click, includes)))):
        if rank == 0 or any(map(part.holds, held)):
            kept = kept.plus(part)
    return region.minus(own).plus(kept).trimmed()


def _is_deep_in_fluid(image: Image, region: Patch, click: Click) -> bool:
    """Whether a click is far inside a region so even that no method can find an edge in it."""
    own = part_at(region, click.point)
    radius = math.sqrt(own.area / math.pi)
    if _depth(own, click.anchor) < DEEP * radius:
        return False
    own = own.around([], math.ceil(radius / 4), image.shape)
    depths, levels = signed_depth(own.mask) / radius, image.brightness[own.window]
    inside, around = levels[depths > 0.15], levels[(depths < 0) & (depths > -0.25)]
    return bool(around.size and inside.std() < EVEN * abs(around.mean() - inside.mean()))


def _is_cut(region: Patch, left: Patch, click: Click, include: np.ndarray | None) -> bool:
    """Whether what a method leaves of a part is an answer: not all, a pinhole, a nub or nothing."""
    own = part_at(region, click.point)
    if left.holds(click.point) or not left.area:
        return not left.area and own.area < region.area
    gone = part_at(own.minus(left), click.point)
    if left._replace(mask=filled(left.mask)).holds(click.point):
        return gone.area > SPECK * own.area
    if include is None or left.area > SPECK * own.area:
        return True
    return _depth(left, include) > NUB * math.dist(include, click.anchor)


def _plain_cut(
    part: Patch, click: Click, include: np.ndarray | None, shape: tuple[int, int]
) -> Patch:
    """With no edge to go by: halfway to an include that is near, or else a bite from the border."""
    if include is not None and math.dist(include, click.anchor) < 2 * _depth(part, click.anchor):
        return _nearer(part, include, click.anchor)
    return bent_past(part, click, shape)


def _local(change: Patch, click: Click, opposed: Sequence[Click]) -> Patch:
    """The part of a change at a click, stopped halfway to each opposite click that it covers."""
    change = part_at(change, click.point)
    for other in opposed:
        if change.holds(other.point):
            change = part_at(_nearer(change, click.anchor, other.anchor), click.point)
    return change


def _nearer(region: Patch, here: ArrayLike, there: ArrayLike) -> Patch:
    return region.on_side(np.add(here, there) / 2, np.subtract(here, there))


def _depth(region: Patch, point: ArrayLike) -> float:
    """How far a point lies from a region's border, on either side."""
    return min(geometry.distance(curve, point) for curve in edges(region))
