"""Each kernel against a slow, obvious version. Helpers run as plain Python when Python calls."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter

from camgui.corners import creep_merge, junctions
from camgui.corners.bands import Levels, levels_of
from camgui.corners.chains import SHORTEST_CHAIN, dissolve_slivers, trace_chains
from camgui.corners.creep_merge import (
    SAMPLES_PER_POINT,
    VARIANCE_FLOOR,
    cut_into_runs,
    discriminability,
    moments,
)
from camgui.corners.records import CHAIN, POINT
from camgui.corners.segments.geometry import fit_ellipse, touch
from camgui.samples.polygons import coverage

pytestmark = [pytest.mark.kernels, pytest.mark.small]


def sums_of(xy):
    points, chains = np.zeros(len(xy), POINT), np.zeros(1, CHAIN)
    points["x"], points["y"] = xy.T
    chains["stop"] = len(xy)
    return creep_merge.running_sums(points, chains)


def path(vertices, noise, seed=0):
    sides = [np.linspace(a, b, 30, endpoint=False) for a, b in itertools.pairwise(vertices)]
    return np.random.default_rng(seed).normal(np.concatenate(sides), noise)


def traced(levels):
    points, chains = np.zeros(2 * levels.size, POINT), np.zeros(levels.size, CHAIN)
    count = trace_chains(levels.astype(np.float32), 0.0, points, chains)
    return [(points[c["start"] : c["stop"]], c["closed"]) for c in chains[:count]]


def least_variance(xy):
    return np.linalg.eigvalsh(np.cov(xy.T, bias=True))[0]


def test_delta_is_the_ratio_of_the_smaller_eigenvalues():
    xy = path([(500, 0), (530, 0), (550, 20)], 0.5)
    apart = (25 * least_variance(xy[:25]) + 35 * least_variance(xy[25:])) / 60
    ratio = (least_variance(xy) + VARIANCE_FLOOR) / (apart + VARIANCE_FLOOR)
    sums = sums_of(xy)
    delta = discriminability(moments(sums, 0, 25), moments(sums, 25, 60), False)
    assert delta == pytest.approx(-SAMPLES_PER_POINT * 30 * np.log(ratio))


@pytest.mark.parametrize("z", [0, 0.5, 7.9, 8.1, 300])
def test_the_bayesian_term_is_an_integral_over_the_angle(z):
    angles = np.linspace(0, np.pi, 10000, endpoint=False)
    integral = np.exp(-2 * z * np.sin(angles) ** 2).mean()
    assert creep_merge._log_scaled_bessel(z) == pytest.approx(np.log(integral), abs=1e-3)


@given(st.integers(0, 1000), st.booleans())
def test_cuts_creep_to_the_corners_and_none_is_weak(seed, bayesian):
    xy = path([(0, 0), (30, 0), (30, 30), (55, 45)], 0.3, seed)
    sums, cuts = sums_of(xy), np.zeros(len(xy), int)
    cuts = cuts[: cut_into_runs(sums, 0, len(xy), -50.0, bayesian, cuts) + 1]
    assert cuts == pytest.approx([0, 30, 60, 90], abs=2)
    runs = [moments(sums, *span) for span in itertools.pairwise(cuts)]
    assert all(discriminability(a, b, bayesian) <= -50 for a, b in itertools.pairwise(runs))


@given(st.integers(0, 1000))
def test_chains_are_unbroken_and_use_no_pixel_edge_twice(seed):
    levels = np.random.default_rng(seed).integers(0, 4, (7, 7)).repeat(3, 0).repeat(3, 1)
    edges = []
    for points, closed in traced(levels):
        xy = np.column_stack([points["x"], points["y"]])
        steps = np.abs(np.roll(xy, -1, axis=0) - xy).sum(axis=1)
        assert len(xy) >= SHORTEST_CHAIN
        assert (steps[: None if closed else -1] == 1).all()
        sides = [
            levels[f(xy[:, 1]).astype(int), f(xy[:, 0]).astype(int)] for f in (np.floor, np.ceil)
        ]
        assert np.array_equal(np.sort(sides, axis=0), [points["dark"], points["bright"]])
        edges += map(tuple, xy)
    assert len(set(edges)) == len(edges) > 0


def test_a_strong_border_is_followed_past_a_weak_one():
    levels = np.zeros((40, 60))
    levels[20:], levels[10:30, 20:40] = 0.1, 1
    lengths = sorted((len(points), bool(closed)) for points, closed in traced(levels))
    assert lengths == [(20, False), (20, False), (80, True)]


def test_a_sliver_dissolves_and_a_thin_line_stays():
    levels = np.array([[0, 0, 0, 0, 2, 7, 7, 9, 9, 9, 9, 1, 9, 9]], np.float32)
    dissolve_slivers(levels, levels.copy())
    assert levels.tolist() == [[0, 0, 0, 0, 0, 9, 9, 9, 9, 9, 9, 1, 9, 9]]


def test_an_ellipse_is_recovered_from_part_of_it():
    turn = np.linspace(0, 2.5, 20)
    points = (40 * np.cos(turn) + 15j * np.sin(turn)) * np.exp(0.4j) + (300 + 70j)
    ellipse, variance = fit_ellipse(np.column_stack([points.real, points.imag]), False)
    assert (*ellipse, variance) == pytest.approx(
        (300, 70, np.cos(0.4), np.sin(0.4), 40, 15, 0), abs=1e-6
    )
    beyond = points[0] + np.exp(0.4j)
    assert touch(ellipse, beyond.real, beyond.imag)[:2] == pytest.approx(
        (points[0].real, points[0].imag)
    )


def test_a_junctions_misfit_is_the_energy_of_the_gradients_that_point_at_it():
    grey = np.random.default_rng(0).normal(size=(1, 31, 31)).astype(np.float32)
    products = np.zeros((3, 31, 31), np.float32)
    junctions._add_products(gaussian_filter(grey[0], 1), *products)
    scores = np.zeros((31, 31), np.float32)
    junctions._score(*junctions.structure_tensor(grey), scores)

    y, x = (np.indices((31, 31)) - 15) / junctions._WINDOW
    window = np.exp(-(x * x + y * y) / 2)
    window /= window.sum()
    xx, xy, yy = (products * window).sum(axis=(1, 2))
    radial = (products * window * [x * x, 2 * x * y, y * y]).sum()
    of_edge = (xx * yy - xy * xy) / (xx + yy)
    assert scores[15, 15] == pytest.approx((xx + yy) * (of_edge / radial) ** 2, rel=0.1)


@pytest.mark.parametrize("turn", [0, 0.3, 0.8, 2])
def test_a_wedge_has_one_junction_at_its_apex_however_it_is_turned(turn):
    wedge = np.array([0, 40, 40j]) * np.exp(1j * turn) + (12.3 + 11.6j)
    grey = 100 * coverage(np.column_stack([wedge.real, wedge.imag]), (25, 25))
    covariance = junctions.structure_tensor(grey[None].astype(np.float32))
    found = junctions.fit_junctions(covariance, Levels(0, 0, 16))
    (apex,) = found[(found["strength"] > 50) & (np.hypot(found["x"] - 12, found["y"] - 12) < 7)]
    assert (apex["x"], apex["y"]) == pytest.approx((12.3, 11.6), abs=0.7)


def test_the_level_of_white_noise_is_its_deviation():
    grey = np.random.default_rng(0).normal(0, 5, (1, 128, 128)).astype(np.float32)
    assert levels_of(junctions.structure_tensor(grey)).noise == pytest.approx(5, rel=0.1)
