import doctest
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.ndimage import gaussian_filter

import camgui
from camgui.corners import find
from camgui.lab.corner_scores import score_corners, score_listed, total
from camgui.samples.polygons import coverage, curved_scene, polygon_scene

TRIANGLE = np.array([(20.3, 20.6), (100.3, 20.6), (20.3, 80.6)])


def corners_of(pixels, **options):
    return camgui.find_corners(camgui.segment(pixels), **options)


def noisy(levels, deviation=2.0):
    return levels + np.random.default_rng(0).normal(0, deviation, levels.shape)


def nearest(corners, point, within=0.3):
    distances = np.hypot(*(corners.xy - point).T)
    assert distances.min() < within
    return distances.argmin()


def test_the_docstring_example():
    assert doctest.testmod(find) == (0, 4)


@pytest.mark.parametrize(
    ("snr", "options", "quality", "rms"),
    [
        (math.inf, {}, 1, 0.05),
        (8, {}, 0.99, 0.1),
        (2, {}, 0.97, 0.35),
        (2, {"t_c": -30}, 0.95, 0.4),
        (2, {"t_c": -100}, 0.95, 0.4),
        (2, {"test": "bayesian"}, 0.97, 0.35),
        (1, {}, 0.9, 0.9),
    ],
)
def test_polygons(snr, options, quality, rms):
    scenes = [polygon_scene(seed, snr) for seed in range(8)]
    score = total(score_corners(corners_of(s.pixels, **options).xy, s) for s in scenes)
    assert score.quality >= quality
    assert score.rms <= rms


@pytest.mark.parametrize("sign", [1, -1])
def test_descriptors(sign):
    corners = corners_of(noisy(100 + sign * 60 * coverage(TRIANGLE, (100, 120))))
    assert (len(corners), len(corners.lines), len(corners.arcs)) == (3, 3, 0)
    square, sharp = nearest(corners, TRIANGLE[0]), nearest(corners, TRIANGLE[1])
    assert corners.angle[[square, sharp]] == pytest.approx([90, 36.87], abs=0.3)
    assert corners.direction[[square, sharp]] == pytest.approx([45, 161.57], abs=0.3)
    assert corners.arm_lengths[[square, sharp]].ravel() == pytest.approx([80, 60, 100, 80], abs=0.5)
    assert corners.contrast == pytest.approx([sign * 60] * 3, abs=3)
    assert list(corners.strength) == sorted(corners.strength, reverse=True)
    assert not corners.junction.any()


def test_a_corner_lasts_until_t_c_passes_its_strength():
    jigsaw = camgui.segment(polygon_scene(0, 8).pixels)
    counts = []
    for t_c in (-50, -200, -400, -1e6):
        corners = camgui.find_corners(jigsaw, t_c)
        assert (corners.strength > -t_c).all()
        counts.append(len(corners))
    assert counts[0] >= counts[1] > counts[2] > counts[3] == 0


@pytest.mark.parametrize("snr", [8, 2])
@pytest.mark.parametrize("radius", [15, 40, 100])
@pytest.mark.parametrize("shape", ["disc", "ellipse", "half disc"])
def test_curves_are_arcs(shape, radius, snr):
    scene = curved_scene(radius, snr, shape, radius)
    corners = corners_of(scene.pixels)
    assert score_corners(corners.xy, scene).quality == 1
    assert (len(corners.arcs), len(corners.lines)) == (1, shape == "half disc")
    assert abs(corners.arcs[0, 6]) == pytest.approx(180 if shape == "half disc" else 360, abs=25)
    gaps = np.linalg.norm(corners.arc_points()[0][:, None] - scene.outlines[0], axis=2)
    assert gaps.min(axis=1).max() < 1.5


def test_three_borders_make_one_corner_and_the_frame_makes_none():
    levels = np.zeros((80, 90))
    levels[30:, :40], levels[30:, 40:] = 100, 180
    corners = corners_of(noisy(levels))
    assert corners.xy == pytest.approx(np.array([(39.5, 29.5)]), abs=0.2)
    assert corners.junction.all()


def test_a_chequerboard_has_one_corner_at_each_crossing():
    board = 200.0 * np.kron(np.indices((5, 5)).sum(axis=0) % 2, np.ones((16, 16)))
    corners = corners_of(noisy(gaussian_filter(board, 1)))
    assert len(corners) == 16
    assert corners.junction.all()
    assert (corners.xy + 8.5) % 16 == pytest.approx(np.full((16, 2), 8), abs=0.3)


@pytest.mark.parametrize("blur", [0, 1, 2, 3])
def test_blur_and_shading_add_no_corners(blur):
    rows, columns = np.indices((100, 120))
    light = 1 - ((rows - 40) ** 2 + (columns - 50) ** 2) / 20000
    pixels = noisy(gaussian_filter(light * (220 - 170 * coverage(TRIANGLE, (100, 120))), blur), 1)
    corners = corners_of(pixels)
    assert len(corners) == 3
    for vertex in TRIANGLE:
        nearest(corners, vertex, within=0.3 + blur / 2)


def test_the_scale_of_the_grey_levels_does_not_matter():
    pixels = polygon_scene(2, 8).pixels
    plain = corners_of(pixels)
    for scaled in (pixels.astype(np.uint16) * 257, pixels * 1e-6, pixels + 1e9):
        corners = corners_of(scaled)
        assert len(corners) == len(plain)
        assert all(nearest(corners, point, 0.1) >= 0 for point in plain.xy)


@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=12)),
    st.integers(1, 9),
    st.sampled_from([-0.001, -5, -50]),
)
def test_any_image_gives_finite_corners_inside_it(blocks, side, t_c):
    pixels = blocks.repeat(side, axis=0).repeat(side, axis=1)
    corners = corners_of(pixels, t_c=t_c)
    assert all(np.isfinite(column).all() for column in corners.table().values())
    assert np.isfinite(corners.lines).all()
    assert np.isfinite(corners.arc_points()).all()
    assert ((corners.xy > 0) & (corners.xy < pixels.shape[::-1])).all()


@pytest.mark.parametrize("options", [{"t_c": 0}, {"t_c": 50}, {"t_c": math.nan}, {"test": "x"}])
def test_bad_options_are_refused(options):
    with pytest.raises(camgui.CamguiError):
        corners_of(np.zeros((4, 4)), **options)


@pytest.mark.parametrize("name", ["zhang1", "zhang2"])
def test_calibration_photographs(data, name):
    listed = np.loadtxt(data / f"corners/{name}.csv", delimiter=",", skiprows=1)
    pixels = camgui.read_scan(data / f"corners/{name}.gif").frame(0)
    score = score_listed(corners_of(pixels).xy, listed)
    assert score.hits >= 0.98 * score.true
    assert score.detected - score.hits <= 0.05 * score.true
    assert score.rms < 0.5
