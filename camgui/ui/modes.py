"""The side panel, which shows the active mode's, and switching between modes."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget

from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.ui.widgets import action, scrolling
from camgui.workspace.workspace import Workspace

PANEL_WIDTH = 330


class Modes(QStackedWidget):
    changed = Signal()
    hint_changed = Signal()

    def __init__(self, workspace: Workspace, services: Services, modes: list[Mode]) -> None:
        super().__init__()
        self._workspace, self._services = workspace, services
        self.all = {mode.title: mode for mode in modes}
        self.current = modes[0]
        self.setMinimumWidth(PANEL_WIDTH)
        self.entries: dict[str, QAction] = {}
        choices, menus = QActionGroup(self), services.menus
        for number, mode in enumerate(modes, 1):
            entry = self.entries[mode.title] = action(
                menus.view,
                f"{mode.title} mode",
                mode.tip,
                partial(self._enter, mode),
                f"Ctrl+{number}",
                group=choices,
                icon=mode.title.lower(),
            )
            entry.setIconText(mode.title)
            menus.add_hidden(mode.menu)
            self.addWidget(scrolling(mode.panel))
            services.stage.add_below(mode.under_image)
            mode.hint_changed.connect(self.hint_changed)
        menus.view.addSeparator()
        workspace.scan_changed.connect(self._show_menu)

    def choose(self, title: str) -> None:
        self.entries.get(title, self.entries[self.current.title]).setChecked(True)

    def _enter(self, mode: Mode) -> None:
        stage, layers = self._services.stage, self._services.layers
        stage.canvas.set_tool(mode)
        if (old := self.current).active:
            old.shows = layers.shown
            old.set_active(False)
        self.current = mode
        stage.formation.hurry()  # only Jigsaw mode has controls for a slow or paused one
        stage.draws_pieces = mode.draws_pieces
        layers.show_only(mode.shows)
        stage.show_jigsaw(layers.pieces.shown)
        self.setCurrentIndex(list(self.all).index(mode.title))
        self._show_menu()
        mode.set_active(True)
        self.hint_changed.emit()
        self.changed.emit()

    def _show_menu(self) -> None:
        for mode in self.all.values():
            shown = mode is self.current and self._workspace.scan is not None
            mode.menu.menuAction().setVisible(shown)
