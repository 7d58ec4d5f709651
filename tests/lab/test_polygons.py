import math

import numpy as np
import pytest

from camgui.samples.polygons import coverage, curved_scene, polygon_scene


@pytest.mark.parametrize("seed", range(6))
def test_polygons_keep_to_their_limits(seed):
    scene = polygon_scene(seed, math.inf)
    assert np.unique(scene.truth).tolist() == [0, 1, 2, 3, 4, 5]
    assert (scene.pixels.min(), scene.pixels.max()) == (112, 144)
    angles = np.degrees(np.arccos((scene.arms[:, 0] * scene.arms[:, 1]).sum(axis=1)))
    assert 30 <= angles.min() <= angles.max() <= 145
    for polygon in scene.outlines:
        assert 3 <= len(polygon) <= 7
        assert np.hypot(*(polygon - np.roll(polygon, 1, axis=0)).T).min() >= 20


def test_only_the_noise_changes_with_snr():
    clean, noisy = polygon_scene(3, math.inf), polygon_scene(3, 2)
    assert np.array_equal(clean.corners, noisy.corners)
    assert np.std(noisy.pixels - clean.pixels.astype(float)) == pytest.approx(16, rel=0.02)


def test_equal_means_differ_in_deviation():
    scene = polygon_scene(1, equal_means=True)
    inside, outside = scene.pixels[scene.truth > 0], scene.pixels[scene.truth == 0]
    assert (inside.mean(), outside.mean()) == pytest.approx((112, 112), abs=1)
    assert (inside.std(), outside.std()) == pytest.approx((24, 8), rel=0.06)


def test_coverage_puts_pixel_centres_at_whole_numbers():
    cover = coverage(np.array([(1, 0.5), (3.25, 0.5), (3.25, 2), (1, 2)]), (4, 5))
    assert cover == pytest.approx(np.outer([0, 1, 0.5, 0], [0, 0.5, 1, 0.75, 0]))


def test_only_a_half_disc_has_corners():
    disc, half = (curved_scene(0, 8, shape, radius=40) for shape in ("disc", "half disc"))
    assert disc.truth.sum() == pytest.approx(math.pi * 40**2, rel=0.01)
    assert len(disc.corners) == 0
    assert math.dist(*half.corners) == pytest.approx(80)
