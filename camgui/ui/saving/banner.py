"""What the user must know about the saved work, above the image."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from camgui.ui.widgets import label
from camgui.workspace.autosave import Autosave
from camgui.workspace.workspace import Workspace

_COLOURS = "Banner { background: #17344a; } Banner[urgent=true] { background: #4a3a10; }"


class Banner(QFrame):
    """A save that failed, work on the same pixels, or work that was done on an identical file."""

    def __init__(self, workspace: Workspace, autosave: Autosave) -> None:
        super().__init__()
        self._workspace, self._autosave = workspace, autosave
        self._dismissed = False
        self.text = label(wrap=True)
        self._take, self._dismiss = QPushButton("Use that work"), QPushButton("Dismiss")
        self._take.clicked.connect(lambda: autosave.take_offer())
        self._dismiss.clicked.connect(lambda: self._set_dismissed(True))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 5, 6, 5)
        layout.addWidget(self.text, 1)
        for button in (self._take, self._dismiss):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            layout.addWidget(button)
        workspace.scan_changed.connect(lambda: self._set_dismissed(False))
        workspace.hiding_changed.connect(self._follow)
        autosave.changed.connect(self._follow)
        self.hide()

    def _set_dismissed(self, dismissed: bool) -> None:
        self._dismissed = dismissed
        self._follow()

    def _follow(self) -> None:
        problem = self._autosave.problem
        if (text := self._wording()) != self.text.text():
            self.text.setText(text)
            self.setProperty("urgent", bool(problem))
            self.setStyleSheet(_COLOURS)
            self._take.setVisible(bool(self._autosave.offer) and not problem)
            self._dismiss.setVisible(not problem)
            self.setVisible(bool(text))

    def _wording(self) -> str:
        autosave = self._autosave
        if autosave.problem:
            advice = "camgui keeps trying; File > Save study as… writes your work somewhere else."
            return f"Your latest edits are not saved: {autosave.problem}. {advice}"
        if self._dismissed:
            return ""
        if offer := autosave.offer:
            scan = self._workspace.scan
            file = f"a file{self._named(offer.path)} with the same pixels and other tags"
            if scan and offer.path == scan.path:
                file = "this file before its tags changed"
            return f"There is work ({offer.study.summary}) on {file}. {offer.match}"
        if path := autosave.edited_at:
            return (
                f"This work was done on an identical file{self._named(path)}. "
                "Copies share their work."
            )
        return ""

    def _named(self, path: Path | None) -> str:
        hidden = self._workspace.details_hidden
        return "" if hidden or path is None else f" ({Path(path.parent.name, path.name)})"
