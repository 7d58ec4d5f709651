"""The study, and the earlier and undone studies that undo and redo lead to."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from camgui.study.model import Study

_LIMIT = 500


class _Step(NamedTuple):
    text: str
    study: Study  # on the other side of the step
    series: object = None


class History:
    def __init__(self, study: Study, past: Iterable[tuple[str, Study]] = ()) -> None:
        self.study = study
        self._done = deque((_Step(*step) for step in past), _LIMIT)
        self._undone: deque[_Step] = deque()

    @property
    def undo_text(self) -> str:
        """The edit that undo would take back, or "" if there is none."""
        return self._done[-1].text if self._done else ""

    @property
    def redo_text(self) -> str:
        return self._undone[-1].text if self._undone else ""

    def push(self, text: str, study: Study, series: object = None) -> bool:
        """Edits in a row of one `series`, such as a carry's frames, undo as one. True for those."""
        continued = series is not None and bool(self._done) and self._done[-1].series is series
        if not continued:
            self._done.append(_Step(text, self.study, series))
        self._undone.clear()
        self.study = study
        return continued

    def undo(self) -> str:
        """Returns what was done, or "" if nothing was."""
        return self._move("Undo", self._done, self._undone)

    def redo(self) -> str:
        return self._move("Redo", self._undone, self._done)

    def _move(self, verb: str, source: deque[_Step], target: deque[_Step]) -> str:
        if not source:
            return ""
        step = source.pop()
        target.append(_Step(step.text, self.study))
        self.study = step.study
        return f"{verb} {step.text}"
