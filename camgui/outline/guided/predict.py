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

DOUBTFUL_BELOW = 0.81  # expected Dice
PLAIN = 0.9  # the expected Dice of a target that needs no closer look
SMALL = 0.03  # a radius over the picture's side
FIRST_SHARE = 0.4


def predict(
    picture: Picture, points: Sequence[Point], network: Network | None = None
) -> ProbabilityMap:
    """The target of one click, of a drag's two ends, or of a ventricle's apex and two hinges."""
    if network is None or len(points) == 3:  # masks have no hinges, so teaching forgets them
        network = shipped()
    prompt = Prompt(tuple((float(x), float(y)) for x, y in points))
    best = _looked_twice(picture, prompt, network)
    while len(points) == 1 and (closer := picture.closer()):
        # In a large frame, the target may be too small to have been seen.
        small, picture = SMALL * picture.side, closer
        if best.expected_dice > PLAIN and best.radius > small:
            break
        found = _looked_twice(picture, prompt, network)
        if found.radius < small and found.expected_dice > best.expected_dice:
            best = found
    return best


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
    return _look(picture, prompt, prompt.grid(picture.side), network or shipped())


def _looked_twice(picture: Picture, prompt: Prompt, network: Network) -> ProbabilityMap:
    """The mean of a look about the prompt and a mirrored one about what that found."""
    # Neighbouring clicks share their first look, so the outline holds still under the pointer.
    rough = prompt if prompt.axis else Prompt((picture.calm_point(prompt.points[0]),))
    first = _look(picture, rough, rough.grid(picture.side), network)
    grid = replace(first.closer_grid(prompt.points), mirrored=True)
    second = _look(picture, prompt, grid, network)
    found = ProbabilityMap(
        grid, second.odds + FIRST_SHARE * (first.odds_at(*grid.points) - second.odds)
    )
    # Only the first look sees the other things that might have been meant.
    return replace(found, doubtful=(first.expected_dice + found.expected_dice) / 2 < DOUBTFUL_BELOW)


def _look(picture: Picture, prompt: Prompt, grid: Grid, network: Network) -> ProbabilityMap:
    while grid.outer < 2 * SMALL * picture.side and (closer := picture.closer()):
        picture = closer
    return ProbabilityMap(grid, forward(network, channels(picture, prompt, grid)[None])[0])
