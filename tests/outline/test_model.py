import json
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

import camgui
from camgui.outline import edits
from tests.outline.shapes import disc, disc_mask

RING = disc_mask((80, 60), 50) & ~disc_mask((80, 60), 30)
MASKS = {
    "ring": RING,
    "island in a hole": RING | disc_mask((80, 60), 9),
    "two parts": disc_mask((30, 30), 4) | disc_mask((100, 70), 3),
    "one pixel": np.pad([[True]], 2),
    "diagonal": np.pad(np.eye(9, dtype=bool), 2),
    "whole frame": np.ones((30, 40), bool),
    "thin ring": disc_mask((80, 60), 50) & ~disc_mask((80, 60), 48.5),
}


@pytest.mark.parametrize("mask", MASKS.values(), ids=MASKS)
def test_a_mask_comes_back_exactly_and_measures_its_pixel_count(mask):
    outline = camgui.outline_of(mask)
    assert np.array_equal(outline.mask, mask)
    assert outline.area() == pytest.approx(mask.sum(), rel=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_any_mask_comes_back_exactly(seed):
    random = np.random.default_rng(seed)
    mask = random.random(random.integers(1, 25, 2)) < random.uniform(0.2, 0.9)
    mask[0, 0] = True
    assert np.array_equal(camgui.outline_of(mask).mask, mask)


def test_a_ring_has_its_outer_curve_as_contour_and_both_in_its_perimeter():
    ring = camgui.outline_of(RING)
    assert (len(ring.parts), len(ring.holes)) == (1, 1)
    assert np.hypot(*(ring.contour - (80, 60)).T) == pytest.approx(50, abs=0.4)
    assert ring.perimeter(0.5) == pytest.approx(np.pi * 80, rel=0.01)
    assert ring.area((0.5, 2)) == pytest.approx(ring.area())


def test_accepting_a_carry_keeps_how_it_was_made():
    carried = disc((50, 50), 20, method="guided", carried=True, reviewed=False)
    accepted = carried.accepted()
    assert (carried.status, accepted.status) == ("unreviewed", "accepted")
    assert (accepted.method, accepted.origin) == ("guided", "propagated")
    assert accepted.accepted() is accepted


def test_a_doubtful_outline_reads_check_until_accepted():
    doubtful = disc((50, 50), 20, method="guided", doubtful=True)
    assert (doubtful.status, doubtful.accepted().status) == ("check", "clicked")


def test_every_edit_survives_json():
    a, b, c = (1.5, 2), (3, 4), np.array([5, 6])
    every = [
        edits.Click(a, False),
        edits.Drag(a, b),
        edits.Landmarks(a, b, c),
        edits.Crossing(a, b),
        edits.Alternative(np.int64(30)),
        edits.Stroke(np.array([a, b]), 2, True),
        edits.Pull(a, b),
        edits.Reshape([a, b, c]),
        edits.Oval(1, 2, 30, 20, 45),
        edits.Move(1, -2),
    ]
    for (name, kind), edit in zip(edits.EDITS.items(), every, strict=True):
        assert kind(**json.loads(json.dumps(asdict(edit)))) == edit, name


@pytest.mark.parametrize("point", [(1, 2, 3), "ab", (np.nan, 1), None, [(1, 2)], (1e30, 0)])
def test_an_edit_refuses_what_is_no_point(point):
    with pytest.raises(camgui.CamguiError):
        edits.Click(point)


def test_the_model_is_light_to_import():
    code = (
        "import sys, camgui.outline.model; sys.exit('numba' in sys.modules or 'cv2' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
