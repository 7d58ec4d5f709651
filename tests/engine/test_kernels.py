"""Each kernel on a tiny input, against a slow and obvious version. They pass with the JIT off."""

from collections import Counter

import numpy as np
import pytest
from scipy import ndimage

from camgui import MODELS, Jigsaw, segment
from camgui.engine.cells import Grid, finer, grid_shape, pool_moments
from camgui.engine.jigsaw import T_C
from camgui.engine.models import shaded
from camgui.engine.models.gaussian import gaussian_model
from camgui.engine.models.likelihood import SIZE, SQUARES, SUM
from camgui.engine.operations.creep import creep
from camgui.engine.operations.levels import smash_levels
from camgui.engine.operations.smash import smash_cells
from camgui.engine.runs import adjacency, find_runs, fit_pieces, label_components, relabel

pytestmark = [pytest.mark.small, pytest.mark.kernels]
SHAPES = [(1, 1), (1, 9), (7, 1), (16, 16), (13, 22)]


def random_levels(shape):
    return np.random.default_rng(1).integers(0, 999, shape).astype(np.float32)


def random_runs(shape):
    """Three labels at random, and the runs and labels of their connected pieces."""
    given = np.random.default_rng(0).integers(0, 3, shape, np.int32)
    runs = find_runs(given)
    count, labels = label_components(runs), np.empty_like(given)
    relabel(runs, np.arange(count, dtype=np.int32), labels.ravel())
    return given, runs, count, labels


def table_of(grid, model):
    return fit_pieces(grid, find_runs(grid.labels), grid.labels.max() + 1, model)


def spread_out(grid):
    return grid.labels.repeat(grid.side, 0).repeat(grid.side, 1)[: grid.height, : grid.width]


@pytest.mark.parametrize("shape", SHAPES)
def test_pooled_cells_equal_a_recount(shape):
    image = random_levels(shape)
    mean, variance = image.ravel(), np.empty(0, np.float32)
    for side in (2, 4, 8):
        mean, variance = pool_moments(mean, variance, shape, side // 2)
        tops, lefts = (range(0, size, side) for size in shape)
        cells = [image[top : top + side, left : left + side] for top in tops for left in lefts]
        assert mean == pytest.approx([cell.mean() for cell in cells], rel=1e-4)
        assert variance == pytest.approx([cell.var() for cell in cells], rel=1e-4, abs=1e-3)


@pytest.mark.parametrize("shape", SHAPES)
def test_finer_cells_cover_the_same_pixels(shape):
    grid = Grid(random_runs(grid_shape(shape, 4))[3], 4, *shape)
    assert np.array_equal(spread_out(finer(grid)), spread_out(grid))


@pytest.mark.parametrize("shape", SHAPES)
def test_components_and_borders_equal_a_recount(shape):
    given, runs, count, labels = random_runs(shape)
    parts = given + 3 * sum(ndimage.label(given == value)[0] for value in range(3))
    assert count == len(np.unique(parts)) == len(set(zip(parts.flat, labels.flat, strict=True)))
    lengths = Counter()
    for turned in (labels, labels.T):
        pairs = zip(turned[1:].flat, turned[:-1].flat, strict=True)
        lengths.update((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    graph = adjacency(runs, count)
    ends = map(tuple, graph.ends[: graph.used[0]])
    assert dict(zip(ends, graph.length, strict=False)) == lengths


@pytest.mark.parametrize("shape", SHAPES)
def test_sums_over_cells_equal_sums_over_pixels(shape):
    image = random_levels(shape)
    grid = Grid(random_runs(grid_shape(shape, 4))[3], 4, *shape)
    v, (y, x) = image.astype(float), np.indices(shape)
    flat = {SIZE: np.ones(shape), SUM: v, SQUARES: v * v}
    sloping = {shaded.X: x, shaded.YY: y * y, shaded.XY: x * y, shaded.XV: x * v, shaded.YV: y * v}
    for make, terms in ((gaussian_model, flat), (shaded.shaded_model, flat | sloping)):
        table = table_of(grid, make(image, T_C).coarser(shape, 1).coarser(shape, 2))
        for column, term in terms.items():
            wanted = np.bincount(spread_out(grid).ravel(), term.ravel())
            assert table[:, column] == pytest.approx(wanted, rel=1e-4, abs=0.01)


def test_only_the_cell_that_differs_is_smashed():
    image = random_levels((16, 16))
    image[4:8, 8:12] += 999
    model = gaussian_model(image, T_C).coarser((16, 16), 1).coarser((16, 16), 2)
    grid = Grid(np.zeros((4, 4), np.int32), 4, 16, 16)
    smash_cells(grid, model, table_of(grid, model))
    assert np.argwhere(grid.labels).tolist() == [[1, 2]]


def test_two_populations_part_as_a_threshold_would():
    high = np.tile(np.arange(14) % 3 == 0, (12, 1))
    model = gaussian_model(500 * high.astype(np.float32), T_C)
    grid = Grid(np.zeros(high.shape, np.int32), 1, *high.shape)
    table, _ = smash_levels(grid.labels, model, table_of(grid, model), np.zeros(1, bool))
    assert np.array_equal(grid.labels, high)
    assert table == pytest.approx(table_of(grid, model))


def test_a_misplaced_border_creeps_to_the_edge():
    columns = np.tile(np.arange(16), (9, 1))
    model = gaussian_model(500 * (columns >= 9).astype(np.float32), T_C)
    grid = Grid((columns >= 7).astype(np.int32), 1, 9, 16)
    creep(grid, model, table_of(grid, model), np.zeros(2, bool))
    assert np.array_equal(grid.labels, columns >= 9)


@pytest.mark.parametrize("model", [name for name in MODELS if "variance" not in name])
def test_all_the_kernels_together_find_a_square(model):
    square = np.pad(np.ones((8, 9), int), ((5, 6), (7, 5)))
    pixels = 40 * square[..., None] + np.random.default_rng(0).standard_normal((*square.shape, 3))
    jigsaw = segment(pixels, model)
    assert np.array_equal(jigsaw.labels, square)
    assert Jigsaw(pixels, square, model=model).borders.length.tolist() == [34]
