"""Where a screen shows tissue, as opposed to its black ground, text, grey bars and banners."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from camgui.outline.edits import Point, pixel_at
from camgui.outline.image import Box, Image
from camgui.outline.shapes.geometry import area, resample
from camgui.outline.shapes.morphology import part_at, parts
from camgui.outline.shapes.patch import EMPTY, Patch, fill

CELLS = 256  # along a side of the reduced screen
DARK = 0.1  # of the range of brightness: fluid is flat too, but graphics are brighter
FLAT, BRIGHT = 0.006, 0.4  # of that range
LEAST_PART, LEAST_SCAN = 0.3, 0.04  # of the largest lit part, and of the screen
SOLID = 0.6  # the least share of its hull that a scan fills; scattered things fill less
SEAM = 0.55  # the share of rows that break at a seam; a fifth do by chance
EMPTY_SCAN = 0.7  # the share of a scan that is flat black when the probe is in the air
NO_EDGE = 0.6  # the share of a border that runs through the same flat ground as its inside

_LETTER = np.ones((5, 5), np.uint8)  # cells: what is thinner is text, a tick or a trace


class Screen(NamedTuple):
    """Every `stride`th pixel from 0 to 1, which of them are flat, and each scan's convex hull."""

    levels: np.ndarray
    flat: np.ndarray
    stride: int
    scans: list[np.ndarray]


def on_tissue(image: Image, region: Patch, points: Sequence[Point]) -> Patch:
    """The part of a region in the panes and scans that hold the points.

    If a point lies in none, the user means something else, and there is no such limit.
    """
    for limits in ([_corners(pane) for pane in image.panes], image.derived(_screen).scans):
        holders = [[curve for curve in limits if _holds(curve, point)] for point in points]
        if all(holders) and region.mask.size and not _covers(holders[0][0], region.box):
            curves = [curve - (region.left, region.top) for found in holders for curve in found]
            allowed = fill(curves, region.mask.shape).in_frame(region.mask.shape)
            region = region._replace(mask=region.mask & allowed)
    return region


def border_round(image: Image, *points: Point) -> np.ndarray:
    """The convex curve of the smallest scan or pane that holds the points, or else of the frame."""
    limits = [*image.derived(_screen).scans, *map(_corners, image.panes)]
    frame = _corners((0, 0, *image.shape[::-1]))
    holders = (curve for curve in limits if all(_holds(curve, point) for point in points))
    return min(holders, key=area, default=frame)


def beside_the_scan(image: Image, point: Point) -> bool:
    scans = image.derived(_screen).scans
    return bool(scans) and not any(_holds(scan, point) for scan in scans)


def is_blank(image: Image, point: Point) -> bool:
    """Whether a point lies on flat black that surrounds the scan, or fills nearly all of it.

    Fluid may be as flat and as black, but has tissue round it.
    """
    screen = image.derived(_screen)
    black = _flat_black_at(screen, point)
    for scan in screen.scans:
        if _holds(scan, point):
            inside = fill(scan / screen.stride, screen.flat.shape)
            return black.within(inside).area > EMPTY_SCAN * inside.area
    (left, top, right, bottom), (height, width) = black.box, screen.flat.shape
    return right > left and (min(left, top) == 0 or right == width or bottom == height)


def has_no_edge(image: Image, point: Point, contour: np.ndarray) -> bool:
    """Whether a point lies on flat black, and most of a contour about it on the very same."""
    screen = image.derived(_screen)
    black = _flat_black_at(screen, point)
    places = resample(contour, 32) / screen.stride if black.area else []
    return sum(map(black.holds, places)) > NO_EDGE * len(places)


def _flat_black_at(screen: Screen, point: Point) -> Patch:
    x, y = (side // screen.stride for side in pixel_at(point))
    if screen.levels[y, x] > DARK or not screen.flat[y, x]:
        return EMPTY
    return part_at(Patch(screen.flat), (x, y))


def _screen(brightness: np.ndarray) -> Screen:
    stride = max(1, round(math.sqrt(brightness.size) / CELLS))
    levels = brightness[::stride, ::stride].astype(np.float32)
    levels -= levels.min()
    levels /= levels.max() or 1
    spread = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    scans = []
    for part, box in _panes(levels, brightness, stride):
        if part.area > LEAST_SCAN * levels.size:
            hull = _hull(part, stride, box)
            if part.area * stride**2 > SOLID * area(hull):
                scans.append(hull)
    return Screen(levels, spread <= FLAT, stride, scans)


def _lit(levels: np.ndarray) -> np.ndarray:
    """The large, solid stretches that are neither the screen's ground nor drawn on it."""
    lit = (levels > 0) & ~_drawn(levels)
    rim = np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]])
    ground = np.median(rim)
    if ground < DARK and (rim == ground).mean() > 0.4:
        lit &= levels != ground
    # Faint tissue is riddled with black. So are text and JPEG's ripples round it, but it is bright.
    dim = lit & (cv2.dilate(levels, _LETTER, iterations=2) < BRIGHT)
    faint = cv2.morphologyEx(dim.view(np.uint8), cv2.MORPH_CLOSE, _LETTER)
    solid = cv2.morphologyEx(lit | faint, cv2.MORPH_OPEN, _LETTER)
    # Bars and banners are narrow. So are a sector's corners, but they lie near to what is broad.
    core = cv2.erode(solid, _LETTER, iterations=3, borderValue=(0,))
    found = parts(Patch((solid > 0) & (cv2.dilate(core, _LETTER, iterations=6) > 0)))
    kept = np.zeros(levels.shape, bool)
    for part in found:
        # Fluid may cut a scan across, so a small part above or below the largest belongs too.
        in_line = found[0].left <= part.left and part.box[2] <= found[0].box[2]
        if part.area > LEAST_PART * found[0].area / (10 if in_line else 1):
            kept[part.window] |= part.mask
    return kept


