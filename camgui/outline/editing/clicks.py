"""Making any mask one piece without holes that holds every include and no exclude."""

from collections.abc import Sequence

import numpy as np

from camgui.errors import CamguiError
from camgui.jit import kernel
from camgui.outline.model import Pixel, Point, checked_points, pixel_at
from camgui.outline.shapes.boundary import boundaries
from camgui.outline.shapes.patch import EMPTY, Patch, fill, sweep

DOT = 2.5  # the least radius that a click adds or removes, so that it can be seen
MARGIN = 12  # room for paths to go round things


def obey(mask: np.ndarray, include: Sequence[Point], exclude: Sequence[Point] = ()) -> np.ndarray:
    """The mask as one 4-connected part without holes that honours the clicks.

    Parts that hold no include are dropped, distant includes are joined, and an exclude inside
    cuts through to the border. With no includes, the largest part is kept.
    """
    edge = obedient_edge(Patch(np.asarray(mask, bool)), mask.shape, include, exclude)
    return fill(edge, mask.shape).in_frame(mask.shape)


def obedient_edge(
    region: Patch, shape: tuple[int, ...], include: Sequence[Point], exclude: Sequence[Point]
) -> np.ndarray:
    """The boundary of what `obey` gives, for a patch of a frame."""
    inside = [pixel_at(point) for point in checked_points(include, shape)]
    outside = [pixel_at(point) for point in checked_points(exclude, shape)]
    if both := set(inside) & set(outside):
        raise CamguiError(f"The pixel {min(both)} is both included and excluded.")
    region = region.trimmed()
    if region.mask.shape == shape[:2] and min(shape[:2]) > 2 and region.mask.all():
        region = Patch(region.mask[1:-1, 1:-1], 1, 1)  # an outline is never the whole frame
    for attempt in range(4 + len(inside) + len(outside)):
        edge, region, missed = _main_part(region, shape, inside)
        while missed:
            edge, region, missed = _main_part(_join(region, missed, outside, shape), shape, inside)
        if edge is None:
            raise CamguiError("Nothing would be left of the outline.")
        if not any(region.holds(pixel) for pixel in outside):
            return edge
        # A free cut looks best, but may part the includes; then cut round a tree that links them.
        region = _cut(region, inside, outside, shape, keep_linked=attempt > 0)
    raise CamguiError("No single outline fits these clicks: they hem each other in.")


def _main_part(
    region: Patch, shape: tuple[int, ...], inside: list[Pixel]
) -> tuple[np.ndarray | None, Patch, list[Pixel]]:
    """The first include's edge, all parts with an include, and the includes on other parts."""
    main, kept, missed, homeless = None, EMPTY, inside, inside
    for edge in boundaries(region):
        low, high = (edge[:, 0].min(), edge[:, 1].min()), (edge[:, 0].max(), edge[:, 1].max())
        if inside and not any(low[0] < x < high[0] and low[1] < y < high[1] for x, y in homeless):
            continue
        part = fill(edge, shape)
        others = [pixel for pixel in homeless if not part.holds(pixel)]
        if inside and len(others) == len(homeless):
            continue
        if main is None:
            main, kept, missed = edge, part, others
        else:
            kept = kept.plus(part)
        homeless = others
        if not homeless:
            break
    return main, kept, missed


def _join(
    region: Patch, missed: list[Pixel], outside: list[Pixel], shape: tuple[int, ...]
) -> Patch:
    """Add a corridor from the first missed include, or its part, to the largest part."""
    click = missed[0]
    if not region.mask.any():
        return _widened(np.array([click]), DOT, DOT, outside, shape)
    region = region.around(missed, MARGIN + len(outside), shape)
    main = fill(boundaries(region)[0], shape).over(region)
    path = _path(region, click, main, outside, False)
    gap = np.flatnonzero(~region.mask[path[:, 1] - region.top, path[:, 0] - region.left])
    if len(gap):
        path = path[max(gap[0] - 1, 0) :]
    span = float(np.linalg.norm(path[-1] - path[0]))
    corridor = _widened(path, DOT + 0.1 * span, DOT + 0.25 * span, outside, shape)
    return region.plus(corridor)


def _cut(
    region: Patch,
    inside: list[Pixel],
    outside: list[Pixel],
    shape: tuple[int, ...],
    keep_linked: bool,
) -> Patch:
    """Cut a notch from each exclude in the region to its outside."""
    left, top, right, bottom = region.box
    # The margin may lie past the frame, whose side is a border too.
    region = region.reframed(left - 1, top - 1, right + 1, bottom + 1)
    spared = _links(region, inside, outside) if keep_linked else inside
    for click in outside:
        if region.holds(click):
            path = _path(region, click, ~region.mask, spared, True)
            span = float(np.linalg.norm(path[-1] - path[0]))
            notch = _widened(path, DOT + 0.15 * span, DOT + 0.5 * span, spared, shape)
            region = region.minus(notch)
    return region


