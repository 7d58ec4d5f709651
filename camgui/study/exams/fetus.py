"""Fetal growth: the head, abdomen and femur, the weight and age that they imply, and centiles."""

from collections.abc import Sequence

import numpy as np

from camgui.study.exams import growth, head, units
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import (
    REPORT,
    Chart,
    DicomCode,
    Finding,
    Findings,
    NextStep,
    Quantity,
    Result,
)
from camgui.study.patient import VisitDetails, days_between

AC = Quantity("ac_mm", "AC", "mm", DicomCode("11979-2", "LN", "Abdominal Circumference"))
FL = Quantity("fl_mm", "FL", "mm", DicomCode("11963-6", "LN", "Femur Length"))
WEIGHT = Quantity("efw_g", "Weight", "g", DicomCode("11727-5", "LN", "Estimated Weight"), "EFW {}")
AGE_BY_DATES = Quantity("age_by_dates_days", "Age by dates", "days", phrase="age by dates {}")
_STANDARDS = {head.HC: growth.HEAD, AC: growth.ABDOMEN, FL: growth.FEMUR, WEIGHT: growth.WEIGHT}
_CENTILES = {
    it: Quantity(f"{it.key.partition('_')[0]}_centile", f"{it.label} centile", "centile")
    for it in _STANDARDS
}
_POSSIBLE = {head.HC: (50, 450), AC: (40, 500), FL: (4, 95)}  # mm, from 11 weeks to term
_CHARTED = 3, 10, 50, 90, 97
_PREGNANCY = 280  # days from the last period to the due date
_HADLOCK = "Weight: Hadlock et al. 1985, PMID 3881966."
_INTERGROWTH = (
    "Centiles: INTERGROWTH-21st, doi:10.1016/S0140-6736(14)61490-2 for the sizes and "
    "doi:10.1002/uog.22000 for the weight."
)


def find(fetuses: Sequence[Finding], details: VisitDetails) -> Findings:
    results: list[Result] = []
    charts: list[Chart] = []
    days, notes = _age_by_dates(details)
    for fetus in fetuses:
        own, remarks = _biometry(fetus)
        notes += remarks
        if own and days is not None:
            method = f"from the {'due date' if details.due_date else 'last period'}"
            own.append(Result(AGE_BY_DATES, days, fetus.views, method, text=units.weeks(days)))
            for result in [it for it in own if _is_charted(it, days / 7)]:
                own.append(_centile(result, days / 7))
                charts.append(_chart(result, days / 7, f"{fetus.name}: " * (len(fetuses) > 1)))
        results += own
    keys = {result.key for result in results}
    cited = {head.SOURCE: head.AGE.key in keys, _HADLOCK: WEIGHT.key in keys, _INTERGROWTH: charts}
    ask = NextStep("Give the pregnancy's dates for centiles, or make the report.", "dates")
    sources = [source for source, used in cited.items() if used]
    return Findings(ask if days is None else REPORT, results, (), notes, sources, charts)


def _biometry(fetus: Finding) -> tuple[list[Result], list[str]]:
    views = {view.role: view for view in fetus.views if view.in_mm}
    results = head.sizes(views["head"]) if "head" in views else []
    if "abdomen" in views:
        results.append(head.circumference(AC, views["abdomen"]))
    if femur := views.get("femur"):
        method = "by caliper" if femur.is_caliper else "longest diameter"
        results.append(Result(FL, femur.distance, [femur], method, main=True))
    sizes = {it.quantity: it for it in results if it.quantity in _POSSIBLE}
    wrong = [q.label for q, it in sizes.items() if not _POSSIBLE[q][0] < it.value < _POSSIBLE[q][1]]
    if wrong:
        which = " and ".join(wrong)
        return results, [f"No weight or age: no fetus has this {which}. Check it, and its scale."]
    if len(sizes) == len(_POSSIBLE):
        grams = growth.weight(*(sizes[it].value for it in _POSSIBLE))
        behind = [view for it in sizes.values() for view in it.views]
        method, detail = "Hadlock 1985, from HC, AC and FL", "± 15% in 19 cases of 20"
        results.append(Result(WEIGHT, grams, behind, method, detail, main=True))
    if head.HC not in sizes:
        return results, []
    age = head.age(sizes[head.HC], sizes.get(FL))
    return ([*results, age], []) if age else (results, [head.NO_AGE])


def _age_by_dates(details: VisitDetails) -> tuple[int | None, list[str]]:
    """Centiles need an age that does not come from the very sizes that they judge."""
    if not (details.due_date or details.last_period):
        return None, []
    days = days_between(details.due_date or details.last_period, details.date)
    if days is None:
        lacking = "the pregnancy's date is not a date" if details.date else "the scan has no date"
        return None, [f"No centiles: {lacking}."]
    days += _PREGNANCY if details.due_date else 0
    if not 0 < days < 45 * 7:
        return None, ["No centiles: by those dates, the scan was not made during this pregnancy."]
    first, last = growth.HEAD.weeks
    inside = first <= days / 7 <= last
    return days, [] if inside else [f"The charts of size run from {first} to {last} weeks."]


def _is_charted(result: Result, weeks: float) -> bool:
    standard = _STANDARDS.get(result.quantity)
    return standard is not None and standard.weeks[0] <= weeks <= standard.weeks[1]


def _centile(result: Result, weeks: float) -> Result:
    centile = _STANDARDS[result.quantity].centile(weeks, result.value)
    method, text = "INTERGROWTH-21st, at the age by dates", units.centile(centile)
    return Result(_CENTILES[result.quantity], centile, result.views, method, text=text)


def _chart(result: Result, weeks: float, whose: str) -> Chart:
    standard = _STANDARDS[result.quantity]
    ages = np.arange(standard.weeks[0], standard.weeks[1] + 0.25, 0.5).tolist()
    curves = {centile: [standard.at_centile(age, centile) for age in ages] for centile in _CHARTED}
    return Chart(whose + result.label, result.unit, ages, curves, (weeks, result.value))


EXAM = Exam(
    "fetus",
    "Fetal growth",
    "HC, BPD, AC and FL, with weight, age and centiles",
    "Fetus",
    (
        head.ROLE,
        head.ellipse_role("abdomen", "Drag across the abdomen, from skin to skin.", AC),
        Role("femur", "Femur", "caliper", "Drag along the femur, from end to end."),
    ),
    (*head.EXAM.quantities, AC, FL, WEIGHT, AGE_BY_DATES, *_CENTILES.values()),
    find,
    grouping="single",
    needs_dates=True,
)
