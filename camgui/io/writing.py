"""Writing a file whole or not at all, and never over another one unasked."""

import contextlib
import os
import secrets
from pathlib import Path

from camgui.errors import CamguiError

Target = str | os.PathLike[str]


def check_target(target: Target, overwrite: bool) -> None:
    """Refuse a target that cannot or must not be written, before any work is spent on it."""
    path = Path(target)
    try:
        if not path.parent.is_dir():
            raise CamguiError(f"cannot write {path.name}: there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise CamguiError(f"cannot write {path}: it is not an ordinary file")
        if path.exists() and not overwrite:
            raise AlreadyExists(f"{path} already exists")
        if path.exists() and not os.access(path, os.W_OK):
            raise CamguiError(f"cannot write {path}: it is read-only")
        if not os.access(path.resolve().parent, os.W_OK):
            raise CamguiError(f"cannot write {path}: its folder is read-only")
    except OSError as error:
        raise _failure(path, error) from error


def check_not_source(target: Target, source: Path | None) -> None:
    with contextlib.suppress(OSError):  # one of them does not exist
        if source and source.samefile(target):
            raise CamguiError(f"cannot write {target}: it is a scan, and scans are never changed")


class AlreadyExists(CamguiError):
    """Nothing was written, because the caller had not asked to replace the file."""


def write_file(
    target: Target, content: bytes, overwrite: bool = False, source: Path | None = None
) -> None:
    """After a crash or a full disk, the target holds either its old bytes or all the new ones.

    `source` is the scan that the content came from, which not even `overwrite` replaces.
    """
    check_not_source(target, source)
    check_target(target, overwrite)
    path = Path(target).resolve()
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise _failure(Path(target), error) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def make_folder(folder: Path, mode: int = 0o777) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise _failure(folder, error) from error


def _failure(path: Path, error: OSError) -> CamguiError:
    return CamguiError(f"cannot write {path}: {error.strerror}")
