import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import camgui
from camgui.lab.scores import best_union, dice
from camgui.outline.editing.alternatives import alternatives
from camgui.outline.editing.apply import apply
from camgui.outline.edits import Click
from camgui.outline.replay import replay
from camgui.outline.roundness.growth import grow
from camgui.samples.speckle import speckle_phantom

pytestmark = pytest.mark.kernels

Y, X = np.mgrid[:80, :80]
TILES = Y // 4 * 20 + X // 4
DISC = np.hypot(X - 39.5, Y - 39.5) < 22


def kept(labels, votes, seed):
    """The mask that grows from a piece, given a vote for each pixel."""
    growth = grow(labels, np.bincount(labels.ravel(), votes.ravel()) / DISC.sum(), [seed])
    return np.isin(labels, growth.order[: growth.kept])


@functools.cache
def lesion():
    phantom = speckle_phantom(0, "mixed", size=0.25)
    jigsaw = camgui.segment(phantom.pixels)
    return phantom, jigsaw, camgui.trace(jigsaw, [phantom.click], method="roundness")


@pytest.mark.small
def test_roundness_fills_a_notch_and_drops_a_spur_against_the_votes():
    votes = np.where(DISC, 0.9, -0.9)
    votes[36:40, 44:60], votes[40:44, 0:20] = -0.2, 0.2
    mask = kept(TILES, votes, TILES[30, 30])
    assert mask[37, 50] and not mask[41, 2] and dice(mask, DISC) > 0.93


@pytest.mark.small
def test_perimeter_is_isotropic_so_a_disc_beats_a_square():
    square = (abs(X - 39.5) < 22) & (abs(Y - 39.5) < 22)
    labels = square.astype(int) + DISC
    growth = grow(labels, np.array([-np.inf, 0, 0]), [2])
    assert growth.kept == 1
    assert growth.roundness[0] == pytest.approx(4 * np.pi, rel=0.03)


@given(st.integers(0, 10_000))
def test_growth_is_connected_starts_at_the_click_and_spares_an_exclude(seed):
    rng = np.random.default_rng(seed)
    votes, (first, banned) = rng.uniform(-0.01, 0.01, 400), rng.permutation(400)[:2]
    votes[banned] = -np.inf
    order = grow(TILES, votes, [first]).order
    assert order[0] == first and banned not in order
    for count in range(1, len(order), 5):
        assert ndimage.label(np.isin(TILES, order[:count]), np.ones((3, 3)))[1] == 1


def test_the_outline_is_whole_pieces_and_fails_on_the_wrong_ones():
    phantom, jigsaw, outline = lesion()
    assert dice(best_union(jigsaw.labels, outline.mask), outline.mask) > 0.97
    right = dice(outline.mask, phantom.mask)
    blocks = np.indices(jigsaw.labels.shape) // 128
    for labels in (np.zeros_like(jigsaw.labels), 4 * blocks[0] + blocks[1]):
        wrong = camgui.trace(camgui.Jigsaw(jigsaw.pixels, labels), [phantom.click], (), "roundness")
        assert dice(wrong.mask, phantom.mask) < right - 0.15


def test_shuffling_the_pixels_within_their_pieces_changes_nothing():
    phantom, jigsaw, outline = lesion()
    labels, pixels = jigsaw.labels.ravel(), jigsaw.pixels.ravel().copy()
    shuffled = np.lexsort((np.random.default_rng(0).random(len(labels)), labels))
    pixels[np.argsort(labels, kind="stable")] = pixels[shuffled]
    same_pieces = camgui.Jigsaw(pixels.reshape(jigsaw.labels.shape), jigsaw.labels)
    again = camgui.trace(same_pieces, [phantom.click], method="roundness")
    assert np.array_equal(again.mask, outline.mask)


def test_the_replay_adds_a_piece_at_a_time_and_ends_on_the_outline():
    phantom, jigsaw, outline = lesion()
    *tried, best = replay(jigsaw, outline)
    assert tried[0].pieces.tolist() == [jigsaw.labels[phantom.click[::-1]]]
    assert [len(stage.pieces) for stage in tried] == list(range(1, len(tried) + 1))
    assert best.kept and not tried[-1].kept and best.roundness >= 4 * np.pi
    assert dice(np.isin(jigsaw.labels, best.pieces), outline.mask) > 0.95
    assert replay(jigsaw, camgui.trace(jigsaw, [phantom.click])) == []


@pytest.mark.parametrize("include", [True, False])
def test_a_correction_adds_or_removes_pieces_and_is_replayed(include):
    _, jigsaw, outline = lesion()
    point = outline.contour[outline.contour[:, 0].argmax()] + (15 if include else -15, 0)
    after = apply(jigsaw, outline, Click(point, include), "roundness")
    assert dice(best_union(jigsaw.labels, after.mask), after.mask) > 0.97
    *_, first, last = replay(jigsaw, after)
    assert (len(last.pieces) > len(first.pieces)) == include


def test_an_alternative_replays_its_own_pieces():
    _, jigsaw, outline = lesion()
    for other in alternatives(jigsaw, outline):
        pieces = np.isin(jigsaw.labels, replay(jigsaw, other)[-1].pieces)
        assert dice(pieces, other.mask) > max(dice(pieces, outline.mask), 0.8)
