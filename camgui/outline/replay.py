"""The stages by which pieces made an outline. Importing this file loads no compiler."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.edits import Alternative, Click, Crossing, Prompt
from camgui.outline.image import ImageLike, as_image
from camgui.outline.model import Outline
from camgui.outline.shapes.patch import Patch

if TYPE_CHECKING:
    from camgui.outline.roundness.aggregate import Aggregate


class GrowthStage(NamedTuple):
    """An aggregate at one moment: which `pieces` of `labels` it has, and its perimeter² / area.

    `labels` is the jigsaw's, after any cuts. `kept` is false for a stage that was tried, scored no
    better, and was given back. `growing` is true for those that add one piece each.
    """

    labels: np.ndarray
    pieces: np.ndarray
    roundness: float
    caption: str
    kept: bool = True
    growing: bool = False


def replayable(outline: Outline) -> bool:
    """Whether pieces made the outline. The network uses none."""
    return outline.traceable and outline.method == "roundness"


def replay(image: ImageLike, outline: Outline) -> list[GrowthStage]:
    """Every stage that was tried as the outline's aggregate grew, then one for each correction."""
    if not replayable(outline):
        return []
    from camgui.outline.editing.alternatives import candidates
    from camgui.outline.editing.apply import apply
    from camgui.outline.editing.crossing import longer_first
    from camgui.outline.roundness.method import first_aggregate

    frame, stages = as_image(image), []
    now: Outline | None = None
    for edit in outline.edits:
        before, now = now, apply(frame, now, edit, "roundness") or now
        if now is None or now is before:
            continue
        if before is None and isinstance(edit, Prompt):
            prompt, crossing = edit, None
            if outline.crossing:
                prompt, crossing = longer_first(edit, Crossing(*outline.crossing))
            stages = _grown(first_aggregate(frame, prompt, crossing))
        elif before and isinstance(edit, Alternative):
            choices = {it.region.area: it for it in candidates(frame, before, "roundness")}
            stages = _grown(choices[now.patch.area].aggregate)
        elif isinstance(edit, Click):
            stages.append(_corrected(frame.jigsaw, now, edit))
    return stages


def _grown(aggregate: "Aggregate") -> list[GrowthStage]:
    order, roundness, kept = aggregate.growth
    labels = aggregate.labels(Patch(aggregate.jigsaw.labels))
    stages = []
    for count, value in enumerate(roundness.tolist(), 1):
        caption = f"Piece {count} joins" if count <= kept else f"Piece {count} is tried"
        stages.append(
            GrowthStage(labels, order[:count], value, caption, count <= kept, growing=True)
        )
    stages[0] = stages[0]._replace(caption="The first piece")
    return [*stages, stages[kept - 1]._replace(caption="The best stage is kept", growing=False)]


def _corrected(jigsaw: Jigsaw, outline: Outline, click: Click) -> GrowthStage:
    inside = outline.mask
    shares = np.bincount(jigsaw.labels[inside], minlength=jigsaw.count)
    # A piece counts if it lies mostly inside, or was cut and fills a good part of the outline.
    pieces = np.flatnonzero((2 * shares > jigsaw.pieces.size) | (50 * shares > shares.sum()))
    caption = "A click adds pieces" if click.include else "A click removes pieces"
    roundness = outline.perimeter() ** 2 / outline.area()
    return GrowthStage(np.where(inside, jigsaw.labels, jigsaw.count), pieces, roundness, caption)
