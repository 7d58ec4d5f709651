"""Finding the objects that are like an example.

The picture is painted with its pieces' means. At each of many levels the pieces beyond that level
make blobs, and each blob is also parted at its necks. Of these candidates, those are kept that are
most like the example in shape, size and contrast, and do not overlap.
"""

from __future__ import annotations  # or help() spells ArrayLike out

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from camgui.engine.jigsaw import Jigsaw, as_jigsaw, model_for
from camgui.engine.pixels import checked_pixels
from camgui.errors import CamguiError
from camgui.outline.image import Image, ImageLike, as_image
from camgui.outline.model import Outline
from camgui.outline.shapes.contour import curves_of
from camgui.outline.shapes.morphology import deepest, enlarged, filled, parts
from camgui.outline.shapes.patch import Patch, fill
from camgui.outline.splitting import NECK, between_necks
from camgui.outline.tissue import border_round

RADIUS = 16  # pixels: the picture is reduced until the example's radius is about this, or less
BLUR, REACH = 0.08, 0.2  # of that radius: the smoothing, and the reach of a step across an edge
LEVELS = 16
SIZES = 20  # an object's area is within this factor of the example's
FEWEST_PIXELS = 12
OVERLAP = 0.15  # the share of a candidate that may lie in objects that were found before it

# How unlike the example a candidate is. The terms add up, and an object's sum is under 1.
MISFIT, LENGTH, OPEN = 15.0, 0.25, 1.0
ROUGH = 0.03  # the misfit that pieces give even to an ellipse
SMALL, LARGE = 0.1, 0.04
PALE, FAINT, SMALL_AND_FAINT = 1.0, 0.15, 0.7
CLUTTER = 2.5  # where all the picture is mottled, an object must stand well out from that
PARTED = (0.0, 0.2, 0.6)  # a whole blob, one parted at a neck, and one parted at the least waist
STEEP = 0.4  # of two candidates for one object, the one with the steeper edge is preferred


class Blobs(NamedTuple):
    """Candidates, with an entry each. Brightness is 0 round the example and 1 inside it."""

    area: np.ndarray
    level: np.ndarray  # the mean brightness
    contrast: np.ndarray  # the mean step across the border
    open: np.ndarray  # the share of the border with under half of that step
    misfit: np.ndarray  # the share that lies outside the ellipse of the same moments
    length: np.ndarray  # the log of the ratio of that ellipse's axes
    parted: np.ndarray  # the cost of the way in which it was parted
    threshold: np.ndarray
    pixels: np.ndarray  # of arrays of flat indices

    def where(self, chosen: np.ndarray) -> Blobs:
        return Blobs(*(column[chosen] for column in self))


def similar(jigsaw: ImageLike, outline: Outline, existing: Iterable[Outline] = ()) -> list[Outline]:
    """Outlines of the other objects that are like one, such as follicles, nuclei or coins.

    Objects are alike if they stand out from their surroundings in the same way, and have about the
    same shape and size. Those that touch are parted. There is nothing to tune.

    Parameters
    ----------
    jigsaw : Jigsaw or array
        The outline's frame. Plain pixels are segmented first.
    outline : Outline
        A typical object, from `trace` or `outline_of`.
    existing : outlines
        Others that are on the frame already, which are not found again. One that holds the
        example, as an ovary holds a follicle, limits the search to its inside.

    Returns
    -------
    list of Outline
        From the top of the frame down. They are unreviewed, and overlap neither each other nor
        the example, which is not among them.

    Examples
    --------
    >>> import camgui
    >>> y, x = np.indices((80, 240))
    >>> discs = np.hypot(x % 60 - 30, y - 40) < 15
    >>> pixels = 100 * discs + np.random.default_rng(0).normal(0, 10, discs.shape)
    >>> [other.status for other in similar(pixels, camgui.outline_of(discs & (x < 60)))]
    ['unreviewed', 'unreviewed', 'unreviewed']
    """
    if not isinstance(jigsaw, Image | Jigsaw):
        pixels = checked_pixels(jigsaw)
        jigsaw = as_jigsaw(pixels, model_for(pixels))
    image, existing = as_image(jigsaw), [it for it in existing if it is not outline]
    if any(tuple(it.shape) != image.shape for it in (outline, *existing)):
        raise CamguiError("The outline belongs to an image of another size.")
    if outline.patch.area < FEWEST_PIXELS:
        raise CamguiError(f"The example is too small: it needs {FEWEST_PIXELS} pixels or more.")
    example = parts(outline.patch)[0]
    radius = math.sqrt(example.area / math.pi)
    stride = max(round(radius / RADIUS), 1)
    painted = _painted(image.jigsaw, example)
    taken = _taken(outline, existing)
    scan = _scan_round(image, example)[::stride, ::stride]
    blobs, model, steps = _candidates(painted, example, radius, stride)
    blobs = blobs.where(np.array([scan.flat[pixels].all() for pixels in blobs.pixels], bool))
    clutter, free = float(np.median(steps[scan])), ~taken[::stride, ::stride]
    found = []
    for index in _alike(blobs, model, clutter, free.ravel()):
        region = _region(blobs.pixels[index], blobs.threshold[index], painted, stride)
        for part in parts(region._replace(mask=region.mask & ~taken[region.window]))[:1]:
            taken[part.window] |= part.mask
            found.append(curves_of(part, image.shape)[0])
    found.sort(key=lambda contour: contour[:, 1].mean())
    return [Outline(contour, image.shape, "proposed", reviewed=False) for contour in found]


