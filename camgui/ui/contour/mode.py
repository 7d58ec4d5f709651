"""Contour mode: it builds the controllers and their views, and keeps the views up to date.

A gesture goes from the canvas to the tool in hand, to `Outlining` or `Shaping`, and so to the
`Editor`. Whatever changes the visit is then read by `Examining`, whose sheet the panel shows.
"""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from camgui.outline.model import Point
from camgui.study.exams.views import View
from camgui.ui import theme
from camgui.ui.contour import drawing, style
from camgui.ui.contour.chart import ChartStrip
from camgui.ui.contour.loop.strip import LoopStrip
from camgui.ui.contour.marks import Backdrop, Marks, Pen
from camgui.ui.contour.panel.exam import ExamPanel
from camgui.ui.contour.panel.items import ItemsPanel
from camgui.ui.contour.panel.method import MethodPanel
from camgui.ui.contour.panel.objects import ObjectsPanel
from camgui.ui.contour.panel.questions import DatesForm
from camgui.ui.contour.panel.scale import ScalePanel
from camgui.ui.contour.replay import Replay
from camgui.ui.contour.tools.base import Button, Modifier, SketchingTool, shifted
from camgui.ui.contour.tools.click import ClickTool
from camgui.ui.contour.tools.toolbox import Toolbox
from camgui.ui.mode import Mode
from camgui.ui.services import Services
from camgui.ui.settings import settings
from camgui.workspace.contour.carrying import Carrying
from camgui.workspace.contour.editor import Editor, Sketch
from camgui.workspace.contour.examining import Examining
from camgui.workspace.contour.objects import Objects
from camgui.workspace.contour.outlining import Outlining
from camgui.workspace.contour.preview import Preview
from camgui.workspace.contour.shaping import Shaping
from camgui.workspace.workspace import Workspace

_NAMES = "contour/names"
_SCREEN_REFRESH_MS = 16
_HURRIED_MS = 120  # between refreshes of the panel while its numbers change too fast to read


