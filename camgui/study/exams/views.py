"""What an exam looks at: the work on one scan, and perhaps on a second of the same visit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar
from weakref import WeakKeyDictionary

from camgui.errors import CamguiError
from camgui.outline.model import Outline
from camgui.study.calibration import Scale
from camgui.study.measure import Measurements, measure_shape
from camgui.study.model import Structure, Study

SECOND_VIEW_NAME = "{}, second view"
_SECOND = "second view of {}"  # its role, by id, which outlasts a renaming
_KNOWN: WeakKeyDictionary[Outline, dict[object, Any]] = WeakKeyDictionary()

Value = TypeVar("Value")


class Header(Protocol):
    """What an exam needs of a scan. It decodes no frame."""

    @property
    def scale(self) -> Scale: ...
    @property
    def frame_times(self) -> Sequence[float] | None: ...
    @property
    def axis(self) -> str: ...
    @property
    def slice_spacing(self) -> float | None: ...
    @property
    def patient_key(self) -> str: ...
    @property
    def date(self) -> str: ...
    def __len__(self) -> int: ...


@dataclass(frozen=True, eq=False)
class View:
    """One structure on one frame. `file` is 0 for the scan itself and 1 for the second file."""

    study: Study
    scan: Header
    structure: Structure
    frame: int
    file: int = 0

    @property
    def outline(self) -> Outline:
        return self.structure.outlines[self.frame]

    @property
    def measured(self) -> Measurements:
        return remembered(measure_shape, self.outline, self.scan.scale, self.study.calibration)

    @property
    def in_mm(self) -> bool:
        return self.measured.unit == "mm"

    def on(self, frame: int) -> "View":
        return replace(self, frame=frame)


@dataclass(frozen=True)
class Work:
    """`frame` is the one on show: a structure is read there if it can be, else at its largest."""

    study: Study
    scan: Header
    other: tuple[Study, Header] | None = None
    frame: int | None = None

    def __post_init__(self) -> None:
        if self.other:
            check_same_visit(self.scan, self.other[1])

    def views(self) -> list[View]:
        """One for each structure, the second views among them."""
        structures = (item for item in self.study.structures if item.outlines)
        return [View(self.study, self.scan, s, _frame_of(s, self.frame)) for s in structures]

    def pairs(self) -> list[tuple[View, View | None]]:
        """Each structure with its second view: in this file, or its namesake in the other."""
        views = self.views()
        roles = {_SECOND.format(view.structure.id) for view in views}
        seconds = {view.structure.role: view for view in views if view.structure.role in roles}
        firsts = [view for view in views if view not in seconds.values()]
        others = [replace(v, file=1) for v in Work(*self.other).views()] if self.other else []
        pairs = []
        for view in firsts:
            namesakes = [v for v in others if v.structure.name == view.structure.name]
            fitting = others if len(firsts) == len(others) == 1 else namesakes
            second = seconds.get(_SECOND.format(view.structure.id))
            pairs.append((view, second or (fitting[0] if len(fitting) == 1 else None)))
        return pairs


def as_second_view(study: Study, id: int, of: int) -> Study:
    """Make one structure the second view of another in the same file, and name it so."""
    first = study.structure(of)
    if first is None or id == of:
        return study
    return study.with_role(id, _SECOND.format(of)).renamed(id, SECOND_VIEW_NAME.format(first.name))


def check_same_visit(first: Header, second: Header) -> None:
    """Refuse two files that are, or may be, of two patients or two days."""
    if bool(first.patient_key) != bool(second.patient_key):
        raise CamguiError("Only one of the two views names its patient, so they cannot be joined.")
    if first.patient_key != second.patient_key:
        raise CamguiError("The two views are of different patients.")
    if first.date and second.date and first.date != second.date:
        raise CamguiError("The two views were taken on different days.")


def remembered(measure: Callable[..., Value], outline: Outline, *given: object) -> Value:
    """The window asks again after every edit and frame, when nearly all outlines are the same."""
    known, key = _KNOWN.setdefault(outline, {}), (measure, *given)
    if key not in known:
        known[key] = measure(outline, *given)
    return known[key]


def area_of(outline: Outline) -> float:
    """In pixels."""
    return remembered(Outline.area, outline)


def _frame_of(structure: Structure, shown: int | None) -> int:
    outlines = structure.outlines
    if shown is not None and shown in outlines:
        return shown
    return max(outlines, key=lambda frame: (outlines[frame].reviewed, area_of(outlines[frame])))
