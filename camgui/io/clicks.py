"""Clicks and drags for a batch, from a CSV file as a spreadsheet saves it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.sheets import read_sheet
from camgui.io.source import reading
from camgui.outline.edits import Click, Drag, Edit, Landmarks, Point

_HEADINGS = {
    "file": ("file", "filename", "image", "imagename", "path", "scan"),
    "x": ("x", "clickx", "xpx", "x1"),
    "y": ("y", "clicky", "ypx", "y1"),
    "x2": ("x2", "x2px", "endx", "tox"),
    "y2": ("y2", "y2px", "endy", "toy"),
    "kind": ("kind", "click", "type", "include"),
    "outline": ("outline", "name"),
    "frame": ("frame",),
}
_KINDS = {
    **dict.fromkeys(("", "include", "in", "add", "+", "1", "yes", "true"), "include"),
    **dict.fromkeys(("exclude", "out", "remove", "-", "0", "no", "false"), "exclude"),
    **dict.fromkeys(("across", "drag"), "across"),
    "apex": "apex",
    "hinge": "hinge",
}


@dataclass(frozen=True)
class Mark:
    """A row: a point to include or exclude, a drag across to `end`, or a ventricle's landmark."""

    point: Point
    kind: str = "include"
    end: Point | None = None
    outline: str = ""  # marks that share a name and a frame make one outline
    frame: int | None = None  # from 0; None leaves the choice to the command


def read_clicks(path: Path) -> tuple[dict[str, list[Mark]], dict[str, str]]:
    """Each file's marks in the order of the rows, and the problem of each file with a bad row."""
    marks: dict[str, list[Mark]] = {}
    problems: dict[str, str] = {}
    with reading(path.name):
        separator, rows = read_sheet(path, _HEADINGS, ("file", "x", "y"))
        for line, row in rows:
            name = row["file"].replace("\\", "/")
            if not name or re.search(r"[\x00-\x1f]", name):
                raise CamguiError(f"line {line} names no file")
            of_file = marks.setdefault(name, [])
            try:
                of_file.append(_mark(row, separator))
            except CamguiError as error:
                problems.setdefault(name, f"{path.name}, line {line}: {error}")
        if not marks:
            raise CamguiError("there are no clicks under its headings")
    return marks, problems


def edits_of(marks: Sequence[Mark]) -> list[Edit]:
    """One outline's edits: its drag or landmarks, if it has any, then its clicks in order."""
    starts: list[Edit] = [Drag(mark.point, mark.end) for mark in marks if mark.end]
    apex, hinges = ([m.point for m in marks if m.kind == kind] for kind in ("apex", "hinge"))
    if apex or hinges:
        if (len(apex), len(hinges)) != (1, 2):
            raise CamguiError("a ventricle needs one apex and two hinges")
        starts.append(Landmarks(*apex, *hinges))
    if len(starts) > 1:
        raise CamguiError("an outline starts only once: give each drag its own outline name")
    clicks = (mark for mark in marks if mark.kind in ("include", "exclude"))
    return [*starts, *(Click(mark.point, mark.kind == "include") for mark in clicks)]


def _mark(row: dict[str, str], separator: str) -> Mark:
    def number(column: str) -> float:
        return _number(row.get(column, ""), column, separator)

    point, word = (number("x"), number("y")), unicodedata.normalize("NFKC", row.get("kind", ""))
    kind = _KINDS.get(word.casefold())
    if kind is None:
        raise CamguiError(f"the kind is {word!r}; write include or exclude, across, apex or hinge")
    end = None
    if kind == "across" or row.get("x2") or row.get("y2"):
        if kind not in ("across", "include"):
            raise CamguiError(f"x2 and y2 make it a drag, but the kind is {word!r}")
        kind, end = "across", (number("x2"), number("y2"))
    frame = None
    if row.get("frame"):
        if (counted := number("frame")) < 1 or not counted.is_integer():
            raise CamguiError(f"frame is {row['frame']!r}; frames count 1, 2, 3")
        frame = int(counted) - 1
    return Mark(point, kind, end, row.get("outline", ""), frame)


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