def _taken(example: Outline, existing: list[Outline]) -> np.ndarray:
    """The pixels in which no new object may lie."""
    own, taken = example.patch, example.mask
    for patch in (outline.patch for outline in existing):
        if patch.area > 3 * own.area and own.within(patch).area > own.area / 2:
            taken |= ~patch.in_frame(taken.shape)
        else:
            taken[patch.window] |= patch.mask
    return taken


def _scan_round(image: Image, example: Patch) -> np.ndarray:
    """Where to look. For a dark example that is within its scan, whose surround is as dark."""
    near, border = _near(example, image.shape), border_round(image, deepest(example))
    seen, scan = image.brightness[near.window], fill(border, image.shape).in_frame(image.shape)
    if seen[near.mask].mean() > seen.mean() or scan.mean() > 0.97:
        return np.ones(image.shape, bool)
    margin = np.ones((7, 7))
    inner = cv2.erode(scan.view(np.uint8), margin, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    return (inner > 0) | example.in_frame(image.shape)


def _near(example: Patch, shape: tuple[int, ...]) -> Patch:
    """The example in a box that shows its surroundings."""
    return example.around([], max(round(0.3 * math.sqrt(example.area)), 3), shape)


def _painted(jigsaw: Jigsaw, example: Patch) -> np.ndarray:
    """Each piece's mean colour, on a scale from 0 round about the example to 1 inside it."""
    near = _near(example, jigsaw.labels.shape)
    pixels = np.atleast_3d(jigsaw.pixels)
    inside, outside = (pixels[near.window][mask].astype(float) for mask in (near.mask, ~near.mask))
    around = np.median(outside if len(outside) else inside[:1], axis=0)
    step = inside.mean(axis=0) - around
    if not step.any():
        raise CamguiError("The example does not stand out from its surroundings.")
    sums = np.bincount(jigsaw.labels.ravel(), (pixels @ step).ravel())
    levels = (sums / jigsaw.pieces.size - around @ step) / (step @ step)
    return levels.astype(np.float32)[jigsaw.labels]


def _candidates(
    painted: np.ndarray, example: Patch, radius: float, stride: int
) -> tuple[Blobs, Blobs, np.ndarray]:
    """The blobs among every `stride`th pixel, the example measured alike, and the edges."""
    small, radius = cv2.blur(painted, (stride, stride))[::stride, ::stride], radius / stride
    smooth = cv2.GaussianBlur(small, (0, 0), max(BLUR * radius, 0.6))
    reach = cv2.getStructuringElement(
        cv2.MORPH_ELLIPSE, (2 * max(round(REACH * radius), 1) + 1,) * 2
    )
    steps = cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, reach)
    own = cv2.dilate(example.in_frame(painted.shape).view(np.uint8), np.ones((stride, stride)))
    model = _measured(own[::stride, ::stride].astype(np.int32), smooth, steps, (0, math.inf), 0, 0)
    area = float(model.area[0])
    sizes = max(area / SIZES, FEWEST_PIXELS), area * SIZES
    # Levels are closest together near the example's edge, and reach to far brighter objects too.
    low, high = np.arcsinh(np.quantile(smooth[::2, ::2], (0.05, 0.999)) - 0.5)
    found = [model.where(np.zeros(1, bool))]
    for level in 0.5 + np.sinh(np.linspace(low, max(high, 0.4), LEVELS + 2)[1:-1]):
        mask = _without_specks(smooth > level, area / 2)
        ways = [cv2.connectedComponents(mask, connectivity=4)[1], *between_necks(mask, (NECK, 1.0))]
        for labels, cost in zip(ways, PARTED, strict=True):
            found.append(_measured(labels, smooth, steps, sizes, cost, level))
    return Blobs(*map(np.concatenate, zip(*found, strict=True))), model, steps


def _without_specks(mask: np.ndarray, largest: float) -> np.ndarray:
    """A mask of bytes, with the holes of up to this area filled."""
    _, holes, stats, _ = cv2.connectedComponentsWithStats((~mask).view(np.uint8))
    return (mask | (stats[:, cv2.CC_STAT_AREA] < largest)[holes.astype(np.intp)]).view(np.uint8)


