"""Learning one kind of structure from a user's own outlines, and checking that it helped."""

from __future__ import annotations  # or help() spells ArrayLike out

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from camgui.engine.pixels import brightness_of
from camgui.errors import CamguiError
from camgui.outline.guided.inputs import Hints
from camgui.outline.guided.layers import Network, shipped
from camgui.outline.guided.learning import gestures
from camgui.outline.guided.learning.tuner import Tuner
from camgui.outline.guided.learning.user import TrainingScene, User
from camgui.outline.guided.learning.warp import reduced, warped
from camgui.outline.guided.predict import predict
from camgui.outline.guided.pyramid import Pyramid
from camgui.outline.guided.taught import Gain, Taught

FEWEST = 4  # outlines
TRIAL_STEPS, FINAL_STEPS, BATCH = 150, 900, 4
TRIAL_SHARE = TRIAL_STEPS / (2 * TRIAL_STEPS + FINAL_STEPS)
MOST_CHECKED, TRIES = 10, 5  # outlines of each half, and copies of each
MOST_LOSS = 0.01  # of Dice by one gesture, where the others gain more

Examples = Iterable[tuple[ArrayLike, ArrayLike]]


class TeachingStep(NamedTuple):
    share: float  # of the work, from 0 to 1
    taught: Taught | None = None  # in the last one


def teach(examples: Examples, progress: Callable[[float], object] | None = None) -> Taught:
    """Tune the outlining network to one kind of structure, from ten or so outlines of it.

    Each half of the examples is first learned alone and checked on the other half. Only if that
    shows a gain are all of them learned. It takes a minute or so, and any thread may call.

    Parameters
    ----------
    examples : list of (pixels, mask)
        At least four frames, each with a mask of its size that is non-zero in the structure.
        List one patient's frames together, so that the check is made on other patients.
    progress : function, optional
        Called often with the share of the work that is done. It may raise to stop the work.

    Returns
    -------
    Taught
        A value for `trace(..., method=)`. Its `summary` says what was gained. If `kept` is false,
        it outlines just as "guided" does. It holds weights and no pixels.

    Raises
    ------
    CamguiError
        If there are too few examples, or a mask is empty or not the size of its frame.

    Examples
    --------
    >>> import camgui
    >>> from camgui.samples.speckle import speckle_phantom
    >>> scans = [speckle_phantom(seed) for seed in range(11)]
    >>> taught = teach([(scan.pixels, scan.mask) for scan in scans[:10]])  # doctest: +SKIP
    >>> camgui.trace(scans[10].pixels, [scans[10].click], method=taught)  # doctest: +SKIP
    """
    for step in teaching_steps(examples):
        if progress:
            progress(step.share)
    assert step.taught is not None
    return step.taught


def teaching_steps(examples: Examples) -> Iterator[TeachingStep]:
    """`teach`, in steps of well under a second. To cancel it, stop asking for them."""
    frames = []
    for number, example in enumerate(examples, 1):
        frames.append(_scenes_of(example, number))
        yield TeachingStep(0)
    if len(frames) < FEWEST:
        raise CamguiError(f"Teaching needs at least {FEWEST} outlines, and has {len(frames)}.")
    rng, middle = np.random.default_rng(0), len(frames) // 2
    halves = [[s for frame in part for s in frame] for part in (frames[:middle], frames[middle:])]
    trials, scores = [], []
    for (learned, left_out), start in zip((halves, halves[::-1]), (0, TRIAL_SHARE), strict=True):
        trials.append((yield from _tuned(rng, shipped(), learned, TRIAL_STEPS, start, TRIAL_SHARE)))
        for index in rng.permutation(len(left_out))[:MOST_CHECKED]:
            scores.append(_compared(rng, left_out[index], (shipped(), trials[-1])))
            yield TeachingStep(start + TRIAL_SHARE)
    gain, network = _gain(len(frames), np.array(scores)), shipped()
    if gain.kept:
        first, second = (trial.weights for trial in trials)
        both = Network({name: (first[name] + second[name]) / 2 for name in first})
        done = 2 * TRIAL_SHARE
        network = yield from _tuned(rng, both, halves[0] + halves[1], FINAL_STEPS, done, 1 - done)
    yield TeachingStep(1, Taught(network.weights, gain))


