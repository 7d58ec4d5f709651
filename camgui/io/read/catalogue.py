"""What a folder holds, with DICOM files grouped by patient, visit and series by their first tags.

A DICOMDIR says no more than the files beside it do, and is often out of date, so it is not read.
"""

import functools
import hashlib
import re
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from camgui.io.read.formats import file_kind
from camgui.io.read.listing import Problem, natural_order, walk_scans
from camgui.io.source import fingerprint
from camgui.study.patient import Patient

_ROWS = 0x00280010  # the last tag that is needed
_REMEMBERED = 50_000  # files, since each visit that is opened asks about all of its folder


class Stamp(NamedTuple):
    """What tells a file from an earlier one at the same path, without reading it."""

    size: int
    changed: int
    number: int


@dataclass(frozen=True)
class Entry:
    """One file. A file that is not DICOM, or cannot be read, has only its path."""

    path: Path
    is_dicom: bool = False
    holds_image: bool = True  # false for a report or the like
    patient_key: str = ""
    patient: str = ""
    visit_key: str = ""
    visit: str = ""
    moment: str = ""  # of the visit, in a form that sorts
    series_key: str = ""
    series: str = ""
    series_number: float = 0
    number: float = 0
    frames: int = 1


@dataclass(frozen=True)
class Group:
    """A patient, a visit, a series, or with a `path` one file."""

    name: str
    plain_name: str  # such as "Patient 2", which gives no detail away
    groups: tuple["Group", ...] = ()
    path: Path | None = None

    def label(self, hidden: bool) -> str:
        return self.plain_name if hidden or not self.name else self.name

    @property
    def paths(self) -> list[Path]:
        """Every file in it, in the order listed."""
        return [self.path] if self.path else [p for group in self.groups for p in group.paths]


@dataclass(frozen=True)
class Listing:
    """A folder's images, in the order in which the window lists them."""

    folder: Path = field(default_factory=Path)
    paths: list[Path] = field(default_factory=list)
    patients: list[Group] = field(default_factory=list)  # empty for a plain list of files
    problems: list[Problem] = field(default_factory=list)
    pictures: dict[Path, list[Path]] = field(default_factory=dict)  # of no DICOM study, by folder


def list_folder(folder: Path, deep: bool) -> Generator[None, None, Listing]:
    """With `deep`, sub-folders too. It yields often, so that it can be cancelled."""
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


def describe(path: Path) -> Entry:
    """Reads no pixels and never raises: a damaged file is reported when it is opened."""
    return _described(path, stamp_of(path))


def fingerprint_of(path: Path) -> str:
    """The hash of a file's bytes, which are read again only if the file has changed."""
    return _fingerprint(path, stamp_of(path))


def stamp_of(path: Path | None) -> Stamp | None:
    """None if there is no such file."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ino) if status else None


def visit_key(patient: Patient, study_uid: str) -> str:
    """The same for all the files of one DICOM study. Some anonymisers give many the same UID."""
    text = repr((study_uid, patient.key, patient.birth_date, patient.sex))
    return hashlib.sha256(text.encode()).hexdigest()[:32] if study_uid else ""


def by_patient(entries: Iterable[Entry]) -> list[Group]:
    """Patients by name, each with visits by date, their series and their files by number.

    Files that are not DICOM follow in one group, which holds them directly. Reports are left out.
    """
    listed = sorted((e for e in entries if e.holds_image), key=lambda e: natural_order(e.path))
    dicom = sorted(
        (entry for entry in listed if entry.is_dicom),
        key=lambda e: (e.patient_key, e.moment, e.series_number, e.number),
    )
    groups = _groups(
        dicom,
        [
            ("Patient", lambda entry: (entry.patient_key, entry.patient)),
            ("Visit", lambda entry: (entry.visit_key or entry.moment, entry.visit)),
            ("Series", lambda entry: (entry.series_key, entry.series)),
        ],
    )
    if others := _groups([entry for entry in listed if not entry.is_dicom], []):
        groups += (Group("", "Other files", others),)
    return list(groups)


def _groups(
    entries: list[Entry], levels: list[tuple[str, Callable[[Entry], tuple[str, str]]]]
) -> tuple[Group, ...]:
    if not levels:
        return tuple(_file(entry, place) for place, entry in enumerate(entries, 1))
    (word, key_and_name), *lower = levels
    members: dict[str, list[Entry]] = {}
    for entry in entries:
        members.setdefault(key_and_name(entry)[0], []).append(entry)
    return tuple(
        Group(key_and_name(inside[0])[1], f"{word} {place}", _groups(inside, lower))
        for place, inside in enumerate(members.values(), 1)
    )


def _file(entry: Entry, place: int) -> Group:
    plain = f"Image {place}" if entry.frames == 1 else f"Loop {place} · {entry.frames} frames"
    return Group("" if entry.is_dicom else entry.path.name, plain, path=entry.path)


@functools.lru_cache(_REMEMBERED)
def _fingerprint(path: Path, _: Stamp | None) -> str:
    return fingerprint(path)


@functools.lru_cache(_REMEMBERED)
def _described(path: Path, _: Stamp | None) -> Entry:
    try:
        return _describe_dicom(path) if file_kind(path) == "DICOM" else Entry(path)
    except Exception:  # pydicom raises every kind of exception on damaged bytes
        return Entry(path)


def _describe_dicom(path: Path) -> Entry:
    from pydicom.filereader import read_partial

    from camgui.io.read.dicom import number_of, text_of
    from camgui.io.read.dicom.patient import date_of, patient_of

    with path.open("rb") as file:
        header = read_partial(file, lambda tag, *_: tag > _ROWS, force=True)
    date = date_of(header, "StudyDate", "AcquisitionDate", "ContentDate")
    clock = re.match(r"([01]\d|2[0-3]):?([0-5]\d)", text_of(header, "StudyTime"))
    moment = f"{date} {clock[1]}:{clock[2]}" if date and clock else date
    number, patient = number_of(header, "SeriesNumber"), patient_of(header)
    kind = header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID")
    series = ["" if number is None else f"Series {number:g}", text_of(header, "Modality")]
    return Entry(
        path,
        is_dicom=True,
        holds_image="Rows" in header or not kind or "Image" in kind.name,
        patient_key=patient.key,
        patient=patient.label,
        visit_key=visit_key(patient, text_of(header, "StudyInstanceUID")),
        visit=" · ".join(filter(None, [moment, text_of(header, "StudyDescription")])),
        moment=moment,
        series_key=text_of(header, "SeriesInstanceUID"),
        series=" · ".join(filter(None, [*series, text_of(header, "SeriesDescription")])),
        series_number=number or 0,
        number=number_of(header, "InstanceNumber") or 0,
        frames=max(int(number_of(header, "NumberOfFrames") or 1), 1),
    )
