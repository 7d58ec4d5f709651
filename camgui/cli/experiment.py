"""`camgui experiment`: the paper's Figures 11 to 14."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from camgui.cli.batch import check_output
from camgui.cli.parser import counting_number
from camgui.errors import CamguiError
from camgui.io.writing import make_folder
from camgui.lab.experiments import (
    COLUMNS,
    FIGURES,
    SCENE_COUNT,
    Experiment,
    SearchStep,
    result_files,
    run_experiments,
)
from camgui.lab.plots import HOW_TO_PLOT, can_plot


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("figures", nargs="*", type=int, metavar="FIGURE", help="11, 12, 13 or 14 (default: all)")
    add("--out", type=Path, metavar="FOLDER", help="write a CSV file and a plot of each figure")
    add("--scenes", type=counting_number, default=SCENE_COUNT, help="at each SNR (%(default)s)")
    add("--first", type=counting_number, default=1, help="the first scene's number (%(default)s)")
    add("--overwrite", action="store_true", help="replace outputs that exist")


def run(arguments: Namespace) -> int:
    figures = list(dict.fromkeys(arguments.figures or FIGURES))
    for figure in figures:
        if figure not in FIGURES:
            raise CamguiError(f"there is no Figure {figure}: choose from 11, 12, 13 and 14")
    if arguments.out:
        make_folder(arguments.out)
        for figure in figures:
            for path in result_files(figure, arguments.out):
                check_output(path, arguments.overwrite)
    for step in run_experiments(figures, arguments.scenes, arguments.first - 1):
        if isinstance(step, SearchStep):
            _show_status(f"{step.share:4.0%} {step.doing}")
            continue
        _show_status("")
        print(_text(step), flush=True)
        if arguments.out:
            step.save(arguments.out, arguments.overwrite)
    if arguments.out and figures != [11] and not can_plot():
        print(f"camgui: The tables are written. {HOW_TO_PLOT}", file=sys.stderr)
    return 0


def _show_status(line: str) -> None:
    if sys.stderr.isatty():
        print(f"{line:40}", end="\r", file=sys.stderr, flush=True)


def _text(result: Experiment) -> str:
    rows = [list(COLUMNS.values()), *result.cells()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([result.title, *lines, ""])
