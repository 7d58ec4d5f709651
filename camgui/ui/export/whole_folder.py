"""The dialog that exports all of a folder's saved work in one step."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QCheckBox, QPushButton, QSizePolicy, QVBoxLayout

from camgui.io.export import folder as exporting
from camgui.io.progress import Progress
from camgui.io.writing import make_folder
from camgui.ui.export.asking import Asker, Question
from camgui.ui.folder.batch import Batch, Retry
from camgui.ui.settings import settings
from camgui.ui.widgets import heading, label, note, row
from camgui.workspace.autosave import Autosave
from camgui.workspace.workspace import Workspace

_NAMES = {"coco": "coco.json", "csv": "measurements.csv"}  # the others are folders
_REMEMBERED = "folder export formats"


class FolderExport(Question):
    def __init__(self, workspace: Workspace, autosave: Autosave, ask: Asker, images: Path) -> None:
        super().__init__(ask.parent, "Export the whole folder", "Export")
        self._workspace, self._autosave, self._ask, self._images = workspace, autosave, ask, images
        self.setMinimumWidth(460)
        chosen = cast(list[str], settings().value(_REMEMBERED, ["labels", "csv"], list))
        column = QVBoxLayout(self)
        column.addWidget(note("Every image that has outlines, or is marked “nothing here”."))
        self.formats = {key: QCheckBox(kind.title) for key, kind in exporting.FORMATS.items()}
        for key, box in self.formats.items():
            box.setChecked(key in chosen)
            box.toggled.connect(self._enable)
            column.addWidget(box)
        self.details = QCheckBox("Patient and date columns in the table")
        self.objects = QCheckBox("A value for each outline, not for each class")
        self.polygons = QCheckBox("COCO with polygons, not run lengths")
        self.same_pixels = QCheckBox("Include work that was saved before a file was anonymised")
        self.same_pixels.setToolTip(
            "It is that of another file with the same pixels, less its scale"
        )
        column.addWidget(heading("Options"))
        for box in (self.objects, self.polygons, self.details, self.same_pixels):
            column.addWidget(box)
        column.addWidget(heading("Into the folder"))
        self._place, change = label(), QPushButton("Change…", autoDefault=False)
        self._place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        change.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        change.clicked.connect(lambda: ask.folder("Export into", self.set_target, self))
        column.addWidget(row(self._place, change))
        column.addSpacing(6)
        column.addWidget(self.buttons)
        beside = ask.start(writing=True) == ask.scan_folder
        self.set_target((images if beside else ask.start(writing=True)) / "camgui labels")
        self.accepted.connect(self._export)
        self._enable()

    def set_target(self, folder: Path) -> None:
        self._target = folder
        hidden = self._workspace.details_hidden
        self._place.setText(folder.name if hidden else str(Path(folder.parent.name, folder.name)))

    def _enable(self) -> None:
        self.yes.setEnabled(any(box.isChecked() for box in self.formats.values()))
        self.details.setEnabled(self.formats["csv"].isChecked())
        self.polygons.setEnabled(self.formats["coco"].isChecked())
        self.objects.setEnabled(
            any(self.formats[k].isChecked() for k in ("labels", "nifti", "nrrd"))
        )

    def _export(self) -> None:
        keys = [key for key, box in self.formats.items() if box.isChecked()]
        settings().setValue(_REMEMBERED, keys)
        targets = {key: self._target / _NAMES.get(key, key) for key in keys}
        options = exporting.ExportOptions(
            details=self.details.isChecked(),
            objects=self.objects.isChecked(),
            polygons=self.polygons.isChecked(),
            same_pixels=self.same_pixels.isChecked(),
        )
        steps = partial(_steps, self._images, targets, options)
        taken = [path.name for key, path in targets.items() if key in _NAMES and path.exists()]
        question = "That folder holds an earlier export. Replace the files that have changed?"
        if taken and not self._ask.confirm(question, "Replace"):
            return
        retry = Retry(exporting.IN_THE_WAY, "Replace those files", partial(steps, True))
        batch = Batch(self._workspace, self._ask.parent, self.windowTitle(), retry)
        batch.start(self._autosave, partial(steps, bool(taken)))


def _steps(
    images: Path, targets: dict[str, Path], options: exporting.ExportOptions, overwrite: bool
) -> Iterator[Progress]:
    make_folder(next(iter(targets.values())).parent)
    return exporting.export_steps(images, targets, replace(options, overwrite=overwrite))
