"""From the command line's files and folders to a list of jobs, each with its own targets."""

import os
import unicodedata
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from camgui.cli.parser import counting_number
from camgui.engine.jigsaw import MODELS
from camgui.errors import CamguiError
from camgui.io.clicks import Click, read_clicks
from camgui.io.read.listing import list_scans
from camgui.io.scan import Scan


@dataclass
class Job:
    path: Path
    name: str  # in the combined table: the path below the folder that all the inputs share
    clicks: list[Click] = field(default_factory=list)
    targets: dict[str, Path] = field(default_factory=dict)  # by option
    problem: str = ""  # known before any work is done

    def add(self, clicks: list[Click], problem: str) -> None:
        self.clicks += clicks
        self.problem = self.problem or problem


def add_input_arguments(parser: ArgumentParser, files: str = "+") -> None:
    add = parser.add_argument
    add("files", nargs=files, type=Path, metavar="FILE", help="images or folders of them")
    add("--frame", type=counting_number, default=1, metavar="N", help="of a loop, from 1")
    add("--model", choices=MODELS, default="frequentist", help="the jigsaw's statistics")
    add("--csv", type=Path, metavar="PATH", help="write the table here")
    add("--jobs", type=counting_number, metavar="N", help="files at once (default: all cores)")
    add("--overwrite", action="store_true", help="replace outputs that exist")


def is_batch(arguments: Namespace) -> bool:
    files = arguments.files
    return len(files) != 1 or os.path.isdir(files[0])  # noqa: PTH112


def list_jobs(paths: list[Path]) -> list[Job]:
    found: list[Path] = []
    roots = []
    for path in paths:
        folder = os.path.isdir(path)  # noqa: PTH112 this one never raises
        inside = list_scans(path) if folder else [path]
        roots.append(_absolute(path if folder else path.parent))
        if not inside:
            raise CamguiError(f"{path}: there are no images in this folder")
        found += inside
    try:
        root = Path(os.path.commonpath(roots))
    except ValueError:
        raise CamguiError("the files must all be on one drive") from None
    unique = dict.fromkeys(map(_absolute, found))
    return [Job(path, path.relative_to(root).as_posix()) for path in unique]


def jobs_for_clicks(paths: list[Path], sheet: Path, keep_others: bool) -> list[Job]:
    """The jobs that a CSV file of clicks asks for, among `paths` or else beside the file."""
    clicks, problems = read_clicks(sheet)
    if not paths:
        jobs: dict[Path, Job] = {}
        for name, rows in clicks.items():
            path = _absolute(sheet.parent / name)
            jobs.setdefault(path, Job(path, name)).add(rows, problems.get(name, ""))
        return list(jobs.values())
    listed = list_jobs(paths)
    index = _index(listed)
    whole_folders = any(path.is_dir() for path in paths)
    failed = []
    for name, rows in clicks.items():
        spellings = [name, *(_absolute(root / name).as_posix() for root in (sheet.parent, Path()))]
        matches = next((index[key] for key in map(_plain, spellings) if key in index), [])
        matches = [job for job in matches if job.name == name] or matches
        if len(matches) == 1:
            matches[0].add(rows, problems.get(name, ""))
        elif matches:
            choices = " or ".join(job.name for job in matches[:2])
            failed.append(Job(Path(name), name, problem=f"{name}: this could be {choices}"))
        elif whole_folders and not os.path.isfile(sheet.parent / name):  # noqa: PTH113
            failed.append(Job(Path(name), name, problem=f"{name}: no such image in the folder"))
    named = set(map(_absolute, paths))
    wanted = (j for j in listed if j.clicks or j.problem or keep_others or j.path in named)
    return [*wanted, *failed]


def assign_targets(jobs: list[Job], option: str, target: Path, suffix: str, batch: bool) -> None:
    """In a batch, `target` is a folder, or a pattern in which {name} stands for each file's."""
    pattern = str(target)
    if "{name}" not in pattern and (batch or target.is_dir()):
        if target.suffix and not target.is_dir():
            example = target.with_name(f"{{name}}{target.suffix}")
            raise CamguiError(f"with many files, --{option} takes a folder or a pattern: {example}")
        pattern = str(target / f"{{name}}_{option}{suffix}")
    names = [_below(job.name) for job in jobs]
    stems = [name.with_suffix("").as_posix() for name in names]
    shared = Counter(map(_plain, stems))
    taken: Counter[str] = Counter()
    for job, name, stem in zip(jobs, names, stems, strict=True):
        if shared[_plain(stem)] > 1:  # a.png and a.jpg, or DICOM files named by their UIDs
            stem = name.as_posix()
        taken[_plain(stem)] += 1
        if taken[_plain(stem)] > 1:
            stem += f" ({taken[_plain(stem)]})"
        job.targets[option] = Path(pattern.replace("{name}", stem))


def checked_frame(scan: Scan, index: int) -> int:
    if index >= len(scan):
        raise CamguiError(f"there is no frame {index + 1}: the file has {len(scan)}")
    return index


def _index(jobs: list[Job]) -> dict[str, list[Job]]:
    """Each job under every ending of its path, with and without its suffix."""
    index = defaultdict(list)
    for job in jobs:
        tails = (Path(*job.path.parts[start:]) for start in range(len(job.path.parts)))
        for key in {_plain(p.as_posix()) for tail in tails for p in (tail, tail.with_suffix(""))}:
            index[key].append(job)
    return dict(index)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 resolving links would change the names


def _below(name: str) -> Path:
    """A name as a path that cannot leave the folder that it is put in."""
    path = Path(name)
    return Path(*[part for part in path.parts if part not in ("..", path.anchor)] or ["image"])
