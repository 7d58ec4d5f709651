"""The guided method's regions: the network's probability maps, laid on the frame's pixels."""

import math
from collections.abc import Sequence

import numpy as np

from camgui.outline.edits import Click, Prompt
from camgui.outline.guided.layers import Network
from camgui.outline.guided.predict import Picture, ProbabilityMap, correct, predict
from camgui.outline.image import Image
from camgui.outline.shapes.morphology import enlarged
from camgui.outline.shapes.patch import Patch

CELLS = 128  # along a side: as fine as the network's own grid


def first_region(image: Image, prompt: Prompt, network: Network | None) -> tuple[Patch, bool]:
    """What the network takes a prompt to mean, and whether it is in doubt."""
    found = predict(image.derived(Picture), prompt.points, network)
    return _region(found, image.shape), found.doubtful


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


def _region(found: ProbabilityMap, shape: tuple[int, int]) -> Patch:
    left, top, right, bottom = found.box(shape)
    size = (max(bottom - top, 1), max(right - left, 1))
    stride = max(1, round(math.sqrt(size[0] * size[1]) / CELLS))
    xs, ys = np.arange(left, right + stride, stride), np.arange(top, bottom + stride, stride)
    return Patch(enlarged(found.odds_at(xs[None], ys[:, None]), stride, size) > 0, left, top)
