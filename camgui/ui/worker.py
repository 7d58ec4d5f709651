"""Work off the GUI thread. Call the worker on the GUI thread; its callbacks run there too."""

import itertools
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from camgui.errors import CamguiError
from camgui.ui.kernels import Kernels

Callback = Callable[[Any], object]
Scope = Literal["frame", "scan", "window"]
_IN_ORDER = "in order"


class Ticket(NamedTuple):
    """What was on screen when a job was asked for, and its place among all requests."""

    scan: int
    frame: int
    generation: int


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    ticket: Ticket
    scope: Scope
    work: Callable[[], Any]
    done: Callback | None = None
    progress: Callback | None = None
    failed: Callable[[CamguiError], object] | None = None
    needs: str | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)


class Worker(QObject):
    """Each job name has a thread of its own, so a slow job never holds up a quick one.

    `work()` runs on that thread and must touch no widget. If it returns a generator, what it
    yields goes to `progress`, what it returns goes to `done`, and it can be cancelled between
    yields. `needs` names the stage of `kernels.STAGES` to wait for on a first run.
    """

    failed = Signal(str)  # a CamguiError from a job with no `failed` of its own
    idle = Signal(str)  # no job of this name is left, however the last one ended
    _answered = Signal(object, object, object)
    _ended = Signal(object)

    def __init__(self, kernels: Kernels, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._kernels = kernels
        self._scan = self._frame = 0
        self._generations = itertools.count()
        self._threads: dict[str, ThreadPoolExecutor] = {}
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}
        self._queue: deque[Job | Callable[[], object]] = deque()
        self._last_calls: deque[Callable[[], object]] = deque()
        self._closed = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._start_next, Qt.ConnectionType.QueuedConnection)

    def latest(
        self,
        name: str,
        work: Callable[[], Any],
        done: Callback | None = None,
        *,
        progress: Callback | None = None,
        failed: Callable[[CamguiError], object] | None = None,
        needs: str | None = None,
        scope: Scope = "frame",
        keep_up: bool = False,
    ) -> None:
        """Replace any job of this name. It is cancelled when the frame or scan (`scope`) changes.

        With `keep_up`, a job already running still answers, so that a continuous drag sees results.
        """
        job = Job(name, self._ticket(), scope, work, done, progress, failed, needs)
        if name not in self._running:
            self._start(job)
            return
        if not keep_up:
            self._running[name].cancelled.set()
        self._waiting[name] = job

    def in_order(
        self,
        work: Callable[[], Any],
        done: Callback | None = None,
        *,
        failed: Callable[[CamguiError], object] | None = None,
        needs: str | None = None,
    ) -> None:
        """Never dropped, and started only once the previous in-order job's `done` has run."""
        self._queue.append(
            Job(_IN_ORDER, self._ticket(), "window", work, done, None, failed, needs)
        )
        self._advance_queue()

    def after_queue(self, call: Callable[[], object]) -> None:
        """Call on the GUI thread after the in-order jobs so far: at once, if there are none."""
        self._queue.append(call)
        self._advance_queue()

    def when_queue_is_empty(self, call: Callable[[], object]) -> None:
        """Like `after_queue`, but whatever joins the queue meanwhile also goes first."""
        self._last_calls.append(call)
        self._advance_queue()

    def cancel(self, name: str) -> None:
        self._waiting.pop(name, None)
        if name in self._running:
            self._running[name].cancelled.set()

    def busy(self, name: str | None = None) -> bool:
        return name in self._running if name else bool(self._running)

    def move_to(self, scan: int, frame: int) -> None:
        """Say what is on screen now, which cancels the jobs about anything else."""
        self._scan, self._frame = scan, frame
        for job in [*self._running.values(), *self._waiting.values()]:
            other_scan = job.scope != "window" and job.ticket.scan != scan
            if other_scan or (job.scope == "frame" and job.ticket.frame != frame):
                job.cancelled.set()

    def close(self) -> None:
        """Cancel everything and join the threads."""
        self._closed = True
        self._queue.clear()
        self._last_calls.clear()
        for name in self._threads:
            self.cancel(name)
        for thread in self._threads.values():
            thread.shutdown()

    def _ticket(self) -> Ticket:
        return Ticket(self._scan, self._frame, next(self._generations))

    def _advance_queue(self) -> None:
        while (self._queue or self._last_calls) and _IN_ORDER not in self._running:
            item = (self._queue or self._last_calls).popleft()
            if isinstance(item, Job):
                self._start(item)
            else:
                item()

    def _start(self, job: Job) -> None:
        if self._closed:
            return
        if job.name not in self._threads:
            self._threads[job.name] = ThreadPoolExecutor(1, job.name)
        self._running[job.name] = job
        self._threads[job.name].submit(self._run, job)

    def _run(self, job: Job) -> None:
        try:
            self._kernels.wait(job.needs, job.cancelled)
            if not job.cancelled.is_set():
                result = job.work()
                if isinstance(result, Generator):
                    result = self._follow(job, result)
                self._answered.emit(job, job.done, [result])
        except CamguiError as error:
            self._answered.emit(job, job.failed or self._report, [error])
        except Exception as error:
            self._answered.emit(job, _raise, [error])
        finally:
            self._ended.emit(job)

    def _follow(self, job: Job, steps: Generator[Any, None, Any]) -> Any:
        with closing(steps):
            while not job.cancelled.is_set():
                try:
                    step = next(steps)
                except StopIteration as end:
                    return end.value
                if job.progress:
                    self._answered.emit(job, job.progress, [step])
        return None

    def _deliver(self, job: Job, callback: Callback | None, boxed: list[Any]) -> None:
        if callback and not job.cancelled.is_set():
            callback(boxed[0])

    def _start_next(self, ended: Job) -> None:
        del self._running[ended.name]
        if ended.name in self._waiting:
            self._start(self._waiting.pop(ended.name))
        self._advance_queue()
        if ended.name not in self._running:
            self.idle.emit(ended.name)

    def _report(self, error: CamguiError) -> None:
        self.failed.emit(str(error))


def _raise(error: Exception) -> None:
    """Hand a worker's unexpected error to the GUI thread's error hook."""
    raise error
