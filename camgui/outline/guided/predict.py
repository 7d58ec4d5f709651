"""From pixels and a prompt to a probability map: all that the rest of the program asks of it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from camgui.outline.guided.grid import Grid, ProbabilityMap
from camgui.outline.guided.inputs import channels
from camgui.outline.guided.layers import Network, forward, shipped
from camgui.outline.guided.picture import Picture
from camgui.outline.guided.prompt import Click, Prompt
from camgui.outline.model import Point

__all__ = ["Network", "Picture", "ProbabilityMap", "correct", "predict"]

DOUBTFUL_BELOW = 0.82  # expected Dice


def predict(
    picture: Picture, points: Sequence[Point], network: Network | None = None
) -> ProbabilityMap:
    """The target of one click, of a drag's two ends, or of a ventricle's apex and two hinges."""
    prompt = Prompt(tuple((float(x), float(y)) for x, y in points))
    first = _look(picture, prompt, prompt.grid(picture.side), network)
    return _judged(_look(picture, prompt, first.closer_grid(prompt.wanted), network))


def correct(
    picture: Picture,
    mask: np.ndarray,
    origin: Point,
    clicks: Sequence[Click],
    points: Sequence[Point] = (),
    network: Network | None = None,
) -> ProbabilityMap:
    """The whole target, now that the last of `clicks` disputes `mask`.

    The mask's first pixel is the frame's pixel `origin`. `points` began the outline, if any did.
    """
    prompt = Prompt(tuple(points), tuple(clicks), (mask > 0) * np.uint8(255), origin)
    return _judged(_look(picture, prompt, prompt.grid(picture.side), network))


def _look(picture: Picture, prompt: Prompt, grid: Grid, network: Network | None) -> ProbabilityMap:
    shown = channels(picture, prompt, grid)
    return ProbabilityMap(grid, forward(network or shipped(), shown[None])[0])


def _judged(found: ProbabilityMap) -> ProbabilityMap:
    return replace(found, doubtful=found.expected_dice < DOUBTFUL_BELOW)
