import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.ndimage import gaussian_filter

import camgui
from camgui.corners.borders import strong_borders
from camgui.lab.corner_scores import paired, score_corners, score_listed, total
from camgui.lab.repeatability import disturbed, repeatability
from camgui.samples.catalogue import photograph_sample, speckle_sample
from camgui.samples.polygons import cloud_scene, coverage, curved_scene, polygon_scene, unit_noise

pytestmark = pytest.mark.kernels

TRIANGLE = np.array([(20.3, 20.6), (100.3, 20.6), (20.3, 80.6)])


def noisy(levels, deviation=2.0):
    return levels + np.random.default_rng(0).normal(0, deviation, levels.shape)


def nearest(corners, point, within=0.3):
    distances = np.hypot(*(corners.xy - point).T)
    assert distances.min() < within
    return distances.argmin()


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
    score = total(score_corners(camgui.find_corners(s.pixels, **options).xy, s) for s in scenes)
    assert score.quality >= quality
    assert score.rms <= rms


@pytest.mark.parametrize("sign", [1, -1])
def test_descriptors(sign):
    corners = camgui.find_corners(noisy(100 + sign * 60 * coverage(TRIANGLE, (100, 120))))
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
    corners = camgui.find_corners(scene.pixels)
    assert score_corners(corners.xy, scene).quality == 1
    assert (len(corners.arcs), len(corners.lines)) == (1, shape == "half disc")
    assert abs(corners.arcs[0, 6]) == pytest.approx(180 if shape == "half disc" else 360, abs=25)
    gaps = np.linalg.norm(corners.arc_points()[0][:, None] - scene.outlines[0], axis=2)
    assert gaps.min(axis=1).max() < 1.5


@pytest.mark.parametrize("seed", range(4))
def test_a_curve_that_is_no_ellipse_is_one_smooth_spline(seed):
    scene = cloud_scene(seed)
    corners = camgui.find_corners(scene.pixels)
    assert (len(corners), len(corners.lines), len(corners.arcs)) == (0, 0, 0)
    (spline,) = corners.splines
    leaving, arriving = ((spline[:, k + 1] - spline[:, k]) @ (1, 1j) for k in (0, 2))
    assert spline[:, 0] == pytest.approx(np.roll(spline[:, 3], 1, axis=0))
    assert np.angle(leaving / np.roll(arriving, 1)) == pytest.approx(0, abs=1e-6)
    (path,) = corners.polylines()["splines"]
    assert np.linalg.norm(path[:, None] - scene.outlines[0], axis=2).min(axis=1).max() < 1.5


def test_a_coins_relief_seldom_puts_a_corner_on_its_rim():
    radii = np.hypot(*(np.indices((256, 256)) % 64 - 31.3))
    pixels = noisy(50 + np.clip(22 - radii, 0, 1) * (110 + 22 * unit_noise(0, 1)))
    rows, columns = camgui.find_corners(pixels).xy.round().astype(int).T[::-1]
    assert np.count_nonzero(radii[rows, columns] > 19) < 16  # the number of coins


def test_a_large_half_disc_is_still_one_arc():
    rows, columns = np.indices((260, 460))
    disc = np.clip(210.5 - np.hypot(rows - 20, columns - 230), 0, 1) * (rows >= 20)
    corners = camgui.find_corners(noisy(80 * disc))
    assert (len(corners), len(corners.lines), len(corners.arcs)) == (2, 1, 1)
    assert corners.arcs[0, :4] == pytest.approx([230, 20, 210, 210], abs=0.5)


def test_the_cuts_show_t_c_at_work_where_the_corners_stay():
    scene = polygon_scene(0, 4)
    jigsaw = camgui.segment(scene.pixels)
    lenient, usual = (camgui.find_corners(jigsaw, t_c) for t_c in (-5, -50))
    assert len(lenient.cuts) > 1.5 * len(usual.cuts) >= 1.5 * len(scene.corners)
    assert len(usual.runs) == len(usual.cuts)
    assert score_corners(usual.cuts, scene).quality > 0.8
    assert score_corners(lenient.xy, scene).hits == len(scene.corners)


def test_corners_come_from_the_jigsaws_borders():
    pixels = polygon_scene(0, math.inf).pixels
    assert not len(camgui.find_corners(camgui.Jigsaw(pixels, np.zeros(pixels.shape, int))))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_detail_too_small_for_lines_gets_fitted_junctions(sign):
    square = np.array([(20, 20), (28, 20), (28, 28), (20, 28)]) + 0.3
    corners = camgui.find_corners(noisy(120 + sign * 90 * coverage(square, (50, 50))))
    order = [nearest(corners, vertex, within=0.8) for vertex in square]
    assert len(corners) == 4
    assert corners.direction[order] == pytest.approx([45, 135, 225, 315], abs=8)
    assert corners.angle == pytest.approx([90] * 4, abs=12)
    assert corners.contrast == pytest.approx([sign * 90] * 4, abs=15)
    assert corners.arm_lengths == pytest.approx(np.full((4, 2), 8), abs=2)


