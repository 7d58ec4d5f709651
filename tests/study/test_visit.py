import datetime
import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import camgui
from camgui import CamguiError, Study, Visit
from camgui.study.exams.catalogue import EXAMS
from camgui.study.exams.results import Target
from camgui.study.model import SECOND_VIEW
from camgui.study.patient import Patient, VisitDetails
from camgui.study.table import rows
from tests.study.made import bullet, image, lesion, oval, scan_of, texts

ZOE = Patient("Åberg, Zoë", "4711", sex="F")


@pytest.mark.parametrize(
    ("one", "other", "cause"),
    [
        ({"details": ZOE}, {"details": replace(ZOE, id="12")}, "differ in ID"),
        ({"details": ZOE}, {"details": replace(ZOE, sex="M")}, "differ in sex"),
        ({"details": ZOE}, {}, "Only one"),
        ({"date": "2024-02-29"}, {"date": "2024-03-01"}, "different days"),
        (
            {"details": Patient("Anonymous", sex="F", age="030Y"), "visit_key": "1.2"},
            {"details": Patient("Anonymous", sex="M", age="070Y"), "visit_key": "1.3"},
            "sex and age",
        ),
        (
            {"details": Patient("Anonymous"), "visit_key": "1.2"},
            {"details": Patient("Anonymous"), "visit_key": "1.3"},
            "different studies",
        ),
    ],
)
def test_a_visit_is_one_patients_one_examination(one, other, cause):
    for pairs in itertools.permutations([image(**one), image(**other)]):
        with pytest.raises(CamguiError, match=cause):
            Visit(pairs)
        with pytest.raises(CamguiError, match=cause):
            camgui.examine(*pairs[0], "lesion", other=pairs[1])


def test_a_file_that_says_little_does_not_bridge_two_patients():
    files = [image(details=replace(ZOE, sex=sex)) for sex in ("F", "", "M")]
    with pytest.raises(CamguiError, match="sex"):
        Visit(files)


@pytest.mark.parametrize("given", [None, [Study()], [image()[::-1]], [(Study(), "a.dcm")]])
def test_what_is_no_list_of_pairs_is_refused(given):
    with pytest.raises(CamguiError, match="pairs"):
        Visit(given)


def test_typed_details_fill_only_what_the_files_leave_empty():
    typed = VisitDetails(Patient("Other", birth_date="1970-01-02"), date="2020-01-01")
    visit = Visit([image(details=ZOE, date="2024-02-29")], typed)
    assert (visit.patient, visit.date) == (replace(ZOE, birth_date="1970-01-02"), "2024-02-29")
    plain = Visit([image(details=Patient("Anonymous"))], typed)
    assert (plain.patient.name, plain.date) == ("Other", "2020-01-01")
    assert VisitDetails.from_record(typed.to_record()) == typed


@pytest.mark.parametrize("exam", ["lesion", "organ"])
@pytest.mark.parametrize(
    "files",
    [
        [[(oval(20, 8), "transverse")], [(oval(15, 9), "sagittal")]],
        [[(oval(20, 8), "Transverse"), (oval(15, 9, x=300), "SAGITTAL")]],
        [[((20, 0), "transverse"), ((0, 8), "transverse")], [((15, 0), "sagittal")]],
        [[(oval(20, 8), "transverse", "cyst")], [((15, 0), "sagittal")]],
        [[(oval(20, 8), "transverse")], [(oval(15, 9), "")]],
    ],
)
def test_three_diameters_come_from_outlines_or_calipers_by_role(exam, files):
    found = Visit([image(*marks) for marks in files]).examine(exam)
    sides = [found[f"{side}_mm"] for side in ("length", "width", "height", "size")]
    assert sides == pytest.approx([15, 20, 8, 20], rel=1e-3)
    assert found["volume_ml"] == pytest.approx(math.pi / 6 * 2.4, rel=1e-3)
    assert not found.notes


def test_a_volume_gives_the_worked_value_and_prints_its_factor():
    visit = lesion(50, 20, 15, "Organ 1", "organ")
    assert visit.examine()["volume_ml"] == pytest.approx(7.85, abs=0.01)
    lobe = visit.described("Organ 1", side="left", site="thyroid lobe").examine()
    (volume,) = (it for it in lobe.results if it.key == "volume_ml")
    assert (volume.value, volume.method[:5]) == (pytest.approx(7.185, abs=0.01), "0.479")
    assert lobe.text == "Left thyroid lobe: 50 × 20 × 15 mm, 7.2 mL"


