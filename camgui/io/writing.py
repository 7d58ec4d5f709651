"""Writing a file whole or not at all, never over another one unasked, and never over a scan."""

import contextlib
import functools
import os
import re
import secrets
import stat
import sys
import time
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.names import windows_forbids

FilePath = str | os.PathLike[str]

IS_SCAN = "it is a scan, and scans are never changed"
MAY_BE_SCAN = "it may be a scan, and scans are never changed; if it is an old mask, delete it"

_ABANDONED_AFTER = 3600  # seconds, where the system cannot say if a file's writer still runs


class AlreadyExists(CamguiError):
    """Nothing was written, because the caller had not asked to replace the file."""


def check_target(target: FilePath, overwrite: bool, source: Path | None = None) -> None:
    """Refuse a target that cannot or must not be written, before any work is spent on it.

    A scan is refused even with `overwrite`, and so is `source`, whatever it looks like.
    """
    if sys.platform == "win32" and windows_forbids(Path(target).name):
        raise refusal(target, "Windows does not allow that name")
    path = long_path(target)
    try:
        if not path.parent.is_dir():
            raise refusal(target, "there is no folder of that name")
        if path.exists():
            _check_replaceable(target, overwrite, source)
        if not os.access(real_path(path).parent, os.W_OK):
            raise refusal(target, "its folder is read-only")
    except OSError as error:
        raise refusal(target, str(error.strerror)) from error


def _check_replaceable(target: FilePath, overwrite: bool, source: Path | None) -> None:
    from camgui.io.guard import is_scan, looks_like_mask  # late: most files are new

    path = long_path(target)
    if not path.is_file():
        raise refusal(target, "it is not an ordinary file")
    if source and source.exists() and source.samefile(path):
        raise refusal(target, IS_SCAN)
    if is_scan(path):
        raise refusal(target, MAY_BE_SCAN if looks_like_mask(path) else IS_SCAN)
    if not overwrite:
        raise refusal(target, "it already exists", AlreadyExists)
    if not os.access(path, os.W_OK):
        raise refusal(target, "it is read-only")


def write_file(
    target: FilePath,
    content: bytes,
    overwrite: bool = False,
    source: Path | None = None,
    mode: int = 0o666,
) -> None:
    """Write a file so that, after a crash, it holds either its old bytes or all the new ones.

    `source` is the scan that the content came from, which not even `overwrite` replaces. A new
    file gets `mode`, less the umask, and a replaced one keeps its own mode and group.
    """
    check_target(target, overwrite, source)
    path = long_path(real_path(target))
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
        long_path(folder).mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise refusal(folder, str(error.strerror)) from error


def real_path(target: FilePath) -> Path:
    try:
        return Path(os.path.realpath(target))  # unlike resolve, it survives a loop of links
    except OSError:  # some Windows drives cannot give a final path, or a long one
        return Path(target).absolute()


def long_path(target: FilePath) -> Path:
    """The same path, in the form in which Windows allows more than 260 characters."""
    if sys.platform != "win32":
        return Path(target)
    whole = os.path.abspath(target)  # noqa: PTH100 that form takes ".." as a name
    if whole.startswith(("\\\\?\\", "\\\\.\\")):
        return Path(whole)
    return Path("\\\\?\\" + ("UNC" + whole[1:] if whole.startswith("\\\\") else whole))


def _inherit(partial: Path, old: os.stat_result) -> None:
    """Give the new file the group and the permissions of the one that it replaces."""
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


def refusal(target: FilePath, cause: str, kind: type[CamguiError] = CamguiError) -> CamguiError:
    """An error about a target. Its `cause_of` omits the path, which may name a patient."""
    error = kind(f"cannot write {target}: {cause}")
    vars(error)["cause"] = f"a file cannot be written: {cause}"
    return error
