"""The middle of the window: banners, the canvases side by side, and the frame slider."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from camgui.engine.jigsaw import Jigsaw
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.canvas.pieces import BordersOverlay
from camgui.ui.canvas.viewpoint import Viewpoint
from camgui.ui.shell.player import Formation
from camgui.ui.widgets import label
from camgui.workspace.picture import Picture
from camgui.workspace.workspace import Workspace


class Stage(QWidget):
    hovered = Signal(object)  # an image point on any canvas, or None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shows_jigsaw = False
        self._instead: Jigsaw | None = None
        self.draws_pieces = False  # whether the mode draws them in some way of its own
        self.formation = Formation(workspace, self)
        self.viewpoint = Viewpoint(self)
        self.banner = label(role="banner", wrap=True)
        self.banner.hide()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self.views = QWidget()  # holds every canvas
        self._canvases = QHBoxLayout(self.views)
        self._canvases.setContentsMargins(0, 0, 0, 0)
        self._canvases.setSpacing(2)
        self._column.addWidget(self.banner)
        self._column.addWidget(self.views, 1)
        self.canvas = self.add_canvas()
        self.borders = self.canvas.add_layer(z=-1).add(BordersOverlay())
        workspace.scan_changed.connect(self._follow_scan)
        workspace.frame_changed.connect(self._follow_frame)
        workspace.jigsaw_changed.connect(self._follow_jigsaw)
        self.formation.changed.connect(self._follow_jigsaw)
        workspace.read_only_changed.connect(self._fill_banner)

    @property
    def needs_jigsaw(self) -> bool:
        return self._shows_jigsaw or self.draws_pieces

    def add_canvas(self, viewpoint: Viewpoint | None = None) -> Canvas:
        """Another view beside the others. With no viewpoint of its own, it is linked to them."""
        canvas = Canvas(viewpoint or self.viewpoint)
        self._canvases.addWidget(canvas, 1)
        if viewpoint is None:
            canvas.hovered.connect(self.hovered)
        return canvas

    def add_header(self, widget: QWidget) -> None:
        """A strip about the scan, at the very top."""
        self._column.insertWidget(self._column.indexOf(self.banner), widget)

    def add_below(self, widget: QWidget) -> None:
        self._column.addWidget(widget)

    def show_jigsaw(self, shown: bool) -> None:
        """Keep the finished borders on show. They are drawn while they form in any case."""
        self._shows_jigsaw = shown
        self.viewpoint.set_smooth(not self.needs_jigsaw)
        self._follow_jigsaw()

    def show_instead(self, jigsaw: Jigsaw | None, picture: Picture | None = None) -> None:
        """Draw these in place of the frame's own, until the frame changes. None draws its own."""
        frame, self._instead = self._workspace.current, jigsaw
        picture = picture or (frame.picture if frame else None)
        if picture is not self.viewpoint.picture:
            self.viewpoint.set_picture(picture)
        self._follow_jigsaw()

    def _follow_scan(self) -> None:
        self.viewpoint.set_tone(0, 0)
        if self._workspace.scan and self._workspace.scan.source:
            self.viewpoint.fit()

    def _follow_frame(self) -> None:
        self.show_instead(None)
        self._fill_banner()

    def _follow_jigsaw(self) -> None:
        workspace = self._workspace
        if (step := self.formation.shown) and workspace.scan:
            self.borders.set_labels(step.grid, step.cell, workspace.scan.shape)
        elif workspace.jigsaw and self._shows_jigsaw and not self.formation.active:
            self.borders.set_labels((self._instead or workspace.jigsaw).labels)
        else:
            self.borders.set_labels(None)

    def _fill_banner(self) -> None:
        scan, frame = self._workspace.scan, self._workspace.current
        lost = f"{frame.lost[0].upper()}{frame.lost[1:]}." if frame and frame.lost else ""
        lines = [self._workspace.read_only, *(scan.notices if scan else ()), lost]
        self.banner.setText("\n".join(filter(None, lines)))
        self.banner.setVisible(any(lines))
