import subprocess
import sys

import cv2
import numpy as np
import pytest

from camgui.lab.scores import dice
from camgui.outline.edits import Click
from camgui.outline.guided.grid import PolarGrid, ProbabilityMap
from camgui.outline.guided.inputs import Hints
from camgui.outline.guided.predict import predict
from camgui.outline.guided.pyramid import Pyramid
from camgui.samples.heart import apical_heart
from camgui.samples.speckle import deepest, speckle_phantom


def outlined(pixels, points):
    return predict(Pyramid(pixels), Hints(points)).mask(pixels.shape)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_mask_survives_the_grid(mirrored):
    mask = speckle_phantom(3, "lobed").mask
    grid = PolarGrid(*deepest(mask), 10, 200, mirrored)
    found = ProbabilityMap(grid, 8 * grid.coverage(mask * np.uint8(255)) - 4)
    assert dice(found.mask(mask.shape), mask) > 0.99


@pytest.mark.parametrize("reach", [15, 60, 400, 3000])
def test_every_ring_samples_the_right_place(reach):
    ramp = np.tile(np.arange(1300, dtype="f4"), (900, 1))
    grid = PolarGrid(701.3, 433.8, reach / 15, reach)
    brightness, _, visible = Pyramid(ramp).sample(grid)
    xs, ys = grid.points
    assert np.array_equal(visible > 0, (abs(xs - 649.5) <= 650) & (abs(ys - 449.5) <= 450))
    clear = abs(xs - 650) < 500
    assert np.abs(brightness - xs / 1300)[clear].max() < 0.004


def test_a_drag_tells_a_part_from_the_whole():
    y, x = np.indices((240, 320))
    whole, part = np.hypot(x - 160, y - 120) < 70, np.hypot(x - 145, y - 110) < 20
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 35, x.shape), (0, 0), 1)
    pixels = 150 - 60 * whole - 60 * part + noise
    assert dice(outlined(pixels, [(126, 108), (166, 113)]), part) > 0.9
    assert dice(outlined(pixels, [(92, 110), (228, 133)]), whole) > 0.95


def test_three_points_give_a_ventricle():
    scores = []
    for heart in map(apical_heart, range(5)):
        inside = np.argwhere(heart.mask) @ (1j, 1)
        points = (inside[np.abs(inside - heart.hinges.mean()).argmax()], *heart.hinges)
        scores.append(dice(outlined(heart.pixels, [(p.real, p.imag) for p in points]), heart.mask))
    assert np.mean(scores) > 0.92


def test_a_click_completes_an_outline_that_came_from_elsewhere():
    scan = speckle_phantom(1)
    half = scan.mask & (np.arange(512) < scan.click[0])
    click = Click(deepest(scan.mask & ~half))
    found = predict(
        Pyramid(scan.pixels), Hints((), (click,), half[20:, 30:] * np.uint8(255), (30, 20))
    )
    assert dice(found.mask(half.shape), scan.mask) > 0.95


def test_a_small_target_is_found_in_a_large_frame():
    scan = speckle_phantom(2, shape=(1500, 2000), size=0.012)
    assert dice(outlined(scan.pixels, [scan.click]), scan.mask) > 0.85


@pytest.mark.parametrize("kind", [np.uint16, np.int16, np.int32, np.float32, np.float64])
def test_the_depth_of_the_pixels_does_not_matter(kind):
    scan = speckle_phantom(4)
    deep = scan.pixels.astype(kind) * 11 + (5 if kind == np.uint16 else -1000)
    assert dice(outlined(deep, [scan.click]), outlined(scan.pixels, [scan.click])) > 0.99


@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (3, 2), (400_000, 1)])
@pytest.mark.parametrize("points", [[(0, 0)], [(0, 0)] * 2, [(0, 0)] * 3, [(-90, -5), (-50, -9)]])
def test_odd_frames_and_prompts_give_finite_odds(shape, points):
    assert np.isfinite(predict(Pyramid(np.zeros(shape, np.uint8)), Hints(points)).odds).all()


def test_a_plain_target_is_not_doubtful_and_bare_tissue_is():
    scan = speckle_phantom(5)
    assert not predict(Pyramid(scan.pixels), Hints([scan.click])).doubtful
    bare = cv2.GaussianBlur(np.random.default_rng(0).normal(100, 40, (300, 400)), (0, 0), 1.5)
    assert predict(Pyramid(bare), Hints([(200, 150)])).doubtful


def test_no_compiler_or_learning_framework_is_loaded():
    code = (
        "import sys, numpy; from camgui.outline.guided.predict import *;"
        "predict(Pyramid(numpy.eye(50)), Hints([(9, 9)]));"
        "assert not {'numba', 'torch', 'autograd'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
