import math

import pytest

from camgui import Visit
from camgui.study.exams import growth, units
from camgui.study.exams.results import Target
from tests.study.made import image, oval, texts


def circle(around, **fields):
    return oval(around / math.pi, around / math.pi, **fields)


def scanned(head=278.4, abdomen=253.8, femur=55.5, **header):
    marks = (circle(head), "head"), (circle(abdomen), "abdomen"), ((femur, 0), "femur")
    return Visit([image(mark, exam="fetus", **header) for mark in marks])


def test_each_formula_gives_its_worked_value():
    assert growth.weight(290, 270, 60) == pytest.approx(1732.9, abs=0.05)
    assert growth.gestational_age(250) == pytest.approx(189.8, abs=0.05)
    assert growth.gestational_age(250, 55) == pytest.approx(200.5, abs=0.05)
    worked = {
        growth.HEAD: (278.4, 9.25),
        growth.ABDOMEN: (253.8, 12.34),
        growth.FEMUR: (55.5, 2.24),
    }
    for standard, (mean, deviation) in worked.items():
        assert standard.value(30, 0) == pytest.approx(mean, abs=0.05)
        assert standard.value(30, 1) - standard.value(30, 0) == pytest.approx(deviation, abs=0.005)
    weights = [growth.WEIGHT.at_centile(30, centile) for centile in (10, 50, 90)]
    assert weights == pytest.approx([1252, 1435, 1649], abs=0.6)


@pytest.mark.parametrize("standard", [growth.HEAD, growth.ABDOMEN, growth.FEMUR, growth.WEIGHT])
def test_centiles_and_their_values_agree_at_every_age(standard):
    for weeks in range(standard.weeks[0], standard.weeks[1] + 1):
        for centile in (3, 50, 97):
            value = standard.at_centile(weeks, centile)
            assert standard.centile(weeks, value) == pytest.approx(centile)


def test_an_age_is_given_only_in_its_range_and_with_its_uncertainty():
    assert [growth.gestational_age(mm) for mm in (1e-3, 0.01, 80, 340, 1e6)] == [None] * 5
    assert units.weeks(189.8) == "27 w 0 d"
    assert texts(scanned(172, 148, 31).examine())["Gestational age"] == "19 w 6 d ± 10 d"


def test_a_growth_scan_from_three_files():
    found = scanned(290, 270, 60).examine()
    measured = [found[key] for key in ("hc_mm", "ac_mm", "fl_mm", "efw_g")]
    assert measured == pytest.approx([290, 270, 60, 1732.9], rel=1e-3)
    assert {"bpd_mm", "ofd_mm", "gestational_age_days"} <= set(found)
    assert (found.step.action, found.charts) == ("dates", [])
    assert [(it.label, it.done) for it in found.worksheet] == [
        ("Head", True),
        ("Abdomen", True),
        ("Femur", True),
    ]


@pytest.mark.parametrize("dates", [{"last_period": "2023-08-03"}, {"due_date": "2024-05-09"}])
def test_centiles_come_from_the_dates(dates):
    found = scanned(date="2024-02-29").with_details(**dates).examine()
    assert found["age_by_dates_days"] == 210
    assert [found[f"{it}_centile"] for it in ("hc", "ac", "fl")] == pytest.approx([50] * 3, abs=1)
    assert [chart.title for chart in found.charts] == ["HC", "AC", "FL", "Weight"]
    assert found.charts[-1].point == (30, found["efw_g"])


@pytest.mark.parametrize(
    ("date", "period", "why"),
    [
        ("", "2023-08-03", "no date"),
        ("2024-02-29", "2024-08-03", "not made during"),
        ("2024-02-29", "soon", "not a date"),
    ],
)
def test_dates_that_cannot_be_right_give_no_centile(date, period, why):
    found = scanned(date=date).with_details(last_period=period).examine()
    assert ("hc_centile" in found, why in found.notes[0]) == (False, True)


def test_a_size_that_no_fetus_has_gives_no_weight():
    found = scanned(femur=200).examine()
    assert not {"efw_g", "gestational_age_days"} & set(found)
    assert "FL" in found.notes[0]


def test_twins_are_not_mixed():
    first = [(circle(290), "head"), (circle(270), "abdomen"), ((60, 0), "femur")]
    twins = [image((*mark, "Twin A")) for mark in first[:2]] + [image((*first[2], "Twin B"))]
    assert "efw_g" not in Visit(twins).examine("fetus")
    found = Visit([*twins, image((*first[2], "Twin A"))]).examine("fetus")
    assert [it.subject for it in found.results if it.key == "efw_g"] == ["Twin A"]


def test_the_views_are_prompted_in_turn_and_a_head_drawn_for_the_head_exam_counts():
    files = scanned().pairs
    for count, role in enumerate(("head", "abdomen", "femur")):
        assert Visit(files[:count]).next_target("fetus", files[count][1]).role == role
    assert Visit([]).next_target("fetus", files[0][1]) == Target("Fetus", "head")
    head = image((circle(278.4), "", "Head"), exam="head")
    assert Visit([head, *files[1:]]).examine("fetus")["efw_g"] == scanned().examine()["efw_g"]