def _links(region: Patch, inside: list[Pixel], outside: list[Pixel]) -> list[Pixel]:
    """The pixels of a tree in the region that links the includes."""
    tree = inside[:1]
    for click in inside[1:]:
        path = _path(region, click, _marks(region, tree), outside, False, within=region.mask)
        tree += [(x, y) for x, y in path.tolist()]
    return tree


def _path(
    box: Patch,
    start: Pixel,
    goal: np.ndarray,
    avoid: list[Pixel],
    diagonal: bool,
    within: np.ndarray | None = None,
) -> np.ndarray:
    """A shortest path of pixels to the goal, as far from `avoid` as there is room for."""
    obstacles = _marks(box, avoid)
    everywhere = np.ones_like(goal)
    for clearance, allowed in ((6, within), (2, within), (0, within), (0, None)):
        free = ~_grown(obstacles, clearance) & (everywhere if allowed is None else allowed)
        steps = np.where(free, 0, -1).astype(np.int32)
        queue = np.empty((steps.size + 1, 2), np.int64)
        queue[0] = start[0] - box.left, start[1] - box.top
        # Side steps find the straighter way out; corner steps are for squeezing through.
        length = _search(steps, goal, queue, diagonal and clearance == 0)
        if length:
            return queue[:length] + np.array([box.left, box.top])
    raise CamguiError("No single outline fits these clicks: they hem each other in.")


@kernel
def _search(steps: np.ndarray, goal: np.ndarray, queue: np.ndarray, diagonal: bool) -> int:
    """Search breadth first from `queue[0]`; leave the path in `queue` and return its length."""
    height, width = steps.shape
    x0, y0 = queue[0, 0], queue[0, 1]
    steps[y0, x0] = 1
    head, tail = 0, 1
    x1, y1, nearest = -1, -1, 1 << 60
    while head < tail:
        x, y = queue[head, 0], queue[head, 1]
        head += 1
        if x1 >= 0 and steps[y, x] ** 2 > 2 * nearest:
            break  # no goal still to come is nearer as the crow flies
        if goal[y, x]:
            if (x - x0) ** 2 + (y - y0) ** 2 < nearest:
                x1, y1, nearest = x, y, (x - x0) ** 2 + (y - y0) ** 2
            continue
        for v in range(max(y - 1, 0), min(y + 2, height)):
            for u in range(max(x - 1, 0), min(x + 2, width)):
                if steps[v, u] == 0 and (diagonal or u == x or v == y):
                    steps[v, u] = steps[y, x] + 1
                    queue[tail, 0], queue[tail, 1] = u, v
                    tail += 1
    if x1 < 0:
        return 0
    x, y = x1, y1
    for step in range(steps[y1, x1] - 1, -1, -1):
        queue[step, 0], queue[step, 1] = x, y
        best, here_x, here_y = 1 << 60, x, y
        for v in range(max(here_y - 1, 0), min(here_y + 2, height)):
            for u in range(max(here_x - 1, 0), min(here_x + 2, width)):
                off_line = abs((u - x0) * (y1 - y0) - (v - y0) * (x1 - x0))
                adjacent = diagonal or u == here_x or v == here_y
                if steps[v, u] == step and adjacent and off_line < best:
                    best, x, y = off_line, u, v
    return steps[y1, x1]


def _widened(
    path: np.ndarray, first: float, last: float, avoid: list[Pixel], shape: tuple[int, ...]
) -> Patch:
    """Discs along a path, their radii running from `first` to `last`, clear of `avoid`."""
    radii = np.linspace(first, last, len(path))
    if avoid:
        room = np.linalg.norm(path[:, None] - np.array(avoid), axis=2).min(axis=1)
        radii = np.minimum(radii, 0.6 * room)
    wide = EMPTY.around(path, int(radii.max()) + 1, shape)
    wide.mask[:] = _marks(wide, path)
    index = 0
    while index < len(path):
        disc = sweep(path[index : index + 1], radii[index], shape)
        wide.mask[Patch(disc.mask, disc.left - wide.left, disc.top - wide.top).window] |= disc.mask
        index += 1 + int(radii[index] / 4)
    return wide


def _marks(box: Patch, pixels: Sequence[Pixel] | np.ndarray) -> np.ndarray:
    marks = np.zeros_like(box.mask)
    xs, ys = (np.array(pixels, int).reshape(-1, 2) - (box.left, box.top)).T
    seen = (xs >= 0) & (xs < marks.shape[1]) & (ys >= 0) & (ys < marks.shape[0])
    marks[ys[seen], xs[seen]] = True
    return marks


def _grown(mask: np.ndarray, steps: int) -> np.ndarray:
    mask = mask.copy()
    for view in (mask, mask.T) * steps:
        view[1:] |= view[:-1]
        view[:-1] |= view[1:]
    return mask
