import numpy as np
import pytest

from camgui.workspace.autosave import Autosave
from tests.io.made import dicom, region
from tests.workspace.contour import scenes
from tests.workspace.contour.scenes import ACROSS_LEFT, ACROSS_RIGHT


def phases(clinic):
    clinic.finish()
    return [phase.view.frame for phase in clinic.examining.reading.phases]


def test_the_exam_is_kept_with_the_work_and_goes_on_to_fresh_scans(clinic):
    clinic.editor.choose_exam("lesion")
    assert not clinic.workspace.can_undo
    clinic.drag(ACROSS_LEFT)
    work = clinic.study
    assert work.exam == "lesion" and clinic.names == ["Lesion 1"]
    clinic.open(scenes.two_discs(seed=1))
    assert clinic.editor.exam.key == "lesion"
    clinic.editor.choose_exam("head")
    clinic.workspace.restore(work)
    assert clinic.editor.exam.key == "lesion"


def test_changing_the_exam_renames_only_what_the_user_has_not_named(clinic):
    clinic.drag(ACROSS_LEFT)
    clinic.drag(ACROSS_RIGHT)
    clinic.editor.rename(1, "Cyst")
    clinic.editor.choose_exam("follicles")
    assert clinic.names == ["Cyst", "Follicle 1"] and clinic.editor.names == ["Cyst"]
    clinic.workspace.undo()
    assert clinic.names == ["Cyst", "Outline 2"] and clinic.editor.exam.key == "general"


def test_the_results_on_show_follow_the_selection(clinic):
    clinic.drag(ACROSS_LEFT)
    clinic.drag(ACROSS_RIGHT)
    for id, name in ((1, "Outline 1"), (None, "Outline 2")):
        clinic.workspace.select(id)
        assert {result.subject for result in clinic.examining.results} == {name}


def test_a_second_view_on_the_same_scan_gives_a_volume(clinic):
    clinic.open(scenes.measured(scenes.two_discs()), "lesion")
    clinic.drag(ACROSS_LEFT)
    clinic.editor.start_new(second_of=1)
    assert "second view" in clinic.examining.step.text
    clinic.drag(ACROSS_RIGHT)
    assert clinic.findings["volume_ml"] == pytest.approx(1.77, rel=0.15)
    assert clinic.editor.second_of is None


@pytest.fixture
def view(clinic, tmp_path):
    """Writes a file of one view. The first is open and outlined."""

    def write(name, semi_axes, **tags):
        regions = [region(0, 0, 299, 199, 0.025)]
        return dicom(tmp_path / name, scenes.oval(semi_axes), regions, **tags)

    Autosave(clinic.workspace)
    clinic.editor.choose_exam("lesion")
    clinic.opener.open(write("long", (60, 30)))
    clinic.finish()
    clinic.drag([(90, 100), (210, 100)])
    return write


def test_a_second_file_is_opened_to_be_outlined_and_then_serves_both(clinic, view):
    clinic.examining.join(view("short", (40, 30)))
    clinic.finish()
    assert clinic.workspace.scan.name == "short"
    clinic.drag([(110, 100), (190, 100)])
    volume = clinic.findings["volume_ml"]
    assert volume == pytest.approx(0.5236 * 3 * 2 * 1.5, rel=0.15)
    clinic.examining.open_other()
    assert clinic.findings["volume_ml"] == pytest.approx(volume)
    assert clinic.workspace.scan.name == "long"
    clinic.examining.part()
    assert "volume_ml" not in clinic.findings


def test_another_patients_file_is_refused(clinic, view):
    failures, before = [], clinic.study
    clinic.workspace.failed.connect(failures.append)
    clinic.examining.join(view("other", (40, 30), PatientID="P-1", PatientName="B^C"))
    assert clinic.study is before and "different patients" in str(failures[0])


@pytest.fixture
def ventricle(clinic):
    clinic.open(scenes.heart(), "heart")
    clinic.click(scenes.APEX, *scenes.HINGES)
    clinic.examining.accept()
    clinic.carrying.finished.connect(clinic.examining.lead_to_review)
    clinic.carrying.start()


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
    clinic.examining.choose_frame(clinic.examining.reading.phases[1], 4)
    assert phases(clinic) == [1, 4] and "ef_percent" not in clinic.findings
    clinic.examining.propose_again()
    assert phases(clinic) == [1, 5] and "ef_percent" in clinic.findings


def test_a_second_loop_gives_biplane_volumes(clinic, tmp_path):
    Autosave(clinic.workspace)
    clinic.editor.choose_exam("heart")
    clinic.carrying.finished.connect(clinic.examining.lead_to_review)
    timing = {"FrameTime": 70, "FrameIncrementPointer": 0x00181063}
    for name, go in (("four", clinic.opener.open), ("two", clinic.examining.join)):
        regions = [region(0, 0, 299, 199, 0.025)]
        go(dicom(tmp_path / name, np.array(scenes.beat()), regions, **timing))
        clinic.finish()
        clinic.click(scenes.APEX, *scenes.HINGES)
        clinic.examining.accept()
        clinic.carrying.start()
        for _ in range(2):
            assert "ef_percent" not in clinic.findings
            clinic.examining.accept()
        assert "ef_percent" in clinic.findings
    assert clinic.findings.results[0].note.endswith("biplane")
