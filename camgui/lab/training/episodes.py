"""A simulated user, who clicks, sees the network's own answer and corrects it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from camgui.lab.training.variation import Scene
from camgui.outline.guided.polar import Belief
from camgui.outline.guided.pyramid import build_pyramid
from camgui.outline.guided.question import Click, Question
from camgui.samples.speckle import depth_in

WAITING = 400  # episodes are drawn from this many, so that a batch rarely repeats a scene


@dataclass(frozen=True, eq=False)
class Episode:
    question: Question
    mask: np.ndarray


class User:
    """Hands out questions, and follows each answer with the next question about that scene."""

    def __init__(self, rng: np.random.Generator, scenes: Iterator[Scene]) -> None:
        self.rng, self.scenes = rng, scenes
        self.waiting: list[Episode] = []

    def ask(self) -> Episode:
        while len(self.waiting) < WAITING:
            self._begin(next(self.scenes))
        return self.waiting.pop(self.rng.integers(len(self.waiting)))

    def hear(self, episode: Episode, answer: Belief) -> None:
        rng, question = self.rng, episode.question
        clicks = question.clicks
        if question.prior is not None:
            click, error = self._correction(episode.mask, answer)
            # Poor answers are followed up more often: they have the most to teach.
            chance = min(0.2 + error, 0.65)
            if click is None or len(clicks) > 6 or rng.random() > chance:
                return
            clicks = (*clicks, click)
        self.waiting.append(Episode(Question(question.pyramid, clicks, answer), episode.mask))

    def _begin(self, scene: Scene) -> None:
        rows, columns = (np.flatnonzero((scene.mask > 0.5).any(axis)) for axis in (1, 0))
        if not len(rows):
            return
        stride = 1 + len(rows) // 50
        depth = depth_in(
            scene.mask[rows[0] : rows[-1] + 1 : stride, columns[0] : columns[-1] + 1 : stride] > 0.5
        )
        pyramid = build_pyramid(scene.pixels)
        for _ in range(2):
            row, column = self._somewhere(depth, 0.5 if self.rng.random() < 0.8 else 0.15)
            click = Click(float(columns[0] + column * stride), float(rows[0] + row * stride), True)
            self.waiting.append(Episode(Question(pyramid, (click,)), scene.mask))

    def _somewhere(self, depth: np.ndarray, share: float) -> tuple[int, int]:
        """A random place at least `share` as deep as the deepest."""
        return divmod(
            int(self.rng.choice(np.flatnonzero(depth >= share * depth.max()))), depth.shape[1]
        )

    def _correction(self, mask: np.ndarray, answer: Belief) -> tuple[Click | None, float]:
        """A click deep in the error, and the error's area over the target's."""
        stride = max(1, round(answer.disc()[2] / 22), round(len(mask) / 130))
        truth = mask[::stride, ::stride] > 0.5
        x, y = np.arange(truth.shape[1])[None] * stride, np.arange(len(truth))[:, None] * stride
        wrong = (answer.at(x, y) > 0) != truth
        if not wrong.any():
            return None, 0
        rows, columns = (np.flatnonzero(wrong.any(axis)) for axis in (1, 0))
        depth = depth_in(wrong[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        row, column = self._somewhere(depth, 1 if self.rng.random() < 0.7 else 0.4)
        row, column = row + rows[0], column + columns[0]
        click = Click(float(column * stride), float(row * stride), bool(truth[row, column]))
        return click, wrong.sum() / max(truth.sum(), 1)
