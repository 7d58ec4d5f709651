"""Carrying the selected outline through a loop. Each frame joins the study as it comes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from camgui.errors import CamguiError
from camgui.outline.model import Outline
from camgui.study.model import Study
from camgui.workspace.events import Event
from camgui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from camgui.outline.tracking.propagate import Carried

_JOB = "carry"


@dataclass(eq=False)
class CarryRun:
    """One carry. Its frames undo as one step."""

    structure: int
    sources: dict[int, Outline]
    done: int = 0
    total: int = 0  # 0 until the first frame has come
    lost: frozenset[int] = frozenset()


class Carrying:
    def __init__(self, workspace: Workspace) -> None:
        self.changed: Event[[]] = Event()
        self.finished: Event[[]] = Event()  # at the end of the loop, and not when stopped
        self.run: CarryRun | None = None
        self._workspace = workspace
        workspace.scan_closing.connect(self.stop)
        workspace.edited.connect(self._follow_edit)

    def start(self) -> None:
        self._workspace.pending.when_empty(self._start)

    def stop(self) -> None:
        if self.run:
            self._workspace.jobs.cancel(_JOB)
            self.run = None
            self.changed.emit()

    def _start(self) -> None:
        workspace = self._workspace
        scan, structure = workspace.scan, workspace.structure
        if scan is None or structure is None or self.run:
            return
        outlines = structure.outlines.items()
        sources = {frame: it for frame, it in outlines if it.reviewed or not it.carried}
        if workspace.read_only or not sources:
            workspace.say(workspace.read_only or "Correct or accept a frame to carry from.")
            return

        def work() -> Iterator["Carried"]:
            from camgui.outline.tracking.propagate import carry

            yield from carry(scan, sources)

        self.run = CarryRun(structure.id, sources)
        workspace.jobs.latest(
            _JOB, work, self._finish, progress=self._take, failed=self._fail, scope="scan"
        )
        self.changed.emit()

    def _take(self, step: "Carried") -> None:
        run = self.run
        assert run is not None
        run.done, run.total = step.done, step.total
        workspace, id, frame = self._workspace, run.structure, step.frame
        if outline := step.outline:
            workspace.edit("Carry", lambda it: it.with_carried(id, {frame: outline}), series=run)
        elif workspace.scan and workspace.scan.axis == "slice":  # past the end of the structure
            workspace.edit("Carry", partial(_without_carried, id=id, frame=frame), series=run)
        else:
            run.lost |= {frame}
        self.changed.emit()

    def _finish(self, _: object) -> None:
        if self.run and (lost := self.run.lost):
            which = f"Frame {min(lost) + 1}" if len(lost) == 1 else f"{len(lost)} frames"
            self._workspace.say(f"{which} could not be read, so the carry went past.")
        self.stop()
        self.finished.emit()

    def _fail(self, error: CamguiError) -> None:
        self.stop()
        self._workspace.say(error)

    def _follow_edit(self, *_: object) -> None:
        """Stop at an undo, or once nothing is left of what is being carried."""
        if run := self.run:
            study = self._workspace.study
            gone = not any(study.outline(run.structure, frame) for frame in run.sources)
            if gone or (run.done and self._workspace.history.redo_text):
                self.stop()


def _without_carried(study: Study, id: int, frame: int) -> Study:
    """Less what an earlier carry left on a frame."""
    old = study.outline(id, frame)
    return study.without(id, frame) if old and old.carried and not old.reviewed else study
