"""The guided method: the network's probability maps, laid on the frame's pixels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from camgui.outline.edits import Click, Crossing, Drag, Landmarks, Point, Points, Prompt, pixel_at
from camgui.outline.guided.grid import SURE, ProbabilityMap
from camgui.outline.guided.inputs import Hints
from camgui.outline.guided.layers import Network
from camgui.outline.guided.predict import glance, predict
from camgui.outline.guided.pyramid import Pyramid
from camgui.outline.image import Image
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.geometry import longest_diameter, nearest_index
from camgui.outline.shapes.morphology import dilated, enlarged, filled, part_at, signed_depth
from camgui.outline.shapes.patch import EMPTY, Patch, fill
from camgui.outline.tissue import border_round

CELLS = 128  # along a side: as fine as the network's own grid
# Log odds for each radius of depth in a shape that the network's answer should lean towards.
# It strays most from a single drag.
DRAG_WEIGHT, GESTURE_WEIGHT, AGGREGATE_WEIGHT = 3.0, 2.0, 8.0
SLACK = 0.05  # of a drag's length: how far a hand may miss an edge that the network sees
MOST_OBLONG = 4  # pixels of a stranger shape are not of a scan's plane
STRAYED = 0.85  # the Dice below which the network has outlined something else than an aggregate
AGREED = 0.5  # the least Dice of a drawing's flat shape with the network's region
CRISP = 0.08  # of the range: the least step along nine tenths of such a shape's edge


class Guided:
    """The method, by the shipped network or a taught one."""

    def __init__(self, network: Network | None) -> None:
        self.network = network

    def first_region(
        self, image: Image, prompt: Prompt, crossing: Crossing | None
    ) -> tuple[Patch, bool]:
        hints = _hints(image, prompt, crossing)
        found = predict(_pyramid(image, prompt.inner_points), hints, self.network)
        if isinstance(prompt, Click):
            cells = _Cells(found, image)
            odds = cells.odds
        else:
            shape = hints.plain_shape / _stretch(image)
            cells = _Cells(found, image, shape)
            # Where the network sees no edge its odds are weak, and the gesture decides.
            weight = DRAG_WEIGHT if isinstance(prompt, Drag) and not crossing else GESTURE_WEIGHT
            odds = cells.odds + weight * cells.depth_in(shape)
            if crossing and isinstance(prompt, Landmarks):
                # Trabeculae hide the wall, and the drag shows how far behind them it lies.
                # Five points say as much as the image does, so the wall is put between the two.
                odds = _depth(cells.widened_to(odds, crossing.points) > 0) + cells.depth_in(shape)
            lines = (it.points for it in (prompt, crossing) if isinstance(it, Drag | Crossing))
            odds = cells.bent_to(odds, lines)
        return _snapped(cells.region(odds), image.brightness, prompt.anchor), found.doubtful

    def next_region(
        self,
        image: Image,
        region: Patch,
        prompt: Prompt | None,
        crossing: Crossing | None,
        clicks: Sequence[Click],
    ) -> Patch:
        left, top, right, bottom = region.box
        middle = ((left + right) / 2, (top + bottom) / 2)
        pyramid = _pyramid(image, [middle, *(click.point for click in clicks if click.include)])
        hints = replace(
            _hints(image, prompt, crossing),
            clicks=tuple(Click(_squared(image, [it.point])[0], it.include) for it in clicks),
            mask=_stretched(region.mask * np.uint8(255), _stretch(image)),
            origin=_squared(image, [(left, top)])[0],
        )
        cells = _Cells(predict(pyramid, hints, self.network), image)
        return cells.region(cells.odds)

    def finished(self, image: Image, region: Patch, doubtful: bool) -> tuple[Patch, bool]:
        """The aggregate, its edge moved to where the network sees one for a drag across it."""
        contour = edges(region)[0]
        across = Drag(*longest_diameter(contour))
        found = glance(_pyramid(image, across.inner_points), _hints(image, across), self.network)
        cells = _Cells(found, image, contour)
        moved = cells.region(cells.odds + AGGREGATE_WEIGHT * cells.depth_in(contour))
        return (moved, found.doubtful) if moved.dice(region) > STRAYED else (region, doubtful)


def _hints(image: Image, prompt: Prompt | None, crossing: Crossing | None = None) -> Hints:
    first, second = (_squared(image, it.points) if it else () for it in (prompt, crossing))
    return Hints(first, crossing=second)


def _stretch(image: Image) -> Point:
    """The factors on x and y that make the pixels square. The network knows no other kind."""
    aspect = min(max(image.aspect, 1 / MOST_OBLONG), MOST_OBLONG)
    return max(1 / aspect, 1), max(aspect, 1)


def _squared(image: Image, points: Iterable[Point]) -> Points:
    across, down = _stretch(image)
    return tuple((x * across, y * down) for x, y in points)


def _stretched(pixels: np.ndarray, stretch: Point) -> np.ndarray:
    if stretch == (1, 1):
        return pixels
    size = [
        math.ceil(side * times) for side, times in zip(pixels.shape[::-1], stretch, strict=True)
    ]
    pixels = pixels if pixels.dtype == np.uint8 else pixels.astype(np.float32)
    return cv2.warpAffine(
        pixels, np.diag((*stretch, 0.0))[:2], size, borderMode=cv2.BORDER_REPLICATE
    )


def _pyramid(image: Image, points: Sequence[Point]) -> Pyramid:
    """The scan that holds the points, alone: text or another pane would pass for a wall."""
    border = tuple(map(tuple, border_round(image, *points).tolist()))
    return image.derived(_alone, border, _stretch(image))


def _alone(brightness: np.ndarray, border: Points, stretch: Point) -> Pyramid:
    scan = fill(np.array(border), brightness.shape)
    shown = np.full_like(brightness, brightness.min())
    np.copyto(shown[scan.window], brightness[scan.window], where=scan.mask)
    return Pyramid(_stretched(shown, stretch))


class _Cells:
    """A probability map's log odds at every `stride`th pixel of a box about it and a curve."""

    def __init__(self, found: ProbabilityMap, image: Image, also: np.ndarray | None = None) -> None:
        across, down = stretch = _stretch(image)
        left, top, right, bottom = found.box((image.shape[0] * down, image.shape[1] * across))
        corners = np.divide([(left, top), (right - 1, bottom - 1)], stretch)
        shown = corners if also is None else [*corners, also.min(axis=0), also.max(axis=0)]
        self.box = EMPTY.around(shown, 0, image.shape)
        self.stride = max(1, round(math.sqrt(self.box.mask.size) / CELLS))
        rows, columns = (np.arange(side.start, side.stop, self.stride) for side in self.box.window)
        self.odds = found.odds_at(columns[None] * across, rows[:, None] * down)

    def region(self, odds: np.ndarray) -> Patch:
        """The pixels at which odds are better than even."""
        return self.box._replace(mask=enlarged(odds, self.stride, self.box.mask.shape) > 0)

    def depth_in(self, curve: np.ndarray) -> np.ndarray:
        """How far each cell lies inside a curve, in that curve's radii."""
        shape = self.odds.shape
        return _depth(fill((curve - self.box.box[:2]) / self.stride, shape).in_frame(shape))

    def widened_to(self, odds: np.ndarray, line: Points) -> np.ndarray:
        """Odds, stretched along a line until their region is as wide there as it is long."""
        start, end = (np.array(line) - self.box.box[:2]) / self.stride
        middle, way = (start + end) / 2, end - start
        places = (middle + np.linspace(-1, 1, 200)[:, None] * way).astype(np.float32)
        inside = cv2.remap(odds, places[None], None, cv2.INTER_LINEAR, borderValue=(-1,)) > 0
        share = np.clip(2 * inside.mean(), 0.5, 2)
        matrix = np.eye(2) + (share - 1) * np.outer(way, way) / (way @ way)
        backward = np.column_stack([matrix, middle - matrix @ middle])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(odds, backward, odds.shape[::-1], flags=flags, borderValue=(-SURE,))

    def bent_to(self, odds: np.ndarray, lines: Iterable[Points]) -> np.ndarray:
        """Odds, warped so that their border passes within `SLACK` of both ends of each line."""
        for line in lines:
            ends = (np.array(line) - self.box.box[:2]) / self.stride
            length, inside = math.dist(*ends), (odds > 0).view(np.uint8)
            borders, _ = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
            for end in ends if borders else ():
                border = max(borders, key=len)[:, 0]
                nearest = border[nearest_index(border, end)]
                if (excess := math.dist(end, nearest) - SLACK * length) > 0.5:
                    pull = (end - nearest) * excess / math.dist(end, nearest)
                    odds = _pulled(odds, nearest + pull, pull, 0.15 * length + 0.7 * excess)
        return odds


