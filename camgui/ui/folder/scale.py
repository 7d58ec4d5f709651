"""Giving the rest of a folder's pictures the scale that the user has set on one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from camgui.errors import CamguiError
from camgui.io.progress import Progress
from camgui.io.read.catalogue import Listing
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.study.calibration import Calibration
from camgui.ui.export.exporter import Exporter
from camgui.ui.folder.batch import Batch
from camgui.ui.folder.dock import FolderList
from camgui.ui.widgets import action
from camgui.workspace.autosave import Autosave
from camgui.workspace.shared_scale import may_share_scale, may_take_scale, with_shared_scale
from camgui.workspace.workspace import Workspace

_TITLE = "Apply this scale to the folder"


class FolderScale:
    def __init__(
        self,
        workspace: Workspace,
        menu: QMenu,
        autosave: Autosave,
        exporter: Exporter,
        folder: FolderList,
    ) -> None:
        self._workspace, self._autosave, self._ask = workspace, autosave, exporter.ask
        tip = "Give your scale to the other pictures of this size that have none"
        entry = action(menu, f"{_TITLE}…", tip, lambda: folder.when_listed(self._apply))
        entry.setObjectName("scale to folder")
        exporter.enable_when(entry, lambda: self._ask.scan_folder and self._own())

    def _own(self) -> Calibration | None:
        calibration = self._workspace.study.calibration
        return calibration if calibration and calibration.mm_per_pixel else None

    def _apply(self, listing: Listing) -> None:
        scan, own = self._workspace.scan, self._own()
        if not (scan and own and own.mm_per_pixel):
            return
        size = " × ".join(dict.fromkeys(f"{side:.4g}" for side in own.mm_per_pixel))
        question = (
            f"Give {size} mm a pixel to the other pictures of {scan.shape[1]} × {scan.shape[0]} "
            "that have no scale?\n\n"
            "That is right only if all were taken at the same depth and zoom."
        )
        if self._ask.confirm(question, "Apply"):
            others = [path for path in listing.paths if path != scan.path]
            steps = partial(self._steps, others, scan, own)
            Batch(self._workspace, self._ask.parent, _TITLE).start(self._autosave, steps)

    def _steps(self, paths: list[Path], like: Scan, own: Calibration) -> Iterator[Progress]:
        scaled = partial(with_shared_scale, calibration=own)
        for done, path in enumerate(paths, 1):
            try:
                given = may_share_scale(like, path) and may_take_scale(
                    self._autosave.change(read_scan(path), _TITLE, scaled)
                )
                yield Progress(done, len(paths), path, "done" if given else "skipped")
            except CamguiError as error:
                yield Progress(done, len(paths), path, "failed", cause_of(error))
