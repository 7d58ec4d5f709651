import functools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import camgui
from camgui.lab.scores import dice
from camgui.outline.model import METHODS
from camgui.outline.shapes.geometry import longest_diameter, roundness
from camgui.samples.polygons import polygon_scene
from camgui.samples.speckle import deepest, sample_scan, speckle_phantom

both_methods = pytest.mark.parametrize("method", METHODS)


@functools.cache
def sample():
    scan = sample_scan()
    return camgui.segment(scan.pixels), scan.masks


@both_methods
def test_clicks_anywhere_in_one_pixel_give_one_outline(method):
    jigsaw, masks = sample()
    x, y = deepest(masks[0])
    centred, aside = (camgui.trace(jigsaw, [(x + d, y - d)], method=method) for d in (0, 0.4))
    assert np.array_equal(centred.contour, aside.contour)


@both_methods
@pytest.mark.parametrize("snr", [2, 4, np.inf])
def test_a_clicked_polygon_comes_out(method, snr):
    scene = polygon_scene(3, snr)
    jigsaw = camgui.segment(scene.pixels)
    for region in range(1, 6):
        truth = scene.truth == region
        assert dice(camgui.trace(jigsaw, [deepest(truth)], method=method).mask, truth) >= 0.95


@both_methods
@pytest.mark.parametrize(
    "options",
    [
        {"kind": "dark"},
        {"kind": "bright"},
        {"kind": "walled"},
        {"kind": "lobed"},
        {"kind": "mixed"},
        {"size": 0.03},
        {"size": 0.42},
        {"sector": True, "at_edge": True},
        {"calipers": True},
        {"sector": True, "screen": True},
    ],
    ids=str,
)
def test_one_click_outlines_a_speckled_target(method, options):
    scores = []
    for seed in range(3):
        phantom = speckle_phantom(seed, **options)
        outline = camgui.trace(camgui.segment(phantom.pixels), [phantom.click], method=method)
        scores.append(dice(outline.mask, phantom.mask))
    assert np.mean(scores) > {"guided": 0.9, "roundness": 0.8}[method]


@both_methods
def test_a_disc_scores_four_pi_and_beats_a_square(method):
    y, x = np.mgrid[-100:100, -100:100]
    disc, square = (
        roundness(camgui.trace(camgui.segment(200 - 150.0 * shape), [(90, 95)], (), method).contour)
        for shape in (np.hypot(x, y) < 50, np.maximum(abs(x), abs(y)) < 50)
    )
    assert disc == pytest.approx(4 * np.pi, rel=0.03)
    assert square > 15


@both_methods
def test_shapes_that_touch_or_nest_keep_their_corners(method):
    image = np.full((200, 300), 40, np.uint8)
    image[20:180, 20:150], image[20:180, 150:280], image[70:120, 60:110] = 120, 200, 250
    image[:10, ::10] = 0
    jigsaw = camgui.segment(image)
    for x, y in ((200, 60), (80, 90)):
        assert dice(camgui.trace(jigsaw, [(x, y)], (), method).mask, image == image[y, x]) > 0.98


@both_methods
@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(st.integers(0, 79), st.integers(0, 53)), min_size=1, max_size=6, unique=True
    ),
    st.integers(1, 6),
)
def test_any_clicks_are_obeyed_and_the_last_of_each_list_does_only_what_it_says(
    method, places, includes
):
    points = [(200 + 5 * x, 130 + 5 * y) for x, y in places]
    inside, outside = points[:includes], points[includes:]
    mask = camgui.trace(sample()[0], inside, outside, method).mask
    assert [mask[y, x] for x, y in points] == [i < includes for i in range(len(points))]
    assert (mask <= camgui.trace(sample()[0], inside, outside[:-1], method).mask).all()
    assert (mask >= camgui.trace(sample()[0], inside[:-1] or inside, outside, method).mask).all()


