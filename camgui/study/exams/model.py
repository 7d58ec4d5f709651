"""What an exam is: the roles that it needs filled, and a pure function that gives its results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from camgui.outline.model import Outline
from camgui.study.exams import units
from camgui.study.exams.results import Finding, Findings, Quantity
from camgui.study.exams.views import View
from camgui.study.measure import Measurements
from camgui.study.model import Study
from camgui.study.patient import ScanHeader, VisitDetails


@dataclass(frozen=True)
class Role:
    """One view that an exam needs, and how the user gives it.

    The `gesture` is a "drag" (or a click), a drag finished as an "ellipse", three "landmarks", or
    a "caliper". `prompt` asks for it, with `{}` for the finding's name. `calipers` is how many
    can stand in for an outline. With `needs_review`, the gesture alone signs nothing off.
    `name` is for annotations that are named by their role. `label` gives the text beside an
    outline, and `dimensions` the ends of the lines that are drawn in it.
    """

    key: str
    title: str
    gesture: Literal["drag", "ellipse", "landmarks", "caliper"] = "drag"
    prompt: str = "Drag across {}."
    calipers: int = 0
    needs_review: bool = False
    name: str = ""
    label: Callable[[Measurements], str] = units.diameters
    dimensions: Callable[[Outline, Measurements], np.ndarray] = lambda _, it: it.diameters

    @property
    def calipers_needed(self) -> int:
        return self.calipers or int(self.gesture == "caliper")


@dataclass(frozen=True)
class Exam:
    """A kind of examination. `name` is what it calls a finding, and a `{}` in it is numbered.

    `find` is given the visit's findings, each with its views, and the visit's details. It returns
    the results, with any notes. The worksheet, the pictures and the usual steps are added for it.

    `grouping` says which annotations make one finding:

    - "named": those that share a name, as the two views of a lesion do.
    - "single": all of them, whatever their names, unless a role is filled twice.
    - "by role": any number that share a role, as the follicles of one ovary do.
    - "none": each is a finding of its own.

    With `alternatives`, the roles are views of one thing, so an outline can be measured before
    the user says which it is, and `prompt` asks for that first outline. `sites` are offered for a
    finding's site, and with none the exam asks for no side or site. `after_edit` may amend a
    study after each edit, given the study before it.
    """

    key: str
    title: str
    purpose: str
    name: str
    roles: tuple[Role, ...]
    quantities: tuple[Quantity, ...]
    find: Callable[[Sequence[Finding], VisitDetails], Findings]
    grouping: Literal["named", "single", "by role", "none"] = "named"
    alternatives: bool = False
    prompt: str = ""
    sites: tuple[str, ...] = ()
    needs_dates: bool = False
    after_edit: Callable[[Study, Study, ScanHeader], Study] | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(quantity.key for quantity in self.quantities)

    @property
    def asks_for_role(self) -> bool:
        """Whether the user is asked which view an outline is, rather than prompted for each."""
        return self.alternatives and self.grouping != "by role"

    def covers(self, other: "Exam") -> bool:
        """Whether it is the other, or needs all that the other does and more."""
        return other is self or set(other.roles) < set(self.roles)

    def role(self, key: str = "") -> Role:
        """The role with that key, in any letter case, or else the first."""
        return self.role_named(key) or self.roles[0]

    def role_named(self, word: str) -> Role | None:
        """The role whose key or title this is, in any letter case."""
        word = word.strip().casefold()
        named = (it for it in self.roles if word in (it.key.casefold(), it.title.casefold()))
        return next(named, None)

    def label(self, measured: Measurements, role: str = "") -> str:
        """An outline's size, as this exam gives it."""
        return self.role(role).label(measured)

    def dimensions(self, outline: Outline, measured: Measurements, role: str = "") -> np.ndarray:
        """The ends of the lines to draw in an outline, as (n, 2, 2) in pixels."""
        return self.role(role).dimensions(outline, measured)

    def size_of(self, view: View) -> str:
        if view.is_caliper:
            return units.length(view.distance, view.spacing.unit)
        return self.label(view.measured, view.annotation.role)

    def caption(self, view: View) -> str:
        """The text beside an annotation on its image."""
        return f"{view.annotation.caption}  {self.size_of(view)}"

    def new_name(self, taken: Iterable[str], role: str = "") -> str:
        """The first name for a finding that is not yet taken."""
        used = {name.casefold() for name in taken}
        pattern = (self.role(role).name if role else "") or self.name
        numbered = pattern if "{}" in pattern else f"{pattern} {{}}"
        names = (pattern.format(1) if n == 1 else numbered.format(n) for n in count(1))
        return next(name for name in names if name.casefold() not in used)
