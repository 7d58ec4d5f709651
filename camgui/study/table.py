"""The one table of measurements that the window, the exports and the command line show."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from camgui.outline.model import Outline
from camgui.study.calibration import Calibration
from camgui.study.measure import Frames, Measurements, measure, measure_distance
from camgui.study.model import Caliper, Study

Row = dict[str, Any]

# Column -> its label, and the power of the row's unit that it is in.
MEASURES = {
    "area": ("Area", 2),
    "perimeter": ("Perimeter", 1),
    "longest_diameter": ("Longest diameter", 1),
    "perpendicular_diameter": ("Perpendicular diameter", 1),
    "ellipse_major": ("Ellipse, long axis", 1),
    "ellipse_minor": ("Ellipse, short axis", 1),
    "ellipse_circumference": ("Ellipse circumference", 1),
    "roundness": ("Roundness", 0),
    "mean_brightness": ("Mean brightness", 0),
    "distance": ("Distance", 1),
}
COLUMNS = ("name", "frame", "time_ms", "unit", *MEASURES, "method", "status", "scale")


class TimedFrames(Frames, Protocol):
    @property
    def frame_times(self) -> Sequence[float] | None: ...


def rows(study: Study, scan: TimedFrames, frames: Iterable[int] | None = None) -> list[Row]:
    """A row of `COLUMNS` for each outline and caliper, by frame. Empty cells are None.

    The `frame` column counts from 1, as the window does.
    """
    table = []
    for frame in study.frames() if frames is None else frames:
        for structure, outline in study.outlines_on(frame):
            table.append(outline_row(structure.name, outline, scan, frame, study.calibration))
        table += [caliper_row(item, scan, study.calibration) for item in study.calipers_on(frame)]
    return table


def outline_row(
    name: str, outline: Outline, scan: TimedFrames, frame: int, calibration: Calibration | None
) -> Row:
    result = measure(outline, scan, frame, calibration=calibration)
    status = outline.origin if outline.reviewed else "unreviewed"
    return _row(name, scan, frame) | cells(result) | {"method": outline.method, "status": status}


def cells(result: Measurements) -> Row:
    """The cells that a set of measurements fills."""
    return {key: getattr(result, key, None) for key in MEASURES} | {
        "ellipse_major": result.ellipse.major,
        "ellipse_minor": result.ellipse.minor,
        "unit": result.unit,
        "scale": result.scale_note,
    }


def caliper_row(caliper: Caliper, scan: TimedFrames, calibration: Calibration | None) -> Row:
    distance, spacing = measure_distance(caliper.start, caliper.end, scan.scale, calibration)
    return _row(caliper.name, scan, caliper.frame) | {
        "distance": distance,
        "unit": spacing.unit,
        "method": "caliper",
        "status": "clicked",
        "scale": spacing.note,
    }


def describe(row: Row) -> list[tuple[str, str]]:
    """A row's measures for reading, such as ("Area", "12.3 mm²")."""
    return [
        (label, quantity(row[key], row["unit"], power))
        for key, (label, power) in MEASURES.items()
        if row[key] is not None
    ]


def quantity(value: float, unit: str, power: int = 1) -> str:
    """A value to about a tenth of a millimetre, with its unit."""
    size = abs(value)
    number = f"{value:.0f}" if size >= 1000 else f"{value:.1f}" if size >= 1 else f"{value:.2g}"
    return number + ("", f" {unit}", f" {unit}²")[power]


def _row(name: str, scan: TimedFrames, frame: int) -> Row:
    time = None if scan.frame_times is None else 1000 * float(scan.frame_times[frame])
    return dict.fromkeys(COLUMNS) | {"name": name, "frame": frame + 1, "time_ms": time}