@both_methods
def test_an_exclude_trims_its_own_side_and_leaves_the_rest(method):
    jigsaw, (cyst, *_) = sample()
    x, y = deepest(cyst)
    right = np.flatnonzero(cyst[y]).max()
    before = camgui.trace(jigsaw, [(x, y)], method=method).mask
    after = camgui.trace(jigsaw, [(x, y)], [(right - 15, y)], method).mask
    assert not after[y - 3 : y + 4, right - 12 : right].any()
    assert dice(after[:, :x], before[:, :x]) > 0.93


@both_methods
@pytest.mark.parametrize("shape", [(1, 9), (2, 2), (3, 700), (900, 2), (64, 64)])
def test_noise_of_any_size_still_gives_an_outline(method, shape):
    pixels = np.random.default_rng(0).normal(100, 20, shape)
    assert camgui.trace(pixels, [(0, 0)], method=method).mask[0, 0]


@both_methods
def test_depth_and_colour_do_not_matter(method):
    phantom = speckle_phantom(1)
    grey = phantom.pixels
    jigsaws = [camgui.segment(p) for p in (grey, grey * np.uint16(200) + 999, grey * 1e-9 - 1e-3)]
    jigsaws.append(camgui.segment(np.dstack([grey] * 3), model="colour"))
    first, *others = (camgui.trace(j, [phantom.click], method=method).mask for j in jigsaws)
    assert min(dice(first, other) for other in others) > 0.98


@both_methods
def test_a_small_target_is_found_in_a_large_image(method):
    phantom = speckle_phantom(2, shape=(1500, 2000), size=0.012)
    outline = camgui.trace(camgui.segment(phantom.pixels), [phantom.click], method=method)
    assert dice(outline.mask, phantom.mask) > 0.85


@both_methods
def test_a_large_target_is_found_in_a_large_image(method):
    phantom = speckle_phantom(2)
    pixels = np.array(Image.fromarray(phantom.pixels).resize((2560, 1920)))
    outline = camgui.trace(camgui.segment(pixels), [np.multiply(phantom.click, 5)], method=method)
    assert dice(outline.mask[2::5, 2::5], phantom.mask) > 0.9


@pytest.mark.parametrize("gap", [4, 8, 15, 22])
def test_an_exclude_beside_the_include_keeps_the_near_side(gap):
    jigsaw, (cyst, *_) = sample()
    x, y = deepest(cyst)
    mask = camgui.trace(jigsaw, [(x - gap, y)], [(x + gap, y)]).mask
    assert dice(mask[:, :x], cyst[:, :x]) > 0.8
    assert not mask[:, x + gap :].any()


def test_the_answer_does_not_depend_on_what_was_asked_before():
    jigsaw, masks = sample()
    clicks = [deepest(masks[1]), (600, 400)], [(540, 320)]
    camgui.trace(jigsaw, clicks[0])
    again = camgui.trace(jigsaw, *clicks)
    fresh = camgui.trace(camgui.segment(jigsaw.pixels), *clicks)
    assert np.array_equal(again.contour, fresh.contour)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "at least one click"),
        (([(800, 5)],), "outside the 800x540 image"),
        (([(5, 5)], [(np.nan, 5)]), "outside"),
        (([(5, 5)], [(5, 5)]), "both included and excluded"),
        (([(5, 5)], [], "magic"), "no method 'magic'"),
    ],
)
def test_bad_clicks_get_a_message(arguments, message):
    with pytest.raises(camgui.CamguiError, match=message):
        camgui.trace(sample()[0], *arguments)


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ({"across": [(5, 5)]}, "two"),
        ({"across": [(400, 200), (401, 200)]}, "too short"),
        ({"across": [(900, 5), (990, 5)]}, "outside"),
        ({"landmarks": [(300, 200), (350, 250), (400, 300)]}, "one line"),
    ],
)
def test_a_bad_gesture_gets_a_message(prompt, message):
    with pytest.raises(camgui.CamguiError, match=message):
        camgui.trace(sample()[0], **prompt)


