"""Running exams over a visit's studies: from annotations to findings and their results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from camgui.study.exams import follow_up, general
from camgui.study.exams.catalogue import EXAMS, exam_of
from camgui.study.exams.grouping import grouped
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding, Findings, KeyFrame, Result
from camgui.study.exams.views import View, frame_to_read
from camgui.study.exams.worksheet import next_step, worksheet
from camgui.study.model import Annotation, Study, choice_name
from camgui.study.patient import ScanHeader, VisitDetails


def views_of(
    exam: Exam, study: Study, scan: ScanHeader, file: int, pairing: int, frame: int | None = None
) -> Iterator[View]:
    """A view of each annotation that the exam reads, and of each caliper that has no role in it."""
    for annotation in study.annotations:
        role = _role_in(exam, study, annotation)
        if annotation.frames and (role is not None or annotation.is_caliper):
            read = frame_to_read(study, annotation, frame)
            yield View(study, scan, annotation, read, file, role or "", pairing)


def role_notes(exam: Exam, study: Study) -> Iterator[str]:
    """A note for each annotation whose role is in no exam, as after a slip in typing it."""
    for item in study.annotations:
        said = "" if item.second_view_of or len(exam.roles) == 1 else item.role
        if said and said not in EXAMS and not any(it.role_named(said) for it in EXAMS.values()):
            roles = ", ".join(role.key for role in exam.roles)
            yield f"{item.name} has the unknown role {said!r}. This exam's roles are {roles}."


def examined(
    exam: Exam, views: Sequence[View], details: VisitDetails, taken: Sequence[str]
) -> Findings:
    """All that one exam finds. `taken` are the names in use in the whole visit."""
    plain = [view for view in views if view.is_caliper and not view.role]
    views = [view for view in views if not view.is_caliper or view.role]
    subjects, notes = grouped(exam, views)
    found = exam.find(subjects, details)
    tasks = worksheet(exam, subjects, taken)
    step = next_step(exam, subjects, tasks, found.step)
    frames = found.key_frames or [_key_frame(view) for it in subjects for view in it.views]

    distances, _ = grouped(general.EXAM, plain)
    results = [*found.results, *(general.distance(it.views[0]) for it in distances)]
    subjects = _with_results([*subjects, *distances], results, exam)
    notes += found.notes
    for index, subject in enumerate(subjects):
        changes, remarks = follow_up.changes(subject)
        if changes:
            subjects[index] = replace(subject, results=[*subject.results, *changes])
        results += changes
        notes += remarks
    frames = [*frames, *(_key_frame(it.views[0]) for it in distances)]
    notes, sources = list(dict.fromkeys(notes)), list(dict.fromkeys(found.sources))
    return Findings(step, results, frames, notes, sources, found.charts, subjects, tasks)


def merged(parts: Sequence[Findings], notes: Sequence[str] = ()) -> Findings:
    """Several exams' findings as one, with some more notes. The step is the first exam's."""
    lists = ("results", "key_frames", "notes", "sources", "charts", "subjects", "worksheet")
    whole = {name: [item for part in parts for item in getattr(part, name)] for name in lists}
    whole["notes"] += notes
    return Findings(parts[0].step, **whole)


def _role_in(exam: Exam, study: Study, annotation: Annotation) -> str | None:
    """The key of the role that an annotation fills: empty if unsaid, None if it fills none."""
    if exam.grouping == "none":
        return ""
    said = "" if annotation.second_view_of else annotation.role
    role = exam.role_named(said) or exam.role_named(annotation.name)
    if annotation.is_caliper:
        return role.key if role and role.calipers_needed else None
    if role:
        return role.key
    if said and exam_of(study) is not exam:  # it was drawn for another exam
        return None
    for either in (exam, exam_of(study)):
        if len(either.roles) == 1 and either.roles[0] in exam.roles:
            return either.roles[0].key
    by_side = exam.role_named(annotation.side)
    return by_side.key if by_side else ""


def _key_frame(view: View) -> KeyFrame:
    """On a loop, the user may choose another frame to read the annotation on."""
    annotation = view.annotation
    if len(annotation.outlines) < 2:
        return KeyFrame(annotation.caption, view)
    choice = choice_name("frame", annotation.id)
    return KeyFrame(annotation.caption, view, choice, view.study.choices.get(choice) != view.frame)


def _with_results(subjects: list[Finding], results: list[Result], exam: Exam) -> list[Finding]:
    """Give each finding the results that rest on it alone."""
    owner = {view.key: index for index, it in enumerate(subjects) for view in it.views}
    own: list[list[Result]] = [[] for _ in subjects]
    for result in results:
        if len(owners := {owner[view.key] for view in result.views}) == 1:
            own[owners.pop()].append(result)
    return [
        Finding(it.name, it.views, its, exam.key) for it, its in zip(subjects, own, strict=True)
    ]
