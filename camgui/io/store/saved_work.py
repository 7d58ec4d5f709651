"""Each scan's work in the user's data folder, filed under the hash of the scan's bytes.

`saved_study` reads it and `change_saved` changes it. A window holds a `StudyStore` while the scan
is open. All of them read the disk, so none is for the window's own thread.
"""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.source import cause_of, reading
from camgui.io.store import identity, journal, migration, places
from camgui.io.store.changes import lost
from camgui.io.store.identity import Match
from camgui.io.store.journal import Change, Journal, Overtaken, PastEdit
from camgui.io.store.lock import Lock
from camgui.io.store.records import VERSION, DamagedStudy
from camgui.io.store.study_file import Misplaced, decode, read_study_file, same_work
from camgui.study.model import Study

_UNDO_STEPS = 10  # that are offered again when a scan is reopened


class InUse(CamguiError):
    """A window or another command holds this scan's work."""


@dataclass(frozen=True)
class SavedWork:
    """A scan's saved study, the frame that was on screen, and its latest edits."""

    study: Study = field(default_factory=Study)
    frame: int = 0
    path: Path | None = None  # of the file that the last edit was made on
    past: Sequence[tuple[str, Study]] = ()  # each edit's caption, and the study before it
    notice: str = ""  # something that the user must be told


@dataclass(frozen=True)
class OtherWork:
    """The work on another file with the same pixels, as far as it holds on this one."""

    study: Study
    frame: int
    path: Path | None
    match: Match


