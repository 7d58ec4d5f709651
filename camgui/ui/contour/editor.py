"""What is selected, and the edits that the user can make to it. GUI thread only.

Each edit notes its item and frame at once, and joins the document's queue. So a click made
before the jigsaw is ready, or hard on the last one's heels, lands where it was aimed.
"""

import random
from collections.abc import Callable
from types import ModuleType

import numpy as np
from PySide6.QtCore import QObject, Signal

from camgui.outline.model import Outline, Point
from camgui.outline.shapes.patch import fill
from camgui.study.calibration import Calibration
from camgui.study.model import Caliper, Structure, Study
from camgui.ui.document import Document

Revision = Callable[[Outline | None], Outline | None]


def edits() -> ModuleType:
    """`camgui.outline.editing.edits`, which loads the compiler: call this on a worker thread."""
    from camgui.outline.editing import edits

    return edits


class Editor(QObject):
    changed = Signal()  # the selection, the study or the frame

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.method = "guided"
        self.structure_id: int | None = None  # None: the next click starts a new outline
        self.caliper_id: int | None = None
        self.pending: list[tuple[int, Point | None]] = []  # each queued edit's frame and click
        self._opened_with = document.study
        self._last_id = 0
        self._chosen = False
        self._before = self._seen = document.study
        document.scan_changed.connect(self._forget)
        document.study_changed.connect(self._follow_study)
        document.undo_stack.redoTextChanged.connect(self._reveal_undone)
        document.frame_changed.connect(self.changed)

    @property
    def structure(self) -> Structure | None:
        return self.document.study.structure(self.structure_id)

    @property
    def outline(self) -> Outline | None:
        return self.document.study.outline(self.structure_id, self.document.frame)

    @property
    def selected(self) -> Structure | Caliper | None:
        caliper = self.document.study.caliper(self.caliper_id)
        return caliper if caliper and caliper.frame == self.document.frame else self.structure

    @property
    def colour(self) -> str:
        """The colour that the next outline edit will have."""
        return self.structure.colour if self.structure else self.document.study.next_colour()

    def select(self, id: int | None) -> None:
        self._chosen = True
        if self.document.study.caliper(id):
            self.caliper_id = id
        else:
            self.structure_id, self.caliper_id = id, None
        self.changed.emit()

    def click(self, point: Point, include: bool) -> None:
        jigsaw, method = self.document.jigsaw_getter(), self.method
        self._revise(
            "Add to outline" if include else "Remove from outline",
            lambda outline: edits().click(jigsaw(), outline, point, include, method),
            point,
        )

    def start_automatically(self) -> None:
        jigsaw, method = self.document.jigsaw_getter(), self.method

        def start(_: Outline | None) -> Outline:
            from camgui.outline.roundness.start import propose_start

            return edits().click(jigsaw(), None, propose_start(jigsaw()), True, method)

        if self.outline:
            self.select(None)
        self._revise("Automatic start", start)

    def set_method(self, method: str) -> None:
        """Use a method from now on, and trace the selected outline again by it."""
        self.method = method
        outline = self.outline
        if self.pending or (outline and outline.traceable and outline.method != method):
            jigsaw = self.document.jigsaw_getter()
            self._revise(
                "Change method",
                lambda old: (
                    edits().retrace(jigsaw(), old, method) if old and old.traceable else old
                ),
            )

    def paint(self, path: list[Point], radius: float, add: bool) -> None:
        shape = self._shape
        self._revise("Brush", lambda outline: edits().paint(outline, path, radius, add, shape))

    def drag(self, start: Point, end: Point) -> None:
        self._revise("Drag border", lambda outline: outline and edits().drag(outline, start, end))

    def draw(self, curve: np.ndarray) -> None:
        """Drawn over the selected outline, the curve replaces it; elsewhere it is a new one."""
        shape = self._shape
        if self.outline:
            old = self.outline.patch
            if not (fill(curve, shape).over(old) & old.mask).any():
                self.select(None)
        self._revise("Draw outline", lambda _: edits().draw(curve, shape))

    def set_caliper(self, id: int | None, start: Point, end: Point) -> None:
        text, frame = "Move caliper" if id else "Add caliper", self.document.frame
        placed = self.caliper_id = id or self._new_id()
        self._chosen = True
        self.document.edit(text, lambda study: study.with_caliper(placed, frame, start, end))

    def delete(self, everywhere: bool = False) -> None:
        if item := self.selected:
            frame = None if everywhere else self.document.frame
            self.document.edit(f"Delete {item.name}", lambda study: study.without(item.id, frame))

    def rename(self, id: int, name: str) -> None:
        self.document.edit("Rename", lambda study: study.renamed(id, name))

    def recolour(self, colour: str) -> None:
        if item := self.selected:
            self.document.edit("Change colour", lambda study: study.recoloured(item.id, colour))

    def calibrate(self, calibration: Calibration | None) -> None:
        self.document.edit("Change scale", lambda study: study.calibrated(calibration))

    @property
    def _shape(self) -> tuple[int, int]:
        assert self.document.scan is not None
        return self.document.scan.shape

    def _revise(self, text: str, revise: Revision, click: Point | None = None) -> None:
        id, frame = self.structure_id or self._new_id(), self.document.frame

        def change(study: Study) -> Study:
            old = study.outline(id, frame)
            new = revise(old)
            if new is old:
                return study
            return study.with_outlines(id, {frame: new}) if new else study.without(id, frame)

        self.pending.append((frame, click))
        self.select(id)
        self.document.edit_in_background(text, change, needs="outline")
        self.document.worker.after_queue(self._settle)

    def _settle(self) -> None:
        del self.pending[0]
        self.changed.emit()

    def _new_id(self) -> int:
        if self.document.study is self._opened_with and self.document.worker.busy("in order"):
            # Saved work may still be on its way, with ids of its own: keep far from them.
            self._last_id = random.randrange(10**6, 10**9)
        # The study does not know of items that are still in the queue.
        self._last_id = max(self._last_id + 1, self.document.study.next_id)
        return self._last_id

    def _forget(self) -> None:
        self.structure_id = self.caliper_id = None
        self._opened_with = self.document.study
        self._last_id, self._chosen, self._seen = 0, False, self.document.study

    def _follow_study(self) -> None:
        study = self.document.study
        self._before, self._seen = self._seen, study
        self._last_id = max(self._last_id, study.next_id - 1)
        if not self._chosen and study.structures:  # saved work: go on where it was left
            self.structure_id = study.structures[-1].id
        self.changed.emit()

    def _reveal_undone(self, redo_text: str) -> None:
        """Go to an undone edit, which would otherwise vanish unseen on another frame."""
        if not redo_text:
            return
        before, after = self._before, self._seen
        ids = {item.id for item in (*before.structures, *after.structures)}
        changed = [
            (id, frame)
            for id in ids
            for frame in {*before.frames(), *after.frames()}
            if before.outline(id, frame) is not after.outline(id, frame)
        ]
        if len(changed) == 1:
            self.select(changed[0][0])
            self.document.set_frame(changed[0][1])
