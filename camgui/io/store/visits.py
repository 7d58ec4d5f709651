"""Gathering a scan's visit: finding its other files, wherever they have moved, and their work.

A visit is the DICOM files of one study, or the pictures that the user has put together.
Everything here but `SavedVisit` reads the disk, so it is not for the window's own thread.
"""

import contextlib
import itertools
import os
import secrets
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.catalogue import Stamp, describe, fingerprint_of, stamp_of, visit_key
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import natural_order, walk_scans
from camgui.io.scan import Scan
from camgui.io.store import journal
from camgui.io.store.saved_work import saved_study, study_of, was_edited
from camgui.io.store.visit_records import FilePlace, VisitRecord, check_count, record_of, records_of
from camgui.study.model import SECOND_VIEW, Study
from camgui.study.patient import Patient, VisitDetails, check_one_visit
from camgui.study.visit import Visit


@dataclass(frozen=True, eq=False)
class SavedVisit:
    """A visit's files, and the studies of those that have work."""

    id: str
    files: Mapping[Path | None, Stamp | None] = field(default_factory=dict)  # in the list's order
    work: Mapping[Path | None, tuple[Study, Scan]] = field(default_factory=dict)
    details: VisitDetails = field(default_factory=VisitDetails)
    missing: Sequence[str] = ()  # the fingerprints of files with work that cannot be read
    exam: str = ""  # the latest in use, which an image with no annotations takes
    complete: bool = False  # whether its other files have been looked for

    @classmethod
    def alone(cls, scan: Scan | None) -> "SavedVisit":
        """A scan's visit before anything has been read."""
        if scan and scan.visit_key:
            return cls(visit_key(scan.details, scan.visit_key), {scan.path: stamp_of(scan.path)})
        return cls(secrets.token_hex(16), {scan.path: stamp_of(scan.path)} if scan else {})

    def holds(self, scan: Scan) -> bool:
        """Whether a scan is one of these files, and unchanged since they were gathered."""
        stamp = stamp_of(scan.path)
        others = (other for _, other in self.work.values())
        return bool(stamp) and self.files.get(scan.path) == stamp and _are_one([scan, *others])

    def with_study(self, scan: Scan, study: Study) -> "SavedVisit":
        return replace(self, work={**self.work, scan.path: (study, scan)})

    def visit(self, shown: Scan | None = None) -> Visit:
        """The studies that have work, and that of the scan `shown` even if it has none."""
        pairs = (self.work[path] for path in self.files if path in self.work)
        wanted = [(study, scan) for study, scan in pairs if study.has_work or scan is shown]
        return Visit(wanted, self.details, gathered=True, missing=len(self.missing))


def saved_visit(scan: Scan, nearby: Sequence[Path] = ()) -> Visit:
    """A scan's visit, with its saved studies and details. Nothing is written."""
    steps = gather(scan, nearby)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value[0].visit(scan)


def visits_of(paths: Iterable[Path]) -> Iterator[Visit]:
    """Each visit that has work on any of these files, once. Unreadable files are passed over."""
    by_study: dict[str, list[Path]] = defaultdict(list)
    worked: list[tuple[bool, Path]] = []
    for path in paths:
        by_study[describe(path).visit_key].append(path)
        with contextlib.suppress(CamguiError):
            if (study := study_of(fingerprint_of(path))).has_work:
                worked.append((SECOND_VIEW not in study.choices, path))
    seen: set[str] = set()
    # In a pair that version 2 saved, only one file may know of the other, so it goes first.
    for _, path in sorted(worked, key=lambda entry: entry[0]):
        with contextlib.suppress(CamguiError):
            if fingerprint_of(path) not in seen:
                visit = _visit_or_scan(read_scan(path), by_study[describe(path).visit_key])
                seen.update(scan.fingerprint for _, scan in visit.pairs)
                yield visit


def gather(
    scan: Scan, nearby: Sequence[Path] = ()
) -> Generator[None, None, tuple[SavedVisit, dict[str, FilePlace]]]:
    """A scan's visit, and any files that its record lacks or has in another place.

    `nearby` are the files of the open folder, if any. It yields often, so that it can be cancelled.
    """
    record = record_of(scan)
    nearby = around(scan, nearby)
    found = {scan.fingerprint: scan.path}
    for path in nearby if scan.visit_key else ():
        with contextlib.suppress(CamguiError):
            if describe(path).visit_key == record.id:
                found.setdefault(fingerprint_of(path), path)
        yield
    wanted = {**_paired_files(found.keys() - record.files.keys()), **record.files}
    for key in wanted.keys() - found.keys():
        if path := (yield from _locate(key, wanted, found, nearby)):
            found[key] = path
    check_count(sum(map(was_edited, found)))
    work = {scan.path: (saved_study(scan), scan)}
    kinds = {(scan.details, scan.date): scan}
    missing = [key for key in wanted.keys() - found.keys() if _has_annotations(key)]
    for key, path in list(found.items())[1:]:
        try:
            if path and was_edited(key):
                other = read_scan(path)
                if not _are_one([other, *kinds.values()]):
                    del found[key]
                    continue
                kinds[other.details, other.date] = other
                work[path] = saved_study(other), other
        except CamguiError:
            missing.append(key)
        yield
    paths = sorted(found.values(), key=lambda path: _order(path or Path()))
    exam = next((work[p][0].exam for p in reversed(paths) if p in work and work[p][0].exam), "")
    files = {path: stamp_of(path) for path in paths}
    saved = SavedVisit(record.id, files, work, record.details, missing, exam, complete=True)
    return saved, _unrecorded(record, found, wanted, saved)


