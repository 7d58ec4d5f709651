"""Many files on all cores."""

import contextlib
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import starmap
from pathlib import Path
from typing import Any, TypeVar

from camgui.errors import CamguiError

Item = TypeVar("Item")

_MOST_WORKERS = 61  # that Windows can wait for


def in_parallel(
    function: Callable[..., Item], calls: list[tuple[Any, ...]], workers: int | None
) -> Generator[Item, None, None]:
    """`function(*call)` for each call, in order. Closing it early stops the workers at once."""
    workers = min(workers or core_count(), len(calls), _MOST_WORKERS)
    if workers < 2:
        yield from starmap(function, calls)
        return
    # A fork has its imports done already, but is safe only with no other thread running.
    forks = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forks else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        try:
            for future in [pool.submit(function, *call) for call in calls]:
                yield future.result()
        except BrokenProcessPool:
            raise CamguiError(
                "a worker was killed, perhaps for lack of memory; try --jobs 1"
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def core_count() -> int:
    """The cores that this process may use, which in a container are not all of the machine's."""
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        count = min(count, math.ceil(quota / period))
    return count


def _start_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent deals with Ctrl+C
    threading.Thread(target=end_with_parent, daemon=True).start()