@both_methods
def test_a_drag_outlines_what_it_crosses_and_clicks_then_correct_it(method):
    jigsaw, masks = sample()
    for mask in masks:
        ends = longest_diameter(camgui.outline_of(mask).contour)
        outline = camgui.trace(jigsaw, across=ends, method=method)
        assert dice(outline.mask, mask) > 0.88
    x, y = np.rint(0.9 * ends[0] + 0.1 * ends[1]).astype(int)
    less = camgui.trace(jigsaw, exclude=[(x, y)], across=ends, method=method)
    assert not less.mask[y, x] and (less.mask <= outline.mask).all()
    assert np.array_equal(less.across, ends)


@both_methods
def test_a_ventricle_passes_through_its_landmarks_and_is_straight_between_the_hinges(method):
    jigsaw, (cyst, *_) = sample()
    rows = np.flatnonzero(cyst.any(axis=1))
    left, *_, right = np.flatnonzero(cyst[rows[-25]])
    apex = (np.flatnonzero(cyst[rows[0]]).mean(), rows[0])
    points = [apex, (right, rows[-25] + 0.5), (left, rows[-25] + 0.5)]
    outline = camgui.trace(jigsaw, landmarks=points, method=method)
    assert np.allclose(outline.landmarks.points, points, atol=0.5)
    assert outline.mask[rows[-25], left + 3 : right - 2].all()
    assert not outline.mask[rows[-24] :].any()
    wider = camgui.trace(jigsaw, [(right + 12, rows[-28])], landmarks=points, method=method)
    assert not wider.mask[rows[-24] :].any() and wider.landmarks


def test_plain_pixels_give_the_same_outline_and_the_network_loads_no_compiler():
    jigsaw, masks = sample()
    one, other = (camgui.trace(it, [deepest(masks[0])]) for it in (jigsaw, jigsaw.pixels))
    assert np.array_equal(one.contour, other.contour)
    code = (
        "import sys, numpy, camgui; pixels = numpy.random.default_rng(0).random((60, 60));"
        "camgui.trace(pixels, [(30, 30), (5, 5)], [(33, 33)]); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("step", [(3, 1), (1, 3)])
def test_oblong_pixels_give_the_outline_of_square_ones(step):
    across, down = step
    phantom = speckle_phantom(3, "walled")
    oblong, truth = (it[::down, ::across] for it in (phantom.pixels, phantom.mask))
    ends = longest_diameter(camgui.outline_of(phantom.mask).contour)
    square = camgui.trace(phantom.pixels, across=ends).mask[::down, ::across]
    outline = camgui.trace(oblong, across=ends / step, pixel_aspect=down / across)
    assert dice(outline.mask, square) > 0.97
    x, y = (0.92 * ends[0] + 0.08 * ends[1]) / step
    less = camgui.trace(oblong, [], [(x, y)], across=ends / step, pixel_aspect=down / across)
    assert not less.mask[round(y), round(x)] and dice(less.mask, truth) > 0.85


def test_a_click_in_a_cyst_among_others_gives_the_cyst():
    jigsaw, (cyst, *_) = sample()
    x, y = deepest(cyst)
    for dx, dy in ((0, 0), (-22, 0), (-23, 12), (20, 20), (0, -25)):
        assert dice(camgui.trace(jigsaw, [(x + dx, y + dy)]).mask, cyst) > 0.97


def test_an_exclude_deep_in_a_dragged_cyst_takes_only_a_bite():
    jigsaw, (cyst, *_) = sample()
    x, y = deepest(cyst)
    ends = longest_diameter(camgui.outline_of(cyst).contour)
    mask = camgui.trace(jigsaw, exclude=[(x + 15, y - 10)], across=ends).mask
    assert not mask[y - 10, x + 15] and mask.sum() > 0.6 * cyst.sum()
