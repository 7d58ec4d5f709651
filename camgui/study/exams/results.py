"""What an exam finds. The panel, the table, the copied text and both reports all read these."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from camgui.study.exams import units
from camgui.study.exams.views import View, status_of
from camgui.study.model import choice_name

YES_OR_NO = "yes or no"  # in place of a unit, for a value of 1 or 0
STATUS_WORDS = {"check": "to be checked", "unreviewed": "not reviewed"}


class DicomCode(NamedTuple):
    value: str
    scheme: str
    meaning: str


class Quantity(NamedTuple):
    """A kind of result. `key` is its column in tables, and its key in `Findings`.

    `unit` is as it is printed, such as "mm" or "mL", and empty for a count or a ratio. With no
    `code`, the DICOM report makes a private one. `phrase` words it in the copied text, with `{}`
    for the value: by default the label and the value, and if empty it is left out. A follow-up
    gives the change in those that are `followed`.
    """

    key: str
    label: str
    unit: str
    code: DicomCode | None = None
    phrase: str | None = None
    followed: bool = False


@dataclass(frozen=True)
class Result:
    """One value of a quantity, and the `views` that it rests on.

    `method` names the rule or the equation that gave it, and `detail` is anything more to say.
    `text` is the value as it is written in the notes. The result belongs to the first of its
    views, or with `overall` to them all. `main` marks the few to show large.
    """

    quantity: Quantity
    value: float
    views: Sequence[View] = field(repr=False)
    method: str = ""
    detail: str = ""
    text: str = ""
    main: bool = False
    overall: bool = False

    def __post_init__(self) -> None:
        if not self.text:
            answer = ("No", "Yes")[bool(self.value)] if self.unit == YES_OR_NO else ""
            object.__setattr__(self, "text", answer or units.written(self.value, self.unit))

    @property
    def key(self) -> str:
        return self.quantity.key

    @property
    def label(self) -> str:
        return self.quantity.label

    @property
    def unit(self) -> str:
        return self.quantity.unit

    @property
    def code(self) -> DicomCode | None:
        return self.quantity.code

    @property
    def note(self) -> str:
        """How it was reached: the method and the detail."""
        return "; ".join(filter(None, [self.method, self.detail]))

    @property
    def subject(self) -> str:
        """The name of the annotation that it is about."""
        return "" if self.overall else self.views[0].annotation.name

    @cached_property
    def status(self) -> str:
        """Either "check", "unreviewed" or empty."""
        return status_of(self.views)

    @property
    def phrase(self) -> str:
        """Its part of a copied line, which may be nothing."""
        pattern = self.quantity.phrase
        return f"{self.label} {self.text}" if pattern is None else pattern.format(self.text)


class Earlier(NamedTuple):
    """A finding as it was at an earlier visit, `days` before this one.

    `values` has the value and the method of each result by its key. `source` is whatever the
    window needs to open that visit again.
    """

    name: str
    days: int | None
    values: Mapping[str, Sequence]
    source: str = ""


@dataclass(frozen=True)
class Finding:
    """One thing that was measured, such as a lesion, with its views from any of the files."""

    name: str
    views: Sequence[View] = field(repr=False)
    results: Sequence[Result] = ()
    exam: str = ""

    @property
    def side(self) -> str:
        return max((view.annotation.side for view in self.views), default="")

    @property
    def site(self) -> str:
        return max((view.annotation.site for view in self.views), default="")

    @property
    def title(self) -> str:
        """Where it is, such as "Right breast, 10 o'clock", or failing that its name."""
        said = (self.site or self.name).casefold().startswith(self.side)
        if not self.site:
            return self.name if said else f"{self.name}, {self.side}"
        place = self.site if said else f"{self.side} {self.site}"
        return place[0].upper() + place[1:]

    @property
    def summary(self) -> str:
        """Its results in one line, such as "14 × 10 × 9 mm, 0.66 mL"."""
        worded = [result for result in self.results if result.phrase]
        status = STATUS_WORDS.get(status_of(view for it in worded for view in it.views))
        return ", ".join(it.phrase for it in worded) + (f" ({status})" if status else "")

    @property
    def line(self) -> str:
        return f"{self.title}: {self.summary}" if self.summary else ""

    @property
    def followable(self) -> bool:
        """Whether it has a size that a follow-up can compare."""
        return any(result.quantity.followed for result in self.results)

    @property
    def earlier(self) -> Earlier | None:
        """Its earlier self, if the user has paired it with one."""
        for view in self.views:
            if kept := view.study.choices.get(choice_name("earlier", view.annotation.id)):
                return Earlier(**kept)
        return None

    def is_in(self, organ: str) -> bool:
        """Whether its site has this word, such as "thyroid"."""
        return organ in re.findall(r"\w+", self.site.casefold())

    def seen_as(self, role: str) -> list[View]:
        """The views that fill a role: one outline, or one or two calipers, or none."""
        return [view for view in self.views if view.role == role]


class Target(NamedTuple):
    """What a new annotation is to be: the name of its finding, and its role."""

    name: str
    role: str = ""


@dataclass(frozen=True)
class Task:
    """A row of the worksheet: one view that the exam needs, and what fills it, if anything does."""

    label: str
    target: Target
    view: View | None = field(default=None, repr=False)
    done: bool = False
    text: str = ""
    optional: bool = False


@dataclass(frozen=True)
class NextStep:
    """What to do next. It may be about a `view`, on another `frame` of it, or a new `target`."""

    text: str
    action: Literal["outline", "crossing", "scale", "carry", "review", "role", "dates", "report"]
    view: View | None = field(default=None, repr=False)
    frame: int | None = None
    target: Target | None = None

    def __post_init__(self) -> None:
        if self.view and self.frame is None:
            object.__setattr__(self, "frame", self.view.frame)


@dataclass(frozen=True)
class KeyFrame:
    """A picture for the report. With a `choice`, the user may set its frame by that name."""

    label: str
    view: View = field(repr=False)
    choice: str = ""
    proposed: bool = False


class Chart(NamedTuple):
    """A growth chart: a curve over `weeks` for each centile, and this visit's (weeks, value)."""

    title: str
    unit: str
    weeks: Sequence[float]
    curves: Mapping[int, Sequence[float]]
    point: tuple[float, float]


