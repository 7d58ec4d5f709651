import numpy as np
import pytest

from camgui.lab.scores import Overlap, best_union, overlap
from tests.engine.scores import covering, ink_kept, misclassified


def test_overlap():
    assert overlap(np.array([1, 1, 1, 1, 0]), np.array([1, 0, 0, 0, 0])) == Overlap(
        0.4, 0.25, 0.25, 1
    )


def test_best_union_takes_the_pieces_mostly_inside():
    labels, reference = np.array([[0, 0, 0, 1, 1, 1]]), np.array([[0, 0, 1, 1, 1, 0]])
    assert best_union(labels, reference).tolist() == [[False] * 3 + [True] * 3]


def test_a_region_is_matched_to_one_piece_only():
    assert misclassified(np.array([[2, 2, 1, 0, 0]]), np.array([[0, 0, 0, 1, 1]])) == pytest.approx(
        0.2
    )


def test_covering_weighs_each_true_region_by_its_size():
    labels, truth = np.array([[0, 0, 1, 1]]), np.array([[1, 1, 1, 2]])
    assert covering(labels, truth) == pytest.approx(0.75 * 2 / 3 + 0.25 / 2)


def test_ink_counts_only_in_pieces_that_are_mostly_ink():
    assert ink_kept(np.array([[0, 0, 0, 1]]), np.array([[0, 0, 1, 1]], bool)) == 0.5
