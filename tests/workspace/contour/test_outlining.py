from dataclasses import replace

import numpy as np
import pytest

from camgui.lab.scores import dice
from camgui.outline.edits import Click, Drag
from camgui.outline.guided.layers import shipped
from camgui.study.model import LabelClass
from camgui.workspace.contour.tracer import is_corrected
from tests.outline.shapes import disc_mask
from tests.workspace.contour import scenes
from tests.workspace.contour.scenes import ACROSS_LEFT, ACROSS_RIGHT, FOLLICLES, SHAPE


def radius(outline):
    return np.sqrt(outline.area() / np.pi)


def test_a_drag_is_previewed_and_then_gives_that_outline(clinic):
    clinic.outlining.drag(*ACROSS_LEFT)
    assert not clinic.study.structures
    preview = clinic.preview.outline
    clinic.outlining.end_drag(*ACROSS_LEFT)
    assert (clinic.outline.mask == preview.mask).all() and clinic.preview.outline is None
    assert dice(clinic.outline.mask, disc_mask((80, 100), 30, SHAPE)) > 0.95


def test_a_drag_across_the_outline_makes_it_again_and_elsewhere_makes_another(clinic):
    clinic.click((80, 100))
    clinic.drag(ACROSS_LEFT)
    assert clinic.names == ["Outline 1"] and clinic.outline.across == tuple(ACROSS_LEFT)
    clinic.drag(ACROSS_RIGHT)
    assert clinic.names == ["Outline 1", "Outline 2"] and clinic.outline.mask[100, 220]


def test_gestures_on_each_others_heels_all_count_in_order(clinic):
    outlining = clinic.outlining
    outlining.click((80, 100))
    outlining.click((95, 100), include=False)
    outlining.drag(*ACROSS_RIGHT)
    outlining.end_drag(*ACROSS_RIGHT)
    first, second = (outline for _, outline in clinic.study.outlines_on(0))
    assert first.mask[100, 80] and not first.mask[100, 95] and second.mask[100, 220]


def test_nothing_to_outline_is_said_and_keeps_the_selection(clinic):
    pixels = scenes.two_discs()
    pixels[:, 150:] = 0
    clinic.open(pixels)
    clinic.click((80, 100))
    before = clinic.study
    clinic.drag(ACROSS_RIGHT)
    assert clinic.study is before and "nothing to outline" in clinic.said[-1]
    assert clinic.workspace.structure is before.structures[0]


def test_a_click_that_changes_nothing_signs_nothing_off(clinic):
    clinic.click((80, 100))
    doubted = replace(clinic.outline, doubtful=True, reviewed=False)
    clinic.workspace.edit("Test", lambda study: study.with_outlines(1, {0: doubted}))
    clinic.click((82, 101))
    clinic.click((150, 20), include=False)
    assert clinic.outline is doubted and clinic.workspace.history.undo_text == "Test"
    clinic.click((100, 100), include=False)
    assert clinic.outline.settled


def test_sizes_step_both_ways_and_one_key_goes_round(clinic):
    clinic.open(scenes.nested())
    clinic.editor.set_method("roundness")
    clinic.drag(scenes.across((150, 100), 18))
    first = clinic.outline
    clinic.outlining.resize(1)
    assert clinic.outline.area() > 1.3 * first.area()
    clinic.outlining.resize(-1)
    assert clinic.outline is first
    seen = []
    for _ in range(clinic.outlining.size[1]):
        clinic.outlining.resize(1, wrap=True)
        seen.append(radius(clinic.outline))
    assert clinic.outline is first and any(abs(it - 60) < 4 for it in seen)
    for _ in range(5):
        clinic.outlining.resize(1)
    clinic.finish()
    assert "no larger outline" in clinic.said[-1]


def test_a_size_chosen_while_hovering_is_the_one_that_the_click_takes(clinic):
    clinic.open(scenes.nested())
    clinic.editor.set_method("roundness")
    clinic.outlining.hover((150, 100))
    clinic.finish()
    first = clinic.preview.outline
    clinic.outlining.resize(1, wrap=True)
    clinic.finish()
    chosen = clinic.preview.outline
    assert dice(chosen.mask, first.mask) < 0.85 and not clinic.study.structures
    clinic.outlining.hover((151, 101))
    clinic.click((151, 101))
    assert clinic.outline is chosen


def test_another_size_never_throws_a_correction_away(clinic):
    clinic.click((80, 100))
    clinic.click((100, 100), include=False)
    corrected = clinic.outline
    clinic.outlining.resize(1, wrap=True)
    assert not clinic.outlining.can_resize and clinic.outline is corrected


def test_a_new_click_never_repeats_an_outline(clinic):
    clinic.open(scenes.nested())
    clinic.editor.set_method("roundness")
    clinic.click((150, 100))
    clinic.editor.start_new()
    clinic.click((150, 100))
    first, second = (outline.mask for _, outline in clinic.study.outlines_on(0))
    assert dice(first, second) < 0.85


def test_the_network_waits_for_no_kernel_and_no_jigsaw(clinic):
    def refuse():
        raise AssertionError("the jigsaw was asked for")

    clinic.workspace.jigsaw_getter = lambda: refuse
    clinic.editor._image = None
    tracer, edits = clinic.editor.tracer(), [Click((80, 100)), Drag(*ACROSS_LEFT)]
    assert all(tracer.apply(edit)[0].structures and not clinic.editor.needs(edit) for edit in edits)
    clinic.editor.set_method("roundness")
    assert all(clinic.editor.needs(edit) for edit in edits)


