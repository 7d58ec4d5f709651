"""What the window needs from a mode."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from camgui.ui.canvas.tool import Tool
from camgui.ui.services import Services
from camgui.workspace.workspace import Workspace

Write = Callable[[Path, bool], object]  # given the path, and whether to replace a file there


@dataclass(frozen=True)
class Export:
    """An Export menu entry. `prepare` notes what is on screen; a thread then writes it."""

    title: str
    tip: str
    tag: str  # ends the suggested name; "#" stands for the frame's number in a loop
    kinds: list[str]
    prepare: Callable[[], Write]
    needs: str | None = None
    loops_only: bool = False


class Mode(QObject, Tool):
    """A side panel, a menu, a layer of overlays and a pointer tool, live only while `active`.

    The menu's shortcuts work only in this mode. Skip work while inactive and catch up in `enter`.
    """

    title = ""
    tip = ""
    shows: Set[str] = frozenset()  # the layers that are on in this mode; the user may change them
    draws_pieces = False  # whether it needs the jigsaw even when that layer is off
    hint_changed = Signal()

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(services.stage)
        self.services = services
        self.workspace = workspace
        self.jobs = workspace.jobs
        self.canvas = services.stage.canvas
        self.exports: list[Export] = []  # the Export menu offers them in this mode alone
        self.active = False
        self.hint = ""
        self.layer = services.stage.canvas.add_layer()
        self.layer.hide()
        self.menu = QMenu(f"&{self.title}", services.stage)
        self.panel = QWidget()
        self.column = QVBoxLayout(self.panel)
        self.column.setContentsMargins(10, 4, 10, 8)
        self.column.setSpacing(5)
        self.under_image = QWidget()
        self.under_image.hide()
        self.footer = QVBoxLayout(self.under_image)  # just above the frame slider
        self.footer.setContentsMargins(0, 0, 0, 0)

    def set_active(self, active: bool) -> None:
        self.active = active
        self.layer.setVisible(active)
        self.under_image.setVisible(active)
        if active:
            self.enter()
        else:
            self.leave()

    def set_hint(self, hint: str) -> None:
        """Tell the status bar what a click will do."""
        if hint != self.hint:
            self.hint = hint
            self.hint_changed.emit()

    def enter(self) -> None:
        """The mode has just become active, with or without a scan."""

    def demonstrate(self) -> None:
        """A sample that asks for this mode's demonstration has just opened."""

    def leave(self) -> None:
        """The mode has just become inactive."""
