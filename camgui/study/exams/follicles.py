"""Each ovary's follicles: how many, and the mean diameter of each, the largest first."""

from collections.abc import Sequence

from camgui.study.exams import units
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import DicomCode, Finding, Findings, Quantity, Result
from camgui.study.measure import Measurements
from camgui.study.model import SIDES
from camgui.study.patient import VisitDetails
from camgui.text import counted

COUNT = Quantity("follicle_count", "Follicles", "", phrase="")
IN_OVARY = {side: Quantity(f"{side}_follicle_count", "Follicles", "") for side in SIDES}
DIAMETER = Quantity(
    "mean_diameter_mm", "Mean diameter", "mm", DicomCode("11793-7", "LN", "Follicle Diameter"), "{}"
)
_SOURCE = (
    "Mean diameter of a follicle: Broekmans et al. 2010, doi:10.1016/j.fertnstert.2009.04.040."
)


def mean_diameter(measured: Measurements) -> float:
    return (measured.longest_diameter + measured.perpendicular_diameter) / 2


def find(ovaries: Sequence[Finding], _: VisitDetails) -> Findings:
    results = []
    for ovary in ovaries:
        views = sorted(ovary.views, key=lambda view: -mean_diameter(view.measured))
        if quantity := IN_OVARY.get(views[0].role):
            results.append(_count(quantity, ovary))
        for view in (view for view in views if view.in_mm):
            mean, detail = mean_diameter(view.measured), units.diameters(view.measured)
            quantity = DIAMETER._replace(label=view.annotation.name)
            results.append(Result(quantity, mean, [view], "mean of two diameters", detail))
    if len(ovaries) == 1 and not ovaries[0].views[0].role:
        results.insert(0, _count(COUNT, ovaries[0]))
    elif ovaries:
        every = [view for ovary in ovaries for view in ovary.views]
        total = COUNT._replace(label="Follicles in all")
        results.append(Result(total, len(every), every, "those outlined", overall=True))
    return Findings(results=results, sources=[_SOURCE] if results else [])


def _count(quantity: Quantity, ovary: Finding) -> Result:
    count = len(ovary.views)
    worded = quantity._replace(phrase=counted(count, "follicle"))
    return Result(worded, count, ovary.views, "those outlined", main=True, overall=True)


EXAM = Exam(
    "follicles",
    "Follicles",
    "The count in each ovary, and the mean diameter of each",
    "Follicle {}",
    tuple(
        Role(
            side,
            f"{side.capitalize()} ovary",
            prompt=f"Drag across each follicle of the {side} ovary.",
            name=f"{side[0].upper()}{{}}",
            label=lambda it: units.length(mean_diameter(it), it.unit),
        )
        for side in SIDES
    ),
    (COUNT, DIAMETER, *IN_OVARY.values()),
    find,
    grouping="by role",
    alternatives=True,
)
