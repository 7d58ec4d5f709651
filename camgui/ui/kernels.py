"""First-run compilation. numba holds the GIL as it compiles, so child processes fill its cache."""

import hashlib
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

import camgui
from camgui.folders import cache_folder

# Each stage, in the order that users need them, and what they are told.
STAGES = {
    "engine": "the jigsaw",
    "outline": "outlines",
    "corners": "corners",
    "models": "the other models",
}
_AT_ONCE = 2  # once the engine, which the others use, is compiled
WARM_UP_FLAG = "--warm-up"
_PACKAGE = Path(camgui.__file__).parent


class Kernels(QObject):
    """Knows which kernels are compiled. Until `prepare` is called, nothing waits for them."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pending: dict[str, threading.Event] = {}
        self._children: dict[str, QProcess] = {}

    @property
    def pending(self) -> list[str]:
        return [stage for stage, ready in self._pending.items() if not ready.is_set()]

    def prepare(self) -> None:
        """Compile whatever this installation has not compiled yet."""
        self._stamps = _stamp_folder()
        self._pending = {s: threading.Event() for s in STAGES if not (self._stamps / s).exists()}
        self._start_children()

    def wait(self, stage: str | None, cancelled: threading.Event) -> None:
        """Block a worker thread until the stage is compiled or its job is cancelled."""
        if stage in self._pending:
            while not (self._pending[stage].wait(0.05) or cancelled.is_set()):
                pass

    def close(self) -> None:
        for child in self._children.values():
            child.finished.disconnect()
            child.errorOccurred.disconnect()
            child.kill()  # numba writes its cache atomically
            child.waitForFinished()
        self._children.clear()

    def _start_children(self) -> None:
        for stage in ["engine"] if "engine" in self.pending else self.pending[:_AT_ONCE]:
            if stage not in self._children:
                self._start(stage)
        self.changed.emit()

    def _start(self, stage: str) -> None:
        child = self._children[stage] = QProcess(self)
        child.finished.connect(lambda status, _: self._finish(stage, compiled=status == 0))
        child.errorOccurred.connect(lambda _: self._finish(stage, compiled=False))
        child.setStandardOutputFile(QProcess.nullDevice())
        child.setStandardErrorFile(QProcess.nullDevice())
        if getattr(sys, "frozen", False):
            child.start(sys.executable, [WARM_UP_FLAG, stage])
            return
        # The child must import this very copy of the package, wherever the user started from.
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join([str(_PACKAGE.parent), *sys.path[1:]]))
        child.setProcessEnvironment(environment)
        child.start(sys.executable, ["-P", "-m", "camgui.lab.warm_up", stage])

    def _finish(self, stage: str, compiled: bool) -> None:
        # After a failure the window compiles for itself: slower, but any error is then seen.
        if compiled:
            with suppress(OSError):
                self._stamps.mkdir(parents=True, exist_ok=True)
                (self._stamps / stage).touch()
        self._pending[stage].set()
        self._start_children()


def _stamp_folder() -> Path:
    """Named after everything that makes numba compile afresh, found without importing numba."""
    from importlib.util import find_spec

    numba = find_spec("numba")
    files = [Path(sys.executable), _PACKAGE / "jit.py", Path((numba and numba.origin) or "")]
    files += [file for stage in STAGES for file in sorted((_PACKAGE / stage).glob("*.py"))]
    state = [(str(file), file.stat().st_mtime_ns) for file in files if file.is_file()]
    digest = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    return cache_folder() / "kernels" / f"ready-{digest}"
