"""From a gesture on a frame to a new study. The window and the command line both come this way."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from camgui.outline.editing.crossing import drag_on
from camgui.outline.edits import Alternative, Click, Crossing, Drag, Edit, Point, Prompt, Stroke
from camgui.outline.image import Image
from camgui.outline.model import NothingToOutline, Outline
from camgui.outline.shapes import geometry
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.model import Exam, Role
from camgui.study.exams.results import Target
from camgui.study.model import LabelClass, Line, Study
from camgui.study.patient import ScanHeader

if TYPE_CHECKING:
    from camgui.outline.methods import Method

_AT_THE_EDGE = 0.25  # of an outline's radius: a click this near is always a correction
_SAME_THING = 0.05  # the share of the smaller of two outlines that they must have in common


def apply_gesture(
    study: Study,
    image: Image,
    frame: int,
    edit: Edit,
    *,
    exam: Exam,
    target: Target | None = None,
    selected: int | None = None,
    new_id: int | None = None,
    method: "Method" = "guided",
    extend: bool = False,
    label: LabelClass | None = None,
) -> tuple[Study, int]:
    """The study after a gesture, and the id of the annotation that it went to.

    A gesture on the `selected` outline corrects it, crosses it or starts it again. One on
    something apart starts annotation `new_id` as `target`, or with `extend` adds a part to the
    selected outline. It can be slow, so the window calls it on a worker thread.
    """
    id = selected if extend else _aimed_at(study, frame, edit, exam, selected)
    own, old = study.structure(id), study.outline(id, frame)
    new_id, new_role = new_id or study.next_id, exam.role(target.role if target else "")
    adding = extend and isinstance(edit, Drag)
    if isinstance(edit, Drag) and not adding:
        edit = drag_on(old, edit.start, edit.end)

    def traced(outline: Outline | None, edit: Edit, role: Role) -> Outline | None:
        from camgui.outline.editing.apply import apply

        others = [it for _, it in study.outlines_on(frame) if it is not outline]
        new = apply(image, outline, edit, method, others)
        if new is None or new is outline or not isinstance(edit, Prompt | Crossing | Alternative):
            return new
        return finished(image, new, exam, role, others)

    def placed(id: int, shape: Outline | Line | None) -> tuple[Study, int]:
        return place(study, id, frame, shape, exam=exam, target=target, label=label), id

    counting = exam.grouping == "by role" and not extend
    if own and old and not (adding or _may_be_apart(old, edit, counting)):
        return placed(own.id, traced(old, edit, exam.role(own.role)))
    if new_role.gesture == "caliper" and isinstance(edit, Prompt) and not extend:
        if not isinstance(edit, Drag):
            raise NothingToOutline(new_role.prompt.format(target.name if target else "it"))
        return placed(new_id, Line(frame, edit.start, edit.end))
    if own is None or (old and counting):
        return placed(new_id, traced(None, edit, new_role))

    # It may be more of the selected thing, which only tracing it can tell.
    role = exam.role(own.role)
    fresh = traced(None, edit, role if extend else new_role)
    if old is None:  # on another frame of a loop
        same_role = exam.alternatives or role is new_role or not target
        same = extend or not fresh or (same_role and _continues(own.outlines, frame, fresh, exam))
        return placed(own.id if same else new_id, fresh)
    if fresh is None or (isinstance(edit, Click) and _overlap(fresh, old)):  # a lobe that it missed
        return placed(own.id, traced(old, edit, role))
    if extend:
        lasso = Stroke(tuple(map(tuple, fresh.contour.tolist())), radius=0, add=True)
        return placed(own.id, traced(old, lasso, role))
    return placed(new_id, fresh)


def finished(
    image: Image, outline: Outline, exam: Exam, role: Role, others: Sequence[Outline] = ()
) -> Outline:
    """A traced outline as its exam wants it. `others` are the frame's other outlines."""
    from camgui.outline.editing.apply import on_outer_edge

    if role.gesture == "ellipse":
        outline = on_outer_edge(image, outline)
    if exam.grouping == "by role":
        outline = _clear_of(others, outline)
    uncorrected = all(isinstance(edit, Crossing | Alternative) for edit in outline.edits[1:])
    if role.needs_review and outline.traceable and uncorrected:
        outline = replace(outline, reviewed=False)
    return outline


