"""What is open: the scan, the frame on screen, its jigsaw and the user's work. GUI thread only."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from camgui.engine.jigsaw import Jigsaw
from camgui.io.scan import Scan
from camgui.study.model import Study
from camgui.ui.formation import Formation
from camgui.ui.frames import DEFAULT_MODEL, Frame, Frames
from camgui.ui.worker import Worker

Change = Callable[[Study], Study]
_UNDO_LIMIT = 500


class Document(QObject):
    """A new scan emits `scan_closing`, then, with everything in place, the four changes in turn."""

    scan_closing = Signal()  # the old scan and study are still here
    scan_changed = Signal()
    study_changed = Signal()  # for any reason, a new scan included
    frame_changed = Signal()
    jigsaw_changed = Signal()  # `jigsaw` is None until the frame on screen has been segmented
    edited = Signal()  # the user changed the study, by an edit, an undo or a redo
    history_changed = Signal()
    read_only_changed = Signal()
    refused = Signal(str)

    def __init__(self, worker: Worker, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = worker
        self.undo_stack = QUndoStack(self, undoLimit=_UNDO_LIMIT)
        self.formation = Formation(self)
        self.frames: Frames | None = None
        self.current: Frame | None = None
        self.jigsaw: Jigsaw | None = None
        self.study = Study()
        self.model = DEFAULT_MODEL
        self.read_only = ""  # the reason, if edits are refused
        self.wanted_frame = 0  # `frame` follows it as soon as it is decoded
        # Each is asked before the scan is left, and answers False to keep it open.
        self.guards: list[Callable[[], bool]] = []
        self._scans_shown = 0
        self.edits_under_way = 0
        worker.idle.connect(self._end_failed_forming)

    @property
    def scan(self) -> Scan | None:
        return self.frames.scan if self.frames else None

    @property
    def frame(self) -> int:
        """The index of the frame on screen."""
        return self.current.index if self.current else 0

    @property
    def needs(self) -> str:
        """The kernels that segmenting under the chosen model needs."""
        return "engine" if self.model == DEFAULT_MODEL else "models"

    @property
    def can_undo(self) -> bool:
        """An edit that is still being worked out counts: the undo waits for it."""
        return self.undo_stack.canUndo() or self.edits_under_way > 0

    def show(self, frames: Frames | None, *, forming: bool = True) -> bool:
        """Replace the scan with one whose first frame is decoded. False if a guard objects."""
        if not self.may_leave():
            return False
        if self.frames:
            self.scan_closing.emit()
        self._scans_shown += 1
        self.frames, self.study, self.wanted_frame = frames, Study(), 0
        self._change_history(self.undo_stack.clear)
        self.set_read_only("")
        self._move_to(frames.get(0) if frames else None)
        self.scan_changed.emit()
        self.study_changed.emit()
        self._announce_frame(forming)
        return True

    def may_leave(self) -> bool:
        return all(guard() for guard in self.guards)

    def set_frame(self, index: int) -> None:
        """Show a frame: at once if it is ready, otherwise when it has been decoded."""
        if (frames := self.frames) is None:
            return
        index = self.wanted_frame = min(max(index, 0), len(frames.scan) - 1)
        if frame := frames.ready(index):
            self.worker.cancel("frame")
            self._show_frame(frame)
        else:
            self.worker.latest(
                "frame", lambda: frames.get(index), self._show_frame, scope="scan", keep_up=True
            )

    def set_model(self, model: str) -> None:
        if model != self.model:
            self.model = model
            self.jigsaw = self.current.jigsaws.get(model) if self.current else None
            self.jigsaw_changed.emit()
            self.watch_forming()

    def watch_forming(self, playing: bool = True) -> None:
        """Segment the frame step by step, and show the steps."""
        if (frame := self.current) is None:
            return
        model = self.model
        self.formation.begin(playing)
        self.worker.latest(
            "jigsaw",
            lambda: frame.steps(model),
            lambda _: self._take_jigsaw(),
            progress=self.formation.add,
            needs=self.needs,
        )

    def jigsaw_getter(self) -> Callable[[], Jigsaw]:
        """A function for a worker thread: the jigsaw of the frame that is on screen now."""
        frame, model = self.current, self.model
        assert frame is not None
        return lambda: frame.jigsaw(model)

    def edit(self, text: str, change: Change) -> None:
        """Make a quick, undoable edit, after any that are still being worked out."""
        self.worker.after_queue(lambda: self._push(text, change(self.study)))

    def edit_in_background(self, text: str, change: Change, *, needs: str | None = None) -> None:
        """Make a slow, undoable edit on a worker thread. Edits apply in order and none is lost."""
        self._count_under_way(1)
        self.worker.in_order(
            lambda: change(self.study),
            lambda study: self._push(text, study),
            failed=lambda error: self.refused.emit(str(error)),
            needs=needs,
        )
        self.worker.after_queue(lambda: self._count_under_way(-1))

    def undo(self) -> None:
        self.worker.after_queue(lambda: self._change_history(self.undo_stack.undo))

    def redo(self) -> None:
        self.worker.after_queue(lambda: self._change_history(self.undo_stack.redo))

    def restore(self, study: Study) -> None:
        """Take up saved work. This is no edit, and cannot be undone."""
        self._change_history(self.undo_stack.clear)
        self.study = study
        self.study_changed.emit()

    def set_read_only(self, reason: str) -> None:
        if reason != self.read_only:
            self.read_only = reason
            self.read_only_changed.emit()

    def _push(self, text: str, study: Study) -> None:
        if self.read_only:
            self.refused.emit(self.read_only)
        elif study is not self.study:
            self.undo_stack.push(_Swap(self._swap, text, self.study, study))
            self.history_changed.emit()

    def _change_history(self, change: Callable[[], None]) -> None:
        change()
        self.history_changed.emit()

    def _count_under_way(self, more: int) -> None:
        self.edits_under_way += more
        self.history_changed.emit()

    def _swap(self, study: Study) -> None:
        self.study = study
        self.study_changed.emit()
        self.edited.emit()

    def _show_frame(self, frame: Frame) -> None:
        if frame.index != self.frame:
            self._move_to(frame)
            self._announce_frame(forming=False)

    def _move_to(self, frame: Frame | None) -> None:
        self.current = frame
        self.jigsaw = frame.jigsaws.get(self.model) if frame else None
        self.worker.move_to(self._scans_shown, self.frame)
        self.formation.end()

    def _announce_frame(self, forming: bool) -> None:
        self.frame_changed.emit()
        self.jigsaw_changed.emit()
        if self.frames is None:
            return
        if forming:
            self.watch_forming()
        elif self.jigsaw is None:
            self.worker.latest(
                "jigsaw", self.jigsaw_getter(), lambda _: self._take_jigsaw(), needs=self.needs
            )
        frames, model = self.frames, self.model
        self._prepare("frames ahead", frames.get, None)
        self._prepare("jigsaws ahead", lambda index: frames.get(index).jigsaw(model), self.needs)

    def _prepare(self, job: str, make: Callable[[int], object], needs: str | None) -> None:
        assert self.frames is not None
        around = self.frames.neighbours(self.frame)
        # A damaged frame is reported when the user comes to it.
        self.worker.latest(
            job, lambda: (make(index) for index in around), failed=lambda _: None, needs=needs
        )

    def _end_failed_forming(self, job: str) -> None:
        if job == "jigsaw" and self.jigsaw is None:
            self.formation.end()

    def _take_jigsaw(self) -> None:
        jigsaw = self.current.jigsaws.get(self.model) if self.current else None
        if jigsaw is not self.jigsaw:
            self.jigsaw = jigsaw
            self.jigsaw_changed.emit()


class _Swap(QUndoCommand):
    def __init__(self, swap: Callable[[Study], None], text: str, before: Study, after: Study):
        super().__init__(text)
        self._swap, self._before, self._after = swap, before, after

    def redo(self) -> None:
        self._swap(self._after)

    def undo(self) -> None:
        self._swap(self._before)
