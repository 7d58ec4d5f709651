"""The fetal head: an ellipse on the outer edge of the skull, and the age that it implies."""

import math

import numpy as np

from camgui.outline.model import Outline
from camgui.study.exams import units
from camgui.study.exams.model import Exam, Findings, Result, Step, each_frame, pending
from camgui.study.exams.views import View, Work
from camgui.study.measure import Measurements

FITTED_WEEKS = 14, 34


def gestational_age(circumference: float) -> float | None:
    """Days, from millimetres, or None outside the ages that the formula was fitted on.

    Papageorghiou et al. 2016, doi:10.1002/uog.15894.
    """
    if not 50 < circumference < 500:  # the formula turns round below 1 mm, and then overflows
        return None
    days = math.exp(0.05970 * math.log(circumference) ** 2 + 6.409e-9 * circumference**3 + 3.3258)
    return days if FITTED_WEEKS[0] <= days / 7 <= FITTED_WEEKS[1] else None


def find(work: Work) -> Findings:
    views = work.views()
    if not views:
        return Findings(Step("Drag across the skull, from front to back.", "outline"))
    results = [result for view in views if view.in_mm for result in _results(view)]
    heads = [result.value for result in results if result.key == "hc_mm"]
    notes = []
    if not all(map(gestational_age, heads)):
        notes.append(
            "No gestational age: the formula holds from {} to {} weeks.".format(*FITTED_WEEKS)
        )
    step = pending(views) or Step(
        "Fit the ellipse to the skull's outer edge, then make the report.", "report"
    )
    return Findings(step, results, each_frame(views), notes)


def _results(view: View) -> list[Result]:
    ellipse, views = view.measured.ellipse, [view]
    around, major, minor = ellipse.circumference, ellipse.major, ellipse.minor
    results = [Result("hc_mm", "HC", around, units.size(around), views, "by the ellipse", True)]
    if days := gestational_age(around):
        note = "from HC, by INTERGROWTH-21st"
        results.append(
            Result(
                "gestational_age_days",
                "Gestational age",
                days,
                units.weeks(days),
                views,
                note,
                True,
            )
        )
    return [
        *results,
        Result("bpd_mm", "BPD", minor, units.length(minor), views, "outer to outer"),
        Result("ofd_mm", "OFD", major, units.length(major), views, "outer to outer"),
    ]


def _label(it: Measurements) -> str:
    return f"HC {units.size(it.ellipse_circumference)}" if it.unit == "mm" else units.diameters(it)


def _axes(_: Outline, it: Measurements) -> np.ndarray:
    return it.ellipse.curve(4)[[[0, 2], [1, 3]]] / it.factors


EXAM = Exam(
    "head",
    "Fetal head",
    "HC, BPD and OFD, and gestational age",
    "Head",
    find,
    ("hc_mm", "bpd_mm", "ofd_mm", "gestational_age_days"),
    gesture="ellipse",
    label=_label,
    dimensions=_axes,
    source="Gestational age: INTERGROWTH-21st, Papageorghiou et al. 2016, doi:10.1002/uog.15894.",
)