class ContourMode(Mode):
    title = "Contour"
    tip = "Outline and measure"
    shows = frozenset({"outlines"})

    def __init__(self, workspace: Workspace, services: Services) -> None:
        super().__init__(workspace, services)
        editor = self.editor = Editor(workspace)
        self.preview, self.carrying = Preview(editor), Carrying(workspace)
        self.outlining = Outlining(editor, self.preview)
        self.shaping = Shaping(editor, self.preview)
        self.examining = Examining(editor, self.carrying, services.visit)
        saved_names = settings().value(_NAMES, [], list)
        self._names = self.examining.names = [str(name) for name in saved_names]  # type: ignore[attr-defined]
        self.objects = Objects(editor)
        self._backdrop, self._on_proposal = Backdrop(), False
        self.marks = services.layers.outlines.layer.add(Marks(self._draw_live))
        self._redraw_due = QTimer(self, singleShot=True, interval=_SCREEN_REFRESH_MS)
        self._redraw_due.timeout.connect(self.redraw)
        self._build_views()
        # An edit is told of several times over, and a carry makes hundreds a second.
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._refresh)
        for source in (editor, self.examining, self.carrying):
            source.changed.connect(self._refresh_soon)
        workspace.hiding_changed.connect(self._refresh_soon)
        self.preview.changed.connect(self.redraw)
        self.shaping.changed.connect(self.redraw)
        self.examining.changed.connect(self._remember_names)

    @property
    def tool(self) -> SketchingTool:
        return self.toolbox.tool

    def enter(self) -> None:
        self._refresh()

    def leave(self) -> None:
        self.tool.cancel_drag()
        self.replay.stop()
        self.marks.update()

    def demonstrate(self) -> None:
        self.replay.demonstrate()

    def hover(self, point: Point | None) -> None:
        self._on_proposal = bool(point and self._proposal_at(point))
        idle = self.replay.hides_work or self._playing or self._on_proposal
        self.tool.hover(None if idle else point)
        self.redraw()

    def click(self, point: Point, button: Button, modifiers: Modifier) -> None:
        self._begin_gesture()
        if not shifted(modifiers) and (proposal := self._proposal_at(point)):
            self.objects.remove([proposal])
        else:
            self.tool.click(point, button, modifiers)
        self.redraw()

    def start_drag(self, point: Point, modifiers: Modifier) -> bool:
        taken = self.workspace.scan is not None and self.tool.start_drag(point, modifiers)
        if taken:
            self._begin_gesture()
        return taken

    def drag(self, point: Point) -> None:
        self.tool.drag(point)
        if not self._redraw_due.isActive():  # the preview usually comes first, and redraws
            self._redraw_due.start()

    def end_drag(self, point: Point) -> None:
        self.tool.end_drag(point)
        self.redraw()

    def cancel_drag(self) -> None:
        self.tool.cancel_drag()
        self.redraw()

    def redraw(self) -> None:
        self._redraw_due.stop()
        self.marks.update()
        if not (self.preview.view and self.outlining.line):  # nothing else changes during a drag
            self.toolbox.refresh()
            hint = self.tool.hint() if self.workspace.scan else ""
            self.set_hint("Click to remove this proposal." if self._on_proposal else hint)

    def draw(self, pen: Pen, backdrop: Backdrop | None = None) -> None:
        """The work on the frame on screen, and what is about to join it, with no handles."""
        workspace, preview, colour = self.workspace, self.preview, self.editor.colour()
        scan, frame, study, item = (
            workspace.scan,
            workspace.current,
            workspace.study,
            workspace.selected,
        )
        assert scan is not None and frame is not None
        marks = (edit.mark for edit in workspace.pending if edit.frame == frame.index)
        sketches = [mark for mark in marks if isinstance(mark, Sketch)]
        hidden = {preview.replaces, self.tool.hidden, *(sketch.replaces for sketch in sketches)}
        if preview.view and preview.firm:
            reshaping = self.outlining.line is None  # a drag's own line is dimension enough
            drawing.draw_views(pen, [preview.view], self.editor.exam, preview.replaces, reshaping)
        elif preview.outline:
            for curve in preview.outline.curves:
                pen.curve(curve, theme.TEXT, 1.3, dashed=True)
        if item and workspace.outline and self.items.guides.isChecked() and not preview.replaces:
            drawing.draw_guides(pen, View(study, scan, workspace.structure or item, frame.index))
        drawing.draw_study(
            pen,
            study,
            scan,
            frame.index,
            item.id if item else None,
            frame.pixels,
            hidden=hidden,
            dimensions=not (self._playing or self.outlining.line),
            backdrop=backdrop,
        )
        for sketch in sketches:
            for curve in sketch.curves:
                pen.curve(curve, colour, 2)
            for point in sketch.points:
                pen.dot(point, colour)

    @property
    def _playing(self) -> bool:
        return self.services.playback.play.isChecked()

    def _proposal_at(self, point: Point) -> int | None:
        return self.objects.proposal_at(point) if isinstance(self.tool, ClickTool) else None

    def _begin_gesture(self) -> None:
        self.services.playback.play.setChecked(False)
        self.services.layers.outlines.action.setChecked(True)
        self.replay.stop()

    def _draw_live(self, pen: Pen) -> None:
        if self.workspace.scan and not self.replay.hides_work:
            self.draw(pen, self._backdrop)
            if self.scale.line:
                drawing.draw_caliper(pen, *self.scale.line, theme.TEXT)
            if self.active and not self._playing:
                self.tool.sketch(pen)

    def _build_views(self) -> None:
        editor, examining, menu = self.editor, self.examining, self.menu
        self.toolbox = Toolbox(self.outlining, self.shaping, self.canvas, menu.addMenu("Tools"))
        methods = menu.addMenu("Method")
        self.replay = Replay(editor, self.layer, methods)
        if beside := self.services.stage.views.layout():
            beside.addWidget(self.replay.view)
        self.method = MethodPanel(editor, methods, self.replay.controls)
        self.scale = ScalePanel(editor, self.services.visit, menu, self.toolbox.pick_two_points)
        menu.addSeparator()
        self.items = ItemsPanel(examining, menu, self.toolbox.start_new_outline)
        pick = self.toolbox.pick_two_points
        self.counting = ObjectsPanel(editor, self.objects, menu.addMenu("Objects"), pick)
        self.loop = LoopStrip(editor, self.carrying, examining, menu)
        menu.addSeparator()
        self.dates, self.charts, self._growth = DatesForm(examining), ChartStrip(), QWidget()
        style.line(self._growth, self.dates, self.charts).setStretch(1, 1)
        steps = {
            "scale": self.scale.next_step,
            "carry": lambda: self.loop.carry,
            "review": lambda: self.loop.accept,
            "dates": lambda: self.dates.ask,
        }
        self.exam = ExamPanel(examining, menu, steps, self._report)
        self.items.foot.addWidget(style.button(self.exam.copy))
        self.column.setContentsMargins(10, 8, 10, 6)
        rules = style.frame("rule"), style.frame("rule")
        for part in (
            self.exam,
            rules[0],
            self.items,
            self.counting,
            self.toolbox,
            self.method,
            rules[1],
            self.scale,
        ):
            self.column.addWidget(part, part is self.items)
        for strip in (self._growth, self.loop):
            self.footer.addWidget(strip)
        for widget in (self.panel, self.loop, self._growth):
            widget.setStyleSheet(style.SHEET)
        for view in (self.items, self.toolbox, self.scale, self.replay):
            view.changed.connect(self._refresh_soon)
        self.services.playback.play.toggled.connect(self._follow_playing)

    def _follow_playing(self) -> None:
        self.hover(None)
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        wait = _HURRIED_MS if self._playing or self.carrying.run else 0
        if not self.active:
            self.marks.update()
        elif not (wait and self._due.isActive()):
            self._due.start(wait)

    def _refresh(self) -> None:
        sheet = self.examining.sheet
        for part in (self.items, self.counting, self.scale, self.method, self.loop, self.dates):
            part.refresh()
        self.charts.show_charts(sheet.findings.charts if sheet else ())
        self._growth.setVisible(self.editor.exam.needs_dates)
        prompt = "Carrying…" if self.carrying.run else self.replay.prompt or self.counting.prompt
        self.exam.refresh(self.tool.prompt or prompt, compact=self.items.unfolded.isChecked())
        if not self._playing:  # or the next frame will
            self.redraw()

    def _report(self) -> None:
        if entry := self.services.menus.export.findChild(QAction, "report"):
            entry.trigger()

    def _remember_names(self) -> None:
        names, self._names = self._names, self.examining.names
        if names is not self._names and not self.workspace.details_hidden:  # it may be a patient's
            settings().setValue(_NAMES, self._names)
