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

    lines, result = np.ascontiguousarray(patch.mask, np.uint8), np.zeros(patch.mask.shape, np.uint8)
    contours = cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    cv2.drawContours(result, contours, -1, 1, cv2.FILLED)
    hull = cv2.fillConvexPoly(np.zeros_like(result), cv2.convexHull(cv2.findNonZero(lines)), 1)
    open_line = np.array_equal(result, lines) and 4 * lines.sum() < hull.sum()
    return patch._replace(mask=(hull if open_line else result) > 0)


def as_objects(segments: list[Segment], name: str) -> list[Segment]:
    """Segments with no name go into the class `name`. One that is alone in its class is parted."""
    named = [each if each.name else replace(each, value=0, name=name) for each in segments]
    counts = Counter(plain(each.name) for each in named)
    return [
        it for each in named for it in (_parts(each) if counts[plain(each.name)] == 1 else [each])
    ]


def _parts(segment: Segment) -> list[Segment]:
    """Its connected parts, which in a stack go on from each frame to the next."""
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
