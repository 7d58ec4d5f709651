"""One writer for each scan's saved work."""

import os
import sqlite3

from camgui.io.store.places import lock_path, touch


class Lock:
    """The system's own lock on an empty file, by way of SQLite, which knows every system's.

    It ends with the process, however that ends, and nothing in the file can stand for it.
    """

    def __init__(self, fingerprint: str) -> None:
        self._path = lock_path(fingerprint)
        self._holder: sqlite3.Connection | None = None

    @property
    def held(self) -> bool:
        return self._holder is not None

    def take(self) -> bool:
        """False while another window or command holds it."""
        if self._holder:
            return True
        touch(self._path)
        if self._path.stat().st_size or not os.access(self._path, os.W_OK):
            self._path.unlink()  # junk, or another user's: SQLite could never lock it
            touch(self._path)
        holder = sqlite3.connect(self._path, 0, isolation_level=None, check_same_thread=False)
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
