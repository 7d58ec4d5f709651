"""Which annotations of a visit are views of one finding.

They are joined by name and by role, and never by the order of the files. Where those cannot say,
the views stay apart.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

from camgui.study.exams.model import Exam
from camgui.study.exams.results import Finding
from camgui.study.exams.views import View
from camgui.text import in_number_order

Views = list[View]
Item = TypeVar("Item")

_UNNAMED = "Nothing says which views are of one thing. Give those that are the same name."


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
    if views and _may_pool(exam, views) and _can_be_one(exam, views):
        groups = [list(views)]
    else:
        for named in _by_name(views):
            groups += _joined_or_parted(exam, named, notes)
    # Two files that a person paired, with one outline each, show one thing whatever its names.
    for own in split_by(views, lambda view: view.pairing):
        alone = [[view] for view in own if not view.role]
        if (
            len(own) == len(alone) == 2
            and all(it in groups for it in alone)
            and _can_be_one(exam, own)
        ):
            groups = [own if it == alone[0] else it for it in groups if it != alone[1]]
    ordered = (list(chain(*_in_role_order(exam, group))) for group in groups)
    return [Finding(_shared_name(exam, group), group) for group in ordered], notes


def split_by(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """The items that share each key, in the order in which the keys first appear."""
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def is_unnamed(name: str) -> bool:
    """Whether a name is the one that a study gives by default, which says nothing."""
    return bool(re.fullmatch(r"(Outline|Distance) \d+", name))


def _by_name(views: Sequence[View]) -> list[Views]:
    """The views that share each name.

    A default name only counts the outlines of one file. So if several such outlines have one
    role, their numbers cannot say which goes with which, and they are all taken as one name.
    """
    roles = [view.role for view in views if view.role and is_unnamed(_name_of(view))]
    ambiguous = len(roles) > len(set(roles))

    def key(view: View) -> str:
        return "" if ambiguous and is_unnamed(_name_of(view)) else _name_of(view).casefold()

    return split_by(views, key)


def _joined_or_parted(exam: Exam, views: Views, notes: list[str]) -> list[Views]:
    """Views of one name as one finding, or if they cannot be one, parted by side, then by file."""
    if len(views) == 1 or _can_be_one(exam, views):
        return [views]
    if len(sides := split_by(views, lambda view: view.annotation.side)) > 1:
        return [group for side in sides for group in _joined_or_parted(exam, side, notes)]
    said = [view.role for view in views if view.role]
    if len(said) > len(set(said)) and len(exam.roles) > 1:
        name = _name_of(views[0])
        clash = f"The views named {name} cannot all be of one thing. Rename or delete some."
        notes.append(_UNNAMED if is_unnamed(name) else clash)
    for key in (lambda view: view.pairing, lambda view: view.file):
        if len(parts := split_by(views, key)) > 1:
            return [group for part in parts for group in _joined_or_parted(exam, part, notes)]
    return [[view] for view in views]


def _can_be_one(exam: Exam, views: Sequence[View]) -> bool:
    """Whether these can all be views of one finding."""
    if len({view.annotation.side for view in views} - {""}) > 1:
        return False
    unsaid = [view for view in views if not view.role]
    by_role = split_by((view for view in views if view.role), lambda view: view.role)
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
        return one.pairing == other.pairing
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
    return sorted(split_by(views, lambda view: view.role), key=lambda it: order.index(it[0].role))


def _by_content(view: View) -> tuple[object, ...]:
    """A key that sorts views by name, and those of one name by their size."""
    name = in_number_order(_name_of(view).casefold())
    area = 0.0 if view.is_caliper else view.measured.area
    return name, view.annotation.side, view.role, -view.distance, -area, view.scan.name
