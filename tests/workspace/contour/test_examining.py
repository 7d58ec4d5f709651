import numpy as np
import pytest

from camgui.study.exams.results import Target
from tests.io.made import dicom, region
from tests.workspace.contour import scenes
from tests.workspace.contour.scenes import ACROSS_LEFT, ACROSS_RIGHT

TIMING = {"FrameTime": 70, "FrameIncrementPointer": 0x00181063}
LONG, SHORT = [(90, 100), (210, 100)], [(110, 100), (190, 100)]


def phases(clinic):
    clinic.finish()
    return [phase.view.frame for phase in clinic.examining.sheet.phases]


def answers(clinic):
    clinic.finish()
    return clinic.examining.sheet.answers(clinic.examining.selected_id)


def answer(clinic, caption):
    clinic.examining.assign(answers(clinic)[caption])
    clinic.finish()


def choose(clinic, label, nth=0):
    clinic.examining.choose_row(
        [it for it in clinic.examining.sheet.rows if it.label == label][nth]
    )
    clinic.finish()


@pytest.fixture
def file(tmp_path):
    def write(name, pixels, study="1.2.3", **tags):
        regions = [region(0, 0, 299, 199, 0.025)]
        return dicom(tmp_path / name, pixels, regions, StudyInstanceUID=study, **tags)

    return write


@pytest.fixture
def views(clinic, file):
    """Two files of one lesion. The first is open, and outlined as its sagittal view."""
    paths = file("long", scenes.oval((60, 30))), file("short", scenes.oval((40, 30)))
    clinic.open(paths[0], "lesion")
    clinic.drag(LONG)
    answer(clinic, "Sagittal")
    return paths


def test_the_exam_holds_across_a_visit_and_not_for_the_next_patient(clinic, views, file):
    clinic.open(views[1])
    assert clinic.editor.exam.key == "lesion"
    choose(clinic, "Transverse")
    clinic.open(file("other", scenes.two_discs(), "1.2.4", PatientID="P-1", PatientName="B^C"))
    assert clinic.editor.exam.key == "general" and clinic.editor.target is None
    clinic.open(views[0])
    assert clinic.editor.exam.key == "lesion"


def test_changing_the_exam_renames_only_what_has_no_name(clinic):
    clinic.drag(ACROSS_LEFT)
    clinic.drag(ACROSS_RIGHT)
    clinic.examining.rename(clinic.examining.sheet.view_of(1), "Cyst")
    clinic.examining.choose_exam("lesion")
    assert clinic.names == ["Cyst", "Lesion 1"] and clinic.examining.names == ["Cyst"]
    clinic.examining.choose_exam("head")
    assert clinic.names == ["Cyst", "Lesion 1"]
    for _ in range(2):
        clinic.workspace.undo()
    assert clinic.names == ["Cyst", "Outline 2"] and clinic.editor.exam.key == "general"


def test_an_outline_on_another_image_joins_a_finding_only_when_the_user_says_so(clinic, views):
    clinic.open(views[1])
    clinic.drag(SHORT)
    assert "volume_ml" not in clinic.findings
    offered = ["Lesion 1, transverse", "Lesion 2, transverse", "Lesion 2, sagittal"]
    assert list(answers(clinic)) == offered
    answer(clinic, offered[0])
    assert clinic.findings["volume_ml"] == pytest.approx(0.5236 * 3 * 2 * 1.5, rel=0.15)
    assert not answers(clinic)
    clinic.examining.unassign()
    assert "volume_ml" not in clinic.findings and list(answers(clinic)) == offered


def test_a_chosen_row_is_filled_from_any_image_and_then_leads_back_to_it(clinic, views):
    choose(clinic, "Transverse")
    assert clinic.examining.step.target == Target("Lesion 1", "transverse")
    clinic.open(views[1])
    clinic.drag(SHORT)
    volume = clinic.findings["volume_ml"]
    assert clinic.editor.target is None
    for label, path in (("Sagittal", views[0]), ("Transverse", views[1])):
        choose(clinic, label)
        assert clinic.workspace.scan.path == path and clinic.outline
        assert clinic.findings["volume_ml"] == pytest.approx(volume)


