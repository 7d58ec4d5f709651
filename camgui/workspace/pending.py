"""Edits that are asked for but not yet made. They apply in order, and none is dropped."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from camgui.errors import CamguiError
from camgui.study.model import Study
from camgui.workspace.events import Event
from camgui.workspace.history import Effect
from camgui.workspace.jobs import Jobs

_JOB = "edit"


@dataclass(eq=False)
class PendingEdit:
    """`change(study, id)` gives the new study. If it is `slow`, it runs on another thread."""

    text: str
    change: Callable[[Study, int], Study]
    frame: int
    id: int = 0  # the item that it is aimed at, if any
    slow: bool = False
    needs: str | None = None
    series: object = None
    effect: Effect | None = None
    mark: object = None  # what the window may draw meanwhile, such as the click


class PendingEdits:
    """So a click made before the saved work has loaded, or on the last one's heels, still lands."""

    def __init__(
        self, jobs: Jobs, study: Callable[[], Study], apply: Callable[[PendingEdit, Study], object]
    ) -> None:
        self.changed: Event[[]] = Event()
        self.refused: Event[[CamguiError]] = Event()
        self.held = False
        self._jobs, self._study, self._apply = jobs, study, apply
        self._queue: deque[PendingEdit | Callable[[], object]] = deque()
        self._waiting: deque[Callable[[], object]] = deque()
        self._busy = False
        jobs.idle.connect(self._end_slow_edit)

    def __iter__(self) -> Iterator[PendingEdit]:
        return (item for item in self._queue if isinstance(item, PendingEdit))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def add(self, item: PendingEdit | Callable[[], object]) -> None:
        """Queue an edit, or a call that must keep its place among the edits, as an undo must."""
        self._queue.append(item)
        self._advance()

    def when_empty(self, call: Callable[[], object]) -> None:
        """Call once the study is up to date, without holding up any edit: at once, if it is."""
        self._waiting.append(call)
        self._advance()

    def release(self) -> None:
        self.held = False
        self._advance()

    def _advance(self) -> None:
        while self._queue and not (self._busy or self.held):
            item = self._queue[0]
            self._busy = True
            if isinstance(item, PendingEdit) and item.slow:
                self._jobs.latest(
                    _JOB,
                    partial(item.change, self._study(), item.id),
                    partial(self._apply, item),
                    failed=self.refused.emit,
                    needs=item.needs,
                    scope="window",
                )
            else:
                self._do(self._queue.popleft())
        self.changed.emit()
        while self._waiting and not (self._queue or self._busy or self.held):
            self._waiting.popleft()()

    def _do(self, item: PendingEdit | Callable[[], object]) -> None:
        try:
            if isinstance(item, PendingEdit):
                self._apply(item, item.change(self._study(), item.id))
            else:
                item()
        except CamguiError as error:
            self.refused.emit(error)
        finally:
            self._busy = False

    def _end_slow_edit(self, job: str) -> None:
        if job == _JOB:
            self._queue.popleft()
            self._busy = False
            self._advance()
