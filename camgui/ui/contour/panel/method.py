"""The choice of method, and the way to Replay."""

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from camgui.outline.model import METHODS
from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.ui.shell.player import PlayerControls
from camgui.workspace.contour.editor import Editor


class MethodPanel(QWidget):
    def __init__(self, editor: Editor, menu: QMenu, replay: PlayerControls) -> None:
        super().__init__()
        self._editor, group = editor, QActionGroup(self)
        self.methods = {
            name: widgets.action(menu, f"{name.title()} method", tip, group=group)
            for name, tip in METHODS.items()
        }
        for name, entry in self.methods.items():
            entry.setIconText(name.title())
            entry.triggered.connect(lambda _=False, name=name: editor.set_method(name))
        tip = "Outline the dark patch nearest the middle, with no click"
        self.automatic = widgets.action(
            menu, "Automatic start", tip, editor.start_automatically, "S"
        )
        self.replay, self._step = replay.play, replay.forward
        style.line(self, style.switch(*self.methods.values()), None, style.button(self.replay))

    def refresh(self) -> None:
        outline = self._editor.workspace.outline
        self.methods[self._editor.method].setChecked(True)
        self.automatic.setEnabled(all(it.gesture != "landmarks" for it in self._editor.exam.roles))
        for entry in (self.replay, self._step):
            entry.setEnabled(bool(outline and outline.traceable))
