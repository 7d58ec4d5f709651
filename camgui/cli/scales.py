"""The command line's own scale, which never takes the place of a good one unannounced."""

from argparse import ArgumentParser, Namespace

from camgui.cli.inputs import is_batch
from camgui.cli.parser import numbers
from camgui.errors import CamguiError
from camgui.io.scan import Scan
from camgui.outline.model import checked_points
from camgui.study import manual_scale
from camgui.study.calibration import Calibration


def add_scale_arguments(parser: ArgumentParser) -> None:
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


def check_scale_arguments(arguments: Namespace) -> None:
    if not (arguments.mm_per_pixel or arguments.calibrate):
        for option in ("pane", "replace_scale"):
            if getattr(arguments, option):
                name = option.replace("_", "-")
                raise CamguiError(f"--{name} goes with --mm-per-pixel or --calibrate")


def calibration_for(scan: Scan, arguments: Namespace) -> tuple[Calibration | None, list[str]]:
    """The calibration that the options ask for, and what the user must be told of it."""
    scale = scan.scale
    if not (arguments.mm_per_pixel or arguments.calibrate):
        if arguments.trust_scale and scale.doubtful:
            advice = "give two of its depth marks with --calibrate X1,Y1,X2,Y2,MM"
            return None, [f"in pixels, as its scale is doubtful: to check it, {advice}"]
        return None, []
    if not scale.trusted:
        return _own(scan, arguments), []
    sizes = " and ".join(f"{dx:.4g}" for dx, _ in scale.sizes) + " mm a pixel"
    if is_batch(arguments) and not arguments.replace_scale:
        return None, [f"kept its own scale of {sizes}; --replace-scale would use yours"]
    return _own(scan, arguments), [f"your scale replaces the file's own, of {sizes}"]


def _own(scan: Scan, arguments: Namespace) -> Calibration:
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
