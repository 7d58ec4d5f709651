"""What an exam still needs: the rows of its worksheet, and the next step."""

from collections.abc import Iterator, Sequence

from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import REPORT, Finding, NextStep, Target, Task
from camgui.study.exams.views import View


def worksheet(exam: Exam, findings: Sequence[Finding], taken: Sequence[str]) -> list[Task]:
    """A row for each role of each finding. A new finding takes none of the `taken` names."""
    if exam.grouping == "none":
        return []
    if exam.grouping == "by role":
        return [_counting(exam, role, findings, taken) for role in exam.roles]
    new = exam.new_name(taken)
    tasks = [task for it in findings or [Finding(new, [])] for task in _tasks(exam, it)]
    if findings and exam.grouping == "named":
        label = f"New {exam.name.format('').strip().lower()}"
        tasks.append(Task(label, Target(new), optional=True))
    return tasks


def next_step(
    exam: Exam, findings: Sequence[Finding], tasks: Sequence[Task], own: NextStep
) -> NextStep:
    """The exam's `own` step comes first, unless it is only about finishing."""
    if own.action not in ("report", "dates"):
        return own
    views = [view for finding in findings for view in finding.views]
    if not views:
        first = next((task.target for task in tasks if not exam.asks_for_role), None)
        return NextStep(
            exam.prompt or exam.roles[0].prompt.format(first.name if first else "it"),
            "outline",
            target=first,
        )
    if step := pending(views):
        return step
    undone = (task for task in tasks if not task.done and not task.optional)
    if task := min(undone, key=lambda task: bool(task.target.role), default=None):
        if task.view and not task.target.role:
            choices = " or ".join(role.title for role in exam.roles)
            return NextStep(f"Say which view {task.target.name} is: {choices}.", "role", task.view)
        prompt = exam.role(task.target.role).prompt.format(task.target.name)
        return NextStep(f"{prompt} Or make the report.", "outline", target=task.target)
    if own is REPORT and exam.grouping != "single":
        return NextStep("Outline another, or make the report.", "report")
    return own


def pending(views: Sequence[View]) -> NextStep | None:
    """The step that any exam asks for first: look at a doubtful outline, or set a scale."""
    for view in views:
        if view.status:
            return NextStep(
                f"Check {view.annotation.caption}: correct it, or accept it.", "review", view
            )
    for view in views:
        if not view.in_mm:
            return NextStep("Set the scale to get millimetres.", "scale", view)
    return None


def _tasks(exam: Exam, finding: Finding) -> Iterator[Task]:
    only = len(exam.roles) == 1
    unsaid = finding.seen_as("")
    for view in unsaid:
        yield Task(finding.name, Target(finding.name), view, False, exam.size_of(view))
    for role in () if unsaid and exam.alternatives else exam.roles:
        views = finding.seen_as(role.key)
        done = bool(views) and (not views[0].is_caliper or len(views) >= role.calipers_needed)
        if only:
            label = finding.name
        elif exam.grouping == "single" and finding.name == exam.name:
            label = role.title
        else:
            label = f"{finding.name}, {role.key}"
        text = ", ".join(map(exam.size_of, views))
        yield Task(label, Target(finding.name, role.key), views[0] if views else None, done, text)


def _counting(exam: Exam, role: Role, findings: Sequence[Finding], taken: Sequence[str]) -> Task:
    views = [view for finding in findings for view in finding.seen_as(role.key)]
    target = Target(exam.new_name(taken, role.key), role.key)
    return Task(role.title, target, views[0] if views else None, bool(views), f"{len(views) or ''}")
