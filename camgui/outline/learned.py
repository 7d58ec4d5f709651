"""The guided method's regions: the network's probability maps, laid on the frame's pixels."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from camgui.outline.drawings import snapped
from camgui.outline.edits import Click, Crossing, Drag, Landmarks, Point, Points, Prompt
from camgui.outline.guided.layers import Network
from camgui.outline.guided.predict import Picture, ProbabilityMap, correct, predict
from camgui.outline.image import Image
from camgui.outline.shapes.annulus import bullet
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.geometry import longest_diameter
from camgui.outline.shapes.morphology import enlarged, signed_depth
from camgui.outline.shapes.patch import EMPTY, Patch, fill
from camgui.outline.tissue import border_round

CELLS = 128  # along a side: as fine as the network's own grid
DETAIL, BLUR, NEARBY = 0.04, 0.1, 0.7  # of the radius
BULLET_WEIGHT, CIRCLE_WEIGHT, AGGREGATE_WEIGHT, MARGIN_WEIGHT = 3.0, 5.0, 8.0, 2.5  # log odds
CLEAR = 2.5  # squared contrast over variance
UNSURE, SURE = 1.0, 2.5  # mean log odds about an edge
STRAYED = 0.85  # the Dice below which the network has outlined something else than an aggregate


class Guided:
    """The method, by the shipped network or a taught one."""

    def __init__(self, network: Network | None) -> None:
        self.network = network

    def first_region(
        self, image: Image, prompt: Prompt, crossing: Crossing | None
    ) -> tuple[Patch, bool]:
        return first_region(image, prompt, self.network)

    def next_region(
        self,
        image: Image,
        region: Patch,
        prompt: Prompt | None,
        crossing: Crossing | None,
        clicks: Sequence[Click],
    ) -> Patch:
        return next_region(image, region, prompt, clicks, self.network)

    def finished(self, image: Image, region: Patch, doubtful: bool) -> tuple[Patch, bool]:
        moved, unsure = refined(image, edges(region)[0], self.network)
        return (moved, unsure) if moved.dice(region) > STRAYED else (region, doubtful)


def first_region(image: Image, prompt: Prompt, network: Network | None) -> tuple[Patch, bool]:
    """What the network takes a prompt to mean, and whether it is in doubt."""
    found = predict(_picture(image, prompt.inner_points), prompt.points, network)
    if isinstance(prompt, Landmarks):
        # A ventricle's wall is drawn smooth, behind its trabeculae.
        shape = bullet(prompt)
        cells = _Cells(found, image, shape)
        odds = cells.smoothed() + BULLET_WEIGHT * cells.depth_in(shape)
    else:
        cells = _Cells(found, image)
        odds = cells.steadied() + MARGIN_WEIGHT * cells.dark_margin()
    if isinstance(prompt, Drag):
        # People drag along about the longest diameter, so little lies beyond its circle.
        odds -= CIRCLE_WEIGHT * cells.beyond(prompt.anchor, math.dist(*prompt.points) / 2)
    return snapped(cells.region(odds), image.brightness, prompt.anchor), found.doubtful


def refined(image: Image, contour: np.ndarray, network: Network | None) -> tuple[Patch, bool]:
    """A contour's region, its edge moved where the network sees one for a drag across it."""
    across = Drag(*longest_diameter(contour))
    found = predict(_picture(image, across.inner_points), across.points, network)
    cells = _Cells(found, image, contour)
    odds = cells.steadied() + AGGREGATE_WEIGHT * cells.depth_in(contour)
    return cells.region(odds), found.doubtful


def next_region(
    image: Image,
    region: Patch,
    prompt: Prompt | None,
    clicks: Sequence[Click],
    network: Network | None,
) -> Patch:
    """The whole target as the network sees it after the last of the clicks."""
    left, top, right, bottom = region.box
    middle = ((left + right) / 2, (top + bottom) / 2)
    found = correct(
        _picture(image, [middle, *(click.point for click in clicks if click.include)]),
        region.mask,
        (left, top),
        [(*click.point, click.include) for click in clicks],
        prompt.points if prompt else (),
        network,
    )
    cells = _Cells(found, image)
    return cells.region(cells.steadied())


