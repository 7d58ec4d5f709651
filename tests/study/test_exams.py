import math

import numpy as np
import pytest

from camgui import CamguiError, Outline, Scan, Study
from camgui.study.calibration import Calibration
from camgui.study.exams import units
from camgui.study.exams.catalogue import EXAMS
from camgui.study.gestures import after_edit
from camgui.study.table import rows
from camgui.study.visit import Visit, examine
from tests.study.made import CARRIED, bullet, oval, scan_of, texts


def study_of(exam, *structures, mm=1.0):
    study = Study(exam=exam, calibration=Calibration((mm, mm), "a test") if mm else None)
    for outlines in structures:
        by_frame = outlines if isinstance(outlines, dict) else {0: outlines}
        study = study.with_outlines(
            study.next_id, by_frame, EXAMS[exam].new_name(item.name for item in study.structures)
        )
    return study


def beat(count=9, **fields):
    """Largest on frame 1, smallest on frame 5, and drawn on frame 3."""
    widths = {f: 44 + 6 * math.cos((f - 1) * math.pi / 4) for f in range(count)}
    return {f: oval(w, 80, **({} if f == 3 else fields)) for f, w in widths.items()}


@pytest.mark.parametrize("exam", EXAMS)
def test_an_exam_starts_with_a_prompt_and_gives_only_ratios_without_millimetres(exam):
    assert examine(Study(), scan_of(), exam).step.action == "outline"
    findings = examine(study_of(exam, beat(), mm=None), scan_of(9))
    assert not any(key.endswith(("_mm", "_ml", "_days")) for key in findings)
    assert findings.step.action == "scale"
    assert findings.scales[0].startswith("Pixels, because")


def test_an_unknown_exam_is_refused_with_the_choices():
    with pytest.raises(CamguiError, match="lesion"):
        examine(Study(), scan_of(), "liver")


def test_a_lesion_in_one_view_has_no_width_or_volume():
    findings = examine(study_of("lesion", oval(76, 44, angle=20), mm=0.25), scan_of())
    assert texts(findings)["Size"] == "19 × 11 mm"
    assert (findings["length_mm"], findings["height_mm"]) == pytest.approx((19, 11), rel=1e-3)
    assert findings["taller_than_wide"] == 0
    assert not {"width_mm", "volume_ml"} & set(findings)
    assert findings.step.action == "role"


def test_a_slanting_lesions_height_agrees_with_taller_than_wide():
    """Its longest diameter is the steeper one, yet it reaches further across than down."""
    corners = np.array([[20, 20], [60, 22], [70, 75], [10, 62]], float)
    study = Study().with_outlines(1, {0: Outline(corners, (100, 100))})
    scan = Scan.from_arrays([np.zeros((100, 100))])
    findings = examine(study.calibrated(Calibration((1, 1))), scan, "lesion")
    assert findings["taller_than_wide"] == 0
    assert findings["length_mm"] > findings["height_mm"]


def test_taller_than_wide_is_judged_in_millimetres_not_pixels():
    study = study_of("lesion", oval(60, 40)).calibrated(Calibration((0.1, 0.2)))
    findings = examine(study, scan_of())
    assert findings["taller_than_wide"] == 1
    assert (findings["length_mm"], findings["height_mm"]) == pytest.approx((8, 6), rel=1e-3)


def test_two_views_give_the_same_volume_in_one_file_or_two_and_in_either_order():
    along, across = oval(30, 10, x=100), oval(20, 11, x=300)
    one_file = study_of("lesion", along, across).with_role(2, "second view of 1").renamed(1, "Cyst")
    first, second = study_of("lesion", along), study_of("lesion", oval(40, 22), mm=0.5)
    for findings in (
        examine(one_file, scan_of()),
        examine(first, scan_of(), other=(second, scan_of())),
        examine(second, scan_of(), other=(first, scan_of())),
    ):
        assert texts(findings)["Size"] == "30 × 20 × 10 mm"
        assert findings["volume_ml"] == pytest.approx(3.1416, rel=1e-3)
        assert len(findings.key_frames) == 2


