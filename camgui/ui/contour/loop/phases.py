"""The frames that an exam proposes, such as end-diastole, and choosing others."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from camgui.study.exams.results import KeyFrame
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
        tip = "Forget the frames that were chosen to measure on"
        self.again = widgets.action(menu, "Propose the frames again", tip, examining.propose_again)
        self.going = [QAction(self) for _ in range(_ROWS)]
        self.using = [QAction("Use this frame", self) for _ in range(_ROWS)]
        self._states = [widgets.label(role="small") for _ in range(_ROWS)]
        self._parts: list[tuple[QWidget, ...]] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.setRowStretch(2 * _ROWS, 1)
        for row in range(_ROWS):
            self.going[row].triggered.connect(partial(self._go, row))
            self.using[row].triggered.connect(partial(self._use, row))
            self._states[row].setIndent(8)
            go, use = style.button(self.going[row]), style.button(self.using[row])
            self._parts.append((go, use, self._states[row]))
            grid.addWidget(go, 2 * row, 0)
            grid.addWidget(use, 2 * row, 1)
            grid.addWidget(self._states[row], 2 * row + 1, 0, 1, 2)

    def refresh(self) -> None:
        workspace, sheet = self._workspace, self._examining.sheet
        phases = sheet.phases if sheet else []
        own = [it for it in phases if it.view.annotation.id == workspace.structure_id]
        self.shown = (own or [it for it in phases if it.view.key == phases[0].view.key])[:_ROWS]
        self.setVisible(bool(self.shown))
        for row, parts in enumerate(self._parts):
            for part in parts:
                part.setVisible(row < len(self.shown))
        self.again.setEnabled(not all(it.proposed for it in self.shown))
        for row, phase in enumerate(self.shown):
            view, name = phase.view, _name_of(phase)
            self.going[row].setText(name)
            self.going[row].setToolTip("Go to that frame")
            self.using[row].setToolTip("Take the frame on screen in its place")
            usable = workspace.frame != view.frame and workspace.frame in view.annotation.outlines
            self.using[row].setEnabled(usable)
            state = "reviewed" if view.outline.settled else "to review"
            proposed = ", proposed" if phase.proposed else ""
            self._states[row].setText(f"Frame {view.frame + 1}{proposed}, {state}")

    def flags(self) -> list[tuple[int, str]]:
        """Each frame and its initials, such as "ED"."""
        names = ((it.view.frame, _name_of(it).split("-")) for it in self.shown)
        return [(frame, "".join(word[0] for word in words).upper()) for frame, words in names]

    def _go(self, row: int, *_: object) -> None:
        self._examining.show(self.shown[row].view, self.shown[row].view.frame)

    def _use(self, row: int, *_: object) -> None:
        self._examining.choose_frame(self.shown[row], self._workspace.frame)


def _name_of(phase: KeyFrame) -> str:
    """A key frame that is no phase of a cycle is just the one that its outline is measured on."""
    return (
        "Measured"
        if phase.label == phase.view.annotation.caption
        else phase.label.partition(",")[0]
    )