def place(
    study: Study,
    id: int,
    frame: int,
    shape: Outline | Line | None,
    *,
    exam: Exam,
    target: Target | None = None,
    label: LabelClass | None = None,
) -> Study:
    """Put an outline or a caliper on a frame, or with None take it off.

    An unused id starts an annotation, as `target` or else with the exam's next name.
    """
    if shape is None:
        return study.without(id, frame) if study.outline(id, frame) else study
    if study.annotation(id):
        if isinstance(shape, Line):
            return study.with_caliper(id, *shape)
        return (
            study if shape is study.outline(id, frame) else study.with_outlines(id, {frame: shape})
        )
    name, role = target or ("", "")
    # A view that has a role and no name goes with the first finding that lacks that role.
    rivals = (it for it in study.annotations if not role or it.role == role or not it.role)
    taken = [item.name for item in rivals]
    if not name or (exam.grouping in ("by role", "none") and name in taken):
        name = exam.new_name(taken, role)
    if isinstance(shape, Outline):
        study = study.with_outlines(id, {frame: shape}, name).classed(id, label)
    elif role and exam.role(role).calipers_needed:
        study = study.with_caliper(id, *shape, name)
    else:
        return study.with_caliper(id, *shape)
    return study.with_role(id, role).with_exam(exam.key)


def after_edit(before: Study, after: Study, scan: ScanHeader) -> Study:
    """A study after any edit, amended as its exam asks."""
    amend = exam_of(after).after_edit
    return amend(before, after, scan) if amend and after is not before else after


def under(study: Study, frame: int, point: Point) -> int | None:
    """The id of the smallest structure that holds a point."""
    holding = [(it.area(), item.id) for item, it in study.outlines_on(frame) if holds(it, point)]
    return min(holding)[1] if holding else None


def holds(outline: Outline, point: Point) -> bool:
    left, top, right, bottom = outline.bounds
    return left <= point[0] <= right and top <= point[1] <= bottom and outline.patch.holds(point)


def _aimed_at(study: Study, frame: int, edit: Edit, exam: Exam, selected: int | None) -> int | None:
    """In an exam, a gesture inside an outline is about that one, so nothing is counted twice."""
    if not isinstance(edit, Click | Drag) or exam.grouping == "none":
        return selected
    old = study.outline(selected, frame)
    if old and holds(old, edit.anchor):
        return selected
    nested = isinstance(edit, Drag) and exam.grouping == "named"  # such as a cyst's solid part
    inside = None if nested else under(study, frame, edit.anchor)
    return inside or (selected if old or exam.grouping != "by role" else None)


def _may_be_apart(old: Outline, edit: Edit, counting: bool) -> bool:
    """Things that are counted lie close together, so then any click outside is for a new one."""
    if not isinstance(edit, Prompt) or holds(old, edit.anchor):
        return False
    if not isinstance(edit, Click):
        return True
    gap = min(geometry.distance(curve, edit.point) for curve in old.curves)
    return edit.include and (counting or gap > _AT_THE_EDGE * math.sqrt(old.area() / math.pi))


def _continues(outlines: Mapping[int, Outline], frame: int, new: Outline, exam: Exam) -> bool:
    """Whether an outline on a new frame can be of the same thing as those on the others."""
    if exam.grouping != "named" or not outlines:
        return True
    return _overlap(outlines[min(outlines, key=lambda other: abs(other - frame))], new)


def _overlap(one: Outline, other: Outline) -> bool:
    first, second = one.patch, other.patch
    return first.within(second).area > _SAME_THING * min(first.area, second.area)


def _clear_of(others: Sequence[Outline], outline: Outline) -> Outline:
    """An outline less those counted already. One that it would swallow cuts it straight."""
    from camgui.outline.shapes.contour import curves_of
    from camgui.outline.shapes.morphology import parts

    left, top, right, bottom = outline.bounds
    first = outline.edits[0] if outline.edits else None
    anchor = np.array(first.anchor if isinstance(first, Prompt) else outline.contour.mean(axis=0))
    whole = region = outline.patch
    for other in others:
        its_left, its_top, its_right, its_bottom = other.bounds
        if its_left > right or its_right < left or its_top > bottom or its_bottom < top:
            continue
        taken = other.patch
        if whole.within(taken).area > taken.area / 2:
            edge = geometry.nearest_point(other.contour, anchor)
            region = region.on_side(edge, anchor - edge)
        region = region.minus(taken)
    if region.area == whole.area:
        return outline
    if not region.area:
        raise NothingToOutline("That is outlined already.")
    pieces = parts(region)
    kept = next((piece for piece in pieces if piece.holds(anchor)), pieces[0])
    return replace(outline, contour=curves_of(kept, outline.shape)[0], others=())
