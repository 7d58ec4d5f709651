"""The one table of measurements that the window, the exports and the command line show."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, cast

from camgui.errors import CamguiError
from camgui.study.exams import units
from camgui.study.exams.results import Result
from camgui.study.exams.views import View
from camgui.study.measure import Measurements, ScanPixels, mean_brightness
from camgui.study.patient import ScanHeader
from camgui.study.visit import Visit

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
COLUMNS = (
    *("name", "frame", "time_ms", "unit", *MEASURES, "method", "status", "scale"),
    *("brightness_unit", "parts", "holes", "class", "role", "side", "site"),
)


class Measurable(ScanPixels, ScanHeader, Protocol):
    @property
    def brightness_unit(self) -> str: ...


def rows(
    visit: Visit, scan: ScanHeader | None = None, frames: Iterable[int] | None = None
) -> list[Row]:
    """A row for each outline and caliper, by frame: `COLUMNS`, then the exams' results.

    They are those of one `scan`, or else of the whole visit, with a `file` column first. Empty
    cells are None. The `frame` column counts from 1, as the window does.
    """
    files = [file for file, (_, its) in enumerate(visit.pairs) if scan is None or its is scan]
    results = _results_by_view(visit, files)
    keys = [key for exam in visit.exams if exam.grouping != "none" for key in exam.columns]
    keys += [result.key for own in results.values() for result in own]
    blank = dict.fromkeys([*keys, "result_status"] if keys else [])
    table = []
    for file in files:
        first = {} if scan is not None else {"file": visit.pairs[file][1].name}
        for view in views_by_frame(visit, file, frames):
            own = results.get((*view.key, view.frame), [])
            table.append(first | row_of(view) | blank | _result_cells(own))
    return table


def views_by_frame(visit: Visit, file: int, frames: Iterable[int] | None = None) -> Iterator[View]:
    """Every outline and caliper of one of the visit's scans."""
    study, scan = visit.pairs[file]
    for frame in study.frames() if frames is None else frames:
        for item in [*(item for item, _ in study.outlines_on(frame)), *study.calipers_on(frame)]:
            yield View(study, scan, item, frame, file)


def row_of(view: View) -> Row:
    """The `COLUMNS` of one outline or caliper."""
    item, scan = view.annotation, cast(Measurable, view.scan)
    row: Row = dict.fromkeys(COLUMNS) | {
        "name": item.name,
        "frame": view.frame + 1,
        "time_ms": None if scan.frame_times is None else 1000 * float(scan.frame_times[view.frame]),
        "unit": view.spacing.unit,
        "scale": view.spacing.note,
        "class": item.label.name if item.label else None,
        "role": None if item.second_view_of else item.role or None,
        "side": item.side or None,
        "site": item.site or None,
    }
    if view.is_caliper:
        return row | {"distance": view.distance, "method": "caliper", "status": "clicked"}
    outline = view.outline
    try:
        pixels = scan.frame(view.frame)
    except CamguiError:  # a damaged frame has no brightness, but its outline has a size
        pixels = None
    return (
        row
        | cells(view.measured)
        | {
            "mean_brightness": mean_brightness(outline, pixels),
            "method": outline.method,
            "status": outline.status,
            "brightness_unit": scan.brightness_unit or None,
            "parts": len(outline.parts),
            "holes": len(outline.holes),
        }
    )


def cells(result: Measurements) -> Row:
    """The cells that a set of measurements fills."""
    return {key: getattr(result, key, None) for key in MEASURES} | {
        "ellipse_major": result.ellipse.major,
        "ellipse_minor": result.ellipse.minor,
        "unit": result.unit,
        "scale": result.scale_note,
    }


def describe(row: Row) -> list[tuple[str, str]]:
    """A row's measures for reading, such as ("Area", "12.3 mm²")."""
    return [
        (label, units.precise(row[key], unit_of(row, key)))
        for key, (label, _) in MEASURES.items()
        if row[key] is not None
    ]


def unit_of(row: Row, key: str) -> str:
    """The unit of one of a row's `MEASURES`, as it is printed."""
    if key == "mean_brightness":
        return row.get("brightness_unit") or ""
    return ("", row["unit"], f"{row['unit']}²")[MEASURES[key][1]]


def _results_by_view(visit: Visit, files: list[int]) -> dict[tuple[int, int, int], list[Result]]:
    """Each result under the first of its views in these files, or if overall under them all."""
    found: dict[tuple[int, int, int], list[Result]] = {}
    wanted = set(files)
    for result in visit.examine().results:
        views = [view for view in result.views if view.file in wanted]
        for view in views[: None if result.overall else 1] if result.key not in COLUMNS else ():
            found.setdefault((*view.key, view.frame), []).append(result)
    return found


def _result_cells(results: list[Result]) -> Row:
    status = max(
        (result.status for result in results), key=["", "unreviewed", "check"].index, default=""
    )
    return {it.key: it.value for it in results} | ({"result_status": status} if status else {})
