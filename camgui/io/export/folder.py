"""The saved work of a whole folder, exported in one step."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from camgui.errors import CamguiError
from camgui.io.export.coco import Coco
from camgui.io.export.images import checked_suffix
from camgui.io.export.labels import label_bytes, same_labels, values_of
from camgui.io.export.tables import (
    Columns,
    csv_bytes,
    joined,
    measurement_columns,
    table_text,
    with_file,
)
from camgui.io.guard import is_scan
from camgui.io.masks.classes import NAMES_FILE, Legend, is_colour, unnamed
from camgui.io.masks.matching import export_stems
from camgui.io.progress import Progress, Tally
from camgui.io.read.catalogue import describe, fingerprint_of
from camgui.io.read.formats import read_quietly, read_scan
from camgui.io.read.listing import Problem, list_scans, scan_stem
from camgui.io.scan import Scan
from camgui.io.source import cause_of, reading
from camgui.io.stamp import read_stamp
from camgui.io.store.classes import classes_of
from camgui.io.store.saved_work import (
    OtherWork,
    losing_edits,
    saved_study,
    study_of,
    was_edited,
    work_on_same_pixels,
)
from camgui.io.store.visits import visits_of
from camgui.io.writing import (
    AlreadyExists,
    FilePath,
    check_target,
    long_path,
    make_folder,
    real_path,
    refusal,
    write_file,
)
from camgui.study.exams.grouping import split_by
from camgui.study.model import Annotation, Study
from camgui.study.table import COLUMNS
from camgui.study.visit import Visit

IN_THE_WAY = "of its name is there already"  # ends both causes that `overwrite` gets past
EXISTS = f"a different file {IN_THE_WAY}"
REJECTED = f"its outlines were deleted, but a label {IN_THE_WAY}"
ON_A_COPY = "its outlines were left out, as they are saved on another file with the same pixels"
OBJECTS_FILE = "objects.csv"

_OBJECT_COLUMNS = "file", "value", "class", "name"
_KEPT_SUFFIXES = (".png", ".tif", ".tiff", ".nii", ".nii.gz", ".nrrd")


class Format(NamedTuple):
    """A format of export. With `one_file` all the scans share a file, and otherwise a folder."""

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


@dataclass(frozen=True)
class ExportOptions:
    """The keywords of `export_folder`, which describes them."""

    details: bool = False
    overwrite: bool = False
    objects: bool = False
    polygons: bool = False
    same_pixels: bool = False


def export_folder(
    images: FilePath,
    *,
    details: bool = False,
    overwrite: bool = False,
    objects: bool = False,
    polygons: bool = False,
    same_pixels: bool = False,
    **targets: FilePath,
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
        Whether to replace files that exist, and to remove the labels of outlines that have been
        deleted. A scan is never replaced.
    objects : bool
        Whether label images and volumes have a value for each structure, and not for each class.
    polygons : bool
        Whether COCO has polygons, and not run lengths.
    same_pixels : bool
        Whether a scan with no work of its own takes that of another file with the same pixels,
        such as itself before it was anonymised. If not, it is among the `problems`.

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
    options = ExportOptions(details, overwrite, objects, polygons, same_pixels)
    return Tally.of(export_steps(Path(images), paths, options))


def export_steps(
    images: Path, targets: Mapping[str, Path], options: ExportOptions
) -> Iterator[Progress]:
    """Export a folder, yielding two steps for each scan: one to learn its classes, one to write it.

    To stop, stop iterating. The files that hold all the scans are then not written.
    """
    images, unlisted = images.absolute(), list[Problem]()
    with reading(images.name):
        images.stat()
    root = images if images.is_dir() else images.parent
    folders = _checked_folders(root, targets, options.overwrite)
    paths = _scans_in(images, folders, unlisted) if images.is_dir() else [images]
    total = 2 * len(paths)
    for path, cause in unlisted:
        yield Progress(0, total, path, "failed", cause)
    own: dict[Path, list[Annotation]] = {}
    on_copies: dict[Path, tuple[list[Annotation], Path | None]] = {}
    for done, path in enumerate(paths, 1):
        with contextlib.suppress(CamguiError):  # `withdraw` reports it, if it may have work
            if _is_labelled(study := study_of(fingerprint_of(path))):
                own[path] = _without_outlines(study)
            elif (other := _work_on_a_copy(read_quietly(path))) and _is_labelled(other.study):
                on_copies[path] = _without_outlines(other.study), other.path
        yield Progress(done, total, path)
    # Work on a copy is not left out if that copy is exported too.
    borrowed = {path: items for path, (items, copy) in on_copies.items() if copy not in own}
    taken = own | borrowed if options.same_pixels else own
    legend = Legend(classes_of(root), (item for items in taken.values() for item in items))
    export = _Export(root, paths, targets, legend, options)
    visits = chain(visits_of(own), _borrowed_visits(borrowed if options.same_pixels else ()))
    for visit in visits if "csv" in targets else ():
        export.measure(visit)
        yield Progress(len(paths), total)
    for done, path in enumerate(paths, len(paths) + 1):
        try:
            if path in taken:
                causes, notices = export.write(path, path in borrowed)
                outcome: Literal["failed", "done"] = "failed" if causes else "done"
                yield Progress(done, total, path, outcome, "; ".join(causes), notices)
            elif path in borrowed:
                yield Progress(done, total, path, "failed", ON_A_COPY)
            else:
                notices = ["its earlier label was removed"] if export.withdraw(path) else []
                yield Progress(done, total, path, "skipped", "it has no saved outlines", notices)
        except CamguiError as error:
            yield Progress(done, total, path, "failed", cause_of(error))
    for target, content in export.shared_files():
        try:
            if taken or long_path(target).exists():
                export.save(target, content)
        except CamguiError as error:
            yield Progress(total, total, target, "failed", cause_of(error))


class _Export:
    """One run of an export: it writes each scan's files, and gathers those that they share."""

    def __init__(
        self,
        root: Path,
        paths: list[Path],
        targets: Mapping[str, Path],
        legend: Legend,
        options: ExportOptions,
    ) -> None:
        self._root, self._targets, self._legend, self._options = root, targets, legend, options
        self._stems, self._scans = export_stems(paths, root), set(map(real_path, paths))
        self._coco = Coco(legend, options.polygons)
        self._measured: dict[str, tuple[Columns, int]] = {}  # by fingerprint, with files missing
        self._tables: list[str] = []
        self._written: set[str] = set()  # the formats that have a label of any scan
        self._objects: dict[tuple[str, int], tuple[str, str]] = {}  # file, value: class, name

    def measure(self, visit: Visit) -> None:
        """Keep each scan's rows, whose results may rest on the visit's other scans."""
        for study, scan in visit.pairs:
            with contextlib.suppress(CamguiError):  # `write` tries again, and reports it
                self._measured[scan.fingerprint] = self._rows(visit, study, scan), visit.missing

    def write(self, path: Path, borrowed: bool) -> tuple[list[str], list[str]]:
        """Write a scan in every format. Returns the causes of any that failed, and any notices."""
        name, causes, notices = path.relative_to(self._root).as_posix(), [], []

        @functools.cache  # a table alone needs no scan opened again
        def opened() -> tuple[Study, Scan]:
            scan = read_scan(path)
            other = _work_on_a_copy(scan) if borrowed else None
            return other.study if other else saved_study(scan), scan

        for key in self._targets:
            try:
                if key == "coco":
                    self._coco.add(name, *opened())
                elif key == "csv":
                    if (fingerprint := fingerprint_of(path)) not in self._measured:
                        alone = Visit([opened()], gathered=True)
                        self._measured[fingerprint] = self._rows(alone, *opened()), 0
                    rows, missing = self._measured[fingerprint]
                    self._tables.append(table_text(with_file(rows, name)))
                    if missing:
                        notices.append("a file of its visit is missing, and so are its results")
                else:
                    self._write_label(key, name, *opened())
            except CamguiError as error:
                causes.append(cause_of(error))
            except MemoryError:
                causes.append("there is not enough memory")
        return list(dict.fromkeys(causes)), notices

    def withdraw(self, path: Path) -> bool:
        """Remove the labels of a scan whose outlines have all been deleted, if it has any."""
        if not was_edited(key := fingerprint_of(path)):
            return False
        study_of(key)  # work that cannot be read is reported, and its labels stay
        scan = read_quietly(path)
        return sum(self._remove(it, scan) for it in self._targets if not FORMATS[it].one_file) > 0

    def shared_files(self) -> Iterator[tuple[Path, bytes]]:
        """The path and the content of each file that covers all the scans."""
        classes = self._legend.classes
        names: Columns = {
            "value": [it.value for it in classes],
            "name": [it.name for it in classes],
        }
        rows = [(*place, *what) for place, what in self._objects.items()]
        objects = {it: [row[n] for row in rows] for n, it in enumerate(_OBJECT_COLUMNS)}
        named = any(label != unnamed(label.value) for label in classes)
        for key, target in self._targets.items():
            if key == "coco":
                yield target, self._coco.to_bytes()
            elif key == "csv":
                headings = table_text(dict.fromkeys(("file", *COLUMNS), ()))
                yield target, csv_bytes(joined(self._tables or [headings]))
            elif key != "seg":
                name, table = NAMES_FILE, names
                if self._options.objects:
                    name, table = OBJECTS_FILE, objects
                # A list with no labels beside it would seem to describe whatever else is there.
                wanted = key in self._written and (named or self._options.objects)
                if wanted or (target / name).exists():
                    yield target / name, csv_bytes(table_text(table))

    def save(self, target: Path, content: bytes) -> None:
        if real_path(target) in self._scans:
            raise CamguiError("its export would replace a scan, and scans are never changed")
        make_folder(target.parent)
        try:
            write_file(target, content, self._options.overwrite)
        except AlreadyExists:
            with reading(target.name):
                if not same_labels(long_path(target).read_bytes(), content):
                    raise CamguiError(EXISTS) from None

    def _write_label(self, key: str, name: str, study: Study, scan: Scan) -> None:
        """Write a scan's labels in one format, and remove any earlier ones that they outdate."""
        assert scan.path
        if not (study.structures or (study.empty_frames and key != "seg")):
            self._remove(key, scan)
            return
        legend, objects = self._legend, self._options.objects
        values = values_of(study, legend, objects)
        suffix = _suffix(key, scan, list(values.values()))
        for item in study.structures:
            self._objects[name, values[item.id]] = legend.class_of(item).name, item.name
        content = label_bytes(suffix.lower(), study, scan, legend, objects)
        self.save(self._targets[key] / f"{self._stems[scan.path]}{suffix}", content)
        self._written.add(key)
        self._remove(key, scan, but=suffix)

    def _remove(self, key: str, scan: Scan, but: str = "") -> bool:
        """Remove what an earlier export wrote for a scan, in any ending that it could have had."""
        assert scan.path
        removed = False
        for suffix in {_suffix(key, scan, [value]) for value in (1, 2**16)} - {but}:
            target = self._targets[key] / f"{self._stems[scan.path]}{suffix}"
            old = long_path(target)
            if not old.is_file() or real_path(target) in self._scans or is_scan(old):
                continue
            # Version 0.2 left no stamp, so its labels go only if the user deleted their outlines.
            if read_stamp(old) is not None or (not but and losing_edits(scan)):
                if not self._options.overwrite:
                    raise CamguiError(EXISTS if but else REJECTED)
                with reading(old.name):
                    old.unlink()
                removed = True
        return removed

    def _rows(self, visit: Visit, study: Study, scan: Scan) -> Columns:
        columns = measurement_columns(visit, scan)
        for frame in sorted(study.empty_frames):
            row = {"frame": frame + 1, "status": "nothing here"}
            for column, values in columns.items():
                values.append(row.get(column))
        if self._options.details:
            count = len(columns["name"])
            columns = {
                "patient": [visit.patient.label] * count,
                "date": [scan.date or visit.date] * count,
            } | columns
        return columns


