"""One scan's work and all its past, in a SQLite file that is only ever added to.

A study is a set of records: one for its settings, and one for each structure, outline and caliper.
A save appends those that changed, so the study at any moment is the last record of each key up
to there. A record with no body is a deletion.
"""

import contextlib
import itertools
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from camgui.errors import CamguiError
from camgui.io.store import records
from camgui.io.store.changes import changed_annotations, changed_outlines, lost
from camgui.io.store.places import journal_path, write_private
from camgui.io.store.records import VERSION, DamagedStudy, NewerStudy, Record
from camgui.outline.model import Outline
from camgui.study.model import Annotation, Study

_OLD_END = "end of version 2"
_SCHEMA = f"""
PRAGMA page_size = 1024;
PRAGMA user_version = {VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE records (id INTEGER PRIMARY KEY, key TEXT NOT NULL, body BLOB);
CREATE INDEX records_by_key ON records (key);
CREATE TABLE steps (first INTEGER PRIMARY KEY, time REAL, text TEXT, loses, undoable);
"""
_PATIENCE = 20  # seconds to wait for a reader or a writer in another process


@dataclass(frozen=True)
class Change:
    """A new state of the study, and the caption of what led to it.

    Its `kind` is "more" if it continues the last edit, as a carry's next frame does, and "import"
    if it is not the user's doing and so cannot be undone.
    """

    text: str
    study: Study
    kind: Literal["edit", "more", "undo", "import"] = "edit"


@dataclass(frozen=True)
class PastEdit:
    """One thing that the user did: the records from `first` up to `end`."""

    first: int
    end: int
    time: float
    text: str
    loses: bool  # whether it deleted or replaced anything
    undoable: bool  # False for an undo, and for the step that it took back


class Overtaken(CamguiError):
    """Someone else has saved since the work was read, so nothing was written."""


