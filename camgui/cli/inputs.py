"""From the command line's files and folders to a list of jobs, each with its own targets."""

import os
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from camgui.cli.parser import counting_number
from camgui.engine.jigsaw import MODELS, model_named
from camgui.errors import CamguiError
from camgui.io.clicks import Mark, read_clicks
from camgui.io.names import plain, unique_stems, without_ending
from camgui.io.read.listing import Problem, is_dicomdir, list_scans
from camgui.io.scan import Scan


@dataclass
class Job:
    """One input file, with its marks and the files to write for it."""

    path: Path
    name: str  # in the combined table: the path below the folder that all the inputs share
    clicks: list[Mark] = field(default_factory=list)
    targets: dict[str, Path] = field(default_factory=dict)  # by option
    problem: str = ""  # known before any work is done
    named: bool = False  # by the user, rather than found in a folder
    skipped: bool = False  # in a folder, with no clicks for it

    def add(self, clicks: list[Mark], problem: str) -> None:
        self.clicks += clicks
        self.problem = self.problem or problem


def add_input_arguments(parser: ArgumentParser, files: str = "+") -> None:
    add = parser.add_argument
    add("files", nargs=files, type=Path, metavar="FILE", help="images or folders of them")
    add("--frame", type=counting_number, default=1, metavar="N", help="of a loop, from 1")
    text = "the jigsaw's statistics (default: colour for a colour photograph, else frequentist)"
    add("--model", type=model_named, choices=MODELS, help=text)
    add("--csv", type=Path, metavar="PATH", help="write the table here")
    add("--jobs", type=counting_number, metavar="N", help="files at once (default: all cores)")
    add("--overwrite", action="store_true", help="replace outputs that exist")


def is_batch(arguments: Namespace) -> bool:
    return len(arguments.files) != 1 or _folder(arguments.files[0]) is not None


def list_jobs(paths: list[Path]) -> list[Job]:
    """A job for each scan, and a failed one for each sub-folder or link that cannot be listed."""
    found: list[Path] = []
    roots, unlisted = [], list[Problem]()
    for path in paths:
        folder, known = _folder(path), len(unlisted)
        inside = list_scans(folder, unlisted) if folder else [path]
        roots.append(_absolute(folder or path.parent))
        if not inside and len(unlisted) == known:
            raise CamguiError(f"{path}: there are no images in this folder")
        found += inside
    try:
        root = Path(os.path.commonpath(roots))
    except ValueError:
        raise CamguiError("the files must all be on one drive") from None
    problems = dict.fromkeys(map(_absolute, found), "")
    problems |= {_absolute(path): cause for path, cause in unlisted}
    named = set(map(_absolute, paths))
    return [
        Job(path, path.relative_to(root).as_posix(), problem=problem, named=path in named)
        for path, problem in problems.items()
    ]


def jobs_for_clicks(paths: list[Path], sheet: Path, keep_others: bool) -> list[Job]:
    """The jobs that a CSV file of clicks asks for, among `paths` or else beside the file."""
    clicks, problems = read_clicks(sheet)
    if not paths:
        jobs: dict[Path, Job] = {}
        for name, rows in clicks.items():
            path = _absolute(sheet.parent / name)
            jobs.setdefault(path, Job(path, name, named=True)).add(rows, problems.get(name, ""))
        return list(jobs.values())
    listed = list_jobs(paths)
    index = _index(listed)
    whole_folders = any(map(_folder, paths))
    failed = []
    for name, rows in clicks.items():
        spellings = [name, *(_absolute(root / name).as_posix() for root in (sheet.parent, Path()))]
        matches = next((index[key] for key in map(plain, spellings) if key in index), [])
        matches = [job for job in matches if job.name == name] or matches
        if len(matches) == 1:
            matches[0].add(rows, problems.get(name, ""))
        elif matches:
            choices = " or ".join(job.name for job in matches[:2])
            failed.append(Job(Path(name), name, problem=f"this could be {choices}"))
        elif whole_folders and not os.path.isfile(sheet.parent / name):  # noqa: PTH113
            failed.append(Job(Path(name), name, problem="no such image in the folder"))
    for job in listed:
        job.named |= bool(job.clicks)
        job.skipped = not (job.named or job.problem or keep_others)
    return [*listed, *failed]


def assign_targets(jobs: list[Job], option: str, target: Path, suffix: str, batch: bool) -> None:
    """Give each job the path to write for one option.

    In a batch, `target` is a folder, or a pattern in which {name} stands for each input's name.
    """
    pattern = str(target)
    if "{name}" not in pattern and (batch or target.is_dir()):
        if target.suffix and not target.is_dir():
            example = target.with_name(f"{{name}}{target.suffix}")
            raise CamguiError(f"with many files, --{option} takes a folder or a pattern: {example}")
        pattern = str(target / f"{{name}}_{option}{suffix}")
    names = [_below(job.name).as_posix() for job in jobs]
    stems = unique_stems([without_ending(name) for name in names], names)
    for job, stem in zip(jobs, stems, strict=True):
        job.targets[option] = Path(pattern.replace("{name}", stem))


def checked_frame(scan: Scan, index: int) -> int:
    if index >= len(scan):
        raise CamguiError(f"there is no frame {index + 1}: the file has {len(scan)}")
    return index


def _index(jobs: list[Job]) -> dict[str, list[Job]]:
    """The jobs by each way of naming their files: the last parts of a path, with or without its
    extension."""
    index = defaultdict(list)
    for job in jobs:
        tails = (Path(*job.path.parts[start:]) for start in range(len(job.path.parts)))
        for key in {plain(p.as_posix()) for tail in tails for p in (tail, tail.with_suffix(""))}:
            index[key].append(job)
    return dict(index)


def _folder(path: Path) -> Path | None:
    """The folder that a path stands for, if it is a folder or a DICOMDIR."""
    if os.path.isdir(path):  # noqa: PTH112 this one never raises
        return path
    return path.parent if is_dicomdir(path) else None


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 resolving links would change the names


def _below(name: str) -> Path:
    """A name as a path that cannot leave the folder that it is put in."""
    path = Path(name)
    return Path(*[part for part in path.parts if part not in ("..", path.anchor)] or ["image"])
