"""`camgui trace`: outlines from clicks, their measurements and their exports."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import camgui
from camgui.cli.batch import Command, Output, run_jobs
from camgui.cli.inputs import (
    Job,
    add_input_arguments,
    checked_frame,
    is_batch,
    jobs_for_clicks,
    list_jobs,
)
from camgui.cli.parser import numbers
from camgui.errors import CamguiError
from camgui.io.clicks import Click
from camgui.io.export.images import MASK_SUFFIXES, write_masks
from camgui.io.export.tables import measurement_columns, table_text
from camgui.io.scan import Scan
from camgui.outline.model import METHODS, Outline, checked_points
from camgui.study.calibration import Calibration
from camgui.study.manual_scale import NeedsPane, two_point_calibration, typed_calibration
from camgui.study.model import Study
from camgui.study.table import describe


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    point = numbers("X,Y", 2)
    for option, purpose in (("--click", "include"), ("--exclude", "leave out")):
        text = f"a point to {purpose}; may be repeated"
        add(option, type=point, action="append", default=[], metavar="X,Y", help=text)
    add("--clicks", type=Path, metavar="CSV", help="columns file, x, y; also kind, outline, frame")
    add("--auto", action="store_true", help="with no click, start in the central dark piece")
    add("--method", choices=METHODS, default="guided", help="roundness is the paper's")
    add("--carry", action="store_true", help="carry each outline through the loop")
    scale = parser.add_mutually_exclusive_group().add_argument
    size, line = numbers("DX or DX,DY", 1, 2), numbers("X1,Y1,X2,Y2,MM", 5)
    scale("--mm-per-pixel", type=size, metavar="DX[,DY]", help="your own scale")
    scale("--calibrate", type=line, metavar="X1,Y1,X2,Y2,MM", help="two points a distance apart")
    scale("--trust-scale", action="store_true", help="accept a cropped file's own scale")
    box = numbers("X1,Y1,X2,Y2", 4)
    add("--pane", type=box, metavar="X1,Y1,X2,Y2", help="where your own scale holds")
    add("--mask", type=Path, metavar="PATH", help=".png, .tif or .zip; a folder for many files")
    add("--rois", type=Path, metavar="PATH", help="an ImageJ ROI set, .zip")
    add("--report", type=Path, metavar="PATH", help="a DICOM measurement report, .dcm")
    add("--study", type=Path, metavar="PATH", help="a study for the window, .camgui")
    add_input_arguments(parser, files="*")


def run(arguments: Namespace) -> int:
    if arguments.pane and not (arguments.mm_per_pixel or arguments.calibrate):
        raise CamguiError("--pane goes with --mm-per-pixel or --calibrate")
    if arguments.clicks:
        if arguments.click or arguments.exclude:
            raise CamguiError("give the clicks either in --clicks or with --click, not both")
        jobs = jobs_for_clicks(arguments.files, arguments.clicks, keep_others=arguments.auto)
    elif not arguments.files or not (arguments.click or arguments.auto):
        raise CamguiError("trace needs a FILE, and --click X,Y or --clicks CSV or --auto")
    else:
        jobs = list_jobs(arguments.files)
        for job in jobs:
            job.clicks = [Click(point) for point in arguments.click]
            job.clicks += [Click(point, include=False) for point in arguments.exclude]
    # One PNG cannot hold a loop.
    masks = tuple(suffix for suffix in MASK_SUFFIXES if not (arguments.carry and suffix == ".png"))
    files = {"mask": masks, "rois": (".zip",), "report": (".dcm", ""), "study": (".camgui",)}
    return run_jobs(Command(_trace, files), jobs, arguments)


def _trace(scan: Scan, job: Job, arguments: Namespace) -> Output:
    study = Study(calibration=_calibration(scan, arguments))
    groups: dict[str, dict[int, list[Click]]] = {} if job.clicks else {"": {}}
    for click in job.clicks:
        frame = arguments.frame - 1 if click.frame is None else click.frame
        groups.setdefault(click.outline, {}).setdefault(frame, []).append(click)
    for name, frames in groups.items():
        outlines = {
            frame: _outline(scan, frame, clicks, arguments)
            for frame, clicks in (frames or {arguments.frame - 1: []}).items()
        }
        if arguments.carry:
            outlines = _carried(scan, outlines, show_progress=not is_batch(arguments))
        id = study.next_id
        study = study.with_outlines(id, outlines)
        study = study.renamed(id, name) if name else study
    _export(study, scan, job.targets, arguments.overwrite)
    columns = measurement_columns(study, scan)
    if len(columns["name"]) > 1:
        summary = f"{len(columns['name'])} outlines" if arguments.csv else table_text(columns)
        return Output({"csv": columns}, "\n".join(summary.splitlines()))
    row = {column: values[0] for column, values in columns.items()}
    unit = "Millimetres from" if row["unit"] == "mm" else "Pixels, because"
    lines = [f"{label:24}{value}" for label, value in describe(row)]
    return Output({"csv": columns}, "\n".join([*lines, f"{unit} {row['scale']}"]))


def _outline(scan: Scan, frame: int, clicks: list[Click], arguments: Namespace) -> Outline:
    checked_frame(scan, frame)
    include = checked_points([click.point for click in clicks if click.include], scan.shape)
    exclude = checked_points([click.point for click in clicks if not click.include], scan.shape)
    if not (include or arguments.auto):
        raise CamguiError("there is no click to include for it")
    jigsaw = camgui.segment(scan.pixels_for(arguments.model, frame), model=arguments.model)
    include = include or (camgui.propose_start(jigsaw),)
    return camgui.trace(jigsaw, include, exclude, method=arguments.method)


def _carried(scan: Scan, made: dict[int, Outline], show_progress: bool) -> dict[int, Outline]:
    from camgui.outline.tracking.propagate import carry

    steps = carry(scan, made)
    if show_progress:
        from camgui.cli.workers import progress

        steps = progress(steps, len(scan) - len(made), "frame")
    return dict(sorted(({frame: outline for frame, outline, *_ in steps} | made).items()))


def _calibration(scan: Scan, arguments: Namespace) -> Calibration | None:
    corners = (arguments.pane[:2], arguments.pane[2:]) if arguments.pane else None
    try:
        if size := arguments.mm_per_pixel:
            dx, dy = size if len(size) == 2 else (size[0], None)
            return typed_calibration(dx, dy, scan.scale, corners)
        if arguments.calibrate:
            x1, y1, x2, y2, mm = arguments.calibrate
            start, end = checked_points([(x1, y1), (x2, y2)], scan.shape)
            return two_point_calibration(start, end, mm, scan.scale, corners)
    except NeedsPane:
        raise CamguiError("it has parts at different scales: add --pane X1,Y1,X2,Y2") from None
    return Calibration() if arguments.trust_scale and scan.scale.doubtful else None


def _export(study: Study, scan: Scan, targets: dict[str, Path], overwrite: bool) -> None:
    frames = study.frames()
    if path := targets.get("report"):  # first, since only it can refuse a sound scan
        camgui.write_report(path, study, scan, overwrite)
    if path := targets.get("mask"):
        if len(frames) > 1 and path.suffix.lower() == ".png":
            raise CamguiError("its clicks are on several frames: end the mask's name in .tif")
        write_masks(path, study, scan, frames[0], overwrite)
    if path := targets.get("rois"):
        camgui.write_rois(path, study, overwrite)
    if path := targets.get("study"):
        camgui.save_study(path, study, scan, frames[0], overwrite)
