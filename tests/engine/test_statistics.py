import math

import numpy as np
import pytest

from camgui import Jigsaw
from camgui.engine.models.noise import measure_noise, standardise
from camgui.samples.polygons import unit_noise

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


def noise_of(image):
    return measure_noise(standardise(image))


@pytest.mark.parametrize("blur", [0, 1, 2])
def test_a_grain_counts_as_one_pixel(blur):
    noise = noise_of(unit_noise(2, blur))
    assert 1 / noise.weight == pytest.approx(max(4 * math.pi * blur**2, 1), rel=0.25)


def test_a_texture_of_uneven_strength_is_not_grain():
    noise = noise_of(unit_noise(0, 1) * np.exp(1.5 * unit_noise(1, 30)))
    assert noise.weight == noise.edge_weight


def test_structure_at_every_scale_is_not_grain():
    noise = noise_of(sum(blur * unit_noise(blur, blur) for blur in (1, 2, 4, 8, 16)))
    assert 0.3 < noise.weight == noise.edge_weight < 0.6
