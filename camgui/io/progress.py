"""How a job on a whole folder reports, file by file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple


class Progress(NamedTuple):
    """Step `done` of `total`. The `cause` says why the file at `path` failed or was skipped.

    `notices` are what the user should know about a file that did not fail.
    """

    done: int
    total: int
    path: Path | None = None
    outcome: Literal["", "done", "skipped", "failed"] = ""
    cause: str = ""
    notices: Sequence[str] = ()


@dataclass
class Tally:
    """How many files were `done` and `skipped`. `problems` and `notices` are paths with texts."""

    done: int = 0
    skipped: int = 0
    problems: list[tuple[Path | None, str]] = field(default_factory=list)
    notices: list[tuple[Path | None, str]] = field(default_factory=list)

    @classmethod
    def of(cls, steps: Iterable[Progress]) -> "Tally":
        tally = cls()
        for step in steps:
            tally.add(step)
        return tally

    def add(self, step: Progress) -> None:
        self.done += step.outcome == "done"
        self.skipped += step.outcome == "skipped"
        self.notices += [(step.path, notice) for notice in step.notices]
        if step.outcome == "failed":
            self.problems.append((step.path, step.cause))

    def __str__(self) -> str:
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        return f"{self.done} done, {len(self.problems)} failed{skipped}"
