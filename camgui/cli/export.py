"""`camgui export`: a folder's saved work becomes label images, annotations and a table."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from camgui.cli.batch import check_output
from camgui.cli.terminal import follow
from camgui.errors import CamguiError
from camgui.io.export.folder import (
    EXISTS,
    FORMATS,
    ON_A_COPY,
    REJECTED,
    ExportOptions,
    export_steps,
)
from camgui.io.read.formats import quiet_decoders

_ADVICE = {
    EXISTS: "add --overwrite to replace it",
    REJECTED: "add --overwrite to remove it",
    ON_A_COPY: "if this is that file anonymised, add --same-pixels",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("images", type=Path, metavar="IMAGES", help="a folder of scans, or one scan")
    for key, kind in FORMATS.items():
        place = f"FILE{kind.suffix}" if kind.one_file else "FOLDER"
        add(f"--{key}", type=Path, metavar=place, help=kind.title)
    add("--details", action="store_true", help="add the patient and the date to the table")
    add("--objects", action="store_true", help="a value for each structure, not for each class")
    add("--polygons", action="store_true", help="COCO with polygons, not run lengths")
    text = "include work that is saved on another file with the same pixels, as before anonymising"
    add("--same-pixels", action="store_true", help=text)
    add("--overwrite", action="store_true", help="replace outputs, and remove rejected labels")


def run(arguments: Namespace) -> int:
    targets = {key: path for key in FORMATS if (path := getattr(arguments, key))}
    if not targets:
        raise CamguiError(f"export needs one or more of --{', --'.join(FORMATS)}")
    for key, path in targets.items():
        if FORMATS[key].one_file:
            check_output(path, arguments.overwrite)
    quiet_decoders()
    options = ExportOptions(*(getattr(arguments, field.name) for field in fields(ExportOptions)))
    tally = follow(export_steps(arguments.images, targets, options), _ADVICE)
    if not (tally.done or tally.problems or tally.notices):
        raise CamguiError("nothing was written: no scan there has saved outlines")
    return 1 if tally.problems else 0
