"""Many files on all cores, with a progress bar."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import joblib
from tqdm import tqdm

from camgui.errors import CamguiError

Item = TypeVar("Item")


def in_parallel(
    function: Callable[..., Item], calls: list[tuple[Any, ...]], workers: int | None
) -> Iterator[Item]:
    """`function(*call)` for each call, in order."""
    workers = min(workers or joblib.cpu_count(), len(calls))
    parallel = joblib.Parallel(workers, _Processes(), return_as="generator", batch_size=1)
    try:
        yield from parallel(joblib.delayed(function)(*call) for call in calls)
    except BrokenProcessPool:
        raise CamguiError("a worker was killed, perhaps for lack of memory; try --jobs 1") from None


def progress(items: Iterable[Item], total: int, unit: str) -> Iterator[Item]:
    """Show a bar on standard error: live on a terminal, and now and then in a log."""
    tqdm.monitor_interval = 0  # its thread would rule out forking
    for_log = {"mininterval": 10, "bar_format": "{l_bar}{bar}{r_bar}\n"}
    style = {} if sys.stderr.isatty() else for_log
    yield from tqdm(items, total=total, unit=unit, miniters=1, **style)


def _start_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent deals with Ctrl+C
    threading.Thread(target=end_with_parent, daemon=True).start()


class _Processes(joblib.ParallelBackendBase):
    """Standard worker processes: unlike joblib's own, they can fork, and run in a frozen app."""

    supports_retrieve_callback = True

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def configure(self, n_jobs: int = 1, parallel: Any = None, **_: Any) -> int:
        # A fork has its imports done already, but is safe only with no other thread running.
        forks = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if forks else "spawn")
        self._pool = ProcessPoolExecutor(n_jobs, context, _start_worker)
        return n_jobs

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future:
        future = self._pool.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future) -> Any:
        return future.result()

    def terminate(self) -> None:
        self._pool.shutdown(cancel_futures=True)
