"""The user's work on one scan. Every edit returns a new study; frames count from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from camgui.outline.model import Outline, Point
from camgui.study.calibration import Calibration

# Okabe and Ito's colours, which colour-blind people can tell apart, the brightest on grey first.
COLOURS = {
    "Yellow": "#f0e442",
    "Sky blue": "#56b4e9",
    "Orange": "#e69f00",
    "Green": "#009e73",
    "Pink": "#cc79a7",
    "Red": "#d55e00",
}


@dataclass(frozen=True)
class Structure:
    """A named, coloured thing, and its outline on each frame that has one."""

    id: int
    name: str
    colour: str
    outlines: Mapping[int, Outline] = field(default_factory=dict)


@dataclass(frozen=True)
class Caliper:
    """A distance between two points of one frame."""

    id: int
    name: str
    colour: str
    frame: int
    start: Point
    end: Point


@dataclass(frozen=True)
class Study:
    """Structures and calipers, which share one series of ids, and the user's own calibration."""

    structures: tuple[Structure, ...] = ()
    calipers: tuple[Caliper, ...] = ()
    calibration: Calibration | None = None

    @property
    def next_id(self) -> int:
        return 1 + max((item.id for item in self._items), default=0)

    def structure(self, id: int | None) -> Structure | None:
        return next((item for item in self.structures if item.id == id), None)

    def caliper(self, id: int | None) -> Caliper | None:
        return next((item for item in self.calipers if item.id == id), None)

    def outline(self, id: int | None, frame: int) -> Outline | None:
        structure = self.structure(id)
        return structure.outlines.get(frame) if structure else None

    def outlines_on(self, frame: int) -> list[tuple[Structure, Outline]]:
        return [(item, item.outlines[frame]) for item in self.structures if frame in item.outlines]

    def calipers_on(self, frame: int) -> list[Caliper]:
        return [item for item in self.calipers if item.frame == frame]

    def frames(self) -> list[int]:
        """The frames that have an outline or a caliper, in order."""
        outlined = {frame for item in self.structures for frame in item.outlines}
        return sorted(outlined | {item.frame for item in self.calipers})

    def next_colour(self) -> str:
        """The least used colour."""
        used = [item.colour for item in self._items]
        return min(COLOURS.values(), key=used.count)

    def with_outlines(self, id: int, outlines: Mapping[int, Outline]) -> "Study":
        """Set a structure's outline on some frames. An unused id starts a new structure."""
        old = self.structure(id)
        if old is None:
            new = Structure(id, self._next_name("Outline"), self.next_colour(), dict(outlines))
            return replace(self, structures=(*self.structures, new))
        return self._changed(id, outlines=dict(sorted({**old.outlines, **outlines}.items())))

    def with_carried(self, id: int, outlines: Mapping[int, Outline]) -> "Study":
        """Like `with_outlines`, but frames that the user made or accepted stay as they are."""
        old = self.structure(id)
        if old is None:
            return self
        reviewed = {frame: kept for frame, kept in old.outlines.items() if kept.reviewed}
        return self.with_outlines(id, {**outlines, **reviewed})

    def accepted(self, id: int, frames: list[int]) -> "Study":
        """Mark the carried outlines on these frames as reviewed."""
        found = {frame: self.outline(id, frame) for frame in frames}
        changed = {
            frame: replace(outline, origin="edited")
            for frame, outline in found.items()
            if outline and not outline.reviewed
        }
        return self.with_outlines(id, changed) if changed else self

    def with_caliper(self, id: int, frame: int, start: Point, end: Point) -> "Study":
        """Move a caliper. An unused id starts a new one."""
        if self.caliper(id):
            return self._changed(id, frame=frame, start=start, end=end)
        new = Caliper(id, self._next_name("Distance"), self.next_colour(), frame, start, end)
        return replace(self, calipers=(*self.calipers, new))

    def without(self, id: int, frame: int | None = None) -> "Study":
        """Remove a caliper, or a structure from one frame or from all of them."""
        old = self.structure(id)
        if old and frame is not None and set(old.outlines) != {frame}:
            return self._changed(id, outlines={k: v for k, v in old.outlines.items() if k != frame})
        return replace(
            self,
            structures=tuple(item for item in self.structures if item.id != id),
            calipers=tuple(item for item in self.calipers if item.id != id),
        )

    def renamed(self, id: int, name: str) -> "Study":
        return self._changed(id, name=name)

    def recoloured(self, id: int, colour: str) -> "Study":
        return self._changed(id, colour=colour)

    def calibrated(self, calibration: Calibration | None) -> "Study":
        return replace(self, calibration=calibration)

    @property
    def _items(self) -> tuple[Structure | Caliper, ...]:
        return (*self.structures, *self.calipers)

    def _next_name(self, stem: str) -> str:
        taken = {item.name for item in self._items}
        return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)

    def _changed(self, id: int, **changes: Any) -> "Study":
        return replace(
            self,
            structures=tuple(replace(s, **changes) if s.id == id else s for s in self.structures),
            calipers=tuple(replace(c, **changes) if c.id == id else c for c in self.calipers),
        )