def test_two_lesions_are_not_taken_for_two_views():
    study = study_of("lesion", oval(30, 10, x=100), oval(20, 11, x=300))
    assert "volume_ml" not in examine(study, scan_of())
    other = study_of("lesion", oval(20, 10)).renamed(1, "Lesion 2")
    results = examine(study, scan_of(), other=(other, scan_of())).results
    assert [result.subject for result in results if result.key == "volume_ml"] == ["Lesion 2"]


def test_follicles_are_counted_and_sorted_and_a_doubtful_one_is_named():
    study = study_of("follicles", oval(8, 6), oval(20, 16), oval(13, 11, doubtful=True))
    findings = examine(study, scan_of())
    assert [(result.subject, result.text) for result in findings.results] == [
        ("", "3"),
        ("Follicle 2", "18.0 mm"),
        ("Follicle 3", "12.0 mm"),
        ("Follicle 1", "7.0 mm"),
    ]
    assert findings.to_review == ["Follicle 3: to be checked"]
    assert (findings.step.action, findings.step.view.annotation.id) == ("review", 3)


def test_a_head_gives_its_ellipse_and_says_why_an_age_is_missing():
    findings = examine(study_of("head", oval(180, 140, angle=30), mm=0.5), scan_of())
    assert texts(findings) == {
        "HC": "252 mm",
        "Gestational age": "27 w 2 d ± over 14 d",
        "BPD": "70.0 mm",
        "OFD": "90.0 mm",
    }
    small = examine(study_of("head", oval(25, 20)), scan_of())
    assert "gestational_age_days" not in small
    assert "14 to 34 weeks" in small.notes[0]


def test_an_ejection_fraction_waits_for_both_frames_to_be_reviewed():
    study, scan = study_of("heart", beat(**CARRIED)), scan_of(9)
    findings = examine(study, scan)
    assert [(key.view.frame, key.proposed) for key in findings.key_frames] == [(1, True), (5, True)]
    assert findings["edv_ml"] == pytest.approx(math.pi / 6 * 50 * 50 * 80 / 1000, rel=1e-3)
    assert {result.status for result in findings.results} == {"unreviewed"}
    for frame in (1, 5):
        assert not {"ef_percent", "fac_percent"} & set(findings)
        assert (findings.step.action, findings.step.frame) == ("review", frame)
        study = study.accepted(1, [frame])
        findings = examine(study, scan)
    assert findings["ef_percent"] == pytest.approx(100 * (1 - (38 / 50) ** 2), abs=0.05)
    assert findings["fac_percent"] == pytest.approx(24, abs=0.05)
    assert findings.to_review == []


def test_a_doubtful_outline_withholds_the_ejection_fraction_too():
    study = study_of("heart", {0: oval(50, 80), 1: oval(38, 70, doubtful=True)})
    assert "ef_percent" not in examine(study, scan_of(2))


def test_a_doubtful_ventricle_is_checked_before_it_is_carried():
    study = study_of("heart", oval(50, 80, doubtful=True))
    assert examine(study, scan_of(9)).step.action == "review"
    assert examine(study.accepted(1, [0]), scan_of(9)).step.action == "carry"


def test_the_user_chooses_the_frames_and_a_wrong_choice_gives_no_number():
    study, scan = study_of("heart", beat()), scan_of(12)
    full, empty = (key.choice for key in examine(study, scan).key_frames)
    chosen = examine(study.with_choice(empty, 3), scan)
    assert chosen["fac_percent"] == pytest.approx(12, abs=0.05)
    assert [key.proposed for key in chosen.key_frames] == [True, False]
    swapped = examine(study.with_choice(full, 5).with_choice(empty, 1), scan)
    assert not swapped.results
    assert "no smaller" in swapped.notes[0]
    assert examine(study.with_choice(empty, 11), scan).step.frame == 11


def test_a_corrected_frame_stays_the_chosen_one():
    before, scan = study_of("heart", beat(**CARRIED)), scan_of(9)
    after = before.with_outlines(1, {1: oval(46, 80)})
    assert examine(after, scan).key_frames[0].view.frame != 1
    pinned = after_edit(before, after, scan)
    assert examine(pinned, scan).key_frames[0].view.frame == 1
    assert not pinned.without(1).choices


