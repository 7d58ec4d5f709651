"""An ovary's follicles: how many, and the mean diameter of each, the largest first."""

from camgui.study.exams import units
from camgui.study.exams.model import Exam, Findings, Result, Step, each_frame, pending
from camgui.study.exams.views import Work
from camgui.study.measure import Measurements


def mean_diameter(measured: Measurements) -> float:
    return (measured.longest_diameter + measured.perpendicular_diameter) / 2


def find(work: Work) -> Findings:
    views = sorted(work.views(), key=lambda view: -mean_diameter(view.measured))
    if not views:
        return Findings(Step("Drag across each follicle.", "outline"))
    count = len(views)
    results = [
        Result("follicle_count", "Follicles", count, str(count), views, main=True, overall=True)
    ]
    for view in views:
        if view.in_mm:
            mean, note = mean_diameter(view.measured), units.diameters(view.measured)
            text = units.length(mean)
            results.append(Result("mean_diameter_mm", "Mean diameter", mean, text, [view], note))
    step = pending(views) or Step("Drag across the next follicle, or make the report.", "report")
    return Findings(step, results, each_frame(views))


EXAM = Exam(
    "follicles",
    "Follicles",
    "The count, and the mean diameter of each",
    "Follicle {}",
    find,
    ("follicle_count", "mean_diameter_mm"),
    one_each=True,
    label=lambda it: units.length(mean_diameter(it), it.unit),
    source="Mean of the longest diameter and the longest at right angles to it: "
    "Broekmans et al. 2010, doi:10.1016/j.fertnstert.2009.04.040.",
)
