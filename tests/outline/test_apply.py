from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import camgui
from camgui.outline.editing.alternatives import alternatives
from camgui.outline.editing.apply import apply, from_edits, retrace
from camgui.outline.edits import Click, Move, Pull, Stroke
from camgui.outline.image import Image
from camgui.outline.model import METHODS, NothingToOutline
from tests.outline.shapes import disc, disc_mask

SHAPE, CENTRE = (120, 160), (80, 60)
NOISE = np.random.default_rng(0).normal(0, 8, SHAPE)
IMAGE = Image(np.where(disc_mask(CENTRE, 30), 60, 140) + NOISE)
NESTED = Image(np.select([disc_mask(CENTRE, r) for r in (12, 28, 52)], [20, 70, 120], 180) + NOISE)

both_methods = pytest.mark.parametrize("method", METHODS)


@both_methods
@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_in_any_run_of_edits_a_click_does_only_what_it_says(method, seed):
    rng, first = np.random.default_rng(seed), apply(IMAGE, None, Click(CENTRE), method)
    outline = first
    for _ in range(7):
        point, other = rng.uniform((30, 15), (130, 105), (2, 2))
        add, before = bool(rng.integers(2)), outline.mask
        hand = [Stroke([point, other], rng.uniform(1, 9), add), Pull(point, other), Move(5, 3)]
        edit = [*hand, *[Click(point, add)] * 4][rng.integers(7)]
        outline = apply(IMAGE, outline, edit, method)
        if outline is None:
            outline = first
            continue
        mask = outline.mask
        if isinstance(edit, Click):
            assert mask[round(point[1]), round(point[0])] == add
            assert (mask >= before if add else mask <= before).all()
        assert all(mask[round(y), round(x)] for x, y in outline.include)
        assert not any(mask[round(y), round(x)] for x, y in outline.exclude)
        assert outline.area() == pytest.approx(mask.sum(), rel=0.03, abs=3)


@both_methods
def test_a_click_corrects_a_carried_outline_and_a_stray_one_signs_nothing_off(method):
    carried = disc((75, 60), 20, method="guided", carried=True, reviewed=False)
    assert apply(IMAGE, carried, Click(CENTRE), method) is carried
    assert apply(IMAGE, carried, Click((5, 5), False), method) is carried
    corrected = apply(IMAGE, carried, Click((103, 60)), method)
    assert corrected.reviewed and corrected.carried and corrected.mask[60, 103]


@both_methods
def test_a_far_include_leaves_no_stalk(method):
    pair = disc_mask((35, 60), 18) | disc_mask((125, 60), 18)
    mask = camgui.trace(np.where(pair, 50, 150) + NOISE, [(35, 60), (125, 60)], (), method).mask
    assert (mask ^ pair).sum() < 0.15 * pair.sum()


def test_edits_are_kept_in_order_and_another_method_repeats_them():
    edits = (Click(CENTRE), Stroke([(105, 60), (130, 60)], 5, True), Click((55, 60), False))
    again = retrace(IMAGE, from_edits(IMAGE, edits), "roundness")
    assert (again.edits, again.method) == (edits, "roundness")
    assert again.mask[60, 130] and not again.mask[60, 55]


def test_an_exclude_that_changed_nothing_yet_still_holds_later():
    outline = from_edits(IMAGE, [Click((113, 60), False), Click(CENTRE), Click((120, 60))])
    assert outline.mask[60, 120] and not outline.mask[60, 113]


def test_the_network_asks_for_no_jigsaw():
    image = Image(IMAGE.brightness, lambda: pytest.fail("segmented"))
    assert from_edits(image, [Click(CENTRE), Click((105, 60), False)]).mask[60, 70]


@both_methods
def test_alternatives_are_nested_and_offer_each_ring(method):
    outline = camgui.trace(NESTED, [CENTRE], method=method)
    others = alternatives(NESTED, outline)
    assert len(others) <= 4 and {other.method for other in others} == {method}
    assert all((a.mask <= b.mask).all() and a.area() < b.area() for a, b in pairwise(others))
    radii = np.sqrt([it.area() / np.pi for it in (outline, *others)])
    assert all(np.abs(radii - radius).min() < 2.5 for radius in (12, 28, 52))


@both_methods
def test_a_new_click_never_gives_an_outline_that_is_there(method):
    found = []
    with pytest.raises(NothingToOutline, match="already"):
        for _ in range(6):
            found.append(camgui.trace(NESTED, [CENTRE], method=method, existing=found))
    assert len(found) >= 3
    assert all(a.patch.dice(b.patch) < 0.85 for a, b in combinations(found, 2))
