"""Two kernels at once. numba's own threads abort when two callers use them together."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

First = TypeVar("First")
Second = TypeVar("Second")

# Fewer cells or runs than this do not repay starting a thread.
WORTH_A_THREAD = 30_000


def together(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """Both results. The thread is not kept, so a forked process inherits no dead pool."""
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()
