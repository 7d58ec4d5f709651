"""Contour mode: it builds the controllers and their views, and keeps the views up to date."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction

from camgui.outline.model import Point
from camgui.ui import theme
from camgui.ui.contour import overlay, style
from camgui.ui.contour.drawing import draw_caliper
from camgui.ui.contour.loop.strip import LoopStrip
from camgui.ui.contour.marks import Marks, Pen
from camgui.ui.contour.panel.exam import ExamPanel
from camgui.ui.contour.panel.items import ItemsPanel
from camgui.ui.contour.panel.method import MethodPanel
from camgui.ui.contour.panel.scale import ScalePanel
from camgui.ui.contour.replay import Replay
from camgui.ui.contour.tools.base import Button, Modifier, SketchingTool
from camgui.ui.contour.tools.toolbox import Toolbox
from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.ui.settings import settings
from camgui.workspace.contour.carrying import Carrying
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.examining import Examining
from camgui.workspace.contour.outlining import Outlining
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.shaping import Shaping
from camgui.workspace.workspace import Workspace

_EXAM, _NAMES = "contour/exam", "contour/names"
_HURRIED_MS = 120  # between refreshes of the panel while its numbers change too fast to read


class ContourMode(Mode):
    title = "Contour"
    tip = "Outline and measure"

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        editor = self.editor = Editor(workspace)
        editor.usual_exam = str(settings().value(_EXAM, editor.usual_exam))
        editor.names = [str(name) for name in settings().value(_NAMES, [], list)]  # type: ignore[attr-defined]
        self._remembered = editor.usual_exam, editor.names
        self.preview = Preview(editor)
        self.outlining, self.shaping = (
            Outlining(editor, self.preview),
            Shaping(editor, self.preview),
        )
        self.examining, self.carrying = Examining(editor, services.opener), Carrying(workspace)
        self.carrying.finished.connect(self.examining.lead_to_review)
        self.replay = Replay(editor, self.layer)
        self.marks = self.layer.add(Marks(self._draw_live))
        self._build_views()
        # An edit is told of several times over, and a carry makes hundreds a second.
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._refresh)
        for source in (editor, self.examining, self.carrying):
            source.changed.connect(self._refresh_soon)
        self.preview.changed.connect(self.redraw)
        self.shaping.changed.connect(self.redraw)
        editor.changed.connect(self._remember)

    @property
    def tool(self) -> SketchingTool:
        return self.toolbox.tool

    def enter(self) -> None:
        self._refresh()

    def leave(self) -> None:
        self.tool.cancel_drag()
        self.replay.stop()

    def hover(self, point: Point | None) -> None:
        self.tool.hover(None if self.replay.stage or self._playing else point)
        self.redraw()

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        self.services.playback.play.setChecked(False)
        self.tool.click(point, button, modifiers)
        self.redraw()

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        taken = self.workspace.scan is not None and self.tool.start_drag(point, modifiers)
        if taken:
            self.services.playback.play.setChecked(False)
            self.replay.stop()
        return taken

    def drag(self, point: Point) -> None:
        self.tool.drag(point)
        self.redraw()

    def end_drag(self, point: Point) -> None:
        self.tool.end_drag(point)
        self.redraw()

    def cancel_drag(self) -> None:
        self.tool.cancel_drag()
        self.redraw()

    def redraw(self) -> None:
        self.marks.update()
        self.toolbox.refresh()
        self.set_hint(self.tool.hint() if self.workspace.scan else "")

    def draw(self, pen: Pen) -> None:
        """The work on the frame on screen, with no handles or click marks."""
        workspace, reading = self.workspace, self.examining.reading
        known = reading.measured.get(workspace.structure_id or 0) if reading else None
        if known and self.items.guides.isChecked() and not self.preview.replaces:
            overlay.draw_guides(pen, known[1], self.editor.colour())
        overlay.draw_work(
            pen, self.editor, reading, self.preview, self.tool.hidden, not self._playing
        )

    @property
    def _playing(self) -> bool:
        return self.services.playback.play.isChecked()

    def _draw_live(self, pen: Pen) -> None:
        if self.workspace.scan:
            self.replay.draw(pen)
            self.draw(pen)
            if self.scale.line:
                draw_caliper(pen, *self.scale.line, theme.TEXT)
            if not (self._playing or self.replay.stage):
                self.tool.sketch(pen)

    def _build_views(self) -> None:
        editor, menu = self.editor, self.menu
        self.toolbox = Toolbox(self.outlining, self.shaping, self.canvas, menu.addMenu("Tools"))
        self.method = MethodPanel(editor, menu.addMenu("Method"), self.replay.start)
        self.scale = ScalePanel(editor, menu, self.toolbox.pick_two_points)
        menu.addSeparator()
        self.items = ItemsPanel(editor, menu, self.toolbox.start_new_outline)
        menu.addSeparator()
        self.loop = LoopStrip(editor, self.carrying, self.examining, menu)
        steps = {
            "scale": self.scale.next_step,
            "carry": lambda: self.loop.carry,
            "review": lambda: self.loop.accept,
        }
        start_new = self.toolbox.start_new_outline
        self.exam = ExamPanel(editor, self.examining, menu, steps, start_new, self._report)
        self.footer.addWidget(self.loop)
        self.column.setContentsMargins(10, 8, 10, 6)
        rules = style.frame("rule"), style.frame("rule")
        for part in (
            self.exam,
            rules[0],
            self.items,
            self.toolbox,
            self.method,
            rules[1],
            self.scale,
        ):
            self.column.addWidget(part, part is self.items)
        for widget in (self.panel, self.loop):
            widget.setStyleSheet(style.SHEET)
        for view in (self.items, self.toolbox, self.scale, self.replay):
            view.changed.connect(self._refresh_soon)
        self.services.playback.play.toggled.connect(self._follow_playing)

    def _follow_playing(self) -> None:
        self.hover(None)
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        wait = _HURRIED_MS if self._playing or self.carrying.run else 0
        if self.active and not (wait and self._due.isActive()):
            self._due.start(wait)

    def _refresh(self) -> None:
        reading = self.examining.reading
        for part in (self.items, self.scale):
            part.refresh(reading)
        self.method.refresh()
        self.loop.refresh()
        prompt = "Carrying…" if self.carrying.run else self.replay.prompt
        self.exam.refresh(self.tool.prompt or prompt, compact=self.items.unfolded.isChecked())
        if not self._playing:  # or the next frame will
            self.redraw()

    def _report(self) -> None:
        if entry := self.services.menus.export.findChild(QAction, "report"):
            entry.trigger()

    def _remember(self) -> None:
        if (now := (self.editor.usual_exam, self.editor.names)) != self._remembered:
            self._remembered, saved = now, settings()
            saved.setValue(_EXAM, now[0])
            if not self.workspace.details_hidden:  # a name may be a patient's
                saved.setValue(_NAMES, now[1])
