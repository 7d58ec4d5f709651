"""Finding deleted and replaced work in a scan's journal."""

from camgui.io.store import journal
from camgui.io.store.changes import lost
from camgui.io.store.journal import Step
from camgui.io.store.places import journal_path
from camgui.study.model import Study


def losing_steps(fingerprint: str) -> list[Step]:
    """The steps that deleted or replaced something, the latest first."""
    if not (path := journal_path(fingerprint)).exists():
        return []
    with journal.opened(path) as file:
        return [step for step in reversed(file.steps()) if step.loses]


def before_and_lost(fingerprint: str, step: Step) -> tuple[Study, Study]:
    """The whole study before a step, and the part of it that the step took away."""
    with journal.opened(journal_path(fingerprint)) as file:
        before = file.study(step.first)
        return before, lost(before, file.study(step.end))
