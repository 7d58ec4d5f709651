"""The study as it is drawn over a frame: outlines, their dimensions, calipers and scale bars."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from camgui.io.scan import Scan
from camgui.outline.model import Outline, Point
from camgui.study.calibration import Calibration, Scale
from camgui.study.exams import units
from camgui.study.exams.catalogue import exam_of
from camgui.study.exams.model import Exam, caution
from camgui.study.exams.views import View
from camgui.study.measure import Measurements, measure_distance, measure_shape
from camgui.study.model import Caliper, Structure, Study
from camgui.ui import theme
from camgui.ui.contour.marks import Pen, ScreenBox
from camgui.workspace.contour.naming import is_given

_CROWD = 12  # so many outlines are clearer, and quicker, with no dark edge
_LONGEST_NAME = 24
_BAR_PIXELS, _BAR_HEIGHT, _BAR_LABEL = 130, 34, 60  # on screen: at most, with its label, at least
_PRINT = 70  # grey levels across two pixels


class Drawn(NamedTuple):
    """An outline as it is to be drawn. `lines` are the ends of its dimensions."""

    outline: Outline
    colour: str
    text: str
    lines: Iterable[np.ndarray] = ()
    bold: bool = False


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def caption(structure: Structure, exam: Exam, measured: Measurements | None) -> str:
    """The size, after the name if the user gave one."""
    name = "" if is_given(structure.name) else shortened(structure.name)
    return f"{name}  {exam.label(measured) if measured else ''}".strip()


def draw_key_frame(
    pen: Pen, study: Study, scan: Scan, frame: int, views: Sequence[View], exam: Exam
) -> None:
    """For a report: the outlines of one frame with their dimensions, and no click marks.

    Any thread may call.
    """
    draw_scale_bars(pen, scan, study.calibration, scan.frame(frame))
    drawn = [
        Drawn(
            view.outline,
            view.structure.colour,
            caption(view.structure, exam, view.measured),
            exam.dimensions(view.outline, view.measured),
            bold=len(views) == 1,
        )
        for view in views
    ]
    draw_outlines(pen, drawn)
    draw_calipers(pen, study.calipers_on(frame), scan.scale, study.calibration)


def draw_study(
    pen: Pen,
    study: Study,
    scan: Scan,
    frame: int,
    selected: int | None = None,
    pixels: np.ndarray | None = None,
) -> None:
    """All the work on one frame. Given its `pixels`, the scale bar keeps off their print."""
    exam, drawn = exam_of(study), []
    draw_scale_bars(pen, scan, study.calibration, pixels)
    for structure, outline in study.outlines_on(frame):
        text = caption(structure, exam, measure_shape(outline, scan.scale, study.calibration))
        drawn.append(Drawn(outline, structure.colour, text, bold=structure.id == selected))
    draw_outlines(pen, drawn)
    draw_calipers(pen, study.calipers_on(frame), scan.scale, study.calibration)


def draw_outlines(pen: Pen, outlines: Sequence[Drawn]) -> None:
    """Those that come first have the first choice of a place for their labels."""
    boxes: list[ScreenBox] = []
    for outline, colour, _, lines, bold in reversed(outlines):
        for start, end in lines:
            pen.line(start, end, colour)
        width, halo = 2 if bold else 1.3, bold or len(outlines) < _CROWD
        dashed = not outline.settled
        drawn = [pen.curve(it, colour, width, dashed=dashed, halo=halo) for it in outline.curves]
        boxes.insert(0, drawn[0])
    pen.avoid(boxes)
    for box, it in zip(boxes, outlines, strict=True):
        pen.label(box, it.text, it.colour, caution(it.outline))


def length_of(start: Point, end: Point, scale: Scale, calibration: Calibration | None) -> str:
    length, spacing = measure_distance(start, end, scale, calibration)
    return units.length(length, spacing.unit)


def draw_calipers(
    pen: Pen, calipers: Iterable[Caliper], scale: Scale, calibration: Calibration | None
) -> None:
    for it in calipers:
        draw_caliper(
            pen, it.start, it.end, it.colour, length_of(it.start, it.end, scale, calibration)
        )


def draw_caliper(pen: Pen, start: Point, end: Point, colour: str, size: str = "") -> None:
    pen.curve([start, end], colour, 1, closed=False, dashed=True)
    pen.cross(start, colour)
    pen.cross(end, colour)
    pen.label(pen.box_at(min(start, end, key=lambda point: point[1]), 4), size, colour)


def draw_scale_bars(
    pen: Pen, scan: Scan, calibration: Calibration | None, pixels: np.ndarray | None
) -> None:
    """A bar for each scale in force. A single one may stand beside the image."""
    panes = scan.scale.panes(scan.shape, calibration)
    for pane in panes:
        assert pane.mm_per_pixel is not None
        box = QRectF(pane.left, pane.top, pane.right - pane.left, pane.bottom - pane.top)
        room = pen.view & box if scan.scale.mixed or len(panes) > 1 else pen.view
        _draw_scale_bar(pen, room, pane.mm_per_pixel[0], pixels)


def round_number(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is within `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)


def _draw_scale_bar(pen: Pen, room: QRectF, mm_a_pixel: float, pixels: np.ndarray | None) -> None:
    """A round number of millimetres, in the first corner or side of `room` that has no print."""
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
    clear = (it for it in places if pixels is None or not _has_print(pixels, it))
    place = next(clear, places[0])
    middle, y = place.center().x(), place.bottom() - 4 * down
    left, right, tick = middle - length / 2, middle + length / 2, y - 5 * down
    pen.curve([(left, tick), (left, y), (right, y), (right, tick)], theme.TEXT, closed=False)
    pen.label(pen.box_at((middle, y)), f"{mm:g} mm", theme.TEXT)


def _has_print(pixels: np.ndarray, place: QRectF) -> bool:
    """Whether a part of a frame has an edge as sharp as a letter's, which tissue has not."""
    left, top, right, bottom = (max(round(side), 0) for side in place.getCoords())
    step = 1 + (bottom - top) // _BAR_HEIGHT
    part = pixels[top:bottom:step, left:right].astype(np.float32)
    return pixels.dtype == np.uint8 and bool((abs(part[:, 2:] - part[:, :-2]) > _PRINT).any())
