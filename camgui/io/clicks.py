"""Clicks for a batch, from a CSV file as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.source import reading

_HEADINGS = {
    "file": ("file", "filename", "image", "imagename", "path", "scan"),
    "x": ("x", "clickx", "xpx"),
    "y": ("y", "clicky", "ypx"),
    "kind": ("kind", "click", "type", "include"),
    "outline": ("outline", "name"),
    "frame": ("frame",),
}
_INCLUDES = dict.fromkeys(("", "include", "in", "add", "+", "1", "yes", "true"), True)
_INCLUDES |= dict.fromkeys(("exclude", "out", "remove", "-", "0", "no", "false"), False)


@dataclass(frozen=True)
class Click:
    point: tuple[float, float]
    include: bool = True
    outline: str = ""  # clicks that share a name and a frame make one outline
    frame: int | None = None  # from 0; None leaves the choice to the command


def read_clicks(path: Path) -> tuple[dict[str, list[Click]], dict[str, str]]:
    """Each file's clicks in the order of the rows, and the problem of each file with a bad row."""
    from bs4 import UnicodeDammit  # late, so that a single --click does not wait for it

    with reading(path.name):
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    clicks: dict[str, list[Click]] = {}
    problems: dict[str, str] = {}
    try:
        separator, rows = _table(text.unicode_markup or "")
        for line, row in rows:
            name = row["file"].replace("\\", "/")
            if not name or re.search(r"[\x00-\x1f]", name):
                raise CamguiError(f"line {line} names no file")
            of_file = clicks.setdefault(name, [])
            try:
                of_file.append(_click(row, line, separator))
            except CamguiError as error:
                problems.setdefault(name, f"{name}: {path.name}, {error}")
        if not clicks:
            raise CamguiError("there are no clicks under its headings")
    except (CamguiError, csv.Error) as error:
        raise CamguiError(f"{path.name}: {error}") from error
    return clicks, problems


def _table(text: str) -> tuple[str, list[tuple[int, dict[str, str]]]]:
    """The separator under which a row of headings appears, and the numbered rows below it."""
    for separator in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        for headings in reader:
            columns = _columns(headings)
            if {"file", "x", "y"} <= columns.keys():
                break
        else:
            continue
        rows = []
        for cells in reader:
            if any(cell.strip() for cell in cells[len(headings) :]):
                raise CamguiError(f"line {reader.line_num} has more cells than there are headings")
            padded = cells + [""] * len(headings)
            row = {key: padded[column].strip() for key, column in columns.items()}
            if any(row.values()) and cells != headings:
                rows.append((reader.line_num, row))
        return separator, rows
    raise CamguiError("it needs a row with the headings file, x and y, saved as CSV")


def _columns(headings: list[str]) -> dict[str, int]:
    plain = [re.sub(r"[\W_]", "", heading).casefold() for heading in headings]
    columns = {}
    for key, spellings in _HEADINGS.items():
        if spelling := next((word for word in spellings if word in plain), None):
            if plain.count(spelling) > 1:
                raise CamguiError(f"two columns are headed {spelling}")
            columns[key] = plain.index(spelling)
    return columns


def _click(row: dict[str, str], line: int, separator: str) -> Click:
    x, y = (_number(row[axis], f"line {line}: {axis}", separator) for axis in "xy")
    kind = unicodedata.normalize("NFKC", row.get("kind", ""))
    if kind.casefold() not in _INCLUDES:
        raise CamguiError(f"line {line}: the kind is {kind!r}; write include or exclude")
    frame = None
    if row.get("frame"):
        number = _number(row["frame"], f"line {line}: frame", separator)
        if number < 1 or not number.is_integer():
            raise CamguiError(f"line {line}: frame is {row['frame']!r}; frames count 1, 2, 3")
        frame = int(number) - 1
    return Click((x, y), _INCLUDES[kind.casefold()], row.get("outline", ""), frame)


def _number(cell: str, where: str, separator: str) -> float:
    cell = unicodedata.normalize("NFKC", cell)
    # Sheets that separate with semicolons write a thousand as 1.000; the others as 1,000.
    grouping = r"\." if separator == ";" else ","
    if re.fullmatch(rf"[1-9]\d?{grouping}\d{{3}}", cell):
        raise CamguiError(f"{where} is {cell!r}, which reads two ways; give it two decimals")
    # A mark between thousands that cannot be the decimal one: 1 250, 1,250.5 or 1.250,5.
    cell = re.sub(r"(?<=\d)([ '](?=\d{3}\b)|,(?=\d{3}\.)|\.(?=\d{3},))", "", cell)
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", cell):
        raise CamguiError(f"{where} is {cell!r}, not a number of pixels")
    return float(cell.replace(",", "."))
