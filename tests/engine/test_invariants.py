"""What holds for every jigsaw, checked against slow and obvious recounts."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.measure import label

from camgui import MODELS, segment
from camgui.engine.jigsaw import T_C
from camgui.engine.operations import creep
from camgui.engine.operations.creep import FINEST
from camgui.engine.operations.merge import EDGE_CHARGE
from camgui.engine.threads import together
from tests.engine.scores import misclassified


@st.composite
def images(draw):
    """Overlapping boxes, perhaps blurred, in noise that may be absent or correlated."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(1, 90)), draw(st.integers(1, 90))
    image = np.full(shape, 100.0)
    for _ in range(draw(st.integers(0, 12))):
        (top, bottom), (left, right) = (np.sort(rng.integers(0, size + 1, 2)) for size in shape)
        image[top:bottom, left:right] = rng.uniform(0, 255)
    image += draw(st.sampled_from([0, 2, 20])) * rng.standard_normal(shape)
    image = ndimage.gaussian_filter(image, draw(st.sampled_from([0, 0, 1.2])))
    return np.clip(image, 0, 255).astype(np.uint8)


pytestmark = pytest.mark.kernels
models = st.sampled_from(list(MODELS))


def segmented(image, model):
    return segment(np.dstack([image, image[::-1], image]) if model == "colour" else image, model)


@given(images(), models)
def test_pieces_are_connected_and_numbered_from_zero(image, model):
    jigsaw = segmented(image, model)
    assert jigsaw.labels.shape == image.shape
    assert np.array_equal(np.unique(jigsaw.labels), np.arange(jigsaw.count))
    assert label(jigsaw.labels, background=-1, connectivity=1).max() == jigsaw.count


@given(images())
def test_piece_statistics_equal_a_recount(image):
    jigsaw = segment(image)
    pieces = jigsaw.pieces
    for piece in range(jigsaw.count):
        y, x = np.nonzero(jigsaw.labels == piece)
        found = [column[piece] for column in vars(pieces).values()]
        wanted = [len(x), image[y, x].mean(), image[y, x].std(), x.mean(), y.mean()]
        assert found == pytest.approx(wanted, abs=1e-9)


@given(images())
def test_borders_equal_a_recount(image):
    jigsaw = segment(image)
    lengths = Counter()
    for labels in (jigsaw.labels, jigsaw.labels.T):
        pairs = zip(labels[1:].flat, labels[:-1].flat, strict=True)
        lengths.update((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    borders = jigsaw.borders
    found = list(zip(zip(borders.first, borders.second, strict=True), borders.length, strict=True))
    assert found == sorted(lengths.items())


@given(images(), models)
def test_no_border_is_left_that_the_merge_rule_would_remove(image, model):
    borders = segmented(image, model).borders
    cell_edges = borders.length / np.maximum(1, np.sqrt(2 * borders.n_star / FINEST))
    assert (borders.delta <= T_C - EDGE_CHARGE * cell_edges).all()


@given(images())
def test_labels_are_the_same_on_every_run_and_thread(image):
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(segment, [image] * 3))
    assert all(np.array_equal(run.labels, segment(image).labels) for run in runs)


@given(images(), st.sampled_from(["frequentist", "bayesian"]))
def test_rescaling_changes_nothing(image, model):
    labels = segment(image, model).labels
    for rescaled in (
        image.astype(np.uint16) * 257,
        image.astype(np.int16) - 128,
        image.astype(np.float32) / 255,
        image * 1e-9 - 3e-7,
        np.asfortranarray(image * 1e12),
    ):
        assert np.array_equal(segment(rescaled, model).labels, labels)


def test_a_busy_image_on_two_threads_is_as_good_and_repeatable(monkeypatch):
    truth = np.add.outer(np.arange(500) // 11 * 50, np.arange(500) // 13)
    light = (truth // 50 + truth % 50) % 2
    image = 10 * light + np.random.default_rng(0).standard_normal(truth.shape)
    calls = []
    monkeypatch.setattr(creep, "together", lambda a, b: calls.append(together(a, b)))
    threaded = segment(image).labels
    assert calls
    assert misclassified(threaded, truth) == 0
    monkeypatch.setattr(creep, "together", lambda a, b: (b(), a()))
    assert np.array_equal(segment(image).labels, threaded)
