"""`camgui segment`: the jigsaw's labels, and its tables of pieces, borders and shapes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import camgui
from camgui.cli.batch import Command, Output, run_jobs
from camgui.cli.inputs import Job, add_input_arguments, checked_frame, list_jobs
from camgui.cli.parser import counting_number
from camgui.engine.jigsaw import T_C, model_for
from camgui.engine.regions.hierarchy import region_of_pieces, regions
from camgui.engine.regions.shapes import region_table
from camgui.io.export.images import LABEL_SUFFIXES, write_labels
from camgui.io.export.tables import Columns, border_columns, piece_columns
from camgui.io.scan import Scan
from camgui.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--labels", type=Path, metavar="PATH", help=".tif, .png or .npy; a folder for many files")
    add("--regions", type=counting_number, metavar="N", help="join the pieces into N regions")
    add("--pieces", type=Path, metavar="PATH", help="a CSV row for each piece")
    add("--borders", type=Path, metavar="PATH", help="a CSV row for each border")
    add("--shapes", type=Path, metavar="PATH", help="a CSV row of shape measures for each region")
    text = f"the jigsaw's confidence threshold (default: {T_C:g}, which suits every image)"
    add("--tc", type=float, default=T_C, metavar="T", help=text)
    add_input_arguments(parser)


def run(arguments: Namespace) -> int:
    command = Command(_segment, {"labels": LABEL_SUFFIXES}, ("csv", "pieces", "borders", "shapes"))
    return run_jobs(command, list_jobs(arguments.files), arguments)


def _segment(scan: Scan, job: Job, arguments: Namespace) -> Output:
    frame = checked_frame(scan, arguments.frame - 1)
    picture = scan.picture(frame)
    jigsaw = camgui.segment(picture, arguments.model or model_for(picture), arguments.tc)
    labels = regions(jigsaw, arguments.regions) if arguments.regions else jigsaw.labels + 1
    if path := job.targets.get("labels"):
        write_labels(path, labels, arguments.overwrite)
    height, width = scan.shape
    row = {"frame": frame + 1, "width": width, "height": height, "pieces": jigsaw.count}
    summary = f"{counted(jigsaw.count, 'piece')} in {width}x{height}"
    if arguments.regions:
        row["regions"] = min(arguments.regions, jigsaw.count)
        summary += f", joined into {counted(row['regions'], 'region')}"
    tables: dict[str, Columns] = {"csv": {column: [value] for column, value in row.items()}}
    if arguments.pieces:
        columns = dict(piece_columns(jigsaw))
        if arguments.regions:
            columns["region"] = region_of_pieces(jigsaw, arguments.regions).tolist()
        tables["pieces"] = columns
    if arguments.borders:
        tables["borders"] = border_columns(jigsaw)
    if arguments.shapes:
        tables["shapes"] = region_table(jigsaw, arguments.regions)
    return Output(tables, summary)
