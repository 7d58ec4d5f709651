"""The Export menu, which offers what fits the mode and the scan."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QAction, QGuiApplication

import camgui
from camgui.io.export import tables
from camgui.io.export.kinds import mask_kinds
from camgui.study.visit import Visit
from camgui.ui.export.exporter import Exporter, Shown
from camgui.ui.mode import Export
from camgui.ui.modes import Modes
from camgui.ui.services import Services
from camgui.ui.widgets import action
from camgui.workspace.workspace import Workspace


class ExportMenu:
    """Reports and tables cover the whole visit. Masks are of the open scan."""

    def __init__(
        self,
        workspace: Workspace,
        services: Services,
        modes: Modes,
        exporter: Exporter,
        report: Callable[[], object],
        export_folder: Callable[[], object],
    ) -> None:
        self._workspace, self._visit, self._exporter = workspace, services.visit, exporter
        self._modes, self._menu = modes, services.menus.export
        offer, measured = self._offer, self._is_measured
        tip = "The visit's results and key images, after a preview"
        self.report = offer("PDF report…", tip, report, measured, "Ctrl+P")
        self.report.setObjectName("report")
        tip = "A TID 1500 measurement report of the visit, with the patient's details"
        save = partial(self._save, "DICOM report", "report", "DICOM (*.dcm)", _write_dicom)
        self._dicom = offer("DICOM report…", tip, save, measured)
        self._menu.addSeparator()
        tip = "A CSV row for each outline and caliper of the visit, on every frame"
        save = partial(self._save, "Measurements", "measurements", "CSV (*.csv)", _write_table)
        offer("Measurements…", tip, save, measured, "Ctrl+E")
        tip = "Copy the same table, to paste into a spreadsheet"
        offer("Copy measurements", tip, self._copy, measured, "Ctrl+Shift+C")
        self._menu.addSeparator()
        tip = "The outlines as a mask, a label image, a volume, DICOM SEG, COCO or ImageJ ROIs"
        offer("Masks…", tip, self._save_masks, lambda: workspace.study.has_work)
        tip = "Label images and a table for every image in the folder that has work"
        offer("Whole folder…", tip, export_folder, lambda: exporter.ask.scan_folder)
        self._for_loops: list[QAction] = []
        self._entries: dict[str, list[QAction]] = {title: [] for title in modes.all}
        self._entries["Contour"] = self._menu.actions()
        for title, mode in modes.all.items():
            self._entries[title] += [self._offer_for_mode(export) for export in mode.exports]
        self._menu.addSeparator()
        modes.changed.connect(self._show_what_fits)
        workspace.scan_changed.connect(self._show_what_fits)
        self._show_what_fits()

    def _show_what_fits(self) -> None:
        scan = self._workspace.scan
        unfit = [] if scan and scan.is_dicom else [self._dicom]
        unfit += [] if scan and len(scan) > 1 else self._for_loops
        for title, entries in self._entries.items():
            for entry in entries:
                entry.setVisible(title == self._modes.current.title and entry not in unfit)

    def _is_measured(self) -> bool:
        return bool(self._workspace.visit and self._workspace.visit.exams)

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

    def _offer_for_mode(self, export: Export) -> QAction:
        def run() -> None:
            write = export.prepare()
            self._exporter.export(
                export.title, export.tag, export.kinds, lambda _, *to: write(*to), export.needs
            )

        entry = self._offer(f"{export.title}…", export.tip, run)
        if export.loops_only:
            self._for_loops.append(entry)
        return entry

    def _save(
        self, title: str, tag: str, kind: str, write: Callable[[Path, Visit, bool], object]
    ) -> None:
        """Ask for a file, once all of the visit has been read."""

        def write_visit(shown: Shown, path: Path, overwrite: bool) -> None:
            assert shown.visit is not None
            write(path, shown.visit, overwrite)

        self._visit.refresh(then=lambda: self._exporter.export(title, tag, [kind], write_visit))

    def _copy(self) -> None:
        point = QLocale.system().decimalPoint()

        def table(shown: Shown) -> str:
            assert shown.visit is not None
            return tables.table_text(_columns(shown.visit), "\t", point)

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._workspace.say("Copied the measurements.")

        self._visit.refresh(then=lambda: self._exporter.run(table, copy))

    def _save_masks(self) -> None:
        workspace = self._workspace

        def write(shown: Shown, path: Path, overwrite: bool) -> None:
            mask_kinds(shown.study, shown.scan, shown.frame)[shown.kind](path, overwrite)

        def ask() -> None:
            if scan := workspace.scan:
                kinds = mask_kinds(workspace.study, scan, workspace.frame)
                self._exporter.export("Masks", "mask", list(kinds), write)

        workspace.pending.when_empty(ask)  # the kinds depend on the outlines


def _columns(visit: Visit) -> tables.Columns:
    """The table of a visit of one image needs no column of file names."""
    return tables.measurement_columns(visit, visit.pairs[0][1] if len(visit.pairs) == 1 else None)


def _write_table(path: Path, visit: Visit, overwrite: bool) -> None:
    tables.write_csv(path, _columns(visit), overwrite)


def _write_dicom(path: Path, visit: Visit, overwrite: bool) -> None:
    camgui.write_visit_report(path, visit, overwrite)  # its libraries load on this first use
