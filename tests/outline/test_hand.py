import numpy as np
import pytest

from camgui.outline import annulus
from camgui.outline.editing.hand import by_hand
from camgui.outline.editing.points import ellipse_handles, handles, with_handle
from camgui.outline.edits import Click, Landmarks, Move, Oval, Pull, Reshape, Stroke
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry
from tests.outline.shapes import disc, disc_mask, outline_of

SHAPE = (120, 160)
DISC = disc((80, 60), 30, method="guided", edits=(Click((80, 60)),))
CARRIED = disc((80, 60), 30, method="guided", carried=True, reviewed=False)
LANDMARKS = Landmarks((80, 10), (60, 100), (105, 95))
VENTRICLE = Outline(annulus.bullet(LANDMARKS), SHAPE, landmarks=LANDMARKS)


def circle(x, y, radius):
    return geometry.Ellipse(x, y, 2 * radius, 2 * radius, 0).curve(40)


@pytest.mark.parametrize(
    ("point", "add"), [((140, 60), True), ((90, 60), False), ((110, 60), True)]
)
def test_the_brush_changes_only_what_it_paints(point, add):
    painted, dab = by_hand(DISC, Stroke([point], 4.5, add), SHAPE), disc_mask(point, 4.5)
    assert np.array_equal(painted.mask, DISC.mask | dab if add else DISC.mask & ~dab)
    assert (painted.method, painted.status) == ("guided", "edited")


def test_erasing_across_leaves_both_parts_and_erasing_all_leaves_nothing():
    assert len(by_hand(DISC, Stroke([(95, 0), (95, 119)], 2, False), SHAPE).parts) == 2
    assert by_hand(DISC, Stroke([(80, 60)], 70, False), SHAPE) is None


def test_a_stroke_cancels_the_click_that_it_covers():
    assert by_hand(DISC, Stroke([(80, 60)], 3, False), SHAPE).include == ()


@pytest.mark.parametrize("turn", [1, -1])
def test_a_lasso_adds_or_subtracts_whichever_way_round(turn):
    lasso, inside = circle(110, 60, 15)[::turn], disc_mask((110, 60), 15)
    for add, expected in ((True, DISC.mask | inside), (False, DISC.mask & ~inside)):
        assert (by_hand(DISC, Stroke(lasso, 0, add), SHAPE).mask ^ expected).sum() < 20
    assert by_hand(None, Stroke(lasso, 0, True), SHAPE).area() == pytest.approx(707, rel=0.02)


@pytest.mark.parametrize(
    "slip",
    [
        [(20, 20)],
        [(20, 20), (23, 20), (22, 23)],
        [(5, 5), (50, 7), (100, 5)],
        [(5, 5), (40, 44), (80, 80)],
    ],
)
def test_a_slip_of_the_hand_makes_no_outline(slip):
    assert by_hand(None, Stroke(slip, 0, True), SHAPE) is None
    assert by_hand(DISC, Stroke(slip, 0, True), SHAPE) is DISC


@pytest.mark.parametrize(
    "edit",
    [
        Stroke([(80, 60)], 5, True),
        Stroke([(10, 10)], 5, False),
        Pull((110, 60), (110, 60)),
        Move(0, 0),
        Move(500, 0),
        Reshape(handles(CARRIED)),
        Oval(5, 5, 2, 0, 0),
    ],
    ids=lambda edit: type(edit).__name__,
)
def test_an_edit_that_changes_nothing_signs_nothing_off(edit):
    assert by_hand(CARRIED, edit, SHAPE) is CARRIED


@pytest.mark.parametrize("end", [(125, 60), (98, 60)])
def test_a_pulled_border_goes_to_the_pointer(end):
    pulled = by_hand(CARRIED, Pull((110, 60), end), SHAPE)
    assert np.array_equal(pulled.mask[:, :65], CARRIED.mask[:, :65])
    assert geometry.distance(pulled.contour, end) < 1
    assert pulled.reviewed and pulled.carried


def test_a_move_takes_holes_and_landmarks_along_and_stops_at_the_frame():
    ring = outline_of(DISC.mask & ~disc_mask((80, 60), 10))
    assert np.array_equal(by_hand(ring, Move(7, 0), SHAPE).mask, np.roll(ring.mask, 7, 1))
    assert by_hand(ring, Move(-80.5, 0), SHAPE).area() == pytest.approx(ring.area() / 2, rel=0.01)
    assert by_hand(VENTRICLE, Move(3, 4), SHAPE).landmarks.apex == pytest.approx((83, 14))


def test_a_few_handles_follow_a_lobed_outline_and_move_it():
    lobed = outline_of(DISC.mask | disc_mask((115, 50), 18))
    points = handles(lobed)
    assert len(points) <= 20
    index = points[:, 0].argmin()
    points[index] -= (10, 0)
    reshaped = by_hand(lobed, Reshape(points), SHAPE)
    assert geometry.distance(reshaped.contour, points[index]) < 0.01
    assert (reshaped.mask ^ lobed.mask)[:, 80:].sum() < 0.02 * lobed.area()
    assert np.array_equal(handles(reshaped), points)


def test_a_curve_that_crosses_itself_measures_what_it_shows():
    tangled = by_hand(DISC, Reshape([(20, 20), (140, 100), (140, 20), (40, 80)]), SHAPE)
    assert tangled.area() == pytest.approx(tangled.mask.sum(), rel=0.01)


def test_a_hinge_is_a_handle_and_the_annulus_stays_straight():
    points = handles(VENTRICLE)
    points[0] += (-5, 8)
    reshaped = by_hand(VENTRICLE, Reshape(points), SHAPE)
    assert np.allclose(reshaped.landmarks.points[1:], points[[0, -1]])
    line = np.linspace(points[0], points[-1], 9)
    assert max(geometry.distance(reshaped.contour, point) for point in line) < 0.01


@pytest.mark.parametrize("index", range(4))
def test_an_ellipse_follows_one_handle_and_keeps_the_opposite(index):
    ellipse = geometry.Ellipse(80, 60, 70, 60, 20)
    before = ellipse_handles(ellipse)
    point = before[index] + 0.5 * (before[index] - (80, 60)) + (3, -2)
    oval = by_hand(DISC, Oval(*with_handle(ellipse, index, point)), SHAPE)
    for kept in (point, before[(index + 2) % 4]):
        assert np.abs(ellipse_handles(oval.ellipse) - kept).sum(axis=1).min() < 1e-6
    assert oval.perimeter() == pytest.approx(oval.ellipse.circumference, rel=1e-4)
    assert by_hand(oval, Move(2, 0), SHAPE).ellipse.x == oval.ellipse.x + 2
    assert by_hand(oval, Stroke([(5, 5)], 3, True), SHAPE).ellipse is None


def test_fitting_an_ellipse_is_no_correction():
    doubtful = outline_of(DISC.mask | disc_mask((110, 50), 9), method="guided", doubtful=True)
    oval = by_hand(doubtful, Oval(*geometry.fit_ellipse(doubtful.contour)), SHAPE)
    assert oval.ellipse and (oval.status, oval.origin) == ("check", "clicked")
    assert by_hand(oval, Oval(*oval.ellipse._replace(minor=40)), SHAPE).status == "edited"
