"""Rows from a CSV file as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from camgui.errors import CamguiError

Headings = Mapping[str, Sequence[str]]  # each column's spellings, in lower case with no spaces


class Sheet(NamedTuple):
    separator: str
    rows: list[tuple[int, dict[str, str]]]  # each with the number of its line


def read_text(path: Path) -> str:
    from bs4 import UnicodeDammit  # late, so that a single --click does not wait for it

    content = path.read_bytes() or b" "  # the library logs a complaint about an empty file
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_sheet(path: Path, headings: Headings, needed: Sequence[str]) -> Sheet:
    """What lies below the first row that has the `needed` headings, under any separator."""
    text = read_text(path)
    try:
        for separator in ",;\t|":
            lines = io.StringIO(text, newline=None)
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            numbered = ((reader.line_num, cells) for cells in reader)
            for _, top in numbered:
                if (columns := _columns(top, headings)).keys() >= set(needed):
                    rows = ((line, _row(line, cells, top, columns)) for line, cells in numbered)
                    return Sheet(
                        separator, [(line, row) for line, row in rows if any(row.values())]
                    )
    except csv.Error as error:
        raise CamguiError(str(error)) from error
    listed = f"{', '.join(needed[:-1])} and {needed[-1]}"
    raise CamguiError(f"it needs a row with the headings {listed}, saved as CSV")


def _row(line: int, cells: list[str], top: list[str], columns: dict[str, int]) -> dict[str, str]:
    if any(cell.strip() for cell in cells[len(top) :]):
        raise CamguiError(f"line {line} has more cells than there are headings")
    padded = cells + [""] * len(top)
    return {} if cells == top else {key: padded[at].strip() for key, at in columns.items()}


def _columns(cells: list[str], headings: Headings) -> dict[str, int]:
    plain = [re.sub(r"[\W_]", "", cell).casefold() for cell in cells]
    columns = {}
    for key, spellings in headings.items():
        if spelling := next((word for word in spellings if word in plain), None):
            if plain.count(spelling) > 1:
                raise CamguiError(f"two columns are headed {spelling}")
            columns[key] = plain.index(spelling)
    return columns
