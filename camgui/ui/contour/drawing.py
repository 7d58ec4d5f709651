"""A study as it is drawn over a frame: outlines, calipers, their captions, and scale bars."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QRectF

from camgui.io.scan import Scan
from camgui.outline.model import Point
from camgui.study.calibration import Calibration
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.grouping import is_unnamed
from camgui.study.exams.model import Exam
from camgui.study.exams.views import View
from camgui.study.model import Study
from camgui.ui import theme
from camgui.ui.contour.marks import Backdrop, Pen

_CROWD = 12  # outlines: among more, only the selected one has a caption
_FEW_OF_A_CLASS = 3  # the same, for outlines of one class
_MOST_NUMBERED = 100
_BAR_PIXELS, _BAR_HEIGHT, _BAR_LABEL = 130, 34, 60  # on screen: at most, with its label, at least
_PRINT = 70  # grey levels across two pixels


def caption(view: View, exam: Exam) -> str:
    """The exam's caption, less a name that says nothing."""
    return exam.size_of(view) if is_unnamed(view.annotation.name) else exam.caption(view)


def draw_study(
    pen: Pen,
    study: Study,
    scan: Scan,
    frame: int,
    selected: int | None = None,
    pixels: np.ndarray | None = None,
    *,
    hidden: Collection[int | None] = (),
    dimensions: bool = True,
    backdrop: Backdrop | None = None,
) -> None:
    """All the work on one frame, but the `hidden` annotations. Any thread may call.

    Given the frame's `pixels`, the scale bar keeps off their print. A canvas passes a `backdrop`,
    which keeps a crowd of outlines from one call to the next.
    """
    exam, outlines = exam_of(study), study.outlines_on(frame)
    draw_scale_bars(pen, scan, study.calibration, pixels)
    shown = [it for it, _ in outlines if it.id not in hidden]
    if len(outlines) > _CROWD:
        crowd = [it for it in shown if it.id != selected]
        if backdrop:
            backdrop.draw(pen, {(it.outlines[frame], it.colour) for it in crowd})
        else:
            for it in crowd:
                pen.fine_outline(it.outlines[frame], it.colour)
        if exam.grouping == "by role" and len(crowd) < _MOST_NUMBERED:
            for it in crowd:
                pen.tag(it.outlines[frame].bounds, it.name, it.colour)
        shown = [it for it in shown if it.id == selected]
    shown += [it for it in study.calipers_on(frame) if it.id not in hidden]
    views = [View(study, scan, it, frame) for it in shown]
    draw_views(pen, views, exam, selected, dimensions)


def draw_key_frame(
    pen: Pen, study: Study, scan: Scan, frame: int, views: Sequence[View], exam: Exam
) -> None:
    """For a report: some outlines of one frame, and its calipers. Any thread may call."""
    outlined = {view.annotation.id for view in views if not view.is_caliper}
    hidden = {it.id for it in study.structures} - outlined
    alone = min(outlined) if len(outlined) == 1 else None
    draw_study(pen, study.with_exam(exam.key), scan, frame, alone, scan.frame(frame), hidden=hidden)


def draw_views(
    pen: Pen, views: Sequence[View], exam: Exam, selected: int | None, dimensions: bool = True
) -> None:
    """The selected one is bolder, shows its `dimensions`, and has first choice for its caption."""
    views = sorted(views, key=lambda view: view.annotation.id == selected)
    boxes = []
    for view in views:
        it, bold = view.annotation, view.annotation.id == selected
        if view.is_caliper:
            draw_caliper(pen, it.start, it.end, it.colour)
            boxes.append(pen.box_at(min(it.start, it.end, key=lambda point: point[1]), 8))
            continue
        if bold and dimensions:
            for start, end in exam.dimensions(view.outline, view.measured, it.role):
                pen.line(start, end, it.colour)
        dashed, width = not view.outline.settled, 2 if bold else 1.3
        drawn = [pen.curve(curve, it.colour, width, dashed=dashed) for curve in view.outline.curves]
        boxes.append(drawn[0])
    pen.avoid(boxes)
    of_class = Counter(view.annotation.label for view in views if view.annotation.label)
    for view, box in zip(views[::-1], boxes[::-1], strict=True):
        it = view.annotation
        among_many = it.id != selected and len(views) > 1 and not view.is_caliper
        if among_many and exam.grouping == "by role":
            pen.tag(view.outline.bounds, it.name, it.colour)
        elif not (among_many and it.label and of_class[it.label] > _FEW_OF_A_CLASS):
            pen.label(box, caption(view, exam), it.colour, view.status)


