"""An exam's findings as the panel lists them, and the answers to "Which view is this?"."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from camgui.io.scan import Scan
from camgui.study.exams.grouping import is_unnamed
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding, KeyFrame, Result, Target, Task
from camgui.study.exams.views import View
from camgui.study.visit import Visit


class WorksheetRow(NamedTuple):
    """A line of the list: a finding's `heading`, a `task` of the exam, or just an annotation."""

    label: str
    view: View | None
    task: Task | None = None
    heading: Finding | None = None
    indented: bool = False


class Worksheet:
    """One exam's findings in a visit, seen from one of its scans. Make it on a worker thread."""

    def __init__(self, visit: Visit, exam: Exam, scan: Scan) -> None:
        self.visit, self.exam, self.scan = visit, exam, scan
        self.findings = visit.examine(exam.key)
        self._own = {
            view.annotation.id: (finding, view)
            for finding in self.findings.subjects
            for view in finding.views
            if view.scan is scan
        }
        self.rows = list(self._rows())

    @cached_property
    def phases(self) -> list[KeyFrame]:
        """The frames of this scan that the user may choose, such as end-diastole."""
        return [it for it in self.findings.key_frames if it.choice and it.view.scan is self.scan]

    def finding_of(self, id: int | None) -> Finding | None:
        """The finding that one of this scan's annotations belongs to."""
        return self._own[id][0] if id in self._own else None

    def view_of(self, id: int | None) -> View | None:
        return self._own[id][1] if id in self._own else None

    def results_for(self, finding: Finding, id: int | None) -> list[Result]:
        """A finding's results. If it counts many things, those of the others are left out."""
        if self.exam.grouping != "by role":
            return list(finding.results)
        view = self.view_of(id)
        return [it for it in finding.results if it.overall or it.views[0] is view]

    def answers(self, id: int | None) -> dict[str, Target]:
        """What an annotation that has no role could be, by the caption of each choice."""
        exam, finding, view = self.exam, self.finding_of(id), self.view_of(id)
        if finding is None or view is None or view.role:
            return {}
        roles = {
            it.key: it
            for it in exam.roles
            if it.key and (it.calipers_needed or not view.is_caliper)
        }
        tasks = [it for it in self.findings.worksheet if it.target.role in roles]
        if exam.grouping == "by role":
            return {task.label: task.target for task in tasks}
        unfilled = (it for it in tasks if not it.done and (view.is_caliper or not it.view))
        answers = {task.label: task.target for task in unfilled}
        name = finding.name
        if is_unnamed(name):
            names = (it.name for study, _ in self.visit.pairs for it in study.annotations)
            name = exam.new_name(names if exam.grouping == "named" else [])
        alone = all(target.name == name for target in answers.values())
        for key, role in roles.items() if exam.alternatives else ():
            if not (finding.seen_as(key) or Target(name, key) in answers.values()):
                answers[role.title if alone else f"{name}, {key}"] = Target(name, key)
        return answers

    def _rows(self) -> Iterator[WorksheetRow]:
        exam, tasks = self.exam, self.findings.worksheet
        if exam.grouping == "by role":
            for task in tasks:
                yield WorksheetRow(task.label, None, task)
                counted = _counted(self.findings.subject(task.label))
                yield from (
                    WorksheetRow(view.annotation.name, view, indented=True) for view in counted
                )
        elif exam.grouping == "named" and len(exam.roles) > 1:
            yield from self._rows_under_headings()
        else:
            yield from (WorksheetRow(task.label, task.view, task) for task in tasks)
        outlines_too = exam.grouping in ("none", "by role")
        for _, view in self._own.values():
            if not view.role and (outlines_too or view.is_caliper):
                yield WorksheetRow(view.annotation.name, view)

    def _rows_under_headings(self) -> Iterator[WorksheetRow]:
        owners = {view: finding for finding in self.findings.subjects for view in finding.views}
        last = None
        for task in self.findings.worksheet:
            name, role = task.target
            if task.optional:
                yield WorksheetRow(task.label, None, task)
                continue
            if name != last or role == self.exam.roles[0].key:
                found = owners[task.view] if task.view else self.findings.subject(name)
                last, finding = name, found or Finding(name, [])
                label = f"{name}: {finding.title}" if finding.site else finding.title
                yield WorksheetRow(
                    label, finding.views[0] if finding.views else None, heading=finding
                )
            label = self.exam.role(role).title if role else "Which view?"
            yield WorksheetRow(label, task.view, task, indented=True)


def _counted(finding: Finding | None) -> list[View]:
    """The things that a finding counts, in the order of its results."""
    if finding is None:
        return []
    measured = (it.views[0] for it in finding.results if not it.overall)
    return list(dict.fromkeys([*measured, *finding.views]))