def _scenes_of(example: tuple[ArrayLike, ArrayLike], number: int) -> list[TrainingScene]:
    """A scene for each sizeable part of the mask."""
    try:
        pixels, mask = example[0], np.asarray(example[1]) != 0
    except (TypeError, ValueError, LookupError):
        raise CamguiError(f"Example {number} is not a pair of pixels and a mask.") from None
    brightness = brightness_of(pixels)
    if mask.shape != brightness.shape:
        raise CamguiError(
            f"The mask of example {number} has the shape {mask.shape}, not {brightness.shape}."
        )
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = boxes[1:, cv2.CC_STAT_AREA]
    if areas.max(initial=0) < 30:
        raise CamguiError(f"The mask of example {number} is empty, or too small to learn from.")
    scenes = []
    for part in (
        1 + np.argsort(-areas)[: min(np.count_nonzero(areas >= max(30, areas.max() / 10)), 8)]
    ):
        # A small target in a large frame would vanish when the frame is reduced.
        left, top, width, height, area = boxes[part]
        margin = int(10 * area**0.5)
        window = np.s_[
            max(top - margin, 0) : top + height + margin,
            max(left - margin, 0) : left + width + margin,
        ]
        grey = brightness[window].astype(np.float32)
        grey = (grey - grey.min()) * (255 / (np.ptp(grey) or 1))
        scenes.append(reduced(np.rint(grey).astype(np.uint8), parts[window] == part))
    return scenes


def _tuned(
    rng: np.random.Generator,
    start: Network,
    scenes: list[TrainingScene],
    steps: int,
    done: float,
    share: float,
) -> Generator[TeachingStep, None, Network]:
    tuner, user = Tuner(start), User(rng, _varied(rng, scenes), waiting=6 * BATCH)
    for step in range(steps):
        batch = user.ask(BATCH)
        user.hear(batch, *tuner.learn(batch, pace=min((step + 1) / 10, 1 - step / steps)))
        yield TeachingStep(done + share * step / steps)
    return tuner.network()


def _varied(rng: np.random.Generator, scenes: list[TrainingScene]) -> Iterator[TrainingScene]:
    while True:
        scene = warped(rng, scenes[rng.integers(len(scenes))], strength=0.55)
        image = cv2.pow(scene.pixels * np.float32(1 / 255), np.exp(rng.normal(0, 0.3)))
        image += rng.uniform(-0.05, 0.25) * (1 - image)
        for count, strength in ((4, 0.3), (10, 0.25), (100, 0.15)):  # gain, dropout and speckle
            field = rng.uniform(0, strength) * rng.standard_normal((count, count), np.float32)
            image *= 1 + cv2.resize(field, image.shape[::-1])
        yield scene._replace(
            pixels=(255 * image).clip(0, 255).astype(np.uint8) * (scene.pixels > 0)
        )


def _compared(
    rng: np.random.Generator, scene: TrainingScene, networks: Sequence[Network]
) -> np.ndarray:
    """Mean Dice by (network, gesture), on the scene and on varied copies that stand for others."""
    dice = []
    for pixels, shares, *_ in (scene, *islice(_varied(rng, [scene]), TRIES - 1)):
        pyramid, mask = Pyramid(pixels), shares > 127
        drag, crossing = gestures.crossed_drags(rng, mask)
        prompts = (
            Hints((gestures.click_in(rng, mask),)),
            Hints(gestures.drag_across(rng, mask)),
            Hints(drag, crossing=crossing),
        )
        found = np.array(
            [[predict(pyramid, p, n).mask(mask.shape) for p in prompts] for n in networks]
        )
        dice.append(2 * (found & mask).sum((2, 3)) / (found.sum((2, 3)) + mask.sum()))
    return np.mean(dice, 0)


def _gain(outlines: int, scores: np.ndarray) -> Gain:
    """The trials had half of the outlines and few steps, so even a small gain counts."""
    before, after = scores.mean(0)
    kept = (after - before).mean() > 0 and (after - before).min() > -MOST_LOSS
    click, drag, _ = zip(before.tolist(), after.tolist(), strict=True)
    return Gain(outlines, click, drag, bool(kept))
