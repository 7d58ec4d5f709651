"""`camgui import`: masks become the saved work of the scans that their names fit."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from camgui.cli.terminal import follow
from camgui.io.masks.importing import HAS_WORK, import_steps
from camgui.io.read.formats import quiet_decoders


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("images", type=Path, metavar="IMAGES", help="a folder of scans, or one scan")
    add("--masks", type=Path, required=True, metavar="FOLDER", help="label images, or just one")
    add("--reviewed", action="store_true", help="count the masks as reviewed")
    add("--overwrite", action="store_true", help="replace saved outlines, which stay recoverable")


def run(arguments: Namespace) -> int:
    quiet_decoders()
    steps = import_steps(
        arguments.images, arguments.masks, reviewed=arguments.reviewed, replace=arguments.overwrite
    )
    tally = follow(steps, {HAS_WORK: "add --overwrite to replace it"})
    return 1 if tally.problems else 0
