"""Getting scans into the workspace: from files, from samples, and ahead of time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.read.catalogue import Stamp, stamp_of
from camgui.io.read.formats import read_scan
from camgui.io.read.listing import is_dicomdir
from camgui.io.scan import Scan
from camgui.workspace.events import Event
from camgui.workspace.frames import Frames
from camgui.workspace.workspace import Workspace


class Opener:
    """Reading happens on another thread. If it fails, whatever was open stays open."""

    def __init__(self, workspace: Workspace) -> None:
        self.folder_chosen: Event[[Path]] = Event()
        self.study_chosen: Event[[Path]] = Event()
        self.opened: Event[[Path]] = Event()  # one for the recent files
        self._workspace, self._jobs = workspace, workspace.jobs
        self._prepared: dict[tuple[Path, Stamp | None], Frames] = {}

    def open(
        self, path: Path, *, remember: bool = True, then: Callable[[], object] | None = None
    ) -> None:
        """Open an image, a folder or a study, and (`remember`) put it among the recent files.

        `then` is called once an image is on screen.
        """
        path = path.absolute().parent if is_dicomdir(path) else path.absolute()

        def opened() -> None:
            if remember:
                self.opened.emit(path)
            if then:
                then()

        if path.is_dir() or path.suffix.lower() == ".camgui":
            opened()
            (self.folder_chosen if path.is_dir() else self.study_chosen).emit(path)
        else:
            self._load(lambda: self._read(path), opened, forming=True)

    def open_scan(
        self,
        make: Callable[[], Scan],
        then: Callable[[], object] | None = None,
        *,
        forming: bool = True,
    ) -> None:
        """Open what `make` returns on another thread. Without `forming`, it suits a slider."""
        model = self._workspace.chosen_model

        def load() -> Frames:
            frames = _with_first_frame(make())
            if not forming:
                frames.get(0).jigsaw(model or frames.usual_model)
            return frames

        self._load(load, then, forming)

    def prepare(self, paths: Sequence[Path]) -> None:
        """Read and segment the few files that are likely to be opened next."""
        model = self._workspace.chosen_model

        def work() -> Iterator[None]:
            self._prepared = {v: f for v, f in self._prepared.items() if v[0] in paths}
            for path in paths:
                with suppress(CamguiError):  # reported if the user does open it
                    version, frames = (path, stamp_of(path)), self._read(path)
                    self._prepared = {**self._prepared, version: frames}
                    yield
                    frames.get(0).jigsaw(model or frames.usual_model)
                yield

        self._jobs.latest("files ahead", work, needs=self._workspace.needs, scope="window")

    def close_scan(self) -> None:
        self._jobs.cancel("open")
        self._workspace.pending.when_empty(lambda: self._workspace.show(None))

    def _load(
        self, load: Callable[[], Frames], then: Callable[[], object] | None, forming: bool
    ) -> None:
        def show(frames: Frames) -> None:
            if self._workspace.show(frames, forming=forming) and then:
                then()

        self._jobs.latest(
            "open",
            load,
            lambda frames: self._workspace.pending.when_empty(lambda: show(frames)),
            needs=None if forming else self._workspace.needs,
            scope="window",
            keep_up=not forming,
        )

    def _read(self, path: Path) -> Frames:
        with suppress(KeyError):
            frames = self._prepared[path, stamp_of(path)]
            frames.get(0)
            return frames
        return _with_first_frame(read_scan(path))


def _with_first_frame(scan: Scan) -> Frames:
    frames = Frames(scan)
    frames.get(0)
    return frames