class Journal:
    """An open transaction on the file. Get one from `opened`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self._decoded: dict[int, Any] = {}
        self.version = self._run("PRAGMA user_version").fetchone()[0]
        if self.version > VERSION:
            raise NewerStudy
        self.facts = dict(self._run("SELECT name, value FROM facts"))

    @property
    def end(self) -> int:
        """One past the last record."""
        return (self._run("SELECT max(id) FROM records").fetchone()[0] or 0) + 1

    @property
    def old_end(self) -> int:
        """One past the last record that version 2 wrote, or 0 if it wrote none."""
        return self.end if self.version < VERSION else self.facts.get(_OLD_END, 0)

    @property
    def path(self) -> Path | None:
        """Where the scan was when it was last edited."""
        return Path(os.fsdecode(self.facts["path"])) if "path" in self.facts else None

    def study(self, end: int | None = None) -> Study:
        """The study as it is, or as it was before record `end`. Equal parts are shared."""
        latest = "SELECT key, max(id) FROM records WHERE id < ? GROUP BY key"
        with records.checking():
            rows = self._run(latest, [end or self.end]).fetchall()
            parts = {key: part for key, id in rows if (part := self._part(key, id))}
            return _assembled(parts) if parts else Study()

    def choices(self) -> Mapping[str, Any]:
        """The study's, without reading its outlines."""
        (id,) = self._run("SELECT max(id) FROM records WHERE key = 'study'").fetchone()
        with records.checking():
            return dict(self._part("study", id)["choices"]) if id else {}

    def edits(self) -> list[PastEdit]:
        """Oldest first."""
        rows = self._run("SELECT * FROM steps ORDER BY first").fetchall()
        ends = [*(row[0] for row in rows[1:]), self.end]
        return [PastEdit(row[0], end, *row[1:]) for row, end in zip(rows, ends, strict=False)]

    def note(self, facts: Mapping[str, Any]) -> None:
        for name, value in facts.items():
            if self.facts.get(name) != value:
                self._run("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, value])

    def upgrade(self, before: Study, after: Study) -> None:
        """Make a file of version 2 one of this version, whose study is `after`."""
        self.note({_OLD_END: self.end})
        self._run("UPDATE steps SET undoable = 0 WHERE text = 'Take over the work of camgui 0.1'")
        self.append(before, Change("Upgrade", after, "import"))
        self._run(f"PRAGMA user_version = {VERSION}")

    def append(self, before: Study, change: Change) -> None:
        """`before` must be the study as the file has it."""
        first = self.end
        for key, record in _changed_records(before, change.study):
            self._run("INSERT INTO records VALUES (NULL, ?, ?)", [key, record and _body(record)])
        if self.end == first:
            return
        loses = change.kind != "import" and lost(before, change.study).has_work
        last = "(SELECT first FROM steps WHERE undoable ORDER BY first DESC LIMIT 1)"
        if change.kind == "more" and first > 1:
            self._run(f"UPDATE steps SET loses = loses OR ? WHERE first = {last}", [loses])
            return
        if change.kind == "undo":
            self._run(f"UPDATE steps SET undoable = 0 WHERE first = {last}")
        text = change.text.encode(errors="replace").decode()
        step = [first, time.time(), text, loses, change.kind in ("edit", "more")]
        self._run("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", step)

    def _part(self, key: str, id: int) -> Any:
        if id not in self._decoded:
            (body,) = self._run("SELECT body FROM records WHERE id = ?", [id]).fetchone()
            part = None if body is None else json.loads(zlib.decompress(body))
            if part and key.startswith("outline"):
                part = records.read_outline(part, (self.facts["rows"], self.facts["columns"]))
            self._decoded[id] = part
        return self._decoded[id]


def create(path: Path, facts: Mapping[str, Any]) -> None:
    """The file appears whole or not at all, so one that is empty or cut short is damaged."""
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.executescript(_SCHEMA)
        Journal(connection).note(facts)
        _rollback_file(path).unlink(missing_ok=True)  # of a file that is gone: it would be replayed
        write_private(path, connection.serialize())


@contextlib.contextmanager
def opened(path: Path, writing: bool = False) -> Iterator[Journal]:
    """What is written is on the disk when the block ends, or else none of it is."""
    try:
        path.stat()  # SQLite would make a file that is missing
        connection = sqlite3.connect(path, _PATIENCE, isolation_level=None)
        with contextlib.closing(connection):
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield Journal(connection)
            connection.execute("COMMIT")
    except OSError as error:
        raise CamguiError(error.strerror or str(error)) from error
    except sqlite3.Error as error:
        if _is_damage(error):
            raise DamagedStudy("it is damaged") from error
        raise CamguiError(str(error)) from error


def last_path(fingerprint: str) -> Path | None:
    """Where the file with this hash was when it was last edited, if that is known."""
    with contextlib.suppress(CamguiError), opened(journal_path(fingerprint)) as file:
        return file.path
    return None


def set_aside(path: Path) -> Path:
    """Rename a damaged file, so that nothing overwrites it."""
    names = (path.with_suffix(f".damaged-{number}") for number in itertools.count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    with contextlib.suppress(FileNotFoundError):
        _rollback_file(path).rename(_rollback_file(aside))
    return aside


def _is_damage(error: sqlite3.Error) -> bool:
    """Whether the file's content is at fault, and not the disk, the network or the path."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled = str(error).startswith(("no such table", "no such column", "Could not decode"))
    return garbled or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _rollback_file(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _body(record: Record) -> bytes:
    # Compressed for the checksum as much as for the size: SQLite has none of its own.
    return zlib.compress(json.dumps(record, default=records.plain).encode(), 1)


def _changed_records(before: Study, after: Study) -> Iterable[tuple[str, Record | None]]:
    old, new = _settings(before), _settings(after)
    if new != old:
        yield "study", new
    for id, *items in changed_annotations(before, after):
        was, now = (_annotation_records(id, item) for item in items)
        yield from ((key, now.get(key)) for key in was | now if was.get(key) != now.get(key))
    for id, frame, outline in changed_outlines(before, after):
        yield f"outline {id} {frame}", records.outline_record(outline) if outline else None


def _annotation_records(id: int, item: Annotation | None) -> dict[str, Record]:
    if item and item.is_caliper:
        return {f"caliper {id}": records.caliper_record(item)}
    return {f"structure {id}": records.structure_record(item)} if item else {}


def _settings(study: Study) -> Record:
    return records.settings_record(study) | {
        "structures": [item.id for item in study.structures],
        "calipers": [item.id for item in study.calipers],
    }


def _assembled(parts: dict[str, Any]) -> Study:
    settings = parts["study"]
    outlines: dict[int, dict[int, Outline]] = {id: {} for id in settings["structures"]}
    for key, part in parts.items():
        if key.startswith("outline"):
            id, frame = map(int, key.split()[1:])
            outlines[id][frame] = part
    structures = [
        records.read_structure(parts[f"structure {id}"], dict(sorted(found.items())))
        for id, found in outlines.items()
    ]
    calipers = [records.read_caliper(parts[f"caliper {id}"]) for id in settings["calipers"]]
    return records.read_study(settings, structures, calipers)
