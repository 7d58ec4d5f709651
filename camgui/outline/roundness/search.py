"""Finding smooth closed loops along a jigsaw's borders.

A loop takes one ring of a polar grid at each angle. Its odds rise with the contrast of the borders
that it follows, and fall as it bends or strays from the expected shape. The forward-backward
algorithm sums over all loops, and their median is taken. So the result follows a border where
there is one, and keeps to the expected shape where there is none.

Radial distances are logs of ratios, brightness runs from 0 to 1, and gains are nats an angle.
"""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from camgui.jit import bare_kernel
from camgui.outline.edits import Click, Point
from camgui.outline.roundness.polar import ANGLES, RINGS, Pane, Polar, blurred

STEEPEST = 3  # rings that a loop may cross from one angle to the next
LEAD = 12  # angles that the search runs on past each end of the circle, so that the loop closes
END_PULL = 100.0  # towards the end of a drag
SEEN = 0.7  # the least contrast, of 1, that counts as a visible edge

# The close look, when the target's size is roughly known.
EDGE_WIDTH, BEND = 0.03, 0.07
CLEAR = 0.6  # of the deviation of the brightness nearby: a step so high counts almost in full
EITHER_WAY, OWN_WAY = 1.1, 0.35  # gains along any edge, and along one of the target's polarity
ALIKE = 0.8  # the gain for enclosing the levels of the middle, and not those of the surroundings

# The broad look, at every size.
BROAD_WIDTH, BROAD_BEND, BROAD_CLEAR = 0.08, 0.1, 0.15
BROAD_GAIN, BROAD_PULL = 3.0, 1.2
CROSSING, OFF_SCAN = 0.35, 0.3  # of that gain: the costs of enclosing an edge, and leaving the scan

# A loop's score is its log odds an angle, with these.
CONTRAST = 1.2  # times its mean contrast
BRIGHT = 0.4  # less if it is bright, since most targets are darker than their rim
USUAL = 0.11  # a target's radius over the side of the image
SMALL, LARGE = 0.65, 0.12  # less for the log of a radius below the usual, or for its square above

_POLARITIES = np.array([1, -1], np.float32)
_BIN_BLUR = np.exp(-0.5 * (np.arange(-4, 5) / 1.4) ** 2)


class Loop(NamedTuple):
    """A closed curve, as complex points, round a dark (1) or bright (-1) target.

    `contrast` is that of the edge at each point, from -1 to 1. `radius` is that of an equal disc.
    """

    score: float
    points: np.ndarray
    contrast: np.ndarray
    polarity: int
    centre: complex
    radius: float

    @property
    def curve(self) -> np.ndarray:
        return np.column_stack([self.points.real, self.points.imag])

    @property
    def unseen(self) -> np.ndarray:
        """The points at which there is no visible edge."""
        return self.points[np.abs(self.contrast) < SEEN]


