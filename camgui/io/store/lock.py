"""A lock that lets only one window or command at a time write a scan's work or a visit."""

import os
import sqlite3

from camgui.io.store.places import lock_path, touch


class Lock:
    """The operating system's lock on an empty file, taken through SQLite so that it is portable.

    It ends with the process, however that ends, so a stale one cannot be left behind.
    """

    def __init__(self, name: str) -> None:
        self._path = lock_path(name)
        self._holder: sqlite3.Connection | None = None

    @property
    def held(self) -> bool:
        return self._holder is not None

    def take(self, wait: float = 0) -> bool:
        """False if another window or command still holds it after `wait` seconds."""
        if self._holder:
            return True
        touch(self._path)
        if self._path.stat().st_size or not os.access(self._path, os.W_OK):
            self._path.unlink()  # junk, or another user's: SQLite could never lock it
            touch(self._path)
        holder = sqlite3.connect(self._path, wait, isolation_level=None, check_same_thread=False)
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            holder.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return False
            raise
        self._holder = holder
        return True

    def release(self) -> None:
        if self._holder:
            self._holder.close()
        self._holder = None
