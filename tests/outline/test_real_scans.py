"""Public scans on which outlines once went wrong. The points are model-labelled."""

import math
from itertools import combinations

import numpy as np
import pytest

import camgui
from camgui.lab.cases import read_cases
from camgui.lab.scores import dice
from camgui.outline.model import METHODS

both_methods = pytest.mark.parametrize("method", METHODS)

FOLLICLES = [
    ((339, 218), (358, 188)),
    ((370, 191), (390, 210)),
    ((369, 120), (400, 172)),
    ((334, 131), (338, 161)),
    ((221, 142), (262, 146)),
]
VALVE_OPENS = 33  # the first frame of DIRW0007 on which the leaflets part


@pytest.fixture(scope="module")
def ovary(data):
    scan = camgui.read_scan(data / "ultrasound" / "mmotu" / "ovary_normal_0204.jpg")
    return camgui.segment(scan.frame(0))


@both_methods
def test_each_follicle_is_one_drag_away(ovary, method):
    for ends in FOLLICLES:
        disc = math.pi * math.dist(*ends) ** 2 / 4
        assert 0.35 < camgui.trace(ovary, across=ends, method=method).area() / disc < 1.5


def test_five_clicks_on_five_follicles_give_five_outlines(ovary):
    found = []
    for ends in FOLLICLES:
        found.append(camgui.trace(ovary, [np.mean(ends, axis=0)], existing=found))
    assert all(dice(a.mask, b.mask) < 0.85 for a, b in combinations(found, 2))


def test_excludes_round_a_follicle_close_in_on_it(ovary):
    excludes = [(365, 201), (328, 183)]
    whole, less, least = (camgui.trace(ovary, [(349, 203)], excludes[:n]).mask for n in range(3))
    assert (least <= less).all() and (less <= whole).all()


@both_methods
def test_both_bladders_of_a_split_screen_keep_to_their_sectors(data, method):
    pixels = camgui.read_scan(data / "dicom" / "gdcm-US-ALOKA-16.dcm").frame(0)
    for click, other_pane in (((130, 170), np.s_[:, 336:]), ((480, 160), np.s_[:, :336])):
        mask = camgui.trace(pixels, [click], method=method).mask
        assert 18_000 < mask.sum() < 36_000 and not mask[other_pane].any()
        assert (pixels[mask] == 0).mean() < 0.02


def test_an_empty_sector_has_nothing_to_outline(data):
    pixels = camgui.read_scan(data / "dicom" / "OBXXXX1A.dcm").frame(0)
    with pytest.raises(camgui.CamguiError, match="nothing to outline"):
        camgui.trace(pixels, [(400, 400)])


def test_a_carried_ventricle_is_smallest_before_the_valve_opens(data):
    scan = camgui.read_scan(data / "dicom" / "DIRW0007")
    ventricle = camgui.trace(scan.frame(0), landmarks=[(287, 90), (277, 268), (352, 258)])
    areas = [outline.area() for outline in camgui.propagate(scan, ventricle).values()]
    assert 22 <= np.argmin(areas) < VALVE_OPENS


def test_roundness_scores_less_on_pieces_that_are_upside_down(data):
    cases = [case for case in read_cases(data) if (case.source, case.use) == ("breast", "validate")]
    scores = []
    for case in cases[:16]:
        right = camgui.segment(case.pixels())
        jigsaws = (right, camgui.Jigsaw(right.pixels, right.labels[::-1]))
        outlines = (camgui.trace(it, [case.click], method="roundness") for it in jigsaws)
        scores.append([dice(outline.mask, case.mask()) for outline in outlines])
    true, wrong = np.mean(scores, axis=0)
    assert true > 0.7 and wrong < true - 0.05


def test_a_carry_follows_a_real_wall_to_end_systole(data):
    loop, labels = (
        camgui.read_scan(data / "loops" / f"camus-2CH{end}.nii.gz") for end in ("", "_gt")
    )
    last = len(loop) - 1
    carried = camgui.propagate(loop, camgui.outline_of(labels.frame(0) == 1))[last]
    assert dice(carried.mask, labels.frame(last) == 1) > 0.92
