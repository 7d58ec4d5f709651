"""Choosing how much of the image to look at."""

import functools
import math
from collections.abc import Callable, Sequence

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.guided.polar import Belief
from camgui.outline.guided.pyramid import Box, Pyramid, build_pyramid
from camgui.outline.model import Point

SMALL = 0.03  # a target's radius over the side of the view
ZOOM = 3
PLAIN = 0.9  # the merit of a belief that needs no closer look


def best_pyramid(jigsaw: Jigsaw, find: Callable[..., Belief], include: Sequence[Point]) -> Pyramid:
    """The whole image, or for a target too small to see in that, a window about the click."""
    pyramid_of = jigsaw.derived(_pyramids)
    best = pyramid = whole_pyramid(jigsaw)
    spread = max(math.dist(include[0], point) for point in include)
    while pyramid.reduction > 1 and spread < 2 * SMALL * pyramid.side:
        belief, small = find(best, include[:1], ()), SMALL * pyramid.side
        unseen = belief.merit < PLAIN and pyramid.reduction > ZOOM
        if belief.disc()[2] > small and not unseen:
            break
        pyramid = pyramid_of(_window(include[0], pyramid.side / ZOOM, jigsaw.labels.shape))
        closer = find(pyramid, include[:1], ())
        if closer.merit > belief.merit and closer.disc()[2] < small:
            best = pyramid
    return best


def whole_pyramid(jigsaw: Jigsaw) -> Pyramid:
    return jigsaw.derived(_pyramids)(None)


def _pyramids(jigsaw: Jigsaw) -> Callable[[Box | None], Pyramid]:
    return functools.lru_cache(4)(functools.partial(build_pyramid, jigsaw.brightness))


def _window(centre: Point, side: float, shape: tuple[int, ...]) -> Box:
    """A square about a point, moved in steps so that a hover mostly finds it ready."""
    step = math.ceil(side / 8)
    x, y = (round(coordinate / step) * step for coordinate in centre)
    return (
        max(x - 4 * step, 0),
        max(y - 4 * step, 0),
        min(x + 4 * step, shape[1]),
        min(y + 4 * step, shape[0]),
    )
