"""Saving every edit, restoring it, and standing back while another window has the scan."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer, Signal

from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.io.store import keeping
from camgui.io.store.study_file import same_work
from camgui.study.model import Study
from camgui.workspace.workspace import Workspace

_ELSEWHERE = "This scan is open in another window, so it is read-only here until that one closes."
_RETRY_MS, _FRAME_REST_MS = 2000, 300


@dataclass(eq=False)
class _Slot:
    """One scan's place on disk. Every save names its slot, so none can reach another scan's."""

    scan: Scan
    lock: QLockFile | None = None
    found: bool = False  # whether what is on disk has been read
    wanted: tuple[Study, int] = field(default_factory=lambda: (Study(), 0))
    saved: tuple[Study, int] | None = None
    problem: str = ""

    @property
    def unsaved(self) -> bool:
        return self.saved is not None and self.saved[0] is not self.wanted[0]


class Keeper(QObject):
    """Locks, reads and writes happen in order on one thread of its own."""

    changed = Signal()
    noticed = Signal(str)
    _written = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._disk = ThreadPoolExecutor(1, "keeper")
        self._slot: _Slot | None = None
        self._writing: Future | None = None
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._try_again)
        self._frame_rest = QTimer(self, singleShot=True, interval=_FRAME_REST_MS)
        self._frame_rest.timeout.connect(self._save)
        self._written.connect(self._follow_write, Qt.ConnectionType.QueuedConnection)
        workspace.scan_changed.connect(self._enter)
        workspace.scan_closing.connect(self._leave)
        workspace.edited.connect(lambda *_: self._save())
        workspace.frame_changed.connect(self._frame_rest.start)

    @property
    def problem(self) -> str:
        """Why the latest edit is not on disk, if saving it failed."""
        return self._slot.problem if self._slot and self._slot.unsaved else ""

    @property
    def state(self) -> str:
        slot = self._slot
        if slot is None:
            return "Work on a sample is not kept" if self._workspace.scan else ""
        if self._workspace.read_only:
            return "Read-only"
        if slot.unsaved:
            return "Not saved" if slot.problem else "Saving…"
        return "Saved" if slot.wanted[0] != Study() or self._workspace.can_undo else ""

    def flush(self) -> bool:
        """Wait for the latest edit to reach the disk, and say whether it did."""
        if self._slot and self._slot.unsaved:
            self._save()
            assert self._writing is not None
            self._writing.result()
        return not self.problem

    def close(self) -> None:
        self._leave()
        self._disk.shutdown()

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
            self._disk.submit(_unlock, slot)
        self._slot = None
        self._retry.stop()

    def _load(self, slot: _Slot) -> None:
        def work() -> keeping.Kept | None:
            slot.scan.fingerprint  # noqa: B018 hashed here, where it holds up no save
            try:
                claiming = self._disk.submit(claim)
            except RuntimeError:  # the window closed meanwhile
                return None
            return claiming.result()

        def claim() -> keeping.Kept | None:
            if slot is not self._slot:
                return None
            try:
                ours = _lock(slot)
            except CamguiError:
                ours = True  # nobody can write there; the first edit will say so
            if slot.found and not ours:
                return None
            kept = keeping.restore(slot.scan)
            return kept if ours else replace(kept, notice=_ELSEWHERE, protected=True)

        def failed(error: CamguiError) -> None:
            self._take(slot, keeping.Kept(notice=str(error), protected=True))

        self._workspace.jobs.latest(
            "saved work", work, lambda kept: self._take(slot, kept), failed=failed, scope="scan"
        )

    def _take(self, slot: _Slot, kept: keeping.Kept | None) -> None:
        workspace = self._workspace
        if slot is not self._slot:
            return
        if kept is None or kept.notice == _ELSEWHERE:
            self._retry.start()
        if kept is None:
            return
        slot.wanted = (kept.study, kept.frame)
        slot.saved = None if kept.protected else slot.wanted
        if not slot.found and workspace.wanted_frame == 0:
            workspace.set_frame(kept.frame)
        slot.found = True
        workspace.set_read_only(kept.notice if kept.protected else "")
        workspace.restore(kept.study)
        if kept.notice and not kept.protected:
            self.noticed.emit(kept.notice)
        self.changed.emit()

    def _save(self) -> None:
        slot = self._slot
        if slot and slot.saved:
            slot.wanted = (self._workspace.study, self._workspace.wanted_frame)
            self._writing = self._disk.submit(self._write, slot)
            self.changed.emit()

    def _write(self, slot: _Slot) -> None:
        study, frame = wanted = slot.wanted  # the latest, so a burst of edits is one write
        assert slot.saved is not None
        if study is slot.saved[0] and frame == slot.saved[1]:
            return
        try:
            if slot.lock is None:
                _lock_late(slot)
            keeping.keep(slot.scan, study, frame)
            slot.saved, slot.problem = wanted, ""
        except Exception as error:  # whatever the cause, the user must see that it is not saved
            slot.problem = str(error) or type(error).__name__
        self._written.emit()

    def _follow_write(self) -> None:
        if self.problem:
            self._retry.start()
        self.changed.emit()

    def _try_again(self) -> None:
        if self._slot and self._slot.saved:
            self._save()
        elif self._slot:
            self._load(self._slot)


def _lock(slot: _Slot) -> bool:
    """False if another window holds the scan. A lock left by a killed one does not count."""
    path = keeping.lock_path(slot.scan)
    lock = QLockFile(str(path))
    lock.setStaleLockTime(0)  # age alone says nothing
    if lock.tryLock(0):
        slot.lock = lock
    elif lock.error() != QLockFile.LockError.LockFailedError:
        raise CamguiError(f"cannot write in {path.parent}: it is full or read-only")
    return slot.lock is not None


def _lock_late(slot: _Slot) -> None:
    """The folder could not be written when the scan was opened, so others may have got in first."""
    assert slot.saved is not None
    if not (_lock(slot) and same_work(keeping.restore(slot.scan).study, slot.saved[0])):
        _unlock(slot)
        raise CamguiError("another window has taken over this scan")


def _unlock(slot: _Slot) -> None:
    if slot.lock:
        slot.lock.unlock()
    slot.lock = None
