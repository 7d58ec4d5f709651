"""The study as it is drawn over a frame: outlines, their dimensions, calipers and scale bars."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from camgui.io.scan import Scan
from camgui.outline.model import Outline, Point
from camgui.study.calibration import Calibration, Region, Scale
from camgui.study.exams import units
from camgui.study.exams.model import Exam, caution
from camgui.study.exams.views import View
from camgui.study.measure import Measurements, measure_distance
from camgui.study.model import Caliper, Structure, Study
from camgui.ui import theme
from camgui.ui.contour.marks import Pen
from camgui.ui.contour.placing import Box
from camgui.workspace.contour.naming import is_given

_CROWD = 12  # so many outlines are clearer, and quicker, with no dark edge
_LONGEST_NAME = 24
_BAR_PIXELS = 130  # the longest that a scale bar gets on screen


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
    draw_scale_bars(pen, scan.scale, scan.shape, study.calibration)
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


def draw_outlines(pen: Pen, outlines: Sequence[Drawn]) -> None:
    """Those that come first have the first choice of a place for their labels."""
    boxes: list[Box] = []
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
    pen: Pen, scale: Scale, shape: tuple[int, int], calibration: Calibration | None
) -> None:
    for pane in scale.panes(shape, calibration):
        _draw_scale_bar(pen, pane)


def round_number(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is within `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)


def _draw_scale_bar(pen: Pen, pane: Region) -> None:
    """A round number of millimetres, in the lower right corner of what is seen of a pane."""
    assert pane.mm_per_pixel is not None
    seen = pen.view & QRectF(pane.left, pane.top, pane.right - pane.left, pane.bottom - pane.top)
    across, down = pen.pixel
    room = min(_BAR_PIXELS * across, seen.width() - 40 * across) * pane.mm_per_pixel[0]
    if room <= 0 or seen.height() < 50 * down:
        return
    mm = round_number(room)
    right, y = seen.right() - 24 * across, seen.bottom() - 14 * down
    left, tick = right - mm / pane.mm_per_pixel[0], y - 5 * down
    pen.curve([(left, tick), (left, y), (right, y), (right, tick)], theme.TEXT, closed=False)
    pen.label(pen.box_at(((left + right) / 2, y)), f"{mm:g} mm", theme.TEXT)
