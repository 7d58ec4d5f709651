"""Whatever a caller passes gives the right jigsaw or a CamguiError."""

import dataclasses
import doctest
import importlib
import math
import pickle

import numpy as np
import pytest
from skimage import data
from skimage.segmentation import slic

from camgui import CamguiError, Jigsaw, segment, segment_steps
from camgui.engine.jigsaw import as_jigsaw, model_for
from camgui.engine.pixels import brightness_of
from camgui.samples.polygons import polygon_scene

GREY = polygon_scene(0).pixels
OPAQUE = np.full_like(GREY, 255)


def test_reusing_the_callers_buffer_changes_nothing():
    buffer = GREY.copy()
    view = buffer.view()
    view.flags.writeable = False
    jigsaws = [segment(buffer), segment(view), Jigsaw(buffer, np.zeros_like(GREY))]
    steps = segment_steps(buffer)
    buffer[:] = 0
    for jigsaw in [*jigsaws, list(steps)[-1].jigsaw]:
        assert np.array_equal(jigsaw.brightness, GREY)
        assert not (jigsaw.pixels.flags.writeable or jigsaw.labels.flags.writeable)


@pytest.mark.parametrize(
    "pixels",
    [
        GREY[..., None],
        np.dstack([GREY, OPAQUE]),
        np.ma.masked_array(GREY, False),
        GREY.astype(">u2"),
        GREY.tolist(),
    ],
)
@pytest.mark.parametrize("model", ["frequentist", "Color"])
def test_grey_in_any_wrapping_is_grey(pixels, model):
    jigsaw = segment(pixels, model)
    assert np.array_equal(jigsaw.brightness, GREY)
    assert np.array_equal(jigsaw.labels, segment(GREY, jigsaw.model).labels)


def test_brightness_is_luma_without_alpha():
    assert brightness_of([[[100, 0, 0, 255], [0, 100, 0, 255]]])[0] == pytest.approx([30, 59])


def test_the_colour_model_takes_several_bands():
    assert segment(np.dstack([OPAQUE] * 5 + [GREY]), "colour").count == 6


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        ([[1, math.nan]], "NaN"),
        ([[1, math.inf]], "infinity"),
        ([[1, 2], [3]], "differ in length"),
        ("scan.png", "array of real numbers"),
        (np.zeros((0, 4)), "non-empty"),
        (np.zeros(4), r"shape \(4,\)"),
        (np.zeros((2, 2), complex), "complex"),
        (np.zeros((40, 48, 56)), "volume"),
        (np.zeros((3, 256, 256)), "moveaxis"),
        (np.zeros((3, 8, 8)), "moveaxis"),
        (np.ma.masked_less(GREY, 112), "masked"),
    ],
)
@pytest.mark.parametrize("model", ["frequentist", "colour"])
def test_what_is_not_an_image_is_refused(pixels, cause, model):
    for call in (segment, segment_steps):
        with pytest.raises(CamguiError, match=cause):
            call(pixels, model)


@pytest.mark.parametrize("bands", [1, 3])
def test_transparency_is_refused(bands):
    with pytest.raises(CamguiError, match="alpha"):
        segment(np.dstack([OPAQUE] * bands + [GREY]))


def test_an_unknown_model_is_refused_with_the_choices():
    with pytest.raises(CamguiError, match="bayesian-mean"):
        segment([[1]], "magic")


@pytest.mark.parametrize(
    ("labels", "count", "cause"),
    [
        ([[0, 1], [1, 0]], 2, "make 4 pieces"),
        ([[0, 0], [0, math.nan]], None, "NaN"),
        ([[0, 0], [1, 1]], 1, "count"),
        ([[0, 0, 0]], 1, "shape"),
        ([[0, 0], [0.5, 1]], 2, "whole numbers"),
        (np.ma.masked_equal([[0, 0], [1, 1]], 1), 2, "masked"),
    ],
)
def test_bad_labels_are_refused(labels, count, cause):
    with pytest.raises(CamguiError, match=cause):
        Jigsaw(np.zeros((2, 2)), labels, count)


@pytest.mark.parametrize(
    ("labels", "pieces"),
    [
        ([[1, 1], [0, 2]], [[1, 1], [0, 2]]),
        ([[1, 1], [2, 2]], [[0, 0], [1, 1]]),
        ([[2**40, -1], [7, 7]], [[2, 0], [1, 1]]),
        ([[5.0, 5.0], [3.0, 3.0]], [[1, 1], [0, 0]]),
        ([[True, False], [False, True]], [[2, 0], [1, 3]]),
    ],
)
def test_any_whole_numbers_become_connected_pieces_in_their_order(labels, pieces):
    assert Jigsaw(np.zeros((2, 2)), labels).labels.tolist() == pieces


def test_slic_labels_make_a_jigsaw():
    labels = slic(GREY, 50, 0.3, channel_axis=None)
    assert np.array_equal(Jigsaw(GREY, np.asfortranarray(labels)).labels + 1, labels)


@pytest.mark.parametrize("t_c", [0, 5, math.nan, -math.inf, "-5", None])
def test_a_bad_threshold_is_refused(t_c):
    for call in (segment, segment_steps):
        with pytest.raises(CamguiError, match="negative number"):
            call(GREY, t_c=t_c)


def test_a_sloppy_threshold_coarsens_the_jigsaw():
    counts = [segment(data.coins(), t_c=t_c).count for t_c in (-5, -50, -500)]
    assert counts[0] > 1.5 * counts[1] > 3 * counts[2]
    *_, last = segment_steps(data.coins(), t_c=-50)
    assert (last.jigsaw.count, last.jigsaw.t_c) == (counts[1], -50)
    assert last.jigsaw.borders.delta.max() < -50


def test_only_a_colour_photograph_is_given_the_colour_model():
    grey = np.dstack([data.camera()] * 3)
    doppler = grey.copy()
    doppler[150:350, 150:400] = data.astronaut()[150:350, 150:400]
    tinted = (grey * [1, 0.8, 0.5]).astype(np.uint8)
    scans = [data.camera(), grey, doppler, tinted, np.ones((1, 1, 3)), np.ones((4, 4, 3))]
    assert {model_for(scan) for scan in scans} == {"frequentist"}
    assert model_for(data.astronaut()) == model_for(data.coffee() / 255) == "colour"


def test_valid_labels_of_ones_own_get_their_own_tables():
    jigsaw = segment(GREY)
    lengths = jigsaw.borders.length
    flipped = dataclasses.replace(jigsaw, labels=jigsaw.labels[::-1])
    assert np.array_equal(flipped.borders.length, lengths)
    assert flipped.pieces.y == pytest.approx(255 - jigsaw.pieces.y)
    assert Jigsaw(GREY, np.zeros(GREY.shape, int), 1).pieces.mean == pytest.approx([GREY.mean()])


def test_pixels_or_a_jigsaw_give_a_jigsaw_that_pickles():
    jigsaw = as_jigsaw(GREY)
    assert as_jigsaw(jigsaw) is jigsaw
    assert pickle.loads(pickle.dumps(jigsaw)).pieces.size.sum() == GREY.size


@pytest.mark.parametrize("module", ["segment", "jigsaw", "regions.hierarchy", "regions.shapes"])
def test_the_docstring_examples_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"camgui.engine.{module}"))
    assert attempted > failed == 0
