"""`camgui import`: masks become the saved work of the scans that they belong to."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from camgui.cli.terminal import follow
from camgui.io.masks.importing import (
    FROM_THE_FOLDER,
    HAS_WORK,
    MANY_VALUES,
    THIN_RING,
    import_steps,
)
from camgui.io.masks.label_images import TURNED_VOLUME
from camgui.io.masks.matching import NO_SCAN, RIVAL
from camgui.io.masks.model import ImportOptions
from camgui.io.masks.placing import WHICH_WAY
from camgui.io.read.formats import quiet_decoders

_ADVICE = {
    HAS_WORK: "add --overwrite to replace it",
    NO_SCAN: "--pattern can say how masks are named",
    RIVAL: "choose one with --pattern",
    WHICH_WAY: "add --drawn-on stored or --drawn-on shown",
    TURNED_VOLUME: "see --drawn-on",
    FROM_THE_FOLDER: "a classes.csv beside the masks can name it",
    MANY_VALUES: "see --objects",
    THIN_RING: "see --fill",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("images", type=Path, metavar="IMAGES", help="a folder of scans, or one scan")
    add("--masks", type=Path, required=True, metavar="FOLDER", help="of masks, or just one")
    text = "how masks are named, such as '{name}_{class}' or 'scan_{name}=mask_{name}'"
    add("--pattern", default="", help=text)
    text = "make each value, or each part of a single value, an object of this one class"
    add("--objects", nargs="?", const="object", default="", metavar="CLASS", help=text)
    add("--fill", action="store_true", help="the masks are lines round the structures")
    text = "whether masks fit a turned image, or sorted slices, as stored or as shown"
    add("--drawn-on", choices=("stored", "shown"), default="", help=text)
    add("--reviewed", action="store_true", help="count the masks as reviewed")
    add("--overwrite", action="store_true", help="replace saved outlines, which stay recoverable")


def run(arguments: Namespace) -> int:
    quiet_decoders()
    options = ImportOptions(
        reviewed=arguments.reviewed,
        replace=arguments.overwrite,
        pattern=arguments.pattern,
        objects=arguments.objects,
        fill=arguments.fill,
        drawn_on=arguments.drawn_on,
    )
    tally = follow(import_steps(arguments.images, arguments.masks, options), _ADVICE)
    return 1 if tally.problems else 0
