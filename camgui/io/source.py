"""The bytes of an opened file, which stay readable if it is renamed, moved or deleted."""

import bisect
import contextlib
import hashlib
import io
import itertools
import os
import re
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from camgui.errors import CamguiError

# A smaller file is copied, so that a script can keep thousands open and a disc can be ejected.
COPIED_BYTES = 16 * 2**20
METAIMAGE = rb"(\w+ *=[^\n]*\n)*NDims *="  # how such a file starts


class FileChanged(CamguiError):
    """No more frames can be trusted."""


class Source:
    """Any thread may call. `detached` is the file of voxels that a header file names."""

    def __init__(self, path: Path, is_detached: bool = False) -> None:
        self.path = path
        self._file = _open_movable(path)
        close = weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._stamp = self._stamp_now()
        self.size = self._stamp[0]
        self._key = ""
        self._copy: bytes | None = None
        if self.size <= COPIED_BYTES:
            self._copy = self.read_at(0, self.size)
            close()
        voxels = None if is_detached else _detached_path(path, self.read_at(0, 2**16))
        self.detached: Source | None = Source(voxels, is_detached=True) if voxels else None

    def __reduce__(self) -> tuple:
        return _reopened, (self.path, self.fingerprint)

    def open(self, spans: Sequence[tuple[int, int]] | None = None) -> BinaryIO:
        """A reader with a position of its own, of the whole file or of (start, length) parts."""
        if spans is None and self._copy is not None:
            return io.BytesIO(self._copy)
        return io.BufferedReader(_Reader(self, [(0, self.size)] if spans is None else spans))

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the bytes: the key that saved work is kept under."""
        # Python 3.11's cached_property would make each file wait for any other being hashed.
        if not self._key:
            digest = hashlib.file_digest(self.open(), "sha256")  # type: ignore[call-overload]
            if self.detached:  # many volumes have the very same header
                digest.update(self.detached.fingerprint.encode())
            self._key = digest.hexdigest()
        return self._key

    def read_at(self, position: int, count: int) -> bytes:
        if self._copy is not None:
            return self._copy[position : position + count]
        if hasattr(os, "pread"):  # one call and no lock, but not on Windows
            content = os.pread(self._file.fileno(), count, position)
        else:
            with self._lock:
                self._file.seek(position)
                content = self._file.read(count)
        if self._stamp_now() != self._stamp:
            raise FileChanged("the file has changed since it was opened; open it again")
        return content

    def _stamp_now(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns


class _Reader(io.RawIOBase):
    name = ""  # pydicom asks for one

    def __init__(self, source: Source, spans: Sequence[tuple[int, int]]) -> None:
        self._source, self._spans, self._position = source, spans, 0
        self._ends = list(itertools.accumulate(length for _, length in spans))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._ends[-1])[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        index = bisect.bisect_right(self._ends, self._position)
        if index == len(self._ends):
            return 0
        left = self._ends[index] - self._position
        content = self._source.read_at(sum(self._spans[index]) - left, min(len(buffer), left))
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)


def _open_movable(path: Path) -> io.FileIO:
    """Open a file, unbuffered, and leave the user free to rename or delete it."""
    if sys.platform == "win32":  # where Python's own way of opening forbids both
        import _winapi
        import msvcrt

        share_read_write_delete = 7
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_READ, share_read_write_delete, 0, _winapi.OPEN_EXISTING, 0, 0
        )
        return io.FileIO(msvcrt.open_osfhandle(handle, os.O_RDONLY))
    return io.FileIO(path)


def _reopened(path: Path, fingerprint: str) -> Source:
    with reading(path.name):
        source = Source(path)
        if source.fingerprint != fingerprint:
            raise FileChanged("the file has changed since the scan was pickled")
    return source


def _detached_path(path: Path, head: bytes) -> Path | None:
    """A header from elsewhere must not be able to show, and so export, just any file."""
    header = re.split(rb"\r?\n\r?\n", head)[0] if head.startswith(b"NRRD") else b""
    named = re.search(rb"^data ?file: *(\./)?(.*\S)", header, re.M)
    if re.match(METAIMAGE, head):
        named = re.search(rb"^ElementDataFile *= *(\./)?(.*\S)", head, re.M)
    if not named or named[2].upper() == b"LOCAL":
        return None
    name = os.fsdecode(named[2])
    voxels = path.parent / name
    if not re.fullmatch(r"[^/\\:]+\.z?raw(\.gz|\.bz2)?", name, re.I) or voxels.is_symlink():
        raise CamguiError(
            "its voxels must be in one .raw, .zraw or .raw.gz file in the same folder"
        )
    if not voxels.is_file():
        raise CamguiError("the file of voxels that this header names is not beside it")
    return voxels


@contextlib.contextmanager
def reading(name: str, what: str = "file") -> Iterator[None]:
    """Turn whatever goes wrong into one line with the name and the cause. See `cause_of`."""
    try:
        yield
    except CamguiError as error:
        raise _named(type(error), name, cause_of(error)) from error
    except MemoryError as error:
        raise _named(CamguiError, name, "there is not enough memory to open it") from error
    except Exception as error:  # decoders raise every kind of exception on damaged bytes
        cause = getattr(error, "strerror", None) or f"the {what} is damaged or cut short"
        raise _named(CamguiError, name, cause) from error


def cause_of(error: BaseException) -> str:
    """The message without the file's name, which is often a patient's."""
    return vars(error).get("cause", str(error))


def _named(kind: type[CamguiError], name: str, cause: str) -> CamguiError:
    error = kind(f"{name}: {cause}")
    vars(error)["cause"] = cause
    return error


def fingerprint(path: Path) -> str:
    with reading(path.name):
        return Source(path).fingerprint
