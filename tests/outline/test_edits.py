import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import camgui
from camgui.outline.editing import edits
from camgui.outline.shapes import geometry
from tests.outline.shapes import disc, disc_mask

SHAPE = (120, 160)
CENTRE = (80, 60)


@pytest.fixture(scope="module")
def jigsaw():
    noise = np.random.default_rng(0).normal(0, 8, SHAPE)
    return camgui.segment(np.where(disc_mask(CENTRE, 30), 60, 140) + noise)


@pytest.fixture(scope="module")
def clicked(jigsaw):
    return edits.click(jigsaw, None, CENTRE)


def gap(outline, point):
    return np.linalg.norm(geometry.nearest_point(outline.contour, point) - point)


def test_brush_strokes_survive_a_later_click(jigsaw, clicked):
    painted = edits.paint(clicked, [(105, 60), (130, 60)], 5, True, SHAPE)
    painted = edits.paint(painted, [(80, 25), (80, 40)], 5, False, SHAPE)
    for outline in (painted, edits.click(jigsaw, painted, (65, 70))):
        assert outline.mask[57:64, 105:131].all() and not outline.mask[25:41, 77:84].any()
        assert (outline.origin, outline.method) == ("edited", "guided")


@pytest.mark.parametrize("end", [(125, 60), (98, 60)])
def test_a_dragged_border_goes_to_the_pointer_and_stays_after_a_later_click(jigsaw, clicked, end):
    start = geometry.nearest_point(clicked.contour, (110, 60))
    dragged = edits.drag(clicked, start, end)
    assert (dragged.mask[:, :65] == clicked.mask[:, :65]).all()
    for outline in (dragged, edits.click(jigsaw, dragged, (65, 70))):
        assert gap(outline, end) < 1


def test_the_later_of_a_click_and_a_stroke_wins(jigsaw, clicked):
    notched = edits.click(jigsaw, clicked, (102, 60), include=False)
    refilled = edits.paint(notched, [(95, 60), (108, 60)], 6, True, SHAPE)
    assert refilled.mask[60, 102] and refilled.exclude == ()
    assert not edits.click(jigsaw, refilled, (102, 60), include=False).mask[60, 102]


def test_a_stray_dab_is_joined_on_and_an_erased_hole_is_opened(clicked):
    assert edits.paint(clicked, [(140, 60)], 4, True, SHAPE).mask[60, 80:141].all()
    assert not edits.paint(clicked, [(97, 60)], 4, False, SHAPE).mask[60, 95:].any()


def test_a_long_erased_hole_goes_whole(clicked):
    assert not edits.paint(clicked, [(97, 45), (97, 75)], 3, False, SHAPE).mask[45:76, 96:99].any()


def test_erasing_across_keeps_the_larger_part_and_erasing_all_leaves_nothing(clicked):
    cut = edits.paint(clicked, [(95, 0), (95, 119)], 2, False, SHAPE)
    assert cut.mask[60, 60] and not cut.mask[:, 93:].any()
    assert edits.paint(clicked, [CENTRE], 70, False, SHAPE) is None


def test_a_drawn_outline_passes_through_its_points_whichever_way_round():
    points = geometry.Ellipse(80, 60, 100, 70, 20).curve(8)
    for ordered in (points, points[::-1]):
        drawn = edits.draw(geometry.spline(ordered), SHAPE)
        assert max(gap(drawn, point) for point in points) < 0.7
        assert geometry.area(drawn.contour) == pytest.approx(np.pi * 50 * 35, rel=0.02)
    with pytest.raises(camgui.CamguiError, match="all the way round"):
        edits.draw([(10, 10), (50, 10)], SHAPE)


def test_a_click_corrects_a_carried_outline_only_nearby(jigsaw):
    carried = disc((75, 60), 20, method="guided", origin="propagated")
    corrected = edits.click(jigsaw, carried, (103, 60))
    assert corrected.reviewed and corrected.mask[60, 103]
    assert (corrected.mask[:, :65] == carried.mask[:, :65]).all()


@given(st.integers(0, 10**6))
def test_any_run_of_edits_leaves_one_part_that_obeys_its_clicks(jigsaw, clicked, seed):
    rng, outline = np.random.default_rng(seed), clicked
    for _ in range(6):
        point, other = rng.uniform((20, 5), (140, 115), (2, 2))
        add, kind = bool(rng.integers(2)), rng.integers(3)
        if kind == 0:
            outline = edits.click(jigsaw, outline, point, add)
            assert outline.mask[round(point[1]), round(point[0])] == add
        elif kind == 1:
            outline = edits.paint(outline, [point, other], rng.uniform(1, 9), add, SHAPE) or clicked
        else:
            outline = edits.drag(outline, geometry.nearest_point(outline.contour, point), point)
        mask = outline.mask
        assert ndimage.label(mask)[1] == 1
        assert all(mask[round(y), round(x)] for x, y in outline.include)
        assert not any(mask[round(y), round(x)] for x, y in outline.exclude)
