"""Asking where to write a file about the open scan, and writing it on another thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction

from camgui.errors import CamguiError
from camgui.io.read.listing import scan_stem
from camgui.io.scan import Scan
from camgui.study.model import Study
from camgui.study.visit import Visit
from camgui.ui.export.asking import Asker
from camgui.workspace.workspace import Workspace


@dataclass(frozen=True)
class Shown:
    """What was on screen when an export was asked for."""

    scan: Scan
    study: Study
    frame: int
    visit: Visit | None = None
    kind: str = ""  # the type of file that was chosen, such as "PNG (*.png)"


WriteShown = Callable[[Shown, Path, bool], object]  # runs on a worker thread


class Exporter:
    """Each export is a job of its own, so one that is slow or fails holds up no other."""

    def __init__(self, workspace: Workspace, ask: Asker, pause: Callable[[], object]) -> None:
        self._workspace, self.ask, self._pause = workspace, ask, pause
        self._when: dict[QAction, Callable[[], object]] = {}
        workspace.visit_changed.connect(self._enable)
        workspace.frame_changed.connect(self._enable)

    def enable_when(self, entry: QAction, condition: Callable[[], object] = lambda: True) -> None:
        """Offer an entry while a scan is open and the condition holds."""
        self._when[entry] = condition
        self._enable()

    def export(
        self,
        title: str,
        tag: str,
        kinds: list[str],
        write: WriteShown,
        needs: str | None = None,
        named: bool = True,
    ) -> None:
        """Ask for a name, then write.

        The name that is suggested is the scan's, if `named`, and then `tag`, in which "#" stands
        for the frame's number in a loop.
        """
        workspace = self._workspace
        if (scan := workspace.scan) is None:
            return
        self._pause()  # or the loop would play on behind the dialog, away from this frame
        frame = workspace.frame

        def start(path: Path, kind: str) -> None:
            overwrite = path.exists()

            def work(shown: Shown) -> None:
                write(replace(shown, frame=frame, kind=kind), path, overwrite)

            def name() -> str:
                return "the file" if workspace.details_hidden else path.name

            if workspace.scan is scan:
                workspace.say(f"Writing {name()}…")
                self.run(work, lambda _: workspace.say(f"Wrote {name()}"), needs)
            else:
                workspace.fail("Nothing was exported: another scan was opened meanwhile.")

        stem = scan_stem(Path(scan.name)) if named and not workspace.details_hidden else "image"
        tag = tag.replace("#", f"_{frame + 1}" if len(scan) > 1 else "")
        self.ask.target(title, f"{stem}_{tag}" if tag else stem, kinds, start)

    def run(
        self,
        work: Callable[[Shown], object],
        done: Callable[..., object],
        needs: str | None = None,
    ) -> None:
        """Give `work` what is on screen, once any clicks still being traced are in."""
        workspace = self._workspace

        def start() -> None:
            if scan := workspace.scan:
                shown = Shown(scan, workspace.study, workspace.frame, workspace.visit)
                workspace.jobs.write(partial(work, shown), done, failed=self._fail, needs=needs)

        workspace.pending.when_empty(start)

    def _fail(self, error: CamguiError) -> None:
        self._workspace.say("")
        self._workspace.fail(error)

    def _enable(self) -> None:
        for entry, condition in self._when.items():
            entry.setEnabled(bool(self._workspace.scan and condition()))
