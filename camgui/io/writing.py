"""Writing a file whole or not at all, and never over another one unasked."""

import contextlib
import functools
import os
import re
import secrets
import stat
import time
from pathlib import Path

from camgui.errors import CamguiError

Target = str | os.PathLike[str]

_ABANDONED_AFTER = 3600  # seconds, for a partial file whose writer cannot be asked after


def check_target(target: Target, overwrite: bool) -> None:
    """Refuse a target that cannot or must not be written, before any work is spent on it."""
    path = Path(target)
    try:
        if not path.parent.is_dir():
            raise refusal(path, "there is no folder of that name")
        if path.exists() and not path.is_file():
            raise refusal(path, "it is not an ordinary file")
        if path.exists() and not overwrite:
            raise refusal(path, "it already exists", AlreadyExists)
        if path.exists() and not os.access(path, os.W_OK):
            raise refusal(path, "it is read-only")
        if not os.access(real_path(path).parent, os.W_OK):
            raise refusal(path, "its folder is read-only")
    except OSError as error:
        raise refusal(path, str(error.strerror)) from error


def check_not_source(target: Target, source: Path | None) -> None:
    with contextlib.suppress(OSError):  # one of them does not exist
        if source and source.samefile(target):
            raise refusal(target, "it is a scan, and scans are never changed")


class AlreadyExists(CamguiError):
    """Nothing was written, because the caller had not asked to replace the file."""


def write_file(
    target: Target,
    content: bytes,
    overwrite: bool = False,
    source: Path | None = None,
    mode: int = 0o666,
) -> None:
    """After a crash or a full disk, the target holds either its old bytes or all the new ones.

    `source` is the scan that the content came from, which not even `overwrite` replaces. A new
    file gets `mode`, less the umask, and a replaced one keeps its own mode and group.
    """
    check_not_source(target, source)
    check_target(target, overwrite)
    path = real_path(target)
    _clear_partial_files(path.parent)
    partial = path.with_name(f".camgui-{os.getpid()}-{secrets.token_hex(6)}.partial")
    try:
        old = path.stat() if path.exists() else None
        opener = functools.partial(os.open, mode=0o600 if old else mode)
        with open(partial, "xb", opener=opener) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            _inherit(partial, old)
        partial.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        raise refusal(target, str(error.strerror)) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows and some shares cannot, and need not."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def make_folder(folder: Path, mode: int = 0o777) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise refusal(folder, str(error.strerror)) from error


def real_path(target: Target) -> Path:
    return Path(os.path.realpath(target))  # unlike resolve, it survives a loop of links


def _inherit(partial: Path, old: os.stat_result) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if partial.stat().st_gid != old.st_gid:
        try:
            os.chown(partial, -1, old.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # those rights were meant for another group
    with contextlib.suppress(OSError):  # a memory stick has no modes
        partial.chmod(mode)


@functools.cache  # once for each folder, or a batch would list it for every file
def _clear_partial_files(folder: Path) -> None:
    """Remove what a killed camgui left half written."""
    with contextlib.suppress(OSError):
        for path in folder.glob(".*.partial"):
            if _is_abandoned(path):
                path.unlink(missing_ok=True)


def _is_abandoned(path: Path) -> bool:
    found = re.fullmatch(r"\.(?:camgui-(\d{1,9})-)?[0-9a-f]{12}\.partial", path.name)
    if not found:
        return False
    if found[1] and os.name == "posix":
        try:
            os.kill(int(found[1]), 0)  # only asks whether the process is there
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return time.time() - path.stat().st_mtime > _ABANDONED_AFTER


def refusal(target: Target, cause: str, kind: type[CamguiError] = CamguiError) -> CamguiError:
    """Its `cause_of` leaves out the path, which often holds a patient's name."""
    error = kind(f"cannot write {target}: {cause}")
    vars(error)["cause"] = f"a file cannot be written: {cause}"
    return error