def _measured(
    labels: np.ndarray,
    smooth: np.ndarray,
    steps: np.ndarray,
    sizes: tuple[float, float],
    parted: float,
    threshold: float,
) -> Blobs:
    """The blobs of a label image whose areas lie between two sizes."""
    flat = labels.ravel()
    area = np.bincount(flat)
    wanted = (area >= sizes[0]) & (area <= sizes[1])
    wanted[0] = False
    pixels = np.flatnonzero(wanted[flat])
    pixels, area = pixels[np.argsort(flat[pixels], kind="stable")], area[wanted]
    starts = area.cumsum() - area

    def mean(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, starts, dtype=float) / area

    y, x = np.divmod(pixels, labels.shape[1])
    dx, dy = x - mean(x).repeat(area), y - mean(y).repeat(area)
    xx, yy, xy = mean(dx * dx) + 1 / 12, mean(dy * dy) + 1 / 12, mean(dx * dy)
    spread = xx * yy - xy * xy
    a, b, c = (np.array([yy, -2 * xy, xx]) / spread).repeat(area, axis=1)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    rim = cv2.morphologyEx(labels.astype(np.float32), cv2.MORPH_GRADIENT, cross).ravel()[pixels] > 0
    step, share = steps.ravel()[pixels], mean(rim) + 1e-9
    contrast = mean(rim * step) / share + 1e-6
    return Blobs(
        area,
        mean(smooth.ravel()[pixels]),
        contrast,
        mean(rim & (2 * step < contrast.repeat(area))) / share,
        mean(a * dx * dx + b * dx * dy + c * dy * dy > 4),
        np.arccosh(np.maximum((xx + yy) / 2 / np.sqrt(spread), 1)),
        np.full(len(area), parted),
        np.full(len(area), threshold),
        np.fromiter(np.split(pixels, starts)[1:], object, len(area)),
    )


def _alike(blobs: Blobs, model: Blobs, clutter: float, free: np.ndarray) -> list[int]:
    """Which candidates are objects, the likeliest first."""
    size = np.log(blobs.area / model.area)
    misfit = np.maximum(blobs.misfit - max(model.misfit[0], ROUGH), 0)

    def chosen(unlike: np.ndarray) -> list[int]:
        unlike = unlike + CLUTTER * (clutter / blobs.contrast) ** 2 / np.exp(size.clip(0) / 2)
        likely = np.flatnonzero(unlike < 1)
        rank = unlike - STEEP * np.log(blobs.contrast)
        return list(_apart(blobs.pixels, likely[np.argsort(rank[likely])], free.copy()))

    # The example may be brighter than most, so those of its very shape have a say in what is usual.
    # Its own contrast is about 1 by the scale, even if it is too faint to have pieces of its own.
    contrast, level = max(model.contrast[0], 0.7), 0.9
    faint = np.maximum(np.log(contrast / blobs.contrast), 0)
    twins = chosen(4 * MISFIT * misfit + 0.4 * size**2 + FAINT * faint**2 + (blobs.parted > 0))
    contrast = np.median([contrast, *blobs.contrast[twins]])
    level = np.median([level, *blobs.level[twins]])

    faint = np.maximum(np.log(contrast / blobs.contrast), 0)
    return chosen(
        MISFIT * misfit
        + LENGTH * (blobs.length - model.length) ** 2
        + OPEN * blobs.open**2
        + np.where(size < 0, SMALL, LARGE) * size**2
        + PALE * (np.maximum(level - blobs.level, 0) / max(level, contrast)) ** 2
        + FAINT * faint**2
        + SMALL_AND_FAINT * faint * np.maximum(-size, 0)
        + blobs.parted
    )


def _apart(pixels: np.ndarray, order: np.ndarray, free: np.ndarray) -> Iterator[int]:
    """Those of some candidates that do not overlap any before them."""
    for index in order.tolist():
        if free[pixels[index]].mean() > 1 - OVERLAP:
            free[pixels[index]] = False
            yield index


def _region(pixels: np.ndarray, threshold: float, painted: np.ndarray, stride: int) -> Patch:
    """A candidate at the frame's full size, lightly smoothed."""
    y, x = np.divmod(pixels, -(-painted.shape[1] // stride))
    left, top = max(int(x.min()) - 3, 0), max(int(y.min()) - 3, 0)
    cells = np.zeros((y.max() + 4 - top, x.max() + 4 - left), np.float32)
    cells[y - top, x - left] = 1
    rows, columns = cells.shape
    seen = painted[top * stride :, left * stride :][: rows * stride, : columns * stride]
    cover = enlarged(cells, stride, seen.shape)
    if stride > 1:  # between the samples, the pieces say where the edge is
        cover = np.where((cover > 0) & (cover < 1), seen > threshold, cover)
    blur = BLUR * stride * math.sqrt(len(pixels) / math.pi)
    smooth = cv2.GaussianBlur(cover, (0, 0), blur, borderType=cv2.BORDER_REPLICATE)
    return Patch(filled(smooth > 0.5), left * stride, top * stride)
