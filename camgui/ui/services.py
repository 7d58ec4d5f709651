"""What a mode or a feature is handed besides the workspace."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QDockWidget

from camgui.ui.shell.layers import Layers
from camgui.ui.shell.menus import Menus
from camgui.ui.shell.playback import Playback
from camgui.ui.shell.stage import Stage
from camgui.ui.split.view import SplitView
from camgui.workspace.opener import Opener
from camgui.workspace.visit import OpenVisit


@dataclass(frozen=True)
class Services:
    opener: Opener
    visit: OpenVisit
    menus: Menus
    stage: Stage  # also the parent of dialogs
    layers: Layers
    split: SplitView
    playback: Playback
    add_dock: Callable[[QDockWidget, int], None]  # on the left, this many pixels wide
