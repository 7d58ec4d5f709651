"""The two sliders of Jigsaw mode: the jigsaw's own t_c, and the number of regions."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QGridLayout, QMenu, QSpinBox, QWidget

import camgui
from camgui.engine.jigsaw import T_C, Jigsaw
from camgui.ui.slider import ValueSlider
from camgui.ui.widgets import action, button
from camgui.workspace.workspace import Workspace

_JOB = "regions"
_STEP = 1.12  # between counts on the slider
_T_CS = (-1, -2, -5, -10, -20, -50, -100, -200, -500, -1000, -2000, -5000)


class Regions(QWidget):
    """`pieces` is the frame cut at this mode's t_c, and `jigsaw` is those joined into regions.

    Both are the frame's own jigsaw until a slider is moved. No other mode sees them.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace, menu: QMenu) -> None:
        super().__init__()
        self._workspace = workspace
        self.pieces: Jigsaw | None = None
        self.jigsaw: Jigsaw | None = None
        self.wanted: int | None = None  # None: every piece. It holds from frame to frame
        self._active = False
        tip = (
            "How sure the engine must be to keep a border. Further right is the paper's "
            '"sloppy" jigsaw: fewer pieces, with worse borders. It affects only this mode'
        )
        self.threshold = ValueSlider("Jigsaw t_c", tip, _T_CS, T_C, lambda t_c: f"−{-t_c:g}")
        self.threshold.changed.connect(self._update)
        tip, reset = "Return to the paper's value", lambda: self.threshold.set_value(T_C)
        self.reset = action(menu, "Reset the jigsaw's t_c", tip, reset)
        self.reset.setIconText("Reset")
        tip = "Join the pieces into fewer regions, the faintest borders first"
        self.slider = ValueSlider("Regions", tip, [1], 1, lambda _: "")
        self.slider.changed.connect(lambda: self._want(int(self.slider.value)))
        self.count = QSpinBox(minimum=1)
        self.count.setKeyboardTracking(False)
        self.count.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.count.setAccessibleName("Number of regions")
        self.count.setToolTip("Type the number of regions")
        self.count.valueChanged.connect(self._want)
        self.count.editingFinished.connect(self.count.clearFocus)  # give the keys back
        action(menu, "More regions", "Undo some joins", lambda: self.slider.step(-1), "[")
        action(menu, "Fewer regions", "Join more pieces", lambda: self.slider.step(1), "]")
        ValueSlider.align(self.threshold, self.slider)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for place, part in enumerate((self.threshold, button(self.reset), self.slider, self.count)):
            grid.addWidget(part, *divmod(place, 2))
        grid.setColumnStretch(0, 1)
        grid.setColumnMinimumWidth(1, self.fontMetrics().horizontalAdvance("0000000"))
        workspace.scan_changed.connect(self._forget)
        workspace.jigsaw_changed.connect(self._follow_jigsaw)

    @property
    def t_c(self) -> float:
        return self.threshold.value

    @property
    def joined(self) -> bool:
        return self.jigsaw is not self.pieces

    def set_active(self, active: bool) -> None:
        self._active = active
        self._follow_jigsaw()

    def getter(self) -> Callable[[], tuple[Jigsaw, Jigsaw]]:
        """A function for another thread: `pieces` and `jigsaw`, as the sliders now stand."""
        own, last = self._workspace.jigsaw_getter(), self.pieces
        t_c, count = self.t_c, self.wanted

        def get() -> tuple[Jigsaw, Jigsaw]:
            cut = last if last and last.t_c == t_c else own()
            if cut.t_c != t_c:
                cut = camgui.segment(cut.pixels, cut.model, t_c)
            if count is None or count >= cut.count:
                return cut, cut
            return cut, Jigsaw(cut.pixels, camgui.regions(cut, count), model=cut.model, t_c=t_c)

        return get

    def _forget(self) -> None:
        self.wanted = None
        self.threshold.show_value(T_C)

    def _want(self, count: int) -> None:
        self.wanted = count if self.pieces and count < self.pieces.count else None
        self._update()

    def _follow_jigsaw(self) -> None:
        own = self._workspace.jigsaw
        self._workspace.jobs.cancel(_JOB)
        self._show((own, own))
        self._update()

    def _update(self) -> None:
        workspace, own = self._workspace, self._workspace.jigsaw
        self.reset.setEnabled(self.t_c != T_C)
        if self._active and own and (self.wanted or self.t_c != T_C):
            workspace.jobs.latest(_JOB, self.getter(), self._show, keep_up=True)
        else:
            workspace.jobs.cancel(_JOB)
            if self.jigsaw is not own:
                self._show((own, own))

    def _show(self, made: tuple[Jigsaw | None, Jigsaw | None]) -> None:
        self.pieces, self.jigsaw = made
        for widget in (self.slider, self.count):
            widget.setEnabled(self.pieces is not None and self.pieces.count > 2)
        if self.pieces:
            most = self.pieces.count
            self.slider.set_values(_counts(most), self.wanted or most)
            with QSignalBlocker(self.count):
                self.count.setMaximum(most)
                self.count.setValue(self.wanted or most)
        self.changed.emit()


def _counts(pieces: int) -> list[int]:
    """The same counts for any image, so that a choice means the same on the next frame."""
    counts = [2]
    while counts[-1] < pieces:
        counts.append(max(counts[-1] + 1, int(float(f"{counts[-1] * _STEP:.2g}"))))
    return [pieces, *reversed(counts[:-1])]