def _drawn(levels: np.ndarray) -> np.ndarray:
    """A banner is bright and even, and a grey bar is even one way only. Speckle is neither."""
    across, down = (
        cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, run) for run in (_LETTER[:1], _LETTER[:, :1])
    )
    even = np.minimum(across, down) == 0
    ramp = (even & (across + down > 4 * FLAT)).view(np.uint8)
    bar = cv2.dilate(cv2.erode(ramp, _LETTER), _LETTER, iterations=3)
    return (even & (levels > np.quantile(levels[::4, ::4], 0.25) + DARK)) | (bar > 0)


def _panes(levels: np.ndarray, brightness: np.ndarray, stride: int) -> Iterator[tuple[Patch, Box]]:
    """Scans that stand side by side, each with the box that it may not leave."""
    height, width = brightness.shape
    lit = _lit(levels)
    rows = lit.any(axis=1)
    ruled = (levels[rows] > DARK).sum(axis=0) > 0.8 * rows.sum()  # a bright line is no gap
    bounds = np.flatnonzero(np.diff(lit.any(axis=0) | ruled, prepend=False, append=False))
    for first, last in bounds.reshape(-1, 2):
        seam = _seam(brightness[::stride], lit, first * stride, min(last * stride, width), stride)
        for left, right in pairwise([0, *seam, width]):
            start, stop = max(first, -(-left // stride)), min(last, -(-right // stride))
            yield Patch(lit[:, start:stop], start, 0), (left, 0, right, height)


def _seam(rows: np.ndarray, lit: np.ndarray, left: int, right: int, stride: int) -> list[int]:
    """The column near the middle, if any, at which most rows pass from one picture to another."""
    first, last = left + (right - left) * 2 // 5, left + (right - left) * 3 // 5
    seen = np.flatnonzero(lit[:, first // stride : last // stride].any(axis=1))
    if first < 12 or last + 12 > rows.shape[1] or last == first or len(seen) < len(lit) / 4:
        return []
    band = rows[seen, first - 12 : last + 12].astype(np.float32)

    def breaks(gap: int, apart: int) -> np.ndarray:
        steps = np.abs(np.roll(band, -(gap // 2), 1) - np.roll(band, gap - gap // 2, 1))
        nearby = np.maximum(np.roll(steps, apart, 1), np.roll(steps, -apart, 1))
        return (steps > 1.5 * nearby).mean(axis=0)[12:-12]

    # A cursor's thin line breaks the rows too, but twice, and the picture goes on beyond it.
    sharp, lasting = breaks(1, 5), breaks(5, 6)
    best = int(np.argmax(sharp + lasting / 2))
    once = (sharp > SEAM).sum() == 1
    return [first + best] if sharp[best] > SEAM and (once or lasting[best] > 0.7 * SEAM) else []


def _hull(part: Patch, stride: int, box: Box) -> np.ndarray:
    rows = np.flatnonzero(part.mask.any(axis=1))
    lefts = part.mask[rows].argmax(axis=1)
    rights = part.mask.shape[1] - 1 - part.mask[rows, ::-1].argmax(axis=1)
    cells = np.column_stack([np.concatenate([lefts, rights]) + part.left, np.tile(rows, 2)])
    # The scan's edge lies anywhere short of the next cell.
    corners = cells[:, None] * stride + _corners((1 - stride, 1 - stride, stride, stride))
    inside = corners.reshape(-1, 2).clip(*_corners(box)[::2])
    return cv2.convexHull(inside.astype(np.float32))[:, 0].astype(float)


def _corners(box: Box) -> np.ndarray:
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) - 0.5


def _covers(curve: np.ndarray, box: Box) -> bool:
    return all(_holds(curve, corner) for corner in _corners(box))


def _holds(curve: np.ndarray, point: Point) -> bool:
    return cv2.pointPolygonTest(curve.astype(np.float32), pixel_at(point), False) > 0