def _snapped(region: Patch, brightness: np.ndarray, point: Point) -> Patch:
    """The flat, crisply edged shape at a point if a region is much like it, or else the region.

    In a drawing or a test card, a shape of one level needs no estimate of where its edge is.
    """
    x, y = pixel_at(point)
    if np.ptp(brightness[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].astype(float)):
        return region
    box = part_at(Patch(brightness == brightness[y, x]), point).around([], 3, brightness.shape)
    apart = np.abs(brightness[box.window].astype(np.float32) - np.float32(brightness[y, x]))
    flat = filled(box.mask)
    if box._replace(mask=flat).dice(region) < AGREED:
        return region
    # Past the pixels that the edge itself crosses. Fluid may be flat too, but fades into its wall.
    near, far = dilated(flat), dilated(flat, 2)
    steps = apart[far > near]
    step = np.quantile(steps, 0.1) if len(steps) else 0
    if step <= CRISP * (float(brightness.max()) - float(brightness.min())):
        return region
    return part_at(box._replace(mask=(apart < step / 2) & far), point)


def _depth(mask: np.ndarray) -> np.ndarray:
    """How far each cell lies inside a mask, in the mask's radii."""
    return signed_depth(mask) / (math.sqrt(mask.sum() / math.pi) + 1)


def _pulled(values: np.ndarray, place: np.ndarray, pull: np.ndarray, reach: float) -> np.ndarray:
    """An image warped so that what lay at `place - pull` comes to `place`, with what is near it."""
    ys, xs = (np.arange(side, dtype=np.float32) for side in values.shape)
    (x, y), (dx, dy) = place.tolist(), pull.tolist()
    share = np.outer(*(np.exp(-0.5 * (apart / float(reach)) ** 2) for apart in (ys - y, xs - x)))
    places = xs - dx * share, ys[:, None] - dy * share
    return cv2.remap(values, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