class Search:
    """The loops on one grid that obey the clicks, and pass near the `ends` of drags."""

    def __init__(
        self, pane: Pane, polar: Polar, clicks: Sequence[Click] = (), ends: Sequence[Point] = ()
    ) -> None:
        self._polar, self._image_area = polar, pane.jigsaw.labels.size
        self._brightness, self._visible = polar.look(pane)
        self._radii = np.log(polar.rings.radii, dtype=np.float32)
        self._rules = np.zeros((ANGLES, RINGS), np.float32)
        for click in clicks:
            angle, scale = polar.place(complex(*click.point))
            beyond = (math.log(scale) - self._radii) * (1 if click.include else -1)
            self._rules[angle] -= 100 * np.clip(beyond + 0.08, 0, 0.3)
        for end in ends:
            angle, scale = polar.place(complex(*end))
            self._rules[angle] -= np.minimum(END_PULL * (self._radii - math.log(scale)) ** 2, 30)

    def of_each_size(self, sizes: np.ndarray) -> list[Loop]:
        """A rough loop round a dark target, and one round a bright, for each size."""
        edges = self._edges(BROAD_WIDTH, BROAD_CLEAR)
        own = _POLARITIES[:, None, None] * edges
        crossed = np.cumsum(np.maximum(own, 0) ** 2, 2) * self._polar.rings.growth
        gains = BROAD_GAIN * (own - CROSSING * crossed - OFF_SCAN * (1 - self._visible))
        shapes = np.log(sizes)[:, None].repeat(ANGLES, 1)
        chances, odds = self._chances(gains, shapes, BROAD_PULL, BROAD_BEND)
        signs = _POLARITIES.repeat(len(sizes))
        return self._medians(chances.reshape(-1, ANGLES, RINGS), odds.ravel(), signs, edges)

    def likeliest(
        self, pull: float, shapes: np.ndarray | None = None, priors: np.ndarray | float = 0
    ) -> Loop:
        """The median loop, when `pull` draws it towards the grid's own shape.

        If that shape is only a guess, `shapes` has several, as a log scale at each angle, and
        `priors` has their log odds.
        """
        near = self._brightness[:, (self._radii > -0.9) & (self._radii < 0.4)]
        spread = float(near.std()) + 0.01
        edges = self._edges(EDGE_WIDTH, CLEAR * spread)
        gains = EITHER_WAY * np.abs(edges) + OWN_WAY * _POLARITIES[:, None, None] * edges
        gains += ALIKE * self._likeness((self._brightness - near.mean()) / spread)
        shapes = np.zeros((1, ANGLES)) if shapes is None else shapes
        chances, odds = self._chances(gains, shapes, pull, BEND)
        odds += priors
        weights = np.exp(odds - odds.max())
        mixture = np.tensordot((weights / weights.sum()).round(6).astype(np.float32), chances, 2)
        sign = _POLARITIES[[weights.sum(1).argmax()]]
        return self._medians(mixture[None], odds.max(), sign, edges)[0]

    def _edges(self, width: float, clear: float) -> np.ndarray:
        """From -1 to 1, how clearly the brightness rises outwards at each cell."""
        step = _outward_step(round(self._polar.rings.growth / width, 2))
        return np.tanh(self._brightness @ step / clear) * self._visible

    def _likeness(self, levels: np.ndarray) -> np.ndarray:
        """How much commoner a level is in the middle than round about, summed along each ray."""
        rings, bins = self._polar.rings, (4 * levels.clip(-3.9, 3.9) + 16).astype(np.intp)
        shares = []
        for zone in (self._radii < -0.35, (self._radii > 0.2) & (self._radii < 0.6)):
            weights = self._visible * (zone * rings.areas(ANGLES))
            counts = np.bincount(bins.ravel(), weights.ravel(), 32)
            shares.append(np.convolve(counts / (counts.sum() or 1), _BIN_BLUR, "same") + 0.02)
        inside, outside = shares
        alike = ((inside - outside) / (inside + outside))[bins] * self._visible
        alike *= rings.growth * rings.radii
        return alike.cumsum(1) - alike / 2

    def _chances(
        self, gains: np.ndarray, shapes: np.ndarray, pull: float, bend: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each polarity and shape, every ring's chance at every angle, and the log odds."""
        shapes = shapes.astype(np.float32)[..., None]
        moves = np.arange(-STEEPEST, STEEPEST + 1, dtype=np.float32) * self._polar.rings.growth
        bends = np.exp(-0.5 * ((moves - shapes + np.roll(shapes, 1, 1)) / bend) ** 2) + 1e-9
        bends /= bends.sum(2, keepdims=True)
        near = np.exp(np.maximum(self._rules - pull * (self._radii - shapes) ** 2, -25))
        weights = np.exp(gains, dtype=np.float32)[:, None] * near
        chances, odds = np.empty_like(weights), np.zeros(weights.shape[:2])
        scratch = np.zeros((ANGLES + 2, RINGS + 2 * STEEPEST), np.float32)
        for at in np.ndindex(odds.shape):
            odds[at] = _forward_backward(weights[at], bends[at[1]], scratch, chances[at])
        return chances, odds

    def _medians(
        self, chances: np.ndarray, odds: np.ndarray, signs: np.ndarray, edges: np.ndarray
    ) -> list[Loop]:
        """The median loop of each map of chances."""
        polar, angles = self._polar, np.arange(ANGLES)
        below = chances.cumsum(2)
        rings = (below < 0.5).sum(2).clip(0, RINGS - 1)
        at = np.arange(len(rings))[:, None], angles, rings
        past = (below[at] - 0.5) / np.maximum(chances[at], 1e-6)
        offsets = polar.rays * np.exp(
            blurred(self._radii[rings] + (0.5 - past) * polar.rings.growth)
        )
        following = np.roll(offsets, -1, 1)
        triangles = np.abs((offsets.conj() * following).imag) / 2
        area = triangles.sum(1)
        centres = polar.centre + (triangles * (offsets + following)).sum(1) / (3 * area)
        contrast = signs[:, None] * edges[angles, rings]
        size = np.log(area / (np.pi * USUAL**2 * self._image_area)) / 2
        scores = (
            odds / ANGLES
            + CONTRAST * contrast.mean(1)
            - BRIGHT * (signs < 0)
            - np.maximum(SMALL * -size, LARGE * size * np.abs(size))
        )
        points, radii = polar.centre + offsets, np.sqrt(area / np.pi)
        return list(map(Loop, scores, points, contrast, signs.astype(int), centres, radii))


@functools.lru_cache(64)
def _outward_step(spacing: float) -> np.ndarray:
    """The matrix that gives the brightness just outside each ring less that just inside.

    `spacing` is that of the rings, in widths of the edge.
    """
    apart = np.arange(RINGS)[:, None] - np.arange(RINGS)
    outside = np.exp(-0.5 * np.maximum(apart**2 - 1, 0) * spacing**2) * (apart > 0)
    outside[:, [0, -1]] = 0
    outside[outside < 1e-6] = 0  # denormal numbers are slow
    outside /= outside.sum(0) + 1e-9
    return (outside - outside[::-1, ::-1]).astype(np.float32)


@bare_kernel
def _forward_backward(
    weights: np.ndarray, bends: np.ndarray, scratch: np.ndarray, chances: np.ndarray
) -> float:
    """Fill in each ring's chance at each angle, and return the log of all the loops' weight.

    `scratch` has a row for each angle and two more, with `STEEPEST` zeros at either side.
    """
    tiny, odds = np.float32(1e-12), 0.0
    before = scratch[ANGLES]
    before[STEEPEST:-STEEPEST] = 1
    for turn in range(-LEAD, ANGLES):
        angle = turn % ANGLES
        here, bend, weight = scratch[angle], bends[angle], weights[angle]
        for ring in range(RINGS):
            reached = tiny
            for move in range(2 * STEEPEST + 1):
                reached += before[ring + move] * bend[2 * STEEPEST - move]
            here[ring + STEEPEST] = reached * weight[ring]
        total = np.float32(0)
        for ring in range(RINGS):
            total += here[ring + STEEPEST]
        for ring in range(RINGS):
            here[ring + STEEPEST] /= total
        odds += math.log(total) * (turn >= 0)
        before = here
    onward, after = scratch[ANGLES], scratch[ANGLES + 1]
    onward[STEEPEST:-STEEPEST] = 1
    for turn in range(ANGLES + LEAD - 1, -1, -1):
        angle = turn % ANGLES
        here, bend, weight, chance = scratch[angle], bends[angle], weights[angle], chances[angle]
        total = all_after = np.float32(0)
        for ring in range(RINGS):
            chance[ring] = here[ring + STEEPEST] * onward[ring + STEEPEST]
            after[ring + STEEPEST] = weight[ring] * onward[ring + STEEPEST]
            total += chance[ring]
            all_after += after[ring + STEEPEST]
        for ring in range(RINGS):
            chance[ring] /= total
            after[ring + STEEPEST] /= all_after
        for ring in range(RINGS):
            reached = tiny
            for move in range(2 * STEEPEST + 1):
                reached += after[ring + move] * bend[move]
            onward[ring + STEEPEST] = reached
    return odds
