"""Whatever a caller passes gives the right jigsaw or a CamguiError."""

import dataclasses
import doctest
import importlib
import math
import pickle

import numpy as np
import pytest

from camgui import CamguiError, Jigsaw, segment, segment_steps
from camgui.engine.jigsaw import as_jigsaw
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
        ([[0, 1], [1, 0]], 2, "separate parts"),
        ([[0, 0], [2, 2]], 3, "no pixel has 1"),
        ([[1, 1], [2, 2]], 2, "1 to 2"),
        ([[-1, 0], [0, 0]], 1, "-1 to 0"),
        ([[0, 0], [0, 2**32]], None, "no gaps"),
        ([[0, 0], [1, 1]], 1, "count"),
        ([[0, 0, 0]], 1, "shape"),
        ([[0, 0], [0.5, 1]], 2, "integers"),
        (np.ma.masked_equal([[0, 0], [1, 1]], 1), 2, "masked"),
    ],
)
def test_bad_labels_are_refused(labels, count, cause):
    with pytest.raises(CamguiError, match=cause):
        Jigsaw(np.zeros((2, 2)), labels, count)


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


@pytest.mark.parametrize("module", ["segment", "jigsaw", "regions.hierarchy"])
def test_the_docstring_examples_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"camgui.engine.{module}"))
    assert attempted > failed == 0
