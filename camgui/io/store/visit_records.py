"""What is saved of a visit itself: its files, and the details that the user typed.

Each visit has one JSON file. A DICOM study's is named by its `visit_key`. Pictures do not say
whose they are, so each that belongs to a visit has a small file that names it.
"""

import contextlib
import hashlib
import json
import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from camgui.errors import CamguiError
from camgui.io.read.catalogue import visit_key
from camgui.io.scan import Scan
from camgui.io.store import journal, places
from camgui.io.store.lock import Lock
from camgui.io.store.records import VERSION, DamagedStudy, NewerStudy, checking
from camgui.io.store.saved_work import storing
from camgui.study.patient import Patient, VisitDetails, check_one_visit

_MOST_IMAGES = 1000  # that a visit holds in memory: more are a data set
_PATIENCE = 10  # seconds to wait for another window's write
_in_use = threading.RLock()  # Windows cannot replace a file that another thread is reading


class FilePlace(NamedTuple):
    """Where a file was last seen, and its size in bytes, or 0 if that is not known."""

    path: Path | None
    size: int = 0


@dataclass
class VisitRecord:
    """`files` are by fingerprint: all the pictures of a visit, or the DICOM files with work."""

    id: str
    files: dict[str, FilePlace] = field(default_factory=dict)
    details: VisitDetails = field(default_factory=VisitDetails)
    patient: str = ""  # a hash, by which the patient's other visits are found
    date: str = ""

    def add(self, scan: Scan) -> None:
        self.files[scan.fingerprint] = FilePlace(scan.path, scan.source.size if scan.source else 0)


def record_of(scan: Scan) -> VisitRecord:
    """The record of a scan's visit, which has no files if nothing was ever saved."""
    with storing(), _in_use:
        return _read(_id_of(scan) or secrets.token_hex(16))


@contextlib.contextmanager
def changing(scan: Scan) -> Iterator[VisitRecord]:
    """The record of a scan's visit, with the scan in it. It is saved when the block ends."""
    with _locked():
        record = record_of(scan)
        before = replace(record, files=dict(record.files))
        record.add(scan)
        yield record
        record.patient = _patient_hash(scan.details if scan.details.key else record.details.patient)
        record.date = scan.date or record.details.date
        if record != before:
            _write(record, () if scan.visit_key else record.files.keys() - before.files.keys())


def put_together(scans: Sequence[Scan]) -> None:
    """Make these pictures one visit, along with any that are already in a visit with them."""
    if any(scan.visit_key for scan in scans):
        raise CamguiError("A DICOM file belongs to the visit of its own study, and to no other.")
    check_one_visit(scans)
    records = {(record := record_of(scan)).id: (scan, record) for scan in scans}.values()
    begun = [scan for scan, it in records if len(it.files) > 1 or it.details != VisitDetails()]
    if len(begun) > 1:
        raise CamguiError(
            "These pictures are already in different visits. "
            "Open a picture and take it out of its visit before you put it in another."
        )
    with changing((begun or scans)[0]) as record:
        for scan in scans:
            record.add(scan)
        check_count(len(record.files))


def check_count(images: int) -> None:
    if images > _MOST_IMAGES:
        raise CamguiError(f"A visit can have up to {_MOST_IMAGES:,} images.")


def take_out(scan: Scan) -> None:
    """Make a picture a visit of its own, with no details. Its outlines stay with it."""
    with _locked():
        old, new = record_of(scan), VisitRecord(secrets.token_hex(16))
        new.add(scan)
        _write(new, new.files)
        if old.files.pop(scan.fingerprint, None):
            _write(old, ())


def records_of(patient: Patient) -> list[VisitRecord]:
    """A patient's saved visits. There are none for a placeholder, such as "Anonymous"."""
    if not (key := _patient_hash(patient)):
        return []
    found = []
    for entry in (places.visits_folder() / "patients" / key).glob("[!.]*"):
        with contextlib.suppress(CamguiError, OSError), _in_use:
            found.append(_read(entry.name))
    return [record for record in found if record.patient == key]


def set_aside(scan: Scan) -> Path:
    """Rename the damaged record of a scan's visit."""
    with _locked():
        return journal.set_aside(_path(_id_of(scan)))


def _id_of(scan: Scan) -> str:
    if scan.visit_key:
        return visit_key(scan.details, scan.visit_key)
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        id = _pointer(scan.fingerprint).read_bytes()
        return id.decode() if id.isalnum() else ""
    return ""


def _read(id: str) -> VisitRecord:
    if not _path(id).exists():
        return VisitRecord(id)
    content = _path(id).read_bytes()
    try:
        with checking():
            saved = json.loads(content)
            if saved["version"] > VERSION:
                raise NewerStudy
            files = {
                key: FilePlace(Path(path) if path else None, int(size))
                for key, (path, size) in saved["files"].items()
            }
            details = VisitDetails.from_record(saved["details"])
            return VisitRecord(id, files, details, str(saved["patient"]), str(saved["date"]))
    except DamagedStudy as error:
        raise DamagedStudy("The visit's saved record is damaged.") from error


def _write(record: VisitRecord, new_pictures: Iterable[str]) -> None:
    saved = {
        "version": VERSION,
        "files": {key: [str(path or ""), size] for key, (path, size) in record.files.items()},
        "details": record.details.to_record(),
        "patient": record.patient,
        "date": record.date,
    }
    places.write_private(_path(record.id), json.dumps(saved).encode(), overwrite=True)
    for key in new_pictures:
        places.write_private(_pointer(key), record.id.encode(), overwrite=True)
    if record.patient:
        places.touch(places.visits_folder() / "patients" / record.patient / record.id)


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    lock = Lock("visits")
    try:
        with storing(), _in_use:
            if not lock.take(_PATIENCE):
                raise CamguiError("another window is writing the visits")
            yield
    finally:
        lock.release()


def _patient_hash(patient: Patient) -> str:
    key = patient.key.encode(errors="replace")
    return hashlib.sha256(key).hexdigest()[:32] if key else ""


def _path(id: str) -> Path:
    return places.visits_folder() / f"{id}.json"


def _pointer(fingerprint: str) -> Path:
    return places.visits_folder() / "pictures" / fingerprint
