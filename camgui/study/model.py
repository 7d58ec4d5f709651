"""The user's work on one scan. Every edit returns a new study; frames count from 0."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from camgui.errors import CamguiError
from camgui.outline.model import Outline, Point
from camgui.study.calibration import Calibration
from camgui.text import counted

# Okabe and Ito's colours, which colour-blind people can tell apart, the brightest on grey first.
COLOURS = {
    "Yellow": "#f0e442",
    "Sky blue": "#56b4e9",
    "Orange": "#e69f00",
    "Green": "#009e73",
    "Pink": "#cc79a7",
    "Red": "#d55e00",
}
SIDES = "right", "left"
SECOND_VIEW = "second view"  # the choice in which 0.2 kept the fingerprint of a paired file
SECOND_VIEW_OF = "second view of "  # with an id after it, the role of a view that has no name


@dataclass(frozen=True, order=True)
class LabelClass:
    """A kind of structure in a data set, and the value of its pixels in a label image."""

    value: int
    name: str

    @property
    def colour(self) -> str:
        return list(COLOURS.values())[(self.value - 1) % len(COLOURS)]


class Line(NamedTuple):
    """Where a caliper lies."""

    frame: int
    start: Point
    end: Point


@dataclass(frozen=True)
class Annotation:
    """Something marked on a scan: a structure with an outline on some frames, or a caliper.

    Annotations of one visit that share a `name` are views of one finding. `role` says what each
    is to the exam, such as "transverse" or "femur". `side` is "right", "left" or empty, and
    `site` is the user's own words, such as "breast, 10 o'clock".
    """

    id: int
    name: str
    colour: str
    outlines: Mapping[int, Outline] = field(default_factory=dict)
    role: str = ""
    label: LabelClass | None = None
    line: Line | None = None
    side: str = ""
    site: str = ""

    @property
    def is_caliper(self) -> bool:
        return self.line is not None

    @property
    def frames(self) -> list[int]:
        return [self.line.frame] if self.line else list(self.outlines)

    @property
    def class_name(self) -> str:
        """The name of its class. One that is in no class goes by its own name."""
        return (self.label or self).name

    @property
    def caption(self) -> str:
        """The name, with the role unless that adds nothing: "Lesion 1, sagittal"."""
        said = self.role in ("", *SIDES) or self.role.casefold() in self.name.casefold()
        return self.name if said or self.second_view_of else f"{self.name}, {self.role}"

    @property
    def second_view_of(self) -> int | None:
        """The id of the structure that this is another view of, where neither view is named."""
        _, found, id = self.role.partition(SECOND_VIEW_OF)
        return int(id) if found and id.isdecimal() else None

    @property
    def frame(self) -> int:
        return self._line.frame

    @property
    def start(self) -> Point:
        return self._line.start

    @property
    def end(self) -> Point:
        return self._line.end

    @property
    def _line(self) -> Line:
        if self.line is None:
            raise AttributeError("Only a caliper has a frame, a start and an end.")
        return self.line


@dataclass(frozen=True, repr=False)
class Study:
    """The work on one scan. It never changes: each edit returns a new study.

    An edit that changes nothing returns the very same one.

    Parameters
    ----------
    structures, calipers : tuple of Annotation
        They share one series of ids. `annotations` gives both.
    calibration : Calibration or None
        The user's own scale.
    exam : str
        The key of the chosen exam, or "" if none was chosen.
    choices : mapping
        What the exam needs beside outlines, such as a frame. The values are plain JSON.
    empty_frames : frozenset of int
        The frames that the user has marked "nothing here".

    Examples
    --------
    >>> import numpy as np, camgui
    >>> outline = camgui.outline_of(np.pad(np.ones((8, 8)), 4))
    >>> study = camgui.Study().with_outlines(1, {0: outline}).renamed(1, "cyst")
    >>> study
    <Study: 1 outline>
    >>> study.structures[0].name, study.outline(1, frame=0) is outline
    ('cyst', True)
    """

    structures: tuple[Annotation, ...] = ()
    calipers: tuple[Annotation, ...] = ()
    calibration: Calibration | None = None
    exam: str = ""
    choices: Mapping[str, Any] = field(default_factory=dict)
    empty_frames: frozenset[int] = frozenset()

    def __repr__(self) -> str:
        return f"<Study: {self.summary}>"

    @property
    def summary(self) -> str:
        """Such as "12 outlines and 1 caliper"."""
        outlines = sum(len(item.outlines) for item in self.structures)
        counts = {"outline": outlines, "caliper": len(self.calipers)}
        parts = [counted(n, word) for word, n in counts.items() if n]
        return " and ".join(parts) or ("“nothing here”" if self.empty_frames else "no outlines")

    @property
    def has_work(self) -> bool:
        """Whether it holds more than a choice of exam."""
        return bool(self.structures or self.calipers or self.calibration or self.empty_frames)

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return (*self.structures, *self.calipers)

    @property
    def next_id(self) -> int:
        return 1 + max(self._by_id, default=0)

    def annotation(self, id: int | None) -> Annotation | None:
        return None if id is None else self._by_id.get(id)

    def structure(self, id: int | None) -> Annotation | None:
        found = self.annotation(id)
        return found if found and not found.line else None

    def caliper(self, id: int | None) -> Annotation | None:
        found = self.annotation(id)
        return found if found and found.line else None

    def outline(self, id: int | None, frame: int) -> Outline | None:
        structure = self.structure(id)
        return structure.outlines.get(frame) if structure else None

    def outlines_on(self, frame: int) -> list[tuple[Annotation, Outline]]:
        return [(item, item.outlines[frame]) for item in self.structures if frame in item.outlines]

    def calipers_on(self, frame: int) -> list[Annotation]:
        return [item for item in self.calipers if item.frame == frame]

    def frames(self) -> list[int]:
        """The frames that have an outline or a caliper, in order."""
        outlined = (item.outlines for item in self.structures)
        return sorted({item.frame for item in self.calipers}.union(*outlined))

    def next_colour(self) -> str:
        """The least used colour."""
        used = Counter(item.colour for item in self.annotations)
        return min(COLOURS.values(), key=used.__getitem__)

    def with_outlines(self, id: int, outlines: Mapping[int, Outline], name: str = "") -> "Study":
        """Set a structure's outline on some frames. An unused id starts a structure, `name`."""
        study = self._with(empty_frames=self.empty_frames.difference(outlines))
        if old := self.structure(id):
            merged = {**old.outlines, **outlines}
            grown = len(merged) > len(old.outlines)
            return study._changed(id, outlines=_in_order(merged) if grown else merged)
        if self.caliper(id):
            raise CamguiError(f"The id {id} is a caliper's. A new outline can take `next_id`.")
        name = name or self._next_name("Outline")
        new = Annotation(id, name, self.next_colour(), _in_order(outlines))
        return replace(study, structures=(*self.structures, new))

    def with_carried(self, id: int, outlines: Mapping[int, Outline]) -> "Study":
        """Like `with_outlines`, but frames that the user made, imported or signed off stay."""
        if self.structure(id) is None:
            return self

        def is_free(frame: int) -> bool:
            old = self.outline(id, frame)
            return old.carried and not old.reviewed if old else frame not in self.empty_frames

        return self.with_outlines(id, {k: new for k, new in outlines.items() if is_free(k)})

    def accepted(self, id: int, frames: Iterable[int]) -> "Study":
        """Sign off a structure's outlines on these frames. How they were made stays as it was."""
        found = {frame: old.accepted() for frame in frames if (old := self.outline(id, frame))}
        return self.with_outlines(id, found) if found else self

    def with_caliper(
        self, id: int, frame: int, start: Point, end: Point, name: str = ""
    ) -> "Study":
        """Move a caliper. An unused id starts a new one, `name`."""
        line = Line(frame, start, end)
        if self.caliper(id):
            return self._changed(id, line=line)
        if self.structure(id):
            raise CamguiError(f"The id {id} is an outline's. A new caliper can take `next_id`.")
        name = name or self._next_name("Distance")
        new = Annotation(id, name, self.next_colour(), line=line)
        return replace(self, calipers=(*self.calipers, new))

    def without(self, id: int, frame: int | None = None) -> "Study":
        """Remove a caliper, or a structure from one frame or from all of them."""
        old = self.structure(id)
        if old and frame is not None and set(old.outlines) != {frame}:
            return self._changed(id, outlines={k: v for k, v in old.outlines.items() if k != frame})
        return self._with(
            structures=tuple(item for item in self.structures if item.id != id),
            calipers=tuple(item for item in self.calipers if item.id != id),
            choices={k: v for k, v in self.choices.items() if not k.endswith(choice_name("", id))},
        )

    def renamed(self, id: int, name: str) -> "Study":
        return self._changed(id, name=name)

    def recoloured(self, id: int, colour: str) -> "Study":
        return self._changed(id, colour=colour)

    def with_role(self, id: int, role: str) -> "Study":
        """Say what an annotation is to the exam, such as "transverse", "head" or "femur"."""
        return self._changed(id, role=role)

    def with_site(self, id: int, side: str = "", site: str = "") -> "Study":
        """Say where a finding is, such as "right" and "breast, 10 o'clock"."""
        if side.casefold() not in ("", *SIDES):
            raise CamguiError(f"The side is {side!r}: it must be right, left or empty.")
        return self._changed(id, side=side.casefold(), site=site.strip())

    def classed(self, id: int, label: LabelClass | None) -> "Study":
        """Put a structure in a class, whose name and colour it takes, or in none."""
        old = self.structure(id)
        if old is None or old.label == label:
            return self
        if label is None:
            return self._changed(id, label=None)
        taken = any(item.name == label.name and item is not old for item in self.annotations)
        name = self._next_name(label.name, first=2) if taken else label.name
        return self._changed(id, label=label, name=name, colour=label.colour)

    def calibrated(self, calibration: Calibration | None) -> "Study":
        return self._with(calibration=calibration)

    def with_exam(self, exam: str) -> "Study":
        return self._with(exam=exam)

    def with_choice(self, name: str, value: Any) -> "Study":
        """Set one of the exam's choices. None removes it."""
        choices = {**self.choices, name: value}
        return self._with(choices={key: kept for key, kept in choices.items() if kept is not None})

    def marked_empty(self, frame: int, empty: bool = True) -> "Study":
        """Say that a frame has nothing to outline, which removes its outlines, or take it back."""
        if not empty:
            return self._with(empty_frames=self.empty_frames - {frame})
        study = self
        for structure, _ in self.outlines_on(frame):
            study = study.without(structure.id, frame)
        return study._with(empty_frames=self.empty_frames | {frame})

    @cached_property
    def _by_id(self) -> dict[int, Annotation]:
        return {item.id: item for item in self.annotations}

    def _next_name(self, stem: str, first: int = 1) -> str:
        taken = {item.name for item in self.annotations}
        return next(name for number in count(first) if (name := f"{stem} {number}") not in taken)

    def _changed(self, id: int, **changes: Any) -> "Study":
        return self._with(
            structures=tuple(replace(s, **changes) if s.id == id else s for s in self.structures),
            calipers=tuple(replace(c, **changes) if c.id == id else c for c in self.calipers),
        )

    def _with(self, **changes: Any) -> "Study":
        same = all(getattr(self, name) == value for name, value in changes.items())
        return self if same else replace(self, **changes)


def choice_name(what: str, id: int) -> str:
    """The name of a choice about one annotation. It is removed with the annotation."""
    return f"{what} of {id}"


def _in_order(outlines: Mapping[int, Outline]) -> dict[int, Outline]:
    return {frame: outlines[frame] for frame in sorted(outlines)}