def test_the_two_frames_are_proposed_in_one_beat():
    outlines = beat(16) | {1: oval(52, 80), 13: oval(36, 80), 15: oval(53, 80)}
    scan = scan_of(16, frame_times=tuple(0.1 * frame for frame in range(16)))
    findings = examine(study_of("heart", outlines), scan)
    assert [key.view.frame for key in findings.key_frames] == [1, 5]


def test_biplane_discs_pair_apex_with_apex_however_the_views_are_turned():
    four = study_of("heart", {0: bullet(50, 80), 1: bullet(36, 70)})
    two = study_of("heart", {0: bullet(40, 80, 3), 1: bullet(30, 70, 3)})
    findings = examine(four, scan_of(2), other=(two, scan_of(2)))
    assert findings["edv_ml"] == pytest.approx(math.pi / 6 * 50 * 40 * 80 / 1000, rel=0.005)
    assert findings["ef_percent"] == pytest.approx(100 * (1 - 75600 / 160000), abs=0.1)
    assert not findings.notes
    short = study_of("heart", {0: bullet(40, 65), 1: bullet(30, 60)})
    assert "foreshortened" in examine(four, scan_of(2), other=(short, scan_of(2))).notes[0]


@pytest.mark.parametrize(
    ("empty", "header", "why"),
    [
        (oval(38, 70), {"frame_times": (0, 0.03)}, "0.03 s apart"),
        (oval(49.8, 80), {}, "hardly changes"),
        (oval(10, 30), {}, "all but vanishes"),
    ],
)
def test_an_ejection_fraction_that_cannot_be_right_is_withheld_with_why(empty, header, why):
    findings = examine(study_of("heart", {0: oval(50, 80), 1: empty}), scan_of(2, **header))
    assert (findings.results, findings.step.action) == ([], "review")
    assert why in findings.notes[0]


def test_a_loop_that_is_stored_as_slices_gives_its_results_with_a_note():
    findings = examine(study_of("heart", beat()), scan_of(9, axis="slice", slice_spacing=1.0))
    assert ("ef_percent" in findings, "slices" in findings.notes[0]) == (True, True)


def test_the_area_change_is_the_a4c_views_whichever_file_is_open():
    four = study_of("heart", {0: oval(50, 80), 1: oval(40, 80)}).with_role(1, "a4c"), scan_of(2)
    two = study_of("heart", {0: oval(50, 80), 1: oval(30, 80)}).with_role(1, "A2C"), scan_of(2)
    for open_one, other in ((four, two), (two, four)):
        assert examine(*open_one, other=other)["fac_percent"] == pytest.approx(20, abs=0.05)


def test_slices_give_a_volume_unless_one_is_missed():
    radii = {f: math.sqrt(400 - (2 * f - 19) ** 2) for f in range(20)}
    outlines = {f: oval(2 * r, 2 * r, **({} if f == 9 else CARRIED)) for f, r in radii.items()}
    study, scan = study_of("general", outlines), scan_of(20, axis="slice", slice_spacing=2.0)
    assert examine(study, scan)["volume_ml"] == pytest.approx(4 / 3 * math.pi * 8, rel=0.005)
    (row,) = (row for row in rows(Visit([(study, scan)]), scan) if row["volume_ml"])
    assert (row["status"], row["result_status"]) == ("edited", "unreviewed")
    assert "volume_ml" not in examine(study.without(1, 4), scan)
    assert "volume_ml" not in examine(study, scan_of(20))


def test_results_are_columns_of_the_table_on_their_own_rows():
    table = rows(Visit([(study_of("heart", beat()), scan_of(9))]))
    assert [row["frame"] for row in table if row["ef_percent"]] == [2]
    assert [row["frame"] for row in table if row["esv_ml"]] == [6]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (units.size(8.24, 5.0), "8.2 × 5.0 mm"),
        (units.size(19.4, 0.4), "19 × 0.4 mm"),
        (units.area(42.3), "42 mm²"),
        (units.area(164), "1.6 cm²"),
        (units.volume(0.304), "0.30 mL"),
        (units.volume(112.4), "112 mL"),
    ],
)
def test_numbers_read_as_clinicians_write_them(text, expected):
    assert text == expected
