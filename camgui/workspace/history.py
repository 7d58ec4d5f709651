"""The study, and the earlier and undone studies that undo and redo lead to."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from camgui.io.store.journal import Change
from camgui.study.model import Study

_LIMIT = 500

# The part of an edit that lies outside the open study: called with True to do it, False to undo.
Effect = Callable[[bool], object]


class _Move(NamedTuple):
    text: str
    study: Study  # that it leads to
    effect: Effect | None = None
    series: object = None


class History:
    """Each method that changes the study returns that `Change`, which is what gets saved."""

    def __init__(self, study: Study, past: Iterable[tuple[str, Study]] = ()) -> None:
        self.study = study
        self._undos = deque((_Move(*edit) for edit in past), _LIMIT)
        self._redos: deque[_Move] = deque()

    @property
    def undo_text(self) -> str:
        """The edit that undo would take back, or "" if there is none."""
        return self._undos[-1].text if self._undos else ""

    @property
    def redo_text(self) -> str:
        return self._redos[-1].text if self._redos else ""

    def push(
        self, text: str, study: Study, series: object = None, effect: Effect | None = None
    ) -> Change:
        """Make an edit. Edits in a row of one `series`, such as a carry's frames, undo as one."""
        continued = series is not None and bool(self._undos) and self._undos[-1].series is series
        if not continued:
            self._undos.append(_Move(text, self.study, effect, series))
        self._redos.clear()
        self._go(_Move(text, study, effect), forwards=True)
        return Change(text, study, "more" if continued else "edit")

    def undo(self) -> Change | None:
        if not self._undos:
            return None
        move = self._undos.pop()
        self._redos.append(_Move(move.text, self.study, move.effect))
        self._go(move, forwards=False)
        return Change(f"Undo {move.text}", move.study, "undo")

    def redo(self) -> Change | None:
        if not self._redos:
            return None
        move = self._redos.pop()
        self._undos.append(_Move(move.text, self.study, move.effect))
        self._go(move, forwards=True)
        return Change(move.text, move.study)

    def _go(self, move: _Move, forwards: bool) -> None:
        self.study = move.study
        if move.effect:
            move.effect(forwards)