@pytest.mark.parametrize(
    "roles", [("transverse", "sagittal"), ("sagittal", "transverse"), ("", "")]
)
def test_sizes_do_not_jump_as_an_outline_turns(roles):
    other, found = image((oval(15, 12), roles[1])), []
    for angle in [*range(0, 180, 15), 44, 46]:
        turned = image((oval(20, 8, angle=angle), roles[0]))
        result = Visit([turned, other]).examine("lesion")
        found.append([result[key] for key in ("length_mm", "width_mm", "height_mm", "volume_ml")])
        assert max(found[-1]) == result["size_mm"] == pytest.approx(20, rel=1e-3)
    assert np.ptp(found, axis=0).max() < 0.02


def test_taller_than_wide_names_its_view_and_only_the_thyroid_cites_ti_rads():
    views = [image((oval(14, 10), "transverse"), exam="lesion"), image((oval(8, 11), "sagittal"))]
    breast = Visit(views).described("Outline 1", side="right", site="breast, 10 o'clock").examine()
    assert texts(breast)["Taller than wide"] == "Yes in the sagittal view"
    assert breast.text.startswith("Right breast, 10 o'clock: 11 × 14 × 10 mm, 0.81 mL, taller")
    assert not breast.sources
    thyroid = Visit(views).described("Outline 1", site="Thyroid, upper pole").examine()
    assert thyroid["taller_than_wide"] == 0
    assert "TI-RADS" in thyroid.sources[0]


def test_two_views_that_disagree_in_depth_are_noted():
    files = [image((oval(20, 8), "transverse")), image((oval(15, 12), "sagittal"))]
    assert "8.0 mm and 12.0 mm" in Visit(files).examine("lesion").notes[0]


@pytest.mark.parametrize(
    "marks",
    [
        [("transverse", "Lesion 1"), ("sagittal", "Lesion 2")],
        [("transverse", "Lesion 1"), ("transverse", "Lesion 1")],
        [("transverse", "A"), ("sagittal", "A"), ("sagittal", "A")],
        [("", "A"), ("", "A"), ("", "A")],
    ],
)
def test_views_that_names_and_roles_do_not_join_stay_apart(marks):
    found = Visit([image((oval(20, 10), *mark)) for mark in marks]).examine("lesion")
    assert (len(found.subjects), "volume_ml" in found) == (len(marks), False)


def test_two_namesakes_on_one_image_are_not_taken_for_two_views():
    study, scan = image((oval(20, 10), "", "cyst"), (oval(9, 9, x=300), "", "cyst"))
    assert "volume_ml" not in camgui.examine(study, scan, "lesion")


def test_the_right_and_the_left_are_never_one_finding():
    files = zip(lesion(30, 20, 10).pairs, ("right", "left"), strict=True)
    found = Visit([(study.with_site(1, side), scan) for (study, scan), side in files]).examine()
    assert [it.title for it in found.subjects] == ["Lesion 1, left", "Lesion 1, right"]


def test_gathered_files_join_views_without_roles_only_if_they_were_paired():
    files = [image((oval(size, 10), "", "Lesion 1"), exam="lesion") for size in (20, 30, 40)]
    files = [
        (study, replace(it, decode=lambda _, n=n: np.full(3, n)))
        for n, (study, it) in enumerate(files)
    ]
    assert "volume_ml" not in Visit(files[:2], gathered=True).examine()
    files[0] = files[0][0].with_choice(SECOND_VIEW, files[2][1].fingerprint), files[0][1]
    for pairs in itertools.permutations(files):
        found = Visit(pairs, gathered=True).examine()
        assert [it.summary for it in found.subjects] == ["40 × 20 × 10 mm, 4.2 mL", "30 × 10 mm"]


def test_a_missing_file_costs_only_the_results_that_need_it():
    first, second = lesion(30, 20, 10).pairs, lesion(12, 11, 9, "Lesion 2").pairs
    found = Visit([*first, second[0]], missing=1).examine()
    assert [it.summary for it in found.subjects] == ["30 × 20 × 10 mm, 3.1 mL", "11 × 9 mm"]
    assert "1 file" in found.notes[0]


def test_each_study_is_read_by_its_own_exam():
    files = [*lesion(12, 11, 9).pairs, *lesion(50, 20, 15, "Organ 1", "organ").pairs]
    visit = Visit([*files, image(((30, 40), ""))], gathered=True)
    assert [(it.exam, it.name) for it in visit.examine().subjects] == [
        ("general", "Distance 1"),
        ("lesion", "Lesion 1"),
        ("organ", "Organ 1"),
    ]
    assert not visit.examine("head").results
    assert Visit(files).examine("organ")["length_mm"] == pytest.approx(50, rel=1e-3)


