"""How one study differs from another, and putting back what was lost between them."""

from collections.abc import Iterator
from dataclasses import replace

from camgui.outline.model import Outline
from camgui.study.model import Study


def changed_outlines(before: Study, after: Study) -> Iterator[tuple[int, int, Outline | None]]:
    """The id, frame and new outline (None if it went) of each that differs."""
    olds, news = ({item.id: item.outlines for item in s.structures} for s in (before, after))
    for id in olds.keys() | news.keys():
        old, new = olds.get(id, {}), news.get(id, {})
        if old is not new:
            for frame in {frame for frame, _ in old.items() ^ new.items()}:
                yield id, frame, new.get(frame)


def lost(before: Study, after: Study) -> Study:
    """The outlines, calipers and scale of `before` that `after` has deleted or replaced."""
    outlines: dict[int, dict[int, Outline]] = {}
    for id, frame, new in changed_outlines(before, after):
        if (old := before.outline(id, frame)) and not (new and _same_region(old, new)):
            outlines.setdefault(id, {})[frame] = old
    lines = {(item.id, item.frame, item.start, item.end) for item in after.calipers}
    return Study(
        tuple(replace(s, outlines=outlines[s.id]) for s in before.structures if s.id in outlines),
        tuple(c for c in before.calipers if (c.id, c.frame, c.start, c.end) not in lines),
        before.calibration if before.calibration != after.calibration else None,
    )


def with_recovered(study: Study, recovered: Study) -> Study:
    """Add earlier outlines and calipers. One whose place is taken goes beside the later one."""
    for item in recovered.structures:
        namesake = next((s for s in study.structures if s.name == item.name), None)
        if namesake and not namesake.outlines.keys() & item.outlines.keys():
            study = study.with_outlines(namesake.id, item.outlines)
            continue
        id = study.next_id
        study = study.with_outlines(id, item.outlines).classed(id, item.label)
        if namesake:
            study = study.renamed(id, f"{item.name} (earlier)")
        else:
            study = study.renamed(id, item.name).recoloured(id, item.colour)
            study = study.with_role(id, item.role)
    for line in recovered.calipers:
        taken = any(item.name == line.name for item in study.calipers)
        line = replace(line, name=f"{line.name} (earlier)", role="") if taken else line
        study = replace(study, calipers=(*study.calipers, replace(line, id=study.next_id)))
    return study.calibrated(recovered.calibration or study.calibration)


def _same_region(first: Outline, second: Outline) -> bool:
    return len(first.curves) == len(second.curves) and all(
        one.shape == other.shape and (one == other).all()
        for one, other in zip(first.curves, second.curves, strict=True)
    )
