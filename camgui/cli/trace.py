"""`camgui trace`: outlines from clicks and drags, their scale, measurements and exports."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import camgui
from camgui.cli.batch import Command, Output, explained, run_jobs
from camgui.cli.inputs import Job, add_input_arguments, is_batch, jobs_for_clicks, list_jobs
from camgui.cli.outlining import outlined
from camgui.cli.parser import numbers
from camgui.errors import CamguiError
from camgui.io.clicks import Mark
from camgui.io.export.images import MASK_SUFFIXES, write_masks
from camgui.io.export.tables import measurement_columns, table_text
from camgui.io.scan import Scan
from camgui.outline.model import METHODS, checked_points
from camgui.study import manual_scale
from camgui.study.calibration import Calibration
from camgui.study.exams.catalogue import EXAMS, exam_of
from camgui.study.exams.results import Findings
from camgui.study.model import SIDES, Study
from camgui.study.table import describe
from camgui.study.visit import Visit


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument

    def gesture(option: str, form: str, marks: Callable[..., list[Mark]], text: str) -> None:
        """Add an option whose points become marks. All go in one list, which keeps their order."""

        def parse(given: str) -> list[Mark]:
            values = numbers(form, form.count(",") + 1)(given)
            return marks(*zip(values[::2], values[1::2], strict=True))

        add(option, type=parse, action="extend", dest="marks", default=[], metavar=form, help=text)

    def line(kind: str, text: str) -> None:
        gesture(f"--{kind}", "X1,Y1,X2,Y2", lambda start, end: [Mark(start, kind, end)], text)

    line("across", "a drag across the structure, from edge to edge")
    line("crossing", "a second drag across the first, or from wall to wall of a ventricle")
    line("caliper", "a distance between two points; may be repeated")
    gesture("--click", "X,Y", lambda at: [Mark(at)], "a point to include; may be repeated")
    gesture("--exclude", "X,Y", lambda at: [Mark(at, "exclude")], "a point to leave out; likewise")
    gesture("--ventricle", "X,Y,X1,Y1,X2,Y2", _landmarks, "the apex, then the two mitral hinges")
    text = "columns file, x, y; also x2, y2, kind, outline, role, frame"
    add("--clicks", type=Path, metavar="CSV", help=text)
    add("--auto", action="store_true", help="with no click, start in the central dark piece")
    add("--name", default="", help="of the outline; a class that was taught uses its own network")
    add("--method", choices=METHODS, help="a neural network (the default), or the paper's")
    add("--carry", action="store_true", help="carry each outline through the loop or the slices")
    add("--exam", choices=EXAMS, help="give this exam's results")
    add("--role", default="", help="what it is to the exam, such as transverse, A4C or femur")
    sides = "", *SIDES
    add("--side", default="", type=str.lower, choices=sides, metavar="SIDE", help="right or left")
    add("--site", default="", help="where the finding is, such as thyroid")
    add("--accept", action="store_true", help="sign off the outlines that your marks make")
    text = "another scan of the visit, and its .camgui file; may be repeated"
    names = "SCAN", "STUDY"
    add("--second-view", nargs=2, type=Path, action="append", default=[], metavar=names, help=text)
    _add_scale_arguments(parser)
    add("--mask", type=Path, metavar="PATH", help=".png, .tif or .zip; a folder for many files")
    add("--rois", type=Path, metavar="PATH", help="an ImageJ ROI set, .zip")
    add("--report", type=Path, metavar="PATH", help="a DICOM measurement report, .dcm")
    add("--study", type=Path, metavar="PATH", help="a study for the window, .camgui")
    add_input_arguments(parser, files="*")


def run(arguments: Namespace) -> int:
    _check_scale_arguments(arguments)
    if arguments.clicks:
        if arguments.marks:
            raise CamguiError("give the clicks either in --clicks or as options, not both")
        jobs = jobs_for_clicks(arguments.files, arguments.clicks, keep_others=arguments.auto)
    elif not arguments.files or not (arguments.marks or arguments.auto):
        raise CamguiError("trace needs a FILE, and --click, --across, --clicks CSV or --auto")
    else:
        jobs = list_jobs(arguments.files)
        for job in jobs:
            job.clicks = arguments.marks
    if arguments.second_view and (len(jobs) > 1 or not arguments.exam):
        raise CamguiError("--second-view goes with one file, and an --exam")
    # One PNG cannot hold a loop.
    masks = tuple(suffix for suffix in MASK_SUFFIXES if not (arguments.carry and suffix == ".png"))
    files = {"mask": masks, "rois": (".zip",), "report": (".dcm", ""), "study": (".camgui",)}
    return run_jobs(Command(_trace, files), jobs, arguments)


def _landmarks(apex: tuple[float, float], *hinges: tuple[float, float]) -> list[Mark]:
    return [Mark(apex, "apex"), *(Mark(hinge, "hinge") for hinge in hinges)]


def _trace(scan: Scan, job: Job, arguments: Namespace) -> Output:
    calibration, notices = _calibration_for(scan, arguments)
    study = Study(calibration=calibration, exam=arguments.exam or "")
    study = outlined(study, scan, job.clicks, arguments)
    others = (_second_view(path, work, study.exam) for path, work in arguments.second_view)
    visit = Visit([(study, scan), *others])
    if not (arguments.name or any(mark.outline for mark in job.clicks)):
        _check_not_joined_by_order(visit)
    findings, columns = visit.examine(), measurement_columns(visit, scan)
    if doubted := columns["status"].count("check"):
        which = "the outline" if len(columns["name"]) == 1 else f"{doubted} of its outlines"
        notices.append(f"check {which}: the method was unsure")
    problems = _export(visit, job, arguments.overwrite)
    if arguments.exam:
        lines = _answers(findings)
    elif len(columns["name"]) > 1:
        count = f"{len(columns['name'])} outlines"
        lines = [count] if arguments.csv else table_text(columns).splitlines()
    else:
        row = {column: values[0] for column, values in columns.items()}
        lines = [*(f"{label:24}{value}" for label, value in describe(row)), *findings.scales]
    return Output({"csv": columns}, "\n".join(lines), [*notices, *findings.notes], problems)


def _second_view(scan_path: Path, study_path: Path, exam: str) -> tuple[Study, Scan]:
    try:
        scan = camgui.read_scan(scan_path)
        return camgui.load_study(study_path, scan).with_exam(exam), scan
    except CamguiError as error:
        raise CamguiError(f"the second view, {error}") from error


def _check_not_joined_by_order(visit: Visit) -> None:
    """Findings with no name are numbered in each file, so their numbers cannot pair them."""
    own, *others = ({it.name for it in study.annotations if it.role} for study, _ in visit.pairs)
    if exam_of(visit.pairs[0][0]).grouping == "named" and any(
        own & other and len(own | other) > 1 for other in others
    ):
        advice = "give --name, or an outline column in --clicks"
        raise CamguiError(f"nothing says which finding of the second view is which: {advice}")


def _answers(findings: Findings) -> list[str]:
    """An exam's results as lines to print, or what it needs if it has none."""
    lines = []
    for finding in (finding for finding in findings.subjects if finding.results):
        lines.append(finding.title)
        for result in finding.results:
            note = f"  ({result.note})" if result.note else ""
            lines.append(f"  {result.label:24}{result.text}{note}")
    lines += [
        f"{key.label}: frame {key.view.frame + 1}" for key in findings.key_frames if key.choice
    ]
    unmet = [findings.step.text] if not findings.results else []
    return [*lines, *unmet, *findings.to_review, *findings.scales]


