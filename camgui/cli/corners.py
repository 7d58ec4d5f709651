"""`camgui corners`: a table of corners and their descriptors, on one frame or through a clip."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path

import camgui
from camgui.cli.batch import Command, Output, run_jobs
from camgui.cli.inputs import Job, add_input_arguments, checked_frame, list_jobs
from camgui.cli.parser import numbers
from camgui.corners.result import DEFAULT_T_C, TESTS, Corners
from camgui.corners.tracking import track_table
from camgui.engine.jigsaw import model_for
from camgui.errors import CamguiError
from camgui.io.export.svg import write_svg
from camgui.io.export.tables import table_text
from camgui.io.scan import LostFrame, Scan
from camgui.io.source import cause_of


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--tc", type=_threshold, default=DEFAULT_T_C, help="lower gives fewer (%(default)g)")
    add("--test", choices=TESTS, default="frequentist", help="how two lines are told apart")
    add("--svg", type=Path, metavar="PATH", help="draw the result; a folder for many files")
    add("--track", action="store_true", help="every frame of a clip, with a track number")
    add_input_arguments(parser)


def run(arguments: Namespace) -> int:
    if arguments.track and arguments.svg:
        raise CamguiError("--svg draws one frame, so it cannot go with --track")
    return run_jobs(Command(_corners, {"svg": (".svg",)}), list_jobs(arguments.files), arguments)


def _threshold(text: str) -> float:
    (value,) = numbers("a number", 1)(text)
    if value >= 0:
        raise ArgumentTypeError(f"expected a negative number, such as {DEFAULT_T_C:g}")
    return value


def _corners(scan: Scan, job: Job, arguments: Namespace) -> Output:
    first = checked_frame(scan, arguments.frame - 1)
    model = arguments.model or model_for(scan.picture(first))
    notices = []

    def frames() -> Iterator[tuple[int, Corners]]:
        for index in range(first, len(scan) if arguments.track else first + 1):
            try:
                jigsaw = camgui.segment(scan.picture(index), model=model)
            except LostFrame as error:
                if index == first:
                    raise
                notices.append(cause_of(error))
                continue
            corners = camgui.find_corners(jigsaw, t_c=arguments.tc, test=arguments.test)
            if path := job.targets.get("svg"):
                write_svg(path, jigsaw, corners, arguments.overwrite)
            yield index, corners

    table = track_table(frames()) if arguments.track else next(frames())[1].table()
    count = len(table["x"])
    summary = f"{count} corner{'s' * (count != 1)}"
    if arguments.track:
        summary += f" in {table['track'].max(initial=0)} tracks"
    text = summary if arguments.csv else "\n".join(table_text(table).splitlines())
    return Output({"csv": table}, text, notices)
