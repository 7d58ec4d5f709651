"""Keeping numpy's matrix products on one thread while an outline is worked out.

Ours are small, and on a busy machine BLAS threads spend many times as long waiting for each other
as they save. The limit holds for the whole process, so it is lifted when the last call ends.
"""

import functools
import threading
from contextlib import ContextDecorator
from typing import Any

from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    def __init__(self) -> None:
        self._lock, self._calls = threading.Lock(), 0
        self._limit: Any = None

    @functools.cached_property
    def _libraries(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._calls:
                self._limit = self._libraries.limit(limits=1)
            self._calls += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._calls -= 1
            if not self._calls:
                self._limit.restore_original_limits()


one_blas_thread = _OneThread()
"""A decorator, or a context for `with`. Calls may nest, and overlap on several threads."""