def around(scan: Scan, nearby: Sequence[Path]) -> Sequence[Path]:
    """The images of the open folder, or if the scan is not among them those of its own folder."""
    if scan.path and scan.path not in nearby:
        with contextlib.suppress(CamguiError):
            return sorted(next(walk_scans(scan.path.parent)), key=natural_order)
    return nearby


def other_visits(id: str, patient: Patient, nearby: Iterable[Path]) -> list[tuple[str, list[Path]]]:
    """The date and files of a patient's visits but `id`, saved or `nearby`, the latest first."""
    visits: dict[str, tuple[str, list[Path]]] = {}
    for entry in map(describe, nearby if patient.key else ()):
        if entry.patient_key == patient.key and entry.visit_key and entry.holds_image:
            visits.setdefault(entry.visit_key, (entry.moment[:10], []))[1].append(entry.path)
    for record in records_of(patient):
        if paths := [path for path, _ in record.files.values() if path and path.is_file()]:
            visits.setdefault(record.id, (record.date, sorted(paths, key=_order)))
    return sorted((visit for key, visit in visits.items() if key != id), reverse=True)


def _visit_or_scan(scan: Scan, nearby: Sequence[Path]) -> Visit:
    """A scan's own work is never left out because the rest of its visit cannot be read."""
    try:
        return saved_visit(scan, nearby)
    except CamguiError:
        return Visit([(saved_study(scan), scan)], gathered=True)


def _paired_files(keys: Iterable[str]) -> dict[str, FilePlace]:
    """Both files of each pair that version 2 saved on these. The visit's record then has them."""
    files = {}
    for key in filter(was_edited, keys):
        with contextlib.suppress(CamguiError):
            other = study_of(key).choices.get(SECOND_VIEW)
            if isinstance(other, str) and other.isalnum():
                files |= {each: FilePlace(journal.last_path(each)) for each in (key, other)}
    return files


def _locate(
    key: str,
    recorded: Mapping[str, FilePlace],
    found: Mapping[str, Path | None],
    nearby: Sequence[Path],
) -> Generator[None, None, Path | None]:
    """Look where a file would be had it moved with another, then where it was, then nearby."""
    old, size = recorded[key]
    likely = []
    anchor = next((each for each in found if each in recorded), None)
    if anchor and old and (was := recorded[anchor].path) and (now := found[anchor]):
        with contextlib.suppress(ValueError):  # they were on different drives
            likely.append(Path(os.path.normpath(now.parent / os.path.relpath(old, was.parent))))
    for path in itertools.chain(likely, filter(None, [old]), nearby):
        with contextlib.suppress(CamguiError):
            if (stamp := stamp_of(path)) and size in (0, stamp.size):
                if fingerprint_of(path) == key:
                    return path
                yield
    return None


def _unrecorded(
    record: VisitRecord,
    found: Mapping[str, Path | None],
    wanted: Mapping[str, FilePlace],
    saved: SavedVisit,
) -> dict[str, FilePlace]:
    """A picture that is alone needs no record, and a DICOM file none until it has work."""
    places = {key: wanted[key] for key in saved.missing if key in wanted}
    for key, path in found.items():
        study, scan = saved.work.get(path) or (Study(), None)
        if (key in wanted or (scan and scan.visit_key and study.has_work)) and saved.files[path]:
            places[key] = FilePlace(path, stamp.size if (stamp := saved.files[path]) else 0)
    return {key: place for key, place in places.items() if record.files.get(key) != place}


def _has_annotations(key: str) -> bool:
    try:
        return bool(study_of(key).annotations)
    except CamguiError:
        return True


def _are_one(scans: Iterable[Scan]) -> bool:
    try:
        check_one_visit(scans)
    except CamguiError:
        return False
    return True


def _order(path: Path) -> tuple:
    entry = describe(path)
    return entry.series_number, entry.number, natural_order(path)
