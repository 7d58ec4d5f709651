"""Keeping numpy's matrix products on one thread while an outline is worked out.

Ours are small, and on a busy machine BLAS threads spend many times as long waiting for each other
as they save.
"""

import contextlib
import functools
import threading
from collections.abc import Iterator

from threadpoolctl import ThreadpoolController

_limiting = threading.Lock()


@contextlib.contextmanager
def one_blas_thread() -> Iterator[None]:
    """A decorator, or a context for `with`, after which the threads are as they were.

    The limit holds for the whole process, so of calls that nest or overlap only the first sets it.
    """
    with contextlib.ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_libraries().limit(limits=1))
        yield


@functools.cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
