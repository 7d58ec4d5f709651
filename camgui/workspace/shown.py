"""The frame on screen and its jigsaw, and preparing the frames beside it."""

from collections.abc import Callable
from functools import partial

from camgui.engine.jigsaw import T_C, Jigsaw, Step
from camgui.io.scan import Scan
from camgui.workspace.events import Event
from camgui.workspace.frames import DEFAULT_MODEL, Frame, Frames
from camgui.workspace.jobs import Jobs


class ShownFrame:
    """The open scan, its frame on screen and that frame's jigsaw. `Workspace` adds the study."""

    def __init__(self, jobs: Jobs) -> None:
        self.frame_changed: Event[[]] = Event()
        self.jigsaw_changed: Event[[]] = Event()
        self.forming_began: Event[[]] = Event()
        self.forming_stepped: Event[[Step]] = Event()
        self.forming_abandoned: Event[[]] = Event()
        self.jobs = jobs
        self.frames: Frames | None = None
        self.current: Frame | None = None
        self.jigsaw: Jigsaw | None = None  # None until the frame on screen has been segmented
        self.chosen_model = ""  # empty until the user chooses one
        self.wanted_frame = 0  # `frame` follows it as soon as it is decoded
        self._playing = self._watching = False
        jobs.idle.connect(self._end_failed_forming)

    @property
    def scan(self) -> Scan | None:
        return self.frames.scan if self.frames else None

    @property
    def frame(self) -> int:
        """The index of the frame on screen."""
        return self.current.index if self.current else 0

    @property
    def model(self) -> str:
        """The user's choice, or else the one that suits the scan."""
        return self.chosen_model or (self.frames.usual_model if self.frames else DEFAULT_MODEL)

    @property
    def needs(self) -> str:
        """The kernels that segmenting under the chosen model needs."""
        return "engine" if self.model == DEFAULT_MODEL else "models"

    def set_frame(self, index: int) -> None:
        """Show a frame: at once if it is ready, otherwise when it has been decoded."""
        if (frames := self.frames) is None:
            return
        index = self.wanted_frame = min(max(index, 0), len(frames.scan) - 1)
        if frame := frames.ready(index):
            self.jobs.cancel("frame")
            self._show_frame(frame)
        else:
            decode = partial(frames.get, index)
            self.jobs.latest("frame", decode, self._show_frame, scope="scan", keep_up=True)

    def set_model(self, model: str) -> None:
        """Choose the model for this scan and later ones. "" leaves the choice to each scan."""
        if model != self.chosen_model:
            self.chosen_model = model
            self.jigsaw = self._kept_jigsaw()
            self.jigsaw_changed.emit()
            self.watch_forming()

    def set_playing(self, playing: bool) -> None:
        """While a loop plays, its player asks for the jigsaws it needs: most frames are skipped."""
        self._playing = playing
        if playing:
            self.jobs.cancel("jigsaws ahead")
        elif self.frames:
            self._look_ahead()

    def watch_forming(self, t_c: float = T_C) -> None:
        """Segment the frame step by step, and tell of each step."""
        if self.current:
            self._watching = True
            self.forming_began.emit()
            self.jobs.latest(
                "jigsaw",
                partial(self.current.steps, self.model, t_c),
                self._take_jigsaw,
                progress=self.forming_stepped.emit,
                needs=self.needs,
            )

    def jigsaw_getter(self) -> Callable[[], Jigsaw]:
        """A function for another thread: the jigsaw of the frame that is on screen now."""
        assert self.current is not None
        return partial(self.current.jigsaw, self.model)

    def _show_frame(self, frame: Frame) -> None:
        if frame.index != self.frame:
            self._move_to(frame)
            self._announce_frame(forming=False)

    def _move_to(self, frame: Frame | None) -> None:
        self.current = frame
        self.jigsaw = self._kept_jigsaw()
        self._watching = False
        self.jobs.leave("frame")
        self.forming_abandoned.emit()

    def _announce_frame(self, forming: bool) -> None:
        self.frame_changed.emit()
        self.jigsaw_changed.emit()
        if forming:
            self.watch_forming()
        if self.frames and not self._playing:
            self._look_ahead()

    def _look_ahead(self) -> None:
        frames, model = self.frames, self.model
        assert frames is not None
        if self.jigsaw is None and not self._watching:
            self.jobs.latest("jigsaw", self.jigsaw_getter(), self._take_jigsaw, needs=self.needs)
        self._prepare("frames ahead", frames.get, None)
        self._prepare("jigsaws ahead", lambda index: frames.get(index).jigsaw(model), self.needs)

    def _prepare(self, job: str, make: Callable[[int], object], needs: str | None) -> None:
        assert self.frames is not None
        around = self.frames.neighbours(self.frame)
        # A damaged frame is reported when the user comes to it.
        self.jobs.latest(
            job, lambda: (make(index) for index in around), failed=lambda _: None, needs=needs
        )

    def _end_failed_forming(self, job: str) -> None:
        if job == "jigsaw" and self.jigsaw is None:
            self.forming_abandoned.emit()

    def _take_jigsaw(self, _: object) -> None:
        if (jigsaw := self._kept_jigsaw()) is not self.jigsaw:
            self.jigsaw = jigsaw
            self.jigsaw_changed.emit()

    def _kept_jigsaw(self) -> Jigsaw | None:
        return self.current.jigsaws.get(self.model) if self.current else None
