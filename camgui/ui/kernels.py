"""First-run compilation. numba holds the GIL as it compiles, so child processes fill its cache."""

import hashlib
import os
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

import camgui
from camgui import precompiled
from camgui.folders import cache_folder

# Each stage, in the order that users need them, and what they are told.
STAGES = {
    "engine": "the jigsaw",
    "outline": "roundness",
    "corners": "corners",
    "models": "the other models",
}
_AT_ONCE = 2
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
        if precompiled.usable():
            return
        self._stamps = _stamp_folder()
        self._pending = {s: threading.Event() for s in STAGES if not (self._stamps / s).exists()}
        self._start_children()

    def holds_up(self, stage: str | None) -> bool:
        return stage is not None and bool({"engine", stage} & {*self.pending})

    def wait(self, stage: str | None, cancelled: threading.Event) -> None:
        """Block a worker thread until the engine and the stage are compiled, or it is cancelled."""
        for needed in {"engine", stage} & self._pending.keys() if stage else ():
            while not (self._pending[needed].wait(0.05) or cancelled.is_set()):
                pass

    def close(self) -> None:
        for child in self._children.values():
            child.finished.disconnect()
            child.errorOccurred.disconnect()
            child.kill()  # a kernel that it leaves half written is compiled again
            child.waitForFinished()
        self._children.clear()

    def _start_children(self) -> None:
        for stage in self.pending[:_AT_ONCE]:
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
            child.start(sys.executable, ["--warm-up", stage])  # see packaging/launch.py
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
    numba = find_spec("numba")
    files = [Path(sys.executable), _PACKAGE / "jit.py", Path((numba and numba.origin) or "")]
    files += [_PACKAGE / "lab" / "warm_up.py", _PACKAGE / "lab" / "susan.py"]
    files += [file for stage in STAGES for file in sorted((_PACKAGE / stage).rglob("*.py"))]
    state = [(str(file), file.stat().st_mtime_ns) for file in files if file.is_file()]
    digest = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
    return cache_folder() / "kernels" / f"ready-{digest}"
