"""From one scan's marks to a study, as the window would make it."""

import functools
from argparse import Namespace

import camgui
from camgui.cli.inputs import checked_frame, is_batch
from camgui.cli.terminal import Bar
from camgui.errors import CamguiError
from camgui.io.clicks import Mark, edits_of
from camgui.io.masks.classes import taught_as
from camgui.io.masks.matching import plain
from camgui.io.scan import Scan
from camgui.outline.editing.apply import from_edits
from camgui.outline.edits import Click, Edit
from camgui.outline.image import Image
from camgui.outline.methods import Method
from camgui.outline.model import Outline, checked_points
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.views import SECOND_VIEW_NAME, as_second_view
from camgui.study.model import Study

Frames = dict[int, list[Mark]]


def outlined(study: Study, scan: Scan, marks: list[Mark], arguments: Namespace) -> Study:
    exam = exam_of(study)

    @functools.lru_cache(2)
    def image(frame: int) -> Image:
        picture = scan.picture(checked_frame(scan, frame))
        segment = lambda: camgui.segment(picture, model=arguments.model)  # noqa: E731
        return Image(scan.frame(frame), segment, scan.panes)

    for name, frames in _structures(marks, arguments.frame - 1, exam.one_each):
        name, outlines = name or arguments.name, {}
        method = arguments.method or (_taught(name, scan) if name else None) or "guided"
        for frame, own in frames.items():
            edits = _edits(own, image(frame), arguments.auto)
            existing = [outline for _, outline in study.outlines_on(frame)]
            outlines[frame] = from_edits(image(frame), edits, method, existing)
        if arguments.carry:
            outlines = _carried(scan, outlines, show_progress=not is_batch(arguments))
        study = study.with_outlines(study.next_id, outlines, name or exam.next_name(study))
    ids = {item.name: item.id for item in study.structures}
    for name, id in ids.items():
        if second := ids.get(SECOND_VIEW_NAME.format(name)):
            study = as_second_view(study, second, of=id)
    return study


def _taught(name: str, scan: Scan) -> Method | None:
    from camgui.io.store.taught import load_taught

    return load_taught(taught_as(name, scan.path.parent) if scan.path else name)


def _structures(marks: list[Mark], default: int, one_each: bool) -> list[tuple[str, Frames]]:
    """With `one_each`, every drag or click that names no outline starts one of its own."""
    groups: dict[tuple[str, int], Frames] = {}
    spellings: dict[str, str] = {}
    started = 0
    for mark in marks:
        name = spellings.setdefault(plain(mark.outline), mark.outline)
        started += one_each and not name and mark.kind in ("include", "across")
        frames = groups.setdefault((name, 0 if name else max(started, 1)), {})
        frames.setdefault(default if mark.frame is None else mark.frame, []).append(mark)
    return [(name, frames) for (name, _), frames in groups.items()] or [("", {default: []})]


def _edits(marks: list[Mark], image: Image, auto: bool) -> list[Edit]:
    checked_points([mark.point for mark in marks if not mark.end], image.shape)
    if any(mark.kind != "exclude" for mark in marks):
        return edits_of(marks)
    if not auto:
        raise CamguiError("there is no click to include for it")
    return [Click(camgui.propose_start(image.jigsaw)), *edits_of(marks)]


def _carried(scan: Scan, made: dict[int, Outline], show_progress: bool) -> dict[int, Outline]:
    from camgui.outline.tracking.propagate import carry

    carried, bar = {}, Bar()
    for step in carry(scan, made):
        if step.outline:
            carried[step.frame] = step.outline
        if show_progress:
            bar.update(step.done, step.total)
    return carried | made
