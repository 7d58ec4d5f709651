"""Splitting an outline at its necks or along a line, and merging two."""

from collections.abc import Iterable

import cv2
import numpy as np

from camgui.errors import CamguiError
from camgui.jit import bare_kernel
from camgui.outline.model import Outline
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.geometry import Point
from camgui.outline.shapes.morphology import parts
from camgui.outline.shapes.patch import Patch

NECK = 0.88  # a shape has a neck where it is narrower than this share of its narrower end


def split(outline: Outline) -> list[Outline]:
    """An outline's separate parts, the largest first. If it has one, those between its necks."""
    found = parts(outline.patch)
    if len(found) == 1:
        whole = found[0]
        labels = between_necks(np.pad(whole.mask, 1).view(np.uint8), [NECK])[0][1:-1, 1:-1]
        found = [whole._replace(mask=labels == label) for label in range(1, labels.max() + 1)]
    if len(found) < 2:
        raise CamguiError("This outline has no separate parts and no neck. Split it along a line.")
    return _drawn(found, outline)


def split_along(outline: Outline, start: Point, end: Point) -> list[Outline]:
    """The two sides of an outline that the line through two points divides, the larger first."""
    whole, normal = outline.patch, np.array([start[1] - end[1], end[0] - start[0]])
    side = whole.on_side(np.array(start), normal)
    if side.area in (0, whole.area):
        raise CamguiError("The line must pass through the outline.")
    return _drawn([side, whole.minus(side)], outline)


def merge(one: Outline, other: Outline) -> Outline:
    """Both outlines as one. A seam of a pixel or two between them is closed."""
    both = one.patch.plus(other.patch).around([], 3, one.shape)
    near = [cv2.dilate(it.patch.over(both).view(np.uint8), _square(5)) for it in (one, other)]
    closed = cv2.morphologyEx(both.mask.view(np.uint8), cv2.MORPH_CLOSE, _square(3))
    return _drawn([both._replace(mask=both.mask | np.all([closed, *near], axis=0))], one)[0]


def between_necks(mask: np.ndarray, necks: Iterable[float]) -> list[np.ndarray]:
    """For each depth of neck, a label from 1 for each part of a mask of bytes, and 0 outside it."""
    depth = cv2.GaussianBlur(cv2.distanceTransform(mask, cv2.DIST_L2, 5), (0, 0), 0.8)
    depth = np.pad(depth * mask, 1)
    flat = depth.ravel()
    inside = np.flatnonzero(flat)
    inside = inside[np.argsort(-flat[inside])]
    found = []
    for neck in necks:
        peak, labels = np.full(flat.size, -1, np.int32), np.zeros(flat.size, np.int32)
        _flood(flat, depth.shape[1], inside, peak, neck)
        tops = inside[peak[inside] == inside]
        labels[tops] = np.arange(1, len(tops) + 1)
        labels[inside] = labels[peak[inside]]
        found.append(labels.reshape(depth.shape)[1:-1, 1:-1])
    return found


def _drawn(regions: list[Patch], like: Outline) -> list[Outline]:
    curves = (curves_of(it, like.shape) for it in sorted(regions, key=lambda it: -it.area))
    return [Outline(contour, like.shape, others=tuple(others)) for contour, *others in curves]


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)


@bare_kernel
def _flood(depth: np.ndarray, width: int, order: np.ndarray, peak: np.ndarray, neck: float) -> None:
    """A watershed: give each pixel, the deepest first, the peak that it climbs to.

    Two peaks become one if the pass between them is not a neck.
    """
    for pixel in order:
        own, steepest = pixel, -1.0
        for place in range(9):
            other = pixel + (place // 3 - 1) * width + place % 3 - 1
            top = peak[other]
            if top < 0:
                continue
            while peak[top] != top:
                top = peak[top]
            peak[other] = top
            slope = (depth[other] - depth[pixel]) * (1.0 if place % 2 else 0.7)
            if own != pixel and depth[pixel] > neck * min(depth[own], depth[top]):
                lower, own = (own, top) if depth[own] < depth[top] else (top, own)
                peak[lower] = own
            elif slope > steepest:
                own = top
            steepest = max(steepest, slope)
        peak[pixel] = own
    for pixel in order:
        top = peak[pixel]
        while peak[top] != top:
            top = peak[top]
        peak[pixel] = top
