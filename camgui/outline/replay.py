"""The steps by which pieces made an outline. Importing this file loads no compiler."""

from typing import NamedTuple

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.outline.edits import Alternative, Click, Prompt
from camgui.outline.image import ImageLike, as_image
from camgui.outline.model import Outline


class Stage(NamedTuple):
    """The labels of an aggregate's pieces, and its perimeter² / area.

    `kept` is false for a stage that was tried, scored no better, and was given back.
    """

    pieces: np.ndarray
    roundness: float
    kept: bool
    caption: str


def replayable(outline: Outline) -> bool:
    """Whether pieces made the outline. The network uses none."""
    return outline.traceable and outline.method == "roundness"


def replay(image: ImageLike, outline: Outline) -> list[Stage]:
    """Every stage that was tried as the outline's aggregate grew, then one for each correction."""
    if not replayable(outline):
        return []
    from camgui.outline.editing.alternatives import candidates
    from camgui.outline.editing.apply import apply
    from camgui.outline.roundness.method import first_aggregate

    frame, stages = as_image(image), []
    now: Outline | None = None
    for edit in outline.edits:
        before, now = now, apply(frame, now, edit, "roundness") or now
        if now is None or now is before:
            continue
        if before is None and isinstance(edit, Prompt):
            stages = _grown(*first_aggregate(frame, edit).growth)
        elif before and isinstance(edit, Alternative):
            choices = {it.region.area: it for it in candidates(frame, before, "roundness")}
            stages = _grown(*choices[now.patch.area].aggregate.growth)
        elif isinstance(edit, Click):
            stages.append(_corrected(frame.jigsaw, now, edit))
    return stages


def _grown(order: np.ndarray, roundness: np.ndarray, kept: int) -> list[Stage]:
    stages = [Stage(order[:1], float(roundness[0]), True, "The first piece")]
    for count, value in enumerate(roundness[1:].tolist(), 2):
        caption = f"Piece {count} joins" if count <= kept else f"Piece {count} is tried"
        stages.append(Stage(order[:count], value, count <= kept, caption))
    return [*stages, stages[kept - 1]._replace(caption="The best stage is kept")]


def _corrected(jigsaw: Jigsaw, outline: Outline, click: Click) -> Stage:
    patch = outline.patch
    inside = np.bincount(jigsaw.labels[patch.window][patch.mask], minlength=jigsaw.count)
    caption = "A click adds pieces" if click.include else "A click removes pieces"
    roundness = outline.perimeter() ** 2 / outline.area()
    return Stage(np.flatnonzero(2 * inside > jigsaw.pieces.size), roundness, True, caption)