def test_a_name_and_a_site_go_to_every_view_of_a_finding(clinic, views):
    choose(clinic, "Transverse")
    clinic.open(views[1])
    clinic.drag(SHORT)
    clinic.examining.rename(clinic.examining.finding.views[0], "Mass")
    clinic.finish()
    clinic.examining.describe(clinic.examining.finding, site="Left breast, 2 o'clock")
    clinic.finish()
    clinic.open(views[0])
    structure = clinic.study.structures[0]
    assert (structure.name, structure.side, structure.site) == ("Mass", "left", "breast, 2 o'clock")
    assert len(clinic.findings.subjects) == 1


def test_calipers_fill_a_chosen_row_or_are_asked_about(clinic):
    clinic.open(scenes.measured(scenes.two_discs()), "lesion")
    choose(clinic, "Transverse")
    for ends in (ACROSS_LEFT, [(80, 80), (80, 120)], [(190, 100), (270, 100)]):
        clinic.editor.set_caliper(None, *ends)
    answer(clinic, "Lesion 1, sagittal")
    assert clinic.findings.text.startswith("Lesion 1: 20 × 15 × 10 mm")


def test_follicles_go_to_the_ovary_that_was_chosen(clinic):
    clinic.open(scenes.measured(scenes.ovary()), "follicles")
    choose(clinic, "Left ovary")
    for follicle in scenes.FOLLICLES[:2]:
        clinic.drag(scenes.across(*follicle))
    assert "left ovary" in clinic.examining.step.text
    choose(clinic, "Right ovary")
    clinic.drag(scenes.across(*scenes.FOLLICLES[2]))
    labels = [row.label for row in clinic.examining.sheet.rows]
    assert labels == ["Right ovary", "R1", "Left ovary", "L2", "L1"]


def outline_ventricle(clinic):
    clinic.click(scenes.APEX, *scenes.HINGES)
    assert clinic.examining.step.action == "crossing" and not clinic.outline.reviewed
    clinic.drag(scenes.WALL_TO_WALL)


@pytest.fixture
def ventricle(clinic):
    clinic.open(scenes.heart(), "heart")
    outline_ventricle(clinic)


def test_the_two_frames_are_shown_in_turn_and_only_then_the_ejection_fraction(clinic, ventricle):
    assert phases(clinic) == [1, 5]
    for frame in (1, 5):
        assert "ef_percent" not in clinic.findings and clinic.workspace.frame == frame
        clinic.examining.accept()
    assert clinic.findings["ef_percent"] == pytest.approx(100 * (1 - (26 / 41) ** 2), abs=8)


def test_a_chosen_frame_needs_its_own_review(clinic, ventricle):
    for _ in range(2):
        clinic.finish()
        clinic.examining.accept()
    clinic.finish()
    clinic.examining.choose_frame(clinic.examining.sheet.phases[1], 4)
    assert phases(clinic) == [1, 4] and "ef_percent" not in clinic.findings
    clinic.examining.propose_again()
    assert phases(clinic) == [1, 5] and "ef_percent" in clinic.findings


def test_three_clicks_on_each_of_two_frames_review_nothing(clinic):
    clinic.open(scenes.heart(), "heart")
    for frame, half in ((1, 41), (5, 26)):
        clinic.go(frame)
        clinic.click(scenes.APEX, (150 - half, 160), (150 + half, 160))
        assert not clinic.outline.settled
    assert len(clinic.names) == 1 and "ef_percent" not in clinic.findings


def test_a_second_loop_gives_biplane_volumes(clinic, file):
    loops = [file(name, np.array(scenes.beat(seed)), **TIMING) for seed, name in enumerate("ab")]
    for path in loops:
        clinic.open(path, "heart")
        outline_ventricle(clinic)
        if path is loops[0]:
            answer(clinic, "A2C")
        for _ in range(2):
            assert "ef_percent" not in clinic.findings
            clinic.examining.accept()
        assert "ef_percent" in clinic.findings
    assert clinic.findings.results[0].method.endswith("biplane")
    assert clinic.workspace.structure.role == "A4C"


def test_a_stray_click_or_drag_starts_no_second_view_of_a_heart(clinic):
    clinic.open(scenes.heart(), "heart")
    clinic.click(scenes.APEX, *scenes.HINGES)
    before = clinic.study
    clinic.click((30, 30))
    clinic.drag([(20, 100), (70, 100)])
    clinic.drag([(150, 40), (150, 150)])
    assert clinic.study is before and "wall to wall" in clinic.said[-1]
