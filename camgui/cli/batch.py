"""Running a command on one file or many.

A bad file is reported and the rest go on. After Ctrl+C, the same command finishes the job.
"""

import contextlib
import hashlib
import json
from argparse import Namespace
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

from camgui.cli.inputs import Job, assign_targets, is_batch
from camgui.cli.terminal import follow, say, show
from camgui.errors import CamguiError
from camgui.folders import data_folder
from camgui.io.export.tables import Columns, csv_bytes, joined, table_text, with_file
from camgui.io.progress import Progress
from camgui.io.read.catalogue import stamp_of
from camgui.io.read.formats import quiet_decoders, read_scan
from camgui.io.scan import HoldsNoImage, Scan
from camgui.io.source import cause_of
from camgui.io.writing import AlreadyExists, check_target, make_folder, real_path, write_file


@dataclass(frozen=True)
class Output:
    """What a command made of one scan."""

    tables: dict[str, Columns]  # by option
    summary: str  # printed for a single file
    notices: Sequence[str] = ()
    problems: Sequence[str] = ()  # of exports that failed, though the rest stands


@dataclass(frozen=True)
class Command:
    """What a command does to each scan, and which of its options name outputs."""

    work: Callable[[Scan, Job, Namespace], Output]
    files: dict[str, tuple[str, ...]]  # options with a file for each input: suffixes, usual first
    tables: tuple[str, ...] = ("csv",)  # options with one table for all the inputs


class _Result(NamedTuple):
    outcome: Literal["done", "failed", "skipped"]
    cause: str = ""
    notices: Sequence[str] = ()
    tables: dict[str, str] | None = None
    summary: str = ""


class _Unfinished:
    """The note that an interrupted batch leaves: its results, and the files that it wrote."""

    def __init__(self, command: str, arguments: Namespace, outputs: Iterable[Path]) -> None:
        options = {k: v for k, v in vars(arguments).items() if k not in ("jobs", "overwrite")}
        self._path = data_folder() / "batches" / _digest(command, Path.cwd(), options)
        self._before = {str(path): _stamp(path) for path in outputs}
        self._results: dict[str, Any] = {}
        self._written: dict[str, Any] = {}
        with contextlib.suppress(OSError, ValueError):
            self._results, self._written = json.loads(self._path.read_bytes())

    def wrote(self, path: Path) -> bool:
        """Whether the interrupted run wrote this file, and nothing has changed it since."""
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


def run_jobs(command: Command, jobs: list[Job], arguments: Namespace) -> int:
    """Run a command on each job, write its tables, and return the exit status."""
    if all(job.skipped for job in jobs):
        raise CamguiError("the clicks name none of these images")
    batch = is_batch(arguments)
    tables = _plan_outputs(command, jobs, arguments, batch)
    targets = [path for job in jobs for path in job.targets.values()]
    unfinished = _Unfinished(command.work.__module__, arguments, [*tables.values(), *targets])
    replace = {path: arguments.overwrite or unfinished.wrote(path) for path in tables.values()}
    for path, allowed in replace.items():
        check_output(path, allowed)
    for folder in {path.parent for path in targets} if batch else ():
        make_folder(folder)
    results: list[_Result] = []

    def steps(coming: Iterable[_Result]) -> Iterator[Progress]:
        for job, result in zip(jobs, coming, strict=True):
            results.append(result)
            yield Progress(len(results), len(jobs), Path(job.name), *result[:3])

    try:
        with contextlib.closing(_results(command, jobs, arguments, unfinished)) as coming:
            tally = follow(steps(coming), {}, counted=batch)
    finally:  # after Ctrl+C too
        written = _write_tables(tables, replace, results)
        if len(results) == len(jobs):
            unfinished.forget()
        elif batch:
            pairs = zip(jobs, results, strict=False)
            unfinished.keep(pair for pair in pairs if pair[1].outcome == "done")
        if batch and "csv" not in tables:
            show(_table("csv", results).replace("\r\n", "\n"))
    if not batch and results[0].tables:
        show(results[0].summary + "\n")
    return 0 if written and tally.done and not tally.problems else 1


def check_output(path: Path, overwrite: bool) -> None:
    try:
        check_target(path, overwrite)
    except AlreadyExists as error:
        raise CamguiError(f"{error}; add --overwrite to replace it") from None


