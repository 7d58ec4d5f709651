"""A bladder, thyroid lobe, ovary or kidney: its three diameters and its volume."""

from collections.abc import Sequence

from camgui.study.exams import diameters, general
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding, Findings
from camgui.study.patient import VisitDetails

THYROID_LOBE = 0.479  # in place of π/6
_BRUNN = "A thyroid lobe's volume uses the factor of the World Health Organization: Brunn 1981."


def find(findings: Sequence[Finding], _: VisitDetails) -> Findings:
    results, notes, sources = [], [], []
    for finding in findings:
        lobe = finding.is_in("thyroid")
        sizes, remarks = diameters.sizes(finding, THYROID_LOBE if lobe else diameters.ELLIPSOID)
        results += sizes
        notes += remarks
        sources += [_BRUNN] if lobe else []
    views = [view for finding in findings for view in finding.views]
    notes += general.slice_notes(views)
    return Findings(general.slice_step(views), results, notes=notes, sources=sources)


EXAM = Exam(
    "organ",
    "Organ",
    "Three diameters and the volume of a bladder, thyroid lobe, ovary or kidney",
    "Organ {}",
    (diameters.TRANSVERSE, diameters.SAGITTAL),
    (*diameters.SIDES.values(), general.VOLUME, diameters.SIZE),
    find,
    alternatives=True,
    prompt="Drag across the organ, from edge to edge.",
    sites=("bladder", "thyroid lobe", "ovary", "kidney"),
)
