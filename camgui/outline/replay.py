"""The steps by which pieces made an outline. Importing this file loads no compiler."""

from typing import NamedTuple

import numpy as np

from camgui.outline.edits import Alternative, Click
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
    """Every aggregate that was tried for the first prompt, then the one after each correction."""
    if not replayable(outline):
        return []
    from camgui.outline.alternatives import candidates
    from camgui.outline.editing.apply import apply
    from camgui.outline.editing.revision import prompt_and_clicks
    from camgui.outline.editing.start import started
    from camgui.outline.roundness.method import first_aggregate

    frame, (prompt, _) = as_image(image), prompt_and_clicks(outline)
    assert prompt is not None
    found, now = first_aggregate(frame, prompt), started(frame, prompt, "roundness")
    for edit in outline.edits[1:2]:
        if isinstance(edit, Alternative):
            choices = [(found, now.patch.area)]
            choices += [(c.aggregate, c.region.area) for c in candidates(frame, now, "roundness")]
            found, _ = min(choices, key=lambda choice: abs(choice[1] - edit.area))
    order, roundness, kept = found.growth
    stages = [
        Stage(order[:count], value, count <= kept, _caption(count, kept))
        for count, value in enumerate(roundness.tolist(), 1)
    ]
    stages.append(Stage(order[:kept], float(roundness[kept - 1]), True, "The best stage is kept"))
    for edit in outline.edits[1:]:
        before, now = now, apply(frame, now, edit, "roundness") or now
        if isinstance(edit, Click) and now is not before:
            stages.append(_corrected(frame.jigsaw.labels, frame.jigsaw.pieces.size, now, edit))
    return stages


def _caption(count: int, kept: int) -> str:
    if count == 1:
        return "The first piece"
    return f"Piece {count} joins" if count <= kept else f"Piece {count} is tried"


def _corrected(labels: np.ndarray, sizes: np.ndarray, outline: Outline, click: Click) -> Stage:
    patch = outline.patch
    inside = np.bincount(labels[patch.window][patch.mask], minlength=len(sizes))
    caption = "A click adds pieces" if click.include else "A click removes pieces"
    roundness = outline.perimeter() ** 2 / outline.area()
    return Stage(np.flatnonzero(2 * inside > sizes), roundness, True, caption)
