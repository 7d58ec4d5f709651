"""The saved work of a whole folder, exported in one step."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from camgui.errors import CamguiError
from camgui.io.export.coco import Coco
from camgui.io.export.images import checked_suffix
from camgui.io.export.labels import label_bytes, same_labels
from camgui.io.export.tables import csv_bytes, joined, measurement_columns, table_text, with_file
from camgui.io.masks.classes import COLOUR, NAMES_FILE, Legend, unnamed
from camgui.io.masks.matching import plain
from camgui.io.progress import Progress, Tally
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import Problem, list_scans, scan_stem
from camgui.io.scan import Scan
from camgui.io.source import cause_of, fingerprint, reading
from camgui.io.store.classes import classes_of
from camgui.io.store.saved_work import saved_study, second_view, study_of
from camgui.io.writing import (
    AlreadyExists,
    Target,
    check_target,
    make_folder,
    real_path,
    refusal,
    write_file,
)
from camgui.study.model import LabelClass, Study

EXISTS = "a different file of its name is there already"


class Format(NamedTuple):
    """With `one_file` all the scans go into one file. Otherwise each gets its own in a folder."""

    title: str
    suffix: str
    one_file: bool = False


FORMATS = {
    "labels": Format("Label images", ".png"),
    "nifti": Format("NIfTI", ".nii.gz"),
    "nrrd": Format("NRRD", ".nrrd"),
    "seg": Format("DICOM segmentations", ".dcm"),
    "coco": Format("COCO", ".json", one_file=True),
    "csv": Format("Table of measurements", ".csv", one_file=True),
}


def export_folder(
    images: Target, *, details: bool = False, overwrite: bool = False, **targets: Target
) -> Tally:
    """Export the saved work of a folder's scans, as `camgui export` does.

    Parameters
    ----------
    images : str or Path
        A folder, or one scan.
    labels, nifti, nrrd, seg : str or Path, optional
        A folder for each of these formats, with a file for each scan.
    coco, csv : str or Path, optional
        One file for all the scans.
    details : bool
        Whether the table names the patient and the date.
    overwrite : bool
        Whether to replace files that exist.

    Returns
    -------
    Tally
        The counts of scans `done` and `skipped`, and the `problems`, each a path and its cause.

    Examples
    --------
    >>> import camgui, numpy as np, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_labels(f"{folder}/new.png", np.arange(300).reshape(15, 20))
    ...     print(camgui.export_folder(folder, labels=f"{folder}/labels"))
    0 done, 0 failed, 1 skipped
    """
    paths = {key: Path(target) for key, target in targets.items()}
    return Tally.of(export_steps(Path(images), paths, details=details, overwrite=overwrite))


def export_steps(
    images: Path,
    targets: Mapping[str, Path],
    *,
    classes: Iterable[LabelClass] = (),
    details: bool = False,
    overwrite: bool = False,
) -> Iterator[Progress]:
    """Two steps for each scan: one to learn its classes, and one to write it.

    To stop, stop iterating. The files that hold all the scans are then not written.
    """
    images, unlisted = images.absolute(), list[Problem]()
    with reading(images.name):
        images.stat()
    root = images if images.is_dir() else images.parent
    paths = list_scans(images, unlisted) if images.is_dir() else [images]
    export = _Export(root, paths, targets, [*classes_of(root), *classes], details, overwrite)
    total, wanted = 2 * len(export.stems), []
    for path, cause in unlisted:
        yield Progress(0, total, path, "failed", cause)
    done = 0
    for path in export.stems:
        done += 2
        try:
            study = study_of(fingerprint(path))
        except CamguiError as error:
            yield Progress(done, total, path, "failed", cause_of(error))
            continue
        if study.frames() or study.empty_frames:
            export.legend.add(study.structures)
            wanted.append(path)
            yield Progress(done := done - 1, total, path)
        else:
            yield Progress(done, total, path, "skipped", "it has no saved outlines")
    for path in wanted:
        causes, done = export.write(path), done + 1
        yield Progress(done, total, path, "failed" if causes else "done", "; ".join(causes))
    for target, content in export.shared_files() if wanted else ():
        try:
            export.save(target, content)
        except CamguiError as error:
            yield Progress(total, total, target, "failed", cause_of(error))


class _Export:
    def __init__(
        self,
        root: Path,
        paths: list[Path],
        targets: Mapping[str, Path],
        classes: list[LabelClass],
        details: bool,
        overwrite: bool,
    ) -> None:
        folders = _checked_folders(root, targets, overwrite)
        self._root, self._targets = root, targets
        self._details, self._overwrite = details, overwrite
        self.legend = Legend(classes)
        self._coco, self._tables = Coco(self.legend), list[str]()
        # What an earlier export left in a sub-folder is no scan, unless there is work on it.
        inside = [folder for folder in folders if folder.is_relative_to(real_path(root))]
        paths = [
            p for p in paths if not any(map(real_path(p).is_relative_to, inside)) or _worked(p)
        ]
        self._sources = set(map(real_path, paths))
        stems = {path: path.relative_to(root).parent / scan_stem(path) for path in paths}
        shared = Counter(plain(str(stem)) for stem in stems.values())
        self.stems = {
            path: path.relative_to(root) if shared[plain(str(stem))] > 1 else stem
            for path, stem in stems.items()
        }

    def write(self, path: Path) -> list[str]:
        """Every format that can be written is. Returns why the others were not."""
        try:
            scan = read_scan(path)
            study = saved_study(scan)
        except CamguiError as error:
            return [cause_of(error)]
        self.legend.add(study.structures)
        causes = []
        for key in self._targets:
            try:
                self._write(key, path, study, scan)
            except CamguiError as error:
                causes.append(cause_of(error))
            except MemoryError:
                causes.append("there is not enough memory")
        return list(dict.fromkeys(causes))

    def shared_files(self) -> Iterator[tuple[Path, bytes]]:
        classes = self.legend.classes
        for key, target in self._targets.items():
            if key == "coco":
                yield target, self._coco.to_bytes()
            elif key == "csv":
                yield target, csv_bytes(joined(self._tables))
            elif key != "seg" and any(label != unnamed(label.value) for label in classes):
                names = {key: [getattr(c, key) for c in classes] for key in ("value", "name")}
                yield target / NAMES_FILE, csv_bytes(table_text(names))

    def save(self, target: Path, content: bytes) -> None:
        if real_path(target) in self._sources:
            raise CamguiError("its file would replace a scan, and scans are never changed")
        make_folder(target.parent)
        try:
            write_file(target, content, self._overwrite)
        except AlreadyExists:
            with reading(target.name):
                if not same_labels(target.read_bytes(), content):
                    raise CamguiError(EXISTS) from None

    def _write(self, key: str, path: Path, study: Study, scan: Scan) -> None:
        name = path.relative_to(self._root).as_posix()
        if key == "coco":
            self._coco.add(name, study, scan)
        elif key == "csv":
            self._tables.append(self._table(name, study, scan))
        elif study.structures or (study.empty_frames and key != "seg"):
            suffix = self._suffix(path, study, scan) if key == "labels" else FORMATS[key].suffix
            target = self._targets[key] / f"{self.stems[path]}{suffix}"
            self.save(target, label_bytes(suffix.lower(), study, scan, self.legend))

    def _suffix(self, path: Path, study: Study, scan: Scan) -> str:
        """The scan's own, if a label image of that format loses nothing."""
        own = path.name.removeprefix(scan_stem(path))
        values = [self.legend.value(item) for item in study.structures]
        fits = all(v < 2**16 for v in values) or all(v // COLOUR == 1 for v in values)
        png = len(scan) == 1 and fits
        if own.lower() in (".tif", ".tiff", ".nii", ".nii.gz", ".nrrd", *[".png"] * png):
            return own
        return ".nrrd" if scan.grid else ".png" if png else ".tif"

    def _table(self, name: str, study: Study, scan: Scan) -> str:
        columns = measurement_columns(study, scan, second_view(study))
        for frame in sorted(study.empty_frames):
            row = {"frame": frame + 1, "status": "nothing here"}
            for column, values in columns.items():
                values.append(row.get(column))
        if self._details:
            count = len(columns["name"])
            columns = {"patient": [scan.patient] * count, "date": [scan.date] * count} | columns
        return table_text(with_file(columns, name))


def _checked_folders(root: Path, targets: Mapping[str, Path], overwrite: bool) -> list[Path]:
    """Refuse now what could never be written."""
    if not targets or not targets.keys() <= FORMATS.keys():
        raise CamguiError(f"say where to write one or more of {', '.join(FORMATS)}")
    folders = []
    for key, target in targets.items():
        if FORMATS[key].one_file:
            checked_suffix(target, (FORMATS[key].suffix,))
            check_target(target, overwrite)
        elif real_path(target) == real_path(root):
            raise CamguiError("the masks have the scans' names, so they need another folder")
        elif target.is_file():
            raise refusal(target, "it is a file, where a folder is needed")
        else:
            folders.append(real_path(target))
    return folders


def _worked(path: Path) -> bool:
    try:
        return study_of(fingerprint(path)).has_work
    except CamguiError:
        return True
