"""Saving every edit, restoring it, and standing back while another window has the scan."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.io.store.journal import Change, Kind
from camgui.io.store.saved_work import Kept, SavedWork, change_saved, work_on_same_pixels
from camgui.study.model import Study
from camgui.workspace.events import Event
from camgui.workspace.workspace import Workspace

ELSEWHERE = "This scan is open in another window, so it is read-only here until that one closes."
RETRY_SECONDS = 2.0
_FRAME_REST_SECONDS = 0.5


@dataclass(eq=False)
class _Slot:
    """One scan's place on disk. Every save names its slot, so none can reach another scan's."""

    scan: Scan
    work: SavedWork | None = None
    loaded: bool = False
    writable: bool = False
    unsaved: deque[Change] = field(default_factory=deque)  # each leaves once it is on the disk
    frame: int = 0
    saved_frame: int = 0
    problem: str = ""
    edited_at: Path | None = None  # the identical file that the work was done on, if another
    offer: Kept | None = None


class Keeper:
    """Locks, reads and writes happen in order on one thread of its own.

    Call it on the workspace's thread, where `changed` is emitted too.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.changed: Event[[]] = Event()
        self._workspace, self._jobs = workspace, workspace.jobs
        self._disk = ThreadPoolExecutor(1, "keeper")
        self._slot: _Slot | None = None
        self._timer: threading.Timer | None = None
        workspace.scan_changed.connect(self._enter)
        workspace.scan_closing.connect(self._leave)
        workspace.edited.connect(self._record)
        workspace.frame_changed.connect(self._follow_frame)
        workspace.pending.changed.connect(self.changed.emit)
        workspace.closing.connect(self._disk.shutdown)

    @property
    def state(self) -> str:
        """A word for the user. It is "Saved" only while all that is on screen is on the disk."""
        slot, workspace = self._slot, self._workspace
        if slot is None:
            return "Work on a sample is not kept" if workspace.scan else ""
        if workspace.read_only:
            return "Read-only"
        if slot.unsaved or workspace.pending:
            return "Not saved" if self.problem else "Saving…"
        return "Saved" if workspace.study.has_work or workspace.can_undo else ""

    @property
    def problem(self) -> str:
        """Why the latest edit is not on disk, if saving it failed."""
        return self._slot.problem if self._slot and self._slot.unsaved else ""

    @property
    def edited_at(self) -> Path | None:
        """The file with the same bytes that the work on screen was done on, if it is another."""
        return self._slot.edited_at if self._slot and self._workspace.study.has_work else None

    @property
    def offer(self) -> Kept | None:
        """While the scan has no work: the latest on a file with the same pixels and other bytes."""
        return self._slot.offer if self._slot and not self._workspace.study.has_work else None

    def take_offer(self) -> None:
        if offer := self.offer:
            self._workspace.edit("Take over the work", lambda _: offer.study)
            self._workspace.set_frame(offer.frame)

    def flush(self) -> bool:
        """Wait for the latest edit to reach the disk, and say whether it did."""
        if self._slot and self._slot.unsaved:
            self._save().result()
        return not self.problem

    def change(self, scan: Scan, text: str, change: Callable[[Study], Study]) -> Study:
        """`change_saved` for a job's thread: the open scan gets an edit like any other."""
        slot = self._slot
        if not (slot and slot.scan.fingerprint == scan.fingerprint):
            self._disk.submit(lambda: None).result()  # a scan that was just left is let go first
            return change_saved(scan, text, change)
        before = self._workspace.study
        if not slot.writable:
            raise CamguiError(self._workspace.read_only or "its saved work is still being read")
        after = change(before)

        def apply() -> None:
            if slot is self._slot:
                self._workspace.edit(text, lambda now: after if now is before else change(now))

        self._jobs.post(apply)
        return after

    def _enter(self) -> None:
        scan = self._workspace.scan
        if scan and scan.source:
            self._slot = _Slot(scan)
            self._workspace.expect_saved_work()
            self._load(self._slot)
        self.changed.emit()

    def _leave(self) -> None:
        if slot := self._slot:
            self._save()
            self._disk.submit(lambda: slot.work.release() if slot.work else None)
        self._slot = None
        self._later(None)

    def _load(self, slot: _Slot) -> None:
        def work() -> tuple[Kept | None, bool]:
            slot.work = slot.work or SavedWork(slot.scan)  # hashes here, where no save waits for it
            try:
                return self._disk.submit(self._claim, slot).result()
            except RuntimeError:  # the window closed meanwhile
                return None, False

        def failed(error: CamguiError) -> None:
            reason = f"This scan is read-only, as its saved work cannot be read: {cause_of(error)}."
            self._take(slot, None if slot.loaded else Kept(), reason)

        def done(found: tuple[Kept | None, bool]) -> None:
            self._take(slot, found[0], "" if found[1] else ELSEWHERE)

        self._jobs.latest("saved work", work, done, failed=failed, scope="scan")

    def _claim(self, slot: _Slot) -> tuple[Kept | None, bool]:
        assert slot.work is not None
        if slot is not self._slot:
            return None, False
        try:
            ours = slot.work.claim()
        except CamguiError:
            ours = True  # nobody can write there; the first edit will say so
        return slot.work.load() if ours or not slot.loaded else None, ours

    def _take(self, slot: _Slot, kept: Kept | None, read_only: str) -> None:
        workspace = self._workspace
        slot.writable = not read_only
        workspace.set_read_only(read_only)
        if read_only:
            self._later(partial(self._load, slot), RETRY_SECONDS)
        if kept:
            if not slot.loaded and workspace.wanted_frame == 0:
                workspace.set_frame(kept.frame)
            slot.loaded, slot.saved_frame = True, kept.frame
            slot.edited_at = kept.path if _differ(kept.path, slot.scan.path) else None
            workspace.restore(kept.study, kept.past if slot.writable else ())
            if kept.notice:
                workspace.fail(kept.notice)
            if slot.writable:
                self._look_at_pixels(slot, kept.study)
        self.changed.emit()

    def _look_at_pixels(self, slot: _Slot, study: Study) -> None:
        def work() -> list[Kept]:
            assert slot.work is not None
            slot.work.note_pixels()
            return [] if study.has_work else work_on_same_pixels(slot.scan)

        def done(found: list[Kept]) -> None:
            slot.offer = found[0] if found else None
            self.changed.emit()

        self._jobs.latest("same pixels", work, done, failed=lambda _: None, scope="scan")

    def _record(self, text: str, continued: bool) -> None:
        if (slot := self._slot) and slot.writable:
            kind: Kind = "more" if continued else "undo" if text.startswith("Undo ") else "edit"
            slot.unsaved.append(Change(text.removeprefix("Redo "), self._workspace.study, kind))
            self._save()
            self.changed.emit()

    def _follow_frame(self) -> None:
        if self._slot and self._slot.writable:
            self._later(self._save, _FRAME_REST_SECONDS)

    def _save(self) -> Future:
        slot = self._slot
        assert slot is not None
        slot.frame = self._workspace.wanted_frame
        return self._disk.submit(self._write, slot)

    def _write(self, slot: _Slot) -> None:
        changes, frame = list(slot.unsaved), slot.frame  # a burst of edits is one write
        if not (slot.work and slot.writable and (changes or frame != slot.saved_frame)):
            return
        try:
            slot.work.save(changes, frame)
            slot.saved_frame, slot.problem = frame, ""
            for _ in changes:
                slot.unsaved.popleft()
        except Exception as error:  # whatever the cause, the user must see that it is not saved
            slot.problem = str(error) or type(error).__name__
        self._jobs.post(self._follow_write)

    def _follow_write(self) -> None:
        if self.problem:
            self._later(self._save, RETRY_SECONDS)
        self.changed.emit()

    def _later(self, call: Callable[[], object] | None, seconds: float = 0) -> None:
        """Replace whatever call was waiting."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if call:
            due = partial(self._jobs.post, lambda: timer is self._timer and call())
            timer: threading.Timer = threading.Timer(seconds, due)
            self._timer = timer
            timer.daemon = True
            timer.start()


def _differ(first: Path | None, second: Path | None) -> bool:
    try:
        return bool(first and second and not first.samefile(second))
    except OSError:  # moved, or on a drive that is gone
        return first != second
