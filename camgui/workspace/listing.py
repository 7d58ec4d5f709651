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
    if len(series) > 1 or any(entry.path.parent != folder for entry in dicom):
        patients = by_patient(images)
        return Listing(folder, [p for group in patients for p in group.paths], patients, problems)
    paths = sorted((entry.path for entry in images), key=natural_order)
    return Listing(folder, paths, [], problems)
