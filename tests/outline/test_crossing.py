import numpy as np
import pytest

import camgui
from camgui.errors import CamguiError
from camgui.outline.editing.apply import apply, on_outer_edge
from camgui.outline.editing.crossing import drag_on
from camgui.outline.edits import Click, Crossing, Drag, Move, MoveEnd
from camgui.outline.shapes import geometry
from camgui.samples.speckle import sample_scan

LONG, SHORT = ((60, 100), (200, 100)), ((130, 65), (130, 135))
LANDMARKS, WALLS = ((130, 30), (100, 170), (160, 170)), ((88, 100), (172, 100))


@pytest.fixture
def speckle():
    """Tissue with no edge in it."""
    return np.random.default_rng(0).normal(110, 20, (200, 260))


def test_either_drag_may_come_first(speckle):
    one = camgui.trace(speckle, across=LONG, crossing=SHORT)
    other = camgui.trace(speckle, across=SHORT, crossing=LONG[::-1])
    assert np.array_equal(one.contour, other.contour)
    assert (other.across, other.crossing) == (SHORT, LONG[::-1])


def test_a_drag_across_refines_and_any_other_starts_again(speckle):
    first = camgui.trace(speckle, across=LONG)
    assert drag_on(first, *SHORT) == Crossing(*SHORT)
    for line in (((62, 90), (195, 112)), ((130, 150), (130, 190)), ((250, 65), (250, 135))):
        assert drag_on(first, *line) == Drag(*line)
    assert drag_on(None, *SHORT) == Drag(*SHORT)
    both = apply(speckle, apply(speckle, first, Crossing((120, 50), (120, 150))), Crossing(*SHORT))
    assert both.edits == (Drag(*LONG), Crossing(*SHORT))
    assert np.array_equal(both.mask, camgui.trace(speckle, across=LONG, crossing=SHORT).mask)


def test_an_end_can_be_moved_and_corrections_stay(speckle):
    outline = camgui.trace(speckle, across=LONG, crossing=SHORT)
    outline = apply(speckle, outline, Click((190, 100), include=False))
    moved = apply(speckle, outline, MoveEnd((131, 66), (130, 50)))
    assert moved.ends == (*LONG, (130, 50), SHORT[1])
    assert moved.bounds[1] < 56 and not moved.mask[100, 190]


def test_a_crossing_keeps_work_by_hand(speckle):
    shifted = apply(speckle, camgui.trace(speckle, across=LONG), Move(6, 0))
    crossed = apply(speckle, shifted, Crossing(*SHORT))
    assert not shifted.ends and Move(6, 0) in crossed.edits
    assert max(geometry.distance(crossed.contour, end) for end in SHORT) < 1


def test_placing_five_points_is_no_review(speckle):
    outline = camgui.trace(speckle, landmarks=LANDMARKS, crossing=WALLS)
    assert not outline.reviewed and outline.ends == (*LANDMARKS, *WALLS)
    assert max(geometry.distance(outline.contour, end) for end in outline.ends) < 4


def test_an_ellipse_stays_one_when_it_is_crossed(speckle):
    oval = on_outer_edge(speckle, camgui.trace(speckle, across=LONG))
    assert apply(speckle, oval, Crossing(*SHORT)).ellipse not in (None, oval.ellipse)


@pytest.mark.parametrize(
    "gesture",
    [
        {"include": [(130, 100)], "crossing": SHORT},
        {"across": LONG, "crossing": LONG},
        {"across": LONG, "crossing": SHORT[:1]},
        {"across": LONG, "crossing": ((10, 10), (10, 40))},
        {"across": LONG, "crossing": ((130, 100), (130, 100))},
    ],
)
def test_a_crossing_that_crosses_nothing_is_refused(speckle, gesture):
    with pytest.raises(CamguiError):
        camgui.trace(speckle, **gesture)


@pytest.mark.parametrize("crossing", [None, SHORT])
def test_where_there_is_no_edge_the_outline_follows_the_hand(crossing):
    tissue = sample_scan().pixels[50:140, 280:520]  # above the targets
    outline = camgui.trace(
        np.pad(tissue, ((50, 50), (10, 10)), "reflect"), across=LONG, crossing=crossing
    )
    oval = camgui.Outline(geometry.oval(LONG, crossing), outline.shape)
    assert outline.patch.dice(oval.patch) > (0.95 if crossing else 0.85)
    assert max(geometry.distance(outline.contour, end) for end in outline.ends) < 8
