"""`camgui export`: a folder's saved work becomes label images, annotations and a table."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from camgui.cli.batch import check_output
from camgui.cli.terminal import follow
from camgui.errors import CamguiError
from camgui.io.export.folder import EXISTS, FORMATS, export_steps
from camgui.io.read.formats import quiet_decoders


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("images", type=Path, metavar="IMAGES", help="a folder of scans, or one scan")
    for key, kind in FORMATS.items():
        place = f"FILE{kind.suffix}" if kind.one_file else "FOLDER"
        add(f"--{key}", type=Path, metavar=place, help=kind.title)
    add("--details", action="store_true", help="add the patient and the date to the table")
    add("--overwrite", action="store_true", help="replace outputs that exist")


def run(arguments: Namespace) -> int:
    targets = {key: path for key in FORMATS if (path := getattr(arguments, key))}
    if not targets:
        raise CamguiError(f"export needs one or more of --{', --'.join(FORMATS)}")
    for key, path in targets.items():
        if FORMATS[key].one_file:
            check_output(path, arguments.overwrite)
    quiet_decoders()
    steps = export_steps(
        arguments.images, targets, details=arguments.details, overwrite=arguments.overwrite
    )
    tally = follow(steps, {EXISTS: "add --overwrite to replace it"})
    if not (tally.done or tally.problems):
        raise CamguiError("nothing was written: no scan there has saved outlines")
    return 1 if tally.problems else 0
