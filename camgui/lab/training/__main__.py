"""Train the evidence network and write the weights that the program ships."""

import argparse
import time
from pathlib import Path

import numpy as np

from camgui.errors import CamguiError
from camgui.lab.cases import Case, read_cases
from camgui.lab.training.episodes import User
from camgui.lab.training.scenes import scenes
from camgui.outline.guided.network import WEIGHTS
from camgui.outline.guided.polar import Belief, coverage

STEPS, BATCH, WARM_UP, SAVE_EVERY = 24_000, 16, 60, 500


def train(cases: list[Case], out: Path, steps: int = STEPS, seed: int = 0) -> None:
    from camgui.lab.training.learner import Learner

    rng, learner = np.random.default_rng(seed), Learner(seed)
    user = User(rng, scenes(rng, [case for case in cases if case.use == "train"]))
    scores = []
    for step in range(1, steps + 1):
        episodes = [user.ask() for _ in range(BATCH)]
        batch = [(episode, episode.question.view()) for episode in episodes]
        odds, dice = learner.learn(
            np.stack([episode.question.channels(view) for episode, view in batch]),
            np.stack([coverage(episode.mask, view) for episode, view in batch]),
            np.stack([view.areas()[None] for _, view in batch], dtype=np.float32),
            pace=min(step / WARM_UP, 1.005 - step / steps),
        )
        for (episode, view), answer in zip(batch, odds, strict=True):
            user.hear(episode, Belief(view, answer.copy()))
        scores.append(dice)
        if step % SAVE_EVERY == 0 or step == steps:
            np.savez(out, allow_pickle=False, **learner.layers.export())
            print(
                f"step {step} of {steps}: soft Dice {np.mean(scores[-SAVE_EVERY:]):.4f},",
                f"{time.process_time():.0f} s of processor time",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m camgui.lab.training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ultrasound/cases.csv")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where to write the weights")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        train(read_cases(arguments.data), arguments.out, arguments.steps, arguments.seed)
    except CamguiError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
