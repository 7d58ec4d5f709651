"""What the window is made of. Each part is given the window, and adds itself to it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from camgui.ui.contour.mode import ContourMode
from camgui.ui.corners.mode import CornersMode
from camgui.ui.files.feature import Files
from camgui.ui.jigsaw.mode import JigsawMode
from camgui.ui.mode import Mode

if TYPE_CHECKING:
    from camgui.ui.window import Window

MODES: list[type[Mode]] = [
    ContourMode,
    JigsawMode,
    CornersMode,
]

FEATURES: list[Callable[["Window"], object]] = [Files]
