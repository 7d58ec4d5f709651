"""Find the others, splitting and merging, with real clicks."""

import numpy as np
import pytest

from camgui.outline.shapes.morphology import deepest
from camgui.outline.shapes.patch import Patch
from camgui.samples.ovary import ovary_phantom

Y, X = np.mgrid[:200, :360]
CENTRES = [(50, 50), (150, 55), (260, 50), (70, 140), (200, 140), (238, 140)]  # the last two touch


def outlines(user):
    return [outline for _, outline in user.workspace.study.outlines_on(0)]


def holding(user, point):
    return [outline for outline in outlines(user) if outline.patch.holds(point)]


@pytest.fixture
def found(user):
    discs = np.any([np.hypot(X - x, Y - y) < 21 for x, y in CENTRES], axis=0)
    pixels = 40 + 120 * discs + np.random.default_rng(0).normal(0, 6, discs.shape)
    user.open(pixels.astype(np.uint8), "Contour")
    user.drag([(29, 50), (50, 50), (71, 50)])
    user.push("Find the others")
    return user.window.modes.all["Contour"]


def test_proposals_are_unreviewed_until_accepted_and_a_click_removes_one(user, found):
    assert [it.status for it in outlines(user)] == ["clicked"] + ["unreviewed"] * 5
    assert "5 proposals" in found.exam.prompt.text()
    user.hover(CENTRES[1])
    assert found.hint == "Click to remove this proposal."
    user.click(CENTRES[1])
    assert len(outlines(user)) == 5 and not holding(user, CENTRES[1])
    user.push("Accept 4")
    assert [it.status for it in outlines(user)] == ["clicked"] + ["accepted"] * 4
    user.click(CENTRES[2])
    assert user.workspace.outline is holding(user, CENTRES[2])[0]


def test_one_undo_takes_all_back_and_nothing_is_proposed_twice(user, found):
    user.press("F")
    assert len(outlines(user)) == 6
    user.press("Ctrl+Z")
    assert len(outlines(user)) == 1
    user.press("F")
    user.push("Discard")
    assert len(outlines(user)) == 1


def test_two_outlines_merge_and_split_again(user, found):
    left, right = CENTRES[4:]
    user.choose("Merge two outlines")
    user.drag([left, (219, 140), right])
    assert holding(user, left) == holding(user, right) == [user.workspace.outline]
    user.choose("Split into parts")
    assert len(outlines(user)) == 6 and holding(user, left) != holding(user, right)
    user.choose("Split along a line")
    user.drag([(50, 20), (50, 50), (50, 80)])
    halves = [holding(user, point)[0].area() for point in ((40, 50), (60, 50))]
    assert len(outlines(user)) == 7 and halves == pytest.approx([690, 690], rel=0.15)


def test_the_follicles_of_the_sample_are_counted_in_the_examples_ovary(user):
    masks = ovary_phantom().masks
    user.open("Simulated ovary")
    user.click(deepest(Patch(masks[3])))
    user.push("Find the others")
    structures = user.workspace.study.structures
    assert len({it.name for it in structures}) == len(masks)
    assert len({it.role for it in structures}) == 1
    assert all(holding(user, deepest(Patch(mask))) for mask in masks)
