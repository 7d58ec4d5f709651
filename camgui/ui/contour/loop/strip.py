"""The strip under a loop: carrying an outline through it, reviewing the result, and the plot."""

from functools import partial

from PySide6.QtWidgets import QMenu, QProgressBar, QVBoxLayout, QWidget

from camgui.ui import widgets
from camgui.ui.contour import style
from camgui.ui.contour.loop.phases import Phases
from camgui.ui.contour.loop.plot import AreaFinder, AreaPlot
from camgui.workspace.contour.carrying import Carrying
from camgui.workspace.contour.editor import Editor
from camgui.workspace.contour.examining import Examining


class LoopStrip(QWidget):
    """Its height never changes, or the image would jump under the pointer."""

    def __init__(
        self, editor: Editor, carrying: Carrying, examining: Examining, menu: QMenu
    ) -> None:
        super().__init__()
        self._editor, self._workspace, self._carrying = editor, editor.workspace, carrying
        self._examining = examining
        self._finder: AreaFinder | None = None
        self._plotted: object = None
        self._counted: tuple[object, int] = None, 0  # a structure, and its frames to review
        tip = "Mark this outline as reviewed, and go to the next frame that wants review"
        self.accept = widgets.action(menu, "Accept", tip, examining.accept, "K")
        self.menu = menu.addMenu("Loop")
        self._add_entries(self.menu, examining)
        self.phases = Phases(self._workspace, examining, self.menu)
        self.progress, self.summary = QProgressBar(textVisible=False), widgets.label(role="small")
        self.progress.setFixedHeight(8)
        self.summary.setIndent(4)
        self.plot = AreaPlot()
        self.plot.frame_chosen.connect(self._workspace.set_frame)

        self._idle, self._busy, self._ends = QWidget(), QWidget(), QWidget()
        self._all = style.button(self.accept_all)
        style.line(
            self._idle,
            style.button(self.carry, "plain"),
            style.button(self.accept),
            self._all,
            None,
            spacing=2,
        )
        style.line(self._busy, self.progress, style.button(self.stop, "plain"))
        style.line(self._ends, *map(style.button, self.ends), None, spacing=0)
        controls = self._controls = QWidget()
        column = QVBoxLayout(controls)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        for widget in (self._idle, self._busy, self.summary, self._ends):
            column.addWidget(widget)
        column.addStretch(1)
        row = style.line(self, controls, self.plot, self.phases, spacing=0)
        row.setContentsMargins(8, 6, 8, 2)
        row.setStretch(1, 1)
        self.setFixedHeight(5 * self.fontMetrics().height() + 20)
        self._workspace.frame_changed.connect(lambda: self.plot.show_frame(self._workspace.frame))
        self._workspace.scan_changed.connect(self._follow_scan)
        self._follow_scan()

    def refresh(self) -> None:
        workspace, run = self._workspace, self._carrying.run
        scan, structure, outline = workspace.scan, workspace.structure, workspace.outline
        is_loop = scan is not None and len(scan) > 1
        outlines = structure.outlines if structure else {}
        if structure is not self._counted[0]:
            self._counted = structure, sum(not it.settled for it in outlines.values())
        unsettled = self._counted[1]
        self.carry.setEnabled(is_loop and structure is not None and not run)
        self.stop.setEnabled(run is not None)
        self.accept.setEnabled(outline is not None and not outline.settled)
        self.accept_all.setEnabled(unsettled > 0)
        self.ends[0].setEnabled(min(outlines, default=workspace.frame) < workspace.frame)
        self.ends[1].setEnabled(max(outlines, default=workspace.frame) > workspace.frame)
        self.phases.refresh()
        if not (scan and is_loop):
            return
        self._idle.setVisible(not run)
        self._busy.setVisible(run is not None)
        every_frame = not self._examining.reviews_key_frames
        self._all.setVisible(every_frame)
        self._controls.setFixedWidth(
            self.fontMetrics().averageCharWidth() * (22 + 11 * every_frame)
        )
        self._ends.setVisible(scan.axis == "slice" and len(outlines) > 1)
        if run:
            self.progress.setRange(0, run.total)
            self.progress.setValue(run.done)
        frames = "slices" if scan.axis == "slice" else "frames"
        summary = f"{len(outlines)} of {len(scan)} {frames}" if structure else ""
        self.summary.setText(
            summary + (f", {unsettled} to review" if unsettled and every_frame else "")
        )
        self.plot.show_flags(self.phases.flags())
        self._plot()

    def _add_entries(self, menu: QMenu, examining: Examining) -> None:
        act, carrying = partial(widgets.action, menu), self._carrying
        tip = "Fill the other frames from the ones that you have made or accepted"
        self.carry = act("Carry through the loop", tip, carrying.start, "L")
        self.stop = act("Stop carrying", "Stop, and keep the frames done so far", carrying.stop)
        tip = "Mark every frame as reviewed"
        self.accept_all = act("Accept all frames", tip, examining.accept_all)
        self.ends = [
            act(
                f"Delete {side} this frame",
                f"Delete the selected outline from the frames {side} this one",
                partial(self._trim, side),
            )
            for side in ("before", "after")
        ]
        entries = self.carry, self.stop, self.accept_all, *self.ends
        captions = "Carry", "Stop", "Accept all", "Starts here", "Ends here"
        for entry, caption in zip(entries, captions, strict=True):
            entry.setIconText(caption)

    def _trim(self, side: str) -> None:
        scan, frame = self._workspace.scan, self._workspace.frame
        assert scan is not None
        frames = range(frame) if side == "before" else range(frame + 1, len(scan))
        self._editor.delete_frames(f"Delete {side} frame {frame + 1}", frames)

    def _plot(self) -> None:
        workspace, structure = self._workspace, self._workspace.structure
        scan, calibration = workspace.scan, workspace.study.calibration
        assert scan is not None
        if self._finder is None or self._finder.calibration != calibration:
            self._finder, self._plotted = AreaFinder(scan, calibration), None
        if structure is None or len(structure.outlines) < 2:
            workspace.jobs.cancel("areas")
            self.plot.show_areas(None)
        elif structure is not self._plotted:
            work = partial(self._finder.areas_of, structure)
            workspace.jobs.latest("areas", work, self.plot.show_areas, scope="scan", keep_up=True)
        self._plotted = structure

    def _follow_scan(self) -> None:
        scan, self._finder = self._workspace.scan, None
        for part in (self, self.menu.menuAction()):
            part.setVisible(scan is not None and len(scan) > 1)
        if scan and len(scan) > 1:
            self.plot.caption = (
                "Outline one slice, then carry it through the others for its volume."
                if scan.axis == "slice"
                else "Outline one frame, then carry it to see its area against time."
            )
            self.plot.show_scan(scan)
