"""Recording an edit with the curves that it led to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from camgui.outline.edits import Click, Edit, Prompt
from camgui.outline.model import Outline
from camgui.outline.shapes.annulus import seated
from camgui.outline.shapes.patch import fill


def revised(outline: Outline, edit: Edit, curves: Sequence[np.ndarray]) -> Outline:
    """The outline with new curves, signed off. The edit cancels the clicks that it contradicts."""
    region = fill(curves, outline.shape)
    kept = (
        old
        for old in outline.edits
        if not isinstance(old, Click) or region.holds(old.point) == old.include
    )
    return replace(
        outline.accepted(),
        contour=curves[0],
        others=tuple(curves[1:]),
        edits=(*kept, edit),
        landmarks=outline.landmarks and seated(outline.landmarks, curves[0]),
    )


def prompt_and_clicks(outline: Outline) -> tuple[Prompt | None, list[Click]]:
    """The prompt that started an outline on this frame, if one did, and the clicks since."""
    prompt = outline.edits[0] if outline.traceable else None
    later = outline.edits[1:] if prompt else outline.edits
    clicks = [edit for edit in later if isinstance(edit, Click)]
    return prompt if isinstance(prompt, Prompt) else None, clicks
