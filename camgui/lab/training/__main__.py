"""Train the network and write the weights that the program ships."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np

from camgui.errors import CamguiError
from camgui.io.writing import write_file
from camgui.lab.cases import Case, read_cases
from camgui.lab.training.scenes import scenes
from camgui.outline.guided.layers import WEIGHTS, Network
from camgui.outline.guided.learning.user import User

STEPS, BATCH, WAITING, WARM_UP, SAVE_EVERY = 20_000, 16, 400, 100, 500


def train(
    cases: list[Case],
    out: Path,
    steps: int = STEPS,
    seed: int = 0,
    start: Network | None = None,
    rate: float = 1,
) -> None:
    from camgui.lab.training.learner import Learner

    rng = np.random.default_rng(seed)
    user = User(rng, scenes(rng, [case for case in cases if case.use == "train"]), WAITING)
    learner = Learner(seed, user.ask(4 * BATCH).shown, start)
    scores = []
    for step in range(1, steps + 1):
        batch = user.ask(BATCH)
        odds, dice = learner.learn(batch, rate * min(step / WARM_UP, 1.005 - step / steps))
        user.hear(batch, odds, dice)
        scores.append(dice.mean())
        if step % SAVE_EVERY == 0 or step == steps:
            write_file(out, learner.layers.export().packed(), overwrite=True)
            print(
                f"step {step} of {steps}: soft Dice {np.mean(scores[-SAVE_EVERY:]):.4f},",
                f"{time.process_time():.0f} s of processor time",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m camgui.lab.training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ultrasound/cases.csv")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where to write the weights")
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of random ones")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--rate", type=float, default=1, help="a factor on the learning rate")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    try:
        start = Network.load(arguments.start) if arguments.start else None
        train(
            read_cases(arguments.data),
            arguments.out,
            arguments.steps,
            arguments.seed,
            start,
            arguments.rate,
        )
    except (CamguiError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