def test_changing_the_method_traces_again_and_undo_changes_it_back(clinic):
    clinic.drag(ACROSS_LEFT)
    clinic.editor.set_method("roundness")
    assert clinic.outline.method == "roundness"
    clinic.workspace.undo()
    assert clinic.outline.method == clinic.editor.method == "guided"


def test_each_gesture_is_a_follicle_and_a_click_in_one_selects_it(clinic):
    clinic.open(scenes.measured(scenes.ovary()), "follicles")
    for follicle in FOLLICLES[:2]:
        clinic.drag(scenes.across(*follicle))
    clinic.click(FOLLICLES[2][0])
    assert clinic.names == ["R1", "R2", "R3"]
    sizes = [result.value for result in clinic.examining.finding.results][:4]
    assert sizes == pytest.approx([3, 11, 9, 7], abs=0.8)
    clinic.click(FOLLICLES[0][0])
    assert len(clinic.names) == 3 and clinic.workspace.structure.name == "R1"
    clinic.click((60, 79), extend=True)
    assert len(clinic.names) == 3 and clinic.outline.mask[79, 60]


def test_a_head_is_an_ellipse_by_either_method_and_counts_as_uncorrected(clinic):
    clinic.open(scenes.walled((90, 65)), "head")
    clinic.drag([(60, 100), (240, 100)])
    for method in ("guided", "roundness"):
        clinic.editor.set_method(method)
        outline = clinic.outline
        assert outline.ellipse[2:4] == pytest.approx((180, 130), rel=0.06)
        assert outline.method == method and not is_corrected(outline)


@pytest.mark.parametrize("turn", range(3))
def test_a_ventricles_three_points_may_come_in_any_order(clinic, turn):
    clinic.open(scenes.beat()[0], "heart")
    points = [scenes.APEX, *scenes.HINGES]
    clinic.click((10, 10))
    clinic.click((10, 10), include=False)
    clinic.click(*points[turn:], *points[:turn])
    assert clinic.names == ["Left ventricle"] and clinic.outline.edits[0].apex == scenes.APEX


def test_a_new_structure_takes_the_class_and_its_taught_network(clinic):
    cyst, mass = LabelClass(1, "cyst"), LabelClass(2, "mass")
    clinic.editor.taught = {mass.name: shipped()}
    for label, ends in ((cyst, ACROSS_LEFT), (mass, ACROSS_RIGHT)):
        clinic.editor.label = label
        clinic.drag(ends)
    made = [(it.name, it.label, outline.method) for it, outline in clinic.study.outlines_on(0)]
    assert made == [("cyst", cyst, "guided"), ("mass", mass, "taught")]


def test_a_read_only_scan_takes_no_edit(clinic):
    clinic.workspace.set_read_only("Open in another window.")
    clinic.drag(ACROSS_LEFT)
    assert not clinic.study.structures and clinic.said == ["Open in another window."]


@pytest.mark.parametrize("exam", ["general", "lesion", "organ"])
@pytest.mark.parametrize("gesture", ["click", "drag"])
@pytest.mark.parametrize("extend", [False, True])
def test_something_apart_is_a_new_finding_unless_shift_adds_it(clinic, exam, gesture, extend):
    clinic.open(scenes.two_discs(), exam)
    clinic.drag(ACROSS_LEFT)
    getattr(clinic, gesture)((220, 100) if gesture == "click" else ACROSS_RIGHT, extend=extend)
    outlines = [outline for _, outline in clinic.study.outlines_on(0)]
    assert [len(outline.parts) for outline in outlines] == ([2] if extend else [1, 1])
    assert clinic.outline.mask[100, 220] and not any(it.mask[100, 150] for it in outlines)


def test_a_click_in_another_outline_selects_it(clinic):
    clinic.drag(ACROSS_LEFT)
    clinic.drag(ACROSS_RIGHT)
    before = clinic.study
    clinic.click((80, 100))
    assert clinic.study is before and clinic.workspace.structure.name == "Outline 1"


def test_a_drag_over_a_counted_follicle_leaves_it_out(clinic):
    clinic.open(scenes.ovary(), "follicles")
    clinic.drag(scenes.across(*FOLLICLES[0]))
    clinic.drag([(46, 60), (120, 60)])
    first, second = (outline.mask for _, outline in clinic.study.outlines_on(0))
    assert second[60, 98] and (first & second).sum() < 0.02 * first.sum()


@pytest.mark.parametrize("method", ["guided", "roundness", "taught"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_second_drag_refines_by_any_method_and_either_may_come_first(clinic, method, order):
    clinic.open(scenes.oval((60, 30)))
    if method == "taught":
        clinic.editor.label, clinic.editor.taught = LabelClass(1, "Mass"), {"mass": shipped()}
    else:
        clinic.editor.set_method(method)
    lines = [((90, 100), (210, 100)), ((150, 70), (150, 130))][::order]
    for line in lines:
        clinic.drag(line)
    outline = clinic.outline
    assert len(clinic.names) == 1 and [outline.across, outline.crossing] == lines
    assert outline.method == method and not is_corrected(outline)
    assert outline.bounds == pytest.approx((90, 70, 210, 130), abs=3)
