"""From one scan's marks to a study, by the same functions that the window calls."""

import functools
from argparse import Namespace

import camgui
from camgui.cli.inputs import checked_frame, is_batch
from camgui.cli.terminal import Bar
from camgui.engine.jigsaw import Jigsaw, model_for
from camgui.errors import CamguiError
from camgui.io.clicks import Mark, edits_of, gestures_of
from camgui.io.masks.classes import taught_as
from camgui.io.names import plain
from camgui.io.scan import Scan
from camgui.outline.editing.apply import from_edits
from camgui.outline.image import Image
from camgui.outline.methods import Method
from camgui.outline.model import Outline, checked_points
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.grouping import split_by
from camgui.study.exams.model import Exam
from camgui.study.exams.results import Target
from camgui.study.gestures import apply_gesture, finished, place
from camgui.study.model import SECOND_VIEW_OF, Line, Study


def outlined(study: Study, scan: Scan, marks: list[Mark], arguments: Namespace) -> Study:
    """The study with the outlines and calipers that the marks make.

    Marks that share a name and a role make one outline. In an exam, marks with no name are taken
    one by one, as gestures in the window are.
    """
    exam, chosen = exam_of(study), study.exam

    @functools.lru_cache(2)
    def image(frame: int) -> Image:
        picture = scan.picture(checked_frame(scan, frame))

        def segmented() -> Jigsaw:
            return camgui.segment(picture, arguments.model or model_for(picture))

        return Image(scan.frame(frame), segmented, scan.panes, aspect=scan.pixel_aspect)

    def frame_of(mark: Mark) -> int:
        return arguments.frame - 1 if mark.frame is None else mark.frame

    for own in split_by(marks, lambda mark: (plain(mark.outline), plain(mark.role))) or [[]]:
        own_name, role = (own[0].outline, own[0].role) if own else ("", "")
        name = own_name or arguments.name
        target = Target(name, _role(exam, role or arguments.role, name))
        method = arguments.method or (_taught(name, scan) if name else None) or "guided"
        gesture = functools.partial(apply_gesture, exam=exam, target=target, method=method)
        one_by_one = not own_name if exam.grouping == "by role" else bool(chosen and not name)
        by_caliper, id = exam.role(target.role).gesture == "caliper", None
        for here in split_by(own, frame_of) or [[]]:
            frame = frame_of(here[0]) if here else arguments.frame - 1
            lines = [it for it in here if it.kind == "caliper" or (by_caliper and it.end)]
            for mark in lines:
                line = Line(frame, *checked_points([mark.point, mark.end], image(frame).shape))
                study = _with_caliper(study, line, exam, target)
            if lines and len(lines) == len(here):
                continue
            here = _started([it for it in here if it not in lines], image(frame), arguments.auto)
            if one_by_one or by_caliper:
                for edit in gestures_of(here):
                    study, id = gesture(study, image(frame), frame, edit, selected=id)
            else:
                id, others = id or study.next_id, [it for _, it in study.outlines_on(frame)]
                outline = from_edits(image(frame), edits_of(here), method, others)
                outline = finished(image(frame), outline, exam, exam.role(target.role), others)
                study = place(study, id, frame, outline, exam=exam, target=target)
    if not study.annotations:
        raise CamguiError("Nothing would be left of the outline.")
    return _completed(study, scan, arguments).with_exam(chosen)


def _completed(study: Study, scan: Scan, arguments: Namespace) -> Study:
    """Accept, carry and describe what the marks made, as the options ask."""
    ids = {item.name: item.id for item in study.structures}
    for item in study.annotations:
        study = study.with_site(item.id, arguments.side, arguments.site)
        if item.name.endswith(", second view") and (first := ids.get(item.name.rpartition(",")[0])):
            study = study.with_role(item.id, f"{SECOND_VIEW_OF}{first}")
        if arguments.carry and item.outlines:
            carried = _carried(scan, dict(item.outlines), show_progress=not is_batch(arguments))
            study = study.with_outlines(item.id, carried)
        if arguments.accept:
            study = study.accepted(item.id, item.outlines)
    return study


def _role(exam: Exam, word: str, name: str) -> str:
    """The key of the role that the user gave, or that the outline's name is."""
    if role := exam.role_named(word or name):
        return role.key
    keys = [role.key for role in exam.roles if role.key]
    if word and not keys:
        raise CamguiError("a role goes with an --exam that has roles")
    if word or not (exam.alternatives or len(exam.roles) == 1):
        wrong = f"there is no role {word!r}" if word else "this exam needs a role for each outline"
        raise CamguiError(f"{wrong}: give --role, or a role column, from {', '.join(keys)}")
    return ""


def _with_caliper(study: Study, line: Line, exam: Exam, target: Target) -> Study:
    """Add a caliper. Those that have a role and no name all go to one finding."""
    if not (target.role and exam.role(target.role).calipers_needed):
        return study.with_caliper(study.next_id, *line, target.name)
    target = target._replace(name=target.name or exam.new_name([]))
    return place(study, study.next_id, line.frame, line, exam=exam, target=target)


def _started(marks: list[Mark], image: Image, auto: bool) -> list[Mark]:
    """Marks that can start an outline: with `auto`, a click is proposed if there is none."""
    checked_points([mark.point for mark in marks if not mark.end], image.shape)
    if any(mark.kind != "exclude" for mark in marks):
        return marks
    if not auto:
        raise CamguiError("there is no click to include for it")
    return [Mark(camgui.propose_start(image.jigsaw)), *marks]


def _taught(name: str, scan: Scan) -> Method | None:
    from camgui.io.store.taught import load_taught

    return load_taught(taught_as(name, scan.path.parent) if scan.path else name)


def _carried(scan: Scan, made: dict[int, Outline], show_progress: bool) -> dict[int, Outline]:
    from camgui.outline.tracking.propagate import carry

    carried, bar = {}, Bar()
    for step in carry(scan, made):
        if step.outline:
            carried[step.frame] = step.outline
        if show_progress:
            bar.update(step.done, step.total)
    return carried | made
