"""What the window needs from a mode."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from camgui.ui.canvas.tool import Tool

if TYPE_CHECKING:
    from camgui.ui.window import Window


class Mode(QObject, Tool):
    """A side panel, a menu, a layer of overlays and a pointer tool, live only while `active`.

    The menu's shortcuts work only in this mode. Skip work while inactive and catch up in `enter`.
    """

    title = ""
    tip = ""
    shows_jigsaw = False  # whether the pieces' borders start switched on
    hint_changed = Signal()

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window = window
        self.document = window.document
        self.worker = window.worker
        self.canvas = window.canvas
        self.active = False
        self.hint = ""
        self.layer = window.canvas.add_layer()
        self.layer.hide()
        self.menu = QMenu(f"&{self.title}", window)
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

    def leave(self) -> None:
        """The mode has just become inactive."""
