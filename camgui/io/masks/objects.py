"""What the user may ask of a mask on import: to fill its lines, or to part it into objects."""

from collections import Counter
from dataclasses import replace

import numpy as np

from camgui.io.masks.model import Segment, regions_of
from camgui.io.names import plain
from camgui.outline.shapes.patch import Patch


def filled(patch: Patch) -> Patch:
    """All that a line encloses. One that the picture's edge has cut open gives its convex hull."""
    import cv2

    lines, inside = np.ascontiguousarray(patch.mask, np.uint8), _without_holes(patch)
    thin = not cv2.erode(np.pad(lines, 1), np.ones((7, 7), np.uint8)).any()
    if thin and inside.sum() < 1.5 * lines.sum():
        cv2.fillConvexPoly(inside, cv2.convexHull(cv2.findNonZero(lines)), 1)
    return patch._replace(mask=inside > 0)


def is_thin_ring(patch: Patch) -> bool:
    return 6 * patch.area < patch.mask.size and 6 * patch.area < _without_holes(patch).sum()


def _without_holes(patch: Patch) -> np.ndarray:
    from camgui.outline.shapes import morphology  # late: it loads OpenCV

    return morphology.filled(np.ascontiguousarray(patch.mask)).astype(np.uint8)


def as_objects(segments: list[Segment], name: str) -> list[Segment]:
    """One segment for each object. Those with no name go into the class `name`.

    A segment that is alone in its class holds all its objects, so it is split into its parts.
    """
    named = [each if each.name else replace(each, value=0, name=name) for each in segments]
    counts = Counter(plain(each.name) for each in named)
    return [
        it for each in named for it in (_parts(each) if counts[plain(each.name)] == 1 else [each])
    ]


def _parts(segment: Segment) -> list[Segment]:
    """A segment's connected parts. Pieces that overlap on neighbouring frames are one part."""
    import cv2

    pieces: list[tuple[int, Patch]] = []
    groups: list[int] = []  # for each piece, the first piece of its object
    for frame, region in sorted(segment.regions.items()):
        labels = cv2.connectedComponents(np.ascontiguousarray(region.mask, np.uint8))[1]
        earlier = [(n, patch) for n, (at, patch) in enumerate(pieces) if at == frame - 1]
        start = len(pieces)
        for mask, left, top in regions_of(labels).values():
            groups.append(len(pieces))
            pieces.append((frame, Patch(mask, region.left + left, region.top + top)))
        for number, patch in earlier:
            shared = patch.within(region).trimmed()
            inside = shared._replace(left=shared.left - region.left, top=shared.top - region.top)
            for label in np.unique(labels[inside.window][inside.mask]) if shared.area else ():
                first, second = sorted((groups[number], groups[start + label - 1]))
                groups = [first if group == second else group for group in groups]
    parts = {group: replace(segment, regions={}) for group in sorted(set(groups))}
    for group, (frame, patch) in zip(groups, pieces, strict=True):
        regions = parts[group].regions
        regions[frame] = patch.plus(regions[frame]) if frame in regions else patch
    return list(parts.values())
