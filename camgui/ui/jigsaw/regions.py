"""The slider that joins the pieces into regions, from all of them down to two."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

import camgui
from camgui.engine.jigsaw import Jigsaw
from camgui.ui.slider import ValueSlider
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace

_JOB = "regions"
_STEP = 1.12  # between counts on the slider


class Regions(QObject):
    """`jigsaw` is what the mode shows: the frame's own, or one whose pieces are the regions."""

    changed = Signal()

    def __init__(self, workspace: Workspace, menu: QMenu) -> None:
        super().__init__(menu)
        self._workspace = workspace
        self.jigsaw: Jigsaw | None = None
        self.wanted: int | None = None  # None: every piece. It holds from frame to frame
        self._active = False
        tip = "Join the pieces into fewer regions, the faintest borders first"
        self.slider = ValueSlider("Regions", tip, [10**6], 10**6, "{:,}".format)
        self.slider.changed.connect(self._slide)
        action(menu, "More regions", "Undo some joins", lambda: self.slider.step(-1), "[")
        action(menu, "Fewer regions", "Join more pieces", lambda: self.slider.step(1), "]")
        workspace.scan_changed.connect(self._forget)
        workspace.jigsaw_changed.connect(self._follow_jigsaw)

    @property
    def joined(self) -> bool:
        return self.jigsaw is not self._workspace.jigsaw

    def set_active(self, active: bool) -> None:
        self._active = active
        self._follow_jigsaw()

    def _forget(self) -> None:
        self.wanted = None

    def _slide(self) -> None:
        self.wanted = int(self.slider.value) if self.slider.slider.value() else None
        self._join()

    def _follow_jigsaw(self) -> None:
        jigsaw = self._workspace.jigsaw
        self._workspace.jobs.cancel(_JOB)
        self.slider.setEnabled(jigsaw is not None and jigsaw.count > 2)
        if jigsaw:
            self.slider.set_values(_counts(jigsaw.count), self.wanted or jigsaw.count)
        self._show(jigsaw)
        self._join()

    def _join(self) -> None:
        jigsaw, count = self._workspace.jigsaw, self.wanted
        if self._active and jigsaw and count and count < jigsaw.count:
            self._workspace.jobs.latest(
                _JOB, lambda: joined(jigsaw, count), self._show, keep_up=True
            )
        elif self.joined:
            self._workspace.jobs.cancel(_JOB)
            self._show(jigsaw)

    def _show(self, jigsaw: Jigsaw | None) -> None:
        self.jigsaw = jigsaw
        self.changed.emit()


def joined(jigsaw: Jigsaw, count: int | None) -> Jigsaw:
    if count is None:
        return jigsaw
    return Jigsaw(jigsaw.pixels, camgui.regions(jigsaw, count), model=jigsaw.model)


def _counts(pieces: int) -> list[int]:
    """The same counts for any image, so that a choice means the same on the next frame."""
    counts = [2]
    while counts[-1] < pieces:
        counts.append(max(counts[-1] + 1, int(float(f"{counts[-1] * _STEP:.2g}"))))
    return [pieces, *reversed(counts[:-1])]
