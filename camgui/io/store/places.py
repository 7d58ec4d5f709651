"""Where saved work lies in the user's data folder. Nobody else may read any of it."""

import os
from pathlib import Path

from camgui.folders import data_folder
from camgui.io.writing import make_folder, write_file


def store_folder() -> Path:
    return data_folder() / "studies"


def pasted_folder() -> Path:
    return data_folder().absolute() / "pasted"


def journal_path(fingerprint: str) -> Path:
    return store_folder() / f"{fingerprint}.sqlite"


def version_1_path(fingerprint: str) -> Path:
    return store_folder() / f"{fingerprint}.camgui"


def lock_path(name: str) -> Path:
    return store_folder() / "locks" / name


def index_folder(sample_hash: str) -> Path:
    """It has a file for each scan with saved work whose sampled frames have this hash."""
    return store_folder() / "pixels" / sample_hash


def visits_folder() -> Path:
    return store_folder() / "visits"


def touch(path: Path) -> None:
    """Make an empty file, unless there is one: opening it would drop this process's locks."""
    if not path.exists():
        _make_folders(path.parent)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


def write_private(path: Path, content: bytes, overwrite: bool = False) -> None:
    _make_folders(path.parent)
    write_file(path, content, overwrite, mode=0o600)


def _make_folders(folder: Path) -> None:
    if folder.absolute() != data_folder().absolute():
        _make_folders(folder.parent)
    make_folder(folder, mode=0o700)
