"""The Export menu and the clipboard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QObject
from PySide6.QtGui import QAction, QGuiApplication

import camgui
from camgui.io.export import tables
from camgui.io.scan import Scan
from camgui.io.store.keeping import write_kept_measurements
from camgui.io.writing import check_not_source
from camgui.study.model import Study
from camgui.ui.files.asking import ask_target
from camgui.ui.files.folder import FolderList
from camgui.ui.files.keeper import Keeper
from camgui.ui.mode import Export, Mode
from camgui.ui.modes import Modes
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace

_CSV = ["CSV (*.csv)"]


@dataclass(frozen=True)
class Shown:
    """What was on screen when an export was asked for."""

    scan: Scan
    study: Study
    frame: int


Write = Callable[[Shown, Path, bool], object]  # runs on a worker thread


class Exporter(QObject):
    def __init__(
        self,
        workspace: Workspace,
        services: Services,
        modes: Modes,
        keeper: Keeper,
        folder: FolderList,
    ) -> None:
        super().__init__(services.stage)
        self._workspace, self._services = workspace, services
        self._keeper, self._folder = keeper, folder
        self._menu = services.menus.export
        self._when: dict[QAction, Callable[[], object]] = {}
        self._add_measurements()
        self._menu.addSeparator()
        self._add_outlines()
        self._menu.addSeparator()
        for mode in modes.all.values():
            for export in mode.exports:
                self._add_for_mode(modes, mode, export)
        self._menu.addSeparator()
        self._workspace.study_changed.connect(self._enable)
        self._workspace.frame_changed.connect(self._enable)
        folder.model.modelReset.connect(self._enable)

    def enable_when(self, entry: QAction, condition: Callable[[], object] = lambda: True) -> None:
        """Offer an entry while a scan is open and the condition holds."""
        self._when[entry] = condition
        self._enable()

    def export(
        self, title: str, tag: str, kinds: list[str], write: Write, needs: str | None = None
    ) -> None:
        """Ask for a name, then write, once any clicks still being traced are in."""
        workspace = self._workspace
        if (scan := workspace.scan) is None:
            return
        frame = workspace.frame

        def start(path: Path, overwrite: bool) -> None:
            def work(study: Study) -> str:
                check_not_source(path, scan.path)
                write(Shown(scan, study, frame), path, overwrite)
                return f"Wrote {path.name}"

            if workspace.scan is not scan:
                workspace.fail("Nothing was exported: another scan was opened meanwhile.")
                return
            self._workspace.say(f"Writing {path.name}…")
            self._run(work, self._workspace.say, needs)

        # DICOM names such as 1.2.840.17 have no suffix to drop.
        name = Path(scan.name)
        stem = name.stem if name.suffix[1:].isalpha() else name.name
        stem = "image" if workspace.details_hidden else stem
        tag = tag.replace("#", f"_{frame + 1}" if len(scan) > 1 else "")
        ask_target(self._services.stage, title, f"{stem}_{tag}" if tag else stem, kinds, start)

    def _add(
        self,
        title: str,
        tip: str,
        tag: str,
        kinds: list[str],
        write: Write,
        when: Callable[[], object] = lambda: True,
        **options: Any,
    ) -> None:
        run = partial(self.export, title, tag, kinds, write, options.get("needs"))
        self.enable_when(action(self._menu, f"{title}…", tip, run, options.get("key")), when)

    def _add_measurements(self) -> None:
        tip = "Copy the measurements of every frame, to paste into a spreadsheet"
        copy = action(self._menu, "Copy measurements", tip, self._copy, "Ctrl+Shift+C")
        self.enable_when(copy, self._has_work)
        tip = "A CSV row for each outline and caliper, on every frame"
        self._add(
            "Measurements", tip, "measurements", _CSV, _measurements, self._has_work, key="Ctrl+E"
        )
        tip = "One CSV table for all the outlined images in the folder"
        whole = action(self._menu, "Measurements of the folder…", tip, self._export_folder)
        self.enable_when(whole, lambda: self._folder.model.paths)
        self._add(
            "DICOM report",
            "A TID 1500 measurement report, with the patient's details. For DICOM scans only",
            "report",
            ["DICOM (*.dcm)"],
            lambda shown, path, ok: camgui.write_report(path, shown.study, shown.scan, ok),
            lambda: self._has_work() and self._workspace.scan and self._workspace.scan.is_dicom,
        )

    def _add_outlines(self) -> None:
        workspace = self._workspace
        self._add(
            "Mask of this frame",
            "This frame's outlines, white on black",
            "mask#",
            ["PNG (*.png)"],
            _masks,
            lambda: workspace.study.outlines_on(workspace.frame),
        )
        self._add(
            "All masks",
            "A PNG for each outline on each frame, or a TIFF with a page for each frame",
            "masks",
            ["A PNG for each outline (*.zip)", "A page for each frame (*.tif)"],
            _masks,
            lambda: workspace.study.structures,
        )
        self._add(
            "ImageJ ROI set",
            "Every outline and caliper, for ImageJ's ROI Manager",
            "rois",
            ["ROI set (*.zip)"],
            lambda shown, path, ok: camgui.write_rois(path, shown.study, ok),
            self._has_work,
        )

    def _add_for_mode(self, modes: Modes, mode: Mode, export: Export) -> None:
        def run() -> None:
            write = export.prepare()
            self.export(
                export.title, export.tag, export.kinds, lambda _, *to: write(*to), export.needs
            )

        entry = action(self._menu, f"{export.title}…", export.tip, run)
        self.enable_when(entry)
        modes.changed.connect(lambda: entry.setVisible(mode.active))

    def _run(
        self, work: Callable[[Study], str], done: Callable[[str], object], needs: str | None = None
    ) -> None:
        """Give `work` the study, once any clicks still being traced are in."""
        workspace = self._workspace
        workspace.pending.when_empty(
            lambda: workspace.jobs.write(partial(work, workspace.study), done, needs=needs)
        )

    def _export_folder(self) -> None:
        model = self._folder.model
        folder, paths = model.folder, list(model.paths)

        def start(target: Path, overwrite: bool) -> None:
            def work(_: Study) -> str:
                return write_kept_measurements(target, folder, paths, overwrite)

            if self._keeper.flush():
                self._workspace.say("Measuring the folder…")
                self._run(work, self._workspace.say)
            else:
                self._workspace.fail(
                    "Nothing was written: this image's latest edits are not saved."
                )

        def queue(target: Path, overwrite: bool) -> None:
            self._workspace.pending.when_empty(lambda: start(target, overwrite))

        ask_target(self._services.stage, "Measurements of the folder", "measurements", _CSV, queue)

    def _copy(self) -> None:
        scan, point = self._workspace.scan, QLocale.system().decimalPoint()
        assert scan is not None

        def text(study: Study) -> str:
            return tables.table_text(tables.measurement_columns(study, scan), "\t", point)

        def copy(table: str) -> None:
            QGuiApplication.clipboard().setText(table)
            self._workspace.say("Copied the measurements.")

        self._run(text, copy)

    def _has_work(self) -> bool:
        return bool(self._workspace.study.structures or self._workspace.study.calipers)

    def _enable(self) -> None:
        for entry, condition in self._when.items():
            entry.setEnabled(bool(self._workspace.scan and condition()))


def _measurements(shown: Shown, path: Path, overwrite: bool) -> None:
    tables.write_measurements(path, shown.study, shown.scan, overwrite)


def _masks(shown: Shown, path: Path, overwrite: bool) -> None:
    camgui.write_masks(path, shown.study, shown.scan, shown.frame, overwrite)
