"""Work kept in the user's data folder, under the hash of the scan's bytes."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from camgui.errors import CamguiError
from camgui.folders import data_folder
from camgui.io.export.tables import Columns, measurement_columns, with_file, write_csv
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.io.source import fingerprint
from camgui.io.store.records import DamagedStudy
from camgui.io.store.study_file import SUFFIX, read_saved, save_study
from camgui.io.writing import check_not_source, make_folder
from camgui.study.model import Study


@dataclass(frozen=True)
class Kept:
    study: Study = field(default_factory=Study)
    frame: int = 0
    notice: str = ""  # something that the user must be told
    protected: bool = False  # there is work here that could not be read: do not save over it


def kept_path(key: str) -> Path:
    return data_folder() / "studies" / f"{key}{SUFFIX}"


def restore(scan: Scan) -> Kept:
    """The work kept for a scan. A damaged save is renamed, so that nothing overwrites it."""
    path = kept_path(scan.fingerprint)
    try:
        if not path.exists():
            return Kept()
        try:
            saved = read_saved(path)
        except DamagedStudy:
            names = (path.with_suffix(f".damaged-{number}") for number in itertools.count(1))
            aside = path.rename(next(name for name in names if not name.exists()))
            return Kept(notice=f"This scan's saved work is damaged. It was set aside as {aside}")
    except (CamguiError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error).removeprefix(f"{path.name}: ")
        return Kept(notice=f"This scan's saved work cannot be read: {cause}.", protected=True)
    return Kept(saved.study, saved.frame)


def keep(scan: Scan, study: Study, frame: int) -> None:
    """Save atomically. The caller must be the only one keeping this scan."""
    path = lock_path(scan).with_suffix(SUFFIX)
    save_study(path, study, scan, frame, overwrite=True)


def lock_path(scan: Scan) -> Path:
    """Where the window that keeps this scan puts its lock. Makes the folder."""
    path = kept_path(scan.fingerprint).with_suffix(".lock")
    make_folder(path.parent, mode=0o700)
    return path


def is_outlined(key: str) -> bool:
    try:
        return bool(read_saved(kept_path(key)).study.frames())
    except CamguiError:
        return False


def write_kept_measurements(target: Path, folder: Path, paths: list[Path], overwrite: bool) -> str:
    """One table of the work kept for these files. Returns or raises what the user must be told."""
    table: dict[str, list[Any]] = {}
    outlined, unread = 0, []
    for path in paths:
        check_not_source(target, path)
        try:
            columns = _kept_measurements(path)
        except CamguiError as error:
            unread.append(error)
            continue
        if columns:
            outlined += 1
            for column, values in with_file(columns, path.relative_to(folder).as_posix()).items():
                table.setdefault(column, []).extend(values)
    message = "Nothing was written: no image here is outlined."
    if table:
        write_csv(target, table, overwrite)
        message = f"Wrote {target.name}, for {outlined} of {len(paths)} images."
    if unread:
        message += f" Left out {len(unread)} that cannot be read, such as {unread[0]}"
    if unread or not table:
        raise CamguiError(message)
    return message


def _kept_measurements(path: Path) -> Columns | None:
    kept = kept_path(fingerprint(path))
    if not kept.exists():
        return None
    try:
        study = read_saved(kept).study
    except CamguiError as error:
        raise CamguiError(f"{path.name}: its saved work cannot be read") from error
    return measurement_columns(study, read_scan(path)) if study.frames() else None
