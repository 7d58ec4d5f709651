import doctest

import numpy as np
import pytest
from scipy import ndimage
from skimage import data as photographs

import camgui
from camgui.lab.scores import object_counts
from camgui.outline import objects
from camgui.outline.objects import similar
from camgui.outline.splitting import between_necks, merge, split, split_along
from camgui.samples.ovary import ovary_phantom

pytestmark = pytest.mark.kernels

Y, X = np.mgrid[:120, :300]


def disc(x, y=60, radius=20):
    return np.hypot(X - x, Y - y) < radius


def noisy(levels):
    return levels + np.random.default_rng(0).normal(0, 5, levels.shape)


@pytest.mark.parametrize("drag", [((25, 54), (66, 54)), ((316, 186), (379, 186))])
def test_one_coin_gives_the_other_23_and_nothing_else(drag):
    jigsaw = camgui.segment(photographs.coins())
    example = camgui.trace(jigsaw, across=drag)
    found = similar(jigsaw, example)
    assert len(found) == 23 and all(900 < it.area() < 3500 for it in found)
    assert np.sum([it.mask for it in (example, *found)], axis=0).max() == 1


@pytest.mark.parametrize("rank", [0.35, 0.6, 0.85])
def test_the_nuclei_are_found_from_any_typical_one(data, rank):
    pixels, truth = (
        camgui.read_scan(data / "objects" / name).frame(0)
        for name in ("nuclei.tif", "nuclei_mask.tif")
    )
    masks = sorted((truth == value for value in np.unique(truth)[1:]), key=np.sum)
    example = camgui.outline_of(masks[int(rank * len(masks))])
    hits, found, true = object_counts(
        [it.mask for it in (example, *similar(pixels, example))], masks
    )
    assert 2 * hits / (found + true) > 0.75


def test_the_follicles_of_a_simulated_ovary_are_found():
    phantom = ovary_phantom(7)
    example = camgui.outline_of(phantom.masks[4])
    masks = [it.mask for it in (example, *similar(phantom.pixels, example))]
    assert object_counts(masks, phantom.masks) == (9, 9, 9)


def test_what_is_of_the_other_polarity_or_another_shape_is_left():
    bar = (abs(X - 250) < 4) & (abs(Y - 60) < 50)
    pixels = noisy(120 + 80 * (disc(40) | disc(110) | bar) - 80 * disc(180))
    (found,) = similar(pixels, camgui.outline_of(disc(40)))
    assert found.patch.holds((110, 60)) and not found.reviewed


def test_a_colour_tells_objects_of_equal_brightness_apart():
    red, green = np.array([70, -36, 0]), np.array([-70, 36, 0])
    pixels = 120 + (disc(40) | disc(180))[..., None] * red + disc(110)[..., None] * green
    (found,) = similar(noisy(pixels), camgui.outline_of(disc(40)))
    assert found.patch.holds((180, 60))


def test_existing_outlines_are_skipped_and_one_round_the_example_limits_the_search():
    pixels = noisy(50 + 80 * (disc(40) | disc(110) | disc(180) | disc(250)))
    example, second, region = map(camgui.outline_of, (disc(40), disc(110), X < 215))
    (found,) = similar(pixels, example, [example, second, region])
    assert found.patch.holds((180, 60))


@pytest.mark.parametrize(
    ("pixels", "mask", "cause"),
    [
        (np.ones(X.shape), disc(40), "does not stand out"),
        (noisy(X), disc(40, radius=1.2), "too small"),
        (noisy(X[:100]), disc(40), "another size"),
    ],
)
def test_a_bad_example_is_refused(pixels, mask, cause):
    with pytest.raises(camgui.CamguiError, match=cause):
        similar(pixels, camgui.outline_of(mask))


@pytest.mark.parametrize("mask", [disc(40), X >= 0])
def test_pure_noise_holds_no_objects(mask):
    assert similar(noisy(np.zeros(X.shape)), camgui.outline_of(mask)) == []


@pytest.mark.small
def test_a_mask_is_parted_at_its_neck_and_nowhere_else():
    mask = (disc(20, 20, 9) | disc(35, 20, 9) | disc(65, 20, 9))[:40, :80]
    (labels,) = between_necks(mask.astype(np.uint8), [0.88])
    assert np.array_equal(labels > 0, mask) and labels.max() == 3
    assert all(ndimage.label(labels == label)[1] == 1 for label in (1, 2, 3))
    assert labels[20, 26] == labels[20, 20] != labels[20, 35] == labels[20, 29]


@pytest.mark.parametrize("apart", [32, 80])
def test_splitting_and_merging_lose_no_pixel(apart):
    whole = camgui.outline_of(disc(60) | disc(60 + apart))
    for one, other in (split(whole), split_along(whole, (70, 0), (75, 99))):
        assert np.array_equal(one.mask ^ other.mask, whole.mask) and one.area() >= other.area()
        for merged in (merge(one, other), merge(other, one)):
            assert (merged.mask >= whole.mask).all() and (merged.mask != whole.mask).sum() < 6


def test_what_cannot_be_split_says_so():
    round_one = camgui.outline_of(disc(60))
    with pytest.raises(camgui.CamguiError, match="no neck"):
        split(round_one)
    with pytest.raises(camgui.CamguiError, match="pass through"):
        split_along(round_one, (200, 0), (200, 50))


def test_the_docstring_example_runs():
    failed, attempted = doctest.testmod(objects)
    assert attempted > failed == 0
