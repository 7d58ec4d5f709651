"""Giving the rest of a folder's pictures the scale that the user has set on one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from camgui.errors import CamguiError
from camgui.io.progress import Progress
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.study.calibration import Calibration
from camgui.study.model import Study
from camgui.ui.export.exporter import Exporter
from camgui.ui.folder.batch import Batch
from camgui.ui.folder.dock import FolderList
from camgui.ui.widgets import action
from camgui.workspace.autosave import Autosave
from camgui.workspace.listing import Listing
from camgui.workspace.workspace import Workspace

_TITLE = "Apply this scale to the folder"
_COPIED = "another picture of the same size, at the user's request"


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
            source = own.source if own.source.startswith(_COPIED) else f"{_COPIED} ({own.source})"
            steps = partial(self._steps, others, scan, replace(own, source=source))
            Batch(self._workspace, self._ask.parent, _TITLE).start(self._autosave, steps)

    def _steps(self, paths: list[Path], like: Scan, copied: Calibration) -> Iterator[Progress]:
        def scaled(study: Study) -> Study:
            own = study.calibration and not study.calibration.source.startswith(_COPIED)
            return study if own else study.calibrated(copied)

        for done, path in enumerate(paths, 1):
            try:
                scan = read_scan(path)
                given = _needs_scale_like(scan, like) and (
                    self._autosave.change(scan, _TITLE, scaled).calibration == copied
                )
                yield Progress(done, len(paths), path, "done" if given else "skipped")
            except CamguiError as error:
                yield Progress(done, len(paths), path, "failed", cause_of(error))


def _needs_scale_like(scan: Scan, like: Scan) -> bool:
    """Whatever a file says of its scale, doubtful or not, must be what the first file says."""
    said = (scan.shape, scan.scale.regions, scan.pixel_aspect)
    alike = said == (like.shape, like.scale.regions, like.pixel_aspect)
    return alike and not (scan.scale.trusted or scan.scale.varies)
