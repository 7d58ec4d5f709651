"""The study as it is drawn over the frame: outlines, calipers and the scale bar."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from camgui.outline.model import Outline, Point
from camgui.study.calibration import Region, Spacing
from camgui.study.measure import Measurements, measure_area, measure_distance
from camgui.study.model import Caliper, Structure
from camgui.study.table import quantity
from camgui.ui import theme
from camgui.ui.contour.marks import Pen
from camgui.workspace.workspace import Workspace

_BAR_PIXELS = 130  # the longest that a scale bar gets on screen


class Entry(NamedTuple):
    """An item of the study as it is on the frame on screen. `size` is empty if it is not there."""

    item: Structure | Caliper
    outline: Outline | None = None
    size: str = ""
    spacing: Spacing | None = None


def entries(workspace: Workspace) -> list[Entry]:
    """Every structure, then this frame's calipers."""
    scan, study, found = workspace.scan, workspace.study, []
    if scan is None:
        return []
    for structure in study.structures:
        if outline := structure.outlines.get(workspace.frame):
            area, spacing = measure_area(outline, scan.scale, study.calibration)
            found.append(Entry(structure, outline, quantity(area, spacing.unit, 2), spacing))
        else:
            found.append(Entry(structure))
    for caliper in study.calipers_on(workspace.frame):
        length, spacing = measure_distance(
            caliper.start, caliper.end, scan.scale, study.calibration
        )
        found.append(Entry(caliper, None, quantity(length, spacing.unit), spacing))
    return found


def draw_entry(pen: Pen, entry: Entry, selected: bool) -> None:
    item, outline = entry.item, entry.outline
    if isinstance(item, Caliper):
        draw_caliper(pen, item.start, item.end, item.colour, entry.size)
    elif outline:
        pen.curve(outline.contour, item.colour, 2 if selected else 1.3, dashed=not outline.reviewed)
        for clicks, sign in ((outline.include, "+"), (outline.exclude, "-")) if selected else ():
            for point in clicks:
                pen.dot(point, item.colour if sign == "+" else theme.TEXT, sign)
        xs, ys = outline.contour.T
        view = pen.view  # the label stays with what is seen of the outline
        xs, ys = xs.clip(view.left(), view.right()), ys.clip(view.top(), view.bottom())
        text = f"{item.name}  {entry.size}" + ("" if outline.reviewed else "  (unreviewed)")
        if np.ptp(xs) and np.ptp(ys):
            pen.label(((xs.min() + xs.max()) / 2, ys.min()), text, item.colour)


def draw_caliper(pen: Pen, start: Point, end: Point, colour: str, size: str) -> None:
    pen.curve([start, end], colour, 1, closed=False, dashed=True)
    pen.cross(start, colour)
    pen.cross(end, colour)
    pen.label(min(start, end, key=lambda point: point[1]), size, colour)


def draw_guides(pen: Pen, result: Measurements, colour: str) -> None:
    """Where the diameters and the ellipse were measured."""
    for ends in result.diameters:
        pen.curve(ends, colour, 1, closed=False, dashed=True)
    pen.curve(result.ellipse.curve() / (result.mm_per_pixel or 1), theme.TEXT, 1, dashed=True)


def round_number(most: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is within `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max(step * power for step in (1, 2, 5) if step == 1 or step * power <= most)


def draw_scale_bar(pen: Pen, pane: Region) -> None:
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
    pen.label(np.array([(left + right) / 2, y]), f"{mm:g} mm", theme.TEXT)
