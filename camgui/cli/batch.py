"""Running a command on one file or many: a bad file is reported, and the rest go on."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from camgui.cli.inputs import Job, assign_targets, is_batch
from camgui.errors import CamguiError
from camgui.io.export.tables import Columns, csv_bytes, table_text, with_file
from camgui.io.read.formats import quiet_decoders, read_scan
from camgui.io.scan import HoldsNoImage, Scan
from camgui.io.writing import AlreadyExists, check_target, make_folder, write_file


@dataclass(frozen=True)
class Output:
    tables: dict[str, Columns]  # by option
    summary: str  # printed for a single file


@dataclass(frozen=True)
class Command:
    work: Callable[[Scan, Job, Namespace], Output]
    files: dict[str, tuple[str, ...]]  # options with a file for each input: suffixes, usual first
    tables: tuple[str, ...] = ("csv",)  # options with one table for all the inputs


@dataclass(frozen=True)
class _Result:
    tables: dict[str, str] = field(default_factory=dict)
    summary: str = ""
    problem: str = ""
    no_image: bool = False


def run_jobs(command: Command, jobs: list[Job], arguments: Namespace) -> int:
    batch = is_batch(arguments)
    if not jobs:
        raise CamguiError("the clicks name none of these images")
    tables = _plan_outputs(command, jobs, arguments, batch)
    named = {path.resolve() for path in arguments.files}
    texts: dict[str, list[str]] = {option: [] for option in command.tables}
    summaries, failures = [], 0
    for job, result in _results(command, jobs, arguments, batch):
        if result.no_image and job.path.resolve() not in named:
            continue  # a report or an index among a folder's DICOM files
        if result.problem:
            failures += 1
            _say(f"camgui: {result.problem}", batch)
            continue
        summaries.append(result.summary)
        for option, text in result.tables.items():
            texts[option].append(text.partition("\n")[2] if texts[option] else text)
    if summaries:
        for option, path in tables.items():
            write_file(path, csv_bytes("".join(texts[option])), arguments.overwrite)
        if not batch:
            _print(summaries[0] + "\n")
        elif "csv" not in tables:
            _print("".join(texts["csv"]).replace("\r\n", "\n"))
    if batch:
        print(f"{len(summaries)} done, {failures} failed", file=sys.stderr)
    return 1 if failures or not summaries else 0


def _plan_outputs(
    command: Command, jobs: list[Job], arguments: Namespace, batch: bool
) -> dict[str, Path]:
    """Give each job its targets, and refuse now what could never be written."""
    for option, suffixes in command.files.items():
        if target := getattr(arguments, option):
            assign_targets(jobs, option, target, suffixes[0], batch)
            if jobs[0].targets[option].suffix.lower() not in suffixes:
                raise CamguiError(f"end the name after --{option} in {' or '.join(suffixes)}")
    # Outputs that an earlier run left in a sub-folder of the inputs are not inputs.
    apart = (p for job in jobs for p in job.targets.values() if not _beside(p, job.path))
    earlier = {path.resolve() for path in apart}
    if batch and arguments.files and not any(path.is_file() for path in arguments.files):
        jobs[:] = [job for job in jobs if job.path.resolve() not in earlier]
    tables = {option: path for option in command.tables if (path := getattr(arguments, option))}
    sources = [job.path for job in jobs] + [p for p in [getattr(arguments, "clicks", None)] if p]
    taken = {path.resolve(): "an input, and inputs are never changed" for path in sources}
    for path in [*tables.values(), *(path for job in jobs for path in job.targets.values())]:
        if path.resolve() in taken:
            raise CamguiError(f"cannot write {path}: it is {taken[path.resolve()]}")
        taken[path.resolve()] = "named for two outputs"
    for path in tables.values():
        check_output(path, arguments.overwrite)
    if batch:
        for folder in {path.parent for job in jobs for path in job.targets.values()}:
            make_folder(folder)
    return tables


def _beside(first: Path, second: Path) -> bool:
    return first.parent.resolve() == second.parent.resolve()


def check_output(path: Path, overwrite: bool) -> None:
    try:
        check_target(path, overwrite)
    except AlreadyExists as error:
        raise CamguiError(f"{error}; add --overwrite to replace it") from None


def _results(
    command: Command, jobs: list[Job], arguments: Namespace, batch: bool
) -> Iterator[tuple[Job, _Result]]:
    if not batch:
        return ((job, _attempt(command, job, arguments, batch)) for job in jobs)
    from camgui.cli.workers import in_parallel, progress

    calls = [(command, job, arguments, batch) for job in jobs]
    results = progress(in_parallel(_attempt, calls, arguments.jobs), len(jobs), "file")
    return zip(jobs, results, strict=True)


def _attempt(command: Command, job: Job, arguments: Namespace, batch: bool) -> _Result:
    """Runs in a worker process, if there are any."""
    if job.problem:
        return _Result(problem=job.problem)
    try:
        for path in job.targets.values():
            check_output(path, arguments.overwrite)
        quiet_decoders()
        output = command.work(read_scan(job.path), job, arguments)
    except MemoryError:
        return _Result(problem=f"{job.name}: there is not enough memory")
    except Exception as error:
        if not (batch or isinstance(error, CamguiError)):
            raise
        cause = str(error) if isinstance(error, CamguiError) else f"unexpected error: {error!r}"
        problem = f"{job.name}: {cause.removeprefix(f'{job.path.name}: ')}"
        return _Result(problem=problem, no_image=isinstance(error, HoldsNoImage))
    tables = {
        option: table_text(with_file(columns, job.name) if batch else columns)
        for option, columns in output.tables.items()
    }
    return _Result(tables, output.summary)


def _say(line: str, batch: bool) -> None:
    if batch and sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.write(line, sys.stderr)  # above the progress bar
    else:
        print(line, file=sys.stderr)


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), end="", flush=True)
