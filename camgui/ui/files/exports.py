"""The Export menu and the clipboard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLocale, QObject
from PySide6.QtGui import QAction, QGuiApplication

import camgui
from camgui.engine.jigsaw import Jigsaw
from camgui.io.export import tables
from camgui.io.scan import Scan
from camgui.io.store.keeping import write_kept_measurements
from camgui.io.writing import check_not_source
from camgui.study.model import Study
from camgui.ui.corners.mode import CornersMode
from camgui.ui.files.asking import ask_target
from camgui.ui.files.folder import FolderList
from camgui.ui.files.header import Header
from camgui.ui.files.keeper import Keeper
from camgui.ui.files.writer import Writer
from camgui.ui.widgets import action

if TYPE_CHECKING:
    from camgui.ui.window import Window

_CSV = ["CSV (*.csv)"]


@dataclass(frozen=True)
class Shown:
    """What was on screen when an export was asked for."""

    scan: Scan
    study: Study
    frame: int
    jigsaw: Callable[[], Jigsaw]


Write = Callable[[Shown, Path, bool], object]  # runs on a worker thread


class Exporter(QObject):
    def __init__(
        self, window: "Window", keeper: Keeper, header: Header, folder: FolderList
    ) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._keeper, self._header, self._folder = keeper, header, folder
        self._writer = Writer(window)
        self._menu = window.menus.export
        self._when: dict[QAction, Callable[[], object]] = {}
        self._add_measurements()
        self._menu.addSeparator()
        self._add_outlines()
        self._menu.addSeparator()
        self._add_jigsaw()
        self._menu.addSeparator()
        self._document.study_changed.connect(self._enable)
        self._document.frame_changed.connect(self._enable)
        folder.model.modelReset.connect(self._enable)

    def enable_when(self, entry: QAction, condition: Callable[[], object] = lambda: True) -> None:
        """Offer an entry while a scan is open and the condition holds."""
        self._when[entry] = condition
        self._enable()

    def export(
        self, title: str, tag: str, kinds: list[str], write: Write, needs: str | None = None
    ) -> None:
        """Ask for a name, then write, once any clicks still being traced are in."""
        document, window = self._document, self._window
        if (scan := document.scan) is None:
            return
        frame, jigsaw = document.frame, document.jigsaw_getter()

        def start(path: Path, overwrite: bool) -> None:
            def work(study: Study) -> str:
                check_not_source(path, scan.path)
                write(Shown(scan, study, frame, jigsaw), path, overwrite)
                return f"Wrote {path.name}"

            window.say(f"Writing {path.name}…")
            self._writer.run(scan, work, window.say, needs)

        # DICOM names such as 1.2.840.17 have no suffix to drop.
        name = Path(scan.name)
        stem = name.stem if name.suffix[1:].isalpha() else name.name
        stem = "image" if self._header.hides_names else stem
        tag = tag.replace("#", f"_{frame + 1}" if len(scan) > 1 else "")
        ask_target(window, title, f"{stem}_{tag}" if tag else stem, kinds, start)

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
            lambda: self._has_work() and self._document.scan and self._document.scan.is_dicom,
        )

    def _add_outlines(self) -> None:
        document = self._document
        self._add(
            "Mask of this frame",
            "This frame's outlines, white on black",
            "mask#",
            ["PNG (*.png)"],
            _masks,
            lambda: document.study.outlines_on(document.frame),
        )
        self._add(
            "All masks",
            "A PNG for each outline on each frame, or a TIFF with a page for each frame",
            "masks",
            ["A PNG for each outline (*.zip)", "A page for each frame (*.tif)"],
            _masks,
            lambda: document.study.structures,
        )
        self._add(
            "ImageJ ROI set",
            "Every outline and caliper, for ImageJ's ROI Manager",
            "rois",
            ["ROI set (*.zip)"],
            lambda shown, path, ok: camgui.write_rois(path, shown.study, ok),
            self._has_work,
        )

    def _add_jigsaw(self) -> None:
        self._add(
            "Jigsaw labels",
            "Each pixel's piece number, without loss",
            "labels#",
            ["TIFF (*.tif)", "16-bit PNG (*.png)", "NumPy (*.npy)"],
            lambda shown, path, ok: camgui.write_labels(path, shown.jigsaw().labels, ok),
            needs="engine",
        )
        for name, columns in (("piece", tables.piece_columns), ("border", tables.border_columns)):
            tip, write = f"A CSV row for each {name} of the jigsaw", partial(_table, columns)
            self._add(f"Table of {name}s", tip, f"{name}s#", _CSV, write, needs="engine")
        tip = "A CSV row for each corner, at the settings of Corners mode"
        self.enable_when(action(self._menu, "Table of corners…", tip, self._export_corners))

    def _export_corners(self) -> None:
        mode = self._window.part(CornersMode)
        t_c, test = mode.t_c, mode.test
        write = partial(_table, lambda jigsaw: camgui.find_corners(jigsaw, t_c, test).table())
        self.export("Table of corners", "corners#", _CSV, write, needs="corners")

    def _export_folder(self) -> None:
        window, model = self._window, self._folder.model
        folder, paths = model.folder, list(model.paths)

        def start(target: Path, overwrite: bool) -> None:
            def work(_: Study) -> str:
                return write_kept_measurements(target, folder, paths, overwrite)

            if self._keeper.flush():
                window.say("Measuring the folder…")
                self._writer.run(self._document.scan, work, window.say)
            else:
                window.show_error("Nothing was written: this image's latest edits are not saved.")

        def queue(target: Path, overwrite: bool) -> None:
            window.worker.after_queue(lambda: start(target, overwrite))

        ask_target(window, "Measurements of the folder", "measurements", _CSV, queue)

    def _copy(self) -> None:
        scan, point = self._document.scan, QLocale.system().decimalPoint()
        assert scan is not None

        def text(study: Study) -> str:
            return tables.table_text(tables.measurement_columns(study, scan), "\t", point)

        def copy(table: str) -> None:
            QGuiApplication.clipboard().setText(table)
            self._window.say("Copied the measurements.")

        self._writer.run(scan, text, copy)

    def _has_work(self) -> bool:
        return bool(self._document.study.structures or self._document.study.calipers)

    def _enable(self) -> None:
        for entry, condition in self._when.items():
            entry.setEnabled(bool(self._document.scan and condition()))


def _measurements(shown: Shown, path: Path, overwrite: bool) -> None:
    tables.write_measurements(path, shown.study, shown.scan, overwrite)


def _masks(shown: Shown, path: Path, overwrite: bool) -> None:
    camgui.write_masks(path, shown.study, shown.scan, shown.frame, overwrite)


def _table(
    columns: Callable[[Jigsaw], tables.Columns], shown: Shown, path: Path, overwrite: bool
) -> None:
    tables.write_csv(path, columns(shown.jigsaw()), overwrite)
