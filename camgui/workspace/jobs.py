"""Work on other threads. Call `Jobs` on the workspace's thread; its callbacks run there too."""

import itertools
import queue
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from camgui.errors import CamguiError
from camgui.workspace.events import Event

Callback = Callable[[Any], object]
Failure = Callable[[CamguiError], object]
Scope = Literal["frame", "scan", "window"]
Wait = Callable[[str | None, threading.Event], object]


@dataclass(frozen=True, eq=False)
class _Job:
    name: str
    scope: Scope
    work: Callable[[], Any]
    done: Callback | None
    progress: Callback | None
    failed: Failure | None
    needs: str | None
    cancelled: threading.Event = field(default_factory=threading.Event)


class Jobs:
    """Each job name has a thread of its own, so a slow job never holds up a quick one.

    `work()` runs on that thread. If it returns a generator, what it yields goes to `progress`,
    what it returns goes to `done`, and it can be cancelled between yields.

    An event loop passes `wake`, which must arrange one call of `deliver` on its own thread. With
    no event loop, call `finish`. `wait(needs, cancelled)` blocks until its kernels are compiled.
    """

    def __init__(
        self, wake: Callable[[], object] = lambda: None, wait: Wait = lambda *_: None
    ) -> None:
        self.failed: Event[[CamguiError]] = Event()  # from a job with no `failed` of its own
        self.idle: Event[[str]] = Event()  # no job of this name is left, however the last ended
        self._wake, self._wait = wake, wait
        self._posted: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._running: dict[str, _Job] = {}
        self._waiting: dict[str, _Job] = {}
        self._writing: set[str] = set()
        self._closed = False

    def latest(
        self,
        name: str,
        work: Callable[[], Any],
        done: Callback | None = None,
        *,
        progress: Callback | None = None,
        failed: Failure | None = None,
        needs: str | None = None,
        scope: Scope = "frame",
        keep_up: bool = False,
    ) -> None:
        """Replace any job of this name. It is cancelled when the frame or scan (`scope`) changes.

        With `keep_up`, a job already running still answers, so that a continuous drag sees results.
        """
        job = _Job(name, scope, work, done, progress, failed, needs)
        if name not in self._running:
            self._start(job)
            return
        if not keep_up:
            self._running[name].cancelled.set()
        self._waiting[name] = job

    def write(
        self,
        work: Callable[[], Any],
        done: Callback | None = None,
        *,
        failed: Failure | None = None,
        needs: str | None = None,
    ) -> None:
        """An export: nothing replaces it, and `close` waits for its end."""
        names = (f"write {number}" for number in itertools.count())
        name = next(name for name in names if name not in self._running)
        self._writing.add(name)
        self._start(_Job(name, "window", work, done, None, failed, needs))

    def cancel(self, name: str) -> None:
        self._waiting.pop(name, None)
        if name in self._running:
            self._running[name].cancelled.set()

    def leave(self, *scopes: Scope) -> None:
        """Cancel the jobs about what is no longer on screen."""
        for job in [*self._running.values(), *self._waiting.values()]:
            if job.scope in scopes:
                job.cancelled.set()

    def busy(self, name: str | None = None) -> bool:
        return name in self._running if name else bool(self._running)

    def post(self, call: Callable[[], object]) -> None:
        """Have something called on the workspace's thread. Any thread may call."""
        self._posted.put(call)
        self._wake()

    def deliver(self) -> None:
        """Make the oldest posted call."""
        if not (self._closed or self._posted.empty()):
            self._posted.get()()

    def finish(self, until: Callable[[], object] = lambda: False, timeout: float = 300) -> None:
        """With no event loop: deliver answers until no job is left, or `until()` holds."""
        while not until() and (self._running or not self._posted.empty()):
            self._posted.get(timeout=timeout)()

    def close(self) -> None:
        """Cancel everything but the exports, and join the threads."""
        self._closed = True
        for name in self._threads.keys() - self._writing:
            self.cancel(name)
        for thread in self._threads.values():
            thread.shutdown()

    def _start(self, job: _Job) -> None:
        if self._closed:
            return
        if job.name not in self._threads:
            self._threads[job.name] = ThreadPoolExecutor(1, job.name)
        self._running[job.name] = job
        self._threads[job.name].submit(self._run, job)

    def _run(self, job: _Job) -> None:
        try:
            self._wait(job.needs, job.cancelled)
            if not job.cancelled.is_set():
                result = job.work()
                if isinstance(result, Generator):
                    result = self._follow(job, result)
                self._answer(job, job.done, result)
        except CamguiError as error:
            self._answer(job, job.failed or self.failed.emit, error)
        except Exception as error:
            self._answer(job, _raise, error)
        finally:
            self.post(partial(self._start_next, job.name))

    def _follow(self, job: _Job, steps: Generator[Any, None, Any]) -> Any:
        with closing(steps):
            while not job.cancelled.is_set():
                try:
                    self._answer(job, job.progress, next(steps))
                except StopIteration as end:
                    return end.value
        return None

    def _answer(self, job: _Job, callback: Callback | None, value: Any) -> None:
        if callback:
            self.post(lambda: job.cancelled.is_set() or callback(value))

    def _start_next(self, name: str) -> None:
        del self._running[name]
        if name in self._waiting:
            self._start(self._waiting.pop(name))
        else:
            self.idle.emit(name)


def _raise(error: Exception) -> None:
    """Hand a job's unexpected error to the workspace's thread."""
    raise error