def _picture(image: Image, points: Sequence[Point]) -> Picture:
    """The scan that holds the points, alone: text or another pane would pass for a wall."""
    return image.derived(_alone, tuple(map(tuple, border_round(image, *points).tolist())))


def _alone(brightness: np.ndarray, border: Points) -> Picture:
    scan, shown = (
        fill(np.array(border), brightness.shape),
        np.full_like(brightness, brightness.min()),
    )
    np.copyto(shown[scan.window], brightness[scan.window], where=scan.mask)
    return Picture(shown)


class _Cells:
    """A probability map's log odds at every `stride`th pixel of a box about its target."""

    def __init__(self, found: ProbabilityMap, image: Image, also: Iterable[Point] = ()) -> None:
        left, top, right, bottom = found.box(image.shape)
        self.box = EMPTY.around([(left, top), (right - 1, bottom - 1), *also], 0, image.shape)
        self.stride = max(1, round(math.sqrt(self.box.mask.size) / CELLS))
        rows, columns = (np.arange(side.start, side.stop, self.stride) for side in self.box.window)
        self.xs, self.ys = columns[None], rows[:, None]
        self.odds = found.odds_at(self.xs, self.ys)
        self.brightness = image.brightness[self.box.window][:: self.stride, :: self.stride]
        self.radius = math.sqrt((self.odds > 0).sum() / math.pi) + 1

    def region(self, odds: np.ndarray) -> Patch:
        """The pixels at which odds are better than even."""
        return self.box._replace(mask=enlarged(odds, self.stride, self.box.mask.shape) > 0)

    def smoothed(self) -> np.ndarray:
        return _blurred(self.odds, BLUR * self.radius)

    def steadied(self) -> np.ndarray:
        """Smoothed only where they are so weak that their level line wanders with the speckle."""
        smooth, sureness = self.smoothed(), _blurred(np.abs(self.odds), BLUR * self.radius)
        return smooth + np.clip((sureness - UNSURE) / (SURE - UNSURE), 0, 1) * (self.odds - smooth)

    def depth_in(self, curve: np.ndarray) -> np.ndarray:
        """How far each cell lies inside a curve, in that curve's radii."""
        shape = self.odds.shape
        inside = fill((curve - self.box.box[:2]) / self.stride, shape).in_frame(shape)
        return signed_depth(inside) / (math.sqrt(inside.sum() / math.pi) + 1)

    def beyond(self, centre: Point, radius: float) -> np.ndarray:
        """How far each cell lies outside a circle, in its radii."""
        apart = np.hypot(self.xs - centre[0], self.ys - centre[1])
        return np.maximum(apart / radius - 1, 0)

    def dark_margin(self) -> np.ndarray:
        """From -1 to 1, whether a cell looks like the inside, where that is clearly the darker.

        The network rounds off the notches and spurs of a lesion, and this gives some of them back.
        """
        levels, inside = self.brightness.astype(np.float32), (self.odds > 0).astype(np.float32)
        levels = cv2.medianBlur((levels - levels.min()) / (np.ptp(levels) or 1), 5)  # no calipers
        levels = _blurred(levels, DETAIL * self.radius)
        side = 2 * round(NEARBY * self.radius) + 1

        def nearby(values: np.ndarray) -> np.ndarray:
            return cv2.blur(values, (side, side))

        within, beyond = (nearby(levels * it) / (nearby(it) + 1e-3) for it in (inside, 1 - inside))
        variance = nearby((levels - np.where(inside, within, beyond)) ** 2) + 1e-6
        contrast = np.maximum(beyond - within, 0)
        likeness = np.tanh(((within + beyond) / 2 - levels) * contrast / (3 * variance))
        return likeness * np.clip(contrast**2 / (CLEAR * variance) - 1, 0, 1)


def _blurred(values: np.ndarray, deviation: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), deviation)
