"""Saving the work to a portable file, and opening one."""

from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.store.study_file import (
    SUFFIX,
    SavedStudy,
    find_scan,
    read_saved,
    same_work,
    save_study,
)
from camgui.study.model import Study
from camgui.ui.files.asking import ask_source, confirm
from camgui.ui.files.exports import Exporter, Shown
from camgui.ui.files.keeper import Keeper
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace

_KINDS = [f"camgui study (*{SUFFIX})"]


class Studies:
    def __init__(
        self, workspace: Workspace, services: Services, keeper: Keeper, exporter: Exporter
    ) -> None:
        self._workspace, self._services = workspace, services
        self._keeper, self._exporter = keeper, exporter
        self._copied: Study | None = None
        menu = services.menus.file
        tip = "Open outlines that were saved to a file"
        action(
            menu,
            "Open study…",
            tip,
            lambda: ask_source(services.stage, "Open study", _KINDS, self.open),
        )
        tip = "Write the outlines to a file that another computer can open"
        exporter.enable_when(action(menu, "Save study as…", tip, self._save, "Ctrl+S"))
        services.opener.study_chosen.connect(self.open)
        self._workspace.guards.append(self._may_leave)

    def open(self, path: Path) -> None:
        """On the open scan if it fits, or else on its own scan from the study's folder."""
        scan = self._workspace.scan

        def work() -> tuple[SavedStudy, Path | None]:
            saved = read_saved(path)
            if scan and scan.fingerprint == saved.fingerprint:
                return saved, None
            if source := find_scan(saved, path.parent):
                return saved, source
            raise CamguiError(
                f"{path.name}: this study was made on a scan that is neither open nor in the "
                "study's folder. Open that scan first."
            )

        def done(found: tuple[SavedStudy, Path | None]) -> None:
            saved, source = found

            def apply() -> None:
                self._workspace.pending.when_empty(lambda: self._apply(saved))

            if source:
                self._services.opener.open_scan(lambda: read_scan(source), apply)
            else:
                apply()

        self._workspace.jobs.latest("study", work, done, scope="scan")

    def _apply(self, saved: SavedStudy) -> None:
        workspace = self._workspace
        if workspace.scan is None or workspace.scan.fingerprint != saved.fingerprint:
            return
        if not same_work(workspace.study, saved.study):
            question = "This scan already has other outlines. Replace them with the study's?"
            has_work = workspace.study != Study() and not workspace.read_only
            if has_work and not confirm(self._services.stage, question, "Replace"):
                return
            workspace.edit("Open study", lambda _: saved.study)
        workspace.set_frame(saved.frame)

    def _save(self) -> None:
        def write(shown: Shown, path: Path, overwrite: bool) -> None:
            save_study(path, shown.study, shown.scan, shown.frame, overwrite)
            self._copied = shown.study

        self._exporter.export("Save study", "", _KINDS, write)

    def _may_leave(self) -> bool:
        if self._keeper.flush() or self._workspace.study is self._copied:
            return True
        text = (
            f"Your latest edits are not saved: {self._keeper.problem}.\n\n"
            "To keep them, cancel, and choose File > Save study as…"
        )
        return confirm(self._services.stage, text, "Discard the edits")
