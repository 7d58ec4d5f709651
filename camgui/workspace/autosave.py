"""Saving every edit, restoring saved work, and staying read-only while another window has it."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.source import cause_of
from camgui.io.store import identity
from camgui.io.store.journal import Change
from camgui.io.store.saved_work import (
    OtherWork,
    SavedWork,
    StudyStore,
    change_saved,
    work_on_same_pixels,
)
from camgui.study.model import Study
from camgui.workspace.events import Event
from camgui.workspace.workspace import Workspace

ELSEWHERE = "This scan is open in another window, so it is read-only here until that one closes."
RETRY_SECONDS = 2.0
_FRAME_REST_SECONDS = 0.5


@dataclass(eq=False)
class _OpenScan:
    """The state of saving one scan. Every save names it, so none can reach another scan's file."""

    scan: Scan
    store: StudyStore | None = None
    loaded: bool = False
    writable: bool = False
    unsaved: deque[Change] = field(default_factory=deque)  # each leaves once it is on the disk
    frame: int = 0
    saved_frame: int = 0
    problem: str = ""
    indexed: bool = False
    edited_at: Path | None = None  # the identical file that the work was done on, if another
    offer: OtherWork | None = None


class Autosave:
    """Keeps the workspace's study on the disk. Locks, reads and writes go in order, on one thread.

    Call it on the workspace's thread, where its events are emitted too.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.changed: Event[[]] = Event()
        self.changed_other: Event[[Scan]] = Event()  # `change` saved a scan that is not open
        self._workspace, self._jobs = workspace, workspace.jobs
        self._disk = ThreadPoolExecutor(1, "autosave")
        self._open: _OpenScan | None = None
        self._timer: threading.Timer | None = None
        self._writes = 0  # that `write` has begun and not finished
        self._to_index: deque[Scan] = deque()
        workspace.scan_changed.connect(self._enter)
        workspace.scan_closing.connect(self._leave)
        workspace.edited.connect(self._record)
        workspace.frame_changed.connect(self._follow_frame)
        workspace.pending.changed.connect(self.changed.emit)
        workspace.closing.connect(self._disk.shutdown)

    @property
    def state(self) -> str:
        """A word for the user. It is "Saved" only while all that is on screen is on the disk."""
        workspace = self._workspace
        if self._open is None:
            return "Work on a sample is not kept" if workspace.scan else ""
        if workspace.read_only:
            return "Read-only"
        if self._open.unsaved or workspace.pending or self._writes:
            return "Not saved" if self.problem else "Saving…"
        return "Saved" if workspace.study.has_work or workspace.can_undo else ""

    @property
    def problem(self) -> str:
        """Why the latest edit is not on disk, if saving it failed."""
        return self._open.problem if self._open and self._open.unsaved else ""

    @property
    def edited_at(self) -> Path | None:
        """The file with the same bytes that the work on screen was done on, if it is another."""
        return self._open.edited_at if self._open and self._workspace.study.has_work else None

    @property
    def offer(self) -> OtherWork | None:
        """While the scan has no work: the latest on a file with the same pixels and other bytes."""
        return self._open.offer if self._open and not self._workspace.study.has_work else None

    def take_offer(self) -> None:
        if offer := self.offer:
            self._workspace.edit("Take over the work", lambda _: offer.study)
            self._workspace.set_frame(offer.frame)

    def flush(self) -> bool:
        """Wait for the latest edit to reach the disk, and say whether it did."""
        if self._open and self._open.unsaved:
            self._save()
        self.wait()
        return not self.problem

    def wait(self) -> None:
        """Block until every write that has been asked for is done. Any thread may call."""
        with suppress(RuntimeError):  # the window has closed, which waited for them
            self._disk.submit(lambda: None).result()

    def write(self, work: Callable[[], Any], failed: Callable[[CamguiError], object]) -> None:
        """Write something else to the store, in its turn among the saves."""

        def finish(outcome: Future) -> None:
            self._writes -= 1
            self.changed.emit()
            try:
                outcome.result()
            except CamguiError as error:
                failed(error)

        self._writes += 1
        self._disk.submit(work).add_done_callback(lambda it: self._jobs.post(partial(finish, it)))
        self.changed.emit()

    def change(self, scan: Scan, text: str, change: Callable[[Study], Study]) -> Study:
        """`change_saved` for a job's thread: the open scan gets an edit like any other."""
        opened = self._open
        if not (opened and opened.scan.fingerprint == scan.fingerprint):
            self.wait()  # a scan that was just left is let go first
            after = change_saved(scan, text, change)
            self._jobs.post(partial(self.changed_other.emit, scan))
            return after
        before = self._workspace.study
        if not opened.writable:
            raise CamguiError(self._workspace.read_only or "its saved work is still being read")
        after = change(before)

        def apply() -> None:
            if opened is self._open:
                self._workspace.edit(text, lambda now: after if now is before else change(now))

        self._jobs.post(apply)
        return after

    def _enter(self) -> None:
        scan = self._workspace.scan
        if scan and scan.source:
            self._open = _OpenScan(scan)
            self._workspace.expect_saved_work()
            self._load(self._open)
        self.changed.emit()

    def _leave(self) -> None:
        if opened := self._open:
            self._save()
            self._disk.submit(lambda: opened.store.release() if opened.store else None)
        self._open = None
        self._later(None)

    def _load(self, opened: _OpenScan) -> None:
        def work() -> tuple[SavedWork | None, bool]:
            # The file is hashed here, where no save has to wait for it.
            opened.store = opened.store or StudyStore(opened.scan)
            try:
                return self._disk.submit(self._claim, opened).result()
            except RuntimeError:  # the window closed meanwhile
                return None, False

        def failed(error: CamguiError) -> None:
            reason = f"This scan is read-only, as its saved work cannot be read: {cause_of(error)}."
            self._restore(opened, None if opened.loaded else SavedWork(), reason)

        def done(found: tuple[SavedWork | None, bool]) -> None:
            self._restore(opened, found[0], "" if found[1] else ELSEWHERE)

        self._jobs.latest("saved work", work, done, failed=failed, scope="scan")

    def _claim(self, opened: _OpenScan) -> tuple[SavedWork | None, bool]:
        assert opened.store is not None
        if opened is not self._open:
            return None, False
        try:
            ours = opened.store.claim()
        except CamguiError:
            ours = True  # nobody can write there; the first edit will say so
        return opened.store.load() if ours or not opened.loaded else None, ours

    def _restore(self, opened: _OpenScan, saved: SavedWork | None, read_only: str) -> None:
        workspace = self._workspace
        opened.writable = not read_only
        workspace.set_read_only(read_only)
        if read_only:
            self._later(partial(self._load, opened), RETRY_SECONDS)
        if saved:
            if not opened.loaded and workspace.wanted_frame == 0:
                workspace.set_frame(saved.frame)
            opened.loaded, opened.saved_frame = True, saved.frame
            opened.edited_at = saved.path if _differ(saved.path, opened.scan.path) else None
            workspace.restore(saved.study, saved.past if opened.writable else ())
            if saved.notice:
                workspace.fail(saved.notice)
            if opened.writable and saved.study.has_work:
                self._index(opened)
            elif opened.writable:
                self._look_for_other_work(opened)
        self.changed.emit()

    def _look_for_other_work(self, opened: _OpenScan) -> None:
        def work() -> Generator[None, None, list[OtherWork]]:
            if identity.lookalikes(opened.scan):
                yield from identity.hash_pixels(opened.scan)
            return work_on_same_pixels(opened.scan)

        def done(found: list[OtherWork]) -> None:
            opened.offer = found[0] if found else None
            self.changed.emit()

        self._jobs.latest("same pixels", work, done, failed=lambda _: None, scope="scan")

    def _index(self, opened: _OpenScan) -> None:
        """Hash all the pixels of a scan that has work. Nothing waits for this."""

        def work() -> Iterator[None]:
            while self._to_index:
                yield from identity.complete_index(self._to_index.popleft())

        if not opened.indexed:
            opened.indexed = True
            self._to_index.append(opened.scan)
            self._jobs.latest("pixel index", work, scope="window", keep_up=True)

    def _record(self, change: Change) -> None:
        if (opened := self._open) and opened.writable:
            opened.unsaved.append(change)
            self._save()
            if change.study.has_work:
                self._index(opened)
            self.changed.emit()

    def _follow_frame(self) -> None:
        if self._open and self._open.writable:
            self._later(self._save, _FRAME_REST_SECONDS)

    def _save(self) -> None:
        assert self._open is not None
        self._open.frame = self._workspace.wanted_frame
        self._disk.submit(self._write_changes, self._open)

    def _write_changes(self, opened: _OpenScan) -> None:
        changes, frame = list(opened.unsaved), opened.frame  # a burst of edits is one write
        if not (opened.store and opened.writable and (changes or frame != opened.saved_frame)):
            return
        try:
            opened.store.save(changes, frame)
            opened.saved_frame, opened.problem = frame, ""
            for _ in changes:
                opened.unsaved.popleft()
        except Exception as error:  # whatever the cause, the user must see that it is not saved
            opened.problem = str(error) or type(error).__name__
        self._jobs.post(self._follow_write)

    def _follow_write(self) -> None:
        if self.problem:
            self._later(self._save, RETRY_SECONDS)
        self.changed.emit()

    def _later(self, call: Callable[[], object] | None, seconds: float = 0) -> None:
        """Make a call after a while, in place of any that was waiting."""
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
