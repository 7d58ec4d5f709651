from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

import camgui
from camgui.lab.scores import dice
from camgui.outline.tracking.propagate import carry
from tests.outline.shapes import disc, ellipse_mask, outline_of


@pytest.fixture(scope="module")
def loop():
    """A dark ellipse that beats and drifts in noise: the frames, and the true masks."""
    rng = np.random.default_rng(0)
    sizes = 1 + 0.2 * np.sin(np.arange(20) / 2)
    masks = [
        ellipse_mask((120, 160), (60 + 2 * t, 60), (32 * s, 24 * s)) for t, s in enumerate(sizes)
    ]
    return [np.where(mask, 50, 120) + rng.normal(0, 25, mask.shape) for mask in masks], masks


def test_an_outline_follows_its_target_both_ways_and_is_marked_unreviewed(loop):
    frames, masks = loop
    start = outline_of(masks[8])
    outlines = camgui.propagate(frames, start, frame=8)
    assert list(outlines) == list(range(20)) and outlines[8] is start
    for index, mask in enumerate(masks):
        assert (outlines[index].mask ^ mask).sum() < 0.08 * mask.sum()
        assert outlines[index].reviewed == (index == 8)


def test_a_correction_is_kept_and_carried_on_and_the_frames_before_blend_into_it(loop):
    frames, masks = loop
    first = camgui.propagate(frames, outline_of(masks[0]))
    wider = outline_of(masks[10] | np.roll(masks[10], 8, axis=0), origin="edited")
    second = camgui.propagate(frames, wider, 10, existing=first)
    assert second[0] is first[0] and second[10] is wider
    growth = [second[index].mask.sum() / masks[index].sum() for index in (1, 5, 9, 19)]
    assert growth[0] < growth[1] < growth[2] and min(growth[2:]) > 1.12


def test_progress_counts_up_to_its_total(loop):
    frames, masks = loop
    steps = list(carry(frames[:8], {2: outline_of(masks[2]), 5: outline_of(masks[5])}))
    assert [step.done for step in steps] == list(range(1, steps[0].total + 1))
    assert {step.frame for step in steps} == {0, 1, 3, 4, 6, 7}


def test_blank_frames_leave_the_outline_where_it_is():
    start = disc((10, 10), 20)
    outlines = camgui.propagate(np.full((3, 120, 160), 7, np.uint8), start)
    assert (outlines[2].mask ^ start.mask).sum() < 5


def test_a_wrong_frame_or_shape_is_refused(loop):
    frames, masks = loop
    with pytest.raises(camgui.CamguiError, match="outside a loop of 20"):
        camgui.propagate(frames, outline_of(masks[0]), frame=20)
    with pytest.raises(camgui.CamguiError, match="shape"):
        camgui.propagate(frames, replace(outline_of(masks[0]), shape=(200, 200)))


def test_a_wall_is_followed_through_speckle_that_stands_still(loop):
    masks = loop[1]
    noise = np.random.default_rng(0).normal(size=masks[0].shape)
    speckle = np.exp(2 * ndimage.gaussian_filter(noise, 1.5))
    frames = [np.where(mask, 40, 110) * speckle for mask in masks]
    outlines = camgui.propagate(frames, outline_of(masks[0]))
    assert min(dice(outlines[index].mask, mask) for index, mask in enumerate(masks)) > 0.93