def test_no_corner_lies_past_a_blunted_tip():
    wing = np.array([(20, 20), (90, 30), (90, 34), (20, 44)]) + 0.3
    corners = camgui.find_corners(noisy(180 - 120 * coverage(wing, (70, 140))))
    assert 88 < corners.xy[:, 0].max() < 93


def test_grain_makes_no_corners_and_hides_none():
    assert sum(len(camgui.find_corners(unit_noise(seed, 2))) for seed in range(3)) <= 3
    scenes = [polygon_scene(seed, 4, grain=1) for seed in range(6)]
    assert total(score_corners(camgui.find_corners(s.pixels).xy, s) for s in scenes).quality > 0.9


@pytest.mark.parametrize(("glint", "noise"), [(255, 1), (60000, 1), (255, 0)])
def test_a_glint_erases_no_corners(glint, noise):
    pixels = noisy(20 + 8 * coverage(TRIANGLE, (100, 120)), noise).round().astype(np.uint16)
    pixels[75:85, 95:105] = glint
    corners = camgui.find_corners(pixels)
    for vertex in TRIANGLE:
        nearest(corners, vertex, within=0.5)


@pytest.mark.parametrize("model", ["frequentist", "colour"])
def test_edges_of_colour_alone_make_corners(model):
    inside = coverage(TRIANGLE, (101, 121))[..., None]
    pixels = noisy(inside * (200, 80, 80) + (1 - inside) * (80, 141, 80)).round().astype(np.uint8)
    corners = camgui.find_corners(camgui.segment(pixels, model))
    assert (len(corners), len(corners.lines)) == (3, 3)
    for vertex in TRIANGLE:
        nearest(corners, vertex)


def test_three_borders_make_one_corner_and_the_frame_makes_none():
    levels = np.zeros((80, 90))
    levels[30:, :40], levels[30:, 40:] = 100, 180
    corners = camgui.find_corners(noisy(levels))
    assert corners.xy == pytest.approx(np.array([(39.5, 29.5)]), abs=0.2)
    assert corners.junction.all()


def test_a_junction_in_heavy_noise_is_found_from_its_long_arms():
    levels = np.zeros((160, 160))
    levels[80:, :80], levels[80:, 80:] = 60, 90
    corners = camgui.find_corners(noisy(levels, 15))
    assert corners.xy == pytest.approx(np.array([(79.5, 79.5)]), abs=0.6)


