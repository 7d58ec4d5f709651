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


def lock_path(fingerprint: str) -> Path:
    return store_folder() / "locks" / fingerprint


def files_with_pixels(pixel_key: str) -> list[str]:
    """The fingerprints of the files that show these pixels and have saved work."""
    return [path.name for path in (store_folder() / "pixels" / pixel_key).glob("[!.]*")]


def note_pixels(pixel_key: str, fingerprint: str) -> None:
    touch(store_folder() / "pixels" / pixel_key / fingerprint)


def touch(path: Path) -> None:
    """Make an empty file, unless there is one. To open that would drop our locks on it."""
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
