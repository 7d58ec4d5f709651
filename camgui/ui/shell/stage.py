"""The middle of the window: banners, the canvases side by side, and the strips under them."""

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from camgui.engine.jigsaw import Jigsaw
from camgui.io.scan import Scan
from camgui.ui import theme
from camgui.ui.canvas.canvas import Canvas
from camgui.ui.canvas.pieces import BordersOverlay
from camgui.ui.canvas.viewpoint import Viewpoint
from camgui.ui.shell.player import Formation
from camgui.ui.widgets import ElidedLabel, label
from camgui.workspace.picture import Picture
from camgui.workspace.workspace import Workspace

_UNASKED_OPACITY = 0.4  # of borders that are only forming
_NARROWEST = 340  # so that no strip can push the window off a small screen
_CAPTION = "padding: 4px 8px; background: {}; color: {}; font-weight: 600"


class Stage(QWidget):
    """`canvas` is the one that the tools work on, and `viewpoint` is how it is looked at."""

    hovered = Signal(object)  # a point of the open image, or None
    jigsaw_shown = Signal()  # `jigsaw` has changed, or the frame has
    split_closed = Signal()  # whatever is beside the image must go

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
        self.captions = ElidedLabel(), ElidedLabel()
        self._caption_row = self._lay_out_captions()
        self.views = QWidget()  # holds every canvas
        self._canvases = _line(self.views)
        self._held: QRect | None = None
        self.views.installEventFilter(self)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.banner)
        self._column.addWidget(self._caption_row)
        self._column.addWidget(self.views, 1)
        self.setMinimumWidth(_NARROWEST)
        self.canvas = self.add_canvas()
        self.borders = self.canvas.add_layer(z=-1).add(BordersOverlay())
        workspace.scan_changed.connect(self._follow_scan)
        workspace.hiding_changed.connect(self._cover_banner)
        workspace.frame_changed.connect(self._follow_frame)
        workspace.jigsaw_changed.connect(self._follow_jigsaw)
        self.formation.changed.connect(self._draw_borders)
        workspace.read_only_changed.connect(self._fill_banner)

    @property
    def needs_jigsaw(self) -> bool:
        return self._shows_jigsaw or self.draws_pieces

    @property
    def jigsaw(self) -> Jigsaw | None:
        """The one whose borders the layer of pieces shows."""
        return self._workspace.jigsaw and (self._instead or self._workspace.jigsaw)

    def add_canvas(self, viewpoint: Viewpoint | None = None) -> Canvas:
        """Another view beside the others. With no viewpoint of its own, it is linked to them."""
        canvas = Canvas(viewpoint or self.viewpoint)
        canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._canvases.addWidget(canvas, 1)
        if viewpoint is None:
            canvas.hovered.connect(self.hovered)
        return canvas

    def is_before(self, canvas: Canvas) -> bool:
        """Whether a canvas stands to the left of the one in use."""
        return self._canvases.indexOf(canvas) < self._canvases.indexOf(self.canvas)

    def swap_places(self, canvas: Canvas) -> None:
        """Put the canvas in use where another is, and that one in its place."""
        line = self._canvases
        left, right = (canvas, self.canvas) if self.is_before(canvas) else (self.canvas, canvas)
        for place, moved in ((line.indexOf(left), right), (line.indexOf(right), left)):
            line.removeWidget(moved)
            line.insertWidget(place, moved, 1)
        line.activate()

    def hold_still(self, held: bool) -> None:
        """During a drag, no banner or strip that comes or goes may move the image."""
        self._held = self.views.geometry() if held else None
        self.views.raise_()
        self._column.invalidate()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if self._held and event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self.views.setGeometry(self._held)
            self._canvases.setGeometry(self.views.rect())
        return False

    def set_captions(self, left: str = "", right: str = "", lit: int | None = None) -> None:
        """Name the two sides of a split view, and light up the one in use."""
        self._caption_row.setVisible(bool(left))
        for index, (caption, text) in enumerate(zip(self.captions, (left, right), strict=True)):
            caption.setText(text)
            fill = theme.SELECTED if index == lit else theme.PANEL
            style = _CAPTION.format(fill, theme.TEXT if lit in (index, None) else theme.MUTED)
            if style != caption.styleSheet():
                caption.setStyleSheet(style)

    def add_header(self, widget: QWidget) -> None:
        """A strip about the scan, at the very top."""
        self._column.insertWidget(self._column.indexOf(self.banner), widget)

    def add_below(self, widget: QWidget) -> None:
        self._column.addWidget(widget)

    def show_jigsaw(self, shown: bool) -> None:
        """Keep the finished borders on show. Otherwise they show only faintly, as they form."""
        self._shows_jigsaw = shown
        self.borders.setOpacity(1 if shown else _UNASKED_OPACITY)
        self.viewpoint.set_smooth(not self.needs_jigsaw)
        self._draw_borders()

    def show_instead(self, jigsaw: Jigsaw | None, picture: Picture | None = None) -> None:
        """Draw these in place of the frame's own, until the frame changes. None draws its own."""
        frame, self._instead = self._workspace.current, jigsaw
        picture = picture or (frame.picture if frame else None)
        if picture is not self.viewpoint.picture:
            self.viewpoint.set_picture(picture)
        self._follow_jigsaw()

    def _lay_out_captions(self) -> QWidget:
        close = QToolButton()
        close.setIcon(theme.icon("close"))
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.setAccessibleName("One image")
        close.setToolTip("Go back to one image")
        close.clicked.connect(self.split_closed)
        strip, right = QWidget(visible=False), QWidget()
        inner, outer = _line(right), _line(strip)
        inner.addWidget(self.captions[1], 1)
        inner.addWidget(close)
        right.setSizePolicy(self.captions[0].sizePolicy())
        outer.addWidget(self.captions[0], 1)
        outer.addWidget(right, 1)
        return strip

    def _follow_scan(self) -> None:
        self.viewpoint.set_tone(0, 0)
        self._cover_banner()
        if self._workspace.scan and self._workspace.scan.source:
            self.viewpoint.fit()

    def _cover_banner(self) -> None:
        self.viewpoint.set_cover(banner_rows(self._workspace.scan, self._workspace))

    def _follow_frame(self) -> None:
        self.show_instead(None)
        self._fill_banner()

    def _follow_jigsaw(self) -> None:
        self._draw_borders()
        self.jigsaw_shown.emit()

    def _draw_borders(self) -> None:
        if step := self.formation.shown:
            self.borders.set_labels(step.grid, step.cell, step.shape)
        elif self.jigsaw and self._shows_jigsaw and not self.formation.active:
            self.borders.set_labels(self.jigsaw.labels)
        else:
            self.borders.set_labels(None)

    def _fill_banner(self) -> None:
        scan, frame = self._workspace.scan, self._workspace.current
        lost = f"{frame.lost[0].upper()}{frame.lost[1:]}." if frame and frame.lost else ""
        lines = [self._workspace.read_only, *(scan.notices if scan else ()), lost]
        self.banner.setText("\n".join(filter(None, lines)))
        self.banner.setVisible(any(lines))


def banner_rows(scan: Scan | None, workspace: Workspace) -> int:
    """While details are hidden: the rows above the tissue, where scanners print the patient's."""
    return scan.tissue_box[1] if scan and scan.tissue_box and workspace.details_hidden else 0


def _line(holder: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(2)
    return layout
