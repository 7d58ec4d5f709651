"""`camgui corners`: a table of corners and their descriptors."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

import camgui
from camgui.cli.batch import Command, Output, run_jobs
from camgui.cli.inputs import Job, add_input_arguments, checked_frame, list_jobs
from camgui.cli.parser import numbers
from camgui.corners.result import DEFAULT_T_C, TESTS
from camgui.io.export.svg import write_svg
from camgui.io.export.tables import table_text
from camgui.io.scan import Scan


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--tc", type=_threshold, default=DEFAULT_T_C, help="lower gives fewer (%(default)g)")
    add("--test", choices=TESTS, default="frequentist", help="how two lines are told apart")
    add("--svg", type=Path, metavar="PATH", help="draw the result; a folder for many files")
    add_input_arguments(parser)


def run(arguments: Namespace) -> int:
    return run_jobs(Command(_corners, {"svg": (".svg",)}), list_jobs(arguments.files), arguments)


def _threshold(text: str) -> float:
    (value,) = numbers("a number", 1)(text)
    if value >= 0:
        raise ArgumentTypeError(f"expected a negative number, such as {DEFAULT_T_C:g}")
    return value


def _corners(scan: Scan, job: Job, arguments: Namespace) -> Output:
    frame = checked_frame(scan, arguments.frame - 1)
    jigsaw = camgui.segment(scan.picture(frame), model=arguments.model)
    corners = camgui.find_corners(jigsaw, t_c=arguments.tc, test=arguments.test)
    if path := job.targets.get("svg"):
        write_svg(path, jigsaw, corners, arguments.overwrite)
    table = corners.table()
    if arguments.csv:
        return Output({"csv": table}, f"{len(corners)} corner{'s' * (len(corners) != 1)}")
    return Output({"csv": table}, "\n".join(table_text(table).splitlines()))