def _export(visit: Visit, job: Job, overwrite: bool) -> list[str]:
    """Write all that can be written, and return why the rest cannot."""
    study, scan = visit.pairs[0]
    frames = study.frames()

    def masks(path: Path) -> None:
        if len(frames) > 1 and path.suffix.lower() == ".png":
            raise CamguiError("its clicks are on several frames: end the mask's name in .tif")
        write_masks(path, study, scan, frames[0], overwrite)

    writers: dict[str, Callable[[Path], Any]] = {
        "mask": masks,
        "rois": lambda path: camgui.write_rois(path, study, overwrite),
        "report": lambda path: camgui.write_visit_report(path, visit, overwrite),
        "study": lambda path: camgui.save_study(path, study, scan, frames[0], overwrite),
    }
    problems = []
    for option, path in job.targets.items():
        try:
            writers[option](path)
        except Exception as error:
            problems.append(f"--{option}: {explained(error, job)}")
    return problems


def _add_scale_arguments(parser: ArgumentParser) -> None:
    add, own = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    size, line = numbers("DX or DX,DY", 1, 2), numbers("X1,Y1,X2,Y2,MM", 5)
    own("--mm-per-pixel", type=size, metavar="DX[,DY]", help="your own scale")
    own("--calibrate", type=line, metavar="X1,Y1,X2,Y2,MM", help="two points a distance apart")
    box = numbers("X1,Y1,X2,Y2", 4)
    add("--pane", type=box, metavar="X1,Y1,X2,Y2", help="where your own scale holds")
    text = "with many files, use your scale even where a file has a good one"
    add("--replace-scale", action="store_true", help=text)
    text = "keep a file's doubtful scale if it agrees with the marks of --calibrate"
    add("--trust-scale", action="store_true", help=text)


