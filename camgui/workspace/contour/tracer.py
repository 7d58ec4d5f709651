"""Outlining one frame by one method, as the exam wants it. Call it on a worker thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from camgui.outline.edits import Alternative, Click, Edit, Oval, Point, Prompt
from camgui.outline.image import Image
from camgui.outline.model import Outline
from camgui.outline.shapes import geometry

if TYPE_CHECKING:
    from camgui.outline.methods import Method

PIECES = "outline"  # the kernels that any work on jigsaw pieces waits for


@dataclass(frozen=True)
class Tracer:
    """With `oval`, whatever the method finds is finished as an ellipse.

    `others` are the frame's other outlines, which a new one must not repeat.
    """

    image: Image
    method: "Method"
    oval: bool = False
    others: Sequence[Outline] = ()

    def needs(self, edit: Edit) -> str | None:
        """The kernels that an edit waits for. The network uses none, and nor does the hand."""
        repeats = isinstance(edit, Click) and any(holds(it, edit.point) for it in self.others)
        by_pieces = self.method == "roundness" and isinstance(edit, Prompt)
        return PIECES if repeats or by_pieces else None

    def applied(self, outline: Outline | None, edit: Edit) -> Outline | None:
        from camgui.outline.editing.apply import apply

        new = apply(self.image, outline, edit, self.method, self.others)
        return (
            self._finished(new) if new and new is not outline and isinstance(edit, Prompt) else new
        )

    def automatic(self) -> Outline | None:
        from camgui.outline.roundness.start import propose_start

        return self.applied(None, Click(propose_start(self.image.jigsaw)))

    def retraced(self, outline: Outline) -> Outline:
        from camgui.outline.editing.apply import retrace

        return retrace(self.image, outline, self.method)

    def sizes(self, outline: Outline) -> list[Outline]:
        """An outline and its alternatives, smallest first."""
        from camgui.outline.alternatives import SAME, alternatives

        taken = [other.patch for other in self.others]
        found = alternatives(self.image, outline, self.method)
        fresh = (it for it in found if all(it.patch.dice(other) < SAME for other in taken))
        return sorted([outline, *map(self._finished, fresh)], key=Outline.area)

    def _finished(self, outline: Outline) -> Outline:
        if not self.oval:
            return outline
        return self.applied(outline, Oval(*geometry.fit_ellipse(outline.contour))) or outline


def holds(outline: Outline, point: Point) -> bool:
    """Whether a point lies inside the contour, or in another part."""
    return any(is_beside(curve, point) for curve in outline.curves) and outline.patch.holds(point)


def is_beside(curve: np.ndarray, point: Point, reach: float = 0) -> bool:
    """Whether a point is within reach of a curve's box: a quick test before an exact one."""
    (x, y), (xs, ys) = point, curve.T
    return xs.min() - reach <= x <= xs.max() + reach and ys.min() - reach <= y <= ys.max() + reach


def is_corrected(outline: Outline) -> bool:
    """Whether the user has changed an outline since it was first made, carried or imported."""
    if outline.carried or outline.method == "imported":
        return bool(outline.edits)
    later = outline.edits[1:]
    return not all(
        isinstance(it, Alternative) or (isinstance(it, Oval) and it.fitted) for it in later
    )
