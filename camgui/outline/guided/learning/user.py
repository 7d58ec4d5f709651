"""Training examples, from a simulated user who prompts the network and corrects its outlines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from camgui.outline.guided.grid import PolarGrid, ProbabilityMap
from camgui.outline.guided.inputs import Hints, channels
from camgui.outline.guided.learning import gestures
from camgui.outline.guided.pyramid import Pyramid

ENTROPY_WEIGHT = 1.5


class TrainingScene(NamedTuple):
    """A picture with one target."""

    pixels: np.ndarray
    mask: np.ndarray  # 8-bit: the share of each pixel that is target
    hinges: np.ndarray | None = None  # a ventricle's two, as x + iy
    faint: bool = False  # with too little edge for a click to find it


@dataclass(frozen=True, eq=False)
class Example:
    """One look at a scene. It is `aimed` if an earlier look placed its grid."""

    pyramid: Pyramid
    truth: np.ndarray
    hints: Hints
    grid: PolarGrid
    aimed: bool = False


class Minibatch(NamedTuple):
    examples: list[Example]
    shown: np.ndarray  # (example, angle, ring, channel)
    truth: np.ndarray  # (example, angle, ring)
    areas: np.ndarray  # (example, 1, ring)


def loss_gradient(odds: np.ndarray, batch: Minibatch) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of the mean loss by the log odds, and each example's soft Dice.

    The loss is the cross-entropy less the soft Dice.
    """
    chance = 0.5 + 0.5 * np.tanh(odds / 2)
    total = ((chance + batch.truth) * batch.areas).sum((1, 2), keepdims=True) + 1e-6
    dice = 2 * (chance * batch.truth * batch.areas).sum((1, 2), keepdims=True) / total
    of_dice = (2 * batch.truth - dice) * (batch.areas / total) * chance * (1 - chance)
    of_entropy = (chance - batch.truth) / odds[0].size
    return (ENTROPY_WEIGHT * of_entropy - of_dice) / len(odds), dice.ravel()


class User:
    """Hands out examples, and follows the network's answer to each with the next about its scene.

    Examples are drawn from among `waiting` of them, so that a batch rarely repeats a scene.
    """

    def __init__(
        self, rng: np.random.Generator, scenes: Iterator[TrainingScene], waiting: int
    ) -> None:
        self.rng, self.scenes, self.least = rng, scenes, waiting
        self.waiting: list[Example] = []

    def ask(self, count: int) -> Minibatch:
        while len(self.waiting) < self.least + count:
            self._begin(next(self.scenes))
        examples = [self.waiting.pop(self.rng.integers(len(self.waiting))) for _ in range(count)]
        # Grids remember their points, so copies keep those that wait small.
        grids = [replace(example.grid) for example in examples]
        pairs = list(zip(examples, grids, strict=True))
        return Minibatch(
            examples,
            np.stack([channels(example.pyramid, example.hints, grid) for example, grid in pairs]),
            np.stack([grid.coverage(example.truth) for example, grid in pairs]),
            np.stack([grid.areas[None] for grid in grids]),
        )

    def hear(self, batch: Minibatch, odds: np.ndarray, dice: np.ndarray) -> None:
        """Take the network's log odds for a batch, and the Dice of each."""
        for example, answer, score in zip(batch.examples, odds, dice, strict=True):
            found = ProbabilityMap(example.grid, answer)
            if not example.aimed and (len(example.hints.points) == 1 or self.rng.random() < 0.4):
                grid = replace(self._shaken(found.closer_grid(example.hints.wanted)), mirrored=True)
                self.waiting.append(replace(example, grid=grid, aimed=True))
                continue
            # Poor outlines are corrected more often: they have the most to teach.
            chance = min(2.2 - 2 * score, 0.7) * (0.5 if len(example.hints.points) > 1 else 1)
            if len(example.hints.clicks) < 5 and self.rng.random() < chance:
                self._correct(example, found)
            elif not example.hints.clicks and score > 0.9 and self.rng.random() < 0.05:
                self._trim(example)

    def _begin(self, scene: TrainingScene) -> None:
        rng, mask = self.rng, scene.mask > 127
        if mask.sum() < 20:
            return
        prompts = [Hints(gestures.drag_across(rng, mask))]
        if scene.faint or rng.random() < 0.6:  # the easiest gesture needs the least practice
            drag, crossing = gestures.crossed_drags(rng, mask)
            prompts.append(Hints(drag, crossing=crossing))
        if not scene.faint:
            prompts.append(
                Hints((gestures.click_in(rng, mask, 0.5 if rng.random() < 0.85 else 0.15),))
            )
        if scene.hinges is not None:
            landmarks, walls = gestures.landmarks_of(rng, mask, scene.hinges)
            prompts += [Hints(landmarks), Hints(landmarks, crossing=walls)]
        pyramid = Pyramid(scene.pixels)
        for hints in prompts:
            self.waiting.append(Example(pyramid, scene.mask, hints, hints.grid(pyramid.side)))

    def _shaken(self, grid: PolarGrid) -> PolarGrid:
        """Aimed less well, as on scans that the network has not met, so that it trusts no aim."""
        shake = self.rng.uniform(0, 0.2)
        x, y = self.rng.normal((grid.x, grid.y), 3 * shake * grid.inner).tolist()
        scale = float(np.exp(self.rng.normal(0, shake)))
        return PolarGrid(x, y, grid.inner * scale, grid.outer * scale)

    def _trim(self, example: Example) -> None:
        """An exclude in the target itself, where there is no edge: it must take only a bite."""
        whole, hints = example.truth > 127, example.hints
        click, spared = gestures.trim(self.rng, whole, tuple(np.mean(hints.points, 0)))
        hints = replace(hints, clicks=(click,), mask=whole * np.uint8(255))
        grid = hints.grid(example.pyramid.side)
        self.waiting.append(Example(example.pyramid, example.truth * spared, hints, grid, True))

    def _correct(self, example: Example, found: ProbabilityMap) -> None:
        rng, hints, truth = self.rng, example.hints, example.truth > 127
        points, crossing, clicks = hints.points, hints.crossing, hints.clicks
        if not clicks and rng.random() < 0.15:  # as if carried from another frame, or drawn
            found, points, crossing = replace(found, grid=self._shaken(found.grid)), (), ()
        shown = found.mask(truth.shape)
        if hints.mask is not None:  # an include only adds, and an exclude only removes
            shown = shown | (hints.mask > 0) if clicks[-1].include else shown & (hints.mask > 0)
        if shown.sum() < 10 or np.array_equal(shown, truth):
            return
        clicks = (*clicks, gestures.correction(rng, truth, shown))
        hints = Hints(points, clicks, shown * np.uint8(255), crossing=crossing)
        grid = hints.grid(example.pyramid.side)
        self.waiting.append(replace(example, hints=hints, grid=grid, aimed=True))
