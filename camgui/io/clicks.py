"""Clicks and drags for a batch, from a CSV file as a spreadsheet saves it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from camgui.errors import CamguiError
from camgui.io.sheets import read_sheet
from camgui.io.source import reading
from camgui.outline.editing.crossing import meets
from camgui.outline.edits import Click, Crossing, Drag, Edit, Landmarks, Point, Prompt

_HEADINGS = {
    "file": ("file", "filename", "image", "imagename", "path", "scan"),
    "x": ("x", "clickx", "xpx", "x1"),
    "y": ("y", "clicky", "ypx", "y1"),
    "x2": ("x2", "x2px", "endx", "tox"),
    "y2": ("y2", "y2px", "endy", "toy"),
    "kind": ("kind", "click", "type", "include"),
    "outline": ("outline", "name"),
    "frame": ("frame",),
    "role": ("role",),
}
_KINDS = {
    **dict.fromkeys(("", "include", "in", "add", "+", "1", "yes", "true"), "include"),
    **dict.fromkeys(("exclude", "out", "remove", "-", "0", "no", "false"), "exclude"),
    **dict.fromkeys(("across", "drag"), "across"),
    **dict.fromkeys(("crossing", "cross"), "crossing"),
    **dict.fromkeys(("caliper", "calliper"), "caliper"),
    "apex": "apex",
    "hinge": "hinge",
}
_LINES = "across", "crossing", "caliper"  # the kinds that have an end


@dataclass(frozen=True)
class Mark:
    """A row: a point to include or exclude, a ventricle's landmark, or a line to `end`."""

    point: Point
    kind: str = "include"
    end: Point | None = None
    outline: str = ""  # marks that share a name, a role and a frame make one outline
    frame: int | None = None  # from 0; None leaves the choice to the command
    role: str = ""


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


def gestures_of(marks: Sequence[Mark]) -> list[Edit]:
    """One frame's marks as edits, in order. Those before the first start wait for it."""
    apex, hinges = ([m.point for m in marks if m.kind == kind] for kind in ("apex", "hinge"))
    if (apex or hinges) and (len(apex), len(hinges)) != (1, 2):
        raise CamguiError("a ventricle needs one apex and two hinges")
    edits: list[Edit] = [Landmarks(*apex, *hinges)] if apex else []
    for mark in marks:
        if mark.end:
            edits.append((Crossing if mark.kind == "crossing" else Drag)(mark.point, mark.end))
        elif mark.kind in ("include", "exclude"):
            edits.append(Click(mark.point, mark.kind == "include"))
    starts: list[Edit] = [it for it in edits if isinstance(it, Drag | Landmarks)]
    starts += [it for it in edits if isinstance(it, Click) and it.include]
    if not starts:
        raise CamguiError("a crossing needs a drag, or a ventricle's landmarks, to cross")
    edits.remove(starts[0])
    return [starts[0], *edits]


def edits_of(marks: Sequence[Mark]) -> list[Edit]:
    """One outline's edits: its start, the drag that crosses that if any does, then its clicks."""
    first, *later = gestures_of(marks)
    lines = [it for it in later if isinstance(it, Drag | Crossing)]
    crossings = [Crossing(line.start, line.end) for line in lines]
    assert isinstance(first, Prompt)
    astray = any(isinstance(it, Drag) for it in lines) and not meets(first, crossings[0])
    if len(lines) > 1 or astray:
        raise CamguiError(
            "an outline starts only once, and one more drag may cross it: "
            "give any other drag its own outline name"
        )
    return [first, *crossings, *(it for it in later if isinstance(it, Click))]


def _mark(row: dict[str, str], separator: str) -> Mark:
    def number(column: str) -> float:
        return _number(row.get(column, ""), column, separator)

    point, word = (number("x"), number("y")), unicodedata.normalize("NFKC", row.get("kind", ""))
    kind = _KINDS.get(word.casefold())
    if kind is None:
        kinds = "include or exclude, across, crossing, caliper, apex or hinge"
        raise CamguiError(f"the kind is {word!r}; write {kinds}")
    end = None
    if kind in _LINES or row.get("x2") or row.get("y2"):
        if kind not in (*_LINES, "include"):
            raise CamguiError(f"x2 and y2 make it a drag, but the kind is {word!r}")
        kind, end = kind if kind in _LINES else "across", (number("x2"), number("y2"))
    frame = None
    if row.get("frame"):
        if (counted := number("frame")) < 1 or not counted.is_integer():
            raise CamguiError(f"frame is {row['frame']!r}; frames count 1, 2, 3")
        frame = int(counted) - 1
    return Mark(point, kind, end, row.get("outline", ""), frame, row.get("role", ""))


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
