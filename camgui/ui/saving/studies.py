"""Saving the work to a portable file, and opening one."""

from dataclasses import replace
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import reading
from camgui.io.store.study_file import (
    SUFFIX,
    SavedStudy,
    find_scan,
    read_saved,
    same_work,
    save_study,
)
from camgui.study.model import Study
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.keeper import Keeper
from camgui.workspace.workspace import Workspace

_KINDS = [f"camgui study (*{SUFFIX})"]
_UNSURE = (
    "This study was saved by camgui 0.1 for a different file of the same size, and cannot show "
    "whether its pixels were the same.\n\nGo on only if this is that scan with changed tags. "
    "The outlines will wait for review, and any scale must be set again."
)


class Studies:
    def __init__(
        self, workspace: Workspace, services: Services, keeper: Keeper, exporter: Exporter
    ) -> None:
        self._workspace, self._opener = workspace, services.opener
        self._keeper, self._exporter, self._ask = keeper, exporter, exporter.ask
        self._copied: Study | None = None
        menu = services.menus.file
        tip = "Open outlines that were saved to a file"
        action(menu, "Open study…", tip, lambda: self._ask.source("Open study", _KINDS, self.open))
        tip = "Write the outlines to a file that another computer can open"
        exporter.enable_when(action(menu, "Save study as…", tip, self._save, "Ctrl+S"))
        services.opener.study_chosen.connect(self.open)
        workspace.guards.append(self._may_leave)

    def open(self, path: Path) -> None:
        """On the open scan if it fits, or else on its own scan from the study's folder."""
        shown = self._workspace.scan

        def work() -> tuple[SavedStudy, Scan, bool]:
            saved = read_saved(path)
            scan = shown if shown and saved.fits(shown) else None
            if not scan and (source := find_scan(saved, path.parent)):
                scan = read_scan(source)
            if not scan and shown and saved.might_fit(shown):
                return saved.placed_on(shown), shown, False
            with reading(path.name):
                if scan is None:
                    raise CamguiError(
                        "this study was made on a scan that is neither open nor in the study's "
                        "folder. Open that scan first."
                    )
                return saved.placed_on(scan), scan, True

        def done(found: tuple[SavedStudy, Scan, bool]) -> None:
            saved, scan, sure = found
            if not sure:
                if not self._ask.confirm(_UNSURE, "Put it on this scan"):
                    return
                saved = replace(saved, study=_for_review(saved.study))

            def apply() -> None:
                # Queued like an edit, so that it waits for the scan's saved work.
                self._workspace.pending.add(lambda: None)
                self._workspace.pending.when_empty(lambda: self._apply(saved, scan))

            if scan is shown:
                apply()
            else:
                self._opener.open_scan(lambda: scan, apply)

        self._workspace.jobs.latest("study", work, done, scope="scan")

    def _apply(self, saved: SavedStudy, scan: Scan) -> None:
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
        return self._ask.confirm(text, "Discard the edits")


def _for_review(study: Study) -> Study:
    for item in study.structures:
        outlines = {frame: replace(it, reviewed=False) for frame, it in item.outlines.items()}
        study = study.with_outlines(item.id, outlines)
    return study.calibrated(None)
