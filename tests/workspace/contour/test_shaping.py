import numpy as np
import pytest

from camgui.outline.shapes.geometry import Ellipse, distance
from tests.workspace.contour import scenes

REACH = 3


def ring(x, y, radius, count=40):
    return [tuple(point) for point in Ellipse(x, y, 2 * radius, 2 * radius, 0).curve(count)]


def handles(clinic):
    clinic.finish()
    clinic.shaping.handles()
    clinic.finish()
    return clinic.shaping.handles()


def pull(clinic, start, end):
    assert clinic.shaping.grip_handle(tuple(start), REACH) or clinic.shaping.grip_inside(start)
    clinic.shaping.drag(tuple(end))
    clinic.shaping.release(tuple(end))


@pytest.fixture
def disc(clinic):
    clinic.shaping.enclose(ring(80, 100, 30), True, smooth=False)
    return clinic.outline


def test_a_point_is_moved_added_and_removed(clinic, disc):
    before = handles(clinic)
    right = before[before[:, 0].argmax()]
    pull(clinic, right, np.add(right, (15, 0)))
    assert clinic.outline.contour[:, 0].max() == pytest.approx(right[0] + 15, abs=0.5)
    contour = clinic.outline.contour
    between = max(contour, key=lambda it: np.linalg.norm(handles(clinic) - it, axis=1).min())
    pull(clinic, between, between + 4)
    assert len(handles(clinic)) == len(before) + 1
    assert distance(clinic.outline.contour, between + 4) < 0.5 and not clinic.outline.others
    clinic.shaping.remove_handle(tuple(between + 4), REACH)
    assert len(handles(clinic)) == len(before)


def test_a_drag_inside_moves_the_whole_outline(clinic, disc):
    pull(clinic, (80, 100), (100, 90))
    assert (clinic.outline.mask == np.roll(disc.mask, (-10, 20), (0, 1))).all()


def test_an_ellipse_stays_one_by_its_handles_and_its_edge(clinic):
    clinic.open(scenes.oval((90, 65)), "head")
    clinic.drag([(60, 100), (240, 100)])
    before, ends = clinic.outline.ellipse, handles(clinic)
    pull(clinic, ends[0], ends[0] + (ends[0] - ends[2]) / 10)
    after = clinic.outline.ellipse
    assert (after.major, after.minor) == pytest.approx((1.1 * before.major, before.minor))
    edge = after.curve(8)[1]
    pull(clinic, edge, np.add(edge, (0, 9)))
    assert clinic.outline.ellipse == pytest.approx(after._replace(y=after.y + 9))


def test_a_lasso_adds_cuts_a_hole_or_makes_another_outline(clinic, disc):
    clinic.shaping.enclose(ring(110, 100, 15), True, smooth=False)
    clinic.finish()
    clinic.shaping.enclose(ring(80, 100, 8), False, smooth=False)
    mask = clinic.outline.mask
    assert mask[100, 55] and mask[100, 122] and len(clinic.outline.holes) == 1
    clinic.shaping.enclose(ring(150, 30, 10), True, smooth=False, extend=True)
    assert len(clinic.outline.parts) == 2
    clinic.shaping.enclose(ring(220, 100, 30, 6), True, smooth=True)
    assert len(clinic.names) == 2 and clinic.outline.area() == pytest.approx(np.pi * 900, rel=0.05)


def test_a_slip_of_the_hand_makes_no_outline(clinic, disc):
    before = clinic.study
    clinic.shaping.enclose([(200, 50), (202, 51), (203, 50), (205, 53)], True, smooth=False)
    assert clinic.study is before and clinic.outline is disc
