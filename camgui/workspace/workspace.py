"""The one owner of what is open: the scan, its study and visit, the selection, ids and undo.

Call it on one thread only, the window's if there is one.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.io.store.changes import changed_outlines
from camgui.io.store.journal import Change
from camgui.io.store.visits import SavedVisit
from camgui.outline.model import Outline
from camgui.study.model import Annotation, Study
from camgui.study.visit import Visit
from camgui.workspace.events import Event
from camgui.workspace.frames import Frames
from camgui.workspace.history import History
from camgui.workspace.jobs import Jobs
from camgui.workspace.pending import PendingEdit, PendingEdits
from camgui.workspace.shown import ShownFrame


class Workspace(ShownFrame):
    """A new scan emits `scan_closing`, then, with everything in place, each change in turn."""

    def __init__(self, jobs: Jobs | None = None) -> None:
        super().__init__(jobs or Jobs())
        self.scan_closing: Event[[]] = Event()  # the old scan and study are still here
        self.scan_changed: Event[[]] = Event()
        self.study_changed: Event[[]] = Event()  # for any reason, a new scan included
        self.edited: Event[[Change]] = Event()  # by the user's edit, undo or redo
        self.visit_changed: Event[[]] = Event()  # any of its studies, its details or its files
        self.selection_changed: Event[[]] = Event()
        self.read_only_changed: Event[[]] = Event()
        self.hiding_changed: Event[[]] = Event()
        self.closing: Event[[]] = Event()
        self.said: Event[[str]] = Event()
        self.failed = self.jobs.failed
        self.history = History(Study())
        self.pending = PendingEdits(self.jobs, lambda: self.study, self._apply)
        self.pending.refused.connect(self.say)
        self.structure_id: int | None = None  # None: the next click starts a new outline
        self.caliper_id: int | None = None
        self.read_only = ""  # the reason, if edits are refused
        self.details_hidden = False
        # Each is asked before the scan is left, and answers False to keep it open.
        self.guards: list[Callable[[], bool]] = []
        self.saved_visit = SavedVisit.alone(None)  # its study of the open scan may be out of date
        self._visit: tuple[Study, SavedVisit, Visit] | None = None
        self._expecting_work = False
        self._last_id = 0

    @property
    def study(self) -> Study:
        return self.history.study

    @property
    def visit(self) -> Visit | None:
        """The open scan's visit, with its present study. Any thread may read the value."""
        if (scan := self.scan) is None:
            return None
        study, saved = self.study, self.saved_visit
        if self._expecting_work and scan.path in saved.work:
            study = saved.work[scan.path][0]
        if not (self._visit and self._visit[0] is study and self._visit[1] is saved):
            self._visit = study, saved, saved.with_study(scan, study).visit(scan)
        return self._visit[2]

    @property
    def visit_id(self) -> str:
        """The same for all the images of one visit."""
        return self.saved_visit.id

    @property
    def structure(self) -> Annotation | None:
        return self.study.structure(self.structure_id)

    @property
    def outline(self) -> Outline | None:
        """The selected structure's, on the frame on screen."""
        return self.study.outline(self.structure_id, self.frame)

    @property
    def selected(self) -> Annotation | None:
        caliper = self.study.caliper(self.caliper_id)
        return caliper if caliper and caliper.frame == self.frame else self.structure

    @property
    def can_undo(self) -> bool:
        """An edit that is still being worked out counts: the undo waits for it."""
        return bool(self.history.undo_text or self.pending)

    def wording(self, message: str | CamguiError) -> str:
        """An error names its file only while details are shown."""
        if self.details_hidden and isinstance(message, CamguiError):
            return cause_of(message)
        return str(message)

    def say(self, message: str | CamguiError) -> None:
        """A passing message."""
        self.said.emit(self.wording(message))

    def fail(self, error: str | CamguiError) -> None:
        """A message that the user must dismiss."""
        self.failed.emit(CamguiError(error) if isinstance(error, str) else error)

    def show(self, frames: Frames | None, *, forming: bool = True) -> bool:
        """Replace the scan with one whose first frame is decoded. False if a guard objects.

        Call it through `pending.when_empty`: edits belong to the scan that is being left.
        """
        if not self.may_leave():
            return False
        if self.frames:
            self.scan_closing.emit()
        self._enter_visit(frames.scan if frames else None)
        self.frames, self.wanted_frame = frames, 0
        self.history = History(self._with_visits_exam(Study()))
        self.structure_id = self.caliper_id = None
        self._last_id = 0
        self.set_read_only("")
        self.jobs.leave("scan")
        self._move_to(frames.get(0) if frames else None)
        self.scan_changed.emit()
        self._announce_study()
        self._announce_frame(forming)
        return True

    def may_leave(self) -> bool:
        return all(guard() for guard in self.guards)

    def close(self) -> None:
        if self.frames:
            self.scan_closing.emit()
        self.closing.emit()
        self.jobs.close()

    def expect_saved_work(self) -> None:
        """Call when a scan has just opened. Edits wait for `restore`, and so build on that work."""
        self.pending.held = self._expecting_work = True

    def restore(self, study: Study, past: Iterable[tuple[str, Study]] = ()) -> None:
        """Take up saved work. `past` has each edit and the study before it, oldest first."""
        taken = study.next_id - 1
        if self.pending.held and self._last_id:  # items begun meanwhile follow the saved ones
            for edit in self.pending:
                edit.id += taken if edit.id else 0
            self.structure_id = self.structure_id and self.structure_id + taken
            self.caliper_id = self.caliper_id and self.caliper_id + taken
            self._last_id += taken
        elif self.structure is None and study.structures:  # go on where it was left
            self.structure_id = study.structures[-1].id
        self.history = History(self._with_visits_exam(study), past)
        self._expecting_work = False
        self._last_id = max(self._last_id, taken)
        self._announce_study()
        self.pending.release()

    def set_saved_visit(self, saved: SavedVisit) -> None:
        """Take up the rest of the open scan's visit."""
        self.saved_visit, study = saved, self.study
        self.history.study = self._with_visits_exam(study)
        self.visit_changed.emit() if self.study is study else self._announce_study()

    def select(self, id: int | None) -> None:
        if self.study.caliper(id):
            self.caliper_id = id
        else:
            self.structure_id, self.caliper_id = id, None
        self.selection_changed.emit()

    def new_id(self) -> int:
        """Never given twice while a scan is open, so an undone item's id is safe to redo."""
        self._last_id += 1
        return self._last_id

    def edit(self, text: str, change: Callable[[Study], Study], *, series: object = None) -> None:
        """Make a quick, undoable edit, after any that are still being worked out."""
        self.pending.add(
            PendingEdit(text, lambda study, _: change(study), self.frame, series=series)
        )

    def undo(self) -> None:
        self.pending.add(partial(self._travel, History.undo))

    def redo(self) -> None:
        self.pending.add(partial(self._travel, History.redo))

    def set_read_only(self, reason: str) -> None:
        if reason != self.read_only:
            self.read_only = reason
            self.read_only_changed.emit()

    def hide_details(self, hidden: bool) -> None:
        """Keep the patient, the date and file names, which are often patients', off the screen."""
        if hidden != self.details_hidden:
            self.details_hidden = hidden
            self.hiding_changed.emit()

    def _enter_visit(self, scan: Scan | None) -> None:
        """Stay in the visit, with the study that is being left, if the new scan belongs to it."""
        saved = self.saved_visit
        if self.scan and not self._expecting_work:
            saved = saved.with_study(self.scan, self.study)
            saved = replace(saved, exam=self.study.exam or saved.exam)
        self.saved_visit = saved if scan and saved.holds(scan) else SavedVisit.alone(scan)
        self._expecting_work = False

    def _with_visits_exam(self, study: Study) -> Study:
        """An image that has no annotations yet goes on with the exam that its visit is in."""
        return study if study.exam or study.annotations else study.with_exam(self.saved_visit.exam)

    def _announce_study(self) -> None:
        self.study_changed.emit()
        self.visit_changed.emit()

    def _apply(self, edit: PendingEdit, study: Study) -> None:
        if self.read_only:
            self.say(self.read_only)
        elif study is not self.study or edit.effect:
            self._announce_edit(self.history.push(edit.text, study, edit.series, edit.effect))

    def _travel(self, move: Callable[[History], Change | None]) -> None:
        """Undo or redo, and show the outline that changed, which may be on another frame."""
        before = self.study
        if not (change := move(self.history)):
            return
        self._announce_edit(change)
        if len(changed := list(changed_outlines(before, self.study))) == 1:
            id, frame, _ = changed[0]
            self.select(id)
            self.set_frame(frame)

    def _announce_edit(self, change: Change) -> None:
        self._last_id = max(self._last_id, self.study.next_id - 1)
        self._announce_study()
        self.edited.emit(change)
