import numpy as np
import pytest

from camgui import Scan, Study, examine
from camgui.outline.edits import Click, Drag, Landmarks
from camgui.outline.image import as_image
from camgui.outline.model import NothingToOutline
from camgui.study.exams.catalogue import EXAMS
from camgui.study.exams.results import Target
from camgui.study.gestures import apply_gesture, finished, place
from tests.study.made import SHAPE, oval

Y, X = np.indices(SHAPE)
DARK = (np.hypot(X - 120, Y - 150) < 40) | (np.hypot(X - 230, Y - 150) < 25)
IMAGE = as_image(np.random.default_rng(0).normal(np.where(DARK, 50, 160), 8).astype(np.uint8))
LARGE, SMALL = Drag((80, 150), (160, 150)), Drag((205, 150), (255, 150))


def after(exam, *edits, **options):
    study, id = Study(), None
    for edit in edits:
        study, id = apply_gesture(study, IMAGE, 0, edit, exam=EXAMS[exam], selected=id, **options)
    return study


@pytest.mark.parametrize("exam", ["general", "lesion", "organ", "follicles", "head"])
@pytest.mark.parametrize("second", [SMALL, Click((230, 150))])
def test_a_gesture_on_something_apart_starts_a_new_finding(exam, second):
    study = after(exam, LARGE, second)
    assert len({item.name for item in study.structures}) == 2
    assert not any(outline.mask[150, 185] for _, outline in study.outlines_on(0))


def test_shift_adds_a_part_without_the_tissue_between():
    ((_, outline),) = after("lesion", LARGE, Click((230, 150)), extend=True).outlines_on(0)
    assert (len(outline.parts), outline.mask[150, 185]) == (2, False)


def test_shift_makes_any_drag_add_to_the_outline():
    inner = Drag((120, 135), (120, 165))
    ((_, outline),) = after("lesion", LARGE, inner, extend=True).outlines_on(0)
    assert (outline.crossing, outline.across) == (None, LARGE.points)
    assert outline.mask[after("lesion", LARGE).outline(1, 0).mask].mean() > 0.99


def test_a_gesture_on_the_outline_corrects_it_crosses_it_or_starts_it_again():
    (corrected,) = after("lesion", LARGE, Click((164, 150))).structures
    assert corrected.outlines[0].mask[150, 164]
    (crossed,) = after("lesion", LARGE, Drag((120, 110), (120, 190))).structures
    assert crossed.outlines[0].crossing
    (again,) = after("lesion", LARGE, Drag((82, 148), (158, 152))).structures
    assert (again.outlines[0].across[0], again.outlines[0].crossing) == ((82, 148), None)


@pytest.mark.parametrize("exam", ["lesion", "follicles"])
def test_a_click_in_a_counted_one_selects_it(exam):
    study = after(exam, LARGE, SMALL)
    assert apply_gesture(study, IMAGE, 0, Click((120, 150)), exam=EXAMS[exam], selected=2) == (
        study,
        1,
    )


def test_a_follicle_never_swallows_a_counted_one():
    exam, counted = EXAMS["follicles"], oval(30, 30, x=240)
    new = finished(IMAGE, oval(140, 80), exam, exam.role(), [counted])
    assert not (new.mask & counted.mask).any()
    assert (new.mask[150, 200], new.contour[:, 0].max() < 227) == (True, True)


def test_a_role_gives_its_own_kind_of_annotation():
    head = after("fetus", LARGE, target=Target("Fetus", "head")).structures[0]
    assert (head.role, head.outlines[0].ellipse is not None) == ("head", True)
    (femur,) = after("fetus", LARGE, target=Target("Fetus", "femur")).calipers
    assert (femur.name, femur.start, femur.end) == ("Fetus", *LARGE.points)
    with pytest.raises(NothingToOutline, match="along the femur"):
        after("fetus", Click((120, 150)), target=Target("Fetus", "femur"))


def test_on_another_frame_a_gesture_goes_on_only_with_the_same_thing():
    def goes_to(exam, edit, first=None, then=None):
        study = after(exam, LARGE, target=first)
        return apply_gesture(study, IMAGE, 1, edit, exam=EXAMS[exam], selected=1, target=then)[1]

    assert [goes_to("lesion", edit) for edit in (LARGE, SMALL)] == [1, 2]
    assert goes_to("fetus", LARGE, Target("Fetus", "head"), Target("Fetus", "abdomen")) == 2


@pytest.mark.parametrize("start", [LARGE, Landmarks((120, 110), (90, 176), (150, 176))])
def test_placing_a_ventricle_is_no_review(start):
    study, scan = after("heart", start), Scan.from_arrays([np.zeros(SHAPE)] * 2)
    if isinstance(start, Landmarks):
        assert examine(study, scan).step.action == "crossing"
        study = after("heart", start, LARGE)
    assert examine(study, scan).step.action == "carry"
    study = place(study, 1, 1, oval(55, 60, x=120), exam=EXAMS["heart"])
    assert "ef_percent" not in examine(study, scan)
    assert "ef_percent" in examine(study.accepted(1, [0]), scan)