def draw_guides(pen: Pen, view: View) -> None:
    """Where an outline's diameters and ellipse were measured."""
    measured = view.measured
    for ends in measured.diameters:
        pen.curve(ends, view.annotation.colour, 1, closed=False, dashed=True)
    pen.curve(measured.ellipse.curve() / measured.factors, theme.TEXT, 1, dashed=True)


def draw_caliper(pen: Pen, start: Point, end: Point, colour: str, size: str = "") -> None:
    pen.curve([start, end], colour, 1, closed=False, dashed=True)
    pen.cross(start, colour)
    pen.cross(end, colour)
    if size:
        pen.label(pen.box_at(min(start, end, key=lambda point: point[1]), 4), size, colour)


def draw_scale_bars(
    pen: Pen, scan: Scan, calibration: Calibration | None, pixels: np.ndarray | None
) -> None:
    """A bar for each scale in force. A single one stands beside the image if there is room."""
    panes = scan.scale.panes(scan.shape, calibration)
    for pane in panes:
        assert pane.mm_per_pixel is not None
        alone = len(panes) == 1 and not scan.scale.mixed
        left, top, right, bottom = (0, 0, *scan.shape[::-1]) if alone else pane.box
        seen = pen.view & QRectF(left, top, right - left, bottom - top)
        _draw_scale_bar(pen, seen, alone, pane.mm_per_pixel[0], pixels)


def round_number(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is within `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)


def _draw_scale_bar(
    pen: Pen, room: QRectF, beside: bool, mm_a_pixel: float, pixels: np.ndarray | None
) -> None:
    """A round number of millimetres, `beside` the room or else where it has no print."""
    across, down = pen.pixel
    longest = min(_BAR_PIXELS * across, room.width() - 40 * across) * mm_a_pixel
    if longest <= 0 or room.height() < 50 * down:
        return
    mm = round_number(longest)
    length, height = mm / mm_a_pixel, _BAR_HEIGHT * down
    width = max(length, _BAR_LABEL * across)
    lefts = room.right() - 16 * across - width, room.left() + 16 * across
    tops = np.arange(room.bottom() - height - 8 * down, room.top(), -height)
    places = [QRectF(left, top, width, height) for top in tops for left in lefts]
    outside = places[0].translated(pen.view.bottomRight() - room.bottomRight())
    if beside and not outside.intersects(room):
        places = [outside]
    clear = (it for it in places if pixels is None or not _has_print(pixels, it))
    place = next(clear, places[0])
    middle, y = place.center().x(), place.bottom() - 4 * down
    left, right, tick = middle - length / 2, middle + length / 2, y - 5 * down
    pen.curve([(left, tick), (left, y), (right, y), (right, tick)], theme.TEXT, closed=False)
    pen.label(pen.box_at((middle, y)), f"{mm:g} mm", theme.TEXT)


def _has_print(pixels: np.ndarray, place: QRectF) -> bool:
    """Whether a part of a frame has an edge as sharp as a letter's, which tissue has not."""
    sides = place.left(), place.top(), place.right(), place.bottom()
    left, top, right, bottom = (max(round(side), 0) for side in sides)
    step = 1 + (bottom - top) // _BAR_HEIGHT
    part = pixels[top:bottom:step, left:right].astype(np.float32)
    return pixels.dtype == np.uint8 and bool((abs(part[:, 2:] - part[:, :-2]) > _PRINT).any())
