"""The strip under a loop: carrying an outline through it, reviewing the result, and the plot."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QMenu, QProgressBar, QVBoxLayout, QWidget

from camgui.errors import CamguiError
from camgui.outline.model import Outline
from camgui.study.model import Study
from camgui.study.table import quantity
from camgui.ui import widgets
from camgui.ui.contour.plot import AreaPlot, Areas, areas_of
from camgui.workspace.editor import Editor

if TYPE_CHECKING:
    from camgui.outline.tracking.propagate import Carried


class LoopStrip(QWidget):
    def __init__(self, editor: Editor, menu: QMenu) -> None:
        super().__init__()
        self._editor, self._workspace = editor, editor.workspace
        self._jobs = editor.workspace.jobs
        self._carrying: tuple[int, dict[int, Outline]] | None = None  # a structure, its sources
        self._carried: dict[int, Outline] = {}
        self._plotted: tuple[object, ...] = ()
        self._range = ""
        self.carry = widgets.action(
            menu,
            "Carry through the loop",
            "Fill the unreviewed frames from the ones that you have made or accepted",
            lambda: self._workspace.pending.when_empty(self._start),
            "L",
        )
        self.stop = widgets.action(
            menu, "Stop carrying", "Stop, and keep the frames done so far", self._finish
        )
        self.accept = widgets.action(
            menu,
            "Accept this frame",
            "Mark this frame's outline as reviewed, and go to the next unreviewed one",
            self._accept,
            "K",
        )
        self.accept_all = widgets.action(
            menu, "Accept all frames", "Mark every frame as reviewed", self._accept_all
        )
        self.stop.setIconText("Stop")
        self.accept.setIconText("Accept frame")
        self.accept_all.setIconText("Accept all")
        self.progress = QProgressBar()
        self.summary = widgets.note()
        self._idle, self._busy = widgets.row(self.carry), widgets.row(self.progress, self.stop)
        self.plot = AreaPlot()
        self.plot.frame_chosen.connect(self._workspace.set_frame)

        controls = QWidget()
        controls.setFixedWidth(self.fontMetrics().horizontalAdvance("n") * 30)
        column = QVBoxLayout(controls)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widget in (self._idle, self._busy, widgets.row(self.accept, self.accept_all)):
            column.addWidget(widget)
        column.addWidget(self.summary, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 6, 0, 0)
        row.addWidget(controls)
        row.addWidget(self.plot, 1)
        self.setFixedHeight(7 * self.fontMetrics().height() + 8)
        self._workspace.scan_closing.connect(self._abandon)
        self._workspace.scan_changed.connect(self._follow_scan)
        self._follow_scan()

    def refresh(self) -> None:
        scan, structure, outline = (
            self._workspace.scan,
            self._editor.workspace.structure,
            self._editor.workspace.outline,
        )
        is_loop = scan is not None and len(scan) > 1
        self.carry.setEnabled(is_loop and structure is not None and not self._carrying)
        self.stop.setEnabled(self._carrying is not None)
        self._idle.setVisible(not self._carrying)
        self._busy.setVisible(self._carrying is not None)
        unreviewed = self._unreviewed()
        self.accept.setEnabled(outline is not None and not outline.reviewed)
        self.accept_all.setEnabled(bool(unreviewed))
        if not (scan and is_loop):
            return
        self.plot.show_frame(self._workspace.frame)
        calibration = self._workspace.study.calibration
        if self._plotted != (structure, calibration):
            self._plotted = structure, calibration
            if structure:
                self._jobs.latest(
                    "areas",
                    lambda: areas_of(structure, scan, calibration),
                    self._show_areas,
                    scope="scan",
                )
            else:
                self._jobs.cancel("areas")
                self._show_areas(None)
        if structure is None:
            self.summary.setText("Outline one frame, then carry it to see its area against time.")
        elif len(structure.outlines) == 1:
            self.summary.setText(f"Outlined on 1 of {len(scan)} frames.")
        else:
            self.summary.setText(f"{len(unreviewed)} of {len(scan)} unreviewed\n{self._range}")

    def _follow_scan(self) -> None:
        scan, self._plotted, self._range = self._workspace.scan, (), ""
        self.setVisible(scan is not None and len(scan) > 1)
        if scan and len(scan) > 1:
            self.plot.show_scan(scan)

    def _show_areas(self, areas: Areas | None) -> None:
        self.plot.show_areas(areas)
        if areas:
            known = areas.values[areas.values >= 0]
            least, most = quantity(known.min(), "", 0), quantity(known.max(), areas.unit, 2)
            self._range = f"{least} to {most}"
            self.refresh()

    def _unreviewed(self) -> list[int]:
        outlines = (
            self._editor.workspace.structure.outlines if self._editor.workspace.structure else {}
        )
        return sorted(frame for frame, outline in outlines.items() if not outline.reviewed)

    def _accept(self) -> None:
        frame = self._workspace.frame
        later = [other for other in self._unreviewed() if other > frame]
        self._mark_reviewed("Accept frame", [frame])
        if later:
            self._workspace.set_frame(later[0])

    def _accept_all(self) -> None:
        self._mark_reviewed("Accept all frames", self._unreviewed())

    def _mark_reviewed(self, text: str, frames: list[int]) -> None:
        if structure := self._editor.workspace.structure:
            self._workspace.edit(text, lambda study: study.accepted(structure.id, frames))

    def _start(self) -> None:
        scan, structure = self._workspace.scan, self._editor.workspace.structure
        if scan is None or structure is None or self._carrying:
            return
        sources = {frame: kept for frame, kept in structure.outlines.items() if kept.reviewed}
        if self._workspace.read_only or not sources:
            reason = self._workspace.read_only or "Correct or accept a frame to carry from."
            self._workspace.say(reason)
            return

        def work() -> Iterator["Carried"]:
            from camgui.outline.tracking.propagate import carry

            yield from carry(scan, sources)

        self._carrying, self._carried = (structure.id, sources), {}
        self.progress.setRange(0, 0)
        self._jobs.latest(
            "carry",
            work,
            lambda _: self._finish(),
            progress=self._take,
            failed=self._fail,
            needs="outline",
            scope="scan",
        )
        self.refresh()

    def _take(self, step: "Carried") -> None:
        if step.outline:
            self._carried[step.frame] = step.outline
        self.progress.setRange(0, step.total)
        self.progress.setValue(step.done)

    def _fail(self, error: CamguiError) -> None:
        self._finish()
        self._workspace.say(str(error))

    def _finish(self) -> None:
        if self._carrying is None:
            return
        (id, sources), carried = self._carrying, self._carried
        self._abandon()

        def change(study: Study) -> Study:
            if not carried or not any(study.outline(id, frame) for frame in sources):
                return study  # what they came from was undone or deleted meanwhile
            return study.with_carried(id, carried)

        self._workspace.edit("Carry through the loop", change)

    def _abandon(self) -> None:
        self._jobs.cancel("carry")
        self._carrying, self._carried = None, {}
        self.refresh()
