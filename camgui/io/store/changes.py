"""How one study differs from another, and putting back what was lost between them."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from camgui.outline.model import Outline
from camgui.study.model import Annotation, Study


def changed_annotations(
    before: Study, after: Study
) -> list[tuple[int, Annotation | None, Annotation | None]]:
    """The id of each annotation that differs, with what it was and what it is.

    An edit leaves the others the very same objects, so hundreds of them are passed over quickly.
    """
    olds: Sequence[Annotation] = before.annotations
    news: Sequence[Annotation] = after.annotations
    if len(olds) <= len(news):  # unless one was removed, they nearly always keep their places
        moved = [*itertools.compress(itertools.count(), map(operator.is_not, olds, news))]
        olds, news = [olds[n] for n in moved], [*(news[n] for n in moved), *news[len(olds) :]]
    was, now = ({item.id: item for item in items} for items in (olds, news))
    pairs = ((id, was.get(id), now.get(id)) for id in was | now)
    return [(id, old, new) for id, old, new in pairs if old is not new]


def changed_outlines(before: Study, after: Study) -> Iterator[tuple[int, int, Outline | None]]:
    """The id, frame and new outline (None if it went) of each that differs."""
    for id, *items in changed_annotations(before, after):
        old, new = (item.outlines if item else {} for item in items)
        for frame in () if old is new else {frame for frame, _ in old.items() ^ new.items()}:
            yield id, frame, new.get(frame)


def lost(before: Study, after: Study) -> Study:
    """The outlines, calipers and scale of `before` that `after` has deleted or replaced."""
    structures, calipers = [], []
    for _, old, new in changed_annotations(before, after):
        kept = new.outlines if new else {}
        if old and old.line and not (new and new.line == old.line):
            calipers.append(old)
        elif old and (
            gone := {k: it for k, it in old.outlines.items() if not _same_region(it, kept.get(k))}
        ):
            structures.append(replace(old, outlines=gone))
    scale = before.calibration if before.calibration != after.calibration else None
    return Study(tuple(structures), tuple(calipers), scale)


def with_recovered(study: Study, recovered: Study) -> Study:
    """Add earlier outlines and calipers. One whose place is taken goes beside the later one."""
    later = {(item.name, item.role, item.is_caliper): item for item in study.annotations}
    for item in recovered.annotations:
        same = later.get((item.name, item.role, item.is_caliper))
        if same and not (item.line or same.outlines.keys() & item.outlines.keys()):
            study = study.with_outlines(same.id, item.outlines)
            continue
        item = replace(item, id=study.next_id)
        if same:
            item = replace(item, name=f"{item.name} (earlier)", role="")
        if item.line:
            study = replace(study, calipers=(*study.calipers, item))
        else:
            study = replace(study, structures=(*study.structures, item))
            study = study.with_outlines(item.id, item.outlines)  # those frames are not empty now
    return study.calibrated(recovered.calibration or study.calibration)


def _same_region(first: Outline, second: Outline | None) -> bool:
    if second is None or first is second:
        return first is second
    return len(first.curves) == len(second.curves) and all(
        map(np.array_equal, first.curves, second.curves)
    )
