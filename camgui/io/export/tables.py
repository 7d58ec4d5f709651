"""Tables as CSV files, and as text for the clipboard."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from camgui.engine.jigsaw import Jigsaw
from camgui.io.scan import Scan
from camgui.io.writing import FilePath, write_file
from camgui.study.model import Study
from camgui.study.table import COLUMNS, rows
from camgui.study.visit import Visit, visit_of

Columns = Mapping[str, Iterable[Any]]


def measurement_columns(visit: Visit, scan: Scan | None = None) -> dict[str, list[Any]]:
    """The table of one of a visit's scans, or of them all."""
    table = rows(visit, scan)
    return {column: [row[column] for row in table] for column in (table[0] if table else COLUMNS)}


def piece_columns(jigsaw: Jigsaw) -> dict[str, np.ndarray]:
    """Pieces count from 1, as they do in a label image."""
    names = ("size", "mean", "deviation", "x", "y")
    numbers = np.arange(1, jigsaw.count + 1)
    return {"piece": numbers} | {name: getattr(jigsaw.pieces, name) for name in names}


def border_columns(jigsaw: Jigsaw) -> dict[str, np.ndarray]:
    borders = jigsaw.borders
    pieces = {"first": borders.first + 1, "second": borders.second + 1}
    return pieces | {name: getattr(borders, name) for name in ("length", "delta", "n_star")}


def with_file(columns: Columns, name: str) -> Columns:
    """The same table led by a column of its file's name, to be combined with others."""
    return {"file": [name for _ in next(iter(columns.values()))], **columns}


def joined(texts: Iterable[str]) -> str:
    """CSV tables, one below the other, with every column that any of them has."""
    tables = [text.partition("\r\n") for text in texts]
    headings = [heading.split(",") for heading, _, _ in tables]
    columns = list(dict.fromkeys(column for heading in headings for column in heading))
    result = io.StringIO()
    writer = csv.DictWriter(result, columns)
    writer.writeheader()
    for heading, (_, _, body) in zip(headings, tables, strict=True):
        if heading == columns:
            result.write(body)
        else:
            writer.writerows(csv.DictReader(io.StringIO(body, newline=""), heading))
    return result.getvalue()


def write_measurements(
    path: FilePath,
    study: Study,
    scan: Scan,
    overwrite: bool = False,
    *,
    other: tuple[Study, Scan] | None = None,
) -> None:
    """Write a CSV row for each outline and caliper on every frame, with the exam's results.

    Parameters
    ----------
    path : str or Path
    study : Study
    scan : Scan
    overwrite : bool
        Whether to replace a file that exists.
    other : (Study, Scan), optional
        A second view, as for `examine`.

    Examples
    --------
    >>> import camgui, tempfile
    >>> scan = camgui.Scan.from_arrays([np.zeros((20, 20))])
    >>> study = camgui.Study().with_outlines(1, {0: camgui.outline_of(np.pad(np.ones((8, 8)), 6))})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     camgui.write_measurements(f"{folder}/table.csv", study, scan)
    ...     with open(f"{folder}/table.csv") as file:
    ...         [(row["name"], round(float(row["area"]))) for row in csv.DictReader(file)]
    [('Outline 1', 64)]
    """
    table = measurement_columns(visit_of(study, scan, other), scan)
    write_file(path, csv_bytes(table_text(table)), overwrite, scan.path)


def write_visit_table(path: FilePath, visit: Visit, overwrite: bool = False) -> None:
    """Write the CSV table of a whole visit: as `write_measurements`, with a `file` column first.

    Parameters
    ----------
    path : str or Path
    visit : Visit
    overwrite : bool
        Whether to replace a file that exists.

    Examples
    --------
    >>> import camgui, tempfile
    >>> study = camgui.Study().with_caliper(1, 0, (0, 0), (3, 4))
    >>> scans = [camgui.Scan.from_arrays([np.zeros((9, 9))], name) for name in ("a", "b")]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_visit_table(f"{folder}/table.csv", camgui.Visit((study, it) for it in scans))
    ...     with open(f"{folder}/table.csv") as file:
    ...         [(row["file"], row["distance"]) for row in csv.DictReader(file)]
    [('a', '5'), ('b', '5')]
    """
    write_csv(path, measurement_columns(visit), overwrite)


def write_csv(path: FilePath, columns: Columns, overwrite: bool = False) -> None:
    write_file(path, csv_bytes(table_text(columns)), overwrite)


def csv_bytes(text: str) -> bytes:
    # Excel needs the mark to read UTF-8, and scripts trip over it, so plain ASCII goes without.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def table_text(columns: Columns, separator: str = ",", point: str = ".") -> str:
    """A line of headings and a line for each row. `point` is the decimal mark."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(columns)
    values = (c.tolist() if isinstance(c, np.ndarray) else c for c in columns.values())
    writer.writerows([_cell(value, point) for value in row] for row in zip(*values, strict=True))
    return text.getvalue()


def _cell(value: Any, point: str) -> Any:
    if isinstance(value, float | np.floating):
        return f"{value:.7g}".replace(".", point)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return value
