"""What the network is trained to lower: cross-entropy, less the soft Dice."""

import numpy as np

from camgui.outline.guided.learning.user import Batch

ENTROPY_WEIGHT = 1.5


def loss_gradient(odds: np.ndarray, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """The gradient of the batch's mean loss by the log odds, and each example's soft Dice."""
    chance = 0.5 + 0.5 * np.tanh(odds / 2)
    total = ((chance + batch.truth) * batch.areas).sum((1, 2), keepdims=True) + 1e-6
    dice = 2 * (chance * batch.truth * batch.areas).sum((1, 2), keepdims=True) / total
    of_dice = (2 * batch.truth - dice) * (batch.areas / total) * chance * (1 - chance)
    of_entropy = (chance - batch.truth) / odds[0].size
    return (ENTROPY_WEIGHT * of_entropy - of_dice) / len(odds), dice.ravel()
