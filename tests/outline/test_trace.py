import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

import camgui
from camgui.lab.scores import dice
from camgui.outline.model import METHODS
from camgui.outline.shapes.geometry import roundness
from camgui.outline.trace import joining_order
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
@given(
    st.lists(
        st.tuples(st.integers(0, 79), st.integers(0, 53)), min_size=1, max_size=6, unique=True
    ),
    st.integers(1, 6),
)
def test_any_clicks_are_obeyed_by_one_closed_curve(method, places, includes):
    points = [(10 * x, 10 * y) for x, y in places]
    mask = camgui.trace(sample()[0], points[:includes], points[includes:], method).mask
    assert [mask[y, x] for x, y in points] == [i < includes for i in range(len(points))]
    assert ndimage.label(mask)[1] == 1
    assert np.array_equal(ndimage.binary_fill_holes(mask, np.ones((3, 3))), mask)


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
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (3, 700), (900, 2), (64, 64)])
@pytest.mark.parametrize("deviation", [0, 20])
def test_a_featureless_image_of_any_size_still_gives_an_outline(method, shape, deviation):
    jigsaw = camgui.segment(np.random.default_rng(0).normal(100, deviation, shape))
    mask = camgui.trace(jigsaw, [(0, 0)], method=method).mask
    assert mask[0, 0]
    assert mask.size == 1 or not mask.all()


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


def test_the_replay_starts_at_the_click_and_covers_the_outline():
    phantom = speckle_phantom(0, "mixed", size=0.25)
    jigsaw = camgui.segment(phantom.pixels)
    outline = camgui.trace(jigsaw, [phantom.click])
    order = joining_order(jigsaw, outline)
    assert order[0] == jigsaw.labels[phantom.click[::-1]]
    assert len(set(order)) == len(order) > 1
    assert dice(np.isin(jigsaw.labels, order), outline.mask) > 0.9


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
