"""Which annotations of a visit are views of one finding.

They are joined by name and by role, and never by the order of the files. Where those cannot say,
the views stay apart.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, islice

from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding
from camgui.study.exams.views import View

Group = list[View]
Paired = Callable[[View, View], bool]  # whether two files' views may be joined with no roles


def grouped(exam: Exam, views: Sequence[View], paired: Paired) -> tuple[list[Finding], list[str]]:
    """The findings, in an order that the order of the files does not change, and any notes."""
    if len({view.file for view in views}) > 1:
        views = sorted(views, key=_by_content)
    if exam.grouping == "none":
        return [Finding(view.annotation.name, [view]) for view in views], []
    if exam.grouping == "by role":
        groups = _in_role_order(exam, views)
        titles = {role.key: role.title for role in exam.roles}
        return [Finding(titles.get(it[0].role, exam.title), it) for it in groups], []
    groups, notes = [], []
    for named in _split(views, lambda view: _name_of(view).casefold()):
        groups += _untangled(exam, named, paired, notes)
    if len(groups) > 1 and _may_pool(exam, views) and _fit(exam, views, paired):
        groups = [list(views)]
    ordered = (list(chain(*_in_role_order(exam, group))) for group in groups)
    return [Finding(_shared_name(exam, group), group) for group in ordered], notes


def is_unnamed(name: str) -> bool:
    """Whether a name is the one that a study gives by default, which says nothing."""
    return bool(re.fullmatch(r"(Outline|Distance) \d+", name))


def _untangled(exam: Exam, views: Group, paired: Paired, notes: list[str]) -> list[Group]:
    """Namesakes as one finding, or if they cannot be one then as the fewest that they can be."""
    if _fit(exam, views, paired):
        return [views]
    if len(sides := _split(views, lambda view: view.annotation.side)) > 1:
        return [group for side in sides for group in _untangled(exam, side, paired, notes)]
    groups: list[Group] = []
    for in_file in _split(views, lambda view: view.file):
        groups += [in_file] if _fit(exam, in_file, paired) else [[view] for view in in_file]
    if any(view.role for view in views) and len(exam.roles) > 1:
        name = _name_of(views[0])
        notes.append(f"The views named {name} cannot all be of one thing. Rename or delete some.")
        return groups
    return _pairs_among(exam, groups, paired)


def _pairs_among(exam: Exam, groups: list[Group], paired: Paired) -> list[Group]:
    """Join each two that fit each other and no third."""

    def partners(group: Group) -> list[Group]:
        fitting = (it for it in groups if it is not group and _fit(exam, group + it, paired))
        return list(islice(fitting, 2))

    joined: list[Group] = []
    taken: set[int] = set()
    for group in groups:
        if id(group) not in taken:
            found = partners(group)
            partner = found[0] if len(found) == 1 and len(partners(found[0])) == 1 else []
            joined.append(group + partner)
            taken.add(id(partner) if partner else id(group))
    return joined


def _fit(exam: Exam, views: Sequence[View], paired: Paired) -> bool:
    """Whether these can all be views of one finding."""
    if len({view.annotation.side for view in views} - {""}) > 1:
        return False
    unsaid = [view for view in views if not view.role]
    by_role = _split((view for view in views if view.role), lambda view: view.role)
    if len(by_role) + len(unsaid) > len(exam.roles):
        return False
    if not all(len(own) == 1 or _are_crossed_calipers(exam, own) for own in by_role):
        return False
    return all(_go_together(one, other, paired) for one in unsaid for other in views)


def _are_crossed_calipers(exam: Exam, views: Group) -> bool:
    places = {(view.file, view.frame, view.is_caliper) for view in views}
    allowed = exam.role(views[0].role).gesture != "caliper"
    return allowed and len(views) == 2 and len(places) == 1 and views[0].is_caliper


def _go_together(one: View, other: View, paired: Paired) -> bool:
    """Whether a view with no role is known to be of the same thing as another."""
    if one.file != other.file:
        return paired(one, other)
    return _name_of(one).casefold() == _name_of(other).casefold()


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


def _shared_name(exam: Exam, views: Group) -> str:
    names = sorted({_name_of(view) for view in views}, key=lambda it: (is_unnamed(it), it))
    return exam.new_name([]) if exam.grouping == "single" and len(names) > 1 else names[0]


def _in_role_order(exam: Exam, views: Sequence[View]) -> list[Group]:
    order = [*(role.key for role in exam.roles), ""]
    return sorted(_split(views, lambda view: view.role), key=lambda it: order.index(it[0].role))


def _split(views: Iterable[View], key: Callable[[View], Hashable]) -> list[Group]:
    groups: dict[Hashable, Group] = {}
    for view in views:
        groups.setdefault(key(view), []).append(view)
    return list(groups.values())


def _by_content(view: View) -> tuple[object, ...]:
    """By name, with "Lesion 10" after "Lesion 9". Namesakes are settled by what they measure."""
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(9), _name_of(view).casefold())
    area = 0.0 if view.is_caliper else view.measured.area
    return name, view.annotation.side, view.role, -view.distance, -area, view.scan.name
