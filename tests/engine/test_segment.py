import math

import numpy as np
import pytest
from scipy import ndimage

import camgui
from camgui import segment, segment_steps
from camgui.samples.bars import bar_scene
from camgui.samples.polygons import polygon_scene, unit_noise
from tests.engine import scenes
from tests.engine.scores import bars_found, ink_kept, misclassified


def noise(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


@pytest.mark.parametrize("model", camgui.MODELS)
def test_noise_is_one_piece(model):
    assert [segment(noise(seed, 256, 256, 3), model).count for seed in range(4)] == [1] * 4


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (50, 1), (2, 3), (65, 129)])
def test_a_flat_image_is_one_piece(shape):
    jigsaw = segment(np.full(shape, 7.5))
    assert jigsaw.count == 1
    assert len(jigsaw.borders.delta) == 0


@pytest.mark.parametrize("shape", [(1, 40), (40, 1), (8, 8), (37, 53)])
def test_a_noise_free_step_is_cut_exactly(shape):
    image = np.indices(shape)[np.argmax(shape)] >= max(shape) // 2
    assert np.array_equal(segment(image).labels, image)


@pytest.mark.parametrize(("snr", "most"), [(math.inf, 0.001), (8, 0.003), (2, 0.008), (1, 0.015)])
@pytest.mark.parametrize("model", ["frequentist", "frequentist-mean", "bayesian", "bayesian-mean"])
def test_polygons_are_six_pieces(snr, most, model):
    scene = polygon_scene(1, snr)
    jigsaw = segment(scene.pixels, model)
    assert jigsaw.count == 6
    assert misclassified(jigsaw.labels, scene.truth) < most


@pytest.mark.parametrize("paradigm", ["frequentist", "bayesian"])
def test_only_a_model_of_variance_sees_equal_means(paradigm):
    scene = polygon_scene(2, equal_means=True)
    both, variance, mean = (
        misclassified(segment(scene.pixels, paradigm + differ).labels, scene.truth)
        for differ in ("", "-variance", "-mean")
    )
    assert max(both, variance) < 0.02 < mean


def test_only_the_colour_model_sees_hues_of_equal_brightness():
    truth = polygon_scene(3).truth
    hue = 30 * np.array([1, -0.299 / 0.587, 0])
    image = 120 + (truth > 0)[..., None] * hue + 12 * noise(0, *truth.shape, 3)
    assert segment(image).count == 1
    jigsaw = segment(image, "colour")
    assert jigsaw.count == 6
    assert misclassified(jigsaw.labels, truth) < 0.01


def test_the_colour_model_does_not_count_grey_three_times():
    assert segment(np.dstack([polygon_scene(0, 1).pixels] * 3), "colour").count == 6


@pytest.mark.parametrize("blur", [0.7, 1.5])
def test_a_blurred_edge_has_one_border_half_way_up(blur):
    """A polygon's flat core can differ from the whole of it, whose variance holds its blurred rim.

    That is an island, which adds no second border to the edge. The first scene has one.
    """
    islands = 0
    for seed, grain in [(4, 0), *((seed, seed) for seed in range(12))]:
        scene = polygon_scene(seed, math.inf)
        image = ndimage.gaussian_filter(scene.pixels.astype(float), blur) + noise(grain, 256, 256)
        jigsaw = segment(image)
        borders = jigsaw.borders
        assert (borders.first == 0).sum() == 5 and len(borders.first) == jigsaw.count - 1
        host = np.arange(jigsaw.count)
        host[borders.second] = np.where(borders.first > 0, borders.first, borders.second)
        assert misclassified(host[jigsaw.labels], scene.truth) < 0.004
        islands += jigsaw.count - 6
    assert islands <= 1


def test_a_bar_with_its_gap_is_not_taken_for_a_blurred_edge():
    pixels, truth = bar_scene(102, 8)
    assert bars_found(segment(pixels).labels, truth) == 16


@pytest.mark.parametrize("snr", [math.inf, 8, 4])
@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_every_bar_survives(snr, turn):
    pixels, truth = map(turn, bar_scene(0, snr))
    assert bars_found(segment(pixels).labels, truth) == truth.max()


@pytest.mark.parametrize(("height", "width"), [(7, 9), (11, 13), (20, 24)])
def test_a_chessboard_is_cut_into_its_squares(height, width):
    rows, columns = np.indices((20 * height, 20 * width)) // [[[height]], [[width]]]
    image = 10 * ((rows + columns) % 2) + noise(0, *rows.shape)
    assert misclassified(segment(image).labels, 20 * rows + columns) < 0.02


@pytest.mark.parametrize("shift", range(4))
def test_printed_letters_keep_their_ink_wherever_the_cells_fall(shift):
    pixels, ink = (image[shift:, shift:] for image in scenes.text(0))
    assert ink_kept(segment(pixels).labels, ink) > 0.97


@pytest.mark.parametrize("blur", [1, 2])
def test_grain_is_one_piece_and_polygons_in_it_are_whole(blur):
    assert segment(scenes.as_bytes(128 + 8 * unit_noise(0, blur))).count == 1
    scene = polygon_scene(0, 4, grain=blur)
    jigsaw = segment(scene.pixels)
    assert jigsaw.count == 6
    assert misclassified(jigsaw.labels, scene.truth) < 0.01


@pytest.mark.parametrize("deviation", [0, 2, 8])
def test_only_the_shaded_model_keeps_a_ramp_whole(deviation):
    pixels, disc = scenes.disc_on_ramp(1, deviation)
    jigsaw = segment(pixels, "shaded")
    assert jigsaw.count == 2 < segment(pixels).count
    assert misclassified(jigsaw.labels, disc) < 0.003


@pytest.mark.parametrize("quality", [50, 75, 90])
def test_the_colour_noise_of_a_jpeg_is_not_structure(quality):
    flat = [120, 140, 100] + 8 * noise(0, 256, 256, 3)
    assert segment(scenes.through_jpeg(flat, quality), "colour").count == 1
    hues = (polygon_scene(3).truth > 0)[..., None] * np.array([20, -10, 0])
    assert segment(scenes.through_jpeg(flat + hues, quality), "colour").count == 6


def test_a_noisy_band_does_not_hide_a_clean_one():
    clean = polygon_scene(0, 8).pixels / 4
    bands = np.dstack([clean, 60 * noise(0, 256, 256), 60 * noise(1, 256, 256)])
    assert segment(bands, "colour").count == 6


def test_the_steps_end_in_the_same_jigsaw():
    pixels = polygon_scene(0, 2).pixels[:250, :201]
    *steps, last = segment_steps(pixels)
    assert {step.operation for step in steps} == {"smash", "creep", "merge"}
    assert [step.cell for step in steps] == sorted((step.cell for step in steps), reverse=True)
    assert all(step.jigsaw is None and step.labels.shape == pixels.shape for step in steps)
    assert np.array_equal(last.jigsaw.labels, segment(pixels).labels)
