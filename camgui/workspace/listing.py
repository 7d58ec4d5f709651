"""What a folder holds, in the order in which the window lists it. For a worker thread."""

from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

from camgui.io.read.catalogue import Entry, Group, by_patient, describe
from camgui.io.read.listing import Problem, natural_order, walk_scans


@dataclass(frozen=True)
class Listing:
    folder: Path = field(default_factory=Path)
    paths: list[Path] = field(default_factory=list)
    patients: list[Group] = field(default_factory=list)  # empty for a plain list of files
    problems: list[Problem] = field(default_factory=list)
    pictures: dict[Path, list[Path]] = field(default_factory=dict)  # of no DICOM study, by folder


def list_folder(folder: Path, deep: bool) -> Generator[None, None, Listing]:
    """It yields often, so that a whole disk chosen by mistake can be abandoned."""
    problems: list[Problem] = []
    entries = []
    for batch in walk_scans(folder, problems):
        for path in batch:
            entries.append(describe(path) if deep else Entry(path))
            if len(entries) % 100 == 0:
                yield
        if not deep:
            break
        yield
    images = [entry for entry in entries if entry.holds_image]
    dicom = [entry for entry in images if entry.is_dicom]
    series = {(entry.patient_key, entry.series_key) for entry in dicom}
    grouped = len(series) > 1 or any(entry.path.parent != folder for entry in dicom)
    patients = by_patient(images) if grouped else []
    images.sort(key=lambda entry: natural_order(entry.path))
    pictures: dict[Path, list[Path]] = {}
    for entry in images:
        if not entry.visit_key:
            pictures.setdefault(entry.path.parent, []).append(entry.path)
    paths = [path for it in patients for path in it.paths] or [entry.path for entry in images]
    return Listing(folder, paths, patients, problems, pictures)
