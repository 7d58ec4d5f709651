"""Work kept in the user's data folder, under the hash of the scan's bytes.

`saved_study` reads it and `change_saved` changes it. A window holds a `SavedWork` while the scan
is open. All of them read the disk, so none is for the window's own thread.
"""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import cause_of, reading
from camgui.io.store import journal, places
from camgui.io.store.journal import Change, Overtaken
from camgui.io.store.lock import Lock
from camgui.io.store.records import DamagedStudy
from camgui.io.store.study_file import Misplaced, decode, for_another_file, read_saved
from camgui.study.exams.catalogue import exam_of
from camgui.study.model import SECOND_VIEW, Study

_UNDO_STEPS = 10  # that are offered again when a scan is reopened
_MIGRATION = "Take over the work of camgui 0.1"


class InUse(CamguiError):
    """A window or another command holds this scan's work."""


@dataclass(frozen=True)
class Kept:
    """What the store has for a scan."""

    study: Study = field(default_factory=Study)
    frame: int = 0
    past: Sequence[tuple[str, Study]] = ()  # the last edits, each with the study before it
    path: Path | None = None  # of the file that the last edit was made on
    notice: str = ""  # something that the user must be told


class SavedWork:
    """One scan's place in the store. Use it from one thread at a time."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.study = Study()  # as it is on the disk
        self._path = places.journal_path(scan.fingerprint)
        self._lock = Lock(scan.fingerprint)
        self._end = 1  # of the journal, when it was last read or written
        self._pixels_noted = False

    def claim(self) -> bool:
        """Become the only writer. False while someone else is."""
        with _storing():
            return self._lock.take()

    def release(self) -> None:
        self._lock.release()

    def load(self) -> Kept:
        """Read the work. With the claim, also set a damaged file aside and take over old work."""
        if not self._lock.held:
            kept = self._read() if self._path.exists() else Kept(*_version_1(self.scan))
            self.study = kept.study
            return kept
        notice = ""
        with _storing():
            try:
                kept = self._read() if self._path.exists() else Kept()
            except DamagedStudy:
                aside = journal.set_aside(self._path)
                kept, notice = Kept(), f"This scan's saved work is damaged. It is now {aside}"
            self.study = kept.study
            migrated, remark = self._migrate(kept)
        if migrated:
            kept = self._read()
        self.study = kept.study
        if self.scan.path and kept.study.has_work:
            with contextlib.suppress(CamguiError):  # only `second_view` would miss it
                self._write([], {"seen": os.fsencode(self.scan.path.absolute())})
        return Kept(kept.study, kept.frame, kept.past, kept.path, notice or remark)

    def save(self, changes: Sequence[Change], frame: int | None = None) -> None:
        """Write what each change altered. When this returns, all of it is on the disk."""
        if not self.claim():
            raise Overtaken("another window has taken over this scan")
        facts: dict[str, object] = {} if frame is None else {"frame": frame}
        if changes and self.scan.path:
            facts["path"] = facts["seen"] = os.fsencode(self.scan.path.absolute())
        with _storing():
            try:
                self._write(changes, facts)
            except DamagedStudy:
                journal.set_aside(self._path)
                self._write(changes, facts)
        self.note_pixels()

    def note_pixels(self) -> None:
        """Let the work be found from any file with the same pixels."""
        if self.study.has_work and not self._pixels_noted:
            with contextlib.suppress(CamguiError, OSError):  # the work itself is safe
                places.note_pixels(self.scan.pixel_key, self.scan.fingerprint)
                self._pixels_noted = True

    def _read(self) -> Kept:
        with journal.opened(self._path) as file:
            study, self._end = file.study(), file.end
            steps = [step for step in file.steps() if step.undoable][-_UNDO_STEPS:]
            past = [(s.text, file.study(s.first)) for s in steps if s.text != _MIGRATION]
            return Kept(study, file.facts.get("frame", 0), past, _path_in(file))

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
            for change in (Change(_MIGRATION, self.study), *changes):
                if change.study is not study:
                    file.append(study, change)
                    study = change.study
            file.note(facts)
            end = file.end
        self.study, self._end = study, end

    def _migrate(self, kept: Kept) -> tuple[bool, str]:
        """Copy in what version 1 saved, once for each state of its file, which is left alone."""
        old = places.version_1_path(self.scan.fingerprint)
        if not old.exists():
            return False, ""
        content = old.read_bytes()
        facts: dict[str, object] = {"version 1": hashlib.sha256(content).hexdigest()}
        if self._path.exists():
            with journal.opened(self._path) as file:
                if file.facts.get("version 1") == facts["version 1"]:
                    return False, ""
        try:
            saved = decode(content).placed_on(self.scan)
        except (DamagedStudy, Misplaced) as error:
            self._write([], facts)
            cause = "it is damaged" if isinstance(error, DamagedStudy) else error
            return False, f"This scan's earlier work cannot be shown: {cause}. It stays in {old}"
        changes, remark = [Change(_MIGRATION, saved.study)], ""
        if kept.study.has_work:
            changes.append(Change("Keep the later work", kept.study, "undo"))
            remark = "An older camgui also has work on this scan: see File > Recover earlier work."
        elif self.scan.path:
            facts |= {"frame": saved.frame, "path": os.fsencode(self.scan.path.absolute())}
        self._write(changes, facts)
        return True, remark


def saved_study(scan: Scan) -> Study:
    """The work saved for a scan, which is an empty study if there is none. Nothing is written."""
    fingerprint = scan.fingerprint
    with reading(scan.name), _explained():
        if places.journal_path(fingerprint).exists():
            return study_of(fingerprint)
        return _version_1(scan)[0]


def change_saved(scan: Scan, text: str, change: Callable[[Study], Study]) -> Study:
    """Save `change(the saved study)` as an edit called `text`. What it replaces stays recoverable.

    Raises `InUse` if a window has the scan open.
    """
    work = SavedWork(scan)
    try:
        with reading(scan.name):
            if not work.claim():
                raise InUse("it is open in a camgui window")
            with _explained():
                old = work.load().study
        if (new := change(old)) is not old:
            with reading(scan.name):
                work.save([Change(text, new)])
        return new
    finally:
        work.release()


def study_of(fingerprint: str) -> Study:
    """Like `saved_study`, for a file that has been hashed but not opened."""
    if (path := places.journal_path(fingerprint)).exists():
        with journal.opened(path) as file:
            return file.study()
    old = places.version_1_path(fingerprint)
    return read_saved(old).study if old.exists() else Study()


def work_on_same_pixels(scan: Scan) -> list[Kept]:
    """The work on other files that show the same pixels, such as this one before a tag changed.

    The latest comes first.
    """
    found = []
    for fingerprint in set(places.files_with_pixels(scan.pixel_key)) - {scan.fingerprint}:
        path = places.journal_path(fingerprint)
        with contextlib.suppress(CamguiError), journal.opened(path) as file:
            if (study := for_another_file(file.study())).has_work:
                kept = Kept(study, file.facts.get("frame", 0), path=_path_in(file))
                found.append((file.steps()[-1].time, kept))
    return [kept for _, kept in sorted(found, key=lambda pair: -pair[0])]


def second_view(study: Study) -> tuple[Study, Scan] | None:
    """The other file that a study has chosen as its second view, and that file's work as it is."""
    fingerprint = study.choices.get(SECOND_VIEW)
    if not (exam_of(study).two_views and isinstance(fingerprint, str) and fingerprint.isalnum()):
        return None
    paths: list[Path | None] = []
    with contextlib.suppress(CamguiError), journal.opened(places.journal_path(fingerprint)) as file:
        other, paths = file.study(), [_path_in(file, "seen"), _path_in(file)]
    for path in filter(None, paths):
        with contextlib.suppress(CamguiError):
            if (scan := read_scan(path)).fingerprint == fingerprint:
                return other, scan
    raise CamguiError("The file of the second view has moved or changed. Choose it again.")


def note_place(scan: Scan) -> None:
    """Call on choosing a second view, so that `second_view` finds its file even if it has moved."""
    with contextlib.suppress(InUse):  # whoever has it open has noted it
        change_saved(scan, "", lambda study: study)


def _version_1(scan: Scan) -> tuple[Study, int]:
    old = places.version_1_path(scan.fingerprint)
    with _storing():
        if not old.exists():
            return Study(), 0
        saved = decode(old.read_bytes()).placed_on(scan)
    return saved.study, saved.frame


def _path_in(file: journal.Journal, fact: str = "path") -> Path | None:
    """Where the scan was last edited, or where it was last "seen"."""
    return Path(os.fsdecode(file.facts[fact])) if fact in file.facts else None


@contextlib.contextmanager
def _storing() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise CamguiError(f"cannot use {places.store_folder()}: {cause}") from error


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except CamguiError as error:
        raise CamguiError(f"its saved work cannot be read: {cause_of(error)}") from error
