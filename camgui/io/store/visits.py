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
from camgui.io.store.places import journal_path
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
            return end.value[0].with_study(scan, saved_study(scan)).visit(scan)


def visits_of(paths: Iterable[Path]) -> Iterator[Visit]:
    """Each visit that has work on any of these files, once. Unreadable files are passed over."""
    by_study: dict[str, list[Path]] = defaultdict(list)
    edited: dict[str, Path] = {}
    for path in paths:
        by_study[describe(path).visit_key].append(path)
        with contextlib.suppress(CamguiError):
            if was_edited(key := fingerprint_of(path)):
                edited.setdefault(key, path)
    seen: set[str] = set()
    # In a pair that version 2 saved, only one file may know of the other, so it goes first.
    for key in sorted(edited, key=lambda key: not _partner(key)):
        with contextlib.suppress(CamguiError):
            if key not in seen and study_of(key).has_work:
                path = edited[key]
                visit = _visit_or_scan(read_scan(path), by_study[describe(path).visit_key])
                seen.update(scan.fingerprint for _, scan in visit.pairs)
                yield visit


def gather(
    scan: Scan, nearby: Sequence[Path] = ()
) -> Generator[None, None, tuple[SavedVisit, dict[str, FilePlace]]]:
    """A scan's visit, and any files that its record lacks or has in another place.

    The scan's own study is not read. `nearby` are the files of the open folder, if any. This yields
    often, so that it can be cancelled.
    """
    record, nearby = record_of(scan), around(scan, nearby)
    found, recorded = yield from _find_files(scan, record, nearby)
    check_count(sum(map(was_edited, found)))
    missing = [key for key in recorded.keys() - found.keys() if _has_annotations(key)]
    work: dict[Path | None, tuple[Study, Scan]] = {}
    kinds = {(scan.details, scan.date): scan}  # enough to check each next file against
    for key, path in list(found.items()):
        if path is None or path == scan.path or not was_edited(key):
            continue
        try:
            other = read_scan(path)
            if _are_one([other, *kinds.values()]):
                kinds[other.details, other.date] = other
                work[path] = saved_study(other), other
            else:
                del found[key]
        except CamguiError:
            missing.append(key)
        yield
    paths = sorted(found.values(), key=lambda path: _order(path or Path()))
    files = {path: stamp_of(path) for path in paths}
    exam = next((work[p][0].exam for p in reversed(paths) if p in work and work[p][0].exam), "")
    # A picture that is alone needs no record, and a DICOM file none until it has work.
    places = {key: recorded[key] for key in missing if key in recorded}
    for key, path in found.items():
        if (stamp := files[path]) and (key in recorded or (scan.visit_key and was_edited(key))):
            places[key] = FilePlace(path, stamp.size)
    unrecorded = {key: place for key, place in places.items() if record.files.get(key) != place}
    return SavedVisit(record.id, files, work, record.details, missing, exam, True), unrecorded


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


def _find_files(
    scan: Scan, record: VisitRecord, nearby: Sequence[Path]
) -> Generator[None, None, tuple[dict[str, Path | None], dict[str, FilePlace]]]:
    """Where the visit's files are now, and where its record has them. Both are by fingerprint."""
    found = {scan.fingerprint: scan.path}
    for path in nearby if scan.visit_key else ():
        with contextlib.suppress(CamguiError):
            if describe(path).visit_key == record.id:
                found.setdefault(fingerprint_of(path), path)
        yield
    recorded = dict(record.files)
    for key in found.keys() - record.files.keys():
        if partner := _partner(key):  # this is needed only once, as the record then has both
            recorded = {it: FilePlace(journal.last_path(it)) for it in (key, partner)} | recorded
    for key in recorded.keys() - found.keys():
        if place := (yield from _locate(key, recorded, found, nearby)):
            found[key] = place
    return found, recorded


def _partner(key: str) -> str:
    """The fingerprint of the file that version 2 paired with this one, if there is one."""
    with contextlib.suppress(CamguiError), journal.opened(journal_path(key)) as file:
        partner = file.choices().get(SECOND_VIEW)
        return partner if isinstance(partner, str) and partner.isalnum() else ""
    return ""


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
