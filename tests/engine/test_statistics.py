import math

import numpy as np
import pytest
from scipy import ndimage

from camgui import Jigsaw
from camgui.engine.cells import pool_moments
from camgui.engine.noise import measure_noise, standardise

RNG = np.random.default_rng(0)
LEFT, RIGHT = RNG.normal(0, 1, (100, 60)), RNG.normal(0.5, 1.3, (100, 40))
BOTH = np.hstack([LEFT, RIGHT])


def border(model):
    labels = np.tile(np.arange(100) >= 60, (100, 1)).astype(np.int32)
    return Jigsaw(BOTH, labels, 2, model).borders


def frequentist(data):
    return -data.size / 2 * math.log(data.var())


def bayesian(data):
    half = data.size / 2
    return math.lgamma(half) - half * math.log(data.var() * data.size) - math.log(half)


@pytest.mark.parametrize("term", [frequentist, bayesian])
def test_delta_is_that_of_figure_1(term):
    wanted = term(BOTH) - term(LEFT) - term(RIGHT)
    assert border(term.__name__).delta[0] == pytest.approx(wanted, abs=0.5)


def test_delta_for_means_alone_pools_the_variance():
    pooled = 0.6 * LEFT.var() + 0.4 * RIGHT.var()
    wanted = -BOTH.size / 2 * math.log(BOTH.var() / pooled)
    assert border("frequentist-mean").delta[0] == pytest.approx(wanted, abs=1.5)


def test_delta_for_variances_alone_shares_the_mean():
    apart = sum(d.size / 2 * math.log(((d - BOTH.mean()) ** 2).mean()) for d in (LEFT, RIGHT))
    assert border("frequentist-variance").delta[0] == pytest.approx(
        frequentist(BOTH) + apart, abs=1
    )


def test_n_star_is_the_smallest_part_that_equation_1_tells_apart():
    def delta(size):
        share = size / (size + LEFT.size)
        within = share * RIGHT.var() + (1 - share) * LEFT.var()
        merged = within + share * (1 - share) * (LEFT.mean() - RIGHT.mean()) ** 2
        apart = size * math.log(RIGHT.var()) + LEFT.size * math.log(LEFT.var())
        return (apart - (size + LEFT.size) * math.log(merged)) / 2

    smallest = next(size for size in range(1, 1000) if delta(size) < -5)
    assert border("frequentist").n_star[0] == pytest.approx(smallest, abs=1.5)


@pytest.mark.parametrize("shape", [(1, 9), (16, 16), (13, 22), (19, 5)])
def test_pooled_cells_equal_a_recount(shape):
    image = np.random.default_rng(1).uniform(0, 99, shape).astype(np.float32)
    mean, variance = image.ravel(), np.empty(0, np.float32)
    for side in (2, 4, 8):
        mean, variance = pool_moments(mean, variance, shape, side // 2)
        tops, lefts = (range(0, size, side) for size in shape)
        cells = [image[top : top + side, left : left + side] for top in tops for left in lefts]
        assert mean == pytest.approx([cell.mean() for cell in cells], rel=1e-4)
        assert variance == pytest.approx([cell.var() for cell in cells], rel=1e-4, abs=1e-3)


def test_correlated_noise_counts_for_less():
    white = np.random.default_rng(2).standard_normal((200, 200))
    assert measure_noise(standardise(white)).weight == 1
    assert 0.3 < measure_noise(standardise(ndimage.gaussian_filter(white, 1))).weight < 0.6