def test_close_rings_are_arcs():
    radii = np.hypot(*(np.indices((100, 100)) - 49.3))
    corners = camgui.find_corners(noisy(90.0 * (radii // 5 % 2) * (radii < 45)))
    assert not len(corners)
    assert sorted(corners.arcs[:, 2])[-6:] == pytest.approx(np.arange(15, 45, 5), abs=0.3)


def test_jpegs_blocks_and_ringing_make_no_corners_in_the_sky():
    sky = (150 + np.indices((200, 200))[0] / 7) * (1 - 0.8 * coverage(TRIANGLE, (200, 200)))
    saved = cv2.imencode(".jpg", sky.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 30])[1]
    assert len(camgui.find_corners(cv2.imdecode(saved, cv2.IMREAD_GRAYSCALE))) == 3


@pytest.mark.small
def test_a_mask_has_corners():
    mask = coverage(TRIANGLE, (100, 120)) > 0.5
    assert camgui.find_corners(mask).contrast == pytest.approx([1] * 3, abs=0.1)


def test_a_chequerboard_has_one_corner_at_each_crossing():
    board = 200.0 * np.kron(np.indices((5, 5)).sum(axis=0) % 2, np.ones((16, 16)))
    corners = camgui.find_corners(noisy(gaussian_filter(board, 1)))
    assert len(corners) == 16
    assert corners.junction.all()
    assert (corners.xy + 8.5) % 16 == pytest.approx(np.full((16, 2), 8), abs=0.3)


@pytest.mark.parametrize("blur", [0, 1, 2, 3])
def test_blur_and_shading_add_no_corners(blur):
    rows, columns = np.indices((100, 120))
    light = 1 - ((rows - 40) ** 2 + (columns - 50) ** 2) / 20000
    pixels = noisy(gaussian_filter(light * (220 - 170 * coverage(TRIANGLE, (100, 120))), blur), 1)
    corners = camgui.find_corners(pixels)
    assert len(corners) == 3
    for vertex in TRIANGLE:
        nearest(corners, vertex, within=0.3 + blur / 2)


def test_the_scale_of_the_grey_levels_does_not_matter():
    pixels = polygon_scene(2, 8).pixels
    plain = camgui.find_corners(pixels)
    for scaled in (pixels.astype(np.uint16) * 257, pixels * 1e-6, pixels + 1e9):
        corners = camgui.find_corners(scaled)
        assert len(corners) == len(plain)
        assert all(nearest(corners, point, 0.1) >= 0 for point in plain.xy)


@given(
    arrays(np.uint8, st.tuples(st.integers(1, 12), st.integers(1, 12), st.sampled_from([1, 3]))),
    st.integers(1, 9),
    st.sampled_from([-0.001, -5, -50]),
)
def test_any_image_gives_finite_corners_inside_it(blocks, side, t_c):
    pixels = blocks.repeat(side, axis=0).repeat(side, axis=1)
    corners = camgui.find_corners(pixels, t_c=t_c)
    assert all(np.isfinite(column).all() for column in corners.table().values())
    assert all(np.isfinite(p).all() for kind in corners.polylines().values() for p in kind)
    assert ((corners.xy > 0) & (corners.xy < pixels.shape[1::-1])).all()


@pytest.mark.parametrize("options", [{"t_c": 0}, {"t_c": 50}, {"t_c": math.nan}, {"test": "x"}])
def test_bad_options_are_refused(options):
    with pytest.raises(camgui.CamguiError):
        camgui.find_corners(np.zeros((4, 4)), **options)


@pytest.mark.parametrize("name", ["zhang1", "zhang2"])
def test_calibration_photographs(data, name):
    listed = np.loadtxt(data / f"corners/{name}.csv", delimiter=",", skiprows=1)
    pixels = camgui.read_scan(data / f"corners/{name}.gif").frame(0)
    score = score_listed(camgui.find_corners(pixels).xy, listed)
    assert score.hits >= 0.98 * score.true
    assert score.detected - score.hits <= 0.05 * score.true
    assert score.rms < 0.5


def test_a_photographs_corners_survive_a_turn_and_inversion_and_keep_out_of_its_sky(data):
    pixels = camgui.read_scan(data / "corners/home.jpg").frame(0)
    xy = camgui.find_corners(pixels).xy
    assert len(xy) > 130
    assert not ((xy[:, 0] < 90) & (xy[:, 1] < 200)).any()
    for view, share in ((disturbed(pixels, turn=30), 0.8), (disturbed(255 - pixels), 0.9)):
        assert repeatability(xy, camgui.find_corners(view.pixels).xy, view).share > share


def test_fitting_in_two_halves_changes_nothing(monkeypatch):
    found = []
    for worth in (0, 10**9):
        monkeypatch.setattr("camgui.corners.segments.fit._WORTH_A_THREAD", worth)
        found.append(camgui.find_corners(photograph_sample().frame(0)))
    assert np.array_equal(found[0].xy, found[1].xy)
    assert np.array_equal(found[0].lines, found[1].lines)


def test_earlier_values_of_t_c_leave_no_trace():
    pixels = photograph_sample().frame(0)[60:316, 150:406]
    used = camgui.segment(pixels)
    for t_c in (-50, -47, -5, -300, -60):
        again, fresh = camgui.find_corners(used, t_c), camgui.find_corners(pixels, t_c)
        assert np.array_equal(again.xy, fresh.xy)
        assert np.array_equal(again.lines, fresh.lines)


def test_vertices_alone_find_polygons_in_noise():
    found = [(camgui.find_corners(s.pixels), s) for s in (polygon_scene(k, 2) for k in range(8))]
    assert total(score_corners(it.xy[it.vertex], scene) for it, scene in found).quality >= 0.97
    assert found[0][0].table()["vertex"].tolist() == found[0][0].vertex.tolist()


@pytest.mark.parametrize("name", [None, "blox.gif", "home.jpg"])
def test_vertices_need_the_right_jigsaw(request, name):
    path = name and request.getfixturevalue("data") / "corners" / name
    jigsaw = camgui.segment((camgui.read_scan(path) if path else photograph_sample()).picture(0))
    right = camgui.find_corners(jigsaw)
    wrong = camgui.find_corners(camgui.Jigsaw(jigsaw.pixels, jigsaw.labels[::-1]))
    kept = paired(right.xy[right.vertex], wrong.xy[wrong.vertex], 2)[0]
    assert 0 < right.vertex.sum() < len(right)
    assert len(kept) <= 0.3 * right.vertex.sum()


def test_the_worn_corners_of_wooden_blocks_are_vertices(data):
    corners = camgui.find_corners(camgui.read_scan(data / "corners/blox.gif").frame(0))
    for point in [(102, 111), (11, 177), (117, 200), (116, 228), (237, 222), (85, 184)]:
        assert corners.vertex[nearest(corners, point, within=2)]


def test_faint_speckle_beside_a_blank_margin_has_no_corners():
    pixels = np.hstack([noisy(np.full((256, 200), 5.0), 0.5), 90 + 9 * unit_noise(0, 1.5)])
    pixels[10:16, 10:40] = 255  # as a scanner prints
    assert np.count_nonzero(camgui.find_corners(pixels.astype(np.uint8)).xy[:, 0] > 225) == 0


def test_speckle_is_told_from_a_photograph():
    pictures = speckle_sample().picture(0), photograph_sample().picture(0), np.zeros((1, 1))
    assert [strong_borders(camgui.segment(it)).speckled for it in pictures] == [True, False, False]
