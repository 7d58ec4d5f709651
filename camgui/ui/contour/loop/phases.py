"""The frames that an exam proposes, such as end-diastole, and choosing others."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from camgui.study.exams.model import KeyFrame
from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.workspace.contour.examining import Examining
from camgui.workspace.workspace import Workspace

_ROWS = 2


class Phases(QWidget):
    def __init__(self, workspace: Workspace, examining: Examining, menu: QMenu) -> None:
        super().__init__()
        self._workspace, self._examining = workspace, examining
        self.shown: list[KeyFrame] = []
        tip = "Forget the frames that were chosen for end-diastole and end-systole"
        self.again = widgets.action(menu, "Propose the frames again", tip, self._propose)
        self.going = [QAction(self) for _ in range(_ROWS)]
        self.using = [QAction("Use this frame", self) for _ in range(_ROWS)]
        self._states = [widgets.label(role="small") for _ in range(_ROWS)]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for row in range(_ROWS):
            self.going[row].triggered.connect(partial(self._go, row))
            self.using[row].triggered.connect(partial(self._use, row))
            self._states[row].setIndent(8)
            grid.addWidget(style.button(self.going[row]), 2 * row, 0)
            grid.addWidget(style.button(self.using[row]), 2 * row, 1)
            grid.addWidget(self._states[row], 2 * row + 1, 0, 1, 2)

    def refresh(self) -> None:
        workspace, reading = self._workspace, self._examining.reading
        phases = reading.phases if reading else []
        own = [it for it in phases if it.view.structure.id == workspace.structure_id]
        self.shown = (own or phases)[:_ROWS]
        self.setVisible(bool(self.shown))
        self.again.setEnabled(not all(it.proposed for it in self.shown))
        for row, phase in enumerate(self.shown):
            view, name = phase.view, phase.label.partition(",")[0]
            self.going[row].setText(name)
            self.going[row].setToolTip(f"Go to {name.lower()}")
            self.using[row].setToolTip(f"Take the frame on screen as {name.lower()}")
            usable = workspace.frame != view.frame and workspace.frame in view.structure.outlines
            self.using[row].setEnabled(usable)
            state = "reviewed" if view.outline.settled else "to review"
            proposed = ", proposed" if phase.proposed else ""
            self._states[row].setText(f"Frame {view.frame + 1}{proposed}, {state}")

    def flags(self) -> list[tuple[int, str]]:
        """Each frame and its initials, such as "ED"."""
        names = ((it.view.frame, it.label.partition(",")[0].split("-")) for it in self.shown)
        return [(frame, "".join(word[0] for word in words).upper()) for frame, words in names]

    def _go(self, row: int, *_: object) -> None:
        self._examining.go_to(self.shown[row].view.structure.id, self.shown[row].view.frame)

    def _use(self, row: int, *_: object) -> None:
        self._examining.choose_frame(self.shown[row], self._workspace.frame)

    def _propose(self) -> None:
        self._examining.propose_again()
