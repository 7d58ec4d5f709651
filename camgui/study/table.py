"""The one table of measurements that the window, the exports and the command line show."""

from collections.abc import Iterable
from typing import Any, Protocol

from camgui.errors import CamguiError
from camgui.outline.model import Outline
from camgui.study.calibration import Calibration
from camgui.study.exams.catalogue import exam_of, examine
from camgui.study.exams.model import Result, caution
from camgui.study.exams.views import Header
from camgui.study.measure import Frames, Measurements, measure, measure_distance, measure_shape
from camgui.study.model import Caliper, Study

Row = dict[str, Any]
Other = tuple[Study, Header] | None  # a second view in another file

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
COLUMNS = (
    *("name", "frame", "time_ms", "unit", *MEASURES, "method", "status", "scale"),
    *("brightness_unit", "parts", "holes", "class"),
)


class Measurable(Frames, Header, Protocol):
    @property
    def brightness_unit(self) -> str: ...


def rows(
    study: Study, scan: Measurable, frames: Iterable[int] | None = None, other: Other = None
) -> list[Row]:
    """A row for each outline and caliper, by frame: `COLUMNS`, then the exam's results.

    Empty cells are None. The `frame` column counts from 1, as the window does.
    """
    results = results_by_outline(study, scan, other)
    exam = exam_of(study)
    wanted = results or exam.key != "general"
    blank = dict.fromkeys((*exam.columns, "result_status") if wanted else ())
    table = []
    for frame in study.frames() if frames is None else frames:
        for item, outline in study.outlines_on(frame):
            row = outline_row(item.name, outline, scan, frame, study.calibration) | blank
            row["class"] = item.label.name if item.label else None
            table.append(row | _result_cells(results.get((item.id, frame), [])))
        for line in study.calipers_on(frame):
            table.append(caliper_row(line, scan, study.calibration) | blank)
    return table


def results_by_outline(
    study: Study, scan: Header, other: Other = None
) -> dict[tuple[int, int], list[Result]]:
    """The exam's results, under the structure's id and the frame that each belongs to."""
    found: dict[tuple[int, int], list[Result]] = {}
    columns = exam_of(study).columns
    for result in examine(study, scan, other=other).results:
        for view in result.views[: None if result.overall else 1] if result.key in columns else ():
            found.setdefault((view.structure.id, view.frame), []).append(result)
    return found


def outline_row(
    name: str, outline: Outline, scan: Measurable, frame: int, calibration: Calibration | None
) -> Row:
    try:
        scan.frame(frame)
    except CamguiError:  # a damaged frame has no brightness, but its outline has a size
        result = measure_shape(outline, scan.scale, calibration)
    else:
        result = measure(outline, scan, frame, calibration=calibration)
    return {
        **_row(name, scan, frame),
        **cells(result),
        "method": outline.method,
        "status": outline.status,
        "brightness_unit": scan.brightness_unit or None,
        "parts": len(outline.parts),
        "holes": len(outline.holes),
    }


def cells(result: Measurements) -> Row:
    """The cells that a set of measurements fills."""
    return {key: getattr(result, key, None) for key in MEASURES} | {
        "ellipse_major": result.ellipse.major,
        "ellipse_minor": result.ellipse.minor,
        "unit": result.unit,
        "scale": result.scale_note,
    }


def caliper_row(caliper: Caliper, scan: Header, calibration: Calibration | None) -> Row:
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
    brightness = {"mean_brightness": f" {unit}"} if (unit := row.get("brightness_unit")) else {}
    return [
        (label, quantity(row[key], row["unit"], power) + brightness.get(key, ""))
        for key, (label, power) in MEASURES.items()
        if row[key] is not None
    ]


def quantity(value: float, unit: str, power: int = 1) -> str:
    """A value to about a tenth of a millimetre, with its unit."""
    size = abs(value)
    number = f"{value:.0f}" if size >= 1000 else f"{value:.1f}" if size >= 1 else f"{value:.2g}"
    return number + ("", f" {unit}", f" {unit}²")[power]


def _result_cells(results: list[Result]) -> Row:
    status = caution(*(view.outline for result in results for view in result.views))
    return {result.key: result.value for result in results} | (
        {"result_status": status} if status else {}
    )


def _row(name: str, scan: Header, frame: int) -> Row:
    time = None if scan.frame_times is None else 1000 * float(scan.frame_times[frame])
    return dict.fromkeys(COLUMNS) | {"name": name, "frame": frame + 1, "time_ms": time}