REPORT = NextStep("Make the report.", "report")


@dataclass(frozen=True, repr=False)
class Findings(Mapping[str, float]):
    """What `examine` returns. As a mapping, it gives the first result of each key.

    Attributes
    ----------
    results : sequence of Result
        Each has a `key`, `label`, `value`, `unit`, `text`, `subject`, `method`, `note`, DICOM
        `code` and `status`, and the `views` that it rests on.
    subjects : sequence of Finding
        Each thing that was measured, with its `name`, `side`, `site` and own `results`.
    text : str
        A line for each subject, then the notes, for pasting into a patient's record.
    step : NextStep
        What to do next.
    worksheet : sequence of Task
        What the exam needs, and which of it is `done`.
    key_frames : sequence of KeyFrame
    charts : sequence of Chart
    notes : sequence of str
        Why a number is withheld or should be doubted.
    to_review : list of str
        A line for each outline behind the results that is unreviewed or to be checked.
    scales : list of str
        Where the millimetres came from, or why there are none.
    sources : sequence of str
        The publications that the results follow.

    Examples
    --------
    >>> import camgui, numpy as np
    >>> scan = camgui.Scan.from_arrays([np.zeros((40, 60))])
    >>> camgui.examine(camgui.Study(), scan, "follicles").step.text
    'Drag across each follicle of the right ovary.'
    """

    step: NextStep = REPORT
    results: Sequence[Result] = ()
    key_frames: Sequence[KeyFrame] = ()
    notes: Sequence[str] = ()
    sources: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    subjects: Sequence[Finding] = ()
    worksheet: Sequence[Task] = ()

    @property
    def text(self) -> str:
        told = [finding for finding in self.subjects if finding.summary]
        titles = Counter(finding.title for finding in told)
        lines = (
            f"{it.title} ({it.name}): {it.summary}" if it.site and titles[it.title] > 1 else it.line
            for it in told
        )
        return "\n".join([*lines, *self.notes])

    @property
    def to_review(self) -> list[str]:
        behind = [view for result in self.results for view in result.views]
        doubted: dict[tuple[tuple[int, int], str], dict[int, View]] = {}
        for view in [*behind, *(item.view for item in self.key_frames)]:
            if status := view.status:
                doubted.setdefault((view.key, status), {})[view.frame] = view
        return [
            f"{_which(list(views.values()))}: {STATUS_WORDS[status]}"
            for (_, status), views in doubted.items()
        ]

    @property
    def scales(self) -> list[str]:
        shown = (item.view.spacing for item in self.key_frames)
        return list(dict.fromkeys(scale_sentence(it.unit, it.note) for it in shown))

    def subject(self, name: str) -> Finding | None:
        """The finding of that name, in any letter case."""
        return next((it for it in self.subjects if it.name.casefold() == name.casefold()), None)

    def __getitem__(self, key: str) -> float:
        return {result.key: result.value for result in reversed(self.results)}[key]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(result.key for result in self.results))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __repr__(self) -> str:
        shown = ", ".join(f"{item.label} {item.text}" for item in self.results if item.main)
        return f"<Findings: {shown or 'none'}>"


def scale_sentence(unit: str, note: str) -> str:
    return f"Source of the millimetres: {note}" if unit == "mm" else f"Pixels, because {note}"


def _which(views: list[View]) -> str:
    """Some frames of one annotation, such as "Lesion 1, frame 3"."""
    first = views[0]
    frames = f", frame {first.frame + 1}" if len(views) == 1 else f", {len(views)} frames"
    return first.annotation.caption + (frames if len(first.scan) > 1 else "")