def test_changing_the_exam_keeps_a_findings_name():
    study, scan = image((oval(20, 10), "", "Lesion 1"), (oval(9, 9), ""), exam="lesion")
    ((changed, _),) = Visit([(study, scan)]).with_exam(scan, "head").pairs
    assert [item.name for item in changed.structures] == ["Lesion 1", "Head"]


def test_the_worksheet_is_ticked_from_any_image_and_the_role_is_asked():
    first, (blank, scan) = image((oval(20, 10), "transverse", "Lesion 1"), exam="lesion"), image()
    visit = Visit([first, (blank, scan)], gathered=True)
    assert [(it.label, it.done) for it in visit.examine("lesion").worksheet] == [
        ("Lesion 1, transverse", True),
        ("Lesion 1, sagittal", False),
        ("New lesion", False),
    ]
    assert visit.next_target("lesion", scan) == Target("Lesion 2")
    drawn = blank.with_outlines(1, {0: oval(30, 10)}, "Lesion 2").with_exam("lesion")
    visit = visit.with_study(scan, drawn)
    assert (visit.examine().step.action, visit.examine().step.view.scan) == ("role", scan)
    visit = visit.assigned(scan, 1, Target("Lesion 1", "sagittal"))
    assert visit.examine().text == "Lesion 1: 30 × 20 × 10 mm, 3.1 mL"
    assert visit.with_views_swapped("Lesion 1").examine()["length_mm"] == pytest.approx(20, 1e-3)


def test_each_ovary_is_counted_apart_under_the_names_on_the_image():
    right = image((oval(8, 6), "right", "R1"), (oval(20, 16), "right", "R2"), exam="follicles")
    left = image((oval(13, 11), "left", "L1"), exam="follicles")
    visit = Visit([left, right])
    found = visit.examine()
    assert (
        found.text == "Right ovary: 2 follicles, 18.0 mm, 7.0 mm\nLeft ovary: 1 follicle, 12.0 mm"
    )
    assert (found["follicle_count"], found["right_follicle_count"]) == (3, 2)
    largest = found.subjects[0].results[1]
    assert EXAMS["follicles"].caption(largest.views[0]) == f"{largest.label}  {largest.text}"
    assert visit.next_target("follicles", left[1]) == Target("L2", "left")


def test_a_loop_is_read_on_one_frame_by_every_display():
    study, scan = image(({0: oval(20, 10), 1: oval(30, 10)}, ""), exam="lesion")
    (key,) = Visit([(study, scan)]).examine().key_frames
    visit = Visit([(study.with_choice(key.choice, 0), scan)])
    assert (key.view.frame, visit.examine()["length_mm"]) == (1, pytest.approx(20, rel=1e-3))
    assert [row["length_mm"] for row in rows(visit)] == [visit.examine()["length_mm"], None]


def random_files(exam, random):
    def size(low=8, high=40):
        return float(random.uniform(low, high))

    def role(key):
        return key if random.random() < 0.8 else ""

    if exam == "heart":
        beats = ({0: bullet(size(45, 55), 80), 1: bullet(size(30, 40), 70)} for _ in range(2))
        return [image((it, role(key))) for it, key in zip(beats, ("A4C", "A2C"), strict=True)]
    if exam == "fetus":
        marks = [(oval(size(70, 90), 65), "head"), (oval(size(60, 80), 70), "abdomen")]
        return [image(mark) for mark in [*marks, ((size(45, 55), 0), "femur")]]
    keys = [it.key for it in EXAMS[exam].roles]
    names = random.choice(["A", "B", "Outline 1"], 4)
    shapes = (oval(size(), size(), angle=size(0, 180)) for _ in names)
    return [
        image((it, role(random.choice(keys)), str(n))) for it, n in zip(shapes, names, strict=True)
    ]


@pytest.mark.parametrize("exam", EXAMS)
def test_the_order_of_the_files_changes_no_result(exam):
    def told(pairs):
        found = Visit(pairs).examine(exam)
        return found.text, [(it.key, it.subject, it.value, it.note) for it in found.results]

    for seed in range(8):
        files = random_files(exam, np.random.default_rng(seed))
        assert all(told(pairs) == told(files) for pairs in itertools.permutations(files))


