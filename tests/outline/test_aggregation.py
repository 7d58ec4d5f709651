import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from camgui.outline.roundness.aggregation import aggregate

Y, X = np.mgrid[:80, :80]
TILES = Y // 4 * 20 + X // 4
DISC = np.hypot(X - 39.5, Y - 39.5) < 22
VOTES = np.where(DISC, 0.9, -0.9)


def test_takes_the_pieces_that_the_evidence_favours():
    joined = aggregate(TILES, VOTES, [(40, 40)]).turn >= 0
    share = ndimage.mean(DISC, TILES, np.arange(400))[TILES]
    assert joined[share > 0.7].all()
    assert not joined[share < 0.3].any()


def test_roundness_fills_a_notch_and_drops_a_spur():
    votes = VOTES.copy()
    votes[36:40, 44:60] = -0.2
    votes[40:44, 0:20] = 0.2
    plain, rounded = (aggregate(TILES, votes, [(30, 30)], (), w).turn >= 0 for w in (0, 0.08))
    assert plain[41, 2] and not plain[37, 50]
    assert rounded[37, 50] and not rounded[41, 2]


def test_perimeter_is_isotropic_so_a_disc_beats_a_square():
    square = (abs(X - 39.5) < 22) & (abs(Y - 39.5) < 22)
    joined = (
        aggregate(square.astype(int) + DISC, np.where(square, 1e-3, -1), [(40, 40)], (), 1).turn
        >= 0
    )
    assert np.array_equal(joined, DISC)


def test_a_piece_that_leaks_past_the_evidence_is_cut():
    joined = aggregate(np.zeros((80, 80), int), VOTES, [(40, 40)]).turn >= 0
    assert np.array_equal(joined, DISC)


@given(st.integers(0, 10_000))
def test_growth_is_connected_starts_at_the_click_and_spares_an_exclude(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 40, 2)
    turn = aggregate(TILES, rng.uniform(-1, 1, 400)[TILES], [(x, y)], [(y + 40, x)]).turn
    assert turn[y, x] == 0
    assert turn[x, y + 40] == -1
    for stage in range(0, turn.max() + 1, 5):
        assert ndimage.label((turn >= 0) & (turn <= stage), np.ones((3, 3)))[1] == 1
