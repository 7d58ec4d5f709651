"""How well pieces and masks agree with the truth."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Overlap:
    """Agreement with a reference mask, each from 0 to 1. Two empty masks agree fully."""

    dice: float
    jaccard: float
    precision: float
    recall: float


def overlap(mask: np.ndarray, reference: np.ndarray) -> Overlap:
    shared = int(np.count_nonzero(np.logical_and(mask, reference)))
    found, wanted = int(np.count_nonzero(mask)), int(np.count_nonzero(reference))
    if found + wanted == 0:
        return Overlap(1.0, 1.0, 1.0, 1.0)
    return Overlap(
        dice=2 * shared / (found + wanted),
        jaccard=shared / (found + wanted - shared),
        precision=shared / max(found, 1),
        recall=shared / max(wanted, 1),
    )


def dice(mask: np.ndarray, reference: np.ndarray) -> float:
    return overlap(mask, reference).dice


def best_union(labels: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The mask of the pieces that lie mostly inside the reference."""
    sizes = np.bincount(labels.ravel())
    inside = np.bincount(labels[reference.astype(bool)], minlength=len(sizes))
    return (2 * inside > sizes)[labels]


def misclassified(labels: np.ndarray, truth: np.ndarray) -> float:
    """The share of pixels outside their region's piece, with the two matched one to one."""
    from scipy.optimize import linear_sum_assignment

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
