"""A simulated user, who prompts, sees the network's own outline and corrects it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from camgui.outline.guided.grid import Grid, ProbabilityMap
from camgui.outline.guided.inputs import channels
from camgui.outline.guided.learning import gestures
from camgui.outline.guided.picture import Picture
from camgui.outline.guided.prompt import Prompt


class Scene(NamedTuple):
    """A picture with one target."""

    pixels: np.ndarray
    mask: np.ndarray  # 8-bit: the share of each pixel that is target
    hinges: np.ndarray | None = None  # a ventricle's two, as x + iy


@dataclass(frozen=True, eq=False)
class Example:
    """One look at a scene. It is `aimed` if an earlier look placed its grid."""

    picture: Picture
    truth: np.ndarray
    prompt: Prompt
    grid: Grid
    aimed: bool = False


class Batch(NamedTuple):
    examples: list[Example]
    shown: np.ndarray  # (example, angle, ring, channel)
    truth: np.ndarray  # (example, angle, ring)
    areas: np.ndarray  # (example, 1, ring)


class User:
    """Hands out examples, and follows the network's answer to each with the next about its scene.

    Examples are drawn from among `waiting` of them, so that a batch rarely repeats a scene.
    """

    def __init__(self, rng: np.random.Generator, scenes: Iterator[Scene], waiting: int) -> None:
        self.rng, self.scenes, self.least = rng, scenes, waiting
        self.waiting: list[Example] = []

    def ask(self, count: int) -> Batch:
        while len(self.waiting) < self.least + count:
            self._begin(next(self.scenes))
        examples = [self.waiting.pop(self.rng.integers(len(self.waiting))) for _ in range(count)]
        # Grids remember their points, so copies keep those that wait small.
        grids = [replace(example.grid) for example in examples]
        pairs = list(zip(examples, grids, strict=True))
        return Batch(
            examples,
            np.stack([channels(example.picture, example.prompt, grid) for example, grid in pairs]),
            np.stack([grid.coverage(example.truth) for example, grid in pairs]),
            np.stack([grid.areas[None] for grid in grids]),
        )

    def hear(self, batch: Batch, odds: np.ndarray, dice: np.ndarray) -> None:
        """Take the network's log odds for a batch, and the Dice of each."""
        for example, answer, score in zip(batch.examples, odds, dice, strict=True):
            found = ProbabilityMap(example.grid, answer)
            if not example.aimed and (len(example.prompt.points) == 1 or self.rng.random() < 0.4):
                grid = replace(
                    self._shaken(found.closer_grid(example.prompt.wanted)), mirrored=True
                )
                self.waiting.append(replace(example, grid=grid, aimed=True))
            # Poor outlines are corrected more often: they have the most to teach.
            elif len(example.prompt.clicks) < 5 and self.rng.random() < min(2.1 - 2 * score, 0.7):
                self._correct(example, found)

    def _begin(self, scene: Scene) -> None:
        rng, mask = self.rng, scene.mask > 127
        if mask.sum() < 20:
            return
        starts = [
            (gestures.click_in(rng, mask, 0.5 if rng.random() < 0.8 else 0.15),),
            gestures.drag_across(rng, mask),
        ]
        if scene.hinges is not None:
            starts.append(gestures.landmarks_of(rng, mask, scene.hinges))
        picture = Picture(scene.pixels)
        for prompt in map(Prompt, starts):
            self.waiting.append(Example(picture, scene.mask, prompt, prompt.grid(picture.side)))

    def _shaken(self, grid: Grid) -> Grid:
        """Aimed less well, as on scans that the network has not met, so that it trusts no aim."""
        shake = self.rng.uniform(0, 0.2)
        x, y = self.rng.normal((grid.x, grid.y), 3 * shake * grid.inner).tolist()
        scale = float(np.exp(self.rng.normal(0, shake)))
        return Grid(x, y, grid.inner * scale, grid.outer * scale)

    def _correct(self, example: Example, found: ProbabilityMap) -> None:
        rng, prompt, truth = self.rng, example.prompt, example.truth > 127
        points, clicks = prompt.points, prompt.clicks
        if not clicks and rng.random() < 0.15:  # as if carried from another frame, or drawn
            found, points = replace(found, grid=self._shaken(found.grid)), ()
        shown = found.mask(truth.shape)
        if prompt.mask is not None:  # an include only adds, and an exclude only removes
            shown = shown | (prompt.mask > 0) if clicks[-1][2] else shown & (prompt.mask > 0)
        if shown.sum() < 10 or np.array_equal(shown, truth):
            return
        clicks = (*clicks, gestures.correction(rng, truth, shown))
        prompt = Prompt(points, clicks, shown * np.uint8(255))
        grid = prompt.grid(example.picture.side)
        self.waiting.append(replace(example, prompt=prompt, grid=grid, aimed=True))