def _suffix(key: str, scan: Scan, values: list[int]) -> str:
    """The extension for a scan's export. A label image takes its scan's, if it loses nothing."""
    if key != "labels":
        return FORMATS[key].suffix
    own = scan.name.removeprefix(scan_stem(Path(scan.name)))
    fits = all(v < 2**16 for v in values) or all(map(is_colour, values))
    png = len(scan) == 1 and fits
    if own.lower() in _KEPT_SUFFIXES and (png or own.lower() != ".png"):
        return own
    return ".nrrd" if scan.grid and not scan.is_dicom else ".png" if png else ".tif"


def _scans_in(folder: Path, outputs: list[Path], problems: list[Problem]) -> list[Path]:
    """A folder's scans, even those that are named like masks or lie among the exports."""
    inside = [output for output in outputs if output.is_relative_to(real_path(folder))]
    usual = {p for p in list_scans(folder) if not any(map(real_path(p).is_relative_to, inside))}
    every = list_scans(folder, problems, masks=True)
    return [path for path in every if path in usual or is_scan(path)]


def _is_labelled(study: Study) -> bool:
    return bool(study.frames() or study.empty_frames)


def _without_outlines(study: Study) -> list[Annotation]:
    return [replace(item, outlines={}) for item in study.structures]


def _work_on_a_copy(scan: Scan) -> OtherWork | None:
    """The latest work on another file with these pixels, unless the user deleted work on this."""
    return None if losing_edits(scan) else next(iter(work_on_same_pixels(scan)), None)


def _borrowed_visits(paths: Iterable[Path]) -> Iterator[Visit]:
    """The visits of DICOM files whose work is on copies, as when a study has been anonymised."""
    for own in split_by(paths, lambda path: describe(path).visit_key or path):
        with contextlib.suppress(CamguiError):  # `write` then measures each alone, or reports it
            found = ((_work_on_a_copy(scan), scan) for scan in map(read_quietly, own))
            yield Visit([(work.study, scan) for work, scan in found if work], gathered=True)


def _checked_folders(root: Path, targets: Mapping[str, Path], overwrite: bool) -> list[Path]:
    """The targets that are folders. Any target that could never be written is refused."""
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