class StudyStore:
    """Reads and writes one scan's saved work. Use it from one thread at a time."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.study = Study()  # as it is on the disk
        self._path = places.journal_path(scan.fingerprint)
        self._lock = Lock(scan.fingerprint)
        self._end = 1  # of the journal, when it was last read or written
        self._indexed = False

    def claim(self) -> bool:
        """Become the only writer. False while someone else is."""
        with storing():
            return self._lock.take()

    def release(self) -> None:
        self._lock.release()

    def load(self) -> SavedWork:
        """Read the work. With the claim, also set a damaged file aside and migrate old work."""
        with storing():
            try:
                saved = self._read() if self._path.exists() else self._import_version_1()
            except DamagedStudy:
                if not self._lock.held:
                    raise
                aside = journal.set_aside(self._path)
                notice = f"This scan's saved work is damaged. It is now {aside}"
                saved = replace(self._import_version_1(), notice=notice)
        self.study = saved.study
        return saved

    def save(self, changes: Sequence[Change], frame: int | None = None) -> None:
        """Write what each change altered. When this returns, all of it is on the disk."""
        if not self.claim():
            raise Overtaken("another window has taken over this scan")
        facts: dict[str, object] = {} if frame is None else {"frame": frame}
        if changes and self.scan.path:
            facts["path"] = os.fsencode(self.scan.path.absolute())
        with storing():
            try:
                self._write(changes, facts)
            except DamagedStudy:
                journal.set_aside(self._path)
                self._write(changes, facts)
        if self.study.has_work and not self._indexed:
            with contextlib.suppress(CamguiError, OSError):  # the work itself is safe
                identity.add_to_index(self.scan)
                self._indexed = True

    def _read(self) -> SavedWork:
        with journal.opened(self._path) as file:
            study, self._end = _study_in(file, self.scan), file.end
            edits = [edit for edit in file.edits() if edit.undoable][-_UNDO_STEPS:]
            past = [(edit.text, _study_in(file, self.scan, edit.first)) for edit in edits]
            saved = SavedWork(study, file.facts.get("frame", 0), file.path, past)
            if file.version == VERSION or not self._lock.held:
                return saved
        with journal.opened(self._path, writing=True) as file:
            file.upgrade(before := file.study(), migration.from_version_2(before, self.scan))
        return self._read()

    def _import_version_1(self) -> SavedWork:
        """Start the journal with what version 1 saved, whose own file is left as it is."""
        if not self._lock.held:
            return _version_1(self.scan)
        try:
            saved = _version_1(self.scan)
        except (DamagedStudy, Misplaced) as error:
            self._write([], {})  # so that this is said only once
            cause = "it is damaged" if isinstance(error, DamagedStudy) else error
            old = places.version_1_path(self.scan.fingerprint)
            return SavedWork(
                notice=f"This scan's earlier work cannot be shown: {cause}. It stays in {old}"
            )
        if saved.study.has_work:
            self.save([Change("Import", saved.study, "import")], saved.frame)
        return saved

    def _write(self, changes: Sequence[Change], facts: dict[str, object]) -> None:
        if not self._path.exists():
            rows, columns = self.scan.shape
            journal.create(self._path, {"rows": rows, "columns": columns})
            self._end = 1
        with journal.opened(self._path, writing=True) as file:
            if file.end != self._end:  # where locks do not work, as on some network drives
                raise Overtaken("another window has taken over this scan")
            study = Study() if self._end == 1 else self.study
            # If the file was removed or damaged meanwhile, the new one needs all that it held.
            for change in (Change("Restore", self.study, "import"), *changes):
                if change.study is not study:
                    file.append(study, change)
                    study = change.study
            file.note(facts)
            end = file.end
        self.study, self._end = study, end


def saved_study(scan: Scan) -> Study:
    """The work saved for a scan, which is an empty study if there is none. Nothing is written."""
    path = places.journal_path(scan.fingerprint)
    with reading(scan.name), _explained(), storing():
        if not path.exists():
            return _version_1(scan).study
        with journal.opened(path) as file:
            return _study_in(file, scan)


def change_saved(scan: Scan, text: str, change: Callable[[Study], Study]) -> Study:
    """Save `change(the saved study)` as an edit called `text`. What it replaces stays recoverable.

    Raises `InUse` if a window has the scan open.
    """
    store = StudyStore(scan)
    try:
        with reading(scan.name):
            if not store.claim():
                raise InUse("it is open in a camgui window")
            with _explained():
                old = store.load().study
        if (new := change(old)) is not old:
            with reading(scan.name):
                store.save([Change(text, new)])
    finally:
        store.release()
    for _ in identity.complete_index(scan) if new.has_work and not old.has_work else ():
        pass
    return new


def replace_saved(scan: Scan, text: str, old: Study, new: Study) -> None:
    """Save `new` as an edit, unless someone else has changed the work since it was `old`."""

    def replaced(study: Study) -> Study:
        if (study.has_work or old.has_work) and not same_work(study.with_exam(old.exam), old):
            with reading(scan.name):
                raise CamguiError("its work was changed in another window")
        return new

    change_saved(scan, text, replaced)


def study_of(fingerprint: str) -> Study:
    """A quick look at the work on a file that has been hashed but not opened.

    Work that an earlier release saved is not migrated here, so measure `saved_study` instead.
    """
    if (path := places.journal_path(fingerprint)).exists():
        with journal.opened(path) as file:
            return file.study()
    old = places.version_1_path(fingerprint)
    return read_study_file(old).study if old.exists() else Study()


def was_edited(fingerprint: str) -> bool:
    """Whether anything was ever saved for a file. This reads none of it."""
    with storing():
        paths = places.journal_path(fingerprint), places.version_1_path(fingerprint)
        return any(path.exists() for path in paths)


def work_on_same_pixels(scan: Scan) -> list[OtherWork]:
    """The work on other files with a scan's pixels, such as this one before it was anonymised.

    The latest comes first. Every frame is decoded only if there is likely to be some.
    """
    found = []
    for other in identity.lookalikes(scan):
        with contextlib.suppress(CamguiError):
            with journal.opened(places.journal_path(other.fingerprint)) as file:
                study, frame, path = _study_in(file, scan), file.facts.get("frame", 0), file.path
                time = max((edit.time for edit in file.edits()), default=0)
            if study.calibrated(None).has_work and (match := identity.compare(other, scan)):
                found.append((time, OtherWork(match.transferred(study), frame, path, match)))
    return [work for _, work in sorted(found, key=lambda pair: -pair[0])]


def losing_edits(scan: Scan) -> list[PastEdit]:
    """The edits that deleted or replaced something, the latest first."""
    if not (path := places.journal_path(scan.fingerprint)).exists():
        return []
    with journal.opened(path) as file:
        return [edit for edit in reversed(file.edits()) if edit.loses]


def before_and_lost(scan: Scan, edit: PastEdit) -> tuple[Study, Study]:
    """The whole study before an edit, and the part of it that the edit took away."""
    with journal.opened(places.journal_path(scan.fingerprint)) as file:
        before = _study_in(file, scan, edit.first)
        return before, lost(before, _study_in(file, scan, edit.end))


@contextlib.contextmanager
def storing() -> Iterator[None]:
    """Turn the system's errors into a message that names the data folder."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CamguiError(f"cannot use {places.store_folder()}: {cause}") from error


def _study_in(file: Journal, scan: Scan, end: int | None = None) -> Study:
    study = file.study(end)
    return migration.from_version_2(study, scan) if (end or file.end) <= file.old_end else study


def _version_1(scan: Scan) -> SavedWork:
    if not (old := places.version_1_path(scan.fingerprint)).exists():
        return SavedWork()
    saved = decode(old.read_bytes()).placed_on(scan)
    return SavedWork(saved.study, saved.frame)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except CamguiError as error:
        raise CamguiError(f"its saved work cannot be read: {cause_of(error)}") from error
