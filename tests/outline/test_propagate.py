from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

import camgui
from camgui.lab.scores import dice
from camgui.outline import annulus
from camgui.outline.edits import Landmarks
from camgui.outline.shapes import geometry
from camgui.outline.tracking.propagate import carry
from tests.outline.shapes import disc, disc_mask, ellipse_mask, outline_of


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
    wider = outline_of(masks[10] | np.roll(masks[10], 8, axis=0))
    second = camgui.propagate(frames, wider, 10, existing=first)
    assert second[0] is first[0] and second[10] is wider
    growth = [second[index].mask.sum() / masks[index].sum() for index in (1, 5, 9, 19)]
    assert growth[0] < growth[1] < growth[2] and min(growth[2:]) > 1.12


def test_a_bulge_that_the_user_drew_off_the_edge_is_carried(loop):
    frames, masks = loop
    bulged = masks[0] | disc_mask((60, 83), 11)
    last = camgui.propagate(frames[:7], outline_of(bulged))[6]
    assert last.bounds[3] > np.flatnonzero(masks[6].any(axis=1))[-1] + 8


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


def test_holes_and_parts_are_carried_each_with_its_own_edge():
    def figure(t):
        ring = disc_mask((50 + t, 60), 40) & ~disc_mask((50 + t, 60), 25 - t)
        return ring | disc_mask((130, 30 + 2 * t), 14)

    rng = np.random.default_rng(0)
    frames = [rng.normal(np.where(figure(t), 150, 60), 10) for t in range(8)]
    last = camgui.propagate(frames, outline_of(figure(0)))[7]
    assert (len(last.parts), len(last.holes)) == (2, 1)
    assert dice(last.mask, figure(7)) > 0.96


@pytest.mark.parametrize("fault", ["lost", "black", "noise", "nan"])
def test_one_bad_frame_stops_no_carry(loop, fault):
    frames, masks = loop

    class Damaged(list):
        def frame(self, index):
            if index != 5:
                return self[index]
            if fault == "lost":
                raise camgui.CamguiError("this frame is lost")
            noise = np.random.default_rng(0).uniform(0, 255, masks[0].shape)
            return noise * {"black": 0, "noise": 1, "nan": np.nan}[fault]

    outlines = camgui.propagate(Damaged(frames[:10]), outline_of(masks[0]))
    assert (5 in outlines) == (fault in ("black", "noise"))
    assert min(dice(outlines[index].mask, masks[index]) for index in range(6, 10)) > 0.95


def test_a_ventricle_stays_straight_across_its_annulus(loop):
    frames, masks = loop
    sources = {}
    for index in (0, 12):
        left, *_, right = np.flatnonzero(masks[index][72])
        landmarks = Landmarks((60 + 2 * index, 37), (left, 72), (right, 72))
        contour = annulus.fitted(outline_of(masks[index]).contour, landmarks)
        sources[index] = camgui.Outline(contour, (120, 160), landmarks=landmarks)
    for index, outline in camgui.propagate(frames, sources[0], existing=sources).items():
        apex, first, second = np.array(outline.landmarks.points)
        assert apex[0] == pytest.approx(60 + 2 * index, abs=6)
        line = np.linspace(first, second, 9)
        assert max(geometry.distance(outline.contour, point) for point in line) < 0.01


def test_a_carry_through_slices_ends_with_the_structure():
    class Slices(list):
        axis = "slice"

    z, y, x = np.ogrid[-30:31:3, -40:40, -40:40]
    ball = z**2 + y**2 + x**2 < 20**2
    slices = Slices(np.random.default_rng(0).normal(60 + 70 * ball, 15))
    outlines = camgui.propagate(slices, outline_of(ball[10]), 10)
    assert list(outlines) == np.flatnonzero(ball.any(axis=(1, 2))).tolist()
    assert sum(it.area() for it in outlines.values()) == pytest.approx(ball.sum(), rel=0.03)