def _plan_outputs(
    command: Command, jobs: list[Job], arguments: Namespace, batch: bool
) -> dict[str, Path]:
    """Give each job its targets, refuse any that is an input, and return each table's path."""
    working = [job for job in jobs if not (job.skipped or job.problem)]
    for option, suffixes in command.files.items():
        if (target := getattr(arguments, option)) and working:
            assign_targets(working, option, target, suffixes[0], batch)
            if working[0].targets[option].suffix.lower() not in suffixes:
                raise CamguiError(f"end the name after --{option} in {' or '.join(suffixes)}")
    # Outputs that an earlier run left in a sub-folder of the inputs are not inputs.
    apart = (p for job in jobs for p in job.targets.values() if not _beside(p, job.path))
    earlier = set(map(real_path, apart))
    if batch and arguments.files and not any(path.is_file() for path in arguments.files):
        jobs[:] = [job for job in jobs if real_path(job.path) not in earlier]
    tables = {option: path for option in command.tables if (path := getattr(arguments, option))}
    sheet, second = getattr(arguments, "clicks", None), getattr(arguments, "second_view", [])
    sources = [*(job.path for job in jobs), *([sheet] if sheet else ()), *chain(*second)]
    taken = dict.fromkeys(map(real_path, sources), "an input, and inputs are never changed")
    for path in [*tables.values(), *(path for job in jobs for path in job.targets.values())]:
        if (real := real_path(path)) in taken:
            raise CamguiError(f"cannot write {path}: it is {taken[real]}")
        taken[real] = "named for two outputs"
    return tables


def _beside(first: Path, second: Path) -> bool:
    return real_path(first.parent) == real_path(second.parent)


def _results(
    command: Command, jobs: list[Job], arguments: Namespace, unfinished: _Unfinished
) -> Generator[_Result, None, None]:
    """Each job's result in order, from an interrupted run's note or else from doing it."""
    if not is_batch(arguments):
        yield from (_attempt(command, job, arguments, False) for job in jobs)
        return
    from camgui.cli.workers import in_parallel

    earlier = [unfinished.result(job) for job in jobs]
    replacing = Namespace(**vars(arguments) | {"overwrite": True})
    calls = []
    for job in (job for job, result in zip(jobs, earlier, strict=True) if not result):
        there = [path for path in job.targets.values() if path.exists()]
        ours = there and all(map(unfinished.wrote, there))
        calls.append((command, job, replacing if ours else arguments, True))
    with contextlib.closing(in_parallel(_attempt, calls, arguments.jobs)) as fresh:
        for result in earlier:
            yield _Result(*result) if result else next(fresh)
        next(fresh, None)  # lets the workers end in their own time


def _attempt(command: Command, job: Job, arguments: Namespace, batch: bool) -> _Result:
    """Run one job, with any failure as its result. This may be in a worker process."""
    if job.problem or job.skipped:
        return _Result("failed", job.problem) if job.problem else _Result("skipped")
    try:
        for path in job.targets.values():
            check_output(path, arguments.overwrite)
        quiet_decoders()
        scan = read_scan(job.path)
        output = command.work(scan, job, arguments)
    except MemoryError:
        return _Result("failed", "there is not enough memory")
    except Exception as error:
        if not (batch or isinstance(error, CamguiError)):
            raise
        if isinstance(error, HoldsNoImage) and not job.named:  # such as a report among the scans
            return _Result("skipped", notices=[f"skipped, as {cause_of(error)}"])
        return _Result("failed", explained(error, job))
    tables = {
        option: table_text(with_file(columns, job.name) if batch else columns)
        for option, columns in output.tables.items()
    }
    cause, notices = "; ".join(output.problems), [*scan.notices, *output.notices]
    return _Result("failed" if cause else "done", cause, notices, tables, output.summary)


def explained(error: Exception, job: Job) -> str:
    """An error's message, without the name of the job's file in front."""
    if isinstance(error, CamguiError):
        return str(error).removeprefix(f"{job.path.name}: ")
    return f"unexpected error: {error!r}"


def _table(option: str, results: list[_Result]) -> str:
    texts = [result.tables[option] for result in results if result.tables]
    return joined(texts) if texts else ""


def _write_tables(
    tables: dict[str, Path], replace: dict[Path, bool], results: list[_Result]
) -> bool:
    """Write each combined table, and return whether all could be written."""
    written = True
    for option, path in tables.items():
        try:
            if text := _table(option, results):
                write_file(path, csv_bytes(text), replace[path])
        except CamguiError as error:
            say(f"camgui: {error}")
            written = False
    return written


def _key(job: Job) -> str:
    return _digest(job, _stamp(job.path))


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _stamp(path: Path) -> list[int] | None:
    return list(stamp) if (stamp := stamp_of(path)) else None  # a list, as JSON gives it back
