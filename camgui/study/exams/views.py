"""A view is one annotation on one frame of one scan: what every result rests on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from camgui.outline.model import Outline
from camgui.study.calibration import Spacing
from camgui.study.measure import Measurements, measure_distance, measure_shape
from camgui.study.model import Annotation, Study, choice_name
from camgui.study.patient import ScanHeader

_KNOWN: WeakKeyDictionary[Outline, dict[object, Any]] = WeakKeyDictionary()

Measure = TypeVar("Measure")


@dataclass(frozen=True, eq=False)
class View:
    """One annotation on one frame.

    `file` is the scan's place in its visit. It tells files apart, and no result may depend on it.
    `role` is the key of the exam's role that the annotation fills, or empty. Files share a
    `pairing` if a person put them together: only then are views with no role joined across them.
    """

    study: Study
    scan: ScanHeader
    annotation: Annotation
    frame: int
    file: int = 0
    role: str = ""
    pairing: int = 0

    @property
    def key(self) -> tuple[int, int]:
        """The same for every frame of one annotation, and different for any other in the visit."""
        return self.file, self.annotation.id

    @property
    def is_caliper(self) -> bool:
        return self.annotation.is_caliper

    @property
    def outline(self) -> Outline:
        """The structure's outline on this frame. A caliper has none."""
        return self.annotation.outlines[self.frame]

    @cached_property
    def measured(self) -> Measurements:
        """The measures of the structure's outline."""
        return remembered(measure_shape, self.outline, self.scan.scale, self.study.calibration)

    @property
    def distance(self) -> float:
        """A caliper's length, or a structure's longest diameter, in `spacing.unit`."""
        return self._caliper[0] if self.is_caliper else self.measured.longest_diameter

    @property
    def spacing(self) -> Spacing:
        if self.is_caliper:
            return self._caliper[1]
        return Spacing(self.measured.mm_per_pixel, self.measured.scale_note, self.scan.scale.aspect)

    @property
    def in_mm(self) -> bool:
        return self.spacing.unit == "mm"

    @property
    def status(self) -> str:
        """Either "check", "unreviewed" or empty."""
        return "" if self.is_caliper else caution(self.outline)

    def on(self, frame: int) -> "View":
        return replace(self, frame=frame)

    @cached_property
    def _caliper(self) -> tuple[float, Spacing]:
        ends = self.annotation.start, self.annotation.end
        return measure_distance(*ends, self.scan.scale, self.study.calibration)


def frame_to_read(study: Study, annotation: Annotation, asked: int | None = None) -> int:
    """The frame asked for, or the one that the user chose, or else the largest reviewed one."""
    outlines = annotation.outlines
    if len(outlines) < 2:
        return annotation.frames[0]
    for frame in (asked, study.choices.get(choice_name("frame", annotation.id))):
        if isinstance(frame, int) and frame in outlines:
            return frame
    return max(outlines, key=lambda frame: (outlines[frame].reviewed, outlines[frame].area()))


def caution(*outlines: Outline) -> str:
    """The mark that exports give some outlines: "check", "unreviewed", or none if all is well."""
    if any(outline.doubtful for outline in outlines):
        return "check"
    return "" if all(outline.reviewed for outline in outlines) else "unreviewed"


def status_of(views: Iterable[View]) -> str:
    """The `caution` for whatever rests on all these views."""
    return caution(*(view.outline for view in views if not view.is_caliper))


def remembered(measure: Callable[..., Measure], outline: Outline, *given: object) -> Measure:
    """`measure(outline, *given)`, cached, because the window asks again after every edit."""
    known, key = _KNOWN.setdefault(outline, {}), (measure, *given)
    if key not in known:
        known[key] = measure(outline, *given)
    return known[key]
