"""Saving the work to a portable file, and opening one."""

from pathlib import Path

from camgui.io.scan import Scan
from camgui.io.source import reading
from camgui.io.store.identity import Match
from camgui.io.store.study_file import (
    SUFFIX,
    StudyFile,
    read_study_file,
    same_work,
    save_study,
)
from camgui.study.model import Study
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.autosave import Autosave
from camgui.workspace.workspace import Workspace

_KINDS = [f"camgui study (*{SUFFIX})"]
_ANOTHER_FILE = (
    "This study was made on another file. {}\n\n"
    "Go on only if this is that scan with changed tags. The study's scale will be left behind."
)


class Studies:
    def __init__(
        self, workspace: Workspace, services: Services, autosave: Autosave, exporter: Exporter
    ) -> None:
        self._workspace, self._opener, self._visit = workspace, services.opener, services.visit
        self._autosave, self._exporter, self._ask = autosave, exporter, exporter.ask
        self._copied: Study | None = None
        menu = services.menus.file
        tip = "Open outlines that were saved to a file"
        action(menu, "Open study…", tip, lambda: self._ask.source("Open study", _KINDS, self.open))
        tip = "Write the outlines to a file that another computer can open"
        exporter.enable_when(action(menu, "Save study as…", tip, self._save, "Ctrl+S"))
        services.opener.study_chosen.connect(self.open)
        workspace.guards.append(self._may_leave)

    def open(self, path: Path) -> None:
        """Open a study on its own scan, or on the user's word on another with the same pixels."""
        shown = self._workspace.scan

        def work() -> tuple[StudyFile, Scan, Match | None]:
            saved = read_study_file(path)
            with reading(path.name):
                scan, match = saved.find_scan(path.parent, shown)
                return saved.placed_on(scan, match), scan, match

        def done(found: tuple[StudyFile, Scan, Match | None]) -> None:
            saved, scan, match = found
            hidden = self._workspace.details_hidden
            where = "this scan" if scan is shown else "that scan" if hidden else scan.name
            if match and not self._ask.confirm(_ANOTHER_FILE.format(match), f"Put it on {where}"):
                return

            def apply() -> None:
                # Queued like an edit, so that it waits for the scan's saved work.
                self._workspace.pending.add(lambda: None)
                self._workspace.pending.when_empty(lambda: self._apply(saved, scan))

            if scan is shown:
                apply()
            else:
                self._opener.open_scan(lambda: scan, apply)

        self._workspace.jobs.latest("study", work, done, scope="scan")

    def _apply(self, saved: StudyFile, scan: Scan) -> None:
        workspace = self._workspace
        if workspace.scan is not scan:
            return
        old = workspace.study
        if old.summary != saved.study.summary or not same_work(old, saved.study):
            question = "This scan already has other outlines. Replace them with the study's?"
            has_work = old.has_work and not workspace.read_only
            if has_work and not self._ask.confirm(question, "Replace"):
                return
            workspace.edit("Open study", lambda _: saved.study)
            self._visit.refresh()  # it may be one of a pair
        workspace.set_frame(saved.frame)

    def _save(self) -> None:
        def write(shown: Shown, path: Path, overwrite: bool) -> None:
            save_study(path, shown.study, shown.scan, shown.frame, overwrite)
            self._copied = shown.study

        self._exporter.export("Save study", "", _KINDS, write)

    def _may_leave(self) -> bool:
        if self._autosave.flush() or self._workspace.study is self._copied:
            return True
        text = (
            f"Your latest edits are not saved: {self._autosave.problem}.\n\n"
            "To keep them, cancel, and choose File > Save study as…"
        )
        return self._ask.confirm(text, "Discard the edits")
