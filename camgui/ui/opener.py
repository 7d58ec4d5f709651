"""Getting scans into the document: from files, from samples, and ahead of time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Signal

from camgui.errors import CamguiError
from camgui.io.read.formats import read_scan
from camgui.io.scan import Scan
from camgui.ui.document import Document
from camgui.ui.frames import Frames
from camgui.ui.settings import settings

_RECENT_FILES = 8
_Version = tuple[Path, int, int]  # a file as it is now: path, size and time of last change


class Opener(QObject):
    """Reading happens off the GUI thread. If it fails, whatever was open stays open."""

    folder_chosen = Signal(object)  # a Path
    study_chosen = Signal(object)  # a Path
    recent_changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._worker = document.worker
        self.names_hidden = bool(settings().value("hide patient details", False, bool))
        self._prepared: dict[_Version, Frames] = {}

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in cast(list[str], settings().value("recent", [], list))]

    @property
    def recent_to_show(self) -> list[Path]:
        return [] if self.names_hidden else self.recent

    def open(self, path: Path, *, remember: bool = True) -> None:
        """Open an image, a folder or a study, and (`remember`) put it among the recent files."""
        path = path.absolute()
        remembering = (lambda: self._set_recent([path, *self.recent])) if remember else None
        if path.is_dir() or path.suffix.lower() == ".camgui":
            if remembering:
                remembering()
            (self.folder_chosen if path.is_dir() else self.study_chosen).emit(path)
        else:
            self._load(lambda: self._read(path), remembering, forming=True)

    def open_scan(
        self,
        make: Callable[[], Scan],
        then: Callable[[], object] | None = None,
        *,
        forming: bool = True,
    ) -> None:
        """Open what `make` returns on a worker thread. Without `forming`, it suits a slider."""
        model = self._document.model

        def load() -> Frames:
            frames = _with_first_frame(make())
            if not forming:
                frames.get(0).jigsaw(model)
            return frames

        self._load(load, then, forming)

    def prepare(self, paths: Sequence[Path]) -> None:
        """Read and segment the few files that are likely to be opened next."""
        model = self._document.model

        def work() -> Iterator[None]:
            self._prepared = {v: f for v, f in self._prepared.items() if v[0] in paths}
            for path in paths:
                with suppress(CamguiError, OSError):  # reported if the user does open it
                    version, frames = _version(path), self._read(path)
                    self._prepared = {**self._prepared, version: frames}
                    yield
                    frames.get(0).jigsaw(model)
                yield

        self._worker.latest("files ahead", work, needs=self._document.needs, scope="window")

    def close_scan(self) -> None:
        self._worker.cancel("open")
        self._worker.when_queue_is_empty(lambda: self._document.show(None))

    def hide_names(self, hidden: bool) -> None:
        self.names_hidden = hidden
        settings().setValue("hide patient details", hidden)
        self.recent_changed.emit()

    def clear_recent(self) -> None:
        self._set_recent([])

    def _load(
        self, load: Callable[[], Frames], then: Callable[[], object] | None, forming: bool
    ) -> None:
        def show(frames: Frames) -> None:
            if self._document.show(frames, forming=forming) and then:
                then()

        # Clicks that are still being traced belong to the scan that is being left.
        self._worker.latest(
            "open",
            load,
            lambda frames: self._worker.when_queue_is_empty(lambda: show(frames)),
            needs=None if forming else self._document.needs,
            scope="window",
            keep_up=not forming,
        )

    def _read(self, path: Path) -> Frames:
        with suppress(OSError, KeyError):
            frames = self._prepared[_version(path)]
            frames.get(0)
            return frames
        return _with_first_frame(read_scan(path))

    def _set_recent(self, paths: list[Path]) -> None:
        settings().setValue("recent", list(dict.fromkeys(map(str, paths)))[:_RECENT_FILES])
        self.recent_changed.emit()


def _with_first_frame(scan: Scan) -> Frames:
    frames = Frames(scan)
    frames.get(0)
    return frames


def _version(path: Path) -> _Version:
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns
