"""What an interrupted batch had done, so that the same command can finish the job."""

import contextlib
import hashlib
import json
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from camgui.cli.inputs import Job
from camgui.errors import CamguiError
from camgui.folders import data_folder
from camgui.io.writing import make_folder, write_file


class Unfinished:
    """The results so far, and the files that were written and have not been touched since."""

    def __init__(self, command: str, arguments: Namespace, outputs: Iterable[Path]) -> None:
        options = {k: v for k, v in vars(arguments).items() if k not in ("jobs", "overwrite")}
        self._path = data_folder() / "batches" / _digest(command, Path.cwd(), options)
        self._before = {str(path): _stamp(path) for path in outputs}
        self._results: dict[str, Any] = {}
        self._written: dict[str, Any] = {}
        with contextlib.suppress(OSError, ValueError):
            self._results, self._written = json.loads(self._path.read_bytes())

    def wrote(self, path: Path) -> bool:
        return str(path) in self._written and self._written[str(path)] == _stamp(path)

    def result(self, job: Job) -> Any:
        """What was noted for this job, if its input is the same and its outputs are still there."""
        if self._results and all(map(_stamp, job.targets.values())):
            return self._results.get(_key(job))
        return None

    def keep(self, results: Iterable[tuple[Job, Any]]) -> None:
        stamps = {name: _stamp(Path(name)) for name in self._before}
        written = {
            name: stamp
            for name, stamp in stamps.items()
            if stamp and (stamp != self._before[name] or stamp == self._written.get(name))
        }
        content = json.dumps([{_key(job): result for job, result in results}, written])
        with contextlib.suppress(CamguiError):  # then the rerun asks for --overwrite
            make_folder(self._path.parent, 0o700)
            write_file(self._path, content.encode(), overwrite=True, mode=0o600)

    def forget(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()


def _key(job: Job) -> str:
    return _digest(job, _stamp(job.path))


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]
