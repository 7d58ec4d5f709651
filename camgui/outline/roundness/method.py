"""The roundness method: for each kind of gesture, where to look for a loop and grow to it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from camgui.outline.annulus import bullet
from camgui.outline.edits import Click, Crossing, Drag, Landmarks, Point, Prompt
from camgui.outline.image import Image
from camgui.outline.roundness.aggregate import Aggregate, aggregate
from camgui.outline.roundness.polar import DIRECTIONS, RINGS, Pane, Polar, around
from camgui.outline.roundness.search import Loop, Search
from camgui.outline.shapes import geometry
from camgui.outline.shapes.boundary import edges
from camgui.outline.shapes.patch import Patch
from camgui.outline.shapes.rings import Rings
from camgui.outline.tissue import border_round

# A flatness is a shape's reach to one side of a drag, over half the drag's length.
USUAL_FLATNESS = 0.66
FLATNESSES = (0.25, 0.5, 0.78)  # those that are tried, on each side
SPREAD = 0.38  # of the log of the flatness, and of the difference between the two sides
SHORT_WAY, SHORT_WAY_ODDS = 1.4, -12.0  # a drag along the short axis needs clear edges to show it

# How strongly a loop is drawn to the expected shape.
DRAG_PULL, CROSSED_PULL, VENTRICLE_PULL = 1.5, 15.0, 15.0
CLICK_PULL, CORRECTION_PULL, SCALE_PULL = 1.0, 1.0, 6.0

FINALISTS, RIVALS = 3, 7
APART, RIVALS_APART = 0.15, 0.26  # the log of the ratio of radii within which two loops are one
SMALLEST = 8.0  # pixels: the radius that a search reaches down to, in however large an image
BROAD_SAY = 0.4  # the weight of the broad look in a finalist's score
SCALES = (1.3, 0.6, 1.6)  # of an outline, at which alternatives of its shape are sought


class Roundness:
    """The paper's method, as a `methods.RegionFinder`."""

    def first_region(
        self, image: Image, prompt: Prompt, crossing: Crossing | None
    ) -> tuple[Patch, bool]:
        found = first_aggregate(image, prompt, crossing)
        return found.region, found.is_doubtful(prompt)

    def next_region(
        self,
        image: Image,
        region: Patch,
        prompt: Prompt | None,
        crossing: Crossing | None,
        clicks: Sequence[Click],
    ) -> Patch:
        contour = edges(region)[0]
        clicks = [prompt, *clicks] if isinstance(prompt, Click) else clicks
        pane = pane_at(image, tuple(contour.mean(axis=0)))
        polar = _reaching(around(contour, 0.2, 2.5), clicks)
        loop = Search(pane, polar, clicks, _ends(prompt, crossing)).likeliest(CORRECTION_PULL)
        return aggregate(pane.jigsaw, loop, clicks).region

    def finished(self, image: Image, region: Patch, doubtful: bool) -> tuple[Patch, bool]:
        return region, doubtful


def first_aggregate(image: Image, prompt: Prompt, crossing: Crossing | None = None) -> Aggregate:
    """The aggregate that a gesture means. Where there are two drags, `prompt` is the longer."""
    pane = pane_at(image, prompt.anchor)
    if isinstance(prompt, Click):
        found = (aggregate(pane.jigsaw, loop, [prompt]) for loop in _loops_about(pane, prompt))
        return max(found, key=lambda it: it.score)
    if isinstance(prompt, Drag):
        return aggregate(pane.jigsaw, _loop_across(pane, prompt, crossing))
    assert isinstance(prompt, Landmarks)
    polar = around(bullet(prompt, crossing.points if crossing else ()), 0.3, 2.5)
    search = Search(pane, polar, ends=_ends(prompt, crossing))
    return aggregate(pane.jigsaw, search.likeliest(VENTRICLE_PULL))


