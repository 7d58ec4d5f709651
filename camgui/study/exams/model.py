"""What an exam is, and what it finds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

import numpy as np

from camgui.outline.model import Outline
from camgui.study.exams import units
from camgui.study.exams.views import View, Work
from camgui.study.measure import Measurements
from camgui.study.model import Study


@dataclass(frozen=True)
class Result:
    """One number. `key` is its column in tables, and ends in the unit of `value`, if it has one.

    `text` is the number as it is written in the notes, and `note` says how it was reached.
    `views` are the outlines that it rests on. It belongs to the first of them, or with `overall`
    to them all. `main` marks the few to show large.
    """

    key: str
    label: str
    value: float
    text: str
    views: Sequence[View] = field(repr=False)
    note: str = ""
    main: bool = False
    overall: bool = False

    @property
    def subject(self) -> str:
        """The name of the structure that it is about."""
        return "" if self.overall else self.views[0].structure.name

    @property
    def status(self) -> str:
        """Either "check", "unreviewed" or empty."""
        return caution(*(view.outline for view in self.views))


@dataclass(frozen=True)
class KeyFrame:
    """A picture for the report. With a `choice`, the user may set its frame by that name."""

    label: str
    view: View = field(repr=False)
    choice: str = ""
    proposed: bool = False


@dataclass(frozen=True)
class Step:
    """What to do next, and where: "review" and "outline" may name a frame and a structure."""

    text: str
    action: Literal["outline", "scale", "carry", "review", "second view", "report"]
    frame: int | None = None
    structure: int | None = None


@dataclass(frozen=True, repr=False)
class Findings(Mapping[str, float]):
    """What `examine` returns. As a mapping, it gives the first result of each key.

    Attributes
    ----------
    results : sequence of Result
        Each has a `key`, `label`, `value`, `text`, `subject`, `note` and `status`.
    step : Step
        What to do next.
    key_frames : sequence of KeyFrame
    notes : sequence of str
        Why a number is withheld or should be doubted.
    to_review : list of str
        A line for each outline behind the results that is unreviewed or to be checked.
    scales : list of str
        Where the millimetres came from, or why there are none.

    Examples
    --------
    >>> import camgui
    >>> scan = camgui.Scan.from_arrays([np.zeros((40, 60))])
    >>> camgui.examine(camgui.Study(), scan, "follicles").step.text
    'Drag across each follicle.'
    """

    step: Step
    results: Sequence[Result] = ()
    key_frames: Sequence[KeyFrame] = ()
    notes: Sequence[str] = ()

    @property
    def to_review(self) -> list[str]:
        frames: dict[tuple[str, str], set[int]] = {}
        for view in self._views:
            if status := caution(view.outline):
                name = view.structure.name + " (second file)" * view.file
                frames.setdefault((name, status), set()).add(view.frame)
        words = {"check": "to be checked", "unreviewed": "not reviewed"}
        loop = any(len(view.scan) > 1 for view in self._views)
        return [
            f"{name}{_on(where) if loop else ''}: {words[status]}"
            for (name, status), where in frames.items()
        ]

    @property
    def scales(self) -> list[str]:
        shown = (item.view.measured for item in self.key_frames)
        return list(dict.fromkeys(scale_sentence(it.unit, it.scale_note) for it in shown))

    @property
    def _views(self) -> list[View]:
        behind = [view for result in self.results for view in result.views]
        return behind + [item.view for item in self.key_frames]

    def __getitem__(self, key: str) -> float:
        return {result.key: result.value for result in reversed(self.results)}[key]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(result.key for result in self.results))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __repr__(self) -> str:
        shown = ", ".join(f"{item.label} {item.text}" for item in self.results if item.main)
        return f"<Findings: {shown or 'none'}>"


@dataclass(frozen=True)
class Exam:
    """`name` is what it calls a structure; a `{}` in it is numbered.

    The `gesture` is a "drag" (or a click), a drag finished as an "ellipse", or three "landmarks".
    With `one_each`, every gesture starts a new structure. `columns` are the keys of its results.
    `label` is the text beside an outline, and `dimensions` the ends of the lines drawn in it.
    """

    key: str
    title: str
    purpose: str
    name: str
    find: Callable[[Work], Findings]
    columns: tuple[str, ...]
    gesture: Literal["drag", "ellipse", "landmarks"] = "drag"
    one_each: bool = False
    two_views: bool = False
    label: Callable[[Measurements], str] = units.diameters
    dimensions: Callable[[Outline, Measurements], np.ndarray] = lambda _, it: it.diameters
    source: str = ""

    def next_name(self, study: Study) -> str:
        """For a structure that is about to be added to the study."""
        taken = {item.name for item in study.structures}
        numbered = self.name if "{}" in self.name else f"{self.name} {{}}"
        names = (self.name.format(1) if n == 1 else numbered.format(n) for n in count(1))
        return next(name for name in names if name not in taken)


def caution(*outlines: Outline) -> str:
    """What every export says of outlines that the user has still to look at."""
    if any(outline.doubtful for outline in outlines):
        return "check"
    return "" if all(outline.reviewed for outline in outlines) else "unreviewed"


def scale_sentence(unit: str, note: str) -> str:
    return f"Source of the millimetres: {note}" if unit == "mm" else f"Pixels, because {note}"


def pending(views: Sequence[View]) -> Step | None:
    """The step that any exam asks for first: look at a doubtful outline, or set a scale."""
    for view in views:
        if caution(view.outline) and not view.file:
            text = f"Check {view.structure.name}: correct it, or accept it."
            return Step(text, "review", view.frame, view.structure.id)
    for view in views:
        if not view.in_mm:
            where = "the second view's" if view.file else "the"
            return Step(f"Set {where} scale to get millimetres.", "scale")
    return None


def each_frame(views: Sequence[View]) -> list[KeyFrame]:
    return [KeyFrame(view.structure.name, view) for view in views]


def _on(frames: set[int]) -> str:
    return f", frame {min(frames) + 1}" if len(frames) == 1 else f", {len(frames)} frames"
