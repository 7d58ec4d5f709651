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
from camgui.outline.roundness.polar import ANGLES, RINGS
from camgui.outline.roundness.search import STEEPEST, _forward_backward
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
    assert dice(np.isin(best.labels, best.pieces), outline.mask) > 0.95
    assert replay(jigsaw, camgui.trace(jigsaw, [phantom.click])) == []


@pytest.mark.parametrize("include", [True, False])
def test_a_correction_adds_or_removes_pieces_and_is_replayed(include):
    _, jigsaw, outline = lesion()
    point = outline.contour[outline.contour[:, 0].argmax()] + (15 if include else -15, 0)
    after = apply(jigsaw, outline, Click(point, include), "roundness")
    assert dice(best_union(jigsaw.labels, after.mask), after.mask) > 0.97
    *_, first, last = replay(jigsaw, after)
    before, now = (np.isin(stage.labels, stage.pieces) for stage in (first, last))
    assert (now.sum() > before.sum()) == include and dice(now, after.mask) > 0.95


def test_an_alternative_replays_its_own_pieces():
    _, jigsaw, outline = lesion()
    for other in alternatives(jigsaw, outline):
        last = replay(jigsaw, other)[-1]
        pieces = np.isin(last.labels, last.pieces)
        assert dice(pieces, other.mask) > max(dice(pieces, outline.mask), 0.8)


@pytest.mark.small
def test_the_chances_of_rings_equal_a_product_of_matrices():
    rng = np.random.default_rng(0)
    weights = rng.uniform(0.5, 2, (ANGLES, RINGS)).astype(np.float32)
    weights[0] = 1e-9 + (np.arange(RINGS) == 20)  # pinned, so that the loop closes exactly
    bends = rng.uniform(0.1, 1, (ANGLES, 2 * STEEPEST + 1)).astype(np.float32)
    steps = [
        sum(np.eye(RINGS, k=move - STEEPEST) * odds for move, odds in enumerate(bend)) * weight
        for bend, weight in zip(bends, weights, strict=True)
    ]
    chances = np.empty_like(weights)
    scratch = np.zeros((ANGLES + 2, RINGS + 2 * STEEPEST), np.float32)
    _forward_backward(weights, bends, scratch, chances)
    there, back = np.linalg.multi_dot(steps[1:31]), np.linalg.multi_dot([*steps[31:], steps[0]])
    wanted = there[20] * back[:, 20]
    assert chances[30] == pytest.approx(wanted / wanted.sum(), abs=1e-4)


def test_a_piece_that_spans_an_unseen_edge_is_cut():
    """A vessel whose shadow is as black as it is."""
    y, x = np.mgrid[:200, :200]
    vessel = np.hypot(x - 100, y - 60) < 30
    dark = vessel | ((abs(x - 100) < 22) & (y > 60))
    pixels = np.where(dark, 10, 120) + np.random.default_rng(0).normal(0, 4, dark.shape)
    outline = camgui.trace(pixels, across=((70, 60), (130, 60)), method="roundness")
    assert dice(outline.mask, vessel) > 0.93


@pytest.mark.parametrize("height", [20, 45])
def test_where_there_is_no_edge_the_crossing_gives_the_width(height):
    pixels = np.random.default_rng(0).normal(100, 10, (160, 200))
    lines = ((50, 80), (150, 80)), ((100, 80 - height), (100, 80 + height))
    one, other = (
        camgui.trace(pixels, across=first, crossing=second, method="roundness")
        for first, second in (lines, lines[::-1])
    )
    assert one.area() == pytest.approx(np.pi * 50 * height, rel=0.08)
    assert np.array_equal(one.mask, other.mask) and one.doubtful


def test_a_drag_the_short_way_finds_clear_edges():
    y, x = np.mgrid[:200, :200]
    target = np.hypot((x - 100) / 1.5, y - 100) < 30
    pixels = np.where(target, 40, 120) + np.random.default_rng(0).normal(0, 10, target.shape)
    outline = camgui.trace(pixels, across=((100, 70), (100, 130)), method="roundness")
    assert dice(outline.mask, target) > 0.97
