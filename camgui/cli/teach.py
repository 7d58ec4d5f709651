"""`camgui teach`: tune the outlining network on a folder's reviewed outlines of one class."""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from camgui.cli.inputs import list_jobs
from camgui.cli.terminal import Bar, say, show
from camgui.errors import CamguiError
from camgui.io.masks.classes import taught_as
from camgui.io.read.formats import quiet_decoders
from camgui.io.source import fingerprint
from camgui.io.store.examples import reviewed_examples
from camgui.io.store.saved_work import study_of
from camgui.io.store.taught import forget_taught, list_taught, save_taught


def add_arguments(parser: ArgumentParser) -> None:
    add, instead = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("images", nargs="*", type=Path, metavar="IMAGES", help="scans with saved work, or folders")
    instead("--class", dest="name", metavar="NAME", help="the class to learn, if there are several")
    instead("--list", action="store_true", help="show the classes that have been learned")
    instead("--forget", metavar="NAME", help="delete what was learned of a class")


def run(arguments: Namespace) -> int:
    if bool(arguments.images) == bool(arguments.list or arguments.forget):
        raise CamguiError("teach needs either IMAGES, or --list, or --forget NAME")
    if arguments.list:
        lines = [f"{name}: {gain}\n" for name, gain in list_taught().items()]
        show("".join(lines) or "Nothing has been learned.\n")
    elif arguments.forget:
        if not forget_taught(arguments.forget):
            raise CamguiError(f"nothing was learned of {arguments.forget!r} (see --list)")
        show(f"Forgot {arguments.forget}.\n")
    else:
        _teach(arguments.images, arguments.name)
    return 0


def _teach(images: list[Path], name: str | None) -> None:
    from camgui.outline.guided.learning.teaching import teaching_steps

    quiet_decoders()
    jobs = list_jobs(images)
    for job in (job for job in jobs if job.problem):
        say(f"camgui: {job.name}: {job.problem}")
    paths = [job.path for job in jobs if not job.problem]
    name, bar = _chosen(name, _reviewed_classes(paths)), Bar()
    for step in teaching_steps(reviewed_examples(paths, name)):
        bar.update(int(100 * step.share), 100)
    assert step.taught
    name = taught_as(name, paths[0].parent)
    save_taught(name, step.taught)
    show(f"{name}: {step.taught.summary}\n")


def _reviewed_classes(paths: list[Path]) -> list[str]:
    names = {}
    for path in paths:
        with contextlib.suppress(CamguiError):
            for item in study_of(fingerprint(path)).structures:
                if any(outline.settled for outline in item.outlines.values()):
                    names[item.class_name.casefold()] = item.class_name
    return sorted(names.values())


def _chosen(name: str | None, classes: list[str]) -> str:
    if not classes:
        advice = "review them in the window, or import masks with --reviewed"
        raise CamguiError(f"these scans have no reviewed outlines: {advice}")
    fitting = [each for each in classes if name is None or each.casefold() == name.casefold()]
    if len(fitting) != 1:
        raise CamguiError(f"choose a class with --class: {', '.join(map(repr, classes[:20]))}")
    return fitting[0]
