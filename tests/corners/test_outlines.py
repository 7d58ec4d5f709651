import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import camgui
from camgui.lab.corner_scores import score_corners, total
from camgui.samples.polygons import coverage, curved_scene, polygon_scene

pytestmark = pytest.mark.kernels

ARROW = np.array([(20, 20), (110, 60), (20, 100), (50, 60)]) + 0.3


def outlined(polygon, shape=(120, 130)):
    return camgui.outline_of(coverage(polygon, shape) > 0.5)


def longest_chord(polygon):
    lengths = np.linalg.norm(polygon[:, None] - polygon, axis=2)
    return [tuple(polygon[k]) for k in np.unravel_index(lengths.argmax(), lengths.shape)]


def test_the_masks_of_polygons_give_their_corners():
    scenes = [polygon_scene(seed) for seed in range(8)]
    found = [camgui.find_corners(camgui.outline_of(scene.truth)) for scene in scenes]
    score = total(score_corners(it.xy, scene) for it, scene in zip(found, scenes, strict=True))
    assert score.quality >= 0.98
    assert score.rms < 0.5
    assert all(it.vertex.all() for it in found)


@pytest.mark.parametrize("method", ["guided", "roundness"])
def test_traced_polygons_give_their_corners(method):
    scores = []
    for scene in (polygon_scene(seed) for seed in range(100, 103)):
        jigsaw = camgui.segment(scene.pixels)
        traced = [
            camgui.trace(jigsaw, across=longest_chord(p), method=method) for p in scene.outlines
        ]
        scores.append(
            score_corners(np.vstack([camgui.find_corners(it).xy for it in traced]), scene)
        )
    assert total(scores).hits >= 0.9 * total(scores).true
    assert total(scores).quality >= 0.85


@pytest.mark.parametrize("t_c", [-5, -50, -500])
@pytest.mark.parametrize("seed", range(6))
def test_an_ellipse_has_none_and_is_one_arc(seed, t_c):
    scene = curved_scene(seed, shape="ellipse")
    traced = camgui.trace(scene.pixels, across=longest_chord(scene.outlines[0]))
    for outline in (camgui.outline_of(scene.truth), traced):
        corners = camgui.find_corners(outline, t_c)
        assert (len(corners), len(corners.arcs)) == (0, 1)
        gaps = np.linalg.norm(corners.arc_points()[0][:, None] - scene.outlines[0], axis=2)
        assert gaps.min(axis=1).max() < 2


def test_a_half_disc_has_only_its_two_corners():
    scene = curved_scene(0, shape="half disc", radius=60)
    corners = camgui.find_corners(camgui.outline_of(scene.truth))
    assert score_corners(corners.xy, scene).quality == 1


def test_descriptors_tell_a_tip_from_a_notch():
    corners = camgui.find_corners(outlined(ARROW))
    tip, notch = (np.hypot(*(corners.xy - ARROW[k]).T).argmin() for k in (1, 3))
    assert (len(corners), len(corners.lines)) == (4, 4)
    assert corners.contrast[[tip, notch]].tolist() == [1, -1]
    assert corners.angle[[tip, notch]] == pytest.approx([47.9, 106.3], abs=2)
    assert corners.direction[[tip, notch]] == pytest.approx([180, 180], abs=2)
    assert corners.arm_lengths[notch] == pytest.approx([50, 50], abs=2)


def test_a_stricter_t_c_keeps_the_bolder_corners():
    outline = camgui.outline_of(polygon_scene(0).truth)
    found = [camgui.find_corners(outline, t_c) for t_c in (-50, -300, -1e6)]
    assert len(found[0]) > len(found[1]) > len(found[2]) == 0
    assert (found[1].strength > 300).all()


def test_a_hole_has_corners_and_the_frame_makes_none():
    assert len(camgui.find_corners(camgui.outline_of(~outlined(ARROW).mask))) == 4


@given(arrays(bool, (6, 6)).filter(np.any), st.integers(1, 9), st.sampled_from([-0.01, -50]))
def test_any_mask_gives_finite_corners(blocks, side, t_c):
    mask = np.pad(blocks.repeat(side, axis=0).repeat(side, axis=1), 3)
    corners = camgui.find_corners(camgui.outline_of(mask), t_c)
    assert all(np.isfinite(column).all() for column in corners.table().values())