def test_the_order_of_frames_and_of_views_in_a_file_changes_no_result():
    frames = [(0, oval(50, 80)), (1, oval(44, 76)), (2, oval(38, 70))]
    found = [
        dict(camgui.examine(*image((dict(it), "")), "heart"))
        for it in itertools.permutations(frames)
    ]
    assert all(it == found[0] and "ef_percent" in it for it in found)
    marks = [((20, 0), "transverse"), ((0, 8), "transverse"), (oval(15, 9), "sagittal")]
    found = [dict(camgui.examine(*image(*it), "lesion")) for it in itertools.permutations(marks)]
    assert all(it == found[0] and "volume_ml" in it for it in found)


def test_a_follow_up_gives_each_change_the_interval_and_the_worked_doubling_time():
    side = (6000 / math.pi) ** (1 / 3)  # of a ball of 1 mL
    earlier = lesion(side, side, side, "Cyst", details=ZOE, date="2024-01-01")
    today = lesion(1.5 * side, side, side, details=ZOE, date="2024-06-29")
    paired = today.compared("Lesion 1", earlier, "cyst")
    found = paired.examine()
    assert (found["interval_days"], found["doubling_time_days"]) == pytest.approx(
        (180, 307.7), 1e-3
    )
    assert found["volume_change_percent"] == pytest.approx(50, abs=0.05)
    assert [texts(found)[f"Change in {it}"] for it in ("length", "width")] == ["+6.2 mm", "0.0 mm"]
    assert rows(paired)[0]["volume_change_ml"] == pytest.approx(0.5, abs=1e-3)
    assert "interval_days" in paired.described("Lesion 1", name="Cyst").examine()
    assert "interval_days" not in paired.uncompared("Lesion 1").examine()
    with pytest.raises(CamguiError, match="later"):
        earlier.compared("Cyst", today, "Lesion 1")


def test_a_follow_up_of_plain_pictures_says_that_it_has_no_interval():
    found = lesion(10, 10, 10).compared("Lesion 1", lesion(20, 10, 10)).examine()
    assert texts(found)["Change in length"] == "−10.0 mm"
    assert not {"interval_days", "doubling_time_days"} & set(found)
    assert "no date" in found.notes[0]


@pytest.mark.parametrize("other", [replace(ZOE, id="12"), Patient()])
def test_a_follow_up_is_of_the_same_patient(other):
    with pytest.raises(CamguiError, match="patient"):
        lesion(9, 9, 9, details=ZOE).compared("Lesion 1", lesion(8, 8, 8, details=other))


def test_an_empty_visit_prompts_for_each_exam():
    for exam in EXAMS:
        found = Visit([(Study(), scan_of())]).examine(exam)
        assert (found.step.action, found.text, "{" in found.step.text) == ("outline", "", False)


def test_default_names_do_not_pair_views_by_their_order():
    across = image((oval(20, 8), "transverse"), (oval(30, 9, x=60), "transverse"))
    along = image((oval(35, 9, x=60), "sagittal"), (oval(15, 8), "sagittal"))
    findings = Visit([across, along]).examine("lesion")
    assert "volume_ml" not in findings and len(findings.subjects) == 4
    assert any("the same name" in note for note in findings.notes)


def test_a_role_that_no_exam_has_is_named():
    visit = Visit([image((oval(20, 8), "transverse")), image((oval(15, 8), "sagital"))])
    assert any("unknown role 'sagital'" in note for note in visit.examine("lesion").notes)


def test_one_view_given_twice_gives_no_volume():
    study, scan = view = image((oval(20, 8), ""))
    with pytest.raises(camgui.CamguiError, match="twice"):
        camgui.examine(study, scan, "lesion", other=view)


def test_calipers_that_run_the_same_way_give_no_height():
    across = image(((20, 0), "transverse"), ((21, 2), "transverse"))
    findings = Visit([across, image(((30, 0), "sagittal"))]).examine("organ")
    assert not {"height_mm", "volume_ml"} & {*findings} and "same way" in findings.notes[0]


def test_dates_may_be_given_as_dates():
    visit = Visit([image((oval(100, 84), "head"))])
    dated = visit.with_details(date=datetime.date(2026, 5, 1), due_date=datetime.date(2026, 7, 10))
    assert dated.examine("fetus")["age_by_dates_days"] == 210


def test_a_side_is_said_once():
    study, scan = image((oval(20, 8), "left"))
    assert camgui.examine(study.with_site(1, "left"), scan, "follicles").text.startswith(
        "Left ovary: "
    )
