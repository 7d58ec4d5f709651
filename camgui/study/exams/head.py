"""The fetal head: an ellipse on the outer edge of the skull, and the age that it implies."""

from collections.abc import Sequence

import numpy as np

from camgui.outline.model import Outline
from camgui.study.exams import growth, units
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import DicomCode, Finding, Findings, NextStep, Quantity, Result
from camgui.study.exams.views import View
from camgui.study.measure import Measurements
from camgui.study.patient import VisitDetails

HC = Quantity("hc_mm", "HC", "mm", DicomCode("11984-2", "LN", "Head Circumference"))
BPD = Quantity("bpd_mm", "BPD", "mm", DicomCode("11820-8", "LN", "Biparietal Diameter"))
OFD = Quantity("ofd_mm", "OFD", "mm", DicomCode("11851-3", "LN", "Occipital-Frontal Diameter"), "")
AGE = Quantity(
    "gestational_age_days",
    "Gestational age",
    "days",
    DicomCode("18185-9", "LN", "Gestational Age"),
    "age by size {}",
)
NO_AGE = "No gestational age: the formula holds from {} to {} weeks.".format(*growth.DATING_WEEKS)
SOURCE = "Gestational age: INTERGROWTH-21st, Papageorghiou et al. 2016, doi:10.1002/uog.15894."


def ellipse_role(key: str, prompt: str, circumference: Quantity) -> Role:
    """The role of an outline that is finished as an ellipse, and measured round it."""

    def label(it: Measurements) -> str:
        around = f"{circumference.label} {units.size(it.ellipse_circumference)}"
        return around if it.unit == "mm" else units.diameters(it)

    return Role(key, key.capitalize(), "ellipse", prompt, label=label, dimensions=_axes)


def circumference(quantity: Quantity, view: View) -> Result:
    around = view.measured.ellipse_circumference
    return Result(quantity, around, [view], "round the ellipse", text=units.size(around), main=True)


def sizes(view: View) -> list[Result]:
    """HC, BPD and OFD."""
    ellipse = view.measured.ellipse
    return [
        circumference(HC, view),
        Result(BPD, ellipse.minor, [view], "outer to outer"),
        Result(OFD, ellipse.major, [view], "outer to outer"),
    ]


def age(head: Result, femur: Result | None = None) -> Result | None:
    """The age that the sizes imply, written with its uncertainty."""
    if (days := growth.gestational_age(head.value, femur.value if femur else None)) is None:
        return None
    either_way = growth.age_uncertainty(days)
    text = f"{units.weeks(days)} ± {f'{either_way:.0f}' if either_way else 'over 14'} d"
    method = f"from {'HC and FL' if femur else 'HC'}, by INTERGROWTH-21st"
    views = [*head.views, *(femur.views if femur else ())]
    return Result(AGE, days, views, method, text=text, main=True)


def find(findings: Sequence[Finding], _: VisitDetails) -> Findings:
    results, notes = [], []
    for view in (view for finding in findings for view in finding.views if view.in_mm):
        around, *diameters = sizes(view)
        dated = age(around)
        results += [around, *([dated] if dated else []), *diameters]
        notes += [] if dated else [NO_AGE]
    step = NextStep("Fit the ellipse to the skull's outer edge, then make the report.", "report")
    return Findings(step, results, notes=notes, sources=[SOURCE] if results else [])


def _axes(_: Outline, it: Measurements) -> np.ndarray:
    return it.ellipse.curve(4)[[[0, 2], [1, 3]]] / it.factors


ROLE = ellipse_role("head", "Drag across the skull, from front to back.", HC)
EXAM = Exam(
    "head",
    "Fetal head",
    "HC, BPD and OFD, and gestational age",
    "Head",
    (ROLE,),
    (HC, BPD, OFD, AGE),
    find,
    grouping="single",
)
