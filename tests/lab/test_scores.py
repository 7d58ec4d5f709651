import numpy as np
import pytest

from camgui.lab.scores import Overlap, best_union, misclassified, overlap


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
