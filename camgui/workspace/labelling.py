"""Labelling a folder: its classes, the class of the next outline, and what is left to do."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.names import plain
from camgui.io.source import fingerprint
from camgui.io.store.classes import add_classes, classes_of, set_classes
from camgui.io.store.saved_work import study_of
from camgui.study.exams.catalogue import exam_of
from camgui.study.model import LabelClass, Study
from camgui.workspace.events import Event
from camgui.workspace.workspace import Workspace

_SURVEYED_AT_ONCE = 20


class State(Enum):
    """How far an image has been labelled."""

    TO_DO = auto()
    TO_REVIEW = auto()
    DONE = auto()
    EMPTY = auto()  # marked "nothing here"

    @property
    def left(self) -> bool:
        return self in (State.TO_DO, State.TO_REVIEW)


def state_of(study: Study) -> State:
    # An exam that asks for a review, as the heart's does, reads two frames of a carried loop.
    key_frames_only = any(role.needs_review for role in exam_of(study).roles)
    for item in study.structures:
        needed = min(2, len(item.outlines)) if key_frames_only else len(item.outlines)
        if sum(outline.settled for outline in item.outlines.values()) < needed:
            return State.TO_REVIEW
    if study.structures or study.calipers:
        return State.DONE
    return State.EMPTY if study.empty_frames else State.TO_DO


def survey(paths: Sequence[Path]) -> Iterator[dict[Path, State]]:
    """The state of each file's saved work, a few files at a time. For a worker thread."""
    for start in range(0, len(paths), _SURVEYED_AT_ONCE):
        states = dict.fromkeys(paths[start : start + _SURVEYED_AT_ONCE], State.TO_DO)
        for path in states:
            with contextlib.suppress(CamguiError):
                states[path] = state_of(study_of(fingerprint(path)))
        yield states


def relabelled(study: Study, renamed: Mapping[str, LabelClass]) -> Study:
    """The study, with a new class in place of each old one, which is given by its plain name."""
    for item in study.structures:
        if item.label and (label := renamed.get(plain(item.label.name))):
            study = study.classed(item.id, label)
    return study


class Labelling:
    """The open folder's classes, and which of them is current.

    It is `on` for a scan whose folder has classes, unless the user has switched it off.
    """

    def __init__(self, workspace: Workspace, wanted: bool = True) -> None:
        self.changed: Event[[]] = Event()
        self.classes: tuple[LabelClass, ...] = ()
        self.wanted = wanted
        self.listed: Path | None = None  # the folder that the user opened
        self._workspace = workspace
        self._name = ""  # of the current class, made plain
        workspace.scan_changed.connect(self.read_classes)
        workspace.study_changed.connect(self._add_studys_classes)
        workspace.study_changed.connect(self._follow_selection)
        workspace.selection_changed.connect(self._follow_selection)

    @property
    def on(self) -> bool:
        return self.wanted and bool(self.classes)

    @property
    def current(self) -> LabelClass | None:
        """The class of the selected structure, and of the next new one."""
        chosen = (label for label in self.classes if plain(label.name) == self._name)
        return next(chosen, self.classes[0]) if self.on else None

    def want(self, wanted: bool) -> None:
        self.wanted = wanted
        self.changed.emit()

    def read_classes(self) -> None:
        folder = self.folder
        if (classes := classes_of(folder) if folder else ()) != self.classes:
            self.classes = classes
            self.changed.emit()

    def set_classes(self, labels: Iterable[LabelClass]) -> None:
        if folder := self.folder:
            current, labels = self.current, list(labels)
            set_classes(folder, labels)
            renamed = (it.name for it in labels if current and it.value == current.value)
            self._name = plain(next(renamed, ""))
            self.read_classes()

    def choose(self, label: LabelClass) -> None:
        """The next gesture starts a structure of this class."""
        self._workspace.select(None)
        self._name = plain(label.name)
        self.changed.emit()

    def move_to(self, label: LabelClass) -> None:
        """Change the class of the selected structure."""
        if id := self._workspace.structure_id:
            self._workspace.edit("Change class", lambda study: study.classed(id, label))
        else:
            self._workspace.say("Select an outline first.")

    def toggle_nothing_here(self) -> None:
        frame = self._workspace.frame
        self._workspace.edit(
            "Nothing here", lambda study: study.marked_empty(frame, frame not in study.empty_frames)
        )

    def accept_frame(self) -> None:
        frame = self._workspace.frame

        def accepted(study: Study) -> Study:
            left = {item.id: it for item, it in study.outlines_on(frame) if not it.settled}
            structures = tuple(  # in one pass, since there may be hundreds
                replace(item, outlines={**item.outlines, frame: left[item.id].accepted()})
                if item.id in left
                else item
                for item in study.structures
            )
            return replace(study, structures=structures) if left else study

        self._workspace.edit("Accept the outlines", accepted)

    @property
    def folder(self) -> Path | None:
        """The folder whose list of classes holds for the open scan, or that would get one."""
        scan, listed = self._workspace.scan, self.listed
        if not (scan and scan.path):
            return None
        own = scan.path.parent
        return listed if listed and own.is_relative_to(listed) and not classes_of(own) else own

    def _follow_selection(self) -> None:
        """Make the selected outline's class the current one, since a gesture would correct it."""
        selected = self._workspace.structure
        if selected and selected.label and (name := plain(selected.label.name)) != self._name:
            self._name = name
            self.changed.emit()

    def _add_studys_classes(self) -> None:
        """List any class of the study's that the folder lacks, as after an import or a move."""
        known = {plain(label.name) for label in self.classes}
        labels = dict.fromkeys(item.label for item in self._workspace.study.structures)
        new = [label for label in labels if label and plain(label.name) not in known]
        if new and (folder := self.folder):
            with contextlib.suppress(CamguiError):  # autosave reports a store that is not working
                add_classes(folder, new)
            self.read_classes()