def aggregates_about(image: Image, click: Click, contour: np.ndarray) -> Iterator[Aggregate]:
    """What else a click may have meant than a contour, the likeliest first.

    By turns, the best aggregates of any size, and those of the contour's shape but not its size.
    """
    pane = pane_at(image, click.anchor)
    best, polar = _loops_about(pane, click, RIVALS, RIVALS_APART), around(contour, 0.3, 2.5)
    similar = [
        Search(pane, polar._replace(rays=scale * polar.rays), [click]).likeliest(SCALE_PULL)
        for scale in SCALES
    ]
    for loop in (*best[:1], *similar[:2], *best[1:3], *similar[2:], *best[3:]):
        yield aggregate(pane.jigsaw, loop, [click])


def pane_at(image: Image, point: Point) -> Pane:
    return Pane(image.jigsaw, border_round(image, point))


def _loops_about(
    pane: Pane, click: Click, count: int = FINALISTS, apart: float = APART
) -> list[Loop]:
    """Try every size, then look again from the centres of the best few. The best comes first."""
    side = math.sqrt(pane.jigsaw.labels.size)
    found: list[Loop] = []
    while not found or 0.03 * side > SMALLEST / 3:
        polar = Polar(complex(*click.point), DIRECTIONS, Rings(0.015 * side, 0.75 * side, RINGS))
        found += Search(pane, polar, [click]).of_each_size(polar.rings.radii[7:-4:4])
        side /= 16
    leaders: list[Loop] = []
    for loop in sorted(found, key=lambda it: -it.score):
        if len(leaders) < count and not any(_alike(loop, leader, apart) for leader in leaders):
            leaders.append(loop)
    return sorted(
        (_looked_at_closely(pane, loop, click) for loop in leaders), key=lambda it: -it.score
    )


def _looked_at_closely(pane: Pane, rough: Loop, click: Click) -> Loop:
    polar = _reaching(around(geometry.fit_ellipse(rough.curve).curve(), 0.2, 2.8), [click])
    loop = Search(pane, polar, [click]).likeliest(CLICK_PULL)
    return loop._replace(score=loop.score + BROAD_SAY * rough.score)


def _reaching(polar: Polar, clicks: Sequence[Click]) -> Polar:
    """A grid that reaches well past every include."""
    scales = [polar.place(complex(*click.point))[1] for click in clicks if click.include]
    outer = max([polar.rings.outer, *(1.5 * scale for scale in scales)])
    return polar._replace(rings=Rings(polar.rings.inner, outer, RINGS))


def _alike(a: Loop, b: Loop, apart: float) -> bool:
    return a.polarity == b.polarity and abs(math.log(a.radius / b.radius)) < apart


def _loop_across(pane: Pane, drag: Drag, crossing: Crossing | None) -> Loop:
    """The loop through the ends of the drags. With one, each side is about half of some ellipse."""
    if crossing:
        polar = around(geometry.oval(drag.points, crossing.points), 0.4, 2)
        return Search(pane, polar, ends=_ends(drag, crossing)).likeliest(CROSSED_PULL)
    sides = [(left, right) for left in FLATNESSES for right in FLATNESSES]
    priors = [
        -(math.log((left + right) / 2 / USUAL_FLATNESS) ** 2 + (left - right) ** 2) / 2 / SPREAD**2
        for left, right in sides
    ]
    lefts, rights = np.array([*sides, (SHORT_WAY, SHORT_WAY)]).T[..., None] / USUAL_FLATNESS
    along, across = DIRECTIONS.real, DIRECTIONS.imag
    shapes = -np.log(np.hypot(along, across / np.where(across < 0, lefts, rights)))
    start, end = complex(*drag.start), complex(*drag.end)
    rays = (end - start) / 2 * (along + 1j * USUAL_FLATNESS * across)
    search = Search(pane, Polar((start + end) / 2, rays, Rings(0.22, 2.8, RINGS)), ends=drag.points)
    return search.likeliest(DRAG_PULL, shapes, np.array([*priors, SHORT_WAY_ODDS]))


def _ends(prompt: Prompt | None, crossing: Crossing | None) -> list[Point]:
    """The points that the user placed on the edge."""
    lines = (it for it in (prompt, crossing) if it and not isinstance(it, Click))
    return [point for line in lines for point in line.points]
