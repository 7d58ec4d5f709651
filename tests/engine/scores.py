"""How well a jigsaw agrees with the truth, for tests and benchmarks."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from camgui.lab.scores import best_union, dice, overlap


def misclassified(labels: np.ndarray, truth: np.ndarray) -> float:
    """The share of pixels outside their region's piece, with the two matched one to one."""
    shared = _shared_pixels(labels, truth)
    return float(1 - shared[linear_sum_assignment(shared, maximize=True)].sum() / truth.size)


def bars_found(labels: np.ndarray, truth: np.ndarray) -> int:
    """How many bars are matched by a single piece, with a Dice of 0.9 or more."""
    bars = (truth == bar for bar in range(1, truth.max() + 1))
    return sum(dice(labels == np.bincount(labels[bar]).argmax(), bar) >= 0.9 for bar in bars)


def ink_kept(labels: np.ndarray, ink: np.ndarray) -> float:
    """The share of ink pixels that lie in pieces that are mostly ink."""
    return overlap(best_union(labels, ink), ink).recall


def covering(labels: np.ndarray, truth: np.ndarray) -> float:
    """Each true region's best Jaccard with any of ours, weighted by its size."""
    shared = _shared_pixels(labels, truth)
    sizes = shared.sum(axis=1, keepdims=True)
    jaccard = shared / np.maximum(sizes + shared.sum(axis=0) - shared, 1)
    return float(jaccard.max(axis=1) @ sizes[:, 0] / truth.size)


def _shared_pixels(labels: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """By true region and piece."""
    regions, pieces = int(truth.max()) + 1, int(labels.max()) + 1
    pairs = truth.ravel().astype(np.int64) * pieces + labels.ravel()
    return np.bincount(pairs, minlength=regions * pieces).reshape(regions, pieces)