def _check_scale_arguments(arguments: Namespace) -> None:
    if not (arguments.mm_per_pixel or arguments.calibrate):
        for option in ("pane", "replace_scale"):
            if getattr(arguments, option):
                name = option.replace("_", "-")
                raise CamguiError(f"--{name} goes with --mm-per-pixel or --calibrate")


def _calibration_for(scan: Scan, arguments: Namespace) -> tuple[Calibration | None, list[str]]:
    """The calibration that the options ask for, and what the user must be told of it.

    It never replaces a file's good scale without saying so.
    """
    scale = scan.scale
    if not (arguments.mm_per_pixel or arguments.calibrate):
        if arguments.trust_scale and scale.doubtful:
            advice = "give two of its depth marks with --calibrate X1,Y1,X2,Y2,MM"
            return None, [f"in pixels, as its scale is doubtful: to check it, {advice}"]
        return None, []
    if not scale.trusted:
        return _users_calibration(scan, arguments), []
    sizes = " and ".join(f"{dx:.4g}" for dx, _ in scale.sizes) + " mm a pixel"
    if is_batch(arguments) and not arguments.replace_scale:
        return None, [f"kept its own scale of {sizes}; --replace-scale would use yours"]
    return _users_calibration(scan, arguments), [f"your scale replaces the file's own, of {sizes}"]


def _users_calibration(scan: Scan, arguments: Namespace) -> Calibration:
    corners = (arguments.pane[:2], arguments.pane[2:]) if arguments.pane else None
    try:
        if size := arguments.mm_per_pixel:
            dx, dy = size if len(size) == 2 else (size[0], None)
            return manual_scale.typed_calibration(dx, dy, scan.scale, corners)
        x1, y1, x2, y2, mm = arguments.calibrate
        start, end = checked_points([(x1, y1), (x2, y2)], scan.shape)
        if arguments.trust_scale and scan.scale.doubtful:
            return manual_scale.checked_calibration(start, end, mm, scan.scale, corners)
        return manual_scale.two_point_calibration(start, end, mm, scan.scale, corners)
    except manual_scale.NeedsPane:
        raise CamguiError("it has parts at different scales: add --pane X1,Y1,X2,Y2") from None
