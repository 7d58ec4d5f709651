"""The guided method's regions: the network's probability maps, laid on the frame's pixels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from camgui.outline.edits import Click, Landmarks, Prompt
from camgui.outline.guided.layers import Network
from camgui.outline.guided.predict import Picture, ProbabilityMap, correct, predict
from camgui.outline.image import Image
from camgui.outline.shapes.annulus import bullet
from camgui.outline.shapes.geometry import longest_diameter
from camgui.outline.shapes.morphology import enlarged, signed_depth
from camgui.outline.shapes.patch import EMPTY, Patch, fill

CELLS = 128  # along a side: as fine as the network's own grid
BULLET_WEIGHT, AGGREGATE_WEIGHT = 3.0, 8.0
BLUR = 0.1  # of the radius
UNSURE, SURE = 1.5, 3.5  # mean log odds about an edge


class Prior(NamedTuple):
    """A likely shape, and the log odds that it lends at one radius inside it."""

    curve: np.ndarray
    weight: float
    smooth: bool = False  # as a ventricle's wall is drawn, behind its trabeculae


def first_region(image: Image, prompt: Prompt, network: Network | None) -> tuple[Patch, bool]:
    """What the network takes a prompt to mean, and whether it is in doubt."""
    found = predict(image.derived(Picture), prompt.points, network)
    prior = Prior(bullet(prompt), BULLET_WEIGHT, True) if isinstance(prompt, Landmarks) else None
    return _region(found, image.shape, prior), found.doubtful


def refined(image: Image, contour: np.ndarray, network: Network | None) -> tuple[Patch, bool]:
    """A contour's region, its edge moved where the network sees one for a drag across it."""
    ends = [(x, y) for x, y in longest_diameter(contour).tolist()]
    found = predict(image.derived(Picture), ends, network)
    return _region(found, image.shape, Prior(contour, AGGREGATE_WEIGHT)), found.doubtful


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
    return _region(found, image.shape)


def _region(found: ProbabilityMap, shape: tuple[int, int], prior: Prior | None = None) -> Patch:
    """Where the odds are better than even."""
    left, top, right, bottom = found.box(shape)
    corners = [(left, top), (right - 1, bottom - 1)]
    box = EMPTY.around([*corners, *(prior.curve if prior else ())], 0, shape)
    left, top, right, bottom = box.box
    stride = max(1, round(math.sqrt(box.mask.size) / CELLS))
    xs, ys = np.arange(left, right + stride, stride), np.arange(top, bottom + stride, stride)
    odds = found.odds_at(xs[None], ys[:, None])
    radius = math.sqrt((odds > 0).sum() / math.pi) + 1
    # Where the network is unsure, its level line wanders with the speckle. Clear corners are kept.
    smooth, sureness = (cv2.GaussianBlur(it, (0, 0), BLUR * radius) for it in (odds, np.abs(odds)))
    kept = 0 if prior and prior.smooth else np.clip((sureness - UNSURE) / (SURE - UNSURE), 0, 1)
    odds = smooth + kept * (odds - smooth)
    if prior:
        inside = fill((prior.curve - (left, top)) / stride, odds.shape).in_frame(odds.shape)
        odds += prior.weight / (math.sqrt(inside.sum() / math.pi) + 1) * signed_depth(inside)
    return box._replace(mask=enlarged(odds, stride, box.mask.shape) > 0)
