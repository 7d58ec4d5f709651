"""How well pieces and masks agree with the truth."""

from collections.abc import Sequence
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


def object_counts(found: Sequence[np.ndarray], true: Sequence[np.ndarray]) -> tuple[int, int, int]:
    """The number of true masks that a found one hits with a Jaccard over 0.5, and of each kind."""
    labels = np.zeros(true[0].shape, int)
    for label, mask in enumerate(true, 1):
        labels[mask] = label
    sizes, hit = np.bincount(labels.ravel()), set[int]()
    for mask in found:
        shared = np.bincount(labels[mask], minlength=len(sizes))
        hit.update(np.flatnonzero(2 * shared > sizes + mask.sum() - shared).tolist())
    return len(hit - {0}), len(found), len(true)
