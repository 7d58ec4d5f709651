"""The bytes of an opened file, which stay readable if it is renamed, moved or deleted."""

import contextlib
import hashlib
import io
import os
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from camgui.errors import CamguiError

# A smaller file is copied, so that a script can keep thousands open and a disc can be ejected.
COPIED_BYTES = 16 * 2**20


class Source:
    """Any thread may call."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        close = weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._stamp = self._stamp_now()
        self.size = self._stamp[0]
        self._key = ""
        self._copy = None
        if self.size <= COPIED_BYTES:
            self._copy = self.read_at(0, self.size)
            close()

    def open(self) -> BinaryIO:
        """A reader with a position of its own."""
        return io.BufferedReader(_Reader(self)) if self._copy is None else io.BytesIO(self._copy)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of the bytes: the key that saved work is kept under."""
        # Python 3.11's cached_property would make each file wait for any other being hashed.
        if not self._key:
            digest = hashlib.file_digest(self.open(), "sha256")  # type: ignore[call-overload]
            self._key = digest.hexdigest()
        return self._key

    def read_at(self, position: int, count: int) -> bytes:
        with self._lock:
            self._file.seek(position)
            content = self._file.read(count)
            if self._stamp_now() != self._stamp:
                raise CamguiError("the file has changed since it was opened; open it again")
        return content

    def _stamp_now(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns


class _Reader(io.RawIOBase):
    name = ""  # pydicom asks for one

    def __init__(self, source: Source) -> None:
        self._source, self._position = source, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._source.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        content = self._source.read_at(self._position, len(buffer))
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)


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
