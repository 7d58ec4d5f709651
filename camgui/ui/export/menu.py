"""The Export menu, which offers what fits the mode, and the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMenu

import camgui
from camgui.io.export import tables
from camgui.io.export.kinds import mask_kinds
from camgui.io.store.saved_work import second_view
from camgui.study.model import Study
from camgui.ui.export.exporter import Exporter, Shown, WriteShown
from camgui.ui.mode import Export
from camgui.ui.modes import Modes
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace


class ExportMenu:
    def __init__(
        self,
        workspace: Workspace,
        menu: QMenu,
        modes: Modes,
        exporter: Exporter,
        report: Callable[[], object],
        export_folder: Callable[[], object],
    ) -> None:
        self._workspace, self._menu, self._exporter = workspace, menu, exporter
        tip = "The results and key images on a page, after a preview"
        self.report = self._offer("PDF report…", tip, report, self._has_work, "Ctrl+P")
        self.report.setObjectName("report")
        self._add_measurements()
        menu.addSeparator()
        tip = "The outlines as a mask, a label image, a volume, DICOM SEG, COCO or ImageJ ROIs"
        self._offer("Masks…", tip, self._export_masks, lambda: workspace.study.has_work)
        tip = "Label images and a table for every image in the folder that has work"
        self._offer("Whole folder…", tip, export_folder, lambda: exporter.ask.scan_folder)
        self._entries: dict[str, list[QAction]] = {title: [] for title in modes.all}
        self._entries["Contour"] = menu.actions()
        for title, mode in modes.all.items():
            self._entries[title] += [self._add_for_mode(export) for export in mode.exports]
        menu.addSeparator()
        modes.changed.connect(lambda: self._show(modes.current.title))
        self._show(modes.current.title)

    def _show(self, current: str) -> None:
        for title, entries in self._entries.items():
            for entry in entries:
                entry.setVisible(title == current)

    def _offer(
        self,
        title: str,
        tip: str,
        run: Callable[[], object],
        when: Callable[[], object] = lambda: True,
        key: str | None = None,
    ) -> QAction:
        entry = action(self._menu, title, tip, run, key)
        self._exporter.enable_when(entry, when)
        return entry

    def _add(
        self,
        title: str,
        tip: str,
        tag: str,
        kinds: list[str],
        write: WriteShown,
        when: Callable[[], object],
        key: str | None = None,
    ) -> None:
        run = partial(self._exporter.export, title, tag, kinds, write)
        self._offer(f"{title}…", tip, run, when, key)

    def _add_measurements(self) -> None:
        workspace = self._workspace
        tip = "Copy the measurements of every frame, to paste into a spreadsheet"
        self._offer("Copy measurements", tip, self._copy, self._has_work, "Ctrl+Shift+C")
        tip = "A CSV row for each outline and caliper, on every frame"
        kinds = ["CSV (*.csv)"]
        self._add("Measurements", tip, "measurements", kinds, _table, self._has_work, "Ctrl+E")
        self._add(
            "DICOM report",
            "A TID 1500 measurement report, with the patient's details. For DICOM scans only",
            "report",
            ["DICOM (*.dcm)"],
            _dicom_report,
            lambda: self._has_work() and workspace.scan and workspace.scan.is_dicom,
        )

    def _export_masks(self) -> None:
        workspace = self._workspace

        def write(shown: Shown, path: Path, overwrite: bool) -> None:
            mask_kinds(shown.study, shown.scan, shown.frame)[shown.kind](path, overwrite)

        def ask() -> None:
            if scan := workspace.scan:
                kinds = mask_kinds(workspace.study, scan, workspace.frame)
                self._exporter.export("Masks", "mask", list(kinds), write)

        workspace.pending.when_empty(ask)  # the kinds depend on the outlines

    def _add_for_mode(self, export: Export) -> QAction:
        def run() -> None:
            write = export.prepare()
            self._exporter.export(
                export.title, export.tag, export.kinds, lambda _, *to: write(*to), export.needs
            )

        return self._offer(f"{export.title}…", export.tip, run)

    def _copy(self) -> None:
        scan, point = self._workspace.scan, QLocale.system().decimalPoint()
        assert scan is not None

        def text(study: Study) -> str:
            columns = tables.measurement_columns(study, scan, other=second_view(study))
            return tables.table_text(columns, "\t", point)

        def copy(table: str) -> None:
            QGuiApplication.clipboard().setText(table)
            self._workspace.say("Copied the measurements.")

        self._exporter.run(text, copy)

    def _has_work(self) -> bool:
        return bool(self._workspace.study.structures or self._workspace.study.calipers)


def _table(shown: Shown, path: Path, overwrite: bool) -> None:
    other = second_view(shown.study)
    tables.write_measurements(path, shown.study, shown.scan, overwrite, other=other)


def _dicom_report(shown: Shown, path: Path, overwrite: bool) -> None:
    camgui.write_report(path, shown.study, shown.scan, overwrite, other=second_view(shown.study))
