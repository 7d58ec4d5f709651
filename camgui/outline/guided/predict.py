"""Running the network: from a frame and the user's hints to a probability map."""

from dataclasses import replace

from camgui.outline.blas import one_blas_thread
from camgui.outline.guided.grid import PolarGrid, ProbabilityMap
from camgui.outline.guided.inputs import Hints, channels
from camgui.outline.guided.layers import Network, forward, shipped
from camgui.outline.guided.pyramid import Pyramid

DOUBTFUL_BELOW = 0.8  # expected Dice
PLAIN = 0.9  # the expected Dice of a target that needs no closer look
SMALL = 0.03  # a radius over the picture's side
FIRST_SHARE = 0.3  # of the first look, in the mean of two


@one_blas_thread()
def predict(pyramid: Pyramid, hints: Hints, network: Network | None = None) -> ProbabilityMap:
    """The whole target that the hints mean."""
    if network is None or len(hints.points) == 3:  # masks have no hinges, so teaching forgets them
        network = shipped()
    if hints.mask is not None:
        return glance(pyramid, hints, network)
    best = _looked_twice(pyramid, hints, network)
    while len(hints.points) == 1 and (closer := pyramid.closer()):
        # In a large frame, the target may be too small to have been seen.
        small, pyramid = SMALL * pyramid.side, closer
        if best.expected_dice > PLAIN and best.radius > small:
            break
        found = _looked_twice(pyramid, hints, network)
        if found.radius < small and found.expected_dice > best.expected_dice:
            best = found
    return best


@one_blas_thread()
def glance(pyramid: Pyramid, hints: Hints, network: Network | None = None) -> ProbabilityMap:
    """One look, which is enough where the target's place and size are known already."""
    found = _look(pyramid, hints, hints.grid(pyramid.side), network or shipped())
    return replace(found, doubtful=found.expected_dice < DOUBTFUL_BELOW)


def _looked_twice(pyramid: Pyramid, hints: Hints, network: Network) -> ProbabilityMap:
    """The mean of a look about the prompt and a mirrored one about what that found."""
    # Neighbouring clicks share their first look, so the outline holds still under the pointer.
    rough = hints if hints.axis else Hints((pyramid.calm_point(hints.points[0]),))
    first = _look(pyramid, rough, rough.grid(pyramid.side), network)
    grid = replace(first.closer_grid(hints.wanted), mirrored=True)
    second = _look(pyramid, hints, grid, network)
    odds = second.odds + FIRST_SHARE * (first.odds_at(*grid.points) - second.odds)
    found = ProbabilityMap(grid, odds)
    # Only the first look sees the other things that might have been meant.
    return replace(found, doubtful=(first.expected_dice + found.expected_dice) / 2 < DOUBTFUL_BELOW)


def _look(pyramid: Pyramid, hints: Hints, grid: PolarGrid, network: Network) -> ProbabilityMap:
    while grid.outer < 2 * SMALL * pyramid.side and (closer := pyramid.closer()):
        pyramid = closer
    found = ProbabilityMap(grid, forward(network, channels(pyramid, hints, grid)[None])[0])
    return found if hints.axis or hints.clicks else found.decided()
