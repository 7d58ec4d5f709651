"""The guided method's regions: the network's probability maps, laid on the frame's pixels."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from camgui.outline.edits import Click, Landmarks, Point, Prompt
from camgui.outline.guided.layers import Network
from camgui.outline.guided.predict import Picture, ProbabilityMap, correct, predict
from camgui.outline.image import Image
from camgui.outline.shapes.annulus import bullet
from camgui.outline.shapes.geometry import longest_diameter
from camgui.outline.shapes.morphology import enlarged, signed_depth
from camgui.outline.shapes.patch import EMPTY, Patch, fill

CELLS = 128  # along a side: as fine as the network's own grid
DETAIL, BLUR, NEARBY = 0.04, 0.1, 0.7  # of the radius
BULLET_WEIGHT, AGGREGATE_WEIGHT, MARGIN_WEIGHT = 3.0, 8.0, 2.5  # log odds
CLEAR = 2.5  # squared contrast over variance
UNSURE, SURE = 1.0, 2.5  # mean log odds about an edge


def first_region(image: Image, prompt: Prompt, network: Network | None) -> tuple[Patch, bool]:
    """What the network takes a prompt to mean, and whether it is in doubt."""
    found = predict(image.derived(Picture), prompt.points, network)
    if isinstance(prompt, Landmarks):
        # A ventricle's wall is drawn smooth, behind its trabeculae.
        shape = bullet(prompt)
        cells = _Cells(found, image, shape)
        odds = cells.smoothed() + BULLET_WEIGHT * cells.depth_in(shape)
    else:
        cells = _Cells(found, image)
        odds = cells.steadied() + MARGIN_WEIGHT * cells.dark_margin()
    return cells.region(odds), found.doubtful


def refined(image: Image, contour: np.ndarray, network: Network | None) -> tuple[Patch, bool]:
    """A contour's region, its edge moved where the network sees one for a drag across it."""
    ends = [(x, y) for x, y in longest_diameter(contour).tolist()]
    found = predict(image.derived(Picture), ends, network)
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
    found = correct(
        image.derived(Picture),
        region.mask,
        (region.left, region.top),
        [(*click.point, click.include) for click in clicks],
        prompt.points if prompt else (),
        network,
    )
    cells = _Cells(found, image)
    return cells.region(cells.steadied())


class _Cells:
    """A probability map's log odds at every `stride`th pixel of a box about its target."""

    def __init__(self, found: ProbabilityMap, image: Image, also: Iterable[Point] = ()) -> None:
        left, top, right, bottom = found.box(image.shape)
        self.box = EMPTY.around([(left, top), (right - 1, bottom - 1), *also], 0, image.shape)
        self.stride = max(1, round(math.sqrt(self.box.mask.size) / CELLS))
        rows, columns = (np.arange(side.start, side.stop, self.stride) for side in self.box.window)
        self.odds = found.odds_at(columns[None], rows[:, None])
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

    def dark_margin(self) -> np.ndarray:
        """From -1 to 1, whether a cell looks like the inside, where that is clearly the darker.

        The network rounds off the notches and spurs of a lesion, and this gives some of them back.
        """
        levels, inside = self.brightness.astype(np.float32), (self.odds > 0).astype(np.float32)
        levels = _blurred((levels - levels.min()) / (np.ptp(levels) or 1), DETAIL * self.radius)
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
