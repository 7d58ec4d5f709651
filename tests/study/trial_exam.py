"""An exam that camgui does not ship, to show that a new one is one file and a catalogue line."""

import camgui
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import Findings, Quantity, Result
from camgui.study.visit import Visit
from tests.io.made import box

VOLUME = Quantity("tube_ml", "Tube volume", "mL")


def find(tubes, details):
    results = []
    for tube in tubes:
        views = tube.seen_as("section") + tube.seen_as("run")
        if len(views) == 2 and all(view.in_mm for view in views):
            millilitres = views[0].measured.area * views[1].distance / 1000
            results.append(Result(VOLUME, millilitres, views, "area times length", main=True))
    return Findings(results=results)


ROLES = Role("section", "Section"), Role("run", "Run", "caliper", "Drag along {}.")
TRIAL = Exam("trial", "Tube", "The volume of a tube", "Tube", ROLES, (VOLUME,), find, "single")


def trial_visit(first, second):
    """A section of about 400 mm² on one scan, and a run of 30 mm on the other: "12 mL"."""
    study = camgui.Study(calibration=camgui.Calibration((1, 1)), exam=TRIAL.key)
    section = study.with_outlines(1, {0: box(5, 5, 24, 24)}, "Tube").with_role(1, "section")
    run = study.with_caliper(1, 0, (5, 10), (35, 10), "Tube").with_role(1, "run")
    return Visit([(section, first), (run, second)])
