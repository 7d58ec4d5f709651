"""Which annotations of a visit are views of one finding.

They are joined by name and by role, and never by the order of the files. Where those cannot say,
the views stay apart.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain

from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding
from camgui.study.exams.views import View

Views = list[View]


def grouped(exam: Exam, views: Sequence[View]) -> tuple[list[Finding], list[str]]:
    """The findings, in an order that the order of the files does not change, and any notes."""
    if len({view.file for view in views}) > 1:
        views = sorted(views, key=_by_content)
    if exam.grouping == "none":
        return [Finding(view.annotation.name, [view]) for view in views], []
    if exam.grouping == "by role":
        titles = {role.key: role.title for role in exam.roles}
        by_role = _in_role_order(exam, views)
        return [Finding(titles.get(it[0].role, exam.title), it) for it in by_role], []
    groups: list[Views] = []
    notes: list[str] = []
    if views and _may_pool(exam, views) and _fit(exam, views):
        groups = [list(views)]
    for named in () if groups else _split(views, lambda view: _name_of(view).casefold()):
        groups += _untangled(exam, named, notes)
    for own in _split(views, lambda view: view.company):  # as two files with one outline each
        alone = [[view] for view in own if not view.role]
        if len(own) == len(alone) == 2 and all(it in groups for it in alone) and _fit(exam, own):
            groups = [own if it == alone[0] else it for it in groups if it != alone[1]]
    ordered = (list(chain(*_in_role_order(exam, group))) for group in groups)
    return [Finding(_shared_name(exam, group), group) for group in ordered], notes


def is_unnamed(name: str) -> bool:
    """Whether a name is the one that a study gives by default, which says nothing."""
    return bool(re.fullmatch(r"(Outline|Distance) \d+", name))


def _untangled(exam: Exam, views: Views, notes: list[str]) -> list[Views]:
    """Namesakes as one finding. If they cannot be one, they are parted by side, then by file."""
    if len(views) == 1 or _fit(exam, views):
        return [views]
    if len(sides := _split(views, lambda view: view.annotation.side)) > 1:
        return [group for side in sides for group in _untangled(exam, side, notes)]
    said = [view.role for view in views if view.role]
    if len(said) > len(set(said)) and len(exam.roles) > 1:
        name = _name_of(views[0])
        notes.append(f"The views named {name} cannot all be of one thing. Rename or delete some.")
    for key in (lambda view: view.company, lambda view: view.file):
        if len(parts := _split(views, key)) > 1:
            return [group for part in parts for group in _untangled(exam, part, notes)]
    return [[view] for view in views]


def _fit(exam: Exam, views: Sequence[View]) -> bool:
    """Whether these can all be views of one finding."""
    if len({view.annotation.side for view in views} - {""}) > 1:
        return False
    unsaid = [view for view in views if not view.role]
    by_role = _split((view for view in views if view.role), lambda view: view.role)
    if len(by_role) + len(unsaid) > len(exam.roles):
        return False
    if not all(len(own) == 1 or _are_crossed_calipers(exam, own) for own in by_role):
        return False
    return all(_go_together(one, other) for one in unsaid for other in views)


def _are_crossed_calipers(exam: Exam, views: Views) -> bool:
    places = {(view.file, view.frame, view.is_caliper) for view in views}
    allowed = exam.role(views[0].role).gesture != "caliper"
    return allowed and len(views) == 2 and len(places) == 1 and views[0].is_caliper


def _go_together(one: View, other: View) -> bool:
    """Whether a view with no role is known to be of the same thing as another."""
    if one.file != other.file:
        return one.company == other.company
    first, second = one.annotation, other.annotation
    return first.id in (second.id, second.second_view_of) or first.second_view_of == second.id


def _may_pool(exam: Exam, views: Sequence[View]) -> bool:
    """Whether the names allow all the views to be of one finding, although they differ."""
    names = [_name_of(view).casefold() for view in views if not is_unnamed(_name_of(view))]
    if len(set(names)) < 2 or not any(view.role for view in views):
        return True
    # Names that all differ may only describe the views. One that is shared names a finding.
    return exam.grouping == "single" and len(set(names)) == len(names)


def _name_of(view: View) -> str:
    first = view.study.annotation(view.annotation.second_view_of)
    return (first or view.annotation).name.strip()


def _shared_name(exam: Exam, views: Views) -> str:
    names = sorted({_name_of(view) for view in views}, key=lambda it: (is_unnamed(it), it))
    return exam.new_name([]) if exam.grouping == "single" and len(names) > 1 else names[0]


def _in_role_order(exam: Exam, views: Sequence[View]) -> list[Views]:
    order = [*(role.key for role in exam.roles), ""]
    return sorted(_split(views, lambda view: view.role), key=lambda it: order.index(it[0].role))


def _split(views: Iterable[View], key: Callable[[View], Hashable]) -> list[Views]:
    groups: dict[Hashable, Views] = {}
    for view in views:
        groups.setdefault(key(view), []).append(view)
    return list(groups.values())


def _by_content(view: View) -> tuple[object, ...]:
    """By name, with "Lesion 10" after "Lesion 9". Namesakes are settled by what they measure."""
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(9), _name_of(view).casefold())
    area = 0.0 if view.is_caliper else view.measured.area
    return name, view.annotation.side, view.role, -view.distance, -area, view.scan.name
